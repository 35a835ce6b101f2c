//! `solve` and `sequence` on sizes that cannot be listed, and their formats.

use serde_json::json;

use crate::{answer, failure, json, run};

/// Kayles has period 12 from 71, so 10¹² has the value of 76, and any heap that of one below 84.
#[test]
fn the_move_from_a_huge_heap_wins() {
    let result = answer(&["solve", "octal.game", "--at", "10 ^ 12, 5"], "");
    let small = answer(&["sequence", "octal.game", "--to", "83"], "")["values"].clone();
    let value = |heap: u64| small[if heap < 72 { heap } else { 72 + heap % 12 } as usize].as_u64().expect("a value");
    let heaps: Vec<u64> = serde_json::from_value(result["move"].clone()).expect("a move");
    assert_eq!((&result["grundy"], heaps.iter().fold(0, |sum, &heap| sum ^ value(heap))), (&json!(1 ^ 4), 0));
    assert!((1_000_000_000_003..=1_000_000_000_004).contains(&heaps.iter().sum::<u64>()));
}

/// With one amount to take, the value is the parity of the number of moves. Division is checked by recursion.
#[test]
fn a_huge_heap_with_few_moves_needs_no_sequence() {
    let solve = |file: &str| crate::bare_answer(&["solve", "-", "--max-memory", "64M"], file);
    let subtraction = solve("game g piles [10 ^ 12] move m(A, B): |A - B| = 3 * 10 ^ 11");
    assert_eq!([&subtraction["grundy"], &subtraction["move"]], [&json!(1), &json!([700_000_000_000u64])]);
    fn value(heap: u64) -> u64 {
        let options = if heap == 0 { vec![] } else { vec![value(heap / 7), value(heap / 30)] };
        (0..).find(|value| !options.contains(value)).expect("a mex")
    }
    for heap in (9..=15).map(|exponent| 10u64.pow(exponent)) {
        let division = format!("game g heaps [{heap}] move m(h, H): |H| <= 1 and sum(H) in {{h / 7, h / 30}}");
        assert_eq!(solve(&division)["grundy"], value(heap));
    }
}

/// The rule is a code on every size that is examined, and the start alone has one more move.
#[test]
fn few_moves_are_not_read_from_a_code_past_its_examination() {
    let rule = "|A - B| = 2 ^ 50 or |A| >= 2 ^ 59 and |B| = 0";
    assert_eq!(answer(&["solve", "-"], &format!("game g piles [2 ^ 59] move m(A, B): {rule}"))["grundy"], 2);
    let rule = "|H| <= 1 and (h - sum(H) = 2 ^ 50 or h >= 2 ^ 59 and |H| = 0)";
    assert_eq!(answer(&["solve", "-"], &format!("game g heaps [2 ^ 59] move m(h, H): {rule}"))["grundy"], 2);
}

#[test]
fn a_thousands_separator_in_an_argument_is_pointed_out() {
    for arguments in [["--at", "1,000"], ["--at", "[2,050]"], ["-p", "digits=7,007"]] {
        let said = run(&[&["solve", "octal.game"], &arguments[..]].concat(), "").stderr;
        assert_eq!(said.matches("warning[thousands_separator]").count(), 1, "{said}");
    }
    assert_eq!(run(&["solve", "octal.game", "--at", "1,100,7"], "").stderr, "");
}

/// Bouton's rules for Nim, normal and misère.
#[test]
fn piles_that_no_move_joins_are_solved_apart() {
    assert_eq!(
        answer(&["solve", "nim.game", "-p", "sizes=100000,200000,300000"], "")["grundy"],
        100_000 ^ 200_000 ^ 300_000
    );
    let misere = crate::bare_answer(&["solve", "nim.game", "-p", "sizes=1,1,3000,1,1", "--misere"], "");
    assert_eq!(
        [&misere["grundy"], &misere["outcome"], &misere["move"]],
        [&json!(null), &json!("N"), &json!([1, 1, 1, 1, 1])]
    );
}

