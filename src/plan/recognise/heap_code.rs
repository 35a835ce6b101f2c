//! Recognises a rule on one heap or one pile as a take-and-break code.
//!
//! The rule is first examined on sizes up to 2⁵⁸, where terms show that nothing overflows. That gives the moves of any
//! heap of up to 2⁵⁵ stones. A period is a statement about all heaps, so a rule that looks like a finite octal code is
//! examined again on unbounded sizes, and must turn out to be the same code.

use std::ops::RangeInclusive;

use super::heap_moves::HeapMoves;
use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning};
use crate::eval::Scheme;
use crate::plan::lower::formula::{Formula, Steps, most_heaps};
use crate::plan::term::{Layout, Rewriter, Term};

/// The first examination is of heaps up to this size. Terms must be able to add several of them.
const LARGEST: i64 = 1 << 58;
/// The largest heap for which the first examination holds. The stones taken and each rise go up to this, which keeps
/// the whole heap below [`LARGEST`].
pub(super) const FAR: i64 = LARGEST / 8;
/// Moves that leave more heaps than this are always listed.
const MAX_HEAPS: usize = 3;

/// What is known of a rule's moves. That holds only for a range of sizes, so it is read through [`HeapCode::at`].
#[derive(Clone, Debug, Default)]
pub struct HeapCode {
    families: Vec<Family>,
    /// Bit k is set if the families have all the moves that leave k heaps.
    covered: u32,
    /// No move leaves more heaps than this.
    most: usize,
    /// Smaller heaps may be exceptions to the families.
    exact_from: i64,
    /// The rule is a finite octal code, for heaps of every size.
    is_octal: bool,
}

/// What a code tells of one heap. The heap's moves are those of the families, and for each number of heaps that the
/// families do not cover, those that a mover lists.
#[derive(Clone, Copy)]
pub struct CodeOfHeap<'a> {
    pub families: &'a [Family],
    covered: u32,
    most: usize,
}

/// Every way to take some stones and to leave the rest in a number of heaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    pub heaps: usize,
    /// How many stones may be taken. The range ends at `i64::MAX` if there is no limit.
    pub takes: RangeInclusive<i64>,
    /// The least size of a heap that is left.
    pub least: i64,
    /// With two heaps, the least difference between them.
    pub gap: i64,
}

impl HeapCode {
    /// The code of a rule on `heaps`, or of one pile while the others are empty. On piles the caller must have checked
    /// that every move shrinks the position. An empty pile counts as no heap.
    pub fn of(scheme: &Scheme, pile: usize, tuning: Option<Tuning>, budget: &Budget) -> HeapCode {
        let Some(tuning) = tuning.filter(|tuning| tuning.allows(Method::Codes) && scheme.module.heap_width().is_none())
        else {
            return HeapCode::unknown();
        };
        let code = HeapCode::up_to(LARGEST, scheme, pile, tuning, budget);
        let is_digit = |family: &Family| family.heaps <= 2 && (family.least, family.gap) == (1, 0) && !family.is_ray();
        let is_octal = code.covers_up_to(FAR) && code.families.iter().all(is_digit) && {
            let unbounded = HeapCode::up_to(i64::MAX, scheme, pile, tuning, budget);
            unbounded.covers_up_to(FAR) && unbounded.families == code.families
        };
        HeapCode { is_octal, ..code }
    }

    /// The code that tells nothing, so that every move must be listed.
    fn unknown() -> HeapCode {
        HeapCode { most: usize::MAX, ..HeapCode::default() }
    }

    /// The code that an examination of heaps of up to `largest` stones finds. `i64::MAX` means no limit.
    fn up_to(largest: i64, scheme: &Scheme, pile: usize, tuning: Tuning, budget: &Budget) -> HeapCode {
        let mut code = HeapCode::unknown();
        code.most = if scheme.is_on_heaps() {
            most_heaps(scheme, largest, tuning, budget).unwrap_or(usize::MAX)
        } else if !is_plain_pile(scheme, Layout::of_pile(scheme, pile, largest), pile, tuning, budget) {
            return code;
        } else {
            1
        };
        for heaps in 0..=code.most.min(MAX_HEAPS) {
            let layout = if scheme.is_on_heaps() {
                Layout::of_heaps(scheme, largest, heaps)
            } else {
                Layout::of_pile(scheme, pile, largest)
            };
            let Some(mut moves) = HeapMoves::new(scheme, layout, pile, heaps, tuning, budget) else { continue };
            if let Some(families) = moves.families() {
                Method::Codes.note();
                code.families.extend(families);
                code.covered |= 1 << heaps;
                code.exact_from = code.exact_from.max(moves.exact_from);
            }
        }
        code
    }

