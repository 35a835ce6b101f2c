//! `eval`: the value of one expression, with or without a game.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::report::{Content, reports};
use super::{Error, Format, Game, GameValue, Limits, Rules, Scope, Value};
use crate::analysis::{self, too_long};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::eval::{self, Scheme};
use crate::input::Loaded;
use crate::render::json;

/// The result of [`Game::eval`].
pub struct Evaluation {
    scheme: Arc<Scheme>,
    value: Option<eval::Value>,
    notes: Notes,
}

impl Game {
    /// Evaluates an expression as a claim would, with `A` the start. Only the positions that the expression needs are
    /// explored.
    pub fn eval(&self, expression: &str, limits: &Limits) -> Result<Evaluation, Error> {
        self.evaluate(expression, true, limits)
    }

    /// Evaluates an expression. Without `has_board`, this game is only a placeholder, which the expression may not
    /// mention.
    fn evaluate(&self, expression: &str, has_board: bool, limits: &Limits) -> Result<Evaluation, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let budget = &limits.budget;
        let mut notes = if has_board { self.notes_for(Scope::Reachable) } else { Notes::default() };
        notes.excuse_unused_names();
        let (body, _) = notes.read(budget, |reader| reader.claim_expression(&scheme.module, "EXPR", expression))?;
        if let Some(span) = body.mention_of_board().filter(|_| !has_board) {
            let error = Diagnostic::error(Code::MissingGame, "this needs a game, but none is given");
            notes.need(Err(error
                .at(span, "this is about a board")
                .help("name the game first, as in `cgl eval nim 'grundy(A)'`")))?;
        }
        let value = notes.keep(analysis::evaluate(scheme, self.engine, &body, start, budget));
        notes.diagnostics.extend(too_long(value.iter().flat_map(eval::Value::game_values)));
        notes.conclude(|notes| Evaluation { scheme: scheme.clone(), value, notes })
    }
}

impl Evaluation {
    /// Works out an expression that needs no game, such as `value("^") + value("*") > 0`.
    pub fn without_game(expression: &str, limits: &Limits) -> Result<Evaluation, Error> {
        let stand_in = Rules::parse("game nothing piles [0] move none(_, _): false")?.bind(&[], limits)?;
        stand_in.evaluate(expression, false, limits)
    }

    /// The value of the expression as a game value, or `None` if it has another type.
    pub fn game_value(&self) -> Option<GameValue> {
        if let Some(eval::Value::Canonical(value)) = &self.value { Some(GameValue(value.clone())) } else { None }
    }

    /// The value of the expression.
    pub fn value(&self) -> Value {
        Value::of(&self.scheme, self.value.as_ref().expect("the evaluation is complete"))
    }
}

impl Content for Evaluation {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::value(&self.scheme, self.value.as_ref())))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        self.value.iter().try_for_each(|value| writeln!(out, "{}", self.scheme.show(value, usize::MAX)))
    }
}

reports!(Evaluation);
