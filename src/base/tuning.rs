//! Switches for the compiled engine's fast paths. Every setting must give the same answers, so the tests switch fast
//! paths off at random and compare.

use flagset::{FlagSet, flags};

flags! {
    /// A fast path that can be switched off.
    pub enum Method: u64 {
        /// Skipping the planner on a board so small that evaluating the rule literally is quicker.
        SkipPlanning,
        /// Turning a rule into terms at all. Without it each clause is opaque.
        Lowering,
        /// Generating the moves on named stones from a table of bit masks.
        Masks,
        /// Trying for an unknown only the values that a condition of membership in a set allows.
        Members,
        /// Trying for an unknown only the values that a congruence allows.
        Residues,
        /// Trying for an unknown only the values that a condition of dividing a number allows.
        Divisors,
        /// Replacing a costly condition on one quantity by the set of the values for which it holds.
        Tabulation,
        /// Planning anew for a rule that only shrinks, although its board would let it grow.
        Shrinking,
        /// Finding only the ends of a run of options whose keys are evenly spaced.
        Runs,
        /// Summarising the values in blocks of such runs, which many positions share.
        Blocks,
        /// Keeping the values in a range of options, and changing only its ends from one position to the next.
        Windows,
        /// Looking up what a small witness makes of each pile.
        PileTables,
        /// Working out the stones of B from conditions on A, a group at a time.
        Branches,
        /// Keeping a large set that lacks or gains a few elements as just those changes.
        Edits,
        /// Trying every set of stones that may change, where a count leaves few.
        Trials,
        /// Deciding comparisons of piles from the bounds on their differences.
        Differences,
        /// Dropping what a move asks of B if it holds because A is a position.
        Invariants,
        /// Planning only for what lies below the start.
        Confinement,
        /// Solving a heap that no move splits as a pile.
        HeapAsPile,
        /// Searching on the moves that are left in place of the stones, where a move only blocks others.
        Blocking,
        /// Compiling a claim like a rule, in place of evaluating it literally.
        CompiledClaims,
        /// Testing a condition on many positions at once.
        Columns,
        /// Filling a dense table of pile sizes.
        Dense,
        /// In a dense table, handling all the steps along one line with one bit set of values.
        Rays,
        /// In a dense table, handling "take any amount from each of these piles" with bit sets of values.
        Cones,
        /// In a dense table, storing only sorted lists of sizes where the piles are interchangeable.
        Symmetry,
        /// Taking a flat game's misère values from its normal ones.
        Flatness,
        /// Solving a sum from its summands.
        Summands,
        /// Recognising a rule on heaps as a take-and-break code.
        Codes,
        /// Looking for most values only among the splits that have a rare heap.
        SparseSpace,
        /// Working out the splits of the next heaps in advance, on several threads.
        ParallelSplits,
        /// Continuing a sequence by its proved period.
        Periods,
        /// Solving only the heaps that a start can become.
        SparseHeaps,
        /// Solving apart the piles that no move joins.
        SeparatePiles,
        /// Splitting named stones into independent components.
        Components,
        /// Finding those components by shifts of a word, on a row or a grid.
        Lattices,
        /// Dropping the stones that a leaf can stand in for, where a move takes the two ends of an edge.
        SpareStones,
        /// Recognising a component that has been met in another place.
        CanonicalForms,
        /// Recognising such a component faster, where only the graph of its stones matters.
        GraphForms,
        /// Giving a position's value to its images under the board's automorphisms.
        Automorphisms,
        /// Solving one position by a search that stops at a winning move.
        Search,
        /// Solving one position by a walk through all below it.
        Walk,
        /// Finding a larger misère quotient with most games replaced by sums of a few.
        StandIns,
        /// Solving a misère sum by its quotient.
        Quotients,
        /// Looking a tuple up among many constant ones as one number.
        Pairs,
        /// Recognising a component of a partizan game as the negative of another.
        Negatives,
        /// Finding who wins a partizan game by a search over whose turn it is.
        Turns,
        /// Replacing small components by their values, in the search of [`Method::Turns`].
        SmallValues,
        /// Ending the search of [`Method::Turns`] where one player has more safe moves than the other can have at all.
        SafeMoves,
    }
}

/// How far the planner splits a rule into cases.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Effort {
    None,
    Alternatives,
    Full,
    /// Like `Full`, but also splits each "or" that does not mention B, to show that the condition is never true.
    Refute,
}

#[derive(Clone, Copy)]
pub struct Tuning {
    /// The most elements that a quantifier is unrolled over.
    pub unroll: usize,
    pub effort: Effort,
    /// Use each method wherever it is right, even on a game too small to gain.
    pub eager: bool,
    /// The fast paths that are switched off.
    pub off: FlagSet<Method>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { unroll: usize::MAX, effort: Effort::Full, eager: false, off: FlagSet::empty() }
    }
}

impl Tuning {
    pub fn allows(self, method: Method) -> bool {
        !self.off.contains(method)
    }
}

impl Method {
    /// Tells the tests that this method has been used, so that they can count what they reach.
    #[inline]
    pub fn note(self) {
        #[cfg(test)]
        USED.with(|used| used.set(used.get() | self));
    }
}

#[cfg(test)]
thread_local! {
    /// The methods that this thread has used.
    pub static USED: std::cell::Cell<FlagSet<Method>> = const { std::cell::Cell::new(FlagSet::empty()) };
}
