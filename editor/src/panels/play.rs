//! The play panel: the real runtime, on the unsaved content.

use egui::Ui;
use playbench_core::Project;
use playbench_player::Setup;
use playbench_player::window::{Trial, View};

#[derive(Default)]
pub(crate) struct PlayPanel {
    /// The game that is running, by its name.
    running: Option<(&'static str, Box<dyn View>)>,
    offered: Option<Project>,
}

impl PlayPanel {
    /// Gives the game the project as it is now, starting the first game if none is running.
    pub(crate) fn follow(&mut self, project: &Project) {
        if self
            .offered
            .replace(project.clone())
            .is_some_and(|offered| offered.is_same(project))
        {
            return;
        }
        match &mut self.running {
            Some((_, view)) => view.offer(project),
            None => project
                .games()
                .take(1)
                .for_each(|game| self.start(project, game.name)),
        }
    }

    fn start(&mut self, project: &Project, name: &'static str) {
        self.running = playbench_player::game(name)
            .and_then(|game| (game.view)(project, Setup::default()).ok())
            .map(|view| (name, view));
    }

    /// Shows a record in the game that it belongs to, if it belongs to one.
    pub(crate) fn try_out(&mut self, project: &Project, trial: &Trial) {
        let Some(game) = project
            .collection(trial.address.collection())
            .ok()
            .and_then(|collection| collection.game)
        else {
            return;
        };
        self.follow(project);
        if self.running.as_ref().is_none_or(|(name, _)| *name != game) {
            self.start(project, game);
        }
        self.running
            .iter_mut()
            .for_each(|(_, view)| view.try_out(trial));
    }

    pub(crate) fn focus(&mut self) {
        self.running.iter_mut().for_each(|(_, view)| view.focus());
    }

    pub(crate) fn report(&self) -> Option<serde_json::Value> {
        self.running.as_ref()?.1.report()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        match &mut self.running {
            Some((_, view)) => view.show(ui),
            None => drop(ui.centered_and_justified(|ui| {
                ui.weak("This project has none of Playbench's games.")
            })),
        }
    }
}
