//! Random well-typed expressions. Division and indexing are mostly guarded, so most never fail.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Int,
    Bool,
    /// A set of numbers. On `stones`, positions are these.
    Set,
    List,
    Pair,
    /// A set of sets of numbers.
    Family,
    /// A set of the stones of piles.
    PileStones,
}

pub struct Writer {
    pub rng: Rng,
    /// The names and calls in scope.
    pub scope: Vec<(String, Sort)>,
    pub piles: usize,
    pub adjacent: bool,
    pub helpers: bool,
    names: usize,
}

impl Writer {
    pub fn new(seed: u64) -> Writer {
        Writer { rng: Rng::with_seed(seed), scope: Vec::new(), piles: 0, adjacent: false, helpers: false, names: 0 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// Writes out a template. `$I`, `$B`, `$S`, `$L`, `$P`, `$F` and `$T` become expressions of each
    /// sort. `$x` and `$y` are new numbers, `$z` a new set and `$w` a new list: each comes into scope
    /// at `$+`, after it has been written. `$n` is a small number, `$i` a pile, `$l` the number of
    /// piles, `$c` a comparison, and `$q` a quantifier.
    pub fn fill(&mut self, template: &str, depth: usize) -> String {
        let outer = self.scope.len();
        let id = self.names;
        self.names += 1;
        let mut text = String::new();
        let mut introduced = Vec::new();
        let mut letters = template.chars();
        while let Some(letter) = letters.next() {
            let Some(code) = (letter == '$').then(|| letters.next()).flatten() else {
                text.push(letter);
                continue;
            };
            let sorts = [Sort::Int, Sort::Bool, Sort::Set, Sort::List, Sort::Pair, Sort::Family, Sort::PileStones];
            text += &match code {
                'x' | 'y' | 'z' | 'w' => {
                    let sort = [('z', Sort::Set), ('w', Sort::List)]
                        .iter()
                        .find(|it| it.0 == code)
                        .map_or(Sort::Int, |it| it.1);
                    introduced.push((format!("{code}{id}"), sort));
                    format!("{code}{id}")
                }
                '+' => {
                    self.scope.append(&mut introduced);
                    String::new()
                }
                'n' => self.rng.i32(0..5).to_string(),
                'i' => self.rng.usize(1..=self.piles).to_string(),
                'l' => self.piles.to_string(),
                'c' => self.pick(&["=", "=", "!=", "<", "<=", "<=", ">", ">="]).to_owned(),
                'q' => self.pick(&["forall", "exists"]).to_owned(),
                _ => self.expression(sorts["IBSLPFT".find(code).expect("a known code")], depth),
            };
        }
        self.scope.truncate(outer);
        text
    }

    pub fn expression(&mut self, sort: Sort, depth: usize) -> String {
        let names: Vec<String> = self.scope.iter().filter(|it| it.1 == sort).map(|it| it.0.clone()).collect();
        if !names.is_empty() && self.chance(if depth == 0 { 80 } else { 25 }) {
            // Later names are the bound ones, which are the most worth using.
            return names[self.rng.usize(..names.len()).max(self.rng.usize(..names.len()))].clone();
        }
        let mut templates = if depth == 0 { leaves(sort).to_vec() } else { branches(sort).to_vec() };
        if depth > 0 {
            templates.extend(if self.piles > 0 { on_piles(sort) } else { &[] });
            templates.extend(if self.adjacent { on_graphs(sort) } else { &[] });
            templates.extend(if self.helpers { with_helpers(sort) } else { &[] });
            templates.extend(if self.chance(10) { unguarded(sort) } else { &[] });
        }
        let template = self.pick(&templates);
        format!("({})", self.fill(template, depth.saturating_sub(1)))
    }
}

fn leaves(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Int => &["$n", "$n", "$n - 2", "7"],
        Sort::Bool => &["$I $c $I", "$I $c $I", "$I in $S", "$I mod 2 = 0"],
        Sort::Set => &["{$n, $n}", "1..$n", "{$I}", "{1, 3, 4}", "{}", "$I..$I"],
        Sort::List => &["[$n, $n]", "[$I, $I, $n]", "[2, 0, 5, 1]", "[]"],
        Sort::Pair => &["($I, $I)"],
        Sort::Family => &["{$S, {1}}", "{{1, 2}, {2}, {}}"],
        Sort::PileStones => &["{}"],
    }
}

fn branches(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Int => &[
            "$I + $I",
            "$I - $I",
            "$I - $I",
            "$n * $I",
            "$I * $I",
            "-$I",
            "|$I|",
            "|$S|",
            "|$S|",
            "|$L|",
            "$I / ($n + 1)",
            "$I mod ($n + 2)",
            "$I mod -3",
            "let $x = $I: if $x = 0 then 1 else $I / $x",
            "let $x = $I: if $x != 0 then $I mod $x else 0",
            "|$I| xor |$I|",
            "$I ^ 2",
            "2 ^ min(|$I|, 6)",
            "$I ^ (|$I| mod 3)",
            "isqrt(|$I|)",
            "min($I, $I)",
            "max($I, $I, $n)",
            "gcd($I, $I)",
            "sum($S)",
            "sum($L)",
            "product($L)",
            "gcd($S)",
            "mex($S)",
            "mex($L)",
            "nimsum(|$x| for $x in $L)",
            "max($S union {0})",
            "min($L + [3])",
            "let $z = $S: if $z = {} then 0 else min($z)",
            "if $B then $I else $I",
            "$P[1]",
            "let ($x, $y) = $P:$+ $I",
            "let $w = $L: let $x = $I: if 1 <= $x <= |$w| then $w[$x] else 0",
            "[3, 1, 4][$I mod 3 + 1]",
            "sum($x * $x for $x in $S where$+ $B)",
            "fold $y = $I for $x in $S:$+ 2 * $y + $x",
            "fold $y = 0 for $x in $L where $x > 0:$+ $I mod 9",
            "|$F|",
            "sum(|$z| for $z in $F)",
            "max([0] + [$x for $x in 1..min($I, 50) where$+ $B])",
            "|$S cross $S|",
            "[(1, 2), (3, 0)][$I mod 2 + 1][2]",
            "$I * 2 ^ 59 / 2 ^ 59",
        ],
        Sort::Bool => &[
            "$I $c $I",
            "$I $c $I",
            "$I $c $I",
            "$I $c $n",
            "$I < $I <= $I",
            "$I in $S",
            "$I not in $L",
            "$S $c $S",
            "$L = $L",
            "$P = $P",
            "$P in $S cross $S",
            "$S in $F",
            "$F = $F",
            "not $B",
            "$B and $B",
            "$B or $B",
            "$B => $B",
            "$B <=> $B",
            "$B != $B",
            "if $B then $B else $B",
            "bit(|$I|, $n)",
            "bit(5, |$I|)",
            "$q $x in $S:$+ $B",
            "$q $x in $L:$+ $B",
            "$q $x in 0..min($I, 50):$+ $B",
            "$q $x, $y in $S where $x < $y:$+ $B",
            "$q $x in $S,$+ $y in max($x, -9)..min($I, 50):$+ $B",
            "$q $z in $F:$+ $B",
            "let $x = $I:$+ $B",
            "let $x = $I: $x != 0 and $I mod $x = 0",
            "let $w = $L: |$w| = 2 and let [$x, $y] = $w:$+ $B",
            "$I in {0, 2, 3, 7}",
            "exists $x in 0..min($I, 50): $I = $x * $x",
            "$P in {(0, 1), (1, 2), (2, 2), (3, 0)}",
            "$q ($x, $y) in {(1, 2), (2, 0), (4, 1)}:$+ $B",
        ],
        Sort::Set => &[
            "{$I, $I}",
            "max($I, -9)..min($I, 50)",
            "0..min($I, 50)",
            "$S union $S",
            "$S intersect $S",
            "$S - $S",
            "$S - $S",
            "{$x in $S:$+ $B}",
            "{$x in $L:$+ $B}",
            "{$x + $n for $x in $S}",
            "{$x mod 3 for $x in $L}",
            "{$x * $y for $x, $y in $S where$+ $B}",
            "if $B then $S else $S",
            "fold $z = $S for $x in $S:$+ $z - {$x + 1}",
            "{$x for $z in $F, $x in $z}",
        ],
        Sort::List => &[
            "[$I, $I]",
            "$L + $L",
            "[$x * $n for $x in $n..min($I, 9)]",
            "sorted($S)",
            "sorted($L)",
            "[$x + 1 for $x in $S]",
            "[$x for $x in $L where$+ $B]",
            "if $B then $L else $L",
            "fold $w = [] for $x in $S:$+ [$x] + $w",
            "[$x - $y for $x in $L, $y in {0, 1}]",
            "[[1], [2, 3], []][$I mod 3 + 1]",
        ],
        Sort::Pair => &["($I, $I)", "if $B then $P else $P"],
        Sort::Family => &[
            "{$S, $S}",
            "subsets($S intersect 1..4)",
            "subsets($S intersect 0..5, $n)",
            "subsets($S intersect 1..4, |$I|)",
            "{$z in $F:$+ $B}",
        ],
        Sort::PileStones => &[
            "$T - $T",
            "$T - $T",
            "$T union $T",
            "$T intersect $T",
            "$T[$i]",
            "X[$i]",
            "X - $T",
            "if $B then $T else $T",
            "$T[$I mod $l + 1]",
        ],
    }
}

