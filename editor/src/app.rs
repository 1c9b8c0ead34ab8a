//! The window: the welcome screen, or else a project on the bench.

use egui::{Context, Ui, ViewportCommand};
use playbench_core::tooling::Workspace;

use crate::WriteSample;
use crate::bench::Bench;
use crate::commands::Exit;
use crate::preferences::{Home, Preferences};
use crate::welcome::Welcome;

pub struct Editor {
    bench: Option<Bench>,
    welcome: Welcome,
    preferences: Preferences,
    home: Option<Home>,
    title: String,
}

impl Editor {
    /// With no `home`, nothing is remembered, and unsaved work does not outlast a crash.
    pub fn new(
        context: &Context,
        workspace: Option<Workspace>,
        write_sample: WriteSample,
        home: Option<Home>,
    ) -> Self {
        let preferences =
            Preferences::read(home.as_ref().map(|home| home.preferences_file.as_path()));
        context.set_theme(preferences.theme);
        let mut editor = Self {
            bench: None,
            welcome: Welcome::new(write_sample),
            preferences,
            home,
            title: String::new(),
        };
        workspace
            .into_iter()
            .for_each(|workspace| editor.open(context, workspace));
        editor
    }

    /// The state of the game in the play panel, as headless play prints it.
    pub fn game_state(&self) -> Option<serde_json::Value> {
        self.bench.as_ref()?.game_state()
    }

    fn open(&mut self, context: &Context, workspace: Workspace) {
        let layout = self.preferences.layout_of(workspace.project().root());
        let journals = self
            .home
            .as_ref()
            .and_then(|home| playbench_player::data_folder(&home.journals, workspace.project()));
        self.bench = Some(Bench::new(context, workspace, layout, journals.as_deref()));
        self.remember(context);
    }

    fn remember(&mut self, context: &Context) {
        self.preferences.theme = context.options(|options| options.theme_preference);
        if let Some(bench) = &self.bench {
            self.preferences.remember(bench.root(), bench.layout());
        }
        if let Some(Home {
            preferences_file: file,
            ..
        }) = &self.home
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
            .bench
            .as_ref()
            .map_or_else(|| "Playbench".to_owned(), Bench::title);
        if title != self.title {
            ui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let Some(bench) = &mut self.bench else {
            return self
                .welcome
                .show(ui, &self.preferences)
                .into_iter()
                .for_each(|workspace| self.open(ui.ctx(), workspace));
        };
        if ui.input(|input| input.viewport().close_requested()) {
            // The bench asks about unsaved work, and the window is closed again once it has.
            ui.send_viewport_cmd(ViewportCommand::CancelClose);
            bench.leave(Exit::Quit);
        }
        if let Some(exit) = bench.show(ui) {
            self.remember(ui.ctx());
            self.bench = None;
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
