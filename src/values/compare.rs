//! The order of values. G ≤ H unless Left can move from G to at least H, or Right from H to at most G.

use std::cmp::Ordering;

use super::algebra::remember;
use super::store::Node;
use super::{Algebra, Dyadic, Id, Player};
use crate::base::diagnostic::Result;

impl Algebra<'_> {
    #[inline]
    pub fn is_at_most(&mut self, first: Id, second: Id) -> Result<bool> {
        self.is_at_most_with(first, second, None)
    }

    /// How `first` compares with `second`, or `None` if they are confused: whoever starts wins their difference.
    pub fn order(&mut self, first: Id, second: Id) -> Result<Option<Ordering>> {
        Ok(match (self.is_at_most(first, second)?, self.is_at_most(second, first)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        })
    }

    /// Whether a player wins a game of this value by moving first.
    pub fn wins_first(&mut self, player: Player, id: Id) -> Result<bool> {
        Ok(!self.is_as_good(player, Id::ZERO, id, None)?)
    }

    /// The least integer that is at least this value.
    pub fn ceiling(&mut self, id: Id) -> Result<Dyadic> {
        let below = self.stops(id)[0].rounded_down(0);
        Ok(if self.is_at_most(id, self.number(below.clone()))? { below } else { &below + &Dyadic::ONE })
    }

    /// Whether `first` is at least as good for `player` as `second`.
    #[inline]
    pub(super) fn is_as_good(&mut self, player: Player, first: Id, second: Id, draft: Option<&Node>) -> Result<bool> {
        match player {
            Player::Left => self.is_at_most_with(second, first, draft),
            Player::Right => self.is_at_most_with(first, second, draft),
        }
    }

    /// Whether `first` ≤ `second`. `draft` is the game for which [`Id::DRAFT`] stands.
    #[inline]
    fn is_at_most_with(&mut self, first: Id, second: Id, draft: Option<&Node>) -> Result<bool> {
        self.known(first, second, draft).map_or_else(|| self.play_out(first, second, draft), Ok)
    }

    /// Whether `first` ≤ `second`, or `None` if that cannot be told without comparing their options.
    #[inline]
    fn known(&self, first: Id, second: Id, draft: Option<&Node>) -> Option<bool> {
        if first == second {
            return Some(true);
        }
        let [a, b] = [first, second].map(|id| draft.filter(|_| id == Id::DRAFT).unwrap_or_else(|| self.store.node(id)));
        if a.stops[0] > b.stops[0] || a.stops[1] > b.stops[1] {
            Some(false)
        } else if a.stops[0] < b.stops[1] {
            Some(true)
        } else if let (Some(a), Some(b)) = (&a.simple, &b.simple) {
            Some(a.is_at_most(b))
        } else if first.max(second) == Id::DRAFT {
            self.memory.with_draft.get(&(first, second)).copied()
        } else {
            self.memory.comparisons.get(&(first, second)).copied()
        }
    }

    /// Whether `first` ≤ `second`, by the definition of the order.
    fn play_out(&mut self, first: Id, second: Id, draft: Option<&Node>) -> Result<bool> {
        let store = self.store;
        let node = |id| draft.filter(|_| id == Id::DRAFT).unwrap_or_else(|| store.node(id));
        self.memory.open.clear();
        self.memory.open.push((first, second, 0));
        // The answer to the comparison that has just been finished. If it is true, the comparison that needed it is
        // false.
        let mut answer = false;
        while let Some((first, second, mut tried)) = self.memory.open.pop() {
            let lefts = self.moves(node(first), Player::Left)?;
            let rights = self.moves(node(second), Player::Right)?;
            let mut unknown = None;
            while !answer && unknown.is_none() && tried < lefts.len() + rights.len() {
                let pair = lefts.get(tried).map_or_else(|| (rights[tried - lefts.len()], first), |&it| (second, it));
                tried += 1;
                match self.known(pair.0, pair.1, draft) {
                    Some(holds) => answer = holds,
                    None => unknown = Some(pair),
                }
            }
            if let Some(pair) = unknown {
                self.budget.grow(&mut self.memory.open, 2)?;
                self.memory.open.extend([(first, second, tried), (pair.0, pair.1, 0)]);
                continue;
            }
            answer = !answer;
            let is_draft = first.max(second) == Id::DRAFT;
            let table = if is_draft { &mut self.memory.with_draft } else { &mut self.memory.comparisons };
            remember(table, (first, second), answer, self.budget);
            self.count_step()?;
        }
        Ok(answer)
    }
}
