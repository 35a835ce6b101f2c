//! Wherever the literal engine answers, the compiled one gives the same answer and raises no error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use flagset::FlagSet;

use super::graphs::Graph;
use super::rules::{Board, random_game, random_step_rule, random_wide_game};
use super::states::random_coloured_game;
use super::{Files, corners, partizan, quotients, seeds, sequences, shapes, solving};
use crate::analysis::{Analysis, Genus, Table, TableRow};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::tuning::{Effort, Method, Tuning, USED};
use crate::eval::Position;
use crate::input::Loaded;
use crate::solve::{Engine, Game, Scope};

/// All that an engine says of one scope.
#[derive(Debug, PartialEq)]
struct Account {
    options: Vec<(Position, Vec<Position>)>,
    rows: Vec<TableRow>,
    genera: Option<Vec<Genus>>,
    analysis: Analysis,
    /// Failed claims, errors in claims, and warnings.
    diagnostics: Vec<Diagnostic>,
}

fn account(loaded: &Loaded, engine: Engine, scope: Scope, threads: usize) -> Result<Account> {
    let budget = Budget::unlimited().with_threads(threads);
    let game = Game::below(&loaded.scheme, &loaded.start, engine, &budget)?;
    let mut table = Table::default();
    let survey = game.survey_any(&loaded.start, scope, &budget)?;
    table.complete(&game, &survey, None, survey.cycle.is_none(), &budget)?;
    let rows = table.rows.expect("there is no limit");
    let genera = table.genera;
    let mut space = game.space.clone();
    let options = rows
        .iter()
        .map(|(position, _)| Ok((position.clone(), space.options(position, &budget)?)))
        .collect::<Result<_>>()?;
    let mut analysis = Analysis::unknown(&loaded.scheme, &loaded.start, scope, true);
    let mut diagnostics = Vec::new();
    analysis.complete(&game, &budget, &mut diagnostics)?;
    analysis.by_summands = None;
    // A clause with an error that an earlier clause hides may or may not be seen to fire.
    diagnostics.retain(|found| found.code != Code::MoveNeverFires || loaded.scheme.module.moves.len() == 1);
    // Which cycle is met first depends on the order of the options.
    diagnostics
        .iter_mut()
        .filter(|found| found.code == Code::Cycle)
        .for_each(|found| *found = Diagnostic::error(Code::Cycle, ""));
    Ok(Account { options, rows, genera, analysis, diagnostics })
}

pub fn set_of(methods: impl IntoIterator<Item = Method>) -> FlagSet<Method> {
    methods.into_iter().fold(FlagSet::empty(), |set, method| set | method)
}

/// The usual tuning, one that uses every method that it can, and one with some switched off.
/// The last two always plan, however small the board.
pub fn tunings(seed: u64) -> [Tuning; 3] {
    let mut rng = fastrand::Rng::with_seed(seed);
    let partial = Tuning {
        unroll: [0, 2, usize::MAX][rng.usize(..3)],
        effort: [Effort::None, Effort::Alternatives, Effort::Full][rng.usize(..3)],
        eager: rng.bool(),
        off: set_of(FlagSet::full().into_iter().filter(|&method| method == Method::SkipPlanning || rng.u8(..4) == 0)),
    };
    [Tuning::default(), Tuning { eager: true, ..Tuning::default() }, partial]
}

/// Compares the engines on one game. Returns whether the literal one answered, and found a move.
pub fn compare(files: &Files, seed: u64) -> bool {
    let loaded = match files.load() {
        Ok(loaded) => loaded,
        Err(errors) => {
            let is_static = |error: &Diagnostic| {
                error.is_error()
                    && error.code != Code::StartIsNoPosition
                    && !error.message.contains(", with ")
                    && !error.message.contains(", for the ")
            };
            assert!(!errors.iter().any(is_static), "seed {seed} is ill typed: {errors:?}\n{files}");
            return false;
        }
    };
    let scope = if seed.is_multiple_of(3) { Scope::All } else { Scope::Reachable };
    let slow = account(&loaded, Engine::Literal, scope, 1);
    for (at, tuning) in tunings(seed).into_iter().enumerate() {
        let threads = [1, 2, 1, 3][(seed as usize + at) % 4];
        let fast = account(&loaded, Engine::Compiled(tuning), scope, threads);
        let context = || format!("seed {seed}, tuning {at}, {threads} threads, {scope:?}\n{files}");
        let has_cycle = slow.as_ref().is_err_and(|error| error.code == Code::Cycle);
        assert!(!has_cycle || fast.is_err(), "a cycle was missed: {}", context());
        let Ok(slow) = &slow else { continue };
        let fast = fast.unwrap_or_else(|error| panic!("{error:?}\n{}", context()));
        fast.options
            .iter()
            .zip(&slow.options)
            .filter(|(fast, slow)| fast.0 == slow.0)
            .for_each(|(fast, slow)| assert_eq!(fast, slow, "{}", context()));
        assert_eq!((&fast.analysis, &fast.diagnostics), (&slow.analysis, &slow.diagnostics), "{}", context());
        assert_eq!(&fast, slow, "{}", context());
    }
    slow.is_ok_and(|slow| slow.options.iter().any(|(_, options)| !options.is_empty()))
}