    /// What the code tells of a heap of this size. It has no families for a heap that is larger than was examined, or
    /// small enough to be an exception.
    #[inline]
    pub fn at(&self, heap: i64) -> CodeOfHeap<'_> {
        if heap > FAR && !self.is_octal {
            CodeOfHeap { families: &[], covered: 0, most: usize::MAX }
        } else if heap < self.exact_from {
            CodeOfHeap { families: &[], covered: 0, most: self.most }
        } else {
            CodeOfHeap { families: &self.families, covered: self.covered, most: self.most }
        }
    }

    /// What the code tells of all large heaps, as far as the rule was examined. This serves to describe the rule.
    pub fn in_general(&self) -> CodeOfHeap<'_> {
        self.at(FAR)
    }

    /// Whether no move need be listed, for any heap of up to `largest` stones.
    pub fn covers_up_to(&self, largest: i64) -> bool {
        self.at(0).covers_all() && self.at(largest).covers_all()
    }

    /// The most stones that a move takes, or `None` unless the rule is a finite octal code for heaps of every size.
    pub fn octal_limit(&self) -> Option<i64> {
        self.is_octal.then(|| self.families.iter().map(|family| *family.takes.end()).max().unwrap_or(0))
    }
}

/// Whether every size of a pile is a position, and every move makes the pile smaller, however large the board is made.
fn is_plain_pile(scheme: &Scheme, layout: Layout, pile: usize, tuning: Tuning, budget: &Budget) -> bool {
    let may_grow = scheme.module.may_grow();
    if scheme.module.positions.is_empty() && !may_grow {
        return true;
    }
    let may_stay = scheme.module.may_return();
    let largest = layout.before[pile].1;
    let layout = Layout { shrinking: !may_grow, may_stay, ..layout };
    let Some(formula) = Formula::new(scheme, layout, Steps::Moves, tuning, budget) else { return false };
    let Formula { mut terms, is_position, clauses, .. } = formula;
    let (clauses, fault) = clauses.into_parts();
    if is_position != Term::TRUE || fault != Term::FALSE {
        return false;
    }
    if !may_grow {
        return true;
    }
    // No clause may hold of a B that is A plus some rise. Where a player could pass, the rise may be 0.
    let rise = terms.fresh((i64::from(!may_stay), largest));
    let addends = [terms.before(pile), rise].map(|variable| terms.var(variable));
    let raised = terms.sum(addends);
    let mut rewriter = Rewriter::replacing([(terms.after(pile), raised)]);
    let allowed = terms.or(clauses);
    let allows_rise = rewriter.rewrite(&mut terms, allowed);
    terms.without_loops(allows_rise) == Some(Term::FALSE) && !terms.overflowed
}

impl CodeOfHeap<'_> {
    /// Whether the families have every move that leaves so many heaps.
    pub fn covers(self, heaps: usize) -> bool {
        heaps > self.most || heaps <= MAX_HEAPS && self.covered >> heaps & 1 == 1
    }

    /// The heaps left by one move of some family, taking as few stones as that family can, or `None` if no family has a
    /// move from this heap.
    pub fn some_move(self, heap: i64) -> Option<Vec<i64>> {
        self.families.iter().find_map(|family| {
            let total = family.totals(heap).next()?;
            let mut heaps = vec![family.least; family.heaps];
            heaps.first_mut().into_iter().for_each(|first| *first = total - family.least * (family.heaps as i64 - 1));
            Some(heaps)
        })
    }

    /// Whether no move need be listed.
    pub fn covers_all(self) -> bool {
        self.most <= MAX_HEAPS && self.covered == (2 << self.most) - 1
    }

    /// Whether the rule shows a limit to the number of heaps that a move leaves.
    pub fn limits_heaps(self) -> bool {
        self.most != usize::MAX
    }
}

impl Family {
    /// Whether there is no limit to the stones taken.
    pub fn is_ray(&self) -> bool {
        *self.takes.end() == i64::MAX
    }

    /// The total numbers of stones that the family may leave of a heap, descending.
    pub fn totals(&self, heap: i64) -> impl Iterator<Item = i64> + use<> {
        let fewest = self.heaps as i64 * self.least + self.gap;
        let most = if self.heaps == 0 { 0 } else { heap };
        ((heap - self.takes.end()).max(fewest)..=(heap - self.takes.start()).min(most)).rev()
    }

    /// The sizes that the smaller heap may have, when two heaps with `total` stones are left.
    pub fn smaller(&self, total: i64) -> RangeInclusive<i64> {
        self.least..=(total - self.gap) / 2
    }
}
