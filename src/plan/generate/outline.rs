//! What a plan does, in terms that the author of the rule knows.

use super::compile::Plan;
use super::enumeration::{Enumeration, Level, Sieve};
use crate::base::source::Span;
use crate::plan::term::{Node, Term};

/// How many masks are examined to find [`Outline::widest`].
const SAMPLED_MASKS: usize = 64;

pub struct Outline {
    /// One for each `move` clause.
    pub clauses: Vec<ClauseOutline>,
    /// The plan could not show that the rule raises no error.
    pub may_fail: bool,
    /// The parts that the literal evaluator has to work out.
    pub opaque: Vec<Span>,
    /// The condition that is tested on the most candidates.
    pub tested: Option<Span>,
    /// Of the conditions on A that go with masks, the one with the most subterms.
    pub widest: Option<Span>,
}

#[derive(Default)]
pub struct ClauseOutline {
    /// How many moves are bit masks.
    pub masks: usize,
    /// On piles, how many moves are looked up pile by pile.
    pub tabled: usize,
    /// For each case that is enumerated, its choices in order.
    pub cases: Vec<Vec<Choice>>,
}

/// One unknown that an enumeration chooses.
#[derive(Clone, Copy, PartialEq)]
pub struct Choice {
    /// The index of a pile, heap or stone of B, or `None` for the witness of an `exists`.
    pub part: Option<usize>,
    pub source: Source,
}

/// Where the values of a choice come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Equation,
    Range,
    Members,
    Residues,
    Divisors,
    /// Each value in a range is tested.
    Trial,
}

impl Plan {
    pub fn outline(&self) -> Outline {
        let choice = |level: &Level| {
            let source = match level.sieve {
                _ if level.limits.iter().any(|limit| limit.exact && limit.range.0 == limit.range.1) => Source::Equation,
                Some(Sieve::Members { .. }) => Source::Members,
                Some(Sieve::Residues { .. }) => Source::Residues,
                Some(Sieve::Divisors { .. }) => Source::Divisors,
                None if level.checks.is_empty() => Source::Range,
                None => Source::Trial,
            };
            Choice { part: self.terms.after_index(level.var), source }
        };
        let case = |enumeration: &Enumeration| enumeration.levels.iter().map(choice).collect();
        let clauses = self.clauses.iter().map(|clause| ClauseOutline {
            masks: clause.masks.len(),
            tabled: clause.pile_tables.rows(),
            cases: clause.enumerations.iter().map(case).collect(),
        });
        let opaque = self.terms.all().filter(|&term| matches!(self.terms.node(term), Node::Opaque(..)));
        let mut opaque: Vec<Span> = opaque.filter_map(|term| self.terms.spans.get(&term).copied()).collect();
        opaque.sort_unstable();
        opaque.dedup();
        let clauses: Vec<ClauseOutline> = clauses.collect();
        let has_trial =
            clauses.iter().flat_map(|clause| &clause.cases).flatten().any(|choice| choice.source == Source::Trial);
        let guards = self.table.iter().take(SAMPLED_MASKS).flat_map(|row| self.terms.conjuncts(row.guard));
        let with_size = |it| Some((self.terms.subterms(it).len(), *self.terms.spans.get(&it)?));
        let widest = guards.filter_map(with_size).max().map(|(_, span)| span);
        Outline {
            clauses,
            may_fail: self.fault != Term::FALSE,
            opaque,
            tested: self.obstacle().filter(|_| has_trial),
            widest,
        }
    }
}
