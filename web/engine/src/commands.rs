//! Turns a request into a call of the library. Its fields are the flags of the `cgl` command.

use std::io;

use cgl::{
    AnalyzeOptions, Catalogue, Check, CheckOptions, CompareOptions, Comparison, Engine, Error, Evaluation, Format,
    Game, GraphOptions, GuessOptions, Limits, Play, Player, PlotOptions, QuotientOptions, ReduceOptions, Report, Row,
    Rules, Scope, SequenceOptions, Settings, Severity, SolveOptions, SweepOptions, TableOptions, Value,
};
use serde::Deserialize;
use serde_json::json;

use crate::Answer;
use crate::host::{Files, limits};

/// The most rows of a table that the page shows.
const MAX_ROWS: usize = 500;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    command: String,
    files: Files,
    /// The game, and then the second game, the further games, or the expression.
    operands: Vec<String>,
    format: String,
    max_memory: usize,
    timeout: Option<f64>,
    params: Vec<String>,
    params2: Vec<String>,
    at: Option<String>,
    at2: Option<String>,
    to: Option<String>,
    /// The last size of a sequence. It is text because JavaScript would round a large number.
    last: Option<String>,
    r#where: Option<String>,
    over: String,
    map: Option<String>,
    shard: Option<(u64, u64)>,
    contents: Vec<String>,
    all: bool,
    literal: bool,
    misere: bool,
    no_claims: bool,
    genus: bool,
    summary: bool,
    steps: bool,
    same_moves: bool,
    reduced: bool,
    outcomes: bool,
    outcome: bool,
    right: bool,
}

pub fn run(request: &Request) -> io::Result<Answer> {
    let limits = &limits(&request.files, request.max_memory, request.timeout);
    request.dispatch(limits).unwrap_or_else(|error| request.written(&error))
}

