//! Parses the command line, and runs the command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches};

use crate::arguments::{Arguments, CliCommand};
use crate::inputs::nearest_project;
use crate::{
    App, Failure, check, diff, exchange, export, init, merging, new, output, play, playtest, prove,
    replay, tune, values, workflow,
};

/// The place of the games' commands in the help: after `rename`.
const GAME_COMMANDS_AT: usize = 15;

impl App {
    /// Runs the command that the program's arguments name. With none, that is the editor.
    ///
    /// In a browser it hands its games to the web player instead.
    pub fn run(&self) -> ExitCode {
        if !crate::HAS_COMMANDS {
            #[cfg(all(feature = "screens", target_family = "wasm"))]
            crate::web_player::install(self);
            return ExitCode::SUCCESS;
        }
        #[cfg(all(windows, feature = "window"))]
        if crate::detached::start_editor() {
            return ExitCode::SUCCESS;
        }
        let matches = self.parser().try_get_matches();
        let matches = matches.unwrap_or_else(|error| self.exit_with(&error));
        let result = self.dispatch(&matches);
        #[cfg(all(windows, feature = "window"))]
        let result = result.inspect_err(crate::detached::show_failure);
        result.unwrap_or_else(Failure::report)
    }

    /// The arguments, with what the games add to them.
    fn parser(&self) -> clap::Command {
        let complete = |argument: Arg| match argument.get_id().as_str() {
            "game" | "games" => argument.value_parser(self.games().names()),
            "imported" => {
                let mut help = argument.get_help().cloned().unwrap_or_default().to_string();
                for format in &self.level_formats {
                    help += &format!(
                        "; for {} also {}",
                        format.collection(),
                        format.description()
                    );
                }
                argument.help(help)
            }
            _ => argument,
        };
        let mut parser = Arguments::command().mut_subcommands(|command| command.mut_args(complete));
        for own in &self.commands {
            let command = clap::Command::new(own.name).display_order(GAME_COMMANDS_AT);
            parser = parser.subcommand((own.arguments)(command));
        }
        parser
    }

    /// Prints help, or an error in the arguments. Clap quotes them as they are, so it is given them again, escaped.
    fn exit_with(&self, error: &clap::Error) -> ! {
        let escaped = std::env::args_os().map(|argument| output::escape(argument.display()));
        if let Err(escaped) = self.parser().try_get_matches_from(escaped) {
            escaped.exit();
        }
        let _ = output::message(error.to_string().trim_end());
        std::process::exit(error.exit_code())
    }

    fn dispatch(&self, matches: &ArgMatches) -> Result<ExitCode, Failure> {
        let found = || {
            matches
                .get_one::<PathBuf>("project")
                .cloned()
                .or_else(nearest_project)
        };
        if let Some((name, arguments)) = matches.subcommand()
            && let Some(own) = self.commands.iter().find(|own| own.name == name)
        {
            let root = found();
            let root = root.as_deref();
            return (own.run)(arguments, &crate::ProjectFolder { app: self, root });
        }
        let root = || found().ok_or(Failure::NoProject);
        let open = || self.open(&root()?);
        let workspace = || self.workspace(&root()?);
        let arguments = Arguments::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
        let games = &self.games();
        match arguments.command.unwrap_or(CliCommand::Edit) {
            CliCommand::Edit => play::edit(self, found())?,
            CliCommand::New(arguments) => new::run(self, &arguments)?,
            CliCommand::Init { folder } => {
                init::run(
                    &folder.or(arguments.project).unwrap_or(".".into()),
                    &self.source,
                )?;
            }
            CliCommand::Play(arguments) => play::run(self, open()?, arguments)?,
            CliCommand::Replay(arguments) => return replay::run(self, open()?, &arguments),
            CliCommand::Playtest(arguments) => return playtest::run(games, &arguments, open),
            CliCommand::Prove(arguments) => prove::run(games, &open()?, &arguments)?,
            CliCommand::Tune(arguments) => tune::run(games, workspace()?, &arguments)?,
            CliCommand::Check(arguments) => return check::run(games, &open()?, &arguments),
            CliCommand::List {
                lists_games: true, ..
            } => values::list_games(games, &open()?)?,
            CliCommand::List { collection, .. } => values::list(&open()?, collection.as_deref())?,
            CliCommand::Get { address } => values::get(&open()?, &address)?,
            CliCommand::Set { address, value } => values::set(workspace()?, &address, &value)?,
            CliCommand::Search { text } => values::search(&open()?, text)?,
            CliCommand::Refs { address } => values::refs(&open()?, &address)?,
            CliCommand::Rename { address, id } => values::rename(workspace()?, &address, &id)?,
            CliCommand::Import(arguments) => exchange::import(self, workspace()?, &arguments)?,
            CliCommand::Export(arguments) => export::run(self, &open()?, &arguments)?,
            CliCommand::Diff(arguments) => diff::run(games, &open()?, &arguments)?,
            CliCommand::SetupGit => merging::set_up(open()?.root())?,
            CliCommand::MergeDriver(arguments) => return merging::merge(games, &arguments),
            CliCommand::SetupCi { source, force } => {
                workflow::set_up(open()?.root(), &self.source, source, force)?;
            }
            #[cfg(target_family = "wasm")]
            CliCommand::Lsp => unreachable!("a browser runs no command"),
            #[cfg(not(target_family = "wasm"))]
            CliCommand::Lsp => {
                return Ok(playbench_lsp::serve(
                    games,
                    io::BufReader::new(io::stdin()),
                    io::stdout(),
                )?);
            }
            #[cfg(feature = "network")]
            CliCommand::Lobby { listen } => crate::lobby::run(listen.as_deref())?,
            #[cfg(not(feature = "network"))]
            CliCommand::Lobby { .. } => return Err(Failure::no_network()),
            CliCommand::Completions { shell } => {
                // The generator panics on a closed pipe, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut self.parser(), "playbench", &mut script);
                io::stdout().write_all(&script)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
