//! The meaning of a file's rule: try every candidate B. If B passes `position` and `measure`, and some `move` clause is
//! true of A and B, then B is an option of A.
//!
//! On `heaps` the rule is about one heap, so here A is one heap and B is what may replace it.

use super::{Domain, Evaluator, Meter, Position, Scheme, Value, ops};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::check::tree::Clause;

const QUICK_STONES: u128 = 16;
const QUICK_STEPS: u64 = 4000;

/// Finds the options of a position by evaluating a game's clauses on every candidate.
pub struct Rule<'a> {
    scheme: &'a Scheme,
    evaluator: Evaluator<'a>,
    measure: Option<&'a Clause>,
}

/// The position A that a move starts from, with the values that are computed once for all its candidates.
struct Origin<'p, 'c> {
    position: &'p Position,
    value: Value,
    measure: Option<Value>,
    /// The clauses to test, each with its domain.
    clauses: Vec<(&'c Clause, Domain<'c>)>,
}

impl<'a> Rule<'a> {
    pub fn new(scheme: &'a Scheme, budget: &'a Budget) -> Self {
        Self::metered(scheme, Meter::unlimited(budget))
    }

    /// A rule whose every evaluation fails once `meter` has run out.
    pub fn metered(scheme: &'a Scheme, meter: Meter<'a>) -> Self {
        Self { scheme, evaluator: Evaluator::new(scheme, meter), measure: scheme.module.measure.as_ref() }
    }

    /// The same rule, in which a step need not lower the measure.
    pub fn without_measure(self) -> Self {
        Self { measure: None, ..self }
    }

    /// Whether the rule can be evaluated on every pair of positions, with no error, in about the time that planning
    /// takes. The board must be `piles`, `stones` or `state`.
    pub fn is_quick(scheme: &'a Scheme, budget: &'a Budget) -> bool {
        let whole = scheme.board().whole();
        let mut rule =
            Self { evaluator: Evaluator::new(scheme, Meter::new(budget, QUICK_STEPS)), ..Self::new(scheme, budget) };
        let mut read = |from: &Position| rule.each_option(from, &mut |_| Ok(()));
        whole.stone_count() <= QUICK_STONES
            && read(&whole)
                .and_then(|()| scheme.board().each_candidate(scheme, &whole, Domain::Usual, &mut read))
                .is_ok()
    }

    /// Visits the options of `from`.
    pub fn each_option(&mut self, from: &Position, visit: &mut dyn FnMut(&Position) -> Result<()>) -> Result<()> {
        let origin = self.origin(from, &self.scheme.module.moves)?;
        self.each_candidate(&origin, &mut |this, to| if this.accepts(&origin, to, true)? { visit(to) } else { Ok(()) })
    }

    /// Visits the positions that would be options of `from` if every `move` clause were true, and changed every part.
    pub fn each_below(&mut self, from: &Position, visit: &mut dyn FnMut(&Position) -> Result<()>) -> Result<()> {
        let mut origin = self.origin(from, &self.scheme.module.moves)?;
        for (_, domain) in origin.clauses.iter_mut().filter(|(_, domain)| matches!(domain, Domain::Changes(_))) {
            *domain = Domain::Usual;
        }
        self.each_candidate(&origin, &mut |this, to| if this.accepts(&origin, to, false)? { visit(to) } else { Ok(()) })
    }

    /// Whether [`Rule::each_below`] would visit the candidate `to`.
    pub fn is_below(&mut self, from: &Position, to: &Position) -> Result<bool> {
        let origin = self.origin(from, &[])?;
        self.accepts(&origin, to, false)
    }

    /// Visits each B that is in the domain of some clause, once.
    fn each_candidate(
        &mut self,
        from: &Origin,
        visit: &mut dyn FnMut(&mut Self, &Position) -> Result<()>,
    ) -> Result<()> {
        let scheme = self.scheme;
        let board = self.scheme.board();
        let mut done: Vec<Domain> = Vec::new();
        for &(_, domain) in &from.clauses {
            if !done.contains(&domain) {
                board.each_candidate(scheme, from.position, domain, &mut |to| {
                    let is_new = done.iter().all(|&earlier| !board.is_candidate(from.position, to, earlier));
                    if is_new { visit(self, to) } else { self.evaluator.meter.charge(1) }
                })?;
                done.push(domain);
            }
        }
        Ok(())
    }

    /// Whether one of `moves` allows a step. The step must be one that the board does not refuse.
    pub fn allows(&mut self, moves: &[Clause], from: &Position, to: &Position) -> Result<bool> {
        let origin = self.origin(from, moves)?;
        let is_asked = origin.clauses.iter().any(|&(_, domain)| self.scheme.board().is_candidate(from, to, domain));
        Ok(is_asked && self.accepts(&origin, to, true)?)
    }

    /// Whether a step that the board does not refuse is in the domain of `clause`.
    pub fn asks(&mut self, clause: &Clause, from: &Position, to: &Position) -> Result<bool> {
        let domain = self.domain(clause, from)?;
        Ok(self.scheme.board().is_candidate(from, to, domain))
    }

