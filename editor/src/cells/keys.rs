//! What the keyboard does to cells while none is being typed into.

use egui::{Event, EventFilter, FocusDirection, Id, Key, Modifiers, Ui};
use playbench_core::grid::Cell;

use super::layout::ROW_HEIGHT;
use super::{CellEvent, CellGrid, CellSource, Selection, TextOrigin};
use crate::context::{Command, EditorContext, Request};

/// Keeps these keys from moving the focus to another widget.
pub(super) const OWN_KEYS: EventFilter = EventFilter {
    tab: true,
    horizontal_arrows: true,
    vertical_arrows: true,
    escape: false,
};

/// The cell that lies `step` from `cell`, or the nearest that there is.
pub(super) fn stepped(cell: Cell, step: [isize; 2], size: [usize; 2]) -> Cell {
    [0, 1].map(|axis| {
        cell[axis]
            .saturating_add_signed(step[axis])
            .min(size[axis].saturating_sub(1))
    })
}

impl CellGrid {
    pub(super) fn read_keys(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        id: Id,
    ) {
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(id, OWN_KEYS);
            // The filter holds only from the second frame with the focus on.
            memory.move_focus(FocusDirection::None);
        });
        if sheet.extent()[1] == 0 {
            return;
        }
        let mut events = ui
            .input_mut(|input| std::mem::take(&mut input.events))
            .into_iter();
        let mut unused = Vec::new();
        // What follows the key that begins the typing is for the field.
        while self.typing.is_none()
            && self.events.is_empty()
            && let Some(event) = events.next()
        {
            let cursor = self.selection.get_or_insert(Selection::of([0, 0])).anchor;
            match &event {
                Event::Copy => self.copy(ui, sheet),
                Event::Cut => {
                    self.copy(ui, sheet);
                    self.clear(context, sheet, "Cut");
                }
                Event::Paste(text) => self.paste(context, sheet, text),
                Event::Text(text) if text == " " => self.open(context, sheet, cursor),
                Event::Text(_) if sheet.is_edited_elsewhere(cursor[0]) => {
                    self.open(context, sheet, cursor);
                }
                Event::Text(text) if cursor[0] > 0 || cursor[1] == sheet.size()[1] => {
                    self.start_typing(sheet, cursor, Some(text.clone()));
                }
                Event::Key {
                    key,
                    pressed: true,
                    modifiers,
                    ..
                } if self.key(ui, context, sheet, *key, *modifiers) => {}
                _ => unused.push(event),
            }
        }
        ui.input_mut(|input| input.events = unused.into_iter().chain(events).collect());
    }

    /// Returns whether the key has a meaning here.
    fn key(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        key: Key,
        modifiers: Modifiers,
    ) -> bool {
        let (Some(selection), size) = (self.selection, sheet.size()) else {
            return false;
        };
        let cursor = selection.anchor;
        let far = if modifiers.command { isize::MAX } else { 1 };
        let page = (ui.available_height() / ROW_HEIGHT) as isize - 2;
        let step = match key {
            Key::ArrowLeft => [-far, 0],
            Key::ArrowRight => [far, 0],
            Key::ArrowUp => [0, -far],
            Key::ArrowDown => [0, far],
            Key::Tab => [if modifiers.shift { -1 } else { 1 }, 0],
            Key::PageUp => [0, -page.max(1)],
            Key::PageDown => [0, page.max(1)],
            Key::Home => [isize::MIN, if modifiers.command { isize::MIN } else { 0 }],
            Key::End => [isize::MAX, if modifiers.command { isize::MAX } else { 0 }],
            _ => {
                let is_on_record = sheet.has_records()
                    && selection.size() == [1, 1]
                    && cursor[0] == 0
                    && cursor[1] < size[1];
                let mut run = |command| {
                    context
                        .requests
                        .push(Request::Run(command, sheet.address(cursor).record().into()));
                };
                match key {
                    Key::A if modifiers.command => {
                        self.earlier.clear();
                        self.selection =
                            Some(Selection::of([0, 0]).resized([size[0], size[1].max(1)]));
                    }
                    Key::D if modifiers.command => self.fill_down(context, sheet),
                    Key::F2 if is_on_record => run(Command::Rename),
                    Key::Delete if is_on_record => run(Command::Delete),
                    Key::Enter | Key::F2 => self.open(context, sheet, cursor),
                    Key::Delete | Key::Backspace => self.clear(context, sheet, "Clear"),
                    _ => return false,
                }
                return true;
            }
        };
        if modifiers.shift && key != Key::Tab {
            let mut head = stepped(selection.head, step, size);
            // The empty row is selected only by itself.
            if cursor[1] == size[1] {
                head[1] = cursor[1];
            }
            self.selection = Some(Selection { head, ..selection });
            self.has_moved = true;
        } else {
            // Only a single step leads on to the empty row.
            let is_single = step[1].unsigned_abs() <= 1;
            self.select(stepped(
                cursor,
                step,
                if is_single { sheet.extent() } else { size },
            ));
        }
        true
    }

    /// Goes to the record of a row's name, flips a switch, and begins to type into any other cell.
    pub(super) fn open(&mut self, context: &mut EditorContext, sheet: &dyn CellSource, cell: Cell) {
        if cell[1] == sheet.size()[1] {
            if !sheet.is_edited_elsewhere(cell[0]) {
                self.start_typing(sheet, cell, Some(String::new()));
            }
            return;
        }
        match sheet.displays(cell[1])[cell[0]].switch {
            _ if cell[0] == 0 => context.requests.push(Request::Show(sheet.address(cell))),
            _ if sheet.is_edited_elsewhere(cell[0]) => self.events.push(CellEvent::Opened(cell[0])),
            Some(is_on) => {
                self.write(
                    context,
                    sheet,
                    "Set",
                    vec![(cell, (!is_on).to_string())],
                    TextOrigin::Typed,
                );
            }
            None => self.start_typing(sheet, cell, None),
        }
    }

    fn clear(&mut self, context: &mut EditorContext, sheet: &dyn CellSource, verb: &str) {
        let texts = self
            .editable(sheet)
            .into_iter()
            .map(|cell| (cell, String::new()));
        self.write(context, sheet, verb, texts.collect(), TextOrigin::Typed);
    }
}
