//! `sequence` against the literal engine and against the plain quadratic method, and what it calls proved.

use super::Files;
use super::engines::{hunt, tunings};
use super::rules::{Board, random_game};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Result};
use crate::base::tuning::{Method, Tuning};
use crate::eval::{Evaluator, Meter, Position, Rule, Value};
use crate::plan::HeapCode;
use crate::solve::{Engine, Explorer, Game, Sequence};

pub const ON_CODES: [Method; 4] = [Method::Codes, Method::SparseSpace, Method::ParallelSplits, Method::Periods];

fn sequence(files: &Files, tuning: Tuning, last: i64) -> Result<Sequence> {
    let budget = Budget::new(usize::MAX, || 0, 2);
    let game = Game::new(&files.load().expect("it checks").scheme, Engine::Compiled(tuning), &budget)?;
    let mut sequence = Sequence::new(&game, 0, last, &budget);
    sequence.complete(&game, &budget).map(|()| sequence)
}

fn values(sequence: &Sequence) -> Vec<Option<u32>> {
    sequence.known().map(|size| sequence.value(size)).collect()
}

/// Checks the values that come from a rule's code and period against those from listing every move. Returns whether
/// some value is not 0.
pub fn code_gives_the_listed_values(files: &Files, last: i64) -> bool {
    let listed = Tuning { off: Method::Codes.into(), ..Tuning::default() };
    let [fast, slow] = [Tuning::default(), listed].map(|tuning| values(&sequence(files, tuning, last).unwrap()));
    assert_eq!(fast, slow, "{files}");
    slow.iter().any(|&value| value != Some(0))
}

fn period(rule: &str, last: i64) -> Option<(usize, usize)> {
    let sequence =
        sequence(&Files::single(format!("game g {rule}")), Tuning::default(), last).expect("it has no error");
    sequence.proved.map(|(period, _)| (period.length, period.start))
}

/// The literal engine explores whole positions, and so does not even assume that values add.
#[test]
fn engines_agree_on_the_sequences_of_random_rules() {
    let compare = |seed: u64| {
        let board = if seed.is_multiple_of(3) { Board::Piles } else { Board::Heaps };
        let mut games = (0..).map(|draw| random_game(board, 100 * seed + draw));
        let files = games.find(|files| files.load().is_ok_and(|loaded| loaded.scheme.piles().len() <= 1)).unwrap();
        let scheme = files.load().unwrap().scheme;
        let budget = Budget::unlimited();
        let last = scheme.piles().first().copied().unwrap_or(11);
        let mut explorer = Explorer::new(Game::new(&scheme, Engine::Literal, &budget).unwrap().space);
        let value = |size| {
            let position = if board == Board::Heaps {
                scheme.heaps().unwrap().position(vec![size])
            } else {
                Position::Sizes(vec![size])
            };
            match Rule::new(&scheme, &budget).admit(&position) {
                Err(error) if error.code == Code::NotAPosition => Ok(None),
                admitted => admitted.and_then(|()| Ok(Some(explorer.values(&position, &budget)?.grundy))),
            }
        };
        let Ok(slow) = (0..=last).map(value).collect::<Result<Vec<_>>>() else { return false };
        for tuning in tunings(seed) {
            assert_eq!(
                sequence(&files, tuning, last).map(|fast| values(&fast)),
                Ok(slow.clone()),
                "seed {seed}\n{files}"
            );
        }
        slow.iter().any(|value| value.is_some_and(|value| value > 0))
    };
    hunt(compare, 200, &[]);
}

/// A take-and-break code. Bit j of the k-th digit, from 0, allows taking k stones and leaving j heaps.
struct Digits {
    digits: Vec<u8>,
    /// The last digit goes on for ever.
    repeats: bool,
    least: usize,
    gap: usize,
    /// No smaller heap has a move.
    from: usize,
    /// A heap, and a list of at most two heaps that it may become exactly if the digits say that it may not.
    exception: Option<(usize, Vec<usize>)>,
}

