//! Lowers each kind of expression, in the literal evaluator's order, so that a fault counts only where it is reached.

use super::symbol::Part;
use super::{Guarded, Halt, Lowered, Lowering, Symbol};
use crate::check::tree::{Collection, Expr, Kind, Op, Pattern, PatternKind};
use crate::eval::Value;
use crate::plan::term::Term;

impl<'a> Lowering<'a> {
    /// Lowers an expression that depends on the positions. The logical forms are here, and the rest in
    /// [`Lowering::value`].
    pub(super) fn compound(&mut self, expr: &'a Expr) -> Lowered {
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
                let parts = self.all(items)?.into_iter().map(Part::always).collect();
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

    /// Evaluates the expressions in turn, until one has the truth value that is paired with it. Gives the condition
    /// that this never happens.
    fn until_one_is(&mut self, items: impl Iterator<Item = (&'a Expr, bool)>) -> Lowered<Term> {
        self.while_true(items, |this, (item, stop)| {
            let holds = this.lower_truth(item)?;
            Ok(if stop { this.terms.not(holds) } else { holds })
        })
    }

    /// The conjunction of `test` over `items`, each of which is evaluated only if all before it hold.
    pub(super) fn while_true<T>(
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

    /// Binds the slots of a pattern to the parts of `value`, with a fault for when a list has the wrong length.
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Symbol) -> Lowered<()> {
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
