//! Resolves each name in a draft to what it refers to, for syntax colours, hovers and go-to-definition.

use std::collections::{HashMap, HashSet};

use super::Draft;
use crate::base::source::Span;
use crate::check::Builtin;
use crate::check::tree::{Body, Constant, Global, Kind, Module, Pattern};
use crate::syntax::token::{self, Token};

/// The keywords that have a hover, each with its text.
pub const KEYWORDS: [(&str, &str); 21] = [
    ("game", "`game NAME \"Title\"` starts the file."),
    ("use", "`use \"kayles.game\"` makes that file's game callable, as in `kayles(n = 5)`."),
    ("param", "`param n = 5` is a constant that `-p n=…` can replace."),
    ("let", "`let k = …` names a value, and `let f(x) = …` a function. Within a formula, write `let k = …: body`."),
    (
        "piles",
        "`piles [3, 5]` is a board of piles of nameless stones. `A[i]` is the part of A in pile i, and `|A[i]|` its size.",
    ),
    ("stones", "`stones 1..9` is a board whose positions are the subsets of a set."),
    ("heaps", "`heaps [12]` is a board on which a move replaces one heap h by a list H of smaller heaps."),
    ("state", "`state pile <= 9, token in 1..5` is a board whose positions have named parts, as in `A.pile`."),
    (
        "for",
        "`move name(A, B) for left: …` gives a move to one player. In a list or a set, `for` introduces the variables.",
    ),
    ("changes", "`move name(A, B) changes x, y: …` is asked about every B that differs from A at most in those parts."),
    ("into", "`move name(h, H) into 2: …` is asked about every H of at most two smaller heaps, with any total."),
    ("loopy", "`loopy` lets B be any position, so that play may return. Play that never ends is a draw."),
    ("sum", "`sum [g(), h()]` is a board on which a move is a move in one game. `sum(S)` adds integers."),
    ("adjacent", "`adjacent(x, y): …` says which stones are neighbours."),
    ("position", "`position(A): …` says which sets are positions. No move leads to another."),
    ("start", "`start …` gives the first position, if that is not the whole board X."),
    ("measure", "`measure(A): …` is a number that every move lowers. With it, B need not be a subset of A."),
    ("move", "`move name(A, B): …` says when the position A may become B."),
    ("claim", "`claim name(A): …` is a belief about every position, and `claim name: …` one about the game."),
    ("fold", "`fold t = first for x in S: next` starts as `first`, and becomes `next` for each x."),
    ("where", "`where c` keeps the values of the variables for which c holds."),
];

/// The class of a token, for syntax highlighting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// A reserved word.
    Keyword,
    /// From `#` to the end of the line.
    Comment,
    /// Text, a title or a path.
    String,
    /// An integer.
    Number,
    /// A symbol such as `<=`.
    Operator,
    /// A name that is bound within the declaration.
    Variable,
    /// The name of a `let`.
    Constant,
    /// The name of a `param`.
    Parameter,
    /// A function or a clause of the file.
    Function,
    /// A built-in function.
    Builtin,
    /// The name of a part of a `state`.
    Part,
    /// The game's name, or that of a used game.
    Game,
}

/// What a name refers to.
#[derive(Clone, Copy)]
pub(super) enum Meaning<'a> {
    /// A local variable, with the span that binds it.
    Variable(Span),
    Global(Global),
    Builtin(Builtin),
    /// A parameter of a used game.
    Argument(&'a Constant),
    /// The part of the file's `state` that has this index.
    Part(usize),
}

impl Draft {
    pub(super) fn tokens(&self) -> (Vec<Token<'_>>, Vec<Span>) {
        token::scan(self.text(), self.file)
    }

