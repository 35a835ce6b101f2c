//! A game graph with everything that its picture shows: values, merged positions, the start and a witness.

use super::Witness;
use super::reduce::{Merged, steps};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Diagram, Game, GameGraph, Property, Scope, Standing, Vertex};
use crate::values::Player;

/// Which stage of the game's reduction is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// The game after this many steps of reduction. Step 0 is the game itself.
    Step(usize),
    Irreducible,
}

pub struct Figure {
    /// The stage that was asked for, or the last if there are fewer steps.
    pub stage: Stage,
    pub scope: Scope,
    pub graph: GameGraph,
    /// In a partizan game: Left's moves, and Right's.
    pub of_players: Option<[GameGraph; 2]>,
    pub values: Vec<Standing>,
    /// For each vertex, the smallest position that was merged into it, and how many were.
    pub members: Vec<(Position, usize)>,
    pub start: Vertex,
    /// The start position, which need not be the smallest in the vertex `start`.
    pub origin: Position,
    /// The vertices of the witness's position and option, and the property that they break.
    pub witness: Option<([Vertex; 2], Property)>,
}

impl Figure {
    /// A game that is partizan or has a cycle can be drawn only at `Stage::Step(0)`.
    pub fn new(game: &Game, diagram: &Diagram, scope: Scope, stage: Stage, budget: &Budget) -> Result<Figure> {
        let origin = diagram.position(diagram.start).clone();
        let survey = game.survey_any(&origin, scope, budget)?;
        if stage == Stage::Step(0) && !survey.solved.has_values() {
            let values = diagram.positions.iter().map(|position| survey.standing(position)).collect();
            let members = diagram.positions.iter().map(|position| (position.clone(), 1)).collect();
            let graph = diagram.graph.clone();
            let of = |player| diagram.moves_of(Some(player), &mut game.space.clone(), budget);
            let of_players =
                if game.scheme.is_partizan() { Some([of(Player::Left)?, of(Player::Right)?]) } else { None };
            return Ok(Figure {
                stage,
                scope,
                graph,
                of_players,
                values,
                members,
                start: diagram.start,
                origin,
                witness: None,
            });
        }
        survey.require_finite()?;
        let merged = match stage {
            Stage::Step(0) => {
                let mut each_alone = budget.room_for(diagram.graph.positions())?;
                each_alone.extend(diagram.graph.vertices());
                Some(Merged::new(&diagram.graph, each_alone, budget)?)
            }
            Stage::Step(step) => steps(&diagram.graph, step, budget)?.into_iter().nth(step - 1),
            Stage::Irreducible => None,
        };
        let stage = if merged.is_some() { stage } else { Stage::Irreducible };
        let merged = merged.map_or_else(|| Merged::irreducible(&diagram.graph, budget), Ok)?;
        let members = members(diagram, &merged, budget)?;
        let witness = Witness::find(&survey, &mut game.space.clone(), budget)?;
        let class = |position: &Position| merged.class[diagram.vertex(position).expect("it is in scope") as usize];
        let witness = witness.map(|witness| ([class(&witness.position.0), class(&witness.option.0)], witness.breaks));
        let start = class(&origin);
        let values = merged.values.into_iter().map(Standing::Finite).collect();
        Ok(Figure { stage, scope, graph: merged.graph, of_players: None, values, members, start, origin, witness })
    }

    /// The one player who may make a move, or `None` if both may.
    pub fn player(&self, from: Vertex, to: Vertex) -> Option<Player> {
        let [left, right] = self.of_players.as_ref()?.each_ref().map(|graph| graph.options(from).contains(&to));
        (left != right).then_some(if left { Player::Left } else { Player::Right })
    }
}

/// For each class, its smallest position and its number of positions.
fn members(diagram: &Diagram, merged: &Merged, budget: &Budget) -> Result<Vec<(Position, usize)>> {
    let mut members: Vec<(Position, usize)> = budget.room_for(merged.graph.positions())?;
    for (position, &class) in diagram.positions.iter().zip(&merged.class) {
        // Classes are numbered in the order of their first members.
        match members.get_mut(class as usize) {
            Some((smallest, count)) => {
                *count += 1;
                if position.size_key() < smallest.size_key() {
                    smallest.clone_from(position);
                }
            }
            None => members.push((position.clone(), 1)),
        }
        budget.check()?;
    }
    Ok(members)
}
