//! Random games that fall apart, and games that nearly do: a wrong answer of `solve` would hide there.

use fastrand::Rng;

use super::Files;

const LOCAL_MOVES: &[&str] = &[
    "exists v in A: B = A - {v} - neighbours({v})",
    "|A - B| = 2 and connected(A - B)",
    "|A - B| <= 2 and connected(A - B)",
    "|A - B| = 3 and connected(A - B)",
    "|A - B| = 1",
    "exists v in A: B = A - {v} and neighbours({v}) intersect A != {}",
    "exists v in A: B = A - {v} and neighbours({v}) intersect A = {}",
    "exists v in A: B = A - {v} and |neighbours({v}) intersect A| mod 2 = 0",
    "exists v in A: B = A - neighbours({v})",
    "exists v in X - A: B = A - neighbours({v})",
    "exists v in X: B = A - {v} - neighbours({v})",
    "exists v in A: B = A - {v} - {w in neighbours({v}): w > v}",
    "exists v in A: B = A - {v, v + 1} and v + 2 not in A",
    "exists v in A: B = A - {v} and v + 2 in A",
    "exists v in A where v mod 2 = 0: B = A - {v} - neighbours({v})",
    "exists v in A where v != 3: B = A - {v}",
];

/// Each ties far parts of the board together.
const SPOILERS: &[&str] = &[
    "|A| mod 2 = 0",
    "|A| >= 4",
    "|B| != 3",
    "1 in A",
    "n not in B",
    "(1 in A or n in A)",
    "sum(A) mod 3 != 0",
    "min(A) not in B",
];

const DECLARATIONS: &[&str] = &[
    "position(A): |A| != 2",
    "position(A): 1 in A => n in A",
    "position(A): forall v in A: v = n or v + 1 in A or v - 1 in A",
    "measure(A): |A|",
    "measure(A): sum(A)",
    "start X - {3}",
];

const ADJACENCIES: &[&str] =
    &["v = u + 1", "v = u mod n + 1", "v = u + 2 or u mod 2 = 1 and v = u + 1", "|u - v| <= 2", "u = v / 2"];

fn pick<'t>(rng: &mut Rng, items: &[&'t str]) -> &'t str {
    items[rng.usize(..items.len())]
}

/// Some clauses, and now and then a condition in one of them or a declaration that spoils the splitting.
fn clauses(rng: &mut Rng, moves: &[&str], spoilers: &[&str], declarations: &[&str]) -> String {
    let count = rng.usize(1..=2);
    let clause = |at| {
        let spoiler = if rng.u8(..6) == 0 { pick(rng, spoilers) } else { "true" };
        format!("move m{at}(A, B): {spoiler} and ({})\n", pick(rng, moves))
    };
    let clauses: String = (0..count).map(clause).collect();
    clauses + if rng.u8(..5) == 0 { pick(rng, declarations) } else { "" }
}

pub fn random_graph_game(seed: u64) -> Files {
    let rng = &mut Rng::with_seed(seed);
    let stones = rng.usize(5..8);
    let edges: Vec<String> =
        (0..stones).map(|_| format!("({}, {})", rng.usize(1..=stones), rng.usize(1..=stones))).collect();
    let adjacent = if rng.u8(..3) == 0 {
        format!("(u, v) in {{{}}}", edges.join(", "))
    } else {
        pick(rng, ADJACENCIES).to_owned()
    };
    let moves = if rng.u8(..3) == 0 { &LOCAL_MOVES[..3] } else { LOCAL_MOVES };
    let rule = clauses(rng, moves, SPOILERS, DECLARATIONS);
    Files::single(format!("game g let n = {stones} stones 1..n adjacent(u, v): {adjacent}\n{rule}"))
}

pub fn random_piles_game(seed: u64) -> Files {
    let moves = [
        "exists i in 1..3: A - B <= X[i]",
        "|A - B| in {1, 3} and exists i in 1..3: A - B <= X[i]",
        "exists i in 1..3: A - B <= X[i] and |A - B| <= i",
        "exists i in 1..3: A - B <= X[i] and 2 * |B[i]| >= |A[i]|",
        "exists i in 1..3: A - B <= X[i] and |A - B| <= |X[i] - A[i]| + 1",
        "counts(A - B) = [1, 1, 0]",
        "A - B <= X[3] and |A - B| <= |A[2]|",
        "A - B <= X[1] and |A - B| = 2",
    ];
    let spoilers = ["|A| mod 2 = 0", "|B| != 3", "A[1] != {}", "|B[2]| != |B[3]|", "max(counts(A)) > 1"];
    let declarations = ["position(A): |A| != 2", "position(A): |A[1]| != 1", "measure(A): |A|", "start [0, 2, 2]"];
    let rng = &mut Rng::with_seed(seed);
    let sizes = [(); 3].map(|()| rng.u8(2..5));
    Files::single(format!("game g piles {sizes:?}\n{}", clauses(rng, &moves, &spoilers, &declarations)))
}
