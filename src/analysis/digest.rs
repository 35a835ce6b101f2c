//! The running summary of a family's rows, which are not kept once they are delivered, and its form in a checkpoint.

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use super::family::FamilyRow;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::{Sources, Span};
use crate::base::words::hexadecimal;
use crate::input::{Loaded, Member, Members};
use crate::solve::{Play, Winner};

/// How many rows there were of each kind.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Tally {
    pub rows: u64,
    /// The rows that were written, because they pass `--where` or have failed.
    pub kept: u64,
    pub flat: u64,
    pub projective: u64,
    pub not_flat: u64,
    pub normal_p: u64,
    pub misere_p: u64,
    pub normal_d: u64,
    pub misere_d: u64,
    pub normal_l: u64,
    pub normal_r: u64,
    /// The rows with a proved period.
    pub periodic: u64,
    pub partizan: u64,
    pub failed_claims: u64,
    /// The rows with an error or a limit.
    pub incomplete: u64,
    /// Whether the whole family has been delivered.
    pub finished: bool,
}

/// The running summary of the rows delivered so far.
///
/// Only the first diagnostic of each kind is kept. A warning is kept only if every row gave it, since a clause may well
/// allow no move on the smallest boards. The warnings about a refused step and about data that the game does not get
/// are exceptions: one row is enough.
#[derive(Default)]
pub struct Digest {
    pub tally: Tally,
    diagnostics: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The number of the last row.
    pub(super) last: u64,
    /// The running hash of the texts of the rows' graphs.
    pub(super) members: Sha256,
    /// The value that a checkpoint recorded for `members` at its last row, in hexadecimal.
    pub(super) saved_members: String,
    /// The game of the first row that has one.
    pub first: Option<Loaded>,
    /// The names of the parameters that have the same value in every row's game.
    pub shared: Option<Vec<String>>,
}

/// A [`Digest`] as version 1 of the checkpoint format stores it.
#[derive(Deserialize, Serialize)]
pub struct StoredDigest {
    tally: Tally,
    diagnostics: Vec<StoredDiagnostic>,
    warnings: Vec<StoredDiagnostic>,
    last: u64,
    graphs: String,
    shared_params: Option<Vec<String>>,
}

#[derive(Deserialize, Serialize)]
struct StoredDiagnostic {
    severity: String,
    code: String,
    message: String,
    /// For each label: the name of its source, its start and end offsets, and its text.
    labels: Vec<(String, usize, usize, String)>,
    help: String,
}

const SEVERITIES: [(Severity, &str); 4] = [
    (Severity::Warning, "warning"),
    (Severity::Limit, "limit"),
    (Severity::FailedClaim, "claim"),
    (Severity::Error, "error"),
];

impl Tally {
    /// Counts who wins one row.
    pub fn count_winner(&mut self, play: Play, winner: Option<Winner>) {
        match (play, winner) {
            (Play::Normal, Some(Winner::Previous)) => self.normal_p += 1,
            (Play::Misere, Some(Winner::Previous)) => self.misere_p += 1,
            (Play::Normal, Some(Winner::Nobody)) => self.normal_d += 1,
            (Play::Misere, Some(Winner::Nobody)) => self.misere_d += 1,
            (Play::Normal, Some(Winner::Left)) => self.normal_l += 1,
            (Play::Normal, Some(Winner::Right)) => self.normal_r += 1,
            _ => {}
        }
    }

    /// Counts whether one row is flat, and whether it is projective.
    pub fn count_verdicts(&mut self, verdicts: Option<(bool, bool)>) {
        if let Some((flat, projective)) = verdicts {
            self.flat += u64::from(flat);
            self.projective += u64::from(projective);
            self.not_flat += u64::from(!flat);
        }
    }

    fn add(&mut self, row: &Tally) {
        macro_rules! add {
            ($($count:ident)*) => { $(self.$count += row.$count;)* };
        }
        add!(kept flat projective not_flat normal_p misere_p normal_d misere_d normal_l normal_r periodic failed_claims);
    }
}

