//! The two positions of a move as symbols.

use super::symbol::Part;
use super::{Lowering, Symbol};
use crate::base::convert::Convert;
use crate::eval::{Board, Bound, Value};
use crate::plan::layout::PartVariables;
use crate::plan::term::{Probe, States, Term, Var};

impl Lowering<'_> {
    /// A and B, or on `heaps` h and H.
    pub fn positions(&mut self) -> [Symbol; 2] {
        let sides = [States::BEFORE, States::AFTER];
        match self.scheme.board() {
            Board::Piles(piles) => sides.map(|side| {
                Symbol::PileStones(
                    vec![States::EACH.map(|state| Term::of(side.meets(state))); piles.limits.len()].into(),
                )
            }),
            Board::Stones(stones) => {
                let kept = self.terms.layout.kept.as_ref();
                let kept: Option<Vec<Value>> =
                    kept.map(|kept| kept.iter().map(|&it| stones.names[it as usize].clone()).collect());
                sides.map(|side| self.subset(kept.as_ref().unwrap_or(&stones.names), 0, side))
            }
            Board::State(state) => {
                let parts = PartVariables::all(state);
                sides.map(|side| {
                    let fields = state.bounds.iter().zip(&parts).map(|(bound, part)| self.part(bound, part, side));
                    Symbol::Record(state.names.clone(), fields.collect())
                })
            }
            Board::Heaps(_) if self.terms.layout.paired => {
                let [whole, left] = sides.map(|side| self.terms.size(0, side));
                let heap = Part::when(self.terms.positive(left), self.number_symbol(left));
                [self.number_symbol(whole), Symbol::list(vec![heap], true)]
            }
            Board::Heaps(_) => {
                let width = self.terms.layout.before.len();
                let whole = self.heap(0, width);
                let count = self.terms.layout.after.len() / width;
                let heaps = (1..=count).map(|at| Part::always(self.heap(at * width, width)));
                [whole, Symbol::list(heaps.collect(), true)]
            }
            Board::Sum(_) => unreachable!("a sum has no rule of its own"),
        }
    }

    /// On `heaps`: h, and a list H of which only the length is known. That length is the layout's only variable of B. A
    /// rule about these symbols can be simplified, but never evaluated.
    pub(super) fn heap_and_unknown_list(&mut self) -> [Symbol; 2] {
        let length = self.terms.var(self.terms.after(0));
        let range = self.terms.range(Term::TRUE, length).expect("the list is not empty");
        let place = self.terms.var(range.var);
        let unknown = self.terms.opaque(u32::MAX, vec![place]);
        let value = Symbol::Int(self.terms.probe(unknown, Probe::Size));
        [self.heap(0, 1), Symbol::list(vec![Part { ranges: vec![range], guard: Term::TRUE, value }], true)]
    }

    /// The heap whose `width` variables start at `first`.
    fn heap(&mut self, first: usize, width: usize) -> Symbol {
        let places: Vec<Term> = (first..first + width).map(|var| self.terms.var(Var(var.narrow()))).collect();
        let mut places: Vec<Symbol> = places.into_iter().map(|place| self.number_symbol(place)).collect();
        if width == 1 { places.swap_remove(0) } else { Symbol::tuple(places) }
    }

    /// The number with this index, on one side of the move, plus `offset`.
    fn variable(&mut self, index: usize, side: States, offset: i64) -> Symbol {
        let term = self.terms.size(index, side);
        let term = self.terms.offset(term, offset);
        self.number_symbol(term)
    }

    /// The set of those `names` whose stones are present on one side of the move. The first name is the stone `first`.
    fn subset(&mut self, names: &[Value], first: usize, side: States) -> Symbol {
        let part = |(name, stone): (&Value, usize)| {
            let is_reversed = self.terms.layout.is_reversed(stone);
            Part::when(self.terms.in_states(stone, if is_reversed { !side } else { side }), Symbol::Const(name.clone()))
        };
        Symbol::keyed(names.iter().zip(first..).map(part).collect())
    }

    /// One part of a `state`, on one side of the move.
    fn part(&mut self, bound: &Bound, part: &PartVariables, side: States) -> Symbol {
        let first = part.indices().start;
        match (bound, &part.corner) {
            (Bound::Subset(all), _) => self.subset(all, first, side),
            (Bound::Number(_), _) => self.variable(first, side, 0),
            (Bound::List(_), _) => {
                Symbol::list(part.indices().map(|index| Part::always(self.variable(index, side, 0))).collect(), true)
            }
            (Bound::Element(_), Some(corner)) => {
                let mut places: Vec<Symbol> =
                    part.indices().zip(corner).map(|(index, &low)| self.variable(index, side, low)).collect();
                if places.len() == 1 { places.swap_remove(0) } else { Symbol::tuple(places) }
            }
            (Bound::Element(set), None) => {
                let index = self.terms.size(first, side);
                self.choice(index, set.iter().collect())
            }
        }
    }
}
