//! Reads what a command line says of a game: a path, `-p`, `--at` and other expressions.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Setup;
use super::data::{Data, Shape};
use super::setup::PositionExpr;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::encoding::with_line_feeds;
use crate::base::source::{FileId, Sources, Span};
use crate::check::tree::{Body, Collection, Module};
use crate::check::{self, Files, Setting, Type};
use crate::eval::{Position, Replacement, Scheme, Value};
use crate::syntax::{self, ast};

/// Parses and checks the texts of a command line, adding them to `sources`. A method gives `None` exactly when it has
/// reported an error or a reached limit to `diagnostics`.
pub struct Reader<'a> {
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub budget: &'a Budget,
    /// The variables of `--over` that are not parameters of the game. Every expression may use them, and gets their
    /// values as arguments.
    variables: Vec<(String, Type)>,
    /// For each variable, whether some expression has used it.
    pub(super) is_used: Vec<bool>,
}

/// What an assignment gives to a parameter.
enum Given {
    Replacement(Replacement),
    File(Shape, Data),
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a mut Sources, diagnostics: &'a mut Vec<Diagnostic>, budget: &'a Budget) -> Self {
        Reader { sources, diagnostics, budget, variables: Vec::new(), is_used: Vec::new() }
    }

    /// Lets the expressions that are read from now on use these variables.
    pub(super) fn offer(&mut self, variables: Vec<(String, Type)>) {
        self.is_used = vec![false; variables.len()];
        self.variables = variables;
    }

    pub fn module(&mut self, path: &Path) -> Option<Arc<Module>> {
        Files::new(self.budget, self.sources, self.diagnostics).load(path)
    }

    /// Reads the values of the parameters and the start `at`. Each text comes after the name of its flag, and each text
    /// of `params` is `NAME=EXPR`.
    pub fn setup<'t>(
        &mut self,
        module: &Arc<Module>,
        params: impl IntoIterator<Item = (&'t str, &'t String)>,
        at: Option<(&str, &str)>,
    ) -> Option<Setup> {
        let given: Vec<_> = params.into_iter().map(|(flag, text)| self.parameter(module, flag, text)).collect();
        let at = at.map_or(Some(None), |(flag, text)| self.position(module, flag, text).map(Some));
        // The last value that a parameter is given counts.
        let given: IndexMap<usize, Given> = given.into_iter().collect::<Option<_>>()?;
        let is_set: Vec<usize> = given.keys().copied().collect();
        let mut replacements = Vec::new();
        let mut files = Vec::new();
        for (param, own) in given {
            match own {
                Given::Replacement(replacement) => replacements.push((param, replacement)),
                Given::File(shape, data) => files.push((param, shape, data)),
            }
        }
        let values = self.values_of_files(module, &files, |param| is_set.contains(&param));
        replacements.extend(values.into_iter().map(|(param, value)| (param, Replacement::Value(value))));
        Some(Setup { module: module.clone(), replacements, at: at? })
    }

    /// Checks `text` as the body of a claim about a position `A`. Messages call it `name`.
    pub fn claim_expression(&mut self, module: &Module, name: &str, text: &str) -> Option<(Body, Type)> {
        self.expression(module, name, text, Setting::Claim)
    }

    /// Checks `text` as an expression in `A` that gives a position of another game.
    pub fn image(&mut self, module: &Module, flag: &str, text: &str) -> Option<Body> {
        self.expression(module, flag, text, Setting::Image).map(|(body, _)| body)
    }

    fn expression(&mut self, module: &Module, name: &str, text: &str, setting: Setting) -> Option<(Body, Type)> {
        let (_, items) = self.parse(name, text)?;
        let expr = match <[ast::Expr; 1]>::try_from(items) {
            Ok([only]) => only,
            Err(items) => gather(items, ast::ExprKind::Tuple),
        };
        self.check(module, &expr, setting)
    }

    /// Checks `text` as a condition on a position `A`, which must be true or false.
    pub fn condition(&mut self, module: &Module, flag: &str, text: &str) -> Option<Body> {
        let (body, of_type) = self.claim_expression(module, flag, text)?;
        if of_type.fits(&Type::Bool) {
            return Some(body);
        }
        let message = format!("`{flag}` needs something true or false, but this is {}", of_type.describe());
        let error = Diagnostic::error(Code::TypeMismatch, message).at(body.expr.span, of_type.describe());
        self.report(Err(error.help("write a condition on the position `A`, such as `grundy(A) = 0`")))
    }

    /// The name and the body of each `--column`. Each text is `NAME=EXPR`, where EXPR is read as a claim's body.
    pub fn columns(&mut self, module: &Module, texts: &[String]) -> Option<Vec<(String, Body)>> {
        let mut columns = IndexMap::new();
        for text in texts {
            let is_name = |name: &str| {
                name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            };
            let parts = text.split_once('=').map(|(name, expression)| (name.trim(), expression));
            let Some((name, expression)) = parts.filter(|(name, _)| is_name(name) && !columns.contains_key(*name))
            else {
                let error = Diagnostic::error(Code::Usage, "`--column` needs a name of its own, `=` and an expression");
                return self.reject(error.help("write, for example, `--column 'size=|A|'`"), "--column", text, "here");
            };
            let (body, _) = self.claim_expression(module, &format!("--column {name}"), expression)?;
            columns.insert(name.to_owned(), body);
        }
        Some(columns.into_iter().collect())
    }

    /// A position within X, written as for `--at`. It need not pass the `position` clauses.
    pub fn position_in(&mut self, scheme: &Scheme, flag: &str, text: &str) -> Option<Position> {
        let (expr, span) = self.position(&scheme.module, flag, text)?;
        let position = expr.value(scheme, &[], self.budget).and_then(|value| scheme.read_position(&value));
        self.report(position.map_err(|error| error.or_at(span, "this position")))
    }

    fn parse(&mut self, name: &str, text: &str) -> Option<(FileId, Vec<ast::Expr>)> {
        let file = self.sources.add(name, text);
        let items =
            syntax::parse_expressions(self.sources, file).map_err(|errors| self.diagnostics.extend(errors)).ok()?;
        Some((file, items))
    }

    pub(super) fn check(&mut self, module: &Module, expr: &ast::Expr, setting: Setting) -> Option<(Body, Type)> {
        let (body, of_type) =
            check::expression(module, self.sources, expr, setting, &self.variables, self.diagnostics).ok()?;
        let first = body.parameters.len() - self.variables.len();
        self.is_used.iter_mut().zip(first..).for_each(|(is_used, at)| *is_used |= body.reads_parameter(at));
        Some((body, of_type))
    }

    /// The value of `result`, or `None` after reporting its error.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    /// Reports `error` with a label on the whole of an argument's text, and gives `None`.
    pub(super) fn reject<T>(&mut self, error: Diagnostic, name: &str, text: &str, label: &str) -> Option<T> {
        let file = self.sources.add(name, text);
        self.report(Err(error.at(self.sources.whole(file), label)))
    }

    /// Reads `NAME=VALUE`, and gives the index of the parameter and what replaces its default.
    fn parameter(&mut self, module: &Module, flag: &str, text: &str) -> Option<(usize, Given)> {
        let Some((name, value)) = text.split_once('=') else {
            let error = Diagnostic::error(Code::BadParameter, format!("`{flag}` needs a name, `=` and a value"));
            return self.reject(
                error.help("write `-p n=5` or `-p sizes=3,5,8`, without spaces or in quotes"),
                flag,
                text,
                "no `=` here",
            );
        };
        let index = match module.param_named(name.trim()) {
            Ok(index) => index,
            Err(error) => return self.reject(error, flag, name, "unknown parameter"),
        };
        let param = &module.constants[index];
        let setting = Setting::InPlaceOf(index);
        if param.of_type == Type::Text {
            if value.len() > 1 && value.starts_with('"') && value.ends_with('"') || value.contains("\\n") {
                let file = self.sources.add(flag, text);
                let warning = Diagnostic::warning(
                    Code::QuotedText,
                    "quotes and `\\n` are characters of this text, like any other",
                );
                let help = "text is taken as it stands, so leave the quotes out, and start a row with `|`";
                self.diagnostics.push(warning.at(self.sources.whole(file), "here").help(help));
            }
            return Some((index, Given::Replacement(Replacement::Value(Value::Text(with_line_feeds(value).into())))));
        }
        if let Some(path) = value.trim_start().strip_prefix('@') {
            let data = self.data(param, path);
            return self.report(data).map(|(shape, data)| (index, Given::File(shape, data)));
        }
        let name = format!("{flag} {}", param.name);
        let (mut file, mut items) = self.parse(&name, value)?;
        let mut found = None;
        if items.len() == 1 {
            read_as_json(&mut items[0], &param.of_type);
            let (body, of_type) = self.check(module, &items[0], setting)?;
            if of_type.fits(&param.of_type) {
                return Some((index, Given::Replacement(Replacement::Expression(body.into(), Vec::new()))));
            }
            found = Some(of_type);
            (file, items) = self.parse(&name, value)?;
        }
        // The brackets of a list, a set or a tuple may be left out.
        let mut whole = match param.of_type {
            Type::Set(_) => gather(items, |items| ast::ExprKind::Literal(Collection::Set, items)),
            Type::Tuple(_) if items.len() > 1 => gather(items, ast::ExprKind::Tuple),
            _ => gather(items, |items| ast::ExprKind::Literal(Collection::List, items)),
        };
        read_as_json(&mut whole, &param.of_type);
        let (body, of_type) = self.check(module, &whole, setting)?;
        if of_type.fits(&param.of_type) {
            return Some((index, Given::Replacement(Replacement::Expression(body.into(), Vec::new()))));
        }
        let found = found.unwrap_or(of_type).describe();
        let error = Diagnostic::error(
            Code::ParameterType,
            format!("`{}` must be {}, but this is {found}", param.name, param.of_type.describe()),
        );
        let help = format!("write a value like the default, `{}`", self.sources.quote(param.body.expr.span));
        self.report(Err(error.at(self.sources.whole(file), found).help(help)))
    }

    fn position(&mut self, module: &Module, flag: &str, text: &str) -> Option<(PositionExpr, Span)> {
        let (file, items) = self.parse(flag, text)?;
        if let Some(fields) = items.iter().map(ast::Expr::as_assignment).collect() {
            return Some((self.position_record(module, fields)?, self.sources.whole(file)));
        }
        let mut parts = self.position_items(module, &items)?;
        Some((
            if parts.len() == 1 { parts.swap_remove(0) } else { PositionExpr::List(parts) },
            self.sources.whole(file),
        ))
    }

    fn position_items(&mut self, module: &Module, items: &[ast::Expr]) -> Option<Vec<PositionExpr>> {
        check::thousands_separator(items, self.diagnostics);
        items.iter().map(|item| self.position_expr(module, item)).collect()
    }

    fn position_record(&mut self, module: &Module, fields: Vec<(ast::Name, &ast::Expr)>) -> Option<PositionExpr> {
        let mut names = Vec::new();
        for (name, _) in &fields {
            if names.contains(&name.text) {
                let error = Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", name.text));
                return self.report(Err(error.at(name.span, "the second time").help("remove one of them")));
            }
            names.push(name.text.clone());
        }
        let values = fields.into_iter().map(|(_, value)| self.position_expr(module, value)).collect::<Option<_>>()?;
        Some(PositionExpr::Record(names.into(), values))
    }

    fn position_expr(&mut self, module: &Module, expr: &ast::Expr) -> Option<PositionExpr> {
        if let Some(fields) = expr.as_record() {
            return self.position_record(module, fields);
        }
        Some(match &expr.kind {
            ast::ExprKind::Literal(Collection::List, items) => PositionExpr::List(self.position_items(module, items)?),
            ast::ExprKind::Tuple(items) => PositionExpr::Tuple(self.position_items(module, items)?),
            _ => PositionExpr::Typed(self.check(module, expr, Setting::Constant)?.0),
        })
    }
}

