//! Misère quotients and the genus against brute force, and the verifier against the closure that defines it.

use crate::base::diagnostic::Code;
use std::collections::{BTreeSet, HashMap};

use super::Files;
use super::engines::hunt;
use super::graphs::Graph;
use crate::analysis::{MisereQuotient, PresentedQuotient, Table};
use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning};
use crate::eval::Position;
use crate::input::Loaded;
use crate::solve::Solution;
use crate::solve::quotient::{Element, HeapGames, IDENTITY, Monoid, Quotient, Verifier, Word};
use crate::solve::{Engine, Game, Play, Scope};

pub const ON_GRAPHS: [Method; 1] = [Method::StandIns];
pub const ON_CODES: [Method; 1] = [Method::Quotients];

const MAX_ORDER: Element = 60;

/// Games whose options are sums of earlier ones, with the outcome of any sum by search.
struct BruteForce {
    options: Vec<Vec<Vec<usize>>>,
    known: HashMap<Vec<usize>, bool>,
}

impl BruteForce {
    fn new(options: Vec<Vec<Vec<usize>>>) -> Self {
        BruteForce { options, known: HashMap::new() }
    }

    fn of_code(digits: &[u8], last: usize) -> Self {
        let options = |heap: usize| {
            let takes = digits.iter().zip(1..=heap).map(|(&digit, take)| (digit, heap - take));
            let leaves = takes.flat_map(|(digit, rest)| {
                let splits = (1..=rest / 2).filter(move |_| digit & 4 != 0).map(move |small| vec![rest - small, small]);
                splits.chain((digit & if rest == 0 { 1 } else { 2 } != 0).then(|| vec![rest]))
            });
            leaves.collect()
        };
        BruteForce::new((0..=last).map(options).collect())
    }

    fn options_of(&self, sum: &[usize]) -> Vec<Vec<usize>> {
        let replaced = |at: usize, by: &[usize]| {
            let mut option = [&sum[..at], by, &sum[at + 1..]].concat();
            option.retain(|&game| game > 0);
            option.sort_unstable_by(|a, b| b.cmp(a));
            option
        };
        (0..sum.len()).flat_map(|at| self.options[sum[at]].iter().map(move |by| replaced(at, by))).collect()
    }

    fn is_lost(&mut self, sum: &[usize]) -> bool {
        if let Some(&known) = self.known.get(sum) {
            return known;
        }
        let options = self.options_of(sum);
        let lost = !options.is_empty() && options.iter().all(|option| !self.is_lost(option));
        self.known.insert(sum.to_vec(), lost);
        lost
    }
}

/// Every sum of at most `parts` of the games below `games`, without game 0.
fn sums(games: usize, parts: usize) -> Vec<Vec<usize>> {
    let with_largest = |game| sums(game + 1, parts - 1).into_iter().map(move |rest| [vec![game], rest].concat());
    (1..games).filter(|_| parts > 0).flat_map(with_largest).chain([Vec::new()]).collect()
}

/// Calculates as a reader would, from what is printed.
fn reduced(spelt: &PresentedQuotient, mut word: Word) -> Word {
    let without = |word: &Word, factor: &Word| {
        factor.iter().try_fold(word.clone(), |mut rest, letter| {
            rest.remove(rest.iter().position(|own| own == letter)?);
            Some(rest)
        })
    };
    while let Some((rest, short)) =
        spelt.relations.iter().find_map(|(long, short)| Some((without(&word, long)?, short)))
    {
        word = rest.into_iter().chain(short.iter().copied()).collect();
    }
    word.sort_unstable();
    word
}

fn is_lost(spelt: &PresentedQuotient, sum: &[usize]) -> bool {
    let word = |&size: &usize| {
        let position = Position::Sizes(vec![size as i64]);
        spelt.pretending.iter().find(|member| member.0.contains(&position)).unwrap().1.clone()
    };
    spelt.p_portion.contains(&reduced(spelt, sum.iter().flat_map(word).collect()))
}

/// The presentation has as many elements as it says, and some sum tells each two of them apart.
fn assert_is_reduced(spelt: &PresentedQuotient) {
    let times = |a: &Word, b: &[u32]| reduced(spelt, a.iter().chain(b).copied().collect());
    let mut elements = indexmap::IndexSet::from([Word::new()]);
    for at in 0..spelt.order {
        let own = elements[at].clone();
        elements.extend((0..spelt.generators.len() as u32).map(|letter| times(&own, &[letter])));
    }
    let row = |a: &Word| elements.iter().map(|b| spelt.p_portion.contains(&times(a, b))).collect::<Vec<_>>();
    assert_eq!((elements.len(), elements.iter().map(row).collect::<BTreeSet<_>>().len()), (spelt.order, spelt.order));
}

