//! `solve` against the literal engine, in both conventions and by every route.

use std::path::Path;

use super::engines::{hunt, set_of, tunings};
use super::rules::{Board, random_game, random_step_rule, random_wide_game};
use super::splitting::{random_graph_game, random_piles_game};
use super::states::random_coloured_game;
use super::{Files, corners, shapes};
use crate::analysis::{Explanation, Strategy};
use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning};
use crate::eval::Position;
use crate::input::{Loaded, moves_named, read_move};
use crate::render::PlanDescription;
use crate::solve::{Engine, Game, Play, Scope, Solution, Survey, Winner};

pub const ON_GRAPHS: [Method; 7] = [
    Method::Components,
    Method::Lattices,
    Method::CanonicalForms,
    Method::GraphForms,
    Method::Automorphisms,
    Method::Search,
    Method::Walk,
];
pub const ON_PILES: [Method; 1] = [Method::SeparatePiles];
pub const ON_WORDINGS: [Method; 1] = [Method::Blocking];
pub const ON_LATTICES: [Method; 1] = [Method::SpareStones];
pub const ON_HEAPS: [Method; 1] = [Method::SparseHeaps];

fn without(methods: &[Method]) -> Tuning {
    Tuning { eager: true, off: set_of(methods.iter().copied()), ..Tuning::default() }
}

/// Solves a position. It also checks that asking only for the outcome gives the same winner, and a move that wins.
fn solve(game: &Game, start: &Position, play: Play, budget: &Budget) -> Solution {
    let complete = |start: &Position, only_outcome| {
        let mut solution = Solution { only_outcome, ..Solution::default() };
        solution.complete(game, start, play, budget).expect("the slow twin met no error");
        solution
    };
    let solution = complete(start, false);
    if play == Play::Normal && !game.engine.allows(Method::Walk) {
        let outcome = complete(start, true);
        assert_eq!(
            (outcome.winner(), outcome.winning_move.is_some()),
            (solution.winner(), solution.winning_move.is_some())
        );
        assert!(outcome.winning_move.iter().all(|to| complete(to, false).winner() != Some(Winner::Next)));
    }
    solution
}

/// Whether `solution` has the value that `survey` gives, and a move exactly if one wins, which is one of those.
pub fn is_right(solution: &Solution, play: Play, survey: &Survey, start: &Position, options: &[Position]) -> bool {
    let own = survey.standing(start);
    let winner = |position| survey.standing(position).winner(play);
    let wanted = if own.winner(play) == Winner::Nobody { Winner::Nobody } else { Winner::Previous };
    let mut serving = options.iter().filter(|option| winner(option) == wanted);
    (solution.winner(), solution.grundy(play))
        == (Some(own.winner(play)), own.grundy().filter(|_| play == Play::Normal))
        && match &solution.winning_move {
            Some(own) => serving.any(|option| option == own),
            None => serving.next().is_none(),
        }
}

/// Solves the start and two other positions. Returns whether the literal engine answered, and found a move.
pub fn compare(files: &Files, seed: u64) -> bool {
    let (budget, Ok(Loaded { scheme, start })) = (Budget::unlimited(), files.load()) else { return false };
    let mut literal = Game::new(&scheme, Engine::Literal, &budget).unwrap();
    let Ok(survey) = literal.survey_any(&start, Scope::Reachable, &budget) else { return false };
    let rows = survey.rows(&budget).unwrap();
    let mut rng = fastrand::Rng::with_seed(seed);
    let starts = [&start, &rng.choice(&rows).unwrap().0, &rng.choice(&rows).unwrap().0];
    let starts = starts.map(|start| (start, literal.space.options(start, &budget).unwrap()));
    let [_, eager, partial] = tunings(seed);
    let searching = [
        without(&[Method::Walk, Method::Dense, Method::Quotients]),
        without(&[Method::Walk, Method::GraphForms, Method::Lattices, Method::SparseHeaps]),
        without(&[Method::Walk, Method::CanonicalForms, Method::Summands]),
    ];
    let engines = [eager, partial]
        .into_iter()
        .chain(searching.into_iter().take(2 + usize::from(seed.is_multiple_of(3))))
        .map(Engine::Compiled)
        .chain(seed.is_multiple_of(16).then_some(Engine::Literal));
    for (at, engine) in engines.enumerate() {
        let game = Game::new(&scheme, engine, &budget).unwrap();
        for ((start, options), play) in starts.iter().flat_map(|start| [(start, Play::Normal), (start, Play::Misere)]) {
            let solution = solve(&game, start, play, &budget);
            assert!(
                is_right(&solution, play, &survey, start, options),
                "seed {seed}, tuning {at}, {play:?} at {start:?}: {solution:?}\n{files}"
            );
        }
    }
    rows.len() > 1
}

