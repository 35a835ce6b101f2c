//! The games of a family: one for each binding of `--over`, or for each graph of `--each`. They are visited one at a
//! time, and never all held in memory.

use sha2::Sha256;

use super::data::graph6::Graph;
use super::each::Each;
use super::over::{Binding, Over};
use super::{Loaded, Reader, Setup};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::words::shorten;
use crate::eval::Value;

pub enum Members {
    Over(Box<Over>),
    Each(Each),
}

/// What sets one game of a family apart.
pub enum Member {
    /// The values of the parameters of `--over`, and then of its other variables.
    Values(Vec<Value>),
    /// A graph of `--each`, with its text.
    Graph(String, Graph),
}

pub enum Visit {
    Member(Member),
    /// The next member has not arrived on the stream yet.
    Waiting,
}

impl Reader<'_> {
    pub fn members_over(&mut self, setup: &Setup, binding: Binding) -> Option<Members> {
        self.over(setup, binding).map(|over| Members::Over(over.into()))
    }

    pub fn members_of_stream(&mut self, setup: &Setup, assignment: &str) -> Option<Members> {
        self.each(setup, assignment).map(Members::Each)
    }
}

impl Members {
    /// Visits each member in order, until `visit` returns `false`. `hash` is the hash of the files read so far, and the
    /// text of a stream is added to it.
    pub fn walk(&self, hash: &mut Sha256, budget: &Budget, visit: &mut dyn FnMut(Visit) -> bool) -> Result<()> {
        match self {
            Members::Over(over) => {
                over.each(budget, &mut |values| visit(Visit::Member(Member::Values(values.to_vec()))))
            }
            Members::Each(each) => {
                sha2::Digest::update(hash, [0]);
                each.walk(hash, budget, visit)
            }
        }
    }

    /// The game of a member, or `None` if binding it fails. Warnings and errors go to `diagnostics`.
    pub fn bind(
        &self,
        setup: &Setup,
        member: &Member,
        budget: &Budget,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Loaded> {
        let values = match (self, member) {
            (Members::Over(over), Member::Values(values)) => over.params().zip(values.iter().cloned()).collect(),
            (Members::Each(each), Member::Graph(_, graph)) => {
                diagnostics.extend(each.isolated_vertex_warning(graph, &setup.module));
                each.values(graph)
            }
            _ => unreachable!("a member comes from its own family"),
        };
        setup.bind_with(&values, self.variables(member), budget).map_err(|errors| diagnostics.extend(errors)).ok()
    }

    /// The values of a member's variables, which the expressions of other flags are given.
    pub fn variables<'m>(&self, member: &'m Member) -> &'m [Value] {
        if let (Members::Over(over), Member::Values(values)) = (self, member) {
            &values[over.params().len()..]
        } else {
            &[]
        }
    }

    /// The indices of the parameters that the members give values to.
    pub fn params(&self) -> Vec<usize> {
        match self {
            Members::Over(over) => over.params().collect(),
            Members::Each(each) => [each.edges].into_iter().chain(each.vertices).collect(),
        }
    }

    /// The titles of the columns that tell the members apart.
    pub fn titles(&self) -> Vec<&str> {
        if let Members::Over(over) = self { over.names().collect() } else { vec!["graph"] }
    }

    /// A member's cells in the columns of [`Members::titles`], each cut to `limit` characters.
    pub fn cells(&self, member: &Member, limit: usize) -> Vec<String> {
        match (self, member) {
            (Members::Over(over), Member::Values(values)) => {
                over.shown(values).map(|value| over.scheme().show(value, limit)).collect()
            }
            (_, Member::Graph(text, _)) => vec![shorten(text, limit)],
            _ => unreachable!("a member comes from its own family"),
        }
    }

    /// A member as in `m = 2, n = 5`.
    pub fn show(&self, member: &Member, limit: usize) -> String {
        let each = self.titles().into_iter().zip(self.cells(member, limit));
        each.map(|(title, cell)| format!("{title} = {cell}")).collect::<Vec<_>>().join(", ")
    }
}
