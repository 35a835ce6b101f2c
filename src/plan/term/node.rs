//! The operations that a term can be made of.

use smallvec::SmallVec;

use super::{Function, States, Term, Var};

/// The outermost operation of a term, with its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(i64),
    Var(Var),
    /// A sum of multiples of terms, ascending by term, and a constant.
    Linear(Box<[(Term, i64)]>, i64),
    Apply(Function, Term, Term),
    Max(Box<[Term]>),
    If(Term, Term, Term),
    /// The entry of a table of constants at an index from 0. An index outside it is clamped.
    Lookup(u32, Term),
    /// The entry of a list of terms at an index from 0. An index outside the list is clamped.
    Select(Term, Box<[Term]>),
    /// Whether a named stone is in one of these states.
    Stone(u32, States),
    /// Whether every stone in a range is in one of these states, apart from an ascending list of exceptions. On a large
    /// board this stands for a long "and".
    Stones(std::ops::Range<u32>, States, Box<[u32]>),
    /// Whether a term lies between two constants. `i64::MIN` and `i64::MAX` mean no bound.
    Within(Term, i64, i64),
    /// Whether a term is in an ascending table.
    InSet(Term, u32),
    Not(Term),
    /// A conjunction. An "or" is written as the negation of an "and".
    And(Box<[Term]>),
    Iff(Term, Term),
    /// A body, folded over the values of a variable.
    Loop(Fold, Range, Term),
    /// The connected components of a set of named stones, given whether each stone is in the set. The node has no value
    /// of its own, and is read through [`Node::Label`].
    Components(Box<[Term]>),
    /// The least stone in a stone's connected component, or -1 if the stone is not in the set.
    Label(Term, u32),
    /// An expression that only the literal evaluator can work out, given by the index of its recipe and by its inputs.
    /// The node has no value of its own, and is read through [`Node::Probe`].
    Opaque(u32, Box<[Term]>),
    /// The answer to a question about an opaque term.
    Probe(Term, Probe),
}

/// How a loop combines the values of its body. Over an empty range the result is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Any,
    Sum,
    Max,
}

/// A variable that runs from one term to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub var: Var,
    pub low: Term,
    pub high: Term,
}

/// A question about an opaque value. If evaluating that failed, all but `Fails` answer 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    Number,
    Size,
    /// Whether the collection contains the value with this index in [`Terms::values`](super::Terms::values).
    Has(u32),
    Fails,
}

impl Node {
    pub fn children(&self) -> SmallVec<[Term; 4]> {
        match self {
            Node::Const(_) | Node::Var(_) | Node::Stone(..) | Node::Stones(..) => SmallVec::new(),
            Node::Linear(items, _) => items.iter().map(|item| item.0).collect(),
            Node::Max(items) | Node::And(items) | Node::Components(items) | Node::Opaque(_, items) => items[..].into(),
            Node::Select(index, items) => items.iter().chain([index]).copied().collect(),
            Node::Lookup(_, one)
            | Node::Within(one, ..)
            | Node::InSet(one, _)
            | Node::Not(one)
            | Node::Label(one, _)
            | Node::Probe(one, _) => [*one][..].into(),
            Node::Apply(_, a, b) | Node::Iff(a, b) => [*a, *b][..].into(),
            Node::If(a, b, c) | Node::Loop(_, Range { low: a, high: b, .. }, c) => [*a, *b, *c][..].into(),
        }
    }
}
