//! What stands around any game in a window: its clock, its keyboard, the playtest bar, and the
//! notices about content that has arrived.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use egui::{
    Align, Color32, Event, EventFilter, Frame, Key, Layout, Margin, Panel, Rect, RichText, Role,
    Sense, Ui, UiBuilder, WidgetInfo,
};
use lucide_icons::Icon;
use playbench_core::{Address, Project, counted};
use playbench_games::{Game, Start, TICKS_PER_SECOND};
use serde_json::Value as Json;

use super::canvas::Canvas;
use super::screens::{Screens, Table};
use super::speaker::Speaker;
use super::theme::colors;
use super::widgets::{icon_button, icon_toggle, with_icon};
use crate::host::{Arrival, Host};

const SPEEDS: [(f32, &str); 6] = [
    (0.25, "¼×"),
    (0.5, "½×"),
    (1.0, "1×"),
    (2.0, "2×"),
    (4.0, "4×"),
    (8.0, "8×"),
];
const NOTICE_SECONDS: f64 = 5.0;
const NOTICE_LINES: usize = 4;
const LOGGED_EVENTS: usize = 12;

/// Starts a game in a window. With no save it is a playtest, which keeps nothing and has no music.
/// It fails if the game cannot start where it is told to, or with that save.
pub type StartView = fn(&Project, Start, Option<&Path>) -> Result<Box<dyn View>, String>;

/// A record that a designer wants to see in the game.
#[derive(Clone, Debug)]
pub struct Trial {
    pub address: Address,
    /// Whether it starts from its beginning even if it is being played already.
    pub is_fresh: bool,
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
}

pub(crate) fn view<S: Screens>(
    project: &Project,
    start: Start,
    save: Option<&Path>,
) -> Result<Box<dyn View>, String> {
    let mut cabinet = Cabinet::<S> {
        host: Host::new(start, save)?,
        speaker: Speaker::default(),
        screens: S::default(),
        clock: Clock {
            speed: 1.0,
            ..Clock::default()
        },
        log: VecDeque::new(),
        notice: Notice::default(),
        wants_focus: false,
        wanted: None,
    };
    cabinet.host.offer(project)?;
    cabinet.warn();
    if save.is_none() {
        cabinet.host.options.music = 0;
    }
    if cabinet.host.start.at.is_some() {
        cabinet.screens.skip_menus();
    }
    Ok(Box::new(cabinet))
}

#[derive(Default)]
struct Clock {
    is_paused: bool,
    speed: f32,
    /// The ticks that are due and not yet played.
    owed: f32,
}

/// What is said over the game for a while.
#[derive(Default)]
struct Notice {
    lines: Vec<String>,
    is_warning: bool,
    /// When it goes. That is set once it is first shown.
    until: Option<f64>,
}

struct Cabinet<S: Screens> {
    host: Host<S::Game>,
    screens: S,
    speaker: Speaker,
    clock: Clock,
    log: VecDeque<String>,
    notice: Notice,
    wants_focus: bool,
    /// A record to try out once the content that holds it has loaded.
    wanted: Option<Trial>,
}

