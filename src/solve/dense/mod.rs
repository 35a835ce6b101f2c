//! Solves a game on piles by passes over a dense table, without listing the options of any position.
//!
//! The rule must be a *step rule*: a fixed set of steps A − B, in groups that each have a condition on A and one on B.
//! The table has a *cell* for each list of pile sizes below the start. Positions along a *line* through the table, such
//! as a row or a diagonal, share most of their options. So each line keeps the set of values that it has passed, and a
//! cell's mex needs only the union of a few such sets.
//!
//! A pass downward from the start finds what is reachable. A pass upward finds the normal values, and whether the game
//! is flat and projective. If it is not flat, a third pass finds the misère values. Each pass runs on all cores.

mod conditions;
mod families;
mod gather;
mod grid;
mod lines;
mod sorted;
mod table;
mod tile;
mod wavefront;

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use super::{Scope, SolvedScope};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::source::Span;
use crate::base::tuning::{Method, Tuning};
use crate::eval::Scheme;
use crate::plan::{LANES, Mover, StepRule, Steps};
use conditions::{ConditionBits, test_conditions};
pub use families::Families;
use gather::{Gather, IN_SCOPE, Mex, Numbers, Reachability};
use grid::Grid;
use lines::Sets;
use sorted::Sorted;
use table::DenseTable;

/// Bytes for each cell: two 16-bit values, the marks, and some bits for conditions.
const CELL_BYTES: u64 = 6;
/// Symmetry is looked for in boxes larger than this.
const SMALL_BOX: u64 = 1 << 22;
/// Cells that a thread takes at a time, where their order does not matter.
const CHUNK: usize = if cfg!(test) { LANES } else { 256 * LANES };
/// Where options come in runs, a walk takes about as long for one position as a table takes for this many single steps
/// times the square of the number of piles.
const STEPS_PER_WALKED_POSITION: usize = 200;

/// How the lists of sizes below the start are numbered, and how lines run through them.
pub trait Geometry: Sync + Send + 'static {
    /// How many cells there are. A cell stands for one list of sizes, or for all its rearrangements.
    fn cells(&self) -> usize;

    /// How many slots for lines a pass needs.
    fn lines(&self) -> usize;

    /// The cell of a list of sizes, or `None` if the list is not below the start.
    fn cell_of(&self, sizes: &[i64]) -> Option<usize>;

    /// Visits some cells in order, each with its sizes, for as long as `visit` says to go on.
    fn each(&self, cells: Range<usize>, visit: impl FnMut(usize, &[i64]) -> Result<bool>) -> Result<bool>;

    /// How many positions below the start a cell stands for.
    fn weight(&self, _sizes: &[i64]) -> u128 {
        1
    }

    /// Whether a cell stands for any position below the start.
    fn has_members(&self, _sizes: &[i64]) -> bool {
        true
    }

    /// Visits the positions that a cell stands for, ascending, for as long as `visit` says to go on.
    fn members(&self, sizes: &[i64], visit: &mut dyn FnMut(&[i64]) -> Result<bool>) -> Result<bool> {
        visit(sizes)
    }

    /// Closes each cell after all its options; or, if `G` goes downward, after all the cells that have it as an option.
    /// It makes a gatherer for each thread, and returns them.
    fn pass<G: Gather>(
        &self,
        truths: &ConditionBits,
        gatherer: &(impl Fn() -> G + Sync),
        budget: &Budget,
    ) -> Result<Vec<G>>;
}

/// A scope that a dense table may be able to solve.
pub struct Task<'a> {
    pub mover: &'a Mover,
    /// The values of the mover's variables at the far corner of the table.
    pub start: Vec<i64>,
    pub scope: Scope,
    pub tuning: Tuning,
    pub budget: &'a Budget,
}

/// Which table serves a rule.
enum TablePlan {
    Grid(StepRule),
    Sorted(Sorted, StepRule),
    TooLarge(StepRule),
    /// The rule is not a step rule. The span, if there is one, is a condition that may be the reason.
    NoSteps(Option<Span>),
}

