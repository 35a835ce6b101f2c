//! Writes and reads a move on a `state` board in words, such as "take {3} from free and set token to 3".

use super::{Holding, ReadPosition, State, bad_move, first_word, only_in, unclear_move};
use crate::base::diagnostic::Result;
use crate::eval::{Position, Scheme};

/// The most characters of one part's value that are written.
const MAX_SHOWN: usize = 400;

impl State {
    pub(super) fn move_in_words(&self, scheme: &Scheme, from: &Position, to: &Position) -> String {
        let before = self.holdings(from);
        let after = self.holdings(to);
        let mut changes = Vec::new();
        for part in self.changed(from, to) {
            let name = &self.names[part];
            let show = |holding: &Holding| scheme.show(&self.bounds[part].value(holding), MAX_SHOWN);
            let (Holding::Subset(old), Holding::Subset(new)) = (&before[part], &after[part]) else {
                changes.push(format!("set {name} to {}", show(&after[part])));
                continue;
            };
            for (verb, elements, link) in [("take", only_in(old, new), "from"), ("add", only_in(new, old), "to")] {
                if !elements.is_empty() {
                    changes.push(format!("{verb} {} {link} {name}", show(&Holding::Subset(elements))));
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
        let mut holdings = self.holdings(from).into_owned();
        if words.contains(['=', ':']) {
            let written = read(scheme, words)?;
            // A part is given if its name stands before `=` or `:`. Elsewhere the name may be that of a parameter.
            let last_word = |before: &'w str| {
                before.trim_end().trim_end_matches('"').rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()
            };
            let names: Vec<&str> =
                words.match_indices(['=', ':']).filter_map(|(at, _)| last_word(&words[..at])).collect();
            for (part, holding) in self.holdings(&written).iter().enumerate() {
                if names.contains(&self.names[part].as_str()) {
                    holdings[part] = holding.clone();
                }
            }
            return Ok(self.position(holdings));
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
            let lacks_braces =
                verb != "set" && matches!(holdings[part], Holding::Subset(_)) && !value.trim_start().starts_with('{');
            let written = read(
                scheme,
                &if lacks_braces { format!("{name} = {{{value}}}") } else { format!("{name} = {value}") },
            )?;
            let given = self.holdings(&written)[part].clone();
            holdings[part] = match (verb.as_str(), &holdings[part], given) {
                ("set", _, given) => given,
                ("take", Holding::Subset(old), Holding::Subset(given)) if only_in(&given, old).is_empty() => {
                    Holding::Subset(only_in(old, &given))
                }
                ("add", Holding::Subset(old), Holding::Subset(mut given)) if only_in(&given, old) == given => {
                    given.extend(old);
                    given.sort_unstable();
                    Holding::Subset(given)
                }
                (_, Holding::Number(old), Holding::Number(amount)) => {
                    let new = if verb == "take" { old - amount } else { old.saturating_add(amount) };
                    self.holdings(&read(scheme, &format!("{name} = {new}"))?)[part].clone()
                }
                _ => return Err(bad_move(format!("`{}` cannot be done here", change.trim()))),
            };
        }
        Ok(self.position(holdings))
    }
}
