//! The question that a family asks of each of its games, and the answer for one game.

use serde_json::json;

use super::{Sweep, SweepOptions};
use crate::analysis::{self, FamilyRow, Overview};
use crate::api::notes::Notes;
use crate::api::report::Content;
use crate::api::{
    Error, Game, Limits, Play, Quotient, QuotientOptions, Scope, Sequence, SequenceOptions, Solution, SolveOptions,
    Winner,
};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::check::Query;
use crate::eval::{Position, Value};
use crate::input::Loaded;
use crate::values::Canonical;

/// What a [`Sweep`] asks of each game. A checkpoint or an audit among these options is not used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Question {
    /// The start's values, the counts, the verdicts and the claims.
    Analyze,
    /// What [`Game::solve`] gives.
    Solve(SolveOptions),
    /// What [`Game::sequence`] gives.
    Sequence(SequenceOptions),
    /// What [`Game::quotient`] gives.
    Quotient(QuotientOptions),
}

pub(super) enum Answer {
    Overview(Box<Overview>),
    Solution(Box<Solution>),
    Sequence(Box<Sequence>),
    Quotient(Box<Quotient>),
    /// The row has an error or a limit. A row of [`Question::Analyze`] keeps a partial overview instead.
    Missing,
}

/// A row's answer, with the results of `--where` and `--column`.
pub(super) struct Answered {
    pub answer: Answer,
    /// The values of the further columns, unless the row has failed or is not kept.
    pub columns: Vec<Value>,
    pub is_kept: bool,
}

impl Question {
    /// The scope that the provenance records. `chosen` is the scope in the sweep's options, which only an analysis
    /// uses.
    pub(super) fn scope(&self, chosen: Scope) -> Scope {
        match self {
            Question::Analyze => chosen,
            Question::Solve(_) => Scope::Reachable,
            Question::Sequence(_) => Scope::All,
            Question::Quotient(options) => options.scope,
        }
    }

    /// The names of the tally's counts that apply to this question.
    pub(super) fn counts(&self) -> &'static [&'static str] {
        match self {
            Question::Analyze => &[
                "flat",
                "projective",
                "not_flat",
                "normal_p",
                "misere_p",
                "normal_d",
                "misere_d",
                "normal_l",
                "normal_r",
                "failed_claims",
            ],
            Question::Solve(options) if options.play == Play::Misere => &["misere_p", "misere_d"],
            Question::Solve(_) => &["normal_p", "normal_d", "normal_l", "normal_r"],
            Question::Sequence(_) => &["periodic"],
            Question::Quotient(_) => &["periodic", "flat", "projective", "not_flat"],
        }
    }

    /// The options that the rows depend on, by which a checkpoint is matched to the question.
    pub(super) fn as_json(&self, with_claims: bool) -> serde_json::Value {
        match self {
            Question::Analyze => json!({"command": "sweep", "claims": with_claims}),
            Question::Solve(it) => {
                json!({"command": "solve", "misere": it.play == Play::Misere, "outcome": it.only_outcome})
            }
            Question::Sequence(it) => {
                json!({"command": "sequence", "from": it.first, "to": it.last, "summary": it.summary})
            }
            Question::Quotient(it) => json!({"command": "quotient", "max_order": it.max_order}),
        }
    }
}

impl Sweep {
    pub(super) fn answer(&self, row: &mut FamilyRow, budget: &Budget) -> Answered {
        let answer = self.ask(row.loaded.as_ref(), budget, &mut row.diagnostics);
        answer.count(&mut row.tally);
        let mut answered = Answered { answer, columns: Vec::new(), is_kept: true };
        if let Some(loaded) = row.loaded.as_ref().filter(|_| row.failures().next().is_none()) {
            row.diagnostics
                .extend(self.select(loaded, self.members.variables(&row.member), &mut answered, budget).err());
        }
        row.tally.kept = answered.is_kept.into();
        answered
    }