fn engines_agree(game: impl Fn(u64) -> Files, usual: u64, methods: &[Method]) {
    hunt(|seed| compare(&game(seed), seed), usual, methods);
}

/// Tries many seeds. `test` returns whether its game had moves: most must, and some must reach each of `methods`.
pub fn hunt(test: impl Fn(u64) -> bool, usual: u64, methods: &[Method]) {
    let mut games = 0;
    let mut lively = Vec::new();
    let mut failed = Vec::new();
    let all = seeds(usual);
    for seed in all.clone() {
        USED.take();
        games += 1;
        match catch_unwind(AssertUnwindSafe(|| test(seed))) {
            Ok(had_moves) => lively.extend(had_moves.then(|| USED.get())),
            // A long hunt goes on after a failure, to find those of other kinds too.
            Err(_) if failed.len() as u64 + 1 < ((all.end - all.start) / usual).min(10) => failed.push(seed),
            Err(_) => panic!("seeds {failed:?} and {seed}"),
        }
    }
    assert!(failed.is_empty(), "seeds {failed:?}");
    let reached = |method: Method| lively.iter().filter(|used| used.contains(method)).count();
    let tally: Vec<_> = FlagSet::<Method>::full().into_iter().map(|method| (method, reached(method))).collect();
    let count = lively.len() as u64;
    println!("{count} of {games} games had moves; they reached {tally:?}");
    if games >= usual {
        assert!(2 * count > games, "only {count} games had a move");
        methods.iter().for_each(|&method| assert!(reached(method) >= 5, "too few games reached {method:?}"));
    }
}

const ON_PILES: [Method; 10] = [
    Method::Runs,
    Method::Blocks,
    Method::SkipPlanning,
    Method::Lowering,
    Method::Members,
    Method::Residues,
    Method::Divisors,
    Method::Tabulation,
    Method::CompiledClaims,
    Method::Columns,
];
const ON_STEP_RULES: [Method; 5] = [Method::Dense, Method::Rays, Method::Cones, Method::Symmetry, Method::Flatness];
const ON_STONES: [Method; 1] = [Method::Masks];
const ON_STATES: [Method; 4] = [Method::Shrinking, Method::Masks, Method::Runs, Method::CompiledClaims];
const ON_PAIRS: [Method; 1] = [Method::Pairs];
const ON_WORDINGS: [Method; 8] = [
    Method::PileTables,
    Method::Branches,
    Method::Edits,
    Method::Trials,
    Method::Differences,
    Method::Invariants,
    Method::Confinement,
    Method::HeapAsPile,
];
const ON_RANGES: [Method; 1] = [Method::Windows];
const ON_SUMS: [Method; 1] = [Method::Summands];

#[test]
fn every_method_must_be_reached_by_some_test() {
    let required = [
        &ON_PILES[..],
        &ON_STEP_RULES,
        &ON_STONES,
        &ON_STATES,
        &ON_SUMS,
        &ON_PAIRS,
        &ON_WORDINGS,
        &ON_RANGES,
        &solving::ON_WORDINGS,
        &solving::ON_LATTICES,
        &solving::ON_GRAPHS,
        &solving::ON_PILES,
        &solving::ON_HEAPS,
        &sequences::ON_CODES,
        &quotients::ON_GRAPHS,
        &quotients::ON_CODES,
        &partizan::ON_SHAPES,
    ]
    .concat();
    assert_eq!(set_of(required), FlagSet::full());
}

#[test]
fn engines_agree_on_random_piles() {
    engines_agree(|seed| random_game(Board::Piles, seed), 300, &ON_PILES);
}

#[test]
fn engines_agree_on_random_step_rules() {
    engines_agree(random_step_rule, 300, &ON_STEP_RULES);
}

#[test]
fn engines_agree_on_random_stones() {
    engines_agree(|seed| random_game(Board::Stones, seed), 500, &ON_STONES);
}

#[test]
fn engines_agree_on_random_states() {
    engines_agree(|seed| random_game(Board::State, seed), 400, &ON_STATES);
}

