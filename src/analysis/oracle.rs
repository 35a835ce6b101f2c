//! Answers what claims ask about positions, exploring whatever has not been explored yet.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::tuning::Method;
use crate::check::{Builtin, Query};
use crate::eval::{Answer, Oracle, Position, Scheme, Value};
use crate::solve::{
    Engine, FlatSum, Game, Grundy, OnDemand, Play, Property, Scope, Standing, Survey, Valuer, Values, Winner,
};
use crate::values::{Canonical, Id};

/// A function that gives the answer to a query about a position of the main game, or `None` if it does not know it.
pub type Hint<'a> = &'a (dyn Fn(Query, &Position) -> Option<Value> + Sync);

/// The [`Oracle`] that answers queries such as `grundy(A)`, for the main game and for any other that a claim mentions.
pub struct Answers<'a> {
    pub hint: Option<Hint<'a>>,
    own: Arc<Scheme>,
    engine: Engine,
    budget: &'a Budget,
    /// Keyed by the address of the game's scheme, which the entry keeps alive.
    games: HashMap<usize, Known<'a>>,
}

/// What is known of one game.
struct Known<'a> {
    game: Game,
    /// The survey of the analysis under way.
    given: Option<&'a Survey>,
    /// If no survey is given, the survey from the first position asked about. Most later positions lie in it.
    first: Option<Survey>,
    /// In a loopy or partizan game, a survey from each position that no earlier survey covered.
    with_cycles: Vec<Survey>,
    /// Finds the Grundy values of positions outside the survey.
    others: OnDemand,
    /// Finds the canonical forms of positions outside the survey.
    valuer: Valuer,
    /// For each start that was asked about, whether its scope under `--all` is flat, and whether it is projective.
    verdicts_for_all: HashMap<Position, [bool; 2]>,
}

impl<'a> Answers<'a> {
    pub fn on_demand(scheme: &Arc<Scheme>, engine: Engine, budget: &'a Budget) -> Self {
        Self { hint: None, own: scheme.clone(), engine, budget, games: HashMap::new() }
    }

    pub fn from_survey(game: &Game, survey: &'a Survey, budget: &'a Budget) -> Self {
        let mut answers = Self::on_demand(&game.scheme, game.engine, budget);
        answers.games.insert(Arc::as_ptr(&game.scheme).addr(), Known::new(game.clone(), Some(survey)));
        answers
    }
}

impl Oracle for Answers<'_> {
    fn ask(&mut self, game: Option<&Arc<Scheme>>, query: Query, position: &Position) -> Result<Answer> {
        if let Some(known) = self.hint.filter(|_| game.is_none()).and_then(|hint| hint(query, position)) {
            return Ok(Answer::Value(known));
        }
        let scheme = &game.unwrap_or(&self.own).clone();
        let budget = self.budget;
        Ok(Answer::Value(match query {
            Query::Options => {
                return self.known(scheme, position)?.game.space.options(position, budget).map(Answer::Positions);
            }
            Query::OptionsOf(player) => {
                let space = &mut self.known(scheme, position)?.game.space;
                return space.options_of(Some(player), position, budget).map(Answer::Positions);
            }
            Query::Value => Value::Canonical(self.value(scheme, position)?),
            Query::Outcome if scheme.is_partizan() => {
                Value::Text(self.partizan_winner(scheme, position)?.letter().into())
            }
            Query::Terminal if scheme.is_loopy() || scheme.is_partizan() => {
                Value::Bool(self.known(scheme, position)?.game.space.options(position, budget)?.is_empty())
            }
            _ if scheme.is_partizan() && query != Query::MisereOutcome => return Err(only_impartial(scheme, query)),
            Query::Grundy => match self.grundy(scheme, position)? {
                Grundy::Finite(value) => Value::Int(value.into()),
                infinite => return Err(infinite_value(scheme, position, &infinite)),
            },
            Query::MisereGrundy => Value::Int(self.number(scheme, query, position)?),
            Query::Outcome => Value::Text(self.grundy(scheme, position)?.winner().letter().into()),
            Query::MisereOutcome => Value::Text(self.standing(scheme, position)?.winner(Play::Misere).letter().into()),
            _ => Value::Bool(self.number(scheme, query, position)? == 1),
        }))
    }
}