impl Digest {
    pub(super) fn add(&mut self, row: &FamilyRow, members: &Members) {
        let is_enough = |found: &Diagnostic| {
            matches!(found.code, Code::DiscardedMove | Code::AsksForGrowth | Code::OutsideX | Code::TableContent)
        };
        let alike = |a: &Diagnostic, b: &Diagnostic| a.code == b.code && (a.span() == b.span() || is_enough(a));
        for found in &row.diagnostics {
            let is_about_its_row = found.severity != Severity::Warning || is_enough(found);
            if is_about_its_row && !self.diagnostics.iter().any(|kept| alike(kept, found)) {
                self.diagnostics.push(found.clone().within(&members.show(&row.member, 40)));
            } else if !is_about_its_row && self.tally.rows == 0 {
                self.warnings.push(found.clone());
            }
        }
        self.warnings.retain(|kept| row.diagnostics.iter().any(|found| alike(kept, found)));
        self.tally.add(&row.tally);
        self.tally.rows += 1;
        self.tally.incomplete += u64::from(row.failures().next().is_some());
        self.last = row.number;
        self.note_member(&row.member);
        let Some(loaded) = &row.loaded else { return };
        self.tally.partizan += u64::from(loaded.scheme.is_partizan());
        let shared = self.shared.get_or_insert_with(|| {
            let params = loaded.scheme.module.params().filter(|(index, _)| !members.params().contains(index));
            params.map(|(_, param)| param.name.clone()).collect()
        });
        let first = self.first.get_or_insert_with(|| loaded.clone());
        for ((name, first), (_, own)) in first.scheme.params().zip(loaded.scheme.params()) {
            shared.retain(|kept| kept != name || first == own);
        }
    }

    pub(super) fn note_member(&mut self, member: &Member) {
        if let Member::Graph(text, _) = member {
            self.members.update(text);
            self.members.update("\n");
        }
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.diagnostics.iter().chain(&self.warnings).cloned()
    }

    pub fn stored(&self, sources: &Sources) -> StoredDigest {
        let stored =
            |found: &Diagnostic| StoredDiagnostic {
                severity: SEVERITIES.iter().find(|own| own.0 == found.severity).map_or("", |own| own.1).to_owned(),
                code: found.code.name().to_owned(),
                message: found.message.clone(),
                labels: Vec::from_iter(found.labels.iter().map(|(span, label)| {
                    (sources.file(span.file).name.clone(), span.start(), span.end(), label.clone())
                })),
                help: found.help.clone(),
            };
        StoredDigest {
            tally: self.tally,
            diagnostics: self.diagnostics.iter().map(stored).collect(),
            warnings: self.warnings.iter().map(stored).collect(),
            last: self.last,
            graphs: hexadecimal(&self.members.clone().finalize()),
            shared_params: self.shared.clone(),
        }
    }
}

impl StoredDigest {
    /// The digest that was stored. A label is dropped if no source has its name and span any more.
    pub fn restored(self, sources: &Sources) -> Digest {
        let restored = |stored: StoredDiagnostic| {
            let severity = SEVERITIES.iter().find(|own| own.1 == stored.severity)?.0;
            let found = Diagnostic::new(severity, Code::named(&stored.code)?, stored.message).help(stored.help);
            let labels = stored.labels.into_iter().filter_map(|(name, start, end, label)| {
                let (file, _) =
                    sources.all().find(|(_, file)| file.name == name && file.text.get(start..end).is_some())?;
                Some((Span::new(file, start, end), label))
            });
            Some(labels.fold(found, |found, (span, label)| found.at(span, label)))
        };
        Digest {
            tally: self.tally,
            diagnostics: self.diagnostics.into_iter().filter_map(restored).collect(),
            warnings: self.warnings.into_iter().filter_map(restored).collect(),
            last: self.last,
            saved_members: self.graphs,
            shared: self.shared_params,
            ..Digest::default()
        }
    }
}
