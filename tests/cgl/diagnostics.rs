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
