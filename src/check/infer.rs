//! Type inference. Parameters have no declared types, so a function is typed once for each list of argument types that
//! it is called with. Each such typing is an *instance*.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::boards::Wanted;
use super::tree::{Binders, BoardKind, Body, Collection, Expr, Kind, Module, Pattern, PatternKind};
use super::types::{MAX_TYPE_PARTS, Type};
use crate::base::budget::with_stack;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{Sources, Span};
use crate::base::words::grouped;
use crate::syntax::ast::StatePart;

const MAX_INSTANCES: usize = 10_000;
/// The most expressions that are typed in one file, counting repeats. Only folds nested in folds come near this limit.
const MAX_WORK: usize = 20_000_000;
/// How often the body of a fold is retyped before its type is taken to grow for ever.
const MAX_FOLD_ROUNDS: usize = 16;

/// The most types that [`Module::types`] keeps for one span.
const MAX_NOTED: usize = 4;

/// What type inference keeps from one declaration of a file to the next.
#[derive(Default)]
pub struct Instances {
    /// The result type of each instance, by the function's index and the types of the arguments.
    results: HashMap<(usize, Vec<Type>), Type>,
    /// See [`Module::types`].
    pub types: HashMap<Span, IndexSet<Type>>,
    /// How many expressions have been typed.
    work: usize,
    /// Whether a limit has been reported already.
    exhausted: bool,
}

/// Finds the types of expressions, and reports type errors. A faulty expression usually gets [`Type::Never`], which
/// fits anywhere and so causes no further error.
pub struct Typer<'a> {
    pub sources: &'a Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub instances: Instances,
    /// The type of each variable of the body being typed, by slot.
    frame: Vec<Type>,
}

impl<'a> Typer<'a> {
    pub fn new(sources: &'a Sources, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self { sources, diagnostics, instances: Instances::default(), frame: Vec::new() }
    }

    pub fn body(&mut self, module: &Module, body: &Body, arguments: &[Type]) -> Type {
        let outer = std::mem::replace(&mut self.frame, vec![Type::Never; body.slots]);
        for (pattern, argument) in body.parameters.iter().zip(arguments) {
            self.bind(pattern, argument);
        }
        let result = self.expr(module, &body.expr);
        self.frame = outer;
        result
    }

    /// Checks a board's expression, and gives the type of `X`.
    pub fn board(&mut self, module: &Module, kind: BoardKind, body: &Body) -> Type {
        let found = self.body(module, body, &[]);
        let (x, wanted) = kind.type_of_x(&found);
        if let Some(Wanted { what, help }) = wanted {
            self.mismatch(&body.expr, &found, &format!("`{}` needs {what}", kind.word()), help);
        }
        x
    }

    /// Checks the bounds of a `state`, which are the tuple in `body`. Gives the type of each part, and the type of `X`,
    /// which is `None` if no bound is a set.
    pub fn state(&mut self, module: &Module, parts: &[StatePart], body: &Body) -> (Vec<Type>, Option<Type>) {
        let Type::Tuple(found) = self.body(module, body, &[]) else { return (Vec::new(), Some(Type::Never)) };
        let bounds = parts.iter().zip(body.expr.children()).zip(found.iter());
        let types = bounds.map(|((part, bound), found)| self.part_type(part, bound, found)).collect();
        (types, found.iter().find(|found| matches!(found, Type::Set(_) | Type::Never)).cloned())
    }

    /// Checks the clauses. This runs last, because the board may come after them. Gives the type of `start`, or `None`
    /// if the file has no `start`.
    pub fn clauses(&mut self, module: &Module) -> Option<Type> {
        let position = module.position_type();
        let pair = |one: &Type| [one.clone(), one.clone()];
        let ends = module.board_kind().map_or(pair(&position), |kind| kind.move_types(&position));
        let stones = pair(&module.type_of_x().element().unwrap_or(Type::Never));
        let one = [position.clone()];
        let conditions = (module.adjacent.iter().map(|clause| (clause, &stones[..], "`adjacent`")))
            .chain(module.positions.iter().map(|clause| (clause, &one[..], "`position`")))
            .chain(module.moves.iter().map(|clause| (clause, &ends[..], "a move")))
            .chain(module.claims.iter().map(|clause| (clause, &one[..], "a claim")));
        for (clause, arguments, what) in conditions {
            let found = self.body(module, &clause.body, arguments);
            self.require_truth(&clause.body.expr, &found, what);
        }
        for most in module.moves.iter().filter_map(|clause| clause.into.as_ref()) {
            let found = self.body(module, most, &ends[..1]);
            self.require_number(&most.expr, &found, "`into`");
        }
        if let Some(measure) = &module.measure {
            let found = self.body(module, &measure.body, &one);
            let is_tuple = matches!(&found, Type::Tuple(parts) if parts.iter().all(|part| part.fits(&Type::Int)));
            if !is_tuple && !found.fits(&Type::Int) {
                let help = "write a number that every move lowers, such as `|A[1]|` or `sum(A)`";
                self.mismatch(&measure.body.expr, &found, "`measure` needs a number or a tuple of numbers", help);
            }
        }
        let start = module.start.as_ref()?;
        let found = self.body(module, &start.body, &[]);
        self.require_position(module, &start.body.expr, &found, "`start`");
        Some(found)
    }

