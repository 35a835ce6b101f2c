//! `state`: a position with named parts, each a set, a number, a list of numbers, or one element of a set.
//!
//! If the parts are only numbers and lists, with at most 64 numbers in all, a position is stored as on `piles`, so that
//! the code for piles works on it too.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{AnyBoard, Board, Domain, ReadPosition, StepKind, VisitPosition, each_in_box, too_large, wrong_shape};
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::{counted, grouped};
use crate::check::tree::{BoardKind, Module};
use crate::check::unknown_part;
use crate::eval::{Position, Scheme, Set, Value, ops};

#[derive(Clone)]
pub struct State {
    pub names: Arc<[String]>,
    pub bounds: Vec<Bound>,
    /// The first set that the board names.
    pub x: Option<Set>,
    /// The elements of `x`. It is empty if they are too many to have `adjacent` or to be drawn.
    pub vertices: Vec<Value>,
    limits: Option<Vec<i64>>,
}

/// The range of values of one part.
#[derive(Clone)]
pub enum Bound {
    /// Any subset of these elements, which are ascending.
    Subset(Vec<Value>),
    Number(i64),
    List(Vec<i64>),
    Element(Set),
}

/// The value of one part. Elements are given by their indices in the bound.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PartValue {
    /// The indices of the elements, ascending.
    Subset(Vec<u32>),
    Number(i64),
    List(Vec<i64>),
    Element(u64),
}

impl PartValue {
    /// What this part adds to the size of a position.
    pub fn size(&self) -> u128 {
        match self {
            PartValue::Subset(elements) => elements.len() as u128,
            PartValue::Number(number) => *number as u128,
            PartValue::List(numbers) => numbers.iter().map(|&number| number as u128).sum(),
            PartValue::Element(_) => 0,
        }
    }

    /// How many numbers this part is stored as.
    pub fn numbers(&self) -> usize {
        match self {
            PartValue::Subset(elements) => elements.len(),
            PartValue::List(numbers) => numbers.len(),
            PartValue::Number(_) | PartValue::Element(_) => 1,
        }
    }
}

impl Bound {
    fn new(bound: &Value, is_element: bool) -> Result<Bound> {
        let natural = |number: Value| ops::non_negative(number.int(), "a bound");
        let most = Board::most_elements(BoardKind::State).unwrap_or_default();
        Ok(match bound {
            Value::Set(set) if is_element && !(1..=1 << 60).contains(&set.len()) => {
                let message = format!("`in` needs from 1 to 2⁶⁰ elements here, but this has {}", grouped(set.len()));
                return Err(Diagnostic::error(Code::BoardTooLarge, message).help("change the set or the parameters"));
            }
            Value::Set(set) if is_element => Bound::Element(set.clone()),
            Value::Set(set) if set.len() > most => return Err(too_large(BoardKind::State, &grouped(set.len()))),
            Value::Set(set) => Bound::Subset(set.iter().collect()),
            Value::List(_) => Bound::List(bound.elements().map(natural).collect::<Result<_>>()?),
            _ => Bound::Number(natural(bound.clone())?),
        })
    }

    /// A part's value is written as mixed-radix digits: one bit for each element of a subset, and one digit for each
    /// number or chosen element. This gives the largest value of each digit.
    pub fn digit_limits(&self) -> Vec<i64> {
        match self {
            Bound::Subset(elements) => vec![1; elements.len()],
            Bound::Number(limit) => vec![*limit],
            Bound::List(limits) => limits.clone(),
            Bound::Element(set) => vec![set.len().narrow::<i64>() - 1],
        }
    }

    /// Takes this part's digits from the front of `digits`, and gives the value that they stand for.
    pub fn take(&self, digits: &mut impl Iterator<Item = i64>) -> PartValue {
        match self {
            Bound::Subset(elements) => {
                let bits = (0..elements.len().narrow::<u32>()).zip(digits);
                PartValue::Subset(bits.filter(|&(_, bit)| bit == 1).map(|(index, _)| index).collect())
            }
            Bound::Number(_) => PartValue::Number(digits.next().unwrap_or_default()),
            Bound::List(limits) => PartValue::List(digits.take(limits.len()).collect()),
            Bound::Element(_) => PartValue::Element(digits.next().unwrap_or_default().unsigned_abs()),
        }
    }

    pub fn value(&self, part_value: &PartValue) -> Value {
        match (self, part_value) {
            (Bound::Subset(all), PartValue::Subset(own)) => {
                Value::Set(Set::Stored(own.iter().map(|&index| all[index as usize].clone()).collect()))
            }
            (Bound::Element(set), PartValue::Element(index)) => set.at(*index),
            (_, PartValue::Number(number)) => Value::Int(*number),
            (_, PartValue::List(numbers)) => Value::integers(numbers),
            _ => unreachable!("a part holds what its bound says"),
        }
    }

