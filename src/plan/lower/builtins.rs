//! The built-in functions on symbols. A function that has no case here is left to the literal evaluator.

use std::rc::Rc;

use super::collections::MAX_SPELT_OUT;
use super::compare::guard_of;
use super::symbol::{Items, Part, Sort};
use super::{Halt, Lowered, Lowering, Purpose, Symbol, constant};
use crate::base::convert::Convert;
use crate::check::Builtin;
use crate::check::tree::Collection;
use crate::eval::Value;
use crate::plan::term::{Fold, Function, Node, Term, magnitude};

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Symbol]) -> Lowered {
        if let Some(values) =
            arguments.iter().map(|argument| argument.as_constant().cloned()).collect::<Option<Vec<_>>>()
        {
            return constant(self.evaluator.builtin(builtin, &values));
        }
        let first = &arguments[0];
        let number = match builtin {
            Builtin::Query(query) => {
                let mut answers =
                    self.subject.iter().filter(|(position, _)| position.is(first)).flat_map(|(_, answers)| answers);
                return answers.find(|answer| answer.0 == query).map(|answer| answer.1.clone()).ok_or(Halt::Stuck);
            }
            Builtin::Counts => {
                let sizes = self.pile_sizes(first)?.into_iter().map(|size| Part::always(self.number_symbol(size)));
                return Ok(Symbol::list(sizes.collect(), true));
            }
            Builtin::Sorted => return self.sorted(first),
            Builtin::Subsets => return self.subsets(first, arguments.get(1)),
            Builtin::Neighbours => return self.neighbours(first),
            Builtin::Components => return self.components(first),
            Builtin::Connected => {
                let roots = self.labels(first).map(|labels| self.roots(&labels))?;
                let count = self.terms.sum(roots);
                return Ok(Symbol::of_truth(self.terms.within(count, 1, 1)));
            }
            Builtin::Bit => {
                let n = self.number(first)?;
                let k = self.number(&arguments[1])?;
                let bit = self.on_naturals(Function::Bit, n, k);
                return Ok(Symbol::of_truth(self.terms.positive(bit)));
            }
            Builtin::Isqrt => self.number(first).map(|n| self.on_naturals(Function::Isqrt, n, Term::ZERO))?,
            _ if !builtin.is_aggregate() => return Err(Halt::Stuck),
            _ if arguments.len() == 1 => self.aggregate(builtin, first)?,
            _ => self.aggregate(builtin, &Symbol::list(arguments.iter().cloned().map(Part::always).collect(), true))?,
        };
        Ok(self.number_symbol(number))
    }

    fn aggregate(&mut self, builtin: Builtin, collection: &Symbol) -> Lowered<Term> {
        let mut items = self.elements(collection)?;
        if matches!(builtin, Builtin::Sum | Builtin::Product | Builtin::Nimsum) {
            items = self.without_repeats(items)?;
        }
        let numbers = items.parts.iter().map(|part| self.number(&part.value)).collect::<Lowered<Vec<_>>>()?;
        let each = || items.parts.iter().zip(numbers.iter().copied());
        // The literal reading may take the numbers in another order, so no order may overflow.
        let mut sizes = numbers.iter().map(|&number| magnitude(self.terms.bounds(number)).max(1));
        let fits = match builtin {
            Builtin::Sum => sizes.try_fold(0, i64::checked_add).is_some(),
            Builtin::Product => sizes.try_fold(1, i64::checked_mul).is_some(),
            _ => true,
        };
        if !fits {
            return Err(Halt::Stuck);
        }
        let (function, neutral) = match builtin {
            Builtin::Sum => {
                let shares = each().map(|(part, number)| {
                    let share = self.terms.choose(part.guard, number, Term::ZERO);
                    self.terms.fold(Fold::Sum, &part.ranges, share)
                });
                let shares: Vec<Term> = shares.collect();
                return Ok(self.terms.sum(shares));
            }
            Builtin::Max => return self.greatest(&items.parts, numbers),
            Builtin::Min => {
                let negated = numbers.iter().map(|&number| self.terms.negate(number)).collect();
                return self.greatest(&items.parts, negated).map(|greatest| self.terms.negate(greatest));
            }
            _ if items.parts.iter().any(|part| !part.ranges.is_empty()) => return Err(Halt::Stuck),
            Builtin::Mex => return self.mex(collection, items.parts.len()),
            Builtin::Product => (Function::Multiply, Term::TRUE),
            Builtin::Gcd => (Function::Gcd, Term::ZERO),
            Builtin::Nimsum => (Function::Xor, Term::ZERO),
            _ => return Err(Halt::Stuck),
        };
        Ok(each().fold(neutral, |total, (part, number)| {
            let share = self.terms.choose(part.guard, number, neutral);
            if function == Function::Xor {
                self.on_naturals(function, total, share)
            } else {
                self.terms.apply(function, total, share)
            }
        }))
    }

    /// The maximum of `numbers`, which has one entry for each part, over the parts that are present. It records a fault
    /// for when no part is present.
    fn greatest(&mut self, parts: &[Part], numbers: Vec<Term>) -> Lowered<Term> {
        if parts.is_empty() {
            return Err(Halt::Fails);
        }
        // An absent element counts as the least value that any element can have.
        let floor = match self.terms.hull(numbers.iter().copied()).0 {
            i64::MIN if parts.iter().all(|part| part.ranges.is_empty()) => self.terms.min(numbers.iter().copied()),
            least => self.terms.constant(least),
        };
        let mut candidates = Vec::new();
        let mut present = Vec::new();
        for (part, number) in parts.iter().zip(numbers) {
            let candidate = self.terms.choose(part.guard, number, floor);
            let above = self.terms.subtract(candidate, floor);
            let best = self.terms.fold(Fold::Max, &part.ranges, above);
            candidates.push(self.terms.sum([best, floor]));
            present.push(self.terms.fold(Fold::Any, &part.ranges, part.guard));
        }
        let inhabited = self.terms.or(present);
        let empty = self.terms.not(inhabited);
        self.fault(empty);
        Ok(self.terms.max(candidates))
    }

    /// The mex of a collection of at most `most` elements. That is how many of the sets {0}, {0, 1}, … it contains.
    fn mex(&mut self, collection: &Symbol, most: usize) -> Lowered<Term> {
        let mut filled = vec![Term::TRUE];
        for value in 0..most {
            let inside = self.member(&Symbol::Const(Value::Int(value as i64)), collection)?;
            filled.push(self.terms.and([filled[value], inside]));
        }
        Ok(self.terms.sum(filled.into_iter().skip(1)))
    }

    fn sorted(&mut self, collection: &Symbol) -> Lowered {
        let items = self.elements(collection).and_then(|items| self.without_repeats(items))?;
        if items.collection == Collection::Set && items.ordered {
            return Ok(Symbol::list(items.parts.clone(), true));
        }
        if let [part] = &items.parts[..]
            && let [range] = part.ranges[..]
            && matches!(self.purpose, Purpose::Refutation | Purpose::RefutationPastFaults)
        {
            // Only the length of the sorted list is known.
            let inputs = vec![self.number(&part.value)?, self.terms.var(range.var)];
            let unknown = self.terms.opaque(u32::MAX - 1, inputs);
            let value = Symbol::Opaque(unknown);
            return Ok(Symbol::list(vec![Part { value, ..part.clone() }], true));
        }
        if items.parts.iter().any(|part| !part.ranges.is_empty() || Sort::of(&part.value) != Sort::Int) {
            return Err(Halt::Stuck);
        }
        if items.parts.iter().all(|part| part.guard == Term::TRUE) {
            let numbers = items.parts.iter().map(|part| self.number(&part.value)).collect::<Lowered<Vec<_>>>()?;
            if let Some(sorted) = self.in_order(numbers) {
                return Ok(Symbol::list(
                    sorted.into_iter().map(|it| Part::always(self.number_symbol(it))).collect(),
                    true,
                ));
            }
        }
        let mut ranks = Vec::new();
        for (at, part) in items.parts.iter().enumerate() {
            self.spend(items.parts.len())?;
            let mut earlier = Vec::new();
            for (other_at, other) in items.parts.iter().enumerate() {
                let own = self.number(&part.value)?;
                let theirs = self.number(&other.value)?;
                let first = if other_at < at { self.terms.at_most(theirs, own) } else { self.terms.less(theirs, own) };
                earlier.push(self.terms.and([first, other.guard]));
            }
            ranks.push(self.terms.sum(earlier));
        }
        let length = self.terms.sum(items.parts.iter().map(|part| part.guard));
        let places = self.by_rank(&items.parts, &ranks)?.into_iter().zip(1..);
        Ok(Symbol::list(
            places.map(|(value, place)| Part::when(self.terms.within(length, place, i64::MAX), value)).collect(),
            true,
        ))
    }

    /// The numbers in ascending order, or `None` unless there are just two, or they are the heaps of H, which descend.
    fn in_order(&mut self, mut numbers: Vec<Term>) -> Option<Vec<Term>> {
        let terms = &mut self.terms;
        let is_heap = |(at, &number): (usize, &Term)| {
            at < terms.layout.after.len() && *terms.node(number) == Node::Var(terms.after(at))
        };
        if !terms.layout.paired && terms.layout.before.len() == 1 && numbers.iter().enumerate().all(is_heap) {
            numbers.reverse();
            return Some(numbers);
        }
        (numbers.len() == 2).then(|| vec![terms.min(numbers.clone()), terms.max(numbers)])
    }

    /// The subsets of a keyed set. They are listed if they are few, and are otherwise a loop over one bit for each
    /// element.
    fn subsets(&mut self, set: &Symbol, size: Option<&Symbol>) -> Lowered {
        let items = self.keyed(set)?;
        let possible =
            Value::Set(crate::eval::Set::Stored(items.parts.iter().filter_map(|part| part.key().cloned()).collect()));
        if let Some(&Symbol::Const(Value::Int(size @ 0..=4))) = size
            && items.parts.len().saturating_pow(size.narrow::<u32>()) <= MAX_SPELT_OUT
        {
            let Symbol::Const(all) = constant(self.evaluator.builtin(Builtin::Subsets, &[possible, Value::Int(size)]))?
            else {
                return Err(Halt::Stuck);
            };
            let within = |subset: Value| {
                Part::when(self.terms.and(subset.elements().map(|item| guard_of(&items, &item))), Symbol::Const(subset))
            };
            return Ok(Symbol::keyed(all.elements().map(within).collect()));
        }
        let mut ranges = Vec::new();
        let mut chosen = Vec::new();
        let mut conditions = Vec::new();
        for part in &items.parts {
            let range = self.terms.range(Term::ZERO, Term::TRUE).expect("a bit has values");
            let bit = self.terms.var(range.var);
            let taken = self.terms.positive(bit);
            let stray = self.terms.unless(taken, part.guard);
            ranges.push(range);
            conditions.push(self.terms.not(stray));
            chosen.push(Part::when(taken, part.value.clone()));
        }
        if let Some(size) = size {
            let size = self.number(size)?;
            let count = self.terms.sum(chosen.iter().map(|part| part.guard));
            self.require_natural(size);
            conditions.push(self.terms.equal(count, size));
        }
        let part = Part { ranges, guard: self.terms.and(conditions), value: Symbol::keyed(chosen) };
        Ok(Items { collection: Collection::Set, parts: vec![part], keyed: false, distinct: true, ordered: false }
            .into())
    }

    /// The elements of a set. Lowering is stuck unless they are [keyed](Items::keyed).
    pub(super) fn keyed(&mut self, set: &Symbol) -> Lowered<Rc<Items>> {
        self.elements(set).and_then(|items| if items.keyed { Ok(items) } else { Err(Halt::Stuck) })
    }
}
