//! `reduce`: the irreducible game, in which the positions that play alike are merged.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, TEXT_AND_CSV, reports};
use super::{Error, Format, Game, Limits, Scope, Value};
use crate::analysis;
use crate::eval::Scheme;
use crate::input::Loaded;
use crate::render::{csv, json, write_reduction};
use crate::solve::Diagram;

options! {
    /// The options of [`Game::reduce`].
    ReduceOptions {
        /// Which positions are merged.
        scope: Scope = Scope::Reachable,
        /// Whether the game after each of Marui's steps is found too. That can be far slower.
        steps: bool = false,
    }
}

/// The result of [`Game::reduce`].
pub struct Reduction {
    scheme: Arc<Scheme>,
    options: ReduceOptions,
    diagram: Option<Diagram>,
    found: analysis::Reduction,
    notes: Notes,
}

impl Game {
    /// Merges the positions that play alike, to give the irreducible game.
    pub fn reduce(&self, options: ReduceOptions, limits: &Limits) -> Result<Reduction, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let budget = &limits.budget;
        let mut notes = self.notes_for(options.scope);
        let help = "the value that `cgl solve` gives is the simplest game that plays alike";
        notes.need(scheme.require_impartial("`reduce`", help))?;
        let compiled = self.compile(&mut notes, budget);
        let diagram =
            notes.keep(compiled.and_then(|mut game| Diagram::new(&mut game.space, start, options.scope, budget)));
        let mut found = analysis::Reduction::default();
        if let Some(diagram) = &diagram {
            notes.keep(found.complete(diagram, options.steps, budget));
        }
        notes.conclude(|notes| Reduction { scheme: scheme.clone(), options, diagram, found, notes })
    }
}

impl Reduction {
    fn irreducible(&self) -> Option<(&Diagram, &analysis::Merged)> {
        self.diagram.as_ref().zip(self.found.irreducible.as_ref())
    }

    /// The positions of the irreducible game. Each is a class of positions of the original game, listed in ascending
    /// order.
    pub fn classes(&self) -> Vec<Vec<Value>> {
        let (diagram, merged) = self.irreducible().expect("the reduction is complete");
        let value = |vertex| Value::of_position(&self.scheme, diagram.position(vertex));
        merged.classes().into_iter().map(|class| class.into_iter().map(value).collect()).collect()
    }

    /// For each of [`Reduction::classes`], the indices of the classes that it has a move to.
    pub fn options(&self) -> Vec<Vec<usize>> {
        let graph = &self.irreducible().expect("the reduction is complete").1.graph;
        graph.vertices().map(|class| graph.options(class).iter().map(|&option| option as usize).collect()).collect()
    }
}

impl Content for Reduction {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        TEXT_AND_CSV
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::reduction(&self.scheme, self.diagram.as_ref(), &self.found)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        if format != Format::Csv {
            let ReduceOptions { scope, steps } = self.options;
            return write_reduction(out, &self.scheme, scope, self.diagram.as_ref(), &self.found, steps);
        }
        let steps = self.found.steps.as_deref().unwrap_or_default();
        self.irreducible().map_or(Ok(()), |(diagram, merged)| csv::reduction(out, &self.scheme, diagram, merged, steps))
    }
}

reports!(Reduction);
