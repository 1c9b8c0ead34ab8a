//! The page that plays the same seeds with one number set to each value of a range.

mod curve;
mod number;
mod results;

use curve::Curve;
use egui::{DragValue, ScrollArea, Ui};
use number::{SweptNumber, numbers_in};
use playbench_core::{Address, Project};
use playbench_sim::playtest::Metric;

use super::work::PlaytestJob;
use super::{PlaytestSettings, picker, records_differ, warn_of_change};
use crate::cache::Cache;
use crate::context::EditorContext;
use crate::form::path_of;

const MAX_STEPS: u8 = 41;
const HELP: &str = "Pick a number here, or right-click its label in a form. \
    Bots then play the same seeds with each value of a range.";
#[derive(Default)]
pub(super) struct SweepPage {
    /// A record, or a number in it.
    address: Option<Address>,
    /// The range and how many values of it are tried, once they are set for that number.
    range: Option<([f64; 2], u8)>,
    subject: Option<Address>,
    metric: Option<&'static Metric>,
    work: PlaytestJob<Curve>,
    /// Whether anything but the swept number has changed since the sweep began.
    is_stale: Cache<bool>,
}

impl SweepPage {
    pub(super) fn choose(&mut self, address: Address) {
        self.address = Some(address);
        self.range = None;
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
        ui.horizontal(|ui| self.pick_number(ui, &project, game));
        let chosen = self
            .address
            .clone()
            .and_then(|address| Some((SweptNumber::at(&project, &address)?, address)));
        match chosen {
            Some((number, address)) => {
                self.set_up(ui, context, game, subjects, settings, (address, number));
            }
            None if self.work.is_running() => {
                self.work.button(ui, "");
            }
            None => {
                ui.weak(HELP);
            }
        }
        self.work.status(ui);
        if let Some(curve) = self.work.latest.clone() {
            ui.separator();
            let is_stale = || records_differ(&project, &curve.project, game, Some(&curve.address));
            if *self.is_stale.get(&project, is_stale) {
                warn_of_change(ui);
            }
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.results(ui, context, &curve));
        }
    }

    fn pick_number(&mut self, ui: &mut Ui, project: &Project, game: &str) {
        let record = self
            .address
            .as_ref()
            .and_then(|address| project.record(address));
        let records = || {
            let collections = project
                .collections()
                .filter(|collection| collection.game == Some(game));
            collections
                .flat_map(|collection| project.records(&collection.name))
                .map(|record| record.address().to_string())
                .collect()
        };
        let shown = record.map_or_else(|| "none".to_owned(), |record| record.address().to_string());
        let other = picker(ui, project, "Record", &shown, records);
        let number = record.and_then(|record| {
            let path = self
                .address
                .as_ref()
                .map(path_of)
                .filter(|path| !path.is_empty());
            let path = picker(
                ui,
                project,
                "Number",
                path.as_deref().unwrap_or("none"),
                || numbers_in(project, record),
            )?;
            Some(format!("{}.{path}", record.address()))
        });
        if let Some(Ok(address)) = other.or(number).map(|address| address.parse()) {
            self.choose(address);
        }
    }

    fn set_up(
        &mut self,
        ui: &mut Ui,
        context: &EditorContext,
        game: &str,
        subjects: &[Address],
        settings: &mut PlaytestSettings,
        (address, number): (Address, SweptNumber),
    ) {
        let project = context.workspace.project();
        if self.range.is_none() {
            // The record itself if it is measured, or else the first that is and that uses it.
            let users = Vec::from_iter(
                project
                    .uses_of(&address.record())
                    .into_iter()
                    .filter_map(|mention| Some(mention.address?.record())),
            );
            let own = subjects
                .iter()
                .find(|subject| **subject == address.record());
            self.subject = own
                .or(subjects.iter().find(|subject| users.contains(subject)))
                .cloned()
                .or(self.subject.take());
        }
        let reach = if number.value == 0.0 {
            5.0
        } else {
            number.value.abs() / 2.0
        };
        let (ends, steps) = self.range.get_or_insert((
            [-reach, reach].map(|step| number.fitted(number.value + step)),
            7,
        ));
        ui.horizontal(|ui| {
            for (name, end) in ["From", "to"].into_iter().zip(ends.iter_mut()) {
                let label = ui.label(name);
                let field = DragValue::new(end)
                    .range(number.bounds[0]..=number.bounds[1])
                    .speed(reach / 50.0);
                ui.add(field.max_decimals(if number.is_whole { 0 } else { 3 }))
                    .labelled_by(label.id);
            }
            let label = ui.label("Values");
            ui.add(DragValue::new(steps).range(2..=MAX_STEPS).speed(0.1))
                .labelled_by(label.id);
            self.subject = self
                .subject
                .take()
                .filter(|subject| subjects.contains(subject))
                .or_else(|| subjects.first().cloned());
            let shown = self
                .subject
                .as_ref()
                .map(Address::to_string)
                .unwrap_or_default();
            let picked = picker(ui, project, "Measure", &shown, || {
                subjects.iter().map(Address::to_string).collect()
            });
            if let Some(Ok(subject)) = picked.map(|picked| picked.parse()) {
                self.subject = Some(subject);
            }
        });
        let is_started = ui.horizontal(|ui| {
            let is_started = self.work.button(ui, "Run the sweep");
            settings.fields(ui);
            is_started
        });
        if let Some(subject) = self.subject.clone().filter(|_| is_started.inner) {
            let mut values = Vec::from_iter((0..*steps).map(|step| {
                number.fitted(egui::lerp(
                    ends[0]..=ends[1],
                    f64::from(step) / f64::from(*steps - 1),
                ))
            }));
            values.dedup();
            let values =
                Vec::from_iter(values.into_iter().map(|value| (value, number.json(value))));
            let curve = Curve {
                project: project.clone(),
                address,
                subject,
                points: Vec::new(),
            };
            let game = game.to_owned();
            let settings = *settings;
            self.work.latest = None;
            self.is_stale = Cache::default();
            let plugins = context.plugins.clone();
            self.work.start(ui.ctx(), move |progress, options| {
                curve.measure(&plugins, &game, values, settings, progress, options);
                Ok(())
            });
            ui.request_repaint();
        }
    }
}