    /// The meaning of each token, if it has one. In a declaration that does not parse, names are resolved by spelling
    /// alone.
    fn meanings(&self, tokens: &[Token]) -> Vec<Option<Meaning<'_>>> {
        let module = &*self.module;
        let by_spelling = |token: &Token| {
            module
                .names
                .get(token.text)
                .map(|name| Meaning::Global(name.0))
                .or(Builtin::named(token.text).map(Meaning::Builtin))
        };
        let mut meanings: Vec<_> =
            tokens.iter().map(|token| token.is_name().then(|| by_spelling(token)).flatten()).collect();
        let index = |span: Span| tokens.partition_point(|token| token.span.start() < span.start());
        let mut mark = |from: usize, meaning| {
            (from..tokens.len())
                .find(|&at| tokens[at].kind == token::Kind::Word)
                .into_iter()
                .for_each(|at| meanings[at] = Some(meaning));
        };
        // The end offsets of the uses of constants. A constant may be spelt like a part, and must not be marked as a
        // part.
        let mut constant_ends = HashSet::new();
        for body in bodies(module) {
            let patterns = body.parameters.iter().chain(body.expr.walk().flat_map(|expr| expr.patterns()));
            let places: HashMap<usize, Span> = patterns.flat_map(Pattern::variables).collect();
            places.values().for_each(|&place| mark(index(place), Meaning::Variable(place)));
            for expr in body.expr.walk() {
                match &expr.kind {
                    Kind::Local(slot) => mark(index(expr.span), Meaning::Variable(places[slot])),
                    Kind::Constant(_) => _ = constant_ends.insert(expr.span.end()),
                    Kind::Builtin(builtin, _) => mark(index(expr.span), Meaning::Builtin(*builtin)),
                    Kind::Game(used, arguments) => arguments.iter().for_each(|(param, value)| {
                        mark(index(value.span) - 2, Meaning::Argument(&module.uses[*used].constants[*param]));
                    }),
                    _ => {}
                }
            }
        }
        let mut is_after_changes = false;
        for (at, token) in tokens.iter().enumerate() {
            is_after_changes = token.text == "changes" && token.is_keyword()
                || is_after_changes && (token.is_name() || token.text == ",");
            let Some(part) = module.part_names.iter().position(|name| name == token.text) else { continue };
            let previous = tokens[..at].last();
            let is_field = tokens.get(at + 1).is_some_and(|next| next.text == "=")
                && previous.is_some_and(|it| matches!(it.text, "start" | "(" | ","));
            let is_declared = module.parts.get(part).is_some_and(|own| own.span == token.span);
            if is_declared
                || is_after_changes
                || previous.is_some_and(|it| it.kind == token::Kind::Dot)
                || is_field
                    && !constant_ends.contains(&token.span.end())
                    && !matches!(meanings[at], Some(Meaning::Argument(_) | Meaning::Variable(_)))
            {
                meanings[at] = Some(Meaning::Part(part));
            }
        }
        for (at, pair) in tokens.windows(2).enumerate() {
            match (pair[0].text, module.names.values().find(|name| pair[0].text == "use" && name.1 == pair[1].span)) {
                (_, Some(name)) => meanings[at + 1] = Some(Meaning::Global(name.0)),
                // The name of a game, move or claim refers to nothing, even if a global is spelt the same.
                ("game" | "move" | "claim", _) => meanings[at + 1] = None,
                _ => {}
            }
        }
        meanings
    }

    /// The token that touches the cursor, with its meaning, or `None` if no token does. Of two, a word is preferred.
    pub(super) fn token_at(&self, offset: usize) -> Option<(Token<'_>, Option<Meaning<'_>>)> {
        let (tokens, _) = self.tokens();
        let touching = tokens
            .iter()
            .zip(self.meanings(&tokens))
            .filter(|(token, _)| (token.span.start()..=token.span.end()).contains(&offset));
        touching
            .max_by_key(|(token, meaning)| (token.kind == token::Kind::Word || meaning.is_some(), token.span))
            .map(|(token, meaning)| (*token, meaning))
    }

    /// Where the name at the cursor is defined, which may be in another file. `None` for a built-in or an unknown name.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        match self.token_at(offset)?.1? {
            Meaning::Variable(place) => Some(place),
            Meaning::Global(Global::Game(used)) => Some(Span::new(self.module.uses[used].board_span().file, 0, 0)),
            Meaning::Global(global) => self.module.names.values().find(|name| name.0 == global).map(|name| name.1),
            Meaning::Argument(param) => Some(param.span),
            Meaning::Part(part) => self.module.parts.get(part).map(|part| part.span),
            Meaning::Builtin(_) => None,
        }
    }

    /// The spans to highlight with their classes, in order. No span crosses a line break.
    pub fn classes(&self) -> Vec<(Span, Class)> {
        let (tokens, comments) = self.tokens();
        let class = |(at, (token, meaning)): (usize, (&Token, Option<Meaning>))| {
            let class = match (token.kind, meaning) {
                (token::Kind::String, _) => Class::String,
                (token::Kind::Integer, _) => Class::Number,
                (token::Kind::Symbol, _) if matches!(token.text, "∀" | "∃") => Class::Keyword,
                (token::Kind::Symbol, _) if "()[]{},:".contains(token.text) => return None,
                (token::Kind::Symbol | token::Kind::Dot, _) => Class::Operator,
                (_, Some(Meaning::Part(_))) => Class::Part,
                (_, Some(Meaning::Builtin(_))) => Class::Builtin,
                _ if token.is_keyword() => Class::Keyword,
                (_, Some(Meaning::Argument(_))) => Class::Parameter,
                (_, Some(Meaning::Global(Global::Constant(index)))) if self.module.constants[index].is_param => {
                    Class::Parameter
                }
                (_, Some(Meaning::Global(Global::Constant(_)))) => Class::Constant,
                (_, Some(Meaning::Global(Global::Function(_)))) => Class::Function,
                (_, Some(Meaning::Global(Global::Game(_)))) => Class::Game,
                _ => match tokens[..at].last().map(|previous| previous.text) {
                    Some("game") => Class::Game,
                    Some("move" | "claim") => Class::Function,
                    _ => Class::Variable,
                },
            };
            Some((token.span, class))
        };
        let words = tokens.iter().zip(self.meanings(&tokens)).enumerate().filter_map(class);
        let lines = |(span, class): (Span, Class)| {
            let pieces = self.sources.text(span).split('\n').scan(span.start(), |next, line| {
                let start = std::mem::replace(next, *next + line.len() + 1);
                Some(start..start + line.len())
            });
            pieces
                .filter(|piece| !piece.is_empty())
                .map(move |piece| (Span::new(span.file, piece.start, piece.end), class))
        };
        let mut classes: Vec<_> =
            words.flat_map(lines).chain(comments.into_iter().map(|span| (span, Class::Comment))).collect();
        classes.sort_by_key(|class| class.0);
        classes
    }
}

/// The bodies of all the module's clauses, constants and functions.
fn bodies(module: &Module) -> impl Iterator<Item = &Body> {
    let clauses = [
        module.adjacent.as_slice(),
        module.start.as_slice(),
        module.measure.as_slice(),
        &module.positions,
        &module.moves,
        &module.claims,
    ];
    let named = module
        .constants
        .iter()
        .map(|constant| &constant.body)
        .chain(module.functions.iter().map(|function| &function.body));
    clauses.into_iter().flatten().flat_map(|clause| [&clause.body].into_iter().chain(&clause.into)).chain(named)
}
