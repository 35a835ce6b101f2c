//! Why a condition has the value that it has: the parts that decided it, with their values.

use super::{Evaluator, Value};
use crate::budget::with_stack;
use crate::check::tree::{Binders, Body, Expr, Kind, Pattern, Quantifier};
use crate::diagnostic::Result;
use crate::source::Span;

const MAX_LABELS: usize = 8;

type Labels = Vec<(Span, String)>;

impl Evaluator<'_> {
    /// Labels for the parts of `body` that decide its value on these arguments.
    pub fn blame(&mut self, body: &Body, arguments: &[Value]) -> Result<Labels> {
        let mut labels = Vec::new();
        self.inside(body, arguments, |this| this.decide(&body.expr, &mut labels))?;
        // The deciding parts come last, after the variables that lead to them.
        Ok(labels.split_off(labels.len().saturating_sub(MAX_LABELS)))
    }

    fn decide(&mut self, expr: &Expr, labels: &mut Labels) -> Result<()> {
        let holds = self.truth(expr)?;
        with_stack(|| match &expr.kind {
            Kind::Not(inner) => self.decide(inner, labels),
            Kind::And(items) if !holds => self.decide_first(items, false, labels),
            Kind::Or(items) if holds => self.decide_first(items, true, labels),
            Kind::Implies(items) if !holds => self.decide(&items[items.len() - 1], labels),
            Kind::And(items) | Kind::Or(items) => items.iter().try_for_each(|item| self.label(item, labels)),
            Kind::Iff(pair) => pair.iter().try_for_each(|side| self.label(side, labels)),
            Kind::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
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

    fn decide_first(&mut self, items: &[Expr], wanted: bool, labels: &mut Labels) -> Result<()> {
        for item in items {
            if self.truth(item)? == wanted {
                return self.decide(item, labels);
            }
        }
        Ok(())
    }

    /// The witness of an `exists`, or the counterexample to a `forall`.
    fn decide_binding(&mut self, binders: &Binders, body: &Expr, wanted: bool, labels: &mut Labels) -> Result<()> {
        self.each(binders, &mut |this| Ok(this.truth(body)? != wanted))?;
        binders
            .groups
            .iter()
            .flat_map(|group| &group.patterns)
            .for_each(|pattern| self.label_variables(pattern, labels));
        self.decide(body, labels)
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
