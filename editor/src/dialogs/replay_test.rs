//! Asks for the name under which a recording is saved in the project, as a replay test.

use egui::{Context, Ui};
use playbench_authoring::{EditError, Transaction};
use playbench_core::id::id_error;
use playbench_core::{Project, ProjectPath};
use playbench_sim::{Recording, ReplayError, Replayed, replay_tests};
use playbench_ui::theme::colors;
use thiserror::Error;

use super::{choice, field, validation_note};
use crate::context::{Dialog, EditorContext, Plugins};
use crate::job::Job;

/// Saves a recording in the project as a replay test.
pub(crate) struct ReplayTestDialog {
    game: String,
    name: String,
    /// Content may have changed during the play, so what is saved is how it ends on the current content.
    replaying: Option<Job<Result<Replayed, ReplayError>>>,
    replayed: Option<Result<Replayed, ReplayError>>,
}

/// Why a replay test cannot have a name.
#[derive(Debug, Error)]
enum TestNameError {
    #[error("A name follows the rules of an id, and {0}")]
    NotAnId(String),
    #[error("{0}")]
    NotAPath(playbench_core::OutsideProject),
    #[error("{0}")]
    CannotAdd(EditError),
}

/// The file for this name, or why there can be none.
fn file_for(project: &Project, game: &str, name: &str) -> Result<ProjectPath, TestNameError> {
    if let Some(error) = id_error(name) {
        return Err(TestNameError::NotAnId(error));
    }
    let file = replay_tests::path_for(game, name).map_err(TestNameError::NotAPath)?;
    Transaction::new(project, "")
        .add_file(&file, Vec::new())
        .map_err(TestNameError::CannotAdd)?;
    Ok(file)
}

impl ReplayTestDialog {
    pub(crate) fn of(
        ctx: &Context,
        plugins: Plugins,
        project: Project,
        recording: Recording,
    ) -> Self {
        let game = recording.game.clone();
        let mut names = (1..1000).map(|number| format!("play_{number}"));
        Self {
            name: names
                .find(|name| file_for(&project, &game, name).is_ok())
                .unwrap_or_default(),
            game,
            replaying: Some(Job::start(ctx, move || {
                plugins.games.replay(&project, &recording)
            })),
            replayed: None,
        }
    }
}

impl Dialog for ReplayTestDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        if let Some(replayed) = Job::finish(&mut self.replaying) {
            self.replayed = Some(replayed);
        }
        ui.heading("Keep this play as a test");
        ui.weak("Every check replays it, and warns if it no longer ends like this.");
        match &self.replayed {
            None => {
                ui.weak("Replaying it…");
            }
            Some(Err(error)) => {
                validation_note(ui, Err(&format!("It cannot be replayed: {error}")));
            }
            Some(Ok(Replayed {
                updated,
                difference,
                ..
            })) => {
                ui.label(format!("Its outcome is ({})", updated.outcome_in_words()));
                if let Some(difference) = difference {
                    let words = format!(
                        "The content changed while you played. From the start on today's, it differs from what you saw: {difference}"
                    );
                    ui.colored_label(colors(ui).warning, words);
                }
            }
        }
        field(
            ui,
            "Name",
            &mut self.name,
            "a short name, such as first_win",
        );
        let file = file_for(context.workspace.project(), &self.game, self.name.trim());
        match &file {
            Ok(file) => validation_note(ui, Ok(&format!("It goes in {file}"))),
            Err(error) => validation_note(ui, Err(&error.to_string())),
        }
        let ready = file.ok().zip(
            self.replayed
                .as_ref()
                .and_then(|replayed| replayed.as_ref().ok()),
        );
        if choice(ui, ready.is_some(), &["Keep", "Cancel"])? == 1 {
            return Some(());
        }
        let (file, replayed) = ready?;
        let name = format!("Keep {}", file.stem());
        if !context.edit(&name, None, |edit| {
            edit.add_file(&file, replayed.updated.to_bytes())
        }) {
            return None;
        }
        context.show_status(format!("Kept as {file}"));
        Some(())
    }
}
