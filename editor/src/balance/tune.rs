//! The page that looks for values with which the targets are met.

use egui::{Grid, RichText, ScrollArea, Ui};
use playbench_core::project::Change;
use playbench_core::{Address, Project};
use playbench_lab::tune::{MAX_NUMBERS, Number, Tuner, Tuning};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, labelled_button};

use super::numbers::{pick_number, range_fields};
use super::work::PlaytestJob;
use super::{PlaytestSettings, chart, pick_subjects, warn_of_change};
use crate::cache::Cache;
use crate::context::{EditorContext, Request};

const HELP: &str =
    "Bots play other values of these numbers, to find the smallest change that meets the targets.";

#[derive(Default)]
pub(super) struct TunePage {
    /// The record or the collection whose targets count, if not all do.
    only: Option<String>,
    /// The subject whose numbers are yet to be suggested.
    chosen: Option<Address>,
    /// The record that more numbers are picked from.
    record: Option<Address>,
    numbers: Vec<(Address, [f64; 2])>,
    /// The result, with the content that it started from.
    work: PlaytestJob<(Project, Tuning)>,
    /// Whether anything but the tuned numbers has changed since.
    is_stale: Cache<bool>,
}

impl TunePage {
    pub(super) fn choose(&mut self, subject: Address) {
        *self = Self {
            only: Some(subject.to_string()),
            record: Some(subject.clone()),
            chosen: Some(subject),
            ..Self::default()
        };
    }

    pub(super) fn cancel(&mut self) {
        self.work.cancel();
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        game: &str,
        subjects: &[Address],
        settings: &mut PlaytestSettings,
    ) {
        let project = context.project();
        if let Some(subject) = self.chosen.take() {
            for number in suggested(&project, &context.workspace.saved_project(), &subject) {
                self.add(&number);
            }
        }
        ui.weak(HELP);
        ui.horizontal(|ui| pick_subjects(ui, &project, "Targets of", subjects, &mut self.only));
        let numbers = self.numbers(ui, &project, game);
        ui.horizontal_wrapped(|ui| {
            let is_possible = !numbers.is_empty() || self.work.is_running();
            let button = ui.add_enabled_ui(is_possible, |ui| self.work.button(ui, "Find values"));
            settings.seed_and_minutes(ui, &project, game);
            if button.inner
                && let Some(lab) = settings.lab(context, game)
            {
                let tuner = Tuner {
                    lab,
                    project: project.clone(),
                    numbers,
                    only: Vec::from_iter(self.only.clone()),
                    runs: None,
                    seed: settings.seed,
                };
                (self.work.latest, self.is_stale) = Default::default();
                self.work.start(ui.ctx(), move |progress, options| {
                    let tuning = tuner.run(options)?;
                    progress.publish((tuner.project, tuning));
                    Ok(())
                });
                ui.request_repaint();
            }
        });
        self.work.status(ui);
        if let Some((before, tuning)) = &self.work.latest {
            ui.separator();
            let is_stale = *self.is_stale.get(&project, || {
                let changes = project
                    .collections_of(game)
                    .flat_map(|own| project.changes_since(before, &own.name));
                let is_tuned = |change: &Change| {
                    tuning
                        .values
                        .iter()
                        .any(|(own, _)| own.address == *change.address())
                };
                !changes.into_iter().all(|change| is_tuned(&change))
            });
            if is_stale {
                warn_of_change(ui);
            }
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| result(ui, context, tuning));
        }
    }

    fn add(&mut self, number: &Number) {
        let is_new = self.numbers.iter().all(|(own, _)| *own != number.address);
        if is_new && self.numbers.len() < MAX_NUMBERS {
            self.numbers
                .push((number.address.clone(), number.usual_range()));
        }
    }

    /// Shows the numbers with their ranges, and a picker of more. Returns those that can be varied.
    fn numbers(&mut self, ui: &mut Ui, project: &Project, game: &str) -> Vec<Number> {
        let mut numbers = Vec::new();
        Grid::new("numbers").show(ui, |ui| {
            self.numbers.retain_mut(|(address, ends)| {
                let Ok(number) = Number::at(project, address) else {
                    return true;
                };
                let is_removed =
                    icon_button(ui, Icon::X, &format!("Do not vary {address}")).clicked();
                ui.label(address.short()).on_hover_text(address.to_string());
                ui.weak(format!("now {}", number.value));
                ui.horizontal(|ui| range_fields(ui, &number, ends));
                ui.end_row();
                numbers.extend(number.within([ends[0].min(ends[1]), ends[0].max(ends[1])]));
                !is_removed
            });
        });
        ui.horizontal(|ui| {
            ui.label("Add:");
            if let Some(address) = pick_number(ui, project, game, self.record.as_ref()) {
                self.record = Some(address.record());
                if let Ok(number) = Number::at(project, &address) {
                    self.add(&number);
                }
            }
        });
        numbers
    }
}

/// The subject's numbers that have unsaved changes, or else its first, but none of its targets.
fn suggested(project: &Project, saved: &Project, subject: &Address) -> Vec<Number> {
    let record = project.record(subject).into_iter();
    let mut numbers = Vec::from_iter(record.flat_map(|own| Number::all_in(project, own)));
    numbers.retain(|own| !own.address.is_within(&subject.field("targets")));
    let is_changed =
        |own: &&Number| Number::at(saved, &own.address).is_ok_and(|old| old.value != own.value);
    let changed = Vec::from_iter(numbers.iter().filter(is_changed).cloned());
    numbers.truncate(1);
    if changed.is_empty() { numbers } else { changed }
}

fn result(ui: &mut Ui, context: &mut EditorContext, tuning: &Tuning) {
    let color = if tuning.is_met() {
        colors(ui).good
    } else {
        colors(ui).error
    };
    ui.label(RichText::new(tuning.summary()).color(color));
    let project = context.project();
    let mut is_applied = true;
    for (number, value) in tuning.changes() {
        ui.label(format!(
            "{}  {} → {value}",
            number.address.short(),
            number.value
        ));
        is_applied &= Number::at(&project, &number.address).is_ok_and(|now| now.value == *value);
    }
    if tuning.changes().next().is_some() {
        let button = ui.add_enabled_ui(!is_applied, |ui| {
            labelled_button(ui, Icon::Check, "Use these values")
        });
        if button.inner.clicked() {
            context.edit("Tune", None, |edit| tuning.apply(edit));
        }
    }
    ui.add_space(4.0);
    ui.weak(format!(
        "A playtest from seed {}, which the search did not use:",
        tuning.report.seed
    ));
    for notice in &tuning.report.notices {
        ui.colored_label(
            if notice.fails {
                colors(ui).error
            } else {
                colors(ui).faint
            },
            &notice.text,
        );
    }
    for section in tuning.report.sections() {
        if let Some((figure, _)) = chart::section(ui, &section, false) {
            context.requests.push(Request::Show(figure.subject.clone()));
        }
    }
}