fn quotient(Loaded { scheme, start }: &Loaded, engine: Engine) -> MisereQuotient {
    let budget = Budget::unlimited();
    let game = Game::new(scheme, engine, &budget).unwrap();
    let mut found = MisereQuotient::new(&game, MAX_ORDER);
    let completed = found.complete(&game, start, Scope::All, &budget);
    assert!(completed.is_ok() || completed.is_err_and(|limit| limit.code == Code::OrderLimit));
    found
}

fn code(digits: &[u8], last: usize) -> Loaded {
    let rule = format!("let k = h - sum(H): 1 <= k <= {} and |H| <= 2 and bit({digits:?}[k], |H|)", digits.len());
    Files::single(format!("game g heaps [{last}] move m(h, H): {rule}")).load().unwrap()
}

fn random_digits(rng: &mut fastrand::Rng) -> Vec<u8> {
    let most = if rng.u8(..3) == 0 { 4 } else { 8 };
    (0..rng.usize(1..5)).map(|_| rng.u8(..most)).collect()
}

#[test]
fn engines_agree_with_brute_force_on_the_quotients_of_graphs() {
    let compare = |seed| {
        let graph = Graph::random(&mut fastrand::Rng::with_seed(seed), 11);
        let [fast, slow] =
            [Engine::Compiled(Tuning::default()), Engine::Literal].map(|engine| quotient(&graph.load(), engine));
        let spelt = fast.spelt();
        let games = graph.options.len();
        assert_eq!(spelt, slow.spelt(), "seed {seed}");
        assert_is_reduced(&spelt);
        let mut search =
            BruteForce::new(graph.options.iter().map(|own| own.iter().map(|&to| vec![to]).collect()).collect());
        let is_known = |&game: &usize| {
            spelt.pretending.iter().any(|member| member.0.contains(&Position::Sizes(vec![game as i64])))
        };
        for sum in sums(games, 5).into_iter().filter(|sum| sum.iter().all(is_known)) {
            assert_eq!(is_lost(&spelt, &sum), search.is_lost(&sum), "seed {seed}, {sum:?}");
        }
        spelt.order > 1
    };
    hunt(compare, 150, &ON_GRAPHS);
}

#[test]
fn engines_agree_with_brute_force_on_the_quotients_of_codes() {
    let compare = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let digits = random_digits(&mut rng);
        let loaded = code(&digits, 70);
        let mut search = BruteForce::of_code(&digits, 30);
        let budget = Budget::unlimited();
        let [fast, slow] = [Default::default(), Method::Periods.into()]
            .map(|off| quotient(&loaded, Engine::Compiled(Tuning { off, ..Tuning::default() })));
        let spelt = fast.spelt();
        assert_eq!(spelt, slow.spelt(), "seed {seed}");
        assert_is_reduced(&spelt);
        let game = Game::new(&loaded.scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
        let sums = sums(spelt.pretending.len().min(22) + 1, 4);
        for (at, sum) in sums.iter().filter(|sum| sum.iter().sum::<usize>() <= 26).enumerate() {
            assert_eq!(is_lost(&spelt, sum), search.is_lost(sum), "seed {seed}, {sum:?}");
            if at % 200 == 0 {
                let mut solution = Solution::default();
                let start = Position::Sizes(sum.iter().map(|&heap| heap as i64).collect());
                solution.complete(&game, &start, Play::Misere, &budget).unwrap();
                let to =
                    solution.winning_move.map(|to| to.sizes().iter().map(|&heap| heap as usize).collect::<Vec<_>>());
                let options = search.options_of(sum);
                assert_eq!(solution.value == Some(0), search.is_lost(sum), "seed {seed}, {sum:?}");
                assert_eq!(to.is_none(), options.is_empty() || search.is_lost(sum), "seed {seed}, {sum:?}");
                assert!(to.is_none_or(|to| options.contains(&to) && search.is_lost(&to)), "seed {seed}, {sum:?}");
            }
        }
        spelt.order > 1
    };
    hunt(compare, 60, &ON_CODES);
}

