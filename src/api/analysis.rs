//! `analyze`: the start's values, the counts and verdicts over a scope, and the file's claims.

use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use num_bigint::BigUint;

use super::notes::Notes;
use super::options::options;
use super::report::Content;
use super::{Audit, Error, Format, Game, Limits, Play, Player, Report, Row, Scope, Value, Winner};
use crate::analysis::{self, Findings, MeasureRefusals};
use crate::base::budget::Budget;
use crate::eval::{Position, Scheme};
use crate::render::page::findings;
use crate::render::{json, write_analysis};

options! {
    /// The options of [`Game::analyze`] and [`Game::page`]. A [`Scope`] alone will do too.
    AnalyzeOptions {
        /// Which positions are analysed.
        scope: Scope = Scope::Reachable,
        /// Whether the file's claims are checked.
        claims: bool = true,
        /// Whether a `loopy` game may have a cycle in scope. If not, a cycle gives the error `cycle`. With a cycle the
        /// start may have no finite value, so read the result through [`Analysis::start`].
        cycles: bool = false,
        /// Whether the game may be partizan. If not, such a game gives the error `only_impartial`. A partizan game has
        /// no Grundy value, so read the result through [`Analysis::start`].
        partizan: bool = false,
        /// Which positions have their values checked against the definition afterwards. [`Game::page`] ignores this
        /// option.
        audit: Option<Audit> = None,
    }
}

impl From<Scope> for AnalyzeOptions {
    fn from(scope: Scope) -> AnalyzeOptions {
        AnalyzeOptions::new().scope(scope)
    }
}

/// The result of [`Game::analyze`].
pub struct Analysis {
    scheme: Arc<Scheme>,
    found: analysis::Analysis,
    notes: Notes,
}

/// An exact number of positions or moves. It is a big integer, because the counts of a sum of games are products.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(pub(super) BigUint);

impl Game {
    /// Solves every position in scope, and checks the file's claims. A claim that fails is part of the result, not an
    /// error.
    pub fn analyze(&self, options: impl Into<AnalyzeOptions>, limits: &Limits) -> Result<Analysis, Error> {
        let options = options.into();
        let mut notes = self.notes_for(options.scope);
        self.admit_partizan(options.partizan, &mut notes)?;
        let found = self.analysis(&options, false, &mut notes, &limits.budget);
        notes.conclude(|notes| Analysis { scheme: self.loaded.scheme.clone(), found, notes })
    }

    /// As much of the analysis as the budget allows. `with_unlowered` also counts the steps that a measure refuses.
    pub(super) fn analysis(
        &self,
        options: &AnalyzeOptions,
        with_unlowered: bool,
        notes: &mut Notes,
        budget: &Budget,
    ) -> analysis::Analysis {
        let mut found = self.unknown_analysis(options);
        let completed = self.compile(notes, budget).and_then(|game| {
            let survey = found.complete(&game, budget, &mut notes.diagnostics)?;
            notes.audit = options
                .audit
                .map(|audit| audit.survey(&game.scheme, &survey, budget, &mut notes.diagnostics))
                .transpose()?;
            if options.cycles { Ok(game) } else { survey.require_finite().map(|()| game) }
        });
        if let Ok(game) = completed.as_ref()
            && with_unlowered
        {
            found.measure_refusals = MeasureRefusals::count(game, &found.start, found.scope, budget);
        }
        notes.keep(completed.map_err(|limit| {
            if !limit.is_out_of_memory() || found.findings.is_some() {
                return limit;
            }
            let help =
                format!("{}; for only the start's value and a winning move, `cgl solve` needs far less", limit.help);
            limit.help(help)
        }));
        found
    }

    /// An analysis in which nothing has been worked out yet.
    pub(super) fn unknown_analysis(&self, options: &AnalyzeOptions) -> analysis::Analysis {
        analysis::Analysis::unknown(&self.loaded.scheme, &self.loaded.start, options.scope, options.claims)
    }
}

impl Analysis {
    fn findings(&self) -> &Findings {
        self.found.findings.as_ref().expect("the analysis is complete")
    }

    fn value(&self, position: &Position) -> Value {
        Value::of_position(&self.scheme, position)
    }

