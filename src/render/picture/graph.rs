//! The position graph as a picture. No information is carried by colour alone: every mark also has a shape or a word.

use super::layout::Layout;
use super::{
    Block, CENTRED, Caption, Colour, CurveCanvas, GREY, INK, MARGIN, PAPER, PLAYERS, Piece, SMALL, Stroke, Style,
    width_of,
};
use crate::analysis::{Figure, SizeLimit, Stage};
use crate::base::convert::Convert;
use crate::base::words::{counted, shorten};
use crate::eval::{Position, Scheme};
use crate::render::board::Grid;
use crate::render::sketch::Sketch;
use crate::render::text::compact;
use crate::render::{legend, values_with_outcomes};
use crate::solve::{Play, Property, Scope, Standing, Values, Vertex, Winner};
use crate::values::Player;

/// The largest graph that is still legible.
pub const READABLE: SizeLimit = SizeLimit { positions: 130, moves: 600 };

pub(super) const PLAYERS_LEGEND: &str =
    "Left's moves are solid and blue, Right's are dashed and red, and those of both are dotted.";

const LOST: Colour = [28, 62, 120];
const WITNESS: Colour = [200, 70, 0];
const MOVE: Colour = [128, 128, 128];
const CELL: f32 = 17.0;
const SQUARE: f32 = 7.0;
const LEAST_WIDTH: f32 = 560.0;

/// What the picture shows, in a sentence.
pub fn subject(scheme: &Scheme, figure: &Figure) -> String {
    let positions = counted(figure.graph.positions(), "position");
    let moves = counted(figure.graph.moves(), "move");
    let origin = shorten(&compact(scheme, &figure.origin), 60);
    let scope = if figure.scope == Scope::All && scheme.module.may_return() {
        "the whole board".to_owned()
    } else if figure.scope == Scope::All {
        format!("all that is below {origin}")
    } else {
        format!("all that is reachable from {origin}")
    };
    match figure.stage {
        Stage::Step(0) => format!("The graph of {scope}: {positions} and {moves}."),
        Stage::Step(step) => format!("Step {step} of the reduction of {scope}: {positions} and {moves}."),
        Stage::Irreducible => format!("The irreducible game of {scope}: {positions} and {moves}."),
    }
}

/// The tags above a vertex: any of "start", "pass" and "witness".
pub(super) fn tags(figure: &Figure, vertex: Vertex) -> Vec<&'static str> {
    let is_witness = figure.witness.is_some_and(|(pair, _)| pair[0] == vertex);
    let can_pass = figure.graph.options(vertex).contains(&vertex);
    [(vertex == figure.start).then_some("start"), can_pass.then_some("pass"), is_witness.then_some("witness")]
        .into_iter()
        .flatten()
        .collect()
}

pub(super) fn witness_words(breaks: Property) -> String {
    format!(
        "The thick dashed move is the smallest witness that the game is not {}.",
        if breaks == Property::Flat { "flat" } else { "projective" }
    )
}

struct Drawing<'a> {
    scheme: &'a Scheme,
    figure: &'a Figure,
    /// The grid that the stones form, if it is small. Positions are then drawn as squares, and not written out.
    grid: Option<Grid>,
    /// Whether each position of a `state` is shown as a line of signs, one for each element of X. This is done if some
    /// position is long to write, and no element ever needs two signs.
    is_sketched: bool,
}

