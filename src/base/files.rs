//! Finds and reads a file, among the host's or the bundled games.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::diagnostic::{Code, Diagnostic, Result};
use super::encoding::{Decoded, not_text};
use super::host::Host;
use super::library;

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// Where to read a game from: `path`, or the bundled game called `name` if there is one and `path` is not a file.
pub fn locate(host: &dyn Host, path: &Path, name: &Path) -> PathBuf {
    library::path(name).filter(|_| !host.is_file(path)).unwrap_or(path.to_path_buf())
}

pub fn read_text(host: &dyn Host, path: &Path) -> Result<Decoded> {
    Decoded::new(&read_bytes(host, path)?).ok_or_else(|| not_text(path))
}

/// The contents of a bundled game or of one of the host's files. It fails past [`MAX_FILE_BYTES`].
pub fn read_bytes(host: &dyn Host, path: &Path) -> Result<Vec<u8>> {
    if let Some(text) = library::text(path) {
        return Ok(text.into());
    }
    let name = path.display();
    let mut bytes = Vec::new();
    host.open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Diagnostic::error(Code::FileTooLarge, format!("`{name}` is larger than the limit of 4 MiB"))
            .help("describe large sets by a formula, as in `{(i, i + 1) for i in 1..n}`"));
    }
    Ok(bytes)
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    let cause = match error.kind() {
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        ErrorKind::NotFound => "there is no such file".to_owned(),
        ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(Code::UnreadableFile, format!("cannot read `{}`: {cause}", path.display()))
}