#[test]
fn a_line_of_play_may_be_a_million_moves_long() {
    let file = "game g piles [1000000, 1] move m(A, B): counts(A - B) = [1, 0] or counts(A) = [0, 1] measure(A): |A|";
    assert_eq!(answer(&["solve", "-", "--misere"], file)["outcome"], "P");
}

#[test]
fn where_analyze_has_no_room_it_points_to_solve_which_has() {
    let game = ["cram.game", "-p", "rows=5", "-p", "columns=5", "--max-memory", "4M"];
    let (status, result) = json(&[&["analyze"], &game[..]].concat(), "");
    assert!(status == 3 && result["errors"][0]["help"].as_str().is_some_and(|help| help.contains("`cgl solve`")));
    assert_eq!(answer(&[&["solve"], &game[..]].concat(), "")["grundy"], 0);
}

#[test]
fn a_size_that_is_no_position_has_no_value() {
    let file = "game g piles [3] position(A): |A| != 1 move m(A, B): true";
    assert_eq!(answer(&["sequence", "-", "--to", "9"], file)["values"], json!([0, null, 1, 2]));
    assert_eq!(run(&["sequence", "-", "--format", "bfile"], file).stdout, "0 0\n2 1\n3 2\n");
    assert_eq!(run(&["sequence", "-", "--format", "csv"], file).stdout, "size,grundy\n0,0\n1,\n2,1\n3,2\n");
    assert_eq!(failure(&["sequence", "kayles.game"], ""), (2, "no_sequence".to_owned()));
}

/// Lasker's Nim has G(n + 4) = G(n) + 4 from n = 1.
#[test]
fn a_period_that_is_only_observed_is_kept_apart() {
    let result = answer(&["sequence", "lasker.game", "--to", "100", "--summary"], "");
    assert_eq!(
        (&result["period"], &result["observed"]),
        (&json!(null), &json!({"period": 4, "preperiod": 1, "saltus": 4}))
    );
}

#[test]
fn after_a_limit_the_values_so_far_are_given() {
    let (status, result) = json(&["sequence", "grundys.game", "--to", "10^9", "--timeout", "0.5"], "");
    assert_eq!((status, &result["max"], &result["values"][13]), (3, &json!(null), &json!(3)));
}

#[test]
fn a_lost_move_to_no_heap_is_pointed_out_once_by_each_command() {
    for command in ["solve", "sequence", "table", "moves", "analyze"] {
        let stderr = run(&[command, "-"], "game g heaps [5] move m(h, H): H = [h - 1]").stderr;
        assert_eq!(stderr.matches("unmatched_heaps").count(), 1, "{command}: {stderr}");
    }
}

/// Heaps of 8, 6, 4, 2 and 0 have the values 0, 1, 0, 1 and 0.
#[test]
fn an_error_at_a_heap_out_of_reach_stops_nothing() {
    let file = "game g heaps [8] move t(h, H): |H| <= 1 and sum(H) = h - 2 and 6 / (h - 3) != 100";
    assert_eq!(answer(&["solve", "-"], file)["grundy"], 0);
    assert_eq!(failure(&["solve", "-", "--at", "7"], file), (2, "division_by_zero".to_owned()));
    let folder = tempfile::tempdir().expect("a folder");
    let page = folder.path().join("g.html").display().to_string();
    assert_eq!(run(&["report", "-", "-o", &page], file).status, 0);
    assert_eq!(run(&["report", "-", "-o", &page, "--at", "7"], file).status, 2);
}

/// In each, the start has no move, though every smaller pile has one. So no period may be taken from those.
#[test]
fn an_exception_at_a_huge_pile_is_not_hidden_by_a_period() {
    let conditions = [
        "A != X".to_owned(),
        "X - A != {}".to_owned(),
        "forall (_, a) in [({i}, 0) for i in 1..70] + [({0}, 2 ^ 59 + 1)]: |A| != a".to_owned(),
        format!("|A| - 1{} != 0", " - 2 ^ 49".repeat(1024)),
    ];
    for condition in conditions {
        let file = format!("game g piles [2 ^ 59 + 1] move m(A, B): |A - B| = 1 and ({condition})");
        let (status, result) = json(&["solve", "-", "--timeout", "1"], &file);
        assert!(status == 3 || result["grundy"] == 0, "{condition}: {result}");
    }
    assert_eq!(answer(&["solve", "-"], "game g piles [10 ^ 18 + 1] move m(A, B): |A - B| = 1")["grundy"], 1);
}

