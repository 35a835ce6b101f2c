//! `explain`, `play`, the tutorial's files and the exercises.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::{answer, failure, json, run};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_refusal_names_what_stood_in_the_way() {
    let steps = [
        ("wythoff.game", "4,6", "4,6", "board", "Nothing changes"),
        ("wythoff.game", "4,6", "5,0", "board", "Pile 1 grows from 4 to 5"),
        ("kayles.game", "1,2", "1,3", "board", "The stone 3 is not there"),
        ("octal.game", "5,4", "3,3", "board", "The heaps [5, 4] are all gone"),
        ("octal.game", "5", "3,3", "board", "more stones"),
        ("kayles_pair.game", "({1}, {1})", "({}, {})", "board", "Summands 1 and 2 both change"),
        ("chocolate.game", "3,7", "0,7", "position", "`position` clause"),
        ("turning_turtles.game", "2,3", "2,4", "measure", "this is 12 before, and 20 after"),
        ("maya.game", "3,5,8,13", "3,5,8,8", "move", "is [3, 5, 8, 8]"),
        ("chomp.game", "X", "X - {(2, 2), (3, 3)}", "move", "the nearest is"),
    ];
    for (game, from, to, refused_by, words) in steps {
        let arguments = ["explain", game, "--at", from, "--to", to];
        assert_eq!(answer(&arguments, "")["refused_by"], refused_by, "{arguments:?}");
        assert!(run(&arguments, "").stdout.contains(words), "{arguments:?}");
    }
    assert_eq!(failure(&["explain", "wythoff.game", "--to", "99,0"], ""), (2, "outside_board".to_owned()));
}

#[test]
fn only_an_error_before_the_allowing_clause_counts() {
    let explain = ["explain", "-", "--to", "0"];
    assert_eq!(
        answer(&explain, "game g piles [3] move a(A, B): true move b(A, B): 1 / |B| = 1")["rules"],
        json!(["a"])
    );
    assert_eq!(
        failure(&explain, "game g piles [3] move b(A, B): 1 / |B| = 1 move a(A, B): true"),
        (2, "division_by_zero".to_owned())
    );
}

#[test]
fn the_plan_points_at_what_slows_it() {
    let obstacles = |rule: &str| answer(&["explain", "-"], &format!("game g\n{rule}"))["plans"][0]["obstacles"].clone();
    assert_eq!(obstacles("piles [9, 9] move m(A, B): A[1] = B[1] or A[2] = B[2]"), json!([]));
    assert_eq!(obstacles("piles [99]\nmove m(A, B):\n2 * |A - B| <= |A|")[0]["line"], 4);
    assert_eq!(obstacles("stones 1..40 move m(A, B): |A - B| = 1 and\n|A| mod 5 != 2")[0]["line"], 3);
    assert!(obstacles("heaps [9] move m(h, H): sum(H) = h - 1").to_string().contains("|H| <= 2"));
}

/// Bouton: Nim from 3, 4, 5 is won for the first player in both ways of playing.
#[test]
fn whoever_has_the_won_position_wins() {
    for misere in [&[][..], &["--misere"]] {
        let play = |side: &[&str], input: &str| {
            run(&[&["play", "nim.game", "-p", "sizes=3,4,5"], misere, side].concat(), &input.repeat(12))
        };
        assert!(play(&[], "hint\nyes\n").stdout.ends_with("You win.\n"));
        assert!(play(&["--second"], "take 1 from 1\ntake 1 from 2\ntake 1 from 3\n").stdout.ends_with("cgl wins.\n"));
    }
}

/// Whatever `moves` lists can be typed back, on every board.
#[test]
fn a_listed_move_is_understood() {
    for game in [
        "wythoff",
        "cram",
        "octal",
        "turning_turtles",
        "fibonacci_nim",
        "flat_mixture",
        "subset_takeaway",
        "kayles_pair",
    ] {
        let game = format!("{game}.game");
        let listing = run(&["play", &game], "moves\n").stdout;
        let moves: Vec<&str> = listing.lines().skip_while(|line| !line.ends_with("> moves")).skip(1).take(3).collect();
        for typed in moves {
            let reply = run(&["play", &game], typed).stdout;
            assert!(reply.contains("cgl moves") || reply.contains("cgl has no move"), "{reply}");
        }
    }
}

#[test]
fn a_mistake_asks_again_and_undo_goes_back() {
    let input =
        format!("undo\n)(\n\u{1b}\ntake 99 from 1\ntake 1 from 0\n{}\n1,1\n4,7\nundo\nhint\n", "9".repeat(100_000));
    let played = run(&["play", "wythoff.game", "--at", "5,7"], &input);
    assert_eq!(
        (played.status, played.stdout.matches("Sorry").count(), played.stdout.matches("pile 1  5").count()),
        (0, 5, 2)
    );
    assert!(played.stdout.contains("`both_piles` does not allow it") && !played.stdout.contains('\u{1b}'));
}

