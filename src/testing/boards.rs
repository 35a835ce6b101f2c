//! A drawn board tells positions apart, and reads its own contents back.

use std::collections::HashSet;

use super::engines::hunt;
use super::rules::{Board, random_game};
use crate::base::budget::Budget;
use crate::input::Loaded;
use crate::render::panels::{Labeller, Panels};
use crate::solve::{Diagram, Engine, Game, Scope};

#[test]
fn the_contents_of_the_panels_stand_for_the_position() {
    let compare = |seed: u64| {
        let files = random_game(Board::for_seed(seed), seed);
        let budget = Budget::unlimited();
        let Ok(Loaded { scheme, start }) = files.load() else { return false };
        let mut game = Game::new(&scheme, Engine::Literal, &budget).unwrap();
        let Ok(Some(diagram)) = Diagram::with_cycles(&mut game.space, &start, Scope::Reachable, 300, &budget) else {
            return false;
        };
        let panels = Panels::new(&game, &start, &budget).unwrap();
        let contents: Vec<Vec<String>> = diagram.positions.iter().map(|own| panels.contents(&scheme, own)).collect();
        assert_eq!(contents.iter().collect::<HashSet<_>>().len(), contents.len(), "seed {seed}\n{files}");
        let mut labeller = Labeller::new(&panels, &scheme, &budget);
        // Contents with several layers on one cell are never read.
        let has_layers = scheme.state().is_some_and(|state| state.bounds.len() > 1 && state.x.is_some());
        for &option in diagram.graph.options(diagram.start) {
            let to = diagram.position(option);
            let after = &contents[option as usize];
            let label = labeller.label((&start, &contents[diagram.start as usize]), (to, after));
            assert!(!label.words.is_empty(), "seed {seed}\n{files}");
            assert!(
                has_layers || panels.read(&scheme, &start, after, &budget).as_ref() == Ok(to),
                "seed {seed}, {after:?}\n{files}"
            );
        }
        diagram.graph.moves() > 0
    };
    hunt(compare, 400, &[]);
}
