//! Lowers a checked expression to terms, by evaluating it on *symbols*: values that depend on the positions A and B.
//!
//! Functions are inlined, constants folded and small quantifiers unrolled. Beside each value comes a *fault*: a
//! condition that holds wherever the literal evaluator may raise an error. Where the fault does not hold, the value is
//! the literal one. An expression that has no symbolic form stays *opaque*, and goes to the literal evaluator when its
//! inputs are known, so lowering is correct for every expression.

mod adjacency;
mod binders;
mod builtins;
mod choice;
mod collections;
mod compare;
mod edits;
mod expressions;
pub mod formula;
mod guarded;
mod memo;
mod opaque;
mod operators;
mod piles;
mod positions;
mod symbol;

use std::rc::Rc;

use super::term::{Map, Term, Terms, Var};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::tuning::Tuning;
use crate::check::Query;
use crate::check::tree::{Body, Expr, Kind};
use crate::eval::{Evaluator, Meter, Scheme, Value};

use edits::Agreement;
pub use guarded::Guarded;
use memo::Memo;
pub use opaque::{Recipe, Template};
use symbol::Items;
pub use symbol::Symbol;

/// Evaluation steps for the constant parts of one rule.
const CONSTANT_STEPS: u64 = 200_000_000;

/// Why an expression has no symbol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    /// The expression has no symbolic form.
    Stuck,
    /// Evaluating the expression is always an error.
    Fails,
    /// Lowering took more work or memory than was allowed.
    TooBig,
}

type SetPair = (*const Items, Option<*const Items>);
type Lowered<T = Symbol> = Result<T, Halt>;

/// What the terms are made for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The terms will be evaluated on positions.
    Evaluation,
    /// The terms are only simplified, to see whether a condition is false. An opaque value need only show what it
    /// depends on. It stands for any value, so a condition that simplifies to false is false whether or not that value
    /// fails.
    Refutation,
    /// Like `Refutation`, but every subexpression that may fail is made opaque.
    RefutationPastFaults,
    /// The terms show what the equations alone say about B. Inequalities about B are forgotten.
    Equations,
}

/// A symbolic evaluator for the expressions of one scheme.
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
    /// The value of each slot of the function being lowered.
    frame: Vec<Symbol>,
    /// The faults of what has been evaluated since the last condition that might have stopped evaluation.
    faults: Vec<Term>,
    /// The conditions that must have held for evaluation to come here.
    passed: Vec<Term>,
    memo: Memo,
    /// The cache of [`Lowering::agreement`], by the addresses of the two sets. Each entry keeps its sets alive.
    agreements: Map<SetPair, ([Rc<Items>; 2], Option<Agreement>)>,
    /// For an opaque term and a constant that is looked for in it, the index of the constant in [`Terms::values`].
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

    /// A clause, lowered so that only its equations say anything of B, and the variables that stand for its
    /// inequalities. The result is `None` if the clause cannot be lowered.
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

    /// Runs `work`, but gives [`Halt::Stuck`] if a term overflowed in it.
    fn checked<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let (result, fits) = Terms::detect_overflow(self, |this| &mut this.terms, work);
        if fits || matches!(result, Err(Halt::TooBig)) { result } else { Err(Halt::Stuck) }
    }

    /// Runs `work` for something that is evaluated only under some condition, and returns its fault instead of
    /// recording it. The result beside the fault is `None` if the work always fails.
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

    /// Like [`Lowering::isolated`], for a condition. A condition that always fails becomes false, with a fault that is
    /// true.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Lowered<Term>) -> Lowered<Guarded> {
        let (holds, fault) = self.isolated(work)?;
        Ok(Guarded::new(holds.unwrap_or(Term::FALSE), fault))
    }

    /// Records that the literal evaluator may raise an error where `condition` holds.
    fn fault(&mut self, condition: Term) {
        self.has_sure_error |= condition == Term::TRUE;
        if condition != Term::FALSE {
            self.faults.push(condition);
        }
    }

    /// Counts some work, and halts if the work or the memory allowed is used up.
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

    /// Lowers an expression that is not in the memo. If its `free` slots are all constants, it is simply evaluated.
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
}

/// Whether the literal reading is sure to raise this error too. That is not so for an error that the planner's own
/// evaluator causes, as by its limit on steps.
pub fn is_literal_error(error: &Diagnostic) -> bool {
    error.is_error() && error.code != Code::TooManySteps && error.code != Code::OnlyInClaims
}

/// The result of a literal evaluation as a symbol.
fn constant(result: Result<Value, Diagnostic>) -> Lowered {
    result.map(Symbol::Const).map_err(|error| if is_literal_error(&error) { Halt::Fails } else { Halt::Stuck })
}
