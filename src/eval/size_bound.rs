//! Tells how large a set or a list would be, without building all of it.

use std::collections::BTreeSet;

use super::set::subset_count;
use super::{Evaluator, Value};
use crate::base::budget::with_stack;
use crate::base::diagnostic::Result;
use crate::check::Builtin;
use crate::check::tree::{Collection, Expr, Kind, Op};

/// The size of a collection, or a lower bound on it.
#[derive(Clone, Copy)]
pub enum Size {
    Exactly(u128),
    AtLeast(u128),
}

impl Size {
    fn least(self) -> u128 {
        let (Size::Exactly(size) | Size::AtLeast(size)) = self;
        size
    }

    fn times(self, other: Size) -> Size {
        match (self, other, self.least().checked_mul(other.least())) {
            (Size::Exactly(_), Size::Exactly(_), Some(product)) => Size::Exactly(product),
            (_, _, product) => Size::AtLeast(product.unwrap_or(u128::MAX)),
        }
    }
}

impl Evaluator<'_> {
    /// The size of the collection that `expr` gives. Counting stops once it has passed `enough`.
    #[expect(clippy::mutable_key_type, reason = "values are ordered without a game's cache")]
    pub(super) fn least_size(&mut self, expr: &Expr, enough: u128) -> Result<Size> {
        with_stack(|| match &expr.kind {
            Kind::Cross(factors) => factors
                .iter()
                .try_fold(Size::Exactly(1), |size, factor| Ok(size.times(self.least_size(factor, enough)?))),
            Kind::Builtin(Builtin::Subsets, arguments) => {
                let members = self.least_size(&arguments[0], enough)?.least();
                let chosen = arguments.get(1).map(|size| self.eval(size)).transpose()?;
                // A negative size is an error of its own, which must not be hidden.
                let chosen = chosen.map(|size| u128::try_from(size.int()).unwrap_or(0));
                Ok(Size::AtLeast(subset_count(members, chosen)))
            }
            Kind::Comprehension(collection, binders, element) => {
                let mut distinct = BTreeSet::<Value>::new();
                let mut count = 0;
                let is_whole = self.each(binders, &mut |this| {
                    count += u128::from(*collection == Collection::List || distinct.insert(this.eval(element)?));
                    Ok(count <= enough)
                })?;
                Ok(if is_whole { Size::Exactly(count) } else { Size::AtLeast(count) })
            }
            Kind::Operate(first, links) if links.iter().all(|(operator, _)| operator.op == Op::Union) => {
                let mut operands = [&**first].into_iter().chain(links.iter().map(|(_, operand)| operand));
                let largest =
                    operands.try_fold(0, |most, operand| Ok(self.least_size(operand, enough)?.least().max(most)));
                largest.map(Size::AtLeast)
            }
            Kind::Call(function, arguments) => {
                let arguments: Vec<Value> = self.all(arguments)?;
                let body = &self.scheme.module.functions[*function].body;
                self.inside(body, &arguments, |this| this.least_size(&body.expr, enough))
            }
            _ => Ok(Size::Exactly(self.eval(expr)?.len())),
        })
    }
}
