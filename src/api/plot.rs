//! `plot`: a heat map of two piles, the nim-sequence of one, or a thermograph.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{Error, Format, Game, Limits, Play, Scope};
use crate::analysis::{HeatMap, ScatterPlot, View};
use crate::base::budget::Budget;
use crate::base::diagnostic::{self, Code, Diagnostic};
use crate::base::words::listed;
use crate::check::tree::Body;
use crate::eval::Scheme;
use crate::input::Loaded;
use crate::render::picture::thermograph::thermograph;
use crate::render::picture::{Canvas, Caption, Png, Svg, Tikz, plot};
use crate::solve::{Sequence, Valuer};
use crate::values::Canonical;

options! {
    /// The options of [`Game::plot`].
    PlotOptions {
        /// For two piles: which positions are drawn.
        scope: Scope = Scope::Reachable,
        /// For two piles: which values are shown.
        play: Play = Play::Normal,
        /// For two piles: whether only who wins is shown.
        outcomes: bool = false,
        /// For one pile or heap: the largest size. The default is the size at the start.
        last: Option<u64> = None,
        /// Marks the positions `A` of which this condition is true.
        mark: Option<String> = None,
        /// For more than two piles: a fixed size for each pile but the two that are drawn, written `3=5` or `NAME=5`.
        slices: Vec<String> = Vec::new(),
        /// Whether a heading names the game. In a paper the caption may do that.
        title: bool = true,
    }
}

/// The result of [`Game::plot`], which is written as SVG, PNG or TikZ.
pub struct Plot {
    scheme: Arc<Scheme>,
    subject: Subject,
    options: PlotOptions,
    notes: Notes,
}

enum Subject {
    HeatMap(HeatMap),
    Sequence(Box<Sequence>, ScatterPlot),
    Thermograph(Canonical),
}

impl Game {
    /// Draws a heat map of two piles, or the nim-sequence of one pile or heap. For a partizan game it draws the
    /// thermograph of the start.
    pub fn plot(&self, options: PlotOptions, limits: &Limits) -> Result<Plot, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let budget = &limits.budget;
        let mut notes = self.notes_for(options.scope);
        notes.need(check_options(scheme, &options))?;
        let condition = |text: &String| notes.read(budget, |reader| reader.condition(&scheme.module, "--mark", text));
        let mark = options.mark.as_ref().map(condition).transpose()?;
        if mark.is_some() {
            notes.excuse_unused_names();
        }
        let subject = if scheme.is_partizan() {
            self.compile(&mut notes, budget)
                .and_then(|game| Valuer::new(&game).value(start, budget))
                .map(Subject::Thermograph)
        } else if scheme.has_sequence() {
            let last = self.last_size(options.last, &mut notes)?;
            self.sequence_plot(last, mark.as_ref(), &mut notes, budget)
        } else {
            self.heat_map(&options, mark.as_ref(), &mut notes, budget)
        };
        let subject = notes.need(subject)?;
        notes.conclude(|notes| Plot { scheme: scheme.clone(), subject, options, notes })
    }

    fn sequence_plot(
        &self,
        last: i64,
        mark: Option<&Body>,
        notes: &mut Notes,
        budget: &Budget,
    ) -> diagnostic::Result<Subject> {
        let game = self.compile_whole(last, notes, budget)?;
        let mut sequence = Sequence::new(&game, 0, last, budget);
        sequence.complete(&game, budget)?;
        let mut scatter = ScatterPlot::new(&sequence, budget)?;
        mark.into_iter().try_for_each(|mark| scatter.mark(&game, &sequence, mark, budget))?;
        Ok(Subject::Sequence(sequence.into(), scatter))
    }

    fn heat_map(
        &self,
        options: &PlotOptions,
        mark: Option<&Body>,
        notes: &mut Notes,
        budget: &Budget,
    ) -> diagnostic::Result<Subject> {
        let view = view(&self.loaded.scheme, options)?;
        let game = self.compile_whole(0, notes, budget)?;
        let survey = game.survey(&self.loaded.start, options.scope, budget)?;
        let mut map = HeatMap::new(&survey, view, budget)?;
        if map.bins.iter().all(|bin| bin.positions == 0) {
            let error = Diagnostic::error(Code::NoPlot, "no position in scope has the sizes of `--slice`");
            return Err(error.help("choose others, or take the unreachable positions too, with `--all`"));
        }
        mark.into_iter().try_for_each(|mark| map.mark(&game, &survey, mark, budget))?;
        if map.has_unreachable(&game.scheme, budget) {
            let warning = Diagnostic::warning(
                Code::UnreachablePositions,
                "some positions are grey, because play from the start cannot reach them",
            );
            notes.diagnostics.push(warning.help("to draw all the positions below the start, add `--all`"));
        }
        Ok(Subject::HeatMap(map))
    }
}

