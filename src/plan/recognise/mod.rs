//! Finds the structure in a rule that lets a solver skip listing moves.
//!
//! There are four kinds: a fixed set of steps on piles, a take-and-break code on one heap, parts of the board that no
//! move joins, and a proof that play ends. Each is derived from the compiled rule, by listing steps, evaluating on
//! intervals or seeing which variables a move involves, so the wording of the rule does not matter.

pub mod heap_code;
mod heap_moves;
pub mod parts;
pub mod progress;
pub mod radix;
pub mod steps;
