//! Generates the options of a position on named stones from a table of bit masks.
//!
//! If the board also has numbers, each is a few more bits of the key, so a mask can test its value and set it too.

use super::branches::{Branch, branches};
use super::packing::{Field, Packing};
use crate::base::tuning::Method;
use crate::plan::machine::Machine;
use crate::plan::split::{Case, Setting};
use crate::plan::stone_move::{Patch, StoneMove, set_bits};
use crate::plan::term::{Node, Rewriter, States, Term, Terms};

/// With up to this many moves on one or two words, the plain moves are all tried in a branch-free loop, and not
/// indexed.
const MAX_UNINDEXED: usize = 512;

#[derive(Default)]
pub struct Masks {
    words: usize,
    /// `words` patches for each move that needs no condition and surely changes something.
    plain: Vec<Patch>,
    /// The other moves, each listed under a stone that it needs in A. The last list has the moves that need no stone.
    by_stone: Vec<Vec<Row>>,
}

/// One move of the table.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub change: StoneMove,
    /// The further condition on A under which the move is allowed.
    pub guard: Term,
    /// The numbers of B that follow from A. The change clears their bits.
    pub computed: Vec<(Field, Term)>,
    /// The stones of B that follow from conditions on A. The change leaves them alone.
    pub branches: Vec<Branch>,
}

impl Row {
    /// The row for a case, or `None` unless A decides all of B in that case.
    pub fn of(terms: &mut Terms, case: &Case, packing: &Packing, setting: Setting) -> Option<Row> {
        if !case.is_closed(&terms.layout) {
            let (rest, branches) = branches(terms, case).filter(|_| setting.tuning.allows(Method::Branches))?;
            let row = Row::of(terms, &rest, packing, setting)?;
            Method::Branches.note();
            return Some(Row { branches, ..row });
        }
        let (mut conditions, values) = solve_numbers(terms, case)?;
        drop_assumed(terms, &mut conditions, &case.states, setting.assumed);
        let stones = case.states[..terms.layout.stones].iter().copied().enumerate();
        let mut bits: Vec<(usize, States)> = stones.filter(|&(_, states)| states != States::UNCHANGED).collect();
        let mut computed = Vec::new();
        for (index, value) in terms.layout.numbers().zip(values) {
            let variable = terms.var(terms.before(index));
            let asked = |&condition: &Term| terms.as_equation(condition).filter(|&(core, _)| core == variable);
            let pin = conditions.iter().enumerate().find_map(|(at, condition)| Some((at, asked(condition)?.1)));
            // A mask that asked for the bits of a computed number would seem sure to change them.
            let pin = pin.filter(|_| value == variable || terms.as_constant(value).is_some());
            pin.map(|(at, _)| conditions.remove(at));
            let side = |number: i64, bit: i64, side: States| if number >> bit & 1 == 1 { side } else { !side };
            for (place, bit) in packing.field(index).bits().zip(0..) {
                let before = pin.map_or(States::ALL, |(_, number)| side(number, bit, States::BEFORE));
                let after = match *terms.node(value) {
                    _ if value == variable => States::UNCHANGED,
                    Node::Const(number) => side(number, bit, States::AFTER),
                    _ => !States::AFTER,
                };
                bits.push((place, before & after));
            }
            computed.extend(
                (value != variable && terms.as_constant(value).is_none()).then(|| (packing.field(index), value)),
            );
        }
        Some(Row { change: StoneMove::of(bits), guard: terms.and(conditions), computed, branches: Vec::new() })
    }

    /// Whether the masks alone describe the move.
    fn is_plain(&self) -> bool {
        self.guard == Term::TRUE && self.computed.is_empty() && self.branches.is_empty()
    }
}

/// Drops the conditions that hold of every position whose stones are as `states` say.
fn drop_assumed(terms: &mut Terms, conditions: &mut Vec<Term>, states: &[States], assumed: &[Term]) {
    let before = conditions.len();
    conditions.retain(|condition| assumed.binary_search(condition).is_err());
    if !conditions.is_empty() && !assumed.is_empty() {
        let mut known = Rewriter::assuming(states.to_vec());
        let narrowed: Vec<Term> = assumed.iter().map(|&condition| known.rewrite(terms, condition)).collect();
        let mut narrowed: Vec<Term> = narrowed.into_iter().flat_map(|condition| terms.conjuncts(condition)).collect();
        narrowed.sort_unstable();
        conditions.retain(|condition| narrowed.binary_search(condition).is_err());
    }
    if conditions.len() < before {
        Method::Invariants.note();
    }
}

