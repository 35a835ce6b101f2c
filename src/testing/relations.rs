//! Reduction, comparison and maps against their definitions, on random graphs.

use std::collections::BTreeSet;

use super::graphs::Graph;
use super::seeds;
use crate::analysis::{Comparison, Merged, Reduction};
use crate::base::budget::Budget;
use crate::base::source::Sources;
use crate::eval::Position;
use crate::input::{Loaded, Reader};
use crate::solve::{Diagram, Engine, Game, Scope};

/// Tries every bijection between two subgames, dropping one as soon as two vertices disagree.
fn isomorphic(first: (&Graph, usize), second: (&Graph, usize)) -> bool {
    fn extend(graphs: [&Graph; 2], vertices: &[Vec<usize>; 2], image: &mut Vec<usize>) -> bool {
        let Some(&next) = vertices[0].get(image.len()) else { return true };
        vertices[1].iter().any(|&target| {
            let joins =
                |graph: &Graph, a: usize, b: usize| (graph.options[a].contains(&b), graph.options[b].contains(&a));
            let agrees = |(&from, &to): (&usize, &usize)| {
                to != target && joins(graphs[0], from, next) == joins(graphs[1], to, target)
            };
            vertices[0].iter().zip(&*image).all(agrees) && {
                image.push(target);
                extend(graphs, vertices, image) || image.pop().is_none()
            }
        })
    }
    let vertices = [first, second].map(|(graph, root)| graph.reachable(root));
    vertices[0].len() == vertices[1].len() && extend([first.0, second.0], &vertices, &mut Vec::new())
}

fn equivalent(first: (&Graph, usize), second: (&Graph, usize)) -> bool {
    let covers = |(own, a): (&Graph, usize), (other, b): (&Graph, usize)| {
        own.options[a].iter().all(|&x| other.options[b].iter().any(|&y| equivalent((own, x), (other, y))))
    };
    first.0.pair(first.1) == second.0.pair(second.1) && covers(first, second) && covers(second, first)
}

/// A graph of a few layers. Its subgames are alike far more often than those of any graph.
fn layered(rng: &mut fastrand::Rng) -> Graph {
    let mut options = vec![Vec::new(); rng.usize(1..4)];
    let mut below = 0..options.len();
    for _ in 0..rng.usize(1..4) {
        for _ in 0..rng.usize(1..5) {
            let chosen: BTreeSet<usize> = (0..2).map(|_| rng.usize(below.clone())).collect();
            options.push(chosen.into_iter().collect());
        }
        below = below.end..options.len();
    }
    options.push(below.collect());
    Graph::new(options)
}

fn random(rng: &mut fastrand::Rng) -> Graph {
    if rng.bool() { layered(rng) } else { Graph::random(rng, 8) }
}

fn game(loaded: &Loaded) -> Game {
    Game::new(&loaded.scheme, Engine::Literal, &Budget::unlimited()).unwrap()
}

fn size(position: &Position) -> usize {
    position.sizes()[0] as usize
}

fn top(graph: &Graph) -> (&Graph, usize) {
    (graph, graph.options.len() - 1)
}

/// The graph of the classes, and the vertex of each original position in it.
fn quotient(graph: &Graph, merged: &Merged) -> (Graph, Vec<usize>) {
    // Each class is numbered by its first member, whose options are all earlier.
    let class: Vec<usize> = merged.class.iter().map(|&class| class as usize).collect();
    let options = |own: usize| {
        let members = (0..class.len()).filter(|&at| class[at] == own);
        members
            .flat_map(|at| &graph.options[at])
            .map(|&option| class[option])
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    };
    (Graph::new((0..merged.graph.positions()).map(options).collect()), class)
}

