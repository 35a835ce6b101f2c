//! Builds the syntax tree from pest's parse tree, whose nodes pest calls pairs.

use std::iter::Peekable;

use pest::iterators::{Pair, Pairs};

use super::Rule;
use super::ast::{
    Binders, BoardKind, ClauseKind, Collection, DeclarationKind, Expr, ExprKind, Group, Modifiers, Name, Op, Operator,
    Parameters, Pattern, PatternKind, Quantifier, StatePart,
};
use super::nesting::{MAX_DEPTH, too_deep};
use super::precedence::{self, Piece};
use crate::base::budget::with_stack;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Span;

pub struct Builder {
    /// The part of the file that pest was given.
    pub origin: Span,
}

/// The children of a pair, without punctuation and without the keywords that carry no information.
struct Parts<'a>(Peekable<std::iter::Filter<Pairs<'a, Rule>, Keep>>);
type Keep = fn(&Pair<Rule>) -> bool;

impl<'a> Parts<'a> {
    fn new(pairs: Pairs<'a, Rule>) -> Self {
        const PUNCTUATION: [Rule; 25] = [
            Rule::EOI,
            Rule::bar,
            Rule::close_curly,
            Rule::close_round,
            Rule::close_square,
            Rule::colon,
            Rule::comma,
            Rule::dot,
            Rule::equals,
            Rule::kw_else,
            Rule::kw_fold,
            Rule::kw_for,
            Rule::kw_game,
            Rule::kw_if,
            Rule::kw_in,
            Rule::kw_let,
            Rule::kw_param,
            Rule::kw_start,
            Rule::kw_state,
            Rule::kw_then,
            Rule::kw_use,
            Rule::kw_where,
            Rule::open_curly,
            Rule::open_round,
            Rule::open_square,
        ];
        let meaningful: Keep = |pair| !PUNCTUATION.contains(&pair.as_rule());
        Self(pairs.filter(meaningful).peekable())
    }

    fn of(pair: Pair<'a, Rule>) -> Self {
        Self::new(pair.into_inner())
    }

    fn take(&mut self) -> Pair<'a, Rule> {
        self.0.next().expect("the grammar requires this part")
    }

    fn take_if(&mut self, rule: Rule) -> Option<Pair<'a, Rule>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }
}

impl Builder {
    pub fn declaration(&self, pairs: Pairs<Rule>) -> Result<DeclarationKind> {
        let pair = Parts::new(pairs).take();
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        Ok(match rule {
            Rule::game => DeclarationKind::Game {
                name: self.name(parts.take()),
                title: parts.take_if(Rule::string).map(|title| unquote(title.as_str())),
            },
            Rule::import => {
                let path = parts.take();
                DeclarationKind::Use { path: unquote(path.as_str()), span: self.span(&path) }
            }
            Rule::param => DeclarationKind::Param { name: self.name(parts.take()), value: self.expr(parts.take())? },
            Rule::definition => DeclarationKind::Let {
                name: self.name(parts.take()),
                parameters: self.parameters(&mut parts),
                value: self.expr(parts.take())?,
            },
            Rule::board => DeclarationKind::Board {
                kind: match parts.take().as_str() {
                    "piles" => BoardKind::Piles,
                    "stones" => BoardKind::Stones,
                    "heaps" => BoardKind::Heaps,
                    "sum" => BoardKind::Sum,
                    other => unreachable!("the grammar has no board `{other}`"),
                },
                value: self.expr(parts.take())?,
            },
            Rule::state => DeclarationKind::State(parts.0.map(|part| self.state_part(part)).collect::<Result<_>>()?),
            Rule::loopy => DeclarationKind::Loopy,
            Rule::start => DeclarationKind::Start(self.start(parts)?),
            _ => DeclarationKind::Clause {
                kind: match parts.take().as_str() {
                    "adjacent" => ClauseKind::Adjacent,
                    "position" => ClauseKind::Position,
                    "measure" => ClauseKind::Measure,
                    "move" => ClauseKind::Move,
                    _ => ClauseKind::Claim,
                },
                name: parts.take_if(Rule::name).map(|name| self.name(name)),
                parameters: self.parameters(&mut parts),
                modifiers: self.modifiers(&mut parts)?,
                body: self.expr(parts.take())?,
            },
        })
    }

