//! What a paste asks, where it could mean two things.

use egui::Ui;
use playbench_authoring::sheets::{CellError, block_from_text, text_from_block, typed_number};
use playbench_core::{Address, Project, counted};
use serde_json::Value as Json;

use crate::context::{Dialog, EditorContext, Edits};
use crate::dialogs::{choice, validation_note};

/// Rows for lists, each with its address.
pub(super) struct PastedRows(pub(super) Edits);

impl PastedRows {
    /// Whether one of the lists has rows already.
    pub(super) fn meets_rows(&self, context: &EditorContext) -> bool {
        let project = context.workspace.project();
        self.0
            .iter()
            .any(|(list, _)| !rows_at(project, list).is_empty())
    }

    pub(super) fn apply(&self, context: &mut EditorContext, keeps_rows: bool) {
        let lists = counted(self.0.len(), "list");
        let is_made = context.edit(&format!("Paste into {lists}"), None, |edit| {
            let mut edits = self.0.clone();
            for (list, value) in edits.iter_mut().filter(|_| keeps_rows) {
                if let Some(Json::Array(rows)) = value.as_mut().map(|value| &mut value.json) {
                    rows.splice(..0, rows_at(edit.project(), list));
                }
            }
            edit.set_cells(edits)
        });
        if is_made {
            context.show_status(format!("Pasted rows into {lists}"));
        }
    }
}

fn rows_at(project: &Project, list: &Address) -> Vec<Json> {
    match project
        .record(list)
        .and_then(|record| record.locate(list.steps()).ok()?.value)
    {
        Some(Json::Array(rows)) => rows,
        _ => Vec::new(),
    }
}

impl Dialog for PastedRows {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading(format!("Paste into {}", counted(self.0.len(), "list")));
        validation_note(ui, Ok("There are rows already."));
        let chosen = choice(ui, true, &["Add to them", "Replace them", "Cancel"])?;
        if chosen < 2 {
            self.apply(context, chosen == 0);
        }
        Some(())
    }
}

/// Asks what the percentages of a pasted column stand for, and has the block pasted again with numbers there.
pub(super) struct PastedPercentages {
    block: Vec<Vec<String>>,
    column: usize,
    /// The first that was met, and the two numbers that it may be.
    example: [String; 3],
}

impl PastedPercentages {
    /// There is none if several columns have the example, since one of them may be text.
    pub(super) fn of(text: &str, example: [String; 3]) -> Option<Self> {
        let block = block_from_text(text);
        let cells = block.iter().flat_map(|row| row.iter().enumerate());
        let mut columns = cells
            .filter(|(_, cell)| cell.trim() == example[0])
            .map(|(column, _)| column);
        let column = columns
            .next()
            .filter(|first| columns.all(|other| other == *first))?;
        Some(Self {
            block,
            column,
            example,
        })
    }
}

impl Dialog for PastedPercentages {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let [written, share, number] = &self.example;
        ui.heading(format!("What does your game take for {written}?"));
        validation_note(ui, Ok("The rest of that column is read in the same way."));
        let chosen = choice(ui, true, &[share, number, "Cancel"])?;
        if chosen == 2 {
            return Some(());
        }
        for cell in self
            .block
            .iter_mut()
            .filter_map(|row| row.get_mut(self.column))
        {
            if let Err(CellError::Percentage(_, share, number)) = typed_number(cell.trim()) {
                *cell = if chosen == 0 { share } else { number };
            }
        }
        context.repeated_paste = Some(text_from_block(&self.block));
        Some(())
    }
}