impl Digits {
    fn text(&self) -> String {
        format!("game g heaps [1] move m(h, H): {}", self.rule())
    }

    fn rule(&self) -> String {
        let Digits { digits, repeats, least, gap, from, .. } = self;
        let count = digits.len();
        format!(
            "h >= {from} and |H| <= 3 and let k = h - sum(H):
             ({repeats} or k < {count}) and bit({digits:?}[min(k + 1, {count})], |H|)
             and (|H| != 2 or H[2] >= {least} and H[1] - H[2] >= {gap})"
        )
    }

    fn values(&self, last: usize) -> Vec<u32> {
        let mut values = vec![0];
        for heap in 1..=last {
            // For each value, how many moves lead to it.
            let mut seen = vec![0; 4 * heap + 2];
            let most = if self.repeats { heap } else { heap.min(self.digits.len() - 1) };
            for take in (0..=most).filter(|_| heap >= self.from) {
                let digit = self.digits[take.min(self.digits.len() - 1)];
                let rest = heap - take;
                if take > 0 && digit & if rest == 0 { 1 } else { 2 } != 0 {
                    seen[values[rest] as usize] += 1;
                }
                for a in (self.least..rest).take_while(|a| digit & 4 != 0 && 2 * a + self.gap <= rest) {
                    seen[(values[a] ^ values[rest - a]) as usize] += 1;
                }
                for (a, b) in
                    (1..rest).take_while(|_| digit & 8 != 0).flat_map(|a| (a..=(rest - a) / 2).map(move |b| (a, b)))
                {
                    seen[(values[a] ^ values[b] ^ values[rest - a - b]) as usize] += 1;
                }
            }
            if let Some((_, left)) = self.exception.as_ref().filter(|exception| exception.0 == heap) {
                let value = left.iter().fold(0, |sum, &size| sum ^ values[size]);
                seen[value as usize] += if self.allows(heap, left) { -1 } else { 1 };
            }
            values.push(seen.iter().position(|&moves| moves == 0).unwrap() as u32);
        }
        values
    }

    /// Whether the digits allow a move that leaves at most two heaps.
    fn allows(&self, heap: usize, left: &[usize]) -> bool {
        let take = heap - left.iter().sum::<usize>();
        let digit = self.digits.get(take).or(self.digits.last().filter(|_| self.repeats)).unwrap_or(&0);
        let splits_rightly = left.len() != 2 || left[1] >= self.least && left[0] - left[1] >= self.gap;
        heap >= self.from && digit >> left.len() & 1 == 1 && splits_rightly
    }
}

#[test]
fn engines_agree_with_the_quadratic_method_on_random_codes() {
    let compare = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let is_hexadecimal = rng.u8(..6) == 0;
        let repeats = rng.u8(..6) == 0;
        let mut digits: Vec<u8> = (0..rng.usize(2..5)).map(|_| rng.u8(..if is_hexadecimal { 16 } else { 8 })).collect();
        digits[0] &= if rng.bool() { 0 } else { 12 };
        let mut rarely = |most: usize| if rng.u8(..5) == 0 { rng.usize(..most) } else { 0 };
        let code = Digits { digits, repeats, least: 1 + rarely(4), gap: rarely(4), from: rarely(12), exception: None };
        let last = if is_hexadecimal && repeats {
            40
        } else if is_hexadecimal || repeats {
            130
        } else {
            1400
        };
        let files = Files::single(code.text());
        let slow = code.values(last);
        let expected: Vec<Option<u32>> = slow.iter().copied().map(Some).collect();
        let endless = Tuning { eager: true, off: Method::Periods.into(), ..Tuning::default() };
        for tuning in [Tuning::default(), endless] {
            let fast = sequence(&files, tuning, last as i64).unwrap();
            assert_eq!(values(&fast), expected, "seed {seed}\n{files}");
            // Splits in three, and splits that take any amount, are listed unless every one of them is a move.
            let is_plain = (code.least, code.gap, code.from) == (1, 0, 0);
            assert!(fast.code.at(200).covers_all() || !is_plain && (is_hexadecimal || repeats), "seed {seed}\n{files}");
            // The values are right well past those that proved it, so it is a period. It must also be the least.
            if let Some((period, _)) = fast.proved {
                let repeats =
                    |length: usize, start: usize| (start..=last - length).all(|at| slow[at] == slow[at + length]);
                assert!(period.start == 0 || !repeats(period.length, period.start - 1), "seed {seed}\n{files}");
                assert!(!(1..period.length).any(|length| repeats(length, period.start)), "seed {seed}\n{files}");
            }
        }
        slow.iter().any(|&value| value > 0)
    };
    hunt(compare, 120, &ON_CODES);
}

