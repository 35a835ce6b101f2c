//! Writes a formula in the language, for one board.

use super::term::{Binary, FIBONACCI, Gather, Term, Unary};
use crate::base::words::listed;
use crate::eval::{Bound, PartValue, Position, Scheme, Value};

/// How tightly an expression binds, as in the language's table of operators.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Form,
    Iff,
    Or,
    And,
    Not,
    Comparison,
    Xor,
    Sum,
    Product,
    Atom,
}

/// How the language refers to a position's numbers on one board.
pub struct Vocabulary {
    /// An expression for each number, such as `|A[1]|`. Empty if positions vary in how many numbers they have.
    pub piles: Vec<String>,
    /// An expression for the list of all the numbers, in order.
    list: String,
}

impl Vocabulary {
    /// The vocabulary of a game's board, or `None` for a sum, for heaps that are tuples, and for a `state` without
    /// numbers.
    pub fn of(scheme: &Scheme) -> Option<Vocabulary> {
        let varying = |list: &str| Some(Vocabulary { piles: Vec::new(), list: list.to_owned() });
        let fixed = |piles: Vec<String>| Some(Vocabulary { list: format!("[{}]", piles.join(", ")), piles });
        if let Some(state) = scheme.state() {
            let part = |(name, bound): (&String, &Bound)| match bound {
                Bound::Number(_) => vec![format!("A.{name}")],
                Bound::List(limits) => (1..=limits.len()).map(|at| format!("A.{name}[{at}]")).collect(),
                Bound::Subset(_) => vec![format!("|A.{name}|")],
                Bound::Element(all) => Vec::from_iter(matches!(all.at(0), Value::Int(_)).then(|| format!("A.{name}"))),
            };
            return fixed(state.names.iter().zip(&state.bounds).flat_map(part).collect())
                .filter(|own| !own.piles.is_empty());
        }
        match scheme.piles().len() {
            _ if scheme.is_on_heaps() => varying("A").filter(|_| scheme.has_sequence()),
            _ if has_numbered_stones(scheme) => varying("sorted(A)"),
            _ if scheme.is_on_stones() => fixed(vec!["|A|".to_owned()]),
            0 => None,
            1 => Some(Vocabulary { piles: vec!["|A|".to_owned()], list: "counts(A)".to_owned() }),
            count => Some(Vocabulary {
                piles: (1..=count).map(|at| format!("|A[{at}]|")).collect(),
                list: "counts(A)".to_owned(),
            }),
        }
    }

    /// A position as the list of numbers that formulas work on.
    pub fn numbers(scheme: &Scheme, position: &Position) -> Vec<i64> {
        match (position, scheme.state()) {
            (Position::Stones(stones), None) if has_numbered_stones(scheme) => {
                stones.iter().map(|&stone| scheme.stones()[stone as usize].int()).collect()
            }
            (Position::Stones(stones), None) => vec![stones.len() as i64],
            (_, Some(state)) if scheme.limits().is_empty() => {
                let part = |(bound, part_value): (&Bound, &PartValue)| match (bound, bound.value(part_value)) {
                    (_, Value::Int(number)) => vec![number],
                    (Bound::Element(_), _) => Vec::new(),
                    (_, set @ Value::Set(_)) => vec![set.elements().count() as i64],
                    (_, list) => list.elements().map(|number| number.int()).collect(),
                };
                state.bounds.iter().zip(state.part_values(position).iter()).flat_map(part).collect()
            }
            _ => position.sizes().to_vec(),
        }
    }

    /// The body of the claim `subject = formula`, or `subject <=> formula` if the formula is a condition.
    pub fn claim(&self, subject: &str, formula: &Term, is_condition: bool) -> String {
        match formula {
            Term::If(_) if !is_condition => format!("{subject} = {}", self.at(formula, Level::Form)),
            _ if is_condition => format!("{subject} <=> {}", self.condition(formula, Level::Or)),
            _ => format!("{subject} = {}", self.at(formula, Level::Xor)),
        }
    }

    fn condition(&self, term: &Term, level: Level) -> String {
        if let Term::Number(truth) = term { (*truth == 1).to_string() } else { self.at(term, level) }
    }

    /// The text of a term, in parentheses if it binds less tightly than `level`.
    fn at(&self, term: &Term, level: Level) -> String {
        let (text, own) = self.spelt(term);
        if own < level { format!("({text})") } else { text }
    }

