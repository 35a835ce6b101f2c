//! Checks a file's claims, and says where and why one fails.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use num_bigint::BigUint;

use super::condition::Condition;
use super::oracle::Answers;
use super::scan::try_everywhere;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::base::source::Span;
use crate::check::tree::{Body, Clause, Expr, Kind, Quantifier};
use crate::eval::{Evaluator, Meter, Position, Scheme};
use crate::solve::{Game, Survey};

#[derive(Debug, PartialEq)]
pub struct ClaimResult {
    pub name: String,
    /// Whether the claim is about each position, as opposed to the game as a whole.
    pub of_positions: bool,
    /// `None` if the claim has not been checked, or an error or a limit came first.
    pub verdict: Option<Verdict>,
    /// How many positions had satisfied the claim when a limit stopped its check. `None` unless a limit did so before
    /// any counterexample was found.
    pub held_at: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub holds: bool,
    pub checked: BigUint,
    /// The smallest counterexample, or `None` if the claim holds or is about the game as a whole.
    pub counterexample: Option<Position>,
}

impl ClaimResult {
    /// A result without a verdict for each of the game's claims, or an empty list if claims are not `wanted`.
    pub fn unchecked(scheme: &Scheme, wanted: bool) -> Vec<ClaimResult> {
        let unchecked = |claim: &Clause| ClaimResult {
            name: claim.name.clone(),
            of_positions: !claim.body.parameters.is_empty(),
            verdict: None,
            held_at: None,
        };
        scheme.module.claims.iter().filter(|_| wanted).map(unchecked).collect()
    }

    pub fn holds(&self) -> Option<bool> {
        self.verdict.as_ref().map(|verdict| verdict.holds)
    }
}

/// Checks the claims and fills in `results`, which is either empty or has an entry for each claim, in order. A claim
/// that raises an error is reported and left without a verdict. So is a claim that meets a limit, unless it has already
/// failed.
pub fn check(
    game: &Game,
    survey: &Survey,
    results: &mut [ClaimResult],
    budget: &Budget,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    for (claim, result) in game.scheme.module.claims.iter().zip(results) {
        let checker = Checker { game, survey, claim, budget };
        let progress = Progress::default();
        let verdict = checker.verdict(&progress);
        if verdict.as_ref().is_err_and(|limit| !limit.is_error()) && result.of_positions {
            diagnostics.extend(checker.conclude_early(progress, result));
        }
        let report = verdict.and_then(|verdict| {
            let verdict = result.verdict.insert(verdict);
            if verdict.holds { checker.vacuous() } else { checker.failure(verdict).map(Some) }
        });
        diagnostics.extend(report.unwrap_or_else(Some));
        budget.check()?;
    }
    Ok(())
}

struct Checker<'a> {
    game: &'a Game,
    survey: &'a Survey,
    claim: &'a Clause,
    budget: &'a Budget,
}

/// What the threads have found so far about one claim: how many positions were tried, and the smallest counterexample.
#[derive(Default)]
struct Progress {
    tried: AtomicU64,
    smallest: Mutex<Option<Position>>,
}

