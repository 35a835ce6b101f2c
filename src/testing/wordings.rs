//! Different wordings of one rule reach the same kind of plan, and give the same table.

use std::path::Path;

use super::Files;

use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning, USED};
use crate::solve::{Engine, Game, Row, Scope};

/// A file's table, after checking that it was made by all of `methods` and with no search on stones.
fn solved(path: &str, params: &[&str], methods: &[Method]) -> Vec<Row> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect(path);
    solved_text(&text, params, methods)
}

fn solved_text(text: &str, params: &[&str], methods: &[Method]) -> Vec<Row> {
    let params: Vec<String> = params.iter().map(|param| param.to_string()).collect();
    let loaded = Files::single(text.to_owned()).load_with(&params).expect(text);
    let budget = Budget::unlimited();
    USED.take();
    let game =
        Game::new(&loaded.scheme, Engine::Compiled(Tuning { eager: true, ..Tuning::default() }), &budget).expect(text);
    let on_piles = loaded.scheme.stones().is_empty();
    let rows = game
        .survey(&loaded.start, if on_piles { Scope::All } else { Scope::Reachable }, &budget)
        .and_then(|survey| survey.rows(&budget))
        .expect(text);
    methods.iter().for_each(|&method| assert!(USED.get().contains(method), "{text} does not use {method:?}"));
    assert!(on_piles || game.space.obstacle().is_none(), "{text} searches");
    rows
}

#[test]
fn every_wording_of_a_benchmark_game_gets_its_kernel() {
    let games: [(_, &[_], &[_], _); 5] = [
        ("wythoff", &["a=70", "b=90"], &[Method::Rays], ["counts", "sets", "steps"]),
        ("maya", &["sizes=6,7,8,9"], &[Method::Symmetry], ["counts", "sets", "steps"]),
        ("moore", &["sizes=5,5,5,5"], &[Method::Cones], ["counts", "sets", "steps"]),
        ("chomp", &["rows=5", "columns=6"], &[Method::Masks], ["helpers", "sets", "steps"]),
        ("cram", &["rows=4", "columns=4"], &[Method::Masks], ["counts", "sets", "steps"]),
    ];
    for (game, params, methods, wordings) in games {
        let model = solved(&format!("games/{game}.game"), params, methods);
        for wording in wordings {
            assert!(
                solved(&format!("benches/wordings/{game}.{wording}.game"), params, methods) == model,
                "{game}.{wording}"
            );
        }
    }
}

#[test]
fn a_condition_on_b_alone_keeps_a_rule_sweepable() {
    for condition in ["|B[1]| != 2 or |B[2]| != 3 or |B[3]| != 1", "|B[1]| = 2 or |B[2]| = 3 or |B[3]| = 1"] {
        let text = format!("game g piles [4, 4, 4] move m(A, B): (exists i in 1..3: A - B <= X[i]) and ({condition})");
        solved_text(&text, &[], &[Method::Rays]);
    }
}
