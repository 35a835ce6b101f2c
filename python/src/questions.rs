//! Turns a command's name and keywords into a call of the library. The keywords are the command's flags.

use std::path::PathBuf;

use cgl::{
    AnalyzeOptions, Catalogue, Check, CheckOptions, Checkpoint, CompareOptions, Error, Evaluation, FormatOptions, Game,
    GraphOptions, GuessOptions, Limits, PlotOptions, Question, QuotientOptions, ReduceOptions, Report, Rules,
    SequenceOptions, Settings, SolveOptions, Spelling, SweepOptions, TableOptions, Value,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::cli::{files, numbers};
use crate::keywords::Keywords;
use crate::output::{Output, failure};

/// Work that needs nothing more from Python.
pub type Work<'a> = Box<dyn FnOnce(&Limits) -> Result<Output, Error> + Send + 'a>;

pub fn of_game<'a>(game: &'a Game, command: &str, keywords: &Keywords) -> PyResult<Work<'a>> {
    let scope = keywords.scope()?;
    let play = keywords.play()?;
    let claims = keywords.claims()?;
    let audit = keywords.parsed("audit", numbers::audit)?;
    let has_title = !keywords.get::<bool>("no_title")?;
    let analysis = AnalyzeOptions::new().scope(scope).claims(claims).cycles(true).partizan(true).audit(audit);
    Ok(match command {
        "analyze" => work(move |limits| game.analyze(analysis, limits)),
        "report" => work(move |limits| game.page(analysis, limits)),
        "moves" => work(|limits| game.moves(limits)),
        "guess" => work(move |limits| game.guess(GuessOptions::new().scope(scope), limits)),
        "grid" => Box::new(move |limits| game.grid(scope, play, limits).map(Output::of_grid)),
        "check" => {
            let name: String = keywords.get("name")?;
            work(move |limits| {
                let mut check = Check::new(CheckOptions::new().scope(scope).claims(claims).audit(audit));
                check.add(&name, Ok(game), limits);
                Ok(check)
            })
        }
        "table" => {
            let options = TableOptions::new()
                .scope(scope)
                .filter(keywords.optional::<String>("where")?)
                .genus(keywords.get::<bool>("genus")?)
                .columns(keywords.get::<Vec<String>>("columns")?)
                .split(keywords.get::<bool>("split")?)
                .audit(audit);
            work(|limits| game.table(options, limits))
        }
        "eval" => {
            let expression: String = keywords.get("expression")?;
            work(move |limits| game.eval(&expression, limits))
        }
        "explain" => match keywords.optional::<String>("to")? {
            Some(to) => work(|limits| game.explain(Value::expression(to), limits)),
            None => work(move |limits| game.plan(scope, limits)),
        },
        "solve" => {
            let options = solve_options(keywords)?.checkpoint(checkpoint(keywords)?);
            work(|limits| game.solve(options, limits))
        }
        "sequence" => {
            let options = sequence_options(keywords)?.audit(audit).checkpoint(checkpoint(keywords)?);
            work(|limits| game.sequence(options, limits))
        }
        "quotient" => {
            let options = quotient_options(keywords)?.checkpoint(checkpoint(keywords)?);
            work(|limits| game.quotient(options, limits))
        }
        "reduce" => {
            let options = ReduceOptions::new().scope(scope).steps(keywords.get::<bool>("steps")?);
            work(|limits| game.reduce(options, limits))
        }
        "compare" => {
            let other: Option<Py<crate::game::Game>> = keywords.optional("other")?;
            let other = other.ok_or_else(|| unknown(command))?.get().game.clone();
            let options = CompareOptions::new()
                .scope(scope)
                .map(keywords.optional::<String>("map")?)
                .same_moves(keywords.get::<bool>("same_moves")?);
            work(move |limits| game.compare(&other, options, limits))
        }
        "graph" => {
            let options = GraphOptions::new()
                .scope(scope)
                .reduced(keywords.get::<bool>("reduced")?)
                .step(keywords.optional::<usize>("step")?)
                .large(keywords.get::<bool>("large")?)
                .title(has_title);
            work(|limits| game.graph(options, limits))
        }
        "plot" => {
            let options = PlotOptions::new()
                .scope(scope)
                .play(play)
                .outcomes(keywords.get::<bool>("outcomes")?)
                .last(keywords.parsed("to", numbers::stones)?)
                .mark(keywords.optional::<String>("mark")?)
                .slices(keywords.get::<Vec<String>>("slices")?)
                .title(has_title);
            work(|limits| game.plot(options, limits))
        }
        _ => return Err(unknown(command)),
    })
}

