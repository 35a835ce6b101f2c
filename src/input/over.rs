//! The values that `--over` gives to a game's parameters, one binding after another.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Reader, Setup};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Span;
use crate::check::tree::{Body, Collection, Expr, Global, Kind, Module};
use crate::check::{Builtin, Setting, Type};
use crate::eval::{Evaluator, Meter, Replacement, Scheme, Value};
use crate::syntax::{self, ast};

/// The checked text of `--over`. It is read before the other flags, because they may use its variables.
pub struct Binding {
    /// The parameters that `--over` binds, by their indices among the constants, in binder order.
    params: Vec<(usize, Span)>,
    /// The other variables, unless they have the name of one of the file's declarations.
    variables: Vec<(String, Span)>,
    /// A list comprehension with one tuple for each binding: the parameters, then the variables. The list is iterated
    /// over, and never built.
    list: Body,
    types: Vec<Type>,
}

pub struct Over {
    binding: Binding,
    /// The name and the index in the tuple of each value that gets a column: every parameter, and each variable that
    /// another flag uses.
    shown: Vec<(String, usize)>,
    /// The game in which the sets of `--over` are evaluated.
    scheme: Scheme,
}

impl Reader<'_> {
    /// Parses and checks the text of `--over`. A variable that is not a parameter may be used by later binders, as `k`
    /// is in `k in 1..9, sizes in {[k, k]}`, and by every expression that this reader reads afterwards.
    pub fn binding(&mut self, module: &Module, text: &str) -> Option<Binding> {
        let file = self.sources.add("--over", text);
        let binders =
            syntax::parse_binders(self.sources, file).map_err(|errors| self.diagnostics.extend(errors)).ok()?;
        let mut all = IndexMap::new();
        binders.groups.iter().flat_map(|group| &group.patterns).for_each(|pattern| names(pattern, &mut all));
        let params: Vec<(usize, Span)> =
            all.iter().filter_map(|(name, &span)| Some((module.param_named(name).ok()?, span))).collect();
        let variables: Vec<(String, Span)> = all
            .into_iter()
            .filter(|(name, _)| !module.names.contains_key(name) && name != "A" && name != "_")
            .collect();
        let span = self.sources.whole(file);
        let named =
            params.iter().map(|&(param, span)| (module.constants[param].name.clone(), span)).chain(variables.clone());
        let items = named.map(|(name, span)| ast::Expr { kind: ast::ExprKind::Name(name), span });
        let tuple = ast::Expr { kind: ast::ExprKind::Tuple(items.collect()), span };
        let list = ast::Expr { kind: ast::ExprKind::Comprehension(Collection::List, Box::new(tuple), binders), span };
        let before = self.diagnostics.len();
        let (list, of_type) = self.check(module, &list, Setting::Constant)?;
        let found = self.diagnostics.split_off(before);
        self.diagnostics.extend(found.into_iter().filter(|found| found.code != Code::UnusedName));
        let Some(Type::Tuple(types)) = of_type.element() else { unreachable!("it is a list of tuples") };
        self.offer(variables.iter().map(|(name, _)| name.clone()).zip(types[params.len()..].iter().cloned()).collect());
        Some(Binding { params, variables, list, types: types.to_vec() })
    }

    /// Checks `binding` against the other flags, which must have been read, and prepares to iterate over it.
    pub(super) fn over(&mut self, setup: &Setup, binding: Binding) -> Option<Over> {
        let Binding { params, variables, list, types } = &binding;
        let module = &setup.module;
        let all =
            params.iter().map(|&(param, span)| (module.constants[param].name.clone(), span)).chain(variables.clone());
        let is_shown = params.iter().map(|_| true).chain(self.is_used.iter().copied());
        let mut shown: Vec<_> =
            all.enumerate().zip(is_shown).filter_map(|(own, is_shown)| is_shown.then_some(own)).collect();
        shown.sort_by_key(|(_, (_, span))| *span);
        let mut errors =
            self.unused_variables(setup, &list.expr, &Vec::from_iter(shown.iter().map(|(_, (_, span))| *span)));
        errors.extend(
            params.iter().zip(types).filter_map(|(&(param, span), found)| parameter_error(setup, param, span, found)),
        );
        let varies = |replaced: &&(usize, Replacement)| matches!(&replaced.1, Replacement::Expression(body, _) if (0..variables.len()).any(|at| body.reads_parameter(at)));
        let (varying, fixed): (Vec<_>, Vec<_>) = setup.replacements.iter().partition(varies);
        errors.extend(stale_names(
            setup,
            &list.expr,
            params,
            &Vec::from_iter(varying.iter().map(|replaced| replaced.0)),
        ));
        if !errors.is_empty() {
            self.diagnostics.extend(errors);
            return None;
        }
        // Bind the game only if the sets refer to the file, since the defaults and `-p` together may not make a valid
        // game.
        let scheme = if list.expr.walk().any(needs_the_file) {
            Scheme::bind(module.clone(), &Vec::from_iter(fixed.into_iter().cloned()), self.budget)
                .map_err(|errors| self.diagnostics.extend(errors))
                .ok()?
        } else {
            Scheme::unbound(module.clone())
        };
        Some(Over { shown: shown.into_iter().map(|(at, (name, _))| (name, at)).collect(), binding, scheme })
    }

    /// The errors for the variables that nothing reads, which are most likely misspelt parameters.
    fn unused_variables(&self, setup: &Setup, list: &Expr, shown: &[Span]) -> Vec<Diagnostic> {
        let Kind::Comprehension(_, binders, _) = &list.kind else { unreachable!("it was built as one") };
        let binds_nothing = shown.is_empty();
        let sets = || binders.groups.iter().map(|group| &group.domain).chain(&binders.condition).flat_map(Expr::walk);
        let is_read = |slot| sets().any(|expr| matches!(expr.kind, Kind::Local(read) if read == slot));
        let variables = binders.groups.iter().flat_map(|group| &group.patterns).flat_map(|pattern| pattern.variables());
        let unused = variables.filter(|&(slot, span)| binds_nothing || !is_read(slot) && !shown.contains(&span)).map(
            |(_, span)| {
                let name = self.sources.text(span);
                let twice = Diagnostic::error(Code::BadParameter, format!("`{name}` is given values twice"));
                let error = setup.module.param_named(name).err().unwrap_or(twice.help("give each parameter one set"));
                error.at(span, "nothing uses this")
            },
        );
        let mut errors: Vec<Diagnostic> = unused.collect();
        if binds_nothing && errors.is_empty() {
            let error = Diagnostic::error(Code::BadParameter, "`--over` names no parameter");
            errors.push(error.at(list.span, "no name here").help("write one with its values, as in `n in 1..10`"));
        }
        errors
    }
}

