//! Finds the families of a take-and-break code among the moves that leave one number of heaps.
//!
//! A move is described by the stones that it takes, and by its *rises*: how far each heap that it leaves exceeds the
//! next smaller. These range over a box, on which intervals decide linear conditions exactly. So it is the meaning of
//! the rule that is recognised, and not its wording.

use super::heap_code::{FAR, Family};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::tuning::Tuning;
use crate::eval::Scheme;
use crate::plan::lower::formula::{Formula, Steps, total_fits};
use crate::plan::machine::{Machine, Registers};
use crate::plan::term::{Bounds, Layout, Rewriter, Term, Terms, Var};

/// Intervals tried for one number of heaps.
const MAX_TRIES: u32 = 400_000;

/// The moves that leave one number of heaps.
pub(super) struct HeapMoves<'a> {
    scheme: &'a Scheme,
    budget: &'a Budget,
    terms: Terms,
    registers: Registers,
    /// The condition that a move is allowed, in terms of `take` and `rises`.
    allowed: Term,
    fault: Term,
    take: Var,
    /// From the smallest heap up: how far each exceeds the heap before it. For the smallest, how far it exceeds 1.
    rises: Vec<Var>,
    /// Smaller heaps may be exceptions to the families.
    pub(super) exact_from: i64,
    tries: u32,
    /// The upper bound of `take` and of each rise.
    far: i64,
}

impl<'a> HeapMoves<'a> {
    /// The moves that leave `heaps` heaps, or `None` if the rule cannot be written without loops and opaque parts, or
    /// may leave more stones than there were.
    pub(super) fn new(
        scheme: &'a Scheme,
        layout: Layout,
        pile: usize,
        heaps: usize,
        tuning: Tuning,
        budget: &'a Budget,
    ) -> Option<Self> {
        let far = if layout.unbounded { i64::MAX } else { FAR };
        let Formula { mut terms, clauses, .. } = Formula::new(scheme, layout, Steps::Moves, tuning, budget)?;
        let (clauses, fault) = clauses.into_parts();
        // A family takes some stones, so it cannot have a move that leaves more than there were.
        if scheme.module.has_into() && heaps > 1 {
            let fits = total_fits(&mut terms);
            clauses.iter().chain([&fault]).all(|&clause| terms.unless(clause, fits) == Term::FALSE).then_some(())?;
        }
        let take = terms.fresh((i64::from(heaps == 0), far));
        let rises: Vec<Var> = (0..heaps).map(|_| terms.fresh((0, far))).collect();
        let mut sizes = Vec::new();
        for &rise in &rises {
            let rise = terms.var(rise);
            sizes.insert(0, terms.sum([sizes.first().copied().unwrap_or(Term::TRUE), rise]));
        }
        let taken = terms.var(take);
        let heap = terms.sum(sizes.iter().copied().chain([taken]));
        sizes.resize(if terms.layout.paired { 1 } else { heaps }, Term::ZERO);
        let after = sizes.iter().enumerate().map(|(at, &size)| (terms.after(pile + at), size));
        let mut rewriter = Rewriter::replacing(after.chain([(terms.before(pile), heap)]));
        let allowed = terms.or(clauses);
        let [allowed, fault] = [allowed, fault].map(|condition| {
            let condition = rewriter.rewrite(&mut terms, condition);
            terms.without_loops(condition).filter(|&condition| !terms.is_opaque(condition))
        });
        let allowed = allowed?;
        let fault = fault?;
        let registers = Registers::for_ranges(&terms);
        (!terms.overflowed).then_some(HeapMoves {
            scheme,
            budget,
            terms,
            registers,
            allowed,
            fault,
            take,
            rises,
            exact_from: 0,
            tries: 0,
            far,
        })
    }

