//! Lists and sets whose elements depend on the positions.

use std::rc::Rc;

use super::compare::guard_of;
use super::symbol::{Items, Part, Sort};
use super::{Halt, Lowered, Lowering, Symbol, constant};
use crate::base::convert::Convert;
use crate::check::tree::{Collection, Op};
use crate::eval::{Set, Value, ops};
use crate::plan::term::{Fold, Probe, Rewriter, Term};

/// The most elements that are ever written out one by one.
pub const MAX_SPELT_OUT: usize = 1 << 16;
/// The two branches of an `if` are merged into one collection only if together they have at most this many parts.
const MAX_MERGED: usize = 512;

impl Lowering<'_> {
    /// A list or a set as parts. A constant or a range of more than `max_unrolled` elements becomes a loop.
    pub(super) fn items(&mut self, symbol: &Symbol, max_unrolled: usize) -> Lowered<Rc<Items>> {
        let symbol = symbol.plain();
        let collection = if Sort::of(symbol) == Sort::List { Collection::List } else { Collection::Set };
        let parts = match symbol {
            Symbol::Items(items) => return Ok(items.clone()),
            Symbol::Edited(edited) => return self.spend(edited.base.parts.len()).map(|()| edited.items()),
            Symbol::Const(value @ (Value::List(_) | Value::Set(_))) => self.constant_parts(value, max_unrolled)?,
            // On piles a range that depends on the position stays a loop, whose variable an equation may fix.
            &Symbol::Range(low, high) => {
                self.range_parts(low, high, if self.terms.layout.has_stones() { max_unrolled } else { 0 })?
            }
            _ => return Err(Halt::Stuck),
        };
        let keyed = collection == Collection::Set && parts.iter().all(|part| part.key().is_some());
        Ok(Rc::new(Items { collection, parts, keyed, distinct: true, ordered: true }))
    }

    /// Like [`Lowering::items`], with a limit that suits an operation which does best with every element written out.
    pub(super) fn elements(&mut self, symbol: &Symbol) -> Lowered<Rc<Items>> {
        self.items(symbol, self.unroll.max(self.scheme.vertices().len()))
    }

    fn constant_parts(&mut self, value: &Value, max_unrolled: usize) -> Lowered<Vec<Part>> {
        if value.len() > max_unrolled as u128 {
            if let Value::Set(Set::Range(low, high)) = value {
                let low = self.terms.constant(*low);
                let high = self.terms.constant(*high);
                return self.range_parts(low, high, 0);
            }
            if let Some(part) = self.as_loop(&value.elements().collect::<Vec<_>>(), None) {
                return Ok(vec![part]);
            }
        }
        if value.len() > MAX_SPELT_OUT as u128 {
            return Err(Halt::Stuck);
        }
        self.spend(value.len() as usize)?;
        Ok(value.elements().map(Symbol::Const).map(Part::always).collect())
    }

    /// The range from `low` to `high`: a part for each number if it can have at most `max_unrolled`, and else one loop.
    pub(super) fn range_parts(&mut self, low: Term, high: Term, max_unrolled: usize) -> Lowered<Vec<Part>> {
        let Some(range) = self.terms.range(low, high) else { return Ok(Vec::new()) };
        let (least, most) = self.terms.var_bounds(range.var);
        if most.abs_diff(least) >= max_unrolled as u64 {
            let value = Symbol::Int(self.terms.var(range.var));
            return Ok(vec![Part { ranges: vec![range], guard: Term::TRUE, value }]);
        }
        let part = |value: i64| {
            let limits = [self.terms.within(low, i64::MIN, value), self.terms.within(high, value, i64::MAX)];
            Part::when(self.terms.and(limits), Symbol::Const(Value::Int(value)))
        };
        Ok((least..=most).map(part).collect())
    }

    /// One part that loops over the index of `values`, each of which is present when its guard holds. The result is
    /// `None` if the values cannot be tabulated.
    pub(super) fn as_loop(&mut self, values: &[Value], guards: Option<Vec<Term>>) -> Option<Part> {
        let last = self.terms.constant(values.len() as i64 - 1);
        let range = self.terms.range(Term::ZERO, last)?;
        let index = self.terms.var(range.var);
        let value = self.tabulate(values, index)?;
        let present = guards.map_or(Term::TRUE, |guards| self.terms.select(index, guards));
        Some(Part { ranges: vec![range], guard: self.terms.positive(present), value })
    }

    /// `values[index]`, counting from 0, or `None` unless the values are numbers that fit in terms, or tuples of such
    /// numbers.
    pub(super) fn tabulate(&mut self, values: &[Value], index: Term) -> Option<Symbol> {
        match values.first()? {
            Value::Int(_) => {
                let number =
                    self.terms.if_it_fits(|terms| terms.look_up(values.iter().map(Value::int).collect(), index))?;
                Some(self.number_symbol(number))
            }
            Value::Tuple(first) => {
                let column = |at: usize| values.iter().filter_map(|row| row.elements().nth(at)).collect::<Vec<_>>();
                (0..first.len()).map(|at| self.tabulate(&column(at), index)).collect::<Option<_>>().map(Symbol::tuple)
            }
            _ => None,
        }
    }

    /// The set of the elements of `parts`, which may repeat.
    pub(super) fn set(&mut self, mut parts: Vec<Part>) -> Symbol {
        parts.retain(|part| part.guard != Term::FALSE);
        self.terms.work += parts.len() as u64;
        if parts.iter().any(|part| part.key().is_none()) {
            let single = matches!(&parts[..], [only] if only.ranges.is_empty());
            return Items { collection: Collection::Set, parts, keyed: false, distinct: single, ordered: single }
                .into();
        }
        parts.sort_by(|a, b| a.key().cmp(&b.key()));
        let merged = parts.chunk_by(|a, b| a.key() == b.key()).map(|run| match run {
            [only] => only.clone(),
            _ => Part::when(self.terms.or(run.iter().map(|part| part.guard)), run[0].value.clone()),
        });
        Symbol::keyed(merged.collect())
    }

    /// The same items, with each element given once.
    pub(super) fn without_repeats(&mut self, items: Rc<Items>) -> Lowered<Rc<Items>> {
        if items.distinct {
            return Ok(items);
        }
        let mut parts = Vec::new();
        for (at, part) in items.parts.iter().enumerate() {
            if !part.ranges.is_empty() {
                return Err(Halt::Stuck);
            }
            let seen = self.among(&part.value, &items.parts[..at])?;
            parts.push(Part::when(self.terms.unless(part.guard, seen), part.value.clone()));
        }
        Ok(Rc::new(Items { parts, distinct: true, ..*items }))
    }

    /// The elements of `items` for which `keep` holds.
    pub(super) fn retain(&mut self, items: &Items, mut keep: impl FnMut(&mut Self, &Part) -> Lowered<Term>) -> Lowered {
        let mut parts = Vec::with_capacity(items.parts.len());
        for part in &items.parts {
            let mut part = part.instance(&mut self.terms);
            let kept = keep(self, &part)?;
            part.guard = self.terms.and([part.guard, kept]);
            parts.push(part);
        }
        Ok(Items { parts, ..*items }.into())
    }

    pub(super) fn combine_sets(&mut self, op: Op, left: &Symbol, right: &Symbol) -> Lowered {
        if let Some(edited) = self.edit(op, left, right) {
            return Ok(edited);
        }
        if op == Op::Union {
            let left = self.elements(left)?;
            let right = self.elements(right)?;
            return Ok(self.set(left.parts.iter().chain(&right.parts).cloned().collect()));
        }
        let is_keyed = |symbol: &Symbol| {
            matches!(symbol, Symbol::Items(items) if items.keyed) || matches!(symbol, Symbol::Edited(_))
        };
        let swap = op == Op::Intersect && !is_keyed(left) && (is_keyed(right) || matches!(left, Symbol::Opaque(_)));
        let (walked, tested) = if swap { (right, left) } else { (left, right) };
        let items = self.elements(walked)?;
        self.retain(&items, |this, part| {
            let inside = this.member(&part.value, tested)?;
            Ok(if op == Op::Intersect { inside } else { this.terms.not(inside) })
        })
    }

    /// The concatenation of two lists.
    pub(super) fn join(&mut self, left: &Symbol, right: &Symbol) -> Lowered {
        let left = self.items(left, MAX_SPELT_OUT)?;
        let right = self.items(right, MAX_SPELT_OUT)?;
        self.spend(left.parts.len() + right.parts.len())?;
        Ok(Symbol::list(left.parts.iter().chain(&right.parts).cloned().collect(), left.ordered && right.ordered))
    }

    /// `if condition then … else …`, for two lists or two sets.
    pub(super) fn merge_items(&mut self, condition: Term, then: &Symbol, otherwise: &Symbol) -> Lowered {
        let a = self.elements(then)?;
        let b = self.elements(otherwise)?;
        self.spend(a.parts.len() + b.parts.len())?;
        let is_list = a.collection == Collection::List;
        if is_list && is_plain(&a) && is_plain(&b) && a.parts.len() == b.parts.len() {
            let merged =
                a.parts.iter().zip(&b.parts).map(|(a, b)| self.merge(condition, &a.value, &b.value).map(Part::always));
            return Ok(Symbol::list(merged.collect::<Lowered<_>>()?, true));
        }
        if a.keyed && b.keyed {
            let mut keys: Vec<&Value> = a.parts.iter().chain(&b.parts).filter_map(Part::key).collect();
            keys.sort();
            keys.dedup();
            let part = |key: &Value| {
                Part::when(
                    self.terms.branch(condition, guard_of(&a, key), guard_of(&b, key)),
                    Symbol::Const(key.clone()),
                )
            };
            return Ok(Symbol::keyed(keys.into_iter().map(part).collect()));
        }
        // Under a fold each step would double the parts.
        if a.parts.len() + b.parts.len() > MAX_MERGED {
            return Err(Halt::Stuck);
        }
        let opposite = self.terms.not(condition);
        let sides = a.parts.iter().map(|part| (part, condition)).chain(b.parts.iter().map(|part| (part, opposite)));
        let parts =
            sides.map(|(part, side)| Part { guard: self.terms.and([part.guard, side]), ..part.clone() }).collect();
        Ok(if is_list { Symbol::list(parts, a.ordered && b.ordered) } else { self.set(parts) })
    }

    /// The Cartesian product.
    pub(super) fn cross(&mut self, factors: &[Symbol]) -> Lowered {
        let mut rows = vec![(Vec::new(), Term::TRUE, Vec::new())];
        for factor in factors {
            let items = self.elements(factor)?;
            self.spend(rows.len().saturating_mul(items.parts.len()).saturating_mul(factors.len()))?;
            let pairs = rows.iter().flat_map(|row| items.parts.iter().map(move |part| (row, part)));
            let longer = pairs.map(|((ranges, guard, fields), part)| {
                let part = part.instance(&mut self.terms);
                (
                    [&ranges[..], &part.ranges].concat(),
                    self.terms.and([*guard, part.guard]),
                    [&fields[..], &[part.value]].concat(),
                )
            });
            rows = longer.collect();
        }
        Ok(self.set(
            rows.into_iter()
                .map(|(ranges, guard, fields)| Part { ranges, guard, value: Symbol::tuple(fields) })
                .collect(),
        ))
    }

    /// `|x|`: the number of elements of a collection, or the absolute value of a number.
    pub(super) fn size(&mut self, symbol: &Symbol) -> Lowered<Term> {
        match symbol.plain() {
            Symbol::Const(value) => constant(ops::size(value).map(Value::Int)).and_then(|size| self.number(&size)),
            Symbol::Opaque(opaque) => Ok(self.terms.probe(*opaque, Probe::Size)),
            Symbol::PileStones(_) => self.pile_sizes(symbol).map(|sizes| self.terms.sum(sizes)),
            Symbol::Int(number) => {
                let negated = self.terms.negate(*number);
                Ok(self.terms.max([*number, negated]))
            }
            _ => {
                let items = self.items(symbol, 0).and_then(|items| self.without_repeats(items))?;
                let counts: Vec<Term> =
                    items.parts.iter().map(|part| self.terms.fold(Fold::Sum, &part.ranges, part.guard)).collect();
                Ok(self.terms.sum(counts))
            }
        }
    }

    /// The elements of a list by index, and its length. The elements past that length are meaningless.
    pub(super) fn compact(&mut self, list: &Symbol) -> Lowered<(Vec<Symbol>, Term)> {
        let items = self.items(list, MAX_SPELT_OUT)?;
        if !items.ordered || items.parts.iter().any(|part| !part.ranges.is_empty()) {
            return Err(Halt::Stuck);
        }
        let length = self.terms.sum(items.parts.iter().map(|part| part.guard));
        if is_plain(&items) {
            return Ok((items.parts.iter().map(|part| part.value.clone()).collect(), length));
        }
        let ranks: Vec<Term> =
            (0..items.parts.len()).map(|at| self.terms.sum(items.parts[..at].iter().map(|part| part.guard))).collect();
        Ok((self.by_rank(&items.parts, &ranks)?, length))
    }

    /// At least the first `places` elements of a list, by index. Unlike [`Lowering::compact`], this also serves a list
    /// that is one unfiltered loop.
    pub(super) fn leading(&mut self, list: &Symbol, places: i64) -> Lowered<Vec<Symbol>> {
        if let Symbol::Items(items) = list
            && let [Part { ranges, guard: Term::TRUE, value }] = &items.parts[..]
            && let [range] = &ranges[..]
            && items.ordered
            && places <= MAX_SPELT_OUT as i64
        {
            self.spend(places.to_usize())?;
            let most = self.terms.constant(self.terms.var_bounds(range.var).1);
            let at_place = |place: i64| {
                // Past the end the value is meaningless, but the variable must still keep to its bounds.
                let turn = self.terms.offset(range.low, place);
                let turn = self.terms.min([turn, most]);
                value.rewritten(&mut self.terms, &mut Rewriter::replacing([(range.var, turn)]))
            };
            return Ok((0..places).map(at_place).collect());
        }
        self.compact(list).map(|(items, _)| items)
    }

    /// For each index from 0, the value of the part that is present and has that index as its rank.
    pub(super) fn by_rank(&mut self, parts: &[Part], ranks: &[Term]) -> Lowered<Vec<Symbol>> {
        let at_place = |place: usize| {
            parts.iter().zip(ranks).skip(1).try_fold(parts[0].value.clone(), |other, (part, &rank)| {
                let here = self.terms.within(rank, place as i64, place as i64);
                let here = self.terms.and([here, part.guard]);
                self.merge(here, &part.value, &other)
            })
        };
        (0..parts.len()).map(at_place).collect()
    }

    pub(super) fn index(&mut self, base: &Symbol, index: &Symbol) -> Lowered {
        match (base, index, Sort::of(base)) {
            (Symbol::Const(base), Symbol::Const(index), _) => {
                return constant(ops::index(base, index.int(), self.scheme.piles().len()));
            }
            (_, Symbol::Const(index), Sort::Tuple) => {
                return Ok(base.fields()?.swap_remove(index.int().to_usize() - 1));
            }
            _ => {}
        }
        let index = self.number(index).map(|index| self.terms.offset(index, -1))?;
        if Sort::of(base) != Sort::List {
            return self.pile(base, index);
        }
        if let Symbol::Const(Value::List(values)) = base
            && let Some(found) = self.tabulate(values, index)
        {
            let length = self.terms.constant(values.len() as i64);
            self.require_index(index, length);
            return Ok(found);
        }
        let (items, length) = self.compact(base)?;
        self.require_index(index, length);
        let (first, rest) = items.split_first().ok_or(Halt::Fails)?;
        if Sort::of(first) == Sort::Int {
            let numbers = items.iter().map(|item| self.number(item)).collect::<Lowered<_>>()?;
            let number = self.terms.select(index, numbers);
            return Ok(self.number_symbol(number));
        }
        rest.iter().zip(1..).try_fold(first.clone(), |other, (item, at)| {
            let here = self.terms.within(index, at, at);
            self.merge(here, item, &other)
        })
    }

    /// Records a fault for when `index` is negative, or is not below `length`.
    pub(super) fn require_index(&mut self, index: Term, length: Term) {
        self.require_natural(index);
        let beyond = self.terms.at_most(length, index);
        self.fault(beyond);
    }
}

/// Whether every part is one element that is always there, in order.
fn is_plain(items: &Items) -> bool {
    items.ordered && items.parts.iter().all(|part| part.guard == Term::TRUE && part.ranges.is_empty())
}
