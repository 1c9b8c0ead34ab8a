//! The `playbench` command: arguments and wiring.

#![forbid(unsafe_code)]

mod arguments;
mod check;
mod exchange;
mod export;
mod failure;
mod inputs;
mod levels;
#[cfg(feature = "network")]
mod lobby;
mod new;
mod output;
mod play;
mod playtest;
mod replay;
mod report;
mod solve;
mod values;
mod workers;

use std::io::{self, Write};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use failure::Failure;
use inputs::{nearest_project, open};

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| exit_with(&error));
    run(arguments).unwrap_or_else(Failure::report)
}

/// Prints help, or a fault in the arguments. Clap quotes them as they are, so it is given them again, escaped.
fn exit_with(error: &clap::Error) -> ! {
    let escaped = std::env::args_os().map(|argument| output::escape(argument.display()));
    match Arguments::try_parse_from(escaped) {
        Err(escaped) => escaped.exit(),
        Ok(_) => _ = output::message(error.to_string().trim_end()),
    }
    std::process::exit(error.exit_code())
}

fn run(Arguments { project, command }: Arguments) -> Result<ExitCode, Failure> {
    let root = || {
        project
            .clone()
            .or_else(nearest_project)
            .ok_or(Failure::NoProject)
    };
    match command.unwrap_or(Command::Edit) {
        Command::Edit => play::edit(project.or_else(nearest_project))?,
        Command::New(arguments) => new::run(&arguments)?,
        Command::Play(arguments) => play::run(open(&root()?)?, arguments)?,
        Command::Replay(arguments) => return replay::run(open(&root()?)?, &arguments),
        Command::Playtest(arguments) => return playtest::run(&arguments, || open(&root()?)),
        Command::Check(arguments) => return check::run(open(&root()?)?, &arguments),
        Command::Get { address } => values::get(&open(&root()?)?, &address)?,
        Command::Set { address, value } => values::set(&root()?, &address, &value)?,
        Command::Refs { address } => values::refs(&open(&root()?)?, &address)?,
        Command::Rename { address, id } => values::rename(&root()?, &address, &id)?,
        Command::Solve(arguments) => return solve::run(&arguments, root().ok().as_deref()),
        Command::Import(arguments) => exchange::import(&root()?, &arguments)?,
        Command::Export(arguments) => export::run(&open(&root()?)?, &arguments)?,
        #[cfg(feature = "network")]
        Command::Lobby { listen } => lobby::run(listen.as_deref())?,
        #[cfg(not(feature = "network"))]
        Command::Lobby { .. } => return Err(Failure::no_network()),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "playbench", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
