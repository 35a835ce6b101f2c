//! A draft's answers in the protocol's terms, as far as the client understands them.
//!
//! The numbers that stand for kinds and severities are those of the Language Server Protocol 3.17.

use std::path::Path;

use cgl::{Class, Diagnostic, Severity, Span, Spelling, Suggestion, SuggestionKind};
use serde_json::{Value, json};

use super::documents::Opened;
use super::places::{Encoding, Lines, Position, Range};

const MAX_DIAGNOSTICS: usize = 100;
const TOKEN_TYPES: [&str; 10] =
    ["keyword", "comment", "string", "number", "operator", "variable", "parameter", "function", "type", "property"];
const TOKEN_MODIFIERS: [&str; 2] = ["readonly", "defaultLibrary"];
const INCREMENTAL_SYNC: u8 = 2;

pub struct Answers {
    pub encoding: Encoding,
    /// The client's `textDocument` capabilities.
    capabilities: Value,
}

impl Answers {
    pub fn new(capabilities: &Value) -> Answers {
        let offered = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let encoding =
            offered.filter_map(|name| Encoding::ALL.into_iter().find(|encoding| name == encoding.name)).next();
        Answers { encoding: encoding.unwrap_or(Encoding::ALL[0]), capabilities: capabilities["textDocument"].clone() }
    }

    /// The result of `initialize`.
    pub fn initialize_result(&self) -> Value {
        json!({
            "serverInfo": {"name": "cgl", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.encoding.name,
                "textDocumentSync": {"openClose": true, "change": INCREMENTAL_SYNC, "save": true},
                "hoverProvider": true,
                "definitionProvider": true,
                "completionProvider": {"triggerCharacters": ["."]},
                "codeActionProvider": self.capabilities["codeAction"]["codeActionLiteralSupport"].is_object(),
                "documentFormattingProvider": true,
                "semanticTokensProvider": {"full": true, "legend": {"tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS}},
            },
        })
    }

    fn lines<'d>(&self, opened: &Opened<'d>) -> Lines<'d> {
        Lines::new(opened.draft.text(), self.encoding)
    }

    fn range(&self, span: &Span) -> Range {
        Lines::new(span.file_text(), self.encoding).range(span.range())
    }

    fn location(&self, opened: &Opened, span: &Span) -> Option<Value> {
        Some(json!({"uri": opened.uri_of(Path::new(span.file()))?, "range": self.range(span)}))
    }

    /// `text` as Markdown if the client supports that, and else as plain text. `formats` is the JSON pointer to the
    /// list of markup kinds among the client's capabilities.
    fn markup(&self, formats: &str, text: &str) -> Value {
        let kinds = self.capabilities.pointer(formats).and_then(Value::as_array);
        let has_markdown = kinds.is_some_and(|kinds| kinds.contains(&json!("markdown")));
        json!({"kind": if has_markdown { "markdown" } else { "plaintext" }, "value": text})
    }

    pub fn diagnostics(&self, opened: &Opened) -> Vec<Value> {
        opened
            .draft
            .diagnostics()
            .take(MAX_DIAGNOSTICS)
            .map(|(place, found)| self.diagnostic(opened, &place, &found))
            .collect()
    }

    fn diagnostic(&self, opened: &Opened, place: &Span, found: &Diagnostic) -> Value {
        let other_file = found.span().filter(|span| !span.shares_file_with(place));
        let prefix = other_file.map_or(String::new(), |span| format!("in {}: ", span.file()));
        let mut shown = json!({
            "range": self.range(place),
            "severity": match found.severity() {
                Severity::Warning => 2,
                Severity::Limit => 3,
                _ => 1,
            },
            "code": found.code(),
            "source": "cgl",
            "message": format!("{prefix}{}\nhelp: {}", found.message(), found.help()),
        });
        if self.capabilities["publishDiagnostics"]["relatedInformation"] == true {
            let others = found.labels().filter(|(span, _)| *span != place);
            let related = others
                .filter_map(|(span, label)| Some(json!({"location": self.location(opened, span)?, "message": label})));
            shown["relatedInformation"] = related.collect();
        }
        shown
    }

