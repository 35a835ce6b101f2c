//! Evaluates terms about A on many positions at once, one operation at a time, so that it vectorises.

use crate::base::convert::Convert;
use crate::plan::term::{Function, Lookup, Map, Node, Term, Terms};

/// Positions in one batch.
pub const LANES: usize = 128;
/// The most columns of one program. More would not stay in the cache, and evaluating one position at a time gains more
/// from stopping early.
const MAX_OPERATIONS: usize = 1500;

/// The value of one term for each position of a batch.
pub type Column = [i64; LANES];

/// Some terms as straight-line code over columns.
#[derive(Clone)]
pub struct Program {
    /// Each writes the column after those of the inputs and of the operations before it.
    operations: Vec<Operation>,
    outputs: Vec<usize>,
    columns: Vec<Column>,
}

/// Each operand is the index of a column.
#[derive(Clone)]
enum Operation {
    Linear(Vec<(usize, i64)>, i64),
    Apply(Function, usize, usize),
    Max(Vec<usize>),
    If([usize; 3]),
    Lookup(Lookup, usize),
    Select(usize, Vec<usize>),
    /// Whether the operand lies in the range; or with `true`, outside it.
    Within(usize, i64, i64, bool),
    InSet(Lookup, usize),
    And(Vec<usize>),
    Iff(usize, usize),
}

impl Program {
    /// The program that evaluates `roots`, in which column i is the input for variable i. The result is `None` if the
    /// program would be too long, or a term has a loop, an opaque part, components, or a range of stones.
    pub fn new(terms: &Terms, roots: &[Term]) -> Option<Program> {
        let mut builder = Builder { terms, operations: Vec::new(), placed: Map::default() };
        let outputs = roots.iter().map(|&root| builder.column(root)).collect::<Option<_>>()?;
        let columns = vec![[0; LANES]; terms.var_count() + builder.operations.len()];
        Some(Program { operations: builder.operations, outputs, columns })
    }

    /// The column of a variable. The values written to it must lie within the variable's bounds.
    pub fn input(&mut self, var: usize) -> &mut Column {
        &mut self.columns[var]
    }

    pub fn run(&mut self) {
        run(&self.operations, &mut self.columns);
    }

    pub fn output(&self, root: usize) -> &Column {
        &self.columns[self.outputs[root]]
    }
}

struct Builder<'a> {
    terms: &'a Terms,
    operations: Vec<Operation>,
    placed: Map<Term, usize>,
}

impl Builder<'_> {
    fn all(&mut self, items: &[Term]) -> Option<Vec<usize>> {
        items.iter().map(|&item| self.column(item)).collect()
    }

    /// The index of the column that holds `term`, or `None` if the term cannot be compiled. Operations are added as
    /// needed.
    fn column(&mut self, term: Term) -> Option<usize> {
        let terms = self.terms;
        if let Some(&column) = self.placed.get(&term) {
            return Some(column);
        }
        let operation = match *terms.node(term) {
            _ if self.operations.len() + terms.var_count() > MAX_OPERATIONS => return None,
            Node::Var(var) => return Some(var.index()),
            Node::Const(value) => Operation::Linear(Vec::new(), value),
            Node::Stone(stone, states) => Operation::Within(stone as usize, 1, 1, !states.allows(1, 1)),
            Node::Linear(ref items, constant) => Operation::Linear(
                items.iter().map(|&(item, factor)| Some((self.column(item)?, factor))).collect::<Option<_>>()?,
                constant,
            ),
            Node::Apply(function, x, y) => Operation::Apply(function, self.column(x)?, self.column(y)?),
            Node::Max(ref items) => Operation::Max(self.all(items)?),
            Node::If(a, b, c) => Operation::If([self.column(a)?, self.column(b)?, self.column(c)?]),
            Node::Lookup(id, index) => Operation::Lookup(terms.table(id).clone(), self.column(index)?),
            Node::Select(index, ref items) => Operation::Select(self.column(index)?, self.all(items)?),
            Node::Within(core, low, high) => Operation::Within(self.column(core)?, low, high, false),
            Node::Not(inner) => match *terms.node(inner) {
                Node::Within(core, low, high) => Operation::Within(self.column(core)?, low, high, true),
                _ => Operation::Linear(vec![(self.column(inner)?, -1)], 1),
            },
            Node::InSet(member, id) => Operation::InSet(terms.table(id).clone(), self.column(member)?),
            Node::And(ref items) => Operation::And(self.all(items)?),
            Node::Iff(a, b) => Operation::Iff(self.column(a)?, self.column(b)?),
            Node::Stones(..)
            | Node::Loop(..)
            | Node::Components(_)
            | Node::Label(..)
            | Node::Opaque(..)
            | Node::Probe(..) => return None,
        };
        self.operations.push(operation);
        Some(*self.placed.entry(term).or_insert(terms.var_count() + self.operations.len() - 1))
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn run(operations: &[Operation], columns: &mut [Column]) {
    /// Replaces each lane of `out` by what `f` makes of it and of that lane of `other`.
    #[inline(always)]
    fn mix(out: &mut Column, other: &Column, f: impl Fn(i64, i64) -> i64) {
        out.iter_mut().zip(other).for_each(|(out, &other)| *out = f(*out, other));
    }
    let first = columns.len() - operations.len();
    for (at, operation) in operations.iter().enumerate() {
        let (known, rest) = columns.split_at_mut(first + at);
        let out = &mut rest[0];
        match *operation {
            Operation::Linear(ref items, constant) => {
                out.fill(constant);
                for &(item, factor) in items {
                    match factor {
                        1 => mix(out, &known[item], |sum, x| sum + x),
                        -1 => mix(out, &known[item], |sum, x| sum - x),
                        _ => mix(out, &known[item], |sum, x| sum + factor * x),
                    }
                }
            }
            Operation::Apply(function, x, y) => {
                *out = known[x];
                match function {
                    Function::Xor => mix(out, &known[y], |x, y| Function::Xor.apply(x, y)),
                    _ => mix(out, &known[y], |x, y| function.apply(x, y)),
                }
            }
            Operation::Max(ref items) => {
                out.fill(i64::MIN);
                items.iter().for_each(|&item| mix(out, &known[item], i64::max));
            }
            Operation::And(ref items) => {
                out.fill(1);
                items.iter().for_each(|&item| mix(out, &known[item], |all, x| all & x));
            }
            Operation::Iff(a, b) => {
                *out = known[a];
                mix(out, &known[b], |a, b| 1 ^ a ^ b);
            }
            Operation::Within(x, low, high, outside) => {
                mix(out, &known[x], |_, x| i64::from((low <= x) & (x <= high) ^ outside))
            }
            Operation::Lookup(ref table, index) => mix(out, &known[index], |_, index| table.at(index)),
            Operation::InSet(ref table, x) => {
                mix(out, &known[x], |_, x| table.entries.binary_search(&x).is_ok().into())
            }
            Operation::If([condition, then, otherwise]) => {
                let condition = &known[condition];
                let then = &known[then];
                let otherwise = &known[otherwise];
                (0..LANES).for_each(|lane| out[lane] = if condition[lane] != 0 { then[lane] } else { otherwise[lane] });
            }
            Operation::Select(index, ref items) => {
                (0..LANES).for_each(|lane| {
                    out[lane] = known[items[known[index][lane].clamp(0, items.len() as i64 - 1).to_usize()]][lane]
                });
            }
        }
    }
}
