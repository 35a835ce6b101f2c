//! From the values of a position's options to its own canonical form.

use super::dyadic::End;
use super::simple::Simple;
use super::store::{Node, Options};
use super::{Algebra, Dyadic, Id, Player};
use crate::base::diagnostic::Result;
use crate::base::mex::mex;

impl Algebra<'_> {
    /// The value of {`left` | `right`}. It reorders the two lists, which may have repeats.
    pub fn simplify(&mut self, left: &mut [Id], right: &mut [Id]) -> Result<Id> {
        left.sort_unstable();
        right.sort_unstable();
        if let Some(nimber) = self.as_impartial(left, right) {
            return Ok(nimber);
        }
        let best = [self.undominated(Player::Left, left)?, self.undominated(Player::Right, right)?];
        let low = self.bound(Player::Left, &best[0])?;
        let high = self.bound(Player::Right, &best[1])?;
        // The simplicity theorem: if some number fits between the options, the game is the simplest that does.
        if let Some(number) = Dyadic::simplest(low, high) {
            return Ok(self.number(number));
        }
        let draft = self.store.draft(best);
        self.memory.with_draft.clear();
        self.memory.with_draft.shrink_to(256);
        let options = [self.bypassed(Player::Left, &draft)?, self.bypassed(Player::Right, &draft)?];
        Ok(self.store.with_options(options))
    }

    /// The value if both players can move to the same nimbers, and otherwise `None`. That value is their mex, so no
    /// options need be compared.
    fn as_impartial(&self, left: &[Id], right: &[Id]) -> Option<Id> {
        let nimber = |&id: &Id| {
            let simple = self.store.node(id).simple.as_ref()?;
            (simple.ups == 0 && simple.number == Dyadic::ZERO).then_some(i64::from(simple.nimber))
        };
        (left == right && left.iter().all(|option| nimber(option).is_some())).then_some(())?;
        let nimber = mex(left.iter().filter_map(nimber)).try_into().ok()?;
        Some(self.store.simple(Simple { number: Dyadic::ZERO, ups: 0, nimber }))
    }

    /// The options that no other option of the player dominates, each once. `options` must be sorted by id.
    fn undominated(&mut self, player: Player, options: &[Id]) -> Result<Options> {
        let mut kept = Options::new();
        for repeats in options.chunk_by(Id::eq) {
            self.keep_if_undominated(player, repeats[0], &mut kept)?;
        }
        Ok(kept)
    }

    /// Adds `option` to `kept` unless a kept option dominates it, and removes the kept options that it dominates.
    fn keep_if_undominated(&mut self, player: Player, option: Id, kept: &mut Options) -> Result<()> {
        if kept.len() > 64 {
            self.budget.check()?;
        }
        for &rival in kept.iter() {
            if self.is_as_good(player, rival, option, None)? {
                return Ok(());
            }
        }
        for at in (0..kept.len()).rev() {
            if self.is_as_good(player, option, kept[at], None)? {
                kept.swap_remove(at);
            }
        }
        kept.push(option);
        Ok(())
    }

    /// The bound that a player's options put on the numbers that fit between the two sides, or `None` if there is no
    /// option. For Left it is the lower end of the numbers x for which no option is at least x.
    fn bound(&mut self, player: Player, options: &[Id]) -> Result<Option<End>> {
        let store = self.store;
        let stop = |option: Id| &store.node(option).stops[player.opponent() as usize];
        let stops = options.iter().map(|&option| stop(option));
        let Some(at) = (if player == Player::Left { stops.max() } else { stops.min() }) else { return Ok(None) };
        let number = self.number(at.clone());
        let mut is_included = true;
        for &option in options.iter().filter(|&&option| stop(option) == at) {
            is_included = is_included && !self.is_as_good(player, option, number, None)?;
        }
        Ok(Some(End { at: at.clone(), is_included }))
    }

    /// A player's options, with none reversible. An option is reversible if the opponent can answer it with a game that
    /// is no better for the player than the whole. The player's options from there then take its place.
    ///
    /// The whole is no number, so an option that a number would give is dominated, and is left out at once.
    fn bypassed(&mut self, player: Player, whole: &Node) -> Result<Options> {
        let store = self.store;
        let mut pending = Options::from_slice(self.moves(whole, player)?);
        let mut kept = Options::new();
        let mut has_changed = false;
        let mut replaced = std::collections::HashSet::new();
        'options: while let Some(option) = pending.pop() {
            for &answer in self.moves(store.node(option), player.opponent())? {
                if self.is_as_good(player, Id::DRAFT, answer, Some(whole))? {
                    if replaced.insert(answer) {
                        pending.extend_from_slice(self.moves(store.node(answer), player)?);
                    }
                    has_changed = true;
                    continue 'options;
                }
            }
            if has_changed { self.keep_if_undominated(player, option, &mut kept)? } else { kept.push(option) }
        }
        Ok(kept)
    }
}
