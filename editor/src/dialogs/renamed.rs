//! Mends the uses of ids that another branch has renamed.

use egui::Ui;
use playbench_authoring::revision::renamed_records;
use playbench_core::{Address, counted};

use super::{Confirm, MAX_LISTED, WIDE, choice, validation_note};
use crate::context::{Dialog, EditorContext};
use crate::job::Job;

/// Looks for the renames, which may take Git a while, and then asks.
pub(crate) struct MendRenamed {
    search: Option<Job<Vec<(Address, String)>>>,
    question: Option<Confirm>,
}

impl MendRenamed {
    pub(crate) fn new(ui: &Ui, context: &EditorContext) -> Self {
        let (games, project) = (context.plugins.games.definitions(), context.project());
        Self {
            search: Some(Job::start(ui.ctx(), move || {
                renamed_records(&games, &project)
            })),
            question: None,
        }
    }
}

impl Dialog for MendRenamed {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        if let Some(renames) = Job::finish(&mut self.search).filter(|renames| !renames.is_empty()) {
            let name = format!(
                "Mend the uses of {}",
                counted(renames.len(), "renamed record")
            );
            self.question = Some(Confirm::of(context, name, |edit| {
                for (missing, id) in &renames {
                    edit.redirect_references(missing, id)?;
                }
                let renames = renames
                    .iter()
                    .take(MAX_LISTED)
                    .map(|(missing, id)| format!("{missing} is now {id}."));
                Ok(Vec::from_iter(renames).join(" "))
            }));
        }
        if let Some(question) = &mut self.question {
            return question.show(ui, context);
        }
        ui.heading("Mend renamed ids");
        let note = match self.search {
            Some(_) => "Looking for renames…",
            None => {
                "No missing id is in a record's `was`, and none was renamed in the last merge or commit."
            }
        };
        validation_note(ui, Ok(note));
        choice(ui, true, &["Close"]).map(drop)
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
