//! Editor support for a game file that is still being written: diagnostics, hovers, go-to-definition, completion and
//! syntax colours, and the text of a new file.
//!
//! A [`Draft`] parses and checks as much of the file as it can, errors or not, and answers questions from the tokens
//! and the checked declarations. It explores no position. Places are byte offsets, and no editor protocol is known
//! here: the language server and the playground each translate to their own.

mod completion;
mod hover;
mod names;
pub mod starter;

use std::path::Path;
use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Severity, tidy};
use crate::base::source::{FileId, Sources, Span};
use crate::check::Files;
use crate::check::tree::{Kind, Module};
use crate::eval::Scheme;

pub use completion::{Suggestion, SuggestionKind};
pub use names::Class;

/// A file as far as it could be checked. No position is explored, so no claim is tested.
pub struct Draft {
    pub sources: Sources,
    pub file: FileId,
    pub diagnostics: Vec<Diagnostic>,
    module: Arc<Module>,
    /// The game with its default parameters, or `None` if the file has an error or its constants could not be
    /// evaluated.
    scheme: Option<Scheme>,
}

impl Draft {
    pub fn new(path: &Path, budget: &Budget) -> Draft {
        let mut sources = Sources::default();
        let mut diagnostics = Vec::new();
        let module = Files::new(budget, &mut sources, &mut diagnostics).draft(path);
        let first = sources.all().next().map(|(file, _)| file);
        let file = first.unwrap_or_else(|| sources.add("", ""));
        let scheme = module.clone().filter(|_| !diagnostics.iter().any(Diagnostic::is_failure));
        let scheme = scheme
            .and_then(|module| Scheme::bind(module, &[], budget).map_err(|errors| diagnostics.extend(errors)).ok());
        for limit in diagnostics.iter_mut().filter(|found| found.severity == Severity::Limit) {
            *limit = Diagnostic::new(
                Severity::Limit,
                Code::NotEvaluated,
                "this file is too much work to check in full while you type",
            )
            .help("`cgl check` takes as long as it needs");
        }
        tidy(&mut diagnostics);
        Draft { sources, file, diagnostics, module: module.unwrap_or_default(), scheme }
    }

    /// The span in this file at which a diagnostic is shown. One about a file that is imported is shown at a `use`.
    pub fn place_of(&self, found: &Diagnostic) -> Span {
        let own = found.labels.iter().map(|label| label.0).find(|span| span.file == self.file);
        own.or_else(|| self.use_of(&self.sources.file(found.span()?.file).name)).unwrap_or(Span::new(self.file, 0, 0))
    }

    /// The path in the `use` that names `file`, or else in the first `use`. `None` if this file has no `use`.
    fn use_of(&self, file: &str) -> Option<Span> {
        let (tokens, _) = self.tokens();
        let mut paths = tokens.windows(2).filter(|pair| pair[0].text == "use").map(|pair| pair[1]);
        paths.clone().find(|path| file.ends_with(path.text.trim_matches('"'))).or(paths.next()).map(|path| path.span)
    }

    /// The name of each parameter, with its default on one line. The lines of a text are joined by `|`.
    pub fn params(&self) -> impl Iterator<Item = (&str, String)> {
        self.module.params().map(|(_, param)| {
            let (text, separator) = match &param.body.expr.kind {
                Kind::Text(text) => (&**text, "|"),
                _ => (self.sources.text(param.body.expr.span), " "),
            };
            let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
            (param.name.as_str(), lines.join(separator))
        })
    }

    pub fn text(&self) -> &str {
        &self.sources.file(self.file).text
    }
}
