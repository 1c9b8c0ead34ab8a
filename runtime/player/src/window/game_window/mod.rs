//! Runs any game in a window: gives its screens the keys, the time and new content.

mod bar;
mod clock;
mod notices;
#[cfg_attr(not(feature = "network"), path = "offline.rs")]
mod online;
mod reload_note;
mod rewind;

use std::collections::VecDeque;

use clock::{Clock, PlaybackState};
use egui::{Rect, Ui, UiBuilder};
use notices::NoticeBanner;
use online::OnlineState;
use playbench_core::Project;
use playbench_sim::{BotSeats, Game, Recording};
use playbench_ui::theme::colors;
use reload_note::ReloadNote;
use rewind::Rewind;
use serde_json::Value as Json;

use super::audio::AudioPlayer;
use super::touch_pad::{self, TouchPad};
use super::{Canvas, CanvasPalette, GameView, Keyboard, PlayContext, Screens, TryRequest};
use crate::host::{GameHost, ReloadOutcome};
use crate::setup::Connect;
use crate::{Setup, StartError};

const MAX_LOGGED_EVENTS: usize = 12;

pub(crate) fn view<G: Game>(
    new_screens: fn() -> Box<dyn Screens<Game = G>>,
    connect: Option<Connect<G>>,
    project: &Project,
    setup: Setup,
) -> Result<Box<dyn GameView>, StartError> {
    let mut game_window = GameWindow {
        host: GameHost::new(setup)?,
        audio: AudioPlayer::default(),
        screens: new_screens(),
        new_screens,
        connect,
        clock: Clock::default(),
        log: VecDeque::new(),
        notice: NoticeBanner::default(),
        reload_note: ReloadNote::default(),
        rewind: Rewind::default(),
        touch_pad: TouchPad::default(),
        online_state: None,
        wants_focus: false,
        pending_try: None,
        has_left: false,
    };
    game_window.host.load_project(project)?;
    game_window.warn();
    let setup = &game_window.host.setup;
    if setup.save.is_none() && !setup.is_for_tester {
        game_window.host.options.music = 0;
    }
    if setup.start.at.is_some() || setup.bots == BotSeats::All || setup.playback.is_some() {
        game_window.screens.skip_menus();
    }
    if setup.start.at.is_some() && setup.is_for_tester {
        game_window.with_context(|screens, context, _| screens.set_up_for_tester(context));
    }
    game_window.look_ahead();
    if game_window.host.setup.online.is_some() && connect.is_some() {
        game_window.go_online();
    }
    Ok(Box::new(game_window))
}

/// One game in a window, with its screens, its clock and its playtest bar.
struct GameWindow<G: Game> {
    host: GameHost<G>,
    new_screens: fn() -> Box<dyn Screens<Game = G>>,
    connect: Option<Connect<G>>,
    screens: Box<dyn Screens<Game = G>>,
    audio: AudioPlayer,
    clock: Clock,
    log: VecDeque<String>,
    notice: NoticeBanner,
    reload_note: ReloadNote,
    rewind: Rewind,
    touch_pad: TouchPad,
    online_state: Option<OnlineState<G>>,
    wants_focus: bool,
    /// A record to try out once the content that holds it has loaded.
    pending_try: Option<TryRequest>,
    has_left: bool,
}

