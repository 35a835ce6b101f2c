//! From a formula to a plan: tables of masks where the rule allows, and enumerations for the rest.

use std::collections::HashSet;

use super::enumeration::Enumeration;
use super::masks::{Masks, Row};
use super::order;
use super::packing::Packing;
use super::pile_tables::{PileRow, PileTables};
use super::tabulate::Tabulator;
use crate::base::budget::Budget;
use crate::base::source::Span;
use crate::base::tuning::{Effort, Method, Tuning};
use crate::eval::Scheme;
use crate::plan::lower::Recipe;
use crate::plan::lower::formula::{Formula, Steps};
use crate::plan::recognise::progress::Progress;
use crate::plan::solver::Solver;
use crate::plan::split::{Case, Setting, split};
use crate::plan::term::{Bounds, Fold, Layout, Node, Range, Rewriter, States, Term, Terms};

/// Cases are compared in pairs only up to this many.
const MAX_COMPARED: usize = 1500;

/// A move generator for one layout of variables.
pub struct Plan {
    pub(in crate::plan) terms: Terms,
    pub(in crate::plan) recipes: Vec<Recipe>,
    /// The condition that B passes the `position` clauses.
    pub(in crate::plan) is_position: Term,
    /// The cases of all clauses. The list is empty if the layout has stones.
    pub(in crate::plan) cases: Vec<Case>,
    /// The moves of all clauses that went into masks.
    pub(in crate::plan) table: Vec<Row>,
    /// How the key of an option is packed.
    pub(in crate::plan) after: Packing,
    /// The generator for each `move` clause.
    pub(in crate::plan) clauses: Vec<Generator>,
    /// No option is generated twice.
    pub(in crate::plan) distinct: bool,
    /// After this many steps at one position, a generator gives way to the literal reading.
    pub(in crate::plan) fuel: u64,
    /// The condition that the literal reading may raise an error on the step from A to B.
    pub(in crate::plan) fault: Term,
    /// Generates the pairs on which the literal reading may raise an error.
    pub(in crate::plan) suspects: Generator,
    /// Some part of the rule always fails. Every suspect must then be checked, because the suspects may be the moves
    /// that the author meant.
    pub(in crate::plan) has_sure_error: bool,
    /// Whether any generator evaluates terms.
    pub(in crate::plan) evaluates: bool,
    /// On a board where positions may grow: which way the moves change each variable, and whether play ends. It is not
    /// worked out if a move may lead from A to A.
    pub(in crate::plan) progress: Option<Progress>,
}

/// The moves that went into masks, and those that went into pile tables.
type Rows = (Vec<Row>, Vec<PileRow>);

/// Lists every B that satisfies some cases.
pub struct Generator {
    pub masks: Masks,
    pub pile_tables: PileTables,
    pub enumerations: Vec<Enumeration>,
    /// The condition on A under which B = A satisfies a case. The masks, tables and enumerations never give that B.
    pub stay: Term,
}

