//! Sums and negatives of values, and the memo tables in which one thread keeps its results.

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::simple::Simple;
use super::store::{Node, Options, Store};
use super::{Canonical, Dyadic, Id, Player};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};

/// About how many bytes each option of a nimber takes when its options are first listed.
const NODE_BYTES: usize = 2 * size_of::<Node>();

pub(super) type Pairs<T> = HashMap<(Id, Id), T, FixedState>;

/// Holds the store of canonical forms, and the results that one thread has worked out. An [`Id`] is valid for as long
/// as some calculator or [`Canonical`] is alive.
pub struct Calculator {
    store: Arc<Store>,
    memory: Memory,
}

#[derive(Default)]
pub(super) struct Memory {
    sums: Pairs<Id>,
    /// For each pair that has been compared, whether the first is at most the second.
    pub comparisons: Pairs<bool>,
    /// The comparisons in which one side is [`Id::DRAFT`], the game that is being simplified.
    pub with_draft: Pairs<bool>,
    /// The stack of comparisons under way: the two values, and how many of their options have been tried.
    pub open: Vec<(Id, Id, usize)>,
    steps: u64,
}

/// A calculator with the budget that it draws on.
pub struct Algebra<'a> {
    pub(super) store: &'a Arc<Store>,
    pub(super) memory: &'a mut Memory,
    pub(super) budget: &'a Budget,
}

impl Default for Calculator {
    fn default() -> Calculator {
        Calculator { store: Store::shared(), memory: Memory::default() }
    }
}

/// A copy is for another thread, and remembers nothing yet.
impl Clone for Calculator {
    fn clone(&self) -> Calculator {
        Calculator::default()
    }
}

impl Calculator {
    #[inline]
    pub fn within<'a>(&'a mut self, budget: &'a Budget) -> Algebra<'a> {
        Algebra { store: &self.store, memory: &mut self.memory, budget }
    }

    pub fn value(&self, id: Id) -> Canonical {
        Canonical::new(&self.store, id)
    }

    /// How many comparisons and sums it has had to work out.
    pub fn steps(&self) -> u64 {
        self.memory.steps
    }
}

impl<'a> Algebra<'a> {
    pub fn value(&self, id: Id) -> Canonical {
        Canonical::new(self.store, id)
    }

    pub fn number(&self, number: Dyadic) -> Id {
        self.store.simple(Simple::number(number))
    }

