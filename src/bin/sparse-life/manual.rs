//! The subcommands that describe the program: `completions` and `man`, which are generated from the
//! options' help, and `list`, which shows the built-in patterns.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use serde::Serialize;
use sparse_life::format::ReadOptions;
use sparse_life::{Board, patterns};

use crate::shared::failure::CliResult;
use crate::shared::output;

pub fn completions(shell: Shell, mut command: Command) -> CliResult {
    // clap_complete panics if a write fails, so let it write to a buffer.
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    Ok(output::stdout().write_all(&script)?)
}

/// Prints one page, with a section for each subcommand.
pub fn man_page(command: Command) -> CliResult {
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

/// A subcommand's own page, with its headings lowered by one level.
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

#[derive(clap::Args)]
pub struct ListArgs {
    /// Print one JSON object for each pattern, a line each
    #[arg(long)]
    json: bool,
}

/// The keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
struct ListedPattern<'a> {
    name: &'a str,
    description: String,
    author: Option<&'a str>,
    population: usize,
}

pub fn list(args: ListArgs) -> CliResult {
    let width = patterns::names().map(str::len).max().unwrap_or(0);
    for name in patterns::names() {
        let loaded = ReadOptions::new().parse::<Board>(patterns::rle(name)?)?;
        let entry = ListedPattern {
            name,
            description: loaded.metadata().comments().join(" "),
            author: loaded.metadata().author(),
            population: loaded.pattern().population(),
        };
        match args.json {
            true => output::print_json(&entry)?,
            false => output::print(format_args!("{name:width$}  {}", entry.description))?,
        }
    }
    Ok(())
}
