//! A file's declarations, typeset as MathML.
//!
//! MathML does not break lines, so a formula is a run of short ones with spaces between them.

use crate::base::budget::with_stack;
use crate::check::Type;
use crate::check::tree::Module;
use crate::render::picture::escaped;
use crate::syntax::ast::{
    Binders, BoardKind, ClauseKind, Collection, Declaration, DeclarationKind, Expr, ExprKind, Level, Op, Operator,
    Parameters, Pattern, PatternKind, Quantifier,
};

/// The most elements of a list or set that are shown.
const MAX_ITEMS: usize = 60;

struct Formula<'a> {
    module: &'a Module,
    markup: String,
    /// How many subscripts and superscripts are open. No line may break inside them.
    depth: usize,
}

/// A short name for the kind of declaration, and its formula as MathML. `None` for a declaration that is not typeset,
/// such as `game`, `use` or `param`.
pub fn typeset(module: &Module, declaration: &Declaration) -> Option<(&'static str, String)> {
    let mut formula = Formula { module, markup: String::new(), depth: 0 };
    let (word, value) = match &declaration.kind {
        DeclarationKind::Let { name, parameters, value } => {
            formula.head(&name.text, parameters.as_ref(), ":=");
            ("let", value)
        }
        DeclarationKind::Board { kind, value } => {
            formula.head("X", None, "=");
            (if *kind == BoardKind::Sum { "sum of" } else { kind.word() }, value)
        }
        DeclarationKind::State(parts) => {
            formula.list("", parts, "", |this, part| {
                let is_set = !matches!(part.relation.op, Op::In)
                    && module.parts.iter().any(|own| own.span == part.name.span && own.of_type.is_set_like());
                this.name(&part.name.text);
                this.spaced(sign(part.relation.op, is_set), 0.28);
                this.expr(&part.bound);
            });
            return Some(("state", format!("<math>{}</math>", formula.markup)));
        }
        DeclarationKind::Start(value) => ("start", value),
        DeclarationKind::Clause { kind, name, parameters, modifiers, body } => {
            let (word, sign) = match kind {
                ClauseKind::Adjacent => ("adjacent", ":⟺"),
                ClauseKind::Position => ("position", ":⟺"),
                ClauseKind::Measure => ("measure", ":="),
                ClauseKind::Move => match modifiers.player.as_ref().map(|player| player.text.as_str()) {
                    Some("left") => ("Left’s move", ":⟺"),
                    Some(_) => ("Right’s move", ":⟺"),
                    None => ("move", ":⟺"),
                },
                ClauseKind::Claim => ("claim", ""),
            };
            if *kind != ClauseKind::Claim {
                formula.head(name.as_ref().map_or(word, |name| &name.text), parameters.as_ref(), sign);
            } else if let Some(parameters) = parameters {
                formula.sign("∀");
                parameters.patterns.iter().for_each(|pattern| formula.pattern(pattern));
                formula.colon();
            }
            if let Some((_, parts)) = &modifiers.changes {
                formula.word("only ");
                formula.list("", parts, "", |this, part| this.name(&part.text));
                formula.word(" may change, and ");
                formula.allow_break();
            }
            if let Some((_, most)) = &modifiers.into {
                formula.word("there are at most ");
                formula.expr(most);
                formula.word(" heaps, and ");
                formula.allow_break();
            }
            (word, body)
        }
        _ => return None,
    };
    formula.expr(value);
    Some((word, format!("<math>{}</math>", formula.markup)))
}

