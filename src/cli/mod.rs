//! The command line. Only this folder writes files, and touches the terminal, the clock and signals.
//!
//! clap parses the arguments into a `Command`. A `Session` turns that into one call of the library, writes the result
//! to standard output and the diagnostics to standard error, and gives the exit status. The Python module compiles this
//! folder too: it runs the command, and uses the public modules.

pub mod allocator;
mod arguments;
mod commands;
mod dialogue;
pub mod files;
mod flags;
mod long_work;
mod lsp;
pub mod machine;
mod manual;
pub mod numbers;
pub mod output;
mod session;
mod standard_input;
mod terminal;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use cgl::{Error, Format, Report};
use clap::Parser;

use arguments::{Cli, Task};
use session::Session;

/// Runs `cgl` on a command line whose first word is the program's name, and gives the exit status.
pub fn run(words: &[OsString]) -> u8 {
    let mut out = BufWriter::new(io::stdout());
    let status = match Cli::try_parse_from(words) {
        Ok(Cli { task: Task::Command(command) }) => Session::new(command.common(), &mut out).run(&command),
        Ok(Cli { task: Task::Lsp { .. } }) => lsp::serve(&mut out),
        Ok(Cli { task: Task::Completions { shell } }) => manual::completions(shell, &mut out).map(|()| 0),
        Ok(Cli { task: Task::Man }) => manual::page(&mut out).map(|()| 0),
        Err(error) => usage(&error, words, &mut out),
    };
    match status.and_then(|status| out.flush().map(|()| status)) {
        Ok(status) => status,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            // If standard error has failed too, the status is all that is left.
            writeln!(io::stderr(), "error[write_failed]: cannot write the result: {error}").ok();
            2
        }
    }
}

/// Prints the help, the version or the error that clap gave in place of a command, and gives the exit status.
fn usage(error: &clap::Error, words: &[OsString], out: &mut dyn Write) -> io::Result<u8> {
    if !error.use_stderr() {
        return error.print().map(|()| 0);
    }
    error.print().ok();
    if words.windows(2).any(|pair| pair == ["--format", "json"]) || words.iter().any(|word| word == "--format=json") {
        let text = error.render().to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
        Error::usage(message, "`cgl --help` lists the commands and flags").write(Format::Json, out)?;
    }
    Ok(2)
}
