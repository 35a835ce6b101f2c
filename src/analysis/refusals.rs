//! Warns of *discarded* steps: those that a `move` clause would allow, but that the board refuses first, because they
//! pass a bound, fail to lower the measure, move stones between plain piles, or leave too many heaps or stones. The
//! author may have meant them as moves.

use std::sync::Arc;
use std::time::Duration;

use super::doubts::{MAX_SUMMANDS, read_rule};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::{counted, shorten};
use crate::check::growth_warnings;
use crate::check::tree::Clause;
use crate::eval::{Bound, Domain, PartValue, Position, Rule, Scheme};
use crate::plan::{Discards, refused_heaps};
use crate::solve::{Game, Scope, Space, Survey};

/// The work for each of the two searches from the start, counted in moves and values tried: about a millisecond.
const WORK_FROM_START: u64 = 10_000;
/// The search of a solved scope gets one more unit of work for every this many positions.
const POSITIONS_PER_WORK: u64 = 64;
/// Limits on the search from the start, since even one position may have too many moves to list.
const MAX_TIME: Duration = Duration::from_millis(300);
const MAX_BYTES: usize = 1 << 20;
/// The most heaps in an H that is tried.
const MAX_HEAPS: usize = 12;

/// A search for the smallest discarded step on `piles`, `stones` or `state`.
struct Search<'a> {
    scheme: &'a Scheme,
    discards: Discards,
    budget: &'a Budget,
    work: u64,
    /// The smallest discarded step so far, after the index of its clause.
    smallest: Option<(usize, [Position; 2])>,
}

/// Gives the warnings that need no survey. On `heaps`, sizes up to `largest_heap` count even if the start is smaller.
pub fn warn_from_start(
    game: &Game,
    start: &Position,
    largest_heap: i64,
    budget: &Budget,
    diagnostics: &mut Vec<Diagnostic>,
) {
    read_rule(&game.scheme, start, largest_heap, budget, diagnostics);
    diagnostics.extend(near_start(game, start, largest_heap, &budget.inner(Some(MAX_TIME))));
}

/// Looks for a discarded step from a sample of the positions in a solved scope.
pub(super) fn warn_from_survey(
    game: &Game,
    survey: &Survey,
    budget: &Budget,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    let moves = u64::try_from(&survey.census.counts.moves).unwrap_or(u64::MAX);
    let has_warned = diagnostics.iter().any(|found| matches!(found.code, Code::DiscardedMove | Code::AsksForGrowth));
    // The search from the start has seen all of a small game.
    if moves < WORK_FROM_START / 20 && survey.scope == Scope::Reachable || has_warned {
        return Ok(());
    }
    let Some(mut search) = Search::new(&game.scheme, budget) else { return Ok(()) };
    let positions = u64::try_from(&survey.census.counts.positions).unwrap_or(u64::MAX);
    let allowed = 10 * WORK_FROM_START + positions / POSITIONS_PER_WORK;
    let slots = survey.solved.slots(budget)?;
    // The slots are visited in runs of 16, spread evenly by Fibonacci hashing.
    let runs = slots.div_ceil(16).next_power_of_two();
    for run in (0..runs).map(|turn| turn.wrapping_mul(0x9E37_79B9_7F4A_7C15) % runs) {
        survey.solved.scan(slots.min(16 * run)..slots.min(16 * run + 16), &mut |position, _| {
            search.look_at(position);
            budget.check().map(|()| true)
        })?;
        search.work += 1;
        if search.work > allowed {
            break;
        }
    }
    diagnostics.extend(search.warning());
    Ok(())
}

fn near_start(game: &Game, start: &Position, largest_heap: i64, budget: &Budget) -> Option<Diagnostic> {
    if let Position::Sum(parts) = start {
        let mut kinds = game.scheme.kinds_of(parts).each.into_iter().take(MAX_SUMMANDS);
        return kinds.find_map(|(at, _)| with_stack(|| near_start(&game.summand(at), &parts[at], 0, budget)));
    }
    if game.scheme.is_on_heaps() {
        return on_heaps(&game.scheme, start, largest_heap, budget);
    }
    let mut search = Search::new(&game.scheme, budget)?;
    search.around(&mut game.space.clone(), start);
    search.warning()
}

impl<'a> Search<'a> {
    fn new(scheme: &'a Arc<Scheme>, budget: &'a Budget) -> Option<Self> {
        Discards::new(scheme, budget).map(|discards| Search { scheme, discards, budget, work: 0, smallest: None })
    }

