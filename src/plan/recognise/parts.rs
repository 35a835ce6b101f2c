//! What a plan shows about which piles or stones a move involves, so that a position can be taken apart.
//!
//! Both questions are asked of the whole formula, with its `position` clauses. A rule that counts the
//! whole board mentions all of it, and so joins all of it.

use crate::base::budget::{Budget, with_stack};
use crate::plan::generate::compile::Plan;
use crate::plan::split::Case;
use crate::plan::stone_move::{Patch, StoneMove};
use crate::plan::term::{Node, Rewriter, States, Term, Terms};

/// The guard of a move is expanded into at most this many alternatives.
const MAX_ALTERNATIVES: usize = 100;
/// The most stones that the moves of one table may involve, added up over the moves.
const MAX_ENTRIES: usize = 1 << 22;

impl Plan {
    /// Groups of piles such that each move changes and reads the piles of one group only. The result is `None` if piles
    /// may grow, the rule may raise an error, or the empty board is not a position.
    pub fn pile_groups(&self) -> Option<Vec<Vec<usize>>> {
        let piles = self.terms.layout.before.len();
        let mut group: Vec<usize> = (0..piles).collect();
        // Each group is played with the others empty, and that must be a position too.
        if self.is_position != Term::TRUE {
            let mut terms = self.terms.clone();
            let mut emptied = Rewriter::replacing((0..piles).map(|pile| (self.terms.after(pile), Term::ZERO)));
            (emptied.rewrite(&mut terms, self.is_position) == Term::TRUE && !terms.overflowed).then_some(())?;
        }
        let of_positions = self.terms.conjuncts(self.is_position).into_iter().map(|condition| Case {
            conditions: vec![condition],
            states: vec![States::UNCHANGED; piles],
            witnesses: Vec::new(),
        });
        for case in self.cases.iter().chain(&of_positions.collect::<Vec<_>>()) {
            let inside = case.conditions.iter().flat_map(|&condition| self.terms.subterms(condition));
            let named = inside.filter_map(|term| match self.terms.node(term) {
                Node::Var(var) if var.index() < 2 * piles => Some(var.index() % piles),
                _ => None,
            });
            let changed = (0..piles).filter(|&pile| case.states[pile] != States::UNCHANGED);
            let joined: Vec<usize> = named.chain(changed).map(|pile| group[pile]).collect();
            group.iter_mut().filter(|own| joined.contains(own)).for_each(|own| *own = joined[0]);
        }
        let groups = (0..piles).map(|name| (0..piles).filter(|&pile| group[pile] == name).collect::<Vec<_>>());
        (self.terms.layout.shrinking && self.fault == Term::FALSE)
            .then(|| groups.filter(|members| !members.is_empty()).collect())
    }

    /// The whole rule on named stones as a table of moves, or `None` if it has no such form, is too large, or may raise
    /// an error. Every move in the table may change some stone, and a move that may add a stone requires some stone to
    /// be present.
    pub fn stone_moves(&self, budget: &Budget) -> Option<Vec<StoneMove>> {
        let has_branches = self.table.iter().any(|one| !one.branches.is_empty());
        if self.fault != Term::FALSE
            || has_branches
            || self.clauses.iter().any(|clause| !clause.enumerations.is_empty())
        {
            return None;
        }
        let mut terms = None;
        let mut moves = Vec::new();
        let mut entries = 0;
        for one in &self.table {
            let mut changes = vec![one.change.clone()];
            if one.guard != Term::TRUE {
                let mut states = vec![States::UNCHANGED; self.terms.layout.before.len()];
                one.change.roles().for_each(|(stone, role)| states[usize::from(stone)] = role.states());
                let mut alternatives = Vec::new();
                let terms = terms.get_or_insert_with(|| self.terms.clone());
                expand_to_alternatives(terms, one.guard, states, &mut alternatives, &mut (8 * MAX_ALTERNATIVES))?;
                changes =
                    alternatives.into_iter().map(|states| StoneMove::of(states.into_iter().enumerate())).collect();
            }
            for change in changes {
                entries += change.size();
                if change.first_stone(Patch::may_add).is_some() {
                    change.first_stone(Patch::needed)?;
                }
                moves.extend(change.first_stone(Patch::may_change).map(|_| change));
            }
            (entries <= MAX_ENTRIES && budget.check().is_ok()).then_some(())?;
        }
        moves.sort_by_cached_key(|one| one.roles().collect::<Vec<_>>());
        moves.dedup();
        terms.is_none_or(|terms| !terms.overflowed).then_some(moves)
    }
}

/// Expands `condition`, which is about A alone, into disjunctive normal form: appends to `found` narrowed copies of
/// `states` whose union is where the condition holds. Returns `None` if that takes too many alternatives or `tries`.
fn expand_to_alternatives(
    terms: &mut Terms,
    condition: Term,
    states: Vec<States>,
    found: &mut Vec<Vec<States>>,
    tries: &mut usize,
) -> Option<()> {
    *tries = tries.checked_sub(1).filter(|_| found.len() < MAX_ALTERNATIVES)?;
    let condition = Rewriter::assuming(states.clone()).rewrite(terms, condition);
    if let Some(truth) = terms.as_constant(condition) {
        found.extend((truth != 0).then_some(states));
        return Some(());
    }
    if let Some(negated) = terms.as_or(condition).map(<[Term]>::to_vec) {
        return negated.into_iter().try_for_each(|negated| {
            let alternative = terms.not(negated);
            with_stack(|| expand_to_alternatives(terms, alternative, states.clone(), found, tries))
        });
    }
    let stone = terms.subterms(condition).into_iter().find_map(|term| match terms.node(term) {
        Node::Stone(stone, _) => Some(*stone as usize),
        _ => None,
    })?;
    [States::BEFORE, !States::BEFORE].into_iter().try_for_each(|side| {
        let mut narrowed = states.clone();
        narrowed[stone] = states[stone] & side;
        with_stack(|| expand_to_alternatives(terms, condition, narrowed, found, tries))
    })
}
