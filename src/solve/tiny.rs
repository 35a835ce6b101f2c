//! Solves a tiny game on a graph without planning, which would take many times as long as the game itself.
//!
//! The solver walks the rule's tree as the literal evaluator does, but a set of stones is one word, and where an
//! equation says what B is, only that B is tried. It knows only the part of the language that cannot fail. At anything
//! else, or after [`MAX_STEPS`] steps, it gives up: throughout this file, `None` means that.

use super::{Play, Solution, Summary};
use crate::base::convert::Convert;
use crate::check::Builtin;
use crate::check::tree::{
    Binders, Body, Collection, Expr, Group, Kind, Op, Operator, Pattern, PatternKind, Quantifier,
};
use crate::eval::{Position, Scheme, Value};
use crate::plan::set_bits;

const MAX_STONES: usize = 14;
/// This many steps of evaluation take about as long as planning does.
const MAX_STEPS: u32 = 30_000;
const UNKNOWN: u8 = u8::MAX;

/// The value of an expression.
#[derive(Clone, Copy, PartialEq)]
enum TinyValue {
    /// B before it is known, or a variable that is not bound.
    Open,
    Truth(bool),
    Number(i64),
    /// A stone, by its index. Indices are in the same order as the stones' names.
    Stone(usize),
    Stones(u64),
}

/// An evaluator of the rule, with the Grundy values found so far.
struct Tiny<'a> {
    scheme: &'a Scheme,
    /// For each stone, those adjacent to it.
    neighbours: [u64; MAX_STONES],
    slots: Vec<TinyValue>,
    steps_left: u32,
    /// The Grundy value of each set of stones, or [`UNKNOWN`].
    values: Vec<u8>,
    /// The options of the positions along the line of play.
    options: Vec<u64>,
    play: Play,
}

impl Solution {
    /// The whole solution, or `None` if the game is not a tiny game on a graph that this solver can evaluate. The
    /// winning move is the first in ascending order.
    pub fn of_tiny_game(scheme: &Scheme, start: &Position, play: Play) -> Option<Solution> {
        let module = &scheme.module;
        let is_plain =
            module.adjacent.is_some() && module.positions.is_empty() && !module.may_grow() && !module.is_partizan();
        // With stones that are sets, a set of them could be taken for a stone.
        let has_plain_stones = scheme.stones().iter().all(|stone| matches!(stone, Value::Int(_) | Value::Tuple(_)));
        (scheme.is_on_stones() && scheme.stones().len() <= MAX_STONES && is_plain && has_plain_stones).then_some(())?;
        let mask = |stones: &[u32]| stones.iter().fold(0, |mask, stone| mask | 1 << stone);
        let mut tiny = Tiny {
            scheme,
            neighbours: std::array::from_fn(|stone| {
                scheme.adjacency().get(stone).map_or(0, |neighbours| mask(neighbours))
            }),
            slots: vec![TinyValue::Open; module.moves.iter().map(|clause| clause.body.slots).max()?],
            steps_left: MAX_STEPS,
            values: vec![UNKNOWN; 1 << scheme.stones().len()],
            options: Vec::with_capacity(64),
            play,
        };
        let start = mask(start.stones());
        let value = tiny.value(start)?;
        tiny.list_options(start)?;
        let winning = tiny.options.iter().filter(|&&option| tiny.values[option.to_usize()] == 0);
        let first = winning.min_by(|&&a, &&b| set_bits(&[a]).cmp(set_bits(&[b])));
        Some(Solution {
            value: Some(if play == Play::Misere { value.min(1) } else { value }.into()),
            winning_move: first.map(|&option| Position::Stones(set_bits(&[option]).map(Convert::narrow).collect())),
            routes: vec![Summary::Walk { automorphisms: false }],
            ..Solution::default()
        })
    }
}

