//! Text as a picture of a board.

use unicode_width::UnicodeWidthChar;

use super::{Meter, Set, Value};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::shorten;

/// The places (row, column) of the characters of `picture`, counting from 1. If `wanted` is given, only the characters
/// in it count.
pub fn cells(picture: &str, wanted: Option<&str>, meter: &mut Meter) -> Result<Value> {
    let rows = picture.split(['|', '\n', '\r']).map(str::trim).filter(|row| !row.is_empty());
    let mut places = meter.allocate(picture.len() as u128)?;
    for (row, number) in rows.zip(1..) {
        if row.contains(char::is_whitespace) {
            let message = format!("row {number} of the picture, `{}`, has a blank in it", shorten(row, 40));
            return Err(Diagnostic::error(Code::BadPicture, message)
                .help("write one character for each cell, with none between them; `.` is usual for an empty one"));
        }
        meter.charge((row.len() * wanted.map_or(0, str::len) / 16) as u64)?;
        // A character of zero width, such as the variation selector after an emoji, is not a cell.
        let shown = row.chars().filter(|mark| mark.width() != Some(0)).zip(1..);
        let kept = shown.filter(|&(mark, _)| wanted.is_none_or(|wanted| wanted.contains(mark)));
        places.extend(kept.map(|(_, column)| Value::Tuple([Value::Int(number), Value::Int(column)].into())));
    }
    Ok(Value::Set(Set::Stored(places.into())))
}
