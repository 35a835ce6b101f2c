//! Runs a plan: the options of a position, as keys, with the errors that the literal reading has.

use std::sync::Arc;

use super::compile::{Generator, Plan};
use super::enumeration::{Cut, Run, Sink};
use super::outline::Outline;
use super::packing::{KeyRun, Packing};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::source::Span;
use crate::base::tuning::{Effort, Method, Tuning};
use crate::eval::{Position, Rule, Scheme};
use crate::plan::coding::Coding;
use crate::plan::lower::formula::Steps;
use crate::plan::machine::{Machine, Registers};
use crate::plan::recognise::steps::StepRule;
use crate::plan::stone_move::StoneMove;
use crate::plan::term::{Layout, Term};
use crate::values::Player;

/// Steps spent at each position on looking for errors among the pairs that are not moves.
const SUSPECT_STEPS: u64 = 200;

/// A walk gains nothing from runs that are shorter than this.
const LONG_RUN: i64 = 100;

/// Generates options on `piles`, `stones` or `state`, or the replacements of one heap by some number of heaps.
#[derive(Clone)]
pub struct Mover {
    scheme: Arc<Scheme>,
    steps: Steps,
    tuning: Option<Tuning>,
    layout: Layout,
    /// On `heaps`, how many heaps each replacement has.
    heaps: Option<usize>,
    pub before: Coding,
    pub after: Coding,
    /// Without a plan, the rule is read literally.
    plan: Option<Arc<Plan>>,
    registers: Registers,
    suspects: Vec<u64>,
    /// In a partizan game: Left's own and Right's own, on the same keys. This one gives the moves of both.
    players: Vec<Mover>,
}

impl Mover {
    /// Without a tuning, it reads the rule literally.
    pub fn new(
        scheme: &Arc<Scheme>,
        layout: Layout,
        steps: Steps,
        tuning: Option<Tuning>,
        budget: &Budget,
    ) -> Result<Mover> {
        let heaps = (!layout.paired).then(|| layout.after.len() / layout.before.len());
        let is_tiny = |tuning: &Tuning| {
            !tuning.eager && tuning.allows(Method::Reading) && !scheme.is_on_heaps() && Rule::is_quick(scheme, budget)
        };
        let worthwhile = tuning.filter(|tuning| !is_tiny(tuning));
        if tuning.is_some() && worthwhile.is_none() {
            Method::Reading.note();
        }
        let plan = worthwhile.and_then(|tuning| {
            let plan = Plan::new(scheme, layout.clone(), steps, tuning, budget)?;
            let progress =
                plan.progress.as_ref().filter(|_| plan.fault == Term::FALSE && tuning.allows(Method::Shrinking));
            let shrinking = progress.and_then(|progress| progress.shrinking_layout(&layout));
            // An element is no size, so nothing is gained if it happens never to rise.
            let shrinking = shrinking.filter(|layout| layout.has_stones() || !scheme.limits().is_empty());
            let better = shrinking.and_then(|layout| Plan::new(scheme, layout, steps, tuning, budget));
            Some(Arc::new(better.inspect(|_| Method::Shrinking.note()).unwrap_or(plan)))
        });
        budget.check()?;
        let layout = plan.as_ref().map_or(layout, |plan| plan.terms.layout.clone());
        let [before, after] = [&layout.before, &layout.after].map(|side| Coding::new(scheme, &layout, side));
        let registers = plan.as_ref().map_or_else(Registers::default, |plan| Registers::new(&plan.terms));
        let both = Mover {
            scheme: scheme.clone(),
            steps,
            tuning,
            layout,
            heaps,
            before,
            after,
            plan,
            registers,
            suspects: Vec::new(),
            players: Vec::new(),
        };
        let is_whole_rule = steps == Steps::Moves && heaps.is_none();
        let players = Player::BOTH.into_iter().filter_map(|player| scheme.only(Some(player))).filter(|_| is_whole_rule);
        let players = players.map(|own| both.for_some_clauses(own, budget)).collect();
        budget.check().map(|()| Mover { players, ..both })
    }

    /// The mover on the same keys for a game that has only some of the clauses.
    fn for_some_clauses(&self, scheme: &Arc<Scheme>, budget: &Budget) -> Mover {
        let tuning = self.tuning.filter(|_| self.has_plan());
        let plan = tuning.and_then(|tuning| Plan::new(scheme, self.layout.clone(), self.steps, tuning, budget));
        let registers = plan.as_ref().map_or_else(Registers::default, |plan| Registers::new(&plan.terms));
        Mover { scheme: scheme.clone(), plan: plan.map(Arc::new), registers, ..self.clone() }
    }

