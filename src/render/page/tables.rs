//! The tables of the page: the moves from its start, and the values of the smallest positions.

use super::{note, paragraph, prose, section};
use crate::base::words::{counted, grouped, shorten};
use crate::eval::{Position, Scheme};
use crate::render::picture::escaped;
use crate::render::summary::name_in_brackets;
use crate::render::{grid, legend, values_with_outcomes};
use crate::solve::{Diagram, Play, Standing, Vertex, Winner};
use crate::values::Player;

const MAX_MOVES: usize = 16;
const MAX_POSITIONS: usize = 40;
/// The most sizes along each side of the grid of two piles.
const MAX_SIDE: usize = 21;

pub fn tables(scheme: &Scheme, start: &Position, diagram: &Diagram, values: &[Standing]) -> String {
    let top = diagram.position(diagram.start);
    let name = |vertex| escaped(&shorten(&scheme.show_position(diagram.position(vertex)), 200));
    let is_partizan = scheme.is_partizan();
    let grundy = "G is the Grundy value and G⁻ the misère one; the answers above explain them. P: the player to move loses. N: that player wins.";
    let mut body = if is_partizan { String::new() } else { paragraph(grundy) };
    body.extend(legend(&values[0]).as_deref().map(paragraph));
    let is_finite = values[0].values().is_some();
    let [normal, misere] = if is_partizan { ["normal", "misère"] } else { ["G", "G⁻"] };
    if top != start {
        body += &note(&format!(
            "The game is large, so these tables hold only a part of it: what is reachable from {}.",
            scheme.brief_position(top)
        ));
    }
    for &player in scheme.players() {
        let own = scheme.of(player);
        let is_own = |&to: &Vertex| player.is_none() || own.move_name(top, diagram.position(to)).is_some();
        let mut moves: Vec<Vertex> = diagram.graph.options(diagram.start).iter().copied().filter(is_own).collect();
        let is_won = |to: Vertex, play| {
            values[to as usize].winner_if_first(play, player.map(Player::opponent)) != Winner::Previous
        };
        moves.sort_by_key(|&to| [Play::Normal, Play::Misere].map(|play| is_won(to, play)));
        let row = |&to: &Vertex| {
            let words =
                own.describe_move(top, diagram.position(to)) + &name_in_brackets(own, top, diagram.position(to));
            format!("<td>{}</td>{}", prose(&words), cells(&values[to as usize]))
        };
        let title = format!(
            "{}{} from {}, the winning ones first",
            counted(moves.len(), "move"),
            player.map_or(String::new(), |player| format!(" of {}", player.name())),
            scheme.brief_position(top)
        );
        body.extend(
            (!moves.is_empty()).then(|| table(&title, &["move", normal, misere], moves.iter().map(row), MAX_MOVES)),
        );
    }
    body += &if scheme.limits().len() == 2 && !is_partizan {
        two_piles(scheme, diagram, values)
    } else {
        let mut order: Vec<Vertex> = diagram.graph.vertices().collect();
        order.sort_by_cached_key(|&vertex| diagram.position(vertex).stone_count());
        let row = |&vertex: &Vertex| {
            let own = &values[vertex as usize];
            let truths = own.values().into_iter().flat_map(|values| [values.is_singular(), values.in_core()]);
            let truths: String = truths.map(|truth| if truth { "<td>yes</td>" } else { "<td></td>" }).collect();
            format!("<td>{}</td>{}{truths}", name(vertex), cells(own))
        };
        table(
            "The reachable positions, the smallest first",
            &["position", normal, misere, "singular", "core"][..if is_finite { 5 } else { 3 }],
            order.iter().map(row),
            MAX_POSITIONS,
        )
    };
    section("tables", "Tables", &body)
}

fn class(standing: &Standing, play: Play) -> &'static str {
    if standing.winner(play) == Winner::Previous { "value lost" } else { "value" }
}

fn cells(standing: &Standing) -> String {
    let each = [Play::Normal, Play::Misere].into_iter().zip(values_with_outcomes(standing));
    each.map(|(play, text)| format!("<td class=\"{}\">{}</td>", class(standing, play), text.replace(' ', "\u{A0}")))
        .collect()
}

fn scrolling(caption: &str, head: &str, rows: &str) -> String {
    format!(
        "<h3>{}</h3>\n<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></div>\n",
        escaped(caption)
    )
}

fn table(caption: &str, header: &[&str], rows: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = rows
        .len()
        .checked_sub(most)
        .filter(|&rest| rest > 0)
        .map_or(String::new(), |rest| note(&format!("Not shown: {} more.", grouped(rest))));
    let head: String = header.iter().map(|title| format!("<th scope=\"col\">{title}</th>")).collect();
    scrolling(caption, &head, &rows.take(most).map(|row| format!("<tr>{row}</tr>\n")).collect::<String>()) + &rest
}

fn two_piles(scheme: &Scheme, diagram: &Diagram, values: &[Standing]) -> String {
    let sizes = |pile: usize| {
        diagram.positions.iter().map(|position| position.sizes()[pile]).collect::<std::collections::BTreeSet<i64>>()
    };
    let down = sizes(0);
    let across = sizes(1);
    let cell = |first: i64, second: i64| match diagram
        .vertex(&Position::Sizes(vec![first, second]))
        .map(|vertex| &values[vertex as usize])
    {
        Some(own) => format!("<td class=\"{}\">{}</td>", class(own, Play::Normal), grid::values(own)),
        None => "<td></td>".to_owned(),
    };
    let head: String =
        across.iter().take(MAX_SIDE).map(|size| format!("<th scope=\"col\" class=\"value\">{size}</th>")).collect();
    let row = |&first: &i64| {
        format!(
            "<tr><th scope=\"row\">{first}</th>{}</tr>\n",
            across.iter().take(MAX_SIDE).map(|&second| cell(first, second)).collect::<String>()
        )
    };
    let caption = &format!(
        "G, with {} going down and {} across; G⁻ follows a slash where it differs",
        scheme.size_name(0),
        scheme.size_name(1)
    );
    let rest =
        if down.len().max(across.len()) > MAX_SIDE { note("Larger piles are not shown.") } else { String::new() };
    scrolling(caption, &format!("<td></td>{head}"), &down.iter().take(MAX_SIDE).map(row).collect::<String>()) + &rest
}
