//! The library, as another crate uses it.

use std::io::{self, Read};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use cgl::{
    Analysis, CompareOptions, Draft, Error, Format, Game, GraphOptions, Host, Limits, MatchOptions, Outcome, Play,
    PlotOptions, QuotientOptions, ReduceOptions, Report, Rules, Scope, SequenceOptions, Settings, Solution, Status,
    SweepOptions, TableOptions, Value,
};

#[test]
fn the_library_gives_what_the_command_does() -> Result<(), Error> {
    let limits = Limits::new().with_threads(2);
    for rules in [Rules::bundled("kayles")?, Rules::open(concat!(env!("CARGO_MANIFEST_DIR"), "/games/kayles.game"))?] {
        let analysis = rules.bind(&[("n", "2 * 3")], &limits)?.analyze(Scope::All, &limits)?;
        assert_eq!(
            analysis.to_json(),
            crate::run(&["analyze", "kayles", "-p", "n=6", "--all", "--format", "json"], "").stdout.trim_end()
        );
        assert_eq!((analysis.grundy(), analysis.is_projective(), analysis.claims().count()), (3, false, 1));
    }
    Ok(())
}

/// Bouton: the only winning move from 3, 4, 5 takes two from the first pile.
#[test]
fn a_winning_move_leads_to_a_lost_position() -> Result<(), Error> {
    let limits = Limits::default();
    let game = Rules::parse(r#"game s use "nim" sum [nim(), nim(sizes = [2, 2])]"#)?.bind(&[], &limits)?;
    let won = game.solve(Play::Normal, &limits)?;
    let lost = game.at(won.winning_move().expect("a move"), &limits)?.solve(Play::Normal, &limits)?;
    assert_eq!((won.grundy(), lost.outcome(), lost.winning_move()), (Some(2), Outcome::P, None));
    Ok(())
}

#[test]
fn a_fault_has_its_place_and_a_limit_is_told_apart() -> Result<(), Error> {
    let fault = Rules::parse("game g piles [3]\nmove m(A, B): |A| > n").expect_err("n is unknown");
    assert!(fault.code() == "unknown_name" && !fault.is_limit() && fault.to_string().starts_with("<text>:2:21: "));
    assert!(Rules::parse(r#"game g use "Cargo.toml" sum []"#).is_err_and(|error| error.code() == "unreadable_file"));
    let limits = Limits::new();
    let nim = Rules::bundled("nim")?;
    assert!(nim.bind(&[("size", "1")], &limits).is_err_and(|error| error.code() == "unknown_parameter"));
    assert!(nim.bind(&[], &limits)?.at("9, 9, 9", &limits).is_err_and(|error| error.code() == "outside_board"));
    let huge = nim.bind(&[("sizes", "9999, 9999, 9998")], &limits)?;
    assert!(huge.analyze(Scope::Reachable, &limits).is_err_and(|error| error.is_limit()));
    limits.stop();
    assert!(huge.solve(Play::Normal, &limits).is_err_and(|error| error.code() == "interrupted"));
    Ok(())
}

/// By Bouton's theorem, Conway's quotient of Nim heaps up to 2, and the period of Kayles (OEIS A002186).
#[test]
fn results_are_values() -> Result<(), Error> {
    let limits = Limits::new();
    let nim = |sizes: Value| Rules::bundled("nim")?.bind_with(&Settings::new().param("sizes", sizes), &limits);
    let game = nim([3, 4, 5].into())?;
    let analysis = game.analyze(Scope::Reachable, &limits)?;
    assert_eq!(
        (analysis.winning_moves(Play::Normal), analysis.positions().to_u128()),
        (vec![[1, 4, 5].into()], Some(120))
    );
    let small = game.at_position([1, 0, 1], &limits)?;
    assert_eq!(small.options(&limits)?, [[0, 0, 1], [1, 0, 0]].map(Value::from));
    assert!(small.moves(&limits)?.options().all(|(row, clauses)| row.grundy() == Some(1) && clauses.len() == 1));
    let lost = small.table(TableOptions::new().filter("grundy(A) = 0".to_owned()), &limits)?;
    assert_eq!(lost.rows().map(|row| row.position()).collect::<Vec<_>>(), [[0, 0, 0], [1, 0, 1]].map(Value::from));
    assert_eq!(small.eval("(counts(A), {grundy([1, 2, 4])})", &limits)?.value(), ([1, 0, 1], Value::set([7])).into());
    assert!(small.explain([1, 0, 0], &limits)?.is_legal() && !small.explain([0, 0, 0], &limits)?.is_legal());
    assert_eq!(small.reduce(ReduceOptions::new(), &limits)?.options(), [vec![], vec![0], vec![1]]);
    let other = small.compare(&nim([1, 1].into())?, CompareOptions::new(), &limits)?;
    assert!(other.is_isomorphic() && other.status() == Status::Done);
    assert_eq!(nim([2].into())?.quotient(QuotientOptions::new(), &limits)?.order(), 6);
    let kayles = Rules::bundled("octal")?.bind(&[], &limits)?.sequence(SequenceOptions::new().last(1000), &limits)?;
    let period = kayles.period().expect("it is proved");
    assert_eq!((period.length(), period.preperiod(), kayles.value(27), kayles.value(1001)), (12, 71, Some(8), None));
    let mut rows = Vec::new();
    let sweep = Rules::bundled("nim")?.sweep(
        "sizes in [[k, 3] for k in 1..3]",
        &Settings::new(),
        SweepOptions::new(),
        &limits,
    )?;
    let tally = sweep.run(&limits, |row| {
        rows.push(row.grundy());
        Ok::<(), Error>(())
    })?;
    assert_eq!((rows, tally.is_finished()), (vec![Some(2), Some(1), Some(0)], true));
    Ok(())
}

#[test]
fn pictures_a_match_and_an_editors_answers_need_no_terminal() -> Result<(), Box<dyn std::error::Error>> {
    let limits = Limits::new();
    let game = Rules::bundled("wythoff")?.bind(&[("a", "1"), ("b", "2")], &limits)?;
    let written = |report: &dyn Report, format| {
        let mut bytes = Vec::new();
        report.write(format, &mut bytes).map(|()| String::from_utf8_lossy(&bytes).into_owned())
    };
    assert!(written(&game.graph(GraphOptions::new(), &limits)?, Format::Dot)?.starts_with("digraph"));
    assert!(written(&game.plot(PlotOptions::new(), &limits)?, Format::Svg)?.contains("<svg"));
    assert!(written(&game.page(Scope::Reachable, &limits)?, Format::Html)?.contains("</html>"));
    assert!(
        written(&game.plan(Scope::Reachable, &limits)?, Format::Png)
            .is_err_and(|error| error.kind() == io::ErrorKind::Unsupported)
    );
    let mut dialogue = game.play(MatchOptions::new(), &limits)?;
    let mut said = Vec::new();
    dialogue.begin(&mut said, &limits)?;
    dialogue.answer("1, 1", &mut said, &limits)?;
    assert!(dialogue.is_over() && String::from_utf8(said)?.ends_with("cgl wins.\n"));
    let draft = Draft::new("own.game", &limits.with_host(Arc::new(Toy::default())));
    let (place, found) = draft.diagnostics().next().expect("a warning");
    assert_eq!((place.text(), found.code()), ("spare", "unused_name"));
    Ok(())
}

#[test]
fn a_report_keeps_the_warnings_of_the_file_and_of_the_rule() -> Result<(), Error> {
    let limits = Limits::new();
    let rules = Rules::parse("game g let spare = 1 heaps [3] move m(h, H): H = [h - 1]")?;
    let warnings = rules.bind(&[], &limits)?.solve(Play::Normal, &limits)?.diagnostics();
    let found: Vec<_> = warnings.iter().map(|found| (found.code(), found.span().expect("a place").text())).collect();
    assert_eq!(found, [("unused_name", "spare"), ("unmatched_heaps", "H = [h - 1]")]);
    Ok(())
}

/// It has one file. Its clock gains a millisecond whenever it is read, and it may tire of progress.
#[derive(Default)]
struct Toy {
    milliseconds: AtomicU64,
    reports: AtomicU64,
    stops_after: Option<u64>,
}

impl Host for Toy {
    fn open(&self, _: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new("game own let spare = 1 stones 1..40 move m(A, B): |A - B| = 1".as_bytes()))
    }

    fn now(&self) -> Duration {
        Duration::from_millis(self.milliseconds.fetch_add(1, Ordering::Relaxed))
    }

    fn should_stop(&self) -> bool {
        self.stops_after.is_some_and(|most| self.reports.load(Ordering::Relaxed) >= most)
    }

    fn progress(&self, positions: u64) {
        self.reports.fetch_add(u64::from(positions > 0), Ordering::Relaxed);
    }
}

#[test]
fn the_host_supplies_the_files_the_clock_and_the_word_to_stop() -> Result<(), Error> {
    let game =
        Rules::load("own.game", &Limits::new().with_host(Arc::new(Toy::default())))?.bind(&[], &Limits::new())?;
    let timed = Limits::new().with_host(Arc::new(Toy::default())).with_timeout(Duration::from_millis(500));
    let tiring = Limits::new().with_host(Arc::new(Toy { stops_after: Some(3), ..Toy::default() }));
    for (limits, code) in [(&timed, "timeout"), (&tiring, "interrupted")] {
        let error = game.analyze(Scope::Reachable, limits).expect_err("it has 2^40 positions");
        assert_eq!((error.code(), error.status()), (code, Status::Limit));
        assert!(error.partial().expect("the start is known").to_json().contains(r#""counts":null"#));
    }
    assert!(timed.check().is_err() && timed.restarted().check().is_ok());
    Ok(())
}

/// Kayles on a row of 11 has the value 6 (Winning Ways).
#[test]
fn a_stop_at_any_moment_of_planning_gives_no_answer_or_the_right_one() -> Result<(), Error> {
    let game = Rules::bundled("kayles")?.bind(&[("n", "11")], &Limits::new())?;
    for readings in std::iter::successors(Some(1), |readings| Some(readings + 1 + readings / 16)) {
        let limits = Limits::new().with_host(Arc::new(Toy::default())).with_timeout(Duration::from_millis(readings));
        match game.solve(Play::Normal, &limits) {
            Ok(solution) => {
                assert_eq!((solution.grundy(), readings > 100), (Some(6), true));
                break;
            }
            Err(error) => assert_eq!(error.code(), "timeout"),
        }
    }
    Ok(())
}

/// It is enough that this compiles.
const _: fn() = || {
    fn is_shared<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    is_shared::<(Rules, Game, Limits, Analysis, Solution, Error)>();
};

/// The values of Wythoff's game are from Winning Ways, and those of Kayles are OEIS A002186.
#[test]
fn values_come_as_arrays() -> Result<(), Error> {
    let limits = Limits::new().with_threads(2);
    let wythoff = Rules::bundled("wythoff")?.bind(&[("a", "1"), ("b", "3")], &limits)?;
    let grid = wythoff.grid(Scope::All, Play::Normal, &limits)?;
    assert_eq!(grid.shape(), [2, 4]);
    assert_eq!(grid.into_values(), [0, 1, 2, 3, 1, 2, 0, 4]);
    let kayles = Rules::bundled("octal")?.bind(&[], &limits)?;
    let sequence = kayles.sequence(SequenceOptions::new().first(3_u64).last(7), &limits)?;
    assert_eq!(sequence.to_array(&limits)?, Some(vec![3, 1, 4, 3, 2]));
    assert!(kayles.grid(Scope::All, Play::Normal, &limits).is_err_and(|error| error.code() == "no_grid"));
    Ok(())
}
