//! Each file in `tests/diagnostics/` is one mistake, and its snapshot is what the author sees.

#[test]
fn each_mistake_has_its_message() {
    insta::glob!("../diagnostics", "*.game", |path| {
        let name = path.file_name().and_then(|name| name.to_str()).expect("a plain name");
        let run = crate::run_in("tests/diagnostics", &["check", name], "");
        let expected = if name.starts_with("warn_") {
            0
        } else if name.starts_with("claim_fails") {
            1
        } else {
            2
        };
        assert_eq!(run.status, expected, "{name}");
        let reports =
            run.stderr.lines().filter(|line| line.starts_with("error[") || line.starts_with("warning[")).count();
        assert!(
            reports > 0
                && run.stderr.matches("help: ").count() == reports
                && run.stderr.matches("╭─[").count() >= reports,
            "{name}"
        );
        insta::with_settings!({ snapshot_path => "../diagnostics/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("check", run.stderr.trim());
        });
    });
}

#[test]
fn the_bundled_games_draw_no_warning() {
    for game in crate::games::files() {
        let run = crate::run(&["check", &game], "");
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{game}");
    }
}

#[test]
fn a_terminal_never_receives_a_files_control_characters() {
    for text in
        ["game g \"\u{1b}[2J\" piles [1] move m(A, B): true", "game g # \u{1b}[2J\npiles [1] move m(A, B): \u{1b}"]
    {
        let run = crate::run(&["analyze", "-"], text);
        assert!(!(run.stdout + &run.stderr).contains('\u{1b}'));
    }
}

fn warning_codes(command: &[&str], game: &str) -> Vec<String> {
    let answer = crate::answer(&[command, &["-"]].concat(), &format!("game g {game}"));
    let warnings = answer["warnings"].as_array().expect("a list");
    warnings.iter().map(|warning| warning["code"].as_str().expect("a code").to_owned()).collect()
}

#[test]
fn a_forgotten_measure_gets_one_warning_in_any_usual_wording() {
    let on_stones = |rule: &str| {
        let functions = "let _flip(S, T) = (S - T) union (T - S) let _take(S, T) = S - T";
        format!("stones 1..6 {functions} move m(A, B): exists x in A, y in 1..x: B = {rule}")
    };
    let on_piles = |rule: &str| format!("piles [9, 9, 9] start [2, 1, 2] move m(A, B): {rule}");
    let growing = [
        on_stones("(A - {x, y}) union ({x, y} - A)"),
        on_stones("_flip(A, {x, y})"),
        on_stones("((A - {x}) union {y}) - {1}"),
        on_stones("if y = 1 then A - {x} else (A - {x}) union {y}"),
        on_piles(
            "exists i, k in 1..3: counts(B) = [counts(A)[j] + (if j = i then -k else if j = i - 1 then k else 0) for j in 1..3]",
        ),
        on_piles("|B[1]| = |A[1]| - 2 and |B[2]| = |A[2]| + 1 and B[3] = A[3]"),
    ];
    let shrinking = [
        on_stones("A - ({x} union {y})"),
        on_stones("_take(A, {x} union {y})"),
        on_stones("if y = 1 then A - {x} else {}"),
        on_stones("(A - (y..x)) union (A intersect {y})"),
        on_stones("A intersect ({y} union (A - {x}))"),
        on_piles("|A| - |B| = 2"),
        on_piles("|B[1]| = 1"),
        on_piles("exists k in 0..3: |B[1]| = k * k and B[2] = A[2] and B[3] = A[3]"),
        on_piles("|A[1]| - |B[1]| = |A[2]| - |B[2]| and B[3] = A[3]"),
    ];
    for (games, expected) in [(&growing[..], 1), (&shrinking[..], 0)] {
        for game in games {
            let codes = warning_codes(&["solve"], game);
            assert_eq!(codes.iter().filter(|code| *code == "asks_for_growth").count(), expected, "{game}");
        }
    }
}

#[test]
fn a_list_that_loses_the_last_stones_of_a_large_heap_gets_a_warning() {
    for rule in ["H = [h - 8]", "H = [h - 40]", "h > 9 and H = [1, h - 9]"] {
        for (command, start) in [(&["solve"][..], 50), (&["sequence", "--to", "50"], 1)] {
            let codes = warning_codes(command, &format!("heaps [{start}] move m(h, H): {rule}"));
            assert_eq!(codes, ["unmatched_heaps"], "{command:?} {rule}");
        }
    }
    assert!(warning_codes(&["solve"], "heaps [50] move m(h, H): H = [h - 8] or h = 8 and H = []").is_empty());
}

#[test]
fn explain_does_not_offer_into_for_a_heap_that_grows() {
    let explained = crate::run(&["explain", "-", "--to", "8"], "game g heaps [7] move m(h, H): |H| = 1").stdout;
    assert!(explained.contains("must be smaller") && !explained.contains("into"), "{explained}");
}
