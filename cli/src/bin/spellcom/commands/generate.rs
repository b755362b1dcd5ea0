//! `spellcom completions` and `spellcom man`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_mangen::Man;

use crate::{Cli, files};

pub fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "spellcom", &mut script);
    files::print(script)?;
    Ok(ExitCode::SUCCESS)
}

/// One page, with a section for each command.
pub fn man() -> anyhow::Result<ExitCode> {
    let (mut cli, mut page) = (Cli::command().disable_help_subcommand(true), Vec::new());
    cli.build();
    Man::new(cli.clone()).render(&mut page)?;
    for command in cli.get_subcommands() {
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page.extend(format!(".SH \"SPELLCOM {}\"\n", command.get_name().to_uppercase()).bytes());
        page.extend(String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ").bytes());
    }
    files::print(page)?;
    Ok(ExitCode::SUCCESS)
}