    fn ask(&self, loaded: Option<&Loaded>, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Answer {
        fn kept<R: Content>(result: Result<R, Error>, diagnostics: &mut Vec<Diagnostic>) -> Option<Box<R>> {
            let notes = result.as_ref().map_or_else(Content::notes, Content::notes);
            diagnostics.extend(notes.diagnostics.iter().cloned());
            result.ok().map(Box::new)
        }
        let game = loaded.map(|loaded| Game {
            loaded: loaded.clone(),
            engine: self.engine,
            notes: Notes { sources: self.notes.sources.clone(), ..Notes::default() },
        });
        let limits = Limits::of(budget);
        let answer = match (&self.options.question, game) {
            (Question::Analyze, _) => {
                let mut overview = Overview::default();
                let SweepOptions { scope, claims, .. } = self.options;
                let failure = loaded.and_then(|loaded| {
                    overview.complete(loaded, self.engine, scope, claims, budget, diagnostics).err()
                });
                diagnostics.extend(failure);
                Some(Answer::Overview(overview.into()))
            }
            (_, None) => None,
            (Question::Solve(options), Some(game)) => {
                let solution = game
                    .solve_if_tiny(options, budget)
                    .map_or_else(|| game.solve(options.clone().checkpoint(None), &limits), Ok);
                kept(solution, diagnostics).map(Answer::Solution)
            }
            (Question::Sequence(options), Some(game)) => {
                kept(game.sequence(options.clone().checkpoint(None).audit(None), &limits), diagnostics)
                    .map(Answer::Sequence)
            }
            (Question::Quotient(options), Some(game)) => {
                kept(game.quotient(options.clone().checkpoint(None), &limits), diagnostics).map(Answer::Quotient)
            }
        };
        answer.unwrap_or(Answer::Missing)
    }

    /// Works out `--where`, and then the further columns.
    fn select(
        &self,
        Loaded { scheme, start }: &Loaded,
        variables: &[Value],
        answered: &mut Answered,
        budget: &Budget,
    ) -> Result<()> {
        let answer = &answered.answer;
        let known_value = |query: Query, position: &Position| answer.known_value(query, position, position == start);
        let mut evaluate = analysis::evaluator(scheme, self.engine, &known_value, variables, budget);
        answered.is_kept =
            self.filter.as_ref().map_or(Ok(true), |body| evaluate(body, start).map(|truth| truth.bool()))?;
        let columns = self.columns.iter().filter(|_| answered.is_kept);
        answered.columns = columns.map(|(_, body)| evaluate(body, start)).collect::<Result<_>>()?;
        Ok(())
    }
}

impl Answer {
    fn count(&self, tally: &mut analysis::Tally) {
        match self {
            Answer::Overview(overview) => overview.count(tally),
            Answer::Solution(solution) => tally.count_winner(solution.play, solution.known_winner()),
            Answer::Sequence(sequence) => tally.periodic = sequence.period().is_some().into(),
            Answer::Quotient(quotient) => {
                tally.periodic = quotient.period().is_some().into();
                tally.count_verdicts(quotient.is_flat().zip(quotient.is_projective()));
            }
            Answer::Missing => {}
        }
    }

    /// The result of a query such as `grundy(A)`, or `None` if this answer does not contain it. It spares `--where` and
    /// `--column` from solving a position again.
    fn known_value(&self, query: Query, position: &Position, is_start: bool) -> Option<Value> {
        match (self, query) {
            (Answer::Sequence(sequence), Query::Grundy) => {
                sequence.found.grundy_of(position).map(|value| Value::Int(value.into()))
            }
            _ if !is_start => None,
            (_, Query::Grundy) => self.grundy().map(|value| Value::Int(value.into())),
            (_, Query::Outcome) => self.winner(Play::Normal).map(|winner| Value::Text(winner.letter().into())),
            (_, Query::MisereOutcome) => self.winner(Play::Misere).map(|winner| Value::Text(winner.letter().into())),
            (_, Query::Value) => self.value().map(Value::Canonical),
            _ => None,
        }
    }

    pub(super) fn overview(&self) -> Option<&Overview> {
        if let Answer::Overview(overview) = self { Some(overview) } else { None }
    }

    pub(super) fn grundy(&self) -> Option<u32> {
        if let Answer::Solution(it) = self { it.found.grundy(it.play) } else { self.overview()?.grundy() }?.finite()
    }

    pub(super) fn winner(&self, play: Play) -> Option<Winner> {
        if let Answer::Solution(it) = self {
            it.known_winner().filter(|_| it.play == play)
        } else {
            self.overview()?.winner(play)
        }
    }

    pub(super) fn value(&self) -> Option<Canonical> {
        match self {
            Answer::Solution(solution) => solution.partizan.as_ref()?.value.clone(),
            _ => self.overview()?.findings.as_ref()?.start.canonical().cloned(),
        }
    }
}
