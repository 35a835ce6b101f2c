//! How a move is offered on a drawn board: in words, and by the cells that are its witnesses.

use std::cell::RefCell;

use serde::Serialize;

use super::{Kind, Panel, Panels};
use crate::base::budget::Budget;
use crate::base::words::shorten;
use crate::eval::{MoveName, Position, Scheme, Value};

/// The most names of one move that are collected. A move has several names if different witnesses give it.
const MAX_NAMES: usize = 12;

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Label {
    /// What the move does, and its name.
    pub words: String,
    /// For each of the move's names, the witnesses that are cells, as "panel:element".
    pub picks: Vec<Vec<String>>,
}

/// Makes the labels of moves. Once a name takes too long to find, or the budget runs out, later moves get no name.
pub struct Labeller<'a> {
    panels: &'a Panels,
    scheme: &'a Scheme,
    budget: &'a Budget,
    has_given_up: bool,
}

impl<'a> Labeller<'a> {
    pub fn new(panels: &'a Panels, scheme: &'a Scheme, budget: &'a Budget) -> Self {
        Labeller { panels, scheme, budget, has_given_up: false }
    }

    /// The label of the move from `from` to `to`, whose panel contents are `before` and `after`.
    pub fn label(&mut self, (from, before): (&Position, &[String]), (to, after): (&Position, &[String])) -> Label {
        let found = RefCell::new(Vec::new());
        let gather = |name: &MoveName| {
            let panels = self.panels.0.iter().enumerate().filter(|(_, panel)| panel.summands == name.summands);
            let mut panels = panels.filter(|(_, panel)| matches!(panel.kind, Kind::Cells { .. })).peekable();
            let has_cells = panels.peek().is_some();
            let pick = panels.flat_map(|(at, panel)| {
                panel.picked(name, [&before[at], &after[at]]).into_iter().map(move |cell| format!("{at}:{cell}"))
            });
            let mut found = found.borrow_mut();
            found.push((name.is_informative.then(|| name.show(self.scheme)), pick.collect::<Vec<_>>()));
            !has_cells || found.len() == MAX_NAMES
        };
        if !self.has_given_up {
            let _ = self.scheme.move_name_such_that(from, to, &gather, self.budget);
        }
        let (names, mut picks): (Vec<_>, Vec<_>) = found.into_inner().into_iter().unzip();
        self.has_given_up = names.is_empty();
        picks.retain(|pick| !pick.is_empty());
        let name =
            names.into_iter().next().flatten().map_or(String::new(), |name| format!(" ({})", shorten(&name, 100)));
        Label { words: shorten(&self.scheme.describe_move(from, to), 100) + &name, picks }
    }
}

impl Panel {
    /// The indices of the cells that a move's witnesses name, in order. Consecutive witnesses may together form a
    /// tuple.
    ///
    /// A witness that is a number may be a count that only happens to equal an element, so it names a cell only if the
    /// move changes that cell.
    fn picked(&self, name: &MoveName, [before, after]: [&str; 2]) -> Vec<usize> {
        let Kind::Cells { elements, .. } = &self.kind else { return Vec::new() };
        let index = |value: &Value| {
            let at = elements
                .first()
                .filter(|first| is_like(first, value))
                .and_then(|_| elements.binary_search(value).ok())?;
            (!matches!(value, Value::Int(_)) || before.as_bytes()[at] != after.as_bytes()[at]).then_some(at)
        };
        let width = if let Some(Value::Tuple(places)) = elements.first() { places.len() } else { 1 };
        let witnesses: Vec<Value> = name.witnesses.iter().map(|(_, value)| value.clone()).collect();
        let mut rest = &witnesses[..];
        let mut picked = indexmap::IndexSet::new();
        while let Some(first) = rest.first() {
            let joined = rest.get(..width).and_then(|places| index(&Value::Tuple(places.into())));
            match (joined.or_else(|| index(first)), first) {
                (None, Value::Set(_) | Value::Tuple(_) | Value::List(_)) => {
                    picked.extend(first.elements().take(elements.len()).filter_map(|item| index(&item)))
                }
                (own, _) => picked.extend(own),
            }
            rest = &rest[if joined.is_some() { width } else { 1 }..];
        }
        picked.into_iter().collect()
    }
}

/// Whether two values are surely of one type. Only then can they be compared.
fn is_like(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Int(_), Value::Int(_)) | (Value::Text(_), Value::Text(_)) => true,
        (Value::Tuple(own), Value::Tuple(other)) => {
            own.len() == other.len() && own.iter().zip(other.iter()).all(|(a, b)| is_like(a, b))
        }
        (Value::Set(_), Value::Set(_)) => {
            first.elements().next().zip(second.elements().next()).is_some_and(|(a, b)| is_like(&a, &b))
        }
        _ => false,
    }
}
