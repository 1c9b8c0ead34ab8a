//! Cells in rows and columns, used as in a spreadsheet. The table and the translations are both made of them.

mod display;
mod error;
mod keys;
mod layout;
mod selection;
mod typing;

use std::borrow::Cow;

pub(crate) use display::CellDisplay;
use egui::{Id, Ui};
pub(crate) use error::CellEditError;
use playbench_authoring::sheets::{DecimalMark, text_from_block};
use playbench_core::grid::Cell;
use playbench_core::{Address, counted};
pub(crate) use selection::Selection;
use typing::Typing;

use crate::context::{EditorContext, Edits};

/// How text came to be put in cells.
#[derive(Clone, Copy)]
pub(crate) enum TextOrigin {
    Typed,
    /// From the clipboard, so a spreadsheet may have reformatted it.
    Pasted(DecimalMark),
}

/// How wide a column is until its edge is dragged.
pub(crate) enum ColumnWidth {
    /// As its first rows need, and with this much beside its name for buttons and for text that is yet to come.
    Measured { spare: f32 },
    /// An equal share of the view.
    Shared,
}

pub(crate) type Choices<'a> = Box<dyn Iterator<Item = Cow<'a, str>> + 'a>;

/// What the cells hold. The first column names each row, stays in view, and is not edited.
pub(crate) trait CellSource {
    /// How many columns and rows there are.
    fn size(&self) -> [usize; 2];
    /// Whether a row is a record, which keys on its name then rename and delete.
    fn has_records(&self) -> bool;
    fn column_name(&self, column: usize) -> &str;
    fn width(&self, column: usize) -> ColumnWidth;
    /// Draws what stands in a column's header after its name, from the right.
    fn header_buttons(&mut self, ui: &mut Ui, column: usize);
    /// The value that a cell shows.
    fn address(&self, cell: Cell) -> Address;
    /// How each cell of a row looks, before its findings are added.
    fn displays(&self, row: usize) -> Vec<CellDisplay>;
    /// The words that a column's cells are chosen from, if there are such.
    fn choices(&self, column: usize) -> Choices<'_>;
    /// The edits that put each text in its cell, or why one of them does not fit there.
    fn edits(&self, texts: Vec<(Cell, String)>, origin: TextOrigin)
    -> Result<Edits, CellEditError>;
}

/// A spreadsheet widget over a [`CellSource`]: its selection, its column widths and the cell that is typed into.
#[derive(Default)]
pub(crate) struct CellGrid {
    pub(crate) selection: Option<Selection>,
    typing: Option<Typing>,
    /// Those that have been measured or dragged, by the names of their columns.
    widths: std::collections::HashMap<String, f32>,
    /// Whether the cursor has moved, and is to be brought into view.
    has_moved: bool,
    /// The pass in which they were last drawn.
    last_pass: Option<u64>,
    /// The keys that came after one that ended the typing. They are for the next cell, in the next frame.
    backlog: Vec<egui::Event>,
}

impl CellGrid {
    pub(crate) fn select(&mut self, cell: Cell) {
        self.selection = Some(Selection::of(cell));
        self.has_moved = true;
    }

    /// Moves the cursor to where its value is now that rows or columns have moved. The rest of the selection is dropped.
    pub(crate) fn move_cursor(&mut self, context: &mut EditorContext, cursor: Option<Cell>) {
        self.selection = cursor.map(Selection::of);
        match (&mut self.typing, cursor) {
            (Some(typing), Some(cell)) => typing.cell = cell,
            (Some(_), None) => self.stop_typing(context),
            (None, _) => {}
        }
        self.has_moved = cursor.is_some();
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.typing.is_none()
    }

    fn stop_typing(&mut self, context: &mut EditorContext) {
        if self.typing.take().is_some() {
            context.finish_typing();
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        sheet: &mut dyn CellSource,
    ) {
        let id = ui.scope_id().with("cells");
        let pass = ui.ctx().cumulative_pass_nr();
        if self
            .last_pass
            .replace(pass)
            .is_none_or(|last| last + 1 < pass)
        {
            self.stop_typing(context);
        }
        if self
            .selection
            .is_some_and(|selection| !selection.fits(sheet.size()))
        {
            self.move_cursor(context, None);
        }
        let is_uncovered = ui.memory(|memory| memory.top_modal_layer().is_none())
            && !egui::Popup::is_any_open(ui.ctx());
        // The cells in front take the keyboard whenever nothing else has it, but not the key that freed it.
        let has_keyboard = ui.memory(|memory| memory.has_focus(id));
        if context.is_in_front
            && is_uncovered
            && self.typing.is_none()
            && ui.memory(|memory| memory.focused().is_none())
        {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let backlog = std::mem::take(&mut self.backlog);
        ui.input_mut(|input| {
            input.events.splice(..0, backlog);
        });
        if is_uncovered && self.typing.is_none() && has_keyboard {
            self.read_keys(ui, context, sheet, id);
        }
        self.draw(ui, context, sheet, id);
    }

    /// The selected cells that can be edited.
    pub(crate) fn editable(&self) -> impl Iterator<Item = Cell> + use<> {
        self.selection
            .into_iter()
            .flat_map(Selection::cells)
            .filter(|[column, _]| *column > 0)
    }

    fn copy(&self, ui: &Ui, sheet: &dyn CellSource) {
        let Some(selection) = self.selection else {
            return;
        };
        let row = |row| {
            sheet
                .displays(row)
                .drain(selection.columns())
                .map(|display| display.text)
                .collect()
        };
        ui.copy_text(text_from_block(
            &selection.rows().map(row).collect::<Vec<_>>(),
        ));
    }

    /// A block goes where the selection starts, and is repeated if the selection is a whole number of it.
    fn paste(
        &mut self,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        block: &[Vec<String>],
    ) {
        let Some(selection) = self.selection else {
            return;
        };
        let size = [block.iter().map(Vec::len).max().unwrap_or(1), block.len()];
        let target = selection.resized([0, 1].map(|axis| {
            if selection.size()[axis] % size[axis] == 0 {
                selection.size()[axis]
            } else {
                size[axis]
            }
        }));
        if !target.fits(sheet.size()) {
            return context.show_error(format!(
                "Nothing is pasted: {} by {} do not fit from here",
                counted(size[1], "row"),
                counted(size[0], "column")
            ));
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
        let mark = DecimalMark::shown_by(block.iter().flatten().map(String::as_str), '.');
        if write(
            context,
            sheet,
            "Paste",
            texts.collect(),
            TextOrigin::Pasted(mark),
        ) {
            self.selection = Some(target);
        }
    }
}

/// Puts texts in cells as one step, all of them or none. Returns whether it did.
pub(crate) fn write(
    context: &mut EditorContext,
    sheet: &dyn CellSource,
    verb: &str,
    texts: Vec<(Cell, String)>,
    origin: TextOrigin,
) -> bool {
    let edits = match sheet.edits(texts, origin) {
        Ok(edits) => edits,
        Err(error) => {
            context.show_error(format!("Nothing is changed: {error}"));
            return false;
        }
    };
    let name = match &edits[..] {
        [(only, _)] => format!("{verb} {}", only.short()),
        _ => format!("{verb} {}", counted(edits.len(), "cell")),
    };
    let message = format!("Changed {}", counted(edits.len(), "cell"));
    let is_made = context.edit(&name, None, |edit| edit.set_cells(edits));
    if is_made {
        context.show_status(message);
    }
    is_made
}

/// The field that a cell is typed into.
fn field_id(cells: Id) -> Id {
    cells.with("field")
}
