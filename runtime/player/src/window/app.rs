//! The window of `playbench play`: a menu of the project's games, or one of them.

use egui::{Button, CentralPanel, Frame, RichText, Ui};
use playbench_core::{Live, Project, Watching};

use super::theme::colors;
use super::{View, WindowError, launch, missing_font_advice};
use crate::Setup;

struct PlayApp {
    project: Project,
    live: Live,
    /// How to play whichever game is chosen.
    setup: Setup,
    view: Option<Box<dyn View>>,
    /// Why the chosen game did not start.
    refusal: Option<String>,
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
        let live = Live::start(&project, watching, move || context.request_repaint());
        PlayApp {
            project,
            live,
            setup,
            view,
            refusal: None,
            has_checked_fonts: false,
        }
    })
}

impl PlayApp {
    fn menu(&mut self, ui: &mut Ui) {
        ui.add_space(ui.available_height() / 4.0);
        ui.label(RichText::new("Choose a game").size(32.0));
        ui.add_space(16.0);
        for game in self.project.games() {
            if ui
                .add(
                    Button::new(RichText::new(game.title).size(20.0))
                        .min_size([260.0, 48.0].into()),
                )
                .clicked()
            {
                let setup = self.setup.clone().with_usual_save(&self.project, game.name);
                let started = crate::game(game.name).map(|game| (game.view)(&self.project, setup));
                self.view = started.and_then(|started| {
                    started.map_err(|refusal| self.refusal = Some(refusal)).ok()
                });
                ui.request_repaint();
            }
        }
        self.refusal
            .iter()
            .for_each(|refusal| drop(ui.colored_label(colors(ui).error, refusal)));
        if self.project.games().next().is_none() {
            let cause = self
                .project
                .findings()
                .iter()
                .find(|finding| finding.is_error() && !self.project.has_sound_manifest());
            ui.label(cause.map_or_else(
                || "This project lists no games in its playbench.ron.".to_owned(),
                ToString::to_string,
            ));
        }
    }
}

impl eframe::App for PlayApp {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        if let Some(project) = self.live.poll() {
            self.view.iter_mut().for_each(|view| view.offer(&project));
            self.project = project;
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if !std::mem::replace(&mut self.has_checked_fonts, true)
            && let Some(advice) = missing_font_advice(ui.ctx(), &self.project)
        {
            eprintln!("{advice}");
        }
        CentralPanel::default()
            .frame(Frame::new().fill(colors(ui).panel))
            .show(ui, |ui| match &mut self.view {
                Some(view) => {
                    if ui.memory(|memory| memory.focused().is_none()) {
                        view.focus();
                    }
                    view.show(ui);
                }
                None => drop(ui.vertical_centered(|ui| self.menu(ui))),
            });
    }
}
