//! Gathers the content of the HTML page that `report` writes.

use super::{Analysis, Figure, HeatMap, ScatterPlot, SizeLimit, Stage};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::eval::Position;
use crate::solve::{Diagram, Game, Play, Scope, Sequence, Standing, Vertex, Winner};

/// The largest game that can be played on the page. This keeps the file near 1 MB.
const TO_PLAY: SizeLimit = SizeLimit { positions: 5000, moves: 60_000 };
/// The largest graph that is legible at the width of a page.
const TO_DRAW: SizeLimit = SizeLimit { positions: 36, moves: 130 };
/// The longest nim-sequence that is drawn.
const MAX_HEAP: i64 = 100_000;

/// The content of a report. After a limit, some parts are missing.
pub struct ReportContent {
    pub analysis: Analysis,
    /// The playable game and its values: all that is reachable from the start, or from a later position if that is too
    /// much.
    pub part: Option<(Diagram, Vec<Standing>)>,
    pub figure: Option<Figure>,
    pub heat_map: Option<HeatMap>,
    pub sequence: Option<(Sequence, ScatterPlot)>,
}

impl ReportContent {
    pub fn new(analysis: Analysis) -> ReportContent {
        ReportContent { analysis, part: None, figure: None, heat_map: None, sequence: None }
    }

    /// Adds the parts of bounded size, which come before [`ReportContent::complete`]. If one runs out of memory, that is
    /// reported and the others are still made.
    pub fn add_small_parts(&mut self, game: &Game, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        for made in [self.add_sequence(game, budget), self.add_part(game, budget)] {
            match made {
                Err(limit) if limit.is_out_of_memory() => diagnostics.push(limit),
                other => other?,
            }
        }
        Ok(())
    }

    /// Adds all that needs the whole scope.
    pub fn complete(&mut self, game: &Game, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        let survey = self.analysis.complete(game, budget, diagnostics)?;
        let witness = self.analysis.findings.as_ref().and_then(|findings| findings.witness.as_ref());
        if let Some(witness) = witness.filter(|_| self.figure.as_ref().is_some_and(|figure| figure.witness.is_none()))
            && let Some(below) = TO_DRAW.diagram(game, &witness.position.0, Scope::Reachable, budget)?
        {
            self.figure = Some(Figure::new(game, &below, Scope::Reachable, Stage::Step(0), budget)?);
        }
        self.heat_map = (game.scheme.limits().len() == 2 && survey.solved.has_values())
            .then(|| HeatMap::new(&survey, super::View::PLAIN, budget))
            .transpose()?;
        Ok(())
    }

    fn add_sequence(&mut self, game: &Game, budget: &Budget) -> Result<()> {
        if game.scheme.has_sequence() && !game.scheme.is_partizan() {
            let last = self.analysis.start.sizes().first().map_or(0, |&size| size.min(MAX_HEAP));
            let mut sequence = Sequence::new(game, 0, last, budget);
            match sequence.complete(game, budget) {
                // The error may be at a size that the start cannot reach.
                Err(error) if error.is_error() => return Ok(()),
                completed => completed?,
            }
            let scatter = ScatterPlot::new(&sequence, budget)?;
            self.sequence = Some((sequence, scatter));
        }
        Ok(())
    }

    /// Adds the playable game and the picture. The picture shows the first of these that fits: the whole game, its
    /// irreducible game, a subgame. `complete` may later replace it with the subgame of the witness.
    fn add_part(&mut self, game: &Game, budget: &Budget) -> Result<()> {
        let start = &self.analysis.start;
        let scope = Scope::Reachable;
        let Some(mut part) = TO_PLAY.part(game, start, budget)? else { return Ok(()) };
        let mut values = part.standings(game, scope, budget)?;
        if part.position(part.start) != start
            && let Some(better) = worth_playing(&part, &values)
            && let Some(below) = TO_PLAY.diagram(game, better, scope, budget)?
        {
            values = below.standings(game, scope, budget)?;
            part = below;
        }
        let is_finite = values[0].values().is_some();
        let (part, _) = self.part.insert((part, values));
        let stage = if TO_DRAW.holds(&part.graph) || !is_finite { Stage::Step(0) } else { Stage::Irreducible };
        let whole =
            (part.position(part.start) == start).then(|| Figure::new(game, part, scope, stage, budget)).transpose()?;
        self.figure = whole.filter(|figure| TO_DRAW.holds(&figure.graph));
        if self.figure.is_none()
            && let Some(small) = TO_DRAW.part(game, part.position(part.start), budget)?
        {
            self.figure = Some(Figure::new(game, &small, scope, Stage::Step(0), budget)?);
        }
        Ok(())
    }
}

/// The largest N-position that has no move to a terminal position, or `None` if the part has no such position.
fn worth_playing<'d>(part: &'d Diagram, values: &[Standing]) -> Option<&'d Position> {
    let graph = &part.graph;
    let is_open = |&vertex: &Vertex| {
        values[vertex as usize].winner(Play::Normal) == Winner::Next
            && !graph.options(vertex).iter().any(|&to| graph.options(to).is_empty())
    };
    graph.vertices().filter(is_open).map(|vertex| part.position(vertex)).max_by_key(|position| position.stone_count())
}
