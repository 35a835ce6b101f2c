//! Solves one position without visiting everything below it, by a depth-first search that stops at the first winning
//! move.
//!
//! The search sees a game through the trait [`Parts`]. On named stones a position is split into independent components,
//! whose Grundy values are added by xor, and isomorphic components share one entry of a transposition table. `line` has
//! the search itself, and `stones` the splitting.
//!
//! Threads run the same search over one table, and each defers the options that another is working on. The table
//! decides only how soon a value is found, so every answer is the same on any number of threads.

mod automorphisms;
mod blocking;
mod canonical;
mod entry;
mod form;
mod graph_form;
mod lattice;
mod line;
mod moves;
mod plain_graph;
mod recorder;
mod stones;
mod table;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::nim_sums::part_to_move;
use super::{Play, Space};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use entry::TableEntry;
use line::{ANY, Line};

pub use automorphisms::{Automorphisms, Images};
pub use moves::{Components, MoveTable};
pub use recorder::Recorder;
pub use stones::StoneGame;
pub use table::TranspositionTable;

/// How many moves one thread makes before the others are started.
const MOVES_BEFORE_THREADS: u64 = 20_000;
const BUSY_SLOTS: usize = 1 << 12;

/// A game whose positions may be sums of parts. Each thread has its own copy.
pub trait Parts: Clone + Send + 'static {
    /// The length of a key.
    fn words(&mut self) -> usize {
        Space::words(self.space())
    }

    /// The search's key for the position that has `key` in the game's [`Space`].
    fn enter(&self, key: &[u64]) -> Vec<u64> {
        key.to_vec()
    }

    /// The position after a move. `key` is the whole position in the game's [`Space`]. The move leads from `part` to
    /// `option`, which are keys of the search; `part` may be the whole position.
    fn after_move(&mut self, _key: &[u64], _part: &[u64], option: &[u64]) -> Position {
        self.space().position(option)
    }

    /// Appends the keys of the options of a part.
    fn options(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()>;

    /// Appends the keys of some parts whose sum has the value of `key`, the largest last. In misère play there is just
    /// one part. Returns a guess at the cost of solving them, which depends on `key` alone.
    fn split(&mut self, key: &[u64], keys: &mut Vec<u64>) -> u64;

    /// Replaces a part by the least of its images under the board's symmetries. This comes shortly before
    /// [`Parts::standardise`], so it may prefetch what that needs.
    fn orient(&mut self, _part: &mut [u64]) {}

    /// Replaces an oriented part by the equivalent part under whose key its value is stored.
    fn standardise(&mut self, _part: &mut [u64], _: &Budget) {}

    /// Whether several threads may search at once, each with a copy. For that a key must mean the same in every copy.
    fn may_be_shared(&self) -> bool;

    /// The game's positions, as this copy numbers them.
    fn space(&mut self) -> &mut Space;
}

impl Parts for Space {
    fn options(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        self.option_keys(key, keys, budget)
    }

    fn split(&mut self, key: &[u64], keys: &mut Vec<u64>) -> u64 {
        keys.extend(key);
        self.stone_count(key).try_into().unwrap_or(u64::MAX)
    }

    fn may_be_shared(&self) -> bool {
        // Which of a rule's errors or cycles is met first must not depend on the threads either.
        matches!(self, Space::Packed(mover) if mover.is_faultless() && !mover.may_cycle())
    }

    fn space(&mut self) -> &mut Space {
        self
    }
}

/// Answers questions about the positions of one game, and keeps what it learns between them.
pub struct Searcher<P> {
    line: Line<P>,
    shared: Shared,
}

/// What the threads of a search share, besides the table.
struct Shared {
    play: Play,
    /// The hashes of the questions that threads are working on. A collision only changes the order of the work.
    busy: Vec<AtomicU64>,
    is_done: AtomicBool,
}

