//! `compare`: whether two games are equivalent, isomorphic or equal in value, and where their rules differ.

use std::io::{self, Write};

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{Error, Format, Game, GameValue, Limits, Scope, Value};
use crate::analysis::{self, too_long};
use crate::input::Loaded;
use crate::render::{json, write_comparison};

options! {
    /// The options of [`Game::compare`].
    CompareOptions {
        /// Which positions of each game are compared.
        scope: Scope = Scope::Reachable,
        /// An expression that sends each position `A` of the first game to a position of the second. The status is then
        /// negative unless this map is a local isomorphism.
        map: Option<String> = None,
        /// Whether the status is negative unless both rules allow the same moves from the same start.
        same_moves: bool = false,
    }
}

/// The result of [`Game::compare`]. By default its status is negative unless the games are equivalent or, if either
/// game is partizan, equal in value.
pub struct Comparison {
    games: [Loaded; 2],
    has_map: bool,
    found: analysis::Comparison,
    notes: Notes,
}

impl Game {
    /// Says whether two games are equivalent or isomorphic, and where their rules differ.
    pub fn compare(&self, second: &Game, options: CompareOptions, limits: &Limits) -> Result<Comparison, Error> {
        let budget = &limits.budget;
        let games = [self.loaded.clone(), second.loaded.clone()];
        let mut notes = self.notes_for(options.scope);
        notes.join(&second.notes_for(options.scope));
        notes.origin.games = games.to_vec();
        let module = &self.loaded.scheme.module;
        let map = options.map.map(|text| notes.read(budget, |reader| reader.image(module, "--map", &text)));
        let map = map.transpose()?;
        for game in games.iter().filter(|_| map.is_some()) {
            notes.need(game.scheme.require_impartial("`--map`", "leave it out, to compare the values"))?;
        }
        let is_partizan = self.is_partizan() || second.is_partizan();
        let mut found = analysis::Comparison::default();
        let completed = self.compile(&mut notes, budget).and_then(|first| {
            let compiled = [(&first, &games[0].start), (&second.compile(&mut notes, budget)?, &games[1].start)];
            if is_partizan {
                return found.complete_partizan(compiled, options.scope, options.same_moves, budget);
            }
            found.complete(compiled, options.scope, map.as_ref(), budget)
        });
        let is_complete = notes.keep(completed).is_some();
        notes.diagnostics.extend(too_long(found.relation.iter().flat_map(|relation| &relation.values)));
        notes.is_negative = found.is_negative(map.is_some());
        if options.same_moves && (is_complete || found.isomorphic.is_some()) {
            notes.is_negative |= found.same_moves() != Some(true) || self.position() != second.position();
        }
        notes.conclude(|notes| Comparison { games, has_map: map.is_some(), found, notes })
    }
}

impl Comparison {
    /// Whether the two starts have the same Grundy value. Gives `false` if either game is partizan.
    pub fn has_same_grundy(&self) -> bool {
        self.found.values.is_some_and(|[first, second]| first.grundy == second.grundy)
    }

    /// The canonical values of the two starts, or `None` if both games are impartial or a cycle kept the values from
    /// being found.
    pub fn values(&self) -> Option<[GameValue; 2]> {
        Some(self.found.relation.as_ref()?.values.clone().map(GameValue))
    }

    /// How the first start's value compares with the second's, or `None` if the two are confused (incomparable) or
    /// [`Comparison::values`] gives `None`.
    pub fn order(&self) -> Option<std::cmp::Ordering> {
        self.found.relation.as_ref()?.order
    }

    /// Whether the two games are equivalent, which means that they reduce to the same irreducible game. Gives `false`
    /// if either game is partizan.
    pub fn is_equivalent(&self) -> bool {
        self.found.equivalent == Some(true)
    }

    /// Whether the graphs of the two games' positions and moves are isomorphic. Gives `false` if either game is
    /// partizan.
    pub fn is_isomorphic(&self) -> bool {
        self.found.isomorphic == Some(true)
    }

    /// Whether the two rules allow the same moves from every position that is in both scopes, or `None` if the scopes
    /// share no position or the rules were not compared.
    pub fn has_same_moves(&self) -> Option<bool> {
        self.found.same_moves()
    }

    /// The smallest move that only one of the rules allows, or `None` if no such move was found. The tuple says whether
    /// the first game is the one that allows it, and gives the positions before and after the move.
    pub fn difference(&self) -> Option<(bool, Value, Value)> {
        let step = self.found.rules.as_ref()?.difference.as_ref()?;
        let [from, to] =
            [&step.from, &step.to].map(|position| Value::of_position(&self.games[step.game].scheme, position));
        Some((step.game == 0, from, to))
    }

    /// Whether the map of [`CompareOptions::map`] is a local isomorphism, or `None` if no map was given.
    pub fn map_is_local_isomorphism(&self) -> Option<bool> {
        self.found.map.as_ref().map(|map| map.not_local.is_none())
    }
}

impl Content for Comparison {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let schemes = self.games.each_ref().map(|game| &*game.scheme);
        self.notes.envelope().write(out, Some(json::comparison(schemes, &self.found)))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        write_comparison(out, &self.games, &self.found, self.has_map)
    }
}

reports!(Comparison);
