//! Keeps a copy of every file that a game was read from, so that a pickled game opens on a machine without those files.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use cgl::{Disk, Host};

/// More than the library takes of any file, so that it still sees that a file is too large.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// The bytes of each file under its identity, and the identity of each path that has led to one.
pub type Copies = (HashMap<String, Vec<u8>>, HashMap<String, String>);

/// A host that answers from its copies, and otherwise from the disk, if it may read that.
pub struct Files {
    copies: Mutex<Copies>,
    reads_disk: bool,
}

impl Files {
    pub fn new(copies: Copies, reads_disk: bool) -> Files {
        Files { copies: copies.into(), reads_disk }
    }

    /// Those that it was given, and those of all the files that it has read since.
    pub fn copies(&self) -> MutexGuard<'_, Copies> {
        self.copies.lock().expect("nothing panics under this lock")
    }

    fn key(&self, path: &Path) -> String {
        let (contents, identities) = &mut *self.copies();
        let name = path.to_string_lossy().into_owned();
        if self.reads_disk && !contents.contains_key(&name) && !identities.contains_key(&name) {
            identities.insert(name.clone(), Disk.identity(path).to_string_lossy().into_owned());
        }
        identities.get(&name).cloned().unwrap_or(name)
    }

    fn copy_of(&self, path: &Path) -> Option<Vec<u8>> {
        let key = self.key(path);
        self.copies().0.get(&key).cloned()
    }
}

impl Host for Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if let Some(bytes) = self.copy_of(path) {
            return Ok(Box::new(Cursor::new(bytes)));
        }
        if !self.reads_disk {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut bytes = Vec::new();
        Disk.open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        let key = self.key(path);
        self.copies().0.insert(key, bytes.clone());
        Ok(Box::new(Cursor::new(bytes)))
    }

    /// The graphs of a family may be too many to keep.
    fn open_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Disk.open(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.copy_of(path).is_some() || self.reads_disk && Disk.is_file(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.key(path).into()
    }
}
