//! Property tests: random rules, on which every fast path must agree with its slow twin.
//!
//! A generator, such as `rules`, writes the text of a game from a seed. A test then loads it, and compares the compiled
//! engine with the literal one, or a result with its definition. `engines::hunt` runs the seeds, and makes sure that
//! enough of them reach the fast paths that the test is about.
//!
//! The tests are seeded. `CGL_RULES` sets how many rules each tries, and `CGL_SEED` sets the first seed.

mod audits;
mod boards;
mod corners;
mod definitions;
mod engines;
mod expressions;
mod faults;
mod formatting;
mod formulas;
mod fuzz;
mod graphs;
mod huge_starts;
mod logic;
mod loopy;
mod move_tables;
mod near_misses;
mod partizan;
mod quotients;
mod relations;
mod resuming;
mod rules;
mod sequences;
mod shapes;
mod shortage;
mod small_games;
mod solving;
mod splitting;
mod states;
mod tiny;
mod values;
mod wordings;

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::host::Host;
use crate::base::source::Sources;
use crate::input::{Loaded, Reader};

const MOMENT: Duration = Duration::from_millis(10);

/// Files in memory. The game is `main.game`.
#[derive(Clone)]
struct Files(HashMap<PathBuf, String>);

impl Host for Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.0.get(path).ok_or(io::ErrorKind::NotFound)?.as_bytes()))
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }
}

impl Files {
    fn single(text: String) -> Files {
        Files([(PathBuf::from("main.game"), text)].into())
    }

    fn load(&self) -> Result<Loaded, Vec<Diagnostic>> {
        self.load_with(&[])
    }

    fn load_with(&self, params: &[String]) -> Result<Loaded, Vec<Diagnostic>> {
        self.load_within(params, &Budget::unlimited())
    }

    /// A budget with the memory and the threads of `budget`, whose host has these files.
    fn as_host_of(&self, budget: &Budget) -> Budget {
        budget.with_host(Arc::new(self.clone()))
    }

    fn load_within(&self, params: &[String], budget: &Budget) -> Result<Loaded, Vec<Diagnostic>> {
        let mut diagnostics = Vec::new();
        let with_files = &self.as_host_of(budget);
        let mut sources = Sources::default();
        let mut reader = Reader::new(&mut sources, &mut diagnostics, with_files);
        let module = reader.module(Path::new("main.game"));
        module
            .and_then(|module| reader.setup(&module, params.iter().map(|text| ("-p", text)), None))
            .ok_or(diagnostics)?
            .bind(&[], budget)
    }
}

impl std::fmt::Display for Files {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().try_for_each(|(path, text)| writeln!(formatter, "--- {}\n{text}", path.display()))
    }
}

/// For a game that may be huge: work is stopped after a moment. No assertion may depend on how far it got.
fn brief_budget() -> Budget {
    Budget::new(16 << 20, || 0, 1).inner(Some(MOMENT))
}

fn seeds(usual: u64) -> Range<u64> {
    let setting = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("a number"));
    let first = setting("CGL_SEED").unwrap_or(0);
    first..first + setting("CGL_RULES").unwrap_or(usual)
}
