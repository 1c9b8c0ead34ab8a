//! The keys of the commands, and when they apply.

use egui::{Context, Event, ImeEvent, Key, KeyboardShortcut, Modifiers, Ui};
use playbench_authoring::UndoDirection;

use crate::context::{Command, EditorContext, Exit};

const fn alone(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn control_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// A shortcut with Shift comes before the same without, which would match it too.
/// The menus show the first that a command has.
const SHORTCUTS: [(KeyboardShortcut, Command); 24] = [
    (control_shift(Key::F), Command::FindInProject),
    (control(Key::F), Command::Find),
    (control(Key::H), Command::Find),
    (control(Key::G), Command::Graph),
    (control(Key::W), Command::CloseTab),
    (alone(Key::F1), Command::Manual),
    (control(Key::N), Command::New),
    (control(Key::S), Command::Save),
    (control(Key::O), Command::Leave(Exit::Welcome)),
    (control(Key::Q), Command::Leave(Exit::Quit)),
    (
        control_shift(Key::Z),
        Command::UndoOrRedo(UndoDirection::Redo),
    ),
    (control(Key::Y), Command::UndoOrRedo(UndoDirection::Redo)),
    (control(Key::Z), Command::UndoOrRedo(UndoDirection::Undo)),
    (control(Key::C), Command::Copy),
    (control(Key::V), Command::Paste),
    (control(Key::D), Command::Duplicate),
    (alone(Key::F2), Command::Rename),
    (alone(Key::Delete), Command::Delete),
    (control_shift(Key::P), Command::Commands),
    (control(Key::P), Command::GoTo),
    (control(Key::U), Command::Source),
    (control(Key::T), Command::Table),
    (alone(Key::F5), Command::Play),
    (alone(Key::F6), Command::Balance),
];

impl Command {
    fn shortcut(self) -> Option<KeyboardShortcut> {
        SHORTCUTS
            .into_iter()
            .find_map(|(shortcut, own)| (own == self).then_some(shortcut))
    }

    pub(crate) fn keys(self, ctx: &Context) -> String {
        self.shortcut()
            .map(|shortcut| ctx.format_shortcut(&shortcut))
            .unwrap_or_default()
    }

    /// For a dialog, under which no other shortcut applies.
    pub(crate) fn is_pressed(self, ui: &Ui) -> bool {
        self.shortcut()
            .is_some_and(|shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut)))
    }
}

/// Reads the keyboard for commands.
#[derive(Default)]
pub(crate) struct Shortcuts {
    /// Whether an input method, such as Korean's, is in the middle of a character.
    is_composing: bool,
}

impl Shortcuts {
    /// The command whose keys were pressed. The keys are then no longer there for any widget.
    pub(crate) fn read(&mut self, ui: &Ui, context: &EditorContext) -> Option<Command> {
        let is_typing = ui.ctx().text_edit_focused();
        for event in ui.input(|input| input.events.clone()) {
            if let Event::Ime(event) = event {
                self.is_composing =
                    matches!(event, ImeEvent::Preedit { text, .. } if !text.is_empty());
            }
        }
        self.is_composing &= is_typing;
        let focused = ui.memory(|memory| memory.focused());
        let is_active = |command: Command| match command {
            // The system turns these keys into events of their own, which go to whatever has the keyboard.
            Command::Copy | Command::Paste => false,
            _ if self.is_composing => false,
            Command::Save
            | Command::Play
            | Command::Balance
            | Command::Find
            | Command::FindInProject
            | Command::CloseTab
            | Command::Manual
            | Command::GoTo
            | Command::Commands => true,
            // Typing into content is in the project's history. Any other field has its own.
            Command::UndoOrRedo(_) => !is_typing || focused == context.content_field,
            // Where something has the keyboard, such as a selection in the painter, the key is meant for that.
            Command::Delete => focused.is_none(),
            // Over several rows of a table, the keys fill down.
            Command::Duplicate
                if focused.is_some() && focused == context.cells && context.selects_rows =>
            {
                false
            }
            Command::Rename if focused.is_some() && focused == context.cells => false,
            Command::Rename => !is_typing || focused == context.content_field,
            _ => !is_typing,
        };
        let active = SHORTCUTS
            .into_iter()
            .filter(|&(_, command)| is_active(command));
        active
            .filter(|(shortcut, _)| ui.input_mut(|input| input.consume_shortcut(shortcut)))
            .map(|(_, command)| command)
            .next()
    }
}
