//! Standard input as a stream that never keeps its reader waiting for long.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const READ_TIMEOUT: Duration = Duration::from_millis(50);

/// Standard input, which a thread of its own reads. A read that gets no data within [`READ_TIMEOUT`] fails with
/// [`io::ErrorKind::Interrupted`].
pub struct Stream {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Stream {
    pub fn open() -> io::Result<Stream> {
        let (sender, chunks) = mpsc::sync_channel(2);
        let next = || {
            let mut chunk = vec![0; 1 << 16];
            let length = io::stdin().read(&mut chunk)?;
            chunk.truncate(length);
            Ok(chunk)
        };
        let chunks_read = std::iter::repeat_with(next)
            .take_while(|chunk: &io::Result<Vec<u8>>| !chunk.as_ref().is_ok_and(Vec::is_empty));
        thread::Builder::new().spawn(move || chunks_read.into_iter().try_for_each(|chunk| sender.send(chunk)))?;
        Ok(Stream { chunks, current: Cursor::default() })
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.current.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            match self.chunks.recv_timeout(READ_TIMEOUT) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::Interrupted.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
    }
}
