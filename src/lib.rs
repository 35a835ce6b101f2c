//! cgl analyses combinatorial games that are written as mathematics.
//!
//! Read a game's [`Rules`], bind its parameters to get a [`Game`], and ask that a question. Each command of the `cgl`
//! program is a method, and gives a [`Report`] that can be read by its methods or written as text or JSON.
//!
//! ```
//! use cgl::{Format, Limits, Outcome, Play, Report, Rules, Scope, Settings, Value};
//!
//! let rules = Rules::parse("game take param n = 10 piles [n] move m(A, B): |A - B| <= 3")?;
//! let limits = Limits::new().with_timeout(std::time::Duration::from_secs(60));
//! let game = rules.bind_with(&Settings::new().param("n", 22), &limits)?;
//!
//! let analysis = game.analyze(Scope::Reachable, &limits)?;
//! assert_eq!((analysis.grundy(), analysis.is_flat()), (22 % 4, true));
//! analysis.write(Format::Text, &mut std::io::stdout())?;
//!
//! let solution = game.solve(Play::Misere, &limits)?;
//! assert_eq!((solution.outcome(), solution.winning_position()), (Outcome::N, Some(Value::from([21]))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | command | call |
//! | --- | --- |
//! | `analyze`, `table`, `moves`, `eval`, `solve`, `sequence`, `quotient`, `reduce`, `compare`, `graph`, `plot`, `play` | the method of [`Game`] with that name |
//! | `explain` | [`Game::explain`], or without `--to`, [`Game::plan`] |
//! | `report` | [`Game::page`] |
//! | `guess` | [`Game::guess`] |
//! | `sweep`, `--over`, `--each` | [`Rules::sweep`], [`Rules::sweep_graphs`] |
//! | `check`, `fmt`, `list`, `new` | [`Check`], [`Formatting`], [`Catalogue`], [`Starter`] |
//! | `lsp` | [`Draft`] |
//! | the values as an array | [`Game::grid`], [`Sequence::to_array`] |
//! | the drawn board | [`Game::board`], [`Game::board_attempt`], [`Game::board_advice`] |
//!
//! [`Limits`] says what work may use. Files, the clock, the word to stop and progress go through its [`Host`], so the
//! library needs no disk, terminal or second thread, and builds for WebAssembly. The default feature `cli` adds only
//! the `cgl` program.

// The layers, each of which knows only those before it, are in docs/architecture.md.
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::cast_possible_truncation))]

mod analysis;
mod api;
mod base;
mod check;
mod editor;
mod eval;
mod input;
mod plan;
mod render;
mod solve;
mod syntax;
#[cfg(test)]
mod testing;
mod values;

pub use api::*;
