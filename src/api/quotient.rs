//! `quotient`: the misère quotient, which tells who wins every misère sum of a game's positions.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{Checkpoint, Error, Format, Game, Limits, Period, Scope};
use crate::analysis::MisereQuotient;
use crate::eval::Scheme;
use crate::input::Loaded;
use crate::render::{json, write_quotient};
use crate::solve;
use crate::solve::quotient::MAX_ORDER;

options! {
    /// The options of [`Game::quotient`].
    QuotientOptions {
        /// The positions whose sums the quotient describes.
        scope: Scope = Scope::Reachable,
        /// The most elements allowed, since a quotient may be infinite. Past that, work ends with a limit. The default
        /// is 5,000.
        max_order: Option<u16> = None,
        /// The checkpoint that the work resumes from, and saves its progress to.
        checkpoint: Option<Checkpoint> = None,
    }
}

/// The result of [`Game::quotient`]. Its JSON has the generators, the relations and each position's element.
pub struct Quotient {
    scheme: Arc<Scheme>,
    scope: Scope,
    pub(super) found: MisereQuotient,
    notes: Notes,
}

impl Game {
    /// Finds the misère quotient, which tells who wins every misère sum of the game's positions.
    pub fn quotient(&self, options: QuotientOptions, limits: &Limits) -> Result<Quotient, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let budget = &limits.budget;
        let mut notes = self.notes_for(options.scope);
        let help = "for who wins one position in misère play, use `cgl solve --misere`";
        notes.need(scheme.require_impartial("`quotient`", help))?;
        let ledger =
            options.checkpoint.map(|own| own.open(json!({"command": "quotient"}), &mut notes, budget)).transpose()?;
        let compiled = self.compile(&mut notes, budget);
        let game = solve::Game { ledger, ..notes.need(compiled)? };
        let mut found = MisereQuotient::new(&game, options.max_order.unwrap_or(MAX_ORDER));
        notes.keep(found.complete(&game, start, options.scope, budget));
        notes.close(game.ledger.as_ref());
        notes.conclude(|notes| Quotient { scheme: scheme.clone(), scope: options.scope, found, notes })
    }
}

impl Quotient {
    /// The number of elements of the quotient.
    pub fn order(&self) -> usize {
        self.found.spelt().order
    }

    /// The size of the P-portion: how many elements stand for sums that the player to move loses.
    pub fn p_portion_size(&self) -> usize {
        self.found.spelt().p_portion.len()
    }

    /// The proved period of the elements of single heaps, or `None` if no period is proved or the board is not `heaps`.
    /// With a period, the quotient is valid for heaps of every size.
    pub fn period(&self) -> Option<Period> {
        self.found.period.map(Period)
    }

    /// Whether the game is flat for heaps of every size, or `None` if that is unknown, as it is without a
    /// [`Quotient::period`].
    pub fn is_flat(&self) -> Option<bool> {
        self.found.flatness.map(|it| it.not_flat_at.is_none())
    }

    /// Whether the game is projective for heaps of every size, or `None` if that is unknown, as it is without a
    /// [`Quotient::period`].
    pub fn is_projective(&self) -> Option<bool> {
        self.found.flatness.map(|it| it.is_projective)
    }
}

impl Content for Quotient {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::quotient(&self.scheme, &self.found, &self.found.spelt())))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        write_quotient(out, &self.scheme, self.scope, &self.found, &self.found.spelt())
    }
}

reports!(Quotient);
