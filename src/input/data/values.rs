//! Turns the files that were given to parameters into their values.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::Item;
use super::source::DataFormat;
use super::{Data, DataFile, Source};
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::base::encoding::{STRAY, stray_bytes};
use crate::base::files::read_text;
use crate::base::source::Span;
use crate::base::words::{grouped, shorten};
use crate::check::Type;
use crate::check::tree::{Collection, Constant, Kind, Module};
use crate::eval::{Set, Value};
use crate::input::Reader;

/// The most vertices that are listed in the warning that gives their numbers.
const MAX_SHOWN: usize = 100;

/// How a parameter holds rows of numbers.
#[derive(Clone)]
pub struct Shape {
    of_type: Type,
    row_type: Type,
    /// How many numbers each row has, if that is fixed.
    width: Option<usize>,
}

impl Shape {
    /// The shape of a parameter. Fails unless its type is a list or a set of rows of numbers. With `needs_edges`, the
    /// type must also allow rows of two.
    pub fn of(param: &Constant, needs_edges: bool) -> Result<Shape> {
        let row_type = param.of_type.element();
        let width = match &row_type {
            Some(Type::Int) => Some(Some(1)),
            Some(Type::Tuple(parts)) if parts.iter().all(|part| *part == Type::Int) => Some(Some(parts.len())),
            Some(Type::List(part) | Type::Set(part)) if **part == Type::Int => Some(None),
            _ => None,
        };
        let width = width.filter(|width| !needs_edges || width.is_none_or(|width| width == 2));
        let (row_type, width) = row_type.zip(width).ok_or_else(|| {
            let (source, rows) = if needs_edges { ("graph", "pairs") } else { ("table", "rows") };
            let message = format!("`{}` must be {}, which no {source} gives", param.name, param.of_type.describe());
            Diagnostic::error(Code::ParameterType, message)
                .at(param.span, "this parameter")
                .help(format!("`@FILE` gives a list or a set of {rows} of numbers"))
        })?;
        Ok(Shape { of_type: param.of_type.clone(), row_type, width })
    }

    /// A key that two rows share exactly when they give equal values.
    fn key(&self, numbers: &[i64]) -> Vec<i64> {
        if let Type::Set(_) = self.row_type {
            Vec::from_iter(BTreeSet::from_iter(numbers.iter().copied()))
        } else {
            numbers.to_vec()
        }
    }

    fn row(&self, numbers: &[i64]) -> Value {
        let parts = numbers.iter().copied().map(Value::Int);
        match self.row_type {
            Type::Tuple(_) => Value::Tuple(parts.collect()),
            Type::List(_) => Value::List(parts.collect()),
            Type::Set(_) => Value::Set(Set::new(parts.collect())),
            _ => Value::Int(numbers[0]),
        }
    }

    pub fn value(&self, rows: &[impl AsRef<[i64]>]) -> Value {
        let rows = rows.iter().map(|row| self.row(row.as_ref()));
        if let Type::List(_) = self.of_type {
            Value::List(rows.collect())
        } else {
            Value::Set(Set::new(rows.collect()))
        }
    }

    fn may_be_graph(&self) -> bool {
        self.width.is_none_or(|width| width == 2)
    }
}

/// The index of the parameter that gets the vertices of a graph, or `None` unless the file declares
/// `param vertices = {}`.
pub fn vertices_parameter(module: &Module) -> Option<usize> {
    let is_empty =
        |param: &Constant| matches!(&param.body.expr.kind, Kind::Literal(Collection::Set, items) if items.is_empty());
    let suits = |param: &Constant| is_empty(param) && param.of_type.element() == Some(Type::Int);
    module.params().find(|(_, param)| param.name == "vertices" && suits(param)).map(|(index, _)| index)
}

/// The warning that a parameter `vertices` keeps its default although a graph comes from a file, or `None` if the game
/// has no such parameter. `is_set` tells which parameters are given on the command line.
pub fn unfilled_vertices(module: &Module, is_set: impl Fn(usize) -> bool) -> Option<Diagnostic> {
    let (index, param) = module.params().find(|(_, param)| param.name == "vertices")?;
    (!is_set(index) && vertices_parameter(module).is_none()).then(|| {
        Diagnostic::warning(
            Code::TableContent,
            "`vertices` keeps its default, and does not get the vertices of the graph",
        )
        .at(param.span, "only a default of `{}` is replaced")
        .help("write `param vertices = {}`; if the default is meant, give it with `-p`")
    })
}

