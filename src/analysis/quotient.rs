//! The misère quotient of all sums of the positions in scope.

use super::reduce::Merged;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::quotient::{Element, Flatness, HeapGames, Presentation, Quotient, Word};
use crate::solve::{Diagram, Explorer, Game, Period, Scope};

/// Past a proved period, no larger heap than this is listed.
const MAX_LISTED: i64 = 10_000;

/// A sum with more moves than this is taken summand by summand.
const MAX_PRODUCT_MOVES: usize = 200_000;

/// Turns a position of a summand into a position of the whole game.
type Embedding<'a> = &'a dyn Fn(Position) -> Position;

/// What `quotient` reports. After a limit it is the quotient of the first heaps or classes only.
pub struct MisereQuotient {
    quotient: Quotient,
    max_order: Element,
    /// Each heap, or each class of equivalent positions, with its game in the quotient. Options come first.
    members: Vec<(Vec<Position>, u32)>,
    /// How many heaps or classes are in scope, once that is known.
    pub wanted: Option<u64>,
    pub period: Option<Period>,
    /// Whether the heaps of every size are flat. This is examined only once a period is proved.
    pub flatness: Option<Flatness>,
    pub is_complete: bool,
    /// The sum was too large to list, so its summands' classes are listed in its place.
    pub by_summands: bool,
}

/// A quotient with each element written as a word in the generators. A word is a list of indices into `generators`.
#[derive(Debug, PartialEq)]
pub struct PresentedQuotient<'a> {
    pub order: usize,
    /// For each generator, the smallest position in the heap or class that introduced it.
    pub generators: Vec<&'a Position>,
    pub relations: Vec<(Word, Word)>,
    pub p_portion: Vec<Word>,
    /// The pretending function: the positions of each heap or class, with their element.
    pub pretending: Vec<(&'a [Position], Word)>,
}

impl MisereQuotient {
    pub fn new(game: &Game, max_order: Element) -> Self {
        let quotient = Quotient::new(max_order, game.engine);
        MisereQuotient {
            quotient,
            max_order,
            members: Vec::new(),
            wanted: None,
            period: None,
            flatness: None,
            is_complete: false,
            by_summands: false,
        }
    }

    /// Fills in as much as the budget allows.
    pub fn complete(&mut self, game: &Game, start: &Position, scope: Scope, budget: &Budget) -> Result<()> {
        game.ledger.iter().try_for_each(|ledger| self.quotient.go_on_from(ledger, budget))?;
        let added = match HeapGames::of(game, budget) {
            Some(heaps) => self.add_heaps(heaps, start.sizes().first().copied().unwrap_or(0), budget),
            None => self.add_scope(game, start, scope, &|position| position, budget),
        };
        game.ledger.iter().for_each(|ledger| self.quotient.record(&mut ledger.facts()));
        if !self.quotient.has_caught_up() {
            *self = MisereQuotient::new(game, self.max_order);
            // The work ended before all the checkpoint's games were added again. Unless a limit did that, a period was
            // proved sooner than last time, so start again without the checkpoint.
            return added.and_then(|()| self.complete(&Game { ledger: None, ..game.clone() }, start, scope, budget));
        }
        added?;
        self.is_complete = true;
        if let Some(Period { length, start, .. }) = self.period {
            let last = 8 * (start + length) as i64 + game.heap_code(0, budget).octal_limit().unwrap_or(0) + 8;
            self.flatness = Flatness::of_all_heaps(game, last, budget)?;
        }
        Ok(())
    }

    fn add_heaps(&mut self, mut heaps: HeapGames, last: i64, budget: &Budget) -> Result<()> {
        self.wanted = Some(last as u64);
        let reached = heaps.reach(last, &mut self.quotient, budget);
        self.period = heaps.proved;
        let listed = heaps.largest().max(self.period.map_or(0, |_| last.min(MAX_LISTED)));
        self.members = (1..=listed).map(|heap| (vec![Position::Sizes(vec![heap])], heaps.word(&[heap])[0])).collect();
        reached
    }

    /// Adds the classes of the positions in scope. `game` may be a summand, which `whole` embeds in the whole game.
    fn add_scope(
        &mut self,
        game: &Game,
        start: &Position,
        scope: Scope,
        whole: Embedding,
        budget: &Budget,
    ) -> Result<()> {
        let most_moves = if matches!(start, Position::Sum(_)) { MAX_PRODUCT_MOVES } else { usize::MAX };
        if let Some(diagram) = Diagram::if_small(&mut game.space.clone(), start, scope, most_moves, budget)? {
            return self.add_classes(&diagram, whole, budget);
        }
        // Every position is a sum of those in which all summands but one have ended, and those are in scope.
        self.by_summands = true;
        let ended = ended(game, start, budget)?;
        for (at, _) in game.scheme.kinds_of(start.summands()).each {
            let whole = |part| whole(ended.with_summand(at, part));
            with_stack(|| self.add_scope(&game.summand(at), &start.summands()[at], scope, &whole, budget))?;
        }
        Ok(())
    }

    fn add_classes(&mut self, diagram: &Diagram, whole: Embedding, budget: &Budget) -> Result<()> {
        let merged = Merged::irreducible(&diagram.graph, budget)?;
        self.wanted = Some((self.members.len() + merged.graph.positions()) as u64);
        let mut seen = vec![false; merged.graph.positions()];
        let mut order = Vec::new();
        for vertex in diagram.smallest_first(budget)? {
            merged.graph.visit_below(merged.class[vertex as usize], &mut seen, &mut order, budget)?;
        }
        let classes = merged.classes();
        let mut games = vec![0; order.len()];
        for class in order {
            let options =
                merged.graph.options(class).iter().map(|&option| [games[option as usize]].into_iter().collect());
            let positions = classes[class as usize]
                .iter()
                .map(|&vertex| budget.check().map(|()| whole(diagram.position(vertex).clone())));
            let positions = positions.collect::<Result<_>>()?;
            games[class as usize] = self.quotient.add(options.collect(), budget)?;
            self.members.push((positions, games[class as usize]));
        }
        Ok(())
    }

    pub fn spelt(&self) -> PresentedQuotient<'_> {
        let monoid = self.quotient.monoid();
        let presentation = self.quotient.presentation();
        let Presentation { generators, words, ascending, .. } = &presentation;
        let word = |element: Element| words[element as usize].clone();
        let smallest = |&game: &u32| Position::smallest(&self.members[game as usize].0).expect("a class has a member");
        PresentedQuotient {
            order: monoid.order(),
            generators: generators.iter().map(smallest).collect(),
            relations: presentation
                .relations(monoid)
                .into_iter()
                .map(|(long, element)| (long, word(element)))
                .collect(),
            p_portion: ascending.iter().copied().filter(|&element| monoid.is_lost(element)).map(word).collect(),
            pretending: self
                .members
                .iter()
                .map(|(positions, game)| (&positions[..], word(self.quotient.element(&[*game]))))
                .collect(),
        }
    }
}

/// A terminal position that is reachable from `start`.
fn ended(game: &Game, start: &Position, budget: &Budget) -> Result<Position> {
    if let Position::Sum(parts) = start {
        let each = parts.iter().enumerate().map(|(at, part)| with_stack(|| ended(&game.summand(at), part, budget)));
        return each.collect::<Result<_>>().map(Position::Sum);
    }
    Explorer::forbid_cycles(&game.space, start, Scope::Reachable, budget)?;
    let mut space = game.space.clone();
    let mut position = start.clone();
    while let Some(option) = space.options(&position, budget)?.into_iter().min_by_key(Position::stone_count) {
        position = option;
    }
    Ok(position)
}