impl<'a> Answers<'a> {
    /// What is known of a game, with a plan that covers `position`. The first plan covers only what lies below the
    /// first position asked about, and is replaced by one for the whole board when that is too little.
    fn known(&mut self, scheme: &Arc<Scheme>, position: &Position) -> Result<&mut Known<'a>> {
        let known = match self.games.entry(Arc::as_ptr(scheme).addr()) {
            Entry::Occupied(entry) => entry.into_mut(),
            vacant => vacant.or_insert(Known::new(Game::below(scheme, position, self.engine, self.budget)?, None)),
        };
        if !known.game.space.covers(position) {
            known.game = Game::new(scheme, self.engine, self.budget)?;
            known.others = OnDemand::new(&known.game);
            known.valuer = Valuer::new(&known.game);
        }
        Ok(known)
    }

    /// The value as a two-player game. Play from the position must end.
    fn value(&mut self, scheme: &Arc<Scheme>, position: &Position) -> Result<Canonical> {
        if !scheme.is_partizan() && !scheme.is_loopy() {
            return Ok(Canonical::nimber(self.grundy(scheme, position)?.finite().expect("the game is finite")));
        }
        let budget = self.budget;
        let known = self.known(scheme, position)?;
        let surveyed = known.given.and_then(|survey| survey.find(position)?.canonical().cloned());
        surveyed.map_or_else(|| known.valuer.value(position, budget), Ok)
    }

    fn partizan_winner(&mut self, scheme: &Arc<Scheme>, position: &Position) -> Result<Winner> {
        if scheme.is_loopy() {
            return Ok(self.standing(scheme, position)?.winner(Play::Normal));
        }
        let budget = self.budget;
        let value = self.value(scheme, position)?.id();
        self.known(scheme, position)?.valuer.algebra(budget).order(value, Id::ZERO).map(Winner::of_sign)
    }

    /// The generalised Grundy value. That of a sum is found from its summands.
    fn grundy(&mut self, scheme: &Arc<Scheme>, position: &Position) -> Result<Grundy> {
        let Some(parts) = self.parts(position) else {
            return Ok(self.standing(scheme, position)?.grundy().expect("the game is impartial"));
        };
        let mut summands = scheme.summands().iter().zip(parts);
        summands.try_fold(Grundy::Finite(0), |sum, (game, part)| Ok(sum.plus(&with_stack(|| self.grundy(game, part))?)))
    }

    fn standing(&mut self, scheme: &Arc<Scheme>, position: &Position) -> Result<Standing> {
        let budget = self.budget;
        if scheme.is_loopy() || scheme.is_partizan() {
            self.known(scheme, position)?.standing(position, budget)
        } else {
            self.values(scheme, position).map(Standing::Finite)
        }
    }

    /// The answer to a query that needs a finite game, with 1 for true.
    fn number(&mut self, scheme: &Arc<Scheme>, query: Query, position: &Position) -> Result<i64> {
        // A sum is terminal, flat or projective exactly when every summand is.
        let needs_no_flatness = !matches!(query, Query::MisereGrundy | Query::Singular | Query::Core);
        if let Some(parts) = self.parts(position).filter(|_| needs_no_flatness) {
            let mut summands = scheme.summands().iter().zip(parts);
            return summands
                .try_fold(1, |whole, (game, part)| Ok(whole & with_stack(|| self.number(game, query, part))?));
        }
        let budget = self.budget;
        Ok(match query {
            Query::FlatAll => self.known(scheme, position)?.verdicts_for_all(position, budget)?[0].into(),
            Query::ProjectiveAll => self.known(scheme, position)?.verdicts_for_all(position, budget)?[1].into(),
            _ => answer(self.values(scheme, position)?, query),
        })
    }

    fn values(&mut self, scheme: &Arc<Scheme>, position: &Position) -> Result<Values> {
        self.games
            .get(&Arc::as_ptr(scheme).addr())
            .and_then(|known| known.given)
            .map_or(Ok(()), Survey::require_finite)?;
        if let Some(parts) = self.parts(position) {
            let each = scheme.summands().iter().zip(parts).map(|(game, part)| with_stack(|| self.values(game, part)));
            if let Some(sum) = FlatSum::of(each.collect::<Result<Vec<_>>>()?) {
                return Ok(sum.values());
            }
        }
        let budget = self.budget;
        self.known(scheme, position)?.values(position, budget)
    }

    /// The summands of a position, or `None` if it is not a sum or the engine may not use theorems about sums.
    fn parts<'p>(&self, position: &'p Position) -> Option<&'p [Position]> {
        (matches!(position, Position::Sum(_)) && self.engine.allows(Method::Summands)).then(|| position.summands())
    }
}

