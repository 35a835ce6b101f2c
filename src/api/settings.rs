//! What turns rules into one game: parameters, a start, and the engine.

use super::Value;
use crate::base::tuning::Tuning;
use crate::solve;

/// How moves are found. Both engines give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The rule is compiled.
    #[default]
    Auto,
    /// The rule is evaluated as written, on every candidate B for each position A. This is slow, but takes no shortcut.
    Literal,
}

/// The parameters, the start and the engine with which to bind [`Rules`](super::Rules), as `-p`, `--at` and `--engine`
/// give them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Each is `NAME=EXPR`.
    pub(super) assignments: Vec<String>,
    pub(super) start: Option<String>,
    engine: Engine,
}

impl Settings {
    /// Settings that keep the file's own parameters and start.
    pub fn new() -> Settings {
        Settings::default()
    }

    /// Replaces a parameter. If it is set more than once, the last value counts.
    #[must_use]
    pub fn param(self, name: &str, value: impl Into<Value>) -> Settings {
        match value.into() {
            // A parameter that is text takes what follows the `=` as it is.
            Value::Text(text) => self.assignment(format!("{name}={text}")),
            value => self.assignment(format!("{name}={value}")),
        }
    }

    /// Replaces a parameter, from a text as for `-p`, such as `sizes=3,5,8`. The file in `edges=@FILE` comes from the
    /// [`Host`](crate::Host).
    #[must_use]
    pub fn assignment(mut self, text: impl Into<String>) -> Settings {
        self.assignments.push(text.into());
        self
    }

    /// Starts from another position.
    #[must_use]
    pub fn at(self, position: impl Into<Value>) -> Settings {
        Settings { start: Some(position.into().to_string()), ..self }
    }

    /// Chooses how moves are found.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Settings {
        Settings { engine, ..self }
    }

    pub(super) fn chosen_engine(&self) -> solve::Engine {
        match self.engine {
            Engine::Auto => solve::Engine::Compiled(Tuning::default()),
            Engine::Literal => solve::Engine::Literal,
        }
    }

    /// Each assignment, with the flag by which messages name it.
    pub(super) fn flagged(&self, flag: &'static str) -> impl Iterator<Item = (&'static str, &String)> {
        self.assignments.iter().map(move |text| (flag, text))
    }
}
