//! The plot of a numeric column, under the table.

use egui::{Align, Layout, Panel, Ui};
use egui_plot::{Bar, BarChart, Plot};
use playbench_core::grid::Cell;
use playbench_core::{Address, counted};
use playbench_sim::Memo;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;

use super::rows::{RowIds, evaluation_for, row_of};
use super::sheet::TableSheet;
use crate::cache::{BackgroundCache, ProjectVersion};

/// With more rows than this, the bars count the values in each part of their range.
const MAX_BARS: usize = 200;
const BINS: usize = 40;
/// The plot's arithmetic overflows on numbers near the largest.
const MAX_MAGNITUDE: f64 = 1e100;

struct ColumnStatistics {
    summary: String,
    bars: Vec<Bar>,
    is_by_row: bool,
}

impl ColumnStatistics {
    /// Each value comes with its row.
    fn of(values: &[(usize, f64)], ids: &[String]) -> Self {
        let mut sorted: Vec<f64> = values.iter().map(|(_, value)| *value).collect();
        sorted.sort_by(f64::total_cmp);
        let (Some(&low), Some(&high)) = (sorted.first(), sorted.last()) else {
            return Self {
                summary: "no values".to_owned(),
                bars: Vec::new(),
                is_by_row: true,
            };
        };
        let count = sorted.len();
        let is_by_row = ids.len() <= MAX_BARS;
        let [median, mean] = [
            sorted[(count - 1) / 2].midpoint(sorted[count / 2]),
            sorted.iter().sum::<f64>() / count as f64,
        ]
        .map(|figure| (figure * 100.0).round() / 100.0);
        let bars = if is_by_row {
            values
                .iter()
                .map(|&(row, value)| Bar::new(row as f64, value).name(&ids[row]).width(0.7))
                .collect()
        } else {
            let width = if high > low {
                (high - low) / BINS as f64
            } else {
                1.0
            };
            let mut counts = [0_u32; BINS];
            for value in &sorted {
                counts[(((value - low) / width) as usize).min(BINS - 1)] += 1;
            }
            (0_u8..)
                .zip(counts)
                .map(|(bin, count)| {
                    Bar::new(low + (f64::from(bin) + 0.5) * width, count.into()).width(width)
                })
                .collect()
        };
        Self {
            summary: format!(
                "{} from {low} to {high}, median {median}, mean {mean}",
                counted(count, "value")
            ),
            bars,
            is_by_row,
        }
    }
}

#[derive(Default)]
pub(super) struct ColumnPlot(BackgroundCache<(ProjectVersion, String, RowIds), ColumnStatistics>);

impl ColumnPlot {
    /// Returns the cell whose bar was clicked.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        memo: &Memo,
        sheet: &mut TableSheet<'_>,
    ) -> Option<Cell> {
        let index = sheet
            .columns
            .iter()
            .position(|column| Some(&column.name) == sheet.options.plotted.as_ref())?;
        let column = sheet.columns[index].clone();
        let (table, memo) = (sheet.table.clone(), memo.clone());
        let name = column.name.clone();
        let key = (
            ProjectVersion::from(sheet.project),
            column.name.clone(),
            RowIds(sheet.rows.clone()),
        );
        self.0.update(
            ui.ctx(),
            sheet.project,
            key,
            move |project, (_, _, RowIds(ids))| {
                let evaluation = evaluation_for(&table, &memo, project);
                let value = |id: &String| {
                    let record = project.record(&Address::new(&table.collection.name, id))?;
                    column
                        .value(
                            &row_of(
                                &table,
                                evaluation.as_deref(),
                                record,
                                record.json_without_layers(),
                            )
                            .json,
                        )
                        .as_f64()
                };
                ColumnStatistics::of(
                    &ids.iter()
                        .enumerate()
                        .filter_map(|(row, id)| {
                            Some((row, value(id)?.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)))
                        })
                        .collect::<Vec<_>>(),
                    &ids,
                )
            },
        );
        let statistics = self.0.latest()?;
        let rows = sheet.rows.len();
        let panel = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if icon_button(ui, Icon::X, "Close the plot").clicked() {
                        sheet.options.plotted = None;
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(
                            egui::Label::new(format!("{name}: {}", statistics.summary)).truncate(),
                        )
                    });
                })
            });
            let plot = Plot::new(&name)
                .allow_drag(false)
                .allow_zoom(false)
                .allow_scroll(false)
                .allow_boxed_zoom(false)
                .include_y(0.0);
            let chart = BarChart::new(
                &name,
                statistics
                    .bars
                    .iter()
                    .map(|bar| bar.clone().fill(colors(ui).accent))
                    .collect(),
            );
            let chart = chart.element_formatter(Box::new(|bar, _| {
                format!("{}\n{}", bar.name, bar.value).trim().to_owned()
            }));
            let shown = plot
                .show_grid([false, true])
                .show_axes([!statistics.is_by_row, true])
                .show(ui, |plot| {
                    plot.bar_chart(chart);
                    plot.pointer_coordinate()
                });
            let is_clicked = shown
                .response
                .accessible_name(format!("Plot of {name}"))
                .clicked();
            shown
                .inner
                .filter(|_| is_clicked && statistics.is_by_row)
                .map(|point| point.x.round() as usize)
                .filter(|row| *row < rows)
        };
        let height = (ui.available_height() * 0.4).max(110.0);
        Panel::bottom(ui.scope_id().with("plot"))
            .exact_size(height)
            .show(ui, panel)
            .inner
            .map(|row| [index, row])
    }
}
