//! The literal evaluator: a direct walk of the checked tree, left to right.

use std::sync::Arc;

use smallvec::SmallVec;

use super::set::SetBuilder;
use super::{Meter, Position, Scheme, Set, Value, ops};
use crate::base::budget::with_stack;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::counted;
use crate::check::tree::{Binders, Body, Collection, Expr, Group, Kind, Op, Pattern, PatternKind, Quantifier};
use crate::check::{Builtin, Query};

/// The steps charged for one operation: one for the operation itself, and about two for fetching its operands.
const STEPS_PER_OPERATION: u64 = 3;

/// Answers the questions that claims ask about solved games.
pub trait Oracle {
    /// `game` is `None` for the game whose file is being evaluated.
    fn ask(&mut self, game: Option<&Arc<Scheme>>, query: Query, position: &Position) -> Result<Answer>;
}

pub enum Answer {
    Value(Value),
    Positions(Vec<Position>),
}

pub struct Evaluator<'a> {
    pub scheme: &'a Scheme,
    pub meter: Meter<'a>,
    pub(super) oracle: Option<&'a mut dyn Oracle>,
    /// Whether a variable that ranges over `subsets(…)` gets the subsets one at a time. The set of all of them is then
    /// never built, so the limit on collections does not apply.
    pub walks_subsets: bool,
    /// The frames of the calls in progress; the innermost starts at `base`.
    stack: Vec<Value>,
    base: usize,
}

/// Called for each binding of some variables. It returns whether to go on.
type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Evaluator<'a>) -> Result<bool>;

impl<'a> Evaluator<'a> {
    pub fn new(scheme: &'a Scheme, meter: Meter<'a>) -> Self {
        Self { scheme, meter, oracle: None, walks_subsets: false, stack: Vec::new(), base: 0 }
    }

    /// An evaluator for claims.
    pub fn with_oracle(scheme: &'a Scheme, meter: Meter<'a>, oracle: &'a mut dyn Oracle) -> Self {
        Self { oracle: Some(oracle), ..Self::new(scheme, meter) }
    }

    /// Evaluates a body. Arguments beyond its parameters are ignored.
    pub fn call(&mut self, body: &Body, arguments: &[Value]) -> Result<Value> {
        self.inside(body, arguments, |this| this.eval(&body.expr))
    }

    /// Evaluates a subexpression of a body that has `slots` slots. `free` has the slot and the value of each free
    /// variable.
    pub fn fragment(
        &mut self,
        expr: &Expr,
        slots: usize,
        free: impl IntoIterator<Item = (usize, Value)>,
    ) -> Result<Value> {
        self.in_frame(slots, |this| {
            free.into_iter().for_each(|(slot, value)| this.stack[this.base + slot] = value);
            this.eval(expr)
        })
    }

    /// Runs `work` in a frame in which the parameters of `body` are bound.
    pub fn inside<T>(
        &mut self,
        body: &Body,
        arguments: &[Value],
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.in_frame(body.slots, |this| {
            body.parameters.iter().zip(arguments).try_for_each(|(pattern, value)| this.bind(pattern, value.clone()))?;
            work(this)
        })
    }

