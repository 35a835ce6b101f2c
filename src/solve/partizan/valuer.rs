//! The values of single positions of a partizan game. A position that is a sum of parts is never solved whole.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::valuation::{Partizan, Pieces, value_of};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use crate::solve::route::Sum;
use crate::solve::search::Automorphisms;
use crate::solve::walk::{Valuation, Walk};
use crate::solve::{Game, Play, Solution, Space, StoneGame, Summary};
use crate::values::{Algebra, Calculator, Canonical, Id};

/// Finds the values of positions one at a time. It keeps all that it has solved, so later positions are cheap.
pub struct Valuer {
    game: Game,
    /// The walk that solves the pieces of positions, or `None` until it is first needed.
    walk: Option<Walk<Partizan>>,
    /// On a sum, a valuer for each summand, by the address of the summand's scheme.
    summands: HashMap<usize, Valuer>,
    /// In an impartial game, the Grundy values found so far.
    nimbers: HashMap<Position, u32>,
    calculator: Calculator,
    /// The valuer gives up once its walk has done this much work in all, counted in moves.
    pub allowed: u64,
    /// The routes that it has taken, each once.
    pub routes: Vec<Summary>,
}

impl Valuer {
    pub fn new(game: &Game) -> Valuer {
        Valuer {
            game: game.clone(),
            walk: None,
            summands: HashMap::new(),
            nimbers: HashMap::new(),
            calculator: Calculator::default(),
            allowed: u64::MAX,
            routes: Vec::new(),
        }
    }

    /// A valuer that splits positions into the components of `stones`.
    pub(super) fn on_stones(game: &Game, stones: StoneGame) -> Valuer {
        Valuer { walk: Some(Walk::new(Partizan::new(Pieces::Components(stones.into())))), ..Valuer::new(game) }
    }

    pub fn algebra<'a>(&'a mut self, budget: &'a Budget) -> Algebra<'a> {
        self.calculator.within(budget)
    }

    /// The value of a position. A cycle below the position is an error, and `allowed` must be unlimited.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<Canonical> {
        let id = self.id(position, budget)?.expect("it has no limit");
        Ok(self.calculator.value(id))
    }

    /// The id of a position's value, or `None` if the walk would need more work than is `allowed`.
    pub(super) fn id(&mut self, position: &Position, budget: &Budget) -> Result<Option<Id>> {
        if !self.game.scheme.is_partizan() {
            return self.nimber(position, budget).map(|nimber| Some(Canonical::nimber(nimber).id()));
        }
        let is_on_heaps = self.game.scheme.is_on_heaps();
        let Some(sum) = (!is_on_heaps).then(|| Sum::of(&self.game, position)).flatten() else {
            return self.walked(position, budget);
        };
        self.note(Summary::AddedValues);
        let mut total = Id::ZERO;
        for (at, part) in sum.parts.iter().enumerate() {
            let own = if sum.is_of_piles() { self.walked(part, budget)? } else { self.of_summand(at, part, budget)? };
            let Some(own) = own else { return Ok(None) };
            total = self.algebra(budget).sum(total, own)?;
            budget.check()?;
        }
        Ok(Some(total))
    }

    /// The value of a set of stones, given by its key in the search. The valuer must come from [`Valuer::on_stones`].
    pub(super) fn of_stones(&mut self, key: &[u64], budget: &Budget) -> Result<Id> {
        let parts = self.walk.as_mut().expect("it is on stones").game.components_of(key, budget);
        Ok(self.total(parts, budget)?.expect("it has no limit"))
    }

    fn of_summand(&mut self, at: usize, part: &Position, budget: &Budget) -> Result<Option<Id>> {
        let summand = match self.summands.entry(Arc::as_ptr(&self.game.scheme.summands()[at]).addr()) {
            Entry::Occupied(known) => known.into_mut(),
            vacant => vacant.or_insert(Valuer::new(&self.game.summand(at))),
        };
        let value = with_stack(|| summand.id(part, budget));
        std::mem::take(&mut summand.routes).into_iter().for_each(|route| self.note(route));
        value
    }

    fn nimber(&mut self, position: &Position, budget: &Budget) -> Result<u32> {
        if !self.nimbers.contains_key(position) {
            let mut solution = Solution::default();
            let nimber = solution.finite_value(&self.game, position, budget)?;
            solution.routes.into_iter().for_each(|route| self.note(route));
            self.nimbers.insert(position.clone(), nimber);
        }
        Ok(self.nimbers[position])
    }

    /// The value of a position as the sum of the walk's pieces, or `None` if that needs more work than is `allowed`.
    fn walked(&mut self, position: &Position, budget: &Budget) -> Result<Option<Id>> {
        if self.walk.is_none() {
            let walk = self.walk.insert(Walk::new(Partizan::new(pieces(&self.game, position, budget)?)));
            if matches!(walk.game.pieces, Pieces::Whole(_)) {
                walk.automorphisms = Automorphisms::of_game(&self.game, None, budget).into();
            }
        }
        let game = &mut self.walk.as_mut().expect("it has been made").game;
        let parts = game.parts_of(position, budget);
        let summary = summary(&game.pieces);
        self.note(summary);
        self.total(parts, budget)
    }

    /// The sum of the values of some keys, each negated if its flag says so; or `None` if that needs more work than is
    /// `allowed`.
    fn total(&mut self, (keys, negated): (Vec<u64>, Vec<bool>), budget: &Budget) -> Result<Option<Id>> {
        let walk = self.walk.as_mut().expect("it gave the keys");
        let mut algebra = self.calculator.within(budget);
        let mut total = Id::ZERO;
        for (key, is_negated) in keys.chunks(walk.game.space().words()).zip(negated) {
            if walk.get(key).is_none() && !walk.solve(key, self.allowed, budget)?.1 {
                return Ok(None);
            }
            let own = value_of(walk.get(key).expect("it is solved"));
            let own = if is_negated { algebra.negative(own)? } else { own };
            total = algebra.sum(total, own)?;
        }
        Ok(Some(total))
    }

    fn note(&mut self, route: Summary) {
        if !self.routes.contains(&route) {
            self.routes.push(route);
        }
    }
}

/// The pieces in which the positions below `start` are best solved.
pub(super) fn pieces(game: &Game, start: &Position, budget: &Budget) -> Result<Pieces> {
    if let Some(mut stones) = StoneGame::new(game, Play::Normal, budget)
        && is_worth_splitting(game, &mut stones, start, budget)?
    {
        return Ok(Pieces::Components(stones.into()));
    }
    let by_heaps = matches!(game.space, Space::Heaps(_)) && game.engine.allows(Method::Summands);
    Ok(if by_heaps { Pieces::Heaps(game.space.clone()) } else { Pieces::Whole(game.space.clone()) })
}

/// Whether positions should be split into components. Where stones are added, looking for components costs far more
/// than a move, so it is done only if positions often split.
pub(super) fn is_worth_splitting(
    game: &Game,
    stones: &mut StoneGame,
    start: &Position,
    budget: &Budget,
) -> Result<bool> {
    Ok(stones.splits && (!stones.rule.adds || game.engine.is_eager() || stones.falls_apart(start, budget)?))
}

pub(super) fn summary(pieces: &Pieces) -> Summary {
    match pieces {
        Pieces::Whole(_) => Summary::Walk { automorphisms: false },
        Pieces::Heaps(_) => Summary::ValuesOfHeaps,
        Pieces::Components(stones) => Summary::ValuesOfComponents { canonical_forms: stones.has_canonical_forms() },
    }
}
