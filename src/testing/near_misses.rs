//! Rules that nearly have a property on which a fast route relies.
//!
//! For each property there is a pattern of rules that have it. One of them is drawn, and is then spoilt by one [`Flaw`].
//! A recogniser that misses the flaw gives the answers of the unspoilt rule, which differ from the literal engine's.
//! `docs/architecture.md` lists the properties, each with the place that establishes it.

use fastrand::Rng;

use super::engines::hunt;
use super::shapes::instance;
use super::{Files, engines, partizan, solving};
use crate::base::budget::Budget;
use crate::base::tuning::Method;
use crate::eval::{Position, Scheme};
use crate::input::Loaded;
use crate::solve::{Engine, Game, Scope};

/// Rules with some property. All the texts are patterns, as in [`super::shapes`].
struct Property {
    /// What stands before the `move` clauses.
    board: &'static str,
    /// The body of the only clause; or of Left's and of Right's, with ` ‖ ` between them.
    rules: &'static str,
    /// What stands between a clause's parameters and its colon.
    changes: &'static str,
    /// A condition that picks out a few moves, and one about a far part of the board.
    near_and_far: [&'static str; 2],
}

#[derive(Clone, Copy)]
enum Flaw {
    None,
    /// One step from one large position is added to the moves, or taken from them.
    Exception,
    /// One number in the text is one more or one less.
    WrongConstant,
    /// A few moves also depend on a far part of the board.
    FarInteraction,
}

const ON_PILES: [&str; 2] =
    ["«|A - B| = #; |B[1]| = #; |A[2]| = 3; A[3] != B[3]»", "«|A[1]| = #; |B[3]| = 0; |A[2]| != #; |A| = # + 5»"];
const ON_STONES: [&str; 2] =
    ["«# in A - B; # + 3 in A - B; 7 in A - B»", "«8 in A; 1 not in B; # + 5 not in A; |A| != # + 3; {1, 8} <= A»"];
const ON_CELLS: [&str; 2] =
    ["«(1, #) in A - B; (2, #) in A - B»", "«(2, 4) in A; (1, 1) not in B; (1, 4) not in A; |A| != # + 3»"];

/// No move joins two piles.
const INDEPENDENT_PILES: Property = Property {
    board: "piles [«3; 4», «3; 4», «3; 5»] 
        «; ; ; position(A): |A[2]| != 1; position(A): |A[2]| >= 1; measure(A): sum(|2 * k - 3| for k in counts(A))»",
    rules: "exists i in 1..3: (forall j in 1..3 where j != i: A[j] = B[j])
        «; and |A - B| <= # + 1; and |A - B| in {1, 3}; and 2 * |B[i]| >= |A[i]| - 1»",
    changes: "",
    near_and_far: ON_PILES,
};

/// Exchanging two piles changes nothing.
const SYMMETRIC_PILES: Property = Property {
    board: "piles [4, 4, 4] «; ; position(A): |A| != #»
        let distinct(S) = |S[1]| != |S[2]| and |S[2]| != |S[3]| and |S[1]| != |S[3]|
        let total(S) = 1 * |S[1]| + 1 * |S[2]| + 1 * |S[3]|",
    rules: "(«true; distinct(B) or |B| > 8; total(B) mod 4 != 1; total(A) != 5 and max(counts(B)) >= 1»)
        and (A - B <= X[1] or A - B <= X[2] or A - B <= X[3])",
    changes: "",
    near_and_far: ON_PILES,
};

/// The moves are a fixed set of steps, which form rays and cones.
const STEPS: Property = Property {
    board: "piles [«5; 6», «4; 6», «0; 1»]",
    rules: "let [a, b, c] = counts(A - B): «a = 0 or b = 0 or a = b; a = 0 or b = 2 * a; c = 0 and a >= 1 and b >= 1;
        |a - b| <= 1; a + b + c in {1, 3}; b = 0 and a mod 2 = 1 or a = 0»",
    changes: "",
    near_and_far: ON_PILES,
};

/// A move looks only at some neighbouring stones, on a graph with many automorphisms.
const COMPONENTS: Property = Property {
    board: "stones 1..8
        adjacent(u, v): «v = u + 1; v = u mod 8 + 1; v = u + 2 or v = u + 1 and u mod 2 = 1; v = u + 4 or v = u mod 8 + 1; u = v / 2»",
    rules: "«exists v in A: B = A - {v} - neighbours({v}); |A - B| = 2 and connected(A - B); |A - B| <= 2 and connected(A - B);
        exists v in A: B = A - {v} and neighbours({v}) intersect A != {}»",
    changes: "",
    near_and_far: ON_STONES,
};

/// Every move is a shift of a few shapes.
const LATTICE: Property = Property {
    board: "stones 1..2 cross 1..4",
    rules: "exists (r, c) in X: «A - B = {(r, c), (r + 1, c)} or A - B = {(r, c), (r, c + 1)};
        A - B = {(r, c), (r, c + 1)} or A - B = {(r, c)};
        (r, c) in A and B = A - {(r, c), (r, c + 1), (r, c - 1), (r + 1, c), (r - 1, c)}»",
    changes: "",
    near_and_far: ON_CELLS,
};

/// Every move keeps the `position` clause true, or is only blocked by other moves.
const INVARIANT: Property = Property {
    board:
        "stones 1..8 adjacent(u, v): v = u + 1
        position(A): «|A| mod 2 = 0; forall x in A: x = 1 or x - 1 in A; let I = X - A: I intersect neighbours(I) = {}»",
    rules: "«|A - B| = 2 and connected(A - B); exists x in A: B = {y in A: y < x}; |A - B| = 1; |A - B| = 2»",
    changes: "",
    near_and_far: ON_STONES,
};

/// Play ends, and stays below the start, although the board would let numbers grow.
const PROGRESS: Property = Property {
    board: "state x <= 5, y <= 4 start x = «5; 4», y = «4; 2» «; loopy»",
    rules: "«B.x = A.x - 1 and B.y = A.y or B.x = A.x and B.y < A.y; B.x < A.x and B.y <= A.y + 1;
        B.x = A.x - 2 and B.y = A.y + 1 or B.y = A.y - 2 and B.x = A.x + 1; B.x + B.y < A.x + A.y and B.x >= A.x - 1;
        B.x = A.x + 1 and B.y = A.y or B.x = A.x and B.y = A.y - #»",
    changes: "changes x, y",
    near_and_far: ["«B.x = #; A.y = #; B.y < A.y»", "«A.x = 5; B.y != 0; A.x + A.y != # + 3»"],
};

/// Play ends although stones come back, because their number only falls, or only rises. Two of these moves may not end.
const PROGRESS_OF_STONES: Property = Property {
    board: "state S <= 1..5 start S = «{1, 2, 3, 4}; {2, 3, 5}; {3}» «; loopy»",
    rules: "exists x in 1..5, d in {-1, 1}: let gone = A.S - B.S: let new = B.S - A.S:
        «gone = {x, x + d} and new = {x + 2 * d}; gone = {x} and new = {x - 1, x + 1}; gone = {x} and new <= {x + d};
            gone = {x, x + d} and new <= {x - d, x + 2 * d}; new = {x} and gone <= {x + d}; new = {x} and gone <= {x - 1, x + 1}»
        «; ; or gone = {x} and new = {}; or gone = {x} and new = {x + 1}; or gone = {#} and new = {4, 5}»",
    changes: "",
    near_and_far: ["# in A.S - B.S", "«5 in A.S; 4 not in B.S»"],
};

/// Exchanging the players turns a component into its negative, and some moves cannot be taken away.
const NEGATIVES: Property = Property {
    board: "stones «1..2 cross 1..4; (1..3 cross 1..3) - {(3, 3)}; (1..3 cross 1..3) - {(2, 2)}»",
    rules: "exists (r, c) in X: A - B = {(r, c), (r + 1, c)} ‖ exists (r, c) in X: A - B = {(r, c), (r, c + 1)}",
    changes: "",
    near_and_far: ON_CELLS,
};

/// The summands of a sum are flat, as Nim and every subtraction game are.
const FLAT: Property = Property {
    board: "piles [«5; 7»]",
    rules: "«|A - B| >= 1; |A - B| <= # + 1; |A - B| in {1, 3}»",
    changes: "",
    near_and_far: ["|A - B| = #", "|A| != # + 3"],
};

impl Property {
    /// The text of a game. One in five has no flaw, which shows that the patterns do reach the fast routes.
    fn near_miss(&self, seed: u64) -> String {
        let rng = &mut Rng::with_seed(seed);
        let mut board = instance(self.board, rng);
        let mut rules: Vec<String> = instance(self.rules, rng).split(" ‖ ").map(str::to_owned).collect();
        let spoilt = rng.usize(..rules.len());
        let flaws = [Flaw::None, Flaw::Exception, Flaw::Exception, Flaw::WrongConstant, Flaw::FarInteraction];
        match flaws[(seed % 5) as usize] {
            Flaw::None => {}
            Flaw::Exception => {
                let (step, is_move) = some_step(&self.text(&board, &rules), rng);
                let joint = if is_move { "and not" } else { "or" };
                rules[spoilt] = format!("({}) {joint} ({step})", rules[spoilt]);
            }
            Flaw::WrongConstant => {
                let target = if rng.bool() { &mut board } else { &mut rules[spoilt] };
                *target = with_wrong_constant(target, rng);
            }
            Flaw::FarInteraction => {
                let [near, far] = self.near_and_far.map(|pattern| instance(pattern, rng));
                rules[spoilt] = format!("({}) and ({near} => {far})", rules[spoilt]);
            }
        }
        self.text(&board, &rules)
    }

    fn text(&self, board: &str, rules: &[String]) -> String {
        let players: &[&str] = if rules.len() == 2 { &["for left", "for right"] } else { &[""] };
        let clause = |(at, (rule, player))| format!("\nmove m{at}(A, B) {player} {}: {rule}", self.changes);
        format!("game g {board}{}", rules.iter().zip(players).enumerate().map(clause).collect::<String>())
    }

    /// A near miss that loads. A wrong constant may have made the first one that was drawn faulty.
    fn game(&self, seed: u64) -> Files {
        let drawn = (0..).map(|draw| Files::single(self.near_miss(seed + (5 << 32) * draw)));
        drawn.take(20).find(|files| files.load().is_ok()).expect("most near misses load")
    }
}

/// A condition that is true of one step alone, from a position that is usually large, and whether that step is a move.
fn some_step(text: &str, rng: &mut Rng) -> (String, bool) {
    let budget = Budget::unlimited();
    let Ok(Loaded { scheme, start }) = Files::single(text.to_owned()).load() else { return ("false".into(), false) };
    let mut game = Game::new(&scheme, Engine::Compiled(Default::default()), &budget).unwrap();
    let Ok(survey) = game.survey_any(&start, Scope::Reachable, &budget) else { return ("false".into(), false) };
    let positions: Vec<Position> = survey.rows(&budget).unwrap().into_iter().map(|row| row.0).collect();
    let from = (0..2).map(|_| rng.choice(&positions).unwrap()).max_by_key(|from| from.stone_count()).unwrap();
    let options = game.space.options(from, &budget).unwrap();
    let is_offered = |to: &&Position| scheme.module.may_return() || is_within(&scheme, to, from);
    let others: Vec<&Position> = positions.iter().filter(is_offered).collect();
    let to = rng.choice(&options).filter(|_| rng.bool()).or_else(|| rng.choice(others)).unwrap();
    (format!("{} and {}", is_position(&scheme, "A", from), is_position(&scheme, "B", to)), options.contains(to))
}

fn is_within(scheme: &Scheme, inner: &Position, outer: &Position) -> bool {
    let [inner, outer] = [inner, outer].map(|position| Vec::from_iter(scheme.spell(position).elements()));
    if scheme.is_on_stones() {
        inner.iter().all(|stone| outer.contains(stone))
    } else {
        inner.iter().zip(&outer).all(|(inner, outer)| inner <= outer)
    }
}

/// The condition that the variable `name` is this position.
fn is_position(scheme: &Scheme, name: &str, position: &Position) -> String {
    let shown = scheme.show_position(position);
    if scheme.state().is_some() {
        let parts = scheme.state().into_iter().flat_map(|state| state.names.iter().enumerate());
        let value = scheme.value_of(position);
        let each = parts.map(|(at, part)| format!("{name}.{part} = {}", scheme.show(value.part(at), usize::MAX)));
        each.collect::<Vec<_>>().join(" and ")
    } else if scheme.is_on_stones() {
        format!("{name} = {shown}")
    } else {
        format!("counts({name}) = {shown}")
    }
}

fn with_wrong_constant(text: &str, rng: &mut Rng) -> String {
    // A board of stones has its size in its first line, and a larger board would be slow.
    let first = if text.starts_with("stones") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    let digits: Vec<usize> = (first..text.len()).filter(|&at| text.as_bytes()[at].is_ascii_digit()).collect();
    let Some(at) = rng.choice(digits) else { return text.to_owned() };
    let digit = i32::from(text.as_bytes()[at] - b'0');
    format!("{}{}{}", &text[..at], (digit + if rng.bool() { 1 } else { -1 }).abs(), &text[at + 1..])
}

fn analysis_agrees(property: &Property, usual: u64, methods: &[Method]) {
    hunt(|seed| engines::compare(&property.game(seed), seed), usual, methods);
}

fn solving_agrees(property: &Property, usual: u64, methods: &[Method]) {
    hunt(|seed| solving::compare(&property.game(seed), seed), usual, methods);
}

#[test]
fn engines_agree_on_piles_that_are_nearly_independent() {
    solving_agrees(&INDEPENDENT_PILES, 40, &[Method::SeparatePiles]);
}

#[test]
fn engines_agree_on_piles_that_are_nearly_symmetric() {
    analysis_agrees(&SYMMETRIC_PILES, 40, &[Method::Symmetry]);
}

#[test]
fn engines_agree_on_rules_that_are_nearly_steps() {
    analysis_agrees(&STEPS, 50, &[Method::Dense, Method::Rays]);
}

#[test]
fn engines_agree_on_stones_that_nearly_fall_into_components() {
    solving_agrees(&COMPONENTS, 40, &[Method::Components, Method::CanonicalForms, Method::Automorphisms]);
}

#[test]
fn engines_agree_on_rules_that_are_nearly_shifts_on_a_lattice() {
    solving_agrees(&LATTICE, 30, &[Method::Lattices]);
}

#[test]
fn engines_agree_on_rules_that_nearly_keep_an_invariant() {
    analysis_agrees(&INVARIANT, 30, &[]);
    solving_agrees(&INVARIANT, 30, &[]);
}

#[test]
fn engines_agree_on_rules_that_nearly_make_progress() {
    analysis_agrees(&PROGRESS, 80, &[Method::Shrinking]);
    // Only a loopy game has moves to compare where play can return. In any other, both engines must find the cycle.
    let lively = super::seeds(100).filter(|&seed| engines::compare(&PROGRESS_OF_STONES.game(seed), seed));
    assert!(lively.count() > 30);
}

#[test]
fn engines_agree_on_players_that_are_nearly_mirror_images() {
    hunt(|seed| partizan::compare(&NEGATIVES.game(seed), seed), 25, &[Method::Negatives, Method::SafeMoves]);
}

#[test]
fn engines_agree_on_sums_that_are_nearly_flat() {
    let sum = |seed: u64| {
        let mut files = Files::single(r#"game s use "a.game" use "b.game" sum [a(), b()]"#.to_owned());
        for (name, seed) in [("a", seed), ("b", seed / 5)] {
            let text = FLAT.game(seed).0.into_values().next().unwrap();
            files.0.insert(format!("{name}.game").into(), text.replacen("game g", &format!("game {name}"), 1));
        }
        files
    };
    hunt(|seed| engines::compare(&sum(seed), seed) && solving::compare(&sum(seed), seed), 30, &[Method::Summands]);
}
