//! The checked form of a file. Every name is a number, and operators are sorted by how they evaluate.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};

use super::{Builtin, Query, Type};
use crate::base::source::Span;
use crate::values::Player;

pub use crate::syntax::ast::{BoardKind, Collection, Op, Operator, Quantifier};

#[derive(Clone, Default)]
pub struct Module {
    pub name: String,
    pub title: Option<String>,
    /// Every top-level name with the place that declares it, in file order.
    pub names: IndexMap<String, (Global, Span)>,
    /// In file order, `X` among them.
    pub constants: Vec<Constant>,
    pub functions: Vec<Function>,
    pub uses: Vec<Arc<Module>>,
    /// The kind of board, and the index of the constant `X`. On `state` its expression is the tuple of the bounds.
    pub board: Option<(BoardKind, usize)>,
    /// On `state`. Their names are known from the start of the file, and their types once the board is.
    pub parts: Vec<StatePart>,
    pub part_names: Arc<[String]>,
    pub loopy: Option<Span>,
    pub adjacent: Option<Clause>,
    pub start: Option<Clause>,
    pub positions: Vec<Clause>,
    pub measure: Option<Clause>,
    /// The text of the measure, cut at each mention of its position, so that a message can put another name there.
    pub measure_pieces: Vec<String>,
    pub moves: Vec<Clause>,
    pub claims: Vec<Clause>,
    /// By place: the types that a variable has, that a function's body gives, and that an order or `-` works on.
    pub types: HashMap<Span, IndexSet<Type>>,
    /// It is counted when it is first asked for.
    pub(super) size: OnceLock<usize>,
}

impl Module {
    pub fn board_kind(&self) -> Option<BoardKind> {
        self.board.map(|(kind, _)| kind)
    }

    /// Where a checked module gives its board.
    pub fn board_span(&self) -> Span {
        self.constants[self.board.expect("a checked module has a board").1].body.expr.span
    }

    pub fn type_of_x(&self) -> Type {
        self.board.map_or(Type::Never, |(_, x)| self.constants[x].of_type.clone())
    }

    pub fn position_type(&self) -> Type {
        if self.board_kind() == Some(BoardKind::State) { Type::State } else { self.type_of_x() }
    }

    /// On `heaps`, how many numbers a heap has, if it is a tuple.
    pub fn heap_width(&self) -> Option<usize> {
        match self.type_of_x().element() {
            Some(Type::Tuple(places)) if self.board_kind() == Some(BoardKind::Heaps) => Some(places.len()),
            _ => None,
        }
    }

    /// How many expressions the clauses and functions of a checked module have, with all their parts.
    pub fn size(&self) -> usize {
        let clauses = self.moves.iter().chain(&self.positions).chain(&self.claims).map(|clause| &clause.body);
        let bodies = clauses.chain(self.functions.iter().map(|function| &function.body));
        *self.size.get_or_init(|| bodies.map(|body| body.expr.walk().count()).sum())
    }

    /// Whether some clause of its own serves only one player.
    pub fn is_partizan(&self) -> bool {
        self.moves.iter().any(|clause| clause.player.is_some())
    }

    /// The same, or it is a sum that uses such a game. The parameters may decide whether that is a summand.
    pub fn may_be_partizan(&self) -> bool {
        let is_sum = self.board_kind() == Some(BoardKind::Sum);
        self.is_partizan() || is_sum && self.uses.iter().any(|used| used.may_be_partizan())
    }

    /// The impartial game whose moves are those of one player.
    pub fn with_moves_of(&self, player: Player) -> Module {
        let own = self.moves.iter().filter(|clause| clause.player.is_none_or(|owner| owner == player));
        Module { moves: own.map(|clause| Clause { player: None, ..clause.clone() }).collect(), ..self.clone() }
    }

