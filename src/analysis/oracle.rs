//! Answers what claims ask about positions, exploring whatever has not been explored yet.

use std::collections::HashMap;
use std::sync::Arc;

use crate::budget::Budget;
use crate::check::Query;
use crate::diagnostic::Result;
use crate::graph::{Engine, Explorer, Game, Property, Scope, Survey, Values};
use crate::scheme::{Answer, Oracle, Position, Scheme, Value};

pub struct Answers<'a> {
    own: Arc<Scheme>,
    engine: Engine,
    budget: &'a Budget,
    /// By the address of the scheme, which the entry keeps alive.
    games: HashMap<usize, Known<'a>>,
}

/// What is known of one game.
struct Known<'a> {
    game: Game,
    /// The survey of the analysis under way.
    given: Option<&'a Survey>,
    /// Otherwise the survey from the first position asked about, which most later ones lie in.
    first: Option<Survey>,
    /// For positions outside the survey.
    explorer: Explorer,
    /// Whether the whole scope from a position is flat, and projective.
    verdicts_for_all: HashMap<Position, [bool; 2]>,
}

impl<'a> Answers<'a> {
    pub fn on_demand(scheme: &Arc<Scheme>, engine: Engine, budget: &'a Budget) -> Self {
        Self { own: scheme.clone(), engine, budget, games: HashMap::new() }
    }

    pub fn from_survey(game: &Game, survey: &'a Survey, budget: &'a Budget) -> Self {
        let mut answers = Self::on_demand(&game.scheme, game.engine, budget);
        answers.games.insert(Arc::as_ptr(&game.scheme).addr(), Known::new(game.clone(), Some(survey)));
        answers
    }
}

impl Oracle for Answers<'_> {
    fn ask(&mut self, game: Option<&Arc<Scheme>>, query: Query, position: &Position) -> Result<Answer> {
        let (scheme, budget) = (game.unwrap_or(&self.own), self.budget);
        let known = match self.games.entry(Arc::as_ptr(scheme).addr()) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            vacant => vacant.or_insert(Known::new(Game::new(scheme, self.engine, budget)?, None)),
        };
        Ok(Answer::Value(match query {
            Query::Options => return known.explorer.space.options(position, budget).map(Answer::Positions),
            Query::FlatAll => Value::Bool(known.verdicts_for_all(position, budget)?[0]),
            Query::ProjectiveAll => Value::Bool(known.verdicts_for_all(position, budget)?[1]),
            Query::Grundy | Query::MisereGrundy => Value::Int(answer(known.values(position, budget)?, query)),
            _ => Value::Bool(answer(known.values(position, budget)?, query) == 1),
        }))
    }
}

/// What a position's values say to a query, with 1 for true.
#[inline]
pub fn answer(values: Values, query: Query) -> i64 {
    match query {
        Query::Grundy => values.grundy.into(),
        Query::MisereGrundy => values.misere_grundy.into(),
        Query::Singular => values.is_singular().into(),
        Query::Terminal => values.is_terminal().into(),
        Query::Core => values.in_core().into(),
        Query::Flat => values.subgame_is(Property::Flat).into(),
        Query::Projective => values.subgame_is(Property::Projective).into(),
        Query::FlatAll | Query::ProjectiveAll | Query::Options | Query::Summands => unreachable!("values do not tell"),
    }
}

impl<'a> Known<'a> {
    fn new(game: Game, given: Option<&'a Survey>) -> Self {
        Self { explorer: Explorer::new(game.space.clone()), game, given, first: None, verdicts_for_all: HashMap::new() }
    }

    fn values(&mut self, position: &Position, budget: &Budget) -> Result<Values> {
        let survey = match (self.given, &mut self.first) {
            (Some(survey), _) => survey,
            (None, Some(survey)) => survey,
            (None, first) => first.insert(self.game.survey(position, Scope::Reachable, budget)?),
        };
        survey.solved.get(position).map_or_else(|| self.explorer.values(position, budget), Ok)
    }

    fn verdicts_for_all(&mut self, position: &Position, budget: &Budget) -> Result<[bool; 2]> {
        let verdicts =
            |survey: &Survey| [Property::Flat, Property::Projective].map(|property| survey.census.is(property));
        if let Some(survey) = self.given.filter(|survey| survey.scope == Scope::All && survey.start == *position) {
            return Ok(verdicts(survey));
        }
        if !self.verdicts_for_all.contains_key(position) {
            let found = verdicts(&self.game.survey(position, Scope::All, budget)?);
            self.verdicts_for_all.insert(position.clone(), found);
        }
        Ok(self.verdicts_for_all[position])
    }
}
