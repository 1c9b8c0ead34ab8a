//! Gives a game the keyboard, while it has the focus.

use egui::{Event, EventFilter, Key, Rect, Role, Sense, Ui, WidgetInfo};

/// What the keyboard gives a game in one frame. It gives nothing unless the game has it.
#[derive(Default)]
pub(crate) struct Keyboard {
    pub(crate) is_games: bool,
    pub(crate) pressed: Vec<Key>,
    pub(crate) held: Vec<Key>,
    pub(super) typed: String,
}

impl Keyboard {
    /// Returns the keys that the game gets in this frame, and whether it has the keyboard.
    /// Tab leaves the game, unless it `keeps_tab`.
    pub(super) fn read(
        ui: &Ui,
        rect: Rect,
        wants_focus: bool,
        keeps_tab: bool,
    ) -> (Keyboard, bool) {
        let response = ui.interact(rect, ui.scope_id().with("game"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game"));
        let is_clicked_into = ui.rect_contains_pointer(rect)
            && ui.input(|input| input.pointer.any_pressed() || input.pointer.any_released());
        let had_focus = response.has_focus();
        if wants_focus || is_clicked_into {
            response.request_focus();
        }
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(
                response.id,
                EventFilter {
                    horizontal_arrows: true,
                    vertical_arrows: true,
                    escape: true,
                    tab: keeps_tab,
                },
            )
        });
        let typed = |event: &Event| match event {
            Event::Text(text) | Event::Paste(text) | Event::Ime(egui::ImeEvent::Commit(text))
                if had_focus =>
            {
                Some(text.clone())
            }
            _ => None,
        };
        let pressed = |event: &Event| match event {
            Event::Paste(_) if had_focus => Some(Key::Paste),
            Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } if had_focus && !(modifiers.command || modifiers.ctrl || modifiers.alt) => Some(*key),
            _ => None,
        };
        (
            ui.input(|input| Keyboard {
                is_games: had_focus,
                pressed: input.events.iter().filter_map(pressed).collect(),
                held: input
                    .keys_down
                    .iter()
                    .copied()
                    .filter(|_| had_focus && !input.modifiers.command)
                    .collect(),
                typed: input.events.iter().filter_map(typed).collect(),
            }),
            ui.memory(|memory| memory.has_focus(response.id)),
        )
    }
}
