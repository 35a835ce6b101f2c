//! The commands, with the flags that only one of them has.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::flags::{
    Auditing, Common, Drawing, Family, FormatFlags, FormatName, Output, Pair, PlayerName, Plotting, Saving, Target,
};
use super::numbers::{order, stones};

/// Analyses combinatorial games that are written as mathematics.
#[derive(Parser)]
#[command(name = "cgl", version, max_term_width = 80, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub task: Task,
}

#[derive(Subcommand)]
pub enum Task {
    #[command(flatten)]
    Command(Box<Command>),
    /// Serve an editor, by the Language Server Protocol
    #[command(after_help = "Example: cgl lsp")]
    Lsp {
        /// Talk on standard input and output, as it always does
        #[arg(long)]
        stdio: bool,
        /// The editor's process, which some editors name; the server ends when its input does
        #[arg(long = "clientProcessId", value_name = "PID")]
        client_process_id: Option<String>,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example: cgl completions bash > ~/.local/share/bash-completion/completions/cgl")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example: cgl man | man -l -")]
    Man,
}

const EXIT_STATUS: &str = "Exit status: 0 done; 1 a claim failed or a comparison came out negative;\n\
     2 a faulty file or command line; 3 a limit was reached; 4 an audit failed.";

#[derive(Subcommand)]
pub enum Command {
    /// Say who wins and how, count the positions, judge flatness, and check the claims
    #[command(alias = "analyse", after_help = "Example: cgl analyze maya -p sizes=2,4,6")]
    Analyze {
        #[command(flatten)]
        target: Target,
        /// Do not check the file's claims
        #[arg(long)]
        no_claims: bool,
        #[command(flatten)]
        auditing: Auditing,
    },
    /// Report the mistakes in some files, then check their claims
    #[command(after_help = "Example: cgl check *.game")]
    Check {
        /// Paths of .game files, names of bundled games, or - for standard input
        #[arg(required = true, value_name = "GAME")]
        games: Vec<PathBuf>,
        /// Only read the files; explore no position
        #[arg(long)]
        no_claims: bool,
        #[command(flatten)]
        auditing: Auditing,
        #[command(flatten)]
        common: Common,
    },
    /// List every position in scope with its values
    #[command(after_help = "Example: cgl table wythoff --where 'grundy(A) = 0'")]
    Table {
        #[command(flatten)]
        target: Target,
        /// Keep only the positions A of which this is true
        #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
        filter: Option<String>,
        /// Give each position's genus, which tells how it plays in misère sums with Nim
        #[arg(long)]
        genus: bool,
        /// Add a column, which is worked out for each position A; may repeat
        #[arg(long = "column", value_name = "NAME=EXPR")]
        columns: Vec<String>,
        /// Give each pile or part a column of its own
        #[arg(long)]
        split: bool,
        #[command(flatten)]
        auditing: Auditing,
    },
    /// List the moves from the start, the clauses that allow them, and their values
    #[command(after_help = "Example: cgl moves wythoff --at 2,3")]
    Moves {
        #[command(flatten)]
        target: Target,
    },
    /// Say why a step is a move or is not; or, without --to, how the rule is compiled
    #[command(after_help = "Example: cgl explain wythoff --at 4,6 --to 2,5")]
    Explain {
        #[command(flatten)]
        target: Target,
        /// The position after the step, written as for --at
        #[arg(long, value_name = "POS", allow_hyphen_values = true)]
        to: Option<String>,
    },
    /// Play against perfect play, with hints and undo
    #[command(after_help = "Example: cgl play wythoff --at 5,8")]
    Play {
        #[command(flatten)]
        target: Target,
        /// Who cannot move wins
        #[arg(long)]
        misere: bool,
        /// Let cgl move first
        #[arg(long)]
        second: bool,
        /// In a partizan game, your side
        #[arg(long = "as", value_name = "PLAYER", value_enum, default_value_t, ignore_case = true)]
        player: PlayerName,
    },
    /// Work out an expression as a claim would, with A the start
    #[command(
        override_usage = "cgl eval [OPTIONS] [GAME] <EXPR>",
        after_help = "Example: cgl eval nim 'grundy([1, 2, 4])'"
    )]
    Eval {
        /// The path of a .game file, the name of a bundled game, or - for standard input; it may be left out
        #[arg(value_name = "GAME", allow_hyphen_values = true)]
        first: PathBuf,
        /// The expression, such as 'value("^") + value("*")'
        #[arg(value_name = "EXPR", allow_hyphen_values = true)]
        second: Option<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Find only the start's value and one winning move, by the fastest route
    #[command(after_help = "Example: cgl solve cram -p rows=5 -p columns=6")]
    Solve {
        #[command(flatten)]
        target: Target,
        /// Who cannot move wins
        #[arg(long)]
        misere: bool,
        /// Find only who wins and how, and no value; that reaches further
        #[arg(long)]
        outcome: bool,
        #[command(flatten)]
        family: Family,
        #[command(flatten)]
        saving: Saving,
    },
    /// Give the values of one heap or pile of each size, and their period
    #[command(after_help = "Example: cgl sequence octal -p digits=1,3,7 --to 200")]
    Sequence {
        #[command(flatten)]
        target: Target,
        /// The first size that is written
        #[arg(long, value_name = "N", value_parser = stones, allow_hyphen_values = true, default_value = "0")]
        from: u64,
        /// The largest size [default: the start's]
        #[arg(long, value_name = "N", value_parser = stones, allow_hyphen_values = true)]
        to: Option<u64>,
        /// Leave the values out
        #[arg(long)]
        summary: bool,
        #[command(flatten)]
        auditing: Auditing,
        #[command(flatten)]
        family: Family,
        #[command(flatten)]
        saving: Saving,
    },
    /// Find the misère quotient, which tells who wins every misère sum of the game's positions
    #[command(after_help = "Example: cgl quotient octal -p n=200")]
    Quotient {
        #[command(flatten)]
        target: Target,
        /// Stop once the quotient is known to have more elements; it may be infinite [default: 5000]
        #[arg(long, value_name = "N", value_parser = order,  help_heading = "Limits")]
        max_order: Option<u16>,
        #[command(flatten)]
        family: Family,
        #[command(flatten)]
        saving: Saving,
    },
    /// Look for short formulas that fit the values, and print each as a claim
    #[command(after_help = "Example: cgl guess wythoff")]
    Guess {
        #[command(flatten)]
        target: Target,
    },
    /// Analyse the game for each value of some parameters, or for each graph of a file
    #[command(after_help = "Example: cgl sweep set_nim --over 'm, n in 0..7'")]
    Sweep {
        #[command(flatten)]
        target: Target,
        /// Do not check the file's claims
        #[arg(long)]
        no_claims: bool,
        #[command(flatten)]
        family: Family,
        #[command(flatten)]
        saving: Saving,
    },
    /// Merge the positions that play alike, to give the irreducible game
    #[command(after_help = "Example: cgl reduce kayles -p n=6 --steps")]
    Reduce {
        #[command(flatten)]
        target: Target,
        /// Also show the game after each step, which merges isomorphic subgames
        #[arg(long)]
        steps: bool,
    },
    /// Say whether two games are equivalent or isomorphic, or which is greater, and where their rules differ
    #[command(after_help = "-p goes to each game that declares the parameter, and --at is the first game's start.\n\n\
                            Example: cgl compare set_nim chocolate")]
    Compare(Pair),
    /// Draw the positions and moves, with their values, as SVG, TikZ or DOT
    #[command(after_help = "Example: cgl graph kayles --reduced -o kayles.svg")]
    Graph(Drawing),
    /// Draw a heat map of two piles, the nim-sequence of one pile or heap, or a thermograph, as SVG, PNG or TikZ
    #[command(after_help = "Example: cgl plot wythoff -p a=1000 -p b=1000 --outcomes -o wythoff.png")]
    Plot(Plotting),
    /// Write one web page with the rule, the results, pictures and a board to play on
    #[command(after_help = "Example: cgl report maya -o maya.html")]
    Report {
        #[command(flatten)]
        target: Target,
        /// The file to write, which ends in .html
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Do not check the file's claims
        #[arg(long)]
        no_claims: bool,
    },
    /// List the bundled games, whose names serve as GAME in any folder
    #[command(after_help = "Example: cgl list")]
    List {
        #[command(flatten)]
        output: Output,
    },
    /// Write NAME.game, a game that runs, to start from; no file is ever overwritten
    #[command(after_help = "Example: cgl new my_game --from wythoff")]
    New {
        /// The name of the file, and of the game
        name: PathBuf,
        /// Start from a copy of this game
        #[arg(long, value_name = "GAME")]
        from: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
    /// Tidy the spaces and indentation of some files
    #[command(after_help = "Example: cgl fmt --unicode my_game.game")]
    Fmt(FormatFlags),
}

impl Command {
    /// The flags that most commands share. A command that lacks some of them gets their defaults.
    pub fn common(&self) -> Common {
        match self {
            Command::List { output } | Command::New { output, .. } | Command::Fmt(FormatFlags { output, .. }) => {
                Common { format: output.format, ..Common::default() }
            }
            Command::Check { common, .. } | Command::Eval { common, .. } => common.clone(),
            Command::Analyze { target, .. }
            | Command::Table { target, .. }
            | Command::Moves { target }
            | Command::Guess { target }
            | Command::Solve { target, .. }
            | Command::Sequence { target, .. }
            | Command::Quotient { target, .. }
            | Command::Report { target, .. }
            | Command::Graph(Drawing { target, .. })
            | Command::Plot(Plotting { target, .. })
            | Command::Explain { target, .. }
            | Command::Play { target, .. }
            | Command::Sweep { target, .. }
            | Command::Reduce { target, .. }
            | Command::Compare(Pair { target, .. }) => target.common.clone(),
        }
    }

    /// Whether the command can write its result in this format.
    pub fn writes(&self, format: FormatName) -> bool {
        match self {
            Command::Play { .. } => format == FormatName::Text,
            _ if matches!(format, FormatName::Text | FormatName::Json) => true,
            Command::Solve { family, .. } | Command::Sequence { family, .. } | Command::Quotient { family, .. }
                if family.is_given() =>
            {
                format != FormatName::Bfile
            }
            Command::Sequence { summary, .. } => !summary,
            Command::Table { .. }
            | Command::Moves { .. }
            | Command::Sweep { .. }
            | Command::Reduce { .. }
            | Command::List { .. } => format != FormatName::Bfile,
            _ => false,
        }
    }
}
