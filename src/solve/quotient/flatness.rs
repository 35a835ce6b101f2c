//! Whether a game on heaps is flat for heaps of every size. `docs/misere.md` has the proof.

use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::solve::values::Judge;
use crate::solve::{FlatSum, Game, Property, Space, Theorem, Values};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flatness {
    /// The least heap that is not flat, or `None` if every heap is.
    pub not_flat_at: Option<i64>,
    pub is_projective: bool,
}

impl Flatness {
    /// Whether all heaps are flat and projective; or `None` if the rule is not a finite octal code, or the heaps up to
    /// `last` do not decide the question.
    pub fn of_all_heaps(game: &Game, last: i64, budget: &Budget) -> Result<Option<Flatness>> {
        let Space::Heaps(mut heaps) = game.space.clone() else { return Ok(None) };
        let Some(theorem) = Theorem::of(&game.heap_code(0, budget)) else { return Ok(None) };
        let mut values = vec![Values::TERMINAL];
        let mut needed = 0;
        for heap in 1..=last {
            let mut options = Vec::new();
            heaps.each_replacement(
                heap,
                |_| true,
                budget,
                |parts| {
                    let sum = FlatSum::of(parts.iter().map(|&part| values[part.to_usize()]));
                    options.push(sum.expect("every smaller heap is flat").values());
                    budget.check()
                },
            )?;
            let own = Judge::default().values(options.into_iter());
            if !own.subgame_is(Property::Flat) {
                return Ok(Some(Flatness { not_flat_at: Some(heap), is_projective: false }));
            }
            values.push(own);
            if values.len() >= needed {
                let kinds: Vec<(u32, bool)> = values.iter().map(|own| (own.grundy, own.in_core())).collect();
                if theorem.apply(&kinds).map_err(|length| needed = length).is_ok() {
                    let is_projective = values.iter().all(|own| own.subgame_is(Property::Projective));
                    return Ok(Some(Flatness { not_flat_at: None, is_projective }));
                }
            }
        }
        Ok(None)
    }
}
