//! Shell completions and the manual page, from the definitions of the commands.

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::{Generator, Shell};
use clap_mangen::Man;

use super::arguments::Cli;
use super::flags::Common;

pub fn completions(shell: Shell, out: &mut dyn Write) -> io::Result<()> {
    let mut command = Cli::command().bin_name("cgl");
    let mut script = Vec::new();
    command.build();
    shell.try_generate(&command, &mut script)?;
    out.write_all(&script)
}

/// One page, with a section for each command. The flags that most share are given once.
pub fn page(out: &mut dyn Write) -> io::Result<()> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let man = Man::new(root.clone());
    let common = Common::augment_args(clap::Command::new("cgl").disable_help_flag(true));
    [Man::render_title, Man::render_name_section, Man::render_synopsis_section]
        .iter()
        .try_for_each(|part| part(&man, out))?;
    writeln!(out, ".SH COMMANDS")?;
    for command in root.get_subcommands() {
        let is_common = |id: &clap::Id| {
            command.get_arguments().any(|flag| flag.get_id() == "engine")
                && common.get_arguments().any(|flag| flag.get_id() == id)
        };
        let own = Man::new(command.clone().mut_args(|flag| {
            let is_hidden = is_common(flag.get_id()) || flag.get_id() == "help";
            flag.hide(is_hidden)
        }));
        writeln!(out, ".SS cgl {}", command.get_name())?;
        let parts = [
            Man::render_synopsis_section,
            Man::render_description_section,
            Man::render_options_section,
            Man::render_extra_section,
        ];
        parts.iter().try_for_each(|part| without_headings(out, |text| part(&own, text)))?;
    }
    writeln!(out, ".SH \"FLAGS OF THE COMMANDS THAT TAKE A GAME\"")?;
    without_headings(out, |text| Man::new(common).render_options_section(text))?;
    writeln!(out, ".SH \"EXIT STATUS\"")?;
    without_headings(out, |text| man.render_extra_section(text))
}

fn without_headings(out: &mut dyn Write, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut text = Vec::new();
    render(&mut text)?;
    String::from_utf8_lossy(&text)
        .lines()
        .try_for_each(|line| writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line }))
}
