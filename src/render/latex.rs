//! Text for LaTeX, and any table as a `tabular` in the style of `booktabs`. A table is made from its CSV, row by row.

use std::io::{self, Write};

const GREEK: [(char, &str); 24] = [
    ('α', "alpha"),
    ('β', "beta"),
    ('γ', "gamma"),
    ('δ', "delta"),
    ('ε', "varepsilon"),
    ('ζ', "zeta"),
    ('η', "eta"),
    ('θ', "theta"),
    ('ι', "iota"),
    ('κ', "kappa"),
    ('λ', "lambda"),
    ('μ', "mu"),
    ('ν', "nu"),
    ('ξ', "xi"),
    ('π', "pi"),
    ('ρ', "rho"),
    ('σ', "sigma"),
    ('τ', "tau"),
    ('φ', "varphi"),
    ('χ', "chi"),
    ('ψ', "psi"),
    ('ω', "omega"),
    ('Δ', "Delta"),
    ('Ω', "Omega"),
];
const SYMBOLS: [(char, &str); 12] = [
    ('↑', "uparrow"),
    ('→', "rightarrow"),
    ('←', "leftarrow"),
    ('×', "times"),
    ('∞', "infty"),
    ('·', "cdot"),
    ('≤', "le"),
    ('≥', "ge"),
    ('≠', "ne"),
    ('∈', "in"),
    ('⊕', "oplus"),
    ('∅', "emptyset"),
];

/// A writer that takes CSV and passes on LaTeX.
struct Tabular<'a> {
    out: &'a mut dyn Write,
    /// The bytes of a record that has not ended.
    pending: Vec<u8>,
    is_quoted: bool,
    /// The header, which is held back until the first row shows how to align the columns.
    header: Option<Vec<String>>,
    has_begun: bool,
}

/// Calls `write`, which must write CSV with a header, and sends that table to `out` as LaTeX.
pub fn from_csv<T>(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let mut tabular = Tabular { out, pending: Vec::new(), is_quoted: false, header: None, has_begun: false };
    let result = write(&mut tabular)?;
    if let Some(header) = tabular.header.take() {
        tabular.begin(&header, &header)?;
    }
    if tabular.has_begun {
        writeln!(tabular.out, "\\bottomrule\n\\end{{tabular}}")?;
    }
    Ok(result)
}

impl Tabular<'_> {
    fn begin(&mut self, header: &[String], first: &[String]) -> io::Result<()> {
        let is_number =
            |cell: &String| !cell.is_empty() && cell.chars().all(|c| c.is_ascii_digit() || "-/".contains(c));
        let alignment: String = first.iter().map(|cell| if is_number(cell) { 'r' } else { 'l' }).collect();
        let titles: Vec<String> = header.iter().map(|own| title(own)).collect();
        self.has_begun = true;
        writeln!(self.out, "% It needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{alignment}}}\n\\toprule")?;
        writeln!(self.out, "{} \\\\\n\\midrule", titles.join(" & "))
    }

    fn end_record(&mut self) -> io::Result<()> {
        let bytes = std::mem::take(&mut self.pending);
        let record = csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]).into_records().next();
        let cells: Vec<String> = record.transpose()?.iter().flatten().map(str::to_owned).collect();
        match self.header.take() {
            Some(header) => self.begin(&header, &cells)?,
            None if !self.has_begun => {
                self.header = Some(cells);
                return Ok(());
            }
            None => {}
        }
        writeln!(self.out, "{} \\\\", cells.iter().map(|own| cell(own)).collect::<Vec<_>>().join(" & "))
    }
}

impl Write for Tabular<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            self.pending.push(byte);
            self.is_quoted ^= byte == b'"';
            if byte == b'\n' && !self.is_quoted {
                self.end_record()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn title(name: &str) -> String {
    match name {
        "grundy" => "$G$".to_owned(),
        "misere_grundy" => "$G^-$".to_owned(),
        "misere" => escaped("misère"),
        _ if name.chars().count() == 1 && name.chars().all(|c| c.is_ascii_alphabetic()) => format!("${name}$"),
        _ => escaped(&name.replace('_', " ")),
    }
}

/// Numbers, positions and the values of games are set as mathematics.
fn cell(text: &str) -> String {
    let is_mathematics = !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || "{}[](),|/*^v+-. ".contains(c));
    if !is_mathematics {
        return escaped(text);
    }
    let symbols = [
        ("{", "\\{"),
        ("}", "\\}"),
        ("+-", "\\pm "),
        ("|", "\\mid "),
        ("v", "{\\downarrow}"),
        ("^", "{\\uparrow}"),
        ("*", "{*}"),
        ("..", "\\ldots "),
    ];
    format!("${}$", symbols.iter().fold(text.to_owned(), |text, (plain, symbol)| text.replace(plain, symbol)))
}

/// The text with LaTeX's special characters escaped. Other letters that pdfLaTeX lacks are left as they are, for
/// LuaLaTeX or XeLaTeX.
pub fn escaped(text: &str) -> String {
    let one = |c: char| match c {
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' | '>' | '|' => format!("${c}$"),
        '"' => "\\texttt{\\char34}".to_owned(),
        '`' => "\\texttt{\\char18}".to_owned(),
        // At the start of a row, these would be read as arguments of the `\\` before them.
        '[' | '*' => format!("{{{c}}}"),
        '−' => "$-$".to_owned(),
        '…' => "\\ldots{}".to_owned(),
        'è' => "\\`e".to_owned(),
        '\u{A0}' => "~".to_owned(),
        _ if c.is_control() => " ".to_owned(),
        _ => GREEK
            .iter()
            .chain(&SYMBOLS)
            .find(|symbol| symbol.0 == c)
            .map_or(c.to_string(), |symbol| format!("$\\{}$", symbol.1)),
    };
    text.chars().map(one).collect()
}
