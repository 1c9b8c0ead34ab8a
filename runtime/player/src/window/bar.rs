//! The playtest bar under a game: its clock's controls, its tools and its events.

use egui::{Frame, Margin, Panel, Ui};
use lucide_icons::Icon;

use super::cabinet::Cabinet;
use super::screens::Screens;
use super::theme::colors;
use super::widgets::{icon_button, icon_toggle, with_icon};

const SPEEDS: [(f32, &str); 6] = [
    (0.25, "¼×"),
    (0.5, "½×"),
    (1.0, "1×"),
    (2.0, "2×"),
    (4.0, "4×"),
    (8.0, "8×"),
];

impl<S: Screens> Cabinet<S> {
    pub(super) fn playtest_bar(&mut self, ui: &mut Ui) {
        let frame = Frame::new()
            .fill(colors(ui).panel)
            .inner_margin(Margin::symmetric(6, 3));
        Panel::bottom("playtest bar").frame(frame).show(ui, |ui| {
            if let Some(away) = &self.away {
                return drop(
                    ui.add(egui::Label::new(egui::RichText::new(away.summary()).weak()).truncate()),
                );
            }
            ui.spacing_mut().item_spacing.y = 0.0;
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
}
