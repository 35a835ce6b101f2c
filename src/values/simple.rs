//! The commonest values: a number, plus a multiple of ↑, plus a nimber. They add and compare without looking at
//! options.

use std::fmt;

use super::{Dyadic, Player};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Simple {
    pub number: Dyadic,
    /// The multiple of ↑, which is negative for ↓. It is never `i64::MIN`, so it can be negated.
    pub ups: i64,
    pub nimber: u32,
}

impl Simple {
    pub fn number(number: Dyadic) -> Simple {
        Simple { number, ups: 0, nimber: 0 }
    }

    #[inline]
    pub fn is_number(&self) -> bool {
        self.ups == 0 && self.nimber == 0
    }

    /// The sum, or `None` if its number of ups does not fit in an `i64`.
    pub fn plus(&self, other: &Simple) -> Option<Simple> {
        let ups = self.ups.checked_add(other.ups).filter(|&ups| ups != i64::MIN)?;
        Some(Simple { number: &self.number + &other.number, ups, nimber: self.nimber ^ other.nimber })
    }

    pub fn negative(&self) -> Simple {
        Simple { number: -&self.number, ups: -self.ups, nimber: self.nimber }
    }

    /// Whether `self` ≤ `other`. Of the values n↑ + ∗m with n > 0, only ↑∗ is not positive.
    #[inline]
    pub fn is_at_most(&self, other: &Simple) -> bool {
        if self.number != other.number {
            return self.number < other.number;
        }
        match other.ups.saturating_sub(self.ups) {
            ..0 => false,
            0 => self.nimber == other.nimber,
            1 => self.nimber ^ other.nimber != 1,
            _ => true,
        }
    }

    /// The options of its canonical form.
    pub fn options(&self, player: Player) -> Vec<Simple> {
        let beside = |ups, nimber| Simple { number: self.number.clone(), ups, nimber };
        // The direction in which the player likes to go.
        let sign = if player == Player::Left { 1 } else { -1 };
        match (self.ups * sign, self.nimber) {
            (0, 0) => self.number_option(player).map(Simple::number).into_iter().collect(),
            (0, nimber) => (0..nimber).map(|smaller| beside(0, smaller)).collect(),
            (1, 1) => vec![beside(0, 0), beside(0, 1)],
            (1.., _) => vec![beside(0, 0)],
            (_, nimber) => vec![beside(self.ups + sign, nimber ^ 1)],
        }
    }

    /// The player's one option in the canonical form of `self.number`, or `None` if the player has no move there.
    fn number_option(&self, player: Player) -> Option<Dyadic> {
        let exponent = self.number.exponent();
        let step = Dyadic::unit(exponent);
        match player {
            Player::Left => (exponent > 0 || self.number > Dyadic::ZERO).then(|| &self.number - &step),
            Player::Right => (exponent > 0 || self.number < Dyadic::ZERO).then(|| &self.number + &step),
        }
    }

    /// The simple value whose canonical form has exactly these options, or `None` if that game is a number or is not
    /// simple. No option may be dominated or reversible.
    pub fn with_options(left: &[&Simple], right: &[&Simple]) -> Option<Simple> {
        let number = &left.first()?.number;
        left.iter().chain(right).all(|option| option.number == *number).then_some(())?;
        let beside = |ups, nimber| Some(Simple { number: number.clone(), ups, nimber });
        let are_first_nimbers =
            |options: &[&Simple]| options.iter().all(|it| it.ups == 0 && (it.nimber as usize) < options.len());
        match (left, right) {
            _ if are_first_nimbers(left) && are_first_nimbers(right) => match (left.len(), right.len()) {
                (2, 1) => beside(1, 1),
                (1, 2) => beside(-1, 1),
                (count, other) if count == other => beside(0, count.try_into().ok()?),
                _ => None,
            },
            ([zero], [rest]) if zero.is_number() && rest.ups >= 0 => beside(rest.ups.checked_add(1)?, rest.nimber ^ 1),
            ([rest], [zero]) if zero.is_number() && rest.ups <= 0 => {
                beside(-(-rest.ups).checked_add(1)?, rest.nimber ^ 1)
            }
            _ => None,
        }
    }

    pub fn birthday(&self) -> Dyadic {
        let ups = self.ups.abs();
        // Each step from n↑ towards 0 adds a ∗. The last one reaches a nimber, or from ↑∗ the number itself.
        let last = self.nimber ^ u32::from(ups % 2 == 1);
        let rest = if ups > 0 && last == 0 { 1 } else { last };
        &(&self.number.birthday() + &ups.into()) + &i64::from(rest).into()
    }
}

impl fmt::Display for Simple {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.number != Dyadic::ZERO || self.is_number() {
            write!(formatter, "{}", self.number)?;
        }
        let arrow = if self.ups > 0 { "^" } else { "v" };
        match self.ups.abs() {
            0 => {}
            1 => formatter.write_str(arrow)?,
            2 => write!(formatter, "{arrow}{arrow}")?,
            count => write!(formatter, "{arrow}{count}")?,
        }
        match self.nimber {
            0 => Ok(()),
            1 => formatter.write_str("*"),
            nimber => write!(formatter, "*{nimber}"),
        }
    }
}
