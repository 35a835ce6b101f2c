//! Results as text, JSON and CSV, written to any `Write`.

pub mod csv;
mod diagnostics;
mod grid;
pub mod json;
mod summary;
pub mod text;

pub use diagnostics::write_diagnostics;
pub use summary::write_analysis;

/// The width that text is laid out for.
const WIDTH: usize = 80;

/// "P" where the player to move loses, which is where this value is 0, and "N" elsewhere.
fn outcome(value: u32) -> &'static str {
    if value == 0 { "P" } else { "N" }
}

/// A user's text, made safe to show on a terminal.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' && c != '\t' { '?' } else { c }).collect()
}
