//! Memory runs out for a while, at a random moment. Work may then stop or take another route, but never be wrong.

use std::cell::Cell;

use super::engines::hunt;
use super::rules::{Board, random_game, random_step_rule};
use super::solving::is_right;
use super::splitting::{random_graph_game, random_piles_game};
use super::{Files, corners};
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::tuning::Tuning;
use crate::input::Loaded;
use crate::solve::Solution;
use crate::solve::{Engine, Game, Play, Scope};

thread_local! {
    /// How often the budget has been asked, and the first and last time at which it refuses.
    static CLOCK: Cell<(u64, u64, u64)> = const { Cell::new((0, 0, 0)) };
}

fn in_use() -> usize {
    let (now, first, last) = CLOCK.get();
    CLOCK.set((now + 1, first, last));
    if (first..=last).contains(&now) { usize::MAX } else { 0 }
}

/// Runs `work` once in plenty, to count its requests, and then under several shortages. Gives all the results.
fn under_shortages<T>(seed: u64, work: impl Fn(&Budget) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let budget = Budget::new(1 << 40, in_use, 1);
    CLOCK.set((0, u64::MAX, u64::MAX));
    let plenty = work(&budget);
    let requests = CLOCK.get().0;
    let short = [0, 0, 0, 1, 5, 200].map(|length| {
        let first = rng.u64(..=requests);
        CLOCK.set((0, first, first + length));
        work(&budget)
    });
    short.into_iter().chain([plenty]).collect()
}

fn game(seed: u64) -> Files {
    match seed % 8 {
        4 => random_step_rule(seed),
        5 => random_graph_game(seed),
        6 => corners::wild_sum(seed),
        7 => random_piles_game(seed),
        board => random_game([Board::Piles, Board::Stones, Board::Heaps, Board::Sum][board as usize], seed),
    }
}

#[test]
fn a_shortage_of_memory_changes_no_answer() {
    let compare = |seed: u64| {
        let files = game(seed);
        let roomy = Budget::unlimited();
        let Ok(Loaded { scheme, start }) = files.load() else { return false };
        let analyse = |engine, budget: &Budget| {
            let mut analysis = Analysis::unknown(&scheme, &start, Scope::Reachable, true);
            let mut diagnostics = Vec::new();
            let survey =
                Game::new(&scheme, engine, budget).and_then(|game| analysis.complete(&game, budget, &mut diagnostics));
            diagnostics.extend(survey.as_ref().err().cloned());
            (analysis, diagnostics, survey.ok())
        };
        let (slow, said, Some(survey)) = analyse(Engine::Literal, &roomy) else { return false };
        let engine = Engine::Compiled(Tuning { eager: true, ..Tuning::default() });
        for (fast, diagnostics, _) in under_shortages(seed, |budget| analyse(engine, budget)) {
            let is_short = diagnostics.iter().any(Diagnostic::is_out_of_memory);
            assert!(fast.findings == slow.findings || is_short && fast.findings.is_none(), "seed {seed}\n{files}");
            let mut verdicts = fast.claims.iter().zip(&slow.claims);
            assert!(
                verdicts.all(|(fast, slow)| fast == slow
                    || is_short
                        && (fast.verdict.is_none() || [fast, slow].map(|claim| claim.holds()) == [Some(false); 2])),
                "seed {seed}\n{files}"
            );
            assert!(diagnostics.iter().all(|found| !found.is_error() || said.contains(found)), "seed {seed}\n{files}");
        }
        let options = Game::new(&scheme, Engine::Literal, &roomy).unwrap().space.options(&start, &roomy).unwrap();
        for play in [Play::Normal, Play::Misere] {
            let solve = |budget: &Budget| -> Result<Solution> {
                let mut solution = Solution::default();
                solution.complete(&Game::new(&scheme, engine, budget)?, &start, play, budget).map(|()| solution)
            };
            for solution in under_shortages(seed, solve) {
                let is_fine = solution
                    .as_ref()
                    .map_or_else(Diagnostic::is_out_of_memory, |it| is_right(it, play, &survey, &start, &options));
                assert!(is_fine, "seed {seed}, {play:?}: {solution:?}\n{files}");
            }
        }
        !options.is_empty()
    };
    hunt(compare, 64, &[]);
}
