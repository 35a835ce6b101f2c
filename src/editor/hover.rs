//! Describes the word under the cursor.

use super::Draft;
use super::names::{KEYWORDS, Meaning};
use crate::base::source::Span;
use crate::base::words::{listed, shorten};
use crate::check::tree::Global;
use crate::check::{Builtin, Type};
use crate::eval::Scheme;
use crate::syntax::SPELLINGS;

/// The most characters of a value that are shown.
const MAX_VALUE: usize = 300;

impl Draft {
    /// The span of the token at the cursor and its description in Markdown, or `None` if there is nothing to say of it.
    pub fn hover(&self, offset: usize) -> Option<(Span, String)> {
        let (token, meaning) = self.token_at(offset)?;
        let keyword = || {
            KEYWORDS
                .iter()
                .find(|keyword| token.is_keyword() && keyword.0 == token.text)
                .map(|keyword| keyword.1.to_owned())
        };
        let spelling = || {
            SPELLINGS
                .iter()
                .find(|pair| [pair.0, pair.1].contains(&token.text))
                .map(|(word, symbol)| format!("`{word}` and `{symbol}` mean the same."))
        };
        Some((
            token.span,
            meaning.map(|meaning| self.describe(token.text, meaning)).or_else(keyword).or_else(spelling)?,
        ))
    }

    /// A description in Markdown of what `name` refers to.
    pub(super) fn describe(&self, name: &str, meaning: Meaning) -> String {
        let types = |place: Span| {
            self.module
                .types
                .get(&place)
                .filter(|types| !types.is_empty())
                .map(|types| listed(types.iter().map(Type::describe), "or"))
        };
        match meaning {
            Meaning::Variable(place) => {
                types(place).map_or(format!("`{name}` is a variable."), |types| format!("`{name}` is {types}."))
            }
            Meaning::Builtin(builtin) => {
                format!(
                    "{}\n\n{}{}",
                    builtin.usage(),
                    builtin.description(),
                    if let Builtin::Query(_) = builtin { " Only a claim may ask this." } else { "" }
                )
            }
            Meaning::Part(part) => match self.module.parts.get(part) {
                Some(part) => format!("The part `{name}` is {}.", part.of_type.describe()),
                None => format!("`{name}` is a part."),
            },
            Meaning::Argument(param) => format!(
                "The parameter `{name}` is {}. Its default is `{}`.",
                param.of_type.describe(),
                self.sources.quote(param.body.expr.span)
            ),
            Meaning::Global(Global::Constant(index)) => {
                let constant = &self.module.constants[index];
                let role = if constant.is_param {
                    "The parameter"
                } else if name == "X" {
                    "The board"
                } else {
                    "The constant"
                };
                let has_no_x =
                    name == "X" && self.scheme.as_ref().and_then(Scheme::state).is_some_and(|state| state.x.is_none());
                let value = self.scheme.as_ref().filter(|_| !has_no_x).map_or(String::new(), |scheme| {
                    format!("\n\n`{name} = {}`", scheme.show(scheme.constant(index), MAX_VALUE))
                });
                format!("{role} `{name}` is {}.{value}", constant.of_type.describe())
            }
            Meaning::Global(Global::Function(index)) => {
                let body = &self.module.functions[index].body;
                let parameters: Vec<String> =
                    body.parameters.iter().map(|pattern| self.sources.quote(pattern.span)).collect();
                let words =
                    self.sources.text(body.expr.span).split_whitespace().take(MAX_VALUE).collect::<Vec<_>>().join(" ");
                let result = types(body.expr.span).map_or(String::new(), |types| format!("\n\nIt gives {types}."));
                format!(
                    "`{name}({}) = {}`{result}",
                    parameters.join(", "),
                    shorten(&words, MAX_VALUE).replace('`', "'")
                )
            }
            Meaning::Global(Global::Game(used)) => {
                let game = &self.module.uses[used];
                let params: Vec<String> = game
                    .params()
                    .map(|(_, param)| format!("{} = {}", param.name, self.sources.quote(param.body.expr.span)))
                    .collect();
                format!(
                    "The game `{}({})`, on {}.",
                    game.name,
                    params.join(", "),
                    game.board_kind().map_or("no board", |kind| kind.word())
                )
            }
        }
    }
}
