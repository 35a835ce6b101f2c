//! The two players of a partizan game. Each player's moves make an impartial game on the same board, so the code that
//! lists, names or explains moves works for each player too. The game itself has the moves of both.

use std::sync::Arc;

use super::{Position, Scheme};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::values::Player;

impl Scheme {
    /// Whether some clause, of its own or of a summand, serves only one player. The scheme must have loaded.
    pub fn is_partizan(&self) -> bool {
        self.of_each_player().is_some()
    }

    /// The players whose moves must be told apart: Left and Right, or a single `None` in an impartial game.
    pub fn players(&self) -> &'static [Option<Player>] {
        if self.is_partizan() { &[Some(Player::Left), Some(Player::Right)] } else { &[None] }
    }

    /// The impartial game with only the moves of `player`, or `None` if `player` is `None` or this game is impartial.
    pub fn only(&self, player: Option<Player>) -> Option<&Arc<Scheme>> {
        Some(&self.of_each_player()?[player? as usize])
    }

    /// The impartial game with only the moves of `player`. That is this game if `player` is `None` or this game is
    /// impartial.
    pub fn of(&self, player: Option<Player>) -> &Scheme {
        self.only(player).map_or(self, |own| own)
    }

    /// The players who may make a step. In an impartial game it is empty.
    pub fn players_allowed(&self, from: &Position, to: &Position, budget: &Budget) -> Result<Vec<Player>> {
        let mut allowed = Vec::new();
        for (player, own) in Player::BOTH.into_iter().zip(self.of_each_player().into_iter().flatten()) {
            allowed.extend((!own.clauses_allowing(from, to, budget)?.is_empty()).then_some(player));
        }
        Ok(allowed)
    }

    /// Fails for a partizan game. `subject` is what needs an impartial game, and `reason` says why.
    pub fn require_impartial(&self, subject: &str, reason: &str) -> Result<()> {
        if !self.is_partizan() {
            return Ok(());
        }
        let mut game = self;
        while let Some(summand) = game.summands().iter().find(|summand| summand.is_partizan()) {
            game = summand;
        }
        let clause = game.module.moves.iter().find(|clause| clause.player.is_some()).expect("the game is partizan");
        let message = format!("{subject} is only for impartial games, and `{}` is partizan", self.module.name);
        Err(Diagnostic::error(Code::OnlyImpartial, message)
            .at(clause.span, "only one player has this move")
            .help(reason))
    }

    fn of_each_player(&self) -> Option<&[Arc<Scheme>; 2]> {
        let both = || {
            let is_partizan =
                self.module.is_partizan() || self.summands().iter().any(|game| with_stack(|| game.is_partizan()));
            is_partizan.then(|| Player::BOTH.map(|player| Arc::new(self.with_moves_of(player))))
        };
        self.players.get_or_init(both).as_ref()
    }

    fn with_moves_of(&self, player: Player) -> Scheme {
        let own = |game: &Arc<Scheme>| game.only(Some(player)).unwrap_or(game).clone();
        Scheme {
            board: Some(self.board().with_summands(own)),
            start: self.start.clone(),
            constants: self.constants.clone(),
            adjacency: self.adjacency.clone(),
            ..Scheme::unbound(Arc::new(self.module.with_moves_of(player)))
        }
    }
}