/// Past the heaps that proved the period, a winning move must be legal and lead to the P-portion.
#[test]
fn a_move_from_beyond_the_proof_of_a_period_wins() {
    let mut rng = fastrand::Rng::with_seed(0);
    let budget = Budget::unlimited();
    let mut periodic = 0;
    for _ in 0..40 {
        let digits = random_digits(&mut rng);
        let loaded = code(&digits, 150);
        let engine = Engine::Compiled(Tuning::default());
        let found = quotient(&loaded, engine);
        let search = BruteForce::of_code(&digits, 150);
        let spelt = found.spelt();
        let game = Game::new(&loaded.scheme, engine, &budget).unwrap();
        periodic += usize::from(found.period.is_some());
        for _ in (0..6).filter(|_| found.period.is_some()) {
            let sum = [rng.usize(130..150), rng.usize(100..130)];
            let mut solution = Solution::default();
            solution
                .complete(&game, &Position::Sizes(sum.map(|heap| heap as i64).into()), Play::Misere, &budget)
                .unwrap();
            let to = solution.winning_move.map(|to| to.sizes().iter().map(|&heap| heap as usize).collect::<Vec<_>>());
            assert_eq!(solution.value == Some(0), is_lost(&spelt, &sum), "{digits:?} {sum:?}");
            assert!(
                to.is_none_or(|to| search.options_of(&sum).contains(&to) && is_lost(&spelt, &to)),
                "{digits:?} {sum:?}"
            );
        }
    }
    assert!(periodic >= 10);
}

/// Plambeck and Siegel's check as it is defined: close the pairs of a sum's element and its options' elements under sums.
fn is_right_by_closure(monoid: &Monoid, games: &[(Element, BTreeSet<Element>)]) -> bool {
    let mut pairs = indexmap::IndexSet::from([(IDENTITY, BTreeSet::<Element>::new())]);
    let mut next = 0;
    while let Some((x, own)) = pairs.get_index(next).cloned() {
        if monoid.is_lost(x) != (!own.is_empty() && own.iter().all(|&option| !monoid.is_lost(option))) {
            return false;
        }
        for (y, theirs) in games {
            let options = theirs.iter().map(|&f| monoid.times(x, f)).chain(own.iter().map(|&e| monoid.times(*y, e)));
            pairs.insert((monoid.times(x, *y), options.collect()));
        }
        next += 1;
    }
    true
}

fn quotient_of(graph: &Graph) -> Quotient {
    let mut quotient = Quotient::new(24, Engine::Literal);
    let options = |own: &Vec<usize>| own.iter().map(|&to| Word::from_slice(&[to as u32])).collect();
    graph.options.iter().map_while(|own| quotient.add(options(own), &Budget::unlimited()).ok()).for_each(drop);
    quotient
}

/// The last game of each trial has random options, and is offered every element.
#[test]
fn engines_agree_that_the_verifier_is_the_closure() {
    let compare = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let budget = Budget::unlimited();
        let graph = Graph::random(&mut rng, 8);
        let quotient = quotient_of(&graph);
        let monoid = quotient.monoid();
        let elements = quotient.elements();
        let pair = |(&x, options): (&Element, &Vec<usize>)| {
            (x, options.iter().map(|&to| elements[to]).collect::<BTreeSet<_>>())
        };
        let options: BTreeSet<Element> = (0..rng.usize(1..5)).map(|_| rng.u16(..monoid.order() as u16)).collect();
        for x in monoid.elements() {
            let games: Vec<_> = elements.iter().zip(&graph.options).map(pair).chain([(x, options.clone())]).collect();
            let mut verifier = Verifier::new(monoid.clone());
            let is_admitted =
                games.iter().all(|(x, own)| verifier.admit(*x, &Vec::from_iter(own.clone()), &budget).unwrap());
            assert_eq!(is_admitted, is_right_by_closure(monoid, &games), "seed {seed}, {x}");
        }
        monoid.order() > 1
    };
    hunt(compare, 1500, &[]);
}

/// A sum of piles of one is lost when their number is odd. Counting them modulo 101 is right for up to 100 of them.
#[test]
fn a_candidate_that_is_right_on_all_small_sums_is_refused() {
    for (modulus, is_right) in [(101, false), (100, true)] {
        let steps: Vec<_> = (1..=modulus).map(|next| vec![next % modulus]).collect();
        let budget = Budget::unlimited();
        let monoid = Monoid::new(&steps, (0..modulus).map(|piles| piles % 2 == 1).collect(), &budget).unwrap();
        assert!((0..=100).all(|piles| monoid.is_lost(monoid.product(vec![1; piles])) == (piles % 2 == 1)));
        assert_eq!(Verifier::new(monoid).admit(1, &[IDENTITY], &budget).unwrap(), is_right);
    }
}

