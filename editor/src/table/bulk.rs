//! The bar that sets, adds to or multiplies every selected cell. The cells show the outcome first.

use egui::{Button, Key, TextEdit, Ui};
use playbench_authoring::sheets::{CellError, CellValue, Column, Table, typed_number};
use playbench_core::schema::Form;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;

use super::sheet::TableSheet;
use crate::cells::{CellEditError, CellGrid, TextOrigin};
use crate::context::EditorContext;
use crate::widgets::FIELD_MARGIN;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum OperationKind {
    #[default]
    Set,
    Add,
    Multiply,
}

#[derive(Clone)]
pub(super) enum Operation {
    Set(String),
    Add(f64),
    Multiply(f64),
}

impl Operation {
    /// The new text of a cell. Arithmetic leaves an empty one as it is, and rounds where the column is of whole numbers.
    pub(super) fn text_for(
        &self,
        table: &Table,
        column: &Column,
        cell: &CellValue,
    ) -> Result<Option<String>, CellEditError> {
        let old = &cell.json;
        let result = match (self, old.as_f64()) {
            _ if column.is_computed() => return Ok(None),
            (Self::Set(text), _) => return Ok(Some(text.clone())),
            _ if old.is_null() => return Ok(None),
            (_, None) => return Err(CellEditError::NotANumber),
            // A whole number may have more digits than a float does.
            (Self::Add(more), _)
                if more.fract() == 0.0
                    && let Some(whole) = old.as_number().and_then(serde_json::Number::as_i128) =>
            {
                let sum = whole.saturating_add(*more as i128);
                return Ok(Some(cell.with_number(sum.to_string())));
            }
            (Self::Add(more), Some(old)) => old + more,
            (Self::Multiply(factor), Some(old)) => old * factor,
        };
        // Without its last digits, 15 × 0.9 is 13.5 as it is on paper.
        let result: f64 = format!("{result:.13e}").parse().unwrap_or(result);
        let is_whole = matches!(table.form(column), Form::Integer(_));
        let result = if is_whole { result.round() } else { result } + 0.0;
        Ok(Some(cell.with_number(result.to_string())))
    }
}

#[derive(Default)]
pub(super) struct Bulk {
    verb: OperationKind,
    operand: String,
}

impl Bulk {
    /// What has been typed, if anything has.
    pub(super) fn operation(&self) -> Option<Result<Operation, CellError>> {
        let text = Some(self.operand.trim()).filter(|text| !text.is_empty())?;
        let number = typed_number(text);
        Some(match self.verb {
            OperationKind::Set => Ok(Operation::Set(text.to_owned())),
            OperationKind::Add => number.map(Operation::Add),
            OperationKind::Multiply => number.map(Operation::Multiply),
        })
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        sheet: &TableSheet<'_>,
        cells: &mut CellGrid,
    ) {
        if context.selects_rows
            && icon_button(ui, Icon::ArrowDownToLine, "Fill down")
                .on_hover_text("Ctrl+D")
                .clicked()
        {
            cells.fill_down(context, sheet);
        }
        let mut is_chosen = false;
        for verb in [
            OperationKind::Set,
            OperationKind::Add,
            OperationKind::Multiply,
        ] {
            is_chosen |= ui
                .selectable_value(&mut self.verb, verb, format!("{verb:?}"))
                .clicked();
        }
        let hint = ["to", "this much", "by"][self.verb as usize];
        let field = ui
            .add(
                TextEdit::singleline(&mut self.operand)
                    .hint_text(hint)
                    .desired_width(80.0)
                    .margin(FIELD_MARGIN),
            )
            .accessible_name("Value for the selected cells");
        if is_chosen {
            field.request_focus();
        }
        let [is_entered, is_dropped] = [Key::Enter, Key::Escape]
            .map(|key| field.lost_focus() && ui.input(|input| input.key_pressed(key)));
        let operation = self.operation();
        let is_applied = ui
            .add_enabled(
                matches!(operation, Some(Ok(_))),
                Button::new("Apply").selected(true),
            )
            .clicked()
            || is_entered;
        match operation {
            _ if is_dropped => self.operand.clear(),
            Some(Err(error)) => {
                ui.colored_label(colors(ui).error, error.to_string());
            }
            Some(Ok(operation)) if is_applied => {
                let texts = sheet.with_values(
                    cells
                        .editable(sheet)
                        .into_iter()
                        .map(|cell| (cell, ()))
                        .collect(),
                    |cell, old, ()| {
                        Ok(operation
                            .text_for(sheet.table, sheet.columns[cell[0]], old)?
                            .map(|text| (cell, text)))
                    },
                );
                let verb = ["Set", "Add to", "Multiply"][self.verb as usize];
                match texts {
                    Ok(texts) => {
                        if cells.write(context, sheet, verb, texts, TextOrigin::Typed) {
                            self.operand.clear();
                        }
                    }
                    Err(error) => context.show_error(format!("Nothing is changed: {error}")),
                }
            }
            _ => {}
        }
    }
}
