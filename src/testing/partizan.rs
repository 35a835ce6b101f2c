//! Random partizan rules on every board: the engines agree, and what they say is true of the game's tree.

use std::collections::HashMap;

use super::engines::{hunt, tunings};
use super::rules::{Board, random_game};
use super::values::Forms;
use super::{Files, splitting, states};
use crate::base::budget::Budget;
use crate::base::diagnostic::Code;
use crate::base::tuning::Method;
use crate::eval::{Position, Scheme};
use crate::input::Loaded;
use crate::solve::{Engine, Game, PartizanSolution, Play, Scope, Space, Survey, Winner};
use crate::values::Player;

pub const ON_SHAPES: [Method; 5] =
    [Method::Negatives, Method::SmallValues, Method::SafeMoves, Method::Automorphisms, Method::Turns];

/// Larger games are not played out by the slow twin.
const MAX_PLAYED_OUT: usize = 400;

/// The same files with most clauses given to one player.
pub fn with_players(mut files: Files, seed: u64) -> Files {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut texts: Vec<_> = files.0.iter_mut().collect();
    texts.sort();
    for (_, text) in texts {
        let first = rng.usize(..2);
        let places: Vec<usize> =
            text.match_indices("move ").filter_map(|(at, _)| Some(at + text[at..].find(')')? + 1)).collect();
        for (count, place) in places.into_iter().enumerate().rev() {
            let player = Player::BOTH[(first + count) % 2].word();
            text.insert_str(place, &if rng.u8(..5) > 0 { format!(" for {player}") } else { String::new() });
        }
    }
    files
}

/// Games on a small grid in which each player takes, or blocks, a few shapes. Often Right's are Left's turned round.
fn random_grid_game(seed: u64) -> Files {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (rows, columns) = [(3, 3), (2, 4), (1, 9), (3, 4)][rng.usize(..4)];
    let holes = if rows * columns > 9 { 3 } else { rng.usize(..2) };
    let holes: Vec<String> =
        (0..holes).map(|_| format!("({}, {})", rng.usize(1..=rows), rng.usize(1..=columns))).collect();
    let shapes = [
        "A - B = {(r, c), (r«, c + 1)»}",
        "A - B = {(r, c), (r«, c + 1)»}",
        "A - B = {(r, c), (r«, c + 2)»}",
        "B = A - {(r, c), (r«, c + 1)»}",
        "A - B = {(r, c)} and (r«, c + 1)» in A",
        "A - B = {(r, c)} and (r«, c + 1)» not in A",
        "A - B = {(r, c)} and (r + c) mod 2 = 0",
    ];
    let turned =
        |shape: &str| shape.replace("«, c + 1)»", " + 1, c)").replace("«, c + 2)»", " + 2, c)").replace("= 0", "= 1");
    let mut text = format!("game g stones (1..{rows} cross 1..{columns}) - {{{}}}", holes.join(", "));
    for at in 0..rng.usize(1..3) {
        let own = shapes[rng.usize(..shapes.len())];
        let other = if rng.bool() { own } else { shapes[rng.usize(..shapes.len())] };
        text += &format!("\nmove l{at}(A, B) for left: exists (r, c) in A: {}", own.replace(['«', '»'], ""));
        text += &format!("\nmove r{at}(A, B) for right: exists (r, c) in A: {}", turned(other));
    }
    Files::single(text)
}

/// A bundled game on a random row or small grid.
fn random_picture(seed: u64) -> Files {
    let mut rng = fastrand::Rng::with_seed(seed);
    let games = [
        ("clobber", "XXOO."),
        ("col", "XO....."),
        ("snort", "XO....."),
        ("toads_and_frogs", "TF.."),
        ("konane", "XO."),
    ];
    let (name, signs) = games[rng.usize(..games.len())];
    let sign = |at| {
        format!(
            "{}{}",
            if at == 3 && seed.is_multiple_of(3) { "|" } else { "" },
            &signs[rng.usize(..signs.len())..][..1]
        )
    };
    let board: String = (0..5 + usize::from(name != "clobber" && name != "konane")).map(sign).collect();
    let text = crate::base::library::GAMES.iter().find(|game| game.0 == name).expect("it is bundled").1;
    let lines = text.lines().take_while(|line| !line.starts_with("claim") && !line.starts_with("let known"));
    let lines =
        lines.map(
            |line| if line.starts_with("param board") { format!("param board = \"{board}\"") } else { line.to_owned() },
        );
    Files::single(lines.collect::<Vec<_>>().join("\n"))
}

/// For each position, its options for Left and for Right.
type Tree = HashMap<Position, [Vec<Position>; 2]>;

/// Who wins each position with each player to move. Each pass decides the positions that last one move longer.
fn winners(tree: &Tree, play: Play) -> HashMap<(&Position, usize), Winner> {
    let mut known = HashMap::new();
    loop {
        let before = known.len();
        for (position, player) in tree.keys().flat_map(|position| [(position, 0), (position, 1)]) {
            let after: Vec<_> =
                tree[position][player].iter().map(|option| known.get(&(option, 1 - player)).copied()).collect();
            if after.contains(&Some(Winner::Previous)) || after.is_empty() && play == Play::Misere {
                known.insert((position, player), Winner::Next);
            } else if after.iter().all(Option::is_some) {
                known.insert((position, player), Winner::Previous);
            }
        }
        if known.len() == before {
            return known;
        }
    }
}

