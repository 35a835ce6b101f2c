//! Damaged games, arguments, positions, values, graph files and checkpoints.
//!
//! Nothing may panic, and what still loads must mean the same to both engines.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::{Files, MOMENT, brief_budget, seeds};
use crate::base::budget::Budget;
use crate::base::encoding::Decoded;
use crate::base::library;
use crate::base::source::Sources;
use crate::base::tuning::Tuning;
use crate::base::words::hexadecimal;
use crate::editor::Draft;
use crate::input::{Loaded, Reader, read_move};
use crate::render::write_diagnostics;
use crate::solve::{Engine, Game, Scope};
use crate::syntax::{RESERVED, SPELLINGS, Spelling, format};
use crate::values::Canonical;
use crate::{
    Checkpoint, Format, Limits, Question, QuotientOptions, Report, Rules, SequenceOptions, Settings, SolveOptions,
    SweepOptions,
};

const SCRAPS: [&str; 40] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "|",
    ",",
    ":",
    "=",
    "-",
    "..",
    "^",
    "/",
    "*",
    "+",
    "<",
    "\"",
    "#",
    "\n",
    "\r",
    "\t",
    " ",
    ";",
    "\\",
    "_",
    "X",
    "A",
    "0",
    "1",
    "64",
    "9223372036854775807",
    "4611686018427387904",
    "é",
    "𝑥",
    "\u{FEFF}",
    "\u{2028}",
    "\u{301}",
    "{}",
    "\u{85}",
];