#[test]
fn a_sum_or_product_overflows_in_the_literal_order() {
    let sum = "let x = if |A| > 3 then 2 ^ 61 else 0: sum([x, x, x, x, -x, -x, -x, -x]) = 0";
    for condition in [sum, "product({0, -2 ^ 40 - |A|, -2 ^ 41 - |A|}) = 0"] {
        let file = format!("game g piles [30, 30] move m(A, B): |A - B| = 1 and ({condition})");
        assert_eq!(failure(&["analyze", "-"], &file), (2, "overflow".to_owned()), "{condition}");
    }
}

#[test]
fn a_list_of_values_that_a_period_makes_endless_stops_at_the_timeout() {
    let (status, result) = json(&["sequence", "octal", "--to", "10^18", "--timeout", "0.3"], "");
    assert_eq!((status, result["errors"][0]["code"].as_str()), (3, Some("timeout")));
    assert!(result["period"].is_null() || result["values"][71 + 12] == result["values"][71]);
}

#[test]
fn a_period_that_there_was_no_room_to_look_for_is_a_limit() {
    let file = "game g heaps [5] move m(h, H): |H| <= 1 and h - sum(H) = 1 + h mod 2";
    let (status, result) = json(&["sequence", "-", "--to", "1000000", "--summary", "--max-memory", "16M"], file);
    assert!(status == 3 || result["observed"]["period"] == 4, "{result}");
}

/// Thirty equal summands cancel, and a sum is not flat if a summand is not.
#[test]
fn what_the_summands_tell_stands_when_the_sum_does_not_fit() {
    let file = r#"game s use "kayles" param k = 30 sum [kayles(n = 5) for _ in 1..k]"#;
    let tally = &json(&["sweep", "-", "--over", "k in {1, 30}"], file).1["tally"];
    assert_eq!([&tally["not_flat"], &tally["normal_p"], &tally["incomplete"]], [2, 1, 1]);
    let csv = run(&["sweep", "-", "--over", "k in {30}", "--format", "csv"], file).stdout;
    assert!(csv.ends_with("1,30,0,,P,,,false,false,,memory_limit\n"), "{csv}");
}

#[test]
fn a_partial_quotient_of_a_sum_states_no_total() {
    let file = r#"game q use "nim" use "kayles" sum [nim(sizes = [3]), kayles(n = 40)]"#;
    let text = run(&["quotient", "-", "--max-memory", "50M"], file).stdout;
    assert!(text.contains("stopped after 4 classes"), "{text}");
}

/// Any smaller pile may be left, so this is Nim.
#[test]
fn a_move_with_endless_witnesses_is_found_once() {
    let file = "game g piles [5] measure(A): |A| move m(A, B): exists k in 1..10 ^ 12: k >= |A - B|";
    assert_eq!(answer(&["analyze", "-", "--max-memory", "100M"], file)["start"]["grundy"], 5);
}

/// On a pile of 2,000 the first rule has no move below 1,001 stones, so the period of a smaller pile does not carry over.
#[test]
fn a_period_of_a_rule_that_uses_the_size_of_its_pile_is_warned_of() {
    for (condition, is_warned) in [("|X - A| < 1000", true), ("near(|A|)", true), ("most > 0", false)] {
        let game = format!(
            "game g param n = 300 param most = 2 piles [n] let near(size) = n - size < 1000
             move m(A, B): |A - B| <= most and {condition}"
        );
        let run = crate::run(&["sequence", "-", "--summary"], &game);
        assert!(run.stdout.contains("This is proved"), "{}", run.stdout);
        assert_eq!(run.stderr.contains("period_of_this_board"), is_warned, "{condition}");
    }
}
