//! `solve`: who wins from one position, and by which move.

use std::fmt;
use std::io::{self, Write};
use std::sync::OnceLock;

use serde_json::json;

use super::notes::Notes;
use super::options::options;
use super::report::Content;
use super::{Checkpoint, Error, Format, Game, GameValue, Limits, Play, Player, Report, Scope, Severity, Value, Winner};
use crate::analysis::{read_rule, too_long};
use crate::base::budget::Budget;
use crate::input::Loaded;
use crate::render::page::findings;
use crate::render::{json, partizan, write_solution};
use crate::solve::{self, PartizanSolution};

options! {
    /// The options of [`Game::solve`]. A [`Play`] alone will do too.
    SolveOptions {
        /// Who wins when a player cannot move.
        play: Play = Play::Normal,
        /// Whether a `loopy` game may have a cycle. If not, a cycle gives the error `cycle`. With a cycle the start may
        /// be a draw, so read the result through [`Solution::winner`].
        cycles: bool = false,
        /// Whether the game may be partizan. If not, such a game gives the error `only_impartial`. Read the result for
        /// a partizan game through [`Solution::winner`].
        partizan: bool = false,
        /// Whether to find only the winner and a winning move, and no value. That can be far quicker.
        only_outcome: bool = false,
        /// The checkpoint that the work resumes from, and saves its progress to.
        checkpoint: Option<Checkpoint> = None,
    }
}

impl From<Play> for SolveOptions {
    fn from(play: Play) -> SolveOptions {
        SolveOptions::new().play(play)
    }
}

/// Who wins from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The next player, who is to move.
    N,
    /// The previous player.
    P,
}

/// The result of [`Game::solve`]. Two solutions are equal if they have the same outcome, value and winning move.
#[derive(Clone)]
pub struct Solution {
    loaded: Loaded,
    pub(super) play: Play,
    pub(super) found: solve::Solution,
    /// The solution of a partizan game, for which `found` is empty; or `None` for an impartial game.
    pub(super) partizan: Option<PartizanSolution>,
    /// The winning move as text, which is made on first use.
    winning_move: OnceLock<Option<String>>,
    notes: Notes,
}

impl Game {
    /// Finds who wins from the start, and by which move. This reaches far larger games than [`Game::analyze`].
    pub fn solve(&self, options: impl Into<SolveOptions>, limits: &Limits) -> Result<Solution, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let budget = &limits.budget;
        let SolveOptions { play, cycles, partizan, only_outcome, checkpoint } = options.into();
        let mut notes = self.notes_for(Scope::Reachable);
        self.admit_partizan(partizan, &mut notes)?;
        let mut found = solve::Solution { only_outcome, ..Default::default() };
        let mut partizan = scheme.is_partizan().then(PartizanSolution::default);
        let question = || json!({"command": "solve", "misere": play == Play::Misere});
        let ledger = checkpoint.map(|checkpoint| checkpoint.open(question(), &mut notes, budget)).transpose()?;
        let completed = self.compile(&mut notes, budget).and_then(|game| {
            let game = solve::Game { ledger: ledger.clone(), ..game };
            if !cycles && game.may_be_endless() {
                solve::Explorer::forbid_cycles(&game.space, start, Scope::Reachable, budget)?;
            }
            match &mut partizan {
                Some(found) => found.complete(&game, start, play, &Player::BOTH, !only_outcome, budget),
                None => found.complete(&game, start, play, budget),
            }
        });
        notes.keep(completed);
        notes.close(ledger.as_ref());
        notes.diagnostics.extend(too_long(partizan.iter().flat_map(|found| &found.value)));
        notes.conclude(|notes| Solution {
            loaded: self.loaded.clone(),
            play,
            found,
            partizan,
            winning_move: OnceLock::new(),
            notes,
        })
    }

    /// Solves a tiny game on a graph without planning its rule, or gives `None` for any other game and with the literal
    /// engine. The winning move may differ from that of [`Game::solve`].
    pub(super) fn solve_if_tiny(&self, options: &SolveOptions, budget: &Budget) -> Option<Solution> {
        self.engine.tuning()?;
        let found = solve::Solution::of_tiny_game(&self.loaded.scheme, &self.loaded.start, options.play)?;
        let found = solve::Solution { only_outcome: options.only_outcome, ..found };
        let mut notes = self.notes_for(Scope::Reachable);
        read_rule(&self.loaded.scheme, &self.loaded.start, 0, budget, &mut notes.diagnostics);
        Some(Solution {
            loaded: self.loaded.clone(),
            play: options.play,
            found,
            partizan: None,
            winning_move: OnceLock::new(),
            notes,
        })
    }
}

