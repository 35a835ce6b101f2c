//! The games that are built into the program, which are the files of `games/`.

use std::path::{Path, PathBuf};

/// The virtual folder of the bundled games. Their paths lie in it, so that they can `use` each other.
const FOLDER: &str = "<bundled>";

macro_rules! games {
    ($($name:ident)*) => { &[$((stringify!($name), include_str!(concat!("../../games/", stringify!($name), ".game")))),*] };
}

/// Each game's name and text, sorted by name.
pub const GAMES: &[(&str, &str)] = games! {
    aliquot amazons arc_kayles blue_red_hackenbush cardinality chocolate chocolate_box chomp circular_nim clobber col
    couples cram cutcake cutting dawson dawsons_kayles digraph divisors domineering euclid fair_shares fibonacci_nim
    fibonacci_state flat_mixture grundys hackenbush halving impartial_clobber kayles kayles_pair konane lasker maya
    mock_turtles moore muller_nim nim node_kayles nogo non_flat northcott octal partizan_subtraction restricted_nim
    ruler set_nim set_nim_pairs silver_dollar snort spawning squares staircase subset_takeaway subtraction
    toads_and_frogs token treblecross turning_corners turning_turtles vertex_geography welter wythoff zeckendorf
};

/// The virtual path of the bundled game called `name`, or `None` if no bundled game has that name.
pub fn path(name: &Path) -> Option<PathBuf> {
    GAMES.iter().find(|game| name == Path::new(game.0)).map(|game| Path::new(FOLDER).join(format!("{}.game", game.0)))
}

/// The text of the bundled game at a virtual path from [`path`], or `None` for any other path.
pub fn text(path: &Path) -> Option<&'static str> {
    let name = path.strip_prefix(FOLDER).ok()?.to_str()?.strip_suffix(".game")?;
    GAMES.iter().find(|game| game.0 == name).map(|game| game.1)
}
