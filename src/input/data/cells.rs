//! What one cell of a file holds, whatever the format.

use crate::base::convert::Convert;

/// A number, or the end of an edge. Tuples and names get numbers once all files are read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Number(i64),
    Tuple(Vec<i64>),
    Name(String),
}

impl Item {
    /// The number, tuple or name in a cell, or `None` for anything else, such as `1.5`, an empty cell or `NA`.
    pub fn of(cell: &str) -> Option<Item> {
        let tuple = || {
            let inside = cell.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
            inside.split(',').map(|part| integer(part.trim())).collect::<Option<_>>().map(Item::Tuple)
        };
        integer(cell).map(Item::Number).or_else(tuple).or_else(|| is_name(cell).then(|| Item::Name(cell.to_owned())))
    }
}

impl std::fmt::Display for Item {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Item::Number(number) => number.fmt(formatter),
            Item::Tuple(parts) => {
                write!(formatter, "({})", parts.iter().map(i64::to_string).collect::<Vec<_>>().join(", "))
            }
            Item::Name(name) => name.fmt(formatter),
        }
    }
}

/// Whether `cell` has a letter, and is neither a number nor a mark for a missing value.
pub fn is_name(cell: &str) -> bool {
    let is_missing = ["NA", "N/A", "n/a", "null", "NULL", "None"].contains(&cell) || is_cell_error(cell);
    cell.contains(char::is_alphabetic) && cell.parse::<f64>().is_err() && !is_missing
}

/// Whether `cell` is a number typed with letters that look like digits, such as `l0`.
pub fn is_mistyped_number(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && cell.chars().all(|c| c.is_ascii_digit() || "lIOo".contains(c))
}

/// Whether `text` starts with a spreadsheet's error value, such as `#REF!`, which must not be taken for a comment.
pub fn is_cell_error(text: &str) -> bool {
    let cell = text.split([',', ';', '\t', ' ']).next().unwrap_or_default();
    let is_upper_case = cell.len() > 2 && cell.starts_with('#') && !cell.contains(char::is_lowercase);
    is_upper_case && (cell.ends_with(['!', '?']) || ["#N/A", "#NV"].contains(&cell))
}

/// Whether `text` has a letter, other than the `e` of a number such as `1e+05`.
pub fn has_words(text: &str) -> bool {
    let mut pieces = text.split(|c: char| !c.is_alphanumeric() && !".+".contains(c));
    pieces.any(|piece| piece.contains(char::is_alphabetic) && integer(piece).is_none())
}

/// The real number in a cell, such as a weight, or `None` if the cell is not a number. A decimal comma is allowed.
pub fn real(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| !number.is_nan())
}

/// The integer in a cell, or `None` if the cell is not an integer. A spreadsheet's `3.0` and `3,00` count, but `3.000`
/// does not, because its dot might separate thousands.
#[expect(clippy::cast_possible_truncation, reason = "the float is whole, and below 10^15")]
pub fn integer(cell: &str) -> Option<i64> {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
    let plain = |c: char| match c {
        '−' => '-',
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32).narrow::<u8>()),
        _ => c,
    };
    whole.chars().map(plain).collect::<String>().parse().ok().or_else(|| {
        // R writes `1e+05`, and NumPy `1.2000e+01`. With fewer decimals than the exponent, as in `1.2E+09`, digits may
        // have been rounded away.
        let (digits, exponent) = cell.split_once(['e', 'E'])?;
        let exponent = exponent.parse::<usize>().ok().filter(|&exponent| exponent < 15)?;
        let number = cell.parse::<f64>().ok()?;
        (digits.split_once('.').is_none_or(|(_, decimals)| decimals.len() >= exponent)
            && number.fract() == 0.0
            && number.abs() < 1e15)
            .then_some(number as i64)
    })
}
