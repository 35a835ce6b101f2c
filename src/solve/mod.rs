//! Finds the values of a game's positions: Grundy values, who wins, and winning moves.
//!
//! A [`Game`] is a rule with its move generator, and a [`Space`] turns its positions into keys of a few words. There
//! are two kinds of question.
//!
//! A [`Survey`] has the values of *every* position in a [`Scope`]. It comes from a depth-first walk over a hash table
//! (`walk`), from a dense table of piles (`dense`), or from the surveys of a sum's summands (`sum`). A survey generates
//! a position's options, takes their mex, and drops them. Moves are stored only for games with cycles (`loopy`), and
//! for questions about the graph itself ([`Diagram`]).
//!
//! A [`Solution`] has the value of *one* position. `route` chooses among the surveys, a search that stops at the first
//! winning move (`search`), the nim-sequence of a heap (`sequence`), and the misère quotient (`quotient`).
//!
//! `partizan` answers both kinds of question for games in which the two players have different moves.

mod agenda;
mod census;
mod cycle;
mod dense;
mod diagram;
mod flat_sum;
mod game;
mod game_graph;
mod heaps;
mod keys;
pub mod ledger;
mod loopy;
mod nim_sums;
mod numbering;
mod on_demand;
mod partizan;
pub mod quotient;
mod route;
mod search;
mod sequence;
mod space;
mod sum;
mod survey;
mod tiny;
mod values;
mod walk;
mod whole;

use crate::base::tuning::{Method, Tuning};

pub use agenda::Agenda;
pub use census::{Census, Counts};
pub use dense::{Families, TableOutline};
pub use diagram::Diagram;
pub use flat_sum::FlatSum;
pub use game::Game;
pub use game_graph::{GameGraph, Vertex};
pub use ledger::Ledger;
pub use loopy::{Grundy, Retrograde, Standing, Winner};
pub use nim_sums::all_but_each;
pub use numbering::Numbering;
pub use on_demand::OnDemand;
#[cfg(test)]
pub use partizan::MoveLists;
pub use partizan::{Opening, PartizanSolution, PartizanValues, ValueSequence, Valuer};
pub use route::{Schedule, Solution, Summary};
#[cfg(test)]
pub use search::{Automorphisms, Components, MoveTable};
pub use search::{Parts, Searcher, StoneGame};
pub use sequence::{Period, Sequence, SparseHeaps, Theorem};
pub use space::Space;
pub use sum::Summands;
pub use survey::{GoodMoves, Row, Solved, Survey, Visit};
pub use values::{Play, Property, Values};
pub use walk::Explorer;

/// How moves are found.
#[derive(Clone, Copy)]
pub enum Engine {
    /// Try every B below every A.
    Literal,
    /// Generate the moves from a plan of the rule, and use the fast methods that the tuning allows.
    Compiled(Tuning),
}

impl Engine {
    /// The tuning of the compiled engine, or `None` for the literal engine.
    pub fn tuning(self) -> Option<Tuning> {
        if let Engine::Compiled(tuning) = self { Some(tuning) } else { None }
    }

    /// Whether fast methods are used even on games too small to repay them, as the tests need.
    pub fn is_eager(self) -> bool {
        self.tuning().is_some_and(|tuning| tuning.eager)
    }

    pub fn allows(self, method: Method) -> bool {
        self.tuning().is_some_and(|tuning| tuning.allows(method))
    }
}

/// Which positions an analysis is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Those that moves can reach from the start.
    Reachable,
    /// Those that would be reachable if every `move` clause were true.
    All,
}

type SolvedScope = (Census, Box<dyn Solved>);
