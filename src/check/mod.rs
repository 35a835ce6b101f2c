//! Turns a syntax tree into a checked [`Module`]. `load` reads a file and the files that it uses. `declare` takes the
//! declarations in order: `resolve` replaces each name by an index, and `infer` finds and checks the types. A file with
//! no error is then searched for likely mistakes, which get warnings.
//!
//! Nothing is evaluated here, so a module is valid for every value of its parameters.

mod boards;
mod builtin;
mod calls;
mod comparisons;
mod declare;
mod expr;
mod growth;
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
mod structure;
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
pub use growth::growth_warnings;
pub use lints::thousands_separator;
pub use load::Files;
pub use parts::unknown_part;
pub use types::Type;

/// Which names an expression from the command line may use.
#[derive(Clone, Copy)]
pub enum Setting {
    /// The declarations before the constant with this index, which are those that its default sees.
    InPlaceOf(usize),
    /// Every declaration.
    Constant,
    /// Every declaration, the functions for claims, and a position `A`.
    Claim,
    /// All that `Claim` sees, for an expression that gives a position of another game.
    Image,
}

/// Checks an expression from the command line against a module, and gives its body and type. The body's parameters are
/// `A`, if `setting` has it, and then `variables`. Errors and warnings go to `diagnostics`.
pub fn expression(
    module: &Module,
    sources: &Sources,
    expr: &ast::Expr,
    setting: Setting,
    variables: &[(String, Type)],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(Body, Type), ()> {
    let before = diagnostics.len();
    let nothing = HashSet::new();
    let mut resolver = Resolver::new(module, &nothing, diagnostics);
    let mut parameters = Vec::new();
    let mut types = Vec::new();
    match setting {
        Setting::InPlaceOf(constant) => resolver.visible_before = module.constants[constant].span.start(),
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
