//! Takes a file's declarations in order and builds its module.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::infer::Typer;
use super::load::Files;
use super::resolve::Resolver;
use super::tree::{BoardKind, Body, Clause, Constant, Expr, Function, Global, Kind, Module, PatternKind, StatePart};
use super::{Type, lints, modifiers, players, structure};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{FileId, Sources, Span};
use crate::base::words::counted;
use crate::syntax::ast::{self, ClauseKind, Declaration, DeclarationKind, Name};

/// The module of `file`, and whether it is free of errors, its own and those of the files that it uses.
pub fn module(file: &ast::File, id: FileId, files: &mut Files) -> (Module, bool) {
    let before = files.diagnostics.len();
    let mut declarer = Declarer {
        files,
        file,
        module: Module::default(),
        maybe_declared: HashSet::new(),
        used: HashSet::new(),
        first: HashMap::new(),
        instances: Default::default(),
        is_incomplete: false,
    };
    declarer.name_parts();
    file.declarations.iter().for_each(|declaration| declarer.declare(declaration));
    if !declarer.is_incomplete {
        structure::require_declarations(file, Span::new(id, 0, 0), &declarer.module, declarer.files.diagnostics);
    }
    structure::match_clauses_to_board(&mut declarer.module, declarer.files.diagnostics);
    let start = declarer.with_typer(|typer, module| typer.clauses(module));
    if !declarer.is_incomplete {
        modifiers::errors(file, &declarer.module, declarer.files.diagnostics);
        modifiers::missing_starts(&declarer.module, start.as_ref(), declarer.files.diagnostics);
    }
    let Declarer { files, mut module, used, is_incomplete, instances, .. } = declarer;
    module.types = instances.types;
    if is_incomplete || files.diagnostics[before..].iter().any(Diagnostic::is_error) {
        // A name may look unused only because its one use is in faulty code, so drop those warnings.
        let found = files.diagnostics.split_off(before);
        files.diagnostics.extend(found.into_iter().filter(|found| found.code != Code::UnusedName));
        return (module, false);
    }
    lints::unused_globals(&module, &used, files.diagnostics);
    files.diagnostics.extend(super::growth_warnings(&module));
    modifiers::warnings(&module, files.diagnostics);
    players::warnings(&module, files.diagnostics);
    (module, true)
}

struct Declarer<'a, 'f> {
    files: &'a mut Files<'f>,
    file: &'a ast::File,
    module: Module,
    /// Names that a faulty declaration may have meant to declare.
    maybe_declared: HashSet<String>,
    used: HashSet<Global>,
    /// For each thing that may be declared only once, where it was first declared. The key is its description.
    first: HashMap<String, Span>,
    instances: super::infer::Instances,
    /// Whether some declaration could not be read. If so, no declaration is reported as missing.
    is_incomplete: bool,
}

