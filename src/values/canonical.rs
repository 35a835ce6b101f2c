//! A value that can be kept and passed around, because it keeps the store of canonical forms alive.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::simple::Simple;
use super::store::{Node, Store};
use super::{Calculator, Dyadic, Id, Thermograph};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

/// The value of a finite two-player game, as its canonical form.
#[derive(Clone)]
pub struct Canonical {
    pub(super) store: Arc<Store>,
    id: Id,
}

impl Canonical {
    pub(super) fn new(store: &Arc<Store>, id: Id) -> Canonical {
        Canonical { store: store.clone(), id }
    }

    fn simple(simple: Simple) -> Canonical {
        let store = Store::shared();
        Canonical { id: store.simple(simple), store }
    }

    pub fn number(number: impl Into<Dyadic>) -> Canonical {
        Canonical::simple(Simple::number(number.into()))
    }

    /// The value of a Nim heap.
    pub fn nimber(nimber: u32) -> Canonical {
        Canonical::simple(Simple { number: Dyadic::ZERO, ups: 0, nimber })
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub(super) fn node(&self) -> &Node {
        self.store.node(self.id)
    }

    /// The value as a number, or `None` if it is not a number.
    pub fn as_number(&self) -> Option<&Dyadic> {
        self.node().is_number().then(|| &self.node().stops[0])
    }

    /// The left stop and the right stop: the first number that best play reaches if Left starts, and if Right starts.
    pub fn stops(&self) -> &[Dyadic; 2] {
        &self.node().stops
    }

    /// The height of the canonical form's game tree. It is a whole number, but may be too large for a machine word.
    pub fn birthday(&self) -> &Dyadic {
        &self.node().birthday
    }

    pub fn thermograph(&self) -> &Thermograph {
        self.store.thermograph(self.id)
    }

    /// The temperature. By convention a number with the denominator 2^k has the temperature −1/2^k.
    pub fn temperature(&self) -> Dyadic {
        self.as_number().map_or_else(|| self.thermograph().temperature.clone(), |it| -&Dyadic::unit(it.exponent()))
    }

    pub fn mean(&self) -> &Dyadic {
        &self.thermograph().mean
    }

    pub fn plus(&self, other: &Canonical, budget: &Budget) -> Result<Canonical> {
        Ok(Canonical::new(&self.store, Calculator::default().within(budget).sum(self.id, other.id)?))
    }

    pub fn negative(&self, budget: &Budget) -> Result<Canonical> {
        Ok(Canonical::new(&self.store, Calculator::default().within(budget).negative(self.id)?))
    }

    /// How the two compare as games, or `None` if they are confused.
    pub fn order(&self, other: &Canonical, budget: &Budget) -> Result<Option<Ordering>> {
        Calculator::default().within(budget).order(self.id, other.id)
    }

    /// A total order, for sorting sets of values. On numbers it is the usual order, but on other values it does not
    /// tell which is better for a player.
    pub fn sorting_order(&self, other: &Canonical) -> Ordering {
        let [own, other] = [self, other].map(|it| (it.stops(), it.birthday(), it.node().fingerprint, it.id));
        own.cmp(&other)
    }
}

impl PartialEq for Canonical {
    fn eq(&self, other: &Canonical) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Canonical {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.shortened(400))
    }
}
