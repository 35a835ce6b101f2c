//! The fields that every JSON result has besides its own: `errors`, `warnings` and `provenance`.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::Of;
use crate::analysis::Audited;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Sources;
use crate::base::words::hexadecimal;
use crate::eval::{Position, Scheme, Set, Value};
use crate::input::Loaded;
use crate::solve::Scope;

/// In `provenance`, a range with more elements than this is written as text, such as `1..5000`, and not as a list.
const MAX_LISTED_RANGE: u128 = 1000;

/// The source of the fields that every JSON result has.
#[derive(Clone, Copy)]
pub struct Envelope<'a> {
    pub sources: &'a Sources,
    pub diagnostics: &'a [Diagnostic],
    pub origin: &'a Origin,
    pub audit: Option<Audited>,
}

/// The games and scope that a result is about, as far as they were loaded.
#[derive(Clone, Default)]
pub struct Origin {
    /// The game, or the two that are compared.
    pub games: Vec<Loaded>,
    pub scope: Option<Scope>,
    /// In a family, the parameters that are the same in every row. `games` then holds the game of just one row.
    pub shared_params: Option<Vec<String>>,
    /// The hash of the files and of a stream that was read after them, or `None` to hash only the files.
    pub sha256: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Message<'a> {
    code: &'a str,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    help: &'a str,
}

#[derive(Serialize)]
pub(super) struct Provenance<'a> {
    version: &'static str,
    sha256: Option<String>,
    #[serde(flatten)]
    first: Binding<'a>,
    scope: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second: Option<Binding<'a>>,
}

#[derive(Default, Serialize)]
struct Binding<'a> {
    params: Option<BriefParams<'a>>,
    start: Option<Of<'a, Position>>,
}

/// A game's parameters, limited to the given names if there are any.
struct BriefParams<'a>(&'a Scheme, Option<&'a [String]>);

impl<'a> Envelope<'a> {
    /// Writes one object: the fields of `result`, and then those of the envelope.
    pub fn write(self, out: &mut dyn Write, result: Option<impl Serialize>) -> io::Result<()> {
        #[derive(Serialize)]
        struct Output<'a, T> {
            #[serde(flatten)]
            result: Option<T>,
            #[serde(skip_serializing_if = "Option::is_none")]
            audit: Option<Audited>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            errors: Vec<Message<'a>>,
            warnings: Vec<Message<'a>>,
            provenance: Provenance<'a>,
        }
        let messages = |wanted: fn(&Diagnostic) -> bool| {
            self.diagnostics
                .iter()
                .filter(|found| wanted(found))
                .map(|found| Message::new(found, self.sources))
                .collect()
        };
        let errors = messages(Diagnostic::is_failure);
        let warnings = messages(|found| found.severity == Severity::Warning);
        serde_json::to_writer(
            &mut *out,
            &Output { result, audit: self.audit, errors, warnings, provenance: self.provenance() },
        )?;
        writeln!(out)
    }

    /// Finishes an object whose opening brace and first fields are already written: adds `rest`, and then the envelope.
    pub(super) fn write_rest(self, out: &mut dyn Write, rest: impl Serialize) -> io::Result<()> {
        let mut whole = Vec::new();
        self.write(&mut whole, Some(rest))?;
        out.write_all(&whole[1..])
    }

    pub fn provenance_as_json(self) -> serde_json::Value {
        serde_json::to_value(self.provenance()).expect("every value has JSON")
    }

    pub(super) fn provenance(self) -> Provenance<'a> {
        let Origin { games, scope, shared_params, sha256 } = self.origin;
        let mut bindings = games.iter().map(|Loaded { scheme, start }| Binding {
            params: Some(BriefParams(scheme, shared_params.as_deref())),
            start: shared_params.is_none().then_some(Of(scheme, start)),
        });
        Provenance {
            version: env!("CARGO_PKG_VERSION"),
            sha256: sha256.clone().or_else(|| Some(hexadecimal(&hash_of_files(self.sources)?.finalize()))),
            first: bindings.next().unwrap_or_default(),
            scope: scope.map(scope_name),
            second: bindings.next(),
        }
    }
}

pub(super) fn scope_name(scope: Scope) -> &'static str {
    if scope == Scope::All { "all" } else { "reachable" }
}

/// The hash of the texts of all the files that were read, with a zero byte between two, or `None` if none was.
pub fn hash_of_files(sources: &Sources) -> Option<Sha256> {
    let mut texts = sources.all().filter(|(_, file)| file.is_file).map(|(_, file)| &file.text);
    let first = Sha256::new_with_prefix(texts.next()?);
    Some(texts.fold(first, |hash, text| hash.chain_update([0]).chain_update(text)))
}

impl<'a> Message<'a> {
    pub(super) fn new(found: &'a Diagnostic, sources: &'a Sources) -> Self {
        let (line, column) = found.span().map(|span| sources.line_and_column(span)).unzip();
        let file = found.span().map(|span| sources.file(span.file).name.as_str());
        Message { code: found.code.name(), message: &found.message, file, line, column, help: &found.help }
    }
}

impl Serialize for BriefParams<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Brief<'a> {
            Whole(Of<'a, Value>),
            Text(String),
        }
        let BriefParams(scheme, shared) = *self;
        let brief = |value| match value {
            &Value::Set(Set::Range(..)) if value.len() > MAX_LISTED_RANGE => Brief::Text(scheme.brief(value)),
            _ => Brief::Whole(Of(scheme, value)),
        };
        let params =
            scheme.params().filter(|(name, _)| shared.is_none_or(|shared| shared.iter().any(|own| own == name)));
        serializer.collect_map(params.map(|(name, value)| (name, brief(value))))
    }
}
