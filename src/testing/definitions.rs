//! The one-pass analysis against the definitions, written out on explicit graphs.

use super::{Files, seeds};
use crate::analysis::{self, Analysis};
use crate::budget::Budget;
use crate::graph::{Engine, Game, Property, Scope};
use crate::plan::Tuning;

/// An acyclic graph on 0..n whose edges lead downward, with its values by brute force.
struct Graph {
    options: Vec<Vec<usize>>,
    grundy: Vec<u32>,
    misere: Vec<u32>,
}

impl Graph {
    fn new(options: Vec<Vec<usize>>) -> Graph {
        let values = |terminal: u32| {
            options.iter().fold(Vec::new(), |mut values: Vec<u32>, below| {
                let mex = (0..)
                    .find(|value| below.iter().all(|&option| values[option] != *value))
                    .expect("some value is missing");
                values.push(if below.is_empty() { terminal } else { mex });
                values
            })
        };
        Graph { grundy: values(0), misere: values(1), options }
    }

    fn core(&self, at: usize) -> bool {
        self.grundy[at] <= 1
            && (self.options[at].is_empty() || self.options[at].iter().any(|&option| self.core(option)))
    }

    /// The first position and option that break a condition, and which.
    fn violation(&self, property: Property) -> Option<(usize, usize, u8)> {
        let mut pairs =
            self.options.iter().enumerate().flat_map(|(at, options)| options.iter().map(move |&option| (at, option)));
        pairs.find_map(|(y, c)| {
            let serves = |&other: &usize| match self.core(other) {
                true => self.grundy[other] == self.grundy[c] ^ 1,
                false => property == Property::Flat && self.grundy[other] == self.grundy[c],
            };
            match (self.core(y), self.core(c)) {
                (true, false) if self.grundy[c] <= 1 => Some((y, c, 1)),
                (false, true) if !self.options[y].iter().any(serves) => Some((y, c, 2)),
                _ => None,
            }
        })
    }

    fn pair(&self, at: usize) -> (u32, u32) {
        (self.grundy[at], self.misere[at])
    }

    fn is_tame(&self) -> bool {
        (0..self.options.len()).all(|at| matches!(self.pair(at), (0, 1) | (1, 0)) || self.grundy[at] == self.misere[at])
    }

    fn is_miserable(&self) -> bool {
        let has = |at: usize, pair| self.options[at].iter().any(|&option| self.pair(option) == pair);
        (0..self.options.len()).all(|at| matches!(self.pair(at), (0, 1) | (1, 0)) || has(at, (0, 1)) == has(at, (1, 0)))
    }
}

/// Checks the analysis of the size-only rule with these options. Returns whether it is flat, and projective.
fn verdicts(options: Vec<Vec<usize>>) -> (bool, bool) {
    let steps: Vec<String> =
        options.iter().enumerate().flat_map(|(a, below)| below.iter().map(move |b| format!("({a}, {b})"))).collect();
    let text = format!("game g piles [{}] move m(A, B): (|A|, |B|) in {{{}}}", options.len() - 1, steps.join(", "));
    let (graph, loaded, budget) =
        (Graph::new(options), Files::single(text.clone()).load().expect("it checks"), Budget::unlimited());
    let game = Game::new(&loaded.scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
    for (at, (_, values)) in
        analysis::table(&game, &loaded.start, Scope::All, None, &budget).unwrap().into_iter().enumerate()
    {
        assert_eq!(
            ((values.grundy, values.misere_grundy), values.in_core()),
            (graph.pair(at), graph.core(at)),
            "{text}"
        );
    }
    let mut analysis = Analysis::unknown(&loaded.scheme, &loaded.start, Scope::All, false);
    analysis.complete(&game, &budget, &mut Vec::new()).unwrap();
    let findings = analysis.findings.unwrap();
    let (unflat, unprojective) = (graph.violation(Property::Flat), graph.violation(Property::Projective));
    let witness =
        findings.witness.map(|it| (it.position.0.sizes()[0] as usize, it.option.0.sizes()[0] as usize, it.condition));
    assert_eq!(
        (findings.flat, findings.projective, witness),
        (unflat.is_none(), unprojective.is_none(), unflat.or(unprojective)),
        "{text}"
    );
    assert_eq!((findings.flat, findings.projective), (graph.is_tame(), graph.is_miserable()), "{text}");
    (findings.flat, findings.projective)
}

#[test]
fn values_verdicts_and_witnesses_follow_the_definitions() {
    for seed in seeds(1000) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let density = rng.u32(2..9);
        verdicts((0..rng.usize(2..11)).map(|at| (0..at).filter(|_| rng.u32(..10) < density).collect()).collect());
    }
    // Random graphs are rarely flat without being projective.
    assert_eq!(verdicts(vec![vec![], vec![0], vec![0, 1], vec![2], vec![3], vec![0, 3, 4]]), (true, false));
}

#[test]
fn four_of_the_size_only_rules_on_four_stones_are_not_flat() {
    let rule =
        |mask: usize| (0..5).map(|a| (0..a).filter(|b| mask >> (a * (a - 1) / 2 + b) & 1 == 1).collect()).collect();
    assert_eq!((0..1024).filter(|&mask| !verdicts(rule(mask)).0).count(), 4);
}