pub fn draw<C: CurveCanvas>(caption: Caption, figure: &Figure) -> C {
    let scheme = caption.scheme;
    let positions = || figure.members.iter().map(|(position, _)| position);
    let is_plain =
        |sketch: Sketch| !sketch.marks.is_empty() && sketch.marks.iter().all(|mark| mark.chars().count() == 1);
    let is_sketched = scheme.state().is_some()
        && positions().any(|own| scheme.show_position(own).len() > 32)
        && positions().all(|own| is_plain(Sketch::new(scheme, own)));
    let grid = Grid::of(scheme.stones()).filter(|grid| grid.size().0.max(grid.size().1) <= 12);
    let drawing = Drawing { scheme, figure, grid, is_sketched };
    let widths: Vec<f32> = figure.graph.vertices().map(|vertex| drawing.width(vertex)).collect();
    let layout = Layout::new(&figure.graph, figure.start, widths.clone());
    let height = drawing.height();
    let width = (layout.width + 2.0 * MARGIN + 8.0).max(LEAST_WIDTH);
    let (heading, description) = Block::heading::<C>(caption, &subject(scheme, figure), width - 2.0 * MARGIN);
    let gap = (layout.width / 14.0).clamp(38.0, 130.0);
    let top = MARGIN + heading.height() + 26.0;
    let bottom = top + layout.rows() as f32 * (height + gap) - gap + 22.0;
    let legend = drawing.legend(width - 2.0 * MARGIN);
    let mut canvas = C::new([width, bottom + legend.height() + MARGIN], &description);
    heading.draw(&mut canvas, MARGIN);
    legend.draw(&mut canvas, bottom);
    let place = |point: usize| {
        [(width - layout.width) / 2.0 + layout.x[point], top + layout.row[point] as f32 * (height + gap)]
    };
    // The moves at one side of a box are spread along it, in the order of where they go.
    let port = |vertex: usize, next: usize, ends: &dyn Fn(&Vec<usize>) -> [usize; 2]| {
        let others = layout.routes.iter().map(ends).filter(|pair| pair[0] == vertex).map(|pair| layout.x[pair[1]]);
        let count = others.clone().count() as f32;
        let before = others.filter(|&x| x < layout.x[next]).count() as f32;
        place(vertex)[0] + ((before + 0.5) / count - 0.5) * (widths[vertex] - 10.0).min(10.0 * count)
    };
    let is_witness = |route: &Vec<usize>| {
        figure.witness.is_some_and(|(pair, _)| pair.map(|end| end as usize) == [route[0], route[route.len() - 1]])
    };
    let mut routes: Vec<(&Vec<usize>, bool)> = layout.routes.iter().zip(layout.leads_up.iter().copied()).collect();
    routes.sort_by_key(|(route, _)| is_witness(route));
    for (route, leads_up) in routes {
        let mut points: Vec<_> = route.iter().map(|&point| place(point)).collect();
        let last = route.len() - 1;
        points[0][0] = port(route[0], route[1], &|route| [route[0], route[1]]);
        points[last][0] = port(route[last], route[last - 1], &|route| [route[route.len() - 1], route[route.len() - 2]]);
        let [from, to] = if leads_up { [route[last], route[0]] } else { [route[0], route[last]] }.map(Convert::narrow);
        let stroke = |colour, width, dashes| Stroke { colour, width, dashes };
        let (stroke, head) = match figure.player(from, to) {
            Some(Player::Left) => (stroke(PLAYERS[0], 1.5, None), 7.0),
            Some(Player::Right) => (stroke(PLAYERS[1], 1.5, Some([6.0, 3.0])), 7.0),
            None if figure.of_players.is_some() => (stroke(GREY, 1.5, Some([1.5, 2.5])), 7.0),
            None if is_witness(route) => (stroke(WITNESS, 3.0, Some([8.0, 4.0])), 10.0),
            None => (stroke(MOVE, 1.0, None), 6.0),
        };
        arrow(&mut canvas, &points, height, stroke, head, leads_up);
    }
    for vertex in figure.graph.vertices() {
        let title = shorten(&scheme.show_position(&figure.members[vertex as usize].0), 1000);
        canvas.group(&title, |canvas| drawing.vertex(canvas, vertex, place(vertex as usize)));
    }
    canvas
}

/// Draws a move through `points`, which lie at the tops of rows that are `height` high. `head` is the arrowhead's size.
fn arrow(canvas: &mut impl CurveCanvas, points: &[[f32; 2]], height: f32, stroke: Stroke, head: f32, leads_up: bool) {
    let [room_above, room_below] = if leads_up { [head + 1.0, 0.0] } else { [0.0, head + 3.0] };
    let mut pieces = Vec::new();
    for (at, pair) in points.windows(2).enumerate() {
        let [from, top] = pair[0];
        let [to, bottom] = pair[1];
        let is_last = at + 2 == points.len();
        let top = top + height + if at == 0 { room_above } else { 0.0 };
        let bottom = if is_last { bottom - room_below } else { bottom };
        let first = top + 0.35 * (bottom - top);
        let second = bottom - 0.35 * (bottom - top);
        pieces.push(Piece::Cubic([[from, first], [to, second], [to, bottom]]));
        pieces.extend((!is_last).then_some(Piece::Down(height)));
    }
    let ([x, y], length) =
        if leads_up { ([points[0][0], points[0][1] + height + 4.0], head) } else { (points[points.len() - 1], -head) };
    canvas.curve([points[0][0], points[0][1] + height + room_above], &pieces, stroke);
    canvas.head([x, y - 3.0], length, stroke.colour);
}