impl Request {
    fn dispatch(&self, limits: &Limits) -> Result<io::Result<Answer>, Error> {
        let game = || self.game(self.operand(0), limits);
        let scope = if self.all { Scope::All } else { Scope::Reachable };
        let play = if self.misere { Play::Misere } else { Play::Normal };
        let analysis = AnalyzeOptions::new().scope(scope).claims(!self.no_claims).cycles(true).partizan(true);
        let solving = SolveOptions::new().play(play).only_outcome(self.outcome).cycles(true).partizan(true);
        let player = if self.right { Player::Right } else { Player::Left };
        let table = TableOptions::new().scope(scope).filter(self.r#where.clone()).genus(self.genus);
        let plot = PlotOptions::new().scope(scope).play(play).outcomes(self.outcomes).last(self.last()?);
        Ok(match (self.command.as_str(), &self.to) {
            ("list", _) => self.written(&Catalogue::new()),
            ("analyze", _) => self.written(&game()?.analyze(analysis, limits)?),
            ("report", _) => self.written(&game()?.page(analysis, limits)?),
            ("table", _) => self.written(&game()?.table(table, limits)?),
            ("moves", _) => self.written(&game()?.moves(limits)?),
            ("eval", _) if self.operands.len() == 1 => {
                self.written(&Evaluation::without_game(self.operand(0), limits)?)
            }
            ("eval", _) => self.written(&game()?.eval(self.operand(1), limits)?),
            ("explain", Some(to)) => self.written(&game()?.explain(Value::expression(to), limits)?),
            ("explain", None) => self.written(&game()?.plan(scope, limits)?),
            ("solve", _) => self.written(&game()?.solve(solving, limits)?),
            ("quotient", _) => self.written(&game()?.quotient(QuotientOptions::new().scope(scope), limits)?),
            ("guess", _) => self.written(&game()?.guess(GuessOptions::new().scope(scope), limits)?),
            ("reduce", _) => {
                self.written(&game()?.reduce(ReduceOptions::new().scope(scope).steps(self.steps), limits)?)
            }
            ("compare", _) => self.written(&self.compare(scope, limits)?.0),
            ("plot", _) => self.written(&game()?.plot(plot, limits)?),
            ("sequence", _) => {
                let mut sequence =
                    game()?.sequence(SequenceOptions::new().last(self.last()?).summary(self.summary), limits)?;
                let mut output = Vec::new();
                sequence.write_within(self.format(), &mut output, limits).and_then(|()| answer(&sequence, output))
            }
            ("graph", _) => {
                let options =
                    GraphOptions::new().scope(scope).reduced(self.reduced).large(self.format() == Format::Dot);
                self.written(&game()?.graph(options, limits)?)
            }
            ("check", _) => {
                let mut check = Check::new(CheckOptions::new().scope(scope).claims(!self.no_claims));
                self.operands.iter().for_each(|path| check.add(path, self.game(path, limits).as_ref(), limits));
                self.written(&check)
            }
            ("sweep", _) => {
                let options =
                    SweepOptions::new().scope(scope).claims(!self.no_claims).shard(self.shard.unwrap_or((1, 1)));
                let sweep =
                    Rules::load(self.operand(0), limits)?.sweep(&self.over, &self.settings(), options, limits)?;
                let mut output = Vec::new();
                sweep.write(self.format(), &mut output, limits).and_then(|tally| answer(&tally, output))
            }
            // The remaining commands exist only in the playground. Each gives JSON, in which every number that may be
            // large is text.
            ("outline", _) => {
                let game = game()?;
                let outline = json!({"start": game.start(), "hasSequence": game.has_sequence(), "isPartizan": game.is_partizan()});
                Ok(Answer {
                    status: 0,
                    output: outline.to_string().into_bytes(),
                    diagnostics: String::new(),
                    code: None,
                })
            }
            ("rows", _) => {
                let table = game()?.table(table, limits)?;
                as_json(
                    &table,
                    json!({"rows": table.rows().take(MAX_ROWS).map(cells).collect::<Vec<_>>(), "count": table.rows().count()}),
                )
            }
            ("options", _) => {
                let moves = game()?.moves(limits)?;
                let each = moves.options().zip(moves.names().zip(moves.players())).take(MAX_ROWS);
                let allowed_by = |(name, players): (Option<String>, &[Player])| {
                    let players: Vec<&str> = players.iter().map(|player| player.name()).collect();
                    let lead = if players.is_empty() { String::new() } else { players.join(" and ") + ": " };
                    lead + &name.unwrap_or_default()
                };
                let rows: Vec<_> = each.map(|((row, _), how)| [cells(row), vec![allowed_by(how)]].concat()).collect();
                as_json(&moves, json!({"rows": rows, "count": moves.options().count()}))
            }
            ("mark", _) => self.mark(scope, limits)?,
            ("look", _) => self.written(&game()?.board(player, limits)?),
            ("attempt", _) => self.written(&game()?.board_attempt(player, &self.contents, limits)?),
            ("advise", _) => self.written(&game()?.board_advice(player, play, limits)?),
            (other, _) => return Err(Error::usage(format!("`{other}` cannot be run here"), "use the `cgl` program")),
        })
    }

    fn operand(&self, index: usize) -> &str {
        self.operands.get(index).map_or("", String::as_str)
    }

    fn last(&self) -> Result<Option<u64>, Error> {
        let read = |text: &String| {
            text.parse().map_err(|_| Error::usage(format!("`{text}` is no size"), "write a size, such as 5000 or 10^6"))
        };
        self.last.as_ref().map(read).transpose()
    }

    fn format(&self) -> Format {
        match self.format.as_str() {
            "json" => Format::Json,
            "csv" => Format::Csv,
            "bfile" => Format::Bfile,
            "svg" => Format::Svg,
            "png" => Format::Png,
            "dot" => Format::Dot,
            "html" => Format::Html,
            _ => Format::Text,
        }
    }

    fn settings(&self) -> Settings {
        settings(&self.params, self.at.as_ref()).engine(if self.literal { Engine::Literal } else { Engine::Auto })
    }

    fn game(&self, path: &str, limits: &Limits) -> Result<Game, Error> {
        Rules::load(path, limits)?.bind_with(&self.settings(), limits)
    }

    fn compare(&self, scope: Scope, limits: &Limits) -> Result<(Comparison, [Game; 2]), Error> {
        let first = Rules::load(self.operand(0), limits)?;
        let second = Rules::load(self.operand(1), limits)?;
        let games = first.bind_pair(&second, &self.settings(), &settings(&self.params2, self.at2.as_ref()), limits)?;
        let options = CompareOptions::new().scope(scope).map(self.map.clone()).same_moves(self.same_moves);
        Ok((games[0].compare(&games[1], options, limits)?, games))
    }

    /// Compares an attempt at an exercise with its answer.
    fn mark(&self, scope: Scope, limits: &Limits) -> Result<io::Result<Answer>, Error> {
        let (comparison, [attempt, model]) = self.compare(scope, limits)?;
        let difference = comparison
            .difference()
            .map(|(is_first, from, to)| json!({"isYours": is_first, "from": from.to_string(), "to": to.to_string()}));
        let has_same_start = attempt.position() == model.position() && comparison.has_same_moves().is_some();
        Ok(as_json(
            &comparison,
            json!({"hasSameStart": has_same_start, "start": model.start(), "difference": difference}),
        ))
    }

    fn written(&self, report: &dyn Report) -> io::Result<Answer> {
        let mut output = Vec::new();
        if report.supports(self.format()) {
            report.write(self.format(), &mut output)?;
        }
        answer(report, output)
    }
}

fn settings(assignments: &[String], start: Option<&String>) -> Settings {
    let settings = assignments.iter().fold(Settings::new(), Settings::assignment);
    start.map(Value::expression).into_iter().fold(settings, Settings::at)
}

fn answer(report: &dyn Report, output: Vec<u8>) -> io::Result<Answer> {
    let mut diagnostics = Vec::new();
    report.write_diagnostics(&mut diagnostics, false)?;
    let is_failure = |found: &cgl::Diagnostic| matches!(found.severity(), Severity::Error | Severity::Limit);
    Ok(Answer {
        status: report.status().exit_code(),
        output,
        diagnostics: String::from_utf8_lossy(&diagnostics).into_owned(),
        code: report.diagnostics().into_iter().find(is_failure).map(|found| found.code().to_owned()),
    })
}

fn as_json(report: &dyn Report, value: serde_json::Value) -> io::Result<Answer> {
    answer(report, value.to_string().into_bytes())
}

/// A position, its value, and who wins it in normal and in misère play.
fn cells(row: Row) -> Vec<String> {
    let exits = || Some(format!("∞{}", Value::set(row.exits()?.into_iter().map(u64::cast_signed))));
    let value =
        row.grundy().map(|value| value.to_string()).or_else(exits).or_else(|| Some(format!("{:.60}", row.value()?)));
    let [normal, misere] = [Play::Normal, Play::Misere].map(|play| row.winner(play).letter().to_owned());
    vec![row.position().to_string(), value.unwrap_or_default(), normal, misere]
}