    fn state_part(&self, pair: Pair<Rule>) -> Result<StatePart> {
        let mut parts = Parts::of(pair);
        let name = self.name(parts.take());
        let relation = parts.take();
        let (op, sets_only) = infix(relation.as_rule()).expect("it is `<=` or `in`");
        let relation = Operator { op, span: self.span(&relation), sets_only };
        Ok(StatePart { name, relation, bound: self.expr(parts.take())? })
    }

    fn start(&self, mut parts: Parts) -> Result<Expr> {
        if let Some(whole) = parts.take_if(Rule::expr) {
            return self.expr(whole);
        }
        let field = |mut sides: Parts| Ok((self.name(sides.take()), self.expr(sides.take())?));
        let fields: Vec<(Name, Expr)> = parts.0.map(Parts::of).map(field).collect::<Result<_>>()?;
        Ok(Expr { span: fields[0].0.span.to(fields[fields.len() - 1].1.span), kind: ExprKind::Record(fields) })
    }

    fn modifiers(&self, parts: &mut Parts) -> Result<Modifiers> {
        let player = |parts: &mut Parts| parts.take_if(Rule::player).map(|it| self.name(Parts::of(it).take()));
        let first = player(parts);
        let changes = parts.take_if(Rule::changes).map(Parts::of).map(|mut names| {
            let keyword = self.span(&names.take());
            (keyword, names.0.map(|name| self.name(name)).collect())
        });
        let into = parts.take_if(Rule::into).map(Parts::of);
        let into = into.map(|mut parts| Ok((self.span(&parts.take()), self.expr(parts.take())?)));
        Ok(Modifiers { player: first.or_else(|| player(parts)), changes, into: into.transpose()? })
    }

    pub fn expressions(&self, pairs: Pairs<Rule>) -> Result<Vec<Expr>> {
        self.run_of_expressions(&mut Parts::new(pairs))
    }

    pub fn bindings(&self, pairs: Pairs<Rule>) -> Result<Box<Binders>> {
        self.binders(Parts::new(pairs).take())
    }

    fn run_of_expressions(&self, parts: &mut Parts) -> Result<Vec<Expr>> {
        std::iter::from_fn(|| parts.take_if(Rule::expr)).map(|pair| self.expr(pair)).collect()
    }

    fn span(&self, pair: &Pair<Rule>) -> Span {
        let base = self.origin.start();
        let inner = pair.as_span();
        Span::new(self.origin.file, base + inner.start(), base + inner.end())
    }

