//! Gives a game the keyboard, while it has the focus.

use egui::{Event, EventFilter, ImeEvent, Key, Rect, Role, Sense, Ui, WidgetInfo};
use playbench_sim::Direction;

/// The keys that press a screen's main button.
pub const CONFIRM: [Key; 2] = [Key::Enter, Key::Space];

/// A direction's arrow key, and its key among W, A, S and D.
pub fn keys_of(direction: Direction) -> [Key; 2] {
    match direction {
        Direction::Left => [Key::ArrowLeft, Key::A],
        Direction::Up => [Key::ArrowUp, Key::W],
        Direction::Right => [Key::ArrowRight, Key::D],
        Direction::Down => [Key::ArrowDown, Key::S],
    }
}

/// The inverse of [`keys_of`].
pub fn direction_of_key(key: Key) -> Option<Direction> {
    Direction::ALL
        .into_iter()
        .find(|direction| keys_of(*direction).contains(&key))
}

/// What a key or an input method does to the text of a field.
pub enum TextInput {
    /// Text that is typed.
    Add(String),
    /// Backspace.
    Erase,
    /// Text that takes the place of all of it.
    Replace(String),
    /// What an input method has put together so far. It is added once it is whole.
    Compose(String),
}

impl TextInput {
    fn of(event: &Event) -> Option<Self> {
        Some(match event {
            Event::Text(text) | Event::Ime(ImeEvent::Commit(text)) => Self::Add(text.clone()),
            Event::Ime(ImeEvent::Preedit { text, .. }) => Self::Compose(text.clone()),
            Event::Paste(text) => Self::Replace(text.clone()),
            event => match plain_press(event)? {
                Key::Backspace => Self::Erase,
                Key::Delete => Self::Replace(String::new()),
                _ => return None,
            },
        })
    }
}

/// The key that an event presses, unless it is part of a shortcut.
fn plain_press(event: &Event) -> Option<Key> {
    match event {
        Event::Key {
            key,
            pressed: true,
            modifiers,
            ..
        } if !(modifiers.command || modifiers.ctrl || modifiers.alt) => Some(*key),
        _ => None,
    }
}

/// What the keyboard gives a game in one frame. It gives nothing unless the game has it.
#[derive(Default)]
pub struct Keyboard {
    /// Whether the game has the keyboard.
    pub has_focus: bool,
    /// The keys that were pressed in this frame.
    pub pressed: Vec<Key>,
    /// The keys that are down.
    pub held: Vec<Key>,
    /// The positions in [`super::Screens::touch_buttons`] of those that a finger is on, or has tapped in this frame.
    pub touched: Vec<usize>,
    /// Whether the player uses a touch screen: they have touched it since the last key, or it is a phone's.
    pub uses_touch: bool,
    /// Whether a key was pressed in this frame, or the game was clicked or tapped.
    pub has_any_press: bool,
    /// In the order in which they were made.
    pub(super) edits: Vec<TextInput>,
}

impl Keyboard {
    /// Returns the keys that the game gets in this frame, and whether it has the keyboard.
    /// Tab leaves the game, unless it `keeps_tab`.
    pub(crate) fn read(ui: &Ui, rect: Rect, wants_focus: bool, keeps_tab: bool) -> (Self, bool) {
        let response = ui.interact(rect, ui.scope_id().with("game"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game"));
        let is_clicked_into = ui.rect_contains_pointer(rect)
            && ui.input(|input| input.pointer.any_pressed() || input.pointer.any_released());
        let had_focus = response.has_focus();
        if wants_focus || is_clicked_into {
            response.request_focus();
        }
        let filter = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: true,
            tab: keeps_tab,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        // Escape closes a menu that is open over the game, and does no more.
        let is_under_menu = ui.ctx().any_popup_open();
        let is_for_game = |key: &Key| !(is_under_menu && *key == Key::Escape);
        let read = |input: &egui::InputState| Self {
            has_focus: true,
            pressed: input
                .events
                .iter()
                .filter_map(plain_press)
                .filter(is_for_game)
                .collect(),
            held: input
                .keys_down
                .iter()
                .copied()
                .filter(|_| !input.modifiers.command)
                .collect(),
            edits: input.events.iter().filter_map(TextInput::of).collect(),
            ..Self::default()
        };
        let mut keys = if had_focus {
            ui.input(read)
        } else {
            Self::default()
        };
        keys.has_any_press = !keys.pressed.is_empty()
            || ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.any_pressed());
        (keys, ui.memory(|memory| memory.has_focus(response.id)))
    }
}
