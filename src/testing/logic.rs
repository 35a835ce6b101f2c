//! Rules that are random formulas of logic over a few simple tests. A formula often tests one stone or number several
//! times, so its parts contradict or imply each other, and the planner's simplifications meet their edge cases.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::engines::{hunt, tunings};
use super::move_tables::{after, stones_of};
use super::shapes::instance;
use super::{Files, engines, partizan, sequences, solving};
use crate::base::budget::Budget;
use crate::input::Loaded;
use crate::solve::{Engine, Game, Scope, Space};

/// What the rules on one board are made of. All the texts are patterns, as in [`super::shapes`].
struct Vocabulary {
    /// What stands before the `move` clauses. An `@` becomes a formula of `position_tests`.
    board: &'static str,
    /// A clause from its parameters on. An `@` becomes a formula of `tests`.
    clause: &'static str,
    tests: &'static [&'static str],
    position_tests: &'static [&'static str],
}

/// With a measure, a move may both add and remove stones, and most of these shapes do not say which it does.
const STONES: Vocabulary = Vocabulary {
    board: "stones 1..«4; 4; 5» adjacent(u, v): «false; v = u + 1» «; ; ; ; position(A): @»
        «; loopy; measure(A): sum(2 ^ x for x in A); measure(A): sum(A); measure(A): |A|;
            measure(A): (|A|, max(A union {0})); measure(A): (|A|, max(A union {0}))»",
    clause: "(A, B): («|(A - B) union (B - A)| <= # + 1; |A - B| = 1 and |B - A| <= 1; |A - B| = 1 and |B - A| <= 1;
        # in A - B; exists x in A: x not in B and (A - B) union (B - A) <= x - 2..x;
        exists z in components(A): A - B <= z; true») and (@)",
    tests: &[
        "#«; ; + 1» «in; in; not in» «A; B»",
        "#«; ; + 1» «in; in; not in» «A; B; A - B; B - A»",
        "#«; ; + 1» «in; in; not in» «A - B; B - A; A intersect B; (A - B) union (B - A)»",
        "«|A|; |B|; |A - B|; |B - A|; |B intersect {1, #}|; max(B union {0}); sum(A - B)» «=; !=; <=; >» «#; #; |A| - #»",
    ],
    position_tests: &["#«; + 1» «in; not in» A", "#«; + 1» in A", "|A| «!=; >=; mod 2 + 1 =» #"],
};

/// Every stone has the same moves, which look only at the stones near it. So positions fall into components.
const ROW: Vocabulary = Vocabulary {
    board: "stones 1..«6; 7» «; ; start X - {# + 1}»
        «; ; ; ; ; ; position(A): forall x in 1..5: @; position(A): forall x in A: @»
        «; ; measure(A): |A|; measure(A): sum(A)»",
    clause: "(A, B): exists x in «A; A; X»: «B = A - {x}; A - B = {x, x + 1} and B <= A; B = A - {x - 1, x, x + 1};
        B = (A - {x, x + 1}) union {x - 1}; B = (A - {x}) union {x - 1};
        x not in B and (A - B) union (B - A) <= x - 1..x + 1» and (@)",
    tests: &["«x - 2; x - 1; x - 1; x; x + 1; x + 1; x + 2» «in; in; not in» «A; A; A; B; B; A - B; X»"],
    position_tests: &["«x - 1; x; x + 1» «in; in; not in» A"],
};

/// The same on a grid, where components can also be turned and mirrored.
const GRID: Vocabulary = Vocabulary {
    board: "stones «1..2 cross 1..3; 1..2 cross 1..3; (1..2 cross 1..4) - {(1, #)}; (1..3 cross 1..3) - {(2, 2), (1, #)}»",
    clause: "(A, B): exists (r, c) in A, (s, d) in «{(0, 1)}; {(0, 1), (1, 0)}; {(0, 1), (1, 0), (0, -1), (-1, 0)}»:
        B = A - «{(r, c)}; {(r, c), (r + s, c + d)}; {(r, c), (r + s, c + d), (r - s, c - d)}» and (@)",
    tests: &[
        "«(r + s, c + d); (r + s, c + d); (r - s, c - d); (r + d, c + s); (r - d, c - s); (r, c + 1)» «in; in; not in» «A; A; B; X»",
    ],
    position_tests: &[],
};

/// Two colours on a graph, with moves that look at the neighbours of one vertex.
const COLOURS: Vocabulary = Vocabulary {
    board: "state S <= 1..4, T <= 1..4 «; start S = {1, 2, 4}, T = {3}; start T = {}; start S = {1, 3}, T = {2, 4}»
        adjacent(u, v): «v = u + 1; v = u mod 4 + 1; u = 1; v = u + 2»",
    clause: "(A, B) changes S, T: exists v in 1..4: let near = neighbours({v}):
        «v in A.S and B.S = A.S - {v} and B.T = A.T - near; v in A.T and B.T = A.T - {v} - near and B.S = A.S - {v};
            v in A.S and B.S = A.S - {v} and B.T = A.T union {v}; v in A.T and B.T = A.T - {v} and B.S = A.S;
            v in A.S and exists w in near intersect A.T: B.S = (A.S - {v}) union {w} and B.T = A.T - {w}» and (@)",
    tests: &[
        "v «in; not in» «A.S; A.T; B.T»",
        "|near intersect «A.S; A.T; B.S; B.T; (A.S - A.T)»| «= 0; > 0; = 1; mod 2 = 0»",
    ],
    position_tests: &[],
};

