//! What follows the `@`: a file, and perhaps the name of its format.

use std::path::{Path, PathBuf};

use crate::base::host::{Host, STANDARD_INPUT};

#[derive(Clone, Copy, PartialEq)]
pub enum DataFormat {
    Csv,
    Edges,
    AdjacencyList,
    Matrix,
    Dimacs,
    Graph6,
    Json,
    MatrixMarket,
}

/// Each format with its name, and the file extensions that imply it.
const FORMATS: [(DataFormat, &str, &[&str]); 8] = [
    (DataFormat::Csv, "csv", &[]),
    (DataFormat::Edges, "edges", &[]),
    (DataFormat::AdjacencyList, "adjlist", &["adjlist"]),
    (DataFormat::Matrix, "matrix", &[]),
    (DataFormat::Dimacs, "dimacs", &["gr", "col", "clq"]),
    (DataFormat::Graph6, "graph6", &["g6", "s6", "d6"]),
    (DataFormat::Json, "json", &["json"]),
    (DataFormat::MatrixMarket, "mtx", &["mtx"]),
];

pub struct Source {
    pub path: PathBuf,
    pub(super) format: Option<DataFormat>,
    /// Whether the format was named before a colon, and not inferred from the file's extension.
    pub(super) is_named: bool,
}

impl Source {
    /// Reads `FILE` or `FORMAT:FILE`. The file `-` is standard input.
    pub fn new(text: &str, host: &dyn Host) -> Source {
        let named = text.split_once(':').filter(|_| !host.is_file(Path::new(text))).and_then(|(name, path)| {
            Some((FORMATS.iter().find(|format| format.1.eq_ignore_ascii_case(name))?.0, path))
        });
        let path = named.map_or(text, |(_, path)| path);
        let path = PathBuf::from(if path == "-" { STANDARD_INPUT } else { path });
        let has_ending = |ending: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        let by_ending = FORMATS.iter().find(|format| format.2.iter().any(has_ending)).map(|format| format.0);
        Source { format: named.map(|(format, _)| format).or(by_ending), is_named: named.is_some(), path }
    }

    /// Whether a format other than `graph6` was named before the colon.
    pub fn names_another_format(&self) -> bool {
        self.is_named && self.format != Some(DataFormat::Graph6)
    }

    /// What to say when the file cannot be opened.
    pub fn help() -> String {
        let names: Vec<&str> = FORMATS.iter().map(|format| format.1).collect();
        format!("after `@`, give the path of a file, or `FORMAT:FILE` with one of the formats {}", names.join(", "))
    }
}
