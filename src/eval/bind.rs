//! Evaluates a module's constants, board and start, in file order, to give a scheme.

use std::sync::Arc;

use super::board::too_large;
use super::size_bound::Size;
use super::{Board, Evaluator, Meter, Position, Replacements, Rule, Scheme, Value};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result, tidy};
use crate::base::words::grouped;
use crate::check::Type;
use crate::check::tree::{BoardKind, Body, Module, StatePart};

const MAX_STEPS: u64 = 1_000_000_000;

/// What takes the place of a parameter's default.
#[derive(Clone)]
pub enum Replacement {
    Value(Value),
    /// An expression with its arguments. It is evaluated at the point where the default would be.
    Expression(Arc<Body>, Vec<Value>),
}

impl Scheme {
    /// Evaluates a module with some parameters replaced, and gives the game, or every independent error in its
    /// constants.
    pub fn bind(
        module: Arc<Module>,
        replacements: &[(usize, Replacement)],
        budget: &Budget,
    ) -> Result<Scheme, Vec<Diagnostic>> {
        Self::bind_within(module, replacements, &mut Meter::new(budget, MAX_STEPS))
    }

    /// The game with the index `used` in [`Module::uses`], with some parameters replaced. Equal calls share one result.
    pub(super) fn call_game(&self, used: usize, mut values: Replacements, meter: &mut Meter) -> Result<Arc<Scheme>> {
        values.sort_by_key(|(param, _)| *param);
        let key = (used, values);
        let called = || self.called.lock().expect("no thread panics");
        if let Some(game) = called().get(&key) {
            return Ok(game.clone());
        }
        let replacements: Vec<_> =
            key.1.iter().map(|(param, value)| (*param, Replacement::Value(value.clone()))).collect();
        let mut own = Meter::new(meter.budget, meter.left().min(MAX_STEPS));
        let game = Self::bind_within(self.module.uses[used].clone(), &replacements, &mut own);
        let game = Arc::new(game.map_err(|mut errors| errors.swap_remove(0))?);
        meter.charge(own.steps() + 100)?;
        Ok(called().entry(key).or_insert(game).clone())
    }

    /// A scheme with no constant and no board yet.
    pub fn unbound(module: Arc<Module>) -> Scheme {
        let start = Position::Sizes(Vec::new());
        Scheme {
            module,
            board: None,
            start,
            constants: Vec::new(),
            adjacency: None,
            called: Default::default(),
            players: Default::default(),
        }
    }

    fn bind_within(
        module: Arc<Module>,
        replacements: &[(usize, Replacement)],
        meter: &mut Meter,
    ) -> Result<Scheme, Vec<Diagnostic>> {
        let mut scheme = Scheme::unbound(module.clone());
        let mut errors = Vec::new();
        for (index, constant) in module.constants.iter().enumerate() {
            scheme.tabulate_adjacency(constant.span.start(), meter).map_err(|error| vec![error])?;
            let board = module.board.filter(|(_, x)| *x == index);
            let mut value = match replacements.iter().rfind(|(param, _)| *param == index) {
                Some((_, Replacement::Value(value))) => Ok(value.clone()),
                Some((_, Replacement::Expression(body, arguments))) => {
                    scheme.metered(meter, |evaluator| evaluator.call(body, arguments))
                }
                None => board
                    .map_or(Ok(()), |(kind, _)| scheme.refuse_large_board(kind, &constant.body, meter))
                    .and_then(|()| scheme.metered(meter, |evaluator| evaluator.call(&constant.body, &[]))),
            };
            if let Some((kind, _)) = board {
                value = value.and_then(|value| scheme.set_board(kind, &value, meter));
                value = value.map_err(|error| error.or_at(constant.body.expr.span, "this board"));
            }
            errors.extend(value.as_ref().err().cloned());
            if value
                .as_ref()
                .is_err_and(|error| !error.is_error() || error.code == Code::TooManySteps || board.is_some())
            {
                break;
            }
            scheme.constants.push(value);
        }
        if !errors.is_empty() {
            tidy(&mut errors);
            return Err(errors);
        }
        scheme
            .tabulate_adjacency(usize::MAX, meter)
            .and_then(|()| scheme.set_start(meter))
            .map_err(|error| vec![error])?;
        Ok(scheme)
    }