    /// Whether a claim's body may work with the values of two-player games.
    pub fn uses_values(&self, body: &Body) -> bool {
        let bodies = self.functions.iter().map(|function| &function.body).chain([body]);
        let mut all = bodies.flat_map(|body| body.expr.walk());
        all.any(|expr| matches!(expr.kind, Kind::Builtin(Builtin::Query(Query::Value | Query::OfValue(_)), _)))
    }

    pub fn has_into(&self) -> bool {
        self.moves.iter().any(|clause| clause.into.is_some())
    }

    /// Whether a clause is also asked about B = A, so that nothing but the rule keeps play from returning.
    pub fn may_return(&self) -> bool {
        self.loopy.is_some() || self.board_kind() == Some(BoardKind::State)
    }

    /// Whether a clause is asked about some B that is not within A.
    pub fn may_grow(&self) -> bool {
        self.measure.is_some() || self.may_return()
    }

    /// Whether the clauses of the rule use a constant, themselves or through definitions. A use that goes only through
    /// the board or `adjacent` does not count.
    pub fn rule_reads(&self, constant: usize) -> bool {
        let clauses = self.moves.iter().chain(&self.positions).chain(&self.measure);
        let mut pending: Vec<&Body> = clauses.map(|clause| &clause.body).collect();
        let mut seen = IndexSet::<Global>::from_iter(self.board.map(|(_, x)| Global::Constant(x)));
        while let Some(body) = pending.pop() {
            pending.extend(body.expr.walk().filter_map(|expr| match expr.kind {
                Kind::Constant(index) if seen.insert(Global::Constant(index)) => Some(&self.constants[index].body),
                Kind::Call(index, _) if seen.insert(Global::Function(index)) => Some(&self.functions[index].body),
                _ => None,
            }));
        }
        seen.contains(&Global::Constant(constant))
    }

    /// The parameters, with their indices among the constants.
    pub fn params(&self) -> impl Iterator<Item = (usize, &Constant)> {
        self.constants.iter().enumerate().filter(|(_, constant)| constant.is_param)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    Constant(usize),
    Function(usize),
    Game(usize),
}

#[derive(Clone)]
pub struct Constant {
    pub name: String,
    pub span: Span,
    pub is_param: bool,
    pub body: Body,
    pub of_type: Type,
}

#[derive(Clone)]
pub struct StatePart {
    /// Of its name.
    pub span: Span,
    /// It holds one element of its bound. Any other part is at most its bound.
    pub is_element: bool,
    pub of_type: Type,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub body: Body,
    /// Where it calls a function that only claims may.
    pub claim_only: Option<Span>,
}

#[derive(Clone)]
pub struct Clause {
    /// Of a move or a claim; otherwise the keyword.
    pub name: String,
    /// Of the name.
    pub span: Span,
    /// Of a move: the player after `for`. Without one it serves both.
    pub player: Option<Player>,
    /// Of a move: the ascending indices of the parts after `changes`.
    pub changes: Option<Vec<usize>>,
    /// Of a move: the number after `into`. Its one parameter is h.
    pub into: Option<Body>,
    pub body: Body,
}

/// An expression with its parameters. Each of its variables has its own slot in a frame of `slots`.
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
    /// Stands for something that was reported. No module that checks has one.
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
    /// It is a position of the file's own game, and its parts are in the order of `state`.
    pub is_own: bool,
}

impl Body {
    /// In the body of a claim on a game without parameters: the first place that is about a position or the board.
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
    /// The names in this pattern, by slot and place.
    pub fn variables(&self) -> Vec<(usize, Span)> {
        match &self.kind {
            PatternKind::Anything => Vec::new(),
            PatternKind::Slot(slot) => vec![(*slot, self.span)],
            PatternKind::Tuple(parts) | PatternKind::List(parts) => parts.iter().flat_map(Pattern::variables).collect(),
        }
    }
}

impl Expr {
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

    /// The same parts, in the same order.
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

    /// This expression and all inside it.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The patterns that this very expression binds.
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
