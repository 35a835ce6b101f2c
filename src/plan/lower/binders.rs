//! Quantifiers, comprehensions and folds over symbols.

use std::rc::Rc;

use super::collections::MAX_SPELT_OUT;
use super::symbol::{Items, Part};
use super::{Guarded, Halt, Lowered, Lowering, Symbol};
use crate::base::budget::with_stack;
use crate::check::tree::{Binders, Collection, Expr, Group, Pattern, Quantifier};
use crate::plan::term::{Fold, Range, Term};

/// The longest range whose ends depend on the position that a fold is unrolled over.
const MAX_FOLDED_RANGE: usize = 128;

/// What a construct requires of the way in which its bindings are visited.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// Neither order nor repeats matter.
    Any,
    /// Each binding comes once.
    Once,
    /// Each binding comes once, in order, and outside any loop.
    Sequence,
}

type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, Term) -> Lowered;

/// One pass over the bindings of some binders.
struct Walk<'v, 'a> {
    need: Need,
    /// The filter that a binding must pass.
    condition: Option<&'a Expr>,
    /// Gives the value for one binding. Its argument is the condition under which that binding occurs.
    visit: Visit<'v, 'a>,
    /// The loops that enclose the current binding.
    ranges: Vec<Range>,
    /// In the order of evaluation: each fault, and the index of the result that it comes before.
    faults: Vec<(Term, usize)>,
    /// The value for each binding so far.
    results: Vec<Part>,
    /// The bindings come in the order of the literal evaluator.
    ordered: bool,
    /// Some domain was left as a loop, and not unrolled.
    looped: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn quantifier(&mut self, quantifier: Quantifier, binders: &'a Binders, body: &'a Expr) -> Lowered<Term> {
        let all = quantifier == Quantifier::Forall;
        let mut decides = |this: &mut Self, _| {
            let holds = this.lower_truth(body)?;
            Ok(Symbol::Bool(if all { this.terms.not(holds) } else { holds }))
        };
        let walk = self.walk(binders, Need::Any, &mut decides)?;
        let mut steps = vec![Guarded::faultless(Term::TRUE); walk.results.len() + 1];
        let mut undecided = Vec::new();
        for (step, part) in steps.iter_mut().zip(&walk.results) {
            self.spend(0)?;
            let here = self.truth(&part.value).map(|decides| self.terms.and([part.guard, decides]))?;
            let anywhere = self.terms.fold(Fold::Any, &part.ranges, here);
            undecided.push(self.terms.not(anywhere));
            // Where the order of evaluation is not known, any fault may be reached.
            if walk.ordered && !walk.looped {
                *step = Guarded::faultless(undecided[undecided.len() - 1]);
            }
        }
        for (fault, before) in walk.faults {
            steps[before] = steps[before].or_failing(&mut self.terms, fault);
        }
        let fault = Guarded::first_fault(&mut self.terms, &steps);
        self.fault(fault);
        let never = self.terms.and(undecided);
        Ok(if all { never } else { self.terms.not(never) })
    }

    pub(super) fn comprehension(&mut self, collection: Collection, binders: &'a Binders, element: &'a Expr) -> Lowered {
        let need = if collection == Collection::List { Need::Once } else { Need::Any };
        let mut visit = |this: &mut Self, _| this.lower(element);
        let walk = self.walk(binders, need, &mut visit)?;
        self.faults.extend(walk.faults.iter().map(|fault| fault.0));
        let ordered = walk.ordered && (!walk.looped || walk.results.len() == 1);
        Ok(if collection == Collection::List { Symbol::list(walk.results, ordered) } else { self.set(walk.results) })
    }

    pub(super) fn fold(
        &mut self,
        pattern: &'a Pattern,
        binders: &'a Binders,
        first: &'a Expr,
        next: &'a Expr,
    ) -> Lowered {
        let mut current = self.lower(first)?;
        let mut step = |this: &mut Self, happens| {
            this.bind(pattern, &current)?;
            let stepped = this.lower(next)?;
            current = this.merge(happens, &stepped, &current)?;
            Ok(Symbol::Bool(happens))
        };
        let faults = self.walk(binders, Need::Sequence, &mut step)?.faults;
        self.faults.extend(faults.iter().map(|fault| fault.0));
        Ok(current)
    }

    pub(super) fn filter(&mut self, pattern: &'a Pattern, domain: &'a Expr, condition: &'a Expr) -> Lowered {
        let items = self.lower(domain).and_then(|domain| self.elements(&domain))?;
        let kept = self.retain(&items, |this, part| {
            let test =
                this.guarded(|this| this.bind(pattern, &part.value).and_then(|()| this.lower_truth(condition)))?;
            let (holds, fault) = test.into_parts();
            let reached = this.terms.and([part.guard, fault]);
            let fault = this.terms.fold(Fold::Any, &part.ranges, reached);
            this.fault(fault);
            Ok(holds)
        })?;
        if items.collection == Collection::Set {
            return Ok(kept);
        }
        let list = self.elements(&kept)?;
        Ok(self.set(list.parts.clone()))
    }