/// The answer to a query that a position's values determine, with 1 for true.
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
        Query::FlatAll
        | Query::ProjectiveAll
        | Query::Options
        | Query::OptionsOf(_)
        | Query::Value
        | Query::OfValue(_)
        | Query::Summands
        | Query::Outcome
        | Query::MisereOutcome => {
            unreachable!("the answer is no number that values tell")
        }
    }
}

fn only_impartial(scheme: &Scheme, query: Query) -> Diagnostic {
    let subject = format!("`{}`", Builtin::Query(query).name());
    let help = "ask for `value(A)`, `outcome(A)` or `misere_outcome(A)`";
    let error = scheme.require_impartial(&subject, help).expect_err("the game is partizan");
    // An error without a span is given the span of the call.
    Diagnostic::error(error.code, error.message.clone()).help(help)
}

fn infinite_value(scheme: &Scheme, position: &Position, value: &Grundy) -> Diagnostic {
    let message = format!("{} has no finite Grundy value: its value is {value}", scheme.brief_position(position));
    Diagnostic::error(Code::InfiniteValue, message)
        .help("in a game with cycles, ask for `outcome(A)`, which is \"P\", \"N\" or \"D\"")
}

impl<'a> Known<'a> {
    fn new(game: Game, given: Option<&'a Survey>) -> Self {
        Self {
            others: OnDemand::new(&game),
            valuer: Valuer::new(&game),
            game,
            given,
            first: None,
            with_cycles: Vec::new(),
            verdicts_for_all: HashMap::new(),
        }
    }

    fn standing(&mut self, position: &Position, budget: &Budget) -> Result<Standing> {
        if let Some(known) =
            self.given.into_iter().chain(self.with_cycles.iter().rev()).find_map(|survey| survey.find(position))
        {
            return Ok(known);
        }
        let survey = self.game.survey_any(position, Scope::Reachable, budget)?;
        let standing = survey.standing(position);
        self.with_cycles.retain(|earlier| survey.find(&earlier.start).is_none());
        self.with_cycles.push(survey);
        Ok(standing)
    }

    fn values(&mut self, position: &Position, budget: &Budget) -> Result<Values> {
        let survey = match (self.given, &mut self.first) {
            (Some(survey), _) => survey,
            (None, Some(survey)) => survey,
            (None, first) => first.insert(self.game.survey(position, Scope::Reachable, budget)?),
        };
        survey.solved.get(position).map_or_else(|| self.others.values(position, budget), Ok)
    }

    fn verdicts_for_all(&mut self, position: &Position, budget: &Budget) -> Result<[bool; 2]> {
        let verdicts =
            |survey: &Survey| [Property::Flat, Property::Projective].map(|property| survey.census.is(property));
        if let Some(survey) = self.given.filter(|survey| survey.scope == Scope::All && survey.start == *position) {
            return survey.require_finite().map(|()| verdicts(survey));
        }
        if !self.verdicts_for_all.contains_key(position) {
            let found = verdicts(&self.game.survey(position, Scope::All, budget)?);
            self.verdicts_for_all.insert(position.clone(), found);
        }
        Ok(self.verdicts_for_all[position])
    }
}
