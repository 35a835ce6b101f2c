//! A game on named stones as the search sees it: each position is a sum of components, and each component is replaced
//! by a standard one that is isomorphic to it.

use std::sync::Arc;

use super::automorphisms::{Automorphisms, Images};
use super::blocking::Blocking;
use super::canonical::CanonicalForms;
use super::moves::{Components, MoveTable};
use super::{Parts, Play};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use crate::plan::StoneMove;
use crate::solve::keys::hash;
use crate::solve::{Game, Space};
use crate::values::Player;

/// How many random games are played to see whether positions split into components.
const TRIALS: u64 = 8;
/// Canonical forms are used only if each stone is involved in at most this many moves, on average.
const MAX_INVOLVEMENT: usize = 20;

#[derive(Clone)]
pub struct StoneGame {
    space: Space,
    pub rule: Arc<MoveTable>,
    play: Play,
    /// Whether the tuning allows positions to be split into components.
    pub splits: bool,
    /// If this is set, the search's keys are sets of moves rather than sets of the board's stones.
    blocking: Option<Arc<Blocking>>,
    automorphisms: Arc<Automorphisms>,
    canonical_forms: Option<CanonicalForms>,
    components: Components,
    live: Vec<u32>,
    images: Images,
}

impl StoneGame {
    /// The game as the search sees it, or `None` unless the game is on named stones and its plan is a table of moves.
    pub fn new(game: &Game, play: Play, budget: &Budget) -> Option<StoneGame> {
        let Space::Packed(mover) = &game.space else { return None };
        let moves = mover.stone_moves(budget)?;
        let stones = mover.layout().stones;
        let tuning = game.engine.tuning()?;
        let (blocking, moves) = match Blocking::of(&moves, stones).filter(|_| tuning.allows(Method::Blocking)) {
            Some((blocking, moves)) => (Some(blocking.into()), moves),
            None => (None, moves),
        };
        let is_sparse = moves.iter().map(StoneMove::size).sum::<usize>() <= MAX_INVOLVEMENT * stones;
        let rule = Arc::new(MoveTable::new(moves, stones, tuning));
        Some(StoneGame {
            space: game.space.clone(),
            play,
            blocking,
            splits: tuning.allows(Method::Components),
            automorphisms: if tuning.allows(Method::Automorphisms) {
                Automorphisms::of(&rule, None, budget)
            } else {
                Automorphisms::default()
            }
            .into(),
            canonical_forms: (tuning.allows(Method::CanonicalForms) && (is_sparse || tuning.eager))
                .then(|| CanonicalForms::new(rule.clone(), tuning.allows(Method::GraphForms))),
            rule,
            components: Components::default(),
            live: Vec::new(),
            images: Images::default(),
        })
    }

    /// Appends the options that `player` has from `key`. If `player` is `None`, the moves of both players count.
    #[inline]
    pub fn options_of(
        &mut self,
        player: Option<Player>,
        key: &[u64],
        keys: &mut Vec<u64>,
        budget: &Budget,
    ) -> Result<()> {
        self.rule.options(player, key, &mut self.live, keys, budget)
    }

    /// Replaces a part by the isomorphic part under whose key its value is stored. Returns whether the players are
    /// exchanged in that part, so that its value must be negated.
    #[inline]
    pub fn standardise_up_to_sign(&mut self, part: &mut [u64], budget: &Budget) -> bool {
        self.canonical_forms.as_mut().is_some_and(|canonical_forms| canonical_forms.replace(part, budget))
    }

    /// A name for what the search's keys stand for, for a checkpoint. A set of moves means something only with the same
    /// list of moves, so the name then has a hash of that list.
    pub fn meaning_of_keys(&self) -> String {
        let stones =
            |one: &StoneMove| one.roles().map(|(stone, _)| u64::from(stone)).chain([u64::MAX]).collect::<Vec<_>>();
        let of_moves = |_| format!("moves {:x}", hash(&self.rule.moves.iter().flat_map(stones).collect::<Vec<_>>()));
        self.blocking.as_ref().map_or("components".to_owned(), of_moves)
    }