impl Solution {
    /// Who wins from the start, or that nobody does.
    pub fn winner(&self) -> Winner {
        self.known_winner().expect("the solution is complete")
    }

    /// Who wins from the start, or `None` if a limit kept that from being found.
    pub(super) fn known_winner(&self) -> Option<Winner> {
        self.partizan.as_ref().map_or(self.found.winner(), PartizanSolution::winner)
    }

    /// Who wins if `first` starts, and the position that `first` should move to in order to win or else to keep a draw.
    /// The position is `None` if `first` has no such move.
    pub fn opening(&self, first: Player) -> (Winner, Option<Value>) {
        match self.partizan.as_ref().and_then(|found| found.openings[first as usize].as_ref()) {
            Some(opening) => {
                (opening.winner, opening.best_move.as_ref().map(|to| Value::of_position(&self.loaded.scheme, to)))
            }
            None => (self.winner(), self.winning_position()),
        }
    }

    /// The start's canonical value, or `None` unless the game is partizan and finite, play is normal, and a value was
    /// asked for.
    pub fn value(&self) -> Option<GameValue> {
        self.partizan.as_ref()?.value.clone().map(GameValue)
    }

    /// Who wins an impartial game without draws. Any winner but [`Winner::Next`] gives [`Outcome::P`], so for a game
    /// that is partizan or may be drawn, use [`Solution::winner`].
    pub fn outcome(&self) -> Outcome {
        if self.known_winner() == Some(Winner::Next) { Outcome::N } else { Outcome::P }
    }

    /// The start's Grundy value, or `None` if it is infinite, in misère play, in a partizan game, or with
    /// [`SolveOptions::only_outcome`].
    pub fn grundy(&self) -> Option<u64> {
        self.found.grundy(self.play)?.finite().map(u64::from)
    }

    /// The position to move to in order to win, or else to keep a draw, as text that [`Game::at`] reads; or `None` if
    /// there is no such move. A partizan game also gives `None`; use [`Solution::opening`].
    pub fn winning_move(&self) -> Option<&str> {
        let text = || self.found.winning_move.as_ref().map(|position| self.loaded.scheme.show_position(position));
        self.winning_move.get_or_init(text).as_deref()
    }

    /// The position to move to in order to win, or else to keep a draw; or `None` if there is no such move. A partizan
    /// game also gives `None`; use [`Solution::opening`].
    pub fn winning_position(&self) -> Option<Value> {
        self.found.winning_move.as_ref().map(|position| Value::of_position(&self.loaded.scheme, position))
    }
}

impl Content for Solution {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(found) = &self.partizan {
            return self
                .notes
                .envelope()
                .write(out, Some(json::partizan_solution(&self.loaded.scheme, &self.loaded.start, found)));
        }
        self.notes
            .envelope()
            .write(out, Some(json::solution(&self.loaded.scheme, &self.loaded.start, self.play, &self.found)))
    }

    fn other_formats(&self) -> &'static [Format] {
        &[Format::Text, Format::Html]
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Loaded { scheme, start } = &self.loaded;
        let is_complete = self.notes.count(Severity::Limit) == 0;
        match (&self.partizan, format) {
            (Some(found), Format::Html) => {
                out.write_all(findings::partizan_solution(scheme, start, self.play, found).as_bytes())
            }
            (Some(found), _) => partizan::write_solution(out, scheme, start, self.play, found),
            (None, Format::Html) => out.write_all(findings::solution(scheme, start, self.play, &self.found).as_bytes()),
            (None, _) => write_solution(out, scheme, start, self.play, &self.found, is_complete),
        }
    }
}

impl Report for Solution {}

impl PartialEq for Solution {
    fn eq(&self, other: &Solution) -> bool {
        let [own, theirs] = [self, other].map(|it| {
            let partizan = it.partizan.as_ref().map(|found| (&found.value, &found.openings));
            (it.found.winner(), it.grundy(), it.winning_move(), partizan)
        });
        own == theirs
    }
}

impl Eq for Solution {}

impl fmt::Debug for Solution {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Solution");
        fields.field("outcome", &self.outcome()).field("grundy", &self.grundy());
        fields.field("winning_move", &self.winning_move()).finish()
    }
}
