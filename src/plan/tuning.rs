//! Switches for the planner's methods. Any setting gives the same answers, which the tests use.

use super::split::Effort;

#[derive(Clone, Copy)]
pub struct Tuning {
    /// The most elements that a quantifier is unrolled over.
    pub unroll: usize,
    /// The most work that lowering one clause may take before the clause is left opaque.
    pub lowering_work: u64,
    pub effort: Effort,
    pub tabulate: bool,
    pub compile_claims: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { unroll: usize::MAX, lowering_work: u64::MAX, effort: Effort::Full, tabulate: true, compile_claims: true }
    }
}
