//! Runs any game in a window: gives its screens the keys, the time and new content, and sees to what follows.

mod bar;
mod clock;
mod notices;
mod online;
mod rewind;

use std::collections::VecDeque;

use egui::{Rect, Ui, UiBuilder};
use playbench_core::Project;
use playbench_games::{Game, Recording, Seats};
use serde_json::Value as Json;

use super::speaker::Speaker;
use super::theme::colors;
use super::{Canvas, Keyboard, Palette, Screens, Table, Trial, View};
use crate::Setup;
use crate::host::{Arrival, Host};
use clock::{Clock, Playback};
use notices::Notice;
use online::Away;
pub(super) use online::Remote;
pub(crate) use online::Visit;
use rewind::Rewind;

const LOGGED_EVENTS: usize = 12;

pub(crate) fn view<S: Screens>(project: &Project, setup: Setup) -> Result<Box<dyn View>, String> {
    let mut cabinet = Cabinet::<S> {
        host: Host::new(setup)?,
        speaker: Speaker::default(),
        screens: S::default(),
        clock: Clock::default(),
        log: VecDeque::new(),
        notice: Notice::default(),
        rewind: Rewind::default(),
        away: None,
        wants_focus: false,
        wanted: None,
        is_left: false,
    };
    cabinet.host.offer(project)?;
    cabinet.warn();
    let setup = &cabinet.host.setup;
    if setup.save.is_none() {
        cabinet.host.options.music = 0;
    }
    if setup.start.at.is_some() || setup.bots == Seats::All || setup.playback.is_some() {
        cabinet.screens.skip_menus();
    }
    cabinet.look_ahead();
    if cabinet.host.setup.rendezvous.is_some() && S::VISIT.is_some() {
        cabinet.go_online();
    }
    Ok(Box::new(cabinet))
}

struct Cabinet<S: Screens> {
    host: Host<S::Game>,
    screens: S,
    speaker: Speaker,
    clock: Clock,
    log: VecDeque<String>,
    notice: Notice,
    rewind: Rewind,
    away: Option<Away<S::Game>>,
    wants_focus: bool,
    /// A record to try out once the content that holds it has loaded.
    wanted: Option<Trial>,
    is_left: bool,
}

