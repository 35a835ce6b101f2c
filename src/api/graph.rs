//! `graph`: a picture of the positions and of the moves between them.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{Error, Format, Game, Limits, Scope, Severity};
use crate::analysis::{Figure, SizeLimit, Stage};
use crate::base::budget::Budget;
use crate::base::diagnostic::{self, Code, Diagnostic};
use crate::base::words::{counted, grouped};
use crate::eval::Scheme;
use crate::render::picture::graph::READABLE;
use crate::render::picture::{Caption, Svg, Tikz, dot, graph};
use crate::solve;

/// A larger graph is not written even as DOT.
const WRITABLE: SizeLimit = SizeLimit { positions: 1_000_000, moves: 10_000_000 };

options! {
    /// The options of [`Game::graph`].
    GraphOptions {
        /// Which positions are drawn.
        scope: Scope = Scope::Reachable,
        /// Draws the game after this many steps of reduction. The default is the game itself.
        step: Option<usize> = None,
        /// Draws the irreducible game, whatever `step` is.
        reduced: bool = false,
        /// Whether a graph that is too large to read is allowed. Such a graph can be written only as DOT.
        large: bool = false,
        /// Whether a heading names the game. In a paper the caption may do that.
        title: bool = true,
    }
}

/// The result of [`Game::graph`], which is written as SVG, TikZ or DOT.
pub struct Graph {
    scheme: Arc<Scheme>,
    figure: Figure,
    has_title: bool,
    notes: Notes,
}

impl Game {
    /// Draws the positions and moves, with their values.
    pub fn graph(&self, options: GraphOptions, limits: &Limits) -> Result<Graph, Error> {
        let stage = if options.reduced { Stage::Irreducible } else { Stage::Step(options.step.unwrap_or(0)) };
        let room = if options.large { WRITABLE } else { READABLE };
        let mut notes = self.notes_for(options.scope);
        let compiled = self.compile(&mut notes, &limits.budget);
        let figure =
            notes.need(compiled.and_then(|game| self.figure(&game, options.scope, stage, room, &limits.budget)))?;
        if figure.stage != stage {
            let message = "the reduction ends before that step, so this is the irreducible game";
            notes
                .diagnostics
                .push(Diagnostic::warning(Code::NoSuchStep, message).help("`cgl reduce --steps` lists the steps"));
        }
        notes.diagnostics.extend(
            (!READABLE.holds(&figure.graph)).then(|| too_large(Severity::Warning, READABLE, self.may_reduce(stage))),
        );
        notes.conclude(|notes| Graph { scheme: self.loaded.scheme.clone(), figure, has_title: options.title, notes })
    }

    /// Whether `--reduced` is worth suggesting for a graph that is too large.
    fn may_reduce(&self, stage: Stage) -> bool {
        stage != Stage::Irreducible && !self.is_partizan()
    }

    fn figure(
        &self,
        game: &solve::Game,
        scope: Scope,
        stage: Stage,
        room: SizeLimit,
        budget: &Budget,
    ) -> diagnostic::Result<Figure> {
        if stage != Stage::Step(0) {
            game.scheme
                .require_impartial("merging the positions that play alike", "leave out `--reduced` and `--step`")?;
        }
        let before =
            if stage == Stage::Step(0) { room } else { SizeLimit { positions: usize::MAX, moves: usize::MAX } };
        let diagram = before.diagram(game, &self.loaded.start, scope, budget)?;
        let figure = diagram.map(|diagram| Figure::new(game, &diagram, scope, stage, budget)).transpose()?;
        figure
            .filter(|figure| room.holds(&figure.graph))
            .ok_or_else(|| too_large(Severity::Limit, room, self.may_reduce(stage)))
    }
}

fn too_large(severity: Severity, room: SizeLimit, may_reduce: bool) -> Diagnostic {
    let is_picture = room.positions == READABLE.positions;
    let message = format!(
        "the graph is too large to {}: it has more than {} positions or {}",
        if is_picture { "read" } else { "write" },
        grouped(room.positions),
        counted(room.moves, "move")
    );
    let remedies = [
        Some("start from a smaller position with `--at` or `-p`"),
        may_reduce.then_some("merge the positions that play alike with `--reduced`"),
        (is_picture && severity == Severity::Limit).then_some("write a `.dot` file for another program"),
        Some("try `cgl plot` or `cgl report`"),
    ];
    Diagnostic::new(severity, Code::GraphTooLarge, message)
        .help(remedies.into_iter().flatten().collect::<Vec<_>>().join("; or "))
}

impl Content for Graph {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        if READABLE.holds(&self.figure.graph) { &[Format::Svg, Format::Tikz, Format::Dot] } else { &[Format::Dot] }
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let caption = Caption { scheme: &self.scheme, is_shown: self.has_title };
        match format {
            Format::Svg => out.write_all(graph::draw::<Svg>(caption, &self.figure).finish().as_bytes()),
            Format::Tikz => out.write_all(graph::draw::<Tikz>(caption, &self.figure).finish().as_bytes()),
            _ => dot::dot(out, &self.scheme, &self.figure),
        }
    }
}

reports!(Graph);
