//! `table`, `moves` and `eval`: the values of many positions, of the start's options, and of an expression.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, TEXT_AND_CSV, reports};
use super::{Audit, Error, Format, Game, GameValue, Limits, Player, Row, Rules, Scope, Value};
use crate::analysis::{self, Move, too_long};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::eval::{self, Scheme};
use crate::input::Loaded;
use crate::render::{Sheet, csv, grid, json, latex, tables};
use crate::solve::Standing;

options! {
    /// The options of [`Game::table`].
    TableOptions {
        /// Which positions are listed.
        scope: Scope = Scope::Reachable,
        /// Keeps only the positions `A` of which this condition is true, as `--where` does.
        filter: Option<String> = None,
        /// Whether each position's genus is worked out.
        genus: bool = false,
        /// Further columns, each written `NAME=EXPR` as for `--column`.
        columns: Vec<String> = Vec::new(),
        /// Whether each pile, part or summand is written in a column of its own.
        split: bool = false,
        /// Which positions are checked against the definition afterwards.
        audit: Option<Audit> = None,
    }
}

/// The result of [`Game::table`].
pub struct Table {
    scheme: Arc<Scheme>,
    found: analysis::Table,
    is_split: bool,
    notes: Notes,
}

/// The result of [`Game::moves`].
pub struct Moves {
    loaded: Loaded,
    /// The start's values, and its options.
    found: Option<(Standing, Vec<Move>)>,
    notes: Notes,
}

/// The result of [`Game::eval`].
pub struct Evaluation {
    scheme: Arc<Scheme>,
    value: Option<eval::Value>,
    notes: Notes,
}

impl Game {
    /// Lists every position in scope with its values.
    pub fn table(&self, options: TableOptions, limits: &Limits) -> Result<Table, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let budget = &limits.budget;
        let mut notes = self.notes_for(options.scope);
        let filter =
            options.filter.map(|text| notes.read(budget, |reader| reader.condition(&scheme.module, "--where", &text)));
        let filter = filter.transpose()?;
        let columns = notes.read(budget, |reader| reader.columns(&scheme.module, &options.columns))?;
        if !columns.is_empty() {
            notes.excuse_unused_names();
        }
        if options.split && !Sheet::may_split(scheme) {
            let message = "`--split` needs `piles`, `state` or `sum`, where every position has the same parts";
            return Err(Error::usage(message, "for a column of your own, use `--column`, as in `--column 'size=|A|'`"));
        }
        let mut found = analysis::Table::default();
        let completed = self.compile(&mut notes, budget).and_then(|game| {
            let survey = game.survey_any(start, options.scope, budget)?;
            found.complete(&game, &survey, filter.as_ref(), options.genus, budget)?;
            columns.iter().try_for_each(|column| found.add_column(&game, &survey, column, budget))?;
            notes.audit =
                options.audit.map(|audit| audit.survey(scheme, &survey, budget, &mut notes.diagnostics)).transpose()?;
            Ok(())
        });
        notes.keep(completed);
        notes.diagnostics.extend(too_long(found.rows.iter().flatten().filter_map(|row| row.1.canonical())));
        notes.conclude(|notes| Table { scheme: scheme.clone(), found, is_split: options.split, notes })
    }

    /// Lists the moves from the start, the clauses that allow them, and their values.
    pub fn moves(&self, limits: &Limits) -> Result<Moves, Error> {
        let mut notes = self.notes_for(Scope::Reachable);
        let compiled = self.compile(&mut notes, &limits.budget);
        let found = notes.keep(compiled.and_then(|game| analysis::moves(&game, &self.loaded.start, &limits.budget)));
        let options = found.iter().flat_map(|(_, moves)| moves);
        notes.diagnostics.extend(too_long(options.filter_map(|one| one.values.canonical())));
        notes.conclude(|notes| Moves { loaded: self.loaded.clone(), found, notes })
    }

    /// Works out an expression as a claim would, with `A` the start. It explores only what that asks about.
    pub fn eval(&self, expression: &str, limits: &Limits) -> Result<Evaluation, Error> {
        self.evaluate(expression, true, limits)
    }

    /// Without `has_board` the game is only a stand-in, which the expression may not mention.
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

