//! What is measured of a game, or why nothing can be.

use egui::Ui;
use playbench_core::Address;
use playbench_core::project::ExternalGame;
use playbench_lab::LabError;
use playbench_sim::GameError;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;

use crate::cache::{Cache, ChangeTracker};
use crate::context::EditorContext;
use crate::job::Job;

/// The collections that an external game measures.
type Answer = Result<Vec<&'static str>, LabError>;

#[derive(Default)]
pub(super) struct Subjects {
    subjects: Cache<Result<Vec<Address>, GameError>>,
    /// An external game is asked once for each entry that it has in the manifest, and after an error on each edit.
    asked: ChangeTracker<ExternalGame>,
    edits: ChangeTracker,
    asking: Option<Job<Answer>>,
    answer: Option<Answer>,
}

impl Subjects {
    /// The records that are measured. Until they are known, it shows why they are not.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &EditorContext,
        game: &str,
    ) -> Option<&[Address]> {
        let project = context.workspace.project();
        let refuse = |ui: &mut Ui, error: &dyn std::error::Error| {
            ui.colored_label(
                colors(ui).error,
                format!("The bots cannot play, since {error}"),
            );
        };
        let Some(external) = project.external_game(game) else {
            let load = || {
                Ok(context
                    .plugins
                    .games
                    .playtester(project, game, 0)?
                    .subjects())
            };
            return self
                .subjects
                .get(project, load)
                .as_deref()
                .map_err(|error| refuse(ui, error))
                .ok();
        };
        if let Some(answer) = Job::finish(&mut self.asking) {
            (self.answer, self.subjects) = (Some(answer), Cache::default());
        }
        let is_edited = self.edits.has_changed(project);
        let mut should_ask = self.asked.has_changed(external.clone());
        if let Some(Err(error)) = &self.answer {
            refuse(ui, error);
            should_ask |= labelled_button(ui, Icon::RefreshCw, "Try again").clicked() || is_edited;
        }
        if should_ask {
            let (lab, project) = (context.lab(game)?, project.clone());
            self.answer = None;
            self.asking = Some(Job::start_stoppable(ui.ctx(), move |should_stop| {
                let metrics = lab.playtester(&project, 0, should_stop)?.metrics();
                let mut collections = Vec::new();
                for metric in metrics {
                    if !collections.contains(&metric.collection) {
                        collections.push(metric.collection);
                    }
                }
                Ok(collections)
            }));
        }
        if self.answer.is_none() {
            ui.weak("Starting…");
        }
        let collections = self.answer.as_ref()?.as_ref().ok()?;
        let records = collections.iter().flat_map(|own| project.records(own));
        let subjects = self
            .subjects
            .get(project, || Ok(records.map(|own| own.address()).collect()));
        subjects.as_deref().ok()
    }
}
