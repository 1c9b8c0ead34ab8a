//! The panel that lists what differs from the save or from the last commit, each with Revert.

use std::sync::Arc;

use egui::{Align, AtomExt, Button, Frame, Layout, ScrollArea, Ui, vec2};
use playbench_authoring::comparison::{Difference, Subject};
use playbench_authoring::git::GitError;
use playbench_authoring::revision::{PastProject, RevisionError, revision};
use playbench_core::counted;
use playbench_ui::Icon;
use playbench_ui::widgets::{icon_button, labelled_button, with_icon};

use crate::cache::{BackgroundCache, ProjectVersion};
use crate::context::{Changes, EditorContext, Request};
use crate::dialogs::{Confirm, difference_line, validation_note};
use crate::job::Job;
use crate::tab::Tab;
use crate::widgets::list_row;

const ROW_HEIGHT: f32 = 26.0;
const BUTTON_WIDTH: f32 = 92.0;

type Commit = Result<Arc<PastProject>, RevisionError>;

#[derive(Default)]
pub(crate) struct ChangesPanel {
    is_since_commit: bool,
    reading: Option<Job<Commit>>,
    /// The last commit, and how many times it has been read.
    commit: (Option<Commit>, u64),
    since_commit: BackgroundCache<(ProjectVersion, u64), Arc<Changes>>,
    had_focus: bool,
}

impl ChangesPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        Frame::new().inner_margin(6).show(ui, |ui| {
            let changes = ui.horizontal(|ui| self.toolbar(ui, context)).inner;
            match changes {
                Ok(Some((changes, is_current))) => rows(ui, context, &changes, is_current),
                Ok(None) => validation_note(ui, Ok("Comparing…")),
                Err(reason) => validation_note(ui, Ok(&reason)),
            }
        });
    }

    /// Returns the changes and whether they are those of this very version, or else why there are none to list.
    fn toolbar(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
    ) -> Result<Option<(Arc<Changes>, bool)>, String> {
        ui.selectable_value(&mut self.is_since_commit, false, "Since the save");
        let mut rereads = ui
            .selectable_value(&mut self.is_since_commit, true, "Since the last commit")
            .clicked();
        // A commit is made in another window.
        let has_focus = ui.input(|input| input.focused);
        rereads |= has_focus && !std::mem::replace(&mut self.had_focus, has_focus);
        self.had_focus = has_focus;
        let changes = if self.is_since_commit {
            rereads |= icon_button(ui, Icon::RefreshCw, "Read the last commit again").clicked();
            self.since_commit(ui, context, rereads)?
        } else {
            context.unsaved_changes()
        };
        if let Some((changes, true)) = changes
            .as_ref()
            .filter(|(changes, _)| !changes.differences.is_empty())
        {
            ui.weak(counted(changes.differences.len(), "change"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if labelled_button(ui, Icon::Undo2, "Revert all…").clicked() {
                    context.open_dialog(Confirm::of(
                        context,
                        "Revert all changes".to_owned(),
                        |edit| {
                            edit.revert_all(&changes.old)
                                .map(|()| "Undo brings them back.".to_owned())
                        },
                    ));
                }
            });
        }
        Ok(changes)
    }

    fn since_commit(
        &mut self,
        ui: &Ui,
        context: &EditorContext,
        rereads: bool,
    ) -> Result<Option<(Arc<Changes>, bool)>, String> {
        let project = context.project();
        if rereads {
            let (games, project) = (context.plugins.games.definitions(), project.clone());
            self.reading = Some(Job::start(ui.ctx(), move || {
                revision(&games, &project, "HEAD", false).map(Arc::new)
            }));
        }
        if let Some(commit) = Job::finish(&mut self.reading) {
            self.commit = (Some(commit), self.commit.1 + 1);
        }
        let commit = match &self.commit.0 {
            Some(Ok(commit)) => commit.clone(),
            Some(Err(RevisionError::Unknown(_, GitError::Failed(cause))))
                if cause.starts_with("not a git repository") =>
            {
                return Err(
                    "There is no commit to compare with: the project is not kept in Git."
                        .to_owned(),
                );
            }
            Some(Err(RevisionError::Unknown(_, cause))) => {
                return Err(format!("There is no commit to compare with: {cause}"));
            }
            Some(Err(error)) => return Err(format!("There is no commit to compare with: {error}")),
            None => return Ok(None),
        };
        self.since_commit.update(
            ui.ctx(),
            &project,
            ((&project).into(), self.commit.1),
            move |project, _| {
                // Git keeps pictures and sounds in its own way, and may not have fetched them.
                let mut files = project.files().clone();
                for path in files.differences(commit.project.files()) {
                    if project.is_text(&path) || commit.project.is_text(&path) {
                        files.put(&path, commit.project.files().get(&path).cloned());
                    }
                }
                Changes::between(project.with_files(files), project).into()
            },
        );
        let is_current = self.since_commit.current().is_some() && self.reading.is_none();
        Ok(self
            .since_commit
            .latest()
            .map(|changes| (changes.clone(), is_current)))
    }
}

fn request_for(context: &EditorContext, difference: &Difference) -> Option<Request> {
    let project = context.workspace.project();
    match &difference.subject {
        Subject::Record(change) => project
            .record(change.address())
            .map(|_| Request::Reveal(change.address().clone())),
        Subject::Computed { collection, .. } | Subject::Rule { collection, .. } => {
            Some(Request::Open(Tab::Type(collection.clone())))
        }
        Subject::File(path) => match project
            .collections()
            .find(|own| own.schema_file.as_ref() == Some(path))
        {
            Some(own) => Some(Request::Open(Tab::Type(own.name.clone()))),
            None => project
                .is_text(path)
                .then(|| Request::ShowSource(path.clone(), None)),
        },
    }
}

fn rows(ui: &mut Ui, context: &mut EditorContext, changes: &Changes, is_current: bool) {
    if changes.differences.is_empty() {
        ui.weak("Nothing has changed");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(ROW_HEIGHT);
    area.show_rows(ui, ROW_HEIGHT, changes.differences.len(), |ui, shown| {
        for difference in &changes.differences[shown] {
            ui.horizontal(|ui| {
                let Difference {
                    owner, part, words, ..
                } = difference;
                let name = format!("{owner} {part}").trim_end().to_owned();
                let line = difference_line(ui, owner, part, words).atom_shrink(true);
                let room = vec2(ui.available_width() - BUTTON_WIDTH - 16.0, ROW_HEIGHT);
                let row = ui
                    .allocate_ui(room, |ui| list_row(ui, false, ROW_HEIGHT, line, ""))
                    .inner;
                if row
                    .accessible_name(format!("{name}: {words}"))
                    .on_hover_text(words)
                    .clicked()
                {
                    context.requests.extend(request_for(context, difference));
                }
                let revert =
                    ui.add_enabled(is_current, Button::new(with_icon(Icon::Undo2, "Revert")));
                let name = format!("Revert {name}");
                if revert.accessible_name(&name).clicked() {
                    context.edit(&name, None, |edit| edit.revert(&changes.old, difference));
                }
            });
        }
    });
}