    /// Converts a value of the part's type to a [`PartValue`], or gives `None` if the value is not within the bound.
    fn part_value(&self, value: &Value) -> Option<PartValue> {
        let number = |value: Value, &limit: &i64| Some(value.int()).filter(|number| (0..=limit).contains(number));
        match self {
            Bound::Subset(all) => {
                let index = |element| all.binary_search(&element).ok().map(Convert::narrow);
                value.elements().map(index).collect::<Option<_>>().map(PartValue::Subset)
            }
            Bound::Number(limit) => number(value.clone(), limit).map(PartValue::Number),
            Bound::List(limits) if value.len() != limits.len() as u128 => None,
            Bound::List(limits) => value
                .elements()
                .zip(limits)
                .map(|(own, limit)| number(own, limit))
                .collect::<Option<_>>()
                .map(PartValue::List),
            Bound::Element(set) => set.index_of(value).map(PartValue::Element),
        }
    }

    fn describe(&self, scheme: &Scheme) -> String {
        match self {
            Bound::Subset(all) => format!("a subset of {}", scheme.brief(&Value::Set(Set::Stored(all[..].into())))),
            Bound::Number(limit) => format!("a number from 0 to {limit}"),
            Bound::List(limits) => format!("a list of {}, from 0 to {limits:?}", counted(limits.len(), "number")),
            Bound::Element(set) => format!("an element of {}", scheme.brief(&Value::Set(set.clone()))),
        }
    }
}

impl State {
    /// `bounds` is the tuple of the parts' bounds.
    pub(super) fn new(module: &Module, bounds: &Value) -> Result<State> {
        let x = bounds.elements().find_map(|bound| if let Value::Set(set) = bound { Some(set) } else { None });
        let bounds = bounds.elements().zip(&module.parts).map(|(bound, part)| {
            Bound::new(&bound, part.is_element).map_err(|error| error.at(part.span, "the bound of this part"))
        });
        let bounds: Vec<Bound> = bounds.collect::<Result<_>>()?;
        let digits: Vec<i64> = bounds.iter().flat_map(Bound::digit_limits).collect();
        let most = Board::most_elements(BoardKind::State).unwrap_or_default();
        let vertices = x.as_ref().filter(|x| x.len() <= most).map(|x| x.iter().collect());
        if digits.len() as u128 > most {
            return Err(too_large(BoardKind::State, &grouped(digits.len())));
        }
        if let Some((adjacent, None)) = module.adjacent.as_ref().map(|clause| (clause, &vertices)) {
            let message = format!("with `adjacent`, X has at most {} elements", grouped(most));
            let error =
                Diagnostic::error(Code::BoardTooLarge, message).at(adjacent.span, "this is tried on every pair");
            return Err(error.help("use a smaller set, or say in the move itself where a step may lead"));
        }
        // The dense table keeps the set of piles that a step changes in one 64-bit word.
        let limits = (x.is_none() && digits.len() <= 64).then_some(digits);
        Ok(State { names: module.part_names.clone(), bounds, x, vertices: vertices.unwrap_or_default(), limits })
    }

    /// The bound of each number, or `None` unless a position is stored as a plain list of numbers.
    pub fn limits(&self) -> Option<&[i64]> {
        self.limits.as_deref()
    }

    /// What the number with this index is called, counting the numbers and lists only.
    pub fn number_name(&self, index: usize) -> String {
        let names = self.names.iter().zip(&self.bounds).flat_map(|(name, bound)| match bound {
            Bound::Number(_) => vec![name.clone()],
            Bound::List(limits) => (1..=limits.len()).map(|place| format!("{name}[{place}]")).collect(),
            Bound::Subset(_) | Bound::Element(_) => Vec::new(),
        });
        names.into_iter().nth(index).expect("the board has that number")
    }