    /// The quick fixes for the diagnostics on the lines of `wanted`, if the client asks for such `kinds`.
    pub fn fixes(&self, opened: &Opened, wanted: Range, kinds: &Value) -> Value {
        let is_wanted = kinds.as_array().is_none_or(|kinds| kinds.iter().any(|kind| kind == "" || kind == "quickfix"));
        let mut actions = Vec::new();
        for (place, found) in opened.draft.diagnostics().take(MAX_DIAGNOSTICS).filter(|_| is_wanted) {
            let Range { start, end } = self.range(&place);
            let is_here = start.line <= wanted.end.line && wanted.start.line <= end.line;
            for fix in found.fixes().iter().filter(|fix| is_here && fix.span().shares_file_with(&place)) {
                actions.push(json!({
                    "title": fix.title(),
                    "kind": "quickfix",
                    "diagnostics": [self.diagnostic(opened, &place, &found)],
                    "edit": {"changes": {opened.uri: [{"range": self.range(fix.span()), "newText": fix.text()}]}},
                }));
            }
        }
        actions.into()
    }

    pub fn hover(&self, opened: &Opened, at: Position) -> Option<Value> {
        let (span, text) = opened.draft.hover(self.lines(opened).offset(at))?;
        Some(json!({"contents": self.markup("/hover/contentFormat", &text), "range": self.range(&span)}))
    }

    pub fn definition(&self, opened: &Opened, at: Position) -> Option<Value> {
        self.location(opened, &opened.draft.definition(self.lines(opened).offset(at))?)
    }

    pub fn completion(&self, opened: &Opened, at: Position) -> Option<Value> {
        let (span, suggestions) = opened.draft.suggestions(self.lines(opened).offset(at))?;
        let range = self.range(&span);
        let item = |Suggestion { word, text, kind, description, .. }| {
            let kind = match kind {
                SuggestionKind::Function => 3,
                SuggestionKind::Part => 5,
                SuggestionKind::Game => 9,
                SuggestionKind::Keyword => 14,
                SuggestionKind::Constant => 21,
                SuggestionKind::Symbol => 24,
                _ => 6,
            };
            let mut item = json!({
                "label": if word == text { word.clone() } else { format!("{word} {text}") },
                "kind": kind,
                "filterText": word,
                "textEdit": {"range": range, "newText": text},
            });
            if !description.is_empty() {
                item["documentation"] = self.markup("/completion/completionItem/documentationFormat", &description);
            }
            item
        };
        Some(suggestions.into_iter().map(item).collect())
    }

    /// The edits that format the text, or `None` if it does not parse.
    pub fn formatting(&self, opened: &Opened) -> Option<Value> {
        let old = opened.draft.text();
        let new = opened.draft.formatted(Spelling::AsWritten)?;
        let range = self.lines(opened).range(0..old.len());
        let edit = json!({"range": range, "newText": new.replace('\n', opened.document.line_end)});
        Some((new != old).then_some(edit).into_iter().collect())
    }

    /// The tokens for syntax highlighting. Each is five numbers, and its place is relative to the previous token.
    pub fn semantic_tokens(&self, opened: &Opened) -> Value {
        let lines = self.lines(opened);
        let mut previous = (0, 0);
        let token = |(span, class): (Span, Class)| {
            let (name, modifiers) = match class {
                Class::Keyword => ("keyword", 0),
                Class::Comment => ("comment", 0),
                Class::String => ("string", 0),
                Class::Number => ("number", 0),
                Class::Operator => ("operator", 0),
                Class::Constant => ("variable", 1),
                Class::Parameter => ("parameter", 1),
                Class::Function => ("function", 0),
                Class::Builtin => ("function", 2),
                Class::Game => ("type", 0),
                Class::Part => ("property", 0),
                _ => ("variable", 0),
            };
            let start = span.range().start;
            let (line, line_start) = lines.line(start);
            let (last_line, last_start) = std::mem::replace(&mut previous, (line, start));
            let gap = self.encoding.measure(&span.file_text()[line_start.max(last_start)..start]);
            let kind = TOKEN_TYPES.iter().position(|&own| own == name).expect("it is in the legend");
            [line - last_line, gap, self.encoding.measure(span.text()), kind, modifiers]
        };
        json!({"data": opened.draft.classes().into_iter().flat_map(token).collect::<Vec<_>>()})
    }
}
