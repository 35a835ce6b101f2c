//! What worked in the first release, commit 03e5a0a, still works. These tests are never changed to suit new code.
//!
//! `tests/first_release/games` has the games that it bundled, and `answers.jsonl` the JSON that its program gave for
//! them, except for the longest tables. That release made no promise about which winning move `solve` names, or about
//! the sentences of `explain`. So a move may be any that its `analyze` listed, and of the plans only their number counts.

use std::panic::{RefUnwindSafe, UnwindSafe};

use cgl::{Analysis, Error, Game, Limits, Outcome, Play, Rules, Scope, Solution};
use serde_json::Value;

use crate::cases::matches;

fn answers() -> impl Iterator<Item = Value> {
    include_str!("../first_release/answers.jsonl").lines().map(|line| serde_json::from_str(line).expect("an answer"))
}

fn assert_is_given(answer: &Value, folder: &str) {
    let arguments: Vec<&str> = answer["args"].as_array().expect("a list").iter().filter_map(Value::as_str).collect();
    let run = crate::run_in(folder, &[&arguments[..], &["--format", "json"]].concat(), "");
    let given = serde_json::from_str(&run.stdout).expect("JSON");
    assert!(answer["exit"] == run.status && matches(&answer["expect"], &given), "{answer}\ngave {given}");
}

#[test]
fn its_files_give_every_field_and_value_that_they_gave() {
    answers().for_each(|answer| assert_is_given(&answer, "tests/first_release/games"));
}

/// An error is left out, because it names a line of the file.
#[test]
fn the_games_that_it_bundled_give_the_same_today() {
    answers().filter(|answer| answer["exit"] == 0).for_each(|answer| assert_is_given(&answer, "games"));
}

/// It uses every public item of that release with the types that it had, and matches its enums without a `_` arm.
#[test]
fn a_program_for_its_library_still_builds_and_runs() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    fn is_plain_data<T: Copy + std::fmt::Debug + Eq>() {}
    fn can_be_cloned<T: Clone>() {}
    fn can_be_shared<T: Send + Sync + std::fmt::Debug + Unpin + 'static>() {}
    fn survives_a_panic<T: UnwindSafe + RefUnwindSafe>() {}
    is_plain_data::<(Play, Scope, Outcome)>();
    can_be_cloned::<(Rules, Game, Solution, Error)>();
    can_be_shared::<(Rules, Game, Limits, Analysis, Solution, Error)>();
    survives_a_panic::<(Limits, Solution, Error)>();

    let limits: Limits = Limits::default().with_memory(1 << 30, || 0).with_threads(2);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/first_release/games/nim.game");
    let text = "game nim param sizes = [1] piles sizes move m(A, B): exists i in 1..3: A - B <= X[i] claim c: true";
    for rules in [Rules::parse(text)?, Rules::open(path)?, Rules::bundled("nim")?] {
        let game: Game = rules.bind(&[("sizes", "3, 4, 5")], &limits)?;
        let start: String = game.start();
        for scope in [Scope::Reachable, Scope::All] {
            let analysis: Analysis = game.analyze(scope, &limits)?;
            let values: (u64, u64) = (analysis.grundy(), analysis.misere_grundy());
            let claims: Vec<(&str, bool)> = analysis.claims().collect();
            let json: String = analysis.to_json();
            let name = match scope {
                Scope::Reachable => "reachable",
                Scope::All => "all",
            };
            assert!(values == (2, 2) && analysis.is_flat() && analysis.is_projective());
            assert!(claims.iter().all(|claim| claim.1) && json.contains(&format!(r#""scope":"{name}""#)));
        }
        for play in [Play::Normal, Play::Misere] {
            let solution: Solution = game.at(&start, &limits)?.solve(play, &limits)?;
            let grundy: Option<u64> = match play {
                Play::Normal => Some(2),
                Play::Misere => None,
            };
            let winning_move: Option<&str> = match solution.outcome() {
                Outcome::N => solution.winning_move(),
                Outcome::P => None,
            };
            // Bouton: the only winning move takes two from the first pile.
            assert_eq!((solution.grundy(), winning_move), (grundy, Some("[1, 4, 5]")));
            assert_eq!(solution, solution.clone());
        }
    }

    let stopped = Limits::new();
    let game = Rules::bundled("nim")?.bind(&[], &stopped)?;
    stopped.stop();
    let error: Error = game.solve(Play::Normal, &stopped).expect_err("it was stopped");
    let code: &str = error.code();
    assert!(code == "interrupted" && error.is_limit() && !error.to_string().is_empty());
    Ok(())
}