/// A few cuts, copies, splices from `others`, scraps and stray bytes.
fn damaged(rng: &mut fastrand::Rng, others: &[&str]) -> Vec<u8> {
    let mut bytes = rng.choice(others).unwrap().as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.choice([0, 0, 1, 1, 2, 5, 20]).unwrap());
        let other = rng.choice(others).unwrap().as_bytes();
        let from = rng.usize(..=other.len());
        let new: Vec<u8> = match rng.u8(..12) {
            0 => vec![rng.u8(..)],
            1 => format!(" {} ", rng.choice(RESERVED).unwrap()).into(),
            2 => rng.choice(SPELLINGS).unwrap().1.into(),
            3 | 4 => other[from..other.len().min(from + rng.usize(..30))].into(),
            5 => bytes[start..end].repeat(rng.usize(..300)),
            6 => Vec::new(),
            _ => rng.choice(SCRAPS).unwrap().into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Damage can make a game huge, so work is stopped after a moment. No assertion depends on how far it got.
fn briefly(files: &Files, work: impl FnOnce(&Budget)) {
    work(&files.as_host_of(&brief_budget()).inner(Some(MOMENT)));
}

/// Names the seed of a panic.
fn each_seed(usual: u64, test: impl Fn(&mut fastrand::Rng)) {
    let failed: Vec<u64> = seeds(usual)
        .filter(|&seed| catch_unwind(AssertUnwindSafe(|| test(&mut fastrand::Rng::with_seed(seed)))).is_err())
        .take(5)
        .collect();
    assert!(failed.is_empty(), "seeds {failed:?}");
}

#[test]
fn a_damaged_game_is_survived() {
    let texts: Vec<&str> = library::GAMES.iter().map(|game| &game.1[game.1.find("\ngame").unwrap()..]).collect();
    each_seed(1500, |rng| {
        let Some(Decoded { text, .. }) = Decoded::new(&damaged(rng, &texts)) else { return };
        let files = Files::single(text.replace(".game", ""));
        briefly(&files, |budget| {
            let draft = Draft::new(Path::new("main.game"), budget);
            write_diagnostics(&mut Vec::new(), &draft.sources, &draft.diagnostics, false).unwrap();
            let offset = draft.text().floor_char_boundary(rng.usize(..=text.len()));
            drop((draft.classes(), draft.hover(offset), draft.definition(offset), draft.suggestions(offset)));
            if let Ok(once) = format(&draft.sources, draft.file, Spelling::Unicode) {
                let mut sources = Sources::default();
                let file = sources.add("", &once);
                assert_eq!(format(&sources, file, Spelling::Unicode).as_ref(), Ok(&once), "{text}");
            }
            compare(Path::new("main.game"), &[], None, budget);
        });
    });
}

#[test]
fn a_damaged_argument_or_table_is_survived() {
    let params = [
        "sizes=3,2",
        "sizes=[k for k in 1..2]",
        "edges=(1, 2), (2, 3)",
        "n=2^2",
        "bars=[(1, 2)]",
        "digits=7,3",
        "heads={1}",
        "edges=@table",
    ];
    let positions = ["1,2,0", "X - {3}", "{(1, 2), (2, 1)}", "([1, 1], [0, 0], [1, 2])", "[[1], []]", "[3, 3]"];
    let tables = [
        "1 2 {}\n2 3 {'w': 1}\n",
        "A title\n\nsource;target;w\n\"1\";2;3\n2;3;4",
        ",a,b\n0,1,2\n",
        "c x\np edge 3 2\ne 1 2\ne 2 3",
        "[(1, 2),\n(2, 3)]",
        "1-2\n2 -> 3 # x",
    ];
    each_seed(3000, |rng| {
        let games = [
            "nim",
            "node_kayles",
            "digraph",
            "chocolate_box",
            "octal",
            "turning_turtles",
            "kayles_pair",
            "chomp",
            "hackenbush",
        ];
        let mut text = |others: &[&str]| damaged_text(rng, others);
        let param = text(&params);
        let at = text(&positions);
        let files = Files([("table".into(), text(&tables))].into());
        let (game, param, at) = match rng.u8(..3) {
            0 => (rng.choice(games).unwrap(), vec![param], None),
            1 => (rng.choice(games).unwrap(), Vec::new(), Some(&at[..])),
            _ => (games[rng.usize(1..3)], vec!["edges=@table".to_owned()], None),
        };
        briefly(&files, |budget| compare(&library::path(Path::new(game)).unwrap(), &param, at, budget));
    });
}

#[test]
fn a_damaged_graph_file_is_survived() {
    let samples: [(&str, &[&str]); 8] = [
        ("csv", &["source,target\n1,2\n\"a\",b\n", "Title\n\n;from;to\n;1;2\n;2;3\n"]),
        ("edges", &["1 2 {}\n2 3 0.5\n", "[(1, 2), (2, 3)]", "(0, 1) (1, 1)\n"]),
        ("adjlist", &["1 2 3\n2: 3\n4\n"]),
        ("matrix", &["0 1 0\n1 0 1\n0 1 0\n", ",a,b\na,0,1\nb,1,0\n"]),
        ("dimacs", &["c x\np edge 3 2\ne 1 2\ne 2 3\n", "p tw 3 1\n1 2\n"]),
        ("graph6", &["DQc\n", ">>graph6<<Ch\n", ":Fa@x^\n", "&DI?AO?\n", "~??C??\n", ":~?@A_\n"]),
        (
            "json",
            &[
                "[[1, 2], [2, 3]]",
                r#"{"1": [2, 3], "a": []}"#,
                r#"{"nodes": [{"id": 1}, {"id": [2, 3]}], "links": [{"source": 1, "target": [2, 3], "weight": 2}]}"#,
            ],
        ),
        (
            "mtx",
            &[
                "%%MatrixMarket matrix coordinate pattern symmetric\n% x\n3 3 2\n2 1\n3 2\n",
                "%%MatrixMarket matrix array real general\n2 2\n0\n1.5\n1\n0\n",
            ],
        ),
    ];
    each_seed(2000, |rng| {
        let (format, texts) = rng.choice(samples).unwrap();
        let files = Files([("graph".into(), damaged_text(rng, texts))].into());
        let game = library::path(Path::new(rng.choice(["node_kayles", "token"]).unwrap())).unwrap();
        briefly(&files, |budget| compare(&game, &[format!("edges=@{format}:graph")], None, budget));
    });
}

/// A position that is read must be read again from the text that cgl writes for it.
#[test]
fn a_damaged_position_or_move_is_survived() {
    let samples: [(&str, &[&str]); 6] = [
        ("nim", &["1, 2, 0", "[3, 4, 4]", "take 1 from pile 2"]),
        ("cram", &["X - {(1, 1), (1, 2)}", "[[1, 1], [2, 1]]", "take {(1, 1), (1, 2)}"]),
        (
            "muller_nim",
            &["heap = [1, 2], parity = \"even\"", r#"{"heap":[4,4],"parity":"odd"}"#, "take with i = 1, k = 1"],
        ),
        ("cutting", &["[(2, 3), (1, 1)]", "[[4, 3], [4, 3]]", "across with a = 1"]),
        ("kayles_pair", &["({1, 2}, {1})", "[[1, 2, 3, 4], [1]]"]),
        ("octal", &["10, 1", "[10^12]", "replace the heap of 12 by [10, 1]"]),
    ];
    let load =
        |name| Files::single(library::text(&library::path(Path::new(name)).unwrap()).unwrap().replace(".game", ""));
    let games = samples.map(|(name, _)| load(name).load().unwrap());
    each_seed(3000, |rng| {
        let chosen = rng.usize(..samples.len());
        let Loaded { scheme, start } = &games[chosen];
        let text = damaged_text(rng, samples[chosen].1);
        let read = |text: &str, budget: &Budget| {
            let mut sources = Sources::default();
            let mut diagnostics = Vec::new();
            let position = Reader::new(&mut sources, &mut diagnostics, budget).position_in(scheme, "--at", text);
            write_diagnostics(&mut Vec::new(), &sources, &diagnostics, false).unwrap();
            position
        };
        if let Some(position) = read(&text, &brief_budget()) {
            assert_eq!(read(&scheme.show_position(&position), &Budget::unlimited()), Some(position), "{text}");
        }
        drop(read_move(scheme, start, &text, &brief_budget()));
    });
}

/// A value that is read must be read again from the text that cgl writes for it.
#[test]
fn a_damaged_value_is_survived() {
    let samples = ["{2|0||-1}", "+-{2|1, *2}", "-3/4^^*3", "{0,*|{v3|-1*}}", "⇑∗ + ±1 - (1/2↓)", "{{1|}|{|5/8}}"];
    each_seed(3000, |rng| {
        let text = damaged_text(rng, &samples);
        let Ok(value) = Canonical::read(&text, &brief_budget()) else { return };
        if let Some(Ok(again)) = value.text().map(|written| Canonical::read(&written, &brief_budget())) {
            assert_eq!(again, value, "{text}");
        }
    });
}

/// Damage is caught by the checksum. Here that is made right again, so that the damage reaches the reader of the facts.
#[test]
fn a_forged_checkpoint_is_survived() {
    let sample = |name: &str| {
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints").join(name)).unwrap()
    };
    let [pins, dominoes] = ["pins.game", "dominoes.game"].map(sample);
    let checkpoints = ["sequence", "quotient", "solve", "family"].map(|name| sample(&format!("{name}.checkpoint")));
    let survives = |rng: &mut fastrand::Rng| {
        let kind = rng.usize(..checkpoints.len());
        let lines: Vec<&str> = checkpoints[kind].lines().collect();
        let facts = if rng.u8(..4) == 0 { damaged_text(rng, &lines[3..]) } else { with_other_numbers(rng, lines[3]) };
        let body = format!("{}\n{facts}\n", lines[2]);
        let forged = format!("{}\n{}\n{body}", lines[0], hexadecimal(&Sha256::digest(&body)));
        let checkpoint = Some(Checkpoint::new("kept", Some(forged.into()), |_| Ok(())));
        let rules = Rules::parse(if kind == 2 { &dominoes } else { &pins }).unwrap();
        let game = rules.bind(&[], &Limits::new()).unwrap();
        let limits = &Limits::new().with_timeout(3 * MOMENT);
        let write = |report: &dyn Report| report.write(Format::Json, &mut Vec::new()).unwrap();
        let failure = match kind {
            0 => game.sequence(SequenceOptions::new().last(60).checkpoint(checkpoint), limits).map(|it| write(&it)),
            1 => game.quotient(QuotientOptions::new().checkpoint(checkpoint), limits).map(|it| write(&it)),
            2 => game.solve(SolveOptions::new().checkpoint(checkpoint), limits).map(|it| write(&it)),
            _ => {
                let options = SweepOptions::new().question(Question::Solve(SolveOptions::new())).checkpoint(checkpoint);
                let sweep = rules.sweep("n in -1..4", &Settings::new(), options, limits);
                sweep.map(|sweep| write(&sweep.write(Format::Csv, &mut Vec::new(), limits).unwrap()))
            }
        };
        if let Err(error) = failure {
            assert!(!error.to_string().contains("other work"), "{error}");
            write(&error);
        }
    };
    // These give a value that no option bears out, and a quotient that its games do not generate.
    [11381, 13413, 15835, 16287, 16875].into_iter().for_each(|seed| survives(&mut fastrand::Rng::with_seed(seed)));
    each_seed(300, survives);
}

/// The text with one to three of its numbers replaced, mostly by small ones.
fn with_other_numbers(rng: &mut fastrand::Rng, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..4) {
        let digits: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
        let at = rng.choice(digits).unwrap();
        let large = rng.choice([255, 256, 65_535, 1 << 28, u32::MAX]).unwrap();
        text.replace_range(at..=at, &if rng.u8(..3) == 0 { large } else { rng.u32(..12) }.to_string());
    }
    text
}

fn damaged_text(rng: &mut fastrand::Rng, samples: &[&str]) -> String {
    String::from_utf8_lossy(&damaged(rng, samples)).into_owned()
}

fn compare(path: &Path, params: &[String], at: Option<&str>, budget: &Budget) {
    let mut sources = Sources::default();
    let mut diagnostics = Vec::new();
    let mut reader = Reader::new(&mut sources, &mut diagnostics, budget);
    let setup = reader
        .module(path)
        .and_then(|module| reader.setup(&module, params.iter().map(|text| ("-p", text)), at.map(|at| ("--at", at))));
    let loaded = setup.and_then(|setup| setup.bind(&[], budget).map_err(|errors| diagnostics.extend(errors)).ok());
    assert_eq!(loaded.is_none(), diagnostics.iter().any(|found| found.is_failure()));
    write_diagnostics(&mut Vec::new(), &sources, &diagnostics, false).unwrap();
    let Some(loaded) = loaded else { return };
    let rows = |engine| {
        Game::new(&loaded.scheme, engine, budget)?.survey(&loaded.start, Scope::Reachable, budget)?.rows(budget)
    };
    match (rows(Engine::Compiled(Tuning { eager: true, ..Tuning::default() })), rows(Engine::Literal)) {
        (Err(limit), _) if !limit.is_error() => {}
        (fast, Ok(slow)) => assert_eq!(fast, Ok(slow)),
        (_, Err(_)) => {}
    }
}
