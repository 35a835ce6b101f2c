//! The JSON of `reduce` and `compare`.

use serde::Serialize;

use super::Of;
use crate::analysis::{Comparison, Merged, Reduction, Step};
use crate::eval::{Position, Scheme};
use crate::render::partizan::order_word;
use crate::solve::{Diagram, Vertex};
use crate::values::{Canonical, Player};

#[derive(Default, Serialize)]
struct Classes<'a> {
    positions: Option<usize>,
    moves: Option<usize>,
    classes: Option<Vec<Vec<Of<'a, Position>>>>,
    /// For each class, the indices of the classes that are its options.
    options: Option<Vec<&'a [Vertex]>>,
}

pub fn reduction<'a>(scheme: &'a Scheme, diagram: Option<&'a Diagram>, reduction: &'a Reduction) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(flatten)]
        irreducible: Classes<'a>,
        steps: Option<Vec<Classes<'a>>>,
    }
    let classes = |merged: &'a Merged| {
        let diagram = diagram.expect("a reduction is of a diagram");
        let members = |class: Vec<Vertex>| class.into_iter().map(|at| Of(scheme, diagram.position(at))).collect();
        Classes {
            positions: Some(merged.graph.positions()),
            moves: Some(merged.graph.moves()),
            classes: Some(merged.classes().into_iter().map(members).collect()),
            options: Some(merged.graph.vertices().map(|class| merged.graph.options(class)).collect()),
        }
    };
    Report {
        irreducible: reduction.irreducible.as_ref().map(classes).unwrap_or_default(),
        steps: reduction.steps.as_ref().map(|steps| steps.iter().map(classes).collect()),
    }
}

pub fn comparison<'a>(schemes: [&'a Scheme; 2], comparison: &'a Comparison) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<'a> {
        same_grundy: Option<bool>,
        relation: Option<&'static str>,
        values: Option<[Option<String>; 2]>,
        equivalent: Option<bool>,
        isomorphic: Option<bool>,
        same_moves: Option<bool>,
        unmatched: Option<OneSided<'a>>,
        difference: Option<OneSided<'a>>,
        map: Option<Map<'a>>,
    }
    #[derive(Serialize)]
    struct OneSided<'a> {
        from: Of<'a, Position>,
        to: Of<'a, Position>,
        only_in: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        player: Option<&'static str>,
    }
    #[derive(Serialize)]
    struct Map<'a> {
        homomorphism: bool,
        local_isomorphism: bool,
        bijective: bool,
        isomorphism: bool,
        counterexample: Option<Of<'a, Position>>,
    }
    let one_sided = |Step { game, from, to, player, .. }: &'a Step| OneSided {
        from: Of(schemes[*game], from),
        to: Of(schemes[*game], to),
        only_in: game + 1,
        player: player.map(Player::word),
    };
    Report {
        same_grundy: comparison.values.map(|[first, second]| first.grundy == second.grundy),
        relation: comparison.relation.as_ref().map(|relation| order_word(relation.order)),
        values: comparison.relation.as_ref().map(|relation| relation.values.each_ref().map(Canonical::text)),
        equivalent: comparison.equivalent,
        isomorphic: comparison.isomorphic,
        same_moves: comparison.same_moves(),
        unmatched: comparison.unmatched.as_ref().map(one_sided),
        difference: comparison.rules.as_ref().and_then(|rules| rules.difference.as_ref()).map(one_sided),
        map: comparison.map.as_ref().map(|map| Map {
            homomorphism: map.not_homomorphism.is_none(),
            local_isomorphism: map.not_local.is_none(),
            bijective: map.not_bijective.is_none(),
            isomorphism: map.is_isomorphism(),
            counterexample: map.not_local.as_ref().map(|flaw| Of(schemes[0], &flaw.position)),
        }),
    }
}