/// One move of one heap is added to a code or taken from it, often long after the period of the code itself has begun.
#[test]
fn engines_agree_on_rules_that_are_nearly_codes() {
    let compare = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut digits: Vec<u8> = (0..rng.usize(2..5)).map(|_| rng.u8(..8) & rng.choice([3, 7]).unwrap()).collect();
        digits[0] &= rng.choice([0, 0, 4]).unwrap();
        // Up to 70, the exception may lie among the small heaps that the recogniser examines one by one.
        let heap = if rng.bool() { rng.usize(6..70) } else { rng.usize(70..250) };
        let total = heap - if rng.u8(..4) == 0 { rng.usize(1..heap - 1) } else { rng.usize(1..5) };
        let small = rng.choice([0, 1, total / 2, rng.clone().usize(..=total / 2)]).unwrap();
        let left: Vec<usize> = [total - small, small].into_iter().filter(|&size| size > 0).collect();
        let left = if rng.u8(..8) == 0 { Vec::new() } else { left };
        let wordings = [
            format!("h = {heap} and H = {left:?}"),
            format!("h - {} = sum(H) and {heap} <= h < {heap} + 1 and H = {left:?}", heap - left.iter().sum::<usize>()),
            format!("exists k in {heap}..h: k * 2 = h + {heap} and k = h and H = {left:?}"),
        ];
        let step = rng.choice(wordings).unwrap();
        let code = Digits { digits, repeats: rng.u8(..8) == 0, least: 1, gap: 0, from: 0, exception: None };
        let joint = if code.allows(heap, &left) { "and not" } else { "or" };
        let files = Files::single(format!("game g heaps [1] move m(h, H): ({}) {joint} ({step})", code.rule()));
        let last = if code.repeats { heap.min(60) + 10 } else { heap + 60 };
        let is_still_code = left.is_empty();
        let slow = Digits { exception: Some((heap, left)), ..code }.values(last);
        let fast = sequence(&files, Tuning::default(), last as i64).unwrap();
        assert_eq!(values(&fast), slow.iter().copied().map(Some).collect::<Vec<_>>(), "seed {seed}\n{files}");
        // Only the taking of a whole heap leaves the rule a code. Else no period is proved, even if no value changes.
        assert!(fast.proved.is_none() || is_still_code, "seed {seed}\n{files}");
        true
    };
    hunt(compare, 60, &[]);
}

