//! Named parts, spawning heaps and cycles, through each command.

use cgl::{AnalyzeOptions, Limits, Play, Rules, Scope, Settings, SolveOptions, Value, Winner};
use serde_json::json;

use crate::{answer, failure, run};

#[test]
fn a_move_is_played_by_its_name_or_by_what_it_changes() {
    for typed in
        ["take with k = 2", "`take` with k=2", "take 2", "pile = 18, limit = 4", "set pile to 18 and set limit to 4"]
    {
        let played = run(&["play", "fibonacci_state"], &format!("{typed}\nhint\n")).stdout;
        assert!(played.contains("cgl moves") && played.contains("You can win"), "{typed}: {played}");
    }
    assert!(run(&["play", "fibonacci_state"], "take with k = 20\n").stdout.contains("No move from here has that name"));
    assert!(run(&["play", "fibonacci_state"], "take\n").stdout.contains("Several moves have that name"));
}

#[test]
fn a_name_in_json_has_its_clause_witnesses_and_summand() {
    let sum = "game g use \"nim\" use \"fibonacci_state\" sum [nim(sizes = [0]), fibonacci_state(n = 4)]";
    let name = &answer(&["solve", "-"], sum)["move_name"];
    assert_eq!(
        [&name["summands"], &name["clause"], &name["witnesses"]],
        [&json!([2]), &json!("take"), &json!({"k": 1})]
    );
}

#[test]
fn a_position_in_json_is_read_back() {
    let option = &answer(&["moves", "vertex_geography"], "")["moves"][0]["position"];
    assert_eq!(&answer(&["analyze", "vertex_geography", "--at", &option.to_string()], "")["start"]["position"], option);
}

#[test]
fn a_command_that_needs_a_finite_game_shows_a_cycle() {
    let wind_up = "../tests/games/wind_up.game";
    for command in [&["sequence"][..], &["quotient"], &["reduce"], &["compare", wind_up], &["table", "--genus"]] {
        assert_eq!(failure(&[command, &[wind_up]].concat(), ""), (2, "cycle".to_owned()), "{command:?}");
    }
}

#[test]
fn no_command_goes_round_a_cycle_that_is_not_declared() {
    let game = "game g state x <= 2 move m(A, B): B.x != A.x";
    let folder = tempfile::tempdir().expect("a folder");
    let [page, picture] = ["g.html", "g.svg"].map(|name| folder.path().join(name).display().to_string());
    let drawn = [["report", "-o", &page], ["graph", "-o", &picture], ["plot", "-o", &picture]];
    let plain = ["analyze", "table", "moves", "solve", "sequence", "quotient", "reduce"].map(|command| vec![command]);
    for command in plain.into_iter().chain(drawn.map(Vec::from)) {
        assert_eq!(failure(&[&command[..], &["-"]].concat(), game), (2, "cycle".to_owned()), "{command:?}");
    }
}

#[test]
fn a_sweep_counts_draws_and_keeps_one_discarded_move() {
    let swept = answer(&["sweep", "token", "--over", "root in 1..7"], "");
    assert_eq!([&swept["tally"]["normal_d"], &swept["tally"]["misere_d"]], [1, 6]);
    let game = "game g param n = 1 state x <= n, y <= 3 start y = 0 move m(A, B) changes x, y: B.x = A.x - 1 and B.y = A.y + 1";
    assert_eq!(answer(&["sweep", "-", "--over", "n in 1..6"], game)["warnings"][0]["code"], "discarded_move");
}

#[test]
fn a_discarded_move_is_found_far_from_the_start() {
    let game = "game g state x <= 30000, y <= 1 start y = 0
        move m(A, B) changes x, y: B.x = A.x - 1 and B.y = (if 100 <= A.x < 15000 then 2 else 0)";
    assert_eq!(answer(&["analyze", "-"], game)["warnings"][0]["code"], "discarded_move");
}

#[test]
fn check_counts_the_steps_that_a_measure_refuses() {
    let file = &answer(&["check", "../tests/diagnostics/warn_discarded_measure.game"], "")["files"][0];
    assert_eq!(file["refused_by_measure"], json!({"count": 3, "smallest": [[1], [3]]}));
}

#[test]
fn a_lost_heap_with_too_many_moves_to_list_is_still_played() {
    let game = "game g heaps [10 ^ 12, 10 ^ 12] move m(h, H): |H| <= 2 and 1 <= h - sum(H) <= 2";
    let file = tempfile::NamedTempFile::new().expect("a file");
    std::fs::write(&file, game).expect("it is written");
    let played = run(&["play", &file.path().display().to_string(), "--second"], "moves\n");
    assert!(
        played.status == 0 && played.stdout.contains("cgl moves") && played.stdout.contains("too many moves"),
        "{}",
        played.stderr
    );
}

/// A program that was written before there were draws must not take one for a win or a loss.
#[test]
fn the_library_gives_a_draw_only_to_a_caller_that_asks() -> Result<(), cgl::Error> {
    let limits = Limits::new();
    let game = Rules::bundled("token")?.bind_with(&Settings::new().at(Value::record([("at", 7)])), &limits)?;
    assert_eq!(game.solve(Play::Normal, &limits).err().as_ref().map(cgl::Error::code), Some("cycle"));
    assert_eq!(game.analyze(Scope::Reachable, &limits).err().as_ref().map(cgl::Error::code), Some("cycle"));
    assert_eq!(game.solve(SolveOptions::new().cycles(true), &limits)?.winner(), Winner::Nobody);
    assert_eq!(game.analyze(AnalyzeOptions::new().cycles(true), &limits)?.start().exits(), Some(Vec::new()));
    let row = Settings::new().param("board", Value::Text("XO".to_owned()));
    assert_eq!(
        Rules::bundled("impartial_clobber")?.bind_with(&row, &limits)?.solve(Play::Normal, &limits)?.grundy(),
        Some(1)
    );
    Ok(())
}
