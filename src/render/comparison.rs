//! The text of `compare`: each answer, with its evidence in words.

use std::cmp::Ordering;
use std::io::{self, Write};

use super::partizan::relation_sentences;
use super::text::{described, hanging, paragraph, phrase};
use crate::analysis::{Comparison, Flaw, FlawKind, MapVerdict, Mismatch, RuleComparison, Step};
use crate::base::words::{counted, listed};
use crate::eval::Scheme;
use crate::input::Loaded;

const ORDINALS: [&str; 2] = ["first", "second"];

pub fn write_comparison(
    out: &mut dyn Write,
    games: &[Loaded; 2],
    comparison: &Comparison,
    with_map: bool,
) -> io::Result<()> {
    let schemes = games.each_ref().map(|game| &*game.scheme);
    for (lead, Loaded { scheme, start }) in ["First:  ", "Second: "].into_iter().zip(games) {
        let from = scheme.brief_position(start).replace(' ', "\u{A0}");
        hanging(out, lead, "        ", &format!("{}, from {from}", described(scheme)))?;
    }
    writeln!(out)?;
    if schemes.iter().any(|scheme| scheme.is_partizan()) {
        let relation = comparison.relation.as_ref();
        let is_equal = relation.map(|relation| relation.order.is_some_and(Ordering::is_eq));
        answer(out, "Same value", is_equal, relation.map(relation_sentences))?;
        return write_rules(out, schemes, comparison);
    }
    let values = comparison.values.map(|values| values.map(|values| values.grundy));
    let both = values.map(|[first, second]| {
        if first == second { format!("Both have {first}.") } else { format!("They have {first} and {second}.") }
    });
    answer(out, "Same Grundy value", values.map(|[first, second]| first == second), both)?;
    let unmatched = comparison.unmatched.as_ref().map(|Step { game, to, .. }| {
        let own = ORDINALS[*game];
        let other = ORDINALS[1 - game];
        format!(
            "The {own} start has the option {}, which is equivalent to no option of the {other}.",
            phrase(schemes[*game], to)
        )
    });
    let reduce_alike = (comparison.equivalent == Some(true)).then(|| "They reduce to the same game.".to_owned());
    answer(out, "Equivalent", comparison.equivalent, unmatched.or(reduce_alike))?;
    answer(out, "Isomorphic", comparison.isomorphic, None)?;
    write_rules(out, schemes, comparison)?;
    match &comparison.map {
        Some(map) => write_map(out, schemes, map),
        None if with_map => paragraph(out, "", "\nThe work stopped before the map was checked."),
        None => Ok(()),
    }
}

fn write_rules(out: &mut dyn Write, schemes: [&Scheme; 2], comparison: &Comparison) -> io::Result<()> {
    let evidence = match &comparison.rules {
        Some(RuleComparison { difference: Some(step), .. }) => Some(difference(schemes[step.game], step)),
        Some(RuleComparison { shared: 0, .. }) => Some("No position is in both scopes.".to_owned()),
        Some(RuleComparison { shared, .. }) => {
            Some(format!("They agree at the {} in both scopes.", counted(shared, "position")))
        }
        None if !schemes[0].has_board_like(schemes[1]) => Some("The boards are of different kinds.".to_owned()),
        None => comparison.relation.as_ref().map(|_| "For games this large, ask with `--same-moves`.".to_owned()),
    };
    answer(out, "Same moves", comparison.same_moves(), evidence)
}

fn answer(out: &mut dyn Write, question: &str, truth: Option<bool>, evidence: Option<String>) -> io::Result<()> {
    let word = truth.map_or("Not known.", |truth| if truth { "Yes." } else { "No." });
    let lead = format!("{:<21}", format!("{question}?"));
    hanging(out, &lead, &" ".repeat(lead.len()), &format!("{word} {}", evidence.unwrap_or_default()))
}

fn difference(scheme: &Scheme, Step { game, from, to, rules, player }: &Step) -> String {
    format!(
        "Only the {} game allows {}{} → {} ({}), by {}. No smaller position in both scopes shows a difference.",
        ORDINALS[*game],
        player.map_or(String::new(), |player| format!("{} the move ", player.name())),
        phrase(scheme, from),
        phrase(scheme, to),
        scheme.describe_move(from, to),
        listed(rules.iter().map(|name| format!("`{name}`")), "and"),
    )
}

fn write_map(out: &mut dyn Write, schemes: [&Scheme; 2], map: &MapVerdict) -> io::Result<()> {
    writeln!(out, "\nThe map")?;
    let explain = |found: &Flaw| flaw(schemes, found);
    answer(out, "  Homomorphism", Some(map.not_homomorphism.is_none()), map.not_homomorphism.as_ref().map(explain))?;
    let evidence = match &map.not_local {
        None => Some("So each position has the values of its image.".to_owned()),
        found if *found == map.not_homomorphism => None,
        found => found.as_ref().map(explain),
    };
    answer(out, "  Local isomorphism", Some(map.not_local.is_none()), evidence)?;
    answer(
        out,
        "  Bijective",
        Some(map.not_bijective.is_none()),
        map.not_bijective.as_ref().map(|found| mismatch(schemes, found)),
    )?;
    answer(out, "  Isomorphism", Some(map.is_isomorphism()), None)
}

fn flaw([source, target]: [&Scheme; 2], flaw: &Flaw) -> String {
    let position = phrase(source, &flaw.position);
    let image = phrase(target, &flaw.image);
    match &flaw.kind {
        FlawKind::MoveLost { option, image: to } => format!(
            "It sends the move {position} → {} to {image} → {}, which is no move of the second game.",
            phrase(source, option),
            phrase(target, to)
        ),
        FlawKind::OptionMissed { missed, is_terminal: true } => {
            format!("It sends {position}, which has no move, to {image}, which can move to {}.", phrase(target, missed))
        }
        FlawKind::OptionMissed { missed, is_terminal: false } => format!(
            "It sends {position} to {image}, which can move to {}, but it sends no option of {position} there.",
            phrase(target, missed)
        ),
    }
}

fn mismatch([source, target]: [&Scheme; 2], mismatch: &Mismatch) -> String {
    match mismatch {
        Mismatch::OutOfScope { position, image } => {
            format!("It sends {} to {}, which is not in scope.", phrase(source, position), phrase(target, image))
        }
        Mismatch::SameImage { positions: [first, second], image } => {
            format!(
                "It sends both {} and {} to {}.",
                phrase(source, first),
                phrase(source, second),
                phrase(target, image)
            )
        }
        Mismatch::NoImage { missed } => format!("It sends nothing to {}.", phrase(target, missed)),
    }
}