impl<P: Parts> Searcher<P> {
    pub fn new(parts: P, play: Play) -> Self {
        let busy = (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect();
        Searcher { line: Line::new(parts), shared: Shared { play, busy, is_done: false.into() } }
    }

    /// Starts from the facts that a recorder has, and adds to them.
    pub fn go_on_from(&mut self, recorder: Recorder, budget: &Budget) -> Result<()> {
        self.line.go_on_from(recorder, budget)
    }

    /// The Grundy value in normal play; in misère play, 0 for a loss and 1 for a win. Gives `None` if some part takes
    /// more than about `fuel` moves. A search with no limit on its fuel uses all threads.
    pub fn value(&mut self, position: &Position, fuel: Option<u64>, budget: &Budget) -> Result<Option<u32>> {
        let (key, parts) = self.parts_of(position);
        let mut sum = 0;
        for part in parts.chunks(key.len()) {
            let question = if self.shared.play == Play::Normal { ANY } else { 0 };
            let Some(known) = self.ask(part, question, fuel, budget)? else { return Ok(None) };
            sum ^= if self.shared.play == Play::Normal { known.floor() } else { known.floor().min(1) };
        }
        Ok(Some(sum))
    }

    /// Whether the player to move loses, or `None` if that takes more than about `fuel` moves.
    pub fn is_lost(&mut self, position: &Position, fuel: Option<u64>, budget: &Budget) -> Result<Option<bool>> {
        let (key, parts) = self.parts_of(position);
        if parts.len() == key.len() {
            return self.is_part_lost(&parts, fuel, budget);
        }
        Ok(self.value(position, fuel, budget)?.map(|value| value == 0))
    }

    /// Like [`Searcher::is_lost`], for the key of one part.
    pub fn is_part_lost(&mut self, part: &[u64], fuel: Option<u64>, budget: &Budget) -> Result<Option<bool>> {
        Ok(self.ask(part, 0, fuel, budget)?.and_then(|known| known.is(0)))
    }

    pub fn game(&mut self) -> &mut P {
        &mut self.line.parts
    }

    /// The key of a position, and those of its parts.
    fn parts_of(&mut self, position: &Position) -> (Vec<u64>, Vec<u64>) {
        let game = &mut self.line.parts;
        let key = game.space().key(position);
        let mut parts = Vec::new();
        game.split(&game.enter(&key), &mut parts);
        (key, parts)
    }

    /// An option with the value `wanted`, which must be smaller than the position's own. The move is made in the first
    /// part whose value can be lowered to suit, and is the first that does so in the order of [`options_in_order`].
    pub fn option_with(&mut self, position: &Position, mut wanted: u32, budget: &Budget) -> Result<Position> {
        let (key, parts) = self.parts_of(position);
        let mut moved = self.line.parts.enter(&key);
        if parts.len() > key.len() {
            let value = |part| Ok(self.ask(part, ANY, None, budget)?.expect("it has no limit").floor());
            let values: Vec<u32> = parts.chunks(key.len()).map(value).collect::<Result<_>>()?;
            let (at, own) = part_to_move(&values, wanted);
            moved = parts[at * key.len()..][..key.len()].to_vec();
            wanted = own;
        }
        for (option, parts) in options_in_order(&mut self.line.parts, &moved, budget)? {
            if self.adds_up_to(&parts, wanted, budget)? {
                return Ok(self.line.parts.after_move(&key, &moved, &option));
            }
        }
        assert!(self.line.has_checkpoint(), "every value below a position's own is that of an option");
        Err(super::ledger::false_facts())
    }

    /// Whether the xor of the values of `parts` is `rest`.
    fn adds_up_to(&mut self, parts: &[u64], mut rest: u32, budget: &Budget) -> Result<bool> {
        let mut parts = parts.chunks(self.line.parts.words()).peekable();
        while let Some(part) = parts.next() {
            let known = self.ask(part, if parts.peek().is_some() { ANY } else { rest }, None, budget)?;
            let Some(value) = known.and_then(TableEntry::value) else { return Ok(false) };
            rest ^= value;
        }
        Ok(rest == 0)
    }

    /// What is known of a part once `question` is answered, or `None` if that takes more than about `fuel` moves.
    fn ask(&mut self, part: &[u64], question: u32, fuel: Option<u64>, budget: &Budget) -> Result<Option<TableEntry>> {
        Method::Search.note();
        let line = &mut self.line;
        let shared = &self.shared;
        let in_parallel = fuel.is_none() && budget.threads() > 1 && line.parts.may_be_shared();
        line.fuel = if in_parallel { MOVES_BEFORE_THREADS } else { fuel.unwrap_or(u64::MAX) };
        let alone = line.ask(part, question, shared, budget)?;
        if alone.is_some() || !in_parallel {
            return Ok(alone);
        }
        let mut copies = vec![line.clone(); budget.threads() - 1];
        let answers = budget.team().on_each([line].into_iter().chain(&mut copies), |line| {
            line.fuel = u64::MAX;
            let answer = line.ask(part, question, shared, budget);
            shared.is_done.store(true, Relaxed);
            answer
        });
        shared.is_done.store(false, Relaxed);
        shared.busy.iter().for_each(|slot| slot.store(0, Relaxed));
        // The thread that stopped the others has an answer or an error.
        answers.into_iter().filter_map(Result::transpose).min_by_key(Result::is_err).transpose()
    }
}

/// The keys of the options of a part, the most promising first, each with the keys of its parts.
/// The order depends on the position alone.
pub fn options_in_order(game: &mut impl Parts, key: &[u64], budget: &Budget) -> Result<Vec<(Vec<u64>, Vec<u64>)>> {
    let mut keys = Vec::new();
    let mut options = Vec::new();
    game.options(key, &mut keys, budget)?;
    budget.grow(&mut options, keys.len() / key.len())?;
    for option in keys.chunks(key.len()) {
        let mut parts = Vec::new();
        options.push((game.split(option, &mut parts), option.to_vec(), parts));
        budget.check()?;
    }
    options.sort_by_key(|option| option.0);
    Ok(options.into_iter().map(|(_, option, parts)| (option, parts)).collect())
}

impl Shared {
    fn is_busy(&self, mark: u64) -> bool {
        self.busy[(mark >> 32) as usize % BUSY_SLOTS].load(Relaxed) == mark
    }

    fn set_busy(&self, mark: u64, is_busy: bool) {
        self.busy[(mark >> 32) as usize % BUSY_SLOTS].store(if is_busy { mark } else { 0 }, Relaxed);
    }
}
