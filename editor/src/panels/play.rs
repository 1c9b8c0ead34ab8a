//! The play panel: the real runtime, on the unsaved content.

use egui::Ui;
use playbench_core::Project;
use playbench_games::Recording;
use playbench_player::Setup;
use playbench_player::window::{Trial, View};

use crate::desk::Desk;
use crate::dialogs::KeepPlay;
use crate::widgets::placeholder;

fn setup(playback: Option<Recording>) -> Setup {
    Setup {
        playback,
        is_rewindable: true,
        is_keepable: true,
        ..Setup::default()
    }
}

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
            .and_then(|game| (game.view)(project, setup(None)).ok())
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
        if self.turn_to(project, game, trial.is_fresh) {
            self.running
                .iter_mut()
                .for_each(|(_, view)| view.try_out(trial));
        }
    }

    /// Starts `game` if another is running. Returns false if the play is rewound, and is left alone.
    pub(crate) fn turn_to(
        &mut self,
        project: &Project,
        game: &'static str,
        is_asked_for: bool,
    ) -> bool {
        self.follow(project);
        let running = self.running.as_ref();
        // A designer who has gone back is looking for the number to change, and that must not cost them the play.
        if !is_asked_for && running.is_some_and(|(_, view)| view.is_in_past()) {
            return false;
        }
        if running.is_none_or(|(name, view)| *name != game && !view.is_online()) {
            self.start(project, game);
        }
        true
    }

    /// Plays a recording in place of what was running.
    pub(crate) fn watch(&mut self, project: &Project, recording: Recording) -> Result<(), String> {
        self.follow(project);
        if self
            .running
            .as_ref()
            .is_some_and(|(_, view)| view.is_online())
        {
            return Err("the game is online".to_owned());
        }
        let game = playbench_player::game(&recording.game)
            .ok_or_else(|| format!("there is no game `{}`", recording.game))?;
        self.running = Some((
            (game.definition)().name,
            (game.view)(project, setup(Some(recording)))?,
        ));
        Ok(())
    }

    /// The name of the game that is running.
    pub(crate) fn game(&self) -> Option<&'static str> {
        self.running.as_ref().map(|(name, _)| *name)
    }

    pub(crate) fn focus(&mut self) {
        self.running.iter_mut().for_each(|(_, view)| view.focus());
    }

    pub(crate) fn report(&self) -> Option<serde_json::Value> {
        self.running.as_ref()?.1.report()
    }

    /// The report of a game that has come to its result. One that goes on is spared the work.
    pub(crate) fn ending(&self) -> Option<serde_json::Value> {
        let (_, view) = self.running.as_ref()?;
        view.has_ended().then(|| view.report())?
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        match &mut self.running {
            Some((_, view)) => {
                view.show(ui);
                if let Some(recording) = view.take_kept() {
                    desk.ask(KeepPlay::of(ui.ctx(), desk.project(), recording));
                }
            }
            None => placeholder(ui, "This project has none of Playbench's games."),
        }
    }
}
