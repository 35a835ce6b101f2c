//! The algebra of values against its laws, and against a slow twin that only plays games out.

use std::collections::{BTreeSet, HashMap};

use super::seeds;
use crate::base::budget::Budget;
use crate::base::diagnostic::Code;
use crate::values::{Calculator, Canonical, Dyadic, Id, Player};

/// Games as they are given, with nothing simplified. A game is its index, and 0 has no options.
#[derive(Default)]
pub struct Forms {
    options: Vec<[Vec<usize>; 2]>,
    /// Whether a player who starts wins the sum of some games, each of which may count as its negative.
    wins: HashMap<(Vec<(usize, bool)>, usize), bool>,
}

impl Forms {
    pub fn add(&mut self, options: [Vec<usize>; 2]) -> usize {
        self.options.push(options);
        self.options.len() - 1
    }

    /// The game that is a canonical form, option by option.
    pub fn of_value(&mut self, value: &Canonical, known: &mut HashMap<Id, usize>) -> usize {
        if let Some(&game) = known.get(&value.id()) {
            return game;
        }
        let options =
            Player::BOTH.map(|player| options(value, player).iter().map(|it| self.of_value(it, known)).collect());
        let game = self.add(options);
        known.insert(value.id(), game);
        game
    }

    fn first_wins(&mut self, sum: Vec<(usize, bool)>, player: usize) -> bool {
        if let Some(&known) = self.wins.get(&(sum.clone(), player)) {
            return known;
        }
        let wins = (0..sum.len()).any(|at| {
            let (game, is_negated) = sum[at];
            self.options[game][player ^ usize::from(is_negated)].clone().into_iter().any(|option| {
                let mut after = sum.clone();
                after[at].0 = option;
                !self.first_wins(after, 1 - player)
            })
        });
        self.wins.insert((sum, player), wins);
        wins
    }

    /// Whether Left loses by starting in the difference of two sums.
    fn is_at_most(&mut self, first: &[usize], second: &[usize]) -> bool {
        let terms = first.iter().map(|&game| (game, false)).chain(second.iter().map(|&game| (game, true)));
        !self.first_wins(terms.collect(), 0)
    }

    pub fn are_equal(&mut self, first: &[usize], second: &[usize]) -> bool {
        self.is_at_most(first, second) && self.is_at_most(second, first)
    }
}

fn options(value: &Canonical, player: Player) -> Vec<Canonical> {
    let budget = Budget::unlimited();
    let mut calculator = Calculator::default();
    let algebra = calculator.within(&budget);
    algebra.options(value.id(), player).unwrap().iter().map(|&option| algebra.value(option)).collect()
}

fn game(sides: [&[Canonical]; 2]) -> Canonical {
    let [mut left, mut right] = sides.map(|own| own.iter().map(Canonical::id).collect::<Vec<_>>());
    let mut calculator = Calculator::default();
    let id = calculator.within(&Budget::unlimited()).simplify(&mut left, &mut right).unwrap();
    calculator.value(id)
}

