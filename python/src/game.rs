//! The Python classes for a checked file, for a game with its parameters bound, and for a match against cgl.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use cgl::{Engine, Error, Limits, MatchOptions, Player, Settings, Value};
use pyo3::prelude::*;

use crate::call::Call;
use crate::files::{Copies, Files};
use crate::keywords::Keywords;
use crate::output::{Message, Output, messages};
use crate::questions;

/// A checked `.game` file.
#[pyclass(frozen, module = "cgl._engine")]
pub struct Rules {
    rules: cgl::Rules,
    /// The files that it was read from.
    #[pyo3(get)]
    copies: Copies,
}

/// What makes one game of some rules. Python gives it as a tuple.
#[derive(FromPyObject)]
pub struct Binding(
    /// Each is `NAME=EXPR`.
    Vec<String>,
    /// The start, as for `--at`.
    Option<String>,
    /// Whether the engine is the literal one.
    bool,
    /// Files that the assignments may name.
    Copies,
);

/// A game with its parameters bound.
#[pyclass(frozen, module = "cgl._engine")]
pub struct Game {
    pub game: cgl::Game,
    /// The files that its parameters were read from.
    #[pyo3(get)]
    copies: Copies,
}

/// A game in play against cgl.
#[pyclass(frozen, module = "cgl._engine")]
pub struct Match(Mutex<cgl::Match>);

impl Binding {
    fn into_parts(self) -> (Settings, Arc<Files>) {
        let Binding(assignments, start, is_literal, copies) = self;
        let settings = assignments.into_iter().fold(Settings::new(), Settings::assignment);
        let settings = start.map(Value::expression).into_iter().fold(settings, Settings::at);
        let engine = if is_literal { Engine::Literal } else { Engine::Auto };
        (settings.engine(engine), Files::new(copies, true).into())
    }
}

#[pymethods]
impl Rules {
    /// Finds a game among the copies, on the disk if `reads_disk`, or among the bundled games.
    #[new]
    fn new(py: Python, path: PathBuf, copies: Copies, reads_disk: bool, call: Call) -> PyResult<Rules> {
        let files = Arc::new(Files::new(copies, reads_disk));
        let rules = call.run_with(py, files.clone(), |limits| cgl::Rules::load(path, limits))?;
        Ok(Rules { rules, copies: files.copies().clone() })
    }

    #[getter]
    fn name(&self) -> &str {
        self.rules.name()
    }

    #[getter]
    fn params(&self) -> Vec<&str> {
        self.rules.params().collect()
    }

    fn reads_only_adjacency(&self, param: &str) -> bool {
        self.rules.reads_only_adjacency(param)
    }

    fn takes_text(&self, param: &str) -> bool {
        self.rules.takes_text(param)
    }

    fn bind(&self, py: Python, binding: Binding, call: Call) -> PyResult<Game> {
        let (settings, files) = binding.into_parts();
        let game = call.run_with(py, files.clone(), |limits| self.rules.bind_with(&settings, limits))?;
        Ok(Game { game, copies: files.copies().clone() })
    }

    /// Runs a command on each game of the family that `over` or `each` describes.
    fn family(&self, py: Python, binding: Binding, command: &str, keywords: Keywords, call: Call) -> PyResult<Output> {
        let (settings, files) = binding.into_parts();
        call.run_with(py, files, questions::of_family(&self.rules, &settings, command, &keywords)?)
    }
}

#[pymethods]
impl Game {
    #[getter]
    fn warnings(&self) -> Vec<Message> {
        messages(&self.game.warnings())
    }

    /// The start, as the language writes it.
    #[getter]
    fn start(&self) -> String {
        self.game.start()
    }

    #[getter]
    fn is_partizan(&self) -> bool {
        self.game.is_partizan()
    }

    fn html(&self, py: Python, call: Call) -> PyResult<String> {
        call.run(py, |_| Ok(self.game.to_html()))
    }

    /// Runs a command.
    fn ask(&self, py: Python, command: &str, keywords: Keywords, call: Call) -> PyResult<Output> {
        call.run(py, questions::of_game(&self.game, command, &keywords)?)
    }

    fn play(&self, py: Python, keywords: Keywords, call: Call) -> PyResult<Match> {
        let player = if keywords.get("right")? { Player::Right } else { Player::Left };
        let options = MatchOptions::new().play(keywords.play()?).second(keywords.get::<bool>("second")?).player(player);
        call.run(py, |limits| Ok(Match(self.game.play(options, limits)?.into())))
    }
}

#[pymethods]
impl Match {
    /// Takes a line from the person, or `None` to begin. It gives what cgl says, and once the match is over, how it ended.
    fn answer(&self, py: Python, line: Option<&str>, call: Call) -> PyResult<(String, Option<Output>)> {
        call.run(py, |limits: &Limits| {
            let mut dialogue = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let mut said = Vec::new();
            let written = match line {
                None => dialogue.begin(&mut said, limits),
                Some(line) => dialogue.answer(line, &mut said, limits),
            };
            written.expect("a vector takes any bytes");
            let end = dialogue.is_over().then(|| Output::of_diagnostics(&*dialogue));
            Ok::<_, Error>((String::from_utf8_lossy(&said).into_owned(), end))
        })
    }
}