    /// The text of a term, and how tightly it binds.
    fn spelt(&self, term: &Term) -> (String, Level) {
        let list = &self.list;
        let unordered = if list == "sorted(A)" { "A" } else { list };
        let text = match term {
            Term::Number(number @ ..0) => format!("({number})"),
            Term::Number(number) => number.to_string(),
            Term::Pile(index) => self.piles[*index].clone(),
            Term::Ranked(index) => format!("sorted({list})[{}]", index + 1),
            Term::Each => "n".to_owned(),
            Term::Over(Gather::Count, _) => format!("|{unordered}|"),
            Term::Over(gather, inner) => {
                let name = format!("{gather:?}").to_lowercase();
                let each = if **inner == Term::Each {
                    None
                } else {
                    Some(format!("{} for n in {unordered}", self.at(inner, Level::Iff)))
                };
                match each {
                    _ if *gather == Gather::Max && self.piles.is_empty() => {
                        format!("max([0] + {})", each.map_or(list.clone(), |each| format!("[{each}]")))
                    }
                    each => format!("{name}({})", each.as_deref().unwrap_or(unordered)),
                }
            }
            Term::Unary(op, inner) => return self.unary(*op, inner),
            Term::Binary(op, pair) => return self.binary(*op, pair),
            Term::Table(entries, index)
                if let Term::Binary(Binary::Subtract, pair) = &**index
                    && pair[1] == Term::Number(1) =>
            {
                format!("{entries:?}[{}]", self.at(&pair[0], Level::Form))
            }
            Term::Table(entries, index) => format!("{entries:?}[{} + 1]", self.at(index, Level::Sum)),
            Term::If(parts) => {
                let [condition, then, otherwise] =
                    [(0, Level::Iff), (1, Level::Iff), (2, Level::Form)].map(|(at, level)| self.at(&parts[at], level));
                return (format!("if {condition} then {then} else {otherwise}"), Level::Form);
            }
            Term::Balanced(modulus) => {
                return (
                    format!("forall d in 0..40: |[n for n in {unordered} where bit(n, d)]| mod {modulus} = 0"),
                    Level::Form,
                );
            }
            Term::OneOf(lists) if self.piles.len() == 1 => {
                let numbers: Vec<String> = lists.iter().map(|own| own[0].to_string()).collect();
                return (format!("{} in {{{}}}", self.piles[0], numbers.join(", ")), Level::Comparison);
            }
            Term::OneOf(lists) => {
                let lists: Vec<String> = lists.iter().map(|own| format!("{own:?}")).collect();
                return (format!("{list} in {{{}}}", lists.join(", ")), Level::Comparison);
            }
        };
        (text, Level::Atom)
    }

    fn unary(&self, op: Unary, inner: &Term) -> (String, Level) {
        let [whole, factor] = [Level::Form, Level::Atom].map(|level| self.at(inner, level));
        let [a, b] = FIBONACCI;
        let text = match op {
            Unary::Not if matches!(inner, Term::OneOf(_)) => {
                return (whole.replacen(" in {", " not in {", 1), Level::Comparison);
            }
            Unary::Not => return (format!("not {}", self.condition(inner, Level::Atom)), Level::Not),
            Unary::SquareRoot => format!("isqrt({whole})"),
            Unary::LowestBit => format!("gcd({whole}, 2 ^ 40)"),
            Unary::OddPart => return (format!("{factor} / gcd({whole}, 2 ^ 40)"), Level::Product),
            Unary::Digits => format!("|[d for d in 0..40 where 2 ^ d <= {factor}]|"),
            Unary::Ones => format!("|[d for d in 0..40 where bit({whole}, d)]|"),
            Unary::Zeros => format!("|[d for d in 1..40 where {factor} mod 2 ^ d = 0]|"),
            Unary::LeastFibonacci => {
                format!(
                    "(fold (m, f, g) = ({whole}, {a}, {b}) for _ in 1..44: (if f < m < f + g then m - f else m, g, f - g))[1]"
                )
            }
            Unary::FibonacciTerms => format!(
                "(fold (k, m, f, g) = (0, {whole}, {a}, {b}) for _ in 1..44: if f <= m then (k + 1, m - f, g, f - g) else (k, m, g, f - g))[1]"
            ),
            Unary::Beatty { p, d, r } => {
                let root = format!("isqrt({d} * {factor} ^ 2)");
                let multiple = if p.abs() == 1 { factor } else { format!("{} * {factor}", p.abs()) };
                let (sum, level) = match p {
                    0 => (root, Level::Atom),
                    1.. => (format!("{multiple} + {root}"), Level::Sum),
                    _ => (format!("{root} - {multiple}"), Level::Sum),
                };
                return match (r, level) {
                    (1, _) => (sum, level),
                    (_, Level::Atom) => (format!("{sum} / {r}"), Level::Product),
                    _ => (format!("({sum}) / {r}"), Level::Product),
                };
            }
        };
        (text, Level::Atom)
    }

