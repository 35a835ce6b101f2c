//! Runs a plan: the options of a position, as keys, with the errors that the literal reading has.

use std::sync::Arc;

use super::compile::Plan;
use super::enumeration::Cut;
use super::options::{generate, remove_repeats};
use super::outline::Outline;
use super::packing::KeyRun;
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
    /// On `heaps`, how many heaps each replacement has, or `None` where A and B have the same variables.
    heaps: Option<usize>,
    pub before: Coding,
    pub after: Coding,
    /// The compiled rule, or `None` if the rule is read literally.
    plan: Option<Arc<Plan>>,
    registers: Registers,
    /// A buffer for the keys on which the literal reading may raise an error.
    suspects: Vec<u64>,
    /// In a partizan game: a mover for Left and a mover for Right, on the same keys. Their owner gives the moves of
    /// both.
    players: Vec<Mover>,
}

impl Mover {
    /// A mover for the given steps. It reads the rule literally if `tuning` is `None`, the board is tiny, or no plan
    /// can be made.
    pub fn new(
        scheme: &Arc<Scheme>,
        layout: Layout,
        steps: Steps,
        tuning: Option<Tuning>,
        budget: &Budget,
    ) -> Result<Mover> {
        let heaps = (!layout.paired).then(|| layout.after.len() / layout.before.len());
        let is_tiny = |tuning: &Tuning| {
            !tuning.eager
                && tuning.allows(Method::SkipPlanning)
                && !scheme.is_on_heaps()
                && Rule::is_quick(scheme, budget)
        };
        let worthwhile = tuning.filter(|tuning| !is_tiny(tuning));
        if tuning.is_some() && worthwhile.is_none() {
            Method::SkipPlanning.note();
        }
        let plan = worthwhile.and_then(|tuning| {
            let plan = Plan::new(scheme, layout.clone(), steps, tuning, budget)?;
            let progress =
                plan.progress.as_ref().filter(|_| plan.fault == Term::FALSE && tuning.allows(Method::Shrinking));
            let shrinking = progress.and_then(|progress| progress.shrinking_layout(&layout));
            // The variable of an element is not a size, so nothing is gained if it happens never to rise.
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

    /// The mover for one player's moves. In an impartial game, or for no player, that is `self`.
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

    /// The rule below `start` as a set of steps. `positions` is about how many positions the steps will serve, which
    /// sets the effort.
    ///
    /// If the rule has no such form, the error is the condition that makes the steps depend on the position, if that is
    /// known.
    pub fn step_rule(&self, start: &[i64], positions: u64, budget: &Budget) -> Result<StepRule, Option<Span>> {
        let (plan, tuning) = self.plan.as_ref().zip(self.tuning).filter(|_| self.is_faultless()).ok_or(None)?;
        let mut obstacle = None;
        let mut of = |plan: &Plan| StepRule::of(plan, &self.scheme, start, positions, tuning, budget, &mut obstacle);
        let rule = of(plan).or_else(|| {
            // Splitting shows which piles stay, but it may also tear apart a condition that was on B alone.
            let layout = plan.terms.layout.clone();
            let whole = Tuning { effort: Effort::None, ..tuning };
            of(&Plan::new(&self.scheme, layout, self.steps, whole, budget)?)
        });
        rule.ok_or(obstacle)
    }

    /// On `piles`: groups of piles that are played independently, or `None` if the plan cannot show any.
    pub fn pile_groups(&self) -> Option<Vec<Vec<usize>>> {
        self.plan.as_ref().filter(|_| !self.layout.has_stones())?.pile_groups()
    }

    /// The rule as a table of moves, or `None` unless a position is only stones, the rule has that form, and play is
    /// known to end.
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

    /// A description of the plan, or `None` if the rule is read literally.
    pub fn outline(&self) -> Option<Outline> {
        self.plan.as_deref().map(Plan::outline)
    }

    /// The part of the rule that most keeps the plan from being faster, or `None` if there is no plan, or no part can
    /// be blamed.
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

    /// Like [`Mover::options`], but some options may be appended to `runs` instead of `keys`. Pass `runs` only if
    /// [`Mover::has_long_runs`].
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
            machine.load_position(self.before.packing.unpack(from));
            self.suspects.clear();
            let mut fuel = plan.fuel;
            match generate(plan, &plan.clauses[clause], &mut machine, from, &mut self.suspects, None, &mut fuel) {
                Ok(()) if !machine.gave_up => return Ok(!self.suspects.is_empty()),
                Err(Cut::Failed(error)) => return Err(error),
                _ => {}
            }
        }
        Rule::new(&self.scheme, budget).fires(clause, &self.before.position(from))
    }

    /// Appends the options that the plan gives, and then checks the suspects literally. [`Cut::Abandoned`] means that
    /// the position must be read literally instead.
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
            machine.load_position(self.before.packing.unpack(from));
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
            // An opaque value failed on a pair that was tried, so about as many steps will find that pair.
            (_, true) => SUSPECT_STEPS + 4 * steps_taken,
            _ => SUSPECT_STEPS + (keys.len() - start) as u64,
        };
        match generate(plan, &plan.suspects, &mut machine, from, &mut self.suspects, None, &mut fuel) {
            Ok(()) => {}
            // Out of steps. An error on a pair that is not a move may be missed, but an error on a move must be found.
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

    /// Appends the options that the literal reading gives.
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
