//! `sparse-life completions` and `sparse-life man`, which are made from the options' own help.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::shared::failure::Outcome;
use crate::shared::output;

pub fn completions(shell: Shell, mut command: Command) -> Outcome {
    // The generator panics if a write fails, so it gets a buffer.
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    Ok(output::stdout().write_all(&script)?)
}

/// One page, with a section for each subcommand.
pub fn man_page(command: Command) -> Outcome {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    for subcommand in command.get_subcommands() {
        let name = subcommand.get_name().to_uppercase();
        writeln!(page, ".SH \"SPARSE-LIFE {name}\"")?;
        page.extend(subsections(subcommand)?.bytes());
    }
    Ok(output::stdout().write_all(&page)?)
}

fn subsections(subcommand: &Command) -> io::Result<String> {
    let (man, mut text) = (Man::new(subcommand.clone()), Vec::new());
    man.render_description_section(&mut text)?;
    man.render_synopsis_section(&mut text)?;
    man.render_options_section(&mut text)?;
    if subcommand.get_after_help().is_some() {
        man.render_extra_section(&mut text)?;
    }
    Ok(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS "))
}
