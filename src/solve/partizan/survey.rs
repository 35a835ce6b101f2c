//! Every position of a scope in a partizan game, with its value and who wins it.

use std::ops::Range;

use super::PartizanValues;
use super::cycles::PartizanRetrograde;
use super::valuation::{Partizan, Pieces, is_terminal, value_of, winners};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::search::Automorphisms;
use crate::solve::walk::{Record, Walk};
use crate::solve::{Game, Play, Scope, Solved, Space, Standing, Survey, Values, Visit};

/// A finished walk over whole positions.
struct Walked(Walk<Partizan>);

impl Game {
    /// The survey of a partizan game. A cycle is an error unless the game is `loopy`.
    pub(in crate::solve) fn partizan_survey(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Survey> {
        let mut space = self.space.clone();
        let key = space.key(start);
        let roots = if scope == Scope::All { space.all_from(&key, budget)? } else { key.clone() };
        let mut walk = Walk::new(Partizan::new(Pieces::Whole(space)));
        if scope == Scope::Reachable {
            walk.automorphisms = Automorphisms::of_game(self, Some(&key), budget).into();
        }
        let (census, solved, cycle): (_, Box<dyn Solved>, _) = match walk.solve(&roots, u64::MAX, budget) {
            Ok((census, _)) => (census, Box::new(Walked(walk)), None),
            Err(error) if self.allows(&error) => {
                drop(walk);
                let solved = PartizanRetrograde::new(self, start, scope, budget)?;
                (solved.census(), Box::new(solved), Some(error))
            }
            Err(error) => return Err(error),
        };
        Ok(Survey { start: start.clone(), scope, census: census.widen(), solved, cycle })
    }
}

impl Walked {
    fn space(&self) -> &Space {
        let Pieces::Whole(space) = &self.0.game.pieces else { unreachable!("a survey is of whole positions") };
        space
    }

    fn record(&self, position: &Position) -> Option<Record> {
        self.0.get(&self.space().known_key(position)?)
    }
}

/// Its [`Values`] tell only whether a position is terminal.
impl Solved for Walked {
    fn get(&self, position: &Position) -> Option<Values> {
        self.record(position).map(|record| Values::none(is_terminal(record)))
    }

    fn standing(&self, position: &Position) -> Option<Standing> {
        let record = self.record(position)?;
        Some(Standing::Partizan(Box::new(PartizanValues {
            value: Some(self.0.game.calculator.value(value_of(record))),
            winners: [Play::Normal, Play::Misere].map(|play| winners(record, play)),
            lengths: [[0; 2]; 2],
            is_terminal: is_terminal(record),
        })))
    }

    fn has_values(&self) -> bool {
        false
    }

    fn slots(&self, _: &Budget) -> Result<u64> {
        Ok(self.0.slots())
    }

    fn scan(&self, slots: Range<u64>, visit: Visit) -> Result<bool> {
        for (key, record) in self.0.entries(slots) {
            if !visit(&self.space().position(&key), Values::none(is_terminal(record)))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
