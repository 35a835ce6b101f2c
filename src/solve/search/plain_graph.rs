//! Recognises a table of moves as that of a game on a plain graph.

use std::collections::{BTreeSet, HashSet};

use crate::plan::{Role, StoneMove};

/// For each stone, the set of the stones that it is joined to whenever both are present. Gives `None` unless each move
/// surely takes a stone, and either needs no other stone or involves just two stones.
pub(super) fn plain_neighbours(moves: &[StoneMove], stones: usize, words: usize) -> Option<Vec<u64>> {
    let mut rows = vec![0; stones * words];
    let mut join = |a: u16, b: u16| rows[a as usize * words + b as usize / 64] |= 1 << (b % 64);
    for one in moves {
        let needed = one.roles().filter(|(_, role)| role.is_needed()).count();
        let (taken, _) =
            one.roles().find(|(_, role)| *role == Role::Taken).filter(|_| needed == 1 || one.size() == 2)?;
        for (other, _) in one.roles().filter(|(other, _)| *other != taken || needed == 1) {
            join(taken, other);
            join(other, taken);
        }
    }
    Some(rows)
}

/// Whether the moves are just to take the two ends of an edge.
pub(super) fn takes_edges(moves: &[StoneMove]) -> bool {
    moves.iter().all(|one| one.size() == 2 && one.roles().all(|(_, role)| role == Role::Taken))
}

/// Each stone's neighbours in a graph whose induced subgraphs decide the game. Gives `None` unless the moves are
/// exactly all the moves of one or more of three kinds: take a vertex, take the two ends of an edge, and take a vertex
/// with its neighbours.
pub(super) fn uniform_graph(moves: &[StoneMove], stones: usize) -> Option<Vec<Vec<u16>>> {
    let mut graph = vec![BTreeSet::new(); stones];
    for one in moves {
        let (centre, _) = one.roles().find(|(_, role)| *role == Role::Taken)?;
        for (other, _) in one.roles().filter(|(other, _)| *other != centre) {
            graph[centre as usize].insert(other);
            graph[other as usize].insert(centre);
        }
    }
    let vertices = || (0..).zip(&graph);
    let singles: Vec<StoneMove> =
        vertices().map(|(vertex, _)| StoneMove::with_roles([(vertex, Role::Taken)])).collect();
    let edges = vertices().flat_map(|(vertex, near)| {
        near.range(vertex..).map(move |&other| StoneMove::with_roles([(vertex, Role::Taken), (other, Role::Taken)]))
    });
    let stars = vertices().map(|(vertex, near)| {
        let mut star: Vec<_> =
            near.iter().map(|&other| (other, Role::Cleared)).chain([(vertex, Role::Taken)]).collect();
        star.sort_unstable();
        StoneMove::with_roles(star)
    });
    let all: HashSet<&StoneMove> = moves.iter().collect();
    let has = |one: &StoneMove| all.contains(one);
    let kinds = [singles, edges.collect(), stars.collect()].into_iter().filter(|kind| kind.iter().all(has));
    (kinds.flatten().collect::<BTreeSet<_>>().len() == moves.len())
        .then(|| graph.into_iter().map(Vec::from_iter).collect())
}
