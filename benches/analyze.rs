//! Times `cgl analyze`, and sets it beside the hand-written solvers of `baseline.c`.
//!
//! Run `cargo bench`, or `cargo bench -- WORD` for the rows whose file has that word in its path.
//! It needs a C compiler called `cc`.

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

const RUNS: usize = 3;

/// A game, its arguments, and those of the C solver for the same work.
const RACES: [(&str, &str, &str); 5] = [
    ("wythoff", "-p a=3000 -p b=3000", "wythoff 3000 3000"),
    ("maya", "-p sizes=35,36,37,38,39,40 --all", "maya 6 40"),
    ("moore", "-p sizes=30,30,30,30", "moore 30"),
    ("chomp", "-p rows=11 -p columns=11", "chomp 11 11 21"),
    ("cram", "-p rows=5 -p columns=5", "cram 5 5 21"),
];

const OTHERS: [&str; 17] = [
    "benches/literature/mock_turtles.game -p n=16",
    "benches/literature/ruler.game -p n=17",
    "benches/literature/welter.game -p n=30 -p coins=5",
    "benches/literature/tokens.game -p n=28 -p tokens=5",
    "benches/literature/divisors.game -p n=26",
    "benches/literature/cube_chomp.game -p a=4 -p b=4 -p c=4",
    "benches/literature/arc_kayles.game -p n=25",
    "benches/literature/aliquot.game -p n=100000",
    "benches/literature/squares.game -p n=100000",
    "benches/literature/circular_nim.game -p n=17",
    "benches/literature/staircase.game -p coins=6,6,6,6,6",
    "benches/literature/coins_on_a_strip.game -p n=42",
    "benches/literature/halving.game -p n=316",
    "benches/literature/couples.game -p n=46 --no-claims",
    "games/maya.game",
    "games/maya.game -p sizes=31,32,33,34",
    "games/cram.game -p rows=5 -p columns=6",
];

/// The wall time of a command in seconds, and its JSON.
fn timed(program: &str, arguments: &str) -> (f64, Value) {
    let began = Instant::now();
    let output = Command::new(program).args(arguments.split(' ')).stderr(Stdio::inherit()).output().expect("it starts");
    assert!(output.status.success(), "{program} {arguments} failed");
    (began.elapsed().as_secs_f64(), serde_json::from_slice(&output.stdout).expect("it prints JSON"))
}

fn analyze(arguments: &str) -> (f64, Value) {
    timed(env!("CARGO_BIN_EXE_cgl"), &format!("analyze {arguments} --format json"))
}

fn median<T: Copy>(run: impl Fn() -> (f64, T)) -> (f64, T) {
    let mut results: Vec<_> = (0..RUNS).map(|_| run()).collect();
    results.sort_by(|a, b| a.0.total_cmp(&b.0));
    results[RUNS / 2]
}

/// Whether `whole` says all that `part` does.
fn includes(whole: &Value, part: &Value) -> bool {
    part.as_object().map_or(whole == part, |fields| fields.iter().all(|(name, part)| includes(&whole[name], part)))
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let chosen = |path: &str| words.is_empty() || words.iter().any(|word| path.contains(word));
    let baseline = concat!(env!("CARGO_TARGET_TMPDIR"), "/baseline");
    let built = Command::new("cc").args(["-O3", "-march=native", "-o", baseline, "benches/baseline.c"]).status();
    assert!(built.is_ok_and(|status| status.success()), "the benchmark needs a C compiler called `cc`");

    let wordings = std::fs::read_dir("benches/wordings").expect("the folder is there");
    let mut wordings: Vec<String> =
        wordings.map(|entry| entry.expect("an entry").path().display().to_string()).collect();
    wordings.sort();
    for (game, ours, theirs) in RACES {
        let others = wordings.iter().filter(|path| path.contains(game)).cloned();
        for path in [format!("games/{game}.game")].into_iter().chain(others).filter(|path| chosen(path)) {
            let (ratio, (cgl, c)) = median(|| {
                let ((c, expected), (cgl, found)) =
                    (timed(baseline, theirs), analyze(&format!("{path} {ours} --no-claims")));
                assert!(includes(&found, &expected), "{path} disagrees with the C solver");
                (cgl / c, (cgl, c))
            });
            println!("{path:40} {cgl:5.2} s   C {c:5.2} s   ratio {ratio:.2}");
        }
    }
    for arguments in OTHERS.into_iter().filter(|arguments| chosen(arguments)) {
        let (seconds, [positions, moves]) = median(|| {
            let (seconds, found) = analyze(arguments);
            (seconds, ["positions", "moves"].map(|count| found["counts"][count].as_u64().expect("a count")))
        });
        println!("{arguments:60} {seconds:6.3} s {positions:>9} positions {moves:>10} moves");
    }
}
