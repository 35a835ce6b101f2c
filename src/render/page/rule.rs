//! The sections of the page that come from the file's text: the rule, and the claims.

use std::sync::Arc;

use super::findings::verdict_mark;
use super::mathematics::typeset;
use super::{paragraph, section};
use crate::analysis::Analysis;
use crate::base::source::Sources;
use crate::check::tree::Module;
use crate::eval::Scheme;
use crate::render::claims::claim_verdict;
use crate::render::picture::escaped;
use crate::render::text::title;
use crate::syntax::ast::{BoardKind, ClauseKind, Declaration, DeclarationKind, File};
use crate::syntax::parse_file;

/// The most games imported by `use` whose rules are shown.
const MAX_USED: usize = 8;

fn parsed(module: &Module, sources: &Sources) -> File {
    parse_file(sources, module.board_span().file, &mut Vec::new())
}

fn is_claim(declaration: &Declaration) -> bool {
    matches!(declaration.kind, DeclarationKind::Clause { kind: ClauseKind::Claim, .. })
}

/// Whether a declaration is a `let` after the last clause of the rule, which only claims can use.
fn serves_claims(module: &Module, declaration: &Declaration) -> bool {
    let clauses = module
        .moves
        .iter()
        .chain(&module.positions)
        .chain(&module.measure)
        .chain(&module.adjacent)
        .chain(&module.start);
    matches!(declaration.kind, DeclarationKind::Let { .. })
        && clauses.map(|clause| clause.span).chain([module.board_span()]).all(|span| span < declaration.span)
}

/// A sentence that tells the reader how the clauses define a move on this board.
fn reading(module: &Module) -> &'static str {
    if module.measure.is_some() {
        return "A move leads from a position A to any B of smaller measure that some move clause allows.";
    }
    match module.board_kind().expect("a checked module has a board") {
        BoardKind::State if module.loopy.is_some() => {
            "A move leads from a position A to any B that some move clause allows, and changes only that clause's parts. Play that never ends is a draw."
        }
        BoardKind::State => {
            "A move leads from a position A to any B that some move clause allows, and changes only that clause's parts."
        }
        BoardKind::Piles | BoardKind::Stones if module.loopy.is_some() => {
            "A move leads from a position A to any B that some move clause allows. Play that never ends is a draw."
        }
        BoardKind::Heaps if module.has_into() => {
            "A move replaces one heap h by a list H of smaller heaps that some move clause allows. A clause that limits their number allows any total."
        }
        BoardKind::Heaps => {
            "A move replaces one heap h by a list H of smaller heaps, with no more stones in all, that some move clause allows."
        }
        BoardKind::Sum => "A move is a move in any one of the games.",
        BoardKind::Piles => {
            "A move leads from a position A to any B ⊊ A that some move clause allows. A subscript picks out a pile, and |·| counts stones."
        }
        BoardKind::Stones => "A move leads from a position A to any B ⊊ A that some move clause allows.",
    }
}

pub fn rule(scheme: &Scheme, sources: &Sources) -> String {
    let mut body = declarations(&scheme.module, sources);
    let mut used: Vec<&Arc<Module>> = vec![&scheme.module];
    let mut next = 0;
    while let Some(module) = used.get(next).filter(|_| used.len() <= MAX_USED) {
        let new: Vec<_> = module.uses.iter().filter(|own| !used.iter().any(|known| Arc::ptr_eq(known, own))).collect();
        used.extend(new);
        next += 1;
    }
    for module in used.iter().skip(1).take(MAX_USED) {
        body += &format!(
            "<h3>{1} (<code>{0}</code>)</h3>\n{2}",
            escaped(&module.name),
            escaped(&title(module)),
            declarations(module, sources)
        );
    }
    let text = &sources.file(scheme.module.board_span().file).text;
    section(
        "rule",
        "The rule",
        &format!("{body}<details class=\"file\"><summary>The file</summary><pre>{}</pre></details>", escaped(text)),
    )
}

/// The comment at the head of the file, and then the rule's declarations as formulas.
fn declarations(module: &Module, sources: &Sources) -> String {
    let file = parsed(module, sources);
    let head = file.comments.iter().take_while(|comment| comment.start() < file.declarations[0].span.start());
    let words: Vec<&str> = head.map(|&comment| sources.text(comment).trim_start_matches('#').trim()).collect();
    let in_rule = |it: &&Declaration| !is_claim(it) && !serves_claims(module, it);
    let rows = file
        .declarations
        .iter()
        .filter(in_rule)
        .filter_map(|it| typeset(module, it))
        .map(|(word, formula)| format!("<dt>{word}</dt><dd>{formula}</dd>\n"));
    let description = words
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty())
        .map(|lines| paragraph(&lines.join(" ")))
        .collect::<String>();
    format!("{description}<dl class=\"formulas\">\n{}</dl>\n{}", rows.collect::<String>(), paragraph(reading(module)))
}

pub fn claims(scheme: &Scheme, analysis: &Analysis, sources: &Sources) -> String {
    let results = &analysis.claims;
    if results.is_empty() {
        return String::new();
    }
    let file = parsed(&scheme.module, sources);
    let mut results = results.iter();
    let mut body = String::new();
    for (declaration, (word, formula)) in
        file.declarations.iter().filter_map(|it| Some((it, typeset(&scheme.module, it)?)))
    {
        if let Some(result) = is_claim(declaration).then(|| results.next()).flatten() {
            let (class, mark) = verdict_mark(result.holds());
            let name = escaped(&result.name);
            let verdict = escaped(&claim_verdict(scheme, analysis, result));
            body += &format!(
                "<dt class=\"{class}\">{mark}</dt><dd><p><code>{name}</code> <b class=\"{class}\">{verdict}</b></p>{formula}</dd>\n"
            );
        } else if serves_claims(&scheme.module, declaration) {
            body += &format!("<dt>{word}</dt><dd>{formula}</dd>\n");
        }
    }
    section("claims", "Claims", &format!("<dl class=\"formulas\">\n{body}</dl>"))
}