/// The conditions on A that remain of a case, and each number of B in terms of A. The result is `None` unless equations
/// give all the numbers, and the remaining conditions are about A alone.
pub(super) fn solve_numbers(terms: &mut Terms, case: &Case) -> Option<(Vec<Term>, Vec<Term>)> {
    let mut conditions = case.all_conditions(terms);
    let mut values: Vec<Option<Term>> = vec![None; terms.layout.numbers().len()];
    while values.contains(&None) {
        let unsolved: Vec<usize> =
            terms.layout.numbers().zip(&values).filter(|it| it.1.is_none()).map(|it| it.0).collect();
        let (index, value) = unsolved.into_iter().find_map(|index| {
            let before = terms.before(index);
            let after = terms.after(index);
            if case.states[index] == States::UNCHANGED || terms.var_bounds(after).1 == 0 {
                return Some((index, terms.var(before)));
            }
            let mut solve =
                |&condition: &Term| terms.solve(condition, after).filter(|&value| terms.depends_only_on_before(value));
            Some((index, conditions.iter().find_map(&mut solve)?))
        })?;
        let mut rewriter = Rewriter::replacing([(terms.after(index), value)]);
        let mut rest: Vec<Term> = conditions.iter().map(|&condition| rewriter.rewrite(terms, condition)).collect();
        rest.push(terms.within(value, 0, terms.layout.after[index].1));
        let all = terms.and(rest);
        conditions = terms.conjuncts(all);
        if all == Term::FALSE {
            return Some((conditions, vec![Term::ZERO; values.len()]));
        }
        values[index - terms.layout.stones] = Some(value);
    }
    conditions
        .iter()
        .all(|&condition| terms.depends_only_on_before(condition))
        .then(|| (conditions, values.into_iter().flatten().collect()))
}

impl Masks {
    /// How many moves the table has.
    pub fn len(&self) -> usize {
        self.plain.len() / self.words.max(1) + self.by_stone.iter().map(Vec::len).sum::<usize>()
    }

    pub fn new(moves: &[Row], words: usize) -> Masks {
        let mut masks = Masks { words, ..Masks::default() };
        for one in moves {
            let changes = one.change.first_stone(Patch::surely_changes).is_some();
            if words <= 2 && moves.len() <= MAX_UNINDEXED && one.is_plain() && changes {
                masks.plain.extend((0..words).map(|word| one.change.patch(word)));
                continue;
            }
            // A stone that the move takes is the best index, since a stone that it merely needs may be needed by every
            // move.
            let taken = one.change.first_stone(|patch| patch.needed() & patch.surely_changes());
            let anchor = taken.or(one.change.first_stone(Patch::needed));
            masks.by_stone.resize(64 * words + 1, Vec::new());
            masks.by_stone[anchor.unwrap_or(64 * words)].push(one.clone());
        }
        masks
    }

    /// Whether some move evaluates terms, so that A must be loaded into the machine.
    pub fn evaluates_terms(&self) -> bool {
        self.by_stone.iter().flatten().any(|one| !one.is_plain())
    }

    /// Appends the options of `from` to `keys`.
    #[inline]
    pub fn options(&self, from: &[u64], machine: &mut Machine, keys: &mut Vec<u64>) {
        match self.words {
            _ if self.plain.is_empty() => {}
            1 => self.plain_options::<1>(from, keys),
            2 => self.plain_options::<2>(from, keys),
            _ => {}
        }
        if let Some(unanchored) = self.by_stone.last() {
            for one in set_bits(from).flat_map(|stone| &self.by_stone[stone]).chain(unanchored) {
                let patches = one.change.patches();
                let applies = patches.iter().all(|&(word, patch)| patch.applies(from[word]));
                if applies && machine.holds(one.guard) {
                    let at = keys.len();
                    keys.extend_from_slice(from);
                    let key = &mut keys[at..];
                    patches.iter().for_each(|&(word, patch)| key[word] = patch.apply(from[word]));
                    one.computed.iter().for_each(|&(field, value)| field.add(key, machine.value(value)));
                    for Branch { condition, changes } in &one.branches {
                        let change = &changes[usize::from(machine.holds(*condition))];
                        change.patches().iter().for_each(|&(word, patch)| key[word] = patch.apply(key[word]));
                    }
                    if patches.iter().all(|&(word, _)| key[word] == from[word])
                        && (one.branches.is_empty() || key == from)
                    {
                        keys.truncate(at);
                    }
                }
            }
        }
    }

    /// Appends the options from the plain moves. To avoid a branch, every result is written, but the end of the list
    /// advances only if the move applies.
    #[inline]
    fn plain_options<const WORDS: usize>(&self, from: &[u64], keys: &mut Vec<u64>) {
        let from: [u64; WORDS] = std::array::from_fn(|word| from[word]);
        let start = keys.len();
        keys.resize(start + self.plain.len(), 0);
        let (room, _) = keys[start..].as_chunks_mut::<WORDS>();
        let mut found = 0;
        for patches in self.plain.as_chunks::<WORDS>().0 {
            room[found] = std::array::from_fn(|word| patches[word].apply(from[word]));
            found += usize::from((0..WORDS).fold(true, |all, word| all & patches[word].applies(from[word])));
        }
        keys.truncate(start + WORDS * found);
    }
}
