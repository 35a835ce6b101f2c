//! Describes the engine's plan for a game in sentences, which the text and the JSON of `explain` share.

use crate::analysis::{Strategy, Structure};
use crate::base::source::Span;
use crate::base::words::{counted, grouped, listed};
use crate::eval::Scheme;
use crate::plan::{Choice, ClauseOutline, Family, HeapCode, Layout, Source, variable_name};
use crate::solve::{Families, Summary, TableOutline};

/// How many items of a long list of cases or families are named before the rest are cut off.
const MAX_NAMED: usize = 4;

/// One game's plan in sentences: how moves are found, and how values are found.
pub struct PlanDescription {
    pub game: String,
    pub moves: Vec<String>,
    pub values: Vec<String>,
    /// Each thing that keeps the rule from a faster plan, with its span if it has one.
    pub obstacles: Vec<(String, Option<Span>)>,
}

impl PlanDescription {
    /// The descriptions of the games of a sum. A second game of one file is left out unless its obstacles are new.
    pub fn all(strategies: &[Strategy]) -> Vec<PlanDescription> {
        let mut kept: Vec<(&Strategy, PlanDescription)> = Vec::new();
        for strategy in strategies {
            let description = PlanDescription::new(strategy);
            let repeats = |(earlier, told): &(&Strategy, PlanDescription)| {
                earlier.is_of_file(&strategy.scheme)
                    && description.obstacles.iter().all(|own| told.obstacles.contains(own))
            };
            if !kept.iter().any(repeats) {
                kept.push((strategy, description));
            }
        }
        kept.into_iter().map(|(_, description)| description).collect()
    }

    pub fn new(
        Strategy { scheme, is_tiny, is_literal, may_cycle, outlines, structure, routes }: &Strategy,
    ) -> PlanDescription {
        let mut description =
            PlanDescription { game: scheme.show_call(), moves: Vec::new(), values: Vec::new(), obstacles: Vec::new() };
        for (index, clause) in scheme.module.moves.iter().enumerate() {
            let before = description.moves.len();
            for (heaps, outline) in outlines.iter().enumerate() {
                let when = if let Structure::Heaps(_) = structure {
                    format!(", to leave {}", counted(heaps, "heap"))
                } else {
                    String::new()
                };
                let how = outline
                    .as_ref()
                    .map_or(Some("every B is tried".to_owned()), |outline| generation(scheme, &outline.clauses[index]));
                description.moves.extend(how.map(|how| format!("`{}`{when}: {how}.", clause.name)));
            }
            description.moves.extend(
                (description.moves.len() == before).then(|| format!("`{}` allows no move on this board.", clause.name)),
            );
        }
        if *is_literal {
            description.moves.push(
                "With `--engine literal` no plan is made, and every B is tried. The plan serves the other engine."
                    .to_owned(),
            );
        } else if *is_tiny {
            description.moves.push(
                "This board is so small that no plan is made, and every B is tried. The plan serves larger ones."
                    .to_owned(),
            );
        }
        if outlines.iter().any(Option::is_none) {
            description.add_obstacle(
                "The rule's numbers may pass 2⁶², so it is read literally. Smaller bounds would let it be compiled.",
                None,
            );
        }
        let outlines = || outlines.iter().flatten();
        if let Some(&span) = outlines().flat_map(|outline| &outline.opaque).next() {
            description.add_obstacle(
                "This part has no compiled form, so the literal evaluator works it out each time.",
                Some(span),
            );
        } else if let Some(span) = outlines()
            .find_map(|outline| outline.tested)
            .filter(|_| !matches!(structure, Structure::Piles(Some(TableOutline::Table { .. }))))
        {
            description.add_obstacle("B cannot be derived from this condition, so it is tested on candidates, one by one. An equation, a bound or `in` would name them.", Some(span));
        }
        let may_fail = outlines().any(|outline| outline.may_fail);
        if may_fail {
            description.add_obstacle("Some division, index, `min`, `max`, pattern or large number may raise an error, so that has to be looked for. Guard it, as in `d != 0 and n mod d = 0`.", None);
        }
        match structure {
            Structure::Piles(_) | Structure::Heaps(_) if scheme.is_partizan() => {
                description.values.push(WALK.to_owned())
            }
            Structure::Piles(table) => description.on_piles(scheme, table.as_ref(), may_fail),
            Structure::Stones(is_table) => {
                description.on_stones(*is_table, outlines().find_map(|outline| outline.widest))
            }
            Structure::Heaps(code) => description.on_heaps(code),
        }
        description.values.extend(may_cycle.then(|| {
            let sequel = if scheme.is_loopy() {
                "If it finds one, all moves are stored and solved backwards from the ends."
            } else {
                "One would be an error."
            };
            format!("Nothing in the rule shows that play must end, so the walk looks out for a cycle. {sequel}")
        }));
        for (at, (flags, own)) in routes.iter().enumerate() {
            let is_same = at > 0 && in_turn(own) == in_turn(&routes[at - 1].1);
            description
                .values
                .push(format!("`solve{flags}` {}.", if is_same { "does the same".to_owned() } else { in_turn(own) }));
        }
        description
    }

