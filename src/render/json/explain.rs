//! The JSON of `explain`.

use serde::Serialize;

use crate::analysis::{Explanation, Reason};
use crate::base::source::Sources;
use crate::render::PlanDescription;

pub fn explanation<'a>(
    step: Option<&'a Explanation>,
    descriptions: Option<&'a [PlanDescription]>,
    sources: &Sources,
) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct Report<'a> {
        legal: Option<bool>,
        rules: Option<Vec<&'a str>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        players: Vec<&'static str>,
        refused_by: Option<&'static str>,
        plans: Option<Vec<Plan<'a>>>,
    }
    #[derive(Serialize)]
    struct Plan<'a> {
        game: &'a str,
        moves: &'a [String],
        values: &'a [String],
        obstacles: Vec<Obstacle<'a>>,
    }
    #[derive(Serialize)]
    struct Obstacle<'a> {
        message: &'a str,
        line: Option<usize>,
        column: Option<usize>,
    }
    let plan = |PlanDescription { game, moves, values, obstacles }: &'a PlanDescription| {
        let obstacles = obstacles.iter().map(|(message, span)| {
            let (line, column) = span.map(|span| sources.line_and_column(span)).unzip();
            Obstacle { message, line, column }
        });
        Plan { game, moves, values, obstacles: obstacles.collect() }
    };
    Report {
        legal: step.map(Explanation::is_legal),
        rules: step.map(Explanation::rules),
        players: step.iter().flat_map(|step| &step.players).map(|player| player.word()).collect(),
        refused_by: step.filter(|step| !step.is_legal()).map(|step| match step.reason {
            Reason::Clauses(_) => "move",
            Reason::NoPosition(_) => "position",
            Reason::Measure(..) => "measure",
            Reason::Board(_) => "board",
        }),
        plans: descriptions.map(|descriptions| descriptions.iter().map(plan).collect()),
    }
}
