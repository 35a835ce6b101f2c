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
        /// An expression that sends each position `A` of the first game to one of the second. The status is then
        /// negative unless it is a local isomorphism.
        map: Option<String> = None,
        /// Whether the status is negative unless both rules allow the same moves from the same start.
        same_moves: bool = false,
    }
}

/// The result of [`Game::compare`]. Its status is negative unless the games are equivalent, or, if one is partizan, equal.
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
    /// Whether the two starts have one Grundy value.
    pub fn has_same_grundy(&self) -> bool {
        self.found.values.is_some_and(|[first, second]| first.grundy == second.grundy)
    }

    /// If one of the games is partizan: the values of the two starts.
    pub fn values(&self) -> Option<[GameValue; 2]> {
        Some(self.found.relation.as_ref()?.values.clone().map(GameValue))
    }

    /// How the first of those compares with the second. It is `None` if they are confused, or if there are none.
    pub fn order(&self) -> Option<std::cmp::Ordering> {
        self.found.relation.as_ref()?.order
    }

    /// Whether the two have one irreducible game.
    pub fn is_equivalent(&self) -> bool {
        self.found.equivalent == Some(true)
    }

    /// Whether their graphs are isomorphic.
    pub fn is_isomorphic(&self) -> bool {
        self.found.isomorphic == Some(true)
    }

    /// Whether the rules agree on every position in both scopes, or `None` if there is no such position.
    pub fn has_same_moves(&self) -> Option<bool> {
        self.found.same_moves()
    }

    /// The smallest move that only one rule allows: whether that is the first game's, and its two positions.
    pub fn difference(&self) -> Option<(bool, Value, Value)> {
        let step = self.found.rules.as_ref()?.difference.as_ref()?;
        let [from, to] =
            [&step.from, &step.to].map(|position| Value::of_position(&self.games[step.game].scheme, position));
        Some((step.game == 0, from, to))
    }

    /// Whether the map is a local isomorphism, or `None` if none was given.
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