#[test]
fn engines_agree_in_solving_graph_games() {
    hunt(|seed| compare(&random_graph_game(seed), seed), 150, &ON_GRAPHS);
}

#[test]
fn engines_agree_in_solving_several_sets_over_one_board() {
    hunt(
        |seed| compare(&random_coloured_game(seed, &["?????", "???|??", "??|??", "????"]), seed),
        40,
        &[Method::Components, Method::CanonicalForms],
    );
}

#[test]
fn engines_agree_in_solving_wordings_with_methods_of_their_own() {
    hunt(|seed| compare(&shapes::random_wording(seed), seed), 160, &ON_WORDINGS);
}

#[test]
fn engines_agree_in_solving_lattices_with_leaves() {
    hunt(|seed| compare(&shapes::random_lattice(seed), seed), 40, &ON_LATTICES);
}

#[test]
fn engines_agree_in_solving_separate_piles() {
    hunt(|seed| compare(&random_piles_game(seed), seed), 80, &ON_PILES);
}

/// No move joins the piles. But pile 1 cannot be played by itself, because a board with pile 2 empty is no position.
#[test]
fn piles_are_not_played_apart_if_one_may_not_be_empty() {
    let game = "game g piles [3, 4] position(A): |A[2]| >= 1 move one(A, B): A[1] = B[1] or A[2] = B[2]";
    assert!((0..3).all(|seed| compare(&Files::single(game.to_owned()), seed)));
}

#[test]
fn engines_agree_in_solving_heaps_that_skip_most_sizes() {
    let game = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [size, a, b, c] = [12..24, 4..12, 4..20, 2..5].map(|range| rng.u8(range));
        let mut rule = |choices: &[String]| [(); 2].map(|()| rng.choice(choices).unwrap().clone()).join(" or ");
        Files::single(if seed.is_multiple_of(3) {
            let takes = [format!("k = {a}"), format!("k = {b}"), format!("k >= {a} + {b}"), "B = {}".to_owned()];
            format!(
                "game g piles [{size}, {b}] move m(A, B): let k = |A - B|: (A - B <= X[1] or A - B <= X[2]) and ({})",
                rule(&takes)
            )
        } else {
            let moves = [
                format!("|H| <= 1 and h - sum(H) = {a}"),
                format!("|H| = 1 and h - sum(H) in {b}..{b} + 1"),
                format!("|H| = 1 and sum(H) = h / {c}"),
                format!("|H| = 2 and H[1] = h / {c} and H[2] = h / {a}"),
                format!("|H| = 0 and h >= {b}"),
            ];
            format!("game g heaps [{size}, {a}] move m(h, H): |H| <= 2 and ({})", rule(&moves))
        })
    };
    hunt(|seed| compare(&game(seed), seed), 40, &ON_HEAPS);
}

#[test]
fn engines_agree_in_solving_random_rules() {
    let game = |seed: u64| match seed % 5 {
        4 => random_step_rule(seed),
        _ => random_game(Board::for_seed(seed), seed),
    };
    hunt(|seed| compare(&game(seed), seed), 150, &[]);
}

#[test]
fn engines_agree_in_solving_corners_and_wild_sums() {
    hunt(|seed| compare(&corners::corner_game(seed), seed), corners::COUNT, &[]);
    hunt(|seed| compare(&corners::wild_sum(seed), seed), 60, &[Method::Quotients]);
}

#[test]
fn engines_agree_in_solving_wide_boards() {
    hunt(|seed| compare(&random_wide_game(seed), seed), 6, &[]);
}

