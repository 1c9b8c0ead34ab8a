//! Shows the project that a folder of RON files would be, and asks whether to make it.

use std::path::Path;

use egui::{Label, RichText, ScrollArea, Ui};
use playbench_authoring::adopt::{AdoptedCollection, Adoption};
use playbench_core::counted;
use playbench_core::project::IdSource;
use playbench_ui::theme::colors;

use crate::dialogs::choice;
use crate::widgets::prose;

/// How many collections are listed, and how many files that are left out.
const MAX_LISTED: usize = 500;
/// What the buttons under the list need.
const FOOTER_HEIGHT: f32 = 80.0;

/// Returns whether it is to be made, once that is answered.
pub(super) fn ask(ui: &mut Ui, folder: &Path, adoption: &Adoption) -> Option<bool> {
    let (collections, left_out) = (&adoption.collections, &adoption.left_out);
    ui.heading("Make this folder a project?");
    ui.weak(folder.display().to_string());
    let records = counted(collections.iter().map(|own| own.records).sum(), "record");
    let mut summary = format!(
        "It has {records} in {}",
        counted(collections.len(), "collection")
    );
    if !left_out.is_empty() {
        summary += &format!(", and {} will be left out", counted(left_out.len(), "file"));
    }
    ui.label(summary + ".");
    ui.separator();
    let list = |ui: &mut Ui| {
        for file in left_out.iter().take(MAX_LISTED) {
            let words = format!("`{}` is left out: {}", file.path, file.reason);
            ui.label(prose(&words, 13.0, colors(ui).warning));
        }
        for own in collections.iter().take(MAX_LISTED) {
            collection(ui, own);
        }
        let more = [left_out.len(), collections.len()].map(|all| all.saturating_sub(MAX_LISTED));
        if more != [0, 0] {
            ui.weak(format!("and {} more", more[0] + more[1]));
        }
    };
    ScrollArea::vertical()
        .max_height(ui.available_height() - FOOTER_HEIGHT)
        .auto_shrink([false, true])
        .show(ui, list);
    ui.separator();
    ui.weak(
        "This adds playbench.ron and a schema for each collection. None of your files changes.",
    );
    let answer = choice(
        ui,
        !collections.is_empty(),
        &["Make it a project", "Cancel"],
    )?;
    Some(answer == 0)
}

fn collection(ui: &mut Ui, own: &AdoptedCollection) {
    let ids = match &own.ids {
        IdSource::FileName => "file name".to_owned(),
        IdSource::MapKey => "key".to_owned(),
        ids => ids.fields().join(" and "),
    };
    ui.horizontal(|ui| {
        ui.label(&own.name);
        let words = format!(
            "{}, by {ids}, in {}",
            counted(own.records, "record"),
            own.files
        );
        ui.add(Label::new(RichText::new(words).weak()).truncate());
    });
    for note in &own.notes {
        ui.horizontal(|ui| {
            ui.add_space(16.0);
            ui.add(Label::new(prose(note, 12.0, colors(ui).faint)).wrap());
        });
    }
}