/// Fails if an option is set that does not apply to this board's kind of plot.
fn check_options(scheme: &Scheme, options: &PlotOptions) -> diagnostic::Result<()> {
    let is_map = !scheme.is_partizan() && !scheme.has_sequence();
    let is_sequence = !scheme.is_partizan() && scheme.has_sequence();
    let flags = [
        ("--to", options.last.is_some() && !is_sequence, "one pile or heap"),
        ("--misere", options.play == Play::Misere && !is_map, "two piles"),
        ("--outcomes", options.outcomes && !is_map, "two piles"),
        ("--slice", !options.slices.is_empty() && !is_map, "three piles or more"),
        ("--mark", options.mark.is_some() && scheme.is_partizan(), "piles or a heap"),
    ];
    flags.into_iter().find(|flag| flag.1).map_or(Ok(()), |(flag, _, board)| {
        let message = format!("`{flag}` is for a plot of {board}, in an impartial game");
        Err(Diagnostic::error(Code::Usage, message).help("leave that out"))
    })
}

/// The axes of a heat map, which are the two piles that the slices leave free. It fails unless exactly two are free.
fn view(scheme: &Scheme, options: &PlotOptions) -> diagnostic::Result<View> {
    let piles = scheme.limits().len();
    let mut fixed = Vec::<(usize, i64)>::new();
    for text in &options.slices {
        let slice = text.split_once('=').and_then(|(pile, size)| {
            let is_named = |at: &usize| [(at + 1).to_string(), scheme.size_name(*at)].contains(&pile.trim().to_owned());
            (0..piles).find(is_named).zip(size.trim().parse().ok())
        });
        fixed.push(slice.filter(|(pile, _)| fixed.iter().all(|own| own.0 != *pile)).ok_or_else(|| {
            Diagnostic::error(Code::Usage, format!("`--slice {text}` does not give a size to one more pile"))
                .help("write the number of a pile or the name of a part, and its size, as in `--slice 3=5`")
        })?);
    }
    let free: Vec<usize> = (0..piles).filter(|pile| fixed.iter().all(|own| own.0 != *pile)).collect();
    let help = match free[..] {
        [across, up] => return Ok(View { play: options.play, axes: [across, up], fixed }),
        [_, _, ref others @ ..] => {
            format!(
                "fix the others, as with {}",
                listed(others.iter().take(3).map(|pile| format!("`--slice {}=0`", pile + 1)), "and")
            )
        }
        _ if !fixed.is_empty() => "give fewer slices, so that two piles are left".to_owned(),
        _ => "`cgl graph` draws the positions of any small game, and `cgl report` makes a page for any game".to_owned(),
    };
    let message = "`plot` needs `heaps`, one pile or two piles, or a `state` of one or two numbers bounded by `<=`";
    Err(Diagnostic::error(Code::NoPlot, message).at(scheme.module.board_span(), "this board").help(help))
}

impl Plot {
    fn draw<C: Canvas>(&self) -> C {
        let caption = Caption { scheme: &self.scheme, is_shown: self.options.title };
        let mark = self.options.mark.as_deref();
        match &self.subject {
            Subject::HeatMap(map) => plot::heat_map(caption, map, self.options.outcomes, mark),
            Subject::Sequence(sequence, scatter) => plot::sequence(caption, sequence, scatter, mark),
            Subject::Thermograph(value) => thermograph(caption, value),
        }
    }
}

impl Content for Plot {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        &[Format::Svg, Format::Png, Format::Tikz]
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Svg => out.write_all(self.draw::<Svg>().finish().as_bytes()),
            Format::Tikz => out.write_all(self.draw::<Tikz>().finish().as_bytes()),
            _ => out.write_all(&self.draw::<Png>().finish()),
        }
    }
}

reports!(Plot);