/// Which table would serve a rule, as `explain` reports it. `NoSteps` means that the rule is not a step rule, and may
/// point at the condition that is the reason.
pub enum TableOutline {
    Table { families: Families, is_sorted: bool },
    TooLarge,
    NoSteps(Option<Span>),
}

type Outcome = Result<Option<SolvedScope>>;

impl Task<'_> {
    fn box_size(&self) -> u64 {
        self.start.iter().fold(1, |size, &pile| size.saturating_mul(pile as u64 + 1))
    }

    /// The number of cells in a table of sorted lists, or `None` if the scope is not symmetric or sorting would not
    /// pay.
    fn sorted_size(&self) -> Option<u64> {
        let fixes_start = self.start.iter().all(|&size| size == self.start[0]);
        let is_allowed = self.tuning.allows(Method::Symmetry) && self.mover.before.is_plain();
        let cells = Sorted::size(&self.start).filter(|_| is_allowed && (self.scope == Scope::All || fixes_start))?;
        (self.tuning.eager || self.box_size() > SMALL_BOX && cells < self.box_size() / 4).then_some(cells)
    }

    fn fits(&self, cells: u64) -> bool {
        self.budget.fits(cells.saturating_mul(CELL_BYTES).try_into().unwrap_or(usize::MAX))
    }

    /// Whether the tuning allows a dense table, and the board has piles that only shrink.
    pub fn is_allowed(&self) -> bool {
        self.tuning.allows(Method::Dense) && !self.start.is_empty() && self.mover.layout().shrinking
    }

    /// How many cells the table would have.
    pub fn cells(&self) -> u64 {
        self.sorted_size().unwrap_or(self.box_size())
    }

    /// The solved table, or `None` if the rule is not a step rule, or if only a walk has a chance to fit.
    pub fn solve(&self) -> Outcome {
        let scheme = self.mover.scheme();
        match self.plan()? {
            TablePlan::Grid(rule) => {
                let grid = Grid::new(&self.start, &rule, self.tuning, self.budget)?;
                let is_walk_faster = grid.listed_steps() > STEPS_PER_WALKED_POSITION * self.start.len().pow(2)
                    && self.mover.has_long_runs()
                    && self.scope == Scope::Reachable;
                if is_walk_faster { Ok(None) } else { self.fill(grid, rule, scheme) }
            }
            TablePlan::Sorted(geometry, rule) => {
                Method::Symmetry.note();
                self.fill(geometry, rule, scheme)
            }
            // A walk would need still more memory, and take long to find that out.
            TablePlan::TooLarge(rule)
                if rule.reaches_all && (self.scope == Scope::Reachable || rule.is_position.is_none()) =>
            {
                self.budget.reserve(usize::MAX).map(|()| None)
            }
            TablePlan::TooLarge(_) | TablePlan::NoSteps(_) => Ok(None),
        }
    }

    /// What [`Task::solve`] would do.
    pub fn outline(&self) -> Result<TableOutline> {
        let (rule, is_sorted) = match self.plan()? {
            TablePlan::Grid(rule) => (rule, false),
            TablePlan::Sorted(_, rule) => (rule, true),
            TablePlan::TooLarge(_) => return Ok(TableOutline::TooLarge),
            TablePlan::NoSteps(tie) => return Ok(TableOutline::NoSteps(tie)),
        };
        let of_groups = rule.groups.iter().map(|group| Families::of(&group.steps, &self.start, self.tuning));
        Ok(TableOutline::Table { families: Families::union(of_groups), is_sorted })
    }

    fn plan(&self) -> Result<TablePlan> {
        let scheme = self.mover.scheme();
        if let Some(cells) = self.sorted_size().filter(|&cells| self.fits(cells)) {
            // A plan that uses each pile's own limit would hide the symmetry, so plan with the largest limit for every
            // pile.
            let mut cube = self.mover.layout().clone();
            let largest = (0, scheme.limits().iter().copied().max().unwrap_or(0));
            cube.before.iter_mut().chain(&mut cube.after).for_each(|bounds| *bounds = largest);
            let rule = Mover::new(scheme, cube, Steps::Moves, Some(self.tuning), self.budget)?.step_rule(
                &self.start,
                cells,
                self.budget,
            );
            if let Some((geometry, rule)) = rule.ok().and_then(|rule| Some((Sorted::new(&self.start, &rule)?, rule))) {
                return Ok(TablePlan::Sorted(geometry, rule));
            }
        }
        let cells = self.box_size();
        let fits = self.fits(cells);
        let rule = self.mover.step_rule(&self.start, if fits { cells } else { 0 }, self.budget);
        self.budget.check()?;
        Ok(match rule {
            Ok(rule) if fits => TablePlan::Grid(rule),
            Ok(rule) => TablePlan::TooLarge(rule),
            Err(tie) => TablePlan::NoSteps(tie),
        })
    }

    /// Runs the passes. Gives `None` if some condition of the rule could not be evaluated at some cell.
    fn fill<G: Geometry>(&self, geometry: G, rule: StepRule, scheme: &Scheme) -> Outcome {
        let budget = self.budget;
        let StepRule { tester, is_position, reaches_all, .. } = rule;
        let Some(truths) = test_conditions(&geometry, &tester, scheme, budget)? else { return Ok(None) };
        Method::Dense.note();
        let marks: Vec<AtomicU8> = budget.zeroed(geometry.cells())?;
        if self.scope == Scope::All || reaches_all {
            let mark = |cell: usize, sizes: &[i64]| {
                let is_in_scope = truths.holds(is_position, cell) && geometry.has_members(sizes);
                marks[cell].store(if is_in_scope { IN_SCOPE } else { 0 }, Relaxed);
                Ok(true)
            };
            budget.team().in_chunks(
                marks.len(),
                CHUNK,
                || (),
                |(), cells| geometry.each(cells, mark).and(budget.check()),
            )?;
        } else {
            marks[geometry.cell_of(&self.start).expect("the start is in its own box")].store(IN_SCOPE, Relaxed);
            let lines: Vec<AtomicBool> = budget.zeroed(geometry.lines())?;
            geometry.pass(&truths, &|| Reachability::new(&marks, &lines), budget)?;
        }
        let normal = |only_if_flat| mex_pass::<false>(&geometry, &truths, &marks, only_if_flat, budget);
        let misere = || mex_pass::<true>(&geometry, &truths, &marks, false, budget);
        // First assume that the game is flat. If it is not, that usually shows among the smallest positions, so little
        // work is lost.
        let if_flat = if self.tuning.allows(Method::Flatness) { normal(true)? } else { None };
        let ((normal, moves), misere) = match if_flat {
            Some(found) => {
                Method::Flatness.note();
                (found, None)
            }
            None => {
                let is_large = marks.len() > CHUNK;
                let (normal, misere) =
                    if is_large { budget.team().join(|| normal(false), misere) } else { (normal(false), misere()) };
                (normal?.expect("it was not asked to stop"), misere?.map(|(values, _)| values))
            }
        };
        let coding = Some(&self.mover.before).filter(|coding| !coding.is_plain()).cloned();
        let table = DenseTable { geometry, coding, normal, misere, marks };
        let mut census = table.census(budget)?;
        census.counts.moves = moves;
        Ok(Some((census.widen(), Box::new(table))))
    }
}

/// The normal or the misère values, with the number of moves, which only the normal pass counts. Gives `None` if
/// `only_if_flat` is set and some position is not flat.
fn mex_pass<const MISERE: bool>(
    geometry: &impl Geometry,
    truths: &ConditionBits,
    marks: &[AtomicU8],
    only_if_flat: bool,
    budget: &Budget,
) -> Result<Option<(Numbers, u128)>> {
    let values = Numbers::new(geometry.cells(), budget)?;
    let sets = Sets::new(geometry.lines(), budget)?;
    let gatherers =
        geometry.pass(truths, &|| Mex::<MISERE>::new(&values, marks, &sets, only_if_flat, budget), budget)?;
    let moves: Option<u128> = gatherers.into_iter().map(|mex| (!mex.has_stopped()).then_some(mex.moves)).sum();
    Ok(moves.map(|moves| (values, moves)))
}