/// Turns list literals into sets or tuples wherever `wanted` has those, because JSON writes both as lists.
fn read_as_json(expr: &mut ast::Expr, wanted: &Type) {
    let is_list = matches!(expr.kind, ast::ExprKind::Literal(Collection::List, _));
    let (ast::ExprKind::Literal(_, items) | ast::ExprKind::Tuple(items)) = &mut expr.kind else { return };
    match wanted {
        Type::Set(element) | Type::List(element) => items.iter_mut().for_each(|item| read_as_json(item, element)),
        Type::Tuple(parts) => items.iter_mut().zip(parts.iter()).for_each(|(item, part)| read_as_json(item, part)),
        _ => {}
    }
    match wanted {
        Type::Set(_) if is_list => expr.kind = ast::ExprKind::Literal(Collection::Set, std::mem::take(items)),
        Type::Tuple(parts) if is_list && parts.len() == items.len() => {
            expr.kind = ast::ExprKind::Tuple(std::mem::take(items))
        }
        _ => {}
    }
}

/// One expression that `wrap` builds from `items`, which must not be empty.
fn gather(items: Vec<ast::Expr>, wrap: impl FnOnce(Vec<ast::Expr>) -> ast::ExprKind) -> ast::Expr {
    ast::Expr { span: items[0].span.to(items[items.len() - 1].span), kind: wrap(items) }
}
