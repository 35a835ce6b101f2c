//! The columns of `table` that depend on its flags: a position whole or in parts, and those of `--column`.

use crate::analysis::Table;
use crate::eval::{Position, Scheme};

/// A table, with the choice of how its positions are laid out in columns.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub scheme: &'a Scheme,
    pub table: &'a Table,
    /// Whether each pile, part or summand has a column of its own.
    pub is_split: bool,
}

impl Sheet<'_> {
    /// Whether a position of this board has a fixed number of parts.
    pub fn may_split(scheme: &Scheme) -> bool {
        !scheme.is_on_heaps() && !scheme.is_on_stones()
    }

    /// Whether the table may be shown as a grid of two piles.
    pub(super) fn suits_grid(&self) -> bool {
        let is_plain = !self.is_split && !self.table.is_filtered && self.table.columns.is_empty();
        is_plain && self.scheme.limits().len() == 2 && self.table.rows.as_deref().is_some_and(super::grid::suits)
    }

    /// All the cells of the row with index `at`: the position's, then `own` without its first cell, which only holds
    /// the position's place, and then those of `--column`.
    pub(super) fn row(&self, at: usize, position: &Position, own: impl IntoIterator<Item = String>) -> Vec<String> {
        let further = self.table.columns.iter().map(|(_, values)| self.scheme.show(&values[at], usize::MAX));
        self.position(position).into_iter().chain(own.into_iter().skip(1)).chain(further).collect()
    }

    /// The titles of the columns that hold the position.
    pub fn part_titles(&self) -> Vec<String> {
        let scheme = self.scheme;
        let numbered = |noun: &str, count: usize| (1..=count).map(|at| format!("{noun}_{at}")).collect();
        match scheme.state() {
            _ if !self.is_split => vec!["position".to_owned()],
            Some(_) if !scheme.limits().is_empty() => {
                (0..scheme.limits().len()).map(|at| scheme.size_name(at)).collect()
            }
            Some(state) => state.names.to_vec(),
            None if scheme.is_sum() => numbered("summand", scheme.summands().len()),
            None => numbered("pile", scheme.piles().len()),
        }
    }

    /// All the titles, in the order of [`Sheet::row`]. `own` has the titles of a plain table, starting with `position`.
    pub(super) fn titles<'t>(&self, own: impl IntoIterator<Item = &'t str>) -> Vec<String> {
        let own: Vec<&str> = own.into_iter().collect();
        let parts = self.part_titles();
        // A title that clashes gets a prefix with a dot, which no name can contain.
        let apart =
            |name: &String, taken: bool, group: &str| if taken { format!("{group}.{name}") } else { name.clone() };
        let mut titles: Vec<String> =
            parts.iter().map(|name| apart(name, own[1..].contains(&name.as_str()), "position")).collect();
        titles.extend(own[1..].iter().map(|&title| title.to_owned()));
        let further: Vec<String> =
            self.table.columns.iter().map(|(name, _)| apart(name, titles.contains(name), "columns")).collect();
        [titles, further].concat()
    }

    fn position(&self, position: &Position) -> Vec<String> {
        let scheme = self.scheme;
        match position {
            _ if !self.is_split => vec![scheme.show_position(position)],
            Position::Sizes(sizes) if !scheme.limits().is_empty() => sizes.iter().map(i64::to_string).collect(),
            Position::Sum(parts) => {
                scheme.summands().iter().zip(parts).map(|(game, part)| game.show_position(part)).collect()
            }
            _ => {
                let parts = scheme.value_of(position);
                (0..scheme.state().map_or(0, |state| state.names.len()))
                    .map(|at| scheme.show(parts.part(at), usize::MAX))
                    .collect()
            }
        }
    }
}
