//! Looks for short formulas that give a game's Grundy values or its P-positions. No known game is built in.
//!
//! `evidence` solves the game, on a larger board if its parameters give one. `search` fits formulas to the positions in
//! the lower half of the sizes. A formula is kept only if it is also right on the larger positions, which the search
//! never saw. Finally `spelling` writes it as a claim, which must hold throughout the game as it was given.

mod bank;
mod constants;
mod evidence;
mod function;
pub mod search;
mod shapes;
pub mod spelling;
pub mod term;

use super::condition::Condition;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Sources;
use crate::base::words::grouped;
use crate::check::tree::Module;
use crate::eval::{Position, Scheme};
use crate::input::Reader;
use crate::solve::{Game, Scope};
use evidence::{Sample, Solved};
use search::{Search, negated};
use shapes::Example;
use spelling::{Vocabulary, explanation};
use term::{Binary, Term};

/// The most positions to which formulas are fitted.
const MAX_FITTED: usize = 30_000;
/// The fewest held-out positions on which a formula must be tested: in the scope of all positions, and in the reachable
/// scope, where a pattern is more often an accident.
const LEAST_TESTED: [usize; 2] = [12, 500];

/// What a guess is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum About {
    /// The Grundy value.
    Grundy,
    /// Which positions the player to move loses in normal play.
    Normal,
    /// Which positions the player to move loses in misère play.
    Misere,
}

pub struct Guess {
    pub about: About,
    /// The guess as a `claim` declaration, ready to paste into the game's file.
    pub claim: String,
    /// How many positions the formula was fitted to.
    pub fitted: usize,
    /// On how many larger positions the formula then held.
    pub tested: usize,
    /// The greatest number in any of the tested positions.
    pub largest: i64,
    pub scope: Scope,
    /// Sentences that explain the harder parts of the formula.
    pub remarks: Vec<String>,
    formula: Term,
}

/// Positions in ascending size. Formulas are fitted to the first `fitted` of them, and tested on the rest.
struct Trial<'a> {
    samples: &'a [Sample],
    fitted: usize,
    scope: Scope,
    vocabulary: &'a Vocabulary,
    /// The game as it was given.
    own: &'a Solved,
    budget: &'a Budget,
}

/// Removes the guesses that were not tested up to three times the greatest number in the rule. Gives the warning that
/// says so, or `None` if no guess was removed.
pub fn withhold_undertested(scheme: &Scheme, found: &mut Vec<Guess>) -> Option<Diagnostic> {
    let greatest = constants::greatest_in_rule(scheme);
    let hasty: Vec<Guess> = found.extract_if(.., |guess| guess.largest / 3 < greatest).collect();
    let message = format!(
        "a formula fits the sizes up to {}, but is not offered, because the rule has the number {}",
        grouped(hasty.first()?.largest),
        grouped(greatest)
    );
    let help = "the pattern may change past that; give a board at least three times as large, or try a smaller number in the rule";
    Some(Diagnostic::warning(Code::GuessWithheld, message).help(help))
}

/// Adds guesses to `found` as they are made, in the order of [`About`].
pub fn guesses(game: &Game, start: &Position, scope: Scope, found: &mut Vec<Guess>, budget: &Budget) -> Result<()> {
    let Some(vocabulary) = Vocabulary::of(&game.scheme) else { return Ok(()) };
    let own = Solved { game: game.clone(), survey: game.survey_any(start, scope, budget)? };
    if game.scheme.is_on_heaps() {
        let heaps = own.single_heaps(budget)?;
        found.extend(Trial::new(&heaps, Scope::All, &vocabulary, &own, budget).of_heaps()?);
    }
    // What holds of all positions holds of the reachable ones, and is easier to see there.
    let all = if scope == Scope::Reachable { own.widened(budget)? } else { None };
    let is_wider =
        all.as_ref().is_none_or(|all| all.survey.census.counts.positions != own.survey.census.counts.positions);
    for solved in all.iter().chain(is_wider.then_some(&own)) {
        let has = |found: &[Guess], about| found.iter().any(|guess| guess.about == about);
        if solved.survey.scope == Scope::Reachable
            && all.is_some()
            && (has(found, About::Grundy) || has(found, About::Normal))
        {
            break;
        }
        let samples = solved.enlarged(budget)?.as_ref().unwrap_or(solved).samples(budget)?;
        let trial = Trial::new(&samples, solved.survey.scope, &vocabulary, &own, budget);
        for about in [About::Grundy, About::Normal, About::Misere] {
            let is_known = has(found, about) || about == About::Normal && has(found, About::Grundy);
            // On `heaps` the Grundy value was tried above, on single heaps, which go much further than sums of heaps.
            let is_settled = about == About::Grundy && game.scheme.is_on_heaps();
            if !is_known && !is_settled {
                found.extend(trial.guess(about, found)?);
                found.sort_by_key(|guess| guess.about as u8);
            }
        }
    }
    Ok(())
}