    /// The start, with its values and outcomes.
    pub fn start(&self) -> Row<'_> {
        Row::new(&self.scheme, &self.found.start, &self.findings().start)
    }

    /// The start's Grundy value, which is 0 exactly if the player to move loses normal play. It is `u64::MAX` if the
    /// value is infinite or the game is partizan.
    pub fn grundy(&self) -> u64 {
        self.start().grundy().unwrap_or(u64::MAX)
    }

    /// The start's misère Grundy value, which is 0 exactly if the player to move loses misère play. A partizan game or
    /// a scope with a cycle has no such value, and gives 0 for a P-position and `u64::MAX` for any other.
    pub fn misere_grundy(&self) -> u64 {
        let start = self.start();
        start.misere_grundy().unwrap_or(if start.winner(Play::Misere) == Winner::Previous { 0 } else { u64::MAX })
    }

    /// The positions that the winning moves from the start lead to, ascending. For a partizan game the list is empty;
    /// use [`Analysis::winning_moves_of`].
    pub fn winning_moves(&self, play: Play) -> Vec<Value> {
        if self.scheme.is_partizan() { Vec::new() } else { self.winning_moves_of(Player::Left, play) }
    }

    /// The positions that `player`'s winning moves from the start lead to, ascending.
    pub fn winning_moves_of(&self, player: Player, play: Play) -> Vec<Value> {
        let all = &self.findings().good_moves;
        all[(player as usize).min(all.len() - 1)][play as usize].winning.iter().map(|to| self.value(to)).collect()
    }

    /// How many positions are in scope.
    pub fn positions(&self) -> Count {
        Count(self.findings().counts.positions.clone())
    }

    /// How many moves the positions in scope have in all.
    pub fn moves(&self) -> Count {
        Count(self.findings().counts.moves.clone())
    }

    /// How many positions in scope are P-positions, which the player to move loses.
    pub fn lost_positions(&self, play: Play) -> Count {
        let counts = &self.findings().counts;
        Count(if play == Play::Normal { &counts.normal_p } else { &counts.misere_p }.clone())
    }

    /// How many positions in scope are draws.
    pub fn drawn_positions(&self, play: Play) -> Count {
        let counts = &self.findings().counts;
        Count(if play == Play::Normal { &counts.normal_d } else { &counts.misere_d }.clone())
    }

    /// Whether the game is flat on the scope, in Yamasaki's sense. A partizan game or a scope with a cycle gives
    /// `false`.
    pub fn is_flat(&self) -> bool {
        self.findings().verdicts.is_some_and(|(flat, _)| flat)
    }

    /// Whether the game is projective on the scope, in Yamasaki's sense. A partizan game or a scope with a cycle gives
    /// `false`.
    pub fn is_projective(&self) -> bool {
        self.findings().verdicts.is_some_and(|(_, projective)| projective)
    }

    /// The smallest position, with one of its options, that shows that the game is not flat, or else that it is not
    /// projective. Gives `None` if the game is projective, is partizan, or has a cycle in scope.
    pub fn witness(&self) -> Option<(Value, Value)> {
        self.findings().witness.as_ref().map(|witness| (self.value(&witness.position.0), self.value(&witness.option.0)))
    }

    /// Each claim's name and whether it holds, in file order.
    pub fn claims(&self) -> impl Iterator<Item = (&str, bool)> {
        self.found.claims.iter().map(|claim| (claim.name.as_str(), claim.holds() == Some(true)))
    }

    /// The smallest position at which the named claim fails, or `None` if the claim holds, was not checked, or has no
    /// position as its counterexample.
    pub fn counterexample(&self, claim: &str) -> Option<Value> {
        let verdict = self.found.claims.iter().find(|own| own.name == claim)?.verdict.as_ref()?;
        verdict.counterexample.as_ref().map(|position| self.value(position))
    }

    /// All that `cgl analyze --format json` prints.
    pub fn to_json(&self) -> String {
        Report::to_json(self)
    }
}

impl Content for Analysis {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::analysis(&self.scheme, &self.found)))
    }

    fn other_formats(&self) -> &'static [Format] {
        &[Format::Text, Format::Html]
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        if format == Format::Html {
            return out.write_all(findings::analysis(&self.scheme, &self.found).as_bytes());
        }
        write_analysis(out, &self.scheme, &self.found)
    }
}

impl Report for Analysis {}

impl fmt::Debug for Analysis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.to_json())
    }
}

impl Count {
    /// The number, or `None` if it does not fit in a `u128`.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
