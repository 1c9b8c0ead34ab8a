//! Typing into one cell, with the words that it may hold offered under it.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Area, Button, Event, EventFilter, Frame, Id, Key, KeyboardShortcut, Modifiers, Order, Rect,
    TextEdit, Ui, UiBuilder,
};
use playbench_authoring::new_id_error;
use playbench_core::Address;
use playbench_core::grid::Cell;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;

use super::keys::{OWN_KEYS, stepped};
use super::{CellEditError, CellGrid, CellSource, Choices, TextOrigin, field_id};
use crate::context::EditorContext;
use crate::widgets::FIELD_MARGIN;

/// So many words are offered at a time.
const MAX_SUGGESTIONS: usize = 8;
const MIN_WIDTH: f32 = 140.0;

/// A key that is not for the text.
#[derive(Clone, Copy)]
enum NavigationKey {
    /// Up or down: among the offered words, or else to another cell.
    Arrow(isize),
    Leave([isize; 2]),
    Cancel,
}

impl NavigationKey {
    /// In text that `has_lines`, the arrows move between those.
    fn of(event: &Event, has_lines: bool) -> Option<Self> {
        let Event::Key {
            key,
            pressed: true,
            modifiers,
            ..
        } = event
        else {
            return None;
        };
        match (key, modifiers.shift) {
            (Key::ArrowDown, false) if !has_lines => Some(Self::Arrow(1)),
            (Key::ArrowUp, false) if !has_lines => Some(Self::Arrow(-1)),
            (Key::Enter, false) => Some(Self::Leave([0, 1])),
            (Key::Tab, is_back) => Some(Self::Leave([if is_back { -1 } else { 1 }, 0])),
            (Key::Escape, _) => Some(Self::Cancel),
            _ => None,
        }
    }
}

fn is_of_keyboard(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { .. }
            | Event::Text(_)
            | Event::Ime(_)
            | Event::Paste(_)
            | Event::Copy
            | Event::Cut
    )
}

pub(super) struct Typing {
    pub(super) cell: Cell,
    text: String,
    /// Whether the text has changed since it was sent to the context.
    is_changed: bool,
    /// Whether the field has had the keyboard.
    has_begun: bool,
    /// The words that fit what was typed. They stay while the arrows move among them.
    suggestions: Vec<String>,
    error: Option<CellEditError>,
    /// Whether the record that the text names was made in the last frame, so that the text now stands.
    has_created: bool,
}

/// The first choices that start with `typed`, then those that only contain it.
fn suggestions_for(choices: Choices<'_>, typed: &str) -> Vec<String> {
    let prefix = typed.trim().to_lowercase();
    let mut lower = String::new();
    let (mut starting, mut containing) = (Vec::new(), Vec::new());
    for choice in choices {
        // There may be a hundred thousand, so ASCII ones are lowercased with no allocation.
        if choice.is_ascii() {
            choice.as_ref().clone_into(&mut lower);
            lower.make_ascii_lowercase();
        } else {
            lower = choice.to_lowercase();
        }
        if lower.starts_with(&prefix) {
            starting.push(choice);
        } else if containing.len() < MAX_SUGGESTIONS && lower.contains(&prefix) {
            containing.push(choice);
        }
        if starting.len() == MAX_SUGGESTIONS {
            break;
        }
    }
    starting
        .into_iter()
        .chain(containing)
        .take(MAX_SUGGESTIONS)
        .map(String::from)
        .collect()
}

impl Typing {
    fn set(&mut self, text: String) {
        self.text = text;
        self.is_changed = true;
    }

    fn send_edit(&mut self, context: &mut EditorContext, sheet: &dyn CellSource, field: Id) {
        // The empty row becomes a record only once its cell is left.
        if std::mem::take(&mut self.is_changed) && self.cell[1] < sheet.size()[1] {
            // What was typed so far may have been a value, but not the one that is meant.
            self.error = match sheet.edits(vec![(self.cell, self.text.clone())], TextOrigin::Typed)
            {
                Ok(edits) => {
                    context.typed(
                        format!("Set {}", sheet.address(self.cell).short()),
                        field,
                        edits,
                    );
                    None
                }
                Err(error) => {
                    context.cancel_typing(field);
                    Some(error)
                }
            };
        }
    }

    /// Returns the word that was clicked, and whether the pointer is on the list.
    fn show_suggestions(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        field: Rect,
        suggestions: &[String],
    ) -> (Option<String>, bool) {
        if suggestions.is_empty() && self.error.is_none() {
            return (None, false);
        }
        let list = |ui: &mut Ui| {
            ui.set_max_width(field.width().max(260.0));
            ui.spacing_mut().item_spacing.y = 0.0;
            if let Some(error) = &self.error
                && suggestions.is_empty()
            {
                ui.colored_label(colors(ui).error, error.to_string());
            }
            let button = |word: &String| {
                Button::selectable(*word == self.text, word.as_str())
                    .right_text("")
                    .min_size([MIN_WIDTH, 24.0].into())
            };
            let mut clicked = None;
            for word in suggestions {
                if ui.add(button(word)).clicked() {
                    clicked = Some(word.clone());
                }
            }
            let missing = self.error.as_ref().and_then(CellEditError::missing_record);
            let is_valid = |new: &Address| {
                new_id_error(context.workspace.project(), new.collection(), new.id()).is_none()
            };
            if let Some(new) = missing.filter(is_valid)
                && labelled_button(
                    ui,
                    Icon::Plus,
                    &format!("Create {} in {}", new.id(), new.collection()),
                )
                .clicked()
            {
                context.edit(&format!("New {}", new.id()), None, |edit| edit.create(&new));
                self.has_created = true;
            }
            clicked
        };
        let area = Area::new(ui.scope_id().with("offered"))
            .order(Order::Foreground)
            .fixed_pos(field.left_bottom());
        let shown = area.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, list).inner);
        (
            shown.inner,
            ui.input(|input| input.pointer.latest_pos())
                .is_some_and(|pointer| shown.response.rect.contains(pointer)),
        )
    }
}

