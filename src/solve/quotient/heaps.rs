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
    /// For each heap size from 1, the number of that heap among the games of the quotient.
    games: Vec<u32>,
    /// The periodicity theorem that applies to the rule, or `None` if no period can be proved.
    theorem: Option<Theorem>,
    /// No period can be proved until this many sizes, counting 0, are known.
    needed: usize,
    pub proved: Option<Period>,
    /// The order of the quotient in which the period was proved. Adding another game may enlarge the quotient and tell
    /// more heaps apart, and the period must then be proved again.
    order: usize,
}

impl HeapGames {
    /// An empty list of heaps, or `None` if the board is not `heaps` or its heaps are tuples.
    pub fn of(game: &Game, budget: &Budget) -> Option<HeapGames> {
        let Space::Heaps(heaps) = &game.space else { return None };
        game.scheme.has_sequence().then_some(())?;
        let code = game.engine.allows(Method::Periods).then(|| game.heap_code(0, budget));
        let theorem = code.as_ref().and_then(Theorem::of);
        Some(HeapGames { heaps: (**heaps).clone(), games: Vec::new(), theorem, needed: 0, proved: None, order: 0 })
    }

    /// The largest heap that has been added to the quotient.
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

    /// `heap` itself if it has been added, and otherwise the largest added heap that differs from it by a multiple of
    /// the period.
    fn representative(&self, heap: i64) -> i64 {
        match self.proved {
            Some(period) if heap > self.largest() => {
                self.largest() - (self.largest() - heap).rem_euclid(period.length as i64)
            }
            _ => heap,
        }
    }

    /// A sum of games of the quotient that has the same element as the sum of `heaps`.
    pub fn word(&self, heaps: &[i64]) -> Word {
        heaps.iter().map(|&heap| self.games[self.representative(heap).to_usize() - 1]).collect()
    }

    /// A list of heaps that may replace `heap` and `suits`, or `None` if there is no such list. For a heap that has
    /// been added, it is the least such list.
    pub fn replacement(
        &mut self,
        heap: i64,
        suits: &dyn Fn(&Word) -> bool,
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>> {
        let representative = self.representative(heap);
        let mut found = None::<Vec<i64>>;
        self.heaps.each_replacement(
            representative,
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
        // The proof of the period shows that the largest heap left by the representative is past the preperiod, so
        // whole periods can be added to it.
        found.iter_mut().flat_map(|heaps| heaps.first_mut()).for_each(|largest| *largest += heap - representative);
        Ok(found)
    }
}
