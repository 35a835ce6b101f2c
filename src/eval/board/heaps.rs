//! `heaps`: any number of heaps, in no order. A move replaces one heap by smaller ones, so a rule sees only that heap.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::{
    AnyBoard, Domain, ReadPosition, StepKind, VisitPosition, bad_move, first_word, read_sizes, unclear_move,
    wrong_shape,
};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::grouped;
use crate::check::Type;
use crate::check::tree::Module;
use crate::eval::{Position, Scheme, TupleCode, Value, ops};

/// A `heaps` board. Each heap is stored as one number: its size, or the code of its tuple.
#[derive(Clone)]
pub struct Heaps {
    /// How tuples are encoded, or `None` if a heap is a plain size.
    pub tuples: Option<TupleCode>,
    start: Vec<i64>,
}

impl Heaps {
    pub(super) fn new(module: &Module, list: &Value) -> Result<Heaps> {
        let too_wide = || {
            let message = format!("a heap is a tuple of at most {} numbers", TupleCode::MAX_WIDTH);
            Diagnostic::error(Code::BoardTooLarge, message).help("for more numbers, use `piles` or `state`")
        };
        let tuples = module.heap_width().map(|width| TupleCode::new(width).ok_or_else(too_wide)).transpose()?;
        let heaps = Heaps { tuples, start: Vec::new() };
        Ok(Heaps { start: list.elements().map(|heap| heaps.number_of(&heap)).collect::<Result<_>>()?, ..heaps })
    }

    /// The position that has these heaps, in any order. Empty ones are dropped.
    pub fn position(&self, mut heaps: Vec<i64>) -> Position {
        heaps.retain(|&heap| heap > 0);
        heaps.sort_unstable_by(|a, b| b.cmp(a));
        match self.tuples {
            Some(code) => Position::Tuples(code, heaps),
            None => Position::Sizes(heaps),
        }
    }

    /// The size of a heap, or the numbers of its tuple.
    pub fn places(&self, heap: i64) -> Vec<i64> {
        self.tuples.map_or(vec![heap], |code| code.decode(heap).to_vec())
    }

    /// The largest number in any heap of a position.
    pub fn largest_place(&self, position: &Position) -> i64 {
        position.sizes().iter().flat_map(|&heap| self.places(heap)).max().unwrap_or(0)
    }

    /// One heap as a clause sees it.
    pub fn heap_value(&self, heap: i64) -> Value {
        self.tuples.map_or(Value::Int(heap), |code| code.value(heap))
    }

    /// The number that stores `heap`, which must have the board's type of heap. Fails if a size is negative or too
    /// large.
    pub fn number_of(&self, heap: &Value) -> Result<i64> {
        let size = |size: Value| ops::non_negative(size.int(), "a size");
        let Some(code) = self.tuples else { return size(heap.clone()) };
        let places: Vec<i64> = heap.elements().map(size).collect::<Result<_>>()?;
        if places.iter().any(|&place| place > code.largest()) {
            let message = format!("in a heap of {} numbers, each is at most {}", code.width(), grouped(code.largest()));
            return Err(Diagnostic::error(Code::BoardTooLarge, message).help("use a smaller heap"));
        }
        Ok(code.encode(&places))
    }

    fn is_smaller(&self, heap: i64, than: i64) -> bool {
        let fits = |code: TupleCode| code.decode(heap).iter().zip(code.decode(than)).all(|(own, most)| *own <= most);
        heap < than && self.tuples.is_none_or(fits)
    }

    /// The least heap after `previous` that is smaller than `whole`, or `None` if no such heap is left. Pass 0 as
    /// `previous` to get the first.
    pub fn next_smaller(&self, whole: i64, previous: i64) -> Option<i64> {
        let next = match self.tuples {
            None => previous + 1,
            Some(code) if previous == 0 => code.encode(&vec![1; code.width()]),
            Some(code) => {
                let most = code.decode(whole);
                let mut places = code.decode(previous);
                let at = (0..places.len()).rfind(|&at| places[at] < most[at])?;
                places[at] += 1;
                places[at + 1..].fill(1);
                code.encode(&places)
            }
        };
        (next < whole).then_some(next)
    }

