//! Checks that a map Φ from games to a monoid gives the right misère outcome of every sum of the games.
//!
//! Φ is right exactly if no move joins two sums in the P-portion, and every other sum that has a move has a move into
//! the P-portion (Plambeck and Siegel). Call a sum X *stuck* beside an element z if zΦ(X) is outside the P-portion, and
//! so is zΦ(X′) for each option X′. The second condition then says that no X with a move is stuck beside 1.
//!
//! X + Y is stuck beside z exactly if X is stuck beside zΦ(Y), and Y is stuck beside zΦ(X). So it is enough to keep the
//! pairs (Φ(X), z) and to close them under that rule. A monoid of order n has at most n² such pairs.

use fixedbitset::FixedBitSet;

use super::monoid::{Element, IDENTITY, Monoid};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

pub struct Verifier {
    pub monoid: Monoid,
    /// For each element x, the z beside which some sum X is stuck, where X is a sum of admitted games that has a move
    /// and Φ(X) = x.
    stuck: Vec<FixedBitSet>,
}

impl Verifier {
    pub fn new(monoid: Monoid) -> Verifier {
        Verifier { stuck: vec![FixedBitSet::with_capacity(monoid.order()); monoid.order()], monoid }
    }

    /// Admits a game whose options have these elements, and gives the element that it takes; or `None` if no element
    /// gives the right outcomes.
    pub fn place(&mut self, options: &[Element], budget: &Budget) -> Result<Option<Element>> {
        let winning = self.winning(options);
        for x in self.monoid.elements() {
            if self.admit_with(x, winning.as_ref(), budget)? {
                return Ok(Some(x));
            }
        }
        Ok(None)
    }

    /// Admits a game with the element `x`, if every sum of it and the earlier games then has the right outcome. Returns
    /// whether the game was admitted.
    pub fn admit(&mut self, x: Element, options: &[Element], budget: &Budget) -> Result<bool> {
        self.admit_with(x, self.winning(options).as_ref(), budget)
    }

    /// The z beside which some option is in the P-portion, or `None` if there is no option.
    fn winning(&self, options: &[Element]) -> Option<FixedBitSet> {
        let mut winning = self.monoid.completions(*options.first()?).clone();
        options.iter().for_each(|&option| winning.union_with(self.monoid.completions(option)));
        Some(winning)
    }

    fn admit_with(&mut self, x: Element, winning: Option<&FixedBitSet>, budget: &Budget) -> Result<bool> {
        let monoid = &self.monoid;
        let identity = IDENTITY as usize;
        let Some(winning) = winning else { return Ok(x == IDENTITY && !monoid.is_lost(x)) };
        if monoid.is_lost(IDENTITY) || !winning.is_disjoint(monoid.completions(x)) {
            return Ok(false);
        }
        let mut own = winning | monoid.completions(x);
        own.toggle_range(..);
        if own.is_subset(&self.stuck[x as usize]) {
            return Ok(true);
        }
        // Most wrong elements fail in a sum with one copy of the game.
        if own.contains(identity) || own.ones().any(|y| self.stuck[y].contains(x as usize)) {
            return Ok(false);
        }
        budget.reserve(monoid.order() * monoid.order() / 8)?;
        let mut stuck = self.stuck.clone();
        let mut pending = FixedBitSet::with_capacity(monoid.order());
        stuck[x as usize].union_with(&own);
        pending.insert_range(..);
        let mut found = Vec::new();
        while let Some(y) = pending.minimum() {
            pending.remove(y);
            let xy = monoid.times(x, y.narrow::<Element>()) as usize;
            let contexts = monoid.row(x).iter().zip(monoid.row(y.narrow::<Element>()));
            let is_stuck =
                |(zx, zy): (&Element, &Element)| stuck[y].contains(*zx as usize) && own.contains(*zy as usize);
            found.extend(contexts.enumerate().filter(|(_, pair)| is_stuck(*pair)).map(|(z, _)| z));
            if found.first() == Some(&identity) {
                return Ok(false);
            }
            found.drain(..).filter(|&z| !stuck[xy].put(z)).for_each(|_| pending.insert(xy));
            budget.check()?;
        }
        self.stuck = stuck;
        Ok(true)
    }
}
