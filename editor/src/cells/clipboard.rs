//! Copies and pastes blocks of cells, as a spreadsheet does.

use std::collections::BTreeSet;

use egui::Ui;
use playbench_authoring::sheets::{DecimalMark, block_from_text, text_from_block};
use playbench_core::counted;

use super::paste_questions::{PastedPercentages, PastedRows};
use super::{CellEditError, CellEvent, CellGrid, CellSource, Selection, TextOrigin};
use crate::context::EditorContext;

impl CellGrid {
    /// Copies the rows and the columns that have a selected cell, with the others in them empty.
    pub(super) fn copy(&self, ui: &Ui, sheet: &dyn CellSource) {
        if let [only] = self.editable(sheet)[..]
            && self.ranges().all(|range| range.size() == [1, 1])
            && let Some(rows) = sheet.copied_rows(only)
        {
            return ui.copy_text(text_from_block(&rows));
        }
        let columns = BTreeSet::from_iter(self.ranges().flat_map(Selection::columns));
        let rows = BTreeSet::from_iter(self.ranges().flat_map(Selection::rows));
        let texts = |&row: &usize| {
            let mut displays = sheet.displays(row);
            let text = |&column: &usize| {
                let text = std::mem::take(&mut displays[column].text);
                if self.is_selected([column, row]) {
                    text
                } else {
                    String::new()
                }
            };
            columns.iter().map(text).collect()
        };
        ui.copy_text(text_from_block(&Vec::from_iter(
            rows.range(..sheet.size()[1]).map(texts),
        )));
    }

    pub(super) fn paste(
        &mut self,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        text: &str,
    ) {
        let Err(error) = self.try_paste(context, sheet, text) else {
            return;
        };
        match error
            .percentage()
            .and_then(|example| PastedPercentages::of(text, example))
        {
            Some(question) => context.open_dialog(question),
            None => context.show_error(format!("Nothing is changed: {error}")),
        }
    }

    /// A block goes where the selection starts, and is repeated if the selection is a whole number of it.
    /// One value goes into every selected cell.
    fn try_paste(
        &mut self,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        text: &str,
    ) -> Result<(), CellEditError> {
        let mut block = block_from_text(text);
        let mark = DecimalMark::shown_by(block.iter().flatten().map(String::as_str), '.');
        if let Some(edits) = sheet.pasted_rows(&block, &self.editable(sheet), mark) {
            match PastedRows(edits?) {
                rows if rows.meets_rows(context) => context.open_dialog(rows),
                rows => rows.apply(context, false),
            }
            return Ok(());
        }
        if sheet.has_header(&block) {
            self.events.push(CellEvent::PastedSheet(text.to_owned()));
            return Ok(());
        }
        let Some(selection) = self.selection else {
            return Ok(());
        };
        // Blank rows at the end of what was copied are no records.
        let rows_left = sheet.size()[1].saturating_sub(selection.first()[1]).max(1);
        while block.len() > rows_left
            && block
                .pop_if(|row| row.iter().all(|text| text.trim().is_empty()))
                .is_some()
        {}
        let origin = TextOrigin::Pasted(mark);
        let size = [block.iter().map(Vec::len).max().unwrap_or(1), block.len()];
        if size == [1, 1] && !self.earlier.is_empty() {
            let texts = self
                .editable(sheet)
                .into_iter()
                .map(|cell| (cell, block[0][0].clone()));
            return self
                .try_write(context, sheet, "Paste", texts.collect(), origin)
                .map(drop);
        }
        let target = selection.resized([0, 1].map(|axis| {
            if selection.size()[axis] % size[axis] == 0 {
                selection.size()[axis]
            } else {
                size[axis]
            }
        }));
        let [columns, rows] = sheet.size();
        if !target.fits([columns, if sheet.can_grow() { usize::MAX } else { rows }]) {
            let advice = if sheet.can_grow() {
                ". Add columns first, or copy the header too"
            } else {
                ""
            };
            context.show_error(format!(
                "Nothing is pasted: {} by {} do not fit from here{advice}",
                counted(size[1], "row"),
                counted(size[0], "column")
            ));
            return Ok(());
        }
        let [left, top] = target.first();
        let texts = target.cells().filter_map(|[x, y]| {
            Some((
                [x, y],
                block[(y - top) % size[1]]
                    .get((x - left) % size[0])?
                    .clone(),
            ))
        });
        if self.try_write(context, sheet, "Paste", texts.collect(), origin)? {
            self.earlier.clear();
            self.selection = Some(target);
        }
        Ok(())
    }
}
