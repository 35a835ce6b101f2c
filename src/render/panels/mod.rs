//! Describes a game to the interactive board, which the report and the playground draw in JavaScript.
//!
//! The board is a list of *panels*. A panel shows a list of piles, the heaps, a set of cells, or one value to be typed.
//! A sum has panels for each summand, and a `state` has one for each part, except that parts made of elements of X
//! share a panel as its *layers*. A position is sent as one string for each panel, its *contents*, and can be read back
//! from them.
//!
//! The script in `render/page/board` draws the panels, and `types.js` there describes their JSON.

mod moves;
mod shape;
mod stress;

use serde::Serialize;

use super::sketch::lies_on_x;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::eval::{Board, Bound, Position, Scheme, State, Value};
use crate::input::read_move;
use crate::solve::Game;
use shape::Shape;

pub use moves::{Label, Labeller};

/// The most layers in a panel. A cell's content is one digit in base 32, with a bit for each layer.
const MAX_LAYERS: usize = 5;
/// A part that holds one element of a set is drawn as cells only if the set is at most this large. Otherwise it is
/// typed.
const MAX_ELEMENTS: u128 = 400;

#[derive(Serialize)]
pub struct Panels(Vec<Panel>);

#[derive(Serialize)]
struct Panel {
    title: String,
    #[serde(flatten)]
    kind: Kind,
    /// On a sum, the path to the panel's summand, outermost first.
    #[serde(skip)]
    summands: Vec<usize>,
    /// On a `state`, the indices of the parts that the panel shows.
    #[serde(skip)]
    parts: Vec<usize>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Kind {
    Piles {
        names: Vec<String>,
        limits: Vec<String>,
        grows: bool,
    },
    Heaps {
        has_tuples: bool,
    },
    Cells {
        names: Vec<String>,
        layers: Vec<Layer>,
        shape: Shape,
        /// The element in each cell, in ascending order.
        #[serde(skip)]
        elements: Vec<Value>,
    },
    Value {
        name: String,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    name: String,
    is_single: bool,
}

impl Panels {
    pub fn new(game: &Game, start: &Position, budget: &Budget) -> Result<Panels> {
        let scheme = &game.scheme;
        let panel = |kind, parts| Panel { title: String::new(), kind, summands: Vec::new(), parts };
        let only = |kind| vec![panel(kind, Vec::new())];
        Ok(Panels(match scheme.board() {
            Board::Piles(own) => only(piles(scheme, &own.limits, |at| scheme.size_name(at))),
            Board::Heaps(own) => only(Kind::Heaps { has_tuples: own.tuples.is_some() }),
            Board::Stones(own) => {
                let layer = Layer { name: String::new(), is_single: false };
                only(cells(scheme, own.names.clone(), vec![layer], Shape::of_x(game, start, budget)?))
            }
            Board::State(state) => {
                of_state(game, state, start, budget)?.into_iter().map(|(kind, parts)| panel(kind, parts)).collect()
            }
            Board::Sum(sum) => {
                let mut all = Vec::new();
                for (at, part) in start.summands().iter().enumerate() {
                    let Panels(mut own) = with_stack(|| Panels::new(&game.summand(at), part, budget))?;
                    own.iter_mut().for_each(|panel| panel.summands.insert(0, at));
                    if let Some(first) = own.first_mut() {
                        first.title = format!("summand {}, {} {}", at + 1, sum.games[at].show_call(), first.title);
                    }
                    all.extend(own);
                }
                all
            }
        }))
    }

    /// A position as one string for each panel.
    pub fn contents(&self, scheme: &Scheme, position: &Position) -> Vec<String> {
        self.0.iter().map(|panel| panel.content(scheme, position)).collect()
    }

    /// The position that has these contents, or an error if it does not fit the board. The content of a panel with
    /// several layers must be the same as in `from`.
    pub fn read(&self, scheme: &Scheme, from: &Position, contents: &[String], budget: &Budget) -> Result<Position> {
        let mut position = from.clone();
        for (panel, content) in
            self.0.iter().zip(contents).filter(|(panel, content)| panel.content(scheme, from) != **content)
        {
            let (game, _) = panel.own_game(scheme, from);
            let own = panel.summands.iter().fold(&mut position, |sum, &at| &mut sum.summands_mut()[at]);
            *own = read_move(game, own, &panel.text(game, content), budget)?;
        }
        Ok(position)
    }

    /// The contents that a player can ask for with one or two clicks, legal or not. Large panels give only some, or
    /// none.
    pub fn likely_attempts(&self, contents: &[String]) -> Vec<Vec<String>> {
        let each = self.0.iter().zip(contents).enumerate().flat_map(|(at, (panel, content))| {
            panel
                .likely_attempts(content)
                .into_iter()
                .map(move |own| [&contents[..at], &[own], &contents[at + 1..]].concat())
        });
        each.collect()
    }
}

impl Panel {
    /// The game that the panel shows, which on a sum is a summand, with that game's part of `position`.
    fn own_game<'a>(&self, scheme: &'a Scheme, position: &'a Position) -> (&'a Scheme, &'a Position) {
        self.summands.iter().fold((scheme, position), |(sum, own), &at| (&sum.summands()[at], &own.summands()[at]))
    }

    fn content(&self, scheme: &Scheme, position: &Position) -> String {
        let (game, own) = self.own_game(scheme, position);
        let whole = game.spell(own);
        let values: Vec<&Value> = if self.parts.is_empty() {
            vec![&whole]
        } else {
            self.parts.iter().map(|&part| whole.part(part)).collect()
        };
        let joined = |separator| {
            values[0].elements().map(|item| game.show(&item, usize::MAX)).collect::<Vec<_>>().join(separator)
        };
        match &self.kind {
            Kind::Piles { .. } if matches!(values[0], Value::List(_)) => joined(","),
            Kind::Piles { .. } | Kind::Value { .. } => game.show(values[0], usize::MAX),
            Kind::Heaps { .. } => joined(";"),
            Kind::Cells { layers, elements, .. } => {
                let mut digits = vec![0; elements.len()];
                for (bit, (layer, value)) in layers.iter().zip(values).enumerate() {
                    let held: Vec<Value> =
                        if layer.is_single { vec![value.clone()] } else { value.elements().collect() };
                    held.iter()
                        .filter_map(|element| elements.binary_search(element).ok())
                        .for_each(|at| digits[at] |= 1 << bit);
                }
                digits.into_iter().filter_map(|digit| char::from_digit(digit, 32)).collect()
            }
        }
    }

    /// A content as a player would type it.
    fn text(&self, game: &Scheme, content: &str) -> String {
        let part = game.state().zip(self.parts.first()).map(|(state, &part)| (&state.names[part], &state.bounds[part]));
        let value = match &self.kind {
            Kind::Value { .. } => content.to_owned(),
            Kind::Piles { .. } if matches!(part, Some((_, Bound::Number(_)))) => content.to_owned(),
            Kind::Piles { .. } | Kind::Heaps { .. } => format!("[{}]", content.replace(';', ",")),
            Kind::Cells { layers, elements, .. } => {
                let held = elements.iter().zip(content.chars()).filter(|(_, digit)| *digit != '0');
                let held = held.map(|(element, _)| game.show(element, usize::MAX)).collect::<Vec<_>>().join(", ");
                if layers[0].is_single { held } else { format!("{{{held}}}") }
            }
        };
        part.map_or_else(|| value.clone(), |(name, _)| format!("{name} = {value}"))
    }

    fn likely_attempts(&self, content: &str) -> Vec<String> {
        match &self.kind {
            Kind::Piles { .. } => {
                let sizes: Vec<&str> = content.split(',').collect();
                let smaller = |at: usize| {
                    (0..sizes[at].parse().unwrap_or(0u64)).rev().take(60).map(move |size| (at, size.to_string()))
                };
                (0..sizes.len())
                    .flat_map(smaller)
                    .map(|(at, size)| [&sizes[..at], &[&size], &sizes[at + 1..]].concat().join(","))
                    .collect()
            }
            Kind::Heaps { has_tuples: false } => {
                let heaps: Vec<u64> = content.split(';').filter_map(|heap| heap.parse().ok()).collect();
                let left = |heap: u64| (0..heap).flat_map(move |a| (0..=a.min(heap - a)).map(move |b| [a, b]));
                let each = heaps
                    .iter()
                    .enumerate()
                    .filter(|(_, heap)| **heap <= 20)
                    .flat_map(|(at, &heap)| left(heap).map(move |own| (at, own)));
                each.map(|(at, own)| {
                    let mut all = [&heaps[..at], &own, &heaps[at + 1..]].concat();
                    all.sort_unstable();
                    all.iter().rev().filter(|&&heap| heap > 0).map(u64::to_string).collect::<Vec<_>>().join(";")
                })
                .collect()
            }
            Kind::Cells { layers, .. }
                if matches!(layers[..], [Layer { is_single: false, .. }]) && content.len() <= 40 =>
            {
                let flipped = |pair: [usize; 2]| {
                    content
                        .chars()
                        .enumerate()
                        .map(|(at, digit)| if pair.contains(&at) == (digit == '0') { '1' } else { '0' })
                        .collect()
                };
                (0..content.len())
                    .flat_map(|first| (first..content.len()).map(move |second| [first, second]))
                    .map(flipped)
                    .collect()
            }
            Kind::Heaps { .. } | Kind::Cells { .. } | Kind::Value { .. } => Vec::new(),
        }
    }
}

/// The panels of a `state`, each with the parts that it shows.
fn of_state(game: &Game, state: &State, start: &Position, budget: &Budget) -> Result<Vec<(Kind, Vec<usize>)>> {
    let scheme = &game.scheme;
    let layer =
        |&part: &usize| Layer { name: state.names[part].clone(), is_single: scheme.module.parts[part].is_element };
    let on_x: Vec<usize> =
        (0..state.bounds.len()).filter(|&part| lies_on_x(scheme, part, &state.bounds[part])).take(MAX_LAYERS).collect();
    let mut found = Vec::new();
    for (part, (name, bound)) in state.names.iter().zip(&state.bounds).enumerate() {
        let apart = |elements: Vec<Value>| {
            let shape = Shape::of_elements(&elements);
            cells(scheme, elements, vec![layer(&part)], shape)
        };
        let kind = match bound {
            _ if on_x.first() == Some(&part) => {
                let shape = Shape::of_x(game, start, budget)?;
                found.push((
                    cells(scheme, state.vertices.clone(), on_x.iter().map(layer).collect(), shape),
                    on_x.clone(),
                ));
                continue;
            }
            _ if on_x.contains(&part) => continue,
            Bound::Number(limit) => piles(scheme, &[*limit], |_| name.clone()),
            Bound::List(limits) => piles(scheme, limits, |at| format!("{name}[{}]", at + 1)),
            Bound::Subset(all) => apart(all.clone()),
            Bound::Element(set) if set.len() <= MAX_ELEMENTS => apart(set.iter().collect()),
            Bound::Element(_) => Kind::Value { name: name.clone() },
        };
        found.push((kind, vec![part]));
    }
    Ok(found)
}

fn piles(scheme: &Scheme, limits: &[i64], name: impl Fn(usize) -> String) -> Kind {
    Kind::Piles {
        names: (0..limits.len()).map(name).collect(),
        limits: limits.iter().map(i64::to_string).collect(),
        grows: scheme.module.may_grow(),
    }
}

fn cells(scheme: &Scheme, elements: Vec<Value>, layers: Vec<Layer>, shape: Shape) -> Kind {
    Kind::Cells { names: elements.iter().map(|element| scheme.show(element, 30)).collect(), layers, shape, elements }
}