impl Declarer<'_, '_> {
    /// Records the names of the parts of a `state` board. This runs first, because a clause that uses them may come
    /// before the board.
    fn name_parts(&mut self) {
        let first_board = self.file.declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::State(parts) => Some(&parts[..]),
            DeclarationKind::Board { .. } => Some(&[]),
            _ => None,
        });
        let parts = first_board.unwrap_or_default();
        self.module.part_names = parts.iter().map(|part| part.name.text.clone()).collect();
        for ast::StatePart { name, relation, .. } in parts {
            self.once(format!("part called `{}`", name.text), name.span, "give this one another name");
            let is_element = relation.op == ast::Op::In;
            self.module.parts.push(StatePart { span: name.span, is_element, of_type: Type::Never });
        }
    }

    fn declare(&mut self, declaration: &Declaration) {
        match &declaration.kind {
            DeclarationKind::Game { name, title } => {
                if self.once(
                    "`game` declaration".to_owned(),
                    declaration.keyword,
                    "remove one; each game has its own file",
                ) {
                    self.module.name = name.text.clone();
                    self.module.title = title.clone();
                }
            }
            DeclarationKind::Use { path, span } => self.import(path, *span),
            DeclarationKind::Param { name, value } => self.constant(name, value, true),
            DeclarationKind::Let { name, parameters: None, value } => self.constant(name, value, false),
            DeclarationKind::Let { name, parameters: Some(parameters), value } => {
                let (body, claim_only) = self.resolve(Some(name), true, |resolver| {
                    (resolver.function(&parameters.patterns, value), resolver.claim_only)
                });
                if self.name(name, Global::Function(self.module.functions.len())) {
                    self.module.functions.push(Function { name: name.text.clone(), body, claim_only });
                }
            }
            DeclarationKind::Board { kind, value } => self.board(*kind, value, declaration.keyword),
            DeclarationKind::State(parts) => self.state(parts, declaration.keyword),
            DeclarationKind::Loopy => {
                self.once("`loopy`".to_owned(), declaration.keyword, "remove one");
                self.module.loopy = Some(declaration.keyword);
            }
            DeclarationKind::Start(value) => {
                let body = self.resolve(None, false, |resolver| resolver.body_of(&[], |this| this.position(value)));
                if self.once(
                    "`start`".to_owned(),
                    declaration.keyword,
                    "remove one; `--at` starts elsewhere for one run",
                ) {
                    self.module.start =
                        Some(clause(&Name { text: "start".to_owned(), span: declaration.keyword }, body));
                }
            }
            DeclarationKind::Clause { kind, name, parameters, modifiers, body } => {
                let keyword =
                    Name { text: self.files.sources.text(declaration.keyword).to_owned(), span: declaration.keyword };
                self.clause(*kind, name.as_ref().unwrap_or(&keyword), parameters.as_ref(), modifiers, body);
            }
            DeclarationKind::Broken { words } => {
                self.is_incomplete = true;
                self.maybe_declared.extend(words.iter().cloned());
                if words.iter().any(|word| {
                    crate::base::words::nearest(word, ["piles", "stones", "heaps", "sum", "state"]).is_some()
                }) {
                    self.maybe_declared.insert("X".to_owned());
                }
            }
        }
    }

    fn import(&mut self, path: &str, span: Span) {
        let Some(used) = self.files.follow(path, span) else {
            self.is_incomplete = true;
            // A game is usually named after its file.
            let stem = std::path::Path::new(path).file_stem().unwrap_or_default();
            self.maybe_declared.insert(stem.to_string_lossy().into_owned());
            return;
        };
        if self.name(&Name { text: used.name.clone(), span }, Global::Game(self.module.uses.len())) {
            self.module.uses.push(used);
        }
    }

    fn constant(&mut self, name: &Name, value: &ast::Expr, is_param: bool) {
        let before = self.files.diagnostics.len();
        let body = self.resolve(Some(name), false, |resolver| resolver.body(&[], value));
        let mut of_type = self.with_typer(|typer, module| typer.body(module, &body, &[]));
        if is_param && !self.is_incomplete && !self.files.diagnostics[before..].iter().any(Diagnostic::is_error) {
            of_type = of_type.or_integers();
        }
        if self.name(name, Global::Constant(self.module.constants.len())) {
            self.module.constants.push(Constant { name: name.text.clone(), span: name.span, is_param, body, of_type });
        }
    }

    fn board(&mut self, kind: BoardKind, value: &ast::Expr, span: Span) {
        let body = self.resolve(None, false, |resolver| resolver.body(&[], value));
        if self.is_first_board(span) {
            let of_type = self.with_typer(|typer, module| typer.board(module, kind, &body));
            self.set_board(kind, body, Some(of_type), span);
        }
    }

    fn state(&mut self, parts: &[ast::StatePart], span: Span) {
        let whole = parts[0].name.span.to(parts[parts.len() - 1].bound.span);
        let bounds = |resolver: &mut Resolver| Expr {
            kind: Kind::Tuple(parts.iter().map(|part| resolver.expr(&part.bound)).collect()),
            span: whole,
        };
        let body = self.resolve(None, false, |resolver| resolver.body_of(&[], bounds));
        if self.is_first_board(span) {
            let (types, type_of_x) = self.with_typer(|typer, module| typer.state(module, parts, &body));
            self.module.parts.iter_mut().zip(types).for_each(|(part, of_type)| part.of_type = of_type);
            self.set_board(BoardKind::State, body, type_of_x, span);
        }
    }

    fn is_first_board(&mut self, span: Span) -> bool {
        self.once("board".to_owned(), span, "keep one of `piles`, `stones`, `heaps`, `state` and `sum`")
    }

    /// Records the board as the constant `X`. If `type_of_x` is `None`, as for a `state` with no set, the file cannot
    /// refer to `X` by name.
    fn set_board(&mut self, kind: BoardKind, body: Body, type_of_x: Option<Type>, span: Span) {
        let x = self.module.constants.len();
        self.module.board = Some((kind, x));
        self.module.names.extend(type_of_x.is_some().then(|| ("X".to_owned(), (Global::Constant(x), span))));
        let of_type = type_of_x.unwrap_or(Type::Int);
        self.module.constants.push(Constant { name: "X".to_owned(), span, is_param: false, body, of_type });
    }

    fn move_clause(
        &mut self,
        name: &Name,
        patterns: &[ast::Pattern],
        modifiers: &ast::Modifiers,
        body: Body,
    ) -> Clause {
        let changes = modifiers.changes.as_ref().filter(|_| !self.module.parts.is_empty()).map(|(_, names)| {
            let parts = names.iter().filter_map(|name| self.resolve(None, false, |resolver| resolver.part_named(name)));
            Vec::from_iter(parts.collect::<BTreeSet<_>>())
        });
        let into = modifiers.into.as_ref();
        let into = into.map(|(_, most)| self.resolve(None, false, |resolver| resolver.body(&patterns[..1], most)));
        let player = modifiers.player.as_ref().and_then(|word| players::named(word, self.files.diagnostics));
        Clause { player, changes, into, ..clause(name, body) }
    }

    fn clause(
        &mut self,
        kind: ClauseKind,
        name: &Name,
        parameters: Option<&ast::Parameters>,
        modifiers: &ast::Modifiers,
        body: &ast::Expr,
    ) {
        let patterns = parameters.map_or(&[][..], |parameters| &parameters.patterns);
        let (counts, form) = match kind {
            ClauseKind::Adjacent => (2..=2, "`adjacent(x, y): …`, about two stones"),
            ClauseKind::Position => (1..=1, "`position(A): …`, about one position"),
            ClauseKind::Measure => (1..=1, "`measure(A): …`, about one position"),
            ClauseKind::Move => {
                (2..=2, "`move name(A, B): …`, with the positions before and after; on `heaps`, `move name(h, H): …`")
            }
            ClauseKind::Claim => (0..=1, "`claim name(A): …` about every position, or `claim name: …` about the game"),
        };
        if !counts.contains(&patterns.len()) {
            let message =
                format!("`{}` has {}, but needs {}", name.text, counted(patterns.len(), "parameter"), counts.end());
            let span = parameters.map_or(name.span, |parameters| parameters.span);
            self.report(
                Diagnostic::error(Code::ClauseParameters, message).at(span, "here").help(format!("write {form}")),
            );
            self.is_incomplete = true;
            return;
        }
        let body = self.resolve(None, kind == ClauseKind::Claim, |resolver| resolver.body(patterns, body));
        let (what, help) = match kind {
            ClauseKind::Position => return self.module.positions.push(clause(name, body)),
            ClauseKind::Adjacent => ("`adjacent`".to_owned(), "join the two conditions with `or`"),
            ClauseKind::Measure => (
                "`measure`".to_owned(),
                "to compare one thing and then another, write a tuple: `measure(A): (first, second)`",
            ),
            ClauseKind::Move => (format!("move called `{}`", name.text), "give this one another name"),
            ClauseKind::Claim => (format!("claim called `{}`", name.text), "give this one another name"),
        };
        self.once(what, name.span, help);
        match kind {
            ClauseKind::Adjacent => self.module.adjacent = Some(clause(name, body)),
            ClauseKind::Measure => {
                self.module.measure_pieces = pieces_around_parameter(&body, self.files.sources);
                self.module.measure = Some(clause(name, body));
            }
            ClauseKind::Move => {
                let clause = self.move_clause(name, patterns, modifiers, body);
                self.module.moves.push(clause);
            }
            _ => self.module.claims.push(clause(name, body)),
        }
    }

    /// Declares a top-level name and gives `true`, or reports that the name is taken and gives `false`.
    fn name(&mut self, name: &Name, meaning: Global) -> bool {
        if name.text == "X" {
            let error = Diagnostic::error(Code::XRedefined, "`X` is the board, and cannot be declared");
            self.report(error.at(name.span, "this name is taken").help("choose another name, such as `Y`"));
            return false;
        }
        let fresh =
            self.once(format!("declaration of `{}`", name.text), name.span, "choose another name for one of them");
        if fresh {
            self.module.names.insert(name.text.clone(), (meaning, name.span));
        }
        fresh
    }

    /// Whether this is the first `what` in the file. If it is not, an error is reported.
    fn once(&mut self, what: String, span: Span, help: &str) -> bool {
        let Some(&first) = self.first.get(&what) else {
            self.first.insert(what, span);
            return true;
        };
        let error = Diagnostic::error(Code::Duplicate, format!("a file may have only one {what}"));
        self.report(error.at(span, "the second").at(first, "the first").help(help));
        false
    }

    /// Runs `work` with a resolver that sees the declarations so far. `own` is the name being declared, and `in_claim`
    /// allows the functions that only claims may call.
    fn resolve<T>(&mut self, own: Option<&Name>, in_claim: bool, work: impl FnOnce(&mut Resolver) -> T) -> T {
        let mut resolver = Resolver::new(&self.module, &self.maybe_declared, self.files.diagnostics);
        resolver.own = own;
        resolver.in_claim = in_claim;
        resolver.file = Some(self.file);
        let result = work(&mut resolver);
        self.used.extend(resolver.used);
        result
    }

    fn with_typer<T>(&mut self, work: impl FnOnce(&mut Typer, &Module) -> T) -> T {
        let mut typer = Typer::new(self.files.sources, self.files.diagnostics);
        typer.instances = std::mem::take(&mut self.instances);
        let result = work(&mut typer, &self.module);
        self.instances = typer.instances;
        result
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.files.diagnostics.push(diagnostic);
    }
}

fn clause(name: &Name, body: Body) -> Clause {
    Clause { name: name.text.clone(), span: name.span, player: None, changes: None, into: None, body }
}

/// The pieces of a body's text that lie between the uses of its first parameter. There are no pieces if that parameter
/// is not a plain name.
fn pieces_around_parameter(body: &Body, sources: &Sources) -> Vec<String> {
    let PatternKind::Slot(own) = body.parameters[0].kind else { return Vec::new() };
    let whole = body.expr.span;
    let uses = body.expr.walk().filter(|expr| matches!(expr.kind, Kind::Local(slot) if slot == own));
    let mut edges: Vec<usize> = uses.flat_map(|expr| [expr.span.start(), expr.span.end()]).collect();
    edges.extend([whole.start(), whole.end()]);
    edges.sort_unstable();
    edges.chunks(2).map(|piece| sources.text(Span::new(whole.file, piece[0], piece[1])).to_owned()).collect()
}
