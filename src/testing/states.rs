//! Random small games on `state`, and on heaps that are tuples.

use super::Files;
use super::expressions::{Sort, Writer};

/// One kind of part. In a shape, `@` is its name.
struct Part {
    name: &'static str,
    bounds: &'static [&'static str],
    start: &'static str,
    /// What a clause may read of it, with `#` for A or B.
    readings: &'static [(&'static str, Sort)],
    /// Shapes that make it smaller, so that play ends.
    shrinks: &'static [&'static str],
    changes: &'static [&'static str],
}

const NUMBER: Part = Part {
    name: "x",
    bounds: &["<= 3", "<= 7", "<= 12"],
    start: "",
    readings: &[("#.@", Sort::Int)],
    shrinks: &[
        "B.@ < A.@",
        "A.@ - B.@ in {1, 2}",
        "exists $x in 1..3: B.@ = A.@ - $x",
        "B.@ < A.@ <= 2 * B.@ + 1",
        "B.@ < A.@ and $B",
    ],
    changes: &["B.@ = $I", "B.@ = (A.@ + $n) mod 4", "B.@ $c $I", "B.@ = A.@ + 1", "|B.@ - A.@| <= 1", "B.@ = 2 * $I"],
};

const SET: Part = Part {
    name: "s",
    bounds: &["<= 1..3", "<= 1..3", "<= {1, 2, 4, 5}"],
    start: "",
    readings: &[("#.@", Sort::Set), ("|#.@|", Sort::Int)],
    shrinks: &[
        "exists $x in A.@: B.@ = A.@ - {$x}",
        "B.@ < A.@ and |A.@ - B.@| <= 2",
        "exists $x in A.@:$+ B.@ = A.@ - {$x} - $S",
        "B.@ < A.@ and $B",
    ],
    changes: &[
        "B.@ = $S",
        "exists $x in 1..3: B.@ = A.@ union {$x}",
        "exists $x in A.@: B.@ = (A.@ - {$x}) union {$x - 1}",
        "|B.@| = |A.@|",
        "B.@ >= A.@",
    ],
};

const PARTS: [Part; 8] = [
    NUMBER,
    Part { name: "y", bounds: &["<= 0", "<= 2", "<= 5"], start: "0", ..NUMBER },
    SET,
    Part {
        name: "t",
        bounds: &["<= 1..3", "<= 2..3"],
        start: "{}",
        shrinks: &["B.@ > A.@", "exists $x in 1..3: $x not in A.@ and B.@ = A.@ union {$x}"],
        ..SET
    },
    Part {
        name: "l",
        bounds: &["<= [2, 2]", "<= [3, 1]"],
        start: "",
        readings: &[("#.@", Sort::List), ("#.@[2]", Sort::Int)],
        shrinks: &[
            "sum(B.@) < sum(A.@)",
            "exists $x in 1..2: B.@ = [A.@[1] - $x, A.@[2]] or B.@ = [A.@[1], A.@[2] - $x]",
        ],
        changes: &["B.@ = $L", "B.@ = [A.@[2], A.@[1]]", "sum(B.@) = $I", "B.@[1] = $I and B.@[2] = A.@[2]"],
    },
    Part {
        name: "e",
        bounds: &["in 1..3", "in {1, 3, 4}", "in -1..3"],
        start: "3",
        readings: &[("#.@", Sort::Int)],
        shrinks: &["B.@ < A.@", "(A.@, B.@) in {(3, 1), (3, 2), (2, 1), (1, 0)}"],
        changes: &["B.@ = $I", "B.@ in $S", "B.@ != A.@", "|B.@ - A.@| = 1"],
    },
    Part {
        name: "c",
        bounds: &["in {\"red\", \"blue\"}", "in {\"red\", \"blue\", \"\"}"],
        start: "\"red\"",
        readings: &[("(#.@ = \"red\")", Sort::Bool)],
        shrinks: &["A.@ = \"red\" and B.@ != \"red\""],
        changes: &["B.@ != A.@", "B.@ = (if $B then \"red\" else \"blue\")", "B.@ in {\"red\", \"green\"}"],
    },
    Part {
        name: "at",
        bounds: &["in 1..2 cross 0..2", "in {(2, 2), (1, 2), (2, 0), (0, 0)}"],
        start: "(2, 2)",
        readings: &[("#.@", Sort::Pair), ("#.@[1]", Sort::Int)],
        shrinks: &[
            "let ($x, $y) = A.@: B.@ in {($x - 1, $y), ($x, $y - 1), ($x, $y - 2)}",
            "B.@[1] + B.@[2] < A.@[1] + A.@[2]",
        ],
        changes: &["B.@ = $P", "B.@ = (A.@[2], A.@[1])", "B.@ != A.@"],
    },
];

const TUPLE_MOVES: &[&str] = &[
    "exists $x in 1..r / 2: H = [(r - $x, c), ($x, c)]",
    "exists $x in 1..c / 2: H = [(r, c - $x), (r, $x)]",
    "exists $x in 1..r, $y in 1..c:$+ H = [($x, $y)] and $B",
    "H = []",
    "H = [$P]",
    "sum(a * b for (a, b) in H) $c $I",
    "forall (a, b) in H: a = r or b = $n",
    "|H| = 2 and H[1] = H[2]",
    "$B",
];

