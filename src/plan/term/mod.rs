//! Formulas over integers, called *terms*, about the position A before a move and the position B after it.
//!
//! All terms live in one [`Terms`] store, which simplifies each as it is built and keeps one copy of equal nodes
//! (hash-consing). That is how different wordings of a rule come to one plan.
//!
//! A term is a total function of the variables: it never fails, and a truth value is 0 or 1. Its bounds are known, and
//! lie within ±2⁶², so evaluating it cannot overflow. Only on an *unbounded* layout may a bound be missing. Such terms
//! are exact for sizes as large as one likes, and are simplified and evaluated by intervals, but never on a position.

mod arithmetic;
mod bounds;
mod eliminate;
mod function;
mod graph;
mod logic;
mod loops;
mod node;
mod rewrite;
mod states;
mod subterms;
mod variables;

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::base::convert::Convert;
use crate::base::source::Span;
use crate::eval::Value;

pub use arithmetic::{PROBE_MAGNITUDE, ceiling, floor};
pub use bounds::{Bounds, bounds_of_sum, is_unbounded, magnitude};
pub use function::Function;
pub use graph::{label_bounds, labels};
pub use node::{Fold, Node, Probe, Range};
pub use rewrite::Rewriter;
pub use states::{States, all_but};
pub use variables::Layout;

/// No term's value lies further from zero than this.
pub const MAGNITUDE: i64 = (1 << 62) - 1;
/// No term is deeper than this, so that passes over terms may recurse.
const MAX_DEPTH: u16 = 600;

pub type Map<K, V> = HashMap<K, V, FixedState>;

/// A formula, as the index of its node in a [`Terms`] store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);
    pub const ZERO: Term = Term::FALSE;

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn of(truth: bool) -> Term {
        Term(u32::from(truth))
    }
}

/// A variable. Those of A come first, then those of B, then all others. A *local* is the variable of a loop or of a
/// witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is recorded about each term when it is built.
#[derive(Clone)]
struct Info {
    bounds: Bounds,
    uses_before: bool,
    uses_after: bool,
    /// The free variables that belong to neither position, ascending.
    locals: SmallVec<[Var; 2]>,
    depth: u16,
}

/// A table of constants, with the least and the greatest entry.
#[derive(Clone)]
pub struct Lookup {
    pub entries: Arc<[i64]>,
    pub bounds: Bounds,
    pub ascending: bool,
}

/// The store of all the terms over one layout.
#[derive(Clone)]
pub struct Terms {
    pub layout: Layout,
    nodes: IndexSet<Node, FixedState>,
    info: Vec<Info>,
    /// Each variable's bounds, and whether it is known as soon as A is.
    vars: Vec<(Bounds, bool)>,
    tables: Vec<Lookup>,
    table_ids: Map<Arc<[i64]>, u32>,
    /// For each [`Node::Components`], the bounds on the label of each stone.
    component_bounds: Map<Term, Vec<Bounds>>,
    /// The constants that [`Probe::Has`] asks about.
    pub values: Vec<Value>,
    /// For a condition, the text that it first came from.
    pub spans: Map<Term, Span>,
    /// Set when a term would exceed [`MAGNITUDE`] or the limit on depth. The terms built since then are wrong.
    pub overflowed: bool,
    /// A measure of the time spent on these terms.
    pub work: u64,
}

