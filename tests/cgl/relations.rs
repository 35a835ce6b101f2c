//! `compare`: how its arguments reach the two games, and what a map may be.

use serde_json::json;

use crate::{answer, failure, json};

#[test]
fn parameters_go_where_they_are_declared() {
    assert_eq!(
        answer(&["compare", "restricted_nim.game", "subtraction.game", "-p", "n=9", "-p", "allowed=1,2,3"], "")["isomorphic"],
        true
    );
    assert_eq!(json(&["compare", "kayles.game", "kayles.game", "-p", "n=1", "-P", "n=2"], "").1["same_grundy"], false);
    assert_eq!(failure(&["compare", "nim.game", "kayles.game", "-p", "k=1"], ""), (2, "unknown_parameter".to_owned()));
}

#[test]
fn stones_are_matched_by_name_on_boards_of_different_sizes() {
    let attempt = "game attempt stones 0..3 move m(A, B): |A - B| = 1";
    let difference = &json(&["compare", "-", "kayles.game"], attempt).1["difference"];
    assert_eq!(difference, &json!({"from": [1, 2], "to": [], "only_in": 2}));
}

#[test]
fn a_map_may_be_written_with_any_kind_of_position() {
    let swapped = r#"game g use "kayles.game" sum [kayles(n = 1), kayles(n = 5)]"#;
    let maps = [
        ["kayles_pair.game", "kayles_pair.game", "A"],
        ["kayles_pair.game", "-", "[summands(A)[2], summands(A)[1]]"],
        ["kayles.game", "kayles.game", "{6 - x for x in A}"],
        ["nim.game", "nim.game", "A"],
    ];
    for [first, second, map] in maps {
        assert_eq!(answer(&["compare", first, second, "--map", map], swapped)["map"]["isomorphism"], true, "{map}");
    }
}

#[test]
fn an_image_that_is_no_position_is_an_error() {
    let faults = [
        ["nim.game", "wythoff.game", "A", "bad_position"],
        ["kayles_pair.game", "chocolate_box.game", "A", "bad_position"],
        ["kayles.game", "kayles.game", "{x + 1 for x in A}", "outside_board"],
        ["set_nim.game", "chocolate.game", "A", "not_a_position"],
        ["nim.game", "kayles.game", "true", "outside_board"],
    ];
    for [first, second, map, code] in faults {
        assert_eq!(failure(&["compare", first, second, "--map", map], ""), (2, code.to_owned()), "{map}");
    }
}

#[test]
fn after_a_limit_the_answers_that_were_found_stand() {
    let (status, result) =
        json(&["compare", "wythoff.game", "wythoff.game", "-p", "a=300", "-p", "b=300", "--max-memory", "20M"], "");
    assert_eq!(
        (status, &result["same_grundy"], &result["equivalent"], &result["isomorphic"]),
        (3, &json!(true), &json!(null), &json!(null))
    );
}
