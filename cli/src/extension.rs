//! What a game can add to the command line: commands, and formats of level files.

use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, Args, Command};
use playbench_authoring::sheets::{ImportPlan, Prefer};
use playbench_core::Project;
use playbench_core::files::Contents;
use playbench_core::text::Encoding;

use crate::Failure;

/// A command of one game. Its fields are its arguments, and its doc comment is its help.
pub trait GameCommand: Args {
    /// What is typed.
    const NAME: &'static str;

    /// `root` is the project's folder, if there is one.
    fn run(self, root: Option<&Path>) -> Result<ExitCode, Failure>;
}

/// A [`GameCommand`], whichever it is.
pub(crate) struct ErasedCommand {
    pub(crate) name: &'static str,
    pub(crate) arguments: fn(Command) -> Command,
    pub(crate) run: fn(&ArgMatches, Option<&Path>) -> Result<ExitCode, Failure>,
}

impl ErasedCommand {
    pub(crate) fn of<C: GameCommand>() -> Self {
        Self {
            name: C::NAME,
            arguments: C::augment_args,
            run: |matches, root| {
                let command = C::from_arg_matches(matches)
                    .map_err(|error| Failure::Usage(error.to_string()))?;
                command.run(root)
            },
        }
    }
}

/// Why a file of levels is not imported: a message for each thing that is in the way.
#[derive(Debug, thiserror::Error)]
#[error("{}", Vec::from_iter(.0.iter().map(crate::output::escape)).join("\n"))]
pub struct LevelErrors(pub Vec<String>);

/// Works out an import on a version of the project.
pub type Importer = Box<dyn Fn(&Project, Option<Prefer>) -> Result<ImportPlan, LevelErrors>>;

/// Files other than sheets, in which a game's players share the records of one collection.
pub trait LevelFormat: Send + Sync {
    /// The name of that collection.
    fn collection(&self) -> &'static str;

    /// What one record is called in messages: `stage`.
    fn noun(&self) -> &'static str;

    /// The files that it imports, for the help: `levels (.xsb)`.
    fn description(&self) -> &'static str;

    /// The text of `file` and the number of records in it, or none if `file` is not of this format.
    fn export(&self, project: &Project, file: &Path) -> Result<Option<(String, usize)>, Failure>;

    /// Reads `file`, unless it is not of this format. `encoding` is the one that the user has named.
    fn read(
        &self,
        project: &Project,
        file: &Path,
        contents: &Contents,
        encoding: Option<Encoding>,
    ) -> Result<Option<Importer>, Failure>;
}