    /// Searches breadth first from the start, and then along pseudo-random lines of play, which reach distant
    /// positions.
    fn around(&mut self, space: &mut Space, start: &Position) {
        let narrow = self.budget.at_most(MAX_BYTES);
        // An error in the rule is for the command itself to report.
        let mut visit = |this: &mut Self, position: &Position| {
            this.look_at(position);
            let options = space.options(position, &narrow).ok();
            this.work += options.as_ref().map_or(WORK_FROM_START, |options| 1 + options.len() as u64);
            options.unwrap_or_default()
        };
        let mut met = indexmap::IndexSet::from([start.clone()]);
        for next in 0.. {
            let Some(position) = met.get_index(next) else { return };
            let options = visit(self, position);
            met.extend(options);
            if self.work > WORK_FROM_START {
                break;
            }
        }
        let mut position = start.clone();
        while self.work < 2 * WORK_FROM_START {
            let mut options = visit(self, &position);
            let choice = (self.work.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize;
            position = choice.checked_rem(options.len()).map_or_else(|| start.clone(), |at| options.swap_remove(at));
        }
    }

    fn look_at(&mut self, from: &Position) {
        let scheme = self.scheme;
        for (clause, to) in self.discards.from(from, &mut self.work, self.budget) {
            // A step past a bound is preferred, because its warning names the pile.
            let is_smaller = |[known_from, known_to]: &[Position; 2]| {
                let own = (grows_within_bounds(scheme, from, &to), from.size_key(), to.size_key());
                own < (grows_within_bounds(scheme, known_from, known_to), known_from.size_key(), known_to.size_key())
            };
            if self.smallest.as_ref().is_none_or(|(_, known)| is_smaller(known)) {
                let mut rule = Rule::new(scheme, self.budget);
                let is_refused = passed_bound(scheme, &to).is_some()
                    || grows_within_bounds(scheme, from, &to)
                    || rule.is_below(from, &to) == Ok(false);
                let pair = [scheme.board().origin(from), scheme.value_of(&to)];
                self.work += 10;
                if is_refused && rule.is_true_of(&scheme.module.moves[clause], &pair) {
                    self.smallest = Some((clause, [from.clone(), to]));
                }
            }
        }
    }

    fn warning(self) -> Option<Diagnostic> {
        let (clause, [from, to]) = self.smallest?;
        let scheme = self.scheme;
        let module = &self.scheme.module;
        let clause = &module.moves[clause];
        let [before, after] = [(0, "A"), (1, "B")].map(|(at, usual)| clause.body.parameter_name(at).unwrap_or(usual));
        let step = [scheme.brief_position(&from), scheme.brief_position(&to)];
        if grows_within_bounds(scheme, &from, &to) {
            let cure = "use a `state` board, or add a `measure` that every move lowers";
            let warning =
                warning(Code::AsksForGrowth, clause, step, "a pile grows", cure, &format!("`{after} <= {before}`"));
            // The wording of the rule may have given a warning already.
            let is_new = growth_warnings(module).is_empty();
            return is_new.then(|| warning.at(module.board_span(), "a move only takes stones from these piles"));
        }
        let Some((index, bound)) = passed_bound(scheme, &to) else {
            let [lower, higher] = [after, before].map(|name| module.measure_pieces.join(name));
            let is_short = !lower.is_empty() && lower.len() <= 60 && !lower.contains(['\n', ':']);
            let condition =
                if is_short { format!("`{lower} < {higher}`") } else { "that the measure falls".to_owned() };
            let cure = "use a `state` board in place of `measure`, or `loopy` if play can return";
            let warning = warning(Code::DiscardedMove, clause, step, "it does not lower the measure", cure, &condition);
            return Some(warning.at(module.measure.as_ref()?.body.expr.span, "this must fall with every move"));
        };
        let name = scheme.size_name(index);
        let size =
            if scheme.state().is_some() { format!("{after}.{name}") } else { format!("|{after}[{}]|", index + 1) };
        let cure = if module.may_grow() {
            "make that bound larger"
        } else {
            "make that bound larger, on a `state` board where sizes may grow"
        };
        let warning = warning(
            Code::DiscardedMove,
            clause,
            step,
            &format!("{name} is at most {bound}"),
            cure,
            &format!("`{size} <= {bound}`"),
        );
        Some(warning.at(module.board_span(), "the bound is here"))
    }
}

/// Whether a step stays within the bounds, but makes a pile grow on a board where piles only shrink.
fn grows_within_bounds(scheme: &Scheme, from: &Position, to: &Position) -> bool {
    !scheme.module.may_grow()
        && passed_bound(scheme, to).is_none()
        && from.sizes().iter().zip(to.sizes()).any(|(before, after)| before < after)
}

/// The index and the bound of the position's first number that exceeds its bound, or `None` if all are within bounds.
fn passed_bound(scheme: &Scheme, position: &Position) -> Option<(usize, i64)> {
    let pairs: Vec<(i64, i64)> = match (position, scheme.state()) {
        (Position::Sizes(sizes), _) => sizes.iter().copied().zip(scheme.limits().iter().copied()).collect(),
        (Position::Parts(part_values), Some(state)) => {
            let numbers = |pair| match pair {
                (&PartValue::Number(number), &Bound::Number(limit)) => vec![(number, limit)],
                (PartValue::List(numbers), Bound::List(limits)) => {
                    numbers.iter().copied().zip(limits.iter().copied()).collect()
                }
                _ => Vec::new(),
            };
            part_values.iter().zip(&state.bounds).flat_map(numbers).collect()
        }
        _ => Vec::new(),
    };
    pairs.into_iter().enumerate().find(|(_, (size, bound))| size > bound).map(|(index, (_, bound))| (index, bound))
}

/// The warning about the smallest discarded step from a single heap, or `None` if no such step is found.
fn on_heaps(scheme: &Arc<Scheme>, start: &Position, largest_heap: i64, budget: &Budget) -> Option<Diagnostic> {
    let largest = scheme.heaps()?.largest_place(start).max(largest_heap).min(1 << 40);
    let mut rule = Rule::new(scheme, budget);
    let mut smallest_up_to = |largest: i64| {
        let each = scheme.module.moves.iter().flat_map(|clause| (1..=MAX_HEAPS).map(move |count| (clause, count)));
        let each = each.take_while(|_| !budget.must_stop());
        let leads =
            each.filter_map(|(clause, count)| Some((clause, refused_heaps(scheme, clause, largest, count, budget)?)));
        let steps = leads.filter(|(clause, [from, to])| {
            let is_lost =
                rule.allows(&scheme.module.moves, from, to) == Ok(false) && rule.asks(clause, from, to) == Ok(false);
            is_lost && rule.is_true_of(clause, &[scheme.board().origin(from), scheme.value_of(to)])
        });
        steps.min_by_key(|(_, step)| step.each_ref().map(Position::stone_count))
    };
    let mut found = smallest_up_to(Some(largest).filter(|&largest| largest >= 2)?)?;
    let mut too_small = 1;
    let mut enough = largest;
    while enough - too_small > 1 {
        let middle = too_small.midpoint(enough).min(2 * too_small);
        match smallest_up_to(middle) {
            Some(smaller) => (found, enough) = (smaller, middle),
            None => too_small = middle,
        }
    }
    let (clause, [from, to]) = found;
    let [heap, heaps] = [(0, "h"), (1, "H")].map(|(at, usual)| clause.body.parameter_name(at).unwrap_or(usual));
    let step =
        [format!("a heap of {}", scheme.brief(&scheme.board().origin(&from))), shorten(&scheme.show_position(&to), 60)];
    let count = to.sizes().len();
    Some(match Rule::new(scheme, budget).domain(clause, &from).ok()? {
        Domain::Into(most) => {
            let reason = format!("`into` allows only {}", counted(most, "heap"));
            warning(
                Code::DiscardedMove,
                clause,
                step,
                &reason,
                &format!("make the number after `into` at least {count}"),
                &format!("`|{heaps}| <= {most}`"),
            )
        }
        Domain::Usual | Domain::Changes(_) => {
            let cure = format!("write `into {count}` before the colon, or the most heaps that a move can leave");
            warning(
                Code::DiscardedMove,
                clause,
                step,
                "those heaps have more stones in all",
                &cure,
                &format!("`sum({heaps}) <= {heap}`"),
            )
        }
    })
}

fn warning(
    code: Code,
    clause: &Clause,
    [from, to]: [String; 2],
    reason: &str,
    cure: &str,
    condition: &str,
) -> Diagnostic {
    let message =
        format!("`{}` is true of the step from {from} to {to}, but that is no move, because {reason}", clause.name);
    Diagnostic::warning(code, message)
        .at(clause.span, "this is never asked about that step")
        .help(format!("if the step is meant, {cure}; if not, add the condition {condition} to the clause"))
}
