//! The time of a game in a window: how many ticks are due in a frame, and when none need pass.

use egui::Ui;
use playbench_sim::{Game, TICKS_PER_SECOND};

use super::GameWindow;
use crate::host::RunningGame;

/// After a recording has ended, its screens have this long to come to rest.
const SETTLING_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// After a longer frame than this the game slows down, rather than leap.
const MAX_FRAME_SECONDS: f32 = 0.25;

pub(super) struct Clock {
    pub(super) is_paused: bool,
    pub(super) speed: f32,
    /// The ticks since a recording has ended.
    ticks_past_end: u32,
    /// The ticks that are due and not yet played.
    pending_ticks: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            is_paused: false,
            speed: 1.0,
            ticks_past_end: 0,
            pending_ticks: 0.0,
        }
    }
}

/// How far a recording has been played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaybackState {
    Running,
    Ended,
}

impl<G: Game> GameWindow<G> {
    pub(super) fn playback(&self) -> Option<PlaybackState> {
        let session = &self.host.play.as_ref()?.session;
        session.is_playback().then(|| {
            if session.plays_itself() {
                PlaybackState::Running
            } else {
                PlaybackState::Ended
            }
        })
    }

    pub(super) fn is_running(&self) -> bool {
        if let Some(online_state) = &self.online_state {
            return online_state.is_moving();
        }
        let has_settled = self.playback() == Some(PlaybackState::Ended)
            && self.clock.ticks_past_end > SETTLING_TICKS
            && self.screens.is_playing();
        let is_moving = |play: &RunningGame<G>| {
            self.screens.is_moving(play.session.state())
                || play.session.plays_itself() && self.screens.is_playing()
        };
        !has_settled && !self.clock.is_paused && self.host.play.as_ref().is_some_and(is_moving)
    }

    pub(super) fn advance_clock(&mut self, ui: &Ui) {
        let seconds = ui.input(|input| input.stable_dt).min(MAX_FRAME_SECONDS);
        self.clock.pending_ticks += seconds * self.clock.speed * TICKS_PER_SECOND as f32;
        while self.clock.pending_ticks >= 1.0 && self.is_running() {
            self.clock.pending_ticks -= 1.0;
            self.tick();
        }
        self.clock.pending_ticks = self.clock.pending_ticks.fract();
    }

    pub(super) fn tick(&mut self) {
        let (playback, was_rewound) = (self.playback(), self.is_rewound());
        self.clock.ticks_past_end = match playback {
            Some(PlaybackState::Ended) => self.clock.ticks_past_end.saturating_add(1),
            _ => 0,
        };
        if let Some(online_state) = &mut self.online_state {
            online_state.tick();
        }
        self.with_context(|screens, context, _| {
            if screens.is_playing() && context.remote.is_none() {
                let events = context.session.tick(context.content);
                context.events.extend(events);
            }
            screens.tick(context);
        });
        if was_rewound && !self.is_rewound() {
            self.reach_present();
        }
        if (playback, self.playback()) == (Some(PlaybackState::Running), Some(PlaybackState::Ended))
        {
            self.compare_with_recording();
        }
    }

    /// Says whether the recording that has just run out ends as it did.
    fn compare_with_recording(&mut self) {
        let (Some(play), Some(recording)) = (&self.host.play, &self.host.setup.playback) else {
            return;
        };
        let outcome = play.session.state().outcome(&play.content);
        let refusal = play
            .session
            .playback_error()
            .map(ToString::to_string)
            .into_iter();
        match recording.difference(&play.session.endings(), &outcome) {
            None => self
                .notice
                .inform(refusal.chain(["The recording ends as it did".to_owned()])),
            Some(difference) => {
                let text = format!("The recording ends otherwise: {difference}");
                self.notice.warn(refusal.chain([text]));
            }
        }
    }
}
