//! The types of calls to built-in functions and to used games.

use super::builtin::Signature;
use super::infer::Typer;
use super::operators::Typed;
use super::tree::{BoardKind, Expr, Module};
use super::{Builtin, Query, Type, ValueQuery};
use crate::base::diagnostic::{Code, Diagnostic};

impl Typer<'_> {
    pub fn builtin(&mut self, module: &Module, builtin: Builtin, arguments: &[Expr]) -> Type {
        let name = format!("`{}`", builtin.name());
        let signature = builtin.signature();
        let argument = &arguments[0];
        if let Signature::Numbers(_, result) = signature {
            self.numbers(module, arguments, &name);
            return result();
        }
        if let Signature::Picture = signature {
            for (argument, found) in arguments.iter().zip(self.exprs(module, arguments)) {
                if !found.fits(&Type::Text) {
                    self.mismatch(
                        argument,
                        &found,
                        "`cells` needs text",
                        "write a picture in quotes, as in `\"X.O|.XO\"`",
                    );
                }
            }
            return Type::set(Type::Tuple([Type::Int, Type::Int].into()));
        }
        if builtin.is_aggregate() && arguments.len() > 1 {
            return self.numbers(module, arguments, &name);
        }
        let found = self.expr(module, argument);
        match (signature, builtin) {
            (Signature::Sorted, _) if found.holds(&Type::Value) => self.mismatch(
                argument,
                &found,
                "`sorted` needs things that are all comparable",
                "two game values may be confused, so that neither is the greater",
            ),
            (Signature::Sorted, _) => {
                let element = self.element_of(argument, &found, &name);
                if self.require_order(argument, &element) { Type::list(element) } else { Type::Never }
            }
            (Signature::Subsets, _) => {
                self.numbers(module, &arguments[1..], &name);
                if let Type::List(_) = found {
                    return self.mismatch(
                        argument,
                        &found,
                        "`subsets` needs a set",
                        "for the set of a list's elements, write `{x for x in L}`",
                    );
                }
                Type::set(Type::set(self.element_of(argument, &found, &name)))
            }
            (Signature::Counts, _) => self.counts(module, (argument, &found)),
            (Signature::Adjacent(result), _) => result(self.stones(module, (argument, &found), &name)),
            (Signature::Edges(result), _) => {
                self.require_elements(builtin, (argument, &found), Type::Tuple([Type::Int, Type::Int].into()));
                result()
            }
            (_, Builtin::Query(query)) => self.query(module, query, (argument, &found), &name),
            _ => {
                self.require_elements(builtin, (argument, &found), Type::Int);
                Type::Int
            }
        }
    }

    /// Reports an error unless the argument is a set or a list whose elements have the type `wanted`.
    fn require_elements(&mut self, builtin: Builtin, (argument, found): Typed, wanted: Type) {
        let name = format!("`{}`", builtin.name());
        if *found == Type::Int || !self.element_of(argument, found, &name).fits(&wanted) {
            let needs = format!("{name} needs a set or {}", Type::list(wanted).describe());
            self.mismatch(argument, found, &needs, &format!("write {}", builtin.usage()));
        }
    }

    /// Checks the arguments of a call to the game `used` against the types of its parameters.
    pub fn game(&mut self, module: &Module, used: &Module, arguments: &[(usize, Expr)]) -> Type {
        for (param, value) in arguments {
            let param = &used.constants[*param];
            let found = self.expr(module, value);
            if !found.fits(&param.of_type) {
                let needs = format!("the parameter `{}` needs {}", param.name, param.of_type.describe());
                let help = format!("write a value like its default, `{}`", self.sources.quote(param.body.expr.span));
                self.mismatch(value, &found, &needs, &help);
            } else if [Type::PileStones, Type::Position, Type::State, Type::SomeParts]
                .iter()
                .any(|own| found.holds(own))
            {
                let error =
                    Diagnostic::error(Code::ParameterType, "a part of this board cannot be given to another game");
                self.fail(error.at(value.span, found.describe()).help("make the parameter a list of sizes"));
            }
        }
        Type::Game
    }

    /// Reports an error unless a value of type `found` can stand for a position of this game. `what` names the
    /// construct that needs the position.
    pub fn require_position(&mut self, module: &Module, expr: &Expr, found: &Type, what: &str) {
        let Some(kind) = module.board_kind() else { return };
        if let Some(wanted) = kind.position_mismatch(found, &module.position_type()) {
            self.mismatch(expr, found, &format!("{what} needs {}", wanted.what), wanted.help);
        }
    }

    fn counts(&mut self, module: &Module, (argument, found): Typed) -> Type {
        let on_piles = module.board_kind() == Some(BoardKind::Piles);
        if !(matches!(found, Type::PileStones | Type::Position | Type::Never) || on_piles && found.is_empty_set()) {
            let help = "`counts` gives the sizes of piles; the size of a set or a list is `|S|`, and on `heaps` a position is already its list of sizes";
            self.mismatch(argument, found, "`counts` needs stones of a `piles` board", help);
        }
        Type::list(Type::Int)
    }

    /// Checks that the argument is a set of the board's stones, and gives the type of that set.
    fn stones(&mut self, module: &Module, (argument, found): Typed, name: &str) -> Type {
        if module.board.is_none() && !self.diagnostics.iter().any(Diagnostic::is_error) {
            let error = Diagnostic::error(Code::MissingBoard, format!("{name} is used before the board is known"));
            return self.fail(error.at(argument.span, "no board comes before this").help("declare `stones` earlier"));
        }
        let x = module.type_of_x();
        let (Type::Set(_), Some(stone)) = (&x, x.element()) else {
            return Type::Never;
        };
        if let Some(both) = found.join(&x) {
            return both;
        }
        if found.fits(&stone) {
            let text = self.sources.quote(argument.span);
            let error = Diagnostic::error(
                Code::StoneForSet,
                format!("`{text}` is one stone, but {name} needs a set of stones"),
            );
            let help = format!("write `{}({{{text}}})`", name.trim_matches('`'));
            return self.fail(error.at(argument.span, "one stone").help(help));
        }
        self.mismatch(argument, found, &format!("{name} needs {}", x.describe()), "give it a subset of `X`")
    }

    fn query(&mut self, module: &Module, query: Query, (argument, found): Typed, name: &str) -> Type {
        match (query, found) {
            (Query::Summands, _) if !found.fits(&Type::Position) => {
                return self.mismatch(
                    argument,
                    found,
                    "`summands` needs a position of a sum",
                    "use it in a file whose board is `sum […]`",
                );
            }
            (Query::Summands, _) => {}
            (Query::OfValue(_), _) if !found.fits(&Type::Value) => {
                let help = format!("write `{}(value({}))`", name.trim_matches('`'), self.sources.quote(argument.span));
                return self.mismatch(argument, found, &format!("{name} needs a game value"), &help);
            }
            (Query::OfValue(_), _) | (Query::Value, Type::Text) => {}
            (_, Type::Game) if !matches!(query, Query::Options | Query::OptionsOf(_)) => {}
            _ => self.require_position(module, argument, found, name),
        }
        match query {
            Query::Grundy | Query::MisereGrundy | Query::OfValue(ValueQuery::Birthday) => Type::Int,
            Query::Value | Query::OfValue(_) => Type::Value,
            Query::Outcome | Query::MisereOutcome => Type::Text,
            Query::Options | Query::OptionsOf(_) => Type::list(module.position_type()),
            Query::Summands => Type::list(Type::Position),
            _ => Type::Bool,
        }
    }
}