/// The families of a code say little of a move that leaves three heaps, so a rule that restricts those must be listed.
#[test]
fn a_code_gives_only_moves_that_the_rule_allows() {
    let splits = [
        "|H| = 3",
        "|H| = 3 and H[3] >= 2",
        "|H| = 3 and H[1] > H[2]",
        "|H| = 3 and H[2] > H[3]",
        "|H| = 2 and H[2] >= 3",
        "|H| = 2 and H[2] >= 2 and H[1] >= H[2] + 2",
    ];
    for split in splits {
        let files = Files::single(format!("game g heaps [1] move m(h, H): {split} and h - sum(H) in {{1, 2}}"));
        assert!(code_gives_the_listed_values(&files, 45));
        let scheme = files.load().unwrap().scheme;
        let budget = Budget::unlimited();
        let mut game = Game::new(&scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
        for heap in (1..14).map(|size| Position::Sizes(vec![size])) {
            let options = game.space.options(&heap, &budget).unwrap();
            let some = game.some_option(&heap, &budget).unwrap();
            assert!(some.map_or(options.is_empty(), |option| options.contains(&option)), "{split} {heap:?}");
        }
    }
}

/// Kayles has period 12 from 71, and Dawson's chess period 34 from 52 (OEIS A002186 and A002187).
#[test]
fn an_octal_code_is_recognised_in_any_natural_wording() {
    let kayles = [
        "|H| <= 2 and h - sum(H) in {1, 2}",
        "|H| < 3 and h - 2 <= sum(H) < h",
        "|H| in 0..2 and (sum(H) = h - 1 or sum(H) + 2 = h)",
        "exists k in 1..2: sum(H) + k = h and |H| <= 2",
        "exists k in 1..2, a, b in 0..h where a >= b: a + b + k = h and H = [x for x in [a, b] where x > 0]",
        "exists k in 1..2, a in 0..h - k: H = [x for x in [max(a, h - k - a), min(a, h - k - a)] where x > 0]",
        "exists k in 1..2: h = k and H = [] or H = [h - k] or exists a in 1..(h - k) / 2: H = [h - k - a, a]",
        "exists i, j in 1..h where i <= j <= i + 1: |H| <= 2 and sorted(H) = sorted([x for x in [i - 1, h - j] where x > 0])",
        "if H = [] then h <= 2 else if |H| = 1 then h - H[1] <= 2 else |H| = 2 and 1 <= h - H[1] - H[2] <= 2",
        "exists k in 1..2, a in 0..h - k: let b = h - k - a: H = if a + b = 0 then [] else if a = 0 or b = 0 then [a + b] else [max(a, b), min(a, b)]",
        "not (|H| > 2 or sum(H) = h or h - sum(H) > 2)",
    ];
    let missed: Vec<_> = kayles
        .iter()
        .filter(|rule| period(&format!("heaps [9] move m(h, H): {rule}"), 170) != Some((12, 71)))
        .collect();
    assert!(missed.is_empty(), "{missed:#?}");
    let dawson = "heaps [9] move a(h, H): h = 1 move b(h, H): |H| <= 1 and sum(H) = h - 2 move c(h, H): |H| <= 2 and sum(H) = h - 3";
    assert_eq!(period(dawson, 200), Some((34, 52)));
    let dawson = "heaps [9] move m(h, H): exists i in 1..h: H = [x for x in [max(i - 2, h - i - 1), min(i - 2, h - i - 1)] where x > 0]";
    assert_eq!(period(dawson, 200), Some((34, 52)));
    for rule in [
        "|A - B| in {1, 2}",
        "|A| - 3 < |B|",
        "exists k in 1..2: |B| + k = |A|",
        "counts(A - B) in {[1], [2]}",
        "|A - B| <= 5 and bit(6, |A - B|)",
    ] {
        assert_eq!(period(&format!("piles [50] move m(A, B): {rule}"), 50), Some((3, 0)), "{rule}");
    }
}

#[test]
fn no_period_is_proved_of_a_rule_that_changes_later() {
    let late = [
        "h > 5000",
        "h = 10 ^ 17",
        "exists x in [7, 10 ^ 17]: h = x and h > 7",
        "h > 9 * 10 ^ 18",
        "h / 10 ^ 9 / 10 ^ 9 > 0",
        "h / 10 ^ 9 / 10 ^ 9 = 1",
        "h / 10 ^ 9 = 10 ^ 8",
        "bit(h, 60) and not bit(h, 61)",
        "h = 10 ^ 9 * (10 ^ 9 * min(h - sum(H), 1))",
        "h mod 1000003 = 0",
        "h * h > 10 ^ 12",
        "isqrt(h) > 999",
        "bit(h, 60)",
        "h / 256 >= 2 ^ 49",
        "4 * h not in 0..9223372036854775807",
        "7 * h not in [9223372036854775807] <=> h >= 1317624576693539401",
        "-8 * h not in [-9223372036854775807 - 1] <=> h >= 2 ^ 60",
        "isqrt(h) > 2 ^ 30",
        "(h xor 1) > 2 ^ 60",
        "gcd(h, 0) > 2 ^ 60",
        "2 ^ 59 / h = 0",
        "2 ^ 59 mod h = 2 ^ 59",
        "h / 2 / 2 / 2 > 2 ^ 59",
        "h in {2 ^ 62 + 2 ^ 61, -1}",
        "h in 2 ^ 62..9223372036854775807",
        "min(x for x in [h, 2 * h] where x > 1 or h < 2) > 2 ^ 57",
        "exists k in 1..h: k / 4 > 2 ^ 58",
        "sum(1 for _ in 1..h) > 2 ^ 60",
    ];
    for condition in late {
        assert_eq!(
            period(&format!("heaps [9] move m(h, H): |H| <= 1 and (h - sum(H) = 1 or ({condition}))"), 300),
            None,
            "{condition}"
        );
    }
    for rule in ["|A - B| = 1 or |A| > 5000", "|A - B| in {1, 1000}", "|A - B| mod 1000 = 1"] {
        assert_eq!(period(&format!("piles [300] move m(A, B): {rule}"), 300), None, "{rule}");
    }
    for declaration in ["position(A): |A| != 5000", "position(A): 7 / (|A| - 5000) != 9"] {
        assert_eq!(period(&format!("piles [300] {declaration} move m(A, B): |A - B| = 1"), 300), None, "{declaration}");
    }
    for many in ["|H| = 400", "|H| = 3 and h > 10 ^ 18"] {
        assert_eq!(period(&format!("heaps [9] move m(h, H): |H| <= 1 and h - sum(H) = 1 or {many}"), 40), None);
    }
}

/// The moves alone are the code 0.2, but a code would also give a value to the empty pile.
#[test]
fn a_size_that_is_no_position_has_no_value() {
    let files = Files::single("game g piles [9] position(A): |A| >= 1 move m(A, B): |A - B| = 1".to_owned());
    assert_eq!(values(&sequence(&files, Tuning::default(), 4).unwrap()), [None, Some(0), Some(1), Some(0), Some(1)]);
}

/// A heap that is a tuple is known by a number, which is not a count of stones.
#[test]
fn a_rule_on_tuples_is_no_code() {
    for rule in ["|H| = 0", "|H| <= 1", "false"] {
        let files = Files::single(format!("game g heaps [(2, 3)] move m(h, H) into 2: {rule}"));
        let scheme = files.load().unwrap().scheme;
        let code = HeapCode::of(&scheme, 0, Some(Tuning::default()), &Budget::unlimited());
        assert!(!code.at(5).covers(0) && code.octal_limit().is_none(), "{rule}");
    }
}

/// On these boards a move may also add stones or pass, and a rule may begin to do so past the end of its own board.
#[test]
fn no_period_is_proved_of_a_pile_that_can_grow_or_stay_later() {
    let boards =
        [("piles [60] loopy", "|A|", "|B|"), ("state x <= 60", "A.x", "B.x"), ("state x <= 60 loopy", "A.x", "B.x")];
    let takes = ["a - b in {1, 2}", "exists k in 1..2: b = a - k", "a - 2 <= b < a"];
    let late = ["a = 99 and b = a + 3", "a = 99 and b = a", "a > 10 ^ 18 and b = a + 1", "a < 5 and b = 100"];
    for (board, before, after) in boards {
        let period_of =
            |rule: &str| period(&format!("{board} move m(A, B): let a = {before}: let b = {after}: {rule}"), 60);
        for take in takes {
            assert_eq!(period_of(take), Some((3, 0)), "{board} {take}");
            late.iter().for_each(|late| assert_eq!(period_of(&format!("({take}) or {late}")), None, "{board} {late}"));
        }
    }
    let measured = |measure| period(&format!("piles [60] measure(A): {measure} move m(A, B): ||A| - |B|| <= 2"), 60);
    assert_eq!(["|A|", "||A| - 99| * -1"].map(measured), [Some((3, 0)), None]);
}

/// A random number that grows with `h`, or is constant, on a scale up to 2⁶².
fn far_number(rng: &mut fastrand::Rng, depth: u32) -> String {
    if depth == 0 {
        return if rng.u8(..3) == 0 { format!("2 ^ {}", rng.u8(30..63)) } else { "h".to_owned() };
    }
    let a = far_number(rng, depth - 1);
    let b = far_number(rng, depth - 1);
    let c = 1u64 << rng.u8(..12);
    match rng.u8(..9) {
        0 => format!("({a} + {b})"),
        1 => format!("({a} - {b})"),
        2 => format!("min({a}, {b})"),
        3 => format!("max({a}, {b})"),
        4 => format!("({a} * {c})"),
        5 => format!("(if {a} > {b} then {c} else h)"),
        6 => format!("[0, {c}, 0][min(max({a} / 2 ^ 56, 0), 2) + 1]"),
        _ => format!("({a} / {c})"),
    }
}

/// The rule takes one stone, or also two if a condition holds. With a period, that is the same at every size.
#[test]
fn a_proved_period_holds_at_sizes_of_every_magnitude() {
    let compare = |rng: &mut fastrand::Rng| {
        let [a, b] = [0, 1].map(|_| {
            let depth = rng.u32(..3);
            far_number(rng, depth)
        });
        let condition = match rng.u8(..4) {
            0 => format!("exists k in h - 1..h: k >= {a} and k <= {b}"),
            1 => format!("{a} in {b} - 5..{b}"),
            _ => format!("{a} < {b}"),
        };
        let rule = format!("heaps [9] move m(h, H): |H| <= 1 and (h - sum(H) = 1 or h - sum(H) = 2 and ({condition}))");
        let files = Files::single(format!("game g {rule}"));
        let Some((period, _)) = sequence(&files, Tuning::default(), 30).ok().and_then(|found| found.proved) else {
            return false;
        };
        let scheme = files.load().unwrap().scheme;
        let budget = Budget::unlimited();
        for heap in (2..63).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1, 3 << (bits - 1)]) {
            let pair = [Value::Int(heap), Value::integers(&[heap - 2])];
            let takes_two =
                Evaluator::new(&scheme, Meter::new(&budget, 1000)).call(&scheme.module.moves[0].body, &pair);
            assert!(
                takes_two.ok().is_none_or(|takes_two| takes_two.bool() == (period.length == 3)),
                "{heap} in {rule}"
            );
        }
        true
    };
    let until_proved = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        (0..5).any(|_| compare(&mut rng))
    };
    hunt(until_proved, 150, &[]);
}

