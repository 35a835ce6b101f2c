//! The named parts of a `state`: `A.pile`, and positions such as `(pile = 8, limit = 7)`.

use super::Type;
use super::infer::Typer;
use super::resolve::Resolver;
use super::tree::{Expr, Kind, Module, Record};
use crate::base::budget::with_stack;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::words::{listed, nearest};
use crate::syntax::ast::{self, ExprKind, Name};

impl Resolver<'_> {
    /// The index of the part called `name`, or `None` if the board has no such part. That is reported, unless a faulty
    /// declaration may have declared the name.
    pub fn part_named(&mut self, name: &Name) -> Option<usize> {
        let names = &self.module.part_names;
        let found = names.iter().position(|part| *part == name.text);
        if found.is_none() && !self.maybe_declared.contains(&name.text) {
            self.fail(unknown_part(&name.text, names).at(name.span, "unknown part"));
        }
        found
    }

    /// Resolves an expression where a position is expected. There `(pile = 8)` gives a value to a part, and is not a
    /// comparison.
    pub fn position(&mut self, expr: &ast::Expr) -> Expr {
        let has_parts = self.is_image || !self.module.parts.is_empty() || matches!(expr.kind, ExprKind::Record(_));
        let kind = with_stack(|| match (&expr.kind, expr.as_record()) {
            _ if !has_parts => self.expr(expr).kind,
            (_, Some(fields)) => self.record(fields),
            (ExprKind::Parenthesised(inner), _) => self.position(inner).kind,
            (ExprKind::Tuple(items), _) if self.is_image => {
                Kind::Tuple(items.iter().map(|item| self.position(item)).collect())
            }
            (ExprKind::If(parts), _) => {
                Kind::If(Box::new([self.expr(&parts[0]), self.position(&parts[1]), self.position(&parts[2])]))
            }
            (ExprKind::Let { pattern, value, body }, _) => {
                let (pattern, pair) = self.binding(pattern, value, |this| this.position(body));
                Kind::Let(pattern, pair)
            }
            _ => self.expr(expr).kind,
        });
        Expr { kind, span: expr.span }
    }

    /// Resolves the arguments of a query such as `grundy`. `grundy(pile = 8, limit = 7)` has a single argument, a
    /// position.
    pub fn positions(&mut self, arguments: &[ast::Expr]) -> Vec<Expr> {
        let fields: Option<Vec<_>> = arguments.iter().map(ast::Expr::as_assignment).collect();
        match (fields, arguments) {
            (Some(fields), [first, .., last]) if !self.module.parts.is_empty() => {
                vec![Expr { kind: self.record(fields), span: first.span.to(last.span) }]
            }
            _ => arguments.iter().map(|argument| self.position(argument)).collect(),
        }
    }

    /// Whether `expr` has the form `(pile = 8, …)`, names only parts, and cannot be read as comparisons because some
    /// name is not in scope.
    pub fn can_only_be_position(&self, expr: &ast::Expr) -> bool {
        let Some(fields) = expr.as_record().filter(|_| !self.module.parts.is_empty()) else { return false };
        let names = || fields.iter().map(|(name, _)| &name.text);
        names().all(|name| self.module.part_names.contains(name))
            && names().any(|name| self.visible().all(|known| known != name))
    }

    fn record(&mut self, fields: Vec<(Name, &ast::Expr)>) -> Kind {
        let mut found: Vec<(usize, String, Expr)> = Vec::new();
        for (at, (name, value)) in fields.iter().enumerate() {
            let value = self.expr(value);
            if found.iter().any(|earlier| earlier.1 == name.text) {
                let error = Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", name.text));
                return self.fail(error.at(name.span, "the second time").help("remove one of them"));
            }
            let place = if self.is_image { Some(at) } else { self.part_named(name) };
            found.extend(place.map(|place| (place, name.text.clone(), value)));
        }
        if found.len() < fields.len() {
            return Kind::Invalid;
        }
        found.sort_by_key(|field| field.0);
        let (names, values): (Vec<_>, _) = found.into_iter().map(|(_, name, value)| (name, value)).unzip();
        Kind::Record(Box::new(Record { names: names.into(), values, is_own: !self.is_image }))
    }
}

/// The error for a name that is none of a game's parts.
pub fn unknown_part(name: &str, parts: &[String]) -> Diagnostic {
    let help = match nearest(name, parts.iter().map(String::as_str)) {
        Some(guess) => format!("did you mean `{guess}`?"),
        None if parts.is_empty() => {
            "only a `state` board has named parts, as in `state pile <= 20, limit <= 40`".to_owned()
        }
        None => format!("`state` names {}", listed(parts.iter().take(20).map(|part| format!("`{part}`")), "and")),
    };
    Diagnostic::error(Code::UnknownPart, format!("a position has no part `{name}`")).help(help)
}

impl Typer<'_> {
    pub fn part(&mut self, module: &Module, base: &Expr, part: usize) -> Type {
        let found = self.expr(module, base);
        if !found.fits(&Type::State) {
            let needs = format!("`.{}` needs a whole position of this `state`", module.part_names[part]);
            return self.mismatch(base, &found, &needs, "write it after a position, such as `A` or `B`");
        }
        module.parts[part].of_type.clone()
    }

    pub fn record(&mut self, module: &Module, Record { names, values, is_own }: &Record) -> Type {
        let found = self.exprs(module, values);
        if !is_own {
            return Type::SomeParts;
        }
        for ((name, value), found) in names.iter().zip(values).zip(found) {
            let part = module.part_names.iter().position(|own| own == name).expect("it has been resolved");
            let wanted = &module.parts[part].of_type;
            if found.join(wanted).is_none() {
                let help = "give it a value that its bound in `state` allows";
                self.mismatch(value, &found, &format!("the part `{name}` holds {}", wanted.describe()), help);
            }
        }
        if names.len() == module.parts.len() { Type::State } else { Type::SomeParts }
    }

    /// The type of a part whose bound is `bound`, of type `found`.
    pub fn part_type(&mut self, part: &ast::StatePart, bound: &Expr, found: &Type) -> Type {
        let is_element = part.relation.op == ast::Op::In;
        match found {
            Type::Never => Type::Never,
            Type::Set(element) if !element.holds(&Type::State) => {
                if is_element {
                    element.or_integers()
                } else {
                    found.or_integers()
                }
            }
            _ if is_element => {
                let help = "write a set, as in `1..n` or `{1, 4}`; for a number from 0 up to a bound, write `<=`";
                self.mismatch(bound, found, "`in` needs a set here", help)
            }
            _ if found.fits(&Type::Int) || found.fits(&Type::list(Type::Int)) => {
                self.forbid_set_spelling(part.relation);
                found.or_integers()
            }
            _ => {
                let help = "write `pile <= 20`, `rows <= [3, 5]` or `free <= 1..9`; for one of some values, write `in`";
                self.mismatch(bound, found, "a bound must be a number, a list of numbers or a set", help)
            }
        }
    }
}
