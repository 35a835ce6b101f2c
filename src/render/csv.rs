//! Tables as CSV, with the columns that their JSON has as fields.

use std::io::{self, Write};

use super::outcome;
use crate::analysis::{Move, Row};
use crate::scheme::Scheme;

pub fn table(out: &mut dyn Write, scheme: &Scheme, rows: &[Row]) -> io::Result<()> {
    let header = ["position", "grundy", "misere_grundy", "normal", "misere", "singular", "core"];
    write(
        out,
        header,
        rows.iter().map(|(position, values)| {
            let (normal, misere) = (values.grundy, values.misere_grundy);
            let [singular, core] = [values.is_singular(), values.in_core()].map(|truth| truth.to_string());
            [
                scheme.show_position(position),
                normal.to_string(),
                misere.to_string(),
                outcome(normal).into(),
                outcome(misere).into(),
                singular,
                core,
            ]
        }),
    )
}

pub fn moves(out: &mut dyn Write, scheme: &Scheme, moves: &[Move]) -> io::Result<()> {
    write(
        out,
        ["position", "rules", "grundy", "misere_grundy"],
        moves.iter().map(|one| {
            [
                scheme.show_position(&one.position),
                one.rules.join(" "),
                one.values.grundy.to_string(),
                one.values.misere_grundy.to_string(),
            ]
        }),
    )
}

/// No cell can be taken for a formula: a position starts with a bracket, and a name with a letter or `_`.
fn write<const N: usize>(
    out: &mut dyn Write,
    header: [&str; N],
    mut rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let written = writer.write_record(header).and_then(|()| rows.try_for_each(|row| writer.write_record(row)));
    // The kind of a failed write must survive, for a closed pipe is no error.
    written.map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })?;
    writer.flush()
}
