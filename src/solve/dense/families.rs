//! Sorts a set of steps into cones and rays, whose options a line of the table can summarise, and the single steps that
//! are left over. A *step* is the amount that a move takes from each pile.

use std::collections::BTreeMap;

use crate::base::tuning::{Method, Tuning};
use crate::eval::ops::gcd;
use crate::plan::{Step, StepNumber, decode, encode};

/// A family smaller than this costs more than its steps.
const MIN_MEMBERS: u64 = 6;
/// The longest period tried for a ray such as "any odd number".
const MAX_PERIOD: i64 = 12;

/// A set of steps, partitioned into cones, rays and single steps.
#[derive(Default)]
pub struct Families {
    /// Each cone is a set of piles, as bits. Its steps take any positive amount from every one of those piles.
    pub cones: Vec<u64>,
    /// Each ray is a first step and a stride. Its steps are the first step plus any multiple of the stride.
    pub rays: Vec<(Step, Step)>,
    pub steps: Vec<Step>,
}

impl Families {
    /// Every cone, ray and step that occurs in any of `all`, once.
    pub fn union(all: impl Iterator<Item = Families>) -> Families {
        fn each_once<T: Ord>(items: &mut Vec<T>) {
            items.sort_unstable();
            items.dedup();
        }
        let mut union = Families::default();
        for Families { cones, rays, steps } in all {
            union.cones.extend(cones);
            union.rays.extend(rays);
            union.steps.extend(steps);
        }
        each_once(&mut union.cones);
        each_once(&mut union.rays);
        each_once(&mut union.steps);
        union
    }

    /// Partitions the steps with these `codes`, which ascend, in the box below `start`.
    pub fn of(codes: &[StepNumber], start: &[i64], tuning: Tuning) -> Families {
        let least = if tuning.eager { 2 } else { MIN_MEMBERS };
        let support = |code: StepNumber| {
            decode(code, start).iter().zip(0..).fold(0, |piles, (&amount, pile)| piles | u64::from(amount > 0) << pile)
        };
        let mut counts = BTreeMap::<u64, u64>::new();
        codes.iter().for_each(|&code| *counts.entry(support(code)).or_default() += 1);
        counts.retain(|&piles, &mut count| {
            let whole: u64 = start
                .iter()
                .zip(0..)
                .filter(|(_, pile)| piles >> pile & 1 == 1)
                .map(|(&size, _)| size as u64)
                .product();
            count == whole
                && count >= least
                && tuning.allows(if piles.is_power_of_two() { Method::Rays } else { Method::Cones })
        });
        let mut families = Families { cones: counts.keys().copied().collect(), ..Families::default() };
        let mut taken: Vec<bool> = codes.iter().map(|&code| counts.contains_key(&support(code))).collect();
        for (at, &code) in codes.iter().enumerate() {
            if taken[at] {
                continue;
            }
            let first = decode(code, start);
            let ray = strides(&first).filter(|_| tuning.allows(Method::Rays)).find_map(|stride| {
                let room = (0..start.len())
                    .filter(|&pile| stride[pile] > 0)
                    .map(|pile| (start[pile] - first[pile]) / stride[pile])
                    .min()?;
                let jump = Some(&stride)
                    .filter(|_| room as u64 + 1 >= least)
                    .map(|stride| encode(stride.iter().copied(), start))?;
                // Test from the far end, where a member is most likely to be missing.
                let members = (0..=room as StepNumber)
                    .rev()
                    .map(|times| codes.binary_search(&(code + times * jump)).ok().filter(|&at| !taken[at]));
                Some((members.collect::<Option<Vec<usize>>>()?, stride))
            });
            match ray {
                Some((members, stride)) => {
                    members.into_iter().for_each(|member| taken[member] = true);
                    families.rays.push((first, stride));
                }
                None => families.steps.push(first),
            }
        }
        families
    }
}

/// The strides worth trying from a first step: in that step's own direction, and along each pile.
fn strides(first: &Step) -> impl Iterator<Item = Step> {
    let length = first.iter().fold(0, |length, &amount| gcd(length, amount as u64)) as i64;
    let along =
        (1..=MAX_PERIOD).chain([length]).map(move |times| first.iter().map(|amount| amount / length * times).collect());
    along.chain((0..first.len()).map(|pile| (0..first.len()).map(|other| i64::from(other == pile)).collect()))
}
