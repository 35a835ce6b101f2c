//! Evaluates a checked expression on symbols, turning it into terms.
//!
//! Functions are inlined, constants folded and small quantifiers unrolled. Beside each value comes a
//! *fault*: a condition that holds wherever the literal evaluator may raise an error. Where the fault
//! does not hold, the value is the literal one. What has no symbolic form stays opaque, and goes to
//! the literal evaluator when its inputs are known, so lowering is correct for every expression.

mod adjacency;
mod binders;
mod builtins;
mod choice;
mod collections;
mod compare;
mod edits;
pub mod formula;
mod guarded;
mod memo;
mod opaque;
mod piles;
mod positions;
mod symbol;

use std::rc::Rc;

use super::term::{Function, Map, Node, Term, Terms, Var, magnitude};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::tuning::Tuning;
use crate::check::Query;
use crate::check::tree::{Body, Collection, Expr, Kind, Op, Pattern, PatternKind};
use crate::eval::{Evaluator, Meter, Scheme, Value, ops};

use edits::Agreement;
pub use guarded::Guarded;
use memo::Memo;
pub use opaque::{Recipe, Template};
pub use symbol::Symbol;
use symbol::{Items, Part, Sort};

/// Evaluation steps for the constant parts of one rule.
const CONSTANT_STEPS: u64 = 200_000_000;

/// A product of a few factors that are no larger than this cannot overflow.
const LARGE_FACTOR: i64 = 1 << 10;
/// Of the conditions on the way to a product, so many are asked for bounds.
const MAX_CONSULTED: usize = 16;

/// Why an expression has no symbol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    /// It has no symbolic form.
    Stuck,
    /// Evaluating it is always an error.
    Fails,
    /// Its form is larger than was allowed.
    TooBig,
}

type SetPair = (*const Items, Option<*const Items>);
type Lowered<T = Symbol> = Result<T, Halt>;

/// What the terms are made for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Evaluation,
    /// They are only simplified, to see whether a condition is false. An opaque value need only show what it depends
    /// on. It stands for any value, so a condition that is false with it is false whether or not it fails.
    Refutation,
    /// The same, and every part that may fail is made opaque.
    RefutationPastFaults,
    /// They show what the equations alone leave of B.
    Equations,
}

pub struct Lowering<'a> {
    pub terms: Terms,
    pub recipes: Vec<Recipe>,
    /// A quantifier over at most this many elements is unrolled.
    pub unroll: usize,
    pub tuning: Tuning,
    /// Lowering halts when [`Terms::work`] passes this.
    pub work_limit: u64,
    /// For a claim: the position, and the terms for what may be asked of it. Nothing may then be opaque.
    pub subject: Option<(Symbol, Vec<(Query, Symbol)>)>,
    pub scheme: &'a Scheme,
    purpose: Purpose,
    /// Some part fails whenever it is evaluated, as `10 ^ 20` does.
    has_sure_error: bool,
    /// For [`Purpose::Equations`], the variables that stand for the inequalities.
    forgotten: Vec<Var>,
    evaluator: Evaluator<'a>,
    frame: Vec<Symbol>,
    /// The faults of what has been evaluated since the last condition that might have stopped evaluation.
    faults: Vec<Term>,
    /// The conditions that must have held for evaluation to come here.
    passed: Vec<Term>,
    memo: Memo,
    /// By the addresses of two sets, which the entry keeps alive.
    agreements: Map<SetPair, ([Rc<Items>; 2], Option<Agreement>)>,
    value_ids: std::collections::BTreeMap<(Term, Value), u32>,
}

impl<'a> Lowering<'a> {
    pub fn new(scheme: &'a Scheme, terms: Terms, tuning: Tuning, budget: &'a Budget) -> Self {
        Self {
            terms,
            recipes: Vec::new(),
            unroll: 0,
            tuning,
            work_limit: u64::MAX,
            subject: None,
            purpose: Purpose::Evaluation,
            has_sure_error: false,
            forgotten: Vec::new(),
            scheme,
            evaluator: Evaluator::new(scheme, Meter::new(budget, CONSTANT_STEPS)),
            frame: Vec::new(),
            faults: Vec::new(),
            passed: Vec::new(),
            memo: Memo::default(),
            agreements: Map::default(),
            value_ids: Default::default(),
        }
    }

