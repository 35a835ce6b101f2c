//! The commands that can serve a family, and keep a checkpoint: `solve`, `sequence`, `quotient` and `sweep`.

use std::io::{self, IsTerminal};
use std::path::Path;

use cgl::{Error, Format, Question, Report, SequenceOptions, SweepOptions};

use super::files;
use super::flags::{Family, Saving};
use super::session::Session;

impl Session<'_> {
    /// Asks the question of one game, or of each game of a family if `family` is given. Only a family uses `options`.
    pub fn long_work(
        &mut self,
        game: &Path,
        options: SweepOptions,
        question: Question,
        family: &Family,
        saving: &Saving,
    ) -> io::Result<u8> {
        let checkpoint = saving.checkpoint.as_deref().map(|path| files::checkpoint(path, saving.checkpoint_every));
        let checkpoint = match checkpoint.transpose() {
            Ok(checkpoint) => checkpoint,
            Err(error) => return self.show(&error),
        };
        match question {
            _ if family.is_given() => self.family(game, family, options.question(question).checkpoint(checkpoint)),
            Question::Solve(options) => {
                self.ask(game, |game, limits| game.solve(options.checkpoint(checkpoint), limits))
            }
            Question::Quotient(options) => {
                self.ask(game, |game, limits| game.quotient(options.checkpoint(checkpoint), limits))
            }
            Question::Sequence(options) => self.sequence(game, options.checkpoint(checkpoint)),
            _ => self
                .show(&Error::usage("`sweep` needs `--over` or `--each`", "write, for example, `--over 'n in 1..10'`")),
        }
    }

    fn sequence(&mut self, game: &Path, options: SequenceOptions) -> io::Result<u8> {
        let mut sequence = match self.game(game).and_then(|game| game.sequence(options, &self.limits)) {
            Ok(sequence) => sequence,
            Err(error) => return self.show(&error),
        };
        if !sequence.supports(self.format()) {
            let message = "a b-file holds integers, but the values of a partizan game are games";
            return self.show(&Error::usage(message, "use `--format csv` or `--format json`"));
        }
        self.terminal.hide_progress();
        let written = sequence.write_within(self.format(), self.out, &self.limits);
        self.end(&sequence, written)
    }

    fn family(&mut self, game: &Path, family: &Family, options: SweepOptions) -> io::Result<u8> {
        let options =
            options.shard(family.shard.unwrap_or((1, 1))).filter(family.filter.clone()).columns(family.columns.clone());
        let sweep = self.rules(game).and_then(|rules| match (&family.over, &family.each) {
            (Some(over), _) => rules.sweep(over, &self.settings(), options, &self.limits),
            (_, each) => {
                rules.sweep_graphs(each.as_deref().unwrap_or_default(), &self.settings(), options, &self.limits)
            }
        });
        let sweep = match sweep {
            Ok(sweep) => sweep,
            Err(error) => return self.show(&error),
        };
        // On a terminal the rows are the progress, and a spinner would write over them.
        if io::stdout().is_terminal() {
            self.terminal.hide_progress();
        }
        let tally = sweep.write(self.format(), self.out, &self.limits)?;
        self.terminal.hide_progress();
        let flushed = self.out.flush();
        // In CSV and LaTeX the tally goes to standard error, so that the output stays a table. A failure to write it
        // does not change the status.
        if matches!(self.format(), Format::Csv | Format::Latex) {
            tally.write(Format::Text, &mut io::stderr()).ok();
        }
        self.end(&tally, flushed)
    }
}