    /// The candidates on which `clause` is tested, for a move from `from`.
    pub fn domain<'c>(&mut self, clause: &'c Clause, from: &Position) -> Result<Domain<'c>> {
        let Some(body) = &clause.into else {
            return Ok(clause.changes.as_deref().map_or(Domain::Usual, Domain::Changes));
        };
        let heap = [self.scheme.board().origin(from)];
        let most = self.evaluator.call(body, &heap).and_then(|most| {
            ops::non_negative(most.int(), "the number after `into`").map_err(|error| error.at(body.expr.span, "this"))
        });
        let most = most.map_err(|error| error.during(|| format!("with h = {}", self.scheme.brief(&heap[0]))))?;
        Ok(Domain::Into(most.unsigned_abs()))
    }

    /// Whether the `move` clause with this index allows some step from `from`. A step on which the clause raises an
    /// error counts as not allowed.
    pub fn fires(&mut self, clause: usize, from: &Position) -> Result<bool> {
        let scheme = self.scheme;
        let clause = &scheme.module.moves[clause];
        let mut fired = false;
        scheme.board().each_candidate(scheme, from, self.domain(clause, from)?, &mut |to| {
            fired = fired || self.clause_allows(clause, from, to)?;
            self.evaluator.meter.charge(1)
        })?;
        Ok(fired)
    }

    /// Whether `clause` allows a step. An error in the clause gives `false`, but a reached limit is passed on.
    pub fn clause_allows(&mut self, clause: &Clause, from: &Position, to: &Position) -> Result<bool> {
        self.allows(std::slice::from_ref(clause), from, to)
            .or_else(|error| if error.is_error() { Ok(false) } else { Err(error) })
    }

    /// Whether `pair[1]` passes the `position` clauses and `clause` is true of the pair, even if the board would refuse
    /// the step. Any error gives `false`.
    pub fn is_true_of(&mut self, clause: &Clause, pair: &[Value; 2]) -> bool {
        matches!(self.failed_clause(&pair[1]), Ok(None))
            && self.evaluator.call(&clause.body, pair).is_ok_and(|it| it.bool())
    }

    /// Whether `position`, which lies within X, passes every `position` clause.
    pub fn is_position(&mut self, position: &Position) -> Result<bool> {
        match self.admit(position) {
            Err(error) if error.code == Code::NotAPosition => Ok(false),
            admitted => admitted.map(|()| true),
        }
    }

    /// Fails unless `position`, which lies within X, passes every `position` clause, and any `measure` evaluates on it.
    pub fn admit(&mut self, position: &Position) -> Result<()> {
        let scheme = self.scheme;
        if let Position::Sum(parts) = position {
            let budget = self.evaluator.meter.budget;
            return scheme
                .summands()
                .iter()
                .zip(parts)
                .try_for_each(|(game, part)| Rule::new(game, budget).admit(part));
        }
        if scheme.module.positions.is_empty() && !scheme.has_measure() {
            return Ok(());
        }
        let value = scheme.value_of(position);
        let with_position =
            |error: Diagnostic| error.during(|| format!("with A = {}", scheme.brief_position(position)));
        if let Some(clause) = self.failed_clause(&value).map_err(with_position)? {
            return Err(Diagnostic::error(
                Code::NotAPosition,
                format!("{} is no position", scheme.brief_position(position)),
            )
            .at(clause.body.expr.span, "this does not hold of it")
            .help("choose one that satisfies every `position` clause, or change the parameters with `-p`"));
        }
        self.measure(&value).map(drop).map_err(with_position)
    }

    fn origin<'p, 'c>(&mut self, position: &'p Position, moves: &'c [Clause]) -> Result<Origin<'p, 'c>> {
        let value = self.scheme.board().origin(position);
        let clauses = moves.iter().map(|clause| Ok((clause, self.domain(clause, position)?))).collect::<Result<_>>()?;
        Ok(Origin { position, measure: self.measure(&value)?, value, clauses })
    }

    /// Whether `to` passes `position` and `measure` and, if `with_moves` is set, some `move` clause allows the step. An
    /// error gets a note that names both positions.
    fn accepts(&mut self, from: &Origin, to: &Position, with_moves: bool) -> Result<bool> {
        let scheme = self.scheme;
        self.passes_clauses(from, to, with_moves).map_err(|error| {
            error.during(|| {
                let [before, after] = scheme.board().step_letters();
                format!("with {before} = {} and {after} = {}", scheme.brief(&from.value), scheme.brief_position(to))
            })
        })
    }

    fn passes_clauses(&mut self, from: &Origin, to: &Position, with_moves: bool) -> Result<bool> {
        self.evaluator.meter.charge(16)?;
        let after = self.scheme.value_of(to);
        if self.failed_clause(&after)?.is_some() || from.measure.is_some() && self.measure(&after)? >= from.measure {
            return Ok(false);
        }
        let pair = [from.value.clone(), after];
        for &(clause, domain) in from.clauses.iter().filter(|_| with_moves) {
            let is_candidate = self.scheme.board().is_candidate(from.position, to, domain);
            if is_candidate && self.evaluator.call(&clause.body, &pair)?.bool() {
                return Ok(true);
            }
        }
        Ok(!with_moves)
    }

    /// The first `position` clause that is false of `position`, or `None` if all are true.
    fn failed_clause(&mut self, position: &Value) -> Result<Option<&'a Clause>> {
        for clause in &self.scheme.module.positions {
            if !self.evaluator.call(&clause.body, std::slice::from_ref(position))?.bool() {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }

    fn measure(&mut self, position: &Value) -> Result<Option<Value>> {
        self.measure.map(|clause| self.evaluator.call(&clause.body, std::slice::from_ref(position))).transpose()
    }
}