    fn name(&self, pair: Pair<Rule>) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span(&pair) }
    }

    fn parameters(&self, parts: &mut Parts) -> Option<Parameters> {
        let pair = parts.take_if(Rule::parameters)?;
        Some(Parameters { span: self.span(&pair), patterns: self.patterns(pair) })
    }

    fn patterns(&self, pair: Pair<Rule>) -> Vec<Pattern> {
        Parts::of(pair).0.map(|pair| self.pattern(pair)).collect()
    }

    fn pattern(&self, pair: Pair<Rule>) -> Pattern {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => PatternKind::Name(pair.as_str().to_owned()),
            Rule::list_pattern => PatternKind::List(self.patterns(pair)),
            _ => match <[Pattern; 1]>::try_from(self.patterns(pair)) {
                Ok([only]) => return only,
                Err(parts) => PatternKind::Tuple(parts),
            },
        };
        Pattern { kind, span }
    }

    fn binders(&self, pair: Pair<Rule>) -> Result<Box<Binders>> {
        let mut parts = Parts::of(pair);
        let mut groups = Vec::new();
        while let Some(group) = parts.take_if(Rule::group) {
            let mut pieces: Vec<_> = Parts::of(group).0.collect();
            let domain = self.expr(pieces.pop().expect("a group ends with its domain"))?;
            groups.push(Group { patterns: pieces.into_iter().map(|pair| self.pattern(pair)).collect(), domain });
        }
        let condition = parts.take_if(Rule::expr).map(|pair| self.expr(pair)).transpose()?;
        Ok(Box::new(Binders { groups, condition }))
    }

    fn expr(&self, pair: Pair<Rule>) -> Result<Expr> {
        let mut pieces = Vec::new();
        let mut parts = Parts::of(pair);
        while let Some(pair) = parts.0.next() {
            let span = self.span(&pair);
            pieces.push(match (pair.as_rule(), infix(pair.as_rule())) {
                (_, Some((op, sets_only))) => Piece::Infix(Operator { op, span, sets_only }),
                (Rule::negate, _) => Piece::Negate(span),
                (Rule::not, _) => Piece::Not(span),
                (Rule::integer, _) if pair.as_str().replace('_', "").parse() == Ok(1u64 << 63) => {
                    self.indexed(Expr { kind: ExprKind::Int(0), span }, &mut parts).and_then(|whole| {
                        if whole.span == span { Ok(Piece::LeastInteger(span)) } else { Err(too_large(span)) }
                    })?
                }
                _ => Piece::Operand(self.indexed(with_stack(|| self.operand(pair))?, &mut parts)?),
            });
        }
        precedence::group(pieces)
    }

    /// Applies the indices and the names of parts that follow `base`.
    fn indexed(&self, mut base: Expr, parts: &mut Parts) -> Result<Expr> {
        let suffixes = std::iter::from_fn(|| parts.take_if(Rule::index).or_else(|| parts.take_if(Rule::part)));
        for (depth, pair) in suffixes.enumerate() {
            if depth == MAX_DEPTH {
                return Err(too_deep(self.span(&pair)));
            }
            let span = base.span.to(self.span(&pair));
            let kind = match pair.as_rule() {
                Rule::part => ExprKind::Part(Box::new(base), self.name(Parts::of(pair).take())),
                _ => ExprKind::Index(Box::new(base), Box::new(self.expr(Parts::of(pair).take())?)),
            };
            base = Expr { kind, span };
        }
        Ok(base)
    }

    fn operand(&self, pair: Pair<Rule>) -> Result<Expr> {
        let rule = pair.as_rule();
        let text = pair.as_str();
        let mut span = self.span(&pair);
        let mut parts = Parts::of(pair);
        // pest lets a rule that ends in a repetition swallow the space after it, so the forms
        // that end in an expression take their end from that expression.
        let mut last = |parts: &mut Parts| {
            let expr = self.expr(parts.take())?;
            span = span.to(expr.span);
            Ok::<_, Diagnostic>(expr)
        };
        let kind = match rule {
            Rule::integer => ExprKind::Int(text.replace('_', "").parse().map_err(|_| too_large(span))?),
            Rule::boolean => ExprKind::Bool(text == "true"),
            Rule::text => ExprKind::Text(unquote(text)),
            Rule::object => {
                let mut fields = Vec::new();
                while let Some(key) = parts.take_if(Rule::text) {
                    fields
                        .push((Name { text: unquote(key.as_str()), span: self.span(&key) }, self.expr(parts.take())?));
                }
                ExprKind::Record(fields)
            }
            Rule::empty_set => ExprKind::Literal(Collection::Set, Vec::new()),
            Rule::size => ExprKind::Size(Box::new(self.expr(parts.take())?)),
            Rule::round => match <[Expr; 1]>::try_from(self.run_of_expressions(&mut parts)?) {
                Ok([only]) => ExprKind::Parenthesised(Box::new(only)),
                Err(items) => ExprKind::Tuple(items),
            },
            Rule::square => self.collection(Collection::List, parts)?,
            Rule::curly => self.collection(Collection::Set, parts)?,
            Rule::quantifier => {
                let all = parts.take().as_rule() == Rule::forall;
                let quantifier = if all { Quantifier::Forall } else { Quantifier::Exists };
                ExprKind::Quantifier(quantifier, self.binders(parts.take())?, Box::new(last(&mut parts)?))
            }
            Rule::conditional => ExprKind::If(Box::new([last(&mut parts)?, last(&mut parts)?, last(&mut parts)?])),
            Rule::binding => ExprKind::Let {
                pattern: self.pattern(parts.take()),
                value: Box::new(last(&mut parts)?),
                body: Box::new(last(&mut parts)?),
            },
            Rule::fold => ExprKind::Fold {
                pattern: self.pattern(parts.take()),
                first: Box::new(last(&mut parts)?),
                binders: self.binders(parts.take())?,
                next: Box::new(last(&mut parts)?),
            },
            _ => return self.reference(parts),
        };
        Ok(Expr { kind, span })
    }

    /// Builds a name, or a call if arguments follow the name.
    fn reference(&self, mut parts: Parts) -> Result<Expr> {
        let name = self.name(parts.take());
        let Some(arguments) = parts.take_if(Rule::arguments) else {
            return Ok(Expr { span: name.span, kind: ExprKind::Name(name.text) });
        };
        let brackets = self.span(&arguments);
        let arguments = match self.collection(Collection::List, Parts::of(arguments))? {
            ExprKind::Literal(_, items) => items,
            kind => vec![Expr { kind, span: Span::new(brackets.file, brackets.start() + 1, brackets.end() - 1) }],
        };
        Ok(Expr { span: name.span.to(brackets), kind: ExprKind::Call(name, arguments) })
    }

    fn collection(&self, collection: Collection, mut parts: Parts) -> Result<ExprKind> {
        let mut items = self.run_of_expressions(&mut parts)?;
        let Some(rest) = parts.0.next() else { return Ok(ExprKind::Literal(collection, items)) };
        let head = items.pop().expect("one expression comes before `for` or `:`");
        if rest.as_rule() == Rule::binders {
            return Ok(ExprKind::Comprehension(collection, Box::new(head), self.binders(rest)?));
        }
        let span = head.span;
        let (pattern, domain) = as_binder(head).ok_or_else(|| {
            Diagnostic::error(Code::BadSetBuilder, "before the `:` of a set there must be `variable in set`")
                .at(span, "expected something like `x in S`")
                .help("write `{x in S: condition}` for a subset, or `{f(x) for x in S where condition}` for an image")
        })?;
        let condition = Box::new(self.expr(Parts::of(rest).take())?);
        Ok(ExprKind::Filter { pattern, domain: Box::new(domain), condition })
    }
}

