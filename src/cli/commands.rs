//! Turns each command's flags into a call of the library.

use std::io;
use std::path::{Path, PathBuf};

use cgl::{
    AnalyzeOptions, Catalogue, Check, CheckOptions, CompareOptions, Comparison, Error, Evaluation, Format,
    FormatOptions, Game, GraphOptions, GuessOptions, Limits, MatchOptions, Play, Player, PlotOptions, Question,
    QuotientOptions, ReduceOptions, Report, Rules, SequenceOptions, SolveOptions, Spelling, SweepOptions, TableOptions,
    Value,
};

use super::arguments::Command;
use super::files::{self, Endings, GRAPHS, PAGES, PLOTS};
use super::flags::{Drawing, Pair, PlayerName, Plotting};
use super::session::{Session, as_report, settings};

impl Session<'_> {
    /// Runs a command, writes its result, and gives the exit status.
    pub fn dispatch(&mut self, command: &Command) -> io::Result<u8> {
        let scope = self.scope();
        match command {
            Command::Analyze { target, no_claims, auditing } => {
                let options = AnalyzeOptions::new().scope(scope).claims(!no_claims).cycles(true).partizan(true);
                self.ask(&target.game, |game, limits| game.analyze(options.audit(auditing.audit), limits))
            }
            Command::Check { games, no_claims, auditing, .. } => {
                self.check(games, CheckOptions::new().scope(scope).claims(!no_claims).audit(auditing.audit))
            }
            Command::Table { target, filter, genus, columns, split, auditing } => {
                let options = TableOptions::new().scope(scope).filter(filter.clone()).genus(*genus);
                let options = options.columns(columns.clone()).split(*split).audit(auditing.audit);
                self.ask(&target.game, |game, limits| game.table(options, limits))
            }
            Command::Moves { target } => self.ask(&target.game, |game, limits| game.moves(limits)),
            Command::Eval { first, second: Some(expression), .. } => {
                self.ask(first, |game, limits| game.eval(expression, limits))
            }
            Command::Eval { first, second: None, .. } => self.calculate(&first.to_string_lossy()),
            Command::Explain { target, to: Some(to) } => {
                self.ask(&target.game, |game, limits| game.explain(Value::expression(to), limits))
            }
            Command::Explain { target, to: None } => self.ask(&target.game, |game, limits| game.plan(scope, limits)),
            Command::Play { target, misere, second, player } => {
                let player = if *player == PlayerName::Left { Player::Left } else { Player::Right };
                self.play(&target.game, MatchOptions::new().play(play(*misere)).second(*second).player(player))
            }
            Command::Solve { target, misere, outcome, family, saving } => {
                let options =
                    SolveOptions::new().play(play(*misere)).only_outcome(*outcome).cycles(true).partizan(true);
                self.long_work(&target.game, SweepOptions::new(), Question::Solve(options), family, saving)
            }
            Command::Sequence { family, auditing, .. } if family.is_given() && auditing.audit.is_some() => self.show(
                &Error::usage("`--audit` is for one game, and not for a family", "audit a row by itself, with `-p`"),
            ),
            Command::Sequence { target, from, to, summary, auditing, family, saving } => {
                let options = SequenceOptions::new().first(*from).last(*to).summary(*summary).audit(auditing.audit);
                self.long_work(&target.game, SweepOptions::new(), Question::Sequence(options), family, saving)
            }
            Command::Quotient { target, max_order, family, saving } => {
                let options = QuotientOptions::new().scope(scope).max_order(*max_order);
                self.long_work(&target.game, SweepOptions::new(), Question::Quotient(options), family, saving)
            }
            Command::Sweep { target, no_claims, family, saving } => {
                let options = SweepOptions::new().scope(scope).claims(!no_claims);
                self.long_work(&target.game, options, Question::Analyze, family, saving)
            }
            Command::Guess { target } => {
                self.ask(&target.game, |game, limits| game.guess(GuessOptions::new().scope(scope), limits))
            }
            Command::Reduce { target, steps } => {
                let options = ReduceOptions::new().scope(scope).steps(*steps);
                self.ask(&target.game, |game, limits| game.reduce(options, limits))
            }
            Command::Compare(pair) => {
                let comparison = self.compare(pair);
                self.show(as_report(&comparison))
            }
            Command::Graph(Drawing { target, output, reduced, step, no_title }) => {
                let options = GraphOptions::new().scope(scope).reduced(*reduced).step(*step).title(!no_title);
                self.draw(&target.game, output, GRAPHS, |game, format, limits| {
                    game.graph(options.large(format == Format::Dot), limits)
                })
            }
            Command::Plot(Plotting { target, output, outcomes, misere, to, mark, slices, no_title }) => {
                let options = PlotOptions::new().scope(scope).outcomes(*outcomes).play(play(*misere)).last(*to);
                let options = options.mark(mark.clone()).slices(slices.clone()).title(!no_title);
                self.draw(&target.game, output, PLOTS, |game, _, limits| game.plot(options, limits))
            }
            Command::Report { target, output, no_claims } => {
                let options = AnalyzeOptions::new().scope(scope).claims(!no_claims);
                self.draw(&target.game, output, PAGES, |game, _, limits| game.page(options, limits))
            }
            Command::List { .. } => self.show(&Catalogue::new()),
            Command::New { name, from, .. } => {
                self.show(as_report(&files::create(name, from.as_deref(), &self.limits)))
            }
            Command::Fmt(flags) => {
                let spelling = match (flags.ascii, flags.unicode) {
                    (true, _) => Spelling::Ascii,
                    (_, true) => Spelling::Unicode,
                    _ => Spelling::AsWritten,
                };
                let options =
                    FormatOptions::new().spelling(spelling).check(flags.check).encoding(flags.encoding.clone());
                self.show(as_report(&files::format(&flags.paths, options, &self.limits)))
            }
        }
    }

    /// Saves in `file` what `make` draws of a game. `endings` are those that the file's name may have.
    fn draw<R: Report>(
        &mut self,
        game: &Path,
        file: &Path,
        endings: Endings,
        make: impl FnOnce(&Game, Format, &Limits) -> Result<R, Error>,
    ) -> io::Result<u8> {
        let saved = files::format_for(file, endings).map(|format| {
            let drawn = self.game(game).and_then(|game| make(&game, format, &self.limits));
            files::save(as_report(&drawn), format, file)
        });
        self.show(as_report(&saved))
    }

    /// `eval` without a game.
    fn calculate(&mut self, expression: &str) -> io::Result<u8> {
        let needs_game = !self.common.params.is_empty() || self.common.at.is_some();
        if needs_game || expression.ends_with(".game") || Rules::bundled(expression).is_ok() {
            let help = "give both, as in `cgl eval nim 'grundy(A)'`";
            return self.show(&Error::usage("the game or the expression is missing", help));
        }
        self.show(as_report(&Evaluation::without_game(expression, &self.limits)))
    }

    fn check(&mut self, games: &[PathBuf], options: CheckOptions) -> io::Result<u8> {
        let mut check = Check::new(options);
        for game in games {
            check.add(&game.display().to_string(), self.game(game).as_ref(), &self.limits);
        }
        self.show(&check)
    }

    fn compare(&self, pair: &Pair) -> Result<Comparison, Error> {
        let first = self.rules(&pair.target.game);
        // Standard input can be read only once, and one file's warnings are wanted only once.
        let second = if pair.second == pair.target.game { first.clone() } else { self.rules(&pair.second) };
        let (first, second) = match (first, second) {
            (Err(first), Err(second)) => return Err(first.and(&second)),
            (first, second) => (first?, second?),
        };
        let second_only = settings(&pair.second_params, pair.at2.as_ref());
        let [first, second] = first.bind_pair(&second, &self.settings(), &second_only, &self.limits)?;
        let options = CompareOptions::new().scope(self.scope()).map(pair.map.clone()).same_moves(pair.same_moves);
        first.compare(&second, options, &self.limits)
    }
}

fn play(misere: bool) -> Play {
    if misere { Play::Misere } else { Play::Normal }
}