fn form(tree: &Tree, position: &Position, forms: &mut Forms, known: &mut HashMap<Position, usize>) -> usize {
    if !known.contains_key(position) {
        let options = tree[position].each_ref().map(|own| own.iter().map(|it| form(tree, it, forms, known)).collect());
        known.insert(position.clone(), forms.add(options));
    }
    known[position]
}

/// Checks the literal engine's survey against the definitions.
fn play_out(scheme: &Scheme, space: &mut Space, survey: &Survey, context: &str) {
    let budget = Budget::unlimited();
    let mut tree = Tree::new();
    for (position, _) in survey.rows(&budget).unwrap() {
        let all = space.options(&position, &budget).unwrap();
        let options = Player::BOTH.map(|player| {
            let may = |to: &&Position| scheme.players_allowed(&position, to, &budget).unwrap().contains(&player);
            all.iter().filter(may).cloned().collect()
        });
        tree.insert(position, options);
    }
    for play in [Play::Normal, Play::Misere] {
        let known = winners(&tree, play);
        for (position, player) in tree.keys().flat_map(|position| Player::BOTH.map(|player| (position, player))) {
            let expected = known.get(&(position, player as usize)).copied().unwrap_or(Winner::Nobody);
            assert_eq!(
                survey.standing(position).winner_if_first(play, Some(player)),
                expected,
                "{position:?} {context}"
            );
        }
    }
    if let Some(value) = survey.standing(&survey.start).canonical() {
        let mut forms = Forms::default();
        let game = form(&tree, &survey.start, &mut forms, &mut HashMap::new());
        let canonical = forms.of_value(value, &mut HashMap::new());
        assert!(forms.are_equal(&[game], &[canonical]), "{context}");
    }
}

/// Returns whether the game is partizan, the literal engine answered, and there was a move.
pub fn compare(files: &Files, seed: u64) -> bool {
    let Some(Loaded { scheme, start }) = files.load().ok().filter(|loaded| loaded.scheme.is_partizan()) else {
        return false;
    };
    let budget = Budget::unlimited();
    let mut literal = Game::new(&scheme, Engine::Literal, &budget).unwrap();
    let survey = match literal.survey_any(&start, Scope::Reachable, &budget) {
        Ok(survey) => survey,
        Err(error) => {
            let game = Game::below(&scheme, &start, Engine::Compiled(tunings(seed)[1]), &budget).unwrap();
            let solved =
                || PartizanSolution::default().complete(&game, &start, Play::Normal, &Player::BOTH, false, &budget);
            assert!(error.code != Code::Cycle || solved().is_err(), "a cycle was missed: seed {seed}\n{files}");
            return false;
        }
    };
    let rows = survey.rows(&budget).unwrap();
    if rows.len() <= MAX_PLAYED_OUT {
        play_out(&scheme, &mut literal.space, &survey, &format!("seed {seed}\n{files}"));
    }
    let expected = survey.standing(&start);
    for (at, tuning) in tunings(seed).into_iter().enumerate() {
        let context = format!("seed {seed}, tuning {at}\n{files}");
        let budget = budget.with_threads([1, 2, 1, 3][(seed as usize + at) % 4]);
        let game = Game::below(&scheme, &start, Engine::Compiled(tuning), &budget).unwrap();
        let fast =
            game.survey_any(&start, Scope::Reachable, &budget).unwrap_or_else(|error| panic!("{error:?} {context}"));
        assert_eq!(fast.census, survey.census, "{context}");
        assert!(rows.iter().all(|(position, _)| fast.standing(position) == survey.standing(position)), "{context}");
        for (play, with_value) in [(Play::Normal, true), (Play::Normal, false), (Play::Misere, false)] {
            let mut solution = PartizanSolution::default();
            solution.complete(&game, &start, play, &Player::BOTH, with_value, &budget).unwrap();
            assert_eq!(solution.value.as_ref(), expected.canonical().filter(|_| with_value), "{context}");
            for (player, opening) in Player::BOTH.into_iter().zip(solution.openings.map(Option::unwrap)) {
                let good = survey.good_moves(&mut literal.space, play, Some(player), &budget).unwrap();
                assert_eq!(
                    opening.winner,
                    expected.winner_if_first(play, Some(player)),
                    "{play:?} {player:?} {context}"
                );
                assert!(
                    opening.best_move == good.best || good.winning.contains(&opening.best_move.unwrap()),
                    "{context}"
                );
            }
        }
    }
    rows.len() > 1
}

#[test]
fn engines_agree_on_partizan_rules_on_every_board() {
    let lively =
        super::seeds(240).filter(|&seed| compare(&with_players(random_game(Board::for_seed(seed), seed), seed), seed));
    assert!(lively.count() > 60);
}

#[test]
fn engines_agree_on_partizan_rules_that_nearly_fall_apart() {
    let game = |seed: u64| match seed % 3 {
        0 => splitting::random_graph_game(seed),
        1 => splitting::random_piles_game(seed),
        _ => states::random_coloured_game(seed, &["????", "??|??"]),
    };
    hunt(|seed| compare(&with_players(game(seed), seed), seed), 120, &[Method::Components, Method::Turns]);
}

#[test]
fn engines_agree_on_partizan_shapes() {
    hunt(|seed| compare(&random_grid_game(seed), seed), 30, &ON_SHAPES);
}

#[test]
fn engines_agree_on_the_bundled_partizan_games() {
    hunt(|seed| compare(&random_picture(seed), seed), 30, &[Method::Components, Method::Turns]);
}
