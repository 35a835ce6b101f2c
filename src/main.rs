//! The `cgl` command. It is a crate of its own, so it can use only the library's public API.

mod cli;

use std::process::ExitCode;

use cli::allocator::{Counting, count_in_process};

#[global_allocator]
static ALLOCATOR: Counting = Counting(count_in_process);

fn main() -> ExitCode {
    cli::run(&std::env::args_os().collect::<Vec<_>>()).into()
}
