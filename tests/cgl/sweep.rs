//! `sweep`: its order, its shards, and rows that fail.

use serde_json::{Value, json};

use crate::{answer, failure, json, run};

fn column(result: &Value, pointer: &str) -> Value {
    result["rows"]
        .as_array()
        .expect("rows")
        .iter()
        .map(|row| row.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

#[test]
fn the_shards_together_are_the_whole() {
    let sweep = |more: &[&str]| {
        run(&[&["sweep", "wythoff.game", "--over", "a, b in 0..6 where a != 3", "--format", "csv"], more].concat(), "")
            .stdout
    };
    let whole = sweep(&["--threads", "1"]);
    assert_eq!((whole.lines().count(), &whole), (43, &sweep(&["--threads", "5"])));
    let shards = ["1/4", "2/4", "3/4", "4/4"].map(|shard| sweep(&["--shard", shard]));
    let mut rows: Vec<&str> = shards.iter().flat_map(|shard| shard.lines().skip(1)).collect();
    rows.sort_by_key(|row| row.split(',').next().and_then(|number| number.parse::<u32>().ok()));
    assert!(rows.into_iter().eq(whole.lines().skip(1)));
}

#[test]
fn a_row_that_fails_is_reported_and_the_rest_go_on() {
    let (status, result) =
        json(&["sweep", "wythoff.game", "-p", "b=a", "--over", "a in [1, -1, 100000, 2]", "--max-memory", "50M"], "");
    assert_eq!((status, column(&result, "/start/grundy")), (2, json!([2, null, null, 1])));
    assert_eq!(column(&result, "/errors/0/code"), json!([null, "negative", "memory_limit", null]));
    assert_eq!(result["tally"]["incomplete"], 2);
}

#[test]
fn a_claim_that_fails_in_one_row_sets_the_status() {
    let (status, result) =
        json(&["sweep", "-", "--over", "n in 1..3"], "game g param n = 1 piles [n] move m(A, B): true claim c: n != 2");
    assert_eq!((status, column(&result, "/claims/0/holds")), (1, json!([true, false, true])));
}

#[test]
fn binders_may_use_helpers_the_files_names_and_another_start() {
    let result =
        answer(&["sweep", "nim.game", "--over", "k in 1..|sizes|, sizes in {[k, 4]}", "--at", "sizes[1], 1"], "");
    assert_eq!(column(&result, "/start/grundy"), json!([1 ^ 1, 2 ^ 1, 3 ^ 1]));
}

#[test]
fn faulty_binders_are_refused_before_any_row() {
    let faults = [
        ("m in 1..3", "unknown_parameter"),
        ("n in {[1]}", "parameter_type"),
        ("n in 1..2, n in 1..3", "bad_parameter"),
        ("_ in 1..2", "bad_parameter"),
        ("", "expected_expression"),
    ];
    for (over, code) in faults {
        assert_eq!(failure(&["sweep", "kayles.game", "--over", over], ""), (2, code.to_owned()), "{over}");
    }
    assert_eq!(failure(&["sweep", "restricted_nim.game", "--over", "n in 1..2, a in 1..|X|"], "").1, "stale_name");
    let file = "game g param n = 1 param k = 1 param j = 1 piles [n, k, j] move m(A, B): true";
    assert_eq!(failure(&["sweep", "-", "-p", "k=n+1", "--over", "n in 1..3, j in {k}"], file).1, "stale_name");
    let file = "game g param a = 2 param b = a + 1 piles [a, b] move m(A, B): true";
    assert_eq!(failure(&["sweep", "-", "--over", "a in 5..6, b in b..b + 1"], file).1, "stale_name");
    assert_eq!(failure(&["sweep", "kayles.game", "--over", "n in 1..2", "-p", "n=1"], "").1, "bad_parameter");
    assert_eq!(failure(&["sweep", "kayles.game", "--over", "n in 1..2", "--shard", "0/2"], "").1, "usage");
}

#[test]
fn a_sweep_without_end_stops_at_the_timeout_with_whole_rows() {
    let (status, result) = json(&["sweep", "restricted_nim.game", "--over", "a in 2..10 ^ 15", "--timeout", "0.3"], "");
    assert_eq!((status, &result["errors"][0]["code"]), (3, &json!("timeout")));
    let rows = result["tally"]["rows"].as_u64().expect("a count");
    assert_eq!(column(&result, "/start/grundy"), (2..rows + 2).map(|a| 20 % a).collect::<Value>());
}

#[test]
fn a_parameter_never_takes_the_name_of_another_column() {
    let table = run(
        &["sweep", "-", "--over", "row in 5..5", "--format", "csv"],
        "game g param row = 1 piles [row] move m(A, B): true",
    );
    assert!(table.stdout.starts_with("row,params.row,grundy,"), "{}", table.stdout);
}
