//! Damaged files and arguments. Nothing may panic, and what still loads must mean the same to both engines.

use std::path::Path;

use super::{Files, MOMENT, brief_budget, seeds};
use crate::base::budget::Budget;
use crate::base::encoding::Decoded;
use crate::base::library;
use crate::base::source::Sources;
use crate::base::tuning::Tuning;
use crate::editor::Draft;
use crate::input::Reader;
use crate::render::write_diagnostics;
use crate::solve::{Engine, Game, Scope};
use crate::syntax::{RESERVED, SPELLINGS, Spelling, format};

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
fn each_seed(usual: u64, test: impl Fn(&mut fastrand::Rng) + std::panic::RefUnwindSafe) {
    let failed: Vec<u64> = seeds(usual)
        .filter(|&seed| std::panic::catch_unwind(|| test(&mut fastrand::Rng::with_seed(seed))).is_err())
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
        let mut text = |others: &[&str]| String::from_utf8_lossy(&damaged(rng, others)).into_owned();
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
