//! Times `cgl analyze`, and sets it beside the hand-written solvers of `baseline.c`.
//!
//! Run `cargo bench --bench analyze`, with `-- WORD` for the rows whose file has that word in its path.
//! It needs a C compiler called `cc`.

mod timing;

use serde_json::Value;
use timing::{baseline, cgl, includes, is_chosen, median, print_scaling, timed, wordings};

/// A game, its arguments, and those of the C solver for the same work.
const RACES: [(&str, &str, &str); 5] = [
    ("wythoff", "-p a=3000 -p b=3000", "wythoff 3000 3000"),
    ("maya", "-p sizes=35,36,37,38,39,40 --all", "maya 6 40"),
    ("moore", "-p sizes=30,30,30,30", "moore 30"),
    ("chomp", "-p rows=11 -p columns=11", "chomp 11 11 21"),
    ("cram", "-p rows=5 -p columns=5", "cram 5 5 21"),
];

/// A game on `piles` or `stones`, the same on `state`, and the arguments of both.
const PAIRS: [[&str; 3]; 5] = [
    ["games/wythoff.game", "benches/state/wythoff.game", "-p a=3000 -p b=3000"],
    ["games/maya.game", "benches/state/maya.game", "-p sizes=35,36,37,38,39,40 --all"],
    ["games/fibonacci_nim.game", "games/fibonacci_state.game", "-p n=1500"],
    ["games/cram.game", "benches/state/cram.game", "-p rows=5 -p columns=5"],
    ["games/welter.game", "benches/state/welter.game", "-p n=36 -p coins=5"],
];

const OTHERS: [&str; 18] = [
    "benches/literature/chase.game -p n=3163 --no-claims",
    "games/mock_turtles.game -p n=16",
    "games/ruler.game -p n=17",
    "games/welter.game -p n=30 -p coins=5",
    "benches/literature/tokens.game -p n=28 -p tokens=5",
    "games/divisors.game -p n=26",
    "benches/literature/cube_chomp.game -p a=4 -p b=4 -p c=4",
    "games/arc_kayles.game -p n=25",
    "games/aliquot.game -p n=100000",
    "games/squares.game -p n=100000",
    "games/circular_nim.game -p n=17",
    "games/staircase.game -p coins=6,6,6,6,6",
    "benches/literature/coins_on_a_strip.game -p n=42",
    "games/halving.game -p n=316",
    "games/couples.game -p n=46 --no-claims",
    "games/maya.game",
    "games/maya.game -p sizes=31,32,33,34",
    "games/cram.game -p rows=5 -p columns=6",
];

fn analyze(arguments: &str) -> (f64, Value) {
    cgl(&format!("analyze {arguments}"))
}

fn main() {
    let baseline = baseline();
    for (game, ours, theirs) in RACES {
        for path in [format!("games/{game}.game")].into_iter().chain(wordings(game)).filter(|path| is_chosen(path)) {
            let (ratio, (cgl, c)) = median(|| {
                let (c, expected) = timed(baseline, theirs);
                let (cgl, found) = analyze(&format!("{path} {ours} --no-claims"));
                let expected = serde_json::from_str(&expected).expect("it prints JSON");
                assert!(includes(&found, &expected), "{path} disagrees with the C solver");
                (cgl / c, (cgl, c))
            });
            println!("{path:40} {cgl:5.2} s   C {c:5.2} s   ratio {ratio:.2}");
            if path.starts_with("games/") {
                print_scaling(&format!("analyze {path} {ours} --no-claims"), (baseline, theirs));
            }
        }
    }
    for [plain, state, arguments] in PAIRS.into_iter().filter(|pair| is_chosen(pair[1])) {
        let (ratio, [on_plain, on_state]) = median(|| {
            let [first, second] = [plain, state].map(|path| analyze(&format!("{path} {arguments} --no-claims")));
            assert_eq!(first.1["counts"], second.1["counts"], "{state} is another game");
            (second.0 / first.0, [first.0, second.0])
        });
        println!("{state:40} {on_state:5.2} s   {plain} {on_plain:5.2} s   ratio {ratio:.2}");
    }
    for arguments in OTHERS.into_iter().filter(|arguments| is_chosen(arguments)) {
        let (seconds, [positions, moves]) = median(|| {
            let (seconds, found) = analyze(arguments);
            (seconds, ["positions", "moves"].map(|count| found["counts"][count].as_u64().expect("a count")))
        });
        println!("{arguments:60} {seconds:6.3} s {positions:>9} positions {moves:>10} moves");
    }
}