    /// Reads a heap from words such as "5" or "the heap of (4, 6)".
    fn read_heap(&self, scheme: &Scheme, words: &str, read: ReadPosition) -> Result<i64> {
        let text = words.trim().trim_start_matches("the ").trim_start_matches("heap").trim_start_matches(" of");
        match self.tuples {
            None => text.trim().parse().map_err(|_| unclear_move()),
            Some(_) => read(scheme, text)?.sizes().first().copied().ok_or_else(unclear_move),
        }
    }

    fn name(&self, scheme: &Scheme, heap: i64) -> String {
        scheme.brief(&self.heap_value(heap))
    }
}

impl AnyBoard for Heaps {
    fn whole(&self) -> Position {
        self.position(self.start.clone())
    }

    fn value_of(&self, position: &Position) -> Value {
        Value::List(position.sizes().iter().map(|&heap| self.heap_value(heap)).collect())
    }

    fn spell(&self, position: &Position) -> Value {
        self.value_of(position)
    }

    fn show(&self, scheme: &Scheme, position: &Position) -> String {
        scheme.show(&self.spell(position), usize::MAX)
    }

    fn read(&self, scheme: &Scheme, value: &Value) -> Result<Position> {
        if self.tuples.is_none() {
            return read_sizes(scheme, value, "[5, 2]").map(|sizes| self.position(sizes));
        }
        let list = scheme.module.position_type();
        let as_list = |value: Value| value.coerced(&list);
        let written = if let Value::Tuple(items) = value { Value::List(items.clone()) } else { value.clone() };
        // A single heap may stand for the list of that one heap.
        let heaps = as_list(written).or_else(|| as_list(Value::List([value.clone()].into())));
        let heaps = heaps
            .ok_or_else(|| wrong_shape(scheme, value, &Type::describe(&list), &scheme.brief_position(&scheme.start)))?;
        Ok(self.position(heaps.elements().map(|heap| self.number_of(&heap)).collect::<Result<_>>()?))
    }

    fn is_like(&self, _: &Scheme, other: &Scheme) -> bool {
        other.heaps().is_some_and(|other| other.tuples == self.tuples)
    }

    fn origin(&self, from: &Position) -> Value {
        self.heap_value(from.sizes()[0])
    }

    fn step_letters(&self) -> [&'static str; 2] {
        ["h", "H"]
    }

    /// The candidates are the non-increasing lists of smaller heaps, visited in ascending order.
    fn each_candidate(&self, _: &Scheme, from: &Position, domain: Domain, visit: VisitPosition) -> Result<()> {
        let heap = from.sizes()[0];
        let mut parts = Vec::new();
        loop {
            visit(&self.position(parts.clone()))?;
            let mut previous = 0;
            loop {
                let next =
                    self.next_smaller(heap, previous).filter(|next| parts.last().is_none_or(|last| next <= last));
                parts.extend(next);
                if next.is_some() && has_room(heap, &parts, domain) {
                    break;
                }
                parts.truncate(parts.len() - usize::from(next.is_some()));
                let Some(last) = parts.pop() else { return Ok(()) };
                previous = last;
            }
        }
    }

    fn is_candidate(&self, from: &Position, to: &Position, domain: Domain) -> bool {
        has_room(from.sizes()[0], to.sizes(), domain)
    }

