//! Which variables a position has, on each kind of board.

use std::ops::Range;

use super::term::{Bounds, Layout};
use crate::base::convert::Convert;
use crate::eval::{Board, Bound, Position, Scheme, Set, State, Value};

impl Layout {
    /// The variables of a whole position before and after a move, or `None` on a board that has no fixed set of them.
    pub fn of(scheme: &Scheme) -> Option<Layout> {
        let (bounds, stones): (Vec<_>, _) = match scheme.board() {
            Board::Piles(piles) => (piles.limits.iter().map(|&size| (0, size)).collect(), 0),
            Board::Stones(stones) => (vec![(0, 1); stones.names.len()], stones.names.len()),
            Board::State(state) => {
                let parts = PartVariables::all(state);
                let mut bounds = vec![(0, 0); parts.iter().map(|part| part.limits.len()).sum()];
                for part in &parts {
                    part.indices().zip(&part.limits).for_each(|(index, &limit)| bounds[index] = (0, limit));
                }
                (bounds, PartVariables::stones(state))
            }
            Board::Heaps(_) | Board::Sum(_) => return None,
        };
        Some(Layout {
            before: bounds.clone(),
            after: bounds,
            stones,
            reversed: Vec::new(),
            kept: None,
            paired: true,
            shrinking: !scheme.module.may_grow(),
            may_stay: scheme.module.may_return(),
            unbounded: false,
            adjacency: scheme.adjacency().into(),
        })
    }

    /// Like [`Layout::of`], but only for the positions that play from `start` may reach. If nothing can grow, each pile
    /// is bounded by its size in `start`, and a stone that `start` lacks gets no variable.
    pub fn below(scheme: &Scheme, start: &Position) -> Option<Layout> {
        let whole = Layout::of(scheme)?;
        let (bounds, kept): (Vec<Bounds>, Option<&[u32]>) = match start {
            Position::Sizes(sizes) if whole.shrinking => (sizes.iter().map(|&size| (0, size)).collect(), None),
            Position::Stones(stones) if whole.shrinking && (1..whole.stones).contains(&stones.len()) => {
                (vec![(0, 1); stones.len()], Some(stones))
            }
            _ => return Some(whole),
        };
        let stones = kept.map_or(0, <[u32]>::len);
        Some(Layout { before: bounds.clone(), after: bounds, stones, kept: kept.map(Into::into), ..whole })
    }

    /// On `heaps`: the variables of a single heap of at most `largest` stones, treated as a pile. This suits a rule
    /// that never leaves two heaps.
    pub fn of_heap_as_pile(largest: i64) -> Layout {
        let bounds = vec![(0, largest)];
        Layout { before: bounds.clone(), after: bounds, paired: true, shrinking: true, ..Layout::default() }
    }

    /// The variables of a move that replaces a heap by `count` heaps. No size or coordinate exceeds `largest`, which is
    /// at least 2, or `i64::MAX` for no limit.
    pub fn of_heaps(scheme: &Scheme, largest: i64, count: usize) -> Layout {
        let mut layout = Layout::of_heaps_with_any_total(scheme, largest, count);
        if !layout.unbounded && !scheme.module.has_into() {
            layout
                .after
                .iter_mut()
                .zip(1..)
                .for_each(|(bounds, place)| bounds.1 = (largest / place).clamp(1, bounds.1));
        }
        layout
    }

    /// Like [`Layout::of_heaps`], but the heaps that are left may together be larger than the heap that they replace.
    pub fn of_heaps_with_any_total(scheme: &Scheme, largest: i64, count: usize) -> Layout {
        let unbounded = largest == i64::MAX;
        let width = scheme.module.heap_width().unwrap_or(1);
        let most = if unbounded || width > 1 { largest } else { largest - 1 };
        Layout {
            before: vec![(1, largest); width],
            after: vec![(1, most); count * width],
            unbounded,
            ..Layout::default()
        }
    }

