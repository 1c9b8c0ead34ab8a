//! The Balance tab: bots playtest the unsaved content in the background, and replay tests are listed.

mod chart;
mod numbers;
mod people;
mod playtest;
mod recordings;
mod subjects;
mod sweep;
mod tune;
mod work;

use egui::{Button, DragValue, Frame, Ui};
use people::PeoplePage;
use playbench_core::{Address, Project};
use playbench_lab::Lab;
use playbench_sim::playtest::{DEFAULT_MINUTES, MAX_MINUTES, MAX_RUNS};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playtest::PlaytestPage;
use recordings::RecordingsPage;
use subjects::Subjects;
use sweep::SweepPage;
use tune::TunePage;

use crate::context::{BalanceRequest, EditorContext};
use crate::form::pick_among;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum BalancePage {
    #[default]
    Figures,
    Sweep,
    Tune,
    People,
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
    fn fields(&mut self, ui: &mut Ui, project: &Project, game: &str) {
        let label = ui.label("Runs").on_hover_text(
            "How many times each thing is measured. Four times as many halve the intervals",
        );
        ui.add(DragValue::new(&mut self.runs).range(1..=MAX_RUNS))
            .labelled_by(label.id);
        self.seed_and_minutes(ui, project, game);
    }

    fn seed_and_minutes(&mut self, ui: &mut Ui, project: &Project, game: &str) {
        let label = ui.label("Seed");
        ui.add(
            DragValue::new(&mut self.seed)
                .range(0..=u32::MAX)
                .speed(0.1),
        )
        .labelled_by(label.id);
        if project.external_game(game).is_some() {
            return;
        }
        let label = ui
            .label("Minutes")
            .on_hover_text("A play that has no result after this much game time is a stalemate");
        ui.add(DragValue::new(&mut self.minutes).range(1..=MAX_MINUTES))
            .labelled_by(label.id);
    }

    fn lab(self, context: &EditorContext, game: &str) -> Option<Lab> {
        let mut lab = context.lab(game)?;
        lab.minutes = self.minutes;
        Some(lab)
    }
}

/// Whether any record of `game` differs, other than at `except`.
fn records_differ(now: &Project, then: &Project, game: &str, except: Option<&Address>) -> bool {
    let own = now.collections_of(game);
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
    /// The record that the tab was opened for, until the subjects are known.
    wanted: Option<Address>,
    settings: PlaytestSettings,
    subjects: Subjects,
    playtest: PlaytestPage,
    sweep: SweepPage,
    tune: TunePage,
    people: PeoplePage,
    recordings: RecordingsPage,
}

impl BalanceView {
    pub(crate) fn handle(&mut self, request: BalanceRequest) {
        self.page = match request {
            BalanceRequest::Recordings => BalancePage::Recordings,
            BalanceRequest::People => BalancePage::People,
            BalanceRequest::Figures(record) => {
                self.wanted = Some(record);
                BalancePage::Figures
            }
            BalanceRequest::Sweep(address) => {
                self.sweep.choose(address);
                BalancePage::Sweep
            }
            BalanceRequest::Tune(subject) => {
                self.tune.choose(subject);
                BalancePage::Tune
            }
        };
    }

    pub(crate) fn cancel(&mut self) {
        self.playtest.cancel();
        self.sweep.cancel();
        self.tune.cancel();
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, game: &str) {
        Frame::new().inner_margin(8).show(ui, |ui| {
            let is_external = context.workspace.project().external_game(game).is_some();
            if !is_external && !context.plugins.games.has_playtest(game) {
                return self.recordings.show(ui, context, game);
            }
            if !context.ask_to_start(ui, game) {
                return self.cancel();
            }
            ui.horizontal(|ui| {
                let pages = [BalancePage::Figures, BalancePage::Sweep, BalancePage::Tune];
                let replayed = [BalancePage::People, BalancePage::Recordings];
                for page in pages
                    .into_iter()
                    .chain(replayed.into_iter().filter(|_| !is_external))
                {
                    ui.selectable_value(&mut self.page, page, format!("{page:?}"));
                }
            });
            ui.separator();
            if self.page == BalancePage::Recordings {
                return self.recordings.show(ui, context, game);
            }
            let Some(subjects) = self.subjects.show(ui, context, game) else {
                return;
            };
            if let Some(record) = self
                .wanted
                .take()
                .filter(|record| subjects.contains(record))
            {
                self.playtest.choose(&record);
                self.sweep.choose(record.clone());
                self.tune.choose(record);
            }
            let settings = &mut self.settings;
            match self.page {
                BalancePage::Sweep => self.sweep.show(ui, context, game, subjects, settings),
                BalancePage::Tune => self.tune.show(ui, context, game, subjects, settings),
                BalancePage::People => {
                    let bots = self.playtest.run_button(ui, context, game, settings);
                    self.people.show(ui, context, game, bots.as_deref());
                }
                _ => self.playtest.show(ui, context, game, subjects, settings),
            }
        });
    }
}

/// A picker of one subject, of a collection of them, or of all, which is `None`.
fn pick_subjects(
    ui: &mut Ui,
    project: &Project,
    label: &str,
    subjects: &[Address],
    only: &mut Option<String>,
) {
    const EVERYTHING: &str = "everything";
    let names = || {
        let collections = subjects
            .chunk_by(|a, b| a.collection() == b.collection())
            .map(|own| own[0].collection());
        let groups = [EVERYTHING]
            .into_iter()
            .chain(collections)
            .map(str::to_owned);
        groups
            .chain(subjects.iter().map(Address::to_string))
            .collect()
    };
    if let Some(picked) = picker(
        ui,
        project,
        label,
        only.as_deref().unwrap_or(EVERYTHING),
        names,
    ) {
        *only = Some(picked).filter(|picked| picked != EVERYTHING);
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
