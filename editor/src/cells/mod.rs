//! Cells in rows and columns, used as in a spreadsheet. The table and the translations are both made of them.

mod clipboard;
mod display;
mod error;
mod keys;
mod layout;
mod paste_questions;
mod selection;
mod typing;

use std::borrow::Cow;
use std::collections::BTreeSet;

pub(crate) use display::CellDisplay;
use egui::{Id, Ui};
pub(crate) use error::CellEditError;
use playbench_authoring::Transaction;
use playbench_authoring::sheets::DecimalMark;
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

    /// Whether an empty row follows the last, in which another is added.
    fn can_grow(&self) -> bool {
        false
    }

    /// Adds the rows that some of `texts` are in, and puts each text in its cell. Returns the names of the new rows.
    fn grow(
        &self,
        _: &mut Transaction,
        _texts: Vec<(Cell, String)>,
        _: TextOrigin,
    ) -> Result<Vec<String>, CellEditError> {
        Err(CellEditError::CannotGrow)
    }

    /// Whether a column's values are edited somewhere other than in their cells.
    fn is_edited_elsewhere(&self, _column: usize) -> bool {
        false
    }

    /// The rows that one cell is copied as, if it holds rows.
    fn copied_rows(&self, _: Cell) -> Option<Vec<Vec<String>>> {
        None
    }

    /// The edits that a block makes, if it is meant for cells that hold rows.
    fn pasted_rows(
        &self,
        _block: &[Vec<String>],
        _selected: &[Cell],
        _: DecimalMark,
    ) -> Option<Result<Edits, CellEditError>> {
        None
    }

    /// Whether a pasted block starts with the names of its columns.
    fn has_header(&self, _block: &[Vec<String>]) -> bool {
        false
    }

    /// The size with the empty row, if there is one.
    fn extent(&self) -> [usize; 2] {
        let [columns, rows] = self.size();
        [columns, rows + usize::from(self.can_grow())]
    }
}

/// What the view around the cells has to act on.
pub(crate) enum CellEvent {
    /// Rows of these names have been added.
    Grown(Vec<String>),
    /// A cell of this column, which is edited elsewhere, has been opened.
    Opened(usize),
    /// This text has been pasted, and starts with a header.
    PastedSheet(String),
}

/// A spreadsheet widget over a [`CellSource`]: its selection, its column widths and the cell that is typed into.
#[derive(Default)]
pub(crate) struct CellGrid {
    pub(crate) selection: Option<Selection>,
    /// What has been selected before that, and has stayed so since Ctrl was held.
    earlier: Vec<Selection>,
    pub(crate) events: Vec<CellEvent>,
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
        self.earlier.clear();
        self.has_moved = true;
    }

    /// Moves the cursor to where its value is now that rows or columns have moved. The rest of the selection is dropped.
    pub(crate) fn move_cursor(&mut self, context: &mut EditorContext, cursor: Option<Cell>) {
        self.selection = cursor.map(Selection::of);
        self.earlier.clear();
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
            .ranges()
            .any(|selection| !selection.fits(sheet.extent()))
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
        if let Some(text) = context.repeated_paste.take_if(|_| context.is_in_front) {
            self.paste(context, sheet, &text);
        }
        self.draw(ui, context, sheet, id);
        context.selects_rows = self.ranges().any(|range| range.size()[1] > 1);
    }

    /// The selected rectangles.
    pub(crate) fn ranges(&self) -> impl Iterator<Item = Selection> + Clone {
        self.earlier.iter().copied().chain(self.selection)
    }

    fn is_selected(&self, cell: Cell) -> bool {
        self.ranges().any(|range| range.contains(cell))
    }

    /// The selected cells that can be edited, row by row.
    pub(crate) fn editable(&self, sheet: &dyn CellSource) -> Vec<Cell> {
        editable_cells(self.ranges(), sheet.size()[1])
    }

    /// Gives the cells of each selected rectangle the text of the one at their top.
    pub(crate) fn fill_down(&mut self, context: &mut EditorContext, sheet: &dyn CellSource) {
        let (mut texts, rows) = (Vec::new(), sheet.size()[1]);
        for range in self.ranges().filter(|range| range.first()[1] < rows) {
            let top = sheet.displays(range.first()[1]);
            let below = range
                .cells()
                .filter(|&[column, row]| column > 0 && row > range.first()[1] && row < rows);
            texts.extend(below.map(|cell| (cell, top[cell[0]].text.clone())));
        }
        self.write(context, sheet, "Fill", texts, TextOrigin::Typed);
    }

    /// Puts texts in cells as one step, all of them or none. Rows are added for those past the last. Returns whether it did.
    pub(crate) fn write(
        &mut self,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        verb: &str,
        texts: Vec<(Cell, String)>,
        origin: TextOrigin,
    ) -> bool {
        let result = self.try_write(context, sheet, verb, texts, origin);
        if let Err(error) = &result {
            context.show_error(format!("Nothing is changed: {error}"));
        }
        result.unwrap_or(false)
    }

    fn try_write(
        &mut self,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        verb: &str,
        texts: Vec<(Cell, String)>,
        origin: TextOrigin,
    ) -> Result<bool, CellEditError> {
        let last_row = texts.iter().map(|([_, row], _)| row + 1).max().unwrap_or(0);
        let new_rows = last_row.saturating_sub(sheet.size()[1]);
        let (is_made, message) = if new_rows > 0 {
            context.write_typed();
            let records = counted(new_rows, "record");
            let mut transaction =
                Transaction::new(context.workspace.project(), format!("Add {records}"));
            self.events.push(CellEvent::Grown(sheet.grow(
                &mut transaction,
                texts,
                origin,
            )?));
            (
                context.apply_amended(transaction),
                format!("Added {records}"),
            )
        } else {
            let edits = sheet.edits(texts, origin)?;
            let cells = counted(edits.len(), "cell");
            let name = match &edits[..] {
                [(only, _)] => format!("{verb} {}", only.short()),
                _ => format!("{verb} {cells}"),
            };
            (
                context.edit(&name, None, |edit| edit.set_cells(edits)),
                format!("Changed {cells}"),
            )
        };
        if is_made {
            context.show_status(message);
        }
        Ok(is_made)
    }
}

/// The cells of some rectangles that lie past the first column and within so many rows, row by row.
pub(crate) fn editable_cells(ranges: impl Iterator<Item = Selection>, rows: usize) -> Vec<Cell> {
    let cells = ranges
        .flat_map(Selection::cells)
        .filter(|&[column, row]| column > 0 && row < rows);
    let sorted = BTreeSet::from_iter(cells.map(|[column, row]| [row, column]));
    sorted
        .into_iter()
        .map(|[row, column]| [column, row])
        .collect()
}

/// The field that a cell is typed into.
fn field_id(cells: Id) -> Id {
    cells.with("field")
}
