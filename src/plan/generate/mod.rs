//! Turns a rule into move generators, and runs them to list the options B of a position A.
//!
//! The rule arrives as *cases*, each a conjunction of conditions on A and B. A case in which A decides every stone
//! becomes a bit mask, and one in which a witness decides small piles becomes rows of a table. Any other becomes an
//! enumeration, which chooses the unknowns one at a time by backtracking, within the bounds that the conditions leave.
//! A [`Mover`](mover::Mover) runs all of these, on positions that are packed into keys.

mod branches;
pub mod compile;
pub mod enumeration;
pub mod masks;
pub mod mover;
mod options;
pub mod order;
pub mod outline;
pub mod packing;
mod pile_tables;
mod tabulate;
