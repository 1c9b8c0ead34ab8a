//! What a game can add to the command line: commands, and formats of level files.

use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, Args, Command};
use playbench_authoring::Workspace;
use playbench_authoring::sheets::{ImportPlan, Prefer};
use playbench_core::Project;
use playbench_core::files::Contents;
use playbench_core::text::Encoding;

use crate::{App, Failure};

/// A command of one game. Its fields are its arguments, and its doc comment is its help.
pub trait GameCommand: Args {
    /// What is typed.
    const NAME: &'static str;

    /// Does the work, and gives the exit status.
    fn run(self, project: &ProjectFolder<'_>) -> Result<ExitCode, Failure>;
}

/// The project that a command was started in or given, if there is one.
pub struct ProjectFolder<'a> {
    pub(crate) app: &'a App,
    pub(crate) root: Option<&'a Path>,
}

impl ProjectFolder<'_> {
    /// The folder, of which nothing has been read.
    pub fn root(&self) -> Option<&Path> {
        self.root
    }

    /// Opens the project, to read it or change it.
    pub fn open(&self) -> Result<Workspace, Failure> {
        self.app.workspace(self.root.ok_or(Failure::NoProject)?)
    }
}

/// A [`GameCommand`], whichever it is.
pub(crate) struct ErasedCommand {
    pub(crate) name: &'static str,
    pub(crate) arguments: fn(Command) -> Command,
    pub(crate) run: fn(&ArgMatches, &ProjectFolder<'_>) -> Result<ExitCode, Failure>,
}

impl ErasedCommand {
    pub(crate) fn of<C: GameCommand>() -> Self {
        Self {
            name: C::NAME,
            arguments: C::augment_args,
            run: |matches, project| {
                let command = C::from_arg_matches(matches)
                    .map_err(|error| Failure::Usage(error.to_string()))?;
                command.run(project)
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
