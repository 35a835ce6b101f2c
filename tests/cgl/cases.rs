//! The conformance cases in `tests/cases.jsonl`: a command line, its status, and part of its JSON.
//! Their games are in `tests/games`, which is never reworded, so it also shows that old files keep working.
//!
//! Small answers there come from brute force on the definitions. Larger ones are published: Kayles,
//! Dawson's chess, Grundy's game and three-row Chomp are OEIS A002186, A002187, A002188 and A069001;
//! Cram's values are from MCGS and from Piotr Beling's impartial-games, and its counts of positions
//! from Martin Schneider's juvavum; misère Grundy's game is from Conway's On Numbers and Games.
//! Node Kayles on 3 × n is OEIS A316632, and on larger grids from the data of yuzhouren2000/nodekayles.
//! The octal periods are from Tomek Czajka's tables, and the genus and misère quotients from Aaron Siegel's
//! CGSuite and MisereSolver, and from Plambeck and Siegel. The partizan values are pycgt's.

use serde_json::Value;

/// Whether `got` has all that `want` lists. For a list, `{"#": n, "where": part}` counts the items
/// that match, and `{"@": {index: part}}` picks some. `{"any": values}` allows each of those.
pub fn matches(want: &Value, got: &Value) -> bool {
    match (want, got) {
        (Value::Object(want), _) if want.contains_key("any") => {
            want["any"].as_array().is_some_and(|any| any.contains(got))
        }
        (Value::Object(want), Value::Array(items)) if want.contains_key("#") => {
            want["#"] == items.iter().filter(|item| want.get("where").is_none_or(|part| matches(part, item))).count()
        }
        (Value::Object(want), Value::Array(items)) => {
            want["@"].as_object().expect("indices").iter().all(|(index, part)| {
                items.get(index.parse::<usize>().expect("an index")).is_some_and(|item| matches(part, item))
            })
        }
        (Value::Object(want), Value::Object(got)) => {
            want.iter().all(|(key, part)| got.get(key).is_some_and(|got| matches(part, got)))
        }
        (Value::Array(want), Value::Array(got)) => {
            want.len() == got.len() && want.iter().zip(got).all(|(want, got)| matches(want, got))
        }
        _ => want == got,
    }
}

fn run_group(group: &str) {
    let cases = include_str!("../cases.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).expect("a case"));
    let cases: Vec<Value> = cases.filter(|case| case["group"] == group).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let arguments: Vec<&str> =
            case["args"].as_array().expect("arguments").iter().filter_map(Value::as_str).collect();
        let run = crate::run_in(
            "tests/games",
            &[&arguments[..], &["--format", "json"]].concat(),
            case["stdin"].as_str().unwrap_or_default(),
        );
        let status = run.status;
        let got = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{case}\n{}", run.stderr));
        let allowed =
            case["exit"].as_array().cloned().unwrap_or_else(|| vec![case["exit"].as_i64().unwrap_or(0).into()]);
        assert!(allowed.contains(&status.into()) && matches(&case["expect"], &got), "{case}\ngave {status}: {got}");
    }
}

#[test]
fn language() {
    run_group("language");
}

#[test]
fn errors() {
    run_group("errors");
}

#[test]
fn limits() {
    run_group("limits");
}

#[test]
fn scale() {
    run_group("scale");
}

#[test]
fn papers() {
    run_group("papers");
}

#[test]
fn solve() {
    run_group("solve");
}

#[test]
fn misere() {
    run_group("misere");
}

#[test]
fn teaching() {
    run_group("teaching");
}

#[test]
fn faults() {
    run_group("faults");
}

#[test]
fn state() {
    run_group("state");
}

#[test]
fn discards() {
    run_group("discards");
}

#[test]
fn loopy() {
    run_group("loopy");
}

#[test]
fn partizan() {
    run_group("partizan");
}
