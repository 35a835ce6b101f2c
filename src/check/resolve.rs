//! Name resolution: turns one declaration's expression into a [`Body`], giving each variable a slot in its frame.

use std::collections::HashSet;

use super::lints;
use super::tree::{Binders, Body, Expr, Global, Group, Kind, Module, Pattern, PatternKind};
use crate::base::budget::with_stack;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::syntax::ast::{self, ExprKind, Level, Name, Operator};

pub struct Resolver<'a> {
    pub module: &'a Module,
    /// Names that a faulty declaration may have meant to declare. Using such a name causes no further error.
    pub maybe_declared: &'a HashSet<String>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The file that contains the expression, or `None` for an expression from the command line.
    pub file: Option<&'a ast::File>,
    /// The name being declared.
    pub own: Option<&'a Name>,
    /// Only the declarations that start before this offset in the file are in scope.
    pub visible_before: usize,
    /// Whether the functions for claims may be called.
    pub in_claim: bool,
    /// The first call of a function that only claims may call.
    pub claim_only: Option<Span>,
    pub used: HashSet<Global>,
    /// The variables in scope, innermost last.
    pub locals: Vec<Local>,
    /// Whether a position written as `(name = value, …)` belongs to another game, so that its names are not looked up.
    pub is_image: bool,
    /// The name of each slot.
    slots: Vec<String>,
}

pub struct Local {
    pub name: Name,
    pub slot: usize,
    pub used: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(module: &'a Module, maybe_declared: &'a HashSet<String>, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self {
            module,
            maybe_declared,
            diagnostics,
            file: None,
            own: None,
            visible_before: usize::MAX,
            in_claim: false,
            claim_only: None,
            used: HashSet::new(),
            locals: Vec::new(),
            is_image: false,
            slots: Vec::new(),
        }
    }

    /// Resolves the body of a clause or a constant. A clause cannot choose its parameters, so unused ones get no
    /// warning.
    pub fn body(&mut self, parameters: &[ast::Pattern], expr: &ast::Expr) -> Body {
        self.body_of(parameters, |this| this.expr(expr))
    }

    pub fn body_of(&mut self, parameters: &[ast::Pattern], expr: impl FnOnce(&mut Self) -> Expr) -> Body {
        let parameters = self.patterns(parameters);
        let expr = expr(self);
        Body { parameters, expr, slots: self.slots.len(), names: self.slots.as_slice().into() }
    }

    /// Resolves the body of a function, and warns about unused parameters.
    pub fn function(&mut self, parameters: &[ast::Pattern], expr: &ast::Expr) -> Body {
        self.scoped(|this| this.body(parameters, expr))
    }

    pub fn expr(&mut self, expr: &ast::Expr) -> Expr {
        match &expr.kind {
            ExprKind::Parenthesised(_) | ExprKind::Tuple(_) if self.can_only_be_position(expr) => self.position(expr),
            ExprKind::Parenthesised(inner) => Expr { span: expr.span, ..self.expr(inner) },
            _ => Expr { kind: with_stack(|| self.kind(expr)), span: expr.span },
        }
    }

