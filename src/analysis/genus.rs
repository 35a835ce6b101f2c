//! The genus of a position: its misère Grundy values with 0, 1, 2, … Nim piles of two beside it.

use smallvec::SmallVec;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::mex::mex;
use crate::base::tuning::Method;
use crate::solve::{Agenda, Game, Property, Row, Space, Survey, Values};

/// The terms of a genus, cut off so that the last two alternate for ever.
pub type Genus = SmallVec<[u32; 4]>;

/// The genus of each row.
pub fn genera(game: &Game, survey: &Survey, rows: &[Row], budget: &Budget) -> Result<Vec<Genus>> {
    let mut walk = Walk {
        space: game.space.clone(),
        survey,
        trusts_flatness: game.engine.allows(Method::Flatness),
        genera: Agenda::default(),
        budget,
    };
    let mut found = budget.room_for(rows.len())?;
    for (position, values) in rows {
        found.push(walk.if_flat(*values).map_or_else(
            || {
                let key = walk.space.key(position);
                walk.genus(&key)
            },
            Ok,
        )?);
    }
    Ok(found)
}

struct Walk<'a> {
    space: Space,
    survey: &'a Survey,
    trusts_flatness: bool,
    genera: Agenda<Genus>,
    budget: &'a Budget,
}

impl Walk<'_> {
    /// The genus of a flat position from its two Grundy values, or `None` if it is not flat or this shortcut is off.
    ///
    /// Beside a Nim pile of two, a flat position is not singular, so the sum's normal and misère values are equal
    /// (Yamasaki's Theorem 3).
    fn if_flat(&self, values: Values) -> Option<Genus> {
        let Values { grundy, misere_grundy, .. } = values;
        (self.trusts_flatness && values.subgame_is(Property::Flat))
            .then(|| cut([misere_grundy, grundy ^ 2, grundy].into_iter().collect()))
    }

    /// The genus of the position with the key `root`. A position's options are listed once to queue those whose genus
    /// is unknown, and again when all are known.
    fn genus(&mut self, root: &[u64]) -> Result<Genus> {
        let mut keys = Vec::new();
        self.genera.ask(root, self.budget)?;
        while let Some(key) = self.genera.first() {
            if let Some(genus) = self.if_flat(self.survey.values(&self.space.position(&key))) {
                self.genera.answer(genus);
                continue;
            }
            keys.clear();
            self.space.option_keys(&key, &mut keys, self.budget)?;
            let options = keys.chunks(key.len()).map(|option| Ok(self.genera.ask(option, self.budget)?.cloned()));
            if let Some(options) = options.collect::<Result<Vec<_>>>()?.into_iter().collect() {
                self.genera.answer(from_options(options));
            }
            self.budget.advance(1)?;
        }
        Ok(self.genera.ask(root, self.budget)?.expect("nothing waits").clone())
    }
}

/// The genus of a position, from the genera of its options.
///
/// Besides moving in the position, a player may take a pile of two away, or reduce it to one. A pile of one changes the
/// misère value by xor 1.
fn from_options(mut options: Vec<Genus>) -> Genus {
    options.sort_unstable();
    options.dedup();
    let settled = options.iter().map(|option| option.len()).max().unwrap_or(2);
    let term = |genus: &Genus, piles: usize| {
        genus[if piles < genus.len() { piles } else { genus.len() - 2 + (piles - genus.len()) % 2 }]
    };
    let mut genus = Genus::new();
    while genus.len() <= settled || genus[genus.len() - 1] != genus[genus.len() - 3] {
        let in_a_pile = genus.last().into_iter().flat_map(|&last| [last, last ^ 1]);
        let seen = options.iter().map(|option| term(option, genus.len())).chain(in_a_pile);
        let value = if options.is_empty() && genus.is_empty() { 1 } else { mex(seen) };
        genus.push(value);
    }
    cut(genus)
}

/// Drops the last terms for as long as they repeat the term two places before.
fn cut(mut genus: Genus) -> Genus {
    while matches!(genus[..], [.., a, _, b] if a == b) {
        genus.pop();
    }
    genus
}
