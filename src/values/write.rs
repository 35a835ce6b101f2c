//! Values as text, in the ASCII notation of *Winning Ways* and CGSuite: `-3/2`, `^*`, `+-1`, `{{2|0}|-1}`.

use std::fmt::Write;

use super::store::Store;
use super::{Canonical, Id, Player};
use crate::base::words::shorten;

/// The most characters of one value that are ever written. A text can be exponentially longer than the stored form.
pub const MAX_TEXT: u64 = 1 << 26;

/// What is still to be written.
enum Piece {
    /// A value, with how many more levels of braces are written out before `…` takes over.
    Value(Id, usize),
    Sign(char),
}

impl Canonical {
    /// Whether the value's text may have more than [`MAX_TEXT`] characters.
    pub fn is_too_long(&self) -> bool {
        self.node().length > MAX_TEXT
    }

    /// The whole text, or `None` if it [is too long](Canonical::is_too_long).
    pub fn text(&self) -> Option<String> {
        (!self.is_too_long()).then(|| self.written(usize::MAX, usize::MAX))
    }

    /// The text in at most `limit` characters. If the whole text is longer, the innermost games become `…`.
    pub fn shortened(&self, limit: usize) -> String {
        let fits = |text: &String| text.chars().count() <= limit;
        let whole = Some(self.written(usize::MAX, limit)).filter(fits);
        let cut = || (1..=limit).map(|depth| self.written(depth, limit)).take_while(fits).last();
        whole.or_else(cut).unwrap_or_else(|| shorten(&self.written(1, limit), limit))
    }

    /// The text, with the games nested deeper than `depth` as `…`. Writing stops early once the text is sure to have
    /// more than `limit` characters.
    fn written(&self, depth: usize, limit: usize) -> String {
        let store = &*self.store;
        let mut text = String::new();
        let mut pending = vec![Piece::Value(self.id(), depth)];
        while let Some(piece) = pending.pop().filter(|_| text.len() / 3 <= limit) {
            let (id, depth) = match piece {
                Piece::Sign(sign) => {
                    text.push(sign);
                    continue;
                }
                Piece::Value(id, depth) => (id, depth),
            };
            if let Some(simple) = &store.node(id).simple {
                write!(text, "{simple}").expect("a string accepts any text");
            } else if let Some(number) = switch(store, id) {
                text.push_str("+-");
                pending.push(Piece::Value(number, depth));
            } else if depth == 0 {
                text.push('…');
            } else {
                pending.push(Piece::Sign('}'));
                for (player, lead) in [(Player::Right, '|'), (Player::Left, '{')] {
                    for (at, option) in in_order(store, id, player).into_iter().enumerate().rev() {
                        pending
                            .extend([Piece::Value(option, depth - 1), Piece::Sign(if at == 0 { lead } else { ',' })]);
                    }
                }
            }
        }
        text
    }
}

/// The number x if the value is {x | −x}, and otherwise `None`.
fn switch(store: &Store, id: Id) -> Option<Id> {
    let [&[left], &[right]] = Player::BOTH.map(|player| store.options(store.node(id), player)) else { return None };
    let [high, low] = [left, right].map(|option| store.node(option));
    (high.is_number() && low.is_number() && high.stops[0] == -&low.stops[0]).then_some(left)
}

/// A player's options, the simplest first, in an order that depends on the values alone.
fn in_order(store: &Store, id: Id, player: Player) -> Vec<Id> {
    let mut options = store.options(store.node(id), player).to_vec();
    options.sort_by_key(|&option| {
        let node = store.node(option);
        (node.simple.is_none(), &node.birthday, &node.stops, node.fingerprint)
    });
    options
}