fn on_piles(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Int => &[
            "|$T|",
            "|$T|",
            "|$T|",
            "|$T[$i]|",
            "|$T[$i]|",
            "|$T[$i]|",
            "counts($T)[$i]",
            "fold $y = 0 for $x in 1..|$T|: $y + $x mod 2",
        ],
        Sort::Bool => &["$T $c $T", "$T $c $T", "$T = {}", "$q $x in 1..$l: $T[$x] $c $T[$x]", "$T in [$T, {}]"],
        Sort::List => &["counts($T)", "counts($T)", "counts($T)"],
        _ => &[],
    }
}

fn on_graphs(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Bool => &["connected($S)", "connected($S intersect X)", "connected($S intersect X)"],
        Sort::Set => &["neighbours($S)", "neighbours($S intersect X)", "neighbours($S intersect X)"],
        Sort::Family => &["components($S)", "components($S intersect X)", "components($S intersect X)"],
        _ => &[],
    }
}

fn with_helpers(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Int => &["f($I, $I)", "same($I)"],
        Sort::Bool => &["p($I)", "p($I)"],
        Sort::Set => &["same($S)"],
        _ => &[],
    }
}

fn unguarded(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Int => &[
            "$I / $I",
            "$I mod $I",
            "$L[0 + $I]",
            "min($S)",
            "max($L)",
            "isqrt($I)",
            "$I xor $I",
            "2 ^ $I mod 7",
            "let [$x, $y] = $L:$+ $I",
            "9 ^ (7 * |$I|) mod 5",
            "10 ^ 20",
            "1 / 0",
            "$I mod 0",
            "[1, 2][1 + 2]",
        ],
        _ => &[],
    }
}
