//! The play panel: the real runtime, on the unsaved content.

use egui::{Context, Frame, Margin, Ui};
use playbench_core::Project;
use playbench_player::window::{GameView, TryRequest};
use playbench_player::{Setup, StartError};
use playbench_sim::Recording;
use thiserror::Error;

use super::external_play::ExternalPlay;
use crate::cache::ChangeTracker;
use crate::context::{EditorContext, Plugins, game_names};
use crate::dialogs::ReplayTestDialog;
use crate::widgets::{combo_box, placeholder};

fn setup(playback: Option<Recording>) -> Setup {
    Setup {
        playback,
        is_rewindable: true,
        can_save_replay_test: true,
        ..Setup::default()
    }
}

/// Why the play panel cannot show a recording.
#[derive(Debug, Error)]
pub(crate) enum PlaybackError {
    #[error("the game is online")]
    Online,
    #[error("there is no game `{0}`")]
    UnknownGame(String),
    #[error("{0}")]
    NotStarted(StartError),
}

/// The panel in which a game runs on the unsaved content.
pub(crate) struct PlayPanel {
    plugins: Plugins,
    /// The game that is running, by its name.
    running: Option<(&'static str, Box<dyn GameView>)>,
    /// Why none is running, if a game has refused to start.
    start_error: Option<StartError>,
    offered: ChangeTracker,
    /// The external game that is shown in place of the one that is running.
    external: Option<ExternalPlay>,
}

impl PlayPanel {
    pub(crate) fn new(plugins: Plugins) -> Self {
        Self {
            plugins,
            running: None,
            start_error: None,
            offered: ChangeTracker::default(),
            external: None,
        }
    }

    /// Gives the game the project as it is now, starting its first if none is running.
    pub(crate) fn update(&mut self, project: &Project) {
        if !self.offered.has_changed(project) {
            return;
        }
        if let Some((_, view)) = &mut self.running {
            view.set_project(project);
        } else if let Some(game) = project.games().next() {
            self.start(project, game.name);
        }
        // While the manifest is being typed, it may list no game for a moment.
        let is_gone = |own: &mut ExternalPlay| project.external_game(&own.game).is_none();
        self.external
            .take_if(|own| project.has_valid_manifest() && is_gone(own));
        if self.running.is_none() && self.external.is_none() {
            let first = project.external_games().first();
            self.external = first.map(|game| ExternalPlay::new(&game.name));
        }
    }

    /// Collects what an external game has answered, and asks it about what has changed.
    pub(crate) fn poll_external(&mut self, ctx: &Context, context: &mut EditorContext) {
        context.verdict = self.external.as_mut().and_then(|own| {
            own.poll(ctx, context);
            own.verdict()
        });
    }

    fn start(&mut self, project: &Project, name: &'static str) {
        self.running = None;
        self.start_error = None;
        let Some(game) = self.plugins.runners.get(name) else {
            return;
        };
        match game.view(project, setup(None)) {
            Ok(view) => self.running = Some((name, view)),
            Err(error) => self.start_error = Some(error),
        }
    }

    /// Shows a record in the game that it belongs to, if it belongs to one.
    pub(crate) fn try_out(&mut self, project: &Project, request: &TryRequest) {
        let Some(game) = project
            .collection(request.address.collection())
            .ok()
            .and_then(|collection| collection.game)
        else {
            if self.external.is_none() && request.is_fresh {
                let first = project.external_games().first();
                self.external = first.map(|game| ExternalPlay::new(&game.name));
            }
            if let Some(external) = &mut self.external {
                external.choose(&request.address, request.is_fresh);
            }
            return;
        };
        if self.switch_to(project, game, request.is_fresh)
            && let Some((_, view)) = &mut self.running
        {
            view.try_out(request);
        }
    }

    /// Starts `game` if another is running. Returns false if the play is rewound, and is left alone.
    pub(crate) fn switch_to(
        &mut self,
        project: &Project,
        game: &'static str,
        is_explicit: bool,
    ) -> bool {
        self.update(project);
        let running = self.running.as_ref();
        // A designer who has gone back is looking for the number to change, and that must not cost them the play.
        if !is_explicit && running.is_some_and(|(_, view)| view.is_in_past()) {
            return false;
        }
        self.external = None;
        if running.is_none_or(|(name, view)| *name != game && !view.is_online()) {
            self.start(project, game);
        }
        true
    }

    /// Plays a recording in place of what was running.
    pub(crate) fn watch(
        &mut self,
        project: &Project,
        recording: Recording,
    ) -> Result<(), PlaybackError> {
        self.update(project);
        if self
            .running
            .as_ref()
            .is_some_and(|(_, view)| view.is_online())
        {
            return Err(PlaybackError::Online);
        }
        let game = self
            .plugins
            .runners
            .get(&recording.game)
            .ok_or_else(|| PlaybackError::UnknownGame(recording.game.clone()))?;
        self.external = None;
        self.running = Some((
            game.definition().name,
            game.view(project, setup(Some(recording)))
                .map_err(PlaybackError::NotStarted)?,
        ));
        Ok(())
    }

    /// The name of the game that is shown.
    pub(crate) fn game(&self) -> Option<&str> {
        let external = self.external.as_ref().map(|own| &*own.game);
        external.or(self.running.as_ref().map(|(name, _)| *name))
    }

    pub(crate) fn focus(&mut self) {
        if let Some((_, view)) = &mut self.running {
            view.focus();
        }
    }

    pub(crate) fn report(&self) -> Option<serde_json::Value> {
        self.running.as_ref()?.1.report()
    }

    /// The report of a game that has ended. It is not built while the game runs.
    pub(crate) fn ending(&self) -> Option<serde_json::Value> {
        let (_, view) = self.running.as_ref()?;
        view.has_ended().then(|| view.report())?
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let project = context.project();
        if !project.external_games().is_empty() && game_names(&project).count() > 1 {
            Frame::new()
                .inner_margin(Margin {
                    bottom: 0,
                    ..Margin::same(8)
                })
                .show(ui, |ui| self.choose_game(ui, &project));
        }
        if let Some(external) = &mut self.external {
            return external.show(ui, context);
        }
        match &mut self.running {
            Some((_, view)) => {
                view.show(ui);
                if let Some(recording) = view.take_replay_test() {
                    context.open_dialog(ReplayTestDialog::of(
                        ui.ctx(),
                        self.plugins.clone(),
                        context.project(),
                        recording,
                    ));
                }
            }
            None if let Some(error) = &self.start_error => {
                placeholder(ui, format!("The game cannot start: {error}"));
            }
            None => placeholder(ui, "This project has no game to play."),
        }
    }

    /// No collection tells which external game a record belongs to, so those are chosen by name.
    fn choose_game(&mut self, ui: &mut Ui, project: &Project) {
        let shown = self.game().unwrap_or_default().to_owned();
        let list = combo_box("game", &shown).show_ui(ui, |ui| {
            for name in game_names(project) {
                if ui.selectable_label(name == shown, name).clicked() && name != shown {
                    match project.games().find(|game| game.name == name) {
                        Some(game) => _ = self.switch_to(project, game.name, true),
                        None => self.external = Some(ExternalPlay::new(name)),
                    }
                }
            }
        });
        list.response.accessible_name("Game");
    }
}