    pub fn part_values<'p>(&self, position: &'p Position) -> Cow<'p, [PartValue]> {
        if let Position::Parts(parts) = position {
            return parts.into();
        }
        let digits = &mut position.sizes().iter().copied();
        self.bounds.iter().map(|bound| bound.take(digits)).collect()
    }

    pub fn position(&self, part_values: Vec<PartValue>) -> Position {
        if self.limits.is_none() {
            return Position::Parts(part_values);
        }
        let numbers = |part_value| match part_value {
            PartValue::Number(number) => vec![number],
            PartValue::List(numbers) => numbers,
            PartValue::Subset(_) | PartValue::Element(_) => unreachable!("the board has only numbers"),
        };
        Position::Sizes(part_values.into_iter().flat_map(numbers).collect())
    }

    /// The indices of the parts in which two positions differ.
    pub fn changed(&self, from: &Position, to: &Position) -> Vec<usize> {
        let from = self.part_values(from);
        let to = self.part_values(to);
        (0..self.bounds.len()).filter(|&part| from[part] != to[part]).collect()
    }

    fn read_part(&self, scheme: &Scheme, part: usize, value: &Value) -> Result<PartValue> {
        let of_type = &scheme.module.parts[part].of_type;
        value.coerced(of_type).and_then(|value| self.bounds[part].part_value(&value)).ok_or_else(|| {
            let name = &self.names[part];
            let wanted = self.bounds[part].describe(scheme);
            Diagnostic::error(Code::OutsideBoard, format!("`{name}` must be {wanted}, and not {}", scheme.brief(value)))
                .help("stay within its bound in `state`, or make that larger")
        })
    }
}

impl AnyBoard for State {
    /// A part declared with `in` gets the greatest element of its set, which the file's `start` then replaces.
    fn whole(&self) -> Position {
        self.position(self.bounds.iter().map(|bound| bound.take(&mut bound.digit_limits().into_iter())).collect())
    }

    fn value_of(&self, position: &Position) -> Value {
        let part_values = self.part_values(position);
        Value::record(&self.names, self.bounds.iter().zip(&*part_values).map(|(bound, own)| bound.value(own)).collect())
    }

    fn spell(&self, position: &Position) -> Value {
        self.value_of(position)
    }

    fn show(&self, scheme: &Scheme, position: &Position) -> String {
        scheme.show(&self.spell(position), usize::MAX)
    }

    fn read(&self, scheme: &Scheme, value: &Value) -> Result<Position> {
        let Value::Record(record) = value else {
            return Err(wrong_shape(scheme, value, "its parts by name", &scheme.brief_position(&scheme.start)));
        };
        let mut part_values = self.part_values(&scheme.start).into_owned();
        for (name, value) in record.fields() {
            let part = self.names.iter().position(|own| own == name).ok_or_else(|| unknown_part(name, &self.names))?;
            part_values[part] = self.read_part(scheme, part, value)?;
        }
        Ok(self.position(part_values))
    }

    fn is_like(&self, scheme: &Scheme, other: &Scheme) -> bool {
        let mut parts = scheme.module.parts.iter().zip(&other.module.parts);
        self.names == other.module.part_names && parts.all(|(own, theirs)| own.of_type == theirs.of_type)
    }

    fn origin(&self, from: &Position) -> Value {
        self.value_of(from)
    }

    fn step_letters(&self) -> [&'static str; 2] {
        ["A", "B"]
    }

    fn each_candidate(&self, _: &Scheme, from: &Position, domain: Domain, visit: VisitPosition) -> Result<()> {
        let free: Vec<usize> = (0..self.bounds.len()).filter(|&part| may_change(domain, part)).collect();
        let limits: Vec<i64> = free.iter().flat_map(|&part| self.bounds[part].digit_limits()).collect();
        let mut part_values = self.part_values(from).into_owned();
        each_in_box(&limits, |digits| {
            let digits = &mut digits.iter().copied();
            free.iter().for_each(|&part| part_values[part] = self.bounds[part].take(digits));
            visit(&self.position(part_values.clone()))
        })
    }

    fn is_candidate(&self, from: &Position, to: &Position, domain: Domain) -> bool {
        self.changed(from, to).into_iter().all(|part| may_change(domain, part))
    }

    fn classify_step(&self, _: &Scheme, from: &Position, to: &Position) -> StepKind {
        StepKind::Asked(from.clone(), to.clone())
    }

    fn describe_move(&self, scheme: &Scheme, from: &Position, to: &Position) -> String {
        self.move_in_words(scheme, from, to)
    }

    fn read_move(&self, scheme: &Scheme, from: &Position, words: &str, read: ReadPosition) -> Result<Position> {
        self.move_from_words(scheme, from, words, read)
    }

    fn count_below(&self, _: &Position) -> Option<BigUint> {
        let limits = self.bounds.iter().flat_map(Bound::digit_limits);
        Some(limits.map(|limit| BigUint::from(limit.unsigned_abs()) + 1u8).product())
    }

    fn describe(&self) -> String {
        counted(self.bounds.len(), "named part")
    }
}

fn may_change(domain: Domain, part: usize) -> bool {
    match domain {
        Domain::Changes(parts) => parts.contains(&part),
        Domain::Usual | Domain::Into(_) => true,
    }
}
