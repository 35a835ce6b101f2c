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
        /// The positions whose sums it is about.
        scope: Scope = Scope::Reachable,
        /// A quotient with more elements counts as a limit, for it may be infinite. The default is 5,000.
        max_order: Option<u16> = None,
        /// Where it keeps what it has established, and goes on from.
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
    /// How many elements it has.
    pub fn order(&self) -> usize {
        self.found.spelt().order
    }

    /// How many of them stand for lost sums.
    pub fn p_portion_size(&self) -> usize {
        self.found.spelt().p_portion.len()
    }

    /// On `heaps`, the period of the heaps' elements if one is proved. The quotient is then that of all heaps.
    pub fn period(&self) -> Option<Period> {
        self.found.period.map(Period)
    }

    /// With such a period: whether the game is flat for heaps of every size.
    pub fn is_flat(&self) -> Option<bool> {
        self.found.flatness.map(|it| it.not_flat_at.is_none())
    }

    /// The same for being projective.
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
