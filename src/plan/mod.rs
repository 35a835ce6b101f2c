//! Compiles a rule, which says whether the step from a position A to a position B is a move, into a *plan* that lists
//! the options of A without trying every B. The planner knows shapes of formulas, and no particular game.
//!
//! The rule goes through four steps, each in a folder of its own:
//!
//! 1. `lower` evaluates the rule on symbols in place of positions. That gives a formula over the sizes of the piles,
//!    or the presence of the stones, in A and in B.
//! 2. `term` holds such formulas. It simplifies each as it is built, so different wordings become one term.
//! 3. `split` breaks the formula into cases, each a conjunction that decides much of B.
//! 4. `generate` turns each case into a bit mask or an enumeration, and runs them to list the options of a position.
//!
//! `machine` evaluates terms, on one position, on a batch of positions, or on intervals. `recognise` finds the
//! structure that the faster solvers need: a fixed set of steps, a take-and-break code, independent parts, or
//! that play must end. `layout` says which variables a position has, and `coding` packs their values into a key.
//! `discards` looks for steps that a clause asks for and the board refuses.
//!
//! Each step may give up on a part of the rule, and the result is still right. A plan gives the options or raises the
//! errors of the *literal* evaluator, which reads the rule as it is written. Where the plan cannot tell, it asks that
//! evaluator.

mod coding;
mod discards;
mod generate;
mod layout;
mod lower;
mod machine;
mod recognise;
mod solver;
mod split;
mod stone_move;
mod term;

pub use coding::Coding;
pub use discards::{Discards, refused_heaps};
pub use generate::mover::Mover;
pub use generate::outline::{Choice, ClauseOutline, Outline, Source};
pub use generate::packing::KeyRun;
pub use layout::variable_name;
pub use lower::formula::{Steps, most_heaps};
pub use machine::claim::{CLAIM_INPUTS, compile_claim};
pub use machine::columns::LANES;
pub use machine::tester::Tester;
pub use recognise::heap_code::{Family, HeapCode};
pub use recognise::radix::{Step, StepNumber, decode, encode};
pub use recognise::steps::{Condition, StepRule};
pub use stone_move::{Patch, Role, StoneMove, set_bits};
pub use term::Layout;
