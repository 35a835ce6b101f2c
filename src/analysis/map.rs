//! Checks a map from one game's positions to another's, in Marui's terms.

use super::compare::Side;
use super::oracle::Answers;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::check::tree::Body;
use crate::eval::{Evaluator, Meter, Position, Rule};
use crate::solve::{Numbering, Space, Vertex};

/// Which properties a map has. Each field is the smallest counterexample to one property, or `None` if the map has it.
#[derive(Debug, PartialEq)]
pub struct MapVerdict {
    /// Why the map is not a homomorphism.
    pub not_homomorphism: Option<Flaw>,
    /// Why the map is not a local isomorphism.
    pub not_local: Option<Flaw>,
    /// Why the map is not a bijection between the two scopes.
    pub not_bijective: Option<Mismatch>,
}

impl MapVerdict {
    pub fn is_isomorphism(&self) -> bool {
        self.not_local.is_none() && self.not_bijective.is_none()
    }
}

/// A position whose options the map does not carry onto the options of its image.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub position: Position,
    pub image: Position,
    pub kind: FlawKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FlawKind {
    /// The move to this option is sent to a step that is no move.
    MoveLost { option: Position, image: Position },
    /// No option is sent to this option of the image.
    OptionMissed { missed: Position, is_terminal: bool },
}

/// A reason why a map is not a bijection.
#[derive(Debug, PartialEq)]
pub enum Mismatch {
    OutOfScope { position: Position, image: Position },
    SameImage { positions: [Position; 2], image: Position },
    NoImage { missed: Position },
}

/// The images of the first game's vertices, as numbered keys of the second game.
struct Images {
    space: Space,
    keys: Numbering<u64>,
    of: Vec<Vertex>,
}

pub(super) fn check_map(sides: &[Side; 2], map: &Body, budget: &Budget) -> Result<MapVerdict> {
    let order = sides[0].diagram.smallest_first(budget)?;
    let mut images = Images::new(sides, map, &order, budget)?;
    let mut verdict =
        MapVerdict { not_homomorphism: None, not_local: None, not_bijective: images.mismatch(sides, &order) };
    for vertex in order {
        let Some(flaw) = images.flaw(&sides[0], vertex, verdict.not_local.is_none(), budget)? else { continue };
        verdict.not_local.get_or_insert_with(|| flaw.clone());
        if !matches!(flaw.kind, FlawKind::OptionMissed { is_terminal: false, .. }) {
            verdict.not_homomorphism = Some(flaw);
            break;
        }
    }
    Ok(verdict)
}

impl Images {
    fn new([first, second]: &[Side; 2], map: &Body, order: &[Vertex], budget: &Budget) -> Result<Images> {
        let source = &first.game.scheme;
        let target = &second.game.scheme;
        let mut answers = Answers::from_survey(first.game, &first.survey, budget);
        let mut evaluator = Evaluator::with_oracle(source, Meter::unlimited(budget), &mut answers);
        let mut rule = Rule::new(target, budget);
        let of = budget.filled(0, order.len())?;
        let mut images = Images { space: second.game.space.clone(), keys: Numbering::default(), of };
        for &vertex in order {
            let position = first.diagram.position(vertex);
            let image = evaluator.call(map, &[source.value_of(position)]).and_then(|value| {
                let image = target.read_position(&source.spell_within(&value))?;
                rule.admit(&image).map(|()| image)
            });
            let image = image.map_err(|error| {
                let error = error.or_at(map.expr.span, "this must be a position of the second game");
                error.during(|| format!("as the image of A = {}", source.brief_position(position)))
            })?;
            images.of[vertex as usize] = images.keys.add(&images.space.key(&image), budget)?;
        }
        Ok(images)
    }

    fn key(&self, vertex: Vertex) -> &[u64] {
        self.keys.key(self.of[vertex as usize]).expect("every image has a key")
    }

    fn image(&self, vertex: Vertex) -> Position {
        self.space.position(self.key(vertex))
    }

    /// The map's flaw at one vertex, or `None` if it has no flaw there. Without `onto`, the image of a non-terminal
    /// position may have options that nothing maps to.
    fn flaw(&mut self, source: &Side, vertex: Vertex, onto: bool, budget: &Budget) -> Result<Option<Flaw>> {
        let key = self.key(vertex).to_vec();
        let mut keys = Vec::new();
        let options = source.diagram.graph.options(vertex);
        self.space.option_keys(&key, &mut keys, budget)?;
        budget.advance(1)?;
        let mut allowed: Vec<Option<Vertex>> = keys.chunks(key.len()).map(|key| self.keys.get(key)).collect();
        let mut reached: Vec<Option<Vertex>> = options.iter().map(|&option| Some(self.of[option as usize])).collect();
        allowed.sort_unstable();
        reached.sort_unstable();
        let lost = options.iter().find(|&&option| allowed.binary_search(&Some(self.of[option as usize])).is_err());
        let kind = match lost {
            Some(&option) => {
                Some(FlawKind::MoveLost { option: source.diagram.position(option).clone(), image: self.image(option) })
            }
            None if onto || options.is_empty() => {
                let missed = keys.chunks(key.len()).filter(|key| reached.binary_search(&self.keys.get(key)).is_err());
                let missed = missed.map(|key| self.space.position(key)).min();
                missed.map(|missed| FlawKind::OptionMissed { missed, is_terminal: options.is_empty() })
            }
            None => None,
        };
        Ok(kind.map(|kind| Flaw { position: source.diagram.position(vertex).clone(), image: self.image(vertex), kind }))
    }

    fn mismatch(&self, [first, second]: &[Side; 2], order: &[Vertex]) -> Option<Mismatch> {
        let position = |vertex| first.diagram.position(vertex).clone();
        let mut origins = vec![None; second.diagram.positions.len()];
        for &vertex in order {
            let image = self.image(vertex);
            let Some(target) = second.diagram.vertex(&image) else {
                return Some(Mismatch::OutOfScope { position: position(vertex), image });
            };
            if let Some(earlier) = origins[target as usize].replace(vertex) {
                return Some(Mismatch::SameImage { positions: [earlier, vertex].map(position), image });
            }
        }
        let mut missed = None;
        let unreached = second.diagram.positions.iter().zip(origins).filter(|(_, origin)| origin.is_none());
        unreached.for_each(|(position, _)| position.keep_if_smaller(&mut missed));
        missed.map(|missed| Mismatch::NoImage { missed })
    }
}