    fn classify_step(&self, scheme: &Scheme, from: &Position, to: &Position) -> StepKind {
        let (gone, new) = differences(from.sizes(), to.sizes());
        let new = self.position(new);
        let all_smaller = |heap| new.sizes().iter().all(|&own| self.is_smaller(own, heap));
        StepKind::Refused(match gone[..] {
            [heap] if all_smaller(heap) && !scheme.module.has_into() && !has_room(heap, new.sizes(), Domain::Usual) => {
                format!(
                    "The heap of {heap} would become {}, which has more stones. That needs a clause with `into`.",
                    scheme.brief_position(&new)
                )
            }
            [heap] if all_smaller(heap) => {
                return StepKind::Asked(self.position(gone), new);
            }
            [heap] => format!(
                "The heap of {} would become {}, but every new heap must be smaller{}.",
                self.name(scheme, heap),
                scheme.brief_position(&new),
                if self.tuples.is_some() { ", and larger in no place" } else { "" }
            ),
            [] => "Every heap is still there, but a move replaces one by smaller ones.".to_owned(),
            _ => format!(
                "The heaps {} are all gone, but a move replaces only one.",
                scheme.brief_position(&self.position(gone))
            ),
        })
    }

    fn describe_move(&self, scheme: &Scheme, from: &Position, to: &Position) -> String {
        let (gone, new) = differences(from.sizes(), to.sizes());
        let heap = self.name(scheme, gone[0]);
        if new.is_empty() {
            format!("take the heap of {heap}")
        } else {
            format!("replace the heap of {heap} by {}", scheme.brief_position(&self.position(new)))
        }
    }

    fn read_move(&self, scheme: &Scheme, from: &Position, words: &str, read: ReadPosition) -> Result<Position> {
        let words = words.to_lowercase();
        let (verb, text) = first_word(&words);
        if !["take", "replace", "split"].contains(&verb.as_str()) {
            return Err(unclear_move());
        }
        let number = |words| self.read_heap(scheme, words, read);
        // Only `take` may leave out what the heap becomes.
        let whole_heap = (verb == "take").then_some((text, "[]"));
        let (old, new) =
            text.split_once(" by ").or(text.split_once(" into ")).or(whole_heap).ok_or_else(unclear_move)?;
        let (heap, new) = match old.split_once(" from ").filter(|_| self.tuples.is_none()) {
            Some((taken, heap)) => {
                let heap = number(heap)?;
                let taken = number(taken)?;
                if !(1..=heap).contains(&taken) {
                    return Err(bad_move(format!("{taken} cannot be taken from a heap of {heap}")));
                }
                (heap, vec![heap - taken])
            }
            None => (number(old)?, read(scheme, new)?.sizes().to_vec()),
        };
        let mut sizes = from.sizes().to_vec();
        let at = sizes.iter().position(|&size| size == heap);
        let at = at.ok_or_else(|| bad_move(format!("there is no heap of {}", self.name(scheme, heap))))?;
        sizes.splice(at..=at, new);
        Ok(self.position(sizes))
    }

    fn count_below(&self, _: &Position) -> Option<BigUint> {
        None
    }

    fn describe(&self) -> String {
        if self.tuples.is_some() { "heaps that are tuples" } else { "heaps" }.to_owned()
    }
}

/// Whether `domain` lets the smaller heaps `parts` replace `heap`. `into` limits their number; otherwise their total is
/// at most `heap`. Heaps that are tuples always have `into`, so no codes are added up.
fn has_room(heap: i64, parts: &[i64], domain: Domain) -> bool {
    match domain {
        Domain::Into(most) => parts.len() as u64 <= most,
        Domain::Usual | Domain::Changes(_) => parts.iter().map(|&part| i128::from(part)).sum::<i128>() <= heap.into(),
    }
}

/// The multiset differences `first` − `second` and `second` − `first` of two non-increasing lists.
fn differences(mut first: &[i64], mut second: &[i64]) -> (Vec<i64>, Vec<i64>) {
    let mut only_first = Vec::new();
    let mut only_second = Vec::new();
    while !first.is_empty() || !second.is_empty() {
        match first.first().cmp(&second.first()) {
            Ordering::Greater => only_first.extend(first.split_off_first()),
            Ordering::Less => only_second.extend(second.split_off_first()),
            Ordering::Equal => (first, second) = (&first[1..], &second[1..]),
        }
    }
    (only_first, only_second)
}