fn read(text: &str) -> Canonical {
    Canonical::read(text, &Budget::unlimited()).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn plus(first: &Canonical, second: &Canonical) -> Canonical {
    first.plus(second, &Budget::unlimited()).unwrap()
}

fn is_at_most(first: &Canonical, second: &Canonical) -> bool {
    first.order(second, &Budget::unlimited()).unwrap().is_some_and(|order| order.is_le())
}

/// Each takes its options among those before it. Every third collection has only infinitesimals.
fn random_games(seed: u64, count: usize) -> (Forms, Vec<Canonical>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut forms = Forms::default();
    forms.add(Default::default());
    let mut values = vec![read("0")];
    for made in 1..count {
        let least = usize::from(seed.is_multiple_of(3));
        let options: [Vec<usize>; 2] = [(); 2].map(|()| (0..rng.usize(least..4)).map(|_| rng.usize(..made)).collect());
        let [left, right] = options.each_ref().map(|own| own.iter().map(|&at| values[at].clone()).collect::<Vec<_>>());
        values.push(game([&left, &right]));
        forms.add(options);
    }
    (forms, values)
}

#[test]
fn the_values_born_by_days_0_to_3_are_counted_rightly() {
    let mut born = vec![read("0")];
    for (day, expected) in [(1, 4), (2, 22), (3, 1474)] {
        let mut antichains: Vec<Vec<Canonical>> = vec![Vec::new()];
        for value in &born {
            let fits = |own: &&Vec<Canonical>| own.iter().all(|it| !is_at_most(it, value) && !is_at_most(value, it));
            let longer: Vec<_> =
                antichains.iter().filter(fits).map(|own| [own, &[value.clone()][..]].concat()).collect();
            antichains.extend(longer);
        }
        born = antichains.iter().flat_map(|left| antichains.iter().map(move |right| game([left, right]))).collect();
        born.sort_by(Canonical::sorting_order);
        born.dedup();
        assert_eq!(born.len(), expected);
        assert!(born.iter().all(|value| *value.birthday() <= day.into() && read(&value.text().unwrap()) == *value));
    }
}

#[test]
fn order_and_sums_are_those_of_playing_the_difference() {
    for seed in seeds(150) {
        let (mut forms, values) = random_games(seed, 12);
        let mut known = HashMap::new();
        for (a, first) in values.iter().enumerate() {
            for (b, second) in values.iter().enumerate() {
                assert_eq!(
                    is_at_most(first, second),
                    forms.is_at_most(&[a], &[b]),
                    "seed {seed}: {first:?} {second:?}"
                );
                assert_eq!(first == second, forms.are_equal(&[a], &[b]), "seed {seed}: {first:?} {second:?}");
            }
            let b = (a * 7 + 3) % values.len();
            let sum = forms.of_value(&plus(first, &values[b]), &mut known);
            assert!(forms.are_equal(&[sum], &[a, b]), "seed {seed}: {first:?} + {:?}", values[b]);
        }
    }
}

#[test]
fn values_form_a_group_and_are_read_back() {
    for seed in seeds(200) {
        let (_, values) = random_games(seed, 16);
        for three in values.windows(3) {
            let [a, b, c] = three else { unreachable!() };
            assert_eq!(plus(&plus(a, b), c), plus(a, &plus(c, b)), "seed {seed}");
            assert_eq!(plus(a, &a.negative(&Budget::unlimited()).unwrap()), values[0], "seed {seed}");
            assert_eq!(is_at_most(a, b), is_at_most(&plus(a, c), &plus(b, c)), "seed {seed}");
            let sum = plus(a, b);
            assert_eq!(read(&sum.text().unwrap()), sum, "seed {seed}");
            assert_eq!(*sum.mean(), a.mean() + b.mean(), "seed {seed}");
            assert!(sum.temperature() <= a.temperature().max(b.temperature()), "seed {seed}");
            assert!(sum.shortened(20).chars().count() <= 20);
        }
    }
}

/// The stops of a game in which each move costs `tax`, and its mean once it has frozen.
fn cooled_stops(value: &Canonical, tax: &Dyadic) -> [Dyadic; 2] {
    if value.as_number().is_some() || *tax > value.temperature() {
        return [value.mean().clone(), value.mean().clone()];
    }
    let [left, right] = Player::BOTH.map(|player| options(value, player));
    [
        &left.iter().map(|option| cooled_stops(option, tax)[1].clone()).max().unwrap() - tax,
        &right.iter().map(|option| cooled_stops(option, tax)[0].clone()).min().unwrap() + tax,
    ]
}

#[test]
fn a_game_freezes_at_its_temperature_and_at_its_mean() {
    let mut temperatures = BTreeSet::new();
    for seed in seeds(200) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut values: Vec<Canonical> = (0..6).map(|_| read(&format!("{}/2", rng.i32(-12..12)))).collect();
        for _ in 0..12 {
            let [left, right] = [(); 2]
                .map(|()| (0..rng.usize(1..3)).map(|_| values[rng.usize(..values.len())].clone()).collect::<Vec<_>>());
            values.push(game([&left, &right]));
        }
        for value in values.iter().filter(|value| value.as_number().is_none()) {
            let temperature = value.temperature();
            assert_eq!(cooled_stops(value, &temperature), [value.mean().clone(), value.mean().clone()], "{value:?}");
            let [left, right] = cooled_stops(value, &(&temperature - &Dyadic::unit(12)).max(Dyadic::ZERO));
            assert!(left > right || temperature == Dyadic::ZERO, "{value:?}");
            for player in Player::BOTH {
                let wall = value.thermograph().wall(player);
                assert!(!wall.is_empty(), "{value:?}");
                assert!(wall.iter().all(|(tax, stop)| cooled_stops(value, tax)[player as usize] == *stop), "{value:?}");
            }
            temperatures.insert(temperature);
        }
    }
    assert!(temperatures.len() > 20);
}

