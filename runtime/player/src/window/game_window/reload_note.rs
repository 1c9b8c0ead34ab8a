//! The line under a game that says which content has arrived, and what that did to the play.

use std::time::Duration;

use egui::{Label, RichText, Ui};
use playbench_core::project::Change;
use playbench_core::wording::excerpt;
use playbench_core::{ProjectPath, Step, counted};
use playbench_ui::theme::colors;
use serde_json::Value as Json;

const SECONDS: f64 = 6.0;
const HEIGHT: f32 = 18.0;

#[derive(Default)]
pub(super) struct ReloadNote {
    words: String,
    /// When it goes. That is set once it is first shown.
    until: Option<f64>,
}

/// A value that is short enough to be quoted.
fn quoted(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(excerpt(text)),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn in_words(files: &[ProjectPath], changes: &[Change]) -> String {
    let mut records = Vec::from_iter(changes.iter().map(|change| change.address().record()));
    records.dedup();
    let [record] = &records[..] else {
        return match files {
            _ if !records.is_empty() => format!("{} changed", counted(records.len(), "record")),
            [file] => format!("{} reloaded", file.name()),
            _ => format!("{} reloaded", counted(files.len(), "file")),
        };
    };
    let id = record.id();
    match changes {
        [Change::Added(_)] => format!("{id} is new"),
        [Change::Removed(_)] => format!("{id} is gone"),
        [Change::Renamed(_, old)] => format!("{old} is now {id}"),
        [grid @ Change::Grid(..)] => grid.to_string(),
        [Change::Value(address, old, new)]
            if let (Some(Step::Name(field)), Some(old), Some(new)) =
                (address.steps().last(), quoted(old), quoted(new)) =>
        {
            format!("{id}: {} {old} → {new}", field.replace('_', " "))
        }
        _ => format!("{id} changed"),
    }
}

impl ReloadNote {
    pub(super) fn set(&mut self, files: &[ProjectPath], changes: &[Change], notes: Vec<String>) {
        self.words =
            Vec::from_iter(std::iter::once(in_words(files, changes)).chain(notes)).join(". ");
        self.until = None;
    }

    /// It always has its line, so that the game does not move.
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let now = ui.input(|input| input.time);
        let left = *self.until.get_or_insert(now + SECONDS) - now;
        ui.allocate_ui([ui.available_width(), HEIGHT].into(), |ui| {
            ui.set_min_height(HEIGHT);
            if left > 0.0 && !self.words.is_empty() {
                ui.add(
                    Label::new(RichText::new(&self.words).small().color(colors(ui).good))
                        .truncate(),
                );
                ui.request_repaint_after(Duration::from_secs_f64(left));
            }
        });
    }
}
