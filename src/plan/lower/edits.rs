//! A large set of stones with a few elements taken out or put in, kept as just those changes.
//!
//! A rule such as `exists v in A: B = A - {v}` then costs the planner a few terms for each stone, and not the whole
//! board.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::symbol::{Items, Part};
use super::{Lowered, Lowering, Symbol};
use crate::base::convert::Convert;
use crate::base::tuning::Method;
use crate::check::tree::Op;
use crate::eval::Value;
use crate::plan::term::{Node, States, Term};

/// A set of at most this many stones is quick to copy, so it is not kept as edits.
const SMALL_SET: usize = 64;

#[derive(Clone)]
pub struct Edited {
    /// The set before the changes, which is keyed.
    pub base: Rc<Items>,
    /// For some parts of `base`, by index: whether the element is now present.
    pub changes: BTreeMap<usize, bool>,
}

/// When two keyed sets with the same possible elements agree: they agree on element i just when stone `first + i` is in
/// `states`.
#[derive(Clone, Copy)]
pub struct Agreement {
    first: u32,
    states: States,
}

impl Edited {
    pub fn items(&self) -> Rc<Items> {
        let parts = self.base.parts.iter().enumerate().map(|(at, part)| Part { guard: self.guard(at), ..part.clone() });
        Rc::new(Items { parts: parts.filter(|part| part.guard != Term::FALSE).collect(), ..*self.base })
    }

    fn guard(&self, at: usize) -> Term {
        self.changes.get(&at).map_or(self.base.parts[at].guard, |&is_there| Term::of(is_there))
    }

    fn place(&self, element: &Value) -> Option<usize> {
        self.base.parts.binary_search_by(|part| part.key().cmp(&Some(element))).ok()
    }

    /// The condition that the set contains a constant.
    pub fn has(&self, element: &Value) -> Term {
        self.place(element).map_or(Term::FALSE, |at| self.guard(at))
    }

    /// The set with `elements` put in or taken out. The result is `None` if `elements` is not a constant set, is too
    /// large beside the base, or would add an element that the base cannot have.
    fn with(mut self, elements: &Symbol, is_there: bool) -> Option<Edited> {
        let Symbol::Const(elements @ Value::Set(_)) = elements else { return None };
        (elements.len() + self.changes.len() as u128 <= self.base.parts.len() as u128 / 2).then_some(())?;
        for element in elements.elements() {
            let place = self.place(&element);
            (place.is_some() || !is_there).then(|| self.changes.extend(place.map(|at| (at, is_there))))?;
        }
        Some(self)
    }
}

impl Lowering<'_> {
    /// A set in edited form, or `None` if it is small or not keyed.
    fn as_edited(&self, set: &Symbol) -> Option<Edited> {
        let is_large = |items: &Items| items.parts.len() > if self.tuning.eager { 1 } else { SMALL_SET };
        match set {
            Symbol::Edited(edited) => Some(Edited::clone(edited)),
            Symbol::Items(items) if items.keyed && is_large(items) && self.tuning.allows(Method::Edits) => {
                Some(Edited { base: items.clone(), changes: BTreeMap::new() })
            }
            _ => None,
        }
    }

    /// The result of an operation on two sets, or `None` unless it changes few elements of a large set.
    pub(super) fn edit(&self, op: Op, left: &Symbol, right: &Symbol) -> Option<Symbol> {
        let edited = |set, few, is_there| self.as_edited(set)?.with(few, is_there);
        let result = match op {
            Op::Subtract => edited(left, right, false),
            Op::Union => edited(left, right, true).or_else(|| edited(right, left, true)),
            _ => None,
        };
        result.map(|edited| Symbol::Edited(edited.into()))
    }

    /// The condition that two sets are equal, or `None` unless that requires the same states of all but a few stones.
    pub(super) fn equal_edits(&mut self, a: &Symbol, b: &Symbol) -> Lowered<Option<Term>> {
        let (own, other, theirs) = match (self.as_edited(a), self.as_edited(b)) {
            (Some(own), theirs) => (own, b, theirs),
            (None, Some(own)) => (own, a, None),
            (None, None) => return Ok(None),
        };
        let Some(Agreement { first, states }) = self.agreement(&own.base, theirs.as_ref().map(|it| &it.base))? else {
            return Ok(None);
        };
        // A constant is the empty set with some elements put in.
        let constant = || Edited { base: own.base.clone(), changes: BTreeMap::new() }.with(other, true);
        let Some(changed) = theirs.clone().or_else(constant) else { return Ok(None) };
        let mut places: Vec<usize> = own.changes.keys().chain(changed.changes.keys()).copied().collect();
        places.sort_unstable();
        places.dedup();
        let guard = |at| if theirs.is_some() { changed.guard(at) } else { Term::of(changed.changes.contains_key(&at)) };
        let mut same: Vec<Term> = places.iter().map(|&at| self.terms.iff(own.guard(at), guard(at))).collect();
        let except = places.iter().map(|&at| first + at.narrow::<u32>()).collect();
        same.push(self.terms.stones(first..first + own.base.parts.len().narrow::<u32>(), states, except));
        Method::Edits.note();
        Ok(Some(self.terms.and(same)))
    }

    /// When `own` agrees with `other`, or with the empty set if `other` is `None`. The result is `None` if that does
    /// not have the form of an [`Agreement`]. It is worked out once for each pair.
    fn agreement(&mut self, own: &Rc<Items>, other: Option<&Rc<Items>>) -> Lowered<Option<Agreement>> {
        let pair = (Rc::as_ptr(own), other.map(Rc::as_ptr));
        if let Some((_, known)) = self.agreements.get(&pair) {
            return Ok(*known);
        }
        self.spend(own.parts.len())?;
        let mut each = own.parts.iter().zip(0..).map(|(part, at)| {
            let guard = match other {
                Some(other) => other.parts.get(at as usize).filter(|theirs| theirs.key() == part.key())?.guard,
                None => Term::FALSE,
            };
            let same = self.terms.iff(part.guard, guard);
            let Node::Stone(stone, states) = *self.terms.node(same) else { return None };
            Some((stone.checked_sub(at)?, states)).filter(|_| states.needs_after())
        });
        let first = each.next().flatten().filter(|_| other.is_none_or(|other| other.parts.len() == own.parts.len()));
        let found = first.filter(|_| each.all(|it| it == first)).map(|(first, states)| Agreement { first, states });
        self.agreements.insert(pair, ([own.clone(), other.unwrap_or(own).clone()], found));
        Ok(found)
    }
}
