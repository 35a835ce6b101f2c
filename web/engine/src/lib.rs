//! cgl's public API behind two functions that JavaScript can call: one for the commands, and one for the editor.
//!
//! Each takes a request as JSON, whose shape is in `web/src/protocol.ts`. Nothing is kept between two calls.

mod commands;
mod editing;
mod host;

use std::alloc::System;

use cap::Cap;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The size of the stack that each call is given. On a stack of unknown size, the library would allocate a new one at
/// every step of a recursion.
const STACK: usize = 8 << 20;

/// What a command prints, and how it ends.
#[wasm_bindgen(getter_with_clone)]
pub struct Answer {
    /// The exit status.
    pub status: u8,
    /// Standard output, or the file that the command writes.
    pub output: Vec<u8>,
    /// Standard error.
    pub diagnostics: String,
    /// The code of the first error or limit, if there is one.
    pub code: Option<String>,
}

/// Runs one command.
#[wasm_bindgen]
pub fn run(request: &str) -> Result<Answer, JsError> {
    let request = serde_json::from_str(request)?;
    Ok(stacker::grow(STACK, || commands::run(&request))?)
}

/// Answers one question of the editor, as JSON.
#[wasm_bindgen]
pub fn edit(request: &str) -> Result<String, JsError> {
    let request = serde_json::from_str(request)?;
    Ok(stacker::grow(STACK, || editing::answer(&request)).to_string())
}
