//! The Grundy values of a game on piles, as one array with an axis for each pile.

use std::io::{self, Write};
use std::sync::atomic::{AtomicI32, Ordering};

use super::notes::Notes;
use super::report::{Content, reports};
use super::{Error, Format, Game, Limits, Play, Scope};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{self, Code, Diagnostic, Severity};
use crate::input::Loaded;
use crate::solve::Survey;

/// The entry of an array for sizes that are not a position.
const NO_POSITION: i32 = -1;
/// The slots of a survey that a thread takes at a time.
const CHUNK: usize = 1 << 16;

/// The result of [`Game::grid`].
pub struct Grid {
    shape: Vec<usize>,
    values: Vec<i32>,
    notes: Notes,
}

impl Game {
    /// Gives the Grundy values of the scope as one array. The board must be `piles`, or a `state` of numbers.
    pub fn grid(&self, scope: Scope, play: Play, limits: &Limits) -> Result<Grid, Error> {
        let budget = &limits.budget;
        let mut notes = self.notes_for(scope);
        let shape = notes.need(shape(&self.loaded))?;
        let cells = shape.iter().fold(1, |cells: usize, &length| cells.saturating_mul(length));
        // An array that cannot fit is refused before the game is solved.
        notes.need(budget.reserve(cells.saturating_mul(size_of::<i32>())))?;
        let values = self
            .compile(&mut notes, budget)
            .and_then(|game| game.survey(&self.loaded.start, scope, budget))
            .and_then(|survey| fill(&survey, &shape, play, budget));
        let values = notes.need(values)?;
        notes.conclude(|notes| Grid { shape, values, notes })
    }
}

/// How many sizes each pile can have in play from the start.
fn shape(Loaded { scheme, start }: &Loaded) -> diagnostic::Result<Vec<usize>> {
    scheme.require_impartial("a grid", "a table has the values of a partizan game")?;
    if scheme.limits().is_empty() {
        let message = "a grid needs `piles`, or a `state` whose parts are all numbers that are bounded by `<=`";
        let error = Diagnostic::error(Code::NoGrid, message).at(scheme.module.board_span(), "this board");
        return Err(error.help("a table has the values of any game, and a sequence has those of single heaps"));
    }
    let largest = if scheme.module.may_grow() { scheme.limits() } else { start.sizes() };
    Ok(largest.iter().map(|&size| usize::try_from(size).unwrap_or(usize::MAX).saturating_add(1)).collect())
}

/// The survey's values as an array of this shape, in row-major order.
fn fill(survey: &Survey, shape: &[usize], play: Play, budget: &Budget) -> diagnostic::Result<Vec<i32>> {
    let length: usize = shape.iter().product();
    let mut cells: Vec<AtomicI32> = budget.zeroed(length)?;
    // If every cell is a position, the threads below are the first to touch the memory, which is faster.
    if survey.census.counts.positions != length.into() {
        cells.iter_mut().for_each(|cell| *cell.get_mut() = NO_POSITION);
    }
    let slots = survey.solved.slots(budget)?.to_usize();
    budget.team().in_chunks(
        slots,
        CHUNK,
        || (),
        |(), chunk| {
            survey.solved.scan(chunk.start as u64..chunk.end as u64, &mut |position, values| {
                let sizes = position.sizes().iter().zip(shape);
                let cell = sizes.fold(0, |cell, (size, length)| cell * length + size.to_usize());
                cells[cell].store(entry(Some(play.value(values)))?, Ordering::Relaxed);
                Ok(true)
            })?;
            budget.check()
        },
    )?;
    Ok(cells.into_iter().map(AtomicI32::into_inner).collect())
}

/// A Grundy value as an entry of an array, with [`NO_POSITION`] for `None`. It fails if the value does not fit in an
/// `i32`.
#[inline]
pub(super) fn entry(value: Option<u32>) -> diagnostic::Result<i32> {
    value.map_or(Ok(NO_POSITION), i32::try_from).map_err(|_| {
        Diagnostic::new(Severity::Limit, Code::ValueLimit, "a Grundy value is too large for an array of 32-bit numbers")
            .help("try a smaller game")
    })
}

impl Grid {
    /// The length of each axis. There is one axis for each pile, and the index on it is that pile's size.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The values in row-major order, so the last pile changes fastest. Sizes that are not a position in scope have -1.
    pub fn into_values(self) -> Vec<i32> {
        self.values
    }
}

impl Content for Grid {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        &[]
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(serde::Serialize)]
        struct Fields<'a> {
            shape: &'a [usize],
            values: &'a [i32],
        }
        self.notes.envelope().write(out, Some(Fields { shape: &self.shape, values: &self.values }))
    }

    fn write_other(&self, format: Format, _: &mut dyn Write) -> io::Result<()> {
        Err(super::report::unsupported(format))
    }
}

reports!(Grid);