impl Over {
    /// Visits each binding, the last variable fastest, for as long as `visit` says to go on.
    pub fn each(&self, budget: &Budget, visit: &mut dyn FnMut(&[Value]) -> bool) -> Result<()> {
        let list = &self.binding.list;
        let Kind::Comprehension(_, binders, tuple) = &list.expr.kind else { unreachable!("it was built as one") };
        let walked = Evaluator::new(&self.scheme, Meter::unlimited(budget)).inside(list, &[], |evaluator| {
            evaluator.walks_subsets = true;
            evaluator.each(binders, &mut |evaluator| Ok(visit(&evaluator.eval(tuple)?.elements().collect::<Vec<_>>())))
        });
        walked.map(drop)
    }

    /// The indices of the parameters among the constants. A binding has the values of these parameters first, and then
    /// the values of the other variables.
    pub fn params(&self) -> impl ExactSizeIterator<Item = usize> {
        self.binding.params.iter().map(|param| param.0)
    }

    /// The names that tell rows apart.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.shown.iter().map(|(name, _)| name.as_str())
    }

    /// The values in a binding that go with [`Over::names`].
    pub fn shown<'v>(&self, values: &'v [Value]) -> impl Iterator<Item = &'v Value> {
        self.shown.iter().map(|&(_, at)| &values[at])
    }

    /// The scheme to which the values belong.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }
}

fn names(pattern: &ast::Pattern, found: &mut IndexMap<String, Span>) {
    match &pattern.kind {
        ast::PatternKind::Name(name) => drop(found.insert(name.clone(), pattern.span)),
        ast::PatternKind::Tuple(parts) | ast::PatternKind::List(parts) => {
            parts.iter().for_each(|part| names(part, found))
        }
    }
}