impl<S: Screens> Cabinet<S> {
    /// Runs `act` on the screens, if the game has started, and sees to what follows: sound, the log, the save.
    fn with_table(&mut self, act: impl FnOnce(&mut S, &mut Table<'_, S::Game>, &Project)) {
        let Some(play) = &mut self.host.play else {
            return;
        };
        let options_before = self.host.options.clone();
        let mut table = Table {
            content: &play.content,
            state: &mut play.state,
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
        if has_changed {
            self.host.keep();
        }
        if has_changed || !self.speaker.warnings.is_empty() {
            self.warn();
        }
    }

    /// Shows any news of the save or of a sound.
    fn warn(&mut self) {
        let warnings = [
            self.host.take_warnings(),
            std::mem::take(&mut self.speaker.warnings),
        ]
        .concat();
        if !warnings.is_empty() {
            self.notice = Notice {
                lines: warnings,
                is_warning: true,
                until: None,
            };
        }
    }

    fn tick(&mut self) {
        self.with_table(|screens, table, _| {
            let events = table.state.tick(table.content);
            table.events.extend(events);
            screens.tick(table);
        });
    }

    fn is_running(&self) -> bool {
        !self.clock.is_paused
            && self
                .host
                .play
                .as_ref()
                .is_some_and(|play| self.screens.is_moving(&play.state))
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

    fn playtest_bar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        self.clock.is_paused ^=
            icon_toggle(ui, Icon::Pause, "Pause", self.clock.is_paused).clicked();
        if icon_button(ui, Icon::StepForward, "Step one tick").clicked() {
            self.clock.is_paused = true;
            self.tick();
        }
        ui.visuals_mut().button_frame = false;
        ui.spacing_mut().item_spacing.x = 14.0;
        let (_, speed) = SPEEDS
            .into_iter()
            .find(|(speed, _)| *speed == self.clock.speed)
            .unwrap_or_default();
        let speeds = ui.menu_button(with_icon(Icon::Gauge, speed), |ui| {
            SPEEDS.into_iter().for_each(|(speed, name)| {
                drop(ui.selectable_value(&mut self.clock.speed, speed, name))
            });
        });
        speeds.response.accessible_name("Speed");
        let stays_open = egui::containers::menu::MenuConfig::new()
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let tools =
            egui::containers::menu::MenuButton::new(with_icon(Icon::FlaskConical, "Playtest"))
                .config(stays_open)
                .ui(ui, |ui| {
                    self.with_table(|screens, table, _| screens.tools(ui, table));
                    if ui
                        .button("Reset progress")
                        .on_hover_text("A save is kept beside the new one")
                        .clicked()
                    {
                        self.host.reset();
                        self.warn();
                        self.screens = S::default();
                    }
                });
        tools.0.accessible_name("Playtest");
        let events = ui.menu_button(with_icon(Icon::List, "Events"), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            self.log.iter().for_each(|event| drop(ui.monospace(event)));
            self.log
                .is_empty()
                .then(|| ui.weak("Nothing has happened yet"));
        });
        events.response.accessible_name("Events");
    }

    /// Returns the keys that the game gets in this frame, and whether it has the keyboard.
    fn keyboard(&mut self, ui: &Ui, rect: Rect) -> (Vec<Key>, bool) {
        let response = ui.interact(rect, ui.scope_id().with("game"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game"));
        let is_clicked_into = ui.rect_contains_pointer(rect)
            && ui.input(|input| input.pointer.any_pressed() || input.pointer.any_released());
        let had_focus = response.has_focus();
        if std::mem::take(&mut self.wants_focus) || is_clicked_into {
            response.request_focus();
        }
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(
                response.id,
                EventFilter {
                    horizontal_arrows: true,
                    vertical_arrows: true,
                    escape: true,
                    tab: false,
                },
            )
        });
        let pressed = |event: &Event| match event {
            Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } if had_focus && !(modifiers.command || modifiers.ctrl || modifiers.alt) => Some(*key),
            _ => None,
        };
        (
            ui.input(|input| input.events.iter().filter_map(pressed).collect()),
            ui.memory(|memory| memory.has_focus(response.id)),
        )
    }

