//! Sets of nameless stones.
//!
//! A and B cut each pile into four regions, by whether a stone is in each. Every set that a rule can
//! name is a union of regions, so its size is a sum of theirs.

use std::rc::Rc;

use super::{Halt, Lowered, Lowering, Symbol};
use crate::check::tree::Op;
use crate::eval::Value;
use crate::plan::term::{States, Term, Terms};

/// Whether a set holds each region of one pile, in the order of [`States::EACH`].
type Regions = [Term; 4];

/// A pile that the set does not touch. For a set such as `A[i]` that is most of the piles, so they are skipped quickly.
const NO_REGION: Regions = [Term::FALSE; 4];

impl Lowering<'_> {
    /// The regions that a set holds in each pile. Lowering is stuck at a constant that has only a part of some pile.
    pub(super) fn regions(&mut self, symbol: &Symbol) -> Lowered<Rc<[Regions]>> {
        let limits = self.scheme.piles();
        match symbol {
            Symbol::PileStones(piles) => Ok(piles.clone()),
            Symbol::Const(value @ (Value::PileStones(_) | Value::Set(_))) => {
                let whole = |(count, &limit)| {
                    if count == 0 || count == limit { Ok([Term::of(count == limit); 4]) } else { Err(Halt::Stuck) }
                };
                value.stones().counts(limits.len()).into_iter().zip(limits).map(whole).collect()
            }
            _ => Err(Halt::Stuck),
        }
    }

    /// Combines two sets region by region.
    pub(super) fn zip_stones(
        &mut self,
        a: &Symbol,
        b: &Symbol,
        combine: impl Fn(&mut Terms, Term, Term) -> Term,
    ) -> Lowered {
        let a = self.regions(a)?;
        let b = self.regions(b)?;
        let neither = [combine(&mut self.terms, Term::FALSE, Term::FALSE); 4];
        let piles = a.iter().zip(b.iter()).map(|(a, b)| match (*a, *b) {
            (NO_REGION, NO_REGION) => neither,
            _ => std::array::from_fn(|region| combine(&mut self.terms, a[region], b[region])),
        });
        Ok(Symbol::PileStones(piles.collect()))
    }

    pub(super) fn combine_stones(&mut self, op: Op, a: &Symbol, b: &Symbol) -> Lowered {
        self.zip_stones(a, b, |terms, a, b| match op {
            Op::Union => terms.or([a, b]),
            Op::Intersect => terms.and([a, b]),
            _ => terms.unless(a, b),
        })
    }

    /// The part of `stones` in the pile `index`, counting from 0.
    pub(super) fn pile(&mut self, stones: &Symbol, index: Term) -> Lowered {
        let piles = self.regions(stones)?;
        let count = self.terms.constant(piles.len() as i64);
        self.require_index(index, count);
        let (least, most) = self.terms.bounds(index);
        let part = piles.iter().zip(0..).map(|(regions, at)| {
            if at < least || most < at {
                return NO_REGION;
            }
            let here = self.terms.within(index, at, at);
            regions.map(|held| self.terms.and([held, here]))
        });
        Ok(Symbol::PileStones(part.collect()))
    }

    pub(super) fn pile_sizes(&mut self, stones: &Symbol) -> Lowered<Vec<Term>> {
        let piles = self.regions(stones)?;
        Ok(piles.iter().enumerate().map(|(pile, regions)| self.pile_size(pile, *regions)).collect())
    }

    fn pile_size(&mut self, pile: usize, regions: Regions) -> Term {
        if regions == NO_REGION {
            return Term::ZERO;
        }
        let terms = &mut self.terms;
        let [a, b] = [States::BEFORE, States::AFTER].map(|side| terms.size(pile, side));
        let limit = self.scheme.piles()[pile];
        let kept = terms.min([a, b]);
        let sizes = [
            terms.linear([(a, -1), (b, -1), (kept, 1)], limit),
            terms.subtract(b, kept),
            terms.subtract(a, kept),
            kept,
        ];
        // Regions that are held together are added first, so that their common parts cancel.
        let mut shares = Vec::new();
        for held in (0..4).filter(|&region| !regions[..region].contains(&regions[region])).map(|region| regions[region])
        {
            let together = terms.sum((0..4).filter(|&region| regions[region] == held).map(|region| sizes[region]));
            shares.push(terms.choose(held, together, Term::ZERO));
        }
        terms.sum(shares)
    }

    pub(super) fn is_empty(&mut self, stones: &Symbol) -> Lowered<Term> {
        let mut empty = Vec::new();
        for (pile, &regions) in self.regions(stones)?.iter().enumerate().filter(|(_, regions)| **regions != NO_REGION) {
            let [absent, added, removed, kept] = regions;
            if absent == Term::FALSE && kept == Term::FALSE {
                // Only how the pile changes matters, which the planner reads best as a comparison.
                let regions = if self.terms.layout.is_reversed(pile) { [removed, added] } else { [added, removed] };
                for (held, change) in regions.into_iter().zip([States::ADDED, States::REMOVED]) {
                    let happens = self.terms.in_states(pile, change);
                    let inhabited = self.terms.and([held, happens]);
                    empty.push(self.terms.not(inhabited));
                }
            } else {
                let size = self.pile_size(pile, regions);
                empty.push(self.terms.within(size, 0, 0));
            }
        }
        Ok(self.terms.and(empty))
    }
}
