//! The data behind the heat map and the scatter plot: values gathered into as many bins as a picture can show.

use std::collections::HashSet;

use super::position_of_size;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::check::Query;
use crate::check::tree::Body;
use crate::eval::{Position, Rule, Scheme, Value};
use crate::solve::{Game, Play, Scope, Sequence, Survey};

/// The most bins along one side of a heat map.
pub const MAX_BINS: usize = 1280;
/// The width and height of a [`ScatterPlot`], in bins.
pub const SCATTER_BINS: [usize; 2] = [720, 400];
/// A longer sequence is not drawn point by point.
const MAX_POINTS: i64 = 2000;

/// What a heat map shows of a scope.
#[derive(Clone)]
pub struct View {
    pub play: Play,
    /// The piles on the horizontal axis and on the vertical axis.
    pub axes: [usize; 2],
    /// Each of the other piles, with the size at which it is held.
    pub fixed: Vec<(usize, i64)>,
}

impl View {
    /// Normal play on a board of two piles.
    pub const PLAIN: View = View { play: Play::Normal, axes: [0, 1], fixed: Vec::new() };

    /// Where a position is drawn, or `None` if it is in another slice.
    fn place(&self, position: &Position) -> Option<[u64; 2]> {
        let sizes = position.sizes();
        self.fixed
            .iter()
            .all(|&(pile, size)| sizes[pile] == size)
            .then(|| self.axes.map(|pile| sizes[pile].unsigned_abs()))
    }
}

/// The Grundy values of a scope, binned by the sizes of two piles.
pub struct HeatMap {
    pub view: View,
    pub scope: Scope,
    /// For each axis, how many pile sizes share a bin.
    pub stride: [u64; 2],
    /// For each axis, how many bins there are.
    pub size: [usize; 2],
    /// In row-major order.
    pub bins: Vec<Bin>,
    pub largest: u32,
}

/// The totals for the positions in one cell of a heat map.
#[derive(Clone, Copy, Default)]
pub struct Bin {
    pub positions: u64,
    /// How many of the positions are P-positions.
    pub lost: u64,
    /// The sum of the positions' Grundy values.
    pub total: u64,
    pub is_marked: bool,
}

impl HeatMap {
    pub fn new(survey: &Survey, view: View, budget: &Budget) -> Result<HeatMap> {
        let mut last = [0; 2];
        survey.scan(budget, &mut |position, _| {
            last = view.place(position).map_or(last, |place| [0, 1].map(|axis| last[axis].max(place[axis])));
            budget.check().map(|()| true)
        })?;
        let stride = last.map(|last| last / MAX_BINS as u64 + 1);
        let size = [0, 1].map(|pile| (last[pile] / stride[pile]).to_usize() + 1);
        let mut bins = budget.filled(Bin::default(), size[0] * size[1])?;
        let mut largest = 0;
        survey.scan(budget, &mut |position, values| {
            let Some(place) = view.place(position) else { return budget.check().map(|()| true) };
            let value = view.play.value(values);
            let Bin { positions, lost, total, .. } = &mut bins[bin_at(place, stride, size[0])];
            *positions += 1;
            *lost += u64::from(value == 0);
            *total += u64::from(value);
            largest = largest.max(value);
            budget.check().map(|()| true)
        })?;
        Ok(HeatMap { view, scope: survey.scope, stride, size, bins, largest })
    }

    /// Marks the positions that satisfy a condition, which is read as a claim's body.
    pub fn mark(&mut self, game: &Game, survey: &Survey, condition: &Body, budget: &Budget) -> Result<()> {
        for (position, _) in super::table::rows(game, survey, Some(condition), budget)? {
            if let Some(place) = self.view.place(&position) {
                self.bins[bin_at(place, self.stride, self.size[0])].is_marked = true;
            }
        }
        Ok(())
    }

