//! Evaluates terms by intervals, when some of their variables are not known.

use super::{Cached, Machine};
use crate::base::convert::Convert;
use crate::plan::term::{Bounds, Fold, Node, Range, States, Term, all_but, bounds_of_sum, label_bounds};

impl<'a> Machine<'a> {
    /// False only if `condition` is false for all values within the variables' intervals.
    #[inline]
    pub fn may_hold(&mut self, condition: Term) -> bool {
        self.interval(condition).1 != 0
    }

    /// Bounds on the value of `term` as the variables range over their intervals.
    pub fn interval(&mut self, term: Term) -> Bounds {
        if let Node::Var(var) = self.terms.node(term) {
            return self.vars[var.index()];
        }
        if self.exact[term.index()].depends_only_on_before {
            let value = self.value(term);
            return (value, value);
        }
        if self.state.intervals.is_empty() {
            self.state.intervals.resize(self.exact.len(), Cached::default());
        }
        if self.state.intervals[term.index()].time < self.state.clocks[0] {
            let (low, high) = self.estimate(term);
            let (least, most) = self.terms.bounds(term);
            self.state.intervals[term.index()] = Cached {
                time: self.state.clocks[0],
                value: (low.clamp(least, most), high.clamp(least, most)),
                depends_only_on_before: false,
            };
        }
        self.state.intervals[term.index()].value
    }

    /// The interval of a term, from the intervals of its operands.
    fn estimate(&mut self, term: Term) -> Bounds {
        let truth = |must: bool, may: bool| (must.into(), may.into());
        let hull = |a: Bounds, b: Bounds| (a.0.min(b.0), a.1.max(b.1));
        let terms = self.terms;
        match terms.node(term) {
            Node::Var(var) => self.get(*var),
            Node::Const(value) => (*value, *value),
            Node::Linear(items, constant) if terms.layout.unbounded => {
                bounds_of_sum(items.iter().map(|&(item, factor)| (self.interval(item), factor)), *constant)
            }
            Node::Linear(items, constant) => {
                items.iter().fold((*constant, *constant), |(low, high), &(item, factor)| {
                    let (from, to) = self.interval(item);
                    (low + (factor * from).min(factor * to), high + (factor * from).max(factor * to))
                })
            }
            Node::Apply(function, x, y) => function.bounds(self.interval(*x), self.interval(*y)),
            Node::Max(items) => items
                .iter()
                .map(|&item| self.interval(item))
                .fold((i64::MIN, i64::MIN), |a, b| (a.0.max(b.0), a.1.max(b.1))),
            Node::If(condition, then, otherwise) => match self.interval(*condition) {
                (1, _) => self.interval(*then),
                (_, 0) => self.interval(*otherwise),
                _ => hull(self.interval(*then), self.interval(*otherwise)),
            },
            Node::Lookup(id, index) => terms.table(*id).between(self.interval(*index)),
            Node::Select(index, items) => {
                let (low, high) = self.interval(*index);
                let [low, high] = [low, high].map(|at| at.clamp(0, items.len() as i64 - 1).to_usize());
                items[low..=high].iter().map(|&item| self.interval(item)).fold((i64::MAX, i64::MIN), hull)
            }
            Node::Stone(stone, states) => {
                let now = self.possible_states(*stone);
                truth(!now.meets(!*states), now.meets(*states))
            }
            Node::Stones(range, states, except) => {
                let each = || all_but(range, except).map(|stone| self.possible_states(stone));
                truth(each().all(|now| !now.meets(!*states)), each().all(|now| now.meets(*states)))
            }
            Node::Within(core, low, high) => {
                let (from, to) = self.interval(*core);
                truth(*low <= from && to <= *high, *low <= to && from <= *high)
            }
            Node::InSet(member, id) => {
                let (from, to) = self.interval(*member);
                let found = terms.table(*id).members((from, to)).len() as u64;
                truth(found > to.abs_diff(from), found > 0)
            }
            Node::Not(inner) => {
                let (low, high) = self.interval(*inner);
                (1 - high, 1 - low)
            }
            Node::And(items) => items
                .iter()
                .try_fold(1, |must, &item| Some(self.interval(item)).filter(|it| it.1 == 1).map(|it| must & it.0))
                .map_or((0, 0), |must| (must, 1)),
            Node::Iff(a, b) => {
                let a = self.interval(*a);
                let b = self.interval(*b);
                if a.0 == a.1 && b.0 == b.1 { truth(a == b, a == b) } else { (0, 1) }
            }
            Node::Loop(Fold::Any, range, body) => self.estimate_any(*range, *body),
            Node::Loop(..) => terms.bounds(term),
            Node::Components(inside) => {
                let inside: Vec<Bounds> = inside.iter().map(|&item| self.interval(item)).collect();
                self.state.label_intervals.insert(term, label_bounds(&terms.layout.adjacency, &inside));
                (0, 1)
            }
            Node::Label(components, stone) => {
                self.interval(*components);
                self.state.label_intervals[components][*stone as usize]
            }
            // An opaque term's interval is (0, 0) once all its inputs are known.
            Node::Opaque(_, inputs) => {
                (0, inputs.iter().map(|&input| self.interval(input)).any(|(low, high)| low != high).into())
            }
            Node::Probe(opaque, _) if self.interval(*opaque) == (0, 0) => {
                let value = self.value(term);
                (value, value)
            }
            Node::Probe(..) => terms.bounds(term),
        }
    }

    /// The states that the intervals of its variables leave for a stone.
    #[inline]
    fn possible_states(&self, stone: u32) -> States {
        let side = |bounds: Bounds, side: States| match bounds {
            (1, _) => side,
            (_, 0) => !side,
            _ => States::ALL,
        };
        let (before, after) = self.stone(stone);
        side(before, States::BEFORE) & side(after, States::AFTER)
    }

    fn estimate_any(&mut self, range: Range, body: Term) -> Bounds {
        let outer = self.get(range.var);
        let (least, most) = self.terms.var_bounds(range.var);
        let low = self.interval(range.low).0.max(least);
        let high = self.interval(range.high).1.min(most);
        if low > high {
            return (0, 0);
        }
        self.confine(range.var, (low, high));
        let may = self.may_hold(body);
        self.confine(range.var, outer);
        (0, may.into())
    }
}
