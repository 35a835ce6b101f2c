//! `--checkpoint`: the file in which long work keeps what it has established.
//!
//! The file has four lines: `cgl checkpoint 1`; the SHA-256 of the last two lines; JSON that identifies the work; and
//! the facts, also as JSON.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::Error;
use super::notes::Notes;
use super::report::Content;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::words::hexadecimal;
use crate::solve::Ledger;
use crate::solve::ledger::Facts;

const MARK: &str = "cgl checkpoint ";
const VERSION: &str = "1";

type Save = dyn Fn(&[u8]) -> Result<(), Error> + Send + Sync;

/// Lets long work save its progress, and resume from what an earlier run of the same work saved.
///
/// The library writes no file, so the caller supplies the function that saves. Work saves once a minute, and when it
/// ends for any reason.
#[derive(Clone)]
pub struct Checkpoint {
    name: String,
    earlier: Option<Arc<[u8]>>,
    save: Arc<Save>,
    interval: Duration,
}

impl Checkpoint {
    /// A checkpoint that messages call `name`. `earlier` is the bytes that an earlier run saved, or `None` to start
    /// afresh. `save` must replace the old bytes by the new ones atomically.
    pub fn new(
        name: impl Into<String>,
        earlier: Option<Vec<u8>>,
        save: impl Fn(&[u8]) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Checkpoint {
        let earlier = earlier.map(Arc::from);
        Checkpoint { name: name.into(), earlier, save: Arc::new(save), interval: Duration::from_secs(60) }
    }

    /// Saves this often, or less often if saving would take more than a small share of the time.
    #[must_use]
    pub fn every(self, interval: Duration) -> Checkpoint {
        Checkpoint { interval, ..self }
    }

    /// A ledger that holds the earlier facts, and saves to this checkpoint. It fails if the earlier bytes are damaged,
    /// or belong to other work than `question` and the provenance in `notes` describe.
    pub(super) fn open(&self, question: Json, notes: &mut Notes, budget: &Budget) -> Result<Ledger, Error> {
        let work = json!({"question": question, "provenance": notes.envelope().provenance_as_json()});
        let facts = self.earlier.as_deref().map(|bytes| read(bytes, &work)).transpose().map_err(|cause| {
            Diagnostic::error(Code::BadCheckpoint, format!("the checkpoint `{}` {cause}", self.name))
                .help("it is left as it is; give the command that made it, or name another file to start afresh")
        });
        let facts = notes.need(facts)?.unwrap_or_default();
        let save = self.save.clone();
        let save =
            move |facts: &Facts| save(&written(&work, facts)).map_err(|error| error.notes().diagnostics[0].clone());
        Ok(Ledger::new(facts, self.interval, Box::new(save), budget))
    }
}

impl Notes {
    /// Saves the ledger for the last time, unless the checkpoint has turned out to be damaged or to belong to other
    /// work.
    pub(super) fn close(&mut self, ledger: Option<&Ledger>) {
        let is_foreign = self.diagnostics.iter().any(|found| found.code == Code::BadCheckpoint);
        let Some(ledger) = ledger.filter(|_| !is_foreign) else { return };
        if self.count(Severity::Limit) > 0 && ledger.facts().is_empty() {
            let warning = Diagnostic::warning(
                Code::NothingSaved,
                "the checkpoint holds nothing yet, so the next run starts afresh",
            );
            self.diagnostics.push(warning.help("it holds the values of heaps, the results of a search in an impartial game, quotients, and finished rows"));
        }
        self.keep(ledger.save());
    }
}

/// The bytes of a checkpoint.
fn written(work: &Json, facts: &Facts) -> Vec<u8> {
    let mut body = format!("{work}\n").into_bytes();
    serde_json::to_writer(&mut body, facts).expect("facts have JSON");
    body.push(b'\n');
    [format!("{MARK}{VERSION}\n{}\n", hexadecimal(&Sha256::digest(&body))).as_bytes(), &body].concat()
}

/// The facts in a checkpoint of `work`. An error is the end of a sentence that starts "the checkpoint …".
fn read(bytes: &[u8], work: &Json) -> Result<Facts, String> {
    let damaged = || "is damaged".to_owned();
    let rest = bytes.strip_prefix(MARK.as_bytes()).ok_or("is no checkpoint of cgl's")?;
    let [version, checksum, body] = rest.splitn(3, |&byte| byte == b'\n').collect::<Vec<_>>()[..] else {
        return Err(damaged());
    };
    if version != VERSION.as_bytes() && !version.is_empty() && version.iter().all(u8::is_ascii_digit) {
        return Err("has a format that only a later version of cgl reads".to_owned());
    }
    let is_whole = version == VERSION.as_bytes() && checksum == hexadecimal(&Sha256::digest(body)).as_bytes();
    let (own, facts) =
        str::from_utf8(body).ok().filter(|_| is_whole).and_then(|body| body.split_once('\n')).ok_or_else(damaged)?;
    let own: Json = serde_json::from_str(own).map_err(|_| damaged())?;
    let parts = [
        ("/question", "the command or its flags differ"),
        ("/provenance/sha256", "the game's text or a file differs"),
        ("/provenance/params", "the parameters differ"),
        ("/provenance/start", "the start differs"),
        ("/provenance/scope", "the scope differs"),
    ];
    match parts.iter().find(|(part, _)| own.pointer(part) != work.pointer(part)) {
        Some((_, difference)) => Err(format!("belongs to other work: {difference}")),
        None => serde_json::from_str(facts).map_err(|_| damaged()),
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Checkpoint").field(&self.name).finish()
    }
}

// A checkpoint is immutable, so no panic can leave it half changed.
impl UnwindSafe for Checkpoint {}
impl RefUnwindSafe for Checkpoint {}