impl Terms {
    pub fn new(layout: Layout) -> Terms {
        let before = layout.before.iter().map(|&bounds| (bounds, true));
        let vars: Vec<_> = before.chain(layout.after.iter().map(|&bounds| (bounds, false))).collect();
        let mut terms = Terms {
            layout,
            nodes: Default::default(),
            info: Vec::new(),
            vars,
            tables: Vec::new(),
            table_ids: Map::default(),
            component_bounds: Map::default(),
            values: Vec::new(),
            spans: Map::default(),
            overflowed: false,
            work: 0,
        };
        terms.constant(0);
        terms.constant(1);
        for var in 0..terms.vars.len() {
            terms.var(Var(var.narrow::<u32>()));
        }
        terms
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// About how much memory the terms take.
    pub fn bytes(&self) -> usize {
        128 * self.len()
    }

    pub fn all(&self) -> impl Iterator<Item = Term> {
        (0..self.nodes.len().narrow::<u32>()).map(Term)
    }

    #[inline]
    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    #[inline]
    pub fn bounds(&self, term: Term) -> Bounds {
        self.info[term.index()].bounds
    }

    pub fn as_constant(&self, term: Term) -> Option<i64> {
        if let Node::Const(value) = self.node(term) { Some(*value) } else { None }
    }

    pub fn uses_before(&self, term: Term) -> bool {
        self.info[term.index()].uses_before
    }

    pub fn uses_after(&self, term: Term) -> bool {
        self.info[term.index()].uses_after
    }

    /// The free variables of a term that belong to neither position, ascending.
    pub fn locals(&self, term: Term) -> &[Var] {
        &self.info[term.index()].locals
    }

    /// Whether A alone decides the value of a term.
    #[inline]
    pub fn depends_only_on_before(&self, term: Term) -> bool {
        !self.uses_after(term) && self.locals(term).is_empty()
    }

    pub fn table(&self, id: u32) -> &Lookup {
        &self.tables[id as usize]
    }

    /// The variable of A with this index.
    pub fn before(&self, index: usize) -> Var {
        Var(index.narrow::<u32>())
    }

    /// The variable of B with this index.
    pub fn after(&self, index: usize) -> Var {
        Var((self.layout.before.len() + index).narrow::<u32>())
    }

    /// The index of `var` among the variables of B, or `None` if it is not a variable of B.
    pub fn after_index(&self, var: Var) -> Option<usize> {
        var.index().checked_sub(self.layout.before.len()).filter(|&index| index < self.layout.after.len())
    }

    pub fn var_count(&self) -> usize {
        self.vars.len()
    }

    pub fn var_bounds(&self, var: Var) -> Bounds {
        self.vars[var.index()].0
    }

    /// A variable for a loop or a witness.
    pub fn fresh(&mut self, bounds: Bounds) -> Var {
        self.vars.push((bounds, false));
        Var(self.vars.len().narrow::<u32>() - 1)
    }

    /// A variable that is supplied together with A.
    pub fn given(&mut self, bounds: Bounds) -> Var {
        self.vars.push((bounds, true));
        Var(self.vars.len().narrow::<u32>() - 1)
    }

    pub fn var(&mut self, var: Var) -> Term {
        let (low, high) = self.var_bounds(var);
        self.intern(Node::Var(var), low.into(), high.into())
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.intern(Node::Const(value), value.into(), value.into())
    }

    /// The id of the table with these entries, which is stored if it is new.
    fn table_of(&mut self, entries: Arc<[i64]>) -> u32 {
        self.work += entries.len() as u64 / 8;
        *self.table_ids.entry(entries.clone()).or_insert_with(|| {
            let bounds = (entries.iter().copied().min().unwrap_or(0), entries.iter().copied().max().unwrap_or(0));
            self.tables.push(Lookup { ascending: entries.is_sorted(), entries, bounds });
            self.tables.len().narrow::<u32>() - 1
        })
    }

    /// Records an overflow, and gives a meaningless term to go on with.
    fn overflow(&mut self) -> Term {
        self.overflowed = true;
        Term::ZERO
    }

    /// The result of `build`, or `None` if a term overflowed in it. Either way [`Terms::overflowed`] is left as it was.
    pub fn if_it_fits<T>(&mut self, build: impl FnOnce(&mut Terms) -> T) -> Option<T> {
        let (result, fits) = Terms::detect_overflow(self, |terms| terms, build);
        fits.then_some(result)
    }

    /// Like [`Terms::if_it_fits`], for work on something that owns the terms. It gives the result of `build`, and
    /// whether all terms fitted.
    pub fn detect_overflow<O, T>(
        owner: &mut O,
        terms: fn(&mut O) -> &mut Terms,
        build: impl FnOnce(&mut O) -> T,
    ) -> (T, bool) {
        let outer = std::mem::take(&mut terms(owner).overflowed);
        let result = build(owner);
        (result, !std::mem::replace(&mut terms(owner).overflowed, outer))
    }

    /// The term for `node`, whose values lie from `low` to `high`.
    fn intern(&mut self, node: Node, low: i128, high: i128) -> Term {
        let fits = |end: i128| end.unsigned_abs() <= MAGNITUDE as u128;
        if !(fits(low) && fits(high) || self.layout.unbounded && low != high) {
            return self.overflow();
        }
        let bounds = bounds::widened(low, high);
        let node = if low == high { Node::Const(bounds.0) } else { node };
        self.work += 1;
        if let Some(index) = self.nodes.get_index_of(&node) {
            return Term(index.narrow::<u32>());
        }
        let info = self.describe(&node, bounds);
        if info.depth > MAX_DEPTH {
            return self.overflow();
        }
        self.info.push(info);
        Term(self.nodes.insert_full(node).0.narrow::<u32>())
    }

    fn describe(&mut self, node: &Node, bounds: Bounds) -> Info {
        let mut info = Info { bounds, uses_before: false, uses_after: false, locals: SmallVec::new(), depth: 0 };
        for child in node.children() {
            let child = &self.info[child.index()];
            info.uses_before |= child.uses_before;
            info.uses_after |= child.uses_after;
            info.locals.extend_from_slice(&child.locals);
            info.depth = info.depth.max(child.depth + 1);
            self.work += 1;
        }
        match *node {
            Node::Var(var) if self.vars[var.index()].1 => info.uses_before = true,
            Node::Var(var) if self.after_index(var).is_some() => info.uses_after = true,
            Node::Var(var) => info.locals.push(var),
            Node::Stone(_, states) | Node::Stones(_, states, _) => {
                info.uses_before = states.needs_before();
                info.uses_after = states.needs_after();
            }
            Node::Loop(_, range, _) => info.locals.retain(|local| *local != range.var),
            _ => {}
        }
        info.locals.sort_unstable();
        info.locals.dedup();
        info
    }
}
