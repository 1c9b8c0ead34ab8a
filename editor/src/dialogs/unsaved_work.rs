//! The dialogs that keep work from being lost.

use std::time::Duration;

use egui::{Context, Ui};
use playbench_authoring::UnsavedWork;
use playbench_core::merge::MergeSide;
use playbench_core::save::SaveError;
use playbench_core::{ProjectPath, counted};
use playbench_ui::theme::colors;

use super::{MAX_LISTED, choice, list, modal};
use crate::autosave::{AutosaveFile, OrphanedAutosave};
use crate::conflicts::side_text;
use crate::context::{DEFAULT_DIALOG_WIDTH, Dialog, EditorContext, Exit, Request};
use crate::widgets::prose;

fn files(ui: &mut Ui, paths: &[ProjectPath]) {
    list(ui, |ui| {
        for path in paths.iter().take(MAX_LISTED) {
            ui.label(path.as_str());
        }
    });
}

/// Asks before the project is left with unsaved work.
pub(crate) struct UnsavedChanges(pub(crate) Exit);

impl Dialog for UnsavedChanges {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading("Save your work first?");
        files(ui, &context.unsaved);
        match choice(ui, true, &["Save", "Discard changes", "Cancel"])? {
            0 => context.save(Some(self.0)),
            1 => context.requests.push(Request::Leave(self.0)),
            _ => {}
        }
        Some(())
    }
}

/// Says why a save has failed.
pub(crate) struct FailedSave(pub(crate) SaveError);

impl Dialog for FailedSave {
    fn show(&mut self, ui: &mut Ui, _: &mut EditorContext) -> Option<()> {
        ui.heading("Not saved");
        ui.label(prose(&self.0.to_string(), 14.0, colors(ui).text));
        ui.weak("No file was changed, and your edits are still here.");
        choice(ui, true, &["OK"])?;
        Some(())
    }
}

/// Says what was done about a save that was cut off.
pub(crate) struct InterruptedSave(pub(crate) String);

impl Dialog for InterruptedSave {
    fn show(&mut self, ui: &mut Ui, _: &mut EditorContext) -> Option<()> {
        ui.heading("A save was cut off");
        ui.label(prose(
            &format!("Earlier, {}.", self.0),
            14.0,
            colors(ui).text,
        ));
        choice(ui, true, &["OK"])?;
        Some(())
    }
}

/// Offers back the work of an editor that did not close in the usual way.
pub(crate) struct RecoveryDialog {
    autosave: Option<AutosaveFile>,
    work: UnsavedWork,
    files: Vec<ProjectPath>,
    age: Option<Duration>,
}

impl RecoveryDialog {
    /// An autosave whose work is all on disk is removed, and one that cannot be read is only reported.
    pub(crate) fn offer(
        context: &mut EditorContext,
        OrphanedAutosave {
            autosave,
            work,
            age,
        }: OrphanedAutosave,
    ) {
        match work.map(|work| (context.workspace.would_restore(&work), work)) {
            Ok((files, _)) if files.is_empty() => autosave.remove(),
            Ok((files, work)) => context.open_dialog(Self {
                autosave: Some(autosave),
                work,
                files,
                age,
            }),
            Err(error) => context.show_error(format!(
                "Unsaved work was left in {}, which cannot be read: {error}",
                autosave.file.display()
            )),
        }
    }
}

impl Dialog for RecoveryDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading("Restore your unsaved work?");
        let when = match self.age.map(|age| age.as_secs() as usize / 60) {
            None => "last time".to_owned(),
            Some(0) => "a moment ago".to_owned(),
            Some(minutes @ ..120) => format!("{} ago", counted(minutes, "minute")),
            Some(minutes @ ..2880) => format!("{} ago", counted(minutes / 60, "hour")),
            Some(minutes) => format!("{} ago", counted(minutes / 1440, "day")),
        };
        ui.label(format!(
            "The editor stopped before it could save what you changed {when}:"
        ));
        files(ui, &self.files);
        ui.weak(
            "It is merged with what has changed on disk since. Nothing is written until you save.",
        );
        match choice(ui, true, &["Restore", "Discard it", "Ask next time"])? {
            0 => context.restore(&self.work, self.autosave.take()),
            1 => {
                if let Some(autosave) = self.autosave.take() {
                    autosave.remove();
                }
            }
            _ => {}
        }
        Some(())
    }
}

/// Asks about the first file in which an unsaved edit and a change on disk meet, if there is one.
/// It can come up in the middle of typing, so no key answers it.
pub(crate) fn conflict(ctx: &Context, context: &mut EditorContext) {
    let Some((path, clashes)) = context
        .workspace
        .conflicts()
        .next()
        .map(|(path, clashes)| (path.clone(), clashes.to_vec()))
    else {
        return;
    };
    ctx.memory_mut(|memory| memory.stop_text_input());
    modal(ctx, "conflict").show(ctx, |ui| {
        ui.set_width((DEFAULT_DIALOG_WIDTH + 340.0).min(ctx.content_rect().width() - 64.0));
        ui.heading(format!("{} changed on disk", path.name()));
        ui.label(
            "Your unsaved edits and the changes on disk cannot both be kept in the places below. \
             Your choice is for those places only.",
        );
        let rows = |ui: &mut Ui| {
            for heading in ["Where", "Yours", "On disk"] {
                ui.weak(heading);
            }
            ui.end_row();
            for clash in clashes.iter().take(MAX_LISTED) {
                ui.label(&clash.place);
                ui.label(side_text(ui, &clash.ours, &clash.theirs));
                ui.label(side_text(ui, &clash.theirs, &clash.ours));
                ui.end_row();
            }
        };
        list(ui, |ui| {
            egui::Grid::new("clashes")
                .striped(true)
                .spacing([24.0, 6.0])
                .min_col_width(110.0)
                .max_col_width(ui.available_width() * 0.38)
                .show(ui, rows);
        });
        ui.horizontal(|ui| {
            for (side, name) in [
                (MergeSide::Ours, "Keep mine"),
                (MergeSide::Theirs, "Take the disk's"),
            ] {
                if ui.button(name).clicked() {
                    context.with_workspace(|workspace| workspace.resolve(&path, side));
                }
            }
        });
    });
}
