//! The field in which a formula is typed, with the names that may come next under it.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Button, EventFilter, Key, Modifiers, RichText, Sense, TextEdit, TextStyle, Ui};
use playbench_core::Project;
use playbench_formulas::{Completion, completions, with_known_names};

use crate::cache::Cache;
use crate::dialogs::row;
use crate::widgets::{FIELD_MARGIN, hint};

/// How many names are offered at a time.
const MAX_OFFERED: usize = 12;
/// They have this much room however many they are, so that nothing under them moves.
const OFFERED_HEIGHT: f32 = 50.0;

#[derive(Default)]
pub(super) struct FormulaField {
    pub(super) text: String,
    /// For the text and the byte of its cursor.
    offered: Cache<(Range<usize>, Vec<Completion>), (String, usize)>,
}

impl FormulaField {
    pub(super) fn new(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// A click on a name puts it in, and so does Tab once its start is typed.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        collection: &str,
        [label, example]: [&str; 2],
    ) {
        let id = ui.scope_id().with(label);
        let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
        let typed_to = state
            .cursor
            .char_range()
            .map_or(usize::MAX, |range| range.primary.index.into());
        let cursor = self
            .text
            .char_indices()
            .nth(typed_to)
            .map_or(self.text.len(), |(byte, _)| byte);
        let text = &self.text;
        let (word, names) = self
            .offered
            .get((text.clone(), cursor), || {
                completions(project, collection, text, cursor)
            })
            .clone();
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let completed = names
            .first()
            .filter(|_| !word.is_empty() && names.iter().all(|own| own.name != text[word.clone()]));
        let mut chosen = completed.filter(|_| {
            has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab))
        });
        if ui.memory(|memory| memory.focused().is_none()) && !ui.is_sizing_pass() {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .font(TextStyle::Monospace)
            .hint_text(hint(example));
        let field = field
            .desired_width(f32::INFINITY)
            .margin(FIELD_MARGIN)
            .return_key(None);
        if row(ui, label, |ui| ui.add(field))
            .accessible_name(label)
            .changed()
        {
            self.text = with_known_names(project, collection, &self.text);
            // The names are those for the text as it was.
            ui.request_repaint();
            chosen = None;
        }
        let filter = EventFilter {
            tab: completed.is_some(),
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: false,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
        row(ui, "", |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.set_min_height(OFFERED_HEIGHT);
                ui.spacing_mut().item_spacing = [4.0, 2.0].into();
                for own in names.iter().take(MAX_OFFERED) {
                    let button = Button::new(RichText::new(&own.name).monospace())
                        .small()
                        .sense(Sense::CLICK);
                    let button = ui
                        .add(button.selected(Some(own) == completed))
                        .accessible_name(format!("Insert {}", own.name));
                    if button.on_hover_text(&own.detail).clicked() {
                        chosen = Some(own);
                    }
                }
            });
        });
        if let Some(chosen) = chosen.filter(|_| self.text.get(word.clone()).is_some()) {
            self.text.replace_range(word.clone(), &chosen.name);
            let end = self.text[..word.start + chosen.name.len()].chars().count();
            state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(end))));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
            ui.request_repaint();
        }
    }
}
