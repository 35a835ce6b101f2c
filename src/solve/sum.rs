//! Solves a sum of flat games from its summands alone, by Yamasaki's Theorem 3.

use std::ops::Range;
use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use smallvec::SmallVec;

use super::nim_sums::walsh_hadamard;
use super::{Census, Counts, FlatSum, Game, Property, Row, Scope, Solved, SolvedScope, Space, Survey, Values, Visit};
use crate::base::budget::{Budget, with_stack};
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::base::tuning::Method;
use crate::base::words::{counted, roughly};
use crate::eval::Position;

/// More positions than this would take weeks to visit.
const MAX_VISITED: u64 = 1 << 40;

/// The surveys of a sum's summands.
pub struct Summands {
    /// Equal summands are surveyed once.
    kinds: Vec<Kind>,
    /// For each summand, the index of its kind.
    order: Vec<usize>,
}

/// A game and a start that one or more of the summands have in common.
struct Kind {
    survey: Survey,
    copies: u32,
    /// The positions of `survey` with their values. They are listed only when the sum's positions are visited one by
    /// one.
    rows: OnceLock<Vec<Row>>,
}

impl Summands {
    /// The surveys of the summands, or `None` if the game is not a sum or the engine may not solve summands apart.
    pub fn survey(game: &Game, start: &Position, scope: Scope, budget: &Budget) -> Result<Option<Summands>> {
        if !matches!(game.space, Space::Sum(_)) || !game.engine.allows(Method::Summands) {
            return Ok(None);
        }
        let kinds = game.scheme.kinds_of(start.summands());
        let survey = |(at, copies): (usize, usize)| {
            let survey = with_stack(|| game.summand(at).survey(&start.summands()[at], scope, budget))?;
            Ok(Kind { survey, copies: copies.narrow::<u32>(), rows: OnceLock::new() })
        };
        Ok(Some(Summands { kinds: kinds.each.into_iter().map(survey).collect::<Result<_>>()?, order: kinds.of_part }))
    }

    fn each(&self) -> impl Iterator<Item = &Survey> {
        self.order.iter().map(|&kind| &self.kinds[kind].survey)
    }

    /// The index of the first summand that is not flat, or `None` if all are flat.
    pub fn not_flat(&self) -> Option<usize> {
        self.each().position(|survey| !survey.census.is(Property::Flat))
    }

    /// The Grundy value of the start. It is the xor of the summands' values, whether or not they are flat.
    pub fn grundy(&self) -> u32 {
        self.each().fold(0, |sum, survey| sum ^ survey.values(&survey.start).grundy)
    }

    /// Fails at once if a walk through all the positions of the sum could not fit in memory.
    pub(super) fn reserve_product(&self, budget: &Budget) -> Result<()> {
        let positions = self.product(|counts| counts.positions.clone());
        budget.reserve((&positions * 16u8).try_into().unwrap_or(usize::MAX)).map_err(|limit| {
            limit.help(format!(
                "a summand is not flat, so the sum itself must be explored, and it has {} positions",
                roughly(&positions)
            ))
        })
    }

    /// The product, over all the summands, of one number taken from each summand's counts.
    fn product<N: Into<BigInt>>(&self, factor: impl Fn(&Counts) -> N) -> BigInt {
        self.kinds.iter().map(|kind| factor(&kind.survey.census.counts).into().pow(kind.copies)).product()
    }

    /// The census and the values of the sum. Every summand must be flat.
    pub(super) fn solve(self, budget: &Budget) -> Result<SolvedScope> {
        Method::Summands.note();
        let positions = self.product(|counts| counts.positions.clone());
        let mut moves = BigUint::ZERO;
        for Kind { survey, copies, .. } in &self.kinds {
            moves += positions.magnitude() / &survey.census.counts.positions * &survey.census.counts.moves * *copies;
            budget.check()?;
        }
        let spectrum = self.spectrum(budget)?;
        let normal_p = spectrum.iter().sum::<BigInt>() / spectrum.len();
        // The normal P-positions less the misère P-positions. A singular position adds 1 if its Grundy value is 0, and
        // −1 if it is 1; no other position counts. So this difference multiplies over the summands.
        let surplus =
            self.product(|counts| BigInt::from(counts.normal_p.clone()) - BigInt::from(counts.misere_p.clone()));
        let natural = |number: BigInt| number.into_parts().1;
        let counts = Counts {
            positions: natural(positions),
            moves,
            terminal: natural(self.product(|counts| counts.terminal.clone())),
            misere_p: natural(&normal_p - surplus),
            normal_p: natural(normal_p),
            singular: natural(self.product(|counts| counts.singular.clone())),
            ..Counts::default()
        };
        let counterexample = self.smallest_unprojective(budget)?.map(|position| (position.stone_count(), position));
        let census =
            Census { counts, largest_value: (spectrum.len() - 1).narrow::<u32>(), smallest: [None, counterexample] };
        Ok((census, Box::new(self)))
    }

    /// The Walsh–Hadamard transform of the numbers of positions with each Grundy value. The transform of a sum is the
    /// product of those of its summands, and its mean is the number of positions with value 0.
    fn spectrum(&self, budget: &Budget) -> Result<Vec<BigInt>> {
        let largest = self.kinds.iter().map(|kind| kind.survey.census.largest_value).max().unwrap_or(0);
        let mut whole = budget.filled(BigInt::from(1), (largest as usize + 1).next_power_of_two().max(2))?;
        for Kind { survey, copies, .. } in &self.kinds {
            let own = match survey.solved.summands() {
                Some(inner) => with_stack(|| inner.spectrum(budget))?,
                None => spectrum_of(survey, budget)?,
            };
            for (entry, factor) in whole.iter_mut().zip(own.iter().cycle()) {
                *entry *= factor.pow(*copies);
                budget.check()?;
            }
        }
        Ok(whole)
    }