    /// Lowers a clause that is true or false.
    pub fn condition(&mut self, body: &'a Body, arguments: &[Symbol]) -> Lowered<Guarded> {
        self.checked(|this| this.guarded(|this| this.call(body, arguments).and_then(|result| this.truth(&result))))
    }

    /// The condition that the measure `body` is smaller for `after` than for `before`, whose own
    /// measure is known to have no fault.
    pub fn descends(&mut self, body: &'a Body, before: &Symbol, after: &Symbol) -> Lowered<Guarded> {
        self.checked(|this| {
            let high = this.isolated(|this| this.call(body, std::slice::from_ref(before)))?.0;
            this.guarded(|this| {
                let low = this.call(body, std::slice::from_ref(after))?;
                this.precedes(&low, &high.ok_or(Halt::Fails)?)
            })
        })
    }

    /// Lowers a clause so that only its equations say anything of B. It also gives the variables that stand for the rest.
    pub fn equations(&mut self, body: &'a Body, arguments: &[Symbol]) -> Option<(Guarded, Vec<Var>)> {
        self.purpose = Purpose::Equations;
        let lowered = formula::attempt(self, |this| this.condition(body, arguments));
        self.purpose = Purpose::Evaluation;
        Some((lowered?, std::mem::take(&mut self.forgotten)))
    }

    /// The condition that the number after `into` is at least `count`. If `literally`, that number is left opaque.
    pub fn allows_heaps(&mut self, into: &'a Body, heap: &Symbol, count: &Symbol, literally: bool) -> Lowered<Guarded> {
        let heap = std::slice::from_ref(heap);
        self.checked(|this| {
            this.guarded(|this| {
                let most = if literally { this.opaque_call(into.clone(), heap) } else { this.call(into, heap) }?;
                let (count, most) = this.compared(count, &most)?;
                this.require_natural(most);
                Ok(this.terms.at_most(count, most))
            })
        })
    }