impl Reader<'_> {
    /// Reads the file after an `@`.
    pub(in crate::input) fn data(&mut self, param: &Constant, source: &str) -> Result<(Shape, Data)> {
        let source = Source::new(source, self.budget.host());
        let graphs = [DataFormat::AdjacencyList, DataFormat::Matrix, DataFormat::Graph6, DataFormat::MatrixMarket];
        let is_graph = source.format.is_some_and(|format| graphs.contains(&format));
        let shape = Shape::of(param, is_graph)?;
        let text = read_text(self.budget.host(), &source.path).map_err(|error| error.or_help(&Source::help()))?;
        let file = self.sources.add_file(&source.path, &text);
        let own = self.sources.file(file);
        let width = if is_graph { Some(2) } else { shape.width };
        let data = DataFile { text: &own.text, name: &own.name, file, width, warnings: self.diagnostics }.read(&source);
        if let Some(at) = own.text.find(STRAY).filter(|_| own.has_stray_bytes) {
            let is_stray = |item: &Item| matches!(item, Item::Name(name) if name.contains(STRAY));
            let is_cause = match &data {
                // Two different names could have become equal when their invalid bytes were replaced.
                Ok(data) => data.items().any(is_stray),
                Err(error) => error.span().is_none_or(|span| self.sources.text(span).contains(STRAY)),
            };
            let severity = if is_cause { Severity::Error } else { Severity::Warning };
            let stray = stray_bytes(severity, &own.name).at(Span::new(file, at, at + STRAY.len_utf8()), "the first");
            if stray.is_error() {
                return Err(stray);
            }
            self.diagnostics.push(stray);
        }
        Ok((shape, data?))
    }

    /// The value of each parameter that was given a file. The vertices of the graphs go to the parameter `vertices`, if
    /// the game has it and `is_set` is false for it.
    pub(in crate::input) fn values_of_files(
        &mut self,
        module: &Module,
        files: &[(usize, Shape, Data)],
        is_set: impl Fn(usize) -> bool,
    ) -> Vec<(usize, Value)> {
        let graphs: Vec<&Data> = files.iter().filter(|file| file.1.may_be_graph()).map(|file| &file.2).collect();
        let numbers = self.numbering(&graphs);
        let number = |item: &Item| if let Item::Number(number) = item { *number } else { numbers[item] };
        let mut values = Vec::new();
        for (param, shape, data) in files {
            let rows: Vec<Vec<i64>> = data.rows.iter().map(|(items, _)| items.iter().map(number).collect()).collect();
            let mut seen = BTreeSet::new();
            let repeated = rows.iter().position(|row| !seen.insert(shape.key(row)));
            if let Some(at) = repeated.filter(|_| matches!(shape.of_type, Type::Set(_))) {
                let message =
                    format!("`{}` is a set, so a row that repeats counts once", module.constants[*param].name);
                let warning =
                    Diagnostic::warning(Code::TableContent, message).at(data.rows[at].1, "the first that repeats");
                self.diagnostics.push(warning.help("remove it, if that is what you mean"));
            }
            values.push((*param, shape.value(&rows)));
        }
        let all: BTreeSet<i64> = graphs.iter().flat_map(|data| data.items()).map(number).collect();
        let ends: BTreeSet<i64> =
            graphs.iter().flat_map(|data| &data.rows).flat_map(|row| &row.0).map(number).collect();
        self.diagnostics.extend(unfilled_vertices(module, &is_set).filter(|_| !graphs.is_empty()));
        match vertices_parameter(module) {
            Some(param) if graphs.is_empty() || is_set(param) => {}
            Some(param) => values.push((param, Value::Set(Set::new(all.into_iter().map(Value::Int).collect())))),
            None if all.len() > ends.len() => {
                let message = format!(
                    "of the file's {} vertices, only {} are in an edge",
                    grouped(all.len()),
                    grouped(ends.len())
                );
                let help = "the game does not get the others; it would if it declared `param vertices = {}`";
                self.diagnostics.push(Diagnostic::warning(Code::TableContent, message).help(help));
            }
            None => {}
        }
        values
    }

    /// A number for each vertex that is a tuple or a name. They are numbered in ascending order, starting after the
    /// greatest vertex that is already a number, or from 1.
    fn numbering<'d>(&mut self, graphs: &[&'d Data]) -> BTreeMap<&'d Item, i64> {
        let all: BTreeSet<&Item> = graphs.iter().flat_map(|data| data.items()).collect();
        let taken: BTreeSet<i64> =
            all.iter().filter_map(|item| if let Item::Number(number) = item { Some(*number) } else { None }).collect();
        let first = taken.last().filter(|&&last| last < 1 << 62).map_or(1, |last| last.max(&0) + 1);
        let free = (first..).filter(|number| !taken.contains(number));
        let numbers: BTreeMap<&Item, i64> = all.into_iter().skip(taken.len()).zip(free).collect();
        if !numbers.is_empty() {
            let each = numbers
                .iter()
                .take(MAX_SHOWN)
                .map(|(item, number)| format!("{number} is {}", shorten(&item.to_string(), 40)));
            let rest = (numbers.len() > MAX_SHOWN).then(|| "and so on, in ascending order".to_owned());
            let message = format!("the vertices get numbers: {}", each.chain(rest).collect::<Vec<_>>().join(", "));
            self.diagnostics
                .push(Diagnostic::warning(Code::VertexNumbers, message).help("results and `--at` use these numbers"));
        }
        numbers
    }
}

impl Data {
    fn items(&self) -> impl Iterator<Item = &Item> {
        self.rows.iter().flat_map(|row| &row.0).chain(&self.vertices)
    }
}