    /// Runs `work` on an evaluator whose steps are charged to `meter`.
    fn metered<T>(&self, meter: &mut Meter, work: impl FnOnce(&mut Evaluator) -> Result<T>) -> Result<T> {
        let mut evaluator = Evaluator::new(self, Meter::new(meter.budget, meter.left()));
        let result = work(&mut evaluator)?;
        meter.charge(evaluator.meter.steps())?;
        Ok(result)
    }

    /// Builds the adjacency list, if it is not built yet, the board is known, and `adjacent` is declared before
    /// `offset`.
    fn tabulate_adjacency(&mut self, offset: usize, meter: &mut Meter) -> Result<()> {
        let declared = self.module.adjacent.as_ref().is_some_and(|clause| clause.span.start() < offset);
        if declared && self.adjacency.is_none() && self.board.is_some() {
            self.adjacency = Some(self.metered(meter, |evaluator| evaluator.adjacency_table())?);
        }
        Ok(())
    }

    /// Fails if the board's expression is sure to have too many elements, before gigabytes go into building it.
    fn refuse_large_board(&self, kind: BoardKind, body: &Body, meter: &Meter) -> Result<()> {
        let Some(most) = Board::most_elements(kind) else { return Ok(()) };
        let mut evaluator = Evaluator::new(self, Meter::new(meter.budget, meter.left()));
        let collections = match kind {
            BoardKind::State => {
                let bounds = body.expr.children().into_iter().zip(&self.module.parts);
                let is_listed = |part: &StatePart| !part.is_element && part.of_type != Type::Int;
                bounds.filter(|(_, part)| is_listed(part)).map(|(bound, _)| bound).collect()
            }
            BoardKind::Piles | BoardKind::Stones | BoardKind::Heaps | BoardKind::Sum => vec![&body.expr],
        };
        // Errors are ignored here, because evaluating the board will raise them again.
        collections.into_iter().try_for_each(|expr| {
            match evaluator.inside(body, &[], |evaluator| evaluator.least_size(expr, most)) {
                Ok(Size::Exactly(size)) if size > most => Err(too_large(kind, &grouped(size))),
                Ok(Size::AtLeast(size)) if size > most => Err(too_large(kind, "more")),
                _ => Ok(()),
            }
        })
    }

    /// Sets the board and the default start, and gives `X`.
    fn set_board(&mut self, kind: BoardKind, value: &Value, meter: &mut Meter) -> Result<Value> {
        self.start = self.board.insert(Board::new(kind, &self.module, value, meter)?).whole();
        Ok(match self.state() {
            // Without a set the name `X` is not defined, so its value is never read.
            Some(state) => state.x.clone().map_or(Value::Int(0), Value::Set),
            None => self.value_of(&self.start),
        })
    }

    /// Evaluates the file's `start` if it has one, and checks that the start passes the `position` clauses.
    fn set_start(&mut self, meter: &mut Meter) -> Result<()> {
        let module = self.module.clone();
        let (_, x) = module.board.expect("a checked module has a board");
        let span = module.start.as_ref().map_or(&module.constants[x].body, |start| &start.body).expr.span;
        if let Some(start) = &module.start {
            let value = self.metered(meter, |evaluator| evaluator.call(&start.body, &[]))?;
            self.start = self.read_position(&value).map_err(|error| error.or_at(span, "the start"))?;
        }
        Rule::new(self, meter.budget).admit(&self.start).map_err(|error| match error.code {
            Code::NotAPosition => Diagnostic::error(
                Code::StartIsNoPosition,
                format!("the start, {}, is no position", self.brief_position(&self.start)),
            )
            .at(span, "the game starts here")
            .at(error.labels[0].0, "but this does not hold of it")
            .help("give a `start` that satisfies every `position` clause, or change the parameters with `-p`"),
            _ => error,
        })
    }
}
