//! The plugin API: how a game adds views of its own to those that every collection gets.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Ui;
use playbench_authoring::sheets::{ImportError, ImportOptions, ImportPlan};
use playbench_authoring::{EditError, Transaction};
use playbench_core::Project;
use playbench_core::files::Contents;
use playbench_core::grid::{Cell, Grid, Palette};
use playbench_core::project::Record;
use playbench_player::GameRunners;
use playbench_sim::Games;
use playbench_ui::Icon;

use super::EditorContext;

/// Writes the sample project into a folder.
pub type WriteSample = Arc<dyn Fn(&Path) -> Result<(), Box<dyn Error + Send + Sync>> + Send + Sync>;

/// Writes a web site that plays the games of these names into a folder. Gives the path of its zip.
pub type WriteSite = Arc<
    dyn Fn(&Project, &[String], &Path) -> Result<PathBuf, Box<dyn Error + Send + Sync>>
        + Send
        + Sync,
>;

/// Works out the import of a file of levels, if a game has a format for it. Gives the collection that they go in.
/// The arguments are the project, the file, what it holds, and the options that the user has chosen.
pub type ReadLevels = Arc<
    dyn Fn(
            &Project,
            &Path,
            &Contents,
            &ImportOptions,
        ) -> Option<(&'static str, Result<ImportPlan, ImportError>)>
        + Send
        + Sync,
>;

/// Adds to an edit what must go with it, such as text that quotes a part which has moved.
pub type Amendment = fn(&mut Transaction) -> Result<(), EditError>;

/// All that the editor knows of games.
#[derive(Clone)]
pub struct Plugins {
    /// Their rules.
    pub games: Games,
    /// Their screens.
    pub runners: GameRunners,
    /// Each makes one game's views. It is called for every project that is opened.
    pub editors: Vec<fn() -> Box<dyn EditorPlugin>>,
    /// What the welcome screen makes a new project with.
    pub write_sample: WriteSample,
    /// What File › Share writes with.
    pub write_site: WriteSite,
    /// What File › Import reads level files with.
    pub read_levels: ReadLevels,
}

/// A game's own views. Only [`Self::game`] is required.
///
/// One value lasts as long as a project is open, and holds the state of the views. They change
/// content only through [`EditorContext::edit`], so undo, saving and live play need nothing more.
pub trait EditorPlugin {
    /// The name of the game, as `playbench.ron` has it.
    fn game(&self) -> &'static str;

    /// The views of the game's content as a whole. The project tree lists them.
    fn pages(&self) -> &'static [PluginPage] {
        &[]
    }

    /// Draws one of [`Self::pages`]. A stored layout may ask for a name that is no longer among them.
    fn show_page(&mut self, _name: &str, _: &mut Ui, _: &mut EditorContext) {}

    /// The collection that one of [`Self::pages`] is about. Ctrl+N there makes a record of it.
    fn page_collection(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// What the game adds to each edit that is made in a view, within the same undo step.
    fn amendment(&self) -> Option<Amendment> {
        None
    }

    /// The names of the tabs that a record of this collection has before its form.
    fn record_tabs(&self, _collection: &str) -> &'static [&'static str] {
        &[]
    }

    /// Draws one of [`Self::record_tabs`].
    fn show_record_tab(&mut self, _name: &str, _: &mut Ui, _: &mut EditorContext, _: Record<'_>) {}

    /// Runs a command on the part of the record that is selected in one of its tabs.
    /// Returns false if none is, so that the command is for the whole record.
    fn run_on_part(&mut self, _: PartCommand, _: &mut EditorContext, _: Record<'_>) -> bool {
        false
    }

    /// What the game adds to the painter, if it has a collection with a grid.
    fn grids(&mut self) -> Option<&mut dyn GridPlugin> {
        None
    }
}

/// What a game adds to the tile painter.
pub trait GridPlugin {
    /// Draws the bar under the painter, and returns what to draw over the grid.
    fn painter_bar(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        record: Record<'_>,
    ) -> Overlay;

    /// Gives the tiles the pictures and the colours that they have in the project's game.
    fn restyle(&mut self, _: &Project, _: &mut Palette) {}

    /// Changes what a stroke has made of `before`, where the game knows better. With no `brush`, it has erased.
    fn adjust_stroke(&self, _before: &Grid, _after: &mut Grid, _brush: Option<i32>) {}

    /// Tiles in the game's own text format, for the clipboard.
    fn block_to_text(&self, block: &Grid) -> String;

    /// Reads pasted text in that format, or tells the user why it is not.
    fn block_from_text(&self, text: &str) -> Result<Grid, Box<dyn Error>>;
}

/// A view that a game has of its content as a whole.
pub struct PluginPage {
    /// The title of its tab. Stored layouts know it by this.
    pub name: &'static str,
    /// What stands before its name in the project tree.
    pub icon: Icon,
}

/// What a game draws over a grid in the painter.
#[derive(Default)]
pub struct Overlay {
    /// The cells that are darkened.
    pub shaded: Vec<Cell>,
    /// What the shade says of a cell.
    pub meaning: &'static str,
    /// What is shown in place of the grid until the next stroke.
    pub shown: Option<Grid>,
}

/// What the editor's keys do to a part of a record while one is selected.
#[derive(Clone, Copy)]
pub enum PartCommand {
    /// Add a copy of the part.
    Duplicate,
    /// Take the part out of the record.
    Remove,
}

/// The games' views of one open project.
pub(crate) struct PluginViews(Vec<Box<dyn EditorPlugin>>);

impl PluginViews {
    pub(crate) fn new(plugins: &Plugins) -> Self {
        Self(plugins.editors.iter().map(|make| make()).collect())
    }

    pub(crate) fn pages_of(&self, game: Option<&str>) -> &'static [PluginPage] {
        self.0
            .iter()
            .find(|plugin| Some(plugin.game()) == game)
            .map_or(&[], |plugin| plugin.pages())
    }

    pub(crate) fn of(&mut self, game: Option<&str>) -> Option<&mut dyn EditorPlugin> {
        Some(
            self.0
                .iter_mut()
                .find(|plugin| Some(plugin.game()) == game)?
                .as_mut(),
        )
    }
}
