//! Reads a file and all that it uses, each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::declare;
use super::tree::Module;
use crate::budget::{Budget, with_stack};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::source::{Loader, MAX_FILE_BYTES, Sources, Span};
use crate::syntax;

const MAX_USE_DEPTH: usize = 200;
/// The most memory that parsing takes, measured on a file that is one long sum.
const BYTES_PER_CHARACTER: usize = 300;

pub struct Files<'a> {
    loader: &'a dyn Loader,
    budget: &'a Budget,
    pub(super) sources: &'a mut Sources,
    pub(super) diagnostics: &'a mut Vec<Diagnostic>,
    /// The files being checked, outermost first: each one's identity and path.
    open: Vec<(PathBuf, PathBuf)>,
    done: HashMap<PathBuf, Option<Arc<Module>>>,
}

impl<'a> Files<'a> {
    pub fn new(
        loader: &'a dyn Loader,
        budget: &'a Budget,
        sources: &'a mut Sources,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self { loader, budget, sources, diagnostics, open: Vec::new(), done: HashMap::new() }
    }

    /// Checks the file at `path`. There is no module exactly when an error was reported.
    pub fn load(mut self, path: &Path) -> Option<Arc<Module>> {
        self.open_file(path, None)
    }

    /// Follows a `use` in the file being checked.
    pub(super) fn follow(&mut self, relative: &str, span: Span) -> Option<Arc<Module>> {
        let (_, user) = self.open.last().expect("a `use` stands in an open file");
        let path = user.parent().unwrap_or(Path::new("")).join(relative);
        with_stack(|| self.open_file(&path, Some(span)))
    }

    fn open_file(&mut self, path: &Path, used_at: Option<Span>) -> Option<Arc<Module>> {
        let identity = self.loader.identity(path);
        if let Some(known) = self.done.get(&identity) {
            return known.clone();
        }
        let text = match self.may_open(&identity).and_then(|()| self.read(path)) {
            Ok(text) => text,
            Err(error) => {
                self.diagnostics.push(used_at.into_iter().fold(error, |error, span| error.at(span, "used here")));
                return None;
            }
        };
        let file = self.sources.add(path.display().to_string(), &text);
        let before = self.diagnostics.len();
        let tree = syntax::parse_file(self.sources, file, self.diagnostics);
        self.open.push((identity.clone(), path.to_path_buf()));
        let module = declare::module(&tree, file, self).map(Arc::new);
        self.open.pop();
        if used_at.is_some() {
            // A used file's warnings are for whoever checks that file.
            let found = self.diagnostics.split_off(before);
            self.diagnostics.extend(found.into_iter().filter(|found| found.severity != Severity::Warning));
        }
        self.done.insert(identity, module.clone());
        module
    }

    fn may_open(&self, identity: &Path) -> Result<()> {
        if let Some(first) = self.open.iter().position(|open| open.0 == identity) {
            let round = self.open[first..].iter().chain([&self.open[first]]);
            let names: Vec<String> = round.map(|open| open.1.display().to_string()).collect();
            return Err(Diagnostic::error("use_cycle", format!("a file may not use itself: {}", names.join(" → ")))
                .help("remove one `use` of the cycle; a game can be built only from other, simpler games"));
        }
        if self.open.len() > MAX_USE_DEPTH {
            return Err(Diagnostic::error("too_deep", format!("`use` may nest at most {MAX_USE_DEPTH} files deep"))
                .help("use the innermost games directly"));
        }
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<String> {
        let name = path.display();
        let bytes = self.loader.read(path).map_err(|cause| {
            let help = if self.open.is_empty() {
                "give the path of a `.game` file, or `-` for standard input"
            } else {
                "the path is relative to the file that has the `use`"
            };
            Diagnostic::error("unreadable_file", format!("cannot read `{name}`: {cause}")).help(help)
        })?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Diagnostic::error("file_too_large", format!("`{name}` is larger than the limit of 4 MiB"))
                .help("describe large sets by a formula, as in `{(i, i + 1) for i in 1..n}`"));
        }
        let code = bytes.split(|&byte| byte == b'\n').flat_map(|line| line.iter().take_while(|&&byte| byte != b'#'));
        self.budget.reserve(BYTES_PER_CHARACTER * code.filter(|byte| !byte.is_ascii_whitespace()).count())?;
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            Diagnostic::error("not_utf8", format!("`{name}` is not UTF-8 text: line {line} has a byte that is not"))
                .help("save the file with the encoding UTF-8")
        })
    }
}