    /// Says, over the top of the game, why content was rejected or else what has arrived.
    fn notices(&mut self, ui: &mut Ui, rect: Rect) {
        let now = ui.input(|input| input.time);
        let left =
            *self.notice.until.get_or_insert(
                now + NOTICE_SECONDS * if self.notice.is_warning { 3.0 } else { 1.0 },
            ) - now;
        let (color, heading, lines) = match &self.host.findings[..] {
            [] if left <= 0.0 || self.notice.lines.is_empty() => return,
            [] => (
                if self.notice.is_warning {
                    colors(ui).warning
                } else {
                    colors(ui).good
                },
                None,
                self.notice.lines.clone(),
            ),
            findings => {
                let heading = if self.host.play.is_some() {
                    "Playing the last content that loaded"
                } else {
                    "The game starts once this is mended"
                };
                (
                    colors(ui).error,
                    Some(with_icon(Icon::CircleX, heading)),
                    findings
                        .iter()
                        .take(NOTICE_LINES)
                        .map(ToString::to_string)
                        .collect(),
                )
            }
        };
        let unshown = self.host.findings.len().saturating_sub(lines.len());
        if heading.is_none() {
            ui.request_repaint_after(Duration::from_secs_f64(left));
        }
        let unit = Canvas::unit_of(rect);
        let mut ui = ui.new_child(
            UiBuilder::new()
                .max_rect(rect.shrink(10.0).with_min_y(rect.top() + 54.0 * unit))
                .layout(Layout::top_down(Align::Min)),
        );
        Frame::new()
            .fill(colors(&ui).deep.gamma_multiply(0.94))
            .stroke((1.0, color))
            .corner_radius(6)
            .inner_margin(Margin::symmetric(10, 6))
            .show(&mut ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                heading.map(|heading| ui.label(RichText::new(heading).color(color)));
                lines.iter().for_each(|line| drop(ui.label(line)));
                (unshown > 0).then(|| ui.weak(format!("and {}", counted(unshown, "other error"))));
            });
    }
}

impl<S: Screens> View for Cabinet<S> {
    fn offer(&mut self, project: &Project) {
        let mut lines = match self.host.offer(project) {
            Ok(Arrival::Reloaded { notes, .. }) => notes,
            Ok(Arrival::Unrelated | Arrival::Ready | Arrival::Rejected) => Vec::new(),
            // The content was mended, but lacks the place to start at. It starts at its beginning.
            Err(message) => {
                self.host.start_over();
                self.offer(project);
                vec![message]
            }
        };
        // The last line says what became of the play, so it is the lines before it that are cut.
        if lines.len() > NOTICE_LINES {
            let cut = NOTICE_LINES - 2..lines.len() - 1;
            lines.splice(
                cut.clone(),
                [format!("and {}", counted(cut.len(), "other change"))],
            );
        }
        if !lines.is_empty() {
            self.notice = Notice {
                lines,
                ..Notice::default()
            };
        }
        self.warn();
        self.wanted.take().inspect(|trial| self.try_out(trial));
    }

    fn show(&mut self, ui: &mut Ui) {
        let bar = Frame::new()
            .fill(colors(ui).panel)
            .inner_margin(Margin::symmetric(6, 3));
        Panel::bottom("playtest bar")
            .frame(bar)
            .show(ui, |ui| ui.horizontal(|ui| self.playtest_bar(ui)));
        let rect = ui.available_rect_before_wrap();
        let (keys, has_focus) = self.keyboard(ui, rect);
        self.let_time_pass(ui);
        ui.painter().rect_filled(
            rect,
            0,
            self.host
                .play
                .as_ref()
                .map_or(Color32::TRANSPARENT, |play| {
                    S::palette(&play.content).background
                }),
        );
        let mut screen = ui.new_child(UiBuilder::new().max_rect(rect));
        screen.shrink_clip_rect(rect);
        self.with_table(|screens, table, project| {
            screens.show(
                &mut Canvas::new(
                    &mut screen,
                    project,
                    table.options,
                    S::palette(table.content),
                    &keys,
                ),
                table,
            )
        });
        self.notices(&mut screen, rect);
        if has_focus && rect != ui.content_rect().with_max_y(rect.max.y) {
            ui.painter()
                .rect_stroke(rect, 0, (2.0, colors(ui).accent), egui::StrokeKind::Inside);
        }
        if self.is_running() {
            ui.request_repaint();
        }
    }

    fn try_out(&mut self, trial: &Trial) {
        if self.host.findings.is_empty() {
            self.with_table(|screens, table, _| screens.try_out(trial, table));
        } else {
            self.wanted = Some(trial.clone());
        }
    }

    fn focus(&mut self) {
        self.wants_focus = true;
    }

    fn report(&self) -> Option<Json> {
        self.host.play.as_ref().map(|play| play.report())
    }
}
