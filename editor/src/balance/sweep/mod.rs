//! The page that plays the same seeds with one number set to each value of a range.

mod curve;
mod results;

use curve::Curve;
use egui::{DragValue, ScrollArea, Ui};
use playbench_core::Address;
use playbench_lab::tune::Number;
use playbench_sim::playtest::Metric;

use super::numbers::{pick_number, range_fields};
use super::work::PlaytestJob;
use super::{PlaytestSettings, picker, records_differ, warn_of_change};
use crate::cache::Cache;
use crate::context::EditorContext;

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
        let picked = ui.horizontal(|ui| pick_number(ui, &project, game, self.address.as_ref()));
        if let Some(address) = picked.inner {
            self.choose(address);
        }
        let chosen = self.address.as_ref();
        match chosen.and_then(|address| Number::at(&project, address).ok()) {
            Some(number) => self.set_up(ui, context, game, subjects, settings, &number),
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

    fn set_up(
        &mut self,
        ui: &mut Ui,
        context: &EditorContext,
        game: &str,
        subjects: &[Address],
        settings: &mut PlaytestSettings,
        number: &Number,
    ) {
        let address = number.address.clone();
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
            range_fields(ui, number, ends);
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
            settings.fields(ui, project, game);
            is_started
        });
        if let Some(subject) = self.subject.clone().filter(|_| is_started.inner)
            && let Some(lab) = settings.lab(context, game)
        {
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
            let settings = *settings;
            self.work.latest = None;
            self.is_stale = Cache::default();
            self.work.start(ui.ctx(), move |progress, options| {
                curve.measure(&lab, values, settings, progress, options);
                Ok(())
            });
            ui.request_repaint();
        }
    }
}