    /// The mover for one player's moves. In an impartial game, or for no player, that is this one.
    #[inline]
    pub fn of(&mut self, player: Option<Player>) -> &mut Mover {
        match player.filter(|_| !self.players.is_empty()) {
            Some(player) => &mut self.players[player as usize],
            None => self,
        }
    }

    /// Whether the plan shows that no step is a move for both players.
    pub fn has_distinct_players(&self) -> bool {
        let is_given = self.scheme.module.moves.iter().all(|clause| clause.player.is_some());
        is_given && self.plan.as_ref().is_some_and(|plan| plan.distinct)
    }

    /// The mover for other steps between the same keys.
    pub fn with_steps(&self, steps: Steps, budget: &Budget) -> Result<Mover> {
        let Layout { shrinking, may_stay, .. } = Layout::of(&self.scheme).expect("the mover is for whole positions");
        Mover::new(&self.scheme, Layout { shrinking, may_stay, ..self.layout.clone() }, steps, self.tuning, budget)
    }

    pub fn allows(&self, method: Method) -> bool {
        self.tuning.is_some_and(|tuning| tuning.allows(method))
    }

    /// False if the rule is read literally.
    pub fn has_plan(&self) -> bool {
        self.plan.is_some()
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// False if the board or the plan shows that play never returns to a position.
    pub fn may_cycle(&self) -> bool {
        let progress = self.plan.as_ref().and_then(|plan| plan.progress.as_ref());
        self.layout.may_stay && !progress.is_some_and(|progress| progress.always_ends)
    }

    pub fn scheme(&self) -> &Arc<Scheme> {
        &self.scheme
    }

    /// The rule below `start` as a set of steps, which will serve about this many positions. If it is none,
    /// the error may be a condition that ties the step to the position.
    pub fn step_rule(&self, start: &[i64], positions: u64, budget: &Budget) -> Result<StepRule, Option<Span>> {
        let (plan, tuning) = self.plan.as_ref().zip(self.tuning).filter(|_| self.is_faultless()).ok_or(None)?;
        let mut tie = None;
        let mut of = |plan: &Plan| StepRule::of(plan, &self.scheme, (start, positions), tuning, budget, &mut tie);
        let rule = of(plan).or_else(|| {
            // Splitting shows which piles stay, but it may also tear apart a condition that was on B alone.
            let layout = plan.terms.layout.clone();
            let whole = Tuning { effort: Effort::None, ..tuning };
            of(&Plan::new(&self.scheme, layout, self.steps, whole, budget)?)
        });
        rule.ok_or(tie)
    }

    /// On `piles`: groups of piles that are played independently, if the plan shows that.
    pub fn pile_groups(&self) -> Option<Vec<Vec<usize>>> {
        self.plan.as_ref().filter(|_| !self.layout.has_stones())?.pile_groups()
    }

    /// Where a position is only stones: the rule as a table of moves, if it is one and play is known to end.
    pub fn stone_moves(&self, budget: &Budget) -> Option<Vec<StoneMove>> {
        let suits = self.layout.has_only_stones() && !self.may_cycle();
        let of = |mover: &Mover| mover.plan.as_ref().filter(|_| suits)?.stone_moves(budget);
        let [left, right] = &self.players[..] else { return of(self) };
        let each = [of(left)?, of(right)?].into_iter().zip(Player::BOTH);
        Some(each.flat_map(|(own, player)| own.into_iter().map(move |one| one.given_to(Some(player)))).collect())
    }

    /// Whether the plan shows that the rule can raise no error.
    pub fn is_faultless(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.fault == Term::FALSE) && self.players.iter().all(Mover::is_faultless)
    }

    /// There is none if the rule is read literally.
    pub fn outline(&self) -> Option<Outline> {
        self.plan.as_deref().map(Plan::outline)
    }

    pub fn obstacle(&self) -> Option<Span> {
        self.plan.as_ref()?.obstacle()
    }

    /// Appends the key of each option of `from` to `keys`, once.
    #[inline]
    pub fn options(&mut self, from: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        self.options_and_runs(from, keys, None, budget)
    }

    /// Whether many options may come in runs, from [`Mover::options_and_runs`].
    pub fn has_long_runs(&self) -> bool {
        let Some((plan, tuning)) = self.plan.as_ref().zip(self.tuning) else { return false };
        let mut levels = plan.clauses.iter().flat_map(|clause| &clause.enumerations).flat_map(|it| &it.levels);
        let is_long = |(low, high): (i64, i64)| tuning.eager || high - low >= LONG_RUN;
        tuning.allows(Method::Blocks)
            && plan.distinct
            && self.is_faultless()
            && self.after.packing.words() == 1
            && levels.any(|level| level.is_run && is_long(plan.terms.var_bounds(level.var)))
    }

