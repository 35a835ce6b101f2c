//! The quickest comparison of the two engines, for hunts of a million games: on every board, with cycles and with two
//! players, one plan must give the literal values of all positions, and one route the literal answer at the start.

use super::engines::{hunt, tunings};
use super::rules::{Board, random_small_game};
use super::solving::is_right;
use super::{Files, partizan};
use crate::base::budget::Budget;
use crate::input::Loaded;
use crate::solve::{Engine, Game, PartizanSolution, Play, Scope, Solution};
use crate::values::Player;

/// Returns whether the literal engine answered, and found a move.
fn compare(files: &Files, seed: u64) -> bool {
    let budget = Budget::unlimited();
    let Ok(Loaded { scheme, start }) = files.load() else { return false };
    let mut literal = Game::new(&scheme, Engine::Literal, &budget).unwrap();
    let Ok(slow) = literal.survey_any(&start, Scope::Reachable, &budget) else { return false };
    let mut rng = fastrand::Rng::with_seed(!seed);
    let context = || format!("seed {seed}\n{files}");
    let game = Game::below(&scheme, &start, Engine::Compiled(tunings(seed)[rng.usize(1..3)]), &budget).unwrap();
    let fast = game.survey_any(&start, Scope::Reachable, &budget);
    let fast = fast.unwrap_or_else(|error| panic!("{error:?} {}", context()));
    assert_eq!(fast.census.counts, slow.census.counts, "{}", context());
    let rows = slow.rows(&budget).unwrap();
    assert!(rows.iter().all(|(position, _)| fast.standing(position) == slow.standing(position)), "{}", context());

    let play = if rng.bool() { Play::Normal } else { Play::Misere };
    if scheme.is_partizan() {
        let with_value = play == Play::Normal && rng.bool();
        let mut solution = PartizanSolution::default();
        solution.complete(&game, &start, play, &Player::BOTH, with_value, &budget).unwrap();
        let expected = slow.standing(&start);
        assert_eq!(solution.value.as_ref(), expected.canonical().filter(|_| with_value), "{}", context());
        let winners = Player::BOTH.map(|player| expected.winner_if_first(play, Some(player)));
        assert_eq!(solution.openings.map(|opening| opening.unwrap().winner), winners, "{}", context());
    } else {
        let mut solution = Solution::default();
        solution.complete(&game, &start, play, &budget).unwrap_or_else(|error| panic!("{error:?} {}", context()));
        let options = literal.space.options(&start, &budget).unwrap();
        assert!(is_right(&solution, play, &slow, &start, &options), "{play:?} {solution:?} {}", context());
    }
    rows.len() > 1
}

#[test]
fn engines_agree_on_small_games_of_every_kind() {
    let game = |seed: u64| {
        let files = random_small_game(Board::for_seed(seed), seed);
        if seed.is_multiple_of(4) { partizan::with_players(files, seed) } else { files }
    };
    hunt(|seed| compare(&game(seed), seed), 600, &[]);
}
