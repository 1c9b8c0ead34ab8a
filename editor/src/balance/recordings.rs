//! The page of the plays that a game keeps as tests: which still hold, and what to do about the others.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use playbench_core::{Project, ProjectPath};
use playbench_games::{Recording, Replayed, kept};
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::icon_button;

use crate::derived::Derived;
use crate::desk::{Desk, Request};
use crate::job::Job;
use crate::panels::finding_note;
use crate::widgets::placeholder;

/// The game whose page lists a file: the one that it says, or else the one whose folder it is in.
pub(crate) fn game_of(project: &Project, file: &ProjectPath) -> Option<&'static str> {
    let named = kept::read(project, file).map(|recording| recording.game);
    let name = named.as_deref().ok().or(file.as_str().split('/').next())?;
    project
        .games()
        .map(|game| game.name)
        .find(|game| *game == name)
}

#[derive(Default)]
pub(super) struct Recordings {
    files: Derived<Vec<(ProjectPath, Option<Recording>)>>,
    accepting: Option<Job<(ProjectPath, Result<Replayed, String>)>>,
}

impl Recordings {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk, game: &str) {
        match Job::finish(&mut self.accepting) {
            Some((file, Ok(replayed))) => {
                let text = String::from_utf8_lossy(&replayed.updated.to_bytes()).into_owned();
                desk.edit(
                    &format!("Accept the ending of {}", file.stem()),
                    None,
                    |edit| edit.replace_text(&file, text),
                );
            }
            Some((file, Err(reason))) => {
                desk.complain(format!("{file} cannot be replayed: {reason}"))
            }
            None => {}
        }
        let project = desk.project();
        let files = self.files.get(&project, || {
            let own = kept::files(&project).filter(|file| game_of(&project, file) == Some(game));
            own.map(|file| (file.clone(), kept::read(&project, file).ok()))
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
                if row(ui, desk, file, recording.as_ref())
                    && let Some(recording) = recording.clone()
                {
                    let (project, file) = (project.clone(), file.clone());
                    self.accepting = Some(Job::start(ui.ctx(), move || {
                        (file, playbench_games::replay(&project, &recording))
                    }));
                }
            }
        });
    }
}

/// Returns whether its new ending is to be accepted.
fn row(ui: &mut Ui, desk: &mut Desk, file: &ProjectPath, recording: Option<&Recording>) -> bool {
    let (name, finding) = (
        file.stem(),
        desk.findings
            .iter()
            .find(|finding| finding.file == *file)
            .cloned(),
    );
    let line = |ui: &mut Ui| {
        if icon_button(ui, Icon::Trash2, &format!("Delete {name}")).clicked() {
            desk.edit(&format!("Delete {name}"), None, |edit| {
                edit.delete_file(file)
            });
        }
        if let Some(recording) =
            recording.filter(|_| icon_button(ui, Icon::Play, &format!("Watch {name}")).clicked())
        {
            desk.requests.push(Request::Watch(recording.clone().into()));
        }
        let has_changed = finding
            .as_ref()
            .is_some_and(|finding| finding.code == kept::CHANGED_OUTCOME.name());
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
            recording.map(|recording| {
                ui.add(Label::new(RichText::new(recording.outcome_in_words()).weak()).truncate())
            });
        });
        is_accepted
    };
    let is_accepted = ui
        .horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), line)
                .inner
        })
        .inner;
    finding.iter().for_each(|finding| finding_note(ui, finding));
    is_accepted
}