    /// The same as [`Mover::options`], but it may leave some as runs. That needs [`Mover::has_long_runs`].
    #[inline]
    pub fn options_and_runs(
        &mut self,
        from: &[u64],
        keys: &mut Vec<u64>,
        mut runs: Option<&mut Vec<KeyRun>>,
        budget: &Budget,
    ) -> Result<()> {
        let start = keys.len();
        let first_run = runs.as_ref().map_or(0, |runs| runs.len());
        match self.planned(from, keys, runs.as_deref_mut(), budget) {
            Ok(()) => Ok(()),
            Err(Cut::Failed(error)) => Err(error),
            Err(Cut::Abandoned) => {
                keys.truncate(start);
                runs.into_iter().for_each(|runs| runs.truncate(first_run));
                self.literal(from, keys, budget)
            }
        }
    }

    /// Whether the `clause`-th `move` allows a step from `from`. An error counts as no.
    pub fn fires(&mut self, clause: usize, from: &[u64], budget: &Budget) -> Result<bool> {
        if let Some(plan) = &self.plan {
            let mut machine = Machine::new(&plan.terms, &plan.recipes, &self.scheme, budget, &mut self.registers);
            machine.load_all(self.before.packing.unpack(from));
            self.suspects.clear();
            match generate(plan, &plan.clauses[clause], &mut machine, from, &mut self.suspects, None, &mut {
                plan.fuel
            }) {
                Ok(()) if !machine.gave_up => return Ok(!self.suspects.is_empty()),
                Err(Cut::Failed(error)) => return Err(error),
                _ => {}
            }
        }
        Rule::new(&self.scheme, budget).fires(clause, &self.before.position(from))
    }

    #[inline]
    fn planned(
        &mut self,
        from: &[u64],
        keys: &mut Vec<u64>,
        mut runs: Option<&mut Vec<KeyRun>>,
        budget: &Budget,
    ) -> Result<(), Cut> {
        let Some(plan) = &self.plan else { return Err(Cut::Abandoned) };
        let mut machine = Machine::new(&plan.terms, &plan.recipes, &self.scheme, budget, &mut self.registers);
        if plan.evaluates {
            machine.load_all(self.before.packing.unpack(from));
        }
        let start = keys.len();
        let words = self.after.packing.words();
        let mut steps_taken = 0;
        for clause in &plan.clauses {
            let mut fuel = plan.fuel;
            generate(plan, clause, &mut machine, from, keys, runs.as_deref_mut(), &mut fuel)?;
            steps_taken += plan.fuel - fuel;
        }
        if !plan.distinct {
            remove_repeats(keys, start, words);
        }
        if plan.fault == Term::FALSE {
            return if machine.gave_up { Err(Cut::Abandoned) } else { Ok(()) };
        }
        self.suspects.clear();
        let mut fuel = match (plan.has_sure_error, machine.read_a_failure) {
            (true, _) => plan.fuel,
            // The pair on which it failed is among those that were tried, so about as many steps will find it.
            (_, true) => SUSPECT_STEPS + 4 * steps_taken,
            _ => SUSPECT_STEPS + (keys.len() - start) as u64,
        };
        match generate(plan, &plan.suspects, &mut machine, from, &mut self.suspects, None, &mut fuel) {
            Ok(()) => {}
            // An error in a pair that is no move may be missed, but not one in a move.
            Err(Cut::Abandoned) if !plan.has_sure_error => {
                for key in keys[start..].chunks(words) {
                    self.after
                        .packing
                        .unpack(key)
                        .enumerate()
                        .for_each(|(index, value)| machine.set(plan.terms.after(index), value));
                    self.suspects.extend(if machine.holds(plan.fault) { key } else { &[] });
                }
            }
            failed => return failed,
        }
        if machine.gave_up {
            return Err(Cut::Abandoned);
        }
        if !self.suspects.is_empty() {
            let origin = self.before.position(from);
            let mut rule = self.rule(budget);
            for key in self.suspects.chunks(words) {
                let suspect = self.after.position(key);
                match self.steps {
                    Steps::Below => rule.is_below(&origin, &suspect)?,
                    Steps::Moves | Steps::Unmeasured => rule.allows(&self.scheme.module.moves, &origin, &suspect)?,
                };
            }
        }
        Ok(())
    }