    fn add_obstacle(&mut self, text: &str, span: Option<Span>) {
        self.obstacles.push((text.to_owned(), span));
    }

    fn on_piles(&mut self, scheme: &Scheme, table: Option<&TableOutline>, may_fail: bool) {
        self.values.push(match table {
            Some(TableOutline::Table { families, is_sorted }) => format!(
                "`analyze` fills a table of all sizes, because the moves are a fixed set of steps: {}.{}",
                steps(families),
                if *is_sorted { " The piles are alike, so it keeps them sorted." } else { "" }
            ),
            Some(TableOutline::TooLarge | TableOutline::NoSteps(_)) | None => WALK.to_owned(),
        });
        match (table, &scheme.module.measure) {
            (_, Some(measure)) => self.add_obstacle("With a `measure` a pile may grow, so no table of all sizes can be filled. Leave it out if nothing grows.", Some(measure.span)),
            (None, _) if scheme.module.may_return() => self.add_obstacle("Some number may grow, so no table of all sizes can be filled.", None),
            (Some(TableOutline::TooLarge), _) => self.add_obstacle("The moves are a fixed set of steps, but a table of all sizes would not fit in the memory allowed.", None),
            (Some(TableOutline::NoSteps(tie)), _) if tie.is_some() || !may_fail => self.add_obstacle(
                "A table of all sizes can be filled only if the moves are a set of steps A − B, not too large to list, with one condition on A and one on B. Here the steps depend on the position, or are too many.",
                *tie,
            ),
            _ => {}
        }
    }

    fn on_stones(&mut self, is_table: bool, widest: Option<Span>) {
        self.values.push(WALK.to_owned());
        if !is_table {
            self.add_obstacle("`solve` keeps each position whole. It splits one only if every move is a mask that asks about a few stones.", widest);
        }
    }

    fn on_heaps(&mut self, code: &HeapCode) {
        self.values.push(format!("{WALK} `solve` and `sequence` need only single heaps."));
        let general = code.in_general();
        if !general.families.is_empty() {
            self.values.push(format!(
                "They recognise these moves at every size, and need not list them: {}.",
                first_few(general.families.iter().map(family).collect(), "kinds")
            ));
        }
        self.values
            .extend(code.octal_limit().map(|_| "That is a finite octal code, so a period can be proved.".to_owned()));
        if !general.limits_heaps() {
            self.add_obstacle("No limit to the number of heaps in H shows, so every number is tried. If there is one, start the clause with it, as in `|H| <= 2 and …`.", None);
        } else if !general.covers_all() {
            self.add_obstacle("Some moves depend on more than the number of stones taken and the number of heaps left, so `sequence` lists them.", None);
        }
    }
}

const WALK: &str = "`analyze` walks from each position to its options, and keeps them in a hash table.";

/// The end of a sentence that starts with `solve`, such as "uses the nim-sequence" or "tries …; then …".
fn in_turn(routes: &[Summary]) -> String {
    let route = |route: &Summary| match *route {
        Summary::Walk { automorphisms: false } => "a walk through all positions",
        Summary::Walk { automorphisms: true } => "a walk through all positions, up to mirror images",
        Summary::DenseTable => "a table of all sizes",
        Summary::Added { piles: true } => "the xor of the values of the groups of piles that no move joins",
        Summary::Added { piles: false } => "the xor of the values of the parts",
        Summary::FlatParts { .. } => "Yamasaki's Theorem 3, if every part is flat",
        Summary::Quotient(..) => "the misère quotient of the parts",
        Summary::Sequence(_) => "the nim-sequence",
        Summary::Retrograde => "retrograde analysis",
        Summary::AddedWithCycles => "the sum of the generalised Grundy values of the parts",
        Summary::AddedValues => "the sum of the values of the parts",
        Summary::ValuesOfHeaps => "the values of the single heaps that the start can become",
        Summary::ValuesOfComponents { .. } => "the values of the groups of stones that no move joins",
        Summary::Turns { small_values: false } => "a search that stops at a winning move",
        Summary::Turns { small_values: true } => {
            "a search that stops at a winning move, and replaces small groups of stones by their values"
        }
        Summary::SparseHeaps => "the values of the heaps that the start can become, if they are few",
        Summary::Search { components: false, .. } => "a search that stops at a winning move",
        Summary::Search { canonical_forms: false, .. } => {
            "a search that splits a position into the groups of stones that no move joins"
        }
        Summary::Search { .. } => {
            "a search that splits a position into the groups of stones that no move joins, and recognises shapes that it has met"
        }
    };
    match routes {
        [only] => format!("uses {}", route(only)),
        _ => format!("tries {}", routes.iter().map(route).collect::<Vec<_>>().join("; then ")),
    }
}