#[test]
fn each_step_merges_isomorphic_subgames_and_the_last_is_the_irreducible_game() {
    let mut longest = 0;
    for seed in seeds(300) {
        let graph = random(&mut fastrand::Rng::with_seed(seed));
        let loaded = graph.load();
        let budget = Budget::unlimited();
        let mut reduction = Reduction::default();
        let diagram = Diagram::new(&mut game(&loaded).space, &loaded.start, Scope::All, &budget).unwrap();
        reduction.complete(&diagram, true, &budget).unwrap();
        let irreducible = reduction.irreducible.unwrap();
        let steps = reduction.steps.unwrap();
        let pairs = || (0..graph.options.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut before = graph.clone();
        let mut place = (0..graph.options.len()).collect::<Vec<_>>();
        for step in &steps {
            for (a, b) in pairs() {
                assert_eq!(
                    step.class[a] == step.class[b],
                    isomorphic((&before, place[a]), (&before, place[b])),
                    "{graph:?}"
                );
            }
            (before, place) = quotient(&graph, step);
            assert_eq!(step.graph.moves(), before.options.iter().flatten().count(), "{graph:?}");
            for (at, &class) in place.iter().enumerate() {
                let values = step.values[class];
                assert_eq!(
                    [(values.grundy, values.misere_grundy), before.pair(class)],
                    [graph.pair(at); 2],
                    "{graph:?}"
                );
            }
        }
        for (a, b) in pairs() {
            assert_eq!(irreducible.class[a] == irreducible.class[b], equivalent((&graph, a), (&graph, b)), "{graph:?}");
        }
        assert!(steps.last().map_or(irreducible.graph == diagram.graph, |last| *last == irreducible), "{graph:?}");
        longest = longest.max(steps.len());
    }
    assert!(longest >= 3);
}

fn compare(graphs: [&Graph; 2], map: Option<&[usize]>) -> Comparison {
    let loaded = graphs.map(Graph::load);
    let mut comparison = Comparison::default();
    let mut sources = Sources::default();
    let mut diagnostics = Vec::new();
    let budget = Budget::unlimited();
    let mut reader = Reader::new(&mut sources, &mut diagnostics, &budget);
    let map = map
        .map(|map| reader.claim_expression(&loaded[0].scheme.module, "map", &format!("[{map:?}[|A| + 1]]")).unwrap().0);
    let games = [(&game(&loaded[0]), &loaded[0].start), (&game(&loaded[1]), &loaded[1].start)];
    comparison.complete(games, Scope::Reachable, map.as_ref(), &Budget::unlimited()).unwrap();
    comparison
}

/// The same graph with its vertices in another order, perhaps with one move changed; and where each vertex went.
fn variant(graph: &Graph, rng: &mut fastrand::Rng) -> (Graph, Vec<usize>) {
    let last = graph.options.len() - 1;
    let mut order = Vec::new();
    while order.len() < last {
        let is_ready =
            |at: &usize| !order.contains(at) && graph.options[*at].iter().all(|option| order.contains(option));
        order.push(rng.choice((0..last).filter(is_ready).collect::<Vec<_>>()).unwrap());
    }
    order.push(last);
    let place: Vec<usize> = (0..=last).map(|at| order.iter().position(|&other| other == at).unwrap()).collect();
    let mut options: Vec<BTreeSet<usize>> =
        order.iter().map(|&at| graph.options[at].iter().map(|&to| place[to]).collect()).collect();
    for _ in 0..rng.usize(..3) {
        let from = rng.usize(1..=last);
        options[from] = &options[from] ^ &BTreeSet::from([rng.usize(..from)]);
    }
    (Graph::new(options.into_iter().map(Vec::from_iter).collect()), place)
}

#[test]
fn comparisons_and_maps_follow_the_definitions() {
    let mut kinds = BTreeSet::new();
    for seed in seeds(400) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let first = random(&mut rng);
        let (second, mut map) = variant(&first, &mut rng);
        if rng.u8(..3) == 0 {
            map[rng.usize(..first.options.len())] = rng.usize(..first.options.len());
        }
        let found = compare([&first, &second], Some(&map));
        let context = format!("{first:?} {second:?} {map:?}");
        let expected = (equivalent(top(&first), top(&second)), isomorphic(top(&first), top(&second)));
        assert_eq!((found.equivalent.unwrap(), found.isomorphic.unwrap()), expected, "{context}");

        let scopes = [&first, &second].map(|graph| graph.reachable(top(graph).1));
        let shared = scopes[0].iter().filter(|at| scopes[1].contains(at));
        let mut steps = shared.flat_map(|&a| (0..a).map(move |b| (a, b)));
        let difference = steps.find(|(a, b)| first.options[*a].contains(b) != second.options[*a].contains(b));
        let step = found.rules.unwrap().difference.map(|step| (size(&step.from), size(&step.to), step.game));
        assert_eq!(step, difference.map(|(a, b)| (a, b, usize::from(second.options[a].contains(&b)))), "{context}");

        let sent = |at: usize| first.options[at].iter().map(|&option| map[option]).collect::<BTreeSet<_>>();
        let allowed = |at: usize| second.options[map[at]].iter().copied().collect::<BTreeSet<_>>();
        let keeps = |at: usize| sent(at).is_subset(&allowed(at)) && sent(at).is_empty() == allowed(at).is_empty();
        let mut images: Vec<usize> = scopes[0].iter().map(|&at| map[at]).collect();
        images.sort_unstable();
        let verdict = found.map.unwrap();
        let flaws =
            [&verdict.not_homomorphism, &verdict.not_local].map(|flaw| flaw.as_ref().map(|flaw| size(&flaw.position)));
        let scope = || scopes[0].iter().copied();
        assert_eq!(flaws, [scope().find(|&at| !keeps(at)), scope().find(|&at| sent(at) != allowed(at))], "{context}");
        assert_eq!(verdict.not_bijective.is_none(), images == scopes[1], "{context}");
        kinds.insert((expected, flaws.map(|flaw| flaw.is_none()), images == scopes[1]));
    }
    assert!(kinds.len() >= 10, "{kinds:?}");
}

/// In each graph a start leads to twelve positions, each with two of twelve ends as options. Those form cycles of
/// the given lengths. No count of neighbours tells such graphs apart, so only the search can.
#[test]
fn isomorphism_is_decided_where_colours_cannot_tell() {
    let cycles = |lengths: &[usize]| {
        let mut options = vec![Vec::new(); 12];
        for &length in lengths {
            let first = options.len() - 12;
            options.extend((0..length).map(|at| vec![first + at, first + (at + 1) % length]));
        }
        options.push((12..24).collect());
        Graph::new(options)
    };
    let verdict = |a: &[usize], b: &[usize]| compare([&cycles(a), &cycles(b)], None).isomorphic;
    assert_eq!(verdict(&[3, 3, 6], &[6, 3, 3]), Some(true));
    assert_eq!(verdict(&[3, 4, 5], &[5, 3, 4]), Some(true));
    assert_eq!(verdict(&[3, 3, 6], &[6, 6]), Some(false));
    assert_eq!(verdict(&[12], &[6, 6]), Some(false));
}