const PILES: Vocabulary = Vocabulary {
    board: "piles [«3; 4», «2; 3», «1; 2; 3»] let at(S, i) = |S[i]| «; ; start [2, 2, 1]» «; ; ; position(A): @»
        «; ; ; loopy; measure(A): |A|; measure(A): (|A[1]|, |A|)»",
    clause: "(A, B): «; ; ; exists k in 0..#: at(A, #) - at(B, #) = k and; exists k in 1..|A[1]|: at(B, #) + k = at(A, #) and»
        («true; |A - B| <= #; exists i in 1..3: (A - B) union (B - A) <= X[i]; A[#] = B[#]») and (@)",
    tests: &[
        "at(«A; B», #) «=; =; !=; <; <=» at(«A; B; B», #) «; ; + 1; - 1»",
        "at(«A; B; A - B; B - A», #) «=; !=; <; >=» «0; #; #»",
        "A[#] «=; !=; <=» B[#]",
        "«max; min»(at(«A; B», #), at(B, #)) «=; !=; <=; >» «#; at(A, #)»",
        "«|A|; |B|; |A - B|; at(A - B, #)» «=; <=; mod 2 + 1 =; / 2 =; * 2 >» «#; #; at(A - B, #)»",
    ],
    position_tests: &["at(A, #) «=; !=; <=; >=» «at(A, #); #; at(A, #) + 1»"],
};

/// The steps on the piles are fixed, and each test is about A alone, about B alone, or about the step.
const STEPS: Vocabulary = Vocabulary {
    board: "piles «[4, 4, 4]; [3, 3, 3]; [6, 6, 0]; [5, 3, 2]» «; ; ; position(A): @»",
    clause: "(A, B): let D = counts(A - B): «max(D) = sum(D); max(D) = sum(D); min(D) = 0; D[1] = D[2]; sum(D) <= #» and (@)",
    tests: &[
        "«sum(D); max(D); D[#]; D[1] - D[2]» «=; !=; <=; >; mod 2 + 1 =» «0; #; #»",
        "«sum; max; min»(counts(«A; B»)) «=; !=; <=; >; mod 3 + 1 =» #",
        "# «in; not in» counts(«A; B»)",
    ],
    position_tests: &["«sum; max; min»(counts(A)) «!=; >; mod 3 + 1 !=» #", "|A[#]| «!=; <=» «#; |A[#]|»"],
};

/// Stones, a number, and a token that names a stone.
const STATE: Vocabulary = Vocabulary {
    board: "state S <= 1..3, n <= «2; 3», t in 1..3 start t = #«; , S = {1, 3}; , n = 1» «; ; ; position(A): @» loopy",
    clause: "(A, B) changes «S, n: ; S, t: ; n, t: ; S, n, t: |B.S - A.S| = 0 and; S, n, t: B.n = A.n - 1 and;
        S, t: B.S = A.S - {B.t} and; S: B.S < A.S and; n: B.n < A.n and» (@)",
    tests: &[
        "«#; #; A.t; B.t; A.n; B.n» «in; in; not in» «A.S; B.S; A.S - B.S; B.S - A.S»",
        "«A.n; B.n; B.n; A.t; B.t; B.t» «=; =; !=; <; >=» «#; A.n; A.t; A.n - 1; A.t + 1; |A.S|; |B.S|; |A.S - B.S|»",
    ],
    position_tests: &["«#; A.t» «in; not in» A.S", "A.n «!=; <=; >=» «#; A.t; |A.S|»"],
};

/// Many of these are take-and-break codes, or are so from some size on.
const HEAPS: Vocabulary = Vocabulary {
    board: "heaps [«7; 8», #] let big(H) = if |H| > 0 then H[1] else 0 let small(H) = if |H| > 1 then H[2] else 0",
    clause: "(h, H): |H| <= «1; 2; 2; 2; 3» and «h - sum(H) <= # + 1 and; h - sum(H) <= # + 1 and;» (@)",
    tests: &[
        "|H| «=; =; !=; <; >=» «0; 1; 1; 2; 2»",
        "h - sum(H) «=; =; !=; <; >=; mod 2 + 1 =» «0; #; #; |H|»",
        "«h - sum(H); |H|; h; big(H); small(H); big(H) - small(H); sum(H)» «=; !=; <; >=» «0; #; # * 7»",
    ],
    position_tests: &[],
};

impl Vocabulary {
    /// A game with this many clauses. A game whose start is no position is drawn again.
    fn game(&self, clauses: usize, seed: u64) -> Files {
        let rng = &mut Rng::with_seed(seed);
        let mut draw = || {
            let mut text = instance(self.board, rng);
            if text.contains('@') {
                text = text.replace('@', &formula(self.position_tests, rng.usize(1..3), rng));
            }
            for clause in 0..clauses {
                let body = instance(self.clause, rng).replace('@', &formula(self.tests, rng.usize(1..5), rng));
                text += &format!("\nmove m{clause}{body}");
            }
            Files::single(format!("game g {text}"))
        };
        std::iter::repeat_with(&mut draw).take(50).find(|files| files.load().is_ok()).expect("most games load")
    }

    /// Compares the engines in analysing, in solving, or with two players.
    fn engines_agree(&self, usual: u64) {
        let compare = |seed: u64| match seed % 5 {
            0 | 1 => engines::compare(&self.game(1 + seed as usize % 2, seed), seed),
            2 | 3 => solving::compare(&self.game(1 + seed as usize % 2, seed), seed),
            _ => partizan::compare(&partizan::with_players(self.game(2, seed), seed), seed),
        };
        hunt(compare, usual, &[]);
    }
}

fn formula(tests: &[&str], depth: usize, rng: &mut Rng) -> String {
    if depth == 0 || rng.u8(..6) == 0 {
        return instance(rng.choice(tests).expect("there are tests"), rng);
    }
    let connective = instance("«and; and; and; or; or; or; or; =>; <=>»", rng);
    format!("({}) {connective} ({})", formula(tests, depth - 1, rng), formula(tests, depth - 1, rng))
}

/// Checks the table of moves that the planner hands to the search, at every position. Returns whether some tuning gave
/// a table with a move in it.
fn table_gives_the_literal_options(files: &Files, seed: u64) -> bool {
    let budget = Budget::unlimited();
    let Loaded { scheme, start } = files.load().unwrap();
    let mut literal = Game::new(&scheme, Engine::Literal, &budget).unwrap();
    let rows = literal.survey_any(&start, Scope::All, &budget).unwrap().rows(&budget).unwrap();
    let options: Vec<_> = rows.iter().map(|(position, _)| literal.space.options(position, &budget).unwrap()).collect();
    let mut has_moves = false;
    for tuning in tunings(seed) {
        let mut space = Game::new(&scheme, Engine::Compiled(tuning), &budget).unwrap().space;
        let Space::Packed(mover) = &space else { continue };
        let Some(table) = mover.stone_moves(&budget) else { continue };
        has_moves |= !table.is_empty();
        for ((position, _), options) in rows.iter().zip(&options) {
            let stones = stones_of(&space.key(position));
            let found: BTreeSet<_> = table.iter().filter_map(|one| after(one, &stones)).collect();
            let expected: BTreeSet<_> = options.iter().map(|option| stones_of(&space.key(option))).collect();
            assert_eq!(found, expected, "seed {seed}, from {stones:?}\n{files}");
        }
    }
    has_moves
}

#[test]
fn a_table_of_moves_gives_the_literal_options() {
    let vocabulary = |seed: u64| if seed.is_multiple_of(10) { ROW } else { STONES };
    hunt(|seed| table_gives_the_literal_options(&vocabulary(seed).game(1, seed), seed), 600, &[]);
}

/// Each rule has a case in which a stone is known to change, and must also be in both A and B, or in neither.
#[test]
fn a_case_that_leaves_a_stone_no_state_is_no_move() {
    let rules = [
        "(exists z in components(A): A - B <= z and |B| != 1) and (forall x, y in A - B where x < y: y mod 2 = 0)",
        "|A - B| = 1 and |B - A| <= 1 and ((1 in A or 1 in B) and 3 in B - A <=> 4 in A - B)",
        "|A - B| != 2 or 1 in B or 1 not in A",
    ];
    for (rule, seed) in rules.into_iter().zip(0..) {
        let board = "stones 1..5 adjacent(u, v): false measure(A): (|A|, max(A union {0}))";
        let files = Files::single(format!("game g {board} move m(A, B): {rule}"));
        assert!(table_gives_the_literal_options(&files, seed) && solving::compare(&files, seed));
    }
}

#[test]
fn engines_agree_on_logic_about_stones() {
    STONES.engines_agree(100);
}

#[test]
fn engines_agree_on_logic_about_neighbours_in_a_row() {
    ROW.engines_agree(40);
}

#[test]
fn engines_agree_on_logic_about_neighbours_on_a_grid() {
    GRID.engines_agree(30);
}

#[test]
fn engines_agree_on_logic_about_colours() {
    COLOURS.engines_agree(20);
}

#[test]
fn engines_agree_on_logic_about_steps() {
    STEPS.engines_agree(40);
}

#[test]
fn engines_agree_on_logic_about_piles() {
    PILES.engines_agree(80);
}

#[test]
fn engines_agree_on_logic_about_the_parts_of_a_state() {
    STATE.engines_agree(60);
}

#[test]
fn engines_agree_on_logic_about_heaps() {
    HEAPS.engines_agree(40);
    hunt(|seed| sequences::code_gives_the_listed_values(&HEAPS.game(1, seed), 60), 60, &[]);
}
