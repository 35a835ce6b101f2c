//! The walk: a depth-first visit to every position below a start, on any board and with either engine.
//!
//! The walk keeps the current line of play on the heap, and each solved position in a hash table, with its value in a
//! one-word [`Record`]. It stores no move. Threads share the table: each walks in an order of its own, and skips
//! whatever another has solved. A [`Valuation`] says how a position's value follows from those of its options. The
//! [`Explorer`] uses the valuation of impartial games, and `partizan` has another.

mod blocks;
mod explorer;
mod rounds;
mod store;
mod walker;
mod window;

use super::{Census, Space};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

pub use explorer::Explorer;
pub use rounds::Walk;
pub use store::Record;

/// How the record of a position follows from those of others. Each thread has its own copy.
pub trait Valuation: Clone + Send {
    /// Whether [`Valuation::judge`] needs the records in the order in which [`Valuation::expand`] listed their keys.
    const NEEDS_ORDER: bool;

    fn space(&mut self) -> &mut Space;

    /// Forgets the positions that were expanded and never judged.
    fn begin_line(&mut self) {}

    /// Appends the keys whose records decide that of `key`.
    fn expand(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()>;

    /// Solves the last position that was expanded and not yet judged, from the records of the keys that were listed for
    /// it.
    fn judge(&mut self, records: &[Record], budget: &Budget) -> Result<Verdict>;

    /// Offers a newly solved position to the census as a possible counterexample.
    fn consider(&self, _: &mut Census<u128>, _key: &[u64], _: Record) {}

    /// Counts `weight` positions that each have this record and this many moves.
    fn count(census: &mut Census<u128>, record: Record, moves: u64, weight: u128);
}

/// The result of judging one position.
pub struct Verdict {
    pub record: Record,
    pub moves: u64,
    /// The work of judging, as the number of moves that would take about as long.
    pub work: u64,
}