impl Table {
    fn sheet(&self) -> Sheet<'_> {
        Sheet { scheme: &self.scheme, table: &self.found, is_split: self.is_split }
    }

    /// Its JSON without the field `rows`.
    pub fn summary_json(&self) -> String {
        self.notes.json_with(())
    }

    /// The names of the columns that [`Row::parts`] fills: one for each pile, part or summand. On `stones` and `heaps` a
    /// position is not split, and its one column is `position`.
    pub fn part_names(&self) -> Vec<String> {
        Sheet { is_split: Sheet::may_split(&self.scheme), ..self.sheet() }.part_titles()
    }

    /// The names of the further columns.
    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.found.columns.iter().map(|(name, _)| name.as_str())
    }

    /// The values of one of the further columns, one for each row.
    pub fn column(&self, name: &str) -> Option<Vec<Value>> {
        let (_, values) = self.found.columns.iter().find(|column| column.0 == name)?;
        Some(values.iter().map(|value| Value::of(&self.scheme, value)).collect())
    }

    /// The positions, ascending.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.found.rows.iter().flatten().enumerate().map(|(at, (position, values))| {
            Row::new(&self.scheme, position, values)
                .with_genus(self.found.genera.as_ref().map(|genera| &genera[at][..]))
        })
    }
}

impl Moves {
    /// The options, ascending, each with the names of the clauses that allow it.
    pub fn options(&self) -> impl Iterator<Item = (Row<'_>, &[String])> {
        self.found
            .iter()
            .flat_map(|(_, moves)| moves)
            .map(|Move { position, rules, values, .. }| (Row::new(&self.loaded.scheme, position, values), &rules[..]))
    }

    /// For each of those, the players who may move there. In an impartial game it is empty.
    pub fn players(&self) -> impl Iterator<Item = &[Player]> {
        self.found.iter().flat_map(|(_, moves)| moves).map(|one| &one.players[..])
    }

    /// For each of those its name, such as "`take` with k = 3", or `None` if finding that took too long.
    pub fn names(&self) -> impl Iterator<Item = Option<String>> {
        let moves = self.found.iter().flat_map(|(_, moves)| moves);
        moves.map(|one| one.name.as_ref().map(|name| name.show(&self.loaded.scheme)))
    }
}

impl Evaluation {
    /// Works out an expression that needs no game, such as `value("^") + value("*") > 0`.
    pub fn without_game(expression: &str, limits: &Limits) -> Result<Evaluation, Error> {
        let stand_in = Rules::parse("game nothing piles [0] move none(_, _): false")?.bind(&[], limits)?;
        stand_in.evaluate(expression, false, limits)
    }

    /// The value of the expression, if that is a game value.
    pub fn game_value(&self) -> Option<GameValue> {
        if let Some(eval::Value::Canonical(value)) = &self.value { Some(GameValue(value.clone())) } else { None }
    }

    /// The value of the expression.
    pub fn value(&self) -> Value {
        Value::of(&self.scheme, self.value.as_ref().expect("the evaluation is complete"))
    }
}

impl Content for Table {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        TEXT_AND_CSV
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::table(&self.scheme, &self.found)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Some(rows) = &self.found.rows else { return Ok(()) };
        let write = if format == Format::Csv { csv::table } else { tables::table };
        write(out, self.sheet(), rows)
    }

    fn write_latex(&self, out: &mut dyn Write) -> io::Result<()> {
        latex::from_csv(
            out,
            |out| if grid::as_csv(out, self.sheet())? { Ok(()) } else { self.write_other(Format::Csv, out) },
        )
    }
}

impl Content for Moves {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        TEXT_AND_CSV
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let moves = self.found.as_ref().map(|(_, moves)| &moves[..]);
        self.notes.envelope().write(out, Some(json::moves(&self.loaded.scheme, &self.loaded.start, moves)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Loaded { scheme, start } = &self.loaded;
        match &self.found {
            Some((_, moves)) if format == Format::Csv => csv::moves(out, scheme, moves),
            Some((values, moves)) => tables::moves(out, scheme, start, values, moves),
            None => Ok(()),
        }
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

reports!(Table, Moves, Evaluation);