    #[cold]
    fn literal(&self, from: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        let origin = self.before.position(from);
        let mut rule = self.rule(budget);
        // A heap that is gone has no move, and the rule cannot be asked about it.
        if self.scheme.is_on_heaps() && origin.sizes().is_empty() {
            return Ok(());
        }
        let mut keep = |option: &Position| {
            if self.heaps.is_none_or(|count| option.sizes().len() == count) {
                budget.grow(keys, self.after.packing.words())?;
                self.after.pack(option, keys);
            }
            Ok(())
        };
        match self.steps {
            Steps::Moves | Steps::Unmeasured => rule.each_option(&origin, &mut keep),
            Steps::Below => rule.each_below(&origin, &mut keep),
        }
    }

    fn rule<'a>(&'a self, budget: &'a Budget) -> Rule<'a> {
        let rule = Rule::new(&self.scheme, budget);
        if self.steps == Steps::Unmeasured { rule.without_measure() } else { rule }
    }
}

#[inline]
fn generate(
    plan: &Plan,
    generator: &Generator,
    machine: &mut Machine,
    from: &[u64],
    keys: &mut Vec<u64>,
    runs: Option<&mut Vec<KeyRun>>,
    steps_left: &mut u64,
) -> Result<(), Cut> {
    generator.masks.options(from, machine, keys);
    if generator.pile_tables.rows() > 0 {
        generator.pile_tables.options(from, machine, keys);
    }
    if generator.stay != Term::FALSE && machine.holds(generator.stay) {
        keys.extend_from_slice(from);
    }
    let found = Options { packing: &plan.after, own: plan.terms.layout.paired.then_some(from), keys, runs };
    let mut run = Run { machine, steps_left, found };
    generator.enumerations.iter().try_for_each(|enumeration| run.enumerate(enumeration))
}

/// Collects the keys of the solutions.
struct Options<'a> {
    packing: &'a Packing,
    /// The position itself, which is left out. A move that changes nothing is generated apart.
    own: Option<&'a [u64]>,
    keys: &'a mut Vec<u64>,
    /// Without it, the keys of a run are listed too.
    runs: Option<&'a mut Vec<KeyRun>>,
}

impl Sink for Options<'_> {
    #[inline]
    fn take(&mut self, machine: &mut Machine) -> Result<(), Cut> {
        let start = self.keys.len();
        machine.budget.grow(self.keys, self.packing.words())?;
        self.packing.pack(machine.after(), self.keys);
        if self.own.is_some_and(|own| self.keys[start] == own[0] && self.keys[start..] == *own) {
            self.keys.truncate(start);
        }
        Ok(())
    }

    fn packing(&self) -> Option<&Packing> {
        (self.packing.words() == 1).then_some(self.packing)
    }

    fn take_run(&mut self, run: KeyRun, budget: &Budget) -> Result<(), Cut> {
        let pieces = self.own.map_or(run.split(run.count), |own| run.without(own[0]));
        for piece in pieces.into_iter().filter(|piece| piece.count > 0) {
            let count = usize::try_from(piece.count).unwrap_or(usize::MAX);
            match &mut self.runs {
                // Each of these options will need a slot of its own.
                Some(runs) => budget
                    .reserve(if count < 1 << 20 { 0 } else { count.saturating_mul(8) })
                    .map(|()| runs.push(piece))?,
                None => budget.grow(self.keys, count).map(|()| self.keys.extend(piece.keys()))?,
            }
        }
        Ok(())
    }
}

/// Keeps one of each key from `start` on.
fn remove_repeats(keys: &mut Vec<u64>, start: usize, words: usize) {
    fn in_place<const WORDS: usize>(keys: &mut [u64]) -> usize {
        let (keys, _) = keys.as_chunks_mut::<WORDS>();
        keys.sort_unstable();
        let mut kept = 0;
        for at in 0..keys.len() {
            keys[kept] = keys[at];
            kept += usize::from(keys.get(at + 1) != Some(&keys[at]));
        }
        kept * WORDS
    }
    let kept = match words {
        1 => in_place::<1>(&mut keys[start..]),
        2 => in_place::<2>(&mut keys[start..]),
        _ => {
            let mut sorted: Vec<&[u64]> = keys[start..].chunks(words).collect();
            sorted.sort_unstable();
            sorted.dedup();
            let sorted = sorted.concat();
            keys[start..start + sorted.len()].copy_from_slice(&sorted);
            sorted.len()
        }
    };
    keys.truncate(start + kept);
}
