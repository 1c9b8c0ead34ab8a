//! The playtest bar under a game: its clock's controls, its tools and its events.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Frame, Label, Layout, Margin, Panel, PopupCloseBehavior, RichText, Ui};
use playbench_sim::Game;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, icon_toggle, labelled_button, with_icon};

use super::GameWindow;

/// In points. A longer event is cut short, and whole on hover.
const EVENTS_WIDTH: f32 = 520.0;

const SPEEDS: [(f32, &str); 6] = [
    (0.25, "¼×"),
    (0.5, "½×"),
    (1.0, "1×"),
    (2.0, "2×"),
    (4.0, "4×"),
    (8.0, "8×"),
];

impl<G: Game> GameWindow<G> {
    pub(super) fn playtest_bar(&mut self, ui: &mut Ui) {
        let frame = Frame::new()
            .fill(colors(ui).panel)
            .inner_margin(Margin::symmetric(6, 3));
        Panel::bottom("playtest bar").frame(frame).show(ui, |ui| {
            if let Some(summary) = self.online_summary() {
                ui.add(Label::new(RichText::new(summary).weak()).truncate());
                return;
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            self.reload_note.show(ui);
            self.timeline(ui);
            ui.horizontal(|ui| self.controls(ui));
        });
    }

    fn controls(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let (icon, name) = if self.clock.is_paused {
            (Icon::Play, "Play on")
        } else {
            (Icon::Pause, "Pause")
        };
        if icon_toggle(ui, icon, name, self.clock.is_paused).clicked() {
            self.wants_focus = self.clock.is_paused;
            self.clock.is_paused ^= true;
        }
        if icon_button(ui, Icon::StepForward, "Step one tick").clicked() {
            self.clock.is_paused = true;
            self.tick();
        }
        ui.add_space(8.0);
        ui.visuals_mut().button_frame = false;
        ui.spacing_mut().item_spacing.x = 14.0;
        let (_, speed) = SPEEDS
            .into_iter()
            .find(|(speed, _)| *speed == self.clock.speed)
            .unwrap_or_default();
        let speeds = ui.menu_button(with_icon(Icon::Gauge, speed), |ui| {
            for (speed, name) in SPEEDS {
                ui.selectable_value(&mut self.clock.speed, speed, name);
            }
        });
        speeds.response.accessible_name("Speed");
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let tools = MenuButton::new(with_icon(Icon::FlaskConical, "Playtest")).config(stays_open);
        tools
            .ui(ui, |ui| self.tools(ui))
            .0
            .accessible_name("Playtest");
        let events = ui.menu_button(with_icon(Icon::List, "Events"), |ui| self.events(ui));
        events.response.accessible_name("Events");
        if self.host.setup.is_from_menu {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.has_left |= labelled_button(ui, Icon::LayoutGrid, "All games").clicked();
            });
        }
    }

    fn tools(&mut self, ui: &mut Ui) {
        self.with_context(|screens, context, _| screens.tools(ui, context));
        let reset = ui.button("Reset progress");
        if reset
            .on_hover_text("A save is kept beside the new one")
            .clicked()
        {
            self.host.reset();
            self.warn();
            self.screens = (self.new_screens)();
        }
    }

    fn events(&self, ui: &mut Ui) {
        ui.set_max_width(EVENTS_WIDTH.min(0.6 * ui.content_rect().width()));
        for event in &self.log {
            ui.add(Label::new(RichText::new(event).monospace()).truncate());
        }
        if self.log.is_empty() {
            ui.weak("Nothing has happened yet");
        }
    }
}