    fn in_frame<T>(&mut self, slots: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.base, self.stack.len());
        self.stack.resize(self.base + slots, Value::Int(0));
        let result = work(self);
        self.stack.truncate(self.base);
        self.base = outer;
        result
    }

    pub(super) fn local(&self, slot: usize) -> &Value {
        &self.stack[self.base + slot]
    }

    #[inline]
    pub fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match expr.kind {
            Kind::Int(value) => Ok(Value::Int(value)),
            Kind::Local(slot) => Ok(self.local(slot).clone()),
            _ => with_stack(|| self.compound(expr)).map_err(|error| error.or_at(expr.span, "while evaluating this")),
        }
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Result<bool> {
        Ok(self.eval(expr)?.bool())
    }

    pub(super) fn all<C: FromIterator<Value>>(&mut self, exprs: &[Expr]) -> Result<C> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn compound(&mut self, expr: &Expr) -> Result<Value> {
        self.meter.charge(STEPS_PER_OPERATION)?;
        let scheme = self.scheme;
        Ok(match &expr.kind {
            Kind::Invalid | Kind::Int(_) | Kind::Local(_) => unreachable!("checked, and not a leaf"),
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Text(text) => Value::Text(text.clone()),
            Kind::Part(base, part) => self.eval(base)?.part(*part).clone(),
            Kind::Record(record) => Value::record(&record.names, self.all(&record.values)?),
            Kind::Constant(index) => scheme.constants[*index].clone()?,
            Kind::Tuple(items) => Value::Tuple(self.all(items)?),
            Kind::Literal(Collection::List, items) => Value::List(self.all(items)?),
            Kind::Literal(Collection::Set, items) => Value::Set(Set::new(self.all(items)?)),
            Kind::Negate(inner) => ops::operate(Op::Subtract, &Value::Int(0), &self.eval(inner)?, &mut self.meter)?,
            Kind::Not(inner) => Value::Bool(!self.truth(inner)?),
            Kind::Size(inner) => Value::Int(ops::size(&self.eval(inner)?)?),
            Kind::And(items) => Value::Bool(!self.any_is(false, items)?),
            Kind::Or(items) => Value::Bool(self.any_is(true, items)?),
            Kind::Implies(items) => {
                let (conclusion, premises) = items.split_last().expect("`=>` has operands");
                Value::Bool(self.any_is(false, premises)? || self.truth(conclusion)?)
            }
            Kind::Iff(pair) => Value::Bool(self.truth(&pair[0])? == self.truth(&pair[1])?),
            Kind::Compare(first, links) => {
                let mut left = self.eval(first)?;
                for (operator, operand) in links {
                    let right = self.eval(operand)?;
                    if !ops::compare(operator.op, &left, &right, &mut self.meter)? {
                        return Ok(Value::Bool(false));
                    }
                    left = right;
                }
                Value::Bool(true)
            }
            Kind::Operate(first, links) => links.iter().try_fold(self.eval(first)?, |left, (operator, operand)| {
                let right = self.eval(operand)?;
                ops::operate(operator.op, &left, &right, &mut self.meter)
                    .map_err(|error| error.or_at(first.span.to(operand.span), "while evaluating this"))
            })?,
            Kind::Power(items) => {
                let mut tower = self.all::<Vec<_>>(items)?.into_iter().rev().map(|item| item.int());
                let top = tower.next().expect("`^` has operands");
                Value::Int(tower.try_fold(top, |exponent, base| ops::arithmetic(Op::Power, base, exponent))?)
            }
            Kind::Cross(factors) => {
                let factors: Vec<Set> =
                    self.all::<Vec<_>>(factors)?.iter().map(|factor| factor.set().clone()).collect();
                Value::Set(Set::product(&factors, &mut self.meter)?)
            }
            Kind::Index(pair) => ops::index(&self.eval(&pair[0])?, self.eval(&pair[1])?.int(), scheme.piles().len())?,
            Kind::Call(function, arguments) => {
                let arguments: SmallVec<[Value; 4]> = self.all(arguments)?;
                self.call(&scheme.module.functions[*function].body, &arguments)?
            }
            Kind::Builtin(builtin, arguments) => {
                let arguments: SmallVec<[Value; 4]> = self.all(arguments)?;
                self.builtin(*builtin, &arguments)?
            }
            Kind::Game(used, arguments) => {
                let values =
                    arguments.iter().map(|(param, value)| Ok((*param, self.eval(value)?))).collect::<Result<_>>()?;
                let game = scheme.call_game(*used, values, &mut self.meter);
                Value::Game(game.map_err(|error| {
                    if error.span().is_some() { error.at(expr.span, "in this call") } else { error }
                })?)
            }
            Kind::Quantifier(quantifier, binders, body) => {
                let all = *quantifier == Quantifier::Forall;
                Value::Bool(self.each(binders, &mut |this| Ok(this.truth(body)? == all))? == all)
            }
            Kind::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.eval(&parts[branch])?
            }
            Kind::Let(pattern, pair) => {
                let value = self.eval(&pair[0])?;
                self.bind(pattern, value)?;
                self.eval(&pair[1])?
            }
            Kind::Fold(pattern, binders, pair) => {
                let mut current = self.eval(&pair[0])?;
                self.each(binders, &mut |this| {
                    this.bind(pattern, current.clone())?;
                    current = this.eval(&pair[1])?;
                    Ok(true)
                })?;
                current
            }
            Kind::Comprehension(collection, binders, element) => self.comprehension(*collection, binders, element)?,
            Kind::Filter(pattern, pair) => {
                let mut kept = SetBuilder::default();
                let domain = self.eval(&pair[0])?;
                self.meter.require_steps(domain.len())?;
                for item in domain.elements() {
                    self.meter.charge(1)?;
                    self.bind(pattern, item.clone())?;
                    if self.truth(&pair[1])? {
                        kept.insert(item, &mut self.meter)?;
                    }
                }
                Value::Set(kept.finish(&mut self.meter)?)
            }
        })
    }

    /// Whether some item has the value `wanted`. It stops at the first.
    fn any_is(&mut self, wanted: bool, items: &[Expr]) -> Result<bool> {
        for item in items {
            if self.truth(item)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn comprehension(&mut self, collection: Collection, binders: &Binders, element: &Expr) -> Result<Value> {
        let mut list = Vec::new();
        let mut set = SetBuilder::default();
        self.each(binders, &mut |this| {
            let item = this.eval(element)?;
            match collection {
                Collection::List => this.meter.push(&mut list, item)?,
                Collection::Set => set.insert(item, &mut this.meter)?,
            }
            Ok(true)
        })?;
        Ok(match collection {
            Collection::List => Value::List(list.into()),
            Collection::Set => Value::Set(set.finish(&mut self.meter)?),
        })
    }

    /// Visits each binding that passes the `where`, with the last variable changing fastest. Returns whether every
    /// binding was visited. If not, the variables keep the values at which `visit` stopped.
    pub fn each(&mut self, binders: &Binders, visit: Visit<'_, 'a>) -> Result<bool> {
        self.each_group(&binders.groups, &mut |this| match &binders.condition {
            Some(condition) if !this.truth(condition)? => Ok(true),
            _ => visit(this),
        })
    }

    fn each_group(&mut self, groups: &[Group], visit: Visit<'_, 'a>) -> Result<bool> {
        let Some((group, later)) = groups.split_first() else { return visit(self) };
        if let (true, [pattern], Kind::Builtin(Builtin::Subsets, arguments)) =
            (self.walks_subsets, &group.patterns[..], &group.domain.kind)
        {
            let arguments: Vec<Value> = self.all(arguments)?;
            let size = arguments.get(1).map(|size| u128::try_from(size.int()));
            if let (Value::Set(set), Ok(size)) = (&arguments[0], size.transpose()) {
                return set.each_subset(size, &mut |subset| {
                    self.meter.charge(STEPS_PER_OPERATION)?;
                    self.bind(pattern, subset)?;
                    self.each_group(later, visit)
                });
            }
        }
        let domain = self.eval(&group.domain)?;
        self.each_variable(&group.patterns, &domain, later, visit)
    }

    fn each_variable(
        &mut self,
        patterns: &[Pattern],
        domain: &Value,
        later: &[Group],
        visit: Visit<'_, 'a>,
    ) -> Result<bool> {
        let Some((pattern, rest)) = patterns.split_first() else { return self.each_group(later, visit) };
        with_stack(|| {
            let innermost = rest.is_empty() && later.is_empty();
            for item in domain.elements() {
                self.meter.charge(STEPS_PER_OPERATION)?;
                self.bind(pattern, item)?;
                if !(if innermost { visit(self) } else { self.each_variable(rest, domain, later, visit) })? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    #[inline]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Result<()> {
        match &pattern.kind {
            PatternKind::Anything => {}
            PatternKind::Slot(slot) => self.stack[self.base + slot] = value,
            PatternKind::Tuple(parts) | PatternKind::List(parts) => {
                if value.len() != parts.len() as u128 {
                    let message = format!(
                        "the list {} does not fit a pattern of {}",
                        self.scheme.brief(&value),
                        counted(parts.len(), "part")
                    );
                    return Err(Diagnostic::error(Code::PatternLength, message)
                        .at(pattern.span, "this pattern")
                        .help("test the length first, as in `|H| = 2 and let [a, b] = H: …`"));
                }
                parts.iter().zip(value.elements()).try_for_each(|(part, item)| self.bind(part, item))?;
            }
        }
        Ok(())
    }
}
