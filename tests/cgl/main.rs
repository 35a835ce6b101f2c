//! Tests of the `cgl` command as a user runs it.

mod api;
mod audit;
mod budget;
mod cases;
mod checkpoints;
mod commands;
mod diagnostics;
mod encodings;
mod families;
mod figures;
mod files;
mod first_release;
mod games;
mod graph_files;
mod guess;
mod language;
mod layers;
mod limits;
mod lsp;
mod misere;
mod partizan;
mod pictures;
mod provenance;
mod relations;
mod signals;
mod solve;
mod states;
mod sums;
mod sweep;
mod teaching;

use std::path::Path;

use serde_json::Value;

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs `cgl` in a folder of the project.
fn run_in(folder: &str, arguments: &[&str], stdin: &str) -> Run {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("cgl");
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).args(arguments).write_stdin(stdin);
    let output = command.output().expect("cgl starts");
    let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
    Run {
        status: output.status.code().expect("no signal ends cgl"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn run(arguments: &[&str], stdin: &str) -> Run {
    run_in("games", arguments, stdin)
}

/// The exit status and the JSON of a command run in `games/`.
fn json(arguments: &[&str], stdin: &str) -> (i32, Value) {
    let run = run(&[arguments, &["--format", "json"]].concat(), stdin);
    (
        run.status,
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{arguments:?} gave no JSON: {}", run.stderr)),
    )
}

/// The JSON of a command that must succeed.
fn answer(arguments: &[&str], stdin: &str) -> Value {
    let (status, value) = json(arguments, stdin);
    assert_eq!(status, 0, "{arguments:?} {stdin}: {value}");
    value
}

/// The same without its warnings and provenance.
fn bare_answer(arguments: &[&str], stdin: &str) -> Value {
    let mut value = answer(arguments, stdin);
    value.as_object_mut().expect("an object").retain(|name, _| name != "warnings" && name != "provenance");
    value
}

/// The exit status of a command, and the code of its first error.
fn failure(arguments: &[&str], stdin: &str) -> (i32, String) {
    let (status, value) = json(arguments, stdin);
    (status, value["errors"][0]["code"].as_str().unwrap_or_default().to_owned())
}

#[test]
fn the_examples_in_the_manual_are_true() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md").case("exercises/README.md");
}
