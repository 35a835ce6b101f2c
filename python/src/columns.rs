//! A table as one array for each column. Only values that no array can hold, such as sets, become Python objects.

use cgl::{Error, GameValue, Limits, Play, Player, Row, Table, Value, Winner};
use indexmap::IndexSet;
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// Each column's name and cells.
pub type Columns = Vec<(String, Column)>;

/// The cells of a column, which all have one type. Python gets an array, or for texts a list and an array of indices into it.
#[derive(Default)]
pub enum Column {
    /// No cell so far has had a value.
    #[default]
    Empty,
    Integers(Vec<i64>),
    Truths(Vec<bool>),
    /// The different texts, and for each cell the index of its own.
    Texts(IndexSet<String>, Vec<usize>),
    Objects(Vec<Option<Value>>),
}

/// What a row has in one of the columns that every table of its kind has.
type Cell = fn(&Row) -> Option<Value>;

/// An infinite Grundy value has -1, as in a grid, and its `exits` in another column.
const IMPARTIAL: [(&str, Cell); 8] = [
    ("grundy", |row| Some(row.grundy().map_or(Value::Int(-1), number))),
    ("misere_grundy", |row| row.misere_grundy().map(number)),
    ("normal", |row| Some(text(row.winner(Play::Normal).letter()))),
    ("misere", |row| Some(text(row.winner(Play::Misere).letter()))),
    ("singular", |row| row.is_singular().map(Value::Bool)),
    ("core", |row| row.is_in_core().map(Value::Bool)),
    ("genus", |row| row.genus().map(numbers)),
    ("exits", |row| row.exits().map(numbers)),
];

const PARTIZAN: [(&str, Cell); 10] = [
    ("normal", |row| Some(text(row.winner(Play::Normal).letter()))),
    ("misere", |row| Some(text(row.winner(Play::Misere).letter()))),
    ("left_first", |row| Some(if_first(row, Player::Left))),
    ("right_first", |row| Some(if_first(row, Player::Right))),
    ("value", |row| row.value().map(text)),
    ("temperature", |row| row.value().as_ref().map(GameValue::temperature).map(text)),
    ("mean", |row| row.value().as_ref().map(GameValue::mean).map(text)),
    ("left_stop", |row| Some(text(row.value()?.stop(Player::Left)))),
    ("right_stop", |row| Some(text(row.value()?.stop(Player::Right)))),
    ("birthday", |row| Some(Value::Int(row.value()?.birthday().to_f64()? as i64))),
];

/// The columns of `cgl table --split --format csv`, without those in which no row has a value.
pub fn of_table(table: &Table, is_partizan: bool, limits: &Limits) -> Result<Columns, Error> {
    let standard: &[(&str, Cell)] = if is_partizan { &PARTIZAN } else { &IMPARTIAL };
    let names = table.part_names();
    let mut parts: Vec<Column> = names.iter().map(|_| Column::Empty).collect();
    let mut values: Vec<Column> = standard.iter().map(|_| Column::Empty).collect();
    let mut length = 0;
    for (index, row) in table.rows().enumerate() {
        parts.iter_mut().zip(row.parts()).for_each(|(column, part)| column.push(index, Some(part)));
        values.iter_mut().zip(standard).for_each(|(column, (_, cell))| column.push(index, cell(&row)));
        length += 1;
        if index % 1024 == 0 {
            limits.check()?;
        }
    }
    let is_optional = |name: &str| length > 0 || ["genus", "exits"].contains(&name);
    let values: Columns = standard
        .iter()
        .zip(values)
        .filter(|((name, _), column)| !(matches!(column, Column::Empty) && is_optional(name)))
        .map(|((name, _), column)| ((*name).to_owned(), column))
        .collect();
    let mut columns: Columns = names.iter().map(|name| apart(name, "position", &values)).zip(parts).collect();
    columns.extend(values);
    for name in table.column_names() {
        let mut column = Column::Empty;
        table.column(name).into_iter().flatten().enumerate().for_each(|(index, value)| column.push(index, Some(value)));
        columns.push((apart(name, "columns", &columns), column));
    }
    Ok(columns)
}

/// The name, with its group before it if one of `others` has it already, as in the command's CSV.
fn apart(name: &str, group: &str, others: &Columns) -> String {
    if others.iter().any(|(other, _)| other == name) { format!("{group}.{name}") } else { name.to_owned() }
}

fn number(number: u64) -> Value {
    Value::Int(number.cast_signed())
}

fn numbers(numbers: Vec<u64>) -> Value {
    Value::List(numbers.into_iter().map(number).collect())
}

fn text(text: impl ToString) -> Value {
    Value::Text(text.to_string())
}

fn if_first(row: &Row, player: Player) -> Value {
    text(match row.winner_if_first(Play::Normal, player) {
        Winner::Next => "win",
        Winner::Nobody => "draw",
        _ => "loss",
    })
}

impl Column {
    /// Adds the cell of the row with this index. Only a column of objects has values in some rows and not in others.
    fn push(&mut self, index: usize, cell: Option<Value>) {
        if let Column::Empty = self {
            *self = match cell {
                None => return,
                Some(Value::Int(_)) => Column::Integers(Vec::new()),
                Some(Value::Bool(_)) => Column::Truths(Vec::new()),
                Some(Value::Text(_)) => Column::Texts(IndexSet::new(), Vec::new()),
                Some(_) => Column::Objects(vec![None; index]),
            };
        }
        match (self, cell) {
            (Column::Integers(cells), Some(Value::Int(number))) => cells.push(number),
            (Column::Truths(cells), Some(Value::Bool(truth))) => cells.push(truth),
            (Column::Texts(texts, cells), Some(Value::Text(text))) => cells.push(texts.insert_full(text).0),
            (Column::Objects(cells), cell) => cells.push(cell),
            _ => unreachable!("the cells of a column have one type"),
        }
    }
}

impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Column::Empty => Column::Integers(Vec::new()).into_pyobject(py),
            Column::Integers(cells) => PyArray1::from_vec(py, cells).into_bound_py_any(py),
            Column::Truths(cells) => PyArray1::from_vec(py, cells).into_bound_py_any(py),
            Column::Texts(texts, cells) => (Vec::from_iter(texts), PyArray1::from_vec(py, cells)).into_bound_py_any(py),
            Column::Objects(cells) => {
                let cell = |cell: Option<Value>| {
                    py.check_signals()?;
                    cell.map_or_else(|| Ok(py.None()), |value| object(py, value))
                };
                let objects = cells.into_iter().map(cell).collect::<PyResult<_>>()?;
                PyArray1::<Py<PyAny>>::from_vec(py, objects).into_bound_py_any(py)
            }
        }
    }
}

/// A value as JSON has it, but with tuples for lists, so that pandas can group and sort by it.
fn object(py: Python, value: Value) -> PyResult<Py<PyAny>> {
    let tuple = |items: Vec<Value>| {
        let items = items.into_iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?;
        PyTuple::new(py, items)?.into_py_any(py)
    };
    match value {
        Value::Int(number) => number.into_py_any(py),
        Value::Bool(truth) => truth.into_py_any(py),
        Value::Text(text) | Value::Expression(text) => text.into_py_any(py),
        Value::Tuple(items) | Value::List(items) => tuple(items),
        Value::Set(items) => tuple(items.into_iter().collect()),
        Value::Record(parts) => {
            let record = PyDict::new(py);
            parts.into_iter().try_for_each(|(name, part)| record.set_item(name, object(py, part)?))?;
            record.into_py_any(py)
        }
        other => other.to_string().into_py_any(py),
    }
}