#[test]
fn engines_agree_with_the_definition_of_the_genus() {
    let compare = |seed| {
        let graph = Graph::random(&mut fastrand::Rng::with_seed(seed), 12);
        let budget = Budget::unlimited();
        let Loaded { scheme, start } = graph.load();
        let game = Game::new(&scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
        let mut table = Table::default();
        table.complete(&game, &game.survey(&start, Scope::All, &budget).unwrap(), None, true, &budget).unwrap();
        let one = graph.options.len();
        let two = graph.options.len() + 1;
        let options = graph.options.iter().cloned().chain([vec![0], vec![0, one]]);
        let search = BruteForce::new(options.map(|own| own.into_iter().map(|to| vec![to]).collect()).collect());
        let mut values = HashMap::new();
        for (at, genus) in table.genera.unwrap().iter().enumerate() {
            let slow: Vec<u32> = (0..genus.len() + 4)
                .map(|piles| misere_grundy(&search, &[vec![two; piles], vec![at]].concat(), &mut values))
                .collect();
            let length = (2..).find(|&length| (length..slow.len()).all(|at| slow[at] == slow[at - 2])).unwrap();
            assert_eq!(genus[..], slow[..length], "seed {seed} at {at}");
        }
        true
    };
    hunt(compare, 100, &[]);
}

fn misere_grundy(games: &BruteForce, sum: &[usize], known: &mut HashMap<Vec<usize>, u32>) -> u32 {
    if let Some(&value) = known.get(sum) {
        return value;
    }
    let values: BTreeSet<u32> =
        games.options_of(sum).iter().map(|option| misere_grundy(games, option, known)).collect();
    let value = if values.is_empty() { 1 } else { (0..).find(|value| !values.contains(value)).unwrap() };
    known.insert(sum.to_vec(), value);
    value
}

/// Alone, the heaps of 0.75 have the period 2. Beside heaps of 0.1323, some heaps that were alike are told apart.
#[test]
fn a_period_is_proved_again_when_another_rule_enlarges_the_quotient() {
    const LAST: usize = 40;
    let budget = Budget::unlimited();
    let engine = Engine::Compiled(Tuning::default());
    let mut quotient = Quotient::new(200, engine);
    // The slow twin adds every heap, and gives the game of each size from 1.
    let add_each_heap = |digits: &[u8], last: usize, quotient: &mut Quotient| {
        let mut games: Vec<u32> = Vec::new();
        for options in &BruteForce::of_code(digits, last).options[1..] {
            let word =
                |heaps: &Vec<usize>| heaps.iter().filter(|&&heap| heap > 0).map(|heap| games[heap - 1]).collect();
            let words = options.iter().map(word).collect();
            games.push(quotient.add(words, &budget).unwrap());
        }
        games
    };

    let game = Game::new(&code(&[7, 5], LAST).scheme, engine, &budget).unwrap();
    let mut heaps = HeapGames::of(&game, &budget).unwrap();
    heaps.reach(LAST as i64, &mut quotient, &budget).unwrap();
    assert!(heaps.proved.is_some() && heaps.largest() < LAST as i64);

    add_each_heap(&[1, 3, 2, 3], 12, &mut quotient);
    heaps.reach(LAST as i64, &mut quotient, &budget).unwrap();
    for (heap, added) in (1..).zip(add_each_heap(&[7, 5], LAST, &mut quotient)) {
        assert_eq!(quotient.element(&heaps.word(&[heap])), quotient.element(&[added]), "heap {heap}");
    }
}

#[test]
fn engines_agree_on_sums_of_several_codes() {
    let compare = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let budget = Budget::unlimited();
        let digits = [(); 2].map(|()| (0..3).map(|_| rng.u8(..4)).collect::<Vec<_>>());
        let mut files = Files::single(format!(
            r#"game s use "g.game" sum [g(d = {:?}, n = {}), g(d = {:?}, n = {})]"#,
            digits[0],
            rng.usize(20..70),
            digits[1],
            rng.usize(..40)
        ));
        let rule = "let k = h - sum(H): 1 <= k <= 3 and |H| <= 1 and bit(d[k], |H|)";
        files.0.insert("g.game".into(), format!("game g param d = [0] param n = 1 heaps [n] move m(h, H): {rule}"));
        let Loaded { scheme, start } = files.load().unwrap();
        let game = Game::new(&scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
        let mut solution = Solution::default();
        solution.complete(&game, &start, Play::Misere, &budget).unwrap();
        let survey = game.survey(&start, Scope::Reachable, &budget).unwrap();
        assert_eq!(solution.value, Some(survey.values(&start).misere_grundy.min(1)), "{files}");
        let winning =
            survey.options_with(&mut game.space.clone(), &start, &|values| values.misere_grundy == 0, &budget).unwrap();
        assert!(solution.winning_move.map_or(winning.is_empty(), |to| winning.contains(&to)), "{files}");
        true
    };
    hunt(compare, 80, &ON_CODES);
}
