//! The program: its games, and its sample project.

use std::path::Path;
use std::sync::Arc;

use clap::Subcommand;
use include_dir::Dir;
use playbench_authoring::Workspace;
use playbench_core::Project;
use playbench_player::GameRunners;
use playbench_sim::{Game, Games, Rules};

use crate::arguments::CliCommand;
use crate::extension::ErasedCommand;
use crate::workflow::Source;
use crate::{Failure, GamePlugin, LevelFormat};

/// The editor and every command, for the games that it is given.
#[derive(Default)]
pub struct App {
    rules: Vec<Rules>,
    pub(crate) runners: GameRunners,
    #[cfg(feature = "window")]
    editors: Vec<fn() -> Box<dyn playbench_editor::EditorPlugin>>,
    pub(crate) commands: Vec<ErasedCommand>,
    pub(crate) level_formats: Vec<Arc<dyn LevelFormat>>,
    pub(crate) sample: Option<&'static Dir<'static>>,
    pub(crate) source: Source,
}

impl App {
    /// One with no game, which edits and checks a project's own collections.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game, which a project can then name in `games`.
    ///
    /// # Panics
    /// If it has a game of that name already, or a command that has the name of one of the game's.
    pub fn game<G: Game>(mut self, plugin: GamePlugin<G>) -> Self {
        let name = G::definition().name;
        assert!(
            self.runners.get(name).is_none(),
            "two games are named `{name}`"
        );
        self.rules.push(plugin.rules);
        self.runners.add(plugin.runner);
        #[cfg(feature = "window")]
        self.editors.extend(plugin.editor);
        for command in plugin.commands {
            let is_taken = CliCommand::has_subcommand(command.name)
                || self.commands.iter().any(|other| other.name == command.name);
            assert!(!is_taken, "two commands are named `{}`", command.name);
            self.commands.push(command);
        }
        self.level_formats.extend(plugin.level_formats);
        self
    }

    /// Sets the project that `new` copies from. It has each game's content in a folder of that game's name.
    pub fn sample(mut self, project: &'static Dir<'static>) -> Self {
        if crate::HAS_COMMANDS {
            self.sample = Some(project);
        }
        self
    }

    /// Sets the repository, and the tag or commit of it, that the workflow of a new project installs the program from.
    pub fn source(mut self, url: Option<&str>, revision: Option<&str>) -> Self {
        self.source = Source {
            url: url.map(str::to_owned),
            revision: revision.map(str::to_owned),
        };
        self
    }

    /// The rules of its games.
    pub fn games(&self) -> Games {
        self.rules.iter().copied().collect()
    }

    /// The ways in which its games are played.
    pub fn runners(&self) -> &GameRunners {
        &self.runners
    }

    /// What the editor is started with.
    #[cfg(feature = "window")]
    pub fn editor_plugins(&self) -> playbench_editor::Plugins {
        let (sample, games, formats) = (self.sample, self.games(), self.level_formats.clone());
        let source = self.source.clone();
        let site = crate::web_site::SiteWriter::of(self);
        playbench_editor::Plugins {
            write_site: Arc::new(move |project, games, folder| {
                Ok(site.write(project, games, folder, false)?)
            }),
            read_levels: Arc::new(move |project, file, contents, options| {
                crate::exchange::read_levels(&formats, project, file, contents, options)
            }),
            write_sample: Arc::new(move |folder| {
                crate::new::write(folder, &games.names(), sample)?;
                // The editor does not say what it writes, so it writes nothing outside the folder.
                let workflow = crate::workflow::Workflow::of(folder);
                if !workflow.is_in_repository {
                    workflow.write(&source)?;
                }
                Ok(())
            }),
            games: self.games(),
            runners: self.runners.clone(),
            editors: self.editors.clone(),
        }
    }

    pub(crate) fn open(&self, root: &Path) -> Result<Project, Failure> {
        Ok(Project::open(root, self.games().definitions())?)
    }

    pub(crate) fn workspace(&self, root: &Path) -> Result<Workspace, Failure> {
        Ok(Workspace::open(root, self.games().definitions())?)
    }
}
