//! What goes wrong in a game that is not flat: a sum whose singularity does not follow from its parts.

use super::reduce::Merged;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Diagram, GameGraph, Scope, Space, Values, Vertex};

/// The most moves that the search accepts in the subgame of the witness, and in the sum of that subgame with itself.
const MAX_MOVES: [usize; 2] = [100_000, 4_000_000];

/// A sum A + B or A + B + ∗1 that is singular although a part is not, or is not singular although every part is.
#[derive(Debug, PartialEq)]
pub struct OddSum {
    /// A and B, each with whether it is singular. (∗1 is always singular.)
    pub parts: [(Position, bool); 2],
    pub with_star: bool,
    pub singular: bool,
}

impl OddSum {
    /// Such a sum of two positions reachable from `witness`, or `None` if there is no such sum or the subgame is too
    /// large. It prefers the fewest stones, and then a sum without ∗1.
    pub fn find(space: &mut Space, witness: &Position, budget: &Budget) -> Result<Option<OddSum>> {
        let Some(diagram) = Diagram::if_small(space, witness, Scope::Reachable, MAX_MOVES[0], budget)? else {
            return Ok(None);
        };
        let Merged { class, graph, values } = Merged::irreducible(&diagram.graph, budget)?;
        if 2 * graph.positions() * graph.moves() > MAX_MOVES[1] {
            return Ok(None);
        }
        let mut smallest = vec![witness; graph.positions()];
        for vertex in diagram.smallest_first(budget)?.into_iter().rev() {
            smallest[class[vertex as usize] as usize] = diagram.position(vertex);
        }
        let stones: Vec<u128> = smallest.iter().map(|position| position.stone_count()).collect();
        let sums = doubled(&graph, budget)?.values(budget)?;
        let classes = graph.positions();
        // A + ∗k is P in normal play when G(A) = k, and in misère play when G⁻(A) = k.
        let is_singular = |sum: Values, star| (sum.grundy == star) != (sum.misere_grundy == star);
        let odd = (0..classes * classes)
            .flat_map(|sum| [0, 1].map(|star| (sum / classes, sum % classes, star)))
            .filter(|&(a, b, star)| {
                is_singular(sums[a * classes + b], star) != (values[a].is_singular() && values[b].is_singular())
            })
            .min_by_key(|&(a, b, star)| (stones[a] + stones[b] + u128::from(star), star, stones[b], a, b));
        Ok(odd.map(|(a, b, star)| OddSum {
            parts: [a, b].map(|part| (smallest[part].clone(), values[part].is_singular())),
            with_star: star == 1,
            singular: is_singular(sums[a * classes + b], star),
        }))
    }
}

/// The sum of a game with itself.
fn doubled(graph: &GameGraph, budget: &Budget) -> Result<GameGraph> {
    let size = graph.positions().narrow::<Vertex>();
    let mut sum = GameGraph::default();
    let mut options = Vec::new();
    for (a, b) in graph.vertices().flat_map(|a| graph.vertices().map(move |b| (a, b))) {
        options.extend(graph.options(a).iter().map(|option| option * size + b));
        options.extend(graph.options(b).iter().map(|option| a * size + option));
        sum.push(&mut options, budget)?;
    }
    Ok(sum)
}
