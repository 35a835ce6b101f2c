//! The `cgl` command.

use std::alloc::System;
use std::process::ExitCode;

use cap::Cap;

/// It only counts. The budget reads the count, and stops work before an allocation can fail.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    cgl::run(|| ALLOCATOR.allocated())
}
