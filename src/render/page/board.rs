//! The board of a report: the solved game that `board/solved.js` reads, and the script that plays it.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Serialize;

use super::{note, section};
use crate::analysis::Explanation;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::source::Sources;
use crate::eval::{Position, Scheme};
use crate::render::explanation::{needs, refusal};
use crate::render::panels::{Label, Labeller, Panels};
use crate::solve::{Diagram, Game, GameGraph, Play, Standing, Vertex};
use crate::values::Player;

/// The board's JavaScript modules, each after the modules that it imports, so that they can be joined into one script.
const MODULES: [&str; 7] = [
    include_str!("board/elements.js"),
    include_str!("board/marks.js"),
    include_str!("board/sides.js"),
    include_str!("board/cells.js"),
    include_str!("board/panels.js"),
    include_str!("board/match.js"),
    include_str!("board/solved.js"),
];

/// About how many bytes go to explanations of illegal moves. The page has no evaluator, so the likeliest are prepared
/// here.
const REFUSAL_BYTES: usize = 300_000;

/// The solved game that is embedded in the page as JSON. `board/solved.js` describes the fields.
#[derive(Serialize)]
pub struct SolvedBoard {
    panels: Panels,
    start: Vertex,
    players: Vec<Option<&'static str>>,
    contents: Vec<Vec<String>>,
    moves: Vec<Vec<usize>>,
    labels: Vec<Label>,
    outcomes: [String; 2],
    delays: [Vec<u128>; 2],
    refusals: BTreeMap<String, usize>,
    reasons: Vec<String>,
}

impl SolvedBoard {
    pub fn new(
        game: &Game,
        diagram: &Diagram,
        values: &[Standing],
        sources: &Sources,
        budget: &Budget,
    ) -> Result<SolvedBoard> {
        let scheme = &game.scheme;
        let panels = Panels::new(game, diagram.position(diagram.start), budget)?;
        let contents: Vec<Vec<String>> =
            diagram.positions.iter().map(|position| panels.contents(scheme, position)).collect();
        let mut labels = IndexSet::new();
        let shown = |vertex: Vertex| (diagram.position(vertex), &contents[vertex as usize][..]);
        let players = scheme.players();
        let graphs = players.iter().map(|&player| diagram.moves_of(player, &mut game.space.clone(), budget));
        let graphs: Vec<GameGraph> = graphs.collect::<Result<_>>()?;
        let mut moves = Vec::new();
        for (&player, graph) in players.iter().zip(&graphs) {
            let mut labeller = Labeller::new(&panels, scheme.of(player), budget);
            for from in graph.vertices() {
                let numbers =
                    |&to: &Vertex| [to as usize, labels.insert_full(labeller.label(shown(from), shown(to))).0];
                moves.push(graph.options(from).iter().flat_map(numbers).collect());
                budget.check()?;
            }
        }
        let plays = [Play::Normal, Play::Misere];
        let turns =
            || players.iter().flat_map(|&player| diagram.positions.iter().zip(values).map(move |pair| (player, pair)));
        // In a finite game a position with more stones is taken to last longer.
        let delay = |play, (player, (position, own)): (_, (&Position, &Standing))| {
            if own.is_finite() { position.stone_count() } else { own.length(play, player).into() }
        };
        let mut board = SolvedBoard {
            start: diagram.start,
            players: players.iter().map(|player| player.map(Player::name)).collect(),
            moves,
            labels: labels.into_iter().collect(),
            outcomes: plays
                .map(|play| turns().map(|(player, (_, own))| own.winner_if_first(play, player).letter()).collect()),
            delays: plays.map(|play| turns().map(|turn| delay(play, turn)).collect()),
            refusals: BTreeMap::new(),
            reasons: Vec::new(),
            panels,
            contents,
        };
        let mut reasons = IndexSet::new();
        let own = |player| scheme.only(player).unwrap_or(scheme);
        for &player in players {
            let rule = own(player).module.moves.iter().take(4).map(|clause| format!(" {}.", needs(clause, sources)));
            let whose = player.map_or("the rule", Player::name);
            reasons.insert(format!("No clause of {whose} allows it.{}", rule.collect::<String>()));
        }
        for (at, (&player, graph)) in players.iter().zip(&graphs).enumerate() {
            board.explain_refusals(own(player), at, (diagram, graph), &mut reasons, sources, budget)?;
        }
        Ok(SolvedBoard { reasons: reasons.into_iter().collect(), ..board })
    }

    /// Prepares explanations of the illegal moves that one player is likeliest to try, nearest to the start first.
    /// `player` is an index into `self.players`, and `scheme` and `graph` have only that player's moves.
    fn explain_refusals(
        &mut self,
        scheme: &Arc<Scheme>,
        player: usize,
        (diagram, graph): (&Diagram, &GameGraph),
        reasons: &mut IndexSet<String>,
        sources: &Sources,
        budget: &Budget,
    ) -> Result<()> {
        let most_bytes = REFUSAL_BYTES / self.players.len();
        let mut met = IndexSet::from([diagram.start]);
        let mut next = 0;
        let mut bytes = 0;
        while let Some(&vertex) = met.get_index(next) {
            let from = diagram.position(vertex);
            let options = graph.options(vertex);
            for contents in self.panels.likely_attempts(&self.contents[vertex as usize]) {
                budget.check()?;
                if bytes > most_bytes
                    || options.is_empty()
                    || options.iter().any(|&to| self.contents[to as usize] == contents)
                {
                    continue;
                }
                let step = self.panels.read(scheme, from, &contents, budget);
                let Ok(explanation) = step.and_then(|to| Explanation::new(scheme, from, &to, budget)) else { continue };
                let key = format!("{}|{}", player * graph.positions() + vertex as usize, contents.join("|"));
                let (reason, is_new) = reasons.insert_full(refusal(&explanation, sources));
                bytes += key.len() + 8 + if is_new { reasons[reason].len() } else { 0 };
                self.refusals.insert(key, reason);
            }
            met.extend(if bytes > most_bytes { &[] } else { diagram.graph.options(vertex) });
            next += 1;
        }
        Ok(())
    }
}

/// The section "Play". `top` is the position that the board starts from, which in a large game is not `start`.
pub fn board(scheme: &Scheme, start: &Position, top: &Position, solved: &SolvedBoard) -> String {
    let part = (top != start).then(|| {
        let top = scheme.brief_position(top);
        note(&format!(
            "The whole game is too large for this page, so the board holds a part of it: play starts from {top}."
        ))
    });
    let data = serde_json::to_string(solved).expect("it has only lists and fields").replace('<', "\\u003c");
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let body = format!(
        "{}<noscript><p>The board needs JavaScript.</p></noscript>\n<div id=\"match\"></div>\n\
         <script type=\"application/json\" id=\"solved\">{data}</script>\n<script type=\"module\">\n{}\n</script>",
        part.unwrap_or_default(),
        lines.collect::<Vec<_>>().join("\n")
    );
    section("play", "Play", &body)
}