/// These are large enough for threads to start, and for a small table to fill.
#[test]
fn threads_and_a_full_table_change_no_answer() {
    let games: [(&str, &[&str]); 3] =
        [("cram", &["rows=3", "columns=7"]), ("chomp", &["rows=6", "columns=7"]), ("wythoff", &["a=40", "b=50"])];
    for (name, params) in games {
        let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("games/{name}.game")));
        let params: Vec<String> = params.iter().map(|&param| param.to_owned()).collect();
        let Loaded { scheme, start } = Files::single(text.unwrap()).load_with(&params).unwrap();
        let roomy = Budget::unlimited();
        let mut game = Game::new(
            &scheme,
            Engine::Compiled(without(&[Method::Walk, Method::Dense, Method::CanonicalForms])),
            &roomy,
        )
        .unwrap();
        let survey = game.survey(&start, Scope::Reachable, &roomy).unwrap();
        let options = game.space.options(&start, &roomy).unwrap();
        for play in [Play::Normal, Play::Misere] {
            let alone = solve(&game, &start, play, &roomy);
            assert!(is_right(&alone, play, &survey, &start, &options), "{name}");
            for (memory, threads) in [(usize::MAX, 4), (160_000, 1), (160_000, 3)] {
                assert_eq!(solve(&game, &start, play, &Budget::new(memory, || 0, threads)), alone, "{name}");
            }
        }
    }
}

/// `explain` reads the rule by itself, so it must agree with the engine on every pair of positions.
#[test]
fn engines_agree_with_the_explanation_of_a_step() {
    let compare = |seed: u64| {
        let files = random_game(Board::for_seed(seed), seed);
        let budget = Budget::unlimited();
        let Ok(Loaded { scheme, start }) = files.load() else { return false };
        let mut game = Game::new(&scheme, Engine::Literal, &budget).unwrap();
        let Ok(rows) = game.survey_any(&start, Scope::All, &budget).and_then(|survey| survey.rows(&budget)) else {
            return false;
        };
        let mut rng = fastrand::Rng::with_seed(seed);
        for from in [&start, &rng.choice(&rows).unwrap().0] {
            let options = game.space.options(from, &budget).unwrap();
            for to in (0..30).map(|_| &rng.choice(&rows).unwrap().0).chain(options.iter().take(10)) {
                let explanation =
                    Explanation::new(&scheme, from, to, &budget).unwrap_or_else(|error| panic!("{error:?}\n{files}"));
                assert_eq!(explanation.is_legal(), options.contains(to), "{from:?} {to:?}\n{files}");
                if let Some(name) = scheme.move_name(from, to).filter(|_| explanation.is_legal()) {
                    let named = moves_named(&scheme, from, options.clone(), &name.show(&scheme), &budget).unwrap();
                    assert!(
                        named.contains(to) && explanation.rules().contains(&name.clause.as_str()),
                        "{from:?} {to:?}\n{files}"
                    );
                    let typed = read_move(&scheme, from, &scheme.describe_move(from, to), &budget);
                    assert_eq!(typed.as_ref(), Ok(to), "{from:?}\n{files}");
                }
            }
        }
        assert!(
            Strategy::all(&scheme, &start, Scope::Reachable, Engine::Compiled(Tuning::default()), &budget)
                .unwrap()
                .iter()
                .all(|plan| !PlanDescription::new(plan).moves.is_empty())
        );
        rows.len() > 1
    };
    hunt(compare, 300, &[]);
}

/// On a triangle beside a longer cycle all stones have the same counts of neighbours, but not all are alike.
#[test]
fn a_numbering_that_is_no_symmetry_is_not_taken_for_one() {
    let moves = ["exists v in A: B = A - {v} - neighbours({v})", "|A - B| = 2 and connected(A - B)"];
    let game = |seed: u64| {
        let stones = 7 + seed % 2;
        let rule = moves[seed as usize / 2 % 2];
        let adjacent = format!("v = (if u = 3 then 1 else if u = {stones} then 4 else u + 1)");
        Files::single(format!("game g stones 1..{stones} adjacent(u, v): {adjacent} move m(A, B): {rule}"))
    };
    hunt(|seed| compare(&game(seed), seed), 40, &[Method::Automorphisms]);
}

/// Without canonical forms, a component is kept under its least image by an automorphism. Here that is two words long.
#[test]
fn engines_agree_on_mirror_images_of_a_wide_board() {
    let game = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [a, b, c, d] = [(); 4].map(|()| rng.u8(1..9));
        Files::single(format!(
            "game g stones 1..9 cross 1..9 start ({a}..{a} + 1 cross {b}..{b} + 1) union ({c}..{c} + 1 cross {{{d}, 9}})
             move m(A, B): exists (x, y) in X: A - B = {{(x, y), (x + 1, y)}} or A - B = {{(x, y), (x, y + 1)}}"
        ))
    };
    hunt(|seed| compare(&game(seed), 3 * seed + 3), 5, &[Method::Automorphisms]);
}