/// The last value that the theorem of Guy and Smith needs for Kayles is that of 2·71 + 2·12 + 2 − 1.
#[test]
fn a_period_is_proved_as_soon_as_the_theorem_applies() {
    let kayles = "heaps [9] move m(h, H): |H| <= 2 and h - sum(H) in {1, 2}";
    assert_eq!([166, 167].map(|last| period(kayles, last)), [None, Some((12, 71))]);
}

/// In Lasker's Nim G(n) = n, except that 4k + 3 and 4k + 4 change places.
#[test]
fn values_outgrow_one_byte_and_two() {
    let lasker = Files::single("game g heaps [1] move m(h, H): |H| <= 1 or |H| = 2 and sum(H) = h".to_owned());
    let expected = (0..=2000).map(|n: u32| {
        Some(if n % 4 == 3 {
            n + 1
        } else if n.is_multiple_of(4) {
            n.saturating_sub(1)
        } else {
            n
        })
    });
    assert_eq!(values(&sequence(&lasker, Tuning::default(), 2000).unwrap()), expected.collect::<Vec<_>>());
    let nim = sequence(&Files::single("game g heaps [1] move m(h, H): |H| <= 1".to_owned()), Tuning::default(), 70_000)
        .unwrap();
    assert!(values(&nim).into_iter().eq((0..=70_000).map(Some)));
}
