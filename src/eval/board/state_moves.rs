//! Writes and reads a move on a `state` board in words, such as "take {3} from free and set token to 3".

use super::{PartValue, ReadPosition, State, bad_move, first_word, only_in, unclear_move};
use crate::base::diagnostic::Result;
use crate::eval::{Position, Scheme};

/// The most characters of one part's value that are written.
const MAX_SHOWN: usize = 400;

impl State {
    pub(super) fn move_in_words(&self, scheme: &Scheme, from: &Position, to: &Position) -> String {
        let before = self.part_values(from);
        let after = self.part_values(to);
        let mut changes = Vec::new();
        for part in self.changed(from, to) {
            let name = &self.names[part];
            let show = |part_value: &PartValue| scheme.show(&self.bounds[part].value(part_value), MAX_SHOWN);
            let (PartValue::Subset(old), PartValue::Subset(new)) = (&before[part], &after[part]) else {
                changes.push(format!("set {name} to {}", show(&after[part])));
                continue;
            };
            for (verb, elements, link) in [("take", only_in(old, new), "from"), ("add", only_in(new, old), "to")] {
                if !elements.is_empty() {
                    changes.push(format!("{verb} {} {link} {name}", show(&PartValue::Subset(elements))));
                }
            }
        }
        changes.join(" and ")
    }

    /// The position after the move that `words` describes. `words` may also be a position such as `pile = 3`, in which
    /// a part that is left out stays as it is in `from`.
    pub(super) fn move_from_words<'w>(
        &self,
        scheme: &Scheme,
        from: &Position,
        words: &'w str,
        read: ReadPosition,
    ) -> Result<Position> {
        let mut part_values = self.part_values(from).into_owned();
        if words.contains(['=', ':']) {
            let written = read(scheme, words)?;
            // A part is given if its name stands before `=` or `:`. Elsewhere the name may be that of a parameter.
            let last_word = |before: &'w str| {
                before.trim_end().trim_end_matches('"').rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()
            };
            let names: Vec<&str> =
                words.match_indices(['=', ':']).filter_map(|(at, _)| last_word(&words[..at])).collect();
            for (part, part_value) in self.part_values(&written).iter().enumerate() {
                if names.contains(&self.names[part].as_str()) {
                    part_values[part] = part_value.clone();
                }
            }
            return Ok(self.position(part_values));
        }
        for change in words.split(" and ") {
            let (verb, rest) = first_word(change.trim());
            let sides = match verb.as_str() {
                "set" => rest.split_once(" to "),
                "take" => rest.rsplit_once(" from ").map(|(value, name)| (name, value)),
                "add" => rest.rsplit_once(" to ").map(|(value, name)| (name, value)),
                _ => None,
            };
            let (name, value) = sides.ok_or_else(unclear_move)?;
            let part = self.names.iter().position(|own| own == name.trim());
            let part = part.ok_or_else(|| bad_move(format!("`{}` is no part of a position", name.trim())))?;
            let lacks_braces = verb != "set"
                && matches!(part_values[part], PartValue::Subset(_))
                && !value.trim_start().starts_with('{');
            let written = read(
                scheme,
                &if lacks_braces { format!("{name} = {{{value}}}") } else { format!("{name} = {value}") },
            )?;
            let given = self.part_values(&written)[part].clone();
            part_values[part] = match (verb.as_str(), &part_values[part], given) {
                ("set", _, given) => given,
                ("take", PartValue::Subset(old), PartValue::Subset(given)) if only_in(&given, old).is_empty() => {
                    PartValue::Subset(only_in(old, &given))
                }
                ("add", PartValue::Subset(old), PartValue::Subset(mut given)) if only_in(&given, old) == given => {
                    given.extend(old);
                    given.sort_unstable();
                    PartValue::Subset(given)
                }
                (_, PartValue::Number(old), PartValue::Number(amount)) => {
                    let new = if verb == "take" { old - amount } else { old.saturating_add(amount) };
                    self.part_values(&read(scheme, &format!("{name} = {new}"))?)[part].clone()
                }
                _ => return Err(bad_move(format!("`{}` cannot be done here", change.trim()))),
            };
        }
        Ok(self.position(part_values))
    }
}