/// The error if `--over` cannot give this parameter values of the type `found`, or `None` if it can.
fn parameter_error(setup: &Setup, param: usize, span: Span, found: &Type) -> Option<Diagnostic> {
    let name = &setup.module.constants[param].name;
    let wanted = &setup.module.constants[param].of_type;
    if setup.replacements.iter().any(|replaced| replaced.0 == param) {
        let error = Diagnostic::error(Code::BadParameter, format!("`{name}` is given by both `-p` and `--over`"));
        return Some(error.at(span, "also set by `-p`").help("leave out one of the two"));
    }
    if wanted.holds(&Type::PileStones) || wanted.holds(&Type::Position) {
        let error = Diagnostic::error(
            Code::ParameterType,
            format!("`{name}` is a part of the board, which each row lays anew"),
        );
        return Some(error.at(span, wanted.describe()).help("make the parameter a list of sizes"));
    }
    (!found.fits(wanted)).then(|| {
        let message = format!("`{name}` must be {}, but here it is {}", wanted.describe(), found.describe());
        Diagnostic::error(Code::ParameterType, message)
            .at(span, found.describe())
            .help("build the values with a comprehension, as in `sizes in [[k, k + 1] for k in 1..5]`")
    })
}

/// The errors for names in `--over` whose definitions depend on a parameter that varies. The file's constants are
/// evaluated only once for `--over`, so such a name would keep its old value. `varying` lists the parameters whose `-p`
/// uses a variable.
fn stale_names(setup: &Setup, list: &Expr, params: &[(usize, Span)], varying: &[usize]) -> Vec<Diagnostic> {
    let module = &setup.module;
    // A declaration sees only earlier ones, so one pass in file order finds all that depend on a varying parameter.
    let mut followed = HashMap::new();
    let names = |expr: &Expr, followed: &HashMap<Global, usize>| match expr.kind {
        Kind::Constant(index) => followed.get(&Global::Constant(index)).copied(),
        Kind::Call(index, _) => followed.get(&Global::Function(index)).copied(),
        _ => None,
    };
    let follows = |expr: &Expr, followed: &HashMap<Global, usize>| match (&expr.kind, &module.adjacent, module.board) {
        (Kind::Builtin(builtin, _), Some(clause), Some((_, x))) if builtin.needs_adjacent() => followed
            .get(&Global::Constant(x))
            .copied()
            .or_else(|| clause.body.expr.walk().find_map(|expr| names(expr, followed))),
        _ => names(expr, followed),
    };
    for &(global, _) in module.names.values() {
        let body = match global {
            Global::Constant(index) if params.iter().any(|param| param.0 == index) || varying.contains(&index) => {
                // In `--over` a swept parameter stands for its default, which may follow another parameter.
                let mut default = module.constants[index].body.expr.walk().filter(|_| !varying.contains(&index));
                let param = default.find_map(|expr| follows(expr, &followed));
                followed.insert(global, param.unwrap_or(index));
                continue;
            }
            Global::Constant(index) => match setup.replacements.iter().find(|replaced| replaced.0 == index) {
                Some((_, Replacement::Value(_))) => continue,
                Some((_, Replacement::Expression(body, _))) => &**body,
                None => &module.constants[index].body,
            },
            Global::Function(index) => &module.functions[index].body,
            Global::Game(_) => continue,
        };
        let param = body.expr.walk().find_map(|expr| follows(expr, &followed));
        followed.extend(param.map(|param| (global, param)));
    }
    let stale = list.walk().filter_map(|expr| {
        let is_default =
            |param: usize| matches!(expr.kind, Kind::Constant(own) if own == param) && !varying.contains(&param);
        let param = follows(expr, &followed).filter(|&param| !is_default(param))?;
        let name = &module.constants[param].name;
        let error = Diagnostic::error(
            Code::StaleName,
            format!("this depends on `{name}`, but in `--over` it would not follow its values"),
        );
        Some(
            error
                .at(expr.span, format!("defined from `{name}`"))
                .help(format!("write it out here, in terms of `{name}`")),
        )
    });
    stale.collect()
}

/// Whether this node needs the file's constants, functions or board.
fn needs_the_file(expr: &Expr) -> bool {
    match expr.kind {
        Kind::Constant(_) | Kind::Call(..) => true,
        Kind::Builtin(builtin, _) => builtin == Builtin::Counts || builtin.needs_adjacent(),
        _ => false,
    }
}
