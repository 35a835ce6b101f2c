//! The one-pass analysis against the definitions, written out on explicit graphs.

use super::graphs::Graph;
use super::seeds;
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::base::tuning::Tuning;
use crate::solve::{Engine, Game, Property, Scope};

/// Checks the analysis of the size-only rule with this graph. Returns whether it is flat, and projective.
fn verdicts(graph: &Graph) -> (bool, bool) {
    let text = graph.text("g");
    let loaded = graph.load();
    let budget = Budget::unlimited();
    let game = Game::new(&loaded.scheme, Engine::Compiled(Tuning::default()), &budget).unwrap();
    for (at, (_, values)) in
        game.survey(&loaded.start, Scope::All, &budget).unwrap().rows(&budget).unwrap().into_iter().enumerate()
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
    let (flat, projective) = findings.verdicts.unwrap();
    let unflat = graph.violation(Property::Flat);
    let unprojective = graph.violation(Property::Projective);
    if let Some(sum) = findings.witness.as_ref().and_then(|witness| witness.sum.as_ref()) {
        let [a, b] = sum.parts.each_ref().map(|part| part.0.sizes()[0] as usize);
        let whole = graph.plus(graph).plus(&Graph::numbered(1, 1));
        let singular = whole.is_singular(2 * (a * graph.options.len() + b) + usize::from(sum.with_star));
        assert_eq!((sum.singular, !singular), (singular, graph.is_singular(a) && graph.is_singular(b)), "{text}");
    } else {
        assert!(flat, "no sum shows that this is not flat: {text}");
    }
    let witness =
        findings.witness.map(|it| (it.position.0.sizes()[0] as usize, it.option.0.sizes()[0] as usize, it.condition));
    assert_eq!(
        (flat, projective, witness),
        (unflat.is_none(), unprojective.is_none(), unflat.or(unprojective)),
        "{text}"
    );
    assert_eq!((flat, projective), (graph.is_tame(), graph.is_miserable()), "{text}");
    (flat, projective)
}

#[test]
fn values_verdicts_and_witnesses_follow_the_definitions() {
    for seed in seeds(1000) {
        verdicts(&Graph::random(&mut fastrand::Rng::with_seed(seed), 10));
    }
    assert_eq!(verdicts(&Graph::flat_but_not_projective()), (true, false));
}

#[test]
fn four_of_the_size_only_rules_on_four_stones_are_not_flat() {
    assert_eq!((0..1024).filter(|&mask| !verdicts(&Graph::numbered(4, mask)).0).count(), 4);
}

#[test]
fn a_small_sum_shows_why_each_of_the_460_rules_on_five_stones_is_not_flat() {
    let wild = (0..1 << 15).map(|mask| Graph::numbered(5, mask)).filter(|graph| !graph.is_tame());
    assert_eq!(wild.filter(|graph| !verdicts(graph).0).count(), 460);
}
