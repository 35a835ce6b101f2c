//! Checked expressions and patterns, and the ways to walk them. Every name has become an index or a slot, and each
//! group of operators that evaluate alike has its own [`Kind`]. Other folders import all this through `tree`.

use std::sync::Arc;

use super::{Builtin, Query};
use crate::base::source::Span;
use crate::syntax::ast::{Collection, Operator, Quantifier};

/// An expression with its parameters. Each variable has its own slot in a frame, which has `slots` slots.
#[derive(Clone)]
pub struct Body {
    pub parameters: Vec<Pattern>,
    pub expr: Expr,
    pub slots: usize,
    /// The name of each slot.
    pub names: Arc<[String]>,
}

#[derive(Clone)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum PatternKind {
    Anything,
    Slot(usize),
    Tuple(Vec<Pattern>),
    List(Vec<Pattern>),
}

#[derive(Clone)]
pub struct Binders {
    pub groups: Vec<Group>,
    pub condition: Option<Expr>,
}

#[derive(Clone)]
pub struct Group {
    pub patterns: Vec<Pattern>,
    pub domain: Expr,
}

#[derive(Clone)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone)]
pub enum Kind {
    /// Stands for an expression whose error has been reported. A module without errors never contains this.
    Invalid,
    Int(i64),
    Bool(bool),
    Text(Arc<str>),
    Local(usize),
    Constant(usize),
    Tuple(Vec<Expr>),
    Literal(Collection, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Size(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `p => q => r`: premises, then the conclusion.
    Implies(Vec<Expr>),
    Iff(Box<[Expr; 2]>),
    Compare(Box<Expr>, Vec<(Operator, Expr)>),
    /// Operators that group to the left.
    Operate(Box<Expr>, Vec<(Operator, Expr)>),
    Power(Vec<Expr>),
    Cross(Vec<Expr>),
    Index(Box<[Expr; 2]>),
    /// The part of a `state` that has this index.
    Part(Box<Expr>, usize),
    Record(Box<Record>),
    Call(usize, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    /// A used game, with values for some of its constants.
    Game(usize, Vec<(usize, Expr)>),
    Quantifier(Quantifier, Box<Binders>, Box<Expr>),
    If(Box<[Expr; 3]>),
    /// The value, then the body.
    Let(Pattern, Box<[Expr; 2]>),
    /// The first value, then the next.
    Fold(Pattern, Box<Binders>, Box<[Expr; 2]>),
    Comprehension(Collection, Box<Binders>, Box<Expr>),
    /// The domain, then the condition.
    Filter(Pattern, Box<[Expr; 2]>),
}

/// Values for some parts of a position of a `state`.
#[derive(Clone)]
pub struct Record {
    pub names: Arc<[String]>,
    pub values: Vec<Expr>,
    /// Whether this is a position of the file's own game. If so, the parts are in the order of `state`.
    pub is_own: bool,
}

impl Body {
    /// The span of the first expression that refers to a position or to the board, or `None` if no expression does. The
    /// body must have `A` as its first parameter, and its game must have no constant but `X`.
    pub fn mention_of_board(&self) -> Option<Span> {
        let is_text = |expr: &Expr| !matches!(expr.kind, Kind::Int(_) | Kind::Literal(..) | Kind::Comprehension(..));
        let mentions = |expr: &&Expr| match &expr.kind {
            Kind::Local(0) | Kind::Constant(_) | Kind::Builtin(Builtin::Counts, _) => true,
            Kind::Builtin(Builtin::Query(Query::Value), arguments) => !is_text(&arguments[0]),
            Kind::Builtin(Builtin::Query(query), _) => !matches!(query, Query::OfValue(_)),
            _ => false,
        };
        self.expr.walk().find(mentions).map(|expr| expr.span)
    }

    pub fn reads_parameter(&self, index: usize) -> bool {
        let slots = self.parameters[index].variables();
        self.expr
            .walk()
            .any(|expr| matches!(expr.kind, Kind::Local(read) if slots.iter().any(|(slot, _)| *slot == read)))
    }

    /// What a parameter is called, or `None` if it is a pattern or `_`.
    pub fn parameter_name(&self, index: usize) -> Option<&str> {
        if let PatternKind::Slot(slot) = self.parameters[index].kind { Some(&self.names[slot]) } else { None }
    }
}

impl Binders {
    fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.groups.iter().map(|group| &group.domain).chain(&self.condition)
    }

    fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.groups.iter_mut().map(|group| &mut group.domain).chain(&mut self.condition)
    }
}

impl Pattern {
    /// The slot and the span of each variable in this pattern.
    pub fn variables(&self) -> Vec<(usize, Span)> {
        match &self.kind {
            PatternKind::Anything => Vec::new(),
            PatternKind::Slot(slot) => vec![(*slot, self.span)],
            PatternKind::Tuple(parts) | PatternKind::List(parts) => parts.iter().flat_map(Pattern::variables).collect(),
        }
    }
}

impl Expr {
    /// The direct subexpressions.
    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Invalid | Kind::Int(_) | Kind::Bool(_) | Kind::Text(_) | Kind::Local(_) | Kind::Constant(_) => {
                Vec::new()
            }
            Kind::Record(record) => record.values.iter().collect(),
            Kind::Negate(inner) | Kind::Not(inner) | Kind::Size(inner) | Kind::Part(inner, _) => vec![inner],
            Kind::Tuple(items)
            | Kind::Literal(_, items)
            | Kind::And(items)
            | Kind::Or(items)
            | Kind::Implies(items)
            | Kind::Power(items)
            | Kind::Cross(items)
            | Kind::Call(_, items)
            | Kind::Builtin(_, items) => items.iter().collect(),
            Kind::Iff(pair) | Kind::Index(pair) | Kind::Let(_, pair) | Kind::Filter(_, pair) => pair.iter().collect(),
            Kind::If(parts) => parts.iter().collect(),
            Kind::Compare(first, links) | Kind::Operate(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.1)).collect()
            }
            Kind::Game(_, arguments) => arguments.iter().map(|argument| &argument.1).collect(),
            Kind::Quantifier(_, binders, body) | Kind::Comprehension(_, binders, body) => {
                binders.expressions().chain([&**body]).collect()
            }
            Kind::Fold(_, binders, pair) => binders.expressions().chain(pair.iter()).collect(),
        }
    }

    /// The direct subexpressions, in the order of [`Expr::children`].
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            Kind::Invalid | Kind::Int(_) | Kind::Bool(_) | Kind::Text(_) | Kind::Local(_) | Kind::Constant(_) => {
                Vec::new()
            }
            Kind::Record(record) => record.values.iter_mut().collect(),
            Kind::Negate(inner) | Kind::Not(inner) | Kind::Size(inner) | Kind::Part(inner, _) => vec![inner],
            Kind::Tuple(items)
            | Kind::Literal(_, items)
            | Kind::And(items)
            | Kind::Or(items)
            | Kind::Implies(items)
            | Kind::Power(items)
            | Kind::Cross(items)
            | Kind::Call(_, items)
            | Kind::Builtin(_, items) => items.iter_mut().collect(),
            Kind::Iff(pair) | Kind::Index(pair) | Kind::Let(_, pair) | Kind::Filter(_, pair) => {
                pair.iter_mut().collect()
            }
            Kind::If(parts) => parts.iter_mut().collect(),
            Kind::Compare(first, links) | Kind::Operate(first, links) => {
                [&mut **first].into_iter().chain(links.iter_mut().map(|link| &mut link.1)).collect()
            }
            Kind::Game(_, arguments) => arguments.iter_mut().map(|argument| &mut argument.1).collect(),
            Kind::Quantifier(_, binders, body) | Kind::Comprehension(_, binders, body) => {
                binders.expressions_mut().chain([&mut **body]).collect()
            }
            Kind::Fold(_, binders, pair) => binders.expressions_mut().chain(pair.iter_mut()).collect(),
        }
    }

    /// This expression and all its subexpressions, in preorder.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The patterns that this expression binds, without those of its subexpressions.
    pub fn patterns(&self) -> Vec<&Pattern> {
        let mut patterns = Vec::new();
        if let Kind::Let(pattern, _) | Kind::Filter(pattern, _) | Kind::Fold(pattern, ..) = &self.kind {
            patterns.push(pattern);
        }
        if let Kind::Quantifier(_, binders, _) | Kind::Comprehension(_, binders, _) | Kind::Fold(_, binders, _) =
            &self.kind
        {
            patterns.extend(binders.groups.iter().flat_map(|group| &group.patterns));
        }
        patterns
    }

    /// The slots that this expression reads and does not itself bind, ascending.
    pub fn free_slots(&self) -> Vec<usize> {
        let mut read = std::collections::BTreeSet::new();
        let mut bound = Vec::new();
        for expr in self.walk() {
            if let Kind::Local(slot) = expr.kind {
                read.insert(slot);
            }
            bound.extend(expr.patterns());
        }
        for (slot, _) in bound.into_iter().flat_map(Pattern::variables) {
            read.remove(&slot);
        }
        read.into_iter().collect()
    }
}
