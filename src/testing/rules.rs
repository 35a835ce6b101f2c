//! Random small games on every board. Most clauses start from a shape that real rules have, so that
//! most games have moves, and are then narrowed or widened by random conditions.

use super::Files;
use super::expressions::{Sort, Writer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Board {
    Piles,
    Stones,
    Heaps,
    Sum,
    State,
    LoopyPiles,
    LoopyStones,
    /// Heaps whose clauses have `into`.
    Spawning,
    Tuples,
}

impl Board {
    pub const ALL: [Board; 9] = [
        Board::Piles,
        Board::Stones,
        Board::Heaps,
        Board::Sum,
        Board::State,
        Board::LoopyPiles,
        Board::LoopyStones,
        Board::Spawning,
        Board::Tuples,
    ];

    /// Each in turn.
    pub fn for_seed(seed: u64) -> Board {
        Board::ALL[seed as usize % Board::ALL.len()]
    }
}

const PILE_MOVES: &[&str] = &[
    "$B",
    "|A - B| $c $I",
    "|A - B| in $S",
    "|A| - |B| in {1, 3, 4}",
    "exists $x in 1..$l: A - B <= X[$x] and$+ $B",
    "exists $x in 1..$l: forall $y in 1..$l where $y != $x: A[$y] = B[$y]",
    "|{$x in 1..$l: A[$x] != B[$x]}| <= $n",
    "|A[$i] - B[$i]| = |A[$i] - B[$i]|",
    "|A[1]| - |B[1]| = 2 * (|A[$l]| - |B[$l]|)",
    "exists $x in 1..|A|:$+ counts(A - B) = [$x * ($y mod 2 + $n) for $y in 1..$l]",
    "exists $x in 1..|A[$i]|:$+ |B[$i]| = $I",
    "exists $x in 1..9, $y in 0..|A|: |A - B| = $x * $y + 1",
    "|A[$i]| > 0 and |A[1] - B[1]| mod max(|A[$i]|, 1) = $n mod 2",
    "|A - B| > 0 and |A| mod |A - B| = 0",
    "|B| > 0 and |A| mod |B| = 0",
    "isqrt(|A - B|) ^ 2 = |A - B|",
    "p(|A - B|)",
    "forall $x in 2..|A - B| - 1: |A - B| mod $x != 0",
    "max(counts(A - B)) <= $n",
    "|B[$i]| = $I",
    "2 * |B| >= |A|",
    "||A[$i]| - |B[$i]|| <= 1",
    "counts(B) = $L",
    "|(A - B) union (B - A)| <= 2",
];

const STONE_MOVES: &[&str] = &[
    "$B",
    "|A - B| $c $n",
    "|A| - |B| = $n",
    "forall $x, $y in A - B: |$x - $y| <= $n",
    "exists $x in A:$+ B = A - $S",
    "exists $x in A:$+ B = A - {$x} - $S",
    "exists $x in A:$+ A - B = {$y in A: $y >= $x and$+ $B}",
    "exists $x in A: B = {$y in A: $x mod $y != 0}",
    "exists $x, $y in A where$+ $B: B = A - {$x, $y}",
    "exists $x in A, $y in X - A where$+ $B: B = (A - {$x}) union {$y}",
    "exists $z in subsets(A): B = A - $z and$+ $B",
    "exists $z in $F: $z <= A and B = A - $z",
    "A - B in $F",
    "B = $S",
    "|A - B| = 1 and |B - A| <= 1",
    "let $x = max(A - B union {1}): forall $y in A: $y in B <=> $x mod $y != 0",
    "B = A - {max(A union {0})}",
    "|(A - B) union (B - A)| <= $n",
    "exists $x, $y in X: (A - B) union (B - A) = $x..$y",
    "A != B and max(A - B union B - A) - min(A - B union B - A) <= $n",
    "forall $x in X: ($x in B <=>$+ $B)",
];

const GRAPH_MOVES: &[&str] = &[
    "|A - B| <= $n and connected(A - B)",
    "exists $x in A: B = A - {$x} - neighbours({$x})",
    "exists $z in components(A): A - B <= $z and$+ $B",
    "exists $x in A: B = {$y for $z in components(A - {$x}), $y in $z where 1 in $z}",
];

const HEAP_MOVES: &[&str] = &[
    "$B",
    "|H| <= $n",
    "|H| <= 2 and h - sum(H) in $S",
    "|H| = 2 and sum(H) = h and H[1] $c H[2]",
    "exists $x in 1..h - 1: H = [$x, h - $x]",
    "H in {[h - 1], [h - $n], []}",
    "H = $L",
    "exists $x in 1..h: H = [$x for _ in 1..h / $x]",
    "sum(H) = h and forall $x, $y in H: $x = $y",
    "let $x = h - sum(H): 1 <= $x <= 3 and |H| <= 2 and bit([7, $n, 6][$x], |H|)",
    "|H| = 1 and h mod (h - H[1]) = 0",
];

pub fn random_game(board: Board, seed: u64) -> Files {
    let mut writer = Writer::new(seed);
    if board != Board::Sum {
        return Files::single(writer.game("g", board, false));
    }
    let mut files = Files::single(
        "game s use \"a.game\" use \"b.game\" sum [a(), b()]
         claim adds(A): grundy(A) = nimsum(grundy(S) for S in summands(A))
         claim parts(A): singular(A) <=> forall S in summands(A): singular(S)"
            .to_owned(),
    );
    for name in ["a", "b"] {
        let board =
            writer.pick(&[Board::Piles, Board::Stones, Board::Heaps, Board::State, Board::LoopyPiles, Board::Tuples]);
        files.0.insert(format!("{name}.game").into(), Writer::new(writer.rng.u64(..)).game(name, board, true));
    }
    files
}

/// A random game whose board is as small as that of a summand, so that the literal engine is quick.
pub fn random_small_game(board: Board, seed: u64) -> Files {
    match board {
        Board::Piles | Board::Stones | Board::Sum => random_game(board, seed),
        _ => Files::single(Writer::new(seed).game("g", board, true)),
    }
}

/// Conditions on the amounts `D` taken from the piles.
const STEPS: &[&str] = &[
    "|[d for d in D where d > 0]| = 1",
    "|[d for d in D where d > 0]| <= 2",
    "|[d for d in D where d > 0]| = 2",
    "max(D) = sum(D) and sum(D) mod ($n + 1) = $n mod 2",
    "D[$i] = sum(D) and sum(D) $c $n",
    "D[1] = D[$l]",
    "D[1] = 2 * D[$l] + $n mod 2",
    "D[$i] = 1",
    "sum(D) in {1, 3, 4}",
    "exists $x in 1..|A[$i]|: D = [$x for _ in 1..$l]",
    "$B",
];

/// Conditions on the sizes `S` of one position. All but the last three treat the piles alike.
const GATES: &[&str] = &[
    "true",
    "true",
    "forall i, j in 1..$l where i < j: S[i] != S[j] or S[i] < $n",
    "|{s for s in S}| = $l",
    "sum(S) mod 3 != 1",
    "max(S) - min(S) <= $n + 1",
    "$n not in S",
    "S[1] >= S[$l] or S[1] < 2",
    "sum(S) != |X[1]|",
    "$B",
];

/// A game on piles whose clauses are a set of steps with conditions on A and on B, or nearly so.
pub fn random_step_rule(seed: u64) -> Files {
    let mut writer = Writer::new(seed);
    let mut text = format!("game g\n{}", writer.board(Board::Piles, false));
    let gate = |writer: &mut Writer, side: &str| {
        let gate = writer.pick(GATES);
        format!("(let S = counts({side}): {})", writer.with(&[("S", Sort::List), ("sum(S)", Sort::Int)], gate, 1))
    };
    if writer.chance(25) {
        text += &format!("position(A): |A| = |X| or {}\n", gate(&mut writer, "A"));
    }
    let one_pile = writer.chance(40);
    for clause in 0..if one_pile { 1 } else { writer.pick(&[1, 2, 3]) } {
        let step = if one_pile { STEPS[0] } else { writer.pick(STEPS) };
        let step = writer.with(&[("D", Sort::List), ("sum(D)", Sort::Int)], step, 1);
        let before = if writer.chance(40) { gate(&mut writer, "A") } else { "true".to_owned() };
        let after = if writer.chance(50) { gate(&mut writer, "B") } else { "true".to_owned() };
        text += &format!("move m{clause}(A, B): {before} and {after} and let D = counts(A - B): {step}\n");
    }
    Files::single(text + "claim small(A): grundy(A) + misere_grundy(A) < 4 or |A[1]| > 2\n")
}

/// A rule on more stones than one or two words hold, from a start that is small and spans the words.
pub fn random_wide_game(seed: u64) -> Files {
    let mut writer = Writer::new(seed);
    let stones = writer.pick(&[66, 130]);
    let shape = writer.pick(WIDE_MOVES);
    let names = [("A", Sort::Set), ("|A|", Sort::Int), ("63", Sort::Int), ("65", Sort::Int)];
    let rule = writer.with(&names, shape, 0);
    Files::single(format!("game g stones 1..{stones} start {{1, 2, 63, 64, 65, 66, {stones}}} move m(A, B): {rule}"))
}

const WIDE_MOVES: &[&str] = &[
    "exists $x in A: B = A - {$x, $x + $n}",
    "exists $x in A: A - B = {$x, $x + $n} or A - B = {$x}",
    "exists $x in A: B = {$y in A: $y < $x or $y mod ($n + 2) = 0}",
    "exists $x in A where$+ $B: B = A - {$x - 1, $x, 64}",
    "|A - B| = 1 and sum(B) mod 3 != $n",
    "B = A - {max(A union {0})} or B = A - {$n, 65}",
];

impl Writer {
    fn game(&mut self, name: &str, board: Board, tiny: bool) -> String {
        let mut text = format!("game {name}\nlet same(v) = v\n");
        text += &self.with(&[("m", Sort::Int), ("n", Sort::Int)], "let f(m, n) = $I\n", 2);
        text += &self.with(&[("n", Sort::Int)], "let p(n) = $B\n", 2);
        self.helpers = true;
        let (board, is_loopy, spawns) = match board {
            Board::State => return text + &self.state_game(tiny),
            Board::Tuples => return text + &self.tuple_game(tiny),
            Board::LoopyPiles => (Board::Piles, true, false),
            Board::LoopyStones => (Board::Stones, true, false),
            Board::Spawning => (Board::Heaps, false, true),
            plain => (plain, false, false),
        };
        let (sort, mut shapes) = match board {
            Board::Piles => (Sort::PileStones, PILE_MOVES.to_vec()),
            Board::Stones => (Sort::Set, STONE_MOVES.to_vec()),
            _ => (Sort::List, HEAP_MOVES.to_vec()),
        };
        text += &self.board(board, tiny || spawns || is_loopy && board == Board::Piles);
        text += if is_loopy { "loopy\n" } else { "" };
        shapes.extend(if self.adjacent { GRAPH_MOVES.repeat(3) } else { Vec::new() });
        let (one, pair) = match board {
            Board::Heaps => (
                vec![("A", sort), ("|A|", Sort::Int)],
                vec![("h", Sort::Int), ("H", sort), ("sum(H)", Sort::Int), ("|H|", Sort::Int)],
            ),
            _ => (
                vec![("X", sort), ("A", sort), ("|A|", Sort::Int)],
                vec![
                    ("A", sort),
                    ("B", sort),
                    ("(A - B)", sort),
                    ("|A|", Sort::Int),
                    ("|B|", Sort::Int),
                    ("|A - B|", Sort::Int),
                ],
            ),
        };
        if board != Board::Heaps && self.chance(20) {
            text += &self.with(&one, "position(A): A = X or |A| mod 2 = 0 or $B\n", 2);
        }
        if board != Board::Heaps && !is_loopy && self.chance(25) {
            let measures: &[_] = match board {
                Board::Piles => &[
                    "|A[1]|",
                    "(|A|, |A[1]|)",
                    "fold (p, q) = (0, |A[1]|) for $x in {|A|, $n}: (p + $x, q)",
                    "sum($x * |A[$x]| for $x in 1..$l)",
                    "$I",
                ],
                _ => &["sum(A)", "sum(2 ^ $x for $x in A)", "(|A|, max(A union {0}))", "$I"],
            };
            let measure = self.pick(measures);
            text += &self.with(&one, &format!("measure(A): {measure}\n"), 2);
        }
        for clause in 0..self.pick(&[1, 1, 2, 2, 3]) {
            let shape = self.pick(&shapes);
            let other = self.pick(&shapes);
            let shape = self.with(&pair, shape, 1);
            let other = self.with(&pair, other, 1);
            let form = self.pick(&[
                "(@)",
                "(@)",
                "(@)",
                "(@) and $B",
                "$B and (@)",
                "(@) or $B",
                "(@) or (%)",
                "(@) and (%)",
                "if $B then (@) else (%)",
            ]);
            let depth = self.pick(&[1, 2, 2, 3]);
            let body = self.with(&pair, form, depth).replace('@', &shape).replace('%', &other);
            let into =
                if spawns { self.pick(&[" into 2", " into 2", " into 3", " into h mod 3", " into 0", ""]) } else { "" };
            text += &format!("move m{clause}({}, {}){into}: {body}\n", pair[0].0, pair[1].0);
        }
        text + &self.claims(&one)
    }

    /// `one` are the names that tell of the position A.
    pub(super) fn claims(&mut self, one: &[(&str, Sort)]) -> String {
        let answers = [
            ("(outcome(A) = \"P\")", Sort::Bool),
            ("(misere_outcome(A) != \"N\")", Sort::Bool),
            ("grundy(A)", Sort::Int),
            ("misere_grundy(A)", Sort::Int),
            ("singular(A)", Sort::Bool),
            ("core(A)", Sort::Bool),
            ("terminal(A)", Sort::Bool),
        ];
        let text = self.with(&[one, &answers].concat(), "claim guess(A): $B\nclaim implied(A): $B => $B\n", 2);
        text + if self.chance(10) {
            "claim verdicts(A): flat(A) <=> projective(A) or flat_all(A) and |options(A)| > 1\n"
        } else {
            ""
        }
    }

    fn board(&mut self, board: Board, tiny: bool) -> String {
        match board {
            Board::Piles => {
                self.piles = self.pick(if tiny { &[1, 2] } else { &[1, 1, 2, 2, 2, 3, 3, 4] });
                let most = if tiny { 3 } else { [45, 8, 4, 2][self.piles - 1] };
                let equal = self.chance(30).then(|| self.rng.i32(1..=most));
                let sizes: Vec<i32> = (0..self.piles)
                    .map(|_| equal.unwrap_or(self.rng.i32(0..=most).max(self.rng.i32(0..=most))))
                    .collect();
                format!("piles {sizes:?}\n")
            }
            Board::Stones => {
                let mut text = format!("stones 1..{}\n", if tiny { 3 } else { self.pick(&[0, 2, 4, 5, 5, 5, 6]) });
                if self.chance(35) {
                    let relation = self.pick(&["|m - n| = 1", "n = 2 * m or n = m + 3", "$B"]);
                    text +=
                        &self.with(&[("m", Sort::Int), ("n", Sort::Int)], &format!("adjacent(m, n): {relation}\n"), 1);
                    self.adjacent = true;
                }
                text
            }
            _ => format!("heaps [{}, {}]\n", self.rng.i32(1..if tiny { 5 } else { 10 }), self.rng.i32(0..3)),
        }
    }

    pub(super) fn with(&mut self, names: &[(&str, Sort)], template: &str, depth: usize) -> String {
        self.scope = names.iter().map(|&(name, sort)| (name.to_owned(), sort)).collect();
        self.fill(template, depth)
    }
}
