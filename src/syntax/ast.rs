//! The syntax tree: what the author wrote, parentheses included, with a span on every part.

use crate::base::source::Span;

pub struct File {
    pub declarations: Vec<Declaration>,
    /// In order, each from its `#` to the end of its line.
    pub comments: Vec<Span>,
}

pub struct Declaration {
    pub kind: DeclarationKind,
    pub span: Span,
    pub keyword: Span,
}

pub enum DeclarationKind {
    Game {
        name: Name,
        title: Option<String>,
    },
    Use {
        path: String,
        span: Span,
    },
    Param {
        name: Name,
        value: Expr,
    },
    Let {
        name: Name,
        parameters: Option<Parameters>,
        value: Expr,
    },
    Board {
        kind: BoardKind,
        value: Expr,
    },
    State(Vec<StatePart>),
    Loopy,
    Start(Expr),
    Clause {
        kind: ClauseKind,
        name: Option<Name>,
        parameters: Option<Parameters>,
        modifiers: Modifiers,
        body: Expr,
    },
    /// A declaration that did not parse. Any of its `words` may be a name that it was meant to declare.
    Broken {
        words: Vec<String>,
    },
}

/// `NAME <= bound` or `NAME in bound`.
pub struct StatePart {
    pub name: Name,
    pub relation: Operator,
    pub bound: Expr,
}

/// What stands between a clause's parameters and its colon. `changes` and `into` come with the span of their keyword.
pub struct Modifiers {
    /// The word after `for`.
    pub player: Option<Name>,
    pub changes: Option<(Span, Vec<Name>)>,
    pub into: Option<(Span, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    Piles,
    Stones,
    Heaps,
    Sum,
    State,
}

impl BoardKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Piles => "piles",
            Self::Stones => "stones",
            Self::Heaps => "heaps",
            Self::Sum => "sum",
            Self::State => "state",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseKind {
    Adjacent,
    Position,
    Measure,
    Move,
    Claim,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Parameters {
    pub patterns: Vec<Pattern>,
    pub span: Span,
}

pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

pub enum PatternKind {
    /// A variable, or `_`.
    Name(String),
    Tuple(Vec<Pattern>),
    List(Vec<Pattern>),
}

/// `x, y in S, z in T where condition`.
pub struct Binders {
    pub groups: Vec<Group>,
    pub condition: Option<Expr>,
}

pub struct Group {
    pub patterns: Vec<Pattern>,
    pub domain: Expr,
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Int(i64),
    Bool(bool),
    Text(String),
    Name(String),
    Parenthesised(Box<Expr>),
    Tuple(Vec<Expr>),
    Literal(Collection, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Size(Box<Expr>),
    /// Operands joined by operators of one [`Level`]. It is flat however long it is.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Index(Box<Expr>, Box<Expr>),
    /// `A.pile`.
    Part(Box<Expr>, Name),
    /// Values for some parts of a `state`, after `start` or as JSON writes them. Elsewhere, `(pile = 3)` is parsed as a
    /// comparison.
    Record(Vec<(Name, Expr)>),
    Call(Name, Vec<Expr>),
    Quantifier(Quantifier, Box<Binders>, Box<Expr>),
    If(Box<[Expr; 3]>),
    Let {
        pattern: Pattern,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    Fold {
        pattern: Pattern,
        first: Box<Expr>,
        binders: Box<Binders>,
        next: Box<Expr>,
    },
    Comprehension(Collection, Box<Expr>, Box<Binders>),
    Filter {
        pattern: Pattern,
        domain: Box<Expr>,
        condition: Box<Expr>,
    },
}

impl Expr {
    /// The name and the value of `name = value`, or `None` if this expression has another form.
    pub fn as_assignment(&self) -> Option<(Name, &Expr)> {
        let ExprKind::Chain(left, links) = &self.kind else { return None };
        match (&left.kind, links.as_slice()) {
            (ExprKind::Name(text), [(operator, value)]) if operator.op == Op::Equal => {
                Some((Name { text: text.clone(), span: left.span }, value))
            }
            _ => None,
        }
    }

    /// The names and the values of `(a = 1, b = 2)`, or `None` unless this has the shape of a position of a `state`.
    pub fn as_record(&self) -> Option<Vec<(Name, &Expr)>> {
        match &self.kind {
            ExprKind::Record(fields) => Some(fields.iter().map(|(name, value)| (name.clone(), value)).collect()),
            ExprKind::Tuple(items) => items.iter().map(Expr::as_assignment).collect(),
            ExprKind::Parenthesised(only) => only.as_assignment().map(|field| vec![field]),
            _ => self.as_assignment().map(|field| vec![field]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Forall,
    Exists,
}

#[derive(Clone, Copy, Debug)]
pub struct Operator {
    pub op: Op,
    pub span: Span,
    /// Spelt in a way that only sets allow, such as `⊆` or `\`.
    pub sets_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Iff,
    Implies,
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Union,
    Intersect,
    Cross,
    Range,
    Xor,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Union,
    Intersect,
    Cross,
    Range,
    Xor,
    Sum,
    Product,
    Negate,
    Power,
}

impl Op {
    pub fn level(self) -> Level {
        match self {
            Op::Iff => Level::Iff,
            Op::Implies => Level::Implies,
            Op::Or => Level::Or,
            Op::And => Level::And,
            Op::Equal | Op::Unequal | Op::Less | Op::AtMost | Op::Greater | Op::AtLeast | Op::In | Op::NotIn => {
                Level::Comparison
            }
            Op::Union => Level::Union,
            Op::Intersect => Level::Intersect,
            Op::Cross => Level::Cross,
            Op::Range => Level::Range,
            Op::Xor => Level::Xor,
            Op::Add | Op::Subtract => Level::Sum,
            Op::Multiply | Op::Divide | Op::Modulo => Level::Product,
            Op::Power => Level::Power,
        }
    }
}
