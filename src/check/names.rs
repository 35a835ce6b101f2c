//! Looks up names and calls, and explains an unknown name with a guess at what was meant.

use super::resolve::Resolver;
use super::tree::{Expr, Global, Kind, Module};
use super::{Builtin, lints};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::words::{counted, listed, nearest};
use crate::syntax::RESERVED;
use crate::syntax::ast::{self, DeclarationKind, Name};

/// After this many diagnostics, no more time goes into guessing what was meant.
const MAX_GUESSES: usize = 200;

impl Resolver<'_> {
    pub fn variable(&mut self, name: &str, span: Span) -> Kind {
        if let Some(local) = self.locals.iter_mut().rev().find(|local| local.name.text == name) {
            local.used = true;
            return Kind::Local(local.slot);
        }
        let call = match (self.global(name), Builtin::named(name)) {
            (Some(Global::Constant(index)), _) => return Kind::Constant(index),
            (Some(Global::Game(_)), _) => format!("`{name}()`"),
            (Some(Global::Function(_)), _) => format!("`{name}(…)`"),
            (None, Some(builtin)) if self.declared_later(name).is_none() => builtin.usage().to_owned(),
            (None, _) => return self.unknown(name, span),
        };
        let error = Diagnostic::error(Code::NotCalled, format!("`{name}` must be called to give a value"));
        self.fail(error.at(span, "no parentheses follow").help(format!("write {call}")))
    }

    pub fn call(&mut self, name: &Name, arguments: &[ast::Expr]) -> Kind {
        let is_local = self.locals.iter().any(|local| local.name.text == name.text);
        let global = self.global(&name.text).filter(|_| !is_local);
        if let Some(Global::Game(index)) = global {
            return self.game(index, arguments);
        }
        if global.is_none() && Builtin::named(&name.text).is_none() && self.maybe_declared.contains(&name.text) {
            // The name may be that of a game, whose `name = value` arguments must not be read as expressions.
            return Kind::Invalid;
        }
        match (global, Builtin::named(&name.text)) {
            (Some(Global::Function(index)), _) => self.function_call(index, name, arguments),
            (None, Some(builtin)) if !is_local => self.builtin(builtin, name, arguments),
            (None, _) if !is_local => {
                let values: Vec<_> =
                    arguments.iter().map(|it| it.as_assignment().map_or(it, |(_, value)| value)).collect();
                values.into_iter().for_each(|value| drop(self.expr(value)));
                self.unknown(&name.text, name.span)
            }
            _ => self.fail(
                Diagnostic::error(Code::NotAFunction, format!("`{}` is a value, not a function", name.text))
                    .at(name.span, "called here")
                    .help(format!("to take a part of it, write `{0}[i]`; to multiply, write `{0} * (…)`", name.text)),
            ),
        }
    }

    /// The visible top-level declaration called `name`, which is marked as used, or `None` if no such name is visible.
    fn global(&mut self, name: &str) -> Option<Global> {
        let &(global, _) = self.module.names.get(name).filter(|(_, span)| span.start() < self.visible_before)?;
        self.used.insert(global);
        Some(global)
    }

    fn function_call(&mut self, index: usize, name: &Name, arguments: &[ast::Expr]) -> Kind {
        let arguments = self.exprs(arguments);
        let function = &self.module.functions[index];
        let wanted = function.body.parameters.len();
        if arguments.len() != wanted {
            let error = wrong_arity(name, arguments.len()).at(self.module.names[&name.text].1, "defined here");
            return self.fail(error.help(format!("give it {}", counted(wanted, "argument"))));
        }
        match function.claim_only.and_then(|reason| Some((self.outside_claim(name)?, reason))) {
            Some((error, reason)) => self.fail(error.at(reason, "because it calls this")),
            None => Kind::Call(index, arguments),
        }
    }

    fn builtin(&mut self, builtin: Builtin, name: &Name, arguments: &[ast::Expr]) -> Kind {
        lints::merged_terms(builtin, arguments, self.diagnostics);
        let arguments = match builtin {
            Builtin::Query(_) => self.positions(arguments),
            _ => self.exprs(arguments),
        };
        if !builtin.arity().contains(&arguments.len()) {
            return self.fail(wrong_arity(name, arguments.len()).help(format!("write {}", builtin.usage())));
        }
        if let Some(error) = matches!(builtin, Builtin::Query(_)).then(|| self.outside_claim(name)).flatten() {
            return self.fail(error);
        }
        let adjacent = self.module.adjacent.as_ref().filter(|clause| clause.span.start() < self.visible_before);
        if builtin.needs_adjacent() && adjacent.is_none() {
            if self.maybe_declared.contains("adjacent") {
                return Kind::Invalid;
            }
            let error = Diagnostic::error(
                Code::MissingAdjacent,
                format!("`{}` needs to know which stones are adjacent", name.text),
            );
            return self.fail(error.at(name.span, "no `adjacent` comes before this").help(
                "on a `stones` or `state` board, declare it earlier in the file, as in `adjacent(x, y): |x - y| = 1`",
            ));
        }
        Kind::Builtin(builtin, arguments)
    }

    /// Records a call that only a claim may make. Gives the error for it, or `None` if such calls are allowed here.
    fn outside_claim(&mut self, name: &Name) -> Option<Diagnostic> {
        self.claim_only.get_or_insert(name.span);
        (!self.in_claim).then(|| {
            Diagnostic::error(Code::OnlyInClaims, format!("`{}` can be used only in a claim", name.text))
                .at(name.span, "this asks about the solved game")
                .help("the rules define the values, so they cannot depend on them; to test a belief, write `claim name(A): …`")
        })
    }

    fn game(&mut self, index: usize, arguments: &[ast::Expr]) -> Kind {
        let used = &self.module.uses[index];
        let mut bound: Vec<(usize, Expr)> = Vec::new();
        for argument in arguments {
            let Some((name, value)) = argument.as_assignment() else {
                let example = used.params().next().map_or("name", |(_, param)| &param.name);
                let error = Diagnostic::error(Code::UnnamedArgument, "each argument of a game must be `name = value`")
                    .at(argument.span, "expected `name = value`")
                    .help(format!(
                        "write `{}({example} = …)`, with parentheses around a value that compares or uses `and`",
                        used.name
                    ));
                return self.fail(error);
            };
            let param = match used.param_named(&name.text) {
                Ok(param) => param,
                Err(error) => return self.fail(error.at(name.span, "unknown parameter")),
            };
            if bound.iter().any(|earlier| earlier.0 == param) {
                let error = Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", name.text));
                return self.fail(error.at(name.span, "the second time").help("remove one of them"));
            }
            bound.push((param, self.expr(value)));
        }
        Kind::Game(index, bound)
    }

    fn unknown(&mut self, name: &str, span: Span) -> Kind {
        if self.maybe_declared.contains(name) {
            return Kind::Invalid;
        }
        let unknown = Diagnostic::error(Code::UnknownName, format!("`{name}` is not defined"));
        let error = if self.diagnostics.len() > MAX_GUESSES {
            unknown.at(span, "unknown name").help("define it before this")
        } else if let Some(own) = self.own.filter(|own| own.text == name) {
            Diagnostic::error(Code::Recursion, format!("`{name}` may not use itself"))
                .at(span, "used here")
                .at(own.span, "while it is being defined")
                .help("there is no recursion, so that every file ends; to repeat a step, write `fold t = first for i in 1..n: next`")
        } else if let Some(later) = self.declared_later(name) {
            Diagnostic::error(Code::UsedBeforeDeclared, format!("`{name}` is used before it is declared"))
                .at(span, "used here")
                .at(later, "declared here")
                .help("a declaration sees only earlier ones: move that one up")
        } else if self.module.part_names.iter().any(|part| part == name) {
            unknown
                .at(span, "this is a part of a position")
                .help(format!("say of which position, as in `A.{name}` or `B.{name}`"))
        } else if name == "X" && !self.module.parts.is_empty() {
            unknown.at(span, "this board has no set").help(
                "on a `state` board, `X` is the first set that `state` names; in a claim, write the start by its parts",
            )
        } else if let Some((base, index)) = self.as_subscript(name) {
            Diagnostic::error(Code::SubscriptName, format!("`{name}` is one name, not a part of `{base}`"))
                .at(span, format!("write `{base}[{index}]`"))
                .fix(format!("{base}[{index}]"))
                .help("an index goes in square brackets, and counts from 1")
        } else if name == "_" {
            unknown.at(span, "`_` matches anything, and keeps nothing").help("give the variable a name")
        } else if matches!(name, "len" | "length" | "size" | "abs" | "card" | "count") {
            unknown
                .at(span, "there is no such function")
                .help("the size of a set or a list, and an absolute value, are written with bars: `|S|`")
        } else if name.eq_ignore_ascii_case("sqrt") {
            unknown.at(span, "every number here is an integer").help(
                "`isqrt(n)` is the square root rounded down, so `isqrt(5)` is 2; round last, as in `isqrt(5 * k * k)` for ⌊k√5⌋",
            )
        } else if let Some(word) = RESERVED.iter().find(|word| **word == name.to_lowercase()) {
            Diagnostic::error(Code::KeywordCase, format!("`{name}` is not a keyword: keywords are in lower case"))
                .at(span, format!("did you mean `{word}`?"))
                .help(format!("write `{word}`"))
                .fix(*word)
        } else if let Some(guess) = nearest(name, self.visible().chain(Builtin::names()).chain(RESERVED)) {
            unknown
                .at(span, format!("did you mean `{guess}`?"))
                .fix(guess)
                .help(format!("write `{guess}`, or define `{name}` before this"))
        } else {
            let known: Vec<String> = self.visible().take(8).map(|name| format!("`{name}`")).collect();
            let known =
                if known.is_empty() { String::new() } else { format!("; here you can use {}", listed(known, "and")) };
            unknown
                .at(span, "unknown name")
                .help(format!("define it first with `let` or `param`, or bind it with `forall` or `exists`{known}"))
        };
        self.fail(error)
    }

    /// The names of the variables and the top-level declarations that are in scope.
    pub fn visible(&self) -> impl Iterator<Item = &str> {
        let globals = self.module.names.iter().filter(|(_, (_, span))| span.start() < self.visible_before);
        self.locals.iter().map(|local| local.name.text.as_str()).chain(globals.map(|(name, _)| name.as_str()))
    }

    /// Where the file declares a name that is not yet in scope, or `None` if the file never declares it.
    fn declared_later(&self, wanted: &str) -> Option<Span> {
        let Some(file) = self.file else { return self.module.names.get(wanted).map(|found| found.1) };
        file.declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::Param { name, .. } | DeclarationKind::Let { name, .. } if name.text == wanted => {
                Some(name.span)
            }
            DeclarationKind::Board { .. } | DeclarationKind::State(_)
                if wanted == "X" && self.module.board.is_none() =>
            {
                Some(declaration.keyword)
            }
            _ => None,
        })
    }

    /// Reads `A_1`, `A1` or `A_i` as a known name and an index.
    fn as_subscript<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let known = |part: &str| self.visible().any(|name| name == part);
        let digits_from = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let (base, index) = name.rsplit_once('_').unwrap_or(name.split_at(digits_from));
        (known(base) && (known(index) || index.parse::<u32>().is_ok())).then_some((base, index))
    }

    pub fn fail(&mut self, error: Diagnostic) -> Kind {
        self.diagnostics.push(error);
        Kind::Invalid
    }
}

impl Module {
    /// The index among the constants of the parameter called `name`.
    pub fn param_named(&self, name: &str) -> Result<usize, Diagnostic> {
        if let Some((index, _)) = self.params().find(|(_, param)| param.name == name) {
            return Ok(index);
        }
        let names = || self.params().map(|(_, param)| param.name.as_str());
        let help = match nearest(name, names()) {
            _ if matches!(self.names.get(name), Some((Global::Constant(_), _))) && name != "X" => {
                format!("`{name}` is declared with `let`; declare it with `param` so that it can be replaced")
            }
            Some(guess) => format!("did you mean `{guess}`?"),
            None if names().next().is_none() => format!("it has no parameters; declare one with `param {name} = …`"),
            None => format!("it has {}", listed(names().take(20).map(|name| format!("`{name}`")), "and")),
        };
        Err(Diagnostic::error(Code::UnknownParameter, format!("`{}` has no parameter `{name}`", self.name)).help(help))
    }
}

fn wrong_arity(name: &Name, given: usize) -> Diagnostic {
    Diagnostic::error(Code::ArgumentCount, format!("`{}` cannot take {}", name.text, counted(given, "argument")))
        .at(name.span, "called here")
}
