//! What stands around any game in a window: its clock, its keyboard and the playtest bar.

use std::collections::VecDeque;

use egui::{Color32, Ui, UiBuilder};
use playbench_core::{Address, Project};
use playbench_games::{Game, Recording, Seats, TICKS_PER_SECOND};
use serde_json::Value as Json;

use super::canvas::{Canvas, Palette};
use super::keyboard::Keyboard;
use super::notices::Notice;
use super::online::Away;
use super::rewind::Rewind;
use super::screens::{Screens, Table};
use super::speaker::Speaker;
use super::theme::colors;
use crate::Setup;
use crate::host::{Arrival, Host, Play};

const LOGGED_EVENTS: usize = 12;
/// After a recording has ended, its screens have this long to come to rest.
const SETTLING_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// Starts a game in a window. With no save it is a playtest, which keeps nothing and has no music.
/// It fails if the game cannot start where it is told to, or with that save.
pub type StartView = fn(&Project, Setup) -> Result<Box<dyn View>, String>;

/// A record that a designer wants to see in the game.
#[derive(Clone, Debug)]
pub struct Trial {
    pub address: Address,
    /// Whether it starts from its beginning even if it is being played already.
    pub is_fresh: bool,
    /// Commands of headless play that then set up the situation to try.
    pub commands: Vec<String>,
}

/// A game that is being played in a window, whichever game it is.
pub trait View {
    /// Takes a new version of the project.
    fn offer(&mut self, project: &Project);

    /// Fills `ui` with the game and its playtest bar.
    fn show(&mut self, ui: &mut Ui);

    /// Goes to where a record can be tried.
    fn try_out(&mut self, trial: &Trial);

    /// Takes the keyboard in the next frame.
    fn focus(&mut self);

    /// The state as headless play prints it, once the game has started.
    fn report(&self) -> Option<Json>;

    /// Whether it stands in the past of its timeline, or of a recording.
    fn is_in_past(&self) -> bool;

    fn is_online(&self) -> bool;

    /// The play so far, once after a designer has asked to keep it.
    fn take_kept(&mut self) -> Option<Recording>;
}

