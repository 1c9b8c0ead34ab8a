//! The window of `playbench play`, which follows the project on disk.

mod game_menu;

use egui::{CentralPanel, Frame, Ui};
pub use game_menu::GameMenu;
use playbench_core::{Project, ProjectWatcher, Watching};
use playbench_ui::theme::colors;
use playbench_ui::{WindowError, launch, missing_font_advice};

use crate::window::{GameView, allow_long_presses};
use crate::{GameRunners, Setup};

struct PlayApp {
    live: ProjectWatcher,
    game_menu: GameMenu,
    has_checked_fonts: bool,
}

/// Plays in a window until it is closed. Without a `view`, it starts on a menu of the games.
pub fn play(
    runners: GameRunners,
    project: Project,
    title: &str,
    view: Option<Box<dyn GameView>>,
    setup: Setup,
    watching: Watching,
) -> Result<(), WindowError> {
    launch(title, [960.0, 720.0], |context| {
        allow_long_presses(context);
        let context = context.clone();
        PlayApp {
            live: ProjectWatcher::start(&project, watching, move || context.request_repaint()),
            game_menu: GameMenu::new(runners, project, setup, view),
            has_checked_fonts: false,
        }
    })
}

impl eframe::App for PlayApp {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        if let Some(project) = self.live.poll() {
            self.game_menu.set_project(project);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if !std::mem::replace(&mut self.has_checked_fonts, true)
            && let Some(advice) = missing_font_advice(ui.ctx(), &self.game_menu.project)
        {
            eprintln!("{advice}");
        }
        CentralPanel::default()
            .frame(Frame::new().fill(colors(ui).panel))
            .show(ui, |ui| self.game_menu.show(ui));
    }
}