impl Checker<'_> {
    /// Records in `result` how far the check got before a limit. Gives the claim's failure, or `None` if no
    /// counterexample had been found.
    fn conclude_early(&self, progress: Progress, result: &mut ClaimResult) -> Option<Diagnostic> {
        let tried = progress.tried.into_inner();
        let counterexample = progress.smallest.into_inner().expect("no thread panics");
        result.held_at = counterexample.is_none().then_some(tried);
        let message = format!(
            "the claim `{}` fails at {}",
            result.name,
            self.game.scheme.show_position(counterexample.as_ref()?)
        );
        result.verdict = Some(Verdict { holds: false, checked: tried.into(), counterexample });
        let failure =
            Diagnostic::new(Severity::FailedClaim, Code::ClaimFails, message).at(self.claim.span, "this claim");
        Some(failure.help("the work stopped early, so there may be a smaller counterexample"))
    }

    fn verdict(&self, progress: &Progress) -> Result<Verdict> {
        let body = &self.claim.body;
        if body.parameters.is_empty() {
            let holds = self.with_evaluator(|evaluator| evaluator.call(body, &[]))?.bool();
            return Ok(Verdict { holds, checked: 1u8.into(), counterexample: None });
        }
        let condition = Condition::new(self.game, self.survey, body, self.budget);
        let failures = try_everywhere(
            self.survey,
            &condition,
            self.budget,
            &progress.tried,
            |smallest: &mut Option<Position>, position, _, holds| {
                if !holds && smallest.as_ref().is_none_or(|smallest| position.size_key() < smallest.size_key()) {
                    *smallest = Some(position.clone());
                    position.keep_if_smaller(&mut progress.smallest.lock().expect("no thread panics"));
                }
                Ok(())
            },
        )?;
        let counterexample = Position::smallest(failures.iter().flatten()).cloned();
        Ok(Verdict {
            holds: counterexample.is_none(),
            checked: self.survey.census.counts.positions.clone(),
            counterexample,
        })
    }

    fn with_evaluator<T>(&self, work: impl FnOnce(&mut Evaluator) -> Result<T>) -> Result<T> {
        let mut answers = Answers::from_survey(self.game, self.survey, self.budget);
        work(&mut Evaluator::with_oracle(&self.game.scheme, Meter::unlimited(self.budget), &mut answers))
    }

    fn failure(&self, verdict: &Verdict) -> Result<Diagnostic> {
        let scheme = &self.game.scheme;
        let name = &self.claim.name;
        let position = verdict.counterexample.as_ref();
        let arguments: Vec<_> = position.map(|position| scheme.value_of(position)).into_iter().collect();
        let labels = self.with_evaluator(|evaluator| evaluator.blame(&self.claim.body, &arguments))?;
        let (message, help) = match position.map(|position| scheme.show_position(position)) {
            Some(text) => (
                format!("the claim `{name}` fails at {text}"),
                format!(
                    "this is the smallest counterexample; correct the claim or the rule, or look at it with `cgl moves … --at '{}'`",
                    if text.len() <= 40 { &text } else { "…" }
                ),
            ),
            None => (
                format!("the claim `{name}` does not hold"),
                "correct the claim or the rule; `cgl eval` shows the value of any part".to_owned(),
            ),
        };
        let failure = Diagnostic::new(Severity::FailedClaim, Code::ClaimFails, message).help(help);
        Ok(labels.into_iter().fold(failure, |failure, (span, label)| failure.at(span, label)))
    }

    /// The warning that the claim is vacuously true, or `None` if it has no premise or its premise holds somewhere.
    fn vacuous(&self) -> Result<Option<Diagnostic>> {
        let Some((expr, span)) = premise(&self.claim.body.expr) else { return Ok(None) };
        let body = Body { expr, ..self.claim.body.clone() };
        let never = if body.parameters.is_empty() {
            self.with_evaluator(|evaluator| evaluator.call(&body, &[])).map(|held| !held.bool())?
        } else {
            let mut condition = Condition::new(self.game, self.survey, &body, self.budget);
            condition.scan(0..self.survey.solved.slots(self.budget)?, &mut |_, _, holds| Ok(!holds?))?
        };
        Ok(never.then(|| {
            Diagnostic::warning(
                Code::VacuousClaim,
                format!("the claim `{}` holds only because its premise never does", self.claim.name),
            )
            .at(span, "this is false everywhere in scope")
            .help("nothing was tested; correct the premise, or widen the scope with `-p` or `--all`")
        }))
    }
}

/// For a claim `p => q`, perhaps under `let` and `forall`: an expression that is true if p ever is, and the span of p.
/// `None` for a claim of any other form.
fn premise(claim: &Expr) -> Option<(Expr, Span)> {
    let (kind, span) = match &claim.kind {
        Kind::Implies(items) => {
            let premises = &items[..items.len() - 1];
            (Kind::And(premises.to_vec()), premises[0].span.to(premises[premises.len() - 1].span))
        }
        Kind::Let(pattern, pair) => premise(&pair[1])
            .map(|(inner, span)| (Kind::Let(pattern.clone(), Box::new([pair[0].clone(), inner])), span))?,
        Kind::Quantifier(Quantifier::Forall, binders, body) => premise(body)
            .map(|(inner, span)| (Kind::Quantifier(Quantifier::Exists, binders.clone(), Box::new(inner)), span))?,
        _ => return None,
    };
    Some((Expr { kind, span: claim.span }, span))
}