/// How a clause's moves are generated, in words, or `None` if the clause has no moves.
fn generation(scheme: &Scheme, ClauseOutline { masks, tabled, cases }: &ClauseOutline) -> Option<String> {
    let mut texts: Vec<String> = cases.iter().map(|choices| case(scheme, choices)).collect();
    texts.dedup();
    let searched = match texts.len() {
        0 => None,
        1 if cases.len() == 1 => texts.pop(),
        count => {
            Some(format!("{}. In {}{}", counted(cases.len(), "case"), if count == 1 { "each, " } else { "one, " }, {
                let rest = if count > MAX_NAMED { ". And so on" } else { "" };
                texts[..count.min(MAX_NAMED)].join(". In another, ") + rest
            }))
        }
    };
    let table = (*masks > 0).then(|| {
        format!(
            "a table of {}, each a set of stones to change and the stones that must be there",
            counted(masks, "mask")
        )
    });
    let tabled =
        (*tabled > 0).then(|| format!("a table of {}, each with the new size of every pile", counted(tabled, "move")));
    [table, tabled, searched].into_iter().flatten().reduce(|table, searched| format!("{table}; and {searched}"))
}

fn case(scheme: &Scheme, choices: &[Choice]) -> String {
    let layout = Layout::of(scheme).unwrap_or_default();
    let is_stone = |choice: &&Choice| choice.part.is_some_and(|part| part < layout.stones);
    let stones = choices.iter().any(|choice| is_stone(&choice)).then(|| "B is decided stone by stone".to_owned());
    let others = choices.iter().filter(|choice| !is_stone(choice)).map(|Choice { part, source }| {
        let subject = part.map_or("a witness".to_owned(), |part| format!("the new {}", variable_name(scheme, part)));
        let verb = match source {
            Source::Equation => "follows from an equation",
            Source::Range => "runs over a range",
            Source::Members => "runs over the members of a set",
            Source::Residues => "runs over one residue",
            Source::Divisors => "runs over divisors",
            Source::Trial => "is tested value by value",
        };
        format!("{subject} {verb}")
    });
    Some(listed(others.chain(stones), "and"))
        .filter(|text| !text.is_empty())
        .unwrap_or("there is nothing to choose".to_owned())
}

fn steps(Families { cones, rays, steps }: &Families) -> String {
    let piles =
        |cone: u64| listed((0..64).filter(|pile| cone >> pile & 1 == 1).map(|pile| (pile + 1).to_string()), "and");
    let cones = cones.iter().map(|&cone| {
        if cone.is_power_of_two() {
            format!("any amount from pile {}", piles(cone))
        } else {
            format!("any amounts from piles {}", piles(cone))
        }
    });
    let step = |step: &[i64]| format!("{step:?}").replace(' ', "\u{A0}");
    let rays = rays.iter().map(|(first, stride)| {
        let first = step(first);
        let stride = step(stride);
        if first == stride {
            format!("any multiple of {first}")
        } else {
            format!("{first} plus any multiple of {stride}")
        }
    });
    let singles = (!steps.is_empty()).then(|| counted(steps.len(), "single step"));
    first_few(singles.into_iter().chain(cones).chain(rays).collect(), "families")
}

fn family(family: &Family) -> String {
    let least = *family.takes.start();
    let most = *family.takes.end();
    let takes = match most {
        _ if family.is_ray() => format!("{} or more", grouped(least)),
        _ if least == most => grouped(least),
        _ => format!("{} to {}", grouped(least), grouped(most)),
    };
    let limits = if (family.least, family.gap) == (1, 0) { "" } else { " of restricted sizes" };
    format!("take {takes} and leave {}{limits}", counted(family.heaps, "heap"))
}

/// The items joined by semicolons, with a long list cut off by "and 3 more `plural`".
fn first_few(mut items: Vec<String>, plural: &str) -> String {
    if items.len() > MAX_NAMED + 1 {
        let more = items.split_off(MAX_NAMED).len();
        items.push(format!("and {} more {plural}", grouped(more)));
    }
    if items.is_empty() { "none".to_owned() } else { items.join("; ") }
}
