//! Syntax tree to checked module: names resolved, types verified, `use` followed.
//!
//! Nothing is evaluated here, so a module is valid for every value of its parameters.

mod boards;
mod builtin;
mod calls;
mod declare;
mod infer;
mod lints;
mod load;
mod mismatch;
mod modifiers;
mod names;
mod operators;
mod parts;
mod players;
mod resolve;
pub mod tree;
mod types;

use std::collections::HashSet;

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Sources;
use crate::syntax::ast;
use infer::Typer;
use resolve::Resolver;
use tree::{Body, Module};

pub use builtin::{Builtin, Query, ValueQuery};
pub use lints::thousands_separator;
pub use load::Files;
pub use parts::unknown_part;
pub use types::Type;

/// What an expression from outside a file may see of it.
#[derive(Clone, Copy)]
pub enum Setting {
    /// The declarations before this constant, as its own default does.
    InPlaceOf(usize),
    /// Every declaration.
    Constant,
    /// Every declaration, the functions for claims, and a position `A`.
    Claim,
    /// The same, for an expression that gives a position of another game.
    Image,
}

/// Checks an expression from the command line against a module. `variables` are further parameters of its body, after `A`.
pub fn expression(
    module: &Module,
    sources: &Sources,
    expr: &ast::Expr,
    (setting, variables): (Setting, &[(String, Type)]),
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(Body, Type), ()> {
    let before = diagnostics.len();
    let nothing = HashSet::new();
    let mut resolver = Resolver::new(module, &nothing, diagnostics);
    let mut parameters = Vec::new();
    let mut types = Vec::new();
    match setting {
        Setting::InPlaceOf(constant) => resolver.horizon = module.constants[constant].span.start(),
        Setting::Constant => {}
        Setting::Claim | Setting::Image => {
            resolver.in_claim = true;
            resolver.is_image = matches!(setting, Setting::Image);
            parameters.push(ast::Pattern { kind: ast::PatternKind::Name("A".to_owned()), span: expr.span });
            types.push(module.position_type());
        }
    }
    for (name, of_type) in variables {
        parameters.push(ast::Pattern { kind: ast::PatternKind::Name(name.clone()), span: expr.span });
        types.push(of_type.clone());
    }
    let body = resolver.body_of(&parameters, |this| if this.is_image { this.position(expr) } else { this.expr(expr) });
    let found = Typer::new(sources, diagnostics).body(module, &body, &types);
    let own = diagnostics.split_off(before);
    diagnostics.extend(own.into_iter().filter(|found| variables.is_empty() || found.code != Code::UnusedName));
    if diagnostics[before..].iter().any(Diagnostic::is_error) { Err(()) } else { Ok((body, found)) }
}