    fn binary(&self, op: Binary, [first, second]: &[Term; 2]) -> (String, Level) {
        let call = |name: &str| {
            (format!("{name}({}, {})", self.at(first, Level::Form), self.at(second, Level::Form)), Level::Atom)
        };
        // `a xor b + 1` would get a warning.
        let beside_xor = if matches!(first, Term::Binary(Binary::Xor, _)) { Level::Xor } else { Level::Product };
        let (sign, own, left, right) = match op {
            Binary::Min => return call("min"),
            Binary::Max => return call("max"),
            Binary::Gcd => return call("gcd"),
            Binary::Distance => {
                return (
                    format!("|{} - {}|", self.at(first, Level::Sum), self.at(second, Level::Product)),
                    Level::Atom,
                );
            }
            Binary::Add => ("+", Level::Sum, Level::Sum, Level::Product),
            Binary::Subtract => ("-", Level::Sum, Level::Sum, Level::Product),
            Binary::Multiply => ("*", Level::Product, Level::Product, Level::Atom),
            Binary::Divide => ("/", Level::Product, Level::Product, Level::Atom),
            Binary::Mod => ("mod", Level::Product, Level::Product, Level::Atom),
            Binary::Xor => ("xor", Level::Xor, beside_xor, Level::Product),
            Binary::Equal => ("=", Level::Comparison, Level::Xor, Level::Xor),
            Binary::Unequal => ("!=", Level::Comparison, Level::Xor, Level::Xor),
            Binary::Less => ("<", Level::Comparison, Level::Xor, Level::Xor),
            Binary::AtMost => ("<=", Level::Comparison, Level::Xor, Level::Xor),
            Binary::And => ("and", Level::And, Level::And, Level::And),
            Binary::Or => ("or", Level::Or, Level::Or, Level::Or),
            Binary::Iff => ("<=>", Level::Iff, Level::Or, Level::Or),
        };
        let spell = if own <= Level::And { Self::condition } else { Self::at };
        (format!("{} {sign} {}", spell(self, first, left), spell(self, second, right)), own)
    }
}

/// What the harder parts of a formula mean, in sentences.
pub fn explanation(formula: &Term) -> Vec<String> {
    let own = match formula {
        Term::Unary(Unary::LowestBit | Unary::OddPart, _) => {
            Some("gcd(n, 2 ^ 40) is the greatest power of two that divides n.".to_owned())
        }
        Term::Unary(Unary::LeastFibonacci, _) => {
            Some("The fold gives the least term of a number's Zeckendorf representation.".to_owned())
        }
        Term::Unary(Unary::FibonacciTerms, _) => {
            Some("The fold counts the terms of a number's Zeckendorf representation.".to_owned())
        }
        Term::Unary(Unary::Beatty { p, d, r }, _) => {
            let sum = if *p == 0 { format!("√{d}") } else { format!("({p} + √{d})") };
            let ratio = if *r == 1 { sum } else { format!("{sum} / {r}") };
            Some(format!("With isqrt it multiplies by {ratio} exactly, and rounds down."))
        }
        Term::OneOf(lists) => {
            Some(format!("It lists the exceptions {}.", listed(lists.iter().map(|own| format!("{own:?}")), "and")))
        }
        _ => None,
    };
    let all: indexmap::IndexSet<String> = own.into_iter().chain(formula.parts().iter().flat_map(explanation)).collect();
    all.into_iter().collect()
}

fn has_numbered_stones(scheme: &Scheme) -> bool {
    matches!(scheme.stones().first(), Some(Value::Int(0..)))
}
