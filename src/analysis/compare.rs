//! How two games are related: by value, by equivalence, by isomorphism, and move by move.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::SizeLimit;
use super::isomorphism::Subgames;
use super::map::{MapVerdict, check_map};
use super::reduce::equivalence_classes;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::check::tree::Body;
use crate::eval::Position;
use crate::solve::{Diagram, Game, Numbering, Scope, Survey, Valuer, Values, Vertex};
use crate::values::{Canonical, Player};

/// The rules of larger partizan games are compared only on request.
const QUICK: SizeLimit = SizeLimit { positions: 100_000, moves: 300_000 };

/// A game with its game graph.
type Drawn<'a> = (&'a Game, &'a Diagram);

/// What `compare` reports. After a limit, some parts are missing.
#[derive(Debug, Default, PartialEq)]
pub struct Comparison {
    /// The Grundy values of the two starts, if both games are impartial.
    pub values: Option<[Values; 2]>,
    /// The canonical forms of the two starts and their order, if either game is partizan.
    pub relation: Option<Relation>,
    pub equivalent: Option<bool>,
    /// If the starts are not equivalent: an option of one start that is equivalent to no option of the other.
    pub unmatched: Option<Step>,
    pub isomorphic: Option<bool>,
    /// `None` if the games are on boards of different kinds, or their rules were not compared.
    pub rules: Option<RuleComparison>,
    pub map: Option<MapVerdict>,
}

/// How the values of two starts compare.
#[derive(Debug, PartialEq)]
pub struct Relation {
    pub values: [Canonical; 2],
    /// The order of the two values, or `None` if they are incomparable (confused).
    pub order: Option<Ordering>,
}

/// A move of one of the two games.
#[derive(Debug, PartialEq)]
pub struct Step {
    /// Which game has the move: 0 or 1.
    pub game: usize,
    pub from: Position,
    pub to: Position,
    /// The names of the clauses that allow the move.
    pub rules: Vec<String>,
    /// The player who has the move, or `None` if the games are compared as impartial ones.
    pub player: Option<Player>,
}

#[derive(Debug, PartialEq)]
pub struct RuleComparison {
    /// How many positions lie in both scopes.
    pub shared: usize,
    /// The smallest move from a shared position that only one of the rules allows, or `None` if the rules agree.
    pub difference: Option<Step>,
}

/// One of the two games, with its values and its game graph.
pub(super) struct Side<'a> {
    pub game: &'a Game,
    pub survey: Survey,
    pub diagram: Diagram,
}

impl Comparison {
    /// Fills in as much as the budget allows, the cheapest answers first.
    pub fn complete(
        &mut self,
        games: [(&Game, &Position); 2],
        scope: Scope,
        map: Option<&Body>,
        budget: &Budget,
    ) -> Result<()> {
        let survey = |(game, start): (&Game, &Position)| game.survey(start, scope, budget);
        let surveys = [survey(games[0])?, survey(games[1])?];
        let values = *self.values.insert(surveys.each_ref().map(|survey| survey.values(&survey.start)));
        // Equivalent games agree in all their values, and isomorphic ones in all their counts too.
        self.equivalent = (values[0] != values[1]).then_some(false);
        self.isomorphic = self.equivalent.or((surveys[0].census.counts != surveys[1].census.counts).then_some(false));
        let [first, second] = surveys;
        let sides = [Side::new(games[0].0, first, budget)?, Side::new(games[1].0, second, budget)?];
        if let Some(map) = map {
            self.map = Some(check_map(&sides, map, budget)?);
        }
        if games[0].0.scheme.has_board_like(&games[1].0.scheme) {
            self.rules = Some(compare_rules(sides.each_ref().map(Side::drawn), &[None], budget)?);
        }
        let mut names = Numbering::default();
        let mut classes_of = |side: &Side| equivalence_classes(&side.diagram.graph, &mut names, budget);
        let classes = [classes_of(&sides[0])?, classes_of(&sides[1])?];
        self.unmatched = unmatched_option(&sides, &classes, budget)?;
        self.equivalent = Some(self.unmatched.is_none());
        self.isomorphic =
            Some(self.isomorphic.is_none() && self.unmatched.is_none() && isomorphic(&sides, &classes, budget)?);
        Ok(())
    }

    /// Fills in as much as the budget allows, when at least one game is partizan. The rules are compared if both games
    /// are small, or if `are_rules_needed`.
    pub fn complete_partizan(
        &mut self,
        games: [(&Game, &Position); 2],
        scope: Scope,
        are_rules_needed: bool,
        budget: &Budget,
    ) -> Result<()> {
        let value = |(game, start): (&Game, &Position)| Valuer::new(game).value(start, budget);
        match value(games[0]).and_then(|first| Ok([first, value(games[1])?])) {
            Ok(values) => self.relation = Some(Relation { order: values[0].order(&values[1], budget)?, values }),
            Err(cycle) if are_rules_needed && games.iter().any(|(game, _)| game.allows(&cycle)) => {}
            Err(error) => return Err(error),
        }
        let room = if are_rules_needed { SizeLimit { positions: usize::MAX, moves: usize::MAX } } else { QUICK };
        let diagram = |(game, start): (&Game, &Position)| room.diagram(game, start, scope, budget);
        if games[0].0.scheme.has_board_like(&games[1].0.scheme)
            && let Some(first) = diagram(games[0])?
            && let Some(second) = diagram(games[1])?
        {
            let sides = [(games[0].0, &first), (games[1].0, &second)];
            self.rules = Some(compare_rules(sides, &Player::BOTH.map(Some), budget)?);
        }
        Ok(())
    }

