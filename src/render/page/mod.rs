//! The page that `report` writes: one self-contained HTML file with a game's rule, a board to play on, the answers, the
//! claims, pictures and tables.
//!
//! Each section is built as a string, and the style sheets, script and pictures are inlined, so the page loads nothing.
//! All text that comes from a game's file must be escaped, by `escaped` or by a helper that calls it.

mod board;
pub mod findings;
mod mathematics;
mod rule;
mod tables;

use super::picture::thermograph::thermograph;
use super::picture::{Svg, escaped, graph, plot};
use super::text::{parameters, title};
use crate::analysis::ReportContent;
use crate::base::source::Sources;
use crate::eval::{Position, Scheme};

pub use board::SolvedBoard;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The whole page. `is_complete` is false if a limit was reached. The board comes before the answers, which would spoil
/// it.
pub fn page(
    scheme: &Scheme,
    report: &ReportContent,
    solved: Option<&SolvedBoard>,
    sources: &Sources,
    is_complete: bool,
) -> String {
    let analysis = &report.analysis;
    let name = escaped(&title(&scheme.module));
    let part = report.part.as_ref();
    let answers =
        findings::fold("Who wins, and how", &findings::winners(scheme, analysis)) + &findings::theory(scheme, analysis);
    let parts = [
        setting(scheme),
        findings::start(scheme, &analysis.start),
        if is_complete { String::new() } else { note("The work reached a limit, so this report is partial.") },
        rule::rule(scheme, sources),
        part.zip(solved).map_or(String::new(), |((diagram, _), solved)| {
            board::board(scheme, &analysis.start, diagram.position(diagram.start), solved)
        }),
        section("findings", "Answers", &answers),
        rule::claims(scheme, analysis, sources),
        pictures(scheme, report),
        part.map_or(String::new(), |(diagram, values)| tables::tables(scheme, &analysis.start, diagram, values)),
    ];
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n<link rel=\"icon\" href=\"data:,\">\n\
         <title>{name}</title>\n<style>\n{}{}</style>\n</head>\n<body>\n<main>\n<h1>{name}</h1>\n{}</main>\n\
         <footer>Made by cgl {}.</footer>\n</body>\n</html>\n",
        include_str!("style.css"),
        include_str!("board/board.css"),
        parts.concat(),
        env!("CARGO_PKG_VERSION")
    )
}

/// The part of the page that says which game it is about, for a caller's own page.
pub fn introduction(scheme: &Scheme, start: &Position, sources: &Sources) -> String {
    let name = escaped(&title(&scheme.module));
    format!("<h1>{name}</h1>\n{}{}{}", setting(scheme), findings::start(scheme, start), rule::rule(scheme, sources))
}

fn setting(scheme: &Scheme) -> String {
    format!("<p class=\"setting\">{}</p>\n", escaped(&parameters(scheme).replace('\u{A0}', " ")))
}

fn section(id: &str, heading: &str, body: &str) -> String {
    format!("<section id=\"{id}\">\n<h2>{heading}</h2>\n{body}\n</section>\n")
}

/// Escapes a text as HTML, and sets what stands between backticks as code.
fn prose(text: &str) -> String {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    let piece = |(at, piece): (usize, &str)| {
        if at % 2 == 1 { format!("<code>{}</code>", escaped(piece)) } else { escaped(piece) }
    };
    if is_balanced { text.split('`').enumerate().map(piece).collect() } else { escaped(text) }
}

fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", prose(text))
}

/// A paragraph styled as a note, for saying that something is left out.
fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", prose(text))
}

fn pictures(scheme: &Scheme, report: &ReportContent) -> String {
    let captioned = |caption: String, svg: String| {
        format!("<figure>{caption}<div class=\"scroll\" tabindex=\"0\">{svg}</div></figure>\n")
    };
    let figure = |svg: String| captioned(String::new(), svg);
    let mut body = String::new();
    body.extend(
        report.heat_map.iter().map(|map| figure(plot::heat_map::<Svg>(scheme.into(), map, false, None).finish())),
    );
    body.extend(
        report
            .sequence
            .iter()
            .map(|(sequence, scatter)| figure(plot::sequence::<Svg>(scheme.into(), sequence, scatter, None).finish())),
    );
    let value = report.analysis.findings.as_ref().and_then(|findings| findings.start.canonical());
    body.extend(value.map(|value| figure(thermograph::<Svg>(scheme.into(), value).finish())));
    if let Some(own) = &report.figure {
        let caption = (own.origin != report.analysis.start)
            .then(|| note("The whole graph is too large to read, so this is the part below a smaller position."));
        body += &captioned(
            caption.map_or(String::new(), |text| format!("<figcaption>{text}</figcaption>")),
            graph::draw::<Svg>(scheme.into(), own).finish(),
        );
    }
    if body.is_empty() { body } else { section("pictures", "Pictures", &body) }
}