    /// The left stop and the right stop.
    pub fn stops(&self, id: Id) -> &'a [Dyadic; 2] {
        &self.store.node(id).stops
    }

    /// The options of a canonical form.
    pub fn options(&self, id: Id, player: Player) -> Result<&'a [Id]> {
        self.options_of(self.store.node(id), player)
    }

    #[inline]
    fn options_of<'n>(&self, node: &'n Node, player: Player) -> Result<&'n [Id]> {
        if let Some(options) = node.stored_options(player) {
            return Ok(options);
        }
        let nimber = node.simple.as_ref().filter(|simple| simple.ups == 0).map_or(0, |simple| simple.nimber);
        self.budget.reserve((nimber as usize).saturating_mul(NODE_BYTES))?;
        Ok(self.store.options(node, player))
    }

    /// The options that matter in a sum or a comparison with a game that is not a number. By the number avoidance
    /// theorem nobody need move in a number there, so for a number the list is empty.
    #[inline]
    pub(super) fn moves<'n>(&self, node: &'n Node, player: Player) -> Result<&'n [Id]> {
        if node.is_number() { Ok(&[]) } else { self.options_of(node, player) }
    }

    #[inline]
    pub(super) fn count_step(&mut self) -> Result<()> {
        self.memory.steps += 1;
        if self.memory.steps.is_multiple_of(64) { self.budget.check() } else { Ok(()) }
    }

    /// The same game with the players exchanged.
    #[inline]
    pub fn negative(&mut self, id: Id) -> Result<Id> {
        let store = self.store;
        if let Some(&known) = store.node(id).negative.get() {
            return Ok(known);
        }
        let negative = |id: Id| {
            let node = store.node(id);
            *node.negative.get_or_init(|| store.simple(node.simple.as_ref().expect("the others are done").negative()))
        };
        let finish = |node: &Node| {
            let negated = |player| store.options(node, player).iter().map(|&option| negative(option)).collect();
            node.negative.get_or_init(|| store.with_options([Player::Right, Player::Left].map(negated)));
            self.count_step()
        };
        store.upward(id, |node| node.simple.is_some() || node.negative.get().is_some(), finish)?;
        Ok(negative(id))
    }

    #[inline]
    pub fn sum(&mut self, first: Id, second: Id) -> Result<Id> {
        self.known_sum(first, second)?.map_or_else(|| self.new_sum(first, second), Ok)
    }

    /// The sum of two values, or `None` if finding it needs the sums of their options.
    #[inline]
    fn known_sum(&mut self, first: Id, second: Id) -> Result<Option<Id>> {
        let pair = (first.min(second), first.max(second));
        if pair.0 == Id::ZERO {
            return Ok(Some(pair.1));
        }
        if let Some(&known) = self.memory.sums.get(&pair) {
            return Ok(Some(known));
        }
        let [Some(a), Some(b)] = [first, second].map(|id| &self.store.node(id).simple) else { return Ok(None) };
        let sum = self.store.simple(a.plus(b).ok_or_else(too_many_ups)?);
        remember(&mut self.memory.sums, pair, sum, self.budget);
        Ok(Some(sum))
    }

    /// Works out a sum from the definition: G + H = {Gᴸ + H, G + Hᴸ | Gᴿ + H, G + Hᴿ}.
    fn new_sum(&mut self, first: Id, second: Id) -> Result<Id> {
        let store = self.store;
        // Each sum under way, with the index in `options` at which its own options begin.
        let mut open = vec![(first, second, 0)];
        let mut options = Vec::new();
        'sums: while let Some(&(first, second, start)) = open.last() {
            let nodes = [first, second].map(|id| store.node(id));
            let mut known = options.len() - start;
            let mut lefts = 0;
            for (player, moved) in Player::BOTH.into_iter().flat_map(|player| [(player, 0), (player, 1)]) {
                let own = self.moves(nodes[moved], player)?;
                let other = [second, first][moved];
                for &option in own.iter().skip(known) {
                    let Some(sum) = self.known_sum(option, other)? else {
                        self.budget.grow(&mut open, 1)?;
                        open.push((option, other, options.len()));
                        continue 'sums;
                    };
                    options.push(sum);
                }
                known = known.saturating_sub(own.len());
                lefts += if player == Player::Left { own.len() } else { 0 };
            }
            let (left, right) = options[start..].split_at_mut(lefts);
            // Adding a number to each option keeps a form canonical.
            let sum = if nodes.iter().any(|node| node.is_number()) {
                store.with_options([left, right].map(|own| Options::from_slice(own)))
            } else {
                self.simplify(left, right)?
            };
            remember(&mut self.memory.sums, (first.min(second), first.max(second)), sum, self.budget);
            self.count_step()?;
            options.truncate(start);
            options.push(sum);
            open.pop();
        }
        Ok(options[0])
    }
}

/// Stores a result in a memo table. If the table is full and has no room to grow, it is cleared first, which costs only
/// time.
#[inline]
pub(super) fn remember<T>(table: &mut Pairs<T>, pair: (Id, Id), result: T, budget: &Budget) {
    if table.len() == table.capacity() && !budget.has_room_to_cache(32 * table.len()) {
        table.clear();
    }
    table.insert(pair, result);
}

#[cold]
fn too_many_ups() -> Diagnostic {
    Diagnostic::error(Code::Overflow, "this value has more than 2^63 ups").help("keep the number of ups below 2^63")
}
