//! The page of a game's replay tests: which still pass, and what to do about the others.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use playbench_core::ProjectPath;
use playbench_sim::{Recording, ReplayError, Replayed, replay_tests};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;

use crate::cache::Cache;
use crate::context::{EditorContext, Request};
use crate::findings::game_of_recording;
use crate::job::Job;
use crate::widgets::{finding_note, placeholder};

#[derive(Default)]
pub(super) struct RecordingsPage {
    files: Cache<Vec<(ProjectPath, Option<Recording>)>>,
    accepting: Option<Job<(ProjectPath, Result<Replayed, ReplayError>)>>,
}

impl RecordingsPage {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, game: &str) {
        match Job::finish(&mut self.accepting) {
            Some((file, Ok(replayed))) => {
                let text = String::from_utf8_lossy(&replayed.updated.to_bytes()).into_owned();
                context.edit(
                    &format!("Accept the ending of {}", file.stem()),
                    None,
                    |edit| edit.replace_text(&file, text),
                );
            }
            Some((file, Err(error))) => {
                context.show_error(format!("{file} cannot be replayed: {error}"));
            }
            None => {}
        }
        let project = context.project();
        let files = self.files.get(&project, || {
            let own = replay_tests::files(&project)
                .filter(|file| game_of_recording(&project, file) == Some(game));
            own.map(|file| (file.clone(), replay_tests::read(&project, file).ok()))
                .collect()
        });
        ui.weak(
            "Every check replays the plays that are kept here, and warns of any that no longer \
             ends as it did. To add one, play the game and press the bookmark on its timeline.",
        );
        if files.is_empty() {
            return placeholder(ui, "No play of this game is kept yet.");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (file, recording) in files {
                ui.separator();
                if row(ui, context, file, recording.as_ref())
                    && let Some(recording) = recording.clone()
                {
                    let plugins = context.plugins.clone();
                    let project = project.clone();
                    let file = file.clone();
                    self.accepting = Some(Job::start(ui.ctx(), move || {
                        (file, plugins.games.replay(&project, &recording))
                    }));
                }
            }
        });
    }
}

/// Returns whether its new ending is to be accepted.
fn row(
    ui: &mut Ui,
    context: &mut EditorContext,
    file: &ProjectPath,
    recording: Option<&Recording>,
) -> bool {
    let name = file.stem();
    let finding = context
        .findings
        .iter()
        .find(|finding| finding.file == *file)
        .cloned();
    let line = |ui: &mut Ui| {
        if icon_button(ui, Icon::Trash2, &format!("Delete {name}")).clicked() {
            context.edit(&format!("Delete {name}"), None, |edit| {
                edit.delete_file(file)
            });
        }
        if let Some(recording) =
            recording.filter(|_| icon_button(ui, Icon::Play, &format!("Watch {name}")).clicked())
        {
            context
                .requests
                .push(Request::Watch(recording.clone().into()));
        }
        let has_changed = finding
            .as_ref()
            .is_some_and(|finding| finding.code == replay_tests::CHANGED_OUTCOME.name());
        let is_accepted = has_changed
            && ui
                .button("Accept")
                .accessible_name(format!("Accept {name}"))
                .on_hover_text("Expect the new ending from now on")
                .clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(RichText::new(name).color(if finding.is_some() {
                colors(ui).warning
            } else {
                colors(ui).text
            }));
            if let Some(recording) = recording {
                ui.add(Label::new(RichText::new(recording.outcome_in_words()).weak()).truncate());
            }
        });
        is_accepted
    };
    let is_accepted = ui
        .horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), line)
                .inner
        })
        .inner;
    if let Some(finding) = &finding {
        finding_note(ui, finding);
    }
    is_accepted
}