impl Tiny<'_> {
    fn value(&mut self, stones: u64) -> Option<u8> {
        if self.values[stones.to_usize()] == UNKNOWN {
            let first = self.options.len();
            self.list_options(stones)?;
            let mut seen = u64::from(self.options.len() == first && self.play == Play::Misere);
            for at in first..self.options.len() {
                seen |= 1 << self.value(self.options[at])?;
            }
            self.options.truncate(first);
            self.values[stones.to_usize()] = seen.trailing_ones().narrow();
        }
        Some(self.values[stones.to_usize()])
    }

    fn list_options(&mut self, stones: u64) -> Option<()> {
        for Body { parameters, expr, .. } in self.scheme.module.moves.iter().map(|clause| &clause.body) {
            let [a, PatternKind::Slot(b)] = [&parameters[0].kind, &parameters[1].kind] else { return None };
            self.slots[*b] = TinyValue::Open;
            self.bind(a, TinyValue::Stones(stones))?;
            self.generate(expr, stones, *b)?;
        }
        Some(())
    }

    /// Adds each proper subset of `stones` that makes `expr` true when it is put in the slot `b`.
    fn generate(&mut self, expr: &Expr, stones: u64, b: usize) -> Option<()> {
        match &expr.kind {
            Kind::Or(items) => items.iter().try_for_each(|item| self.generate(item, stones, b)),
            Kind::Quantifier(Quantifier::Exists, binders, body) => {
                self.each(binders, &mut |this| this.generate(body, stones, b).map(|()| true)).map(drop)
            }
            _ => {
                let conjuncts = if let Kind::And(items) = &expr.kind { &items[..] } else { std::slice::from_ref(expr) };
                let Some((at, option)) =
                    conjuncts.iter().enumerate().find_map(|(at, own)| Some((at, self.solved(own, stones, b)?)))
                else {
                    let subsets = std::iter::successors(Some(stones), |subset| Some(subset.checked_sub(1)? & stones));
                    return subsets.skip(1).try_for_each(|subset| self.offer(subset, b, conjuncts.iter()));
                };
                let others = conjuncts[..at].iter().chain(&conjuncts[at + 1..]);
                if option & !stones == 0 && option != stones { self.offer(option, b, others) } else { Some(()) }
            }
        }
    }

    /// The only B that may satisfy `expr`, if `expr` is `B = E`, or `S - B = E` where S is all of `stones`. The caller
    /// must still check that this B is a proper subset of `stones`. Here `None` only means that the equation was not
    /// solved.
    fn solved(&mut self, expr: &Expr, stones: u64, b: usize) -> Option<u64> {
        let Kind::Compare(first, links) = &expr.kind else { return None };
        let [(operator, second)] = &links[..] else { return None };
        let is_b = |expr: &Expr| matches!(expr.kind, Kind::Local(slot) if slot == b);
        let is_minus_b =
            |rest: &[(Operator, Expr)]| matches!(rest, [(minus, last)] if minus.op == Op::Subtract && is_b(last));
        (operator.op == Op::Equal).then_some(())?;
        [(&**first, second), (second, first)].into_iter().find_map(|(unknown, known)| match &unknown.kind {
            _ if is_b(unknown) => self.stones(known),
            Kind::Operate(whole, rest) if is_minus_b(rest) => {
                (self.stones(whole)? == stones).then(|| self.stones(known).map(|taken| stones ^ taken))?
            }
            _ => None,
        })
    }

    /// Adds `option` to the options if all the `conditions` hold with it in the slot `b`.
    fn offer<'e>(&mut self, option: u64, b: usize, mut conditions: impl Iterator<Item = &'e Expr>) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.slots[b] = TinyValue::Stones(option);
        let holds = conditions.try_fold(true, |holds, condition| Some(holds && self.truth(condition)?));
        self.slots[b] = TinyValue::Open;
        self.options.extend(holds?.then_some(option));
        Some(())
    }

    fn bind(&mut self, pattern: &PatternKind, value: TinyValue) -> Option<()> {
        match pattern {
            PatternKind::Slot(slot) => self.slots[*slot] = value,
            PatternKind::Anything => {}
            PatternKind::Tuple(_) | PatternKind::List(_) => return None,
        }
        Some(())
    }

    /// Visits each binding for as long as `visit` says to go on, and gives whether all were visited.
    fn each(&mut self, binders: &Binders, visit: &mut dyn FnMut(&mut Self) -> Option<bool>) -> Option<bool> {
        self.each_from(&[], 0, &binders.groups, &mut |this| match &binders.condition {
            Some(condition) if !this.truth(condition)? => Some(true),
            _ => visit(this),
        })
    }

    /// Binds each of `patterns` to every stone of `domain`, and then goes on to the `later` groups.
    fn each_from(
        &mut self,
        patterns: &[Pattern],
        domain: u64,
        later: &[Group],
        visit: &mut dyn FnMut(&mut Self) -> Option<bool>,
    ) -> Option<bool> {
        match (patterns, later) {
            ([], []) => visit(self),
            ([], [group, later @ ..]) => {
                self.stones(&group.domain).and_then(|domain| self.each_from(&group.patterns, domain, later, visit))
            }
            ([pattern, rest @ ..], _) => set_bits(&[domain]).try_fold(true, |goes_on, stone| {
                self.steps_left = self.steps_left.checked_sub(1)?;
                Some(
                    goes_on
                        && self
                            .bind(&pattern.kind, TinyValue::Stone(stone))
                            .and_then(|()| self.each_from(rest, domain, later, visit))?,
                )
            }),
        }
    }

    fn truth(&mut self, expr: &Expr) -> Option<bool> {
        Some(self.eval(expr)? == TinyValue::Truth(true))
    }

    fn stones(&mut self, expr: &Expr) -> Option<u64> {
        if let TinyValue::Stones(stones) = self.eval(expr)? { Some(stones) } else { None }
    }

    fn eval(&mut self, expr: &Expr) -> Option<TinyValue> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(match &expr.kind {
            Kind::Local(slot) => Some(self.slots[*slot]).filter(|&value| value != TinyValue::Open)?,
            Kind::Int(number) => TinyValue::Number(*number),
            Kind::Bool(truth) => TinyValue::Truth(*truth),
            Kind::Constant(index) if self.scheme.module.board.is_some_and(|(_, x)| x == *index) => {
                TinyValue::Stones((1 << self.scheme.stones().len()) - 1)
            }
            Kind::Constant(index) if let Value::Int(number) = self.scheme.constant(*index) => {
                TinyValue::Number(*number)
            }
            Kind::Literal(Collection::Set, items) => TinyValue::Stones(items.iter().try_fold(0, |stones, item| {
                if let TinyValue::Stone(stone) = self.eval(item)? { Some(stones | 1 << stone) } else { None }
            })?),
            Kind::Size(inner) => TinyValue::Number(self.stones(inner)?.count_ones().into()),
            Kind::Builtin(Builtin::Neighbours, arguments) => TinyValue::Stones(
                set_bits(&[self.stones(&arguments[0])?]).fold(0, |all, stone| all | self.neighbours[stone]),
            ),
            Kind::Operate(first, links) => links.iter().try_fold(self.eval(first)?, |left, (operator, right)| {
                Some(match (operator.op, left, self.eval(right)?) {
                    (Op::Subtract, TinyValue::Stones(a), TinyValue::Stones(b)) => TinyValue::Stones(a & !b),
                    (Op::Union, TinyValue::Stones(a), TinyValue::Stones(b)) => TinyValue::Stones(a | b),
                    (Op::Intersect, TinyValue::Stones(a), TinyValue::Stones(b)) => TinyValue::Stones(a & b),
                    (Op::Modulo, TinyValue::Number(a), TinyValue::Number(b @ 1..)) => {
                        TinyValue::Number(a.rem_euclid(b))
                    }
                    _ => return None,
                })
            })?,
            Kind::Compare(first, links) => {
                let mut left = self.eval(first)?;
                for (operator, right) in links {
                    let right = self.eval(right)?;
                    if !compare(operator.op, std::mem::replace(&mut left, right), right)? {
                        return Some(TinyValue::Truth(false));
                    }
                }
                TinyValue::Truth(true)
            }
            Kind::Not(inner) => TinyValue::Truth(!self.truth(inner)?),
            Kind::And(items) => {
                TinyValue::Truth(items.iter().try_fold(true, |all, item| Some(all && self.truth(item)?))?)
            }
            Kind::Or(items) => {
                TinyValue::Truth(items.iter().try_fold(false, |any, item| Some(any || self.truth(item)?))?)
            }
            Kind::Quantifier(quantifier, binders, body) => {
                let all = *quantifier == Quantifier::Forall;
                TinyValue::Truth(self.each(binders, &mut |this| Some(this.truth(body)? == all))? == all)
            }
            _ => return None,
        })
    }
}

fn compare(op: Op, left: TinyValue, right: TinyValue) -> Option<bool> {
    let [is_at_most, is_at_least] = match (left, right) {
        (TinyValue::Stone(stone), TinyValue::Stones(stones)) if matches!(op, Op::In | Op::NotIn) => {
            return Some((stones >> stone & 1 == 1) == (op == Op::In));
        }
        (TinyValue::Number(a), TinyValue::Number(b)) => [a <= b, a >= b],
        (TinyValue::Stone(a), TinyValue::Stone(b)) => [a <= b, a >= b],
        (TinyValue::Stones(a), TinyValue::Stones(b)) => [a & !b == 0, b & !a == 0],
        _ => return None,
    };
    Some(match op {
        Op::Equal => is_at_most && is_at_least,
        Op::Unequal => !(is_at_most && is_at_least),
        Op::AtMost => is_at_most,
        Op::AtLeast => is_at_least,
        Op::Less => is_at_most && !is_at_least,
        Op::Greater => is_at_least && !is_at_most,
        _ => return None,
    })
}