#[test]
fn each_starter_is_marked_wrong_and_each_answer_keeps_its_theorem() {
    let answers: Vec<_> = root()
        .join("exercises/answers")
        .read_dir()
        .expect("a folder")
        .map(|entry| entry.expect("an entry").path())
        .collect();
    assert_eq!(answers.len(), 10);
    for path in answers {
        let model = path.display().to_string();
        let starter = root().join("exercises").join(path.file_name().expect("a name"));
        let (status, marked) = json(&["compare", &starter.display().to_string(), &model, "--same-moves"], "");
        assert_eq!((status, &marked["difference"]["only_in"]), (1, &json!(2)), "{model}");
        assert_eq!(answer(&["check", &model], "")["files"][0]["claims"][0]["holds"], true, "{model}");
        // The starter is the answer without its rule, so that filling it in is enough.
        let [model_text, starter] = [&path, &starter].map(|path| std::fs::read_to_string(path).expect("a file"));
        let filled = starter.replace(
            " false",
            model_text.split_once("\nmove").and_then(|rule| rule.1.split_once(':')).expect("a rule").1,
        );
        assert_eq!(answer(&["compare", "-", &model, "--same-moves"], &filled)["same_moves"], true, "{model}");
    }
}

/// Two single stones give the same game whether or not they must be taken in order.
#[test]
fn an_equivalent_game_with_other_moves_is_marked_wrong() {
    let file = "game g piles [1, 1] move m(A, B): counts(A - B) = [|A[1]|, 1 - |A[1]|]";
    let games = ["compare", "-", "nim.game", "-p", "sizes=1,1"];
    assert_eq!((json(&games, file).0, json(&[&games[..], &["--same-moves"]].concat(), file).0), (0, 1));
}

#[test]
fn the_tutorial_shows_its_files_as_they_are() {
    let tutorial = std::fs::read_to_string(root().join("docs/tutorial.md")).expect("a file");
    let shown: Vec<_> =
        tutorial.split("](tutorial/").skip(1).filter_map(|rest| rest.split_once("):\n\n```text\n")).collect();
    assert!(shown.len() >= 6);
    for (name, rest) in shown {
        assert_eq!(
            rest.split("```").next(),
            std::fs::read_to_string(root().join("docs/tutorial").join(name)).ok().as_deref()
        );
    }
}

#[test]
fn the_time_that_a_player_takes_is_no_limit() {
    let mut command = std::process::Command::new(assert_cmd::cargo::cargo_bin!("cgl"));
    command.args(["play", "nim", "--timeout", "1"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.spawn().expect("cgl starts");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    child.stdin.take().expect("a pipe").write_all(b"hint\n").expect("it reads");
    assert!(child.wait().expect("it ends").success());
}

#[test]
fn the_nearest_choice_is_found_through_nested_quantifiers() {
    let file =
        "game g stones 1..4 move m(A, B): exists x in A: exists y in A where y > x: A - B = {x, y} and x + y = 5";
    assert!(run(&["explain", "-", "--to", "1,2"], file).stdout.contains("this is 7"));
}

#[test]
fn the_empty_set_is_compared_with_stones_on_either_side() {
    for equation in ["{} = B", "B = {}"] {
        let file = format!("game g piles [3] move m(A, B): exists k in 1..2: {equation} and k = 1");
        assert_eq!(answer(&["explain", "-", "--to", "1"], &file)["legal"], false);
    }
}

#[test]
fn the_number_of_a_pile_is_never_taken_for_the_amount() {
    let played = run(&["play", "wythoff.game", "--at", "5,7"], "take from pile 2 1 stone\n");
    assert_eq!(played.stdout.matches("Sorry").count(), 1);
}

#[test]
fn a_typed_move_changes_only_what_it_names() {
    let folder = crate::files::Folder::new();
    folder.write(
        "g.game",
        "game g param k = 1 state pile <= 9, k <= 5 move m(A, B) changes pile: B.pile < A.pile + k - 1",
    );
    let file = folder.path("g.game");
    let said = crate::run(&["play", &file.to_string_lossy(), "--at", "pile = 5, k = 2"], "pile = k\n").stdout;
    assert!(said.contains("cgl wins") && !said.contains("k = 5"), "{said}");
    let said = crate::run(&["play", "octal", "--at", "2,1"], "replace 2\n").stdout;
    assert!(!said.contains("cgl moves"), "{said}");
}

#[test]
fn a_summand_is_explained_if_its_parameters_give_it_new_obstacles() {
    let folder = crate::files::Folder::new();
    let rule = "move m(A, B): |A - B| <= 2 and (k = 1 or (|A[1]| * |B[2]|) mod 3 = 0)";
    folder.write("one.game", format!("game one param k = 1 param n = 30 piles [n, 30] {rule}"));
    folder.write("sum.game", r#"game s use "one.game" sum [one(), one(n = 31), one(k = 2)]"#);
    let said = folder.run(&["explain", "sum.game"]).stdout;
    assert!(said.contains("── one(k = 2") && !said.contains("n = 31"), "{said}");
}
