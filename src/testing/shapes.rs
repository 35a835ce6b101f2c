//! Rules in the wordings for which the planner or a search has a method of its own, and rules that nearly are.
//!
//! In a pattern, `«a; b»` becomes one of its alternatives, and `#` a digit from 1 to 3.

use super::Files;

/// A small witness says what becomes of each pile.
const COMPUTED_PILES: &str = "piles [«4; 3», «4; 3; 2», «3; 4»] «; ; measure(A): |A|; position(A): |A[1]| >= |A[3]| - 1»
    move m(A, B): «; B != {} and» exists r in 1..3, c in «0..|A[r]| - 1; 0..#; 1..|A|»:
        counts(B) = [if «i >= r; i = r; i != r» then «min(|A[i]|, c); |A[i]| - c; |A[i]| / (c + 1); |A[r]| / 2» else |A[i]| for i in 1..3]";

/// The rule speaks of the set of the sizes.
const SETS_OF_SIZES: &str = "piles [«2; 3», «4; 5», 6]
    «; position(A): forall i in 1..2: |A[i]| < |A[i + 1]|; position(A): |A[1]| <= |A[2]| and |A[2]| != |A[3]|»
    move m(A, B): let S = {k for k in counts(A)}: let T = {k«; ; + 1» for k in counts(B)}:
        «|S - T| = 1; |T - S| <= 1; |S intersect T| = 2; |S - T| = 1 and |A - B| != #»";

/// Few stones change, and what is asked of them has no symbolic form.
const FEW_CHANGES: &str = "stones 1..«6; 7» adjacent(u, v): «v = u + 1; (u + v) mod 3 = 0; v - u in {1, 3}»
    «; ; measure(A): sum(2 ^ x for x in A); position(A): |A| != #»
    move m(A, B): «|A - B| <= # + 1 and |B - A| <= 1; |(A - B) union (B - A)| <= 3; sum(A - B) <= 8 and B <= A»
        and «connected(A - B); |components(A - B)| = 2; connected(A - B) and # not in B; sorted(A - B) != [#]»";

/// B is A with a few stones taken out or put in, or with some that depend on A.
const EDITS: &str = "stones 1..8 «; start {1, 2, 3, 5, 6, 8}; start 2..7» adjacent(u, v): v = u + #
    «; ; measure(A): sum(A)»
    move m(A, B): exists v in «A; X»: «B = A - {v}; B = (A - {v}) union {v - #}; B union {v} = A; A - B = {v, v + 1}; B = A - {v} - {9 - v};
        B = A - {v} - (if v + 1 in A then {v + 2} else {}); B = {y in A: y != v and (y > v + 1 or y - 2 in A)};
        B = A - {v} - neighbours(neighbours({v}) intersect A)»";

/// A `position` clause that is local, or that every move keeps true, or that some move breaks.
const INVARIANTS: &str = "stones 1..8 adjacent(u, v): «v = u + 1; v - u in {1, 3}; v = u mod 8 + 1»
    position(A): «|X - A| mod 2 = 0; |A| >= # - 1; let I = X - A: I intersect neighbours(I) = {}; forall x in A: x = 1 or x - 1 in A;
        forall x in X - A: x + # in A or x + # > 8»
    move m(A, B): «|A - B| = 1; |A - B| = 2 and connected(A - B); exists x in A: B = {y in A: y < x}; |A - B| <= 2»";

/// No move leaves two heaps, or nearly none.
const ONE_HEAP: &str = "heaps [«9; 14; 23»]
    move m(h, H): «|H| <= 1; |H| <= 1; |H| <= 1; |H| = 1; (|H| <= 1 or h = 7 and |H| = 2)»
        and «h - sum(H) in {#, 5}; sum(H) >= h / 2; h mod (h - sum(H)) = 0; h - sum(H) <= # + 4; |H| = 0 or H[1] mod 3 != h mod 3»";

const PATTERNS: [&str; 6] = [COMPUTED_PILES, SETS_OF_SIZES, FEW_CHANGES, EDITS, INVARIANTS, ONE_HEAP];

/// A move takes the two ends of an edge, on a lattice with holes, where many stones are leaves.
const LATTICE_WITH_HOLES: &str = "stones 1..«13; 15» start X - {#, # + 4, # + 7, # + 10}
    adjacent(u, v): «v - u = 4 or v - u = 1 and u mod 4 != 0; v - u in {1, 3} and (u + v) mod 5 != #; v - u in {2, 3, 5} and u mod 3 != 0»
    move m(A, B): |A - B| = 2 and connected(A - B) «; ; ; or A - B = {5}»";

/// The options are a range that moves with the position.
const RANGES: &str = "piles [«40; 55»«; ; , 2»]
    move m(A, B): «# <= |A - B| and |A - B| <= 14; 2 * |B| >= |A|; |A - B| <= |A| / 3 + #; |A - B| in 4..20 or |A - B| = 1; |B| >= |A| / 4 and |A - B| mod 2 = 1»";

fn filled(pattern: &str, seed: u64) -> Files {
    Files::single(format!("game g {}", instance(pattern, &mut fastrand::Rng::with_seed(seed))))
}

/// One of the texts that a pattern stands for.
pub fn instance(pattern: &str, rng: &mut fastrand::Rng) -> String {
    let mut text = String::new();
    for (at, piece) in pattern.split(['«', '»']).enumerate() {
        let alternatives: Vec<&str> = if at % 2 == 0 { vec![piece] } else { piece.split(';').collect() };
        let chosen = rng.choice(alternatives).expect("there is one");
        text.extend(chosen.chars().map(|c| if c == '#' { rng.char('1'..='3') } else { c }));
    }
    text
}

pub fn random_wording(seed: u64) -> Files {
    filled(PATTERNS[(seed % PATTERNS.len() as u64) as usize], seed)
}

pub fn random_lattice(seed: u64) -> Files {
    filled(LATTICE_WITH_HOLES, seed)
}

pub fn random_range_rule(seed: u64) -> Files {
    filled(RANGES, seed)
}
