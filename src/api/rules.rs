//! A checked file, and the ways to read one and to bind its parameters.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::notes::Notes;
use super::{Diagnostic, Disk, Error, Game, Host, Limits, Settings};
use crate::base::diagnostic::{self, Code};
use crate::base::files::{locate, read_text};
use crate::base::host::NoFiles;
use crate::base::library;
use crate::check::Type;
use crate::check::tree::Module;
use crate::input::Setup;

/// A checked `.game` file, whose parameters are not yet bound.
#[derive(Clone)]
pub struct Rules {
    pub(super) module: Arc<Module>,
    pub(super) path: PathBuf,
    pub(super) notes: Notes,
}

/// A host that has a single file, called [`ONE_TEXT`].
struct OneText(String);

const ONE_TEXT: &str = "<text>";

impl Host for OneText {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if self.is_file(path) { Ok(Box::new(self.0.as_bytes())) } else { NoFiles.open(path) }
    }

    fn is_file(&self, path: &Path) -> bool {
        path == Path::new(ONE_TEXT)
    }
}

impl Rules {
    /// Checks the text of a game. It reads no file, so a `use` must name a bundled game.
    pub fn parse(text: &str) -> Result<Rules, Error> {
        Rules::read(ONE_TEXT.into(), Notes::default(), &Limits::new().with_host(Arc::new(OneText(text.to_owned()))))
    }

    /// Reads and checks a file on the disk, and the files that it uses.
    pub fn open(path: impl AsRef<Path>) -> Result<Rules, Error> {
        Rules::read(path.as_ref().into(), Notes::default(), &Limits::new().with_host(Arc::new(Disk)))
    }

    /// One of the games that `cgl list` shows, such as `"maya"`.
    pub fn bundled(name: &str) -> Result<Rules, Error> {
        let unknown =
            || Error::unreadable_file(format!("no bundled game is called `{name}`"), "`cgl list` shows their names");
        Rules::read(library::path(Path::new(name)).ok_or_else(unknown)?, Notes::default(), &Limits::new())
    }

    /// Reads and checks a game as the command does: from the files of the [`Host`] of `limits`, or else from the
    /// bundled games.
    pub fn load(game: impl AsRef<Path>, limits: &Limits) -> Result<Rules, Error> {
        let game = game.as_ref();
        let host = limits.budget.host();
        let path = locate(host, game, game);
        let own = game.with_added_extension("game");
        let differs = |bundled| host.is_file(&own) && read_text(host, &own).is_ok_and(|own| own.text != bundled);
        let mut notes = Notes::default();
        if library::text(&path).is_some_and(differs) {
            let message = format!("this is the bundled game, and not the file `{}` here", own.display());
            let warning = diagnostic::Diagnostic::warning(Code::BundledGame, message);
            notes.diagnostics.push(warning.help(format!("for the file, write `{}`", own.display())));
        }
        Rules::read(path, notes, limits)
    }

    fn read(path: PathBuf, mut notes: Notes, limits: &Limits) -> Result<Rules, Error> {
        let module = notes.read(&limits.budget, |reader| reader.module(&path))?;
        notes.tidy();
        Ok(Rules { module, path, notes })
    }

    /// The name after `game`.
    pub fn name(&self) -> &str {
        &self.module.name
    }

    /// The names of the parameters, in file order.
    pub fn params(&self) -> impl Iterator<Item = &str> {
        self.module.params().map(|(_, param)| param.name.as_str())
    }

    /// Whether the file has a text parameter of this name. Such a parameter takes its value verbatim, and not as an
    /// expression.
    pub fn takes_text(&self, param: &str) -> bool {
        self.module.params().any(|(_, own)| own.name == param && own.of_type == Type::Text)
    }

    /// Whether the moves depend on a parameter only through the board and `adjacent`, which joins two stones in both
    /// directions. It is then enough to give each edge of a graph once.
    pub fn reads_only_adjacency(&self, param: &str) -> bool {
        self.module.adjacent.is_some() && self.module.param_named(param).is_ok_and(|own| !self.module.rule_reads(own))
    }

    /// The warnings about the file. Every report on the game repeats them.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.notes.public_diagnostics()
    }

    /// Binds the parameters, to give a game. `params` replaces some defaults, each by an expression as for `-p`.
    pub fn bind(&self, params: &[(&str, &str)], limits: &Limits) -> Result<Game, Error> {
        let assign = |settings: Settings, (name, text): &(&str, &str)| settings.assignment(format!("{name}={text}"));
        self.bind_with(&params.iter().fold(Settings::new(), assign), limits)
    }

    /// Binds the parameters, to give a game. `settings` may replace parameters, the start and the engine.
    pub fn bind_with(&self, settings: &Settings, limits: &Limits) -> Result<Game, Error> {
        let (setup, notes) = self.set_up(settings.flagged("-p"), "--at", settings, limits)?;
        Game::new(&setup, notes, settings, limits)
    }

    /// Binds two games that are to be compared.
    ///
    /// Each parameter in `both` goes to the games that declare it, and the start in `both` goes to the first game. The
    /// parameters and the start in `second_only` go to the second game. Both games use the engine in `both`.
    pub fn bind_pair(
        &self,
        second: &Rules,
        both: &Settings,
        second_only: &Settings,
        limits: &Limits,
    ) -> Result<[Game; 2], Error> {
        let declares = |rules: &Rules, text: &str| {
            text.split_once('=').is_some_and(|(name, _)| rules.module.param_named(name.trim()).is_ok())
        };
        // A parameter that neither game declares goes to both, so that each error lists that game's parameters.
        let share =
            |own, other| both.flagged("-p").filter(move |(_, text)| declares(own, text) || !declares(other, text));
        let setups = [
            self.set_up(share(self, second), "--at", both, limits),
            second.set_up(share(second, self).chain(second_only.flagged("-P")), "--at2", second_only, limits),
        ];
        match setups.map(|setup| setup.and_then(|(setup, notes)| Game::new(&setup, notes, both, limits))) {
            [Ok(first), Ok(second)] => Ok([first, second]),
            [Err(first), Err(second)] => Err(first.and(&second)),
            [Err(error), _] | [_, Err(error)] => Err(error),
        }
    }

    /// Reads and checks the assignments, and the start in `settings`. Each comes with the flag by which messages name
    /// it.
    fn set_up<'t>(
        &self,
        assignments: impl Iterator<Item = (&'static str, &'t String)>,
        start_flag: &str,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<(Setup, Notes), Error> {
        let mut notes = self.notes.clone();
        let start = settings.start.as_deref().map(|text| (start_flag, text));
        let assignments = assignments.map(|(flag, text)| (flag as &str, text));
        let setup = notes.read(&limits.budget, |reader| reader.setup(&self.module, assignments, start))?;
        Ok((setup, notes))
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Rules").field(&self.module.name).finish()
    }
}