pub fn of_family<'a>(
    rules: &'a Rules,
    settings: &'a Settings,
    command: &str,
    keywords: &Keywords,
) -> PyResult<Work<'a>> {
    let question = match command {
        "analyze" => Question::Analyze,
        "solve" => Question::Solve(solve_options(keywords)?),
        "sequence" => Question::Sequence(sequence_options(keywords)?),
        "quotient" => Question::Quotient(quotient_options(keywords)?),
        _ => return Err(unknown(command)),
    };
    let options = SweepOptions::new()
        .question(question)
        .scope(keywords.scope()?)
        .claims(keywords.claims()?)
        .shard(keywords.parsed("shard", numbers::shard)?.unwrap_or((1, 1)))
        .filter(keywords.optional::<String>("where")?)
        .columns(keywords.get::<Vec<String>>("columns")?)
        .checkpoint(checkpoint(keywords)?);
    let over: Option<String> = keywords.optional("over")?;
    let each: String = keywords.get("each")?;
    Ok(Box::new(move |limits| {
        let sweep = match over {
            Some(over) => rules.sweep(&over, settings, options, limits),
            None => rules.sweep_graphs(&each, settings, options, limits),
        };
        Output::of_family(&sweep?, limits)
    }))
}

pub fn without_game(command: &str, keywords: &Keywords) -> PyResult<Work<'static>> {
    Ok(match command {
        "list" => work(|_| Ok(Catalogue::new())),
        "eval" => {
            let expression: String = keywords.get("expression")?;
            work(move |limits| Evaluation::without_game(&expression, limits))
        }
        "check" => {
            let paths: Vec<PathBuf> = keywords.get("paths")?;
            let audit = keywords.parsed("audit", numbers::audit)?;
            let mut check =
                Check::new(CheckOptions::new().scope(keywords.scope()?).claims(keywords.claims()?).audit(audit));
            work(move |limits| {
                for path in paths {
                    let game = Rules::load(&path, limits).and_then(|rules| rules.bind(&[], limits));
                    check.add(&path.display().to_string(), game.as_ref(), limits);
                }
                Ok(check)
            })
        }
        "new" => {
            let name: PathBuf = keywords.get("name")?;
            let from: Option<PathBuf> = keywords.optional("from")?;
            work(move |limits| files::create(&name, from.as_deref(), limits))
        }
        "fmt" => {
            let paths: Vec<PathBuf> = keywords.get("paths")?;
            let spelling = match (keywords.get("ascii")?, keywords.get("unicode")?) {
                (true, _) => Spelling::Ascii,
                (_, true) => Spelling::Unicode,
                _ => Spelling::AsWritten,
            };
            let options = FormatOptions::new()
                .spelling(spelling)
                .check(keywords.get::<bool>("check")?)
                .encoding(keywords.optional::<String>("encoding")?);
            work(move |limits| files::format(&paths, options, limits))
        }
        _ => return Err(unknown(command)),
    })
}

fn work<'a, R: Report + 'static>(ask: impl FnOnce(&Limits) -> Result<R, Error> + Send + 'a) -> Work<'a> {
    Box::new(|limits| match ask(limits) {
        Ok(report) => Output::of(report, limits),
        Err(error) if error.partial().is_some() => Output::of(error, limits),
        Err(error) => Err(error),
    })
}

fn solve_options(keywords: &Keywords) -> PyResult<SolveOptions> {
    let only_outcome: bool = keywords.get("outcome")?;
    Ok(SolveOptions::new().play(keywords.play()?).only_outcome(only_outcome).cycles(true).partizan(true))
}

fn sequence_options(keywords: &Keywords) -> PyResult<SequenceOptions> {
    Ok(SequenceOptions::new()
        .first(keywords.parsed("from_", numbers::stones)?.unwrap_or(0))
        .last(keywords.parsed("to", numbers::stones)?)
        .summary(keywords.get::<bool>("summary")?))
}

fn quotient_options(keywords: &Keywords) -> PyResult<QuotientOptions> {
    Ok(QuotientOptions::new().scope(keywords.scope()?).max_order(keywords.parsed("max_order", numbers::order)?))
}

fn checkpoint(keywords: &Keywords) -> PyResult<Option<Checkpoint>> {
    let interval = keywords.parsed("checkpoint_every", numbers::seconds)?;
    let path: Option<PathBuf> = keywords.optional("checkpoint")?;
    path.map(|path| files::checkpoint(&path, interval).map_err(failure)).transpose()
}

fn unknown(command: &str) -> PyErr {
    PyValueError::new_err(format!("`{command}` cannot be run in this way"))
}