    /// The variables of a move that shrinks one pile of at most `largest`, or `i64::MAX` for no limit, while the others
    /// are empty.
    pub fn of_pile(scheme: &Scheme, pile: usize, largest: i64) -> Layout {
        let bounds: Vec<Bounds> =
            (0..scheme.limits().len()).map(|at| (0, if at == pile { largest } else { 0 })).collect();
        let unbounded = largest == i64::MAX;
        Layout { before: bounds.clone(), after: bounds, paired: true, shrinking: true, unbounded, ..Layout::default() }
    }
}

/// The variables of one part of a `state`. The stones of all the sets come first, and then all the numbers.
#[derive(Clone)]
pub struct PartVariables {
    first: usize,
    /// The largest value of each variable.
    pub limits: Vec<i64>,
    /// If the part is one element of a range, or of a product of ranges: the least value of each coordinate. Each
    /// coordinate then has a variable, which is its offset from that least value. An element of any other set has a
    /// single variable, which is its index in the set.
    pub corner: Option<Vec<i64>>,
}

impl PartVariables {
    /// The variables of each part, in the order of the parts.
    pub fn all(state: &State) -> Vec<PartVariables> {
        let mut next = [0, PartVariables::stones(state)];
        let of_part = |bound: &Bound| {
            let sides = if let Bound::Element(set) = bound { as_box(set) } else { None };
            let limits = match &sides {
                Some(sides) => sides.iter().map(|(low, high)| high - low).collect(),
                None => bound.digit_limits(),
            };
            let next = &mut next[usize::from(!matches!(bound, Bound::Subset(_)))];
            let first = std::mem::replace(next, *next + limits.len());
            PartVariables { first, limits, corner: sides.map(|sides| sides.iter().map(|side| side.0).collect()) }
        };
        state.bounds.iter().map(of_part).collect()
    }

    /// The number of stones in all the parts that are sets.
    fn stones(state: &State) -> usize {
        state.bounds.iter().map(|bound| if let Bound::Subset(all) = bound { all.len() } else { 0 }).sum()
    }

    pub fn indices(&self) -> Range<usize> {
        self.first..self.first + self.limits.len()
    }
}

/// The range of each coordinate, if the set is a range of numbers or a product of such ranges.
fn as_box(set: &Set) -> Option<Vec<Bounds>> {
    let coordinates = |element: Value| match element {
        Value::Int(number) => Some(vec![number]),
        Value::Tuple(parts) => {
            parts.iter().map(|part| if let Value::Int(it) = part { Some(*it) } else { None }).collect()
        }
        _ => None,
    };
    let first = coordinates(set.at(0))?;
    let last = coordinates(set.at(set.len().narrow::<u64>() - 1))?;
    let sides: Vec<Bounds> = first.into_iter().zip(last).collect();
    let size = sides.iter().try_fold(1u128, |size, &(low, high)| size.checked_mul(u128::from(high.abs_diff(low)) + 1));
    let is_inside = |element| {
        coordinates(element)
            .is_some_and(|own| own.iter().zip(&sides).all(|(it, (low, high))| (low..=high).contains(&it)))
    };
    let is_full = size == Some(set.len()) && (sides.len() == 1 || set.iter().all(is_inside));
    (sides.iter().all(|(low, high)| low <= high) && is_full).then_some(sides)
}

/// What the variable of B with this index stands for, such as "pile 2" or "`limit`".
pub fn variable_name(scheme: &Scheme, index: usize) -> String {
    let Some(state) = scheme.state() else {
        let noun = if scheme.is_on_heaps() { "heap" } else { "pile" };
        return match scheme.module.heap_width() {
            Some(width) => format!("number {} of heap {}", index % width + 1, index / width + 1),
            None => format!("{noun} {}", index + 1),
        };
    };
    let mut parts = PartVariables::all(state).into_iter().zip(state.names.iter());
    let (part, name) = parts.find(|(part, _)| part.indices().contains(&index)).expect("each variable has a part");
    if part.limits.len() == 1 { format!("`{name}`") } else { format!("`{name}[{}]`", index - part.first + 1) }
}