impl Writer {
    /// Most clauses make the first part smaller, so most of these games end.
    pub(super) fn state_game(&mut self, tiny: bool) -> String {
        let mut parts: Vec<&Part> = PARTS.iter().collect();
        self.rng.shuffle(&mut parts);
        parts.truncate(self.pick(if tiny { &[1] } else { &[1, 2, 2, 2, 3] }));
        let bounds = parts.iter().map(|part| {
            format!("{} {}", part.name, if tiny || parts.len() > 2 { part.bounds[0] } else { self.pick(part.bounds) })
        });
        let mut text = format!("state {}\n", bounds.collect::<Vec<_>>().join(", "));
        let starts: Vec<String> = parts
            .iter()
            .filter(|part| !part.start.is_empty())
            .map(|part| format!("{} = {}", part.name, part.start))
            .collect();
        text += &if starts.is_empty() { String::new() } else { format!("start {}\n", starts.join(", ")) };
        let is_loopy = self.chance(30);
        text += if is_loopy { "loopy\n" } else { "" };
        let read = |side: &str| {
            let readings = parts.iter().flat_map(|part| {
                part.readings.iter().map(|&(text, sort)| (text.replace('@', part.name).replace('#', side), sort))
            });
            readings.collect::<Vec<_>>()
        };
        let readings = [read("A"), read("B")].concat();
        let pair: Vec<(&str, Sort)> = readings.iter().map(|(text, sort)| (text.as_str(), *sort)).collect();
        let one = &pair[..pair.len() / 2];
        if self.chance(15) {
            text += &self.with(one, "position(A): $B or $B\n", 1);
        }
        for clause in 0..self.pick(&[1, 2, 2, 3]) {
            let first = self.rng.usize(..parts.len()).min(self.rng.usize(..parts.len()));
            let changed: Vec<&Part> =
                (first..parts.len()).filter(|&at| at == first || self.rng.bool()).map(|at| parts[at]).collect();
            let mut conditions = Vec::new();
            for (at, part) in changed.iter().enumerate() {
                let shrinks = if at == 0 { self.chance(if is_loopy { 40 } else { 95 }) } else { self.chance(30) };
                let shape = self.pick(if shrinks { part.shrinks } else { part.changes }).replace('@', part.name);
                let names = if self.chance(80) { one } else { &pair };
                conditions.push(format!("({})", self.with(names, &shape, 1)));
            }
            conditions.extend(self.chance(25).then(|| self.with(&pair, "$B", 2)));
            let names: Vec<&str> = changed.iter().map(|part| part.name).collect();
            text += &format!("move m{clause}(A, B) changes {}: {}\n", names.join(", "), conditions.join(" and "));
        }
        text + &self.claims(one)
    }

    pub(super) fn tuple_game(&mut self, tiny: bool) -> String {
        let mut text = format!(
            "heaps [{}]\n",
            self.pick(if tiny { &["(2, 2)"] } else { &["(3, 2)", "(2, 2), (1, 3)", "(1, 4), (0, 2)", "(2, 3)"] })
        );
        let names = [("r", Sort::Int), ("c", Sort::Int), ("|H|", Sort::Int), ("(r, c)", Sort::Pair)];
        for clause in 0..self.pick(&[1, 2, 3]) {
            let shape = self.pick(TUPLE_MOVES);
            let most = self.pick(&["1", "2", "2", "min(r, 2)"]);
            let form = self.pick(&["(@)", "(@)", "$B and (@)"]).replace('@', shape);
            text += &format!("move m{clause}((r, c), H) into {most}: {}\n", self.with(&names, &form, 1));
        }
        text + &self.claims(&[("|A|", Sort::Int)])
    }
}

/// With `@` for a cell, and `%` for one of its neighbours.
const COLOURED_MOVES: &[&str] = &[
    "@ in A.black and % in A.white and B.black = (A.black - {@}) union {%} and B.white = A.white - {%}",
    "@ in A.white and % in A.black and B.white = (A.white - {@}) union {%} and B.black = A.black - {%}",
    "@ in A.black and % in A.black and B.black = A.black - {@, %} and B.white = A.white",
    "@ in A.white and B.white = A.white - {@} and B.black = A.black - neighbours({@})",
    "@ in A.black and % not in A.white and B.black = A.black - {@} and B.white = A.white union {@}",
    "@ in A.white and % in A.white and B.white = A.white - {@} and B.black = A.black and |A.black| mod 2 = 0",
    "@ not in A.black union A.white and % in A.black and B.white = A.white union {@} and B.black = A.black - {%}",
    "@ in A.white and @[2] = 2 and B.white = A.white - {@} and B.black = A.black",
];

const COLOURINGS: &[&str] = &[
    "position(A): A.black intersect A.white = {}",
    "position(A): A.black intersect A.white = {}",
    "position(A): A.black intersect A.white = {} and |A.white| != 1",
    "",
];

/// Two colours on a row or a grid. Most such games fall into components, and some nearly do. A shape has `?` for each cell.
pub fn random_coloured_game(seed: u64, shapes: &[&str]) -> Files {
    let mut writer = Writer::new(seed);
    let shape = writer.pick(shapes);
    let board: String =
        shape.chars().map(|cell| if cell == '?' { writer.pick(&['X', 'O', 'X', 'O', '.']) } else { cell }).collect();
    let mut text = format!(
        "game g param board = \"{board}\" state black <= cells(board), white <= cells(board)
         start black = cells(board, \"X\"), white = cells(board, \"O\")
         adjacent((r, c), (s, d)): |r - s| + |c - d| = 1 {}\n",
        writer.pick(COLOURINGS)
    );
    for clause in 0..writer.pick(&[1, 2, 2, 3]) {
        let shape = writer.pick(COLOURED_MOVES).replace('@', "x").replace('%', "y");
        text += &format!("move m{clause}(A, B) changes black, white: exists x in X, y in neighbours({{x}}): {shape}\n");
    }
    Files::single(text)
}