    pub fn exprs(&mut self, exprs: &[ast::Expr]) -> Vec<Expr> {
        lints::thousands_separator(exprs, self.diagnostics);
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn boxed(&mut self, expr: &ast::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    fn kind(&mut self, expr: &ast::Expr) -> Kind {
        match &expr.kind {
            ExprKind::Int(value) => Kind::Int(*value),
            ExprKind::Bool(value) => Kind::Bool(*value),
            ExprKind::Text(text) => Kind::Text(text.as_str().into()),
            ExprKind::Part(base, name) => {
                let base = self.boxed(base);
                self.part_named(name).map_or(Kind::Invalid, |part| Kind::Part(base, part))
            }
            ExprKind::Record(_) => self.position(expr).kind,
            ExprKind::Name(name) => self.variable(name, expr.span),
            ExprKind::Call(name, arguments) => self.call(name, arguments),
            ExprKind::Parenthesised(inner) => self.kind(inner),
            ExprKind::Tuple(items) => Kind::Tuple(self.exprs(items)),
            ExprKind::Literal(collection, items) => {
                lints::wrapped_range(items, expr.span, self.diagnostics);
                Kind::Literal(*collection, self.exprs(items))
            }
            ExprKind::Negate(inner) => Kind::Negate(self.boxed(inner)),
            ExprKind::Not(inner) => Kind::Not(self.boxed(inner)),
            ExprKind::Size(inner) => Kind::Size(self.boxed(inner)),
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::Index(base, index) => Kind::Index(Box::new([self.expr(base), self.expr(index)])),
            ExprKind::If(parts) => Kind::If(Box::new(parts.each_ref().map(|part| self.expr(part)))),
            ExprKind::Quantifier(quantifier, binders, body) => {
                self.scoped(|this| Kind::Quantifier(*quantifier, this.binders(binders), this.boxed(body)))
            }
            ExprKind::Comprehension(collection, element, binders) => {
                self.scoped(|this| Kind::Comprehension(*collection, this.binders(binders), this.boxed(element)))
            }
            ExprKind::Let { pattern, value, body } => {
                let (pattern, pair) = self.binding(pattern, value, |this| this.expr(body));
                Kind::Let(pattern, pair)
            }
            ExprKind::Filter { pattern, domain, condition } => {
                let (pattern, pair) = self.binding(pattern, domain, |this| this.expr(condition));
                Kind::Filter(pattern, pair)
            }
            ExprKind::Fold { pattern, first, binders, next } => {
                let first = self.expr(first);
                self.scoped(|this| {
                    // The binders do not see the value being folded; only `next` does.
                    let binders = this.binders(binders);
                    Kind::Fold(this.pattern(pattern, this.locals.len()), binders, Box::new([first, this.expr(next)]))
                })
            }
        }
    }

    /// Resolves `outer`, and then `inner` with the variables of `pattern` in scope.
    pub fn binding(
        &mut self,
        pattern: &ast::Pattern,
        outer: &ast::Expr,
        inner: impl FnOnce(&mut Self) -> Expr,
    ) -> (Pattern, Box<[Expr; 2]>) {
        let outer = self.expr(outer);
        self.scoped(|this| (this.pattern(pattern, this.locals.len()), Box::new([outer, inner(this)])))
    }

    fn chain(&mut self, first: &ast::Expr, links: &[(Operator, ast::Expr)]) -> Kind {
        lints::precedence(first, links, self.diagnostics);
        let first = self.expr(first);
        let links: Vec<_> = links.iter().map(|(operator, operand)| (*operator, self.expr(operand))).collect();
        let gather: fn(Vec<Expr>) -> Kind = match links[0].0.op.level() {
            Level::Comparison => return Kind::Compare(Box::new(first), links),
            Level::Iff => |pair| Kind::Iff(pair.try_into().ok().expect("`<=>` does not chain")),
            Level::Implies => Kind::Implies,
            Level::Or => Kind::Or,
            Level::And => Kind::And,
            Level::Cross => Kind::Cross,
            Level::Power => Kind::Power,
            _ => return Kind::Operate(Box::new(first), links),
        };
        gather([first].into_iter().chain(links.into_iter().map(|link| link.1)).collect())
    }

    fn binders(&mut self, binders: &ast::Binders) -> Box<Binders> {
        let group = |group: &ast::Group| {
            let domain = self.expr(&group.domain);
            Group { domain, patterns: self.patterns(&group.patterns) }
        };
        let groups = binders.groups.iter().map(group).collect();
        Box::new(Binders { groups, condition: binders.condition.as_ref().map(|condition| self.expr(condition)) })
    }

    fn patterns(&mut self, patterns: &[ast::Pattern]) -> Vec<Pattern> {
        let siblings = self.locals.len();
        patterns.iter().map(|pattern| self.pattern(pattern, siblings)).collect()
    }

    /// Brings a pattern's names into scope. A name that is already in `self.locals[siblings..]` is reported as bound
    /// twice.
    fn pattern(&mut self, pattern: &ast::Pattern, siblings: usize) -> Pattern {
        let mut all = |parts: &[ast::Pattern]| parts.iter().map(|part| self.pattern(part, siblings)).collect();
        let kind = match &pattern.kind {
            ast::PatternKind::Tuple(parts) => PatternKind::Tuple(all(parts)),
            ast::PatternKind::List(parts) => PatternKind::List(all(parts)),
            ast::PatternKind::Name(name) if name == "_" => PatternKind::Anything,
            ast::PatternKind::Name(name) => {
                if let Some(duplicate) =
                    self.locals[siblings..].iter().rev().take(1000).find(|local| local.name.text == *name)
                {
                    let error = Diagnostic::error(Code::DuplicateVariable, format!("`{name}` is bound twice at once"))
                        .at(pattern.span, "the second")
                        .at(duplicate.name.span, "the first")
                        .help("use two names; to require that they are equal, say so with `=`");
                    self.diagnostics.push(error);
                }
                let slot = self.slots.len();
                self.slots.push(name.clone());
                self.locals.push(Local { name: Name { text: name.clone(), span: pattern.span }, slot, used: false });
                PatternKind::Slot(slot)
            }
        };
        Pattern { kind, span: pattern.span }
    }

    /// Runs `work`, then takes the variables that it bound out of scope.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let result = work(self);
        for local in self.locals.drain(outer..).filter(|local| !local.used) {
            if self.file.is_some() {
                self.diagnostics.extend(lints::unused(
                    &local.name.text,
                    local.name.span,
                    "use it, or write `_` if its value does not matter",
                ));
            }
        }
        result
    }
}
