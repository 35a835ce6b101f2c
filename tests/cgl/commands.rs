//! What is common to all commands: arguments, formats and exit statuses.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::{answer, failure, json, run};

#[test]
fn every_printed_position_reads_back() {
    let games = [
        ("nim.game", ""),
        ("lasker.game", ""),
        ("chomp.game", ""),
        ("subset_takeaway.game", ""),
        ("kayles_pair.game", ""),
        ("-", "game g stones {(-1, {2}), (1, {})} move m(A, B): true"),
        ("-", "game g use \"nim.game\" sum [nim(sizes = [2])]"),
        ("-", "game g use \"cram.game\" use \"nim.game\" sum [cram(rows = 1), nim(sizes = [1, 1])]"),
    ];
    for (game, stdin) in games {
        let listed = answer(&["moves", game], stdin);
        let table = run(&["moves", game, "--format", "csv"], stdin).stdout;
        let texts =
            csv::Reader::from_reader(table.as_bytes()).into_records().map(|row| row.expect("a row")[0].to_owned());
        for (one, text) in listed["moves"].as_array().expect("moves").iter().zip(texts).take(4) {
            for written in [one["position"].to_string(), text] {
                let start = &answer(&["analyze", game, "--no-claims", "--at", &written], stdin)["start"];
                assert_eq!(
                    (&start["position"], &start["grundy"]),
                    (&one["position"], &one["grundy"]),
                    "{game} at {written}"
                );
            }
        }
    }
}

#[test]
fn brackets_may_be_left_out_of_a_parameter() {
    let params = |game, param| answer(&["analyze", game, "--no-claims", "-p", param], "")["params"].clone();
    assert_eq!(params("nim.game", "sizes=5")["sizes"], json!([5]));
    assert_eq!(params("subtraction.game", "allowed=3, 1")["allowed"], json!([1, 3]));
    assert_eq!(params("cardinality.game", "steps=(2,1)")["steps"], json!([[2, 1]]));
    assert_eq!(params("turning_turtles.game", "heads=n - 1..n")["heads"], json!([6, 7]));
}

#[test]
fn a_claim_may_ask_about_positions_outside_the_scope() {
    assert_eq!(answer(&["analyze", "dawson.game", "--at", "{1}"], "")["claims"][0]["holds"], true);
    assert_eq!(
        answer(&["eval", "octal.game", "-p", "n=2", "[grundy(A), grundy([0, 4, 11])]"], "")["value"],
        json!([2, 7])
    );
}

#[test]
fn a_later_clauses_error_only_leaves_that_clause_out() {
    let file = "game g piles [2] move any(A, B): true move ratio(A, B): |A| / |B| = 2";
    let moves = &answer(&["moves", "-"], file)["moves"];
    assert_eq!((&moves[0]["rules"], &moves[1]["rules"]), (&json!(["any"]), &json!(["any", "ratio"])));
}

#[test]
fn an_error_outranks_a_failed_claim_which_outranks_a_limit() {
    let file = "game g piles [2] move m(A, B): true claim wrong: false";
    assert_eq!(json(&["analyze", "-"], file).0, 1);
    assert_eq!(json(&["analyze", "-"], &format!("{file} claim faulty: 1 / 0 = 0")).0, 2);
    let endless = format!("{file} claim endless: forall k in 0..10 ^ 18: k >= 0");
    let (status, result) = json(&["analyze", "-", "--timeout", "0.5"], &endless);
    assert_eq!((status, &result["claims"][1]["holds"], &result["start"]["grundy"]), (1, &json!(null), &json!(2)));
    assert_eq!(result["errors"][0]["code"], "timeout");
}

#[test]
fn check_without_claims_explores_nothing() {
    assert_eq!(
        answer(&["check", "cram.game", "-p", "rows=30", "-p", "columns=30", "--no-claims"], "")["files"][0]["claims"],
        json!([])
    );
}

#[test]
fn the_text_says_why_the_two_scopes_have_different_verdicts() {
    let steps = "steps=(2, 0), (2, 1), (1, 0), (3, 2), (4, 3), (4, 2), (4, 0), (5, 0)";
    let text = run(&["analyze", "cardinality.game", "-p", steps, "--all"], "").stdout;
    assert!(text.contains("is not flat") && text.contains("On the reachable positions alone it is flat"), "{text}");
}

#[test]
fn a_faulty_command_line_is_an_error_in_json_too() {
    assert_eq!(failure(&["analyze", "nim.game", "--timeout", "soon"], ""), (2, "usage".to_owned()));
    assert_eq!(failure(&["table", "nim.game", "--where", "grundy(A)"], ""), (2, "type_mismatch".to_owned()));
    assert_eq!(failure(&["analyze", "."], ""), (2, "unreadable_file".to_owned()));
    assert_eq!(run(&["analyze", "nim.game", "--format", "csv"], "").status, 2);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for format in ["text", "json", "csv"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cgl"));
        command.args(["table", "games/nim.game", "-p", "sizes=30,30,30", "--format", format]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("cgl starts");
        drop(child.stdout.take());
        let output = child.wait_with_output().expect("cgl ends");
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{format}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_an_error() {
    let full = std::fs::File::create("/dev/full").expect("Linux has it");
    let output = Command::new(env!("CARGO_BIN_EXE_cgl"))
        .args(["analyze", "games/nim.game"])
        .stdout(full)
        .output()
        .expect("cgl runs");
    assert_eq!(output.status.code(), Some(2));
}
