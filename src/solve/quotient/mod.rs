//! Computes the misère quotient of a growing list of games (Plambeck and Siegel).
//!
//! The quotient is a finite commutative monoid with an element for each game, and a subset called the *P-portion*. A
//! sum of the games is lost in misère play exactly if the product of their elements is in the P-portion. Games are
//! added one at a time, each with options that are sums of earlier games. Most can take an element that is already
//! there, which `verifier` checks. For any other game, `outcomes` works out the outcomes of all sums anew, and a larger
//! monoid follows. So at every moment the quotient is verified for all sums of its games.
//!
//! That computation is shortened by *stand-ins*: a game that is no generator is replaced by a sum of generators that
//! had the same element in the old quotient, unless the verifier then refuses the game.

mod flatness;
mod heaps;
mod monoid;
mod outcomes;
mod presentation;
mod resuming;
mod sets;
mod verifier;

use smallvec::SmallVec;

use super::{Engine, Ledger};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::base::tuning::Method;
use crate::base::words::counted;
use outcomes::Outcomes;

pub use flatness::Flatness;
pub use heaps::HeapGames;
pub use monoid::{Element, IDENTITY, Monoid};
pub use presentation::Presentation;
pub use verifier::Verifier;

/// A sum, as the numbers of its games.
pub type Word = SmallVec<[u32; 4]>;

/// The work that the first attempt at a larger quotient may do. Each later attempt may do four times as much as the
/// last.
const FIRST_ALLOWANCE: u64 = 1 << 18;

/// Unless the user says otherwise, a quotient larger than this is taken for infinite.
pub const MAX_ORDER: Element = 5000;

pub struct Quotient {
    /// Each game's options, as sums of earlier games.
    games: Vec<Vec<Word>>,
    /// The element of each game. They may all change when a game is added.
    elements: Vec<Element>,
    verifier: Verifier,
    /// For each game, whether the verifier has refused a stand-in for it.
    doubtful: Vec<bool>,
    uses_stand_ins: bool,
    max_order: usize,
    /// The work that one attempt at a larger quotient may do.
    allowance: u64,
    /// About how much more work may be done, in moves. Once it runs out `add` fails, and may be called again with more
    /// fuel.
    pub fuel: u64,
    ledger: Option<Ledger>,
    /// After resuming from a ledger: the element that the ledger has for each of the first games. The monoid is already
    /// the quotient of all those games.
    expected: Vec<Element>,
}

impl Quotient {
    /// The quotient of no games. Growing past `max_order` elements is reported as a limit.
    pub fn new(max_order: Element, engine: Engine) -> Quotient {
        Quotient {
            games: Vec::new(),
            elements: Vec::new(),
            verifier: Verifier::new(Monoid::trivial()),
            doubtful: Vec::new(),
            uses_stand_ins: engine.allows(Method::StandIns),
            max_order: max_order.into(),
            allowance: FIRST_ALLOWANCE,
            fuel: u64::MAX,
            ledger: None,
            expected: Vec::new(),
        }
    }

    pub fn monoid(&self) -> &Monoid {
        &self.verifier.monoid
    }

    #[cfg(test)]
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    pub fn element(&self, sum: &[u32]) -> Element {
        self.monoid().product(sum.iter().map(|&game| self.elements[game as usize]))
    }

    /// Whether `sum` is lost when it is played together with a sum whose element is `context`.
    pub fn is_lost_beside(&self, sum: &[u32], context: Element) -> bool {
        self.monoid().completions(context).contains(self.element(sum).into())
    }

    pub fn presentation(&self) -> Presentation {
        Presentation::if_generated(self.monoid(), &self.elements).expect("the games generate the quotient")
    }

    /// Adds a game, and gives its number. If that fails, the quotient stays as it was.
    pub fn add(&mut self, options: Vec<Word>, budget: &Budget) -> Result<u32> {
        self.spend(options.len() as u64 + 1)?;
        budget.grow(&mut self.games, 1)?;
        let images = images(self.monoid(), &self.elements, &options);
        let placed = match self.expected.get(self.games.len()) {
            Some(&element) => Some(self.verify_again(element, &images, budget)?),
            None => self.verifier.place(&images, budget)?,
        };
        self.games.push(options);
        self.doubtful.resize(self.games.len(), false);
        match placed {
            Some(element) => self.elements.push(element),
            None => (self.verifier, self.elements) = self.enlarged(budget).inspect_err(|_| drop(self.games.pop()))?,
        }
        budget.advance(1).ok();
        self.ledger.iter().for_each(|ledger| ledger.save_if_due(budget, |facts| self.record(facts)));
        Ok(self.games.len().narrow::<u32>() - 1)
    }

    /// Uses up some fuel. Fails if no fuel was left before the call.
    pub fn spend(&mut self, work: u64) -> Result<()> {
        let had_some = self.fuel > 0;
        self.fuel = self.fuel.saturating_sub(work);
        had_some.then_some(()).ok_or_else(out_of_fuel)
    }

