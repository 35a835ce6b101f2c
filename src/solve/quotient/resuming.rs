//! Saves a quotient in a ledger, and resumes from a saved quotient. A saved quotient is verified again, game by game,
//! which is quick.

use indexmap::IndexSet;

use super::{Element, IDENTITY, Monoid, Presentation, Quotient, Verifier};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::solve::ledger::{Facts, Ledger, QuotientFacts, false_facts};

impl Quotient {
    /// Starts from the ledger's quotient, unless that has more than `max_order` elements, and saves to the ledger from
    /// now on. Call this before the first game is added.
    pub fn go_on_from(&mut self, ledger: &Ledger, budget: &Budget) -> Result<()> {
        let kept = ledger.facts().quotient.clone();
        if let Some(QuotientFacts { products, lost, elements }) = kept.filter(|kept| kept.lost.len() <= self.max_order)
        {
            let is_sound = !lost.is_empty()
                && products.len() == lost.len()
                && products.iter().all(|own| own.len() == products[0].len())
                && products.iter().flatten().chain(&elements).all(|&x| usize::from(x) < lost.len());
            is_sound.then_some(()).ok_or_else(false_facts)?;
            let monoid = Monoid::new(&products, lost, budget)?;
            Presentation::if_generated(&monoid, &elements).ok_or_else(false_facts)?;
            self.verifier = Verifier::new(monoid);
            self.expected = elements;
        }
        self.ledger = Some(ledger.clone());
        Ok(())
    }

    /// Whether every game of the saved quotient has been added again. Until then the monoid may be too large for the
    /// games so far.
    pub fn has_caught_up(&self) -> bool {
        self.games.len() >= self.expected.len()
    }

    /// Checks that the next game, whose options have these elements, can have the `element` that was saved for it.
    pub(super) fn verify_again(&mut self, element: Element, options: &[Element], budget: &Budget) -> Result<Element> {
        self.verifier.admit(element, options, budget)?.then_some(element).ok_or_else(false_facts)
    }

    /// Writes the quotient into `facts`, unless they already have a quotient of at least as many games.
    pub fn record(&self, facts: &mut Facts) {
        if facts.quotient.as_ref().map_or(0, |kept| kept.elements.len()) >= self.elements.len() {
            return;
        }
        let monoid = self.monoid();
        let generators: Vec<Element> =
            self.presentation().generators.iter().map(|&game| self.elements[game as usize]).collect();
        // Numbered as they are reached, each element but the identity is a product of an earlier one.
        let mut reached = IndexSet::from([IDENTITY]);
        let mut products = Vec::new();
        while let Some(&x) = reached.get_index(products.len()) {
            products.push(generators.iter().map(|&y| reached.insert_full(monoid.times(x, y)).0.narrow()).collect());
        }
        facts.quotient = Some(QuotientFacts {
            products,
            lost: reached.iter().map(|&x| monoid.is_lost(x)).collect(),
            elements: self
                .elements
                .iter()
                .map(|x| reached.get_index_of(x).expect("the games generate it").narrow())
                .collect(),
        });
    }
}
