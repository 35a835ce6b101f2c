//! Times `cgl` and the programs that it is compared with, for the benchmarks.
//!
//! Each program runs as a child process and is timed by the wall clock, so start-up is included. [`median`] takes the
//! middle of three runs, and [`includes`] checks the JSON of `cgl` against an expected answer. The other helpers build
//! the C solvers in `baseline.c`, find the other wordings of a game, and choose rows by the words on the command line.

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

const RUNS: usize = 3;

/// The wall time of a command in seconds, and what it printed.
pub fn timed(program: &str, arguments: &str) -> (f64, String) {
    let began = Instant::now();
    let output = Command::new(program).args(arguments.split(' ')).stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run `{program}`: {error}; see docs/performance.md"));
    assert!(output.status.success(), "{program} {arguments} failed");
    (began.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn cgl(arguments: &str) -> (f64, Value) {
    let (seconds, printed) = timed(env!("CARGO_BIN_EXE_cgl"), &format!("{arguments} --format json"));
    (seconds, serde_json::from_str(&printed).expect("it prints JSON"))
}

/// Prints the ratio of one thread to the peer, and what a second thread gains. The serial fraction is the share of the
/// work that would give that gain if it could not be shared at all (Karp and Flatt).
pub fn print_scaling(arguments: &str, (peer, theirs): (&str, &str)) {
    let on = |threads: usize| cgl(&format!("{arguments} --threads {threads}")).0;
    let (ratio, ()) = median(|| (on(1) / timed(peer, theirs).0, ()));
    let (gain, ()) = median(|| (on(1) / on(2), ()));
    println!("    one thread: ratio {ratio:.2}   gain of two: {gain:.2}   serial fraction {:.2}", 2.0 / gain - 1.0);
}

/// Builds the hand-written solvers, and gives the program's path.
pub fn baseline() -> &'static str {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/baseline");
    let built = Command::new("cc").args(["-O3", "-march=native", "-o", path, "benches/baseline.c"]).status();
    assert!(built.is_ok_and(|status| status.success()), "the benchmark needs a C compiler called `cc`");
    path
}

pub fn median<T: Copy>(run: impl Fn() -> (f64, T)) -> (f64, T) {
    let mut results: Vec<_> = (0..RUNS).map(|_| run()).collect();
    results.sort_by(|a, b| a.0.total_cmp(&b.0));
    results[RUNS / 2]
}

/// Whether `whole` says all that `part` does.
pub fn includes(whole: &Value, part: &Value) -> bool {
    part.as_object().map_or(whole == part, |fields| fields.iter().all(|(name, part)| includes(&whole[name], part)))
}

/// Whether a row has one of the words on the command line, if there are any.
pub fn is_chosen(row: &str) -> bool {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| row.contains(word))
}

/// The paths of the other ways to write a game.
pub fn wordings(game: &str) -> Vec<String> {
    let entries = std::fs::read_dir("benches/wordings").expect("the folder is there");
    let paths = entries.map(|entry| entry.expect("an entry").path().display().to_string());
    let mut paths: Vec<String> = paths.filter(|path| path.contains(game)).collect();
    paths.sort();
    paths
}
