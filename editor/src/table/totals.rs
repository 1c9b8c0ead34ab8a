//! How many cells are selected, and the totals of the numbers in them.

use egui::{Label, RichText, Ui};
use playbench_authoring::sheets::Column;
use playbench_core::{Address, counted};
use playbench_sim::Memo;

use super::rows::{RowIds, evaluation_for, row_of};
use super::sheet::TableSheet;
use crate::cache::{BackgroundCache, ProjectVersion};
use crate::cells::{CellGrid, Selection, editable_cells};

#[derive(Default)]
pub(super) struct Totals(
    BackgroundCache<(ProjectVersion, Vec<Selection>, Vec<Column>, RowIds), String>,
);

fn in_words(cells: usize, numbers: &[f64]) -> String {
    let [first, _, ..] = *numbers else {
        return counted(cells, "cell");
    };
    let sum: f64 = numbers.iter().sum();
    let [least, most] = [f64::min, f64::max].map(|pick| numbers.iter().copied().fold(first, pick));
    let [sum, average, least, most] =
        [sum, sum / numbers.len() as f64, least, most].map(|figure| {
            let digits = format!("{figure:.4}");
            digits.parse().unwrap_or(figure) + 0.0
        });
    format!(
        "{}: sum {sum}, average {average}, from {least} to {most}",
        counted(cells, "cell")
    )
}

impl Totals {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        memo: &Memo,
        sheet: &TableSheet<'_>,
        cells: &CellGrid,
    ) {
        let columns = sheet.columns.iter().copied().cloned().collect();
        let key = (
            sheet.project.into(),
            cells.ranges().collect(),
            columns,
            RowIds(sheet.rows.clone()),
        );
        let (table, memo) = (sheet.table.clone(), memo.clone());
        self.0.update(
            ui.ctx(),
            sheet.project,
            key,
            move |project, (_, ranges, columns, RowIds(ids))| {
                let (cells, mut numbers) =
                    (editable_cells(ranges.into_iter(), ids.len()), Vec::new());
                let evaluation = evaluation_for(&table, &memo, project);
                for in_row in cells.chunk_by(|a, b| a[1] == b[1]) {
                    if let Some(record) =
                        project.record(&Address::new(&table.collection.name, &ids[in_row[0][1]]))
                    {
                        let row = row_of(
                            &table,
                            evaluation.as_deref(),
                            record,
                            record.json_without_layers(),
                        );
                        numbers.extend(
                            in_row.iter().filter_map(|[column, _]| {
                                columns[*column].value(&row.json).as_f64()
                            }),
                        );
                    }
                }
                in_words(cells.len(), &numbers)
            },
        );
        let words = self.0.current().map_or("…", String::as_str);
        ui.add(Label::new(RichText::new(words).weak()).truncate());
    }
}
