//! The public API. [`Rules`] is a checked file, and binding its parameters gives a [`Game`]. Each command of `cgl` is
//! then a method, which takes typed options and [`Limits`], and gives a [`Report`] that can be queried or written as
//! text or JSON. A fault or a limit gives an [`Error`] instead. Most files here hold one command.
//!
//! The `cgl` command is built on this and nothing else. All that is public here is a promise, so fields are private,
//! and types that may grow are `#[non_exhaustive]`.

mod analysis;
mod board;
mod catalogue;
mod check;
mod checkpoint;
mod comparison;
mod diagnostic;
mod draft;
mod error;
mod evaluation;
mod explain;
mod family;
mod formatting;
mod game;
mod game_value;
mod graph;
mod grid;
mod guess;
mod limits;
mod moves;
mod notes;
mod options;
mod page;
mod play;
mod plot;
mod quotient;
mod reduction;
mod report;
mod row;
mod rules;
mod saved;
mod sequence;
mod settings;
mod solution;
mod starter;
mod table;
mod value;

pub use crate::analysis::{About, Audit};
pub use crate::base::diagnostic::Severity;
pub use crate::base::host::{Disk, Host};
pub use crate::editor::{Class, Suggestion, SuggestionKind};
pub use crate::solve::{Play, Scope, Winner};
pub use crate::syntax::Spelling;
pub use crate::values::Player;
pub use analysis::{Analysis, AnalyzeOptions, Count};
pub use board::BoardReply;
pub use catalogue::Catalogue;
pub use check::{Check, CheckOptions};
pub use checkpoint::Checkpoint;
pub use comparison::{CompareOptions, Comparison};
pub use diagnostic::{Diagnostic, Fix, Span};
pub use draft::Draft;
pub use error::Error;
pub use evaluation::Evaluation;
pub use explain::{Explanation, Plan};
pub use family::{Question, Sweep, SweepOptions, SweepRow, Tally};
pub use formatting::{FormatOptions, Formatting};
pub use game::Game;
pub use game_value::GameValue;
pub use graph::{Graph, GraphOptions};
pub use grid::Grid;
pub use guess::{Guess, GuessOptions, Guesses};
pub use limits::Limits;
pub use moves::Moves;
pub use page::Page;
pub use play::{Match, MatchOptions};
pub use plot::{Plot, PlotOptions};
pub use quotient::{Quotient, QuotientOptions};
pub use reduction::{ReduceOptions, Reduction};
pub use report::{Format, Report, Status};
pub use row::Row;
pub use rules::Rules;
pub use saved::Saved;
pub use sequence::{Period, Sequence, SequenceOptions};
pub use settings::{Engine, Settings};
pub use solution::{Outcome, Solution, SolveOptions};
pub use starter::Starter;
pub use table::{Table, TableOptions};
pub use value::Value;
