//! The work that writes files: pictures, `new`, `fmt` and checkpoints.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cgl::{Checkpoint, Error, Format, FormatOptions, Formatting, Limits, Report, Rules, Saved, Starter};

use super::output;
use super::terminal::{STANDARD_INPUT, path_for};

/// The endings that a file's name may have, each with the format that it stands for.
pub type Endings = &'static [(&'static str, Format)];

pub const GRAPHS: Endings = &[("svg", Format::Svg), ("tex", Format::Tikz), ("dot", Format::Dot), ("gv", Format::Dot)];
pub const PLOTS: Endings = &[("svg", Format::Svg), ("png", Format::Png), ("tex", Format::Tikz)];
pub const PAGES: Endings = &[("html", Format::Html), ("htm", Format::Html)];

/// The format that a file's name asks for. It fails if the file could not be written, so that no work is done in vain.
pub fn format_for(file: &Path, endings: Endings) -> Result<Format, Error> {
    let format = format_of(file, endings)?;
    output::check_place(file).map(|()| format)
}

/// Replaces a file by a report, unless that is an error with nothing to write.
pub fn save(contents: &dyn Report, format: Format, file: &Path) -> Saved {
    Saved::new(contents, format, file, || output::replace(file, |out| contents.write(format, out)))
}

/// Writes a new game to start from, or a copy of the game `from`.
pub fn create(name: &Path, from: Option<&Path>, limits: &Limits) -> Result<Saved, Error> {
    if name.file_name().is_none() || path_for(name) != name {
        return Err(Error::usage(
            format!("`{}` is no name for a game", name.display()),
            "write a name such as `my_game`",
        ));
    }
    let file = if is_game(name) { name.to_path_buf() } else { name.with_added_extension("game") };
    let starter = match from {
        Some(from) => Starter::copy(&Rules::load(path_for(from), limits)?, &file, limits)?,
        None => Starter::new(&file),
    };
    Ok(Saved::new(&starter, Format::Text, &file, || output::create(&file, |out| starter.write(Format::Text, out))))
}

/// Formats some games, and the games in some folders. Without a path it takes the current folder.
pub fn format(paths: &[PathBuf], options: FormatOptions, limits: &Limits) -> Result<Formatting, Error> {
    let mut formatting = Formatting::new(options)?;
    let here = [PathBuf::from(".")];
    for path in if paths.is_empty() { &here[..] } else { paths } {
        for file in game_files(path).inspect_err(|error| formatting.add_error(error)).unwrap_or_default() {
            if file == Path::new(STANDARD_INPUT) {
                formatting.print(&file, limits);
            } else {
                formatting.rewrite(&file, limits, |bytes| output::replace(&file, |out| out.write_all(bytes)));
            }
        }
    }
    Ok(formatting)
}

/// The checkpoint at `path`, where there need not be a file yet. It fails if the file could not be replaced, so that no
/// work is done in vain.
pub fn checkpoint(path: &Path, interval: Option<Duration>) -> Result<Checkpoint, Error> {
    let unreadable = |cause: String| {
        Error::unreadable_file(format!("cannot read the checkpoint `{}`: {cause}", path.display()), "name another file")
    };
    output::check_place(path)?;
    let earlier = match path.is_file() {
        true => Some(fs::read(path).map_err(|error| unreadable(error.to_string()))?),
        false if path.exists() => return Err(unreadable("it is no ordinary file".to_owned())),
        false => None,
    };
    let own = path.to_path_buf();
    let save = move |bytes: &[u8]| output::replace(&own, |out| out.write_all(bytes));
    Ok(interval.into_iter().fold(Checkpoint::new(path.display().to_string(), earlier, save), Checkpoint::every))
}

fn is_game(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "game")
}

fn format_of(file: &Path, endings: Endings) -> Result<Format, Error> {
    let own = endings.iter().find(|(ending, _)| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)));
    own.map(|&(_, format)| format).ok_or_else(|| {
        let endings: Vec<String> = endings.iter().map(|(ending, _)| format!("`.{ending}`")).collect();
        let message = format!("the name `{}` does not say which kind of file to write", file.display());
        Error::usage(message, format!("end it in {}", endings.join(" or ")))
    })
}

/// The file at `path`, or the games in that folder.
fn game_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path_for(path).to_path_buf()]);
    }
    let failure = |cause: String| {
        let message = format!("cannot format the folder `{}`: {cause}", path.display());
        Error::unreadable_file(message, "give the paths of some `.game` files")
    };
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut files = entries.map_err(|error| failure(error.kind().to_string()))?;
    files.retain(|file| is_game(file) && file.is_file());
    files.sort();
    if files.is_empty() { Err(failure("it has no `.game` file".to_owned())) } else { Ok(files) }
}