impl Plan {
    /// The plan for a scheme's rule, or `None` if its numbers are too large for terms, or work must stop.
    pub fn new(scheme: &Scheme, layout: Layout, steps: Steps, tuning: Tuning, budget: &Budget) -> Option<Plan> {
        let Formula { mut terms, recipes, is_position, assumed, clauses, has_sure_error } =
            Formula::new(scheme, layout, steps, tuning, budget)?;
        let (clauses, mut fault) = clauses.into_parts();
        let mut tabulator = Tabulator::new(&recipes, scheme, budget);
        let setting = Setting { scheme, recipes: &recipes, assumed: &assumed, tuning };
        let mut cases_of = |terms: &mut Terms, condition, effort| {
            let mut cases = split(terms, condition, effort, setting, budget);
            for case in cases.iter_mut().filter(|_| tuning.allows(Method::Tabulation)) {
                case.conditions.iter_mut().for_each(|condition| *condition = tabulator.simplify(terms, *condition));
            }
            cases.retain(|case| terms.and(case.conditions.iter().copied()) != Term::FALSE);
            cases
        };
        // A move that leaves many heaps has too many cases, and each number of heaps needs a plan of its own.
        let many_heaps = !terms.layout.paired && terms.layout.after.len() > 4 * terms.layout.before.len();
        let effort = if steps == Steps::Below || many_heaps { Effort::None } else { tuning.effort };
        let cases: Vec<Vec<Case>> = clauses.into_iter().map(|clause| cases_of(&mut terms, clause, effort)).collect();
        let suspects = cases_of(&mut terms, fault, if effort == Effort::Full { Effort::Refute } else { effort });
        if suspects.is_empty() {
            fault = Term::FALSE;
        }
        let after = Packing::new(&terms.layout.after);
        let may_stay = terms.layout.may_stay && steps == Steps::Moves;
        // A measure may well allow only steps that shrink.
        let may_grow = terms.layout.paired && !terms.layout.shrinking && steps == Steps::Moves;
        let mut solver = may_grow.then(|| Solver::new(terms.clone(), &recipes, scheme, tuning, budget));
        let mut generator = |cases: &[Case]| {
            let stays = |case: &&Case| solver.as_mut().filter(|_| may_stay).is_none_or(|solver| solver.may_stay(case));
            let stay = stay(&mut terms, cases.iter().filter(|case| case.may_stay()).filter(stays));
            Generator::new(&mut terms, cases, stay, &after, setting, budget)
        };
        let (suspects, _) = generator(&suspects)?;
        let (clauses, tables): (Vec<Generator>, Vec<_>) =
            cases.iter().map(|cases| generator(cases)).collect::<Option<_>>()?;
        let mut cases = cases.concat();
        let (table, pile_rows): (Vec<_>, Vec<_>) = tables.into_iter().unzip();
        let table = table.concat();
        let pile_rows = pile_rows.concat();
        let stays = clauses.iter().filter(|clause| clause.stay != Term::FALSE).count();
        let progress = solver.filter(|_| stays == 0).and_then(|mut solver| Progress::of(&cases, &mut solver, budget));
        let enumerations = clauses.iter().any(|clause| !clause.enumerations.is_empty());
        let distinct = stays <= 1
            && match (enumerations, pile_rows.is_empty()) {
                (true, _) => cases_are_disjoint(&cases),
                (false, true) => moves_are_distinct(&table),
                (false, false) => in_pairs(&pile_rows, PileRow::differs_from),
            };
        let evaluates = enumerations
            || !pile_rows.is_empty()
            || fault != Term::FALSE
            || stays > 0
            || clauses.iter().any(|clause| clause.masks.evaluates_terms());
        cases.retain(|_| !terms.layout.has_stones());
        let fuel = fuel(&terms, &clauses);
        (!terms.overflowed).then_some(Plan {
            terms,
            recipes,
            is_position,
            cases,
            table,
            after,
            clauses,
            distinct,
            fuel,
            fault,
            suspects,
            has_sure_error,
            evaluates,
            progress,
        })
    }

    /// The part of the rule that most keeps the plan from being faster, or `None` if no part can be blamed.
    pub fn obstacle(&self) -> Option<Span> {
        let levels =
            || self.clauses.iter().flat_map(|clause| &clause.enumerations).flat_map(|enumeration| &enumeration.levels);
        let tests = || levels().filter(|level| level.sieve.is_none()).flat_map(|level| &level.checks).copied();
        let opaque = tests()
            .take(64)
            .flat_map(|test| self.terms.subterms(test))
            .find(|&term| matches!(self.terms.node(term), Node::Opaque(..)));
        opaque.into_iter().chain(tests()).find_map(|term| self.terms.spans.get(&term).copied())
    }
}