impl Drawing<'_> {
    fn label(&self, vertex: Vertex) -> String {
        let position = &self.figure.members[vertex as usize].0;
        let Some(Sketch { marks, other_parts, .. }) = self.sketch(position) else {
            return shorten(&compact(self.scheme, position), 48);
        };
        let cells = Grid::of(self.scheme.vertices()).map(|grid| grid.cells).unwrap_or_default();
        let starts_row = |at: usize| at > 0 && at < cells.len() && cells[at].0 != cells[at - 1].0;
        let picture: String =
            marks.iter().enumerate().flat_map(|(at, mark)| [if starts_row(at) { " | " } else { "" }, mark]).collect();
        shorten(&[picture].into_iter().chain(other_parts).collect::<Vec<_>>().join(", "), 64)
    }

    fn sketch(&self, position: &Position) -> Option<Sketch> {
        self.is_sketched.then(|| Sketch::new(self.scheme, position))
    }

    fn is_merged(&self) -> bool {
        self.figure.members.iter().any(|member| member.1 > 1)
    }

    /// The height of the part of a box that shows the position.
    fn face_height(&self) -> f32 {
        self.grid.as_ref().map_or(20.0, |grid| grid.size().0 as f32 * SQUARE + 9.0)
    }

    fn height(&self) -> f32 {
        self.face_height() + CELL + if self.is_merged() { 13.0 } else { 0.0 }
    }

    fn width(&self, vertex: Vertex) -> f32 {
        let face = self
            .grid
            .as_ref()
            .map_or_else(|| width_of(&self.label(vertex), SMALL.size), |grid| grid.size().1 as f32 * SQUARE);
        let cells = cells(&self.figure.values[vertex as usize]).map(|(text, _)| 2.0 * width_of(&text, 11.0) + 4.0);
        let lines = [face, cells[0], cells[1], width_of(&self.count(vertex), 10.0)];
        lines.into_iter().fold(0.0, f32::max).ceil() + 12.0
    }

    fn count(&self, vertex: Vertex) -> String {
        let others = self.figure.members[vertex as usize].1 - 1;
        if others == 0 { String::new() } else { format!("+ {}", counted(others, "other")) }
    }

    /// Draws the box of a vertex, with the middle of its top edge at the given place.
    fn vertex(&self, canvas: &mut impl CurveCanvas, vertex: Vertex, [middle, top]: [f32; 2]) {
        let position = &self.figure.members[vertex as usize].0;
        let values = &self.figure.values[vertex as usize];
        let width = self.width(vertex);
        let height = self.height();
        let left = middle - width / 2.0;
        let mut outline = |gap: f32| canvas.outline([left - gap, top - gap, width + 2.0 * gap, height + 2.0 * gap]);
        [3.5, 0.5].into_iter().skip(usize::from(!values.values().is_some_and(Values::in_core))).for_each(&mut outline);
        match &self.grid {
            None => canvas.text([middle, top + 14.0], &self.label(vertex), CENTRED),
            Some(grid) => grid.cells.iter().zip(0..).for_each(|(&(row, column), stone)| {
                let [x, y] = [
                    middle + (column as f32 - grid.size().1 as f32 / 2.0) * SQUARE + 0.5,
                    top + 5.0 + row as f32 * SQUARE,
                ];
                canvas.fill(
                    [x, y, SQUARE - 1.0, SQUARE - 1.0],
                    if position.stones().contains(&stone) { INK } else { [222; 3] },
                );
            }),
        }
        if self.is_merged() {
            canvas.text(
                [middle, top + self.face_height() + 8.0],
                &self.count(vertex),
                Style { size: 10.0, colour: GREY, ..CENTRED },
            );
        }
        for ((text, is_lost), side) in cells(values).into_iter().zip([0.0, 1.0]) {
            let x = left + side * (width / 2.0 + 0.5);
            let y = top + height - CELL;
            canvas.fill([x, y, width / 2.0 - 0.5, CELL], if is_lost { LOST } else { [234; 3] });
            canvas.text(
                [x + width / 4.0, y + 12.5],
                &text,
                Style { size: 11.0, colour: if is_lost { PAPER } else { INK }, ..CENTRED },
            );
        }
        let tags = tags(self.figure, vertex).join(", ");
        if !tags.is_empty() {
            let wide = width_of(&tags, 11.0) + 8.0;
            let colour = if tags.ends_with("witness") { WITNESS } else { INK };
            canvas.fill([middle - wide / 2.0, top - 15.0, wide, 15.0], colour);
            canvas.text([middle, top - 4.0], &tags, Style { size: 11.0, colour: PAPER, ..CENTRED });
        }
    }

    fn legend(&self, width: f32) -> Block {
        let first = &self.figure.values[0];
        let is_finite = first.values().is_some();
        let is_partizan = first.partizan().is_some();
        let lines = [
            is_partizan.then(|| PLAYERS_LEGEND.to_owned()),
            is_partizan.then(|| "The left cell is for normal play, and the right one for misère play.".to_owned()),
            is_finite.then(|| "Moves lead down. The left cell has the Grundy value, the right the misère one.".to_owned()),
            is_finite.then(|| "In a dark cell (P) the player to move loses. A double border marks the core.".to_owned()),
            (!is_finite && !is_partizan).then(|| "The left cell has the Grundy value, the right who wins misère play. In a dark cell (P) the player to move loses.".to_owned()),
            legend(first),
            self.sketch(&self.figure.origin).map(|sketch| format!("A box shows the elements of X in order: {}.", sketch.legend.join(", "))),
            self.is_merged().then(|| "A box stands for a class of positions, and shows the smallest.".to_owned()),
            self.figure.witness.map(|(_, breaks)| witness_words(breaks)),
        ];
        let mut block = Block::default();
        lines.into_iter().flatten().for_each(|line| block.add(&line, Style { colour: GREY, ..SMALL }, width));
        block
    }
}

/// For normal and for misère play: the value with the outcome, and whether that is P.
pub(super) fn cells(standing: &Standing) -> [(String, bool); 2] {
    let [normal, misere] = values_with_outcomes(standing);
    [(normal, Play::Normal), (misere, Play::Misere)]
        .map(|(text, play)| (text, standing.winner(play) == Winner::Previous))
}