impl CellGrid {
    /// With no text that was `typed`, it starts from what the cell holds.
    pub(super) fn start_typing(
        &mut self,
        sheet: &dyn CellSource,
        cell: Cell,
        typed: Option<String>,
    ) {
        self.select(cell);
        self.typing = Some(Typing {
            cell,
            is_changed: typed.is_some(),
            has_begun: false,
            suggestions: suggestions_for(
                sheet.choices(cell[0]),
                typed.as_deref().unwrap_or_default(),
            ),
            text: typed.unwrap_or_else(|| sheet.displays(cell[1]).swap_remove(cell[0]).text),
            error: None,
            has_created: false,
        });
    }

    /// Draws the field over the cell at `rect`. `id` is that of the cells as a whole.
    pub(super) fn show_text_field(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        id: Id,
        rect: Rect,
    ) {
        let (Some(typing), field) = (&mut self.typing, field_id(id)) else {
            return;
        };
        let suggestions = typing.suggestions.clone();
        let has_lines = typing.text.contains('\n');
        let key = ui.input_mut(|input| {
            let (position, key) =
                input
                    .events
                    .iter()
                    .enumerate()
                    .find_map(|(position, event)| {
                        Some((position, NavigationKey::of(event, has_lines)?))
                    })?;
            self.backlog = input
                .events
                .split_off(position)
                .into_iter()
                .skip(1)
                .filter(is_of_keyboard)
                .collect();
            Some(key)
        });
        if !self.backlog.is_empty() {
            ui.request_repaint();
        }
        let mut step = match key {
            Some(NavigationKey::Arrow(step)) if !suggestions.is_empty() => {
                let next = suggestions
                    .iter()
                    .position(|word| *word == typing.text)
                    .map_or(0, |now| now.saturating_add_signed(step));
                typing.set(suggestions[next.min(suggestions.len() - 1)].clone());
                None
            }
            Some(NavigationKey::Arrow(step)) => Some([0, step]),
            Some(NavigationKey::Leave(step)) => Some(step),
            Some(NavigationKey::Cancel) | None => None,
        };
        if std::mem::take(&mut typing.has_created) {
            (typing.is_changed, typing.error, step) = (true, None, Some([0, 0]));
        }
        let is_cancelled = matches!(key, Some(NavigationKey::Cancel));

        if !std::mem::replace(&mut typing.has_begun, true) {
            context.finish_typing();
            let mut state = egui::text_edit::TextEditState::default();
            let end = CCursor::new(typing.text.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::two(
                if typing.is_changed {
                    end
                } else {
                    CCursor::new(0)
                },
                end,
            )));
            state.store(ui.ctx(), field);
            ui.memory_mut(|memory| memory.request_focus(field));
        }
        let rect = rect.with_max_x(rect.right().max(rect.left() + MIN_WIDTH));
        let edit = TextEdit::multiline(&mut typing.text)
            .id(field)
            .desired_rows(1)
            .desired_width(rect.width())
            .lock_focus(true);
        let edit = edit
            .margin(FIELD_MARGIN)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter));
        let response = ui
            .new_child(UiBuilder::new().max_rect(rect))
            .add(edit)
            .accessible_name("Text of the cell");
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(
                field,
                EventFilter {
                    escape: true,
                    ..OWN_KEYS
                },
            );
        });
        if response.changed() {
            (typing.is_changed, typing.error) = (true, None);
            typing.suggestions = suggestions_for(sheet.choices(typing.cell[0]), &typing.text);
        }
        typing.send_edit(context, sheet, field);

        let (mut chosen, is_on_list) =
            typing.show_suggestions(ui, context, response.rect, &suggestions);
        step = step.or(chosen.as_ref().map(|_| [0, 0]));
        // The start of a word stands for the first that is offered.
        chosen = chosen.or_else(|| {
            typing.suggestions.first().cloned().filter(|_| {
                step.is_some() && typing.error.is_some() && !typing.text.trim().is_empty()
            })
        });
        if let Some(word) = chosen {
            typing.set(word);
        }
        typing.send_edit(context, sheet, field);

        let cell = typing.cell;
        let is_left = !response.has_focus() && !is_on_list;
        let adds_row =
            cell[1] == sheet.size()[1] && !typing.text.trim().is_empty() && !is_cancelled;
        let (texts, mut extent) = (vec![(cell, typing.text.clone())], sheet.extent());
        if adds_row && (step.is_some() || is_left) {
            let result = self.try_write(context, sheet, "Set", texts, TextOrigin::Typed);
            extent[1] += usize::from(matches!(result, Ok(true)));
            if let Some(typing) = &mut self.typing {
                typing.error = result.err();
            }
        }
        let error = self
            .typing
            .as_ref()
            .and_then(|typing| typing.error.as_ref());
        match (error, step) {
            _ if is_cancelled => context.cancel_typing(field),
            (None, Some(step)) => self.select(stepped(cell, step, extent)),
            (Some(error), _) if is_left => {
                context.show_error(format!("Nothing is changed: {error}"));
            }
            _ if is_left => {}
            _ => return,
        }
        context.finish_typing();
        self.typing = None;
        if is_cancelled || !is_left {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        ui.request_repaint();
    }
}
