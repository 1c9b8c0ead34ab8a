//! Draws an external game's position, its actions and its timeline.

use egui::{Button, DragValue, Frame, Key, Label, RichText, ScrollArea, Slider, Ui};
use playbench_core::counted;
use playbench_core::wording::excerpt;
use playbench_lab::LabError;
use playbench_lab::turns::{Action, Outcome, Solvability, Turn};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, labelled_button};

use super::{ExternalPlay, Line};
use crate::context::EditorContext;
use crate::widgets::{icon_button_if, verdict_label};

const MAX_LISTED_ACTIONS: usize = 200;
const MAX_ROWS: usize = 500;
/// How much of a row, or of a state that has no view, is shown.
const MAX_ROW_CHARACTERS: usize = 2000;
/// The keys that take the action of this name.
const KEYS: [(Key, &str); 4] = [
    (Key::ArrowLeft, "left"),
    (Key::ArrowRight, "right"),
    (Key::ArrowUp, "up"),
    (Key::ArrowDown, "down"),
];

impl ExternalPlay {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let has_keys =
            ui.rect_contains_pointer(ui.max_rect()) && ui.memory(|own| own.focused().is_none());
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(8).show(ui, |ui| {
                if context.ask_to_start(ui, &self.game) {
                    self.contents(ui, has_keys);
                }
            });
        });
        if self.needs_replay && self.asking.is_none()
            || self.lab.is_none() && context.may_start(&self.game)
        {
            self.poll(ui.ctx(), context);
        }
    }

    fn contents(&mut self, ui: &mut Ui, has_keys: bool) {
        ui.horizontal_wrapped(|ui| {
            let name = self.line.as_ref().map(|line| line.level.id());
            ui.heading(name.unwrap_or(&self.game));
            if self.line.is_some() {
                ui.add_space(8.0);
                let label = ui.label("Seed");
                let field = ui.add(DragValue::new(&mut self.seed).speed(0.1));
                if field.labelled_by(label.id).changed() {
                    self.follow(Vec::new());
                }
            }
            if icon_button(ui, Icon::RefreshCw, "Restart the game's program").clicked() {
                self.restart();
            }
        });
        match (&self.error, self.line.clone()) {
            (Some(LabError::NotTurnBased(_)), _) => {
                ui.weak("It plays with a bot of its own. Its figures are in the Balance tab (F6).");
            }
            (Some(error), _) => {
                let words = RichText::new(format!("It cannot be played: {error}"));
                ui.label(words.color(colors(ui).error));
            }
            (None, Some(line)) => self.play(ui, line, has_keys),
            (None, None) if self.asking.is_some() => _ = ui.weak("Starting…"),
            (None, None) => _ = ui.weak("It has no level yet."),
        }
    }

    fn play(&mut self, ui: &mut Ui, line: Line, has_keys: bool) {
        ui.horizontal_wrapped(|ui| {
            verdict_label(ui, self.proof.as_deref());
            if let Some(proof) = self
                .proof
                .clone()
                .filter(|own| own.verdict == Solvability::Solved)
                && labelled_button(ui, Icon::Footprints, "Load the solution").clicked()
            {
                self.follow(proof.actions.clone());
            }
        });
        let last = line.turns.len() - 1;
        let turn = line.turns[self.position.min(last)].clone();
        position(ui, &turn);
        let is_idle = self.asking.is_none() && !self.needs_replay;
        let chosen = actions(ui, &turn, self.actions.get(self.position), has_keys);
        ui.separator();
        let mut position = self.position.min(last);
        ui.horizontal(|ui| {
            if icon_button_if(ui, position > 0, Icon::StepBack, "One action back") {
                position -= 1;
            }
            if icon_button_if(ui, position < last, Icon::StepForward, "One action on") {
                position += 1;
            }
            ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
            let slider = Slider::new(&mut position, 0..=last).show_value(false);
            ui.add_enabled(last > 0, slider).accessible_name("Timeline");
            ui.weak(format!("{position} of {last}"));
        });
        if !is_idle {
            return;
        }
        self.position = position;
        if self.actions.len() > last {
            let lost = counted(self.actions.len() - last, "later action");
            ui.colored_label(
                colors(ui).warning,
                format!("With this content, {lost} cannot be taken."),
            );
        }
        if let Some(action) = chosen {
            self.act(ui.ctx(), line, action);
        }
    }
}

fn position(ui: &mut Ui, turn: &Turn) {
    let text = |row: &str| {
        RichText::new(String::from_iter(row.chars().take(MAX_ROW_CHARACTERS))).monospace()
    };
    let frame = Frame::new()
        .fill(colors(ui).deep)
        .inner_margin(10)
        .corner_radius(4);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        if turn.view.is_empty() {
            ui.add(Label::new(text(turn.state.get())).wrap());
        }
        ScrollArea::horizontal().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for row in turn.view.iter().take(MAX_ROWS) {
                ui.add(Label::new(text(row).size(16.0)).extend());
            }
        });
    });
    if turn.actions.is_empty() {
        let (color, words) = match turn.result {
            Some(Outcome::Won) => (colors(ui).good, "Won"),
            Some(Outcome::Lost) => (colors(ui).error, "Lost"),
            None => (colors(ui).error, "Nothing can be done"),
        };
        ui.colored_label(color, words);
    }
    if let Some(score) = turn.score {
        ui.weak(format!("Score {score}"));
    }
}

/// A button for each action, with `next` marked. Returns the one that is taken.
fn actions(ui: &mut Ui, turn: &Turn, next: Option<&Action>, has_keys: bool) -> Option<Action> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for action in turn.actions.iter().take(MAX_LISTED_ACTIONS) {
            let name = action.to_string();
            let key = KEYS
                .iter()
                .find(|(_, own)| has_keys && own.eq_ignore_ascii_case(&name));
            let button = ui.add(Button::new(excerpt(&name)).selected(Some(action) == next));
            if button.clicked()
                || key.is_some_and(|(key, _)| ui.input(|input| input.key_pressed(*key)))
            {
                chosen = Some(action.clone());
            }
        }
        if turn.actions.len() > MAX_LISTED_ACTIONS {
            ui.weak(format!(
                "and {} more",
                turn.actions.len() - MAX_LISTED_ACTIONS
            ));
        }
    });
    chosen
}