impl<G: Game> GameWindow<G> {
    /// Runs `act` on the screens, if the game has started, and then plays the sounds, logs the events and writes the save.
    fn with_context(
        &mut self,
        act: impl FnOnce(&mut dyn Screens<Game = G>, &mut PlayContext<'_, G>, &Project),
    ) {
        let Some(play) = &mut self.host.play else {
            return;
        };
        let options_before = self.host.options.clone();
        let (session, remote) = self
            .online_state
            .as_mut()
            .and_then(OnlineState::seat)
            .unzip();
        let mut context = PlayContext {
            content: &play.content,
            session: session.unwrap_or(&mut play.session),
            remote,
            can_go_online: self.connect.is_some(),
            wants_online: false,
            options: &mut self.host.options,
            events: Vec::new(),
            sounds: Vec::new(),
            has_input: false,
        };
        act(&mut *self.screens, &mut context, &play.project);
        if self.screens.is_playing() {
            context.session.begin_play();
        }
        // An online match is played beside the player's own session, and changes nothing that is kept.
        let has_played =
            context.remote.is_none() && (context.has_input || !context.events.is_empty());
        let has_changed = has_played || *context.options != options_before;
        for event in std::mem::take(&mut context.events) {
            self.screens.on_event(&event, &mut context);
            self.log.push_front(format!("{event:?}"));
        }
        self.log.truncate(MAX_LOGGED_EVENTS);
        for sound in &context.sounds {
            self.audio
                .play(&play.project, sound, context.options.effects);
        }
        self.audio.set_music(
            &play.project,
            self.screens.music(context.content),
            context.options.music,
        );
        let wants_online = context.wants_online;
        drop(context);
        if wants_online {
            self.go_online();
        }
        if has_changed {
            self.host.write_save();
        }
        if has_changed || !self.audio.errors.is_empty() {
            self.warn();
        }
    }

    fn load_content(&mut self, project: &Project) {
        let lines = match self.host.load_project(project) {
            Ok(ReloadOutcome::Reloaded {
                files,
                changes,
                notes,
            }) => {
                self.reload_note.set(&files, &changes, notes);
                Vec::new()
            }
            Ok(ReloadOutcome::Unrelated | ReloadOutcome::Ready | ReloadOutcome::Rejected) => {
                Vec::new()
            }
            Err(message)
                if self.host.play.is_some()
                    || self.host.setup.start.at.is_none() && self.host.setup.playback.is_none() =>
            {
                vec![message.to_string()]
            }
            // The content was fixed, but lacks the place to start at. It starts at its beginning.
            Err(message) => {
                self.host.start_over();
                self.load_content(project);
                vec![message.to_string()]
            }
        };
        self.notice.inform(lines);
        self.warn();
        if let Some(request) = self.pending_try.take() {
            self.try_out(&request);
        }
    }

    /// Shows any warnings about the save or of a sound.
    fn warn(&mut self) {
        let mut warnings = self.host.take_warnings();
        warnings.extend(self.audio.errors.drain(..).map(|error| error.to_string()));
        self.notice.warn(warnings);
    }

    /// Returns the part of `whole` that is left for the game.
    fn show_touch_pad(&mut self, ui: &mut Ui, whole: Rect, keys: &mut Keyboard) -> Rect {
        let buttons = self.screens.touch_buttons();
        self.touch_pad.read(ui, whole, buttons, keys);
        let Some(play) = self.host.play.as_ref().filter(|_| keys.uses_touch) else {
            return whole;
        };
        let palette = CanvasPalette::of(self.screens.colors(&play.content));
        let canvas = Canvas::new(ui, &play.project, &self.host.options, palette, keys);
        touch_pad::paint(&canvas, whole, buttons, &keys.touched)
    }

    /// Draws the game, unless the lobby screen is in its place.
    fn show_game(&mut self, ui: &mut Ui, keys: &Keyboard, is_in_lobby: bool) {
        let Some(play) = &self.host.play else { return };
        let palette = CanvasPalette::of(self.screens.colors(&play.content));
        ui.painter()
            .rect_filled(ui.max_rect(), 0, palette.background);
        if !is_in_lobby {
            self.with_context(|screens, context, project| {
                let mut canvas = Canvas::new(ui, project, context.options, palette, keys);
                canvas.online = context.remote.as_ref().map(|remote| remote.players);
                screens.show(&mut canvas, context);
            });
        }
    }
}

/// Shows that a game has the keyboard, unless it has the window to itself.
fn outline_focus(ui: &Ui, rect: Rect) {
    if rect != ui.content_rect().with_max_y(rect.max.y) {
        ui.painter()
            .rect_stroke(rect, 0, (2.0, colors(ui).accent), egui::StrokeKind::Inside);
    }
}

impl<G: Game> Drop for GameWindow<G> {
    fn drop(&mut self) {
        if let Err(error) = self.host.write_recording() {
            eprintln!("The play is not recorded: {error}");
        }
    }
}

impl<G: Game> GameView for GameWindow<G> {
    fn set_project(&mut self, project: &Project) {
        if self
            .online_state
            .as_mut()
            .is_some_and(|online_state| online_state.defer_project(project))
        {
            self.notice
                .inform(["The new content waits until the match is over"]);
        } else {
            self.load_content(project);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        self.poll_online(ui.ctx());
        if !self.host.setup.is_for_tester {
            self.playtest_bar(ui);
        }
        self.seek(ui);
        let whole = ui.available_rect_before_wrap();
        let is_in_lobby = self
            .online_state
            .as_ref()
            .is_some_and(|online_state| !online_state.is_in_match());
        let (mut keys, has_focus) = Keyboard::read(
            ui,
            whole,
            std::mem::take(&mut self.wants_focus),
            is_in_lobby,
        );
        let rect = self.show_touch_pad(ui, whole, &mut keys);
        // The keys go to what lies over an online match, or else to the game.
        let is_covered = is_in_lobby
            || self
                .online_state
                .as_ref()
                .is_some_and(OnlineState::is_covered);
        let (keys, online_keys) = if is_covered {
            (Keyboard::default(), keys)
        } else {
            (keys, Keyboard::default())
        };
        if keys.has_any_press {
            self.on_player_input();
        }
        self.with_context(|screens, context, _| screens.read_input(ui, &keys, context));
        self.advance_clock(ui);
        if let Some(wait) = self.host.flush_recording() {
            ui.ctx().request_repaint_after(wait);
        }
        let mut screen = ui.new_child(UiBuilder::new().max_rect(rect));
        screen.shrink_clip_rect(rect);
        self.show_game(&mut screen, &keys, is_in_lobby);
        self.show_online(&mut screen, &online_keys);
        self.notice.show(
            &mut screen,
            rect,
            &self.host.findings,
            self.host.play.is_some(),
        );
        if has_focus {
            outline_focus(ui, whole);
        }
        if self.is_running() {
            ui.request_repaint();
        }
    }

    fn try_out(&mut self, request: &TryRequest) {
        if self.online_state.is_some() {
            if request.is_fresh {
                self.notice.inform(["Leave online play first"]);
            }
            return;
        }
        if self.host.findings.is_empty() {
            if request.is_fresh {
                self.take_over();
                self.clock.is_paused = false;
            }
            self.with_context(|screens, context, _| {
                screens.try_out(request, context);
                context.apply_all(
                    request
                        .commands
                        .iter()
                        .filter_map(|line| G::parse_line(line)),
                );
                context.session.end_set_up();
            });
            self.forget_old_timeline();
        } else {
            self.pending_try = Some(request.clone());
        }
    }

    fn focus(&mut self) {
        self.wants_focus = true;
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.clock.is_paused = is_paused;
    }

    fn is_online(&self) -> bool {
        self.online_state.is_some()
    }

    fn is_in_past(&self) -> bool {
        self.is_rewound() || self.playback() == Some(PlaybackState::Running)
    }

    fn has_left(&self) -> bool {
        self.has_left
    }

    fn take_replay_test(&mut self) -> Option<Recording> {
        self.rewind.replay_test.take()
    }

    fn recording(&self) -> Option<Recording> {
        let play = self.host.play.as_ref()?;
        play.session.recording(&play.content)
    }

    fn language(&self) -> Option<&str> {
        let play = self.host.play.as_ref()?;
        Some(super::language::chosen(&play.project, &self.host.options))
    }

    fn has_ended(&self) -> bool {
        let play = self.host.play.as_ref();
        play.is_some_and(|play| play.session.state().has_ended(&play.content))
    }

    fn report(&self) -> Option<Json> {
        self.host.play.as_ref().map(|play| play.report())
    }
}
