//! `cgl._engine`: the library's public API as a few Python classes. The package in `python/cgl` is built on it.
//!
//! Each method reads its Python arguments, and then does its work in a [`call::Call`], which releases the interpreter's
//! lock. `python/cgl/_engine.pyi` has the Python types.

mod call;
// The wheel has the `cgl` command too, and the module shares its allocator, limits, flags and way of writing files.
#[path = "../../src/cli/mod.rs"]
mod cli;
mod columns;
mod files;
mod game;
mod keywords;
mod memory;
mod output;
mod questions;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use call::Call;
use keywords::Keywords;
use output::{Output, failure};

/// Runs the `cgl` command, and gives its exit status.
#[pyfunction]
fn main(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| cli::run(&words))
}

/// Runs a command that needs no bound game.
#[pyfunction]
fn run(py: Python, command: &str, keywords: Keywords, call: Call) -> PyResult<Output> {
    let work = questions::without_game(command, &keywords)?;
    call.run(py, work)
}

/// The name of the format in which `graph`, `plot` or `report` writes this file. It fails if it could not write there.
#[pyfunction]
fn format_for(command: &str, file: PathBuf) -> PyResult<&'static str> {
    let endings = match command {
        "graph" => cli::files::GRAPHS,
        "plot" => cli::files::PLOTS,
        _ => cli::files::PAGES,
    };
    cli::files::format_for(&file, endings).map(output::format_name).map_err(failure)
}

/// Replaces a file atomically.
#[pyfunction]
fn write_file(py: Python, file: PathBuf, contents: &[u8]) -> PyResult<()> {
    py.detach(|| cli::output::replace(&file, |out| out.write_all(contents))).map_err(failure)
}

/// Panics in the middle of a call, so that the tests can see what a bug in cgl would do.
#[pyfunction]
fn panic(py: Python, message: String, call: Call) -> PyResult<()> {
    call.run(py, |_| panic!("{message}"))
}

#[pymodule]
fn _engine(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("CORES", cli::machine::cores())?;
    module.add("Failure", module.py().get_type::<output::Failure>())?;
    module.add("Panic", module.py().get_type::<call::Panic>())?;
    module.add_class::<game::Rules>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<game::Match>()?;
    module.add_class::<Output>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(format_for, module)?)?;
    module.add_function(wrap_pyfunction!(write_file, module)?)?;
    module.add_function(wrap_pyfunction!(panic, module)?)
}
