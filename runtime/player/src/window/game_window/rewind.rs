//! The timeline under a game: going back, seeing the same inputs play on, taking over, and keeping the play.

use std::time::{Duration, Instant};

use egui::{Align, Button, Layout, RichText, Slider, Ui};
use playbench_core::wording::minutes_and_seconds;
use playbench_sim::{BotSeats, Game, Position, Recording, TICKS_PER_SECOND, changes_in_words};
use playbench_ui::Icon;
use playbench_ui::widgets::icon_button;
use serde_json::Value as Json;

use super::GameWindow;
use crate::window::screens::is_autoplay;

/// A long way through the timeline is gone in this much of each frame, so many steps at a time.
const SEEK_TIME: Duration = Duration::from_millis(12);
const SEEK_STEPS: usize = 200;
const LOOK_AHEAD_TIME: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Rewind {
    /// The step that is being gone to.
    target: Option<usize>,
    /// The step at which the play first left the present, and how it stood there.
    present: Option<(usize, Json)>,
    /// Whether it is the timeline that has paused the game.
    has_paused: bool,
    pub(super) replay_test: Option<Recording>,
}

fn clock_time(ticks: u64) -> String {
    minutes_and_seconds(ticks / u64::from(TICKS_PER_SECOND))
}

impl<G: Game> GameWindow<G> {
    fn position(&self) -> Option<Position> {
        self.host.play.as_ref()?.session.position()
    }

    pub(super) fn is_rewound(&self) -> bool {
        self.position().is_some_and(Position::is_rewound)
    }

    /// Whether someone else than a person gives the inputs.
    fn is_autoplay(&self) -> bool {
        self.host
            .play
            .as_ref()
            .is_some_and(|play| is_autoplay(&play.session))
    }

    pub(super) fn timeline(&mut self, ui: &mut Ui) {
        let Some(position) = self.position() else {
            return;
        };
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            if self.host.setup.can_save_replay_test {
                let button =
                    |ui: &mut Ui| icon_button(ui, Icon::BookmarkPlus, "Keep this play as a test");
                let has_turns = G::IS_TURN_BASED && position.has_past && position.inputs[0] > 0;
                if ui
                    .add_enabled_ui(position.ticks[0] > 0 || has_turns, button)
                    .inner
                    .clicked()
                {
                    self.make_replay_test();
                }
            }
            let take_over = ui.add_enabled(self.is_autoplay(), Button::new("Take over").small());
            if take_over
                .on_hover_text("Play on from here yourself. What came after is forgotten")
                .clicked()
            {
                self.take_over();
                self.clock.is_paused = false;
                self.wants_focus = true;
            }
            // As wide as the longest that it can be, so that the slider keeps its size under the pointer.
            let (unit, [now, end]) = if G::IS_TURN_BASED {
                ("input ", position.inputs.map(|inputs| inputs.to_string()))
            } else {
                ("", position.ticks.map(clock_time))
            };
            ui.label(
                RichText::new(format!("{unit}{now:>0$}/{end}", end.len()))
                    .monospace()
                    .size(11.0)
                    .weak(),
            );
            ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(20.0);
            let mut step = if position.has_past {
                self.rewind.target.unwrap_or(position.at)
            } else {
                position.first
            };
            let slider = Slider::new(
                &mut step,
                position.first..=position.last.max(position.first + 1),
            );
            let slider = slider
                .show_value(false)
                .trailing_fill(true)
                .smart_aim(false);
            if ui
                .add_enabled(position.has_past, slider)
                .accessible_name("Rewind")
                .changed()
            {
                self.go_to(step);
            }
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row));
    }

    /// Plays a recording ahead for a moment, so that the timeline has its whole length from the start.
    pub(super) fn look_ahead(&mut self) {
        let Some(play) = self
            .host
            .play
            .as_mut()
            .filter(|play| play.session.is_playback() && play.session.position().is_some())
        else {
            return;
        };
        let started = Instant::now();
        while play.session.plays_itself() && started.elapsed() < LOOK_AHEAD_TIME {
            play.session.tick(&play.content);
        }
        play.session.seek(0, usize::MAX);
    }

    fn go_to(&mut self, step: usize) {
        let last = self.position().map_or(0, |position| position.last);
        if self
            .rewind
            .present
            .as_ref()
            .is_some_and(|(left_at, _)| *left_at != last)
        {
            self.rewind.present = None;
        }
        if let Some(play) = self
            .host
            .play
            .as_ref()
            .filter(|play| !play.session.is_rewound())
        {
            self.rewind
                .present
                .get_or_insert_with(|| (last, play.session.state().outcome(&play.content)));
        }
        self.rewind.target = Some(step);
        self.rewind.has_paused = true;
        self.clock.is_paused = true;
    }

    /// Goes some of the way to where the timeline was dragged.
    pub(super) fn seek(&mut self, ui: &Ui) {
        let Some((target, play)) = self.rewind.target.zip(self.host.play.as_mut()) else {
            return;
        };
        let started = Instant::now();
        while self.rewind.target.is_some() && started.elapsed() < SEEK_TIME {
            if play.session.seek(target, SEEK_STEPS) {
                self.rewind.target = None;
            }
        }
        self.screens.jump();
        self.screens.skip_menus();
        self.log.clear();
        if self.rewind.target.is_none() && !self.is_rewound() {
            self.reach_present();
        }
        ui.request_repaint();
    }

    /// The inputs of the past have run out. It waits there, unless bots or a recording have more.
    pub(super) fn reach_present(&mut self) {
        let Some(play) = &self.host.play else { return };
        let changes = self.rewind.present.as_ref().map(|(_, before)| {
            changes_in_words(before, &play.session.state().outcome(&play.content))
        });
        if !self.is_autoplay() {
            self.clock.is_paused = true;
            self.rewind.has_paused = true;
        }
        let text = changes.map(|changes| match changes.as_str() {
            "" => "The same inputs come to the same result".to_owned(),
            changes => format!("The same inputs now come to this: {changes}"),
        });
        let hint = (!self.is_autoplay()).then(|| "Press a key or click to play on".to_owned());
        self.notice.inform(text.into_iter().chain(hint));
    }

    /// A key or a click ends a pause that the timeline made, unless the play is in its past.
    pub(super) fn on_player_input(&mut self) {
        if self.is_rewound() {
            self.notice
                .inform(["This is the past. To play on from here, take over"]);
        } else if std::mem::take(&mut self.rewind.has_paused) {
            self.clock.is_paused = false;
        }
    }

    pub(super) fn take_over(&mut self) {
        if let Some(play) = self.host.play.as_mut() {
            play.session.take_over();
        }
        self.forget_old_timeline();
    }

    /// Call it when a person may have got the play back.
    pub(super) fn forget_old_timeline(&mut self) {
        if !self.is_autoplay() {
            self.clock.is_paused &= !std::mem::take(&mut self.rewind).has_paused;
            self.host.setup.playback = None;
            self.host.setup.bots = BotSeats::Opponents;
        }
    }

    fn make_replay_test(&mut self) {
        let Some(play) = &self.host.play else { return };
        self.rewind.replay_test = play.session.recording_so_far(&play.project, &play.content);
        self.clock.is_paused = true;
        self.rewind.has_paused = true;
        if self.rewind.replay_test.is_none() {
            self.notice
                .warn(["This play is too long to keep: the timeline has let go of its start"]);
        }
    }
}
