//! Reads and checks a file and the files that it uses, each only once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::declare;
use super::tree::Module;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::base::encoding::Decoded;
use crate::base::files::{locate, read_text};
use crate::base::library;
use crate::base::source::{Sources, Span};
use crate::base::words::nearest;
use crate::syntax;

const MAX_USE_DEPTH: usize = 200;
/// The most memory that parsing takes for each character of code, measured on a file that is one long sum.
const BYTES_PER_CHARACTER: usize = 300;

pub struct Files<'a> {
    budget: &'a Budget,
    pub(super) sources: &'a mut Sources,
    pub(super) diagnostics: &'a mut Vec<Diagnostic>,
    /// The files being checked, outermost first: each one's identity and path.
    open: Vec<(PathBuf, PathBuf)>,
    /// The files already checked, by identity. A file with an error has `None`.
    done: HashMap<PathBuf, Option<Arc<Module>>>,
    /// The module of the outermost file if that file has an error, kept for [`Files::draft`].
    faulty: Option<Arc<Module>>,
}

impl<'a> Files<'a> {
    pub fn new(budget: &'a Budget, sources: &'a mut Sources, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self { budget, sources, diagnostics, open: Vec::new(), done: HashMap::new(), faulty: None }
    }

    /// The checked module of the file at `path`, or `None` after reporting an error.
    pub fn load(mut self, path: &Path) -> Option<Arc<Module>> {
        self.open_file(path, None)
    }

    /// As much as could be checked of the file at `path`, for an editor, or `None` if the file cannot be read.
    pub fn draft(mut self, path: &Path) -> Option<Arc<Module>> {
        self.open_file(path, None).or(self.faulty)
    }

    /// The module that a `use` in the current file names, or `None` if that file is unreadable or has an error.
    pub(super) fn follow(&mut self, relative: &str, span: Span) -> Option<Arc<Module>> {
        let (_, user) = self.open.last().expect("a `use` stands in an open file");
        let path = user.parent().unwrap_or(Path::new("")).join(relative);
        let path = locate(self.budget.host(), &path, Path::new(relative));
        with_stack(|| self.open_file(&path, Some(span)))
    }

    fn open_file(&mut self, path: &Path, used_at: Option<Span>) -> Option<Arc<Module>> {
        let identity = self.budget.host().identity(path);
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
        let file = self.sources.add_file(path, &text);
        let before = self.diagnostics.len();
        let tree = syntax::parse_file(self.sources, file, self.diagnostics);
        self.open.push((identity.clone(), path.to_path_buf()));
        let (module, is_sound) = declare::module(&tree, file, self);
        let module = Arc::new(module);
        self.faulty = (!is_sound && used_at.is_none()).then(|| module.clone());
        let module = is_sound.then_some(module);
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
            return Err(Diagnostic::error(Code::UseCycle, format!("a file may not use itself: {}", names.join(" → ")))
                .help("remove one `use` of the cycle; a game can be built only from other, simpler games"));
        }
        if self.open.len() > MAX_USE_DEPTH {
            return Err(Diagnostic::error(Code::TooDeep, format!("`use` may nest at most {MAX_USE_DEPTH} files deep"))
                .help("use the innermost games directly"));
        }
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<Decoded> {
        let decoded = read_text(self.budget.host(), path)
            .map_err(|error| if error.help.is_empty() { error.help(self.advice(path)) } else { error })?;
        let code = decoded.text.lines().flat_map(|line| line.bytes().take_while(|&byte| byte != b'#'));
        self.budget.reserve(BYTES_PER_CHARACTER * code.filter(|byte| !byte.is_ascii_whitespace()).count())?;
        Ok(decoded)
    }

    /// The help text for a file that cannot be read.
    fn advice(&self, path: &Path) -> String {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let whole = path.with_added_extension("game");
        let bundled = nearest(&name, library::GAMES.iter().map(|game| game.0));
        match (bundled, self.open.is_empty()) {
            _ if self.budget.host().is_file(&whole) => format!("did you mean `{}`?", whole.display()),
            (Some(name), true) => format!("for the bundled game, write `{name}`"),
            (Some(name), false) => format!(
                "the path is relative to the file that has the `use`; for the bundled game, write `use \"{name}\"`"
            ),
            (None, true) => {
                "give the path of a `.game` file, a name from `cgl list`, or `-` for standard input".to_owned()
            }
            (None, false) => "the path is relative to the file that has the `use`".to_owned(),
        }
    }
}
