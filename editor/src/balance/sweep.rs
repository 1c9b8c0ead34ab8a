//! The page that plays the same seeds with one number set to each value of a range.

use egui::{Button, DragValue, Grid, ScrollArea, Ui};
use egui_plot::{GridMark, Line, Plot, Points, VLine};
use playbench_core::tooling::{Form, Record, Transaction};
use playbench_core::{Address, Project};
use playbench_games::playtest::{Figure, Lab, Metric, Report, Watch, round_step};
use playbench_player::window::theme::colors;
use serde_json::Value as Json;

use super::work::{Board, Work};
use super::{Effort, picker};
use crate::desk::Desk;
use crate::form::in_words;

const MOST_STEPS: u8 = 41;
/// The plot's arithmetic overflows on numbers near the largest.
const LARGEST: f64 = 1e12;

/// A number in the content.
#[derive(Clone, Copy)]
struct Number {
    value: f64,
    bounds: [f64; 2],
    is_whole: bool,
}

impl Number {
    fn at(project: &Project, address: &Address) -> Option<Self> {
        let record = project.record(address)?;
        let (located, schema) = (
            record.locate(address.steps()).ok()?,
            &record.collection().schema,
        );
        let (bounds, is_whole) = match schema[schema.required(located.shape?)].form {
            Form::Integer(bounds) => ([bounds.low as f64, bounds.high as f64], true),
            Form::Float(bounds) => ([bounds.low, bounds.high], false),
            _ => return None,
        };
        Some(Self {
            value: located.value?.as_f64()?,
            bounds: bounds.map(|end| end.clamp(-LARGEST, LARGEST)),
            is_whole,
        })
    }

    /// The nearest that it can be to `value`, in few digits.
    fn fitted(self, value: f64) -> f64 {
        let parts = if self.is_whole { 1.0 } else { 1000.0 };
        crate::specialist::snapped(value, parts).clamp(self.bounds[0], self.bounds[1])
    }

    fn json(self, value: f64) -> Json {
        if self.is_whole {
            (value as i64).into()
        } else {
            value.into()
        }
    }
}

/// The numbers of a record, each as what follows its id in its address.
fn numbers_in(project: &Project, record: Record<'_>) -> Vec<String> {
    fn gather(address: Address, value: &Json, found: &mut Vec<Address>) {
        match value {
            Json::Number(_) => found.push(address),
            Json::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| gather(address.item(index), item, found)),
            Json::Object(fields) => fields
                .iter()
                .for_each(|(name, field)| gather(address.field(name), field, found)),
            _ => {}
        }
    }
    let (mut found, mut json) = (Vec::new(), record.json());
    record
        .collection()
        .grid
        .iter()
        .for_each(|grid| json[&grid.field] = Json::Null);
    gather(record.address(), &json, &mut found);
    found
        .iter()
        .filter(|address| Number::at(project, address).is_some())
        .map(path_of)
        .collect()
}

fn path_of(address: &Address) -> String {
    String::from_iter(address.steps().iter().map(ToString::to_string))
        .trim_start_matches('.')
        .to_owned()
}

/// The figures of one subject at each value, or why there are none.
#[derive(Clone)]
struct Curve {
    address: Address,
    subject: Address,
    points: Vec<(f64, Result<Vec<Figure>, String>)>,
}

impl Curve {
    fn measure(
        mut self,
        project: &Project,
        game: &str,
        values: Vec<(f64, Json)>,
        effort: Effort,
        board: &Board<Self>,
        watch: Watch<'_>,
    ) {
        board.expect_runs(values.len() * effort.runs as usize);
        for (value, json) in values.into_iter().take_while(|_| !(watch.should_stop)()) {
            let figures = || {
                let mut edit = Transaction::new(project, "Sweep");
                edit.set(&self.address, &json)
                    .map_err(|error| error.to_string())?;
                let lab = Lab::open(edit.project(), game, effort.seed)?
                    .only(std::slice::from_ref(&self.subject));
                let mut study = lab.study(effort.runs);
                lab.play(&Vec::from_iter(0..effort.runs), &mut study.samples, watch)
                    .map_err(|halt| halt.to_string())?;
                Ok(Report::of(&study).results)
            };
            self.points.push((value, figures()));
            board.post(self.clone());
        }
    }

    fn figures(&self) -> impl Iterator<Item = (f64, &Figure)> {
        self.points
            .iter()
            .flat_map(|(value, figures)| figures.iter().flatten().map(|figure| (*value, figure)))
    }
}

#[derive(Default)]
pub(super) struct Sweep {
    /// A record, or a number in it.
    address: Option<Address>,
    /// The range and how many values of it are tried, once they are set for that number.
    range: Option<([f64; 2], u8)>,
    subject: Option<Address>,
    metric: Option<&'static Metric>,
    work: Work<Curve>,
}

impl Sweep {
    pub(super) fn choose(&mut self, address: Address) {
        (self.address, self.range) = (Some(address), None);
    }

