//! Thermographs: the stops of a game as each move is taxed by more and more.

use super::store::{Node, Store};
use super::{Dyadic, Id, Player};

/// A temperature, and a value at it.
pub type Point = (Dyadic, Dyadic);

/// The part of a game's thermograph from temperature 0 upward.
#[derive(Clone, Debug, PartialEq)]
pub struct Thermograph {
    /// The corners of Left's wall, and of the mirror image of Right's wall. So each wall has slope 0 or −1 from one
    /// corner to the next, and is constant after the last.
    walls: [Vec<Point>; 2],
    /// The least tax at which the two walls meet.
    pub temperature: Dyadic,
    /// The value at which the two walls meet.
    pub mean: Dyadic,
}

impl Thermograph {
    /// The corners of a wall, from temperature 0 to the foot of the mast.
    pub fn wall(&self, player: Player) -> Vec<Point> {
        let mirrored =
            |(tax, value): &Point| (tax.clone(), if player == Player::Left { value.clone() } else { -value });
        self.walls[player as usize].iter().map(mirrored).collect()
    }

    /// The thermograph of a number, or of a number plus an infinitesimal: a vertical line.
    fn mast(mean: &Dyadic) -> Thermograph {
        let walls = [mean.clone(), -mean].map(|value| vec![(Dyadic::ZERO, value)]);
        Thermograph { walls, temperature: Dyadic::ZERO, mean: mean.clone() }
    }

    /// The thermograph of a game that is not a number, from the thermographs of Left's options and Right's.
    fn of_options(options: [Vec<&Thermograph>; 2]) -> Thermograph {
        let all = || options.iter().flatten();
        // Past this tax every wall is level, and the scaffolds have met.
        let far = all().map(|it| &it.temperature + &it.mean.abs()).max().expect("it has options");
        let far = &(&far + &far) + &Dyadic::ONE;
        let scaffolds = [0, 1].map(|player| {
            let each = options[player].iter().map(|option| taxed(&option.walls[1 - player], &far));
            each.reduce(|best, next| upper_envelope(&best, &next)).expect("both players have options")
        });
        let gap = |tax: &Dyadic| &value_at(&scaffolds[0], tax) + &value_at(&scaffolds[1], tax);
        let taxes = corners(&scaffolds[0], &scaffolds[1]);
        let met = taxes.iter().position(|tax| gap(tax) <= Dyadic::ZERO).expect("the scaffolds meet");
        let temperature = met.checked_sub(1).map_or(Dyadic::ZERO, |before| {
            let open = gap(&taxes[before]);
            let is_one_level = &open - &gap(&taxes[met]) == &taxes[met] - &taxes[before];
            &taxes[before] + &if is_one_level { open } else { open.half() }
        });
        let mean = value_at(&scaffolds[0], &temperature);
        let walls = scaffolds.map(|mut wall| {
            let foot = (temperature.clone(), value_at(&wall, &temperature));
            wall.retain(|(tax, _)| *tax < temperature);
            wall.push(foot);
            wall
        });
        Thermograph { walls, temperature, mean }
    }
}

impl Store {
    pub fn thermograph(&self, root: Id) -> &Thermograph {
        let known = |id: Id| -> &Thermograph {
            let node = self.node(id);
            node.thermograph.get_or_init(|| Thermograph::mast(&node.stops[0]).into())
        };
        let finish = |node: &Node| {
            let options = Player::BOTH.map(|player| self.options(node, player).iter().map(|&it| known(it)).collect());
            node.thermograph.get_or_init(|| Thermograph::of_options(options).into());
            Ok::<(), std::convert::Infallible>(())
        };
        let Ok(()) = self.upward(root, |node| node.simple.is_some() || node.thermograph.get().is_some(), finish);
        known(root)
    }
}

/// What a player gets, for each tax up to `far`, by paying the tax and moving to a game in which the opponent has this
/// wall.
fn taxed(wall: &[Point], far: &Dyadic) -> Vec<Point> {
    let end = (far.clone(), value_at(wall, far));
    without_straight_corners(wall.iter().chain([&end]).map(|(tax, value)| (tax.clone(), &-value - tax)))
}

fn value_at(line: &[Point], tax: &Dyadic) -> Dyadic {
    let after = line.partition_point(|(own, _)| own <= tax);
    let (from, value) = &line[after - 1];
    if line.get(after).is_some_and(|(_, next)| next != value) { value - &(tax - from) } else { value.clone() }
}

/// The taxes at which either line has a corner, ascending.
fn corners(first: &[Point], second: &[Point]) -> Vec<Dyadic> {
    let mut taxes: Vec<Dyadic> = first.iter().chain(second).map(|(tax, _)| tax.clone()).collect();
    taxes.sort();
    taxes.dedup();
    taxes
}

/// The pointwise maximum of two lines.
fn upper_envelope(first: &[Point], second: &[Point]) -> Vec<Point> {
    let lead = |tax: &Dyadic| &value_at(first, tax) - &value_at(second, tax);
    let mut taxes = corners(first, second);
    // Where the lines cross, one is level and the other falls with slope 1.
    let crossing = |pair: &[Dyadic]| {
        let before = lead(&pair[0]);
        let signs = [&before, &lead(&pair[1])].map(|lead| lead.cmp(&Dyadic::ZERO));
        (signs[0].is_ne() && signs[0] == signs[1].reverse()).then(|| &pair[0] + &before.abs())
    };
    taxes.extend(taxes.windows(2).filter_map(crossing).collect::<Vec<_>>());
    taxes.sort();
    without_straight_corners(taxes.iter().map(|tax| (tax.clone(), value_at(first, tax).max(value_at(second, tax)))))
}

/// The line through some points, without the points at which its slope does not change.
fn without_straight_corners(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut line: Vec<Point> = Vec::new();
    for point in points {
        if matches!(&line[..], [.., before, last] if (before.1 == last.1) == (last.1 == point.1)) {
            line.pop();
        }
        line.push(point);
    }
    line
}
