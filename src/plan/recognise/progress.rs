//! On a board where positions may grow: which way each variable can move, and whether play is sure to end.
//!
//! A move that makes a change which no move can undo lies on no cycle. With such moves set aside, more changes cannot
//! be undone. If repeating this sets all moves aside, the game has no cycle.

use std::ops::Range;

use crate::base::budget::Budget;
use crate::plan::solver::Solver;
use crate::plan::split::Case;
use crate::plan::term::{Layout, States, Term};

/// Changes looked at in all the rounds.
const MAX_WORK: usize = 50_000_000;
const DIRECTIONS: [States; 3] = [States::ADDED, States::REMOVED, States::UNCHANGED];

/// What the moves of a rule do to the variables. The rule must never let B be A.
pub struct Progress {
    /// For each variable, the ways in which some move may change it.
    ways: Vec<States>,
    /// The game was shown to have no cycle.
    pub always_ends: bool,
}

/// What one case may do: each quantity that may change, with whether it may rise, fall or stay.
///
/// The quantities are the variables, then the number of stones, and then the total of the numbers.
type Effect = Vec<(usize, States)>;

impl Progress {
    /// The progress that the cases of a rule make, or `None` if work must stop.
    pub fn of(cases: &[Case], solver: &mut Solver, budget: &Budget) -> Option<Progress> {
        let variables = solver.terms.layout.after.len();
        let each = cases.iter().filter(|case| case.may_change());
        let mut effects: Vec<Effect> =
            each.map(|case| (!budget.must_stop()).then(|| effect(case, solver))).collect::<Option<_>>()?;
        let ways = all_ways(&effects, variables)[..variables].to_vec();
        let mut work = 0;
        while !effects.is_empty() && work < MAX_WORK {
            let all = all_ways(&effects, variables);
            let is_monotone = |&(quantity, _): &(usize, States)| all[quantity] != States::CHANGED;
            let must_happen = |(_, ways): &(usize, States)| !ways.meets(States::UNCHANGED);
            let before = effects.len();
            effects.retain(|effect| {
                let all_monotone = effect.iter().filter(|(quantity, _)| *quantity < variables).all(is_monotone);
                !all_monotone && !effect.iter().any(|change| must_happen(change) && is_monotone(change))
            });
            if effects.len() == before {
                break;
            }
            work += variables + effects.iter().map(Vec::len).sum::<usize>();
        }
        Some(Progress { ways, always_ends: effects.is_empty() })
    }

    /// A layout on which the same moves only shrink a position, or `None` if there is no such layout, or it would be no
    /// faster.
    pub fn shrinking_layout(&self, layout: &Layout) -> Option<Layout> {
        let reversed: Vec<bool> = self.ways.iter().map(|ways| ways.meets(States::ADDED)).collect();
        let shrinking = Layout { shrinking: true, may_stay: false, ..layout.clone() };
        let is_one_way = !self.ways.contains(&States::CHANGED);
        match reversed.contains(&true) {
            false if !layout.has_stones() => Some(shrinking),
            true if is_one_way && (layout.has_only_stones() || !layout.has_stones()) => {
                Some(Layout { reversed, ..shrinking })
            }
            // A table of masks that only remove stones serves as it is.
            _ => None,
        }
    }
}

/// For each quantity, the directions in which some effect may change it.
fn all_ways(effects: &[Effect], variables: usize) -> Vec<States> {
    let mut all = vec![States::NONE; variables + 2];
    effects.iter().flatten().for_each(|&(quantity, ways)| all[quantity] = all[quantity] | ways & States::CHANGED);
    all
}

fn effect(case: &Case, solver: &mut Solver) -> Effect {
    let stones = solver.terms.layout.stones;
    let numbers = solver.terms.layout.numbers();
    let changing = |range: Range<usize>| range.filter(|&index| case.states[index].meets(States::CHANGED));
    let mut effect: Effect = changing(0..stones).map(|stone| (stone, case.states[stone])).collect();
    let extreme = |best: States, worst: States| {
        let gain = |&(_, ways): &(usize, States)| if ways.meets(best) { 1 } else { -i64::from(ways == worst) };
        effect.iter().map(gain).sum::<i64>()
    };
    let most = extreme(States::ADDED, States::REMOVED);
    let least = -extreme(States::REMOVED, States::ADDED);
    effect.push((numbers.end, directions([most > 0, least < 0, least <= 0 && 0 <= most])));
    let conditions = case.all_conditions(&mut solver.terms);
    let ways_of = |solver: &mut Solver, step: Term| {
        let terms = &mut solver.terms;
        let tests = [terms.negative(step), terms.positive(step), terms.within(step, 0, 0)];
        directions(tests.map(|test| solver.may_hold(conditions.iter().copied().chain([test]))))
    };
    let mut steps = Vec::new();
    for number in changing(numbers.clone()) {
        steps.push(solver.terms.step(number));
        effect.push((number, ways_of(solver, steps[steps.len() - 1])));
    }
    let total = solver.terms.if_it_fits(|terms| terms.sum(steps));
    effect.push((numbers.end + 1, total.map_or(States::ALL, |total| ways_of(solver, total))));
    effect
}

/// The ways of changing, given whether a quantity may rise, may fall, and may stay.
fn directions(possible: [bool; 3]) -> States {
    DIRECTIONS.into_iter().zip(possible).filter(|it| it.1).fold(States::NONE, |all, (way, _)| all | way)
}