    pub(super) fn cancel(&mut self) {
        self.work.cancel();
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        game: &str,
        subjects: &[Address],
        effort: &mut Effort,
    ) {
        let project = desk.project();
        ui.horizontal(|ui| self.pick_number(ui, &project, game));
        match self.address.clone().and_then(|address| Some((Number::at(&project, &address)?, address))) {
            Some((number, address)) => self.set_up(ui, &project, game, subjects, effort, (address, number)),
            None if self.work.is_running() => drop(self.work.button(ui, "")),
            None => drop(ui.weak("Pick a number, here or from the menu on its label in a form. Bots then play the same seeds with each value of a range.")),
        }
        self.work.status(ui);
        if let Some(curve) = self.work.latest.clone() {
            ui.separator();
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.results(ui, desk, &curve));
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
        project: &Project,
        game: &str,
        subjects: &[Address],
        effort: &mut Effort,
        (address, number): (Address, Number),
    ) {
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
                let (label, field) = (
                    ui.weak(name),
                    DragValue::new(end)
                        .range(number.bounds[0]..=number.bounds[1])
                        .speed(reach / 50.0),
                );
                ui.add(field.max_decimals(if number.is_whole { 0 } else { 3 }))
                    .labelled_by(label.id);
            }
            let label = ui.weak("Values");
            ui.add(DragValue::new(steps).range(2..=MOST_STEPS).speed(0.1))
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
            self.subject = picked
                .and_then(|picked| picked.parse().ok())
                .or(self.subject.take());
        });
        let is_started = ui.horizontal(|ui| {
            let is_started = self.work.button(ui, "Run the sweep");
            effort.fields(ui);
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
            let (curve, project, game, effort) = (
                Curve {
                    address,
                    subject,
                    points: Vec::new(),
                },
                project.clone(),
                game.to_owned(),
                *effort,
            );
            self.work.latest = None;
            self.work.start(ui.ctx(), move |board, watch| {
                curve.measure(&project, &game, values, effort, board, watch);
                Ok(())
            });
            ui.request_repaint();
        }
    }

    fn results(&mut self, ui: &mut Ui, desk: &mut Desk, curve: &Curve) {
        let mut metrics: Vec<&Metric> = Vec::new();
        curve.figures().for_each(|(_, figure)| {
            metrics.extend((!metrics.contains(&figure.metric)).then_some(figure.metric))
        });
        self.metric = self
            .metric
            .filter(|metric| metrics.contains(metric))
            .or(metrics.first().copied());
        ui.horizontal_wrapped(|ui| {
            ui.strong(curve.subject.to_string());
            metrics.iter().for_each(|metric| {
                _ = ui.selectable_value(&mut self.metric, Some(*metric), in_words(metric.name))
            });
        });
        let now = Number::at(desk.workspace.project(), &curve.address);
        self.metric.inspect(|metric| plot(ui, curve, metric, now));
        Grid::new("values")
            .striped(true)
            .spacing([24.0, 4.0])
            .show(ui, |ui| {
                for (value, figures) in &curve.points {
                    ui.label(value.to_string());
                    match figures.as_ref().map(|figures| {
                        figures
                            .iter()
                            .find(|figure| Some(figure.metric) == self.metric)
                    }) {
                        Ok(Some(figure)) => ui.label(figure.show(figure.interval)),
                        Ok(None) => ui.weak("too few samples"),
                        Err(reason) => ui
                            .colored_label(colors(ui).error, "cannot be played")
                            .on_hover_text(reason),
                    };
                    let other = now.filter(|now| now.value != *value);
                    let button = ui
                        .add_enabled(other.is_some(), Button::new("Use").small())
                        .accessible_name(format!("Use {value}"));
                    if let Some(number) = other.filter(|_| button.clicked()) {
                        desk.edit(&format!("Set {}", curve.address.short()), None, |edit| {
                            edit.set(&curve.address, &number.json(*value))
                        });
                    }
                    ui.end_row();
                }
            });
    }
}

/// The figure against the number, with its intervals. An upright line marks the number's value now.
fn plot(ui: &mut Ui, curve: &Curve, metric: &'static Metric, now: Option<Number>) {
    let figures = Vec::from_iter(
        curve
            .figures()
            .filter(|(_, figure)| figure.metric == metric),
    );
    let (theme, dots) = (
        colors(ui),
        Vec::from_iter(
            figures
                .iter()
                .map(|(value, figure)| [*value, figure.interval.value]),
        ),
    );
    let plot = Plot::new("sweep")
        .height(190.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false);
    let plot = plot
        .x_axis_label(curve.address.short())
        .y_axis_formatter(|mark, _| metric.unit.show_briefly(mark.value))
        .y_axis_min_width(38.0);
    let plot = plot.show_grid([false, true]).y_grid_spacer(|input| {
        let step_size = round_step(((input.bounds.1 - input.bounds.0) / 6.0).max(0.001));
        let steps = (input.bounds.0 / step_size).ceil() as i64
            ..=(input.bounds.1 / step_size).floor() as i64;
        steps
            .take(MOST_STEPS.into())
            .map(|step| GridMark {
                value: step as f64 * step_size,
                step_size,
            })
            .collect()
    });
    let shown = plot.include_y(0.0).show(ui, |plot| {
        if let Some(now) = now {
            plot.vline(VLine::new("now", now.value.clamp(-LARGEST, LARGEST)).color(theme.faint));
        }
        for (value, figure) in &figures {
            let ends = vec![
                [*value, figure.interval.low],
                [*value, figure.interval.high],
            ];
            plot.line(
                Line::new("interval", ends)
                    .color(theme.accent.gamma_multiply(0.6))
                    .width(3.0),
            );
        }
        plot.line(Line::new("figure", dots.clone()).color(theme.accent));
        plot.points(Points::new("figure", dots).color(theme.accent).radius(4.0));
    });
    shown.response.accessible_name(format!(
        "Plot of {} against {}",
        metric.name,
        curve.address.short()
    ));
}