impl<'a> Trial<'a> {
    fn new(
        samples: &'a [Sample],
        scope: Scope,
        vocabulary: &'a Vocabulary,
        own: &'a Solved,
        budget: &'a Budget,
    ) -> Trial<'a> {
        let half = samples.last().map_or(0, |largest| largest.size() / 2);
        let bound = samples.get(MAX_FITTED).map_or(half, |first_left| half.min(first_left.size() - 1));
        Trial {
            samples,
            fitted: samples.partition_point(|sample| sample.size() <= bound),
            scope,
            vocabulary,
            own,
            budget,
        }
    }

    fn search(&self) -> Search<'a> {
        let bound = self.samples[..self.fitted].last().map_or(0, Sample::size);
        Search::new(self.vocabulary.piles.len(), (bound / 4).min(20), self.budget)
    }

    /// Each sample with the value that a formula must have there, or `None` if `wanted` gives `None` for some sample.
    fn examples(&self, wanted: impl Fn(&Sample) -> Option<i64>) -> Option<Vec<Example<'a>>> {
        self.samples.iter().map(|sample| Some((&sample.numbers[..], wanted(sample)?))).collect()
    }

    /// A guess that the Grundy value is the nim-sum of a function of each heap, or `None` if no function fits.
    fn of_heaps(&self) -> Result<Option<Guess>> {
        let points =
            self.samples[..self.fitted].iter().filter_map(|heap| Some((heap.numbers[0], heap.grundy?))).collect();
        let formulas =
            function::fit(&points, self.budget)?.into_iter().map(|own| Term::Over(term::Gather::NimSum, own.into()));
        self.first_that_holds(About::Grundy, formulas.collect(), &self.examples(|heap| heap.grundy).unwrap_or_default())
    }

    fn guess(&self, about: About, earlier: &[Guess]) -> Result<Option<Guess>> {
        let wanted = |sample: &Sample| {
            if about == About::Grundy {
                sample.grundy
            } else {
                Some(sample.is_lost[usize::from(about == About::Misere)].into())
            }
        };
        let Some(examples) = self.examples(wanted) else { return Ok(None) };
        let mut search = self.search();
        let mut formulas = search.formulas(&examples[..self.fitted], about != About::Grundy)?;
        // Misère play often differs from normal play only at a few small positions, the singular ones.
        if let Some(normal) =
            earlier.iter().find(|guess| guess.about != About::Misere).filter(|_| about == About::Misere)
        {
            let is_lost = if normal.about == About::Grundy {
                normal.formula.clone().with(Binary::Equal, 0)
            } else {
                normal.formula.clone()
            };
            let singular =
                self.examples(|sample| Some((sample.is_lost[0] != sample.is_lost[1]).into())).unwrap_or_default();
            let conditions = search.formulas(&singular[..self.fitted], true)?;
            formulas
                .extend(conditions.into_iter().map(|singular| is_lost.clone().binary(Binary::Iff, negated(singular))));
        }
        self.first_that_holds(about, bank::cheapest(formulas), &examples)
    }

    /// A guess from the first formula that passes the held-out examples and holds as a claim, or `None` if none does.
    fn first_that_holds(&self, about: About, formulas: Vec<Term>, examples: &[Example]) -> Result<Option<Guess>> {
        let tests = &examples[self.fitted..];
        let differs_from_usual = tests.iter().filter(|test| test.1 != tests[0].1).count();
        for formula in
            formulas.into_iter().filter(|_| tests.len() >= LEAST_TESTED[usize::from(self.scope == Scope::Reachable)])
        {
            self.budget.check()?;
            // If nearly all the tests have the same answer, they say little about a formula that can give other
            // answers.
            let is_varied =
                differs_from_usual >= 2 && (about == About::Grundy || tests.len() - differs_from_usual >= 2);
            let is_put_to_the_test = is_varied || is_settled_early(examples);
            if !is_put_to_the_test || !tests.iter().all(|&(numbers, value)| formula.value(numbers, 0) == Some(value)) {
                continue;
            }
            let is_finite = self.own.survey.cycle.is_none() && !self.own.game.scheme.is_loopy();
            let (name, subject) = match (about, is_finite) {
                (About::Grundy, _) => ("grundy_values", "grundy(A)"),
                (About::Normal, true) => ("p_positions", "grundy(A) = 0"),
                (About::Normal, false) => ("p_positions", "outcome(A) = \"P\""),
                (About::Misere, true) => ("misere_p_positions", "misere_grundy(A) = 0"),
                (About::Misere, false) => ("misere_p_positions", "misere_outcome(A) = \"P\""),
            };
            let body = self.vocabulary.claim(subject, &formula, about != About::Grundy);
            if self.holds_as_claim(&body)? {
                return Ok(Some(Guess {
                    about,
                    claim: format!("claim {}(A): {body}", unused_name(&self.own.game.scheme.module, name)),
                    fitted: self.fitted,
                    tested: tests.len(),
                    largest: self.samples.last().map_or(0, Sample::size),
                    scope: self.scope,
                    remarks: explanation(&formula),
                    formula,
                }));
            }
        }
        Ok(None)
    }

    /// Whether the text is a claim that holds throughout the game as it was given.
    fn holds_as_claim(&self, text: &str) -> Result<bool> {
        let Solved { game, survey } = self.own;
        let mut sources = Sources::default();
        let mut diagnostics = Vec::new();
        let mut reader = Reader::new(&mut sources, &mut diagnostics, self.budget);
        let Some(body) = reader.condition(&game.scheme.module, "guess", text) else { return Ok(false) };
        let mut condition = Condition::new(game, survey, &body, self.budget);
        condition.scan(0..survey.solved.slots(self.budget)?, &mut |_, _, holds| match holds {
            Err(error) if error.is_error() => Ok(false),
            holds => holds,
        })
    }
}

/// Whether the value is the same from an eighth of the largest size on.
fn is_settled_early(examples: &[Example]) -> bool {
    let size = |example: &Example| example.0.iter().copied().max().unwrap_or(0);
    let last = &examples[examples.len() - 1];
    examples.iter().all(|example| example.1 == last.1 || 8 * size(example) <= size(last).max(8))
}

fn unused_name(module: &Module, name: &str) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
    names.find(|name| module.claims.iter().all(|claim| claim.name != *name)).expect("the names never end")
}