    fn walk<'v>(&mut self, binders: &'a Binders, need: Need, visit: Visit<'v, 'a>) -> Lowered<Walk<'v, 'a>> {
        let condition = binders.condition.as_ref();
        let mut walk = Walk {
            need,
            condition,
            visit,
            ranges: Vec::new(),
            faults: Vec::new(),
            results: Vec::new(),
            ordered: true,
            looped: false,
        };
        self.walk_groups(&mut walk, &binders.groups, Term::TRUE)?;
        Ok(walk)
    }

    /// Runs a step of a walk that happens where `guard` holds, and records its fault. The result is `None` if the step
    /// always fails.
    fn step<T>(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        guard: Term,
        work: impl FnOnce(&mut Self, Visit<'_, 'a>) -> Lowered<T>,
    ) -> Lowered<Option<T>> {
        let (result, fault) = self.isolated(|this| work(this, walk.visit))?;
        if fault != Term::FALSE {
            let reached = self.terms.and([guard, fault]);
            walk.faults.push((self.terms.fold(Fold::Any, &walk.ranges, reached), walk.results.len()));
        }
        Ok(result)
    }

    fn walk_groups(&mut self, walk: &mut Walk<'_, 'a>, groups: &'a [Group], mut guard: Term) -> Lowered<()> {
        if let Some((group, later)) = groups.split_first() {
            let Some(domain) = self.step(walk, guard, |this, _| this.lower(&group.domain))? else { return Ok(()) };
            let items = self.domain(&domain, walk.need)?;
            walk.ordered &= items.ordered;
            return self.walk_variables(walk, &group.patterns, &items, later, guard);
        }
        if let Some(condition) = walk.condition {
            let passes = self.step(walk, guard, |this, _| this.lower_truth(condition))?;
            guard = self.terms.and([guard, passes.unwrap_or(Term::FALSE)]);
        }
        if guard != Term::FALSE
            && let Some(value) = self.step(walk, guard, |this, visit| visit(this, guard))?
        {
            walk.results.push(Part { ranges: walk.ranges.clone(), guard, value });
        }
        Ok(())
    }

    fn walk_variables(
        &mut self,
        walk: &mut Walk<'_, 'a>,
        patterns: &'a [Pattern],
        items: &Items,
        later: &'a [Group],
        guard: Term,
    ) -> Lowered<()> {
        let Some((pattern, rest)) = patterns.split_first() else { return self.walk_groups(walk, later, guard) };
        for part in &items.parts {
            self.spend(1)?;
            let part = part.instance(&mut self.terms);
            let outer = walk.ranges.len();
            let guard = self.terms.and([guard, part.guard]);
            walk.looped |= !part.ranges.is_empty();
            walk.ranges.extend(part.ranges);
            if guard != Term::FALSE && self.step(walk, guard, |this, _| this.bind(pattern, &part.value))?.is_some() {
                with_stack(|| self.walk_variables(walk, rest, items, later, guard))?;
            }
            walk.ranges.truncate(outer);
        }
        Ok(())
    }

    /// The elements of a binder's domain, in a form that meets `need`.
    fn domain(&mut self, symbol: &Symbol, need: Need) -> Lowered<Rc<Items>> {
        let items = match (need, symbol) {
            (Need::Sequence, &Symbol::Range(low, high)) => {
                let parts = self.range_parts(low, high, MAX_FOLDED_RANGE)?;
                Rc::new(Items { collection: Collection::Set, parts, keyed: false, distinct: true, ordered: true })
            }
            (Need::Sequence, _) => self.items(symbol, MAX_SPELT_OUT)?,
            _ => self.items(symbol, self.unroll)?,
        };
        match need {
            Need::Sequence if !items.ordered || items.parts.iter().any(|part| !part.ranges.is_empty()) => {
                Err(Halt::Stuck)
            }
            Need::Sequence | Need::Once => self.without_repeats(items),
            Need::Any if items.keyed && items.parts.len() > self.unroll => {
                let (keys, guards): (Vec<_>, _) =
                    items.parts.iter().filter_map(|part| Some((part.key()?.clone(), part.guard))).unzip();
                let looped = self.as_loop(&keys, Some(guards));
                Ok(looped.map_or(items.clone(), |part| Rc::new(Items { parts: vec![part], keyed: false, ..*items })))
            }
            Need::Any => Ok(items),
        }
    }
}
