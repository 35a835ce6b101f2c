//! The thermograph of a value. By custom the values grow to the left, so that Left's wall is on the left.

use super::{Block, CENTRED, Canvas, Caption, GREY, INK, MARGIN, PLAYERS, SMALL, Style, width_of};
use crate::base::words::shorten;
use crate::values::{Canonical, Dyadic, Player};

const WIDTH: f32 = 560.0;
/// The greatest width and height of the walls.
const ROOM: [f32; 2] = [340.0, 240.0];
/// The length of the mast above the walls.
const MAST: f32 = 60.0;
/// The distance from the left edge to the temperature axis.
const AXIS: f32 = 80.0;

pub fn thermograph<C: Canvas>(caption: Caption, value: &Canonical) -> C {
    let graph = value.thermograph();
    let subject = format!(
        "The thermograph of the start, whose value is {}. Its mean is {}, and its temperature {}.",
        value.shortened(120),
        label(value.mean()),
        label(&value.temperature())
    );
    let (heading, description) = Block::heading::<C>(caption, &subject, WIDTH - 2.0 * MARGIN);
    let mut legend = Block::default();
    let meaning = "If each move is taxed by the temperature, the walls show what Left gets by starting, and what Right gets. Where they meet, nobody wants to move, and the mast shows the mean.";
    legend.add(meaning, Style { colour: GREY, ..SMALL }, WIDTH - 2.0 * MARGIN);
    let [high, low] = value.stops();
    let spans = [&(high - low), &graph.temperature].map(Dyadic::to_f64);
    let scale = (f64::from(ROOM[0]) / spans[0]).min(f64::from(ROOM[1]) / spans[1]).min(1e30);
    let length = |number: &Dyadic| (number.to_f64() * scale) as f32;
    let top = MARGIN + heading.height() + 32.0;
    let ground = top + MAST + length(&graph.temperature);
    let left = (AXIS + WIDTH - MARGIN - length(&(high - low))) / 2.0;
    let place = |(tax, own): &(Dyadic, Dyadic)| [left + length(&(high - own)), ground - length(tax)];
    let mut canvas = C::new([WIDTH, ground + 56.0 + legend.height() + MARGIN], &description);
    heading.draw(&mut canvas, MARGIN);
    legend.draw(&mut canvas, ground + 56.0);
    canvas.line([[AXIS, top], [AXIS, ground]], 1.0, GREY);
    canvas.line([[AXIS, ground], [WIDTH - MARGIN, ground]], 1.0, GREY);
    canvas.text([MARGIN, top - 10.0], "↑ temperature", Style { size: 13.0, ..SMALL });
    canvas.text([AXIS, ground + 39.0], "← value", Style { size: 13.0, ..SMALL });
    let walls = Player::BOTH.map(|player| graph.wall(player));
    let foot = (graph.temperature.clone(), graph.mean.clone());
    // A corner gets a tick unless an earlier tick is too near. The foot of the mast and the two stops go first.
    let mut ticked: [Vec<(f32, f32)>; 2] = Default::default();
    for corner in [&foot, &walls[0][0], &walls[1][0]].into_iter().chain(walls.iter().flatten()) {
        let [x, y] = place(corner);
        let mut is_free = |axis: usize, at: f32, size: f32| {
            let is_free = ticked[axis].iter().all(|(other, room)| (other - at).abs() > (room + size) / 2.0);
            ticked[axis].extend(is_free.then_some((at, size)));
            is_free
        };
        if is_free(0, x, width_of(&label(&corner.1), SMALL.size) + 8.0) {
            canvas.line([[x, ground], [x, ground + 5.0]], 1.0, GREY);
            canvas.text([x, ground + 19.0], &label(&corner.1), CENTRED);
        }
        if is_free(1, y, 14.0) {
            canvas.line([[AXIS - 5.0, y], [AXIS, y]], 1.0, GREY);
            canvas.text([AXIS - 9.0, y + 4.0], &label(&corner.0), Style { anchor: 1.0, ..SMALL });
        }
    }
    for (player, wall) in Player::BOTH.into_iter().zip(&walls).filter(|(_, wall)| wall.len() > 1) {
        let colour = PLAYERS[player as usize];
        wall.windows(2).for_each(|pair| canvas.line([place(&pair[0]), place(&pair[1])], 2.5, colour));
        let (shift, anchor) = if player == Player::Left { (-6.0, 1.0) } else { (6.0, 0.0) };
        canvas.text([place(&wall[0])[0] + shift, ground - 10.0], player.name(), Style { colour, anchor, ..SMALL });
    }
    canvas.line([place(&foot), [place(&foot)[0], top]], 2.5, INK);
    canvas
}

fn label(number: &Dyadic) -> String {
    shorten(&number.to_string(), 12)
}
