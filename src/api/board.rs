//! The three questions that a drawn board asks of a game: what is here, is this a move, and what is best?

use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;

use super::notes::Notes;
use super::report::{Content, reports};
use super::{Error, Format, Game, Limits, Play, Player, Scope};
use crate::analysis::Explanation;
use crate::base::budget::Budget;
use crate::base::diagnostic;
use crate::eval::Position;
use crate::render::panels::{Labeller, Panels};
use crate::render::refusal;
use crate::solve;

/// The most moves that are listed for one position. Past that, each move that a player tries is checked on its own.
const MAX_LISTED: usize = 3000;
/// The time allowed for naming the moves of one position. The remaining moves go without names.
const NAMING_TIME: Duration = Duration::from_secs(2);

/// An answer for the board that the playground and [`Game::page`] draw.
///
/// A reply has only a JSON form. It is meant for the board's script in the same version of cgl, so its fields may
/// change.
pub struct BoardReply {
    json: serde_json::Value,
    notes: Notes,
}

/// A game with its panels, at one position.
struct DrawnGame<'a> {
    /// The game with the moves of both players.
    whole: solve::Game,
    /// In a partizan game, the player to move. `game` has only that player's moves.
    player: Option<Player>,
    game: solve::Game,
    panels: Panels,
    position: &'a Position,
    contents: Vec<String>,
    budget: &'a Budget,
}

impl Game {
    /// The panels of the board, what they hold at the start, and the moves from there.
    ///
    /// `player` is the player to move, which makes no difference in an impartial game.
    pub fn board(&self, player: Player, limits: &Limits) -> Result<BoardReply, Error> {
        self.ask_board(player, limits, |drawn, _| {
            let moves =
                drawn.game.options_if_few(drawn.position, drawn.budget)?.filter(|options| options.len() <= MAX_LISTED);
            let moves = moves.map(|options| drawn.moves_as_json(options.iter().rev()));
            let player = drawn.player.map(Player::name);
            let position = json!({"id": self.start(), "player": player, "contents": drawn.contents, "moves": moves});
            Ok(json!({"panels": drawn.panels, "position": position}))
        })
    }

    /// The move from the start that gives the panels these contents, or the reason why no move does.
    ///
    /// `player` is the player to move, which makes no difference in an impartial game.
    pub fn board_attempt(&self, player: Player, contents: &[String], limits: &Limits) -> Result<BoardReply, Error> {
        self.ask_board(player, limits, |drawn, notes| {
            let scheme = &drawn.game.scheme;
            let to = match drawn.panels.read(scheme, drawn.position, contents, drawn.budget) {
                Err(error) if error.is_error() => {
                    return Ok(json!({"move": null, "refusal": format!("Sorry, {}.", error.message)}));
                }
                to => to?,
            };
            let explanation = Explanation::new(scheme, drawn.position, &to, drawn.budget)?;
            Ok(match explanation.is_legal() {
                true => json!({"move": drawn.moves_as_json([&to])[0], "refusal": ""}),
                false => json!({"move": null, "refusal": refusal(&explanation, &notes.sources)}),
            })
        })
    }

    /// Who wins from the start, and the move that cgl would make.
    ///
    /// `player` is the player to move, which makes no difference in an impartial game.
    pub fn board_advice(&self, player: Player, play: Play, limits: &Limits) -> Result<BoardReply, Error> {
        self.ask_board(player, limits, |drawn, _| {
            let opening = drawn.whole.opening(drawn.position, drawn.player, play, drawn.budget)?;
            let outcome = opening.winner.letter();
            let to = opening
                .best_move
                .map_or_else(|| drawn.game.fullest_option(drawn.position, drawn.budget), |to| Ok(Some(to)))?;
            Ok(json!({"outcome": outcome, "move": drawn.moves_as_json(&to).first()}))
        })
    }

    fn ask_board(
        &self,
        player: Player,
        limits: &Limits,
        ask: impl FnOnce(&DrawnGame, &Notes) -> diagnostic::Result<serde_json::Value>,
    ) -> Result<BoardReply, Error> {
        let position = &self.loaded.start;
        let budget = &limits.budget;
        let mut notes = self.notes_for(Scope::Reachable);
        let json = self.compile(&mut notes, budget).and_then(|whole| {
            let player = self.is_partizan().then_some(player);
            let game = whole.of_player(player, position, budget)?;
            let panels = Panels::new(&whole, position, budget)?;
            let contents = panels.contents(&game.scheme, position);
            ask(&DrawnGame { whole, player, game, panels, position, contents, budget }, &notes)
        });
        let json = notes.need(json)?;
        notes.conclude(|notes| BoardReply { json, notes })
    }
}

impl DrawnGame<'_> {
    fn moves_as_json<'p>(&self, options: impl IntoIterator<Item = &'p Position>) -> Vec<serde_json::Value> {
        let scheme = &self.game.scheme;
        let budget = self.budget.inner(Some(NAMING_TIME));
        let mut labeller = Labeller::new(&self.panels, scheme, &budget);
        let describe = |to| {
            let contents = self.panels.contents(scheme, to);
            let label = labeller.label((self.position, &self.contents), (to, &contents));
            json!({"to": scheme.show_position(to), "contents": contents, "words": label.words, "picks": label.picks})
        };
        options.into_iter().map(describe).collect()
    }
}

impl Content for BoardReply {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        &[]
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(&self.json))
    }

    fn write_other(&self, _: Format, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

reports!(BoardReply);
