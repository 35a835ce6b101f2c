//! The part of an analysis that a row of `sweep` has: no winning moves, and no witness.

use super::{BySummands, ClaimResult, Tally, review, survey, too_long, verdicts, warn_from_start};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::input::Loaded;
use crate::solve::{Counts, Engine, Game, Grundy, Play, Scope, Standing, Winner};

/// The results for one row of `sweep`. After an error or a limit, the later fields are missing.
#[derive(Default)]
pub struct Overview {
    pub by_summands: Option<BySummands>,
    pub findings: Option<RowFindings>,
    pub claims: Vec<ClaimResult>,
}

pub struct RowFindings {
    pub start: Standing,
    pub counts: Counts,
    pub verdicts: Option<(bool, bool)>,
}

impl Overview {
    /// Fills in as much as the budget allows. Failed claims and warnings go to `diagnostics`.
    pub fn complete(
        &mut self,
        Loaded { scheme, start }: &Loaded,
        engine: Engine,
        scope: Scope,
        with_claims: bool,
        budget: &Budget,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        self.claims = ClaimResult::unchecked(scheme, with_claims);
        let game = Game::below(scheme, start, engine, budget)?;
        warn_from_start(&game, start, 0, budget, diagnostics);
        let survey = survey(&game, start, scope, &mut self.by_summands, budget)?;
        let counts = survey.census.counts.clone();
        diagnostics.extend(too_long(survey.standing(start).canonical()));
        self.findings = Some(RowFindings { start: survey.standing(start), counts, verdicts: verdicts(&survey) });
        review(&game, &survey, &mut self.claims, budget, diagnostics)
    }

    /// The start's Grundy value, if that is known.
    pub fn grundy(&self) -> Option<Grundy> {
        let by_summands = self.by_summands.map(|known| Grundy::Finite(known.grundy));
        self.findings.as_ref().and_then(|found| found.start.grundy()).or(by_summands)
    }

    pub fn winner(&self, play: Play) -> Option<Winner> {
        let by_summands = self.grundy().filter(|_| play == Play::Normal).map(|grundy| grundy.winner());
        self.findings.as_ref().map(|found| found.start.winner(play)).or(by_summands)
    }

    /// Whether the scope is flat and whether it is projective, or `None` if that is not known.
    pub fn verdicts(&self) -> Option<(bool, bool)> {
        let by_summands = self.by_summands.and_then(BySummands::verdict).map(|verdict| (verdict, verdict));
        self.findings.as_ref().and_then(|found| found.verdicts).or(by_summands)
    }

    pub fn misere_grundy(&self) -> Option<u32> {
        Some(self.findings.as_ref()?.start.values()?.misere_grundy)
    }

    /// Adds this row's verdicts, winners and failed claims to `tally`.
    pub fn count(&self, tally: &mut Tally) {
        tally.failed_claims += u64::from(self.claims.iter().any(|claim| claim.holds() == Some(false)));
        tally.count_verdicts(self.verdicts());
        [Play::Normal, Play::Misere].into_iter().for_each(|play| tally.count_winner(play, self.winner(play)));
    }
}
