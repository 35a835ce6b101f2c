//! One turn of the dialogue of `play`: reads the person's line as a command or a move, and writes cgl's answer.

use std::io::{self, Write};

use super::Match;
use crate::analysis::Explanation;
use crate::api::{Play, Player, Winner};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::words::{grouped, nearest};
use crate::eval::Position;
use crate::input::{moves_named, names_a_clause, read_move};
use crate::render::board::write_board;
use crate::render::summary::{advice, name_in_brackets, play_words};
use crate::render::text::{hanging, heading, paragraph};
use crate::render::{Excerpts, printable, write_verdict};
use crate::solve::Opening;

/// The most moves that the command `moves` lists.
const MAX_LISTED: usize = 40;

const COMMANDS: [&str; 5] = ["hint", "moves", "undo", "help", "quit"];

/// What cgl says and does between two lines from the person.
pub(super) struct Turn<'a> {
    pub state: &'a mut Match,
    pub out: &'a mut dyn Write,
    pub budget: &'a Budget,
}

/// Why the dialogue ends before the game does.
pub(super) enum Halt {
    Io(io::Error),
    Game(Diagnostic),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        Halt::Io(error)
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Halt {
        Halt::Game(error)
    }
}

impl Turn<'_> {
    pub(super) fn begin(&mut self) -> Result<(), Halt> {
        heading(self.out, &self.state.persons_game.scheme)?;
        writeln!(self.out, "{}.", play_words(self.state.options.play))?;
        if let Some(player) = self.state.player {
            writeln!(self.out, "You are {}, and cgl is {}.", player.name(), player.opponent().name())?;
        }
        self.out.flush()?;
        self.help()?;
        self.draw()?;
        if self.state.options.second { self.reply_and_draw() } else { self.end_if_stuck(true) }
    }

    /// Makes cgl's move and draws the board. Ends the game if cgl, or after that the person, has no move.
    fn reply_and_draw(&mut self) -> Result<(), Halt> {
        self.end_if_stuck(false)?;
        if self.state.is_over {
            return Ok(());
        }
        self.reply()?;
        self.draw()?;
        self.end_if_stuck(true)
    }

    /// Ends the game if the player whose turn it is has no move.
    fn end_if_stuck(&mut self, is_persons_turn: bool) -> Result<(), Halt> {
        let game = if is_persons_turn { &self.state.persons_game } else { &self.state.cgls_game };
        if game.some_option(&self.state.position, self.budget)?.is_none() {
            let mover = if is_persons_turn { "You have" } else { "cgl has" };
            let winner =
                if is_persons_turn == (self.state.options.play == Play::Misere) { "You win" } else { "cgl wins" };
            writeln!(self.out, "{mover} no move. {winner}.")?;
            self.state.is_over = true;
        }
        Ok(())
    }

    fn make_persons_move(&mut self, to: Position) -> Result<(), Halt> {
        self.state.history.push(std::mem::replace(&mut self.state.position, to));
        self.reply_and_draw()
    }

    fn draw(&mut self) -> io::Result<()> {
        writeln!(self.out)?;
        write_board(self.out, &self.state.persons_game.scheme, &self.state.position, "  ")?;
        writeln!(self.out)
    }

    fn say(&mut self, text: &str) -> io::Result<()> {
        paragraph(self.out, "", &printable(text))
    }

    fn help(&mut self) -> io::Result<()> {
        let example = self.example();
        self.say(&format!("Type a move{example}, or the position to move to. Or type hint, moves, undo, help or quit."))
    }

    fn options(&self) -> Result<Option<Vec<Position>>, Diagnostic> {
        self.state.persons_game.options_if_few(&self.state.position, self.budget)
    }

    /// The words ", such as …" with some move from here, or an empty string if no move can be listed quickly.
    fn example(&self) -> String {
        let options = self.options().ok().flatten().unwrap_or_default();
        let fullest = options.iter().rev().max_by_key(|option| option.stone_count());
        let scheme = &self.state.persons_game.scheme;
        let from = &self.state.position;
        fullest.map_or(String::new(), |to| {
            let name = scheme.move_name(from, to).filter(|name| !name.witnesses.is_empty());
            let name = name.map_or(String::new(), |name| format!(" or `{}`", name.show(scheme).replacen('`', "", 2)));
            format!(", such as `{}`{name}", scheme.describe_move(from, to))
        })
    }

    fn solve(&mut self, player: Option<Player>) -> Result<Opening, Halt> {
        self.out.flush()?;
        Ok(self.state.whole.opening(&self.state.position, player, self.state.options.play, self.budget)?)
    }

    fn reply(&mut self) -> Result<(), Halt> {
        let opening = self.solve(self.state.player.map(Player::opponent))?;
        let is_draw = opening.winner == Winner::Nobody;
        let to = match opening.best_move {
            Some(to) => to,
            None => self.state.cgls_game.fullest_option(&self.state.position, self.budget)?.expect("there is a move"),
        };
        self.say(&format!("cgl moves: {}.", advice(&self.state.cgls_game.scheme, &self.state.position, &to)))?;
        self.state.position = to;
        if is_draw && !std::mem::replace(&mut self.state.has_told_of_draw, true) {
            self.say("With perfect play this game never ends, and is a draw. Type quit to stop.")?;
        }
        Ok(())
    }

    pub(super) fn answer(&mut self, line: &str) -> Result<(), Halt> {
        self.budget.check_now()?;
        let offer = self.state.offer.take();
        match (line.to_lowercase().as_str(), offer) {
            ("", _) => {}
            ("quit" | "q" | "exit", _) => self.state.is_over = true,
            ("yes" | "y", Some(to)) => self.make_persons_move(to)?,
            ("yes" | "y", None) => self.say("No move has been suggested. Type hint for one.")?,
            ("help" | "?", _) => self.help()?,
            ("hint" | "h", _) => {
                let opening = self.solve(self.state.player)?;
                let lead = if opening.winner == Winner::Nobody { "You can keep the draw" } else { "You can win" };
                match opening.best_move {
                    Some(to) => self.offer(lead, to)?,
                    None => self.say("Every move loses against perfect play.")?,
                }
            }
            ("moves" | "m", _) => self.list()?,
            ("undo" | "u", _) => match self.state.history.pop() {
                Some(earlier) => {
                    self.state.position = earlier;
                    self.draw()?;
                }
                None => self.say("You have made no move yet.")?,
            },
            _ => self.try_move(line)?,
        }
        Ok(())
    }

    /// Suggests a move, which the person can accept with `yes`.
    fn offer(&mut self, lead: &str, to: Position) -> io::Result<()> {
        self.say(&format!(
            "{lead}: {}. Type yes to make that move.",
            advice(&self.state.persons_game.scheme, &self.state.position, &to)
        ))?;
        self.state.offer = Some(to);
        Ok(())
    }

    /// After an illegal step on `stones`, offers the move that takes the stones asked for and the fewest others, if
    /// there is exactly one such move.
    fn offer_nearest_move(&mut self, asked: &Position) -> Result<(), Halt> {
        let Position::Stones(kept) = asked else { return Ok(()) };
        let mut options = self.options()?.unwrap_or_default();
        options.retain(|option| {
            *asked != self.state.position && option.stones().iter().all(|stone| kept.binary_search(stone).is_ok())
        });
        options.sort_by_key(Position::stone_count);
        match options.pop() {
            Some(to) if options.last().is_none_or(|next| next.stone_count() < to.stone_count()) => {
                Ok(self.offer("The nearest move", to)?)
            }
            _ => Ok(()),
        }
    }

    fn list(&mut self) -> Result<(), Halt> {
        match self.options()? {
            Some(options) => self.list_moves(&options),
            None => Ok(self.say("There are too many moves to list.")?),
        }
    }

    fn list_moves(&mut self, options: &[Position]) -> Result<(), Halt> {
        let scheme = &self.state.persons_game.scheme;
        let from = &self.state.position;
        for to in options.iter().rev().take(MAX_LISTED) {
            let text = scheme.describe_move(from, to) + &name_in_brackets(scheme, from, to);
            hanging(self.out, "  ", "    ", &printable(&text))?;
        }
        if options.len() > MAX_LISTED {
            writeln!(self.out, "  and {} more", grouped(options.len() - MAX_LISTED))?;
        }
        Ok(())
    }

    /// Makes the move that `text` describes or names, or says why it is not a move.
    fn try_move(&mut self, text: &str) -> Result<(), Halt> {
        let scheme = self.state.persons_game.scheme.clone();
        let budget = self.budget;
        let read = read_move(&scheme, &self.state.position, text, budget);
        let explained =
            read.as_ref().ok().map(|to| Explanation::new(&scheme, &self.state.position, to, budget)).transpose()?;
        if !explained.as_ref().is_some_and(Explanation::is_legal) && names_a_clause(&scheme, text) {
            let options = self.options()?.unwrap_or_default();
            let mut named = moves_named(&scheme, &self.state.position, options, text, budget)?;
            match named.len() {
                0 if explained.is_some() => {}
                0 => return Ok(self.say("No move from here has that name. Type `moves` for a list.")?),
                1 => return self.make_persons_move(named.remove(0)),
                _ => {
                    self.say("Several moves have that name. Type what to do:")?;
                    return self.list_moves(&named);
                }
            }
        }
        let to = match read {
            Err(error) if error.is_error() => {
                let advice = nearest(text, COMMANDS)
                    .map_or(format!("Type a move{}, or `moves` for a list.", self.example()), |word| {
                        format!("Did you mean `{word}`?")
                    });
                self.say(&format!("Sorry, {}. {advice}", error.message))?;
                return Ok(());
            }
            to => to?,
        };
        let explanation = explained.expect("a position that was read has been explained");
        if explanation.is_legal() {
            return self.make_persons_move(to);
        }
        let excerpts = Excerpts { sources: &self.state.notes.sources, colour: self.state.options.colour };
        write_verdict(self.out, &scheme, [&self.state.position, &to], &explanation, excerpts)?;
        self.offer_nearest_move(&to)
    }
}
