//! One row of a family, as a program sees it.

use super::Sweep;
use super::question::{Answer, Answered};
use crate::analysis::FamilyRow;
use crate::api::{Diagnostic, GameValue, Play, Quotient, Sequence, Solution, Value, Winner};
use crate::input::{Member, Members};

/// One row of a [`Sweep`]. A method gives `None` if the sweep's question does not find that value, or if an error or a
/// limit kept it from being found.
pub struct SweepRow<'a> {
    pub(super) sweep: &'a Sweep,
    pub(super) row: &'a FamilyRow,
    pub(super) answered: &'a Answered,
}

impl SweepRow<'_> {
    /// The row's number in the whole sweep, counting from 1.
    pub fn number(&self) -> u64 {
        self.row.number
    }

    /// The swept parameters, with their values. A row from a stream of graphs has the one name `graph`, with the
    /// graph's text.
    pub fn params(&self) -> impl Iterator<Item = (&str, Value)> {
        let values = match (&self.sweep.members, &self.row.member) {
            (Members::Over(over), Member::Values(values)) => {
                over.shown(values).map(|value| Value::of(over.scheme(), value)).collect()
            }
            (members, member) => members.cells(member, usize::MAX).into_iter().map(Value::Text).collect::<Vec<_>>(),
        };
        self.sweep.members.titles().into_iter().zip(values)
    }

    /// The columns that [`SweepOptions::columns`](super::SweepOptions::columns) added, with their values.
    pub fn columns(&self) -> impl Iterator<Item = (&str, Value)> {
        let values = self
            .row
            .loaded
            .iter()
            .flat_map(|loaded| self.answered.columns.iter().map(|value| Value::of(&loaded.scheme, value)));
        self.sweep.columns.iter().map(|(name, _)| name.as_str()).zip(values)
    }

    /// Who wins from the start, or `None` if the row does not say for this way of playing.
    pub fn winner(&self, play: Play) -> Option<Winner> {
        self.answered.answer.winner(play)
    }

    /// The start's Grundy value, or `None` if it is infinite or was not found.
    pub fn grundy(&self) -> Option<u64> {
        self.answered.answer.grundy().map(u64::from)
    }

    /// The start's canonical value in a finite partizan game, or `None` in another game or if the value was not found.
    pub fn value(&self) -> Option<GameValue> {
        self.answered.answer.value().map(GameValue)
    }

    /// The start's misère Grundy value, or `None` if it was not found. Only an analysis finds it.
    pub fn misere_grundy(&self) -> Option<u64> {
        self.answered.answer.overview()?.misere_grundy().map(u64::from)
    }

    /// Whether the game is flat on the scope, or `None` unless an analysis has decided that.
    pub fn is_flat(&self) -> Option<bool> {
        self.answered.answer.overview()?.verdicts().map(|(flat, _)| flat)
    }

    /// Whether the game is projective on the scope, or `None` unless an analysis has decided that.
    pub fn is_projective(&self) -> Option<bool> {
        self.answered.answer.overview()?.verdicts().map(|(_, projective)| projective)
    }

    /// Each claim's name and whether it holds, in file order. A claim that got no verdict has `None`.
    pub fn claims(&self) -> impl Iterator<Item = (&str, Option<bool>)> {
        let claims = self.answered.answer.overview().into_iter().flat_map(|overview| &overview.claims);
        claims.map(|claim| (claim.name.as_str(), claim.holds()))
    }

    /// The answer to [`Question::Solve`](super::Question::Solve), or `None` for another question or a failed row.
    pub fn solution(&self) -> Option<&Solution> {
        if let Answer::Solution(solution) = &self.answered.answer { Some(solution) } else { None }
    }

    /// The answer to [`Question::Sequence`](super::Question::Sequence), or `None` for another question or a failed row.
    pub fn sequence(&self) -> Option<&Sequence> {
        if let Answer::Sequence(sequence) = &self.answered.answer { Some(sequence) } else { None }
    }

    /// The answer to [`Question::Quotient`](super::Question::Quotient), or `None` for another question or a failed row.
    pub fn quotient(&self) -> Option<&Quotient> {
        if let Answer::Quotient(quotient) = &self.answered.answer { Some(quotient) } else { None }
    }

    /// The warnings, failed claims, errors and limits of this row.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.row.diagnostics.iter().map(|found| Diagnostic::new(found, &self.sweep.notes.sources)).collect()
    }
}

impl std::fmt::Debug for SweepRow<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "row {}: {}", self.row.number, self.sweep.members.show(&self.row.member, 40))
    }
}
