//! The window of `playbench play`, which follows the project on disk.

use egui::{CentralPanel, Frame, Ui};
use playbench_core::{Live, Project, Watching};

use super::arcade::Arcade;
use super::theme::colors;
use super::{View, WindowError, launch, missing_font_advice};
use crate::Setup;

struct PlayApp {
    live: Live,
    arcade: Arcade,
    has_checked_fonts: bool,
}

/// Plays in a window until it is closed. Without a `view`, it starts on a menu of the games.
pub fn play(
    project: Project,
    title: &str,
    view: Option<Box<dyn View>>,
    setup: Setup,
    watching: Watching,
) -> Result<(), WindowError> {
    launch(title, [960.0, 720.0], |context| {
        let context = context.clone();
        PlayApp {
            live: Live::start(&project, watching, move || context.request_repaint()),
            arcade: Arcade::new(project, setup, view),
            has_checked_fonts: false,
        }
    })
}

impl eframe::App for PlayApp {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        if let Some(project) = self.live.poll() {
            self.arcade.offer(project);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if !std::mem::replace(&mut self.has_checked_fonts, true)
            && let Some(advice) = missing_font_advice(ui.ctx(), &self.arcade.project)
        {
            eprintln!("{advice}");
        }
        CentralPanel::default()
            .frame(Frame::new().fill(colors(ui).panel))
            .show(ui, |ui| self.arcade.show(ui));
    }
}
