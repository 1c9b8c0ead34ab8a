//! The window: the welcome screen, or else an open project.

use egui::{Context, Ui, ViewportCommand};
use playbench_authoring::Workspace;
use playbench_player::data_folder;

use crate::context::{Exit, Plugins};
use crate::preferences::{EditorPaths, Preferences};
use crate::project_window::ProjectWindow;
use crate::welcome::Welcome;

/// The whole editor. [`run`](crate::run) puts it in a window, and a test draws it with [`Self::show`].
pub struct Editor {
    plugins: Plugins,
    window: Option<ProjectWindow>,
    welcome: Welcome,
    preferences: Preferences,
    paths: Option<EditorPaths>,
    title: String,
}

impl Editor {
    /// With no `paths`, nothing is remembered, and unsaved work does not outlast a crash.
    pub fn new(
        ctx: &Context,
        workspace: Option<Workspace>,
        plugins: Plugins,
        paths: Option<EditorPaths>,
    ) -> Self {
        let preferences =
            Preferences::read(paths.as_ref().map(|paths| paths.preferences_file.as_path()));
        ctx.set_theme(preferences.theme);
        let mut editor = Self {
            window: None,
            welcome: Welcome::new(plugins.clone()),
            plugins,
            preferences,
            paths,
            title: String::new(),
        };
        if let Some(workspace) = workspace {
            editor.open(ctx, workspace);
        }
        editor
    }

    /// The state of the game in the play panel, as headless play prints it.
    pub fn game_state(&self) -> Option<serde_json::Value> {
        self.window.as_ref()?.game_state()
    }

    /// Whether a save is under way.
    pub fn is_saving(&self) -> bool {
        self.window.as_ref().is_some_and(ProjectWindow::is_saving)
    }

    fn open(&mut self, ctx: &Context, workspace: Workspace) {
        let layout = self.preferences.layout_of(workspace.project().root());
        let autosaves = self
            .paths
            .as_ref()
            .and_then(|paths| data_folder(&paths.autosaves, workspace.project()));
        self.window = Some(ProjectWindow::new(
            ctx,
            workspace,
            &self.plugins,
            layout,
            autosaves.as_deref(),
        ));
        self.remember(ctx);
    }

    fn remember(&mut self, ctx: &Context) {
        self.preferences.theme = ctx.options(|options| options.theme_preference);
        if let Some(window) = &self.window {
            self.preferences.remember(window.root(), window.layout());
        }
        if let Some(EditorPaths {
            preferences_file: file,
            ..
        }) = &self.paths
            && let Err(error) = self.preferences.write(file)
        {
            eprintln!(
                "The layout is not remembered, since `{}` cannot be written: {error}",
                file.display()
            );
        }
    }

    /// Draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let title = self
            .window
            .as_ref()
            .map_or_else(|| "Playbench".to_owned(), ProjectWindow::title);
        if title != self.title {
            ui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let Some(window) = &mut self.window else {
            if let Some(workspace) = self.welcome.show(ui, &self.preferences) {
                self.open(ui.ctx(), workspace);
            }
            return;
        };
        if ui.input(|input| input.viewport().close_requested()) {
            // The project's window asks about unsaved work, and the window is closed again once it has.
            ui.send_viewport_cmd(ViewportCommand::CancelClose);
            window.leave(Exit::Quit);
        }
        if let Some(exit) = window.show(ui) {
            self.remember(ui.ctx());
            self.window = None;
            ui.request_repaint();
            if exit == Exit::Quit {
                ui.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
