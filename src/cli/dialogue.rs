//! `play`: hands the lines of standard input to a match.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use cgl::{Format, MatchOptions};

use super::session::Session;

/// The longest line that is read, in bytes. A longer line is discarded, and answered as one that is not a move.
const MAX_LINE: u64 = 1 << 16;

impl Session<'_> {
    pub fn play(&mut self, game: &Path, options: MatchOptions) -> io::Result<u8> {
        let options = options.colour(self.format() == Format::ColouredText);
        let mut dialogue = match self.game(game).and_then(|game| game.play(options, &self.limits)) {
            Ok(dialogue) => dialogue,
            Err(error) => return self.show(&error),
        };
        self.terminal.hide_progress();
        dialogue.begin(self.out, &self.limits)?;
        while !dialogue.is_over() {
            let Some(line) = self.read_line()? else { break };
            // The time that the person took does not count.
            dialogue.answer(&line, self.out, &self.limits.restarted())?;
        }
        self.end(&dialogue, Ok(()))
    }

    /// The next line, or `None` at the end of the input.
    fn read_line(&mut self) -> io::Result<Option<String>> {
        write!(self.out, "Your move> ").and_then(|()| self.out.flush())?;
        let mut input = io::stdin().lock();
        let mut bytes = Vec::new();
        // A failed read counts as the end of the input.
        let length =
            self.terminal.while_waiting(|| input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)).unwrap_or(0);
        if length as u64 == MAX_LINE && !bytes.ends_with(b"\n") {
            self.terminal.while_waiting(|| input.skip_until(b'\n')).ok();
            bytes = "…".into();
        }
        let line = String::from_utf8_lossy(&bytes).into_owned();
        // A terminal has shown what was typed. Otherwise it is written here, so that the dialogue can be read.
        if !input.is_terminal() || length == 0 {
            writeln!(self.out, "{}", line.trim().replace(|c: char| c.is_control() && c != '\t', "?"))?;
        }
        Ok((length > 0).then_some(line))
    }
}