    pub fn expr(&mut self, module: &Module, expr: &Expr) -> Type {
        self.instances.work += 1;
        if self.instances.work > MAX_WORK {
            return self.exhaust(
                Code::TooComplex,
                format!("typing a file may take at most {} steps", grouped(MAX_WORK)),
                expr.span,
            );
        }
        let found = with_stack(|| self.kind(module, expr));
        if found.size() > MAX_TYPE_PARTS {
            let error = Diagnostic::error(
                Code::TypeTooLarge,
                format!("a type may have at most {} parts", grouped(MAX_TYPE_PARTS)),
            );
            return self.fail(
                error.at(expr.span, "the type of this has more").help("use a list in place of long or nested tuples"),
            );
        }
        found
    }

    pub fn exprs(&mut self, module: &Module, exprs: &[Expr]) -> Vec<Type> {
        exprs.iter().map(|expr| self.expr(module, expr)).collect()
    }

    fn kind(&mut self, module: &Module, expr: &Expr) -> Type {
        match &expr.kind {
            Kind::Invalid => Type::Never,
            Kind::Int(_) => Type::Int,
            Kind::Bool(_) => Type::Bool,
            Kind::Text(_) => Type::Text,
            Kind::Part(base, part) => self.part(module, base, *part),
            Kind::Record(record) => self.record(module, record),
            Kind::Local(slot) => self.frame[*slot].clone(),
            Kind::Constant(index) => module.constants[*index].of_type.clone(),
            Kind::Tuple(items) => Type::Tuple(self.exprs(module, items).into()),
            Kind::Literal(collection, items) => {
                let element = self.common(module, items, "the elements of a list or set");
                self.collection(*collection, element, expr)
            }
            Kind::Negate(inner) => self.negation(module, inner),
            Kind::Power(items) => self.numbers(module, items, "`^`"),
            Kind::Not(inner) => self.truths(module, std::slice::from_ref(inner), "`not`"),
            Kind::And(items) => self.truths(module, items, "`and`"),
            Kind::Or(items) => self.alternatives(module, items),
            Kind::Implies(items) => self.truths(module, items, "`=>`"),
            Kind::Iff(pair) => self.truths(module, &pair[..], "`<=>`"),
            Kind::Size(inner) => self.size(module, inner),
            Kind::Compare(first, links) => self.comparisons(module, first, links),
            Kind::Operate(first, links) => self.operations(module, first, links),
            Kind::Cross(factors) => self.cross(module, factors),
            Kind::Index(pair) => self.index(module, &pair[0], &pair[1]),
            Kind::Call(function, arguments) => self.instance(module, *function, arguments, expr.span),
            Kind::Builtin(builtin, arguments) => self.builtin(module, *builtin, arguments),
            Kind::Game(used, arguments) => self.game(module, &module.uses[*used], arguments),
            Kind::Quantifier(_, binders, body) => {
                self.binders(module, binders);
                self.truths(module, std::slice::from_ref(body), "a quantifier")
            }
            Kind::If(parts) => {
                self.truths(module, &parts[..1], "`if`");
                self.common(module, &parts[1..], "`then` and `else`")
            }
            Kind::Let(pattern, pair) => {
                let value = self.expr(module, &pair[0]);
                self.bind(pattern, &value);
                self.expr(module, &pair[1])
            }
            Kind::Fold(pattern, binders, pair) => {
                self.binders(module, binders);
                self.fold(module, pattern, &pair[0], &pair[1])
            }
            Kind::Comprehension(collection, binders, element) => {
                self.binders(module, binders);
                let element = self.expr(module, element);
                self.collection(*collection, element, expr)
            }
            Kind::Filter(pattern, pair) => {
                let element = self.domain(module, &pair[0]);
                self.bind(pattern, &element);
                self.truths(module, &pair[1..], "the condition of a set");
                self.collection(Collection::Set, element, expr)
            }
        }
    }

    /// The result type of a call to one of the file's functions.
    fn instance(&mut self, module: &Module, function: usize, arguments: &[Expr], call: Span) -> Type {
        let key = (function, self.exprs(module, arguments));
        if let Some(known) = self.instances.results.get(&key) {
            return known.clone();
        }
        if self.instances.results.len() >= MAX_INSTANCES {
            let message = format!("a file may have at most {} function instances", grouped(MAX_INSTANCES));
            return self.exhaust(Code::TooManyInstances, message, call);
        }
        // The entry is made first so that a long chain of calls counts towards the limit on its way in.
        self.instances.results.insert(key.clone(), Type::Never);
        let before = self.diagnostics.len();
        let function = &module.functions[function];
        let result = self.body(module, &function.body, &key.1);
        if self.diagnostics.len() == before + 1
            && self.diagnostics[before].is_error()
            && self.diagnostics[before].labels.len() < 3
        {
            let error = self.diagnostics.remove(before);
            self.diagnostics.push(error.at(call, format!("in this call of `{}`", function.name)));
        }
        self.instances.results.insert(key, result.clone());
        self.note(function.body.expr.span, &result);
        result
    }