    /// The families, or `None` if the moves have another shape.
    pub(super) fn families(&mut self) -> Option<Vec<Family>> {
        let mut families = Vec::<Family>::new();
        let mut pending = vec![self.terms.var_bounds(self.take)];
        while let Some((low, high)) = pending.pop() {
            self.tries += 1;
            let least = match self.decide_all((low, high)) {
                _ if self.tries > MAX_TRIES || low > FAR || self.budget.check().is_err() => return None,
                Some(false) => continue,
                Some(true) => vec![0; self.rises.len()],
                None if low == high => match self.least_rises(low)? {
                    Some(least) => least,
                    None => continue,
                },
                None => {
                    let middle = low + ((high - low) / 2).min(low);
                    pending.extend([(middle + 1, high), (low, middle)]);
                    continue;
                }
            };
            if least.len() > 2 && least.iter().any(|&rise| rise > 0) {
                return None;
            }
            let end = if high == self.far { i64::MAX } else { high };
            let rise = |at| least.get(at).copied().unwrap_or(0);
            let family = Family { heaps: least.len(), takes: low..=end, least: 1 + rise(0), gap: rise(1) };
            match families.last_mut() {
                Some(last) if *last.takes.end() + 1 == low && (last.least, last.gap) == (family.least, family.gap) => {
                    last.takes = *last.takes.start()..=end
                }
                _ => families.push(family),
            }
        }
        Some(families)
    }

    /// The least rises from which on every way to take `take` stones is a move, apart from exceptions at small heaps.
    /// The inner option is `None` if no way is a move, and the outer is `None` if the moves have another shape.
    fn least_rises(&mut self, take: i64) -> Option<Option<Vec<i64>>> {
        let heaps = self.rises.len();
        // A cell has one rise for each heap. The rise `last` stands for itself and all larger rises.
        let last: i64 = if heaps <= 2 { 32 } else { 4 };
        let mut cell = |rises: &[i64]| {
            self.tries += 1;
            let bounds: Vec<Bounds> =
                rises.iter().map(|&rise| (rise, if rise == last { self.far } else { rise })).collect();
            self.decide((take, take), &bounds)
        };
        let edge =
            |at: usize, rise: i64| (0..heaps).map(|other| if other == at { rise } else { last }).collect::<Vec<_>>();
        let least: Option<Vec<i64>> = cell(&vec![last; heaps])?.then(|| {
            (0..heaps).map(|at| (0..last).find(|&rise| cell(&edge(at, rise)) == Some(true)).unwrap_or(last)).collect()
        });
        let mut exact_from = 0;
        for index in 0..(last + 1).pow(heaps.narrow::<u32>()) {
            let rises: Vec<i64> =
                (0..heaps.narrow::<u32>()).map(|at| index / (last + 1).pow(at) % (last + 1)).collect();
            let expected =
                least.as_ref().is_some_and(|least| rises.iter().zip(least).all(|(rise, least)| rise >= least));
            if cell(&rises)? != expected {
                let left: i64 = rises.iter().zip((1..=heaps as i64).rev()).map(|(rise, heaps)| rise * heaps + 1).sum();
                exact_from = exact_from.max((!rises.contains(&last)).then_some(take + left + 1)?);
            }
        }
        self.exact_from = self.exact_from.max(exact_from);
        Some(least)
    }

    /// Whether the ways to take an amount in this range are all moves (`true`) or all not, or `None` if neither is
    /// shown. Rules often treat equal heaps specially, so a rise of 0 is tried separately.
    fn decide_all(&mut self, take: Bounds) -> Option<bool> {
        let heaps = self.rises.len();
        let mut answers = (0..1 << heaps).map(|zeros: u32| {
            let rises: Vec<Bounds> =
                (0..heaps).map(|at| if zeros >> at & 1 == 1 { (0, 0) } else { (1, self.far) }).collect();
            self.decide(take, &rises)
        });
        let first = answers.next()??;
        answers.all(|other| other == Some(first)).then_some(first)
    }

    /// Whether the points of a box are all moves (`true`) or all not, or `None` if intervals show neither, or the rule
    /// may raise an error there.
    fn decide(&mut self, take: Bounds, rises: &[Bounds]) -> Option<bool> {
        let mut machine = Machine::new(&self.terms, &[], self.scheme, self.budget, &mut self.registers);
        machine.confine(self.take, take);
        self.rises.iter().zip(rises).for_each(|(&rise, &bounds)| machine.confine(rise, bounds));
        let (must, may) = machine.interval(self.allowed);
        (must == may && !machine.may_hold(self.fault)).then_some(must == 1)
    }
}
