//! The JSON of a family: one object, written as the rows arrive, with each row on a line of its own.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::analysis::{Described, ExactCounts, claims};
use super::envelope::Message;
use super::{Envelope, Field, Params};
use crate::analysis::{FamilyRow, Overview, Tally};
use crate::base::source::Sources;
use crate::eval::Value;
use crate::input::{Member, Members};

pub fn family_start(out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"rows\":[")
}

/// Writes one row. `own` has the fields that belong to the family's command.
pub fn family_row(
    out: &mut dyn Write,
    members: &Members,
    row: &FamilyRow,
    own: impl Serialize,
    columns: Vec<(&str, &Value)>,
    sources: &Sources,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        row: u64,
        params: RowParams<'a>,
        #[serde(flatten)]
        own: T,
        #[serde(skip_serializing_if = "Option::is_none")]
        columns: Option<Params<'a>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        errors: Vec<Message<'a>>,
    }
    #[derive(Serialize)]
    struct RowParams<'a> {
        #[serde(flatten)]
        all: Option<Params<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        graph: Option<&'a str>,
    }
    let mut all = row.loaded.as_ref().map(|loaded| Params::of(&loaded.scheme));
    if let (Members::Over(over), Member::Values(values)) = (members, &row.member) {
        let Params(_, all) = all.get_or_insert(Params(over.scheme(), Vec::new()));
        let missing: Vec<_> =
            over.names().zip(over.shown(values)).filter(|(name, _)| all.iter().all(|own| own.0 != *name)).collect();
        all.extend(missing);
    }
    let graph = if let Member::Graph(text, _) = &row.member { Some(text.as_str()) } else { None };
    all.iter_mut().for_each(|all| all.1.retain(|(name, _)| graph.is_none() || *name != "graph"));
    let line = Line {
        row: row.number,
        params: RowParams { all, graph },
        own,
        columns: row.loaded.as_ref().filter(|_| !columns.is_empty()).map(|loaded| Params(&loaded.scheme, columns)),
        errors: row.failures().map(|error| Message::new(error, sources)).collect(),
    };
    Ok(serde_json::to_writer(out, &line)?)
}

/// The fields of a row of `sweep`.
pub fn analysed_row<'a>(row: &'a FamilyRow, overview: &'a Overview) -> impl Serialize {
    #[derive(Serialize)]
    struct Fields<'a, C> {
        start: Option<Described<'a>>,
        counts: Option<ExactCounts<'a>>,
        flat: Option<bool>,
        projective: Option<bool>,
        claims: Option<C>,
    }
    let loaded = row.loaded.as_ref();
    let findings = overview.findings.as_ref();
    let (flat, projective) = overview.verdicts().unzip();
    Fields {
        start: loaded.map(|loaded| {
            Described::new(&loaded.scheme, &loaded.start, findings.map(|found| &found.start)).or(overview.by_summands)
        }),
        counts: findings.map(|found| ExactCounts::new(&found.counts, &found.start)),
        flat,
        projective,
        claims: loaded.map(|loaded| claims(&loaded.scheme, &overview.claims)),
    }
}

pub fn family_end(out: &mut dyn Write, tally: impl Serialize, envelope: Envelope) -> io::Result<()> {
    write!(out, "\n],")?;
    envelope.write_rest(out, tally)
}

/// The field `tally`. `counts` names the fields of [`Tally`] to write besides those that every command has.
pub fn tally(tally: Tally, counts: &'static [&'static str]) -> impl Serialize {
    struct Chosen(serde_json::Value, &'static [&'static str]);
    impl Serialize for Chosen {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let names = ["rows", "kept"].iter().chain(self.1).chain(&["incomplete", "finished"]);
            serializer.collect_map(names.map(|name| (name, &self.0[name])))
        }
    }
    Field("tally", Chosen(serde_json::to_value(tally).expect("counts have JSON"), counts))
}
