//! A sweep's figures, as a plot and as a list of values that can be taken.

use egui::{Button, Grid, Ui};
use egui_plot::{GridMark, Line, Points, VLine};
use playbench_lab::tune::{MAX_MAGNITUDE, Number};
use playbench_sim::playtest::{Metric, round_step};
use playbench_ui::theme::colors;

use super::curve::Curve;
use super::{MAX_STEPS, SweepPage};
use crate::context::EditorContext;
use crate::form::humanize;
use crate::widgets::fixed_plot;

impl SweepPage {
    pub(super) fn results(&mut self, ui: &mut Ui, context: &mut EditorContext, curve: &Curve) {
        let mut metrics: Vec<&Metric> = Vec::new();
        for (_, figure) in curve.figures() {
            if !metrics.contains(&figure.metric) {
                metrics.push(figure.metric);
            }
        }
        self.metric = self
            .metric
            .filter(|metric| metrics.contains(metric))
            .or(metrics.first().copied());
        ui.horizontal_wrapped(|ui| {
            ui.strong(curve.subject.to_string());
            for metric in &metrics {
                ui.selectable_value(&mut self.metric, Some(*metric), humanize(metric.name));
            }
        });
        let now = Number::at(context.workspace.project(), &curve.address).ok();
        let now = now.as_ref();
        if let Some(metric) = self.metric {
            plot(ui, curve, metric, now);
        }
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
                        Err(error) => ui
                            .colored_label(colors(ui).error, "cannot be played")
                            .on_hover_text(error.to_string()),
                    };
                    let other = now.filter(|now| now.value != *value);
                    let button = ui
                        .add_enabled(other.is_some(), Button::new("Use").small())
                        .accessible_name(format!("Use {value}"));
                    if let Some(number) = other.filter(|_| button.clicked()) {
                        context.edit(&format!("Set {}", curve.address.short()), None, |edit| {
                            edit.set(&curve.address, &number.json(*value))
                        });
                    }
                    ui.end_row();
                }
            });
    }
}

/// The figure against the number, with its intervals. An upright line marks the number's value now.
fn plot(ui: &mut Ui, curve: &Curve, metric: &'static Metric, now: Option<&Number>) {
    let figures = Vec::from_iter(
        curve
            .figures()
            .filter(|(_, figure)| figure.metric == metric),
    );
    let theme = colors(ui);
    let dots = Vec::from_iter(
        figures
            .iter()
            .map(|(value, figure)| [*value, figure.interval.value]),
    );
    let plot = fixed_plot("sweep")
        .height(190.0)
        .show_x(false)
        .show_y(false);
    let plot = plot
        .x_axis_label(curve.address.short())
        .y_axis_formatter(|mark, _| metric.unit.show_briefly(mark.value))
        .y_axis_min_width(38.0);
    let plot = plot.y_grid_spacer(|input| {
        let step_size = round_step(((input.bounds.1 - input.bounds.0) / 6.0).max(0.001));
        let steps = (input.bounds.0 / step_size).ceil() as i64
            ..=(input.bounds.1 / step_size).floor() as i64;
        steps
            .take(MAX_STEPS.into())
            .map(|step| GridMark {
                value: step as f64 * step_size,
                step_size,
            })
            .collect()
    });
    let shown = plot.show(ui, |plot| {
        if let Some(now) = now {
            plot.vline(
                VLine::new("now", now.value.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE))
                    .color(theme.faint),
            );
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