pub(crate) fn view<S: Screens>(project: &Project, setup: Setup) -> Result<Box<dyn View>, String> {
    let mut cabinet = Cabinet::<S> {
        host: Host::new(setup)?,
        speaker: Speaker::default(),
        screens: S::default(),
        clock: Clock {
            speed: 1.0,
            ..Clock::default()
        },
        log: VecDeque::new(),
        notice: Notice::default(),
        rewind: Rewind::default(),
        away: None,
        wants_focus: false,
        wanted: None,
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

#[derive(Default)]
pub(super) struct Clock {
    pub(super) is_paused: bool,
    pub(super) speed: f32,
    /// The ticks since a recording has ended.
    ticks_past_end: u32,
    /// The ticks that are due and not yet played.
    owed: f32,
}

pub(super) struct Cabinet<S: Screens> {
    pub(super) host: Host<S::Game>,
    pub(super) screens: S,
    speaker: Speaker,
    pub(super) clock: Clock,
    pub(super) log: VecDeque<String>,
    pub(super) notice: Notice,
    pub(super) rewind: Rewind,
    pub(super) away: Option<Away<S::Game>>,
    pub(super) wants_focus: bool,
    /// A record to try out once the content that holds it has loaded.
    wanted: Option<Trial>,
}

impl<S: Screens> Cabinet<S> {
    /// Runs `act` on the screens, if the game has started, and sees to what follows: sound, the log, the save.
    pub(super) fn with_table(
        &mut self,
        act: impl FnOnce(&mut S, &mut Table<'_, S::Game>, &Project),
    ) {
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
        let has_changed =
            table.is_touched || !table.events.is_empty() || *table.options != options_before;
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

    pub(super) fn take_content(&mut self, project: &Project) {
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
        self.notice.say(lines, false);
        self.warn();
        self.wanted.take().inspect(|trial| self.try_out(trial));
    }

    /// Shows any news of the save or of a sound.
    pub(super) fn warn(&mut self) {
        let warnings = [
            self.host.take_warnings(),
            std::mem::take(&mut self.speaker.warnings),
        ]
        .concat();
        self.notice.say(warnings, true);
    }

    pub(super) fn tick(&mut self) {
        let (was_playing_back, was_rewound) = (self.is_playing_back(), self.is_rewound());
        self.clock.ticks_past_end = if self.is_past_end() {
            self.clock.ticks_past_end.saturating_add(1)
        } else {
            0
        };
        self.away.iter_mut().for_each(Away::tick);
        self.with_table(|screens, table, _| {
            if screens.is_playing() && table.remote.is_none() {
                let events = table.session.tick(table.content);
                table.events.extend(events);
            }
            screens.tick(table);
        });
        if was_rewound && !self.is_rewound() {
            self.reach_present();
        }
        if was_playing_back
            && !self.is_playing_back()
            && let Some((play, recording)) = self
                .host
                .play
                .as_ref()
                .zip(self.host.setup.playback.as_ref())
        {
            let outcome = play.session.state().outcome(&play.content);
            let difference = recording.difference(&play.session.endings(), &outcome);
            let is_other = difference.is_some();
            let words = difference.map_or_else(
                || "The recording ends as it did".to_owned(),
                |difference| format!("The recording ends otherwise: {difference}"),
            );
            self.notice.say(
                play.session
                    .refusal()
                    .map(str::to_owned)
                    .into_iter()
                    .chain([words])
                    .collect(),
                is_other,
            );
        }
    }

    fn is_playing_back(&self) -> bool {
        self.host
            .play
            .as_ref()
            .is_some_and(|play| play.session.is_playback() && play.session.plays_itself())
    }

    fn is_past_end(&self) -> bool {
        self.host
            .play
            .as_ref()
            .is_some_and(|play| play.session.is_playback() && !play.session.plays_itself())
    }

    fn is_running(&self) -> bool {
        if let Some(away) = &self.away {
            return away.is_moving();
        }
        if self.is_past_end()
            && self.clock.ticks_past_end > SETTLING_TICKS
            && self.screens.is_playing()
        {
            return false;
        }
        let is_moving = |play: &Play<S::Game>| {
            self.screens.is_moving(play.session.state())
                || play.session.plays_itself() && self.screens.is_playing()
        };
        !self.clock.is_paused && self.host.play.as_ref().is_some_and(is_moving)
    }

    fn let_time_pass(&mut self, ui: &Ui) {
        /// After a longer frame than this the game slows down, rather than leap.
        const LONGEST_FRAME_SECONDS: f32 = 0.25;
        self.clock.owed += ui.input(|input| input.stable_dt).min(LONGEST_FRAME_SECONDS)
            * self.clock.speed
            * TICKS_PER_SECOND as f32;
        while self.clock.owed >= 1.0 && self.is_running() {
            self.clock.owed -= 1.0;
            self.tick();
        }
        self.clock.owed = self.clock.owed.fract();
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
            self.notice.say(
                vec!["The new content waits until the match is over".to_owned()],
                false,
            );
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
        ui.painter().rect_filled(
            rect,
            0,
            self.host
                .play
                .as_ref()
                .map_or(Color32::TRANSPARENT, |play| {
                    Palette::of(S::colors(&play.content)).background
                }),
        );
        let mut screen = ui.new_child(UiBuilder::new().max_rect(rect));
        screen.shrink_clip_rect(rect);
        if !is_in_foyer {
            self.with_table(|screens, table, project| {
                let mut canvas = Canvas::new(
                    &mut screen,
                    project,
                    table.options,
                    Palette::of(S::colors(table.content)),
                    &keys,
                );
                canvas.online = table.remote.as_ref().map(|remote| remote.facts);
                screens.show(&mut canvas, table);
            });
        }
        self.show_online(&mut screen, &online_keys);
        self.notice.show(
            &mut screen,
            rect,
            &self.host.findings,
            self.host.play.is_some(),
        );
        if has_focus && rect != ui.content_rect().with_max_y(rect.max.y) {
            ui.painter()
                .rect_stroke(rect, 0, (2.0, colors(ui).accent), egui::StrokeKind::Inside);
        }
        if self.is_running() {
            ui.request_repaint();
        }
    }

    fn try_out(&mut self, trial: &Trial) {
        if self.away.is_some() {
            let words = trial.is_fresh.then(|| "Leave online play first".to_owned());
            return self.notice.say(Vec::from_iter(words), false);
        }
        if self.host.findings.is_empty() {
            if trial.is_fresh {
                self.take_over();
                self.clock.is_paused = false;
            }
            self.with_table(|screens, table, _| {
                screens.try_out(trial, table);
                trial
                    .commands
                    .iter()
                    .filter_map(|line| S::Game::parse_line(line))
                    .for_each(|input| drop(table.give(&input)));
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
        self.is_rewound() || self.is_playing_back()
    }

    fn take_kept(&mut self) -> Option<Recording> {
        self.rewind.kept.take()
    }

    fn report(&self) -> Option<Json> {
        self.host.play.as_ref().map(|play| play.report())
    }
}
