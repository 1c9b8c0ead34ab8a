//! The Balance tab: bots playtest the unsaved content in the background, and replay tests are listed.

mod chart;
mod playtest;
mod recordings;
mod sweep;
mod work;

use egui::{Button, DragValue, Frame, Ui};
use playbench_core::{Address, Project};
use playbench_sim::GameError;
use playbench_sim::playtest::{DEFAULT_MINUTES, MAX_MINUTES, MAX_RUNS, Playtester};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playtest::PlaytestPage;
use recordings::RecordingsPage;
use sweep::SweepPage;
use work::BalanceError;

use crate::cache::Cache;
use crate::context::{BalanceRequest, EditorContext, Plugins};
use crate::form::pick_among;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum BalancePage {
    #[default]
    Figures,
    Sweep,
    Recordings,
}

/// How many runs a playtest has, and how long each may last.
#[derive(Clone, Copy)]
struct PlaytestSettings {
    runs: u32,
    seed: u64,
    /// The game time after which a play with no result is a stalemate.
    minutes: u32,
}

impl Default for PlaytestSettings {
    fn default() -> Self {
        Self {
            runs: 100,
            seed: 1,
            minutes: DEFAULT_MINUTES,
        }
    }
}

impl PlaytestSettings {
    fn fields(&mut self, ui: &mut Ui) {
        let label = ui.label("Runs").on_hover_text(
            "How many times each thing is measured. Four times as many halve the intervals",
        );
        ui.add(DragValue::new(&mut self.runs).range(1..=MAX_RUNS))
            .labelled_by(label.id);
        let label = ui.label("Seed");
        ui.add(
            DragValue::new(&mut self.seed)
                .range(0..=u32::MAX)
                .speed(0.1),
        )
        .labelled_by(label.id);
        let label = ui
            .label("Minutes")
            .on_hover_text("A play that has no result after this much game time is a stalemate");
        ui.add(DragValue::new(&mut self.minutes).range(1..=MAX_MINUTES))
            .labelled_by(label.id);
    }

    fn playtester(
        self,
        plugins: &Plugins,
        project: &Project,
        game: &str,
    ) -> Result<Playtester, BalanceError> {
        let mut playtester = plugins.games.playtester(project, game, self.seed)?;
        playtester.minutes = self.minutes;
        Ok(playtester)
    }
}

/// Whether any record of `game` differs, other than at `except`.
fn records_differ(now: &Project, then: &Project, game: &str, except: Option<&Address>) -> bool {
    let own = now.collections().filter(|own| own.game == Some(game));
    own.flat_map(|own| now.changes_since(then, &own.name))
        .any(|change| Some(change.address()) != except)
}

fn warn_of_change(ui: &mut Ui) {
    ui.colored_label(
        colors(ui).warning,
        "The content has changed since these figures were measured.",
    );
}

/// The state of a game's Balance tab. A game with no playtest has only the Recordings page.
#[derive(Default)]
pub(crate) struct BalanceView {
    page: BalancePage,
    settings: PlaytestSettings,
    /// What is measured of the game, or why nothing can be.
    subjects: Cache<Result<Vec<Address>, GameError>>,
    playtest: PlaytestPage,
    sweep: SweepPage,
    recordings: RecordingsPage,
}

impl BalanceView {
    pub(crate) fn handle(&mut self, request: BalanceRequest) {
        self.page = match request {
            BalanceRequest::Recordings => BalancePage::Recordings,
            BalanceRequest::Sweep(address) => {
                self.sweep.choose(address);
                BalancePage::Sweep
            }
        };
    }

    pub(crate) fn cancel(&mut self) {
        self.playtest.cancel();
        self.sweep.cancel();
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, game: &str) {
        Frame::new().inner_margin(8).show(ui, |ui| {
            if !context.plugins.games.has_playtest(game) {
                return self.recordings.show(ui, context, game);
            }
            ui.horizontal(|ui| {
                for page in [
                    BalancePage::Figures,
                    BalancePage::Sweep,
                    BalancePage::Recordings,
                ] {
                    ui.selectable_value(&mut self.page, page, format!("{page:?}"));
                }
            });
            ui.separator();
            let project = context.project();
            match (
                self.page,
                self.subjects.get(&project, || {
                    context
                        .plugins
                        .games
                        .playtester(&project, game, 0)
                        .map(|playtester| playtester.subjects())
                }),
            ) {
                (BalancePage::Recordings, _) => self.recordings.show(ui, context, game),
                (_, Err(error)) => {
                    ui.colored_label(
                        colors(ui).error,
                        format!("The bots cannot play, since {error}"),
                    );
                }
                (BalancePage::Figures, Ok(subjects)) => {
                    self.playtest
                        .show(ui, context, game, subjects, &mut self.settings);
                }
                (BalancePage::Sweep, Ok(subjects)) => {
                    self.sweep
                        .show(ui, context, game, subjects, &mut self.settings);
                }
            }
        });
    }
}

/// A label, and a button that shows `chosen` and opens a list to search. Returns what was picked.
fn picker(
    ui: &mut Ui,
    project: &Project,
    label: &str,
    chosen: &str,
    names: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    ui.label(label);
    let button = ui.add(
        Button::new(chosen)
            .right_text(Icon::ChevronDown.unicode().to_string())
            .truncate(),
    );
    pick_among(
        project,
        &button.accessible_name(format!("{label}: {chosen}")),
        names,
    )
}
