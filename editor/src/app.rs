//! The window: the welcome screen, or else a project on the bench.

use std::path::PathBuf;

use egui::{Context, Ui, ViewportCommand};
use playbench_core::tooling::Workspace;

use crate::WriteSample;
use crate::bench::Bench;
use crate::commands::Exit;
use crate::preferences::Preferences;
use crate::welcome::Welcome;

pub struct Editor {
    bench: Option<Bench>,
    welcome: Welcome,
    preferences: Preferences,
    preferences_file: Option<PathBuf>,
    title: String,
}

impl Editor {
    /// With no `preferences_file`, nothing is remembered.
    pub fn new(
        context: &Context,
        workspace: Option<Workspace>,
        write_sample: WriteSample,
        preferences_file: Option<PathBuf>,
    ) -> Self {
        let preferences = Preferences::read(preferences_file.as_deref());
        context.set_theme(preferences.theme);
        let mut editor = Self {
            bench: None,
            welcome: Welcome::new(write_sample),
            preferences,
            preferences_file,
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
        self.bench = Some(Bench::new(context, workspace, layout));
        self.remember(context);
    }

    fn remember(&mut self, context: &Context) {
        self.preferences.theme = context.options(|options| options.theme_preference);
        if let Some(bench) = &self.bench {
            self.preferences.remember(bench.root(), bench.layout());
        }
        if let Some(file) = &self.preferences_file
            && let Err(error) = self.preferences.write(file)
        {
            eprintln!(
                "The layout is not remembered, since `{}` cannot be written: {error}",
                file.display()
            );
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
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
