//! What the built-in functions do to values.

use std::sync::Arc;

use super::evaluator::Answer;
use super::heights::heights;
use super::picture::cells;
use super::{Evaluator, Position, Rule, Set, Value, game_values, ops};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::mex::mex;
use crate::check::tree::Op;
use crate::check::{Builtin, Query};
use crate::values::Canonical;

impl Evaluator<'_> {
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Result<Value> {
        let first = &arguments[0];
        let natural =
            |at: usize| ops::non_negative(arguments[at].int(), &format!("an argument of `{}`", builtin.name()));
        Ok(match builtin {
            Builtin::Isqrt => Value::Int(natural(0)?.isqrt()),
            Builtin::Bit => {
                let n = natural(0)?;
                let k = natural(1)?;
                Value::Bool(n >> k.min(63) & 1 == 1)
            }
            Builtin::Sorted => {
                let mut items = self.meter.allocate(first.len())?;
                items.extend(first.elements());
                items.sort();
                Value::List(items.into())
            }
            Builtin::Subsets => {
                let size = (arguments.len() == 2).then(|| natural(1)).transpose()?;
                Value::Set(first.set().subsets(size.map(|size| size as u128), &mut self.meter)?)
            }
            Builtin::Counts => self.counts(first)?,
            Builtin::Neighbours => Value::Set(self.neighbours(first.set())?),
            Builtin::Components => {
                Value::Set(Set::new(self.components(first.set())?.into_iter().map(Value::Set).collect()))
            }
            Builtin::Connected => Value::Bool(self.components(first.set())?.len() == 1),
            Builtin::Heights => heights(first, &mut self.meter)?,
            Builtin::Cells => cells(first.text(), arguments.get(1).map(Value::text), &mut self.meter)?,
            Builtin::Query(Query::OfValue(query)) => game_values::answer(query, &first.canonical())?,
            Builtin::Query(Query::Value) if matches!(first, Value::Text(_)) => {
                Value::Canonical(Canonical::read(first.text(), self.meter.budget)?)
            }
            Builtin::Query(query) => self.query(query, first)?,
            Builtin::Sum
            | Builtin::Product
            | Builtin::Min
            | Builtin::Max
            | Builtin::Gcd
            | Builtin::Nimsum
            | Builtin::Mex => Value::Int(match (builtin, arguments) {
                (Builtin::Min, [Value::Set(Set::Range(low, _))]) => *low,
                (Builtin::Max, [Value::Set(Set::Range(_, high))]) => *high,
                (_, [collection]) => {
                    self.meter.require_steps(collection.len())?;
                    self.aggregate(builtin, collection.elements())?
                }
                _ => self.aggregate(builtin, arguments.iter().cloned())?,
            }),
        })
    }

    fn aggregate(&mut self, builtin: Builtin, items: impl Iterator<Item = Value>) -> Result<i64> {
        if builtin == Builtin::Mex {
            let mut charged = Ok(());
            let least = mex(items.map_while(|item| {
                charged = self.meter.charge(1);
                charged.is_ok().then(|| item.int())
            }));
            return charged.map(|()| least);
        }
        let mut total = match builtin {
            Builtin::Min | Builtin::Max => None,
            Builtin::Product => Some(1),
            _ => Some(0),
        };

        for item in items {
            self.meter.charge(1)?;
            let next = item.int();
            let so_far = total.unwrap_or(item.int());
            total = Some(match builtin {
                Builtin::Sum => ops::arithmetic(Op::Add, so_far, next)?,
                Builtin::Product => ops::arithmetic(Op::Multiply, so_far, next)?,
                Builtin::Min => so_far.min(next),
                Builtin::Max => so_far.max(next),
                Builtin::Gcd => {
                    ops::gcd(so_far.unsigned_abs(), next.unsigned_abs()).try_into().map_err(|_| ops::overflow())?
                }
                Builtin::Nimsum => so_far ^ ops::non_negative(next, "an argument of `nimsum`")?,
                other => unreachable!("`{}` is no aggregate", other.name()),
            });
        }
        total.ok_or_else(|| {
            Diagnostic::error(Code::EmptyExtremum, format!("there is no `{}` of nothing", builtin.name()))
                .help(format!("guard it, as in `S != {{}} and {}(S) = 1`", builtin.name()))
        })
    }

    fn counts(&mut self, of: &Value) -> Result<Value> {
        let Value::Position(_, position) = of else {
            return Ok(Value::integers(&of.stones().counts(self.scheme.piles().len())));
        };
        match &**position {
            Position::Sizes(sizes) => Ok(Value::integers(sizes)),
            _ => Err(Diagnostic::error(Code::NoCounts, "`counts` needs a position on `piles` or `heaps`")
                .help("apply it to one such summand, as in `counts(summands(A)[1])`")),
        }
    }

    fn query(&mut self, query: Query, subject: &Value) -> Result<Value> {
        let (game, position) = match subject {
            Value::Game(game) => (Some(game), game.start.clone()),
            Value::Position(game, position) => (game.as_ref(), Position::clone(position)),
            _ => {
                let position = self.scheme.read_position(subject)?;
                Rule::new(self.scheme, self.meter.budget).admit(&position)?;
                (None, position)
            }
        };
        let scheme = game.map_or(self.scheme, |game| game);
        if query == Query::Summands {
            let Position::Sum(parts) = position else {
                return Err(Diagnostic::error(
                    Code::NoSummands,
                    format!("`{}` is not a sum, so it has no summands", scheme.module.name),
                )
                .help("apply `summands` to `A`, or to a summand that is itself a sum"));
            };
            let parts = scheme
                .summands()
                .iter()
                .zip(parts)
                .map(|(game, part)| Value::Position(Some(game.clone()), Arc::new(part)));
            return Ok(Value::List(parts.collect()));
        }
        let Some(oracle) = self.oracle.as_mut() else {
            return Err(Diagnostic::error(Code::OnlyInClaims, "only a claim may ask about the solved game")
                .help("move this into a claim"));
        };
        Ok(match oracle.ask(game, query, &position)? {
            Answer::Value(value) => value,
            Answer::Positions(options) => {
                let mut items = self.meter.allocate(options.len() as u128)?;
                items.extend(options.into_iter().map(|option| match game {
                    Some(game) => Value::Position(Some(game.clone()), Arc::new(option)),
                    None => scheme.value_of(&option),
                }));
                Value::List(items.into())
            }
        })
    }
}