impl<S: Screens> Cabinet<S> {
    /// Runs `act` on the screens, if the game has started, and sees to what follows: sound, the log, the save.
    fn with_table(&mut self, act: impl FnOnce(&mut S, &mut Table<'_, S::Game>, &Project)) {
        let Some(play) = &mut self.host.play else {
            return;
        };
        let options_before = self.host.options.clone();
        let (session, remote) = self.away.as_mut().and_then(Away::seat).unzip();
        let mut table = Table {
            content: &play.content,
            session: session.unwrap_or(&mut play.session),
            remote,
            wants_online: false,
            options: &mut self.host.options,
            events: Vec::new(),
            sounds: Vec::new(),
            is_touched: false,
        };
        act(&mut self.screens, &mut table, &play.project);
        // An online match is played beside the player's own session, and changes nothing that is kept.
        let has_played = table.remote.is_none() && (table.is_touched || !table.events.is_empty());
        let has_changed = has_played || *table.options != options_before;
        for event in std::mem::take(&mut table.events) {
            self.screens.hear(&event, &mut table);
            self.log.push_front(format!("{event:?}"));
        }
        self.log.truncate(LOGGED_EVENTS);
        table.sounds.iter().for_each(|sound| {
            self.speaker
                .play(&play.project, sound, table.options.effects)
        });
        self.speaker
            .keep_playing(&play.project, S::music(table.content), table.options.music);
        if table.wants_online {
            self.go_online();
        }
        if has_changed {
            self.host.keep();
        }
        if has_changed || !self.speaker.warnings.is_empty() {
            self.warn();
        }
    }

    fn take_content(&mut self, project: &Project) {
        let lines = match self.host.offer(project) {
            Ok(Arrival::Reloaded { notes, .. }) => notes,
            Ok(Arrival::Unrelated | Arrival::Ready | Arrival::Rejected) => Vec::new(),
            Err(message)
                if self.host.play.is_some()
                    || self.host.setup.start.at.is_none() && self.host.setup.playback.is_none() =>
            {
                vec![message]
            }
            // The content was mended, but lacks the place to start at. It starts at its beginning.
            Err(message) => {
                self.host.start_over();
                self.take_content(project);
                vec![message]
            }
        };
        self.notice.tell(lines);
        self.warn();
        self.wanted.take().inspect(|trial| self.try_out(trial));
    }

    /// Shows any news of the save or of a sound.
    fn warn(&mut self) {
        let warnings = [
            self.host.take_warnings(),
            std::mem::take(&mut self.speaker.warnings),
        ]
        .concat();
        self.notice.warn(warnings);
    }

    /// Draws the game, unless the foyer is in its place.
    fn show_game(&mut self, ui: &mut Ui, keys: &Keyboard, is_in_foyer: bool) {
        let Some(play) = &self.host.play else { return };
        let palette = Palette::of(S::colors(&play.content));
        ui.painter()
            .rect_filled(ui.max_rect(), 0, palette.background);
        if !is_in_foyer {
            self.with_table(|screens, table, project| {
                let mut canvas = Canvas::new(ui, project, table.options, palette, keys);
                canvas.online = table.remote.as_ref().map(|remote| remote.facts);
                screens.show(&mut canvas, table);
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

impl<S: Screens> Drop for Cabinet<S> {
    fn drop(&mut self) {
        self.host
            .write_recording()
            .unwrap_or_else(|reason| eprintln!("The play is not recorded: {reason}"));
    }
}

impl<S: Screens> View for Cabinet<S> {
    fn offer(&mut self, project: &Project) {
        if self
            .away
            .as_mut()
            .is_some_and(|away| away.holds_back(project))
        {
            self.notice
                .tell(["The new content waits until the match is over"]);
        } else {
            self.take_content(project);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        self.follow_online(ui.ctx());
        self.playtest_bar(ui);
        self.seek(ui);
        let rect = ui.available_rect_before_wrap();
        let is_in_foyer = self.away.as_ref().is_some_and(|away| !away.is_in_match());
        let (keys, has_focus) =
            Keyboard::read(ui, rect, std::mem::take(&mut self.wants_focus), is_in_foyer);
        // The keys go to what lies over an online match, or else to the game.
        let is_covered = is_in_foyer || self.away.as_ref().is_some_and(Away::is_covered);
        let (keys, online_keys) = if is_covered {
            (Keyboard::default(), keys)
        } else {
            (keys, Keyboard::default())
        };
        if !keys.pressed.is_empty()
            || ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.any_pressed())
        {
            self.hear_player();
        }
        self.with_table(|screens, table, _| screens.listen(ui, &keys, table));
        self.let_time_pass(ui);
        self.host
            .keep_recording()
            .into_iter()
            .for_each(|wait| ui.ctx().request_repaint_after(wait));
        let mut screen = ui.new_child(UiBuilder::new().max_rect(rect));
        screen.shrink_clip_rect(rect);
        self.show_game(&mut screen, &keys, is_in_foyer);
        self.show_online(&mut screen, &online_keys);
        self.notice.show(
            &mut screen,
            rect,
            &self.host.findings,
            self.host.play.is_some(),
        );
        if has_focus {
            outline_focus(ui, rect);
        }
        if self.is_running() {
            ui.request_repaint();
        }
    }

    fn try_out(&mut self, trial: &Trial) {
        if self.away.is_some() {
            return self
                .notice
                .tell(trial.is_fresh.then_some("Leave online play first"));
        }
        if self.host.findings.is_empty() {
            if trial.is_fresh {
                self.take_over();
                self.clock.is_paused = false;
            }
            self.with_table(|screens, table, _| {
                screens.try_out(trial, table);
                table.give_all(
                    trial
                        .commands
                        .iter()
                        .filter_map(|line| S::Game::parse_line(line)),
                );
                table.session.end_set_up();
            });
            self.forget_old_timeline();
        } else {
            self.wanted = Some(trial.clone());
        }
    }

    fn focus(&mut self) {
        self.wants_focus = true;
    }

    fn is_online(&self) -> bool {
        self.away.is_some()
    }

    fn is_in_past(&self) -> bool {
        self.is_rewound() || self.playback() == Some(Playback::Running)
    }

    fn is_left(&self) -> bool {
        self.is_left
    }

    fn take_kept(&mut self) -> Option<Recording> {
        self.rewind.kept.take()
    }

    fn has_ended(&self) -> bool {
        let play = self.host.play.as_ref();
        play.is_some_and(|play| play.session.state().has_ended(&play.content))
    }

    fn report(&self) -> Option<Json> {
        self.host.play.as_ref().map(|play| play.report())
    }
}