    /// Whether an empty bin has a valid but unreachable position at its corner, which `--all` may add.
    pub fn has_unreachable(&self, scheme: &Scheme, budget: &Budget) -> bool {
        let mut rule = Rule::new(scheme, budget);
        let mut is_position = |at: usize| {
            let mut sizes = vec![0; scheme.limits().len()];
            self.view.fixed.iter().for_each(|&(pile, size)| sizes[pile] = size);
            let place = [at % self.size[0], at / self.size[0]];
            (0..2)
                .for_each(|axis| sizes[self.view.axes[axis]] = (place[axis] as u64 * self.stride[axis]).cast_signed());
            rule.is_position(&Position::Sizes(sizes)) == Ok(true)
        };
        self.scope == Scope::Reachable && (0..self.bins.len()).any(|at| self.bins[at].positions == 0 && is_position(at))
    }
}

fn bin_at(place: [u64; 2], stride: [u64; 2], columns: usize) -> usize {
    (place[1] / stride[1]).to_usize() * columns + (place[0] / stride[0]).to_usize()
}

/// A scatter plot of a complete nim-sequence, with the heap size across and the Grundy value up.
pub struct ScatterPlot {
    pub last: i64,
    pub largest: u32,
    /// Each size with its value, or `None` if the sequence is longer than `MAX_POINTS`.
    pub points: Option<Vec<(i64, u32)>>,
    /// How many terms of the sequence fall in each bin, in row-major order.
    pub counts: Vec<u64>,
    /// The sizes that [`ScatterPlot::mark`] chose, with their values.
    pub marked: Vec<(i64, u32)>,
}

impl ScatterPlot {
    pub fn new(sequence: &Sequence, budget: &Budget) -> Result<ScatterPlot> {
        let last = sequence.last;
        let largest = sequence.max().map_or(0, |max| max.0);
        let mut counts = vec![0; SCATTER_BINS[0] * SCATTER_BINS[1]];
        // Past the preperiod, a column is counted from one period, with each term weighted by how often it repeats.
        let (start, period) =
            sequence.proved.map_or((i64::MAX, 1), |(period, _)| (period.start as i64, period.length as i64));
        for column in 0..SCATTER_BINS[0] {
            let [from, to] = [column, column + 1].map(|edge| {
                ((last as u128 + 1) * edge as u128)
                    .div_ceil(SCATTER_BINS[0] as u128)
                    .min(i64::MAX as u128)
                    .narrow::<i64>()
            });
            for size in from..to.min(from.max(start).saturating_add(period)) {
                let times = if size < start { 1 } else { ((to - size) as u64).div_ceil(period as u64) };
                if let Some(value) = sequence.value(size) {
                    let row = (2 * u64::from(value) + 1) * SCATTER_BINS[1] as u64 / (2 * u64::from(largest) + 2);
                    counts[row.to_usize() * SCATTER_BINS[0] + column] += times;
                }
            }
            budget.check()?;
        }
        let points =
            (last <= MAX_POINTS).then(|| (0..=last).filter_map(|size| Some((size, sequence.value(size)?))).collect());
        Ok(ScatterPlot { last, largest, points, counts, marked: Vec::new() })
    }

    /// Marks the sizes that satisfy a condition, which is read as a claim's body. If several would be drawn on the same
    /// dot, only the first is kept.
    pub fn mark(&mut self, game: &Game, sequence: &Sequence, condition: &Body, budget: &Budget) -> Result<()> {
        let hint = |query, position: &Position| {
            Some(Value::Int(sequence.grundy_of(position).filter(|_| query == Query::Grundy)?.into()))
        };
        let mut evaluate = super::evaluator(&game.scheme, game.engine, &hint, &[], budget);
        let mut dots = HashSet::new();
        for (size, value) in (0..=self.last).filter_map(|size| Some((size, sequence.value(size)?))) {
            let position = position_of_size(&game.scheme, size);
            let dot = (size / (self.last / MAX_POINTS + 1), value / (self.largest / 400 + 1));
            if !dots.contains(&dot) && evaluate(condition, &position)?.bool() {
                dots.insert(dot);
                self.marked.push((size, value));
            }
            budget.advance(1)?;
        }
        Ok(())
    }
}
