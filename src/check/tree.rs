//! The checked form of a file: its constants, functions, board and clauses. Their expressions are in `expr.rs`.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};

use super::{Builtin, Query, Type};
use crate::base::source::Span;
use crate::values::Player;

pub use super::expr::{Binders, Body, Expr, Group, Kind, Pattern, PatternKind, Record};
pub use crate::syntax::ast::{BoardKind, Collection, Op, Operator, Quantifier};

/// A game file after checking. It does not depend on the values of the parameters.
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
    /// The parts of a `state` board. Their names are known from the start of checking, and their types once the board
    /// has been checked.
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
    /// The types found at each span: of a variable, of a function's body, and of the operands of `<`, `<=`, `>`, `>=`
    /// and `-`.
    pub types: HashMap<Span, IndexSet<Type>>,
    /// The cached result of [`Module::size`].
    pub(super) size: OnceLock<usize>,
}

impl Module {
    pub fn board_kind(&self) -> Option<BoardKind> {
        self.board.map(|(kind, _)| kind)
    }

    /// The span of the board's expression. Panics if the module has no board.
    pub fn board_span(&self) -> Span {
        self.constants[self.board.expect("a checked module has a board").1].body.expr.span
    }

    pub fn type_of_x(&self) -> Type {
        self.board.map_or(Type::Never, |(_, x)| self.constants[x].of_type.clone())
    }

    pub fn position_type(&self) -> Type {
        if self.board_kind() == Some(BoardKind::State) { Type::State } else { self.type_of_x() }
    }

    /// How many numbers a heap has, or `None` unless the board is `heaps` and its heaps are tuples.
    pub fn heap_width(&self) -> Option<usize> {
        match self.type_of_x().element() {
            Some(Type::Tuple(places)) if self.board_kind() == Some(BoardKind::Heaps) => Some(places.len()),
            _ => None,
        }
    }

    /// The number of expression nodes in the functions and in the `move`, `position` and `claim` clauses.
    pub fn size(&self) -> usize {
        let clauses = self.moves.iter().chain(&self.positions).chain(&self.claims).map(|clause| &clause.body);
        let bodies = clauses.chain(self.functions.iter().map(|function| &function.body));
        *self.size.get_or_init(|| bodies.map(|body| body.expr.walk().count()).sum())
    }

    /// Whether some `move` clause of this file is for only one player.
    pub fn is_partizan(&self) -> bool {
        self.moves.iter().any(|clause| clause.player.is_some())
    }

    /// Whether this file is partizan, or is a sum that uses a file that may be. In the second case the parameters
    /// decide whether that game is really a summand.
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

    /// Whether a move may lead back to an earlier position, unless the rule prevents it. The clauses are then also
    /// tested on B = A.
    pub fn may_return(&self) -> bool {
        self.loopy.is_some() || self.board_kind() == Some(BoardKind::State)
    }

    /// Whether the clauses are also tested on positions B that are not contained in A.
    pub fn may_grow(&self) -> bool {
        self.measure.is_some() || self.may_return()
    }

    /// Whether the clauses of the rule use a constant, themselves or through definitions. A use that goes only through
    /// the board or `adjacent` does not count.
    pub fn rule_reads(&self, constant: usize) -> bool {
        let x = self.board.map(|(_, x)| x);
        self.constants_used_by(self.rule_bodies(), x).contains(&constant)
    }

    /// Whether the clauses of the rule use X, or a parameter that X depends on. A larger board is then another rule.
    pub fn rule_reads_size_of_board(&self) -> bool {
        let Some((_, x)) = self.board else { return false };
        let of_board = self.constants_used_by([&self.constants[x].body], None);
        let gives_size =
            |constant: &usize| *constant == x || self.constants[*constant].is_param && of_board.contains(constant);
        self.constants_used_by(self.rule_bodies(), None).iter().any(gives_size)
    }

    fn rule_bodies(&self) -> impl Iterator<Item = &Body> {
        self.moves.iter().chain(&self.positions).chain(&self.measure).map(|clause| &clause.body)
    }

    /// The constants that some bodies use, themselves or through definitions. The definition of `closed` is not looked into.
    fn constants_used_by<'a>(
        &'a self,
        bodies: impl IntoIterator<Item = &'a Body>,
        closed: Option<usize>,
    ) -> IndexSet<usize> {
        let mut pending = Vec::from_iter(bodies);
        let mut constants = IndexSet::new();
        let mut functions = IndexSet::new();
        while let Some(body) = pending.pop() {
            pending.extend(body.expr.walk().filter_map(|expr| match expr.kind {
                Kind::Constant(index) if constants.insert(index) && closed != Some(index) => {
                    Some(&self.constants[index].body)
                }
                Kind::Call(index, _) if functions.insert(index) => Some(&self.functions[index].body),
                _ => None,
            }));
        }
        constants
    }

    /// The parameters, with their indices among the constants.
    pub fn params(&self) -> impl Iterator<Item = (usize, &Constant)> {
        self.constants.iter().enumerate().filter(|(_, constant)| constant.is_param)
    }
}

/// What a top-level name refers to, by its index in [`Module::constants`], [`Module::functions`] or [`Module::uses`].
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
    /// The span of the part's name.
    pub span: Span,
    /// Whether the part is declared with `in`, and so holds one element of its bound. Any other part is at most its
    /// bound.
    pub is_element: bool,
    pub of_type: Type,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub body: Body,
    /// The function's first call that only a claim may make, or `None` if it has no such call.
    pub claim_only: Option<Span>,
}

#[derive(Clone)]
pub struct Clause {
    /// The name of a move or a claim, or the keyword of any other clause.
    pub name: String,
    /// The span of the name.
    pub span: Span,
    /// The player after `for`, or `None` if the clause is not a move for only one player.
    pub player: Option<Player>,
    /// The ascending indices of the parts after `changes`, if the clause has that modifier.
    pub changes: Option<Vec<usize>>,
    /// The expression after `into`, if the clause has that modifier. Its one parameter is the heap h.
    pub into: Option<Body>,
    pub body: Body,
}