#[test]
fn engines_agree_on_loopy_piles_and_stones() {
    engines_agree(
        |seed| random_game(if seed % 2 == 0 { Board::LoopyPiles } else { Board::LoopyStones }, seed),
        200,
        &[],
    );
}

#[test]
fn engines_agree_on_heaps_that_spawn_or_are_tuples() {
    engines_agree(|seed| random_game(if seed % 2 == 0 { Board::Spawning } else { Board::Tuples }, seed), 200, &[]);
}

#[test]
fn engines_agree_on_several_sets_over_one_board() {
    engines_agree(|seed| random_coloured_game(seed, &["???", "??|?"]), 80, &ON_STONES);
}

#[test]
fn engines_agree_on_wide_boards() {
    engines_agree(random_wide_game, 18, &ON_STONES);
}

#[test]
fn engines_agree_on_wordings_with_methods_of_their_own() {
    engines_agree(shapes::random_wording, 180, &ON_WORDINGS);
}

#[test]
fn engines_agree_on_ranges_of_options() {
    engines_agree(shapes::random_range_rule, 60, &ON_RANGES);
}

#[test]
fn engines_agree_on_random_heaps() {
    engines_agree(|seed| random_game(Board::Heaps, seed), 200, &[]);
}

#[test]
fn engines_agree_on_random_sums() {
    engines_agree(|seed| random_game(Board::Sum, seed), 60, &ON_SUMS);
}

#[test]
fn engines_agree_on_large_sets_of_pairs() {
    let game = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let pairs: Vec<String> =
            (0..rng.usize(40..200)).map(|_| format!("({}, {})", rng.i32(-6..12), rng.i32(-6..12))).collect();
        let numbers = ["|A|", "|B|", "|A - B|", "|B[1]| - |A[2]|", "2 * |B[2]| - 3", "|A[1]| mod 3", "-|B[1]|"];
        let [first, second] = [(); 2].map(|()| numbers[rng.usize(..numbers.len())]);
        let test = if rng.u8(..4) == 0 { "not in" } else { "in" };
        let measure = if rng.bool() { "measure(A): (|A[2]|, |A[1]|)" } else { "" };
        Files::single(format!(
            "game g piles [5, 4] {measure} move m(A, B): ({first}, {second}) {test} [{}]",
            pairs.join(", ")
        ))
    };
    engines_agree(game, 100, &ON_PAIRS);
}

/// Sums of three flat games, of which some repeat, some are not projective, and two may form a sum of their own.
#[test]
fn engines_agree_that_a_sum_by_theorem_is_the_product() {
    let flat = |rng: &mut fastrand::Rng| {
        let flat = std::iter::repeat_with(|| Graph::random(rng, 6)).find(Graph::is_tame).expect("most are");
        if rng.u8(..4) == 0 { Graph::flat_but_not_projective() } else { flat }
    };
    engines_agree(|seed| corners::sum_of(&mut fastrand::Rng::with_seed(seed), flat), 60, &ON_SUMS);
}

#[test]
fn engines_agree_in_the_corners() {
    engines_agree(corners::corner_game, 3 * corners::COUNT, &[]);
}

#[test]
fn engines_agree_on_huge_numbers() {
    engines_agree(corners::huge_game, 500, &[]);
}

/// Bouton. A table keeps the low half of a value apart from the high one.
#[test]
fn a_swept_value_may_pass_two_bytes() {
    let budget = Budget::unlimited();
    let Loaded { scheme, start } = Files::single("game g piles [70000] move m(A, B): true".into()).load().unwrap();
    let survey = Game::new(&scheme, Engine::Compiled(Tuning::default()), &budget)
        .unwrap()
        .survey(&start, Scope::Reachable, &budget)
        .unwrap();
    assert!(
        survey.rows(&budget).unwrap().iter().all(|(position, values)| position.stone_count() == values.grundy.into())
    );
}

/// Bouton again. The second part keeps the rule from a dense table.
#[test]
fn a_value_may_be_too_large_for_the_summary_of_a_block() {
    let text =
        "game g state x <= 300, last <= 300 start last = 0 move m(A, B) changes x, last: B.x < A.x and B.last = B.x";
    let budget = Budget::unlimited();
    let Loaded { scheme, start } = Files::single(text.into()).load().unwrap();
    USED.take();
    let game = Game::new(&scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
    let rows = game.survey(&start, Scope::Reachable, &budget).unwrap().rows(&budget).unwrap();
    assert!(USED.get().contains(Method::Blocks) && rows.len() == 301);
    assert!(rows.iter().all(|(position, values)| position.sizes()[0] == i64::from(values.grundy)));
}