#[test]
fn a_simple_value_is_the_game_of_its_options() {
    for number in ["", "2", "-3/4"] {
        for ups in ["", "^", "^^", "^3", "^4", "v", "vv", "v3"] {
            for text in
                ["", "*", "*2", "*3"].map(|nimber| format!("{number}{ups}{nimber}")).iter().filter(|it| !it.is_empty())
            {
                let value = read(text);
                let [left, right] = Player::BOTH.map(|player| options(&value, player));
                assert_eq!((value.text().as_ref(), &game([&left, &right])), (Some(text), &value));
                assert_eq!(
                    *value.birthday(),
                    left.iter().chain(&right).map(|it| it.birthday()).max().unwrap() + &Dyadic::ONE
                );
                let mut forms = Forms::default();
                let mut known = HashMap::new();
                let [before, up, after] =
                    [&value, &read("^"), &plus(&value, &read("^"))].map(|it| forms.of_value(it, &mut known));
                assert!(forms.are_equal(&[before, up], &[after]), "{text}");
            }
        }
    }
}

/// By Conway's construction, a fraction with the denominator 2^k is born k + 1 days after the integer nearer to 0.
#[test]
fn a_number_has_its_birthday_and_its_size() {
    let numbers = [("0", 0, 0.0), ("-3", 3, -3.0), ("1/2", 2, 0.5), ("-3/4", 3, -0.75), ("21/8", 6, 2.625)];
    for (text, birthday, size) in numbers {
        let value = read(text);
        let number = value.as_number().unwrap();
        assert_eq!((value.birthday().to_i64(), number.to_f64()), (Some(birthday), size), "{text}");
        assert_eq!(number.to_i64(), text.parse().ok(), "{text}");
    }
}

/// The identities are from Winning Ways.
#[test]
fn the_notation_of_the_books_is_read() {
    let same = [
        ("{|}", "0"),
        ("{0|1}", "1/2"),
        ("{-1|5}", "0"),
        ("{5/4|2}", "3/2"),
        ("{0|*}", "^"),
        ("{0,*|0}", "^*"),
        ("{0|^}", "^^*"),
        ("{^|v}", "*"),
        ("{^|^}", "^^*"),
        ("⇑∗", "^^*"),
        ("↑ + ↓", "0"),
        ("±1", "+-1"),
        ("3+-1", "{4|2}"),
        ("+-(1*)", "{1*|-1*}"),
        ("{2|0||-1}", "{{2|0}|-1}"),
        ("2 - 1^", "1v"),
        ("-1^", "-1^"),
        ("-(1^)", "-1v"),
        ("1 + -1", "0"),
        ("*2+*3", "*"),
        ("6/4", "3/2"),
        ("+-{2|1}", "{{2|1}|{-1|-2}}"),
        ("+-{0, *}", "*2"),
        ("^0", "0"),
    ];
    same.into_iter().for_each(|(text, shown)| assert_eq!(read(text).text().unwrap(), shown, "{text}"));
    for text in [
        "",
        "{",
        "{1}",
        "{1,|0}",
        "{,1|0}",
        "1/3",
        "1/0",
        "0.5",
        "1 2",
        "{1|0|-1}",
        "1+",
        "up",
        "*4294967296",
        "{1|0)",
        "1,2",
        "--1*^",
    ] {
        assert_eq!(Canonical::read(text, &Budget::unlimited()).unwrap_err().code, Code::BadValue, "{text}");
    }
}

#[test]
fn numbers_never_overflow_and_long_games_need_no_stack() {
    let mut tiny = read("1");
    (0..200).for_each(|_| tiny = game([&[read("0")], &[tiny.clone()]]));
    assert_eq!(tiny.as_number(), Some(&Dyadic::unit(200)));
    assert_eq!((0..200).fold(tiny, |value, _| plus(&value, &value)), read("1"));
    let huge = read("{100000000000000000000000001|0}");
    assert_eq!(huge.temperature().to_string(), "100000000000000000000000001/2");
    let depth = 20_000;
    let deep = read(&format!("{}+-1{}", "{9|".repeat(depth), "}".repeat(depth)));
    let text = format!("{}{{0|-1}}{}", "{0|".repeat(depth), "}".repeat(depth));
    let long = read(&text);
    assert_eq!((long.text(), long.birthday().to_i64()), (Some(text), Some(depth as i64 + 2)));
    assert_eq!(
        plus(&plus(&long, &read("1/2")).negative(&Budget::unlimited()).unwrap(), &read("1/2")),
        long.negative(&Budget::unlimited()).unwrap()
    );
    assert!(is_at_most(&long, &deep) && long.temperature() == Dyadic::ZERO);
}