impl Formula<'_> {
    fn head(&mut self, name: &str, parameters: Option<&Parameters>, sign: &str) {
        self.name(name);
        parameters.iter().for_each(|own| self.list("(", &own.patterns, ")", Self::pattern));
        self.spaced(sign, 0.4);
        self.allow_break();
    }

    /// Writes each character as an operator with no space around it.
    fn sign(&mut self, signs: &str) {
        signs.chars().for_each(|sign| self.spaced(&sign.to_string(), 0.0));
    }

    fn spaced(&mut self, sign: &str, space: f32) {
        let space = if self.depth > 0 { space / 3.0 } else { space };
        self.markup +=
            &format!(r#"<mo stretchy="false" lspace="{space:.2}em" rspace="{space:.2}em">{}</mo>"#, escaped(sign));
    }

    fn word(&mut self, word: &str) {
        self.markup += &format!("<mtext>{}</mtext>", word.replace(' ', "\u{A0}"));
    }

    fn allow_break(&mut self) {
        self.markup += if self.depth == 0 { "</math><wbr><math>" } else { "" };
    }

    fn colon(&mut self) {
        self.word(": ");
        self.allow_break();
    }

    fn name(&mut self, name: &str) {
        self.markup += &format!("<mi>{}</mi>", escaped(name));
    }

    /// Writes a base with a subscript (`tag` is `msub`) or a superscript (`msup`).
    fn script(&mut self, tag: &str, base: impl FnOnce(&mut Self), script: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.markup += &format!("<{tag}><mrow>");
        base(self);
        self.markup += "</mrow><mrow>";
        script(self);
        self.markup += &format!("</mrow></{tag}>");
        self.depth -= 1;
    }

    fn list<T>(&mut self, open: &str, items: &[T], close: &str, each: impl Fn(&mut Self, &T)) {
        self.sign(open);
        for (at, item) in items.iter().enumerate().take(MAX_ITEMS) {
            if at > 0 {
                self.word(", ");
                if items.len() > 3 {
                    self.allow_break();
                }
            }
            each(self, item);
        }
        if items.len() > MAX_ITEMS {
            self.word(", …");
        }
        self.sign(close);
    }

    fn pattern(&mut self, pattern: &Pattern) {
        with_stack(|| match &pattern.kind {
            PatternKind::Name(name) => self.name(name),
            PatternKind::Tuple(parts) => self.list("(", parts, ")", Self::pattern),
            PatternKind::List(parts) => self.list("[", parts, "]", Self::pattern),
        })
    }

    fn binders(&mut self, Binders { groups, condition }: &Binders) {
        for (at, group) in groups.iter().enumerate() {
            if at > 0 {
                self.word(", ");
                self.allow_break();
            }
            self.list("", &group.patterns, "", Self::pattern);
            self.spaced("∈", 0.25);
            self.expr(&group.domain);
        }
        if let Some(condition) = condition {
            self.clause(" with ", condition);
        }
    }

    fn clause(&mut self, word: &str, expr: &Expr) {
        self.word(word);
        self.allow_break();
        self.expr(expr);
    }

    fn binding(&mut self, word: &str, pattern: &Pattern, value: &Expr) {
        self.word(word);
        self.pattern(pattern);
        self.spaced("=", 0.28);
        self.expr(value);
    }

    fn expr(&mut self, expr: &Expr) {
        let one = std::slice::from_ref::<Expr>;
        with_stack(|| match &expr.kind {
            ExprKind::Int(number) => self.markup += &format!("<mn>{number}</mn>"),
            ExprKind::Bool(truth) => self.word(&truth.to_string()),
            ExprKind::Text(text) => {
                self.word(&escaped(&format!("“{}”", text.split_whitespace().collect::<Vec<_>>().join(" "))))
            }
            ExprKind::Name(name) => self.name(name),
            ExprKind::Part(position, part) => {
                self.script("msub", |this| this.expr(position), |this| this.name(&part.text))
            }
            ExprKind::Record(fields) => self.list("(", fields, ")", |this, (name, value)| {
                this.name(&name.text);
                this.spaced("=", 0.28);
                this.expr(value);
            }),
            ExprKind::Parenthesised(inner) => self.list("(", one(inner), ")", Self::expr),
            ExprKind::Tuple(items) => self.list("(", items, ")", Self::expr),
            ExprKind::Literal(Collection::Set, items) if items.is_empty() => self.sign("∅"),
            ExprKind::Literal(Collection::Set, items) => self.list("{", items, "}", Self::expr),
            ExprKind::Literal(Collection::List, items) => self.list("[", items, "]", Self::expr),
            ExprKind::Negate(inner) => self.list("−", one(inner), "", Self::expr),
            ExprKind::Not(inner) if matches!(inner.kind, ExprKind::Chain(..)) => {
                self.list("¬(", one(inner), ")", Self::expr)
            }
            ExprKind::Not(inner) => self.list("¬", one(inner), "", Self::expr),
            ExprKind::Size(inner) => self.list("|", one(inner), "|", Self::expr),
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::Index(base, index) => self.script("msub", |this| this.expr(base), |this| this.expr(index)),
            ExprKind::Call(name, arguments) => {
                self.name(&name.text);
                self.list("(", arguments, ")", Self::expr);
            }
            ExprKind::Quantifier(quantifier, binders, body) => {
                self.sign(if *quantifier == Quantifier::Forall { "∀" } else { "∃" });
                self.binders(binders);
                self.clause(": ", body);
            }
            ExprKind::If(parts) => ["if ", " then ", " else "]
                .into_iter()
                .zip(parts.iter())
                .for_each(|(word, part)| self.clause(word, part)),
            ExprKind::Let { pattern, value, body } => {
                self.binding("let ", pattern, value);
                self.clause(" in ", body);
            }
            ExprKind::Fold { pattern, first, binders, next } => {
                self.binding("fold ", pattern, first);
                self.word(" for ");
                self.binders(binders);
                self.clause(": ", next);
            }
            ExprKind::Comprehension(collection, element, binders) => {
                let (open, close) = if *collection == Collection::Set { ("{", "}") } else { ("[", "]") };
                self.list(open, one(element), "", Self::expr);
                self.word(if matches!(&element.kind, ExprKind::Chain(_, links) if links[0].0.op == Op::In) {
                    " for "
                } else {
                    " : "
                });
                self.allow_break();
                self.binders(binders);
                self.sign(close);
            }
            ExprKind::Filter { pattern, domain, condition } => {
                self.sign("{");
                self.pattern(pattern);
                self.spaced("∈", 0.25);
                self.expr(domain);
                self.clause(" : ", condition);
                self.sign("}");
            }
        })
    }

    fn chain(&mut self, first: &Expr, links: &[(Operator, Expr)]) {
        match links {
            [(Operator { op: Op::Power, .. }, next), rest @ ..] => {
                return self.script("msup", |this| this.expr(first), |this| with_stack(|| this.chain(next, rest)));
            }
            [(Operator { op: Op::Range, .. }, last)] => {
                self.list("{", std::slice::from_ref(first), "", Self::expr);
                self.word(", …, ");
                return self.list("", std::slice::from_ref(last), "}", Self::expr);
            }
            _ => {}
        }
        // Division rounds down, and groups to the left.
        let closes = |at: usize| links[at].0.op == Op::Modulo && at + 1 < links.len();
        for at in (0..links.len()).rev() {
            self.sign(if links[at].0.op == Op::Divide {
                "⌊"
            } else if closes(at) {
                "("
            } else {
                ""
            });
        }
        self.expr(first);
        for (at, (operator, operand)) in links.iter().enumerate() {
            let types = self.module.types.get(&operator.span).filter(|types| !types.is_empty());
            let level = operator.op.level();
            let is_of_sets = operator.sets_only || types.is_some_and(|types| types.iter().all(Type::is_set_like));
            self.spaced(
                sign(operator.op, is_of_sets),
                if level <= Level::And {
                    0.45
                } else if level == Level::Comparison {
                    0.28
                } else {
                    0.2
                },
            );
            if level <= Level::Union || links.len() > 3 {
                self.allow_break();
            }
            self.expr(operand);
            self.sign(if operator.op == Op::Divide {
                "⌋"
            } else if closes(at) {
                ")"
            } else {
                ""
            });
        }
    }
}

fn sign(op: Op, is_of_sets: bool) -> &'static str {
    let either = |of_sets, of_numbers| if is_of_sets { of_sets } else { of_numbers };
    match op {
        Op::Iff => "⟺",
        Op::Implies => "⟹",
        Op::Or => "∨",
        Op::And => "∧",
        Op::Equal => "=",
        Op::Unequal => "≠",
        Op::Less => either("⊊", "<"),
        Op::AtMost => either("⊆", "≤"),
        Op::Greater => either("⊋", ">"),
        Op::AtLeast => either("⊇", "≥"),
        Op::In => "∈",
        Op::NotIn => "∉",
        Op::Union => "∪",
        Op::Intersect => "∩",
        Op::Cross => "×",
        Op::Range => "..",
        Op::Xor => "⊕",
        Op::Add => "+",
        Op::Subtract => either("∖", "−"),
        Op::Multiply => "⋅",
        Op::Divide => "/",
        Op::Modulo => "mod",
        Op::Power => "^",
    }
}
