//! Values and positions as text that the language reads back.

use std::fmt::Write;

use super::{Position, Scheme, Set, Value};
use crate::base::words::shorten;

/// The most characters of a value that a message quotes.
const BRIEF: usize = 60;

impl Scheme {
    /// `value`, cut off with an ellipsis after `limit` characters.
    pub fn show(&self, value: &Value, limit: usize) -> String {
        let mut text = String::new();
        self.write(&mut text, value, limit);
        shorten(&text, limit)
    }

    pub fn brief(&self, value: &Value) -> String {
        self.show(value, BRIEF)
    }

    pub fn show_position(&self, position: &Position) -> String {
        self.board().show(self, position)
    }

    pub fn brief_position(&self, position: &Position) -> String {
        shorten(&self.show_position(position), BRIEF)
    }

    /// The call that gives this game, such as `kayles(n = 5)`.
    pub fn show_call(&self) -> String {
        let arguments: Vec<String> =
            self.params().map(|(name, value)| format!("{name} = {}", self.brief(value))).collect();
        format!("{}({})", self.module.name, arguments.join(", "))
    }

    fn write(&self, text: &mut String, value: &Value, limit: usize) {
        let [open, close] = match value {
            Value::Int(number) => return write!(text, "{number}").expect("a string accepts any text"),
            Value::Bool(truth) => return text.push_str(if *truth { "true" } else { "false" }),
            Value::Set(Set::Range(low, high)) if high.abs_diff(*low) >= 12 => {
                return text.push_str(&format!("{low}..{high}"));
            }
            Value::PileStones(stones) => {
                return self.write(text, &Value::integers(&stones.counts(self.piles().len())), limit);
            }
            Value::Position(game, position) => {
                return text.push_str(&game.as_deref().unwrap_or(self).show_position(position));
            }
            Value::Text(inner) => return text.push_str(&quoted(inner, limit == usize::MAX)),
            Value::Canonical(value) => {
                let whole = (limit == usize::MAX).then(|| value.text()).flatten();
                return text.push_str(&whole.unwrap_or_else(|| value.shortened(limit.min(400))));
            }
            Value::Record(record) => {
                for (at, (name, value)) in record.fields().enumerate() {
                    text.extend([if at == 0 { "(" } else { ", " }, name, " = "]);
                    self.write(text, value, limit);
                }
                return text.push(')');
            }
            Value::Game(game) => return text.push_str(&game.show_call()),
            Value::Tuple(_) => ['(', ')'],
            Value::List(_) => ['[', ']'],
            Value::Set(_) => ['{', '}'],
        };
        text.push(open);
        for (at, item) in value.elements().enumerate() {
            if text.len() / 4 > limit {
                break;
            }
            text.push_str(if at == 0 { "" } else { ", " });
            self.write(text, &item, limit);
        }
        text.push(close);
    }
}

/// `text` in quotes, with control characters other than line feeds and tabs replaced by `?`. Unless `whole` is set, its
/// lines are joined by `↵`.
fn quoted(text: &str, whole: bool) -> String {
    let joined = || text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("↵");
    let text = if whole || !text.contains('\n') { text.to_owned() } else { joined() };
    let text = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace(|c: char| c.is_control() && c != '\n' && c != '\t', "?");
    format!("\"{text}\"")
}
