//! Input at each limit of the language works, and input past it is refused by name.

use crate::{answer, failure};

fn with_constant(declarations: &str) -> String {
    format!("game g piles [2] move m(A, B): true\n{declarations}")
}

fn refusal(declarations: &str) -> String {
    let (status, code) = failure(&["check", "-"], &with_constant(declarations));
    assert_eq!(status, 2, "{code}");
    code
}

#[test]
fn every_form_nests_200_deep_and_no_deeper() {
    let forms = [
        ("(", "1", ")"),
        ("|", "1", "|"),
        ("-", "1", ""),
        ("not ", "true", ""),
        ("let _ = 1: ", "1", ""),
        ("if false then 0 else ", "1", ""),
        ("exists _ in X1: ", "true", ""),
    ];
    for (open, inner, close) in forms {
        let nested =
            |depth: usize| format!("let X1 = 1..1 let k = {}{inner}{}", open.repeat(depth), close.repeat(depth));
        answer(&["check", "-"], &with_constant(&nested(200)));
        assert_eq!(refusal(&nested(201)), "too_deep", "{open}");
    }
}

#[test]
fn flat_chains_do_not_nest() {
    for (item, operator) in [
        ("-1", " + "),
        ("not false", " and "),
        ("true", " => "),
        ("1", " ^ "),
        ("1", " <= "),
        ("(let a = 1: a)", " * "),
    ] {
        answer(&["check", "-"], &with_constant(&format!("let k = {}", vec![item; 20_000].join(operator))));
    }
}

#[test]
fn a_rule_may_call_through_thousands_of_functions() {
    let chain = |length: usize| {
        let functions: String = (1..length).map(|at| format!("let f{at}(n) = f{}(n)\n", at - 1)).collect();
        format!("game g piles [3] let f0(n) = n\n{functions} move m(A, B): f{}(|A - B|) = 1", length - 1)
    };
    for engine in ["auto", "literal"] {
        assert_eq!(answer(&["analyze", "-", "--engine", engine], &chain(10_000))["counts"]["moves"], 3);
    }
    assert_eq!(failure(&["check", "-"], &chain(10_001)).1, "too_many_instances");
}

#[test]
fn what_is_too_large_is_refused_by_name() {
    assert_eq!(refusal(&format!("#{}", " ".repeat(4 << 20))), "file_too_large");
    assert_eq!(refusal("let k = sum(1..10 ^ 10)"), "too_many_steps");
    assert_eq!(refusal(&format!("let k = ({})", vec!["1"; 1000].join(", "))), "type_too_large");
    for expression in ["1..5000 cross 1..5000", "sorted(0..10 ^ 18)", "(0..10 ^ 18) - {7}", "subsets(1..10 ^ 9, 2)"] {
        assert_eq!(refusal(&format!("let k = {expression}")), "collection_too_large", "{expression}");
    }
    assert_eq!(failure(&["check", "nim.game", "-p", "sizes=[1 for _ in 1..65]"], "").1, "board_too_large");
}