    /// Whether isomorphic components are recognised, wherever they lie on the board.
    pub fn has_canonical_forms(&self) -> bool {
        self.canonical_forms.is_some()
    }

    /// Whether `start`, or at least a quarter of the positions in some random games from it, have several components.
    pub fn falls_apart(&mut self, start: &Position, budget: &Budget) -> Result<bool> {
        let start = self.space.key(start);
        let start = self.enter(&start);
        self.rule.split(&start, &mut self.components);
        if self.components.weights.len() > 1 {
            return Ok(self.splits);
        }
        let mut seen = 0u64;
        let mut split = 0;
        for trial in 0..TRIALS {
            let mut key = start.clone();
            let mut options = Vec::new();
            loop {
                budget.check()?;
                self.rule.split(&key, &mut self.components);
                seen += 1;
                split += u64::from(self.components.weights.len() > 1);
                options.clear();
                self.options(&key, &mut options, budget)?;
                // Of a few random moves, make the move that leaves the most stones, because most positions lie on long
                // lines of play.
                let random = (0..8).filter_map(|draw| {
                    let pick = (hash(&[trial, seen, draw]) >> 32).checked_rem((options.len() / key.len()) as u64)?;
                    Some(&options[pick.to_usize() * key.len()..][..key.len()])
                });
                let Some(next) = random.max_by_key(|option| option.iter().map(|word| word.count_ones()).sum::<u32>())
                else {
                    break;
                };
                key = next.to_vec();
            }
        }
        Ok(self.splits && 4 * split >= seen)
    }
}

impl Parts for StoneGame {
    fn enter(&self, key: &[u64]) -> Vec<u64> {
        self.blocking
            .as_ref()
            .inspect(|_| Method::Blocking.note())
            .map_or_else(|| key.to_vec(), |it| it.moves_left(key))
    }

    fn after_move(&mut self, key: &[u64], part: &[u64], option: &[u64]) -> Position {
        let mut after = self.enter(key);
        after.iter_mut().zip(part.iter().zip(option)).for_each(|(word, (old, new))| *word ^= old ^ new);
        self.space.position(&self.blocking.as_ref().map_or(after.clone(), |blocking| blocking.option_with(key, &after)))
    }

    fn options(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        self.options_of(None, key, keys, budget)
    }

    fn split(&mut self, key: &[u64], keys: &mut Vec<u64>) -> u64 {
        self.rule.split(key, &mut self.components);
        let Components { weights, keys: found } = &self.components;
        let first = keys.len();
        let words = key.len();
        let components = weights.iter().map(|&(_, at)| &found[at..at + words]);
        match self.play {
            _ if !self.splits => keys.extend(key),
            Play::Normal => components.flatten().for_each(|&word| keys.push(word)),
            Play::Misere => {
                keys.resize(first + words, 0);
                components.for_each(|own| keys[first..].iter_mut().zip(own).for_each(|(all, own)| *all |= own));
            }
        }
        if self.splits && weights.len() > 1 {
            Method::Components.note();
        }
        weights.iter().fold(0, |cost: u64, &(weight, _)| cost.saturating_add(u64::from(weight.min(1 << 21)).pow(3)))
    }

    #[inline]
    fn orient(&mut self, part: &mut [u64]) {
        self.automorphisms.make_least(part, &mut self.images);
        self.canonical_forms.iter().for_each(|canonical_forms| canonical_forms.prefetch(part));
    }

    fn standardise(&mut self, part: &mut [u64], budget: &Budget) {
        self.standardise_up_to_sign(part, budget);
    }

    fn may_be_shared(&self) -> bool {
        true
    }

    fn space(&mut self) -> &mut Space {
        &mut self.space
    }
}