impl Generator {
    /// The generator for some cases, with the rows that went into its tables, or `None` if work must stop.
    fn new(
        terms: &mut Terms,
        cases: &[Case],
        stay: Term,
        packing: &Packing,
        setting: Setting,
        budget: &Budget,
    ) -> Option<(Generator, Rows)> {
        let tuning = setting.tuning;
        let mut moves = Vec::new();
        let mut pile_rows = Vec::new();
        let mut enumerations = Vec::new();
        let paired = terms.layout.paired;
        for case in cases.iter().filter(|case| !paired || case.may_change()) {
            if budget.must_stop() {
                return None;
            }
            let may_be_row = terms.layout.has_stones() && tuning.allows(Method::Masks);
            if let Some(row) =
                terms.if_it_fits(|terms| may_be_row.then(|| Row::of(terms, case, packing, setting))?).flatten()
            {
                Method::Masks.note();
                moves.extend((row.guard != Term::FALSE).then_some(row));
                continue;
            }
            let enumeration = order::enumeration(terms, case, tuning, budget)?;
            let is_slow =
                !case.witnesses.is_empty() && enumeration.levels.iter().all(|level| !level.is_run) || tuning.eager;
            let rows = |terms: &mut Terms| PileRow::all(terms, case, pile_rows.len(), setting, budget);
            match (is_slow && tuning.allows(Method::PileTables)).then(|| terms.if_it_fits(rows)).flatten().flatten() {
                Some(rows) => {
                    Method::PileTables.note();
                    pile_rows.extend(rows);
                }
                None => enumerations.push(enumeration),
            }
        }
        moves.sort_unstable();
        moves.dedup();
        let masks = Masks::new(&moves, packing.words());
        Some((
            Generator { masks, pile_tables: PileTables::new(&pile_rows, packing), enumerations, stay },
            (moves, pile_rows),
        ))
    }
}

/// The condition on A under which one of the cases holds with B = A.
fn stay<'c>(terms: &mut Terms, cases: impl Iterator<Item = &'c Case>) -> Term {
    let mut ways = Vec::new();
    for case in cases.take_while(|_| terms.layout.may_stay).collect::<Vec<_>>() {
        let mut conditions = case.conditions.clone();
        conditions.extend((0..terms.layout.stones).map(|stone| terms.in_states(stone, case.states[stone])));
        let all = terms.and(conditions);
        let holds = Rewriter::assuming(vec![States::UNCHANGED; case.states.len()]).rewrite(terms, all);
        let witnesses = case.live_witnesses(terms).into_iter().map(|var| {
            let (low, high) = terms.var_bounds(var);
            Range { var, low: terms.constant(low), high: terms.constant(high) }
        });
        let witnesses: Vec<Range> = witnesses.collect();
        ways.push(terms.fold(Fold::Any, &witnesses, holds));
    }
    terms.or(ways)
}

/// The steps that an enumeration may take at one position.
///
/// An enumeration lists every witness of a move, while the literal reading stops at the first. So if a witness has too
/// many values to list, the limit is a few steps for each B that the literal reading would try. Otherwise there is no
/// limit.
fn fuel(terms: &Terms, clauses: &[Generator]) -> u64 {
    let size = |(low, high): Bounds| high.abs_diff(low) + 1;
    let [before, after] = [&terms.layout.before, &terms.layout.after]
        .map(|all| all.iter().fold(1, |product: u64, &bounds| product.saturating_mul(size(bounds))));
    let enough = before.max(after).saturating_mul(64).max(1 << 16);
    let mut levels = clauses.iter().flat_map(|clause| &clause.enumerations).flat_map(|enumeration| &enumeration.levels);
    if levels.any(|level| size(terms.var_bounds(level.var)) > enough.max(1 << 24)) { enough } else { u64::MAX }
}

/// True only if the cases never give the same option twice.
fn cases_are_disjoint(cases: &[Case]) -> bool {
    let differ = |a: &Case, b: &Case| a.states.iter().zip(&b.states).any(|(&a, &b)| a & b == States::NONE);
    cases.iter().all(|case| case.witnesses.is_empty()) && in_pairs(cases, differ)
}

/// True only if the moves never give the same option twice.
fn moves_are_distinct(moves: &[Row]) -> bool {
    let mut seen = HashSet::new();
    if moves.iter().any(|one| !one.branches.is_empty()) {
        return moves.len() == 1;
    }
    moves.iter().all(|one| one.change.exact_change().is_some_and(|change| seen.insert(change)))
        || in_pairs(moves, |a, b| a.change.differs_from(&b.change))
}

/// Whether every two items pass `test`. With too many items to compare, the answer is no.
fn in_pairs<T>(items: &[T], test: impl Fn(&T, &T) -> bool) -> bool {
    items.len() <= MAX_COMPARED && items.iter().enumerate().all(|(at, a)| items[..at].iter().all(|b| test(a, b)))
}
