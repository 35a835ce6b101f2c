//! The heaps of one rule as games of a quotient, from the smallest up, until a period is proved.

use super::{Element, IDENTITY, Quotient, Word};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::solve::heaps::HeapSpace;
use crate::solve::{Game, Period, Space, Theorem};

pub struct HeapGames {
    heaps: HeapSpace,
    /// The number in the quotient of the heap of each size, from 1.
    games: Vec<u32>,
    theorem: Option<Theorem>,
    /// No period can be proved of fewer sizes.
    needed: usize,
    pub proved: Option<Period>,
    /// Of the quotient in which it was proved. Another game may enlarge that, and tell the heaps apart.
    order: usize,
}

impl HeapGames {
    /// It is `None` on any other board, and for heaps that are tuples.
    pub fn of(game: &Game, budget: &Budget) -> Option<HeapGames> {
        let Space::Heaps(heaps) = &game.space else { return None };
        game.scheme.has_sequence().then_some(())?;
        let code = game.engine.allows(Method::Periods).then(|| game.heap_code(0, budget));
        let theorem = code.as_ref().and_then(Theorem::of);
        Some(HeapGames { heaps: (**heaps).clone(), games: Vec::new(), theorem, needed: 0, proved: None, order: 0 })
    }

    /// The largest heap that is in the quotient itself.
    pub fn largest(&self) -> i64 {
        self.games.len() as i64
    }

    /// Adds heaps until the element of `last` is known.
    pub fn reach(&mut self, last: i64, quotient: &mut Quotient, budget: &Budget) -> Result<()> {
        if self.proved.is_some() && self.order != quotient.monoid().order() {
            self.proved = None;
            self.look_for_period(quotient);
        }
        while self.proved.is_none() && self.largest() < last {
            let heap = self.largest() + 1;
            let mut options = Vec::new();
            self.heaps.each_replacement(
                heap,
                |_| true,
                budget,
                |heaps| {
                    budget.grow(&mut options, 1)?;
                    options.push(heaps.iter().map(|&size| self.games[size.to_usize() - 1]).collect());
                    budget.check()
                },
            )?;
            options.shrink_to_fit();
            self.games.push(quotient.add(options, budget)?);
            self.look_for_period(quotient);
        }
        Ok(())
    }

    fn look_for_period(&mut self, quotient: &Quotient) {
        if let Some(theorem) = self.theorem.filter(|_| self.games.len() + 1 >= self.needed) {
            let elements: Vec<Element> =
                [IDENTITY].into_iter().chain(self.games.iter().map(|&game| quotient.element(&[game]))).collect();
            self.proved = theorem.apply(&elements).map_err(|needed| self.needed = needed).ok();
            self.order = quotient.monoid().order();
        }
    }

    /// The heap in the quotient that differs from `heap` by the fewest periods.
    fn deputy(&self, heap: i64) -> i64 {
        match self.proved {
            Some(period) if heap > self.largest() => {
                self.largest() - (self.largest() - heap).rem_euclid(period.length as i64)
            }
            _ => heap,
        }
    }

    /// A sum of games of the quotient that has the element of some heaps.
    pub fn word(&self, heaps: &[i64]) -> Word {
        heaps.iter().map(|&heap| self.games[self.deputy(heap).to_usize() - 1]).collect()
    }

    /// The least list of heaps that may replace `heap` and `suits`, or past a period one such list.
    pub fn replacement(
        &mut self,
        heap: i64,
        suits: &dyn Fn(&Word) -> bool,
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>> {
        let deputy = self.deputy(heap);
        let mut found = None::<Vec<i64>>;
        self.heaps.each_replacement(
            deputy,
            |_| true,
            budget,
            |heaps| {
                if found.as_deref().is_none_or(|least| heaps < least)
                    && suits(&heaps.iter().map(|&size| self.games[size.to_usize() - 1]).collect())
                {
                    found = Some(heaps.to_vec());
                }
                Ok(())
            },
        )?;
        // The proof of the period shows that the largest heap that the deputy leaves is past the preperiod.
        found.iter_mut().flat_map(|heaps| heaps.first_mut()).for_each(|largest| *largest += heap - deputy);
        Ok(found)
    }
}
