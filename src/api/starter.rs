//! `new`: the text of a game to start from, which is either a template or a copy of another game.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::notes::Notes;
use super::report::{Content, reports};
use super::{Error, Format, Host, Limits, Rules};
use crate::base::files::locate;
use crate::base::library;
use crate::editor::starter;

/// The text of a new `.game` file, which is written as [`Format::Text`].
pub struct Starter {
    text: String,
    notes: Notes,
}

impl Starter {
    /// A small game that runs, named after the file that it is meant for.
    pub fn new(file: &Path) -> Starter {
        Starter { text: starter::fresh(&name_for(file)), notes: Notes::default() }
    }

    /// A copy of the game `from`, to be saved as `file`. Its `use` paths are rewritten so that they work from there.
    pub fn copy(from: &Rules, file: &Path, limits: &Limits) -> Result<Starter, Error> {
        let sources = &from.notes.sources;
        let original = from.module.board_span().file;
        let mut notes = Notes { sources: sources.clone(), ..Notes::default() };
        notes.need(starter::check_copy(sources, original))?;
        let folder = from.path.with_file_name("");
        let text = starter::copy(sources, original, &name_for(file), &|used| {
            relocated_use(limits.budget.host(), &folder, used, file)
        });
        Ok(Starter { text, notes })
    }

    /// The text of the new file.
    pub fn text(&self) -> &str {
        &self.text
    }
}

fn name_for(file: &Path) -> String {
    starter::identifier(&file.file_stem().unwrap_or_default().to_string_lossy())
}

/// The path by which the file `user` can use what a file in `folder` calls `used`.
fn relocated_use(host: &dyn Host, folder: &Path, used: &str, user: &Path) -> String {
    let target = locate(host, &folder.join(used), Path::new(used));
    if library::text(&target).is_some() {
        return target.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    let [target, home] = [&target, &Path::new(".").join(user).with_file_name("")].map(|path| host.identity(path));
    let shared = target.components().zip(home.components()).take_while(|(a, b)| a == b).count();
    let up = home.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared)).collect::<PathBuf>().to_string_lossy().into_owned()
}

impl Content for Starter {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.text.as_bytes())
    }
}

reports!(Starter);
