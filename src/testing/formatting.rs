//! The formatter keeps every comment and the meaning, and changes nothing the second time. Quick fixes mend what they are offered for.

use std::path::Path;

use super::rules::{Board, random_game};
use super::{Files, seeds};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{FileId, Sources};
use crate::editor::Draft;
use crate::input::Loaded;
use crate::solve::{Diagram, Engine, Game, Scope};
use crate::syntax::{Spelling, format, token};

fn formatted(text: &str, spelling: Spelling) -> String {
    let mut sources = Sources::default();
    let file = sources.add("", text);
    format(&sources, file, spelling).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"))
}

fn comments(text: &str) -> Vec<&str> {
    token::scan(text, FileId::NONE).1.into_iter().map(|span| text[span.start()..span.end()].trim_end()).collect()
}

/// The same tokens, with random spaces, line breaks and comments between them.
fn scattered(text: &str, rng: &mut fastrand::Rng) -> String {
    let gaps =
        [" ", "\n", "\n\n\n  ", "\t", "\u{A0}", " # a ∀ \"remark\"  \n", "\n# own line\n      ", "\n\n#\n\n", "\n   "];
    let calm = rng.usize(1..30);
    let tokens = token::scan(text, FileId::NONE).0;
    let is_joined = |at: usize| tokens[at.saturating_sub(1)..=at].iter().any(|token| token.kind == token::Kind::Dot);
    let mut gap = |at| match rng.usize(..calm) {
        _ if is_joined(at) => "",
        0 => gaps[rng.usize(..gaps.len())],
        _ => " ",
    };
    tokens.iter().enumerate().flat_map(|(at, token)| [gap(at), token.text]).chain(["\n# end"]).collect()
}

/// Every position and move, unless an error is met.
fn meaning(files: &Files) -> impl PartialEq + std::fmt::Debug + use<> {
    let budget = Budget::unlimited();
    let diagram = |Loaded { scheme, start }| {
        Diagram::with_cycles(
            &mut Game::new(&scheme, Engine::Literal, &budget)?.space,
            &start,
            Scope::All,
            usize::MAX,
            &budget,
        )
    };
    let drawn = files.load().map_err(|mut errors| errors.remove(0)).and_then(diagram);
    drawn.ok().flatten().map(|diagram| (diagram.positions, diagram.graph))
}

#[test]
fn formatting_keeps_comments_and_meaning_and_settles() {
    for seed in seeds(150) {
        let mut files = random_game(Board::for_seed(seed), seed);
        let before = meaning(&files);
        let main = Path::new("main.game");
        let mut text = files.0[main].clone();
        for spelling in [Spelling::AsWritten, Spelling::Unicode, Spelling::Ascii] {
            let messy = scattered(&text, &mut fastrand::Rng::with_seed(seed));
            text = formatted(&messy, spelling);
            assert_eq!(
                (comments(&text), &formatted(&text, spelling)),
                (comments(&messy), &text),
                "seed {seed}\n{messy}"
            );
            files.0.insert(main.into(), text.clone());
            assert_eq!(meaning(&files), before, "seed {seed}\n{text}");
        }
        assert!(
            token::scan(&text, FileId::NONE)
                .0
                .iter()
                .all(|token| token.kind != token::Kind::Symbol || token.text.is_ascii())
        );
    }
}

#[test]
fn a_quick_fix_removes_its_diagnostic() {
    let mut fixed = 0;
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/diagnostics").read_dir().unwrap() {
        let Ok(text) = std::fs::read_to_string(entry.unwrap().path()) else { continue };
        let draft = |text: &str| {
            Draft::new(
                Path::new("main.game"),
                &Files::single(text.to_owned()).as_host_of(&Budget::new(64 << 20, || 0, 1)),
            )
        };
        for found in &draft(&text).diagnostics {
            for (span, new) in &found.fixes {
                let mended =
                    format!("{}{}{}", &text[..span.start()], token::spaced(&text, *span, new), &text[span.end()..]);
                let is_same = |other: &Diagnostic| {
                    other.code == found.code && other.span().map(|at| at.start()) == Some(span.start())
                };
                assert!(!draft(&mended).diagnostics.iter().any(is_same), "{mended}");
                fixed += 1;
            }
        }
    }
    assert!(fixed >= 15);
}
