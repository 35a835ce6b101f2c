//! Starts far beyond the sizes at which a rule was examined. What is known of smaller ones must not be trusted there.

use std::collections::BTreeMap;

use super::engines::hunt;
use super::rules::{Board, random_game};
use super::{Files, brief_budget};
use crate::analysis::Explanation;
use crate::base::budget::Budget;
use crate::base::mex::mex;
use crate::base::tuning::Tuning;
use crate::input::Loaded;
use crate::solve::{Engine, Game, Play, Solution};

/// A size at or beside a power of two, from 2³¹ to 2⁵⁹.
fn huge(rng: &mut fastrand::Rng) -> i64 {
    (1 << rng.choice([31, 32, 33, 54, 55, 55, 56, 57, 58, 59]).unwrap()) + rng.i64(-1..=1)
}

/// The rule lists the moves of a few heaps, so the values follow from the definition.
#[test]
fn a_rule_that_names_its_heaps_is_solved_at_any_size() {
    let compare = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut options: BTreeMap<i64, Vec<i64>> = (0..3).map(|size| (size, Vec::new())).collect();
        options.extend((0..4).map(|_| (huge(&mut rng), Vec::new())));
        let sizes: Vec<i64> = options.keys().copied().collect();
        let emptied_up_to = if rng.bool() { huge(&mut rng) } else { 0 };
        let mut clauses = vec![format!("|H| = 0 and h <= {emptied_up_to}")];
        for (&heap, own) in options.iter_mut().skip(1) {
            own.extend(sizes.iter().filter(|&&size| size < heap && rng.bool()));
            clauses.extend(own.iter().map(|size| format!("h = {heap} and |H| <= 1 and sum(H) = {size}")));
            own.extend((heap <= emptied_up_to).then_some(0));
        }
        let files = Files::single(format!("game g heaps [1] move m(h, H): {}", clauses.join(" or ")));
        let budget = Budget::unlimited();
        let scheme = files.load().unwrap().scheme;
        let game = Game::new(&scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
        for play in [Play::Normal, Play::Misere] {
            let mut values = BTreeMap::<i64, u32>::new();
            for (&heap, own) in &options {
                let is_won = own.is_empty() && play == Play::Misere;
                let value = if is_won { 1 } else { mex(own.iter().map(|size| values[size])) };
                values.insert(heap, if play == Play::Misere { value.min(1) } else { value });
                let start = scheme.heaps().unwrap().position(vec![heap]);
                let mut solution = Solution::default();
                solution.complete(&game, &start, play, &budget).unwrap();
                let context = format!("seed {seed}, {play:?} at {heap}\n{files}");
                assert_eq!(solution.value, Some(values[&heap]), "{context}");
                assert_eq!(
                    game.some_option(&start, &budget).map(|option| option.is_some()),
                    Ok(!own.is_empty()),
                    "{context}"
                );
                let mut winning = own
                    .iter()
                    .filter(|size| values[size] == 0)
                    .map(|&size| scheme.heaps().unwrap().position(vec![size]));
                assert!(
                    match solution.winning_move {
                        Some(to) => winning.any(|option| option == to),
                        None => winning.next().is_none(),
                    },
                    "{context}"
                );
            }
        }
        true
    };
    hunt(compare, 6, &[]);
}

/// Most are too large to solve. None may panic, and a move that is named must be one by the literal reading.
#[test]
fn a_random_rule_survives_a_huge_start() {
    let compare = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut files = random_game(if rng.bool() { Board::Heaps } else { Board::Piles }, seed);
        for text in files.0.values_mut() {
            let board = text.find("\nheaps [").or(text.find("\npiles [")).unwrap() + "\nheaps [".len();
            text.insert_str(board, &format!("{} + ", huge(&mut rng)));
        }
        let Ok(Loaded { scheme, start }) = files.load_within(&[], &brief_budget()) else { return false };
        let Ok(game) = Game::new(&scheme, Engine::Compiled(Tuning::default()), &brief_budget()) else { return false };
        let has_option = game.some_option(&start, &brief_budget()).map(|option| option.is_some());
        for play in [Play::Normal, Play::Misere] {
            let mut solution = Solution::default();
            solution.complete(&game, &start, play, &brief_budget()).ok();
            if let Some(to) = solution.winning_move {
                let explanation = Explanation::new(&scheme, &start, &to, &brief_budget());
                assert!(explanation.is_err() || explanation.is_ok_and(|it| it.is_legal()), "seed {seed}\n{files}");
                assert_ne!(has_option, Ok(false), "seed {seed}\n{files}");
            }
        }
        true
    };
    hunt(compare, 150, &[]);
}
