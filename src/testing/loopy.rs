//! Games with cycles against the definitions: who wins by repeated passes, and values by who wins beside a Nim heap.

use super::{Files, seeds};
use crate::base::budget::Budget;
use crate::base::tuning::Tuning;
use crate::eval::Position;
use crate::input::Loaded;
use crate::solve::{Engine, Game, Grundy, Play, Scope, Solution, Winner};

/// For each vertex, its options.
type Options = Vec<Vec<usize>>;

/// Most moves lead down, so that many values are finite.
fn random_graph(rng: &mut fastrand::Rng, most: usize) -> Options {
    let size = rng.usize(2..=most);
    let down = rng.u32(20..70);
    let up = rng.u32(3..25);
    (0..size).map(|from| (0..size).filter(|&to| rng.u32(..100) < if to < from { down } else { up }).collect()).collect()
}

fn text(name: &str, graph: &Options) -> String {
    let edges = graph.iter().enumerate().flat_map(|(from, own)| own.iter().map(move |to| format!("({from}, {to})")));
    let edges = edges.chain(["(-1, -1)".to_owned()]).collect::<Vec<_>>().join(", ");
    format!("game {name} piles [{}] loopy move m(A, B): (|A|, |B|) in {{{edges}}}", graph.len() - 1)
}

/// The sum, in which `(a, b)` is the vertex `a * second.len() + b`.
fn plus(first: &Options, second: &Options) -> Options {
    let size = second.len();
    let options = |a: usize, b: usize| {
        first[a].iter().map(|to| to * size + b).chain(second[b].iter().map(|to| a * size + to)).collect()
    };
    (0..first.len() * size).map(|at| options(at / size, at % size)).collect()
}

/// Who wins from each vertex, and in how many moves. Each pass decides the positions that last one move longer.
fn winners(graph: &Options, play: Play) -> Vec<(Winner, usize)> {
    let mut known = vec![(Winner::Nobody, usize::MAX); graph.len()];
    for length in 0..=graph.len() {
        let before = known.clone();
        for (own, options) in known.iter_mut().zip(graph).filter(|(own, _)| own.0 == Winner::Nobody) {
            if options.iter().any(|&to| before[to].0 == Winner::Previous) || options.is_empty() && play == Play::Misere
            {
                *own = (Winner::Next, length);
            } else if options.iter().all(|&to| before[to].0 == Winner::Next) {
                *own = (Winner::Previous, length);
            }
        }
    }
    known
}

fn values(graph: &Options) -> Vec<Grundy> {
    let heaps = 2 * graph.len();
    let beside = winners(&plus(graph, &(0..heaps).map(|heap| (0..heap).collect()).collect()), Play::Normal);
    let value = |own: &[(Winner, usize)]| {
        let sizes = |winner| (0..).zip(own).filter(move |(_, known)| known.0 == winner).map(|(heap, _)| heap);
        sizes(Winner::Previous).next().map_or_else(|| Grundy::Infinite(sizes(Winner::Next).collect()), Grundy::Finite)
    };
    beside.chunks(heaps).map(value).collect()
}

fn solved(game: &Game, start: &Position, play: Play) -> Solution {
    let mut solution = Solution::default();
    solution.complete(game, start, play, &Budget::unlimited()).unwrap();
    solution
}

#[test]
fn a_value_is_the_nim_heap_beside_which_a_position_is_lost() {
    let budget = Budget::unlimited();
    let mut infinite = 0;
    let mut large = 0;
    for seed in seeds(600) {
        let graph = random_graph(&mut fastrand::Rng::with_seed(seed), 10);
        let Loaded { scheme, start } = Files::single(text("g", &graph)).load().unwrap();
        let game = Game::new(&scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
        let survey = game.survey_any(&start, Scope::All, &budget).unwrap();
        let expected = [Play::Normal, Play::Misere].map(|play| (play, winners(&graph, play)));
        for (vertex, value) in values(&graph).into_iter().enumerate() {
            let position = Position::Sizes(vec![vertex as i64]);
            assert_eq!(survey.standing(&position).grundy().unwrap(), value, "seed {seed}, {vertex} in {graph:?}");
            infinite += usize::from(value.exits().is_some_and(|exits| !exits.is_empty()));
            large += usize::from(survey.cycle.is_some() && value.finite() > Some(2));
            for (play, winners) in &expected {
                let (winner, length) = winners[vertex];
                assert_eq!(survey.standing(&position).winner(*play), winner, "seed {seed}, {vertex} in {graph:?}");
                let solution = solved(&game, &position, *play);
                assert_eq!(solution.winner(), Some(winner), "seed {seed}");
                let reached = solution.winning_move.map(|to| winners[to.sizes()[0] as usize]);
                let is_right = match (winner, reached) {
                    (Winner::Next, Some((Winner::Previous, rest))) => rest + 1 == length || solution.endless.is_none(),
                    (Winner::Next, None) => length == 0,
                    (Winner::Previous, None) | (Winner::Nobody, Some((Winner::Nobody, _))) => true,
                    _ => false,
                };
                assert!(is_right, "seed {seed}, {play:?} at {vertex} in {graph:?}");
            }
        }
    }
    assert!(infinite > 100 && large > 20, "{infinite} {large}");
}

/// The moves that `solve` gives must end the game, however the loser answers.
#[test]
fn a_sum_is_won_by_the_values_of_its_summands() {
    for seed in seeds(150) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let graphs = [(); 2].map(|()| random_graph(&mut rng, 6));
        let mut files = Files::single("game s use \"a.game\" use \"b.game\" sum [a(), b()]".to_owned());
        files.0.extend(
            ["a", "b"].iter().zip(&graphs).map(|(name, graph)| (format!("{name}.game").into(), text(name, graph))),
        );
        let engine = Engine::Compiled(Tuning { eager: true, ..Tuning::default() });
        let game = Game::new(&files.load().unwrap().scheme, engine, &Budget::unlimited()).unwrap();
        let whole = plus(&graphs[0], &graphs[1]);
        let size = graphs[1].len();
        let mut strategy = whole.clone();
        for (vertex, value) in values(&whole).into_iter().enumerate() {
            let parts = [vertex / size, vertex % size].map(|own| Position::Sizes(vec![own as i64]));
            let solution = solved(&game, &Position::Sum(parts.into()), Play::Normal);
            assert_eq!(solution.grundy(Play::Normal).as_ref(), Some(&value), "seed {seed}, {vertex}\n{files}");
            if let Some(to) = solution.winning_move {
                let to = to.summands().iter().fold(0, |number, part| number * size + part.sizes()[0] as usize);
                assert!(whole[vertex].contains(&to), "seed {seed}, {vertex}\n{files}");
                strategy[vertex] = vec![to];
            }
        }
        let [free, bound] = [&whole, &strategy]
            .map(|graph| winners(graph, Play::Normal).into_iter().map(|known| known.0).collect::<Vec<_>>());
        assert_eq!(free, bound, "seed {seed}\n{files}");
    }
}
