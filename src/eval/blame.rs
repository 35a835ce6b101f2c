//! Why a condition has the value that it has: the parts that decided it, with their values.

use super::{Evaluator, Value};
use crate::base::budget::with_stack;
use crate::base::diagnostic::Result;
use crate::base::source::Span;
use crate::check::tree::{Binders, Body, Expr, Kind, Op, Pattern, Quantifier};

const MAX_LABELS: usize = 10;
/// The most bindings of a false `exists` that are compared to find the one nearest to being true.
const MAX_CHOICES: usize = 10_000;

pub type Labels = Vec<(Span, String)>;

impl Evaluator<'_> {
    /// Labels for the parts of `body` that decide its value on these arguments.
    pub fn blame(&mut self, body: &Body, arguments: &[Value]) -> Result<Labels> {
        let mut labels = Vec::new();
        self.inside(body, arguments, |this| this.decide(&body.expr, &mut labels))?;
        // The deciding parts come last, after the variables that lead to them.
        Ok(labels.split_off(labels.len().saturating_sub(MAX_LABELS)))
    }

    /// Adds labels for the parts of the condition `expr` that decide its value.
    fn decide(&mut self, expr: &Expr, labels: &mut Labels) -> Result<()> {
        let holds = self.truth(expr)?;
        with_stack(|| match &expr.kind {
            Kind::Not(inner) => self.decide(inner, labels),
            Kind::And(items) if !holds => self.decide_first(items, false, labels),
            Kind::Or(items) if holds => self.decide_first(items, true, labels),
            Kind::Implies(items) if !holds => self.decide(&items[items.len() - 1], labels),
            Kind::Implies(items) => {
                let (conclusion, premises) = items.split_last().expect("`=>` has operands");
                let before = labels.len();
                self.decide_first(premises, false, labels)?;
                if labels.len() == before { self.decide(conclusion, labels) } else { Ok(()) }
            }
            // Every operand matters here. Calls are not entered, because several operands may call the same function.
            Kind::And(items) | Kind::Or(items) => items.iter().try_for_each(|item| match item.kind {
                Kind::Quantifier(..) | Kind::Let(..) => self.decide(item, labels),
                Kind::Compare(..) | Kind::And(_) if !holds => self.decide(item, labels),
                _ => self.label(item, labels),
            }),
            Kind::Call(function, arguments) => {
                labels.push((expr.span, format!("this is {holds}")));
                let arguments = arguments.iter().map(|argument| self.eval(argument)).collect::<Result<Vec<_>>>()?;
                let body = &self.scheme.module.functions[*function].body;
                self.inside(body, &arguments, |this| {
                    body.parameters.iter().for_each(|pattern| this.label_variables(pattern, labels));
                    this.decide(&body.expr, labels)
                })
            }
            Kind::Iff(pair) => pair.iter().try_for_each(|side| self.label(side, labels)),
            Kind::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.label(&parts[0], labels)?;
                self.decide(&parts[branch], labels)
            }
            Kind::Let(pattern, pair) => {
                let value = self.eval(&pair[0])?;
                self.bind(pattern, value)?;
                self.label_variables(pattern, labels);
                self.decide(&pair[1], labels)
            }
            Kind::Quantifier(quantifier, binders, body) if holds == (*quantifier == Quantifier::Exists) => {
                self.decide_binding(binders, body, holds, labels)
            }
            Kind::Quantifier(_, binders, body) => {
                let variables = binders.groups.iter().flat_map(|group| &group.patterns).map(|pattern| pattern.span);
                let nearest = if holds { None } else { self.nearest(binders, body)? };
                let text = match nearest {
                    Some((_, nearest)) => {
                        let mut tried = 0..;
                        self.each(binders, &mut |_| Ok(tried.next() != Some(nearest)))?;
                        let slots =
                            binders.groups.iter().flat_map(|group| &group.patterns).flat_map(Pattern::variables);
                        let values: Vec<String> =
                            slots.map(|(slot, _)| self.scheme.show(self.local(slot), 20)).collect();
                        format!(
                            "no choice serves; the nearest is {}",
                            if values.is_empty() { "any".to_owned() } else { values.join(", ") }
                        )
                    }
                    None if holds => "it holds for every choice".to_owned(),
                    None => "there is nothing to choose from".to_owned(),
                };
                labels.extend(variables.reduce(Span::to).map(|span| (span, text)));
                nearest.map_or(Ok(()), |_| self.decide(body, labels))
            }
            Kind::Compare(first, links) => {
                let before = labels.len();
                let mut left = &**first;
                for (operator, right) in links {
                    let link = Kind::Compare(Box::new(left.clone()), vec![(*operator, right.clone())]);
                    if holds || !self.truth(&Expr { kind: link, span: expr.span })? {
                        labels.truncate(before);
                        [left, right].into_iter().try_for_each(|side| self.label(side, labels))?;
                        break;
                    }
                    left = right;
                }
                if labels.len() == before { self.label(expr, labels) } else { Ok(()) }
            }
            _ => {
                labels.push((expr.span, format!("this is {holds}")));
                Ok(())
            }
        })
    }

    /// Labels the first item whose value is `wanted`, if any.
    fn decide_first(&mut self, items: &[Expr], wanted: bool, labels: &mut Labels) -> Result<()> {
        for item in items {
            if self.truth(item)? == wanted {
                return self.decide(item, labels);
            }
        }
        Ok(())
    }

    /// Labels the witness of an `exists`, or the counterexample to a `forall`.
    fn decide_binding(&mut self, binders: &Binders, body: &Expr, wanted: bool, labels: &mut Labels) -> Result<()> {
        self.each(binders, &mut |this| Ok(this.truth(body)? != wanted))?;
        binders
            .groups
            .iter()
            .flat_map(|group| &group.patterns)
            .for_each(|pattern| self.label_variables(pattern, labels));
        self.decide(body, labels)
    }

    /// For a false `exists`: the least branch distance of its body, and the index of the first binding with that
    /// distance. Gives `None` if there are no bindings.
    fn nearest(&mut self, binders: &Binders, body: &Expr) -> Result<Option<(u64, usize)>> {
        let mut distances = Vec::new();
        self.each(binders, &mut |this| {
            distances.push(this.branch_distance(body)?);
            Ok(distances.len() < MAX_CHOICES)
        })?;
        Ok(distances.into_iter().zip(0..).min())
    }

    /// A rough measure of how far a false condition is from being true, such as |a − b| for `a = b`.
    fn branch_distance(&mut self, expr: &Expr) -> Result<u64> {
        with_stack(|| match &expr.kind {
            // What follows a false part may not be safe to evaluate.
            Kind::And(items) => {
                for (item, after) in items.iter().zip((0..items.len() as u64).rev()) {
                    if !self.truth(item)? {
                        return Ok(self.branch_distance(item)?.saturating_add(after << 16));
                    }
                }
                Ok(0)
            }
            Kind::Let(pattern, pair) => {
                let value = self.eval(&pair[0])?;
                self.bind(pattern, value)?;
                self.branch_distance(&pair[1])
            }
            Kind::Quantifier(Quantifier::Exists, binders, body) => {
                Ok(self.nearest(binders, body)?.map_or(u64::MAX, |nearest| nearest.0))
            }
            Kind::Or(items) => {
                items.iter().try_fold(u64::MAX, |least, item| Ok(self.branch_distance(item)?.min(least)))
            }
            Kind::Compare(left, links) if links.len() == 1 && links[0].0.op == Op::Equal => {
                Ok(match (self.eval(left)?, self.eval(&links[0].1)?) {
                    (Value::Int(a), Value::Int(b)) => a.abs_diff(b),
                    (a, b) if [&a, &b].iter().any(|side| matches!(side, Value::PileStones(_))) => {
                        let [a, b] = [a, b].map(|side| side.stones().counts(self.scheme.piles().len()));
                        a.iter().zip(b).fold(0, |sum, (a, b)| a.abs_diff(b).saturating_add(sum))
                    }
                    (a @ Value::Set(_), b) if a.len() + b.len() <= MAX_CHOICES as u128 => {
                        let [a, b] = [a, b].map(|set| set.elements().collect::<Vec<_>>());
                        (a.len() + b.len() - 2 * a.iter().filter(|item| b.binary_search(item).is_ok()).count()) as u64
                    }
                    _ => 1,
                })
            }
            _ => Ok(1),
        })
    }

    fn label_variables(&self, pattern: &Pattern, labels: &mut Labels) {
        let variables = pattern.variables().into_iter();
        labels.extend(variables.map(|(slot, span)| (span, format!("is {}", self.scheme.show(self.local(slot), 40)))));
    }

    /// Labels an expression with its value, unless it is a literal and so shows that itself.
    fn label(&mut self, expr: &Expr, labels: &mut Labels) -> Result<()> {
        if !matches!(expr.kind, Kind::Int(_) | Kind::Bool(_)) {
            let value = self.eval(expr)?;
            labels.push((expr.span, format!("this is {}", self.scheme.show(&value, 40))));
        }
        Ok(())
    }
}