    /// Runs `work`, and is stuck if a term overflowed in it.
    fn checked<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let (result, fits) = Terms::watching(self, |this| &mut this.terms, work);
        if fits || matches!(result, Err(Halt::TooBig)) { result } else { Err(Halt::Stuck) }
    }

    /// Runs `work` for something that is evaluated only on some condition, and gives its fault apart.
    /// There is no result if it always fails.
    fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Option<T>, Term)> {
        let outer = self.faults.len();
        let result = work(self);
        let faults = self.faults.split_off(outer);
        match result {
            Ok(result) => Ok((Some(result), self.terms.or(faults))),
            Err(Halt::Fails) => {
                self.has_sure_error = true;
                Ok((None, Term::TRUE))
            }
            Err(halt) => Err(halt),
        }
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Lowered<Term>) -> Lowered<Guarded> {
        let (holds, fault) = self.isolated(work)?;
        Ok(Guarded::new(holds.unwrap_or(Term::FALSE), fault))
    }

    fn fault(&mut self, condition: Term) {
        self.has_sure_error |= condition == Term::TRUE;
        if condition != Term::FALSE {
            self.faults.push(condition);
        }
    }

    fn spend(&mut self, work: usize) -> Lowered<()> {
        self.terms.work += work as u64;
        let out_of_room =
            self.terms.work > self.work_limit || self.evaluator.meter.budget.reserve(self.terms.bytes()).is_err();
        if out_of_room { Err(Halt::TooBig) } else { Ok(()) }
    }

    fn call(&mut self, body: &'a Body, arguments: &[Symbol]) -> Lowered {
        self.or_opaque(
            |this| {
                let outer = std::mem::replace(&mut this.frame, vec![Symbol::Const(Value::Int(0)); body.slots]);
                let now = this.memo.tick();
                let outer_times = std::mem::replace(&mut this.memo.bound_at, vec![now; body.slots]);
                let bound =
                    body.parameters.iter().zip(arguments).try_for_each(|(pattern, value)| this.bind(pattern, value));
                let result = bound.and_then(|()| this.lower(&body.expr));
                this.frame = outer;
                this.memo.bound_at = outer_times;
                result
            },
            |this| this.opaque_call(body.clone(), arguments),
        )
    }

    fn lower(&mut self, expr: &'a Expr) -> Lowered {
        self.spend(1)?;
        if let Kind::Local(slot) = expr.kind {
            return Ok(self.frame[slot].clone());
        }
        self.remembered(expr, |this, free| this.lower_anew(expr, free))
    }

    fn lower_anew(&mut self, expr: &'a Expr, free: &[usize]) -> Lowered {
        let known =
            free.iter().map(|&slot| Some((slot, self.frame[slot].as_constant()?.clone()))).collect::<Option<Vec<_>>>();
        let result = self.or_opaque(
            |this| match known {
                Some(known) => constant(this.evaluator.fragment(expr, this.frame.len(), known)),
                None => with_stack(|| this.compound(expr)),
            },
            |this| this.opaque_part(expr, free),
        )?;
        if let Symbol::Bool(condition) = result {
            self.terms.spans.entry(condition).or_insert(expr.span);
        }
        Ok(result)
    }

    /// Tries `symbolic`. If that is stuck, forgets its faults and goes on with `opaque`.
    fn or_opaque(
        &mut self,
        symbolic: impl FnOnce(&mut Self) -> Lowered,
        opaque: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        let outer = self.faults.len();
        let result = self.checked(symbolic);
        let may_fail = matches!(result, Err(Halt::Fails)) || result.is_ok() && self.faults.len() > outer;
        let is_stuck = matches!(result, Err(Halt::Stuck)) && self.subject.is_none();
        if is_stuck || may_fail && self.purpose == Purpose::RefutationPastFaults {
            self.faults.truncate(outer);
            return self.checked(opaque);
        }
        result
    }

    fn all(&mut self, exprs: &'a [Expr]) -> Lowered<Vec<Symbol>> {
        exprs.iter().map(|expr| self.lower(expr)).collect()
    }

    fn lower_truth(&mut self, expr: &'a Expr) -> Lowered<Term> {
        let symbol = self.lower(expr)?;
        self.truth(&symbol)
    }

    fn compound(&mut self, expr: &'a Expr) -> Lowered {
        let condition = match &expr.kind {
            Kind::Not(inner) => self.lower_truth(inner).map(|inner| self.terms.not(inner))?,
            Kind::And(items) => self.until_one_is(items.iter().map(|item| (item, false)))?,
            Kind::Or(items) => {
                self.until_one_is(items.iter().map(|item| (item, true))).map(|none| self.terms.not(none))?
            }
            Kind::Implies(items) => {
                let stops = items.iter().enumerate().map(|(at, item)| (item, at + 1 == items.len()));
                self.until_one_is(stops).map(|none| self.terms.not(none))?
            }
            Kind::Iff(pair) => {
                let a = self.lower_truth(&pair[0])?;
                let b = self.lower_truth(&pair[1])?;
                self.terms.iff(a, b)
            }
            Kind::Compare(first, links) => self.comparisons(first, links)?,
            Kind::Quantifier(quantifier, binders, body) => self.quantifier(*quantifier, binders, body)?,
            _ => return self.value(expr),
        };
        Ok(Symbol::of_truth(condition))
    }

    fn value(&mut self, expr: &'a Expr) -> Lowered {
        let scheme = self.scheme;
        match &expr.kind {
            Kind::Part(base, part) => Ok(self.lower(base)?.fields()?.swap_remove(*part)),
            Kind::Record(record) => Ok(Symbol::Record(record.names.clone(), self.all(&record.values)?.into())),
            Kind::Tuple(items) => self.all(items).map(Symbol::tuple),
            Kind::Literal(collection, items) => {
                let parts = self.all(items)?.into_iter().map(Part::sure).collect();
                Ok(if *collection == Collection::List { Symbol::list(parts, true) } else { self.set(parts) })
            }
            Kind::Negate(inner) => {
                self.lower(inner).and_then(|inner| self.operate(Op::Subtract, &Symbol::Const(Value::Int(0)), &inner))
            }
            Kind::Size(inner) => {
                match self.lower(inner)? {
                    // It may be a huge range or number, so its size stays opaque too.
                    Symbol::Opaque(_) => Err(Halt::Stuck),
                    inner => self.size(&inner).map(|size| self.number_symbol(size)),
                }
            }
            Kind::Operate(first, links) => links.iter().try_fold(self.lower(first)?, |left, (operator, operand)| {
                self.lower(operand).and_then(|right| self.operate(operator.op, &left, &right))
            }),
            Kind::Power(items) => {
                let mut tower = self.all(items)?.into_iter().rev();
                let top = tower.next().expect("`^` has operands");
                tower.try_fold(top, |exponent, base| self.operate(Op::Power, &base, &exponent))
            }
            Kind::Cross(factors) => self.all(factors).and_then(|factors| self.cross(&factors)),
            Kind::Index(pair) => self.all(&pair[..]).and_then(|pair| self.index(&pair[0], &pair[1])),
            Kind::Call(function, arguments) => {
                self.all(arguments).and_then(|all| self.call(&scheme.module.functions[*function].body, &all))
            }
            Kind::Builtin(builtin, arguments) => self.all(arguments).and_then(|all| self.builtin(*builtin, &all)),
            Kind::If(parts) => {
                let condition = self.lower_truth(&parts[0])?;
                self.either(condition, |this| this.lower(&parts[1]), |this| this.lower(&parts[2]))
            }
            Kind::Let(pattern, pair) => {
                self.lower(&pair[0]).and_then(|value| self.bind(pattern, &value))?;
                self.lower(&pair[1])
            }
            Kind::Fold(pattern, binders, pair) => self.fold(pattern, binders, &pair[0], &pair[1]),
            Kind::Comprehension(collection, binders, element) => self.comprehension(*collection, binders, element),
            Kind::Filter(pattern, pair) => self.filter(pattern, &pair[0], &pair[1]),
            _ => Err(Halt::Stuck),
        }
    }

    /// Evaluates items in turn until one has the value beside it. Gives the condition that none has.
    fn until_one_is(&mut self, items: impl Iterator<Item = (&'a Expr, bool)>) -> Lowered<Term> {
        self.while_true(items, |this, (item, stop)| {
            let holds = this.lower_truth(item)?;
            Ok(if stop { this.terms.not(holds) } else { holds })
        })
    }

    /// The conjunction of `test` over `items`, each of which is evaluated only if all before it hold.
    fn while_true<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Lowered<Term>,
    ) -> Lowered<Term> {
        let mut steps = Vec::new();
        let outer = self.passed.len();
        for item in items {
            let step = self.guarded(|this| test(this, item)).inspect_err(|_| self.passed.truncate(outer))?;
            steps.push(step);
            // Where it fails, so does the whole, and no later value matters.
            let (holds, _) = step.into_parts();
            if step.always_stops() {
                break;
            }
            self.passed.push(holds);
        }
        self.passed.truncate(outer);
        let (holds, fault) = Guarded::in_turn(&mut self.terms, &steps).into_parts();
        self.fault(fault);
        Ok(holds)
    }

    /// `if condition then … else …`.
    fn either(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Lowered,
        otherwise: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        match condition {
            Term::TRUE => return then(self),
            Term::FALSE => return otherwise(self),
            _ => {}
        }
        let (then, then_fault) = self.isolated(then)?;
        let (otherwise, otherwise_fault) = self.isolated(otherwise)?;
        let fault = self.terms.branch(condition, then_fault, otherwise_fault);
        self.fault(fault);
        match (then, otherwise) {
            (Some(then), Some(otherwise)) => self.merge(condition, &then, &otherwise),
            (then, otherwise) => then.or(otherwise).ok_or(Halt::Fails),
        }
    }

    fn operate(&mut self, op: Op, left: &Symbol, right: &Symbol) -> Lowered {
        if let (Symbol::Const(a), Symbol::Const(b)) = (left, right) {
            return constant(ops::operate(op, a, b, &mut self.evaluator.meter));
        }
        match Sort::of_both(left, right) {
            Sort::PileStones => return self.combine_stones(op, left, right),
            Sort::Set => return self.combine_sets(op, left, right),
            Sort::List => return self.join(left, right),
            Sort::Unknown if matches!(op, Op::Add | Op::Subtract | Op::Union | Op::Intersect) => {
                return Err(Halt::Stuck);
            }
            _ => {}
        }
        let a = self.number(left)?;
        let b = self.number(right)?;
        let grows_fast =
            op == Op::Power || op == Op::Multiply && [a, b].iter().all(|&it| self.terms.as_constant(it).is_none());
        let (a, b) = if grows_fast { (self.confined(a), self.confined(b)) } else { (a, b) };
        let result = match op {
            Op::Range => return Ok(Symbol::Range(a, b)),
            Op::Add => self.terms.sum([a, b]),
            Op::Subtract => self.terms.subtract(a, b),
            Op::Multiply => self.terms.apply(Function::Multiply, a, b),
            Op::Divide | Op::Modulo => {
                let by_zero = self.terms.within(b, 0, 0);
                self.fault(by_zero);
                self.terms.apply(if op == Op::Divide { Function::Divide } else { Function::Modulo }, a, b)
            }
            Op::Xor => self.on_naturals(Function::Xor, a, b),
            _ => {
                self.require_natural(b);
                self.terms.apply(Function::Power, a, b)
            }
        };
        Ok(self.number_symbol(result))
    }

    /// A term that equals `number` wherever evaluation comes here. If that may be large, it has the bounds that the
    /// conditions on the way give, so that the product in `k <= 7 and k * k * k = 8` cannot overflow.
    fn confined(&mut self, number: Term) -> Term {
        let (items, constant) = self.terms.summands(number);
        if items.is_empty() || magnitude(self.terms.bounds(number)) <= if self.tuning.eager { 2 } else { LARGE_FACTOR }
        {
            return number;
        }
        let (factor, core) = self.terms.lowest_terms(items, None);
        let conditions = self.passed.iter().rev().take(MAX_CONSULTED).flat_map(|&it| self.terms.conjuncts(it));
        let ranges = conditions.filter_map(|condition| match *self.terms.node(condition) {
            Node::Within(own, low, high) if own == core => Some((low, high)),
            Node::InSet(own, table) if own == core => Some(self.terms.table(table).bounds),
            _ => None,
        });
        let whole = self.terms.bounds(core);
        let (low, high) = ranges.fold(whole, |all, own| (all.0.max(own.0), all.1.min(own.1)));
        if low > high || magnitude((low, high)) > magnitude(whole) / 2 {
            return number;
        }
        self.memo.conditional += 1;
        let terms = &mut self.terms;
        let [low, high] = [low, high].map(|end| terms.constant(end));
        let raised = terms.max([core, low]);
        let clamped = terms.min([raised, high]);
        terms.linear([(clamped, factor)], constant)
    }

    fn require_natural(&mut self, number: Term) {
        let negative = self.terms.negative(number);
        self.fault(negative);
    }

    fn on_naturals(&mut self, function: Function, a: Term, b: Term) -> Term {
        self.require_natural(a);
        self.require_natural(b);
        self.terms.apply(function, a, b)
    }

    fn bind(&mut self, pattern: &Pattern, value: &Symbol) -> Lowered<()> {
        let (parts, items) = match &pattern.kind {
            PatternKind::Anything => return Ok(()),
            PatternKind::Slot(slot) => {
                self.frame[*slot] = value.clone();
                self.memo.bound_at[*slot] = self.memo.tick();
                return Ok(());
            }
            PatternKind::Tuple(parts) => (parts, value.fields()?),
            PatternKind::List(parts) => {
                let (items, length) = self.compact(value)?;
                let fits = self.terms.within(length, parts.len() as i64, parts.len() as i64);
                let misfit = self.terms.not(fits);
                self.fault(misfit);
                (parts, items)
            }
        };
        if items.len() < parts.len() {
            return Err(Halt::Fails);
        }
        parts.iter().zip(&items).try_for_each(|(part, item)| self.bind(part, item))
    }
}

/// Whether the literal evaluator is sure to meet this error too, which it is not if we set the limit.
pub fn is_literal_error(error: &Diagnostic) -> bool {
    error.is_error() && error.code != Code::TooManySteps && error.code != Code::OnlyInClaims
}

fn constant(result: Result<Value, Diagnostic>) -> Lowered {
    result.map(Symbol::Const).map_err(|error| if is_literal_error(&error) { Halt::Fails } else { Halt::Stuck })
}
