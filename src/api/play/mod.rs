//! `play`: a game between a person and cgl, which plays perfectly.
//!
//! A [`Match`] holds the position, and the history that `undo` needs. It reads no input itself. The front end passes it
//! each line that the person types, and it writes the answer: cgl's reply, a hint, or why the line is not a move.

mod turn;

use std::io::{self, Write};

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{Error, Format, Limits, Play, Player, Scope, Value};
use crate::eval::Position;
use crate::solve::Game;
use turn::{Halt, Turn};

options! {
    /// The options of [`Game::play`](crate::Game::play).
    MatchOptions {
        /// Who wins when a player cannot move.
        play: Play = Play::Normal,
        /// Whether cgl moves first.
        second: bool = false,
        /// In a partizan game, the person's side.
        player: Player = Player::Left,
        /// Whether excerpts of the rule have a terminal's colours.
        colour: bool = false,
    }
}

/// A game between a person and cgl, as the dialogue of `cgl play`. As a report it has only diagnostics and a status.
pub struct Match {
    /// The game with the moves of both players.
    whole: Game,
    /// The game with only the person's moves. If the game is impartial, these are all the moves.
    persons_game: Game,
    /// The game with only cgl's moves.
    cgls_game: Game,
    /// The person's side, if the game is partizan.
    player: Option<Player>,
    options: MatchOptions,
    position: Position,
    /// The positions from which the person has moved.
    history: Vec<Position>,
    /// The position after the move that cgl has just suggested, which `yes` accepts.
    offer: Option<Position>,
    has_told_of_draw: bool,
    is_over: bool,
    notes: Notes,
}

impl super::Game {
    /// Prepares a match from the start. Call [`Match::begin`], and then [`Match::answer`] until it is over.
    pub fn play(&self, options: MatchOptions, limits: &Limits) -> Result<Match, Error> {
        let mut notes = self.notes_for(Scope::Reachable);
        let compiled = self.compile(&mut notes, &limits.budget);
        let whole = notes.need(compiled)?;
        let player = self.is_partizan().then_some(options.player);
        let persons_game = notes.need(whole.of_player(player, &self.loaded.start, &limits.budget))?;
        let cgls_game =
            notes.need(whole.of_player(player.map(Player::opponent), &self.loaded.start, &limits.budget))?;
        notes.tidy();
        let position = self.loaded.start.clone();
        Ok(Match {
            whole,
            persons_game,
            cgls_game,
            player,
            options,
            position,
            history: Vec::new(),
            offer: None,
            has_told_of_draw: false,
            is_over: false,
            notes,
        })
    }
}

impl Match {
    /// Writes the heading and the board. If cgl moves first, also makes and writes its move.
    pub fn begin(&mut self, out: &mut dyn Write, limits: &Limits) -> io::Result<()> {
        self.take_turn(out, limits, |turn| turn.begin())
    }

    /// Takes a line from the person, and writes cgl's answer. The line is a move, `hint`, `moves`, `undo`, `help` or
    /// `quit`.
    pub fn answer(&mut self, line: &str, out: &mut dyn Write, limits: &Limits) -> io::Result<()> {
        self.take_turn(out, limits, |turn| turn.answer(line.trim()))
    }

    /// Whether somebody has won, the person has quit, or there was an error or a limit.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The position on the board.
    pub fn position(&self) -> Value {
        Value::of_position(&self.persons_game.scheme, &self.position)
    }

    /// Runs one turn, unless the match is over. An error or a limit in the game is noted, and ends the match.
    fn take_turn(
        &mut self,
        out: &mut dyn Write,
        limits: &Limits,
        work: impl FnOnce(&mut Turn) -> Result<(), Halt>,
    ) -> io::Result<()> {
        if self.is_over {
            return Ok(());
        }
        match work(&mut Turn { state: self, out, budget: &limits.budget }) {
            Ok(()) => {}
            Err(Halt::Io(error)) => return Err(error),
            Err(Halt::Game(error)) => {
                self.notes.diagnostics.push(error);
                self.is_over = true;
            }
        }
        Ok(())
    }
}

impl Content for Match {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_other(&self, _: Format, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

reports!(Match);
