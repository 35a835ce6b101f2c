//! The value of a position in a two-player game.

use std::fmt;

use super::Player;
use crate::values::{Canonical, Dyadic};

/// The value of a position in a two-player game, in canonical form.
///
/// It prints as `cgl` writes it, such as `{2|-1/2}`. The text is shortened if it would have over 2²⁶ characters, or
/// more than a precision such as `{:.60}` allows.
///
/// To add or compare values, use [`Evaluation::without_game`](super::Evaluation::without_game).
#[derive(Clone, Debug, PartialEq)]
pub struct GameValue(pub(super) Canonical);

impl GameValue {
    /// The temperature, which measures what the first move is worth. A number with the denominator 2^k has −1/2^k.
    pub fn temperature(&self) -> GameValue {
        number(self.0.temperature())
    }

    /// The mean value, which is what each copy is worth in a sum of many copies.
    pub fn mean(&self) -> GameValue {
        number(self.0.mean().clone())
    }

    /// The Left or Right stop: the number that best play reaches if `first` starts.
    pub fn stop(&self, first: Player) -> GameValue {
        number(self.0.stops()[first as usize].clone())
    }

    /// The birthday: the length of the longest line of play in the canonical form.
    pub fn birthday(&self) -> GameValue {
        number(self.0.birthday().clone())
    }

    /// The value as a floating-point number, which may be rounded; or `None` if the value is not a number.
    pub fn to_f64(&self) -> Option<f64> {
        self.0.as_number().map(Dyadic::to_f64)
    }
}

fn number(number: Dyadic) -> GameValue {
    GameValue(Canonical::number(number))
}

impl fmt::Display for GameValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let whole = formatter.precision().is_none().then(|| self.0.text()).flatten();
        formatter.write_str(&whole.unwrap_or_else(|| self.0.shortened(formatter.precision().unwrap_or(400).max(1))))
    }
}