    /// The smallest position at which projectivity fails, or `None` if the sum is projective. It fails exactly where it
    /// fails in one summand while all the other summands are in the core.
    fn smallest_unprojective(&self, budget: &Budget) -> Result<Option<Position>> {
        if self.each().all(|survey| survey.census.is(Property::Projective)) {
            return Ok(None);
        }
        let rest = self.smallest_in_core(budget)?;
        let mut smallest = None;
        for (at, survey) in self.each().enumerate() {
            if let Some(counterexample) = survey.census.counterexample(Property::Projective) {
                rest.with_summand(at, counterexample.clone()).keep_if_smaller(&mut smallest);
                budget.check()?;
            }
        }
        Ok(smallest)
    }

    fn smallest_in_core(&self, budget: &Budget) -> Result<Position> {
        let of_kind = |Kind { survey, .. }: &Kind| {
            if let Some(inner) = survey.solved.summands() {
                return with_stack(|| inner.smallest_in_core(budget));
            }
            let mut smallest = None;
            survey.scan(budget, &mut |position, values| {
                if values.in_core() {
                    position.keep_if_smaller(&mut smallest);
                }
                budget.check().map(|()| true)
            })?;
            Ok(smallest.expect("every game has a terminal position"))
        };
        let smallest: Vec<Position> = self.kinds.iter().map(of_kind).collect::<Result<_>>()?;
        Ok(Position::Sum(self.order.iter().map(|&kind| smallest[kind].clone()).collect()))
    }

    /// The options of `position` whose values are `wanted`, ascending. No other option is built, because a sum of n
    /// games has n times as many options as one game, each n times as large.
    pub(super) fn options_with(
        &self,
        space: &mut Space,
        position: &Position,
        wanted: &dyn Fn(Values) -> bool,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        let parts = || self.each().zip(position.summands());
        let values: Vec<Values> = parts().map(|(survey, part)| survey.values(part)).collect();
        let others = FlatSum::without_each(&values).expect("every summand is flat");
        let mut options = Vec::new();
        for (at, ((survey, part), rest)) in parts().zip(others).enumerate() {
            for option in survey.options_with(space.summand(at), part, &|own| wanted(rest.with_option(own)), budget)? {
                options.push(position.with_summand(at, option));
                budget.check()?;
            }
        }
        options.sort_unstable();
        Ok(options)
    }
}

/// The Walsh–Hadamard transform of the numbers of positions with each Grundy value in one survey.
fn spectrum_of(survey: &Survey, budget: &Budget) -> Result<Vec<BigInt>> {
    let mut counts = budget.filled(0i128, (survey.census.largest_value as usize + 1).next_power_of_two())?;
    survey.solved.tally(budget, &mut |values, positions| counts[values.grundy as usize] += positions as i128)?;
    walsh_hadamard(&mut counts);
    budget.reserve(counts.len() * size_of::<BigInt>())?;
    Ok(counts.into_iter().map(BigInt::from).collect())
}

impl Solved for Summands {
    fn get(&self, position: &Position) -> Option<Values> {
        let parts = self.each().zip(position.summands()).map(|(survey, part)| survey.solved.get(part));
        FlatSum::of(parts.collect::<Option<SmallVec<[Values; 8]>>>()?).map(FlatSum::values)
    }

    fn slots(&self, budget: &Budget) -> Result<u64> {
        let positions = self.product(|counts| counts.positions.clone());
        let Some(slots) = u64::try_from(&positions).ok().filter(|&slots| slots <= MAX_VISITED) else {
            let message = format!(
                "this sum of {} has {} positions, which are too many to visit one by one",
                counted(self.order.len(), "game"),
                roughly(&positions)
            );
            return Err(Diagnostic::new(Severity::Limit, Code::TooManyPositions, message)
                .help("try a smaller sum with `-p NAME=VALUE`; `cgl analyze --no-claims` needs only the summands"));
        };
        for kind in self.kinds.iter().filter(|kind| kind.rows.get().is_none()) {
            let rows = with_stack(|| kind.survey.rows(budget))?;
            kind.rows.get_or_init(|| rows);
        }
        Ok(slots)
    }

    fn scan(&self, slots: Range<u64>, visit: Visit) -> Result<bool> {
        let rows = |&kind: &usize| &self.kinds[kind].rows.get().expect("the slots have been counted")[..];
        let rows: Vec<&[Row]> = self.order.iter().map(rows).collect();
        let mut digits = vec![0; rows.len()];
        let mut position = Position::Sum(rows.iter().map(|rows| rows[0].0.clone()).collect());
        for mut slot in slots {
            for ((rows, digit), part) in rows.iter().zip(&mut digits).zip(position.summands_mut()).rev() {
                let row = (slot % rows.len() as u64).to_usize();
                if std::mem::replace(digit, row) != row {
                    part.clone_from(&rows[row].0);
                }
                slot /= rows.len() as u64;
            }
            let sum = FlatSum::of(rows.iter().zip(&digits).map(|(rows, &row)| rows[row].1));
            if !visit(&position, sum.expect("every summand is flat").values())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn summands(&self) -> Option<&Summands> {
        Some(self)
    }
}
