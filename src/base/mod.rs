//! The foundations that every other layer uses: source texts and spans, diagnostics, limits on time and memory, and
//! threads.
//!
//! Nothing here knows the rules of a game. Everything from outside the library, such as files and the time, comes
//! through a [`host::Host`], which the embedding program supplies. Long work checks a [`budget::Budget`] often, and
//! returns a [`diagnostic::Diagnostic`] once time or memory has run out, so no thread ever has to be killed.

pub mod budget;
mod code;
pub mod convert;
pub mod diagnostic;
pub mod encoding;
pub mod files;
pub mod host;
pub mod library;
pub mod mex;
pub mod pipeline;
pub mod source;
pub mod threads;
pub mod tuning;
mod watch;
pub mod words;
