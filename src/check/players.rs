//! Reads the player after `for`, and warns where a clause seems meant for one player but serves both.

use super::tree::{Clause, Module};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::words::nearest;
use crate::syntax::ast::Name;
use crate::values::Player;

/// The player that `word` names, or `None` after reporting that it is neither `left` nor `right`.
pub fn named(word: &Name, diagnostics: &mut Vec<Diagnostic>) -> Option<Player> {
    let player = Player::BOTH.into_iter().find(|player| player.word() == word.text);
    if player.is_none() {
        let error = Diagnostic::error(Code::UnknownPlayer, format!("there is no player called `{}`", word.text))
            .at(word.span, "expected `left` or `right`")
            .help("write `for left` or `for right`; by custom Left is black, blue or vertical");
        diagnostics.push(nearest(&word.text, Player::BOTH.map(Player::word)).into_iter().fold(error, Diagnostic::fix));
    }
    player
}

/// Warns about a move that is called `left` or `right` but has no `for`. An impartial game gets the warning only if
/// those two are its only moves.
pub fn warnings(module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let namesake =
        |clause: &Clause| Player::BOTH.into_iter().find(|player| clause.name.eq_ignore_ascii_case(player.word()));
    let has_only_both = module.moves.len() == 2 && module.moves.iter().all(|clause| namesake(clause).is_some());
    if !module.is_partizan() && !has_only_both {
        return;
    }
    for clause in module.moves.iter().filter(|clause| clause.player.is_none()) {
        let Some(player) = namesake(clause) else { continue };
        let message = format!("both players may make the moves of `{}`", clause.name);
        let help = format!(
            "to give them to {} alone, write `for {}` before the colon; if they are for both, choose another name",
            player.name(),
            player.word()
        );
        diagnostics
            .push(Diagnostic::warning(Code::MissingPlayer, message).at(clause.span, "this is only a name").help(help));
    }
}
