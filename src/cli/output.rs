//! Writes a file so that it has either all of its old contents or all of its new.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use cgl::Error;
use tempfile::NamedTempFile;

/// A longer chain of symbolic links is a loop, which the system then reports.
const MAX_LINKS: usize = 64;

/// What is at a path, once links are followed.
enum Target {
    /// A file, with its permissions, or nothing yet.
    File(PathBuf, Option<Permissions>),
    /// A pipe or a device, which has no contents to lose, and must not be replaced by a file.
    Stream,
}

/// Atomically replaces the file at `path` by what `write` writes. A symbolic link to a file is followed, and the file
/// keeps its permissions. A pipe or a device is written to directly.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let replaced = target(path).and_then(|target| {
        let Target::File(target, permissions) = target else { return fill(&File::create(path)?, write) };
        let new = write_temporary(&target, write)?;
        permissions.map_or(Ok(()), |permissions| new.as_file().set_permissions(permissions))?;
        new.persist(target).map(drop).map_err(|failure| failure.error)
    });
    replaced.map_err(|error| failure(path, &error))
}

/// Writes a new file, and fails if one is already at `path`.
pub fn create(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let written =
        write_temporary(path, write).and_then(|new| new.persist_noclobber(path).map_err(|failure| failure.error));
    written.map(drop).map_err(|error| failure(path, &error))
}

/// Fails if [`replace`] could not write there, so that no work is done in vain. It tries with a file of one byte.
pub fn check_place(path: &Path) -> Result<(), Error> {
    let tried = target(path).and_then(|target| match target {
        Target::File(target, _) => temporary_beside(&target)?.write_all(b"\n"),
        Target::Stream => Ok(()),
    });
    tried.map_err(|error| failure(path, &error))
}

fn target(path: &Path) -> io::Result<Target> {
    // A link to a file that is not there yet has no canonical path, so it is followed by hand.
    let linked = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let last_link = || std::iter::successors(Some(path.to_path_buf()), linked).take(MAX_LINKS).last();
    let target = path.canonicalize().ok().or_else(last_link).expect("the path itself comes first");
    match fs::metadata(&target) {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(Target::Stream),
        Ok(old) if old.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(old) => Ok(Target::File(target, Some(old.permissions()))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Target::File(target, None)),
        Err(error) => Err(error),
    }
}

/// An empty temporary file in the folder of `path`, which is removed again unless it is persisted.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    builder.prefix(".cgl-").tempfile_in(folder.unwrap_or(Path::new(".")))
}

/// A temporary file in the folder of `path`, filled by `write` and synced to the disk.
fn write_temporary(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let new = temporary_beside(path)?;
    fill(new.as_file(), write)?;
    new.as_file().sync_all().map(|()| new)
}

fn fill(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::new(file);
    write(&mut buffered).and_then(|()| buffered.flush())
}

fn failure(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        io::ErrorKind::AlreadyExists => "it exists already".to_owned(),
        io::ErrorKind::StorageFull => "the disk is full".to_owned(),
        kind => kind.to_string(),
    };
    let help = "nothing was changed; choose another place, or mend that and try again";
    Error::write_failed(format!("cannot write `{}`: {cause}", path.display()), help)
}
