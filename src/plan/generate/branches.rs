//! The stones of B that follow from conditions on A, as in `B = {(r, c) in A: r > top(A)}`.
//!
//! The stones that depend on one condition form a *branch*, which applies one mask if the condition holds, and another
//! if it does not.

use indexmap::IndexMap;

use crate::plan::split::Case;
use crate::plan::stone_move::StoneMove;
use crate::plan::term::{Node, States, Term, Terms};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch {
    pub condition: Term,
    /// The change to make if the condition is false, and the change if it is true.
    pub changes: [StoneMove; 2],
}

/// The case with its open stones left unchanged, and the branches that change those stones. The result is `None` unless
/// A decides each open stone by an equivalence of its own.
pub fn branches(terms: &mut Terms, case: &Case) -> Option<(Case, Vec<Branch>)> {
    let mut rest = Case { conditions: Vec::new(), ..case.clone() };
    let mut groups = IndexMap::<Term, Vec<(usize, [States; 2])>>::new();
    for &condition in &case.conditions {
        match decided_stone(terms, condition, &rest.states) {
            Some((stone, test, ways)) => {
                rest.states[stone] = rest.states[stone].of_before() & States::UNCHANGED;
                groups.entry(test).or_default().push((stone, ways));
            }
            None if terms.has_stone(condition) && terms.uses_after(condition) => return None,
            None => rest.conditions.push(condition),
        }
    }
    let branch = |(condition, mut stones): (Term, Vec<(usize, [States; 2])>)| {
        stones.sort_unstable();
        Branch { condition, changes: [0, 1].map(|truth| StoneMove::of(stones.iter().map(|it| (it.0, it.1[truth])))) }
    };
    rest.is_closed(&terms.layout).then(|| (rest, groups.into_iter().map(branch).collect()))
}

/// The open stone that a condition decides, the test on A that it depends on, and its states when the test fails and
/// when it holds. The result is `None` unless the condition decides an open stone for every A.
fn decided_stone(terms: &mut Terms, condition: Term, known: &[States]) -> Option<(usize, Term, [States; 2])> {
    let Node::Iff(a, b) = *terms.node(condition) else { return None };
    let (own, test) = if terms.depends_only_on_before(a) { (b, a) } else { (a, b) };
    let Node::Stone(stone, states) = *terms.node(own) else { return None };
    let known = known[stone as usize];
    (terms.depends_only_on_before(test) && known.is_open()).then_some(())?;
    let (test, states) = if let Node::Not(inner) = *terms.node(test) { (inner, !states) } else { (test, states) };
    // What the test asks of the stone itself is left to the mask, so that many stones share the rest.
    let mut asked = States::ALL;
    let mut shared = terms.conjuncts(test);
    shared.retain(|&part| match *terms.node(part) {
        Node::Stone(other, before) if other == stone => {
            asked = before;
            false
        }
        _ => true,
    });
    let ways = [known & !states, known & (asked & states | !asked & !states)];
    let decides = |ways: &States| !ways.is_open() && ways.of_before() == known.of_before();
    ways.iter().all(decides).then(|| (stone as usize, terms.and(shared), ways))
}