    /// Whether the rules allow the same moves, or `None` if they were not compared or the scopes share no position.
    pub fn same_moves(&self) -> Option<bool> {
        self.rules.as_ref().filter(|rules| rules.shared > 0).map(|rules| rules.difference.is_none())
    }

    /// Whether the comparison is known to fail: with a map, it is not a local isomorphism; without one, the games are
    /// not equivalent or their values differ.
    pub fn is_negative(&self, with_map: bool) -> bool {
        if with_map {
            self.map.as_ref().is_some_and(|map| map.not_local.is_some())
        } else {
            self.equivalent == Some(false) || self.relation.as_ref().is_some_and(|it| it.order != Some(Ordering::Equal))
        }
    }
}

impl<'a> Side<'a> {
    fn drawn(&self) -> Drawn<'_> {
        (self.game, &self.diagram)
    }

    fn new(game: &'a Game, survey: Survey, budget: &Budget) -> Result<Side<'a>> {
        let counts = &survey.census.counts;
        budget.reserve((&counts.moves * 8u8 + &counts.positions * 64u8).try_into().unwrap_or(usize::MAX))?;
        Ok(Side { game, diagram: Diagram::new(&mut game.space.clone(), &survey.start, survey.scope, budget)?, survey })
    }
}

fn step(sides: [Drawn; 2], game: usize, player: Option<Player>, ends: [Vertex; 2], budget: &Budget) -> Result<Step> {
    let (own, diagram) = sides[game];
    let [from, to] = ends.map(|vertex| diagram.position(vertex).clone());
    Ok(Step { game, rules: own.scheme.of(player).clauses_allowing(&from, &to, budget)?, player, from, to })
}

fn compare_rules(sides: [Drawn; 2], players: &[Option<Player>], budget: &Budget) -> Result<RuleComparison> {
    let [(_, first), (second_game, second)] = sides;
    let spelt = |(game, diagram): Drawn, vertex| game.scheme.spell(diagram.position(vertex));
    let mut in_second = budget.filled(None, first.positions.len())?;
    for vertex in first.graph.vertices() {
        let position = second_game.scheme.read_position(&spelt(sides[0], vertex)).ok();
        in_second[vertex as usize] = position.and_then(|position| second.vertex(&position));
        budget.check()?;
    }
    let shared = in_second.iter().flatten().count();
    let mut graphs = Vec::new();
    for &player in players {
        let [own, theirs] = sides.map(|(game, diagram)| match player {
            None => Ok(Cow::Borrowed(&diagram.graph)),
            Some(_) => diagram.moves_of(player, &mut game.space.clone(), budget).map(Cow::Owned),
        });
        graphs.push((player, own?, theirs?));
    }
    for from in first.smallest_first(budget)? {
        let Some(counterpart) = in_second[from as usize] else { continue };
        for (player, own, theirs) in &graphs {
            let own = own.options(from);
            let theirs = theirs.options(counterpart);
            // Both lists are sorted, so at the first difference the smaller entry is missing from the other list.
            let agreed = own.iter().zip(theirs).take_while(|&(&a, &b)| in_second[a as usize] == Some(b)).count();
            let candidates = [(0, from, own.get(agreed)), (1, counterpart, theirs.get(agreed))];
            let candidates = candidates.into_iter().filter_map(|(game, from, to)| Some((game, from, *to?)));
            if let Some((game, from, to)) = candidates.min_by_key(|&(game, _, to)| spelt(sides[game], to)) {
                return Ok(RuleComparison {
                    shared,
                    difference: Some(step(sides, game, *player, [from, to], budget)?),
                });
            }
        }
    }
    Ok(RuleComparison { shared, difference: None })
}

/// A move from one start to an option that is equivalent to no option of the other start, or `None` if the starts are
/// equivalent.
fn unmatched_option(sides: &[Side; 2], classes: &[Vec<Vertex>; 2], budget: &Budget) -> Result<Option<Step>> {
    let options = |game: usize| {
        let diagram = &sides[game].diagram;
        diagram.graph.options(diagram.start).iter().map(move |&option| (option, classes[game][option as usize]))
    };
    let unmatched = (0..2).find_map(|game| {
        let theirs: std::collections::HashSet<Vertex> = options(1 - game).map(|option| option.1).collect();
        options(game).find(|option| !theirs.contains(&option.1)).map(|option| (game, option.0))
    });
    unmatched
        .map(|(game, option)| {
            step(sides.each_ref().map(Side::drawn), game, None, [sides[game].diagram.start, option], budget)
        })
        .transpose()
}

/// Whether the game graphs have an isomorphism that maps start to start. That condition matters only if the scope has
/// unreachable positions.
fn isomorphic(sides: &[Side; 2], classes: &[Vec<Vertex>; 2], budget: &Budget) -> Result<bool> {
    let shape = |game: usize| {
        let Diagram { graph, start, .. } = &sides[game].diagram;
        let colour = |vertex| if vertex == *start { u64::MAX } else { classes[game][vertex as usize].into() };
        Subgames::new(graph, budget)?.coloured(graph.vertices(), colour, budget)
    };
    shape(0)?.is_isomorphic_to(&shape(1)?, budget)
}
