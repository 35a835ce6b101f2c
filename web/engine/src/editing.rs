//! Answers the editor from a [`Draft`], as the language server does. Offsets count UTF-16 units, as JavaScript's do.

use cgl::{Diagnostic, Draft, Severity, Span, Spelling};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::host::{Files, limits};

/// The time and the memory after which a draft leaves the file's constants unknown, as in the language server.
const SECONDS: f64 = 0.4;
const BYTES: usize = 256 << 20;

#[derive(Deserialize)]
pub struct Request {
    files: Files,
    game: String,
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize)]
#[serde(tag = "question", rename_all = "camelCase")]
enum Question {
    Check,
    Hover { offset: usize },
    Complete { offset: usize },
    Format,
}

/// For each UTF-16 unit of a text and for its end, the offset of its character's first byte.
struct Offsets(Vec<usize>);

impl Offsets {
    fn new(text: &str) -> Offsets {
        let units = text.char_indices().flat_map(|(at, letter)| std::iter::repeat_n(at, letter.len_utf16()));
        Offsets(units.chain([text.len()]).collect())
    }

    fn byte(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    fn range(&self, span: &Span) -> [usize; 2] {
        [span.range().start, span.range().end].map(|byte| self.0.partition_point(|&at| at < byte))
    }
}

pub fn answer(request: &Request) -> Value {
    let draft = Draft::new(&request.game, &limits(&request.files, BYTES, Some(SECONDS)));
    let offsets = Offsets::new(draft.text());
    match request.question {
        Question::Check => {
            let class = |(span, class)| json!([offsets.range(&span), format!("{class:?}").to_lowercase()]);
            json!({
                "classes": draft.classes().into_iter().map(class).collect::<Vec<_>>(),
                "problems": draft.diagnostics().map(|(place, found)| problem(&place, &found, &offsets)).collect::<Vec<_>>(),
                "params": draft.params().collect::<Vec<_>>(),
            })
        }
        Question::Hover { offset } => {
            json!(
                draft
                    .hover(offsets.byte(offset))
                    .map(|(span, text)| json!({"range": offsets.range(&span), "text": text}))
            )
        }
        Question::Complete { offset } => json!(draft.suggestions(offsets.byte(offset)).map(|(span, words)| {
            let words = words
                .into_iter()
                .map(|it| json!([it.word, it.text, format!("{:?}", it.kind).to_lowercase(), it.description]));
            json!({"range": offsets.range(&span), "words": words.collect::<Vec<_>>()})
        })),
        Question::Format => json!(draft.formatted(Spelling::AsWritten)),
    }
}

fn problem(place: &Span, found: &Diagnostic, offsets: &Offsets) -> Value {
    let own = found.fixes().iter().filter(|fix| fix.span().shares_file_with(place));
    let fixes = own.map(|fix| json!({"title": fix.title(), "range": offsets.range(fix.span()), "text": fix.text()}));
    json!({
        "range": offsets.range(place),
        "isError": found.severity() == Severity::Error,
        "message": found.message(),
        "help": found.help(),
        "fixes": fixes.collect::<Vec<_>>(),
    })
}
