//! The graphs that `--each` gives to a parameter, one for each line of a stream.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::PathBuf;

use encoding_rs::UTF_8;
use sha2::{Digest, Sha256};

use super::data::graph6::{self, Graph};
use super::data::{Shape, Source, unfilled_vertices, vertices_parameter};
use super::{Member, Reader, Setup, Visit};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::encoding::with_line_feeds;
use crate::base::files::{MAX_FILE_BYTES, unreadable};
use crate::base::words::{grouped, shorten};
use crate::check::tree::Module;
use crate::eval::{Set, Value};

pub struct Each {
    path: PathBuf,
    shape: Shape,
    /// The parameter that gets the edges, and the one that gets the vertices if there is one.
    pub edges: usize,
    pub vertices: Option<usize>,
}

impl Reader<'_> {
    /// Reads the argument of `--each`, which is `NAME=@FILE`.
    pub(super) fn each(&mut self, setup: &Setup, text: &str) -> Option<Each> {
        let parts = text.split_once('=').and_then(|(name, file)| Some((name, file.trim_start().strip_prefix('@')?)));
        let Some((name, source)) = parts else {
            let error = Diagnostic::error(Code::BadParameter, "`--each` needs a name, `=@` and a file");
            return self.reject(
                error.help("write `--each edges=@graphs.g6`, or `edges=@-` for standard input"),
                "--each",
                text,
                "here",
            );
        };
        let is_set = |param: usize| setup.replacements.iter().any(|replaced| replaced.0 == param);
        let source = Source::new(source, self.budget.host());
        let edges = setup.module.param_named(name.trim()).and_then(|edges| {
            let refusal = |message: String, help: &str| Err(Diagnostic::error(Code::BadParameter, message).help(help));
            match edges {
                _ if is_set(edges) => {
                    refusal(format!("`{name}` is given by both `-p` and `--each`"), "leave out one of the two")
                }
                _ if source.names_another_format() => refusal(
                    "`--each` reads only graph6, sparse6 and digraph6".to_owned(),
                    "for one graph in another format, use `-p`",
                ),
                _ => Ok(edges),
            }
        });
        let edges = edges.map_or_else(|error| self.reject(error, "--each", text, "here"), Some)?;
        let shape = self.report(Shape::of(&setup.module.constants[edges], true))?;
        let vertices = vertices_parameter(&setup.module).filter(|&param| !is_set(param));
        self.diagnostics.extend(unfilled_vertices(&setup.module, is_set));
        Some(Each { path: source.path, shape, edges, vertices })
    }
}

impl Each {
    /// Visits each graph, for as long as `visit` says to go on. All the text that is read goes into `hash`.
    pub fn walk(&self, hash: &mut Sha256, budget: &Budget, visit: &mut dyn FnMut(Visit) -> bool) -> Result<()> {
        let failure = |error| unreadable(&self.path, &error).help("after `@`, give a file of graphs, one to a line");
        let mut stream = budget.host().open_stream(&self.path).map_err(failure)?;
        let mut decoder = UTF_8.new_decoder();
        let mut bytes = vec![0; 1 << 16];
        let mut pending = String::new();
        let mut lines = 0;
        loop {
            let length = match stream.read(&mut bytes) {
                Err(error) if error.kind() == ErrorKind::Interrupted => match visit(Visit::Waiting) {
                    true => continue,
                    false => return Ok(()),
                },
                read => read.map_err(failure)?,
            };
            pending.reserve(decoder.max_utf8_buffer_length(length).expect("the buffer is small"));
            let _ = decoder.decode_to_string(&bytes[..length], &mut pending, length == 0);
            // A carriage return at the very end may be half of a line end.
            let ended = pending.strip_suffix('\r').unwrap_or(&pending).rfind(['\n', '\r']).map_or(0, |at| at + 1);
            let whole = if length == 0 { pending.len() } else { ended };
            let text = with_line_feeds(pending.drain(..whole).as_str());
            hash.update(&text);
            if self.visit_lines(&text, &mut lines, visit)?.is_break() || length == 0 {
                return Ok(());
            }
            if pending.len() > MAX_FILE_BYTES {
                return Err(self.bad_line(lines + 1, &pending, "is longer than the limit of 4 MiB"));
            }
        }
    }

    /// Visits the graph on each line of `text`. `lines` counts the lines that have been read so far.
    fn visit_lines(
        &self,
        text: &str,
        lines: &mut u64,
        visit: &mut dyn FnMut(Visit) -> bool,
    ) -> Result<ControlFlow<()>> {
        for line in text.lines().map(graph6::bare) {
            *lines += 1;
            if line.is_empty() {
                continue;
            }
            let graph = graph6::decode(line).map_err(|cause| self.bad_line(*lines, line, cause))?;
            if !visit(Visit::Member(Member::Graph(line.to_owned(), graph))) {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn bad_line(&self, number: u64, line: &str, cause: &str) -> Diagnostic {
        let message =
            format!("line {} of `{}`, `{}`, {cause}", grouped(number), self.path.display(), shorten(line, 30));
        Diagnostic::error(Code::BadTable, message)
            .help("`--each` reads graph6, sparse6 or digraph6, with one graph to a line; for one graph in another format, use `-p`")
    }

    /// The values that a graph gives to the parameters.
    pub fn values(&self, graph: &Graph) -> Vec<(usize, Value)> {
        let vertices = self.vertices.map(|param| (param, Value::Set(Set::range(1, graph.vertices))));
        [(self.edges, self.shape.value(&graph.edges))].into_iter().chain(vertices).collect()
    }

    /// A warning if the graph has isolated vertices and the game has no `vertices` parameter to get them, or else
    /// `None`.
    pub fn isolated_vertex_warning(&self, graph: &Graph, module: &Module) -> Option<Diagnostic> {
        let ends = || graph.edges.iter().flatten().collect::<BTreeSet<_>>().len() as i64;
        let may_be_lost = self.vertices.is_none() && vertices_parameter(module).is_none();
        (may_be_lost && ends() < graph.vertices).then(|| {
            Diagnostic::warning(Code::TableContent, "the graph has a vertex that is in no edge")
                .help("the game does not get that vertex; it would if it declared `param vertices = {}`")
        })
    }
}
