//! A condition together with its *fault*, which holds wherever reading the condition literally may raise an error.
//!
//! Where the fault holds, the condition means nothing: an expression that always fails is lowered as "false".
//! So the fields are private to this file, and nothing hands out one without the other.

use crate::plan::term::{Term, Terms};

/// `Holds` is one condition, or one for each clause of a rule.
#[derive(Clone, Copy)]
pub struct Guarded<Holds = Term> {
    holds: Holds,
    fault: Term,
}

impl<Holds> Guarded<Holds> {
    pub(super) fn new(holds: Holds, fault: Term) -> Self {
        Guarded { holds, fault }
    }

    /// The condition, then its fault.
    #[must_use]
    pub fn into_parts(self) -> (Holds, Term) {
        (self.holds, self.fault)
    }
}

impl Guarded {
    /// A condition that can raise no error.
    pub(super) fn faultless(holds: Term) -> Guarded {
        Guarded { holds, fault: Term::FALSE }
    }

    /// Whether the condition is false everywhere, and raises no error anywhere.
    pub(super) fn is_never_true(self) -> bool {
        self.holds == Term::FALSE && self.fault == Term::FALSE
    }

    /// Whether an "and" never gets past this condition, because it is false or raises an error.
    pub(super) fn always_stops(self) -> bool {
        self.holds == Term::FALSE
    }

    pub(super) fn negated(self, terms: &mut Terms) -> Guarded {
        Guarded { holds: terms.not(self.holds), ..self }
    }

    /// The same condition, which also fails wherever `fault` holds.
    pub(super) fn or_failing(self, terms: &mut Terms, fault: Term) -> Guarded {
        Guarded { fault: terms.or([self.fault, fault]), ..self }
    }

    /// The conjunction of conditions that are evaluated in turn until one is false.
    pub(super) fn in_turn(terms: &mut Terms, items: &[Guarded]) -> Guarded {
        Guarded { holds: terms.and(items.iter().map(|item| item.holds)), fault: Guarded::first_fault(terms, items) }
    }

    /// The condition that some item fails while all the items before it hold. Halving the list keeps the term small and
    /// shallow.
    pub(super) fn first_fault(terms: &mut Terms, items: &[Guarded]) -> Term {
        match items {
            [only] => only.fault,
            _ if items.iter().all(|item| item.fault == Term::FALSE) => Term::FALSE,
            _ => {
                let (left, right) = items.split_at(items.len() / 2);
                let early = Guarded::first_fault(terms, left);
                let late = Guarded::first_fault(terms, right);
                let late = terms.and([late].into_iter().chain(left.iter().map(|item| item.holds)));
                terms.or([early, late])
            }
        }
    }

    /// For each clause of a rule, the condition that it allows a step, together with the fault of the whole rule.
    ///
    /// The fault follows the literal order of evaluation. The first of `checks` is the board's own. A step that passes
    /// it, and is in some clause's domain, must pass the other checks. Then each clause that has the step in its domain
    /// is asked in turn, until one is true.
    pub(super) fn rule(
        terms: &mut Terms,
        checks: &[Guarded],
        domains: &[Guarded],
        clauses: &[Guarded],
    ) -> Guarded<Vec<Term>> {
        let passes = terms.and(checks.iter().map(|check| check.holds));
        let asked = domains.iter().zip(clauses);
        let clauses: Vec<Guarded> = asked
            .map(|(domain, &clause)| Guarded::in_turn(terms, &[Guarded::faultless(domain.holds), clause]))
            .collect();
        let holds = clauses.iter().map(|clause| terms.and([passes, clause.holds])).collect();
        // Every domain is worked out first, whatever B is.
        let [is_asked, fault] =
            [|it: &Guarded| it.holds, |it: &Guarded| it.fault].map(|of| terms.or(domains.iter().map(of)));
        let mut steps = vec![checks[0], Guarded { holds: is_asked, fault }];
        steps.extend(&checks[1..]);
        steps.extend(clauses.iter().map(|clause| clause.negated(terms)));
        Guarded { holds, fault: Guarded::first_fault(terms, &steps) }
    }
}