    /// The quotient of all the games, and the element of each, when the last game fits no existing element. Stand-ins
    /// usually save most of the work, but may make a finite quotient infinite, so attempts with and without them
    /// alternate.
    fn enlarged(&mut self, budget: &Budget) -> Result<(Verifier, Vec<Element>)> {
        let presentation = self.presentation();
        loop {
            if self.uses_stand_ins {
                match self.with_stand_ins(&presentation, budget) {
                    Err(limit) if !limit.is_stop() => {}
                    result => return result,
                }
            }
            match self.candidate(|_| None, budget) {
                Err(limit) if is_out_of_fuel(&limit) && self.fuel > 0 => {
                    self.allowance = self.allowance.saturating_mul(4)
                }
                result => {
                    let (monoid, elements) = result?;
                    let mut verifier = Verifier::new(monoid);
                    let refused = self.verify(&mut verifier, 0..self.games.len(), &elements, 1, budget)?;
                    assert!(refused.is_empty(), "the outcomes of the games themselves are right");
                    return Ok((verifier, elements));
                }
            }
        }
    }

    /// Computes the quotient with stand-ins. The games that the verifier then refuses lose their stand-ins, and the
    /// computation is repeated until it refuses no game.
    fn with_stand_ins(&mut self, old: &Presentation, budget: &Budget) -> Result<(Verifier, Vec<Element>)> {
        let mut objections = 1;
        loop {
            let elements = self.elements.clone();
            let doubtful = self.doubtful.clone();
            let stand_in = |game: usize| {
                let word = &old.words[*elements.get(game)? as usize];
                let is_itself = doubtful[game] || old.generators.binary_search(&game.narrow::<u32>()).is_ok();
                (!is_itself).then(|| word.iter().map(|&letter| old.generators[letter as usize]).collect())
            };
            let (monoid, elements) = self.candidate(stand_in, budget)?;
            // The games without a stand-in are right together. They are verified first, so every game that is refused
            // had a stand-in.
            let mut verifier = Verifier::new(monoid);
            let (themselves, others): (Vec<usize>, Vec<usize>) =
                (0..self.games.len()).partition(|&game| stand_in(game).is_none());
            let refused =
                self.verify(&mut verifier, themselves.into_iter().chain(others), &elements, objections, budget)?;
            if refused.is_empty() {
                Method::StandIns.note();
                return Ok((verifier, elements));
            }
            refused.into_iter().for_each(|game| self.doubtful[game] = true);
            objections *= 2;
        }
    }

    /// The quotient of the games, with some replaced by sums of earlier ones, and the element of each.
    fn candidate(
        &mut self,
        stand_in: impl Fn(usize) -> Option<Word>,
        budget: &Budget,
    ) -> Result<(Monoid, Vec<Element>)> {
        self.spend(0)?;
        let mut outcomes = Outcomes::new(self.max_order, self.allowance, budget)?;
        let mut levels = Vec::<Word>::new();
        let mut solve = || {
            for (game, options) in self.games.iter().enumerate() {
                let spelt = |sum: &Word| sum.iter().flat_map(|&game| levels[game as usize].iter().copied()).collect();
                levels.push(
                    stand_in(game)
                        .map_or_else(|| outcomes.add(options.iter().map(spelt).collect()), |sum| Ok(spelt(&sum)))?,
                );
            }
            outcomes.monoid()
        };
        let solved = solve();
        self.fuel = self.fuel.saturating_sub(self.allowance - outcomes.sets.fuel);
        let (monoid, letters) = solved?;
        let element = |sum: &Word| monoid.product(sum.iter().map(|&level| letters[level as usize - 1]));
        let elements = levels.iter().map(element).collect();
        Ok((monoid, elements))
    }

    /// Admits `games` to the verifier in turn, and gives those that it refuses. It stops after `most` refusals.
    fn verify(
        &self,
        verifier: &mut Verifier,
        games: impl Iterator<Item = usize>,
        elements: &[Element],
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<usize>> {
        let refusal = |game: usize| {
            budget.check()?;
            let options = images(&verifier.monoid, elements, &self.games[game]);
            Ok((!verifier.admit(elements[game], &options, budget)?).then_some(game))
        };
        games.map(refusal).filter_map(Result::transpose).take(most).collect()
    }
}

/// The elements of some sums, each once.
fn images(monoid: &Monoid, elements: &[Element], sums: &[Word]) -> Vec<Element> {
    let mut images: Vec<Element> =
        sums.iter().map(|sum| monoid.product(sum.iter().map(|&game| elements[game as usize]))).collect();
    images.sort_unstable();
    images.dedup();
    images
}

/// The limit for work that has run out of fuel. No user sees it: whoever limits the fuel tries again, or takes another
/// route.
fn out_of_fuel() -> Diagnostic {
    Diagnostic::new(Severity::Limit, Code::OutOfFuel, "the quotient needs more work")
}

pub fn is_out_of_fuel(limit: &Diagnostic) -> bool {
    limit.code == Code::OutOfFuel
}

fn order_limit(max_order: usize) -> Diagnostic {
    Diagnostic::new(
        Severity::Limit,
        Code::OrderLimit,
        format!("the quotient has more than {}", counted(max_order, "element")),
    )
    .help("it may be infinite; try a smaller game with `-p NAME=VALUE`, or allow more with `--max-order N`")
}