pub fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error(Code::IntegerTooLarge, "this number does not fit in 64 bits")
        .at(span, "too large")
        .help(format!("write a number of at most {}", i64::MAX))
}

/// The pattern and the domain in the `x in S` of `{x in S: c}`, which was parsed as a comparison, or `None` if `head`
/// has another form.
fn as_binder(head: Expr) -> Option<(Pattern, Expr)> {
    let ExprKind::Chain(left, links) = head.kind else { return None };
    let [(operator, domain)] = <[_; 1]>::try_from(links).ok()?;
    (operator.op == Op::In).then_some((as_pattern(*left)?, domain))
}

fn as_pattern(expr: Expr) -> Option<Pattern> {
    let all = |items: Vec<Expr>| items.into_iter().map(as_pattern).collect::<Option<_>>();
    let kind = match expr.kind {
        ExprKind::Name(name) => PatternKind::Name(name),
        ExprKind::Parenthesised(inner) => return as_pattern(*inner),
        ExprKind::Tuple(items) => PatternKind::Tuple(all(items)?),
        ExprKind::Literal(Collection::List, items) => PatternKind::List(all(items)?),
        _ => return None,
    };
    Some(Pattern { kind, span: expr.span })
}

/// The text between the quotes. Only `\"` and `\\` are escapes, so a Windows path needs none.
fn unquote(quoted: &str) -> String {
    let pieces = quoted[1..quoted.len() - 1].split("\\\\");
    pieces.map(|piece| piece.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

/// The operator that a rule spells and whether that spelling is for sets only, or `None` if the rule is not an infix
/// operator.
fn infix(rule: Rule) -> Option<(Op, bool)> {
    let op = match rule {
        Rule::iff => Op::Iff,
        Rule::implies => Op::Implies,
        Rule::or => Op::Or,
        Rule::and => Op::And,
        Rule::equal => Op::Equal,
        Rule::unequal => Op::Unequal,
        Rule::at_most | Rule::subset => Op::AtMost,
        Rule::less | Rule::proper_subset => Op::Less,
        Rule::at_least | Rule::superset => Op::AtLeast,
        Rule::greater | Rule::proper_superset => Op::Greater,
        Rule::member => Op::In,
        Rule::non_member => Op::NotIn,
        Rule::union => Op::Union,
        Rule::intersect => Op::Intersect,
        Rule::cross => Op::Cross,
        Rule::range => Op::Range,
        Rule::xor => Op::Xor,
        Rule::plus => Op::Add,
        Rule::minus | Rule::set_minus => Op::Subtract,
        Rule::times => Op::Multiply,
        Rule::divide => Op::Divide,
        Rule::modulo => Op::Modulo,
        Rule::power => Op::Power,
        _ => return None,
    };
    let for_sets = [Rule::subset, Rule::proper_subset, Rule::superset, Rule::proper_superset, Rule::set_minus];
    Some((op, for_sets.contains(&rule)))
}
