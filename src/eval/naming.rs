//! The name of a move: its clause, and the witnesses of that clause's outermost `exists`, as in "`take` with k = 3".

use super::{Evaluator, Meter, Position, Rule, Scheme, Value};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::check::tree::{Expr, Kind, Pattern, Quantifier};

/// The most evaluation steps that go into finding one name. They take some tens of milliseconds.
const MAX_STEPS: u64 = 3_000_000;

/// The most characters of one witness that are written.
const MAX_SHOWN: usize = 400;

/// Each variable with its value.
type Witnesses = Vec<(String, Value)>;
type Wanted<'w> = &'w dyn Fn(&[(String, Value)]) -> bool;

pub struct MoveName {
    /// On a sum, the path to the game that has the clause: the index of a summand, then an index within that summand,
    /// and so on.
    pub summands: Vec<usize>,
    pub clause: String,
    /// The witnesses, with any position written as plain numbers, lists and sets, so that any game can show them.
    pub witnesses: Witnesses,
    /// Whether the name is worth showing: it has witnesses, or the game has several `move` clauses.
    pub is_informative: bool,
}

impl MoveName {
    pub fn show(&self, scheme: &Scheme) -> String {
        let witness = |(name, value): &(String, Value)| format!("{name} = {}", scheme.show(value, MAX_SHOWN));
        let witnesses: Vec<String> = self.witnesses.iter().map(witness).collect();
        format!("`{}`{}{}", self.clause, if witnesses.is_empty() { "" } else { " with " }, witnesses.join(", "))
    }
}

impl Scheme {
    /// The first clause that allows a move, with its first witnesses, or `None` if no such clause is found within the
    /// limit on steps.
    pub fn move_name(&self, from: &Position, to: &Position) -> Option<MoveName> {
        self.move_name_such_that(from, to, &|_| true, &Budget::unlimited()).ok()?
    }

    /// The first name of a move that satisfies `wanted`, or `None` if no such name is found. A move has several names
    /// if several clauses or witnesses allow it.
    pub fn move_name_such_that(
        &self,
        from: &Position,
        to: &Position,
        wanted: &dyn Fn(&MoveName) -> bool,
        budget: &Budget,
    ) -> Result<Option<MoveName>> {
        let step = self.step(from, to, budget)?;
        let scheme = step.scheme;
        let mut evaluator = Evaluator::new(scheme, Meter::new(budget, MAX_STEPS));
        for clause in scheme.module.moves.iter().filter(|_| step.objection.is_none()) {
            let name = |witnesses: Witnesses| MoveName {
                summands: step.summands.clone(),
                clause: clause.name.clone(),
                is_informative: !witnesses.is_empty() || scheme.module.moves.len() > 1,
                witnesses: witnesses.into_iter().map(|(name, value)| (name, scheme.spell_within(&value))).collect(),
            };
            let pair = [scheme.board().origin(&step.from), scheme.value_of(&step.to)];
            let is_asked = Rule::new(scheme, budget).asks(clause, &step.from, &step.to)?;
            let found = evaluator.inside(&clause.body, &pair, |evaluator| {
                let suits = |witnesses: &[(String, Value)]| wanted(&name(witnesses.to_vec()));
                let expr = &clause.body.expr;
                // A witness shows by itself that its `exists` is true.
                let is_exists = matches!(expr.kind, Kind::Quantifier(Quantifier::Exists, ..));
                if !is_asked || !is_exists && !evaluator.truth(expr)? {
                    return Ok(None);
                }
                match evaluator.witnesses(expr, &clause.body.names, &[], &suits)? {
                    None => Ok((suits(&[]) && evaluator.truth(expr)?).then(Vec::new)),
                    witnesses => Ok(witnesses),
                }
            });
            match found {
                Ok(Some(witnesses)) => return Ok(Some(name(witnesses))),
                Err(limit) if !limit.is_error() => return Err(limit),
                Ok(None) | Err(_) => {}
            }
        }
        Ok(None)
    }
}

impl Evaluator<'_> {
    /// The first witnesses of the outermost `exists` in `expr` that satisfy `wanted`, appended to `so_far`, or `None`
    /// if no witnesses do. `expr` must be true, or be an `exists` itself. `names` has the name of each slot.
    fn witnesses(
        &mut self,
        expr: &Expr,
        names: &[String],
        so_far: &[(String, Value)],
        wanted: Wanted,
    ) -> Result<Option<Witnesses>> {
        with_stack(|| match &expr.kind {
            Kind::Quantifier(Quantifier::Exists, binders, body) => {
                let mut found = None;
                self.each(binders, &mut |this| {
                    if this.truth(body)? {
                        let slots = expr.patterns().into_iter().flat_map(Pattern::variables);
                        let mut all = so_far.to_vec();
                        all.extend(slots.map(|(slot, _)| (names[slot].clone(), this.local(slot).clone())));
                        found = match body.kind {
                            Kind::Quantifier(Quantifier::Exists, ..) => this.witnesses(body, names, &all, wanted)?,
                            _ => wanted(&all).then_some(all),
                        };
                    }
                    Ok(found.is_none())
                })?;
                Ok(found)
            }
            Kind::And(items) | Kind::Or(items) => {
                for item in items {
                    // An operand of `or` after the first true one may fail to evaluate, so an error counts as false.
                    if self.truth(item) == Ok(true)
                        && let Some(found) = self.witnesses(item, names, so_far, wanted)?
                    {
                        return Ok(Some(found));
                    }
                }
                Ok(None)
            }
            Kind::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.witnesses(&parts[branch], names, so_far, wanted)
            }
            Kind::Let(pattern, pair) => {
                let value = self.eval(&pair[0])?;
                self.bind(pattern, value)?;
                self.witnesses(&pair[1], names, so_far, wanted)
            }
            Kind::Call(function, arguments) => {
                let arguments: Vec<Value> = self.all(arguments)?;
                let body = &self.scheme.module.functions[*function].body;
                self.inside(body, &arguments, |this| this.witnesses(&body.expr, &body.names, so_far, wanted))
            }
            _ => Ok(None),
        })
    }
}