    /// The type of a `fold`. A first value such as `[]` gets its element type from `next`, so `next` is typed
    /// repeatedly until the type reaches a fixed point.
    fn fold(&mut self, module: &Module, pattern: &Pattern, first: &Expr, next: &Expr) -> Type {
        let mut current = self.expr(module, first);
        for _ in 0..MAX_FOLD_ROUNDS {
            self.bind(pattern, &current);
            let found = self.expr(module, next);
            match current.join(&found) {
                Some(joined) if joined == current => return current,
                Some(joined) => current = joined,
                None => {
                    return self.disagree(
                        (first, &current),
                        (next, &found),
                        "the first and the next value of a `fold`",
                    );
                }
            }
        }
        let error = Diagnostic::error(Code::TypeMismatch, "the value of this `fold` has another type at each step");
        self.fail(
            error.at(next.span, "this wraps the value once more each time").help("to extend a list, write `L + [x]`"),
        )
    }

    fn binders(&mut self, module: &Module, binders: &Binders) {
        for group in &binders.groups {
            let element = self.domain(module, &group.domain);
            group.patterns.iter().for_each(|pattern| self.bind(pattern, &element));
        }
        self.truths(module, binders.condition.as_slice(), "`where`");
    }

    fn domain(&mut self, module: &Module, domain: &Expr) -> Type {
        let found = self.expr(module, domain);
        self.element_of(domain, &found, "`in`")
    }

    fn bind(&mut self, pattern: &Pattern, value: &Type) {
        match (&pattern.kind, value) {
            (PatternKind::Anything, _) => {}
            (PatternKind::Slot(slot), _) => {
                self.frame[*slot] = value.clone();
                self.note(pattern.span, value);
            }
            (PatternKind::Tuple(parts), Type::Tuple(types)) if parts.len() == types.len() => {
                parts.iter().zip(types.iter()).for_each(|(part, of_type)| self.bind(part, of_type));
            }
            (PatternKind::List(parts), Type::List(element)) => parts.iter().for_each(|part| self.bind(part, element)),
            (PatternKind::Tuple(parts) | PatternKind::List(parts), _) => {
                if *value != Type::Never {
                    self.pattern_mismatch(pattern, value);
                }
                parts.iter().for_each(|part| self.bind(part, &Type::Never));
            }
        }
    }

    /// Records in [`Module::types`] that the code at `span` has the type `found`.
    pub fn note(&mut self, span: Span, found: &Type) {
        let known = self.instances.types.entry(span).or_default();
        if known.len() < MAX_NOTED && *found != Type::Never {
            known.insert(found.clone());
        }
    }

    fn pattern_mismatch(&mut self, pattern: &Pattern, value: &Type) {
        let (code, help) = match (&pattern.kind, value) {
            (PatternKind::Tuple(_), Type::List(_)) => {
                (Code::TupleForList, "a list is matched with square brackets: `[a, b]`")
            }
            (_, Type::Tuple(_)) => {
                (Code::PatternMismatch, "a tuple is matched with parentheses and one name for each part: `(a, b)`")
            }
            (_, Type::State) => (Code::PatternMismatch, "write a single name, and then its parts as in `A.pile`"),
            (_, Type::PileStones) => {
                (Code::PatternMismatch, "for the sizes of the piles, write `let [a, b] = counts(A): …`")
            }
            _ => (Code::PatternMismatch, "write a single name"),
        };
        let message = format!("the pattern `{}` does not fit {}", self.sources.quote(pattern.span), value.describe());
        self.fail(Diagnostic::error(code, message).at(pattern.span, "this pattern").help(help));
    }

    /// The common type of `items`. If they have no common type, an error is reported.
    fn common(&mut self, module: &Module, items: &[Expr], what: &str) -> Type {
        let mut common = Type::Never;
        for (item, found) in items.iter().zip(self.exprs(module, items)) {
            match common.join(&found) {
                Some(joined) => common = joined,
                None => return self.disagree((&items[0], &common), (item, &found), what),
            }
        }
        common
    }

    fn collection(&mut self, collection: Collection, element: Type, expr: &Expr) -> Type {
        match collection {
            Collection::List => Type::list(element),
            Collection::Set if self.require_order(expr, &element) => Type::set(element),
            Collection::Set => Type::Never,
        }
    }

    /// Reports that a limit was reached, unless an earlier limit has been reported.
    fn exhaust(&mut self, code: Code, message: String, span: Span) -> Type {
        if !std::mem::replace(&mut self.instances.exhausted, true) {
            let help =
                "use fewer nested folds and fewer functions; a function is typed again for each new type of argument";
            self.fail(Diagnostic::error(code, message).at(span, "this goes past the limit").help(help));
        }
        Type::Never
    }

    pub fn fail(&mut self, error: Diagnostic) -> Type {
        self.diagnostics.push(error);
        Type::Never
    }
}
