//! Work that is stopped at random moments, and goes on from its ledger, ends as work that is never stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use super::Files;
use super::engines::hunt;
use super::rules::{Board, random_game};
use crate::analysis::MisereQuotient;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::host::Host;
use crate::base::tuning::{Method, Tuning};
use crate::input::Loaded;
use crate::solve::ledger::Facts;
use crate::solve::{Engine, Game, Ledger, Play, Scope, Sequence, Solution};

/// A host that says to stop once it has been asked so many times. Its clock jumps, so that it is asked at every check.
struct Countdown(AtomicI64);

impl Host for Countdown {
    fn now(&self) -> Duration {
        Duration::from_secs((i64::MAX / 4 - self.0.load(Ordering::Relaxed)).unsigned_abs())
    }

    fn should_stop(&self) -> bool {
        self.0.fetch_sub(1, Ordering::Relaxed) <= 0
    }
}

/// Runs `work` with ever later stops until it ends. Between two runs the facts pass through their JSON.
fn in_pieces<T>(game: &Game, rng: &mut fastrand::Rng, work: impl Fn(&Game, &Budget) -> Result<T>) -> Result<T> {
    let mut stored = "{}".to_owned();
    let mut checks = rng.i64(1..10);
    loop {
        let budget = Budget::unlimited().with_host(Arc::new(Countdown(checks.into())));
        let facts: Facts = serde_json::from_str(&stored).unwrap();
        let ledger = Ledger::new(facts, Duration::MAX, Box::new(|_| Ok(())), &budget);
        match work(&Game { ledger: Some(ledger.clone()), ..game.clone() }, &budget) {
            Err(limit) if limit.is_stop() => stored = serde_json::to_string(&*ledger.facts()).unwrap(),
            ended => return ended,
        }
        checks += rng.i64(1..=checks);
    }
}

fn compiled(files: &Files) -> Option<(Game, Loaded)> {
    let loaded = files.load().ok()?;
    let tuning = Tuning { eager: true, off: Method::Walk | Method::Dense | Method::Quotients, ..Tuning::default() };
    Some((Game::new(&loaded.scheme, Engine::Compiled(tuning), &Budget::unlimited()).ok()?, loaded))
}

#[test]
fn a_search_goes_on_from_its_facts() {
    let compare = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let files = match rng.u8(..5) {
            0 => Files::single(format!(
                "game g stones 1..{} move m(A, B): exists x in A: B = A - {{x}} and {{x - 1, x + {}}} intersect X <= A",
                rng.u8(8..30),
                rng.u8(1..3)
            )),
            1 => Files::single(super::tiny::game_on_a_graph(&mut rng, 13)),
            _ => random_game(rng.choice([Board::Piles, Board::Stones, Board::Heaps]).unwrap(), seed),
        };
        let Some((game, Loaded { start, .. })) = compiled(&files) else { return false };
        let play = if rng.bool() && game.scheme.stones().len() < 16 { Play::Misere } else { Play::Normal };
        let solve = |game: &Game, budget: &Budget| {
            let mut solution = Solution::default();
            solution.complete(game, &start, play, budget).map(|()| (solution.value, solution.winning_move))
        };
        let Ok(whole) = solve(&game, &Budget::unlimited()) else { return false };
        // With other facts in its table, a search may meet an error that it had passed by.
        in_pieces(&game, &mut rng, solve)
            .iter()
            .for_each(|resumed| assert_eq!(*resumed, whole, "seed {seed}\n{files}"));
        true
    };
    hunt(compare, 150, &[]);
}

#[test]
fn a_sequence_and_a_quotient_go_on_from_their_facts() {
    let compare = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let digits: Vec<u8> = (0..3).map(|_| rng.u8(..8)).collect();
        let more = rng.choice([
            "false",
            "false",
            "k > 5 and |H| = 1",
            "k in 3..80 and |H| <= 1",
            "k = 1 and |H| = 3",
            "k > 9 and |H| = 2",
        ]);
        let files = Files::single(format!(
            "game g heaps [9] move m(h, H): let k = h - sum(H): |H| <= 3 and (1 <= k <= 3 and bit({digits:?}[k], |H|) or {})",
            more.unwrap()
        ));
        let (game, Loaded { start, .. }) = compiled(&files).unwrap();
        let sequence = |game: &Game, budget: &Budget| {
            let mut sequence = Sequence::new(game, 0, 400, &Budget::unlimited());
            sequence.complete(game, budget)?;
            Ok((Vec::from_iter((0..=400).map(|size| sequence.value(size))), sequence.proved, sequence.max()))
        };
        assert_eq!(in_pieces(&game, &mut rng, sequence), sequence(&game, &Budget::unlimited()), "seed {seed}\n{files}");
        let quotient = |game: &Game, budget: &Budget| {
            let mut quotient = MisereQuotient::new(game, 40);
            let ended = quotient.complete(game, &start, Scope::Reachable, budget);
            // Whatever came first, what it has can be written.
            let spelt = format!("{:?}", quotient.spelt());
            ended.map(|()| spelt)
        };
        assert_eq!(in_pieces(&game, &mut rng, quotient), quotient(&game, &Budget::unlimited()), "seed {seed}\n{files}");
        true
    };
    hunt(compare, 25, &[]);
}
