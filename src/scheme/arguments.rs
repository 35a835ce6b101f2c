//! Loads a game as a command line asks for it: a path, `-p` and `--at`.

use std::path::Path;
use std::sync::Arc;

use super::bind::Replacement;
use super::{Evaluator, Meter, Position, Rule, Scheme, Value};
use crate::budget::Budget;
use crate::check::tree::{Body, Collection, Module};
use crate::check::{self, Files, Setting, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{FileId, Loader, Sources};
use crate::syntax::{self, ast};

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub path: &'a Path,
    /// Each is `NAME=EXPR`.
    pub params: &'a [String],
    pub at: Option<&'a str>,
}

pub struct Loaded {
    pub scheme: Arc<Scheme>,
    /// The file's own start, or the one that `--at` gave.
    pub start: Position,
}

/// Where texts and messages go while a command's arguments are read.
struct Reader<'a> {
    sources: &'a mut Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Arguments<'_> {
    /// There is no game exactly when an error or a limit was reported.
    pub fn load(
        self,
        loader: &dyn Loader,
        budget: &Budget,
        sources: &mut Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Loaded> {
        let module = Files::new(loader, budget, sources, diagnostics).load(self.path)?;
        let mut reader = Reader { sources, diagnostics };
        let replacements: Vec<_> = self.params.iter().map(|text| reader.parameter(&module, text)).collect();
        let replacements: Vec<_> = replacements.into_iter().collect::<Option<_>>()?;
        let scheme =
            Scheme::bind(module, &replacements, budget).map_err(|errors| reader.diagnostics.extend(errors)).ok()?;
        let start = match self.at {
            Some(text) => reader.position(&scheme, text, budget)?,
            None => scheme.start.clone(),
        };
        Some(Loaded { scheme: Arc::new(scheme), start })
    }
}

/// Checks `text` as the body of a claim about a position `A`. Messages call it `name`.
pub fn claim_expression(
    module: &Module,
    name: &str,
    text: &str,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Body, Type)> {
    let mut reader = Reader { sources, diagnostics };
    let (_, items) = reader.parse(name, text)?;
    let expr = match <[ast::Expr; 1]>::try_from(items) {
        Ok([only]) => only,
        Err(items) => gather(items, ast::ExprKind::Tuple),
    };
    reader.check(module, &expr, Setting::Claim)
}

impl Reader<'_> {
    fn parse(&mut self, name: &str, text: &str) -> Option<(FileId, Vec<ast::Expr>)> {
        let file = self.sources.add(name, text);
        let items =
            syntax::parse_expressions(self.sources, file).map_err(|errors| self.diagnostics.extend(errors)).ok()?;
        Some((file, items))
    }

    fn check(&mut self, module: &Module, expr: &ast::Expr, setting: Setting) -> Option<(Body, Type)> {
        check::expression(module, self.sources, expr, setting, self.diagnostics).ok()
    }

    fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    /// An error that is about the whole of an argument's text.
    fn reject<T>(&mut self, error: Diagnostic, name: &str, text: &str, label: &str) -> Option<T> {
        let file = self.sources.add(name, text);
        self.report(Err(error.at(self.sources.whole(file), label)))
    }

    fn parameter(&mut self, module: &Module, text: &str) -> Option<(usize, Replacement)> {
        let Some((name, value)) = text.split_once('=') else {
            let error = Diagnostic::error("bad_parameter", "`-p` needs a name, `=` and a value");
            return self.reject(
                error.help("write `-p n=5` or `-p sizes=3,5,8`, without spaces or in quotes"),
                "-p",
                text,
                "no `=` here",
            );
        };
        let index = match module.param_named(name.trim()) {
            Ok(index) => index,
            Err(error) => return self.reject(error, "-p", name, "unknown parameter"),
        };
        let (param, setting) = (&module.constants[index], Setting::InPlaceOf(index));
        let (file, items) = self.parse(&format!("-p {}", param.name), value)?;
        let mut found = None;
        if items.len() == 1 {
            let (body, of_type) = self.check(module, &items[0], setting)?;
            if of_type.fits(&param.of_type) {
                return Some((index, Replacement::Expression(body)));
            }
            found = Some(of_type);
        }
        // The brackets of a list, a set or a tuple may be left out.
        let whole = match param.of_type {
            Type::Set(_) => gather(items, |items| ast::ExprKind::Literal(Collection::Set, items)),
            Type::Tuple(_) if items.len() > 1 => gather(items, ast::ExprKind::Tuple),
            _ => gather(items, |items| ast::ExprKind::Literal(Collection::List, items)),
        };
        let (body, of_type) = self.check(module, &whole, setting)?;
        if of_type.fits(&param.of_type) {
            return Some((index, Replacement::Expression(body)));
        }
        let found = found.unwrap_or(of_type).describe();
        let error = Diagnostic::error(
            "parameter_type",
            format!("`{}` must be {}, but this is {found}", param.name, param.of_type.describe()),
        );
        let help = format!("write a value like the default, `{}`", self.sources.quote(param.body.expr.span));
        self.report(Err(error.at(self.sources.whole(file), found).help(help)))
    }

    fn position(&mut self, scheme: &Scheme, text: &str, budget: &Budget) -> Option<Position> {
        let (file, items) = self.parse("--at", text)?;
        let mut values: Vec<Value> =
            items.iter().map(|item| self.loose_value(scheme, item, budget)).collect::<Option<_>>()?;
        let value = if values.len() == 1 { values.swap_remove(0) } else { Value::List(values.into()) };
        let position = scheme
            .read_position(&value)
            .and_then(|position| Rule::new(scheme, budget).admit(&position).map(|()| position));
        let span = self.sources.whole(file);
        self.report(position.map_err(|error| error.or_at(span, "this position")))
    }

    /// Evaluates an expression whose outer lists may mix types, as a position printed in JSON does.
    fn loose_value(&mut self, scheme: &Scheme, expr: &ast::Expr, budget: &Budget) -> Option<Value> {
        if let ast::ExprKind::Literal(Collection::List, items) | ast::ExprKind::Tuple(items) = &expr.kind {
            let values = items.iter().map(|item| self.loose_value(scheme, item, budget)).collect::<Option<_>>()?;
            return Some(if matches!(expr.kind, ast::ExprKind::Tuple(_)) {
                Value::Tuple(values)
            } else {
                Value::List(values)
            });
        }
        let (body, _) = self.check(&scheme.module, expr, Setting::Constant)?;
        self.report(Evaluator::new(scheme, Meter::unlimited(budget)).call(&body, &[]))
    }
}

fn gather(items: Vec<ast::Expr>, wrap: impl FnOnce(Vec<ast::Expr>) -> ast::ExprKind) -> ast::Expr {
    ast::Expr { span: items[0].span.to(items[items.len() - 1].span), kind: wrap(items) }
}
