//! The editor's commands: their names, their keys and their menus.

use egui::{
    Button, Event, ImeEvent, Key, KeyboardShortcut, MenuBar, Modifiers, ThemePreference, Ui,
};
use playbench_core::tooling::Direction;

use crate::desk::Desk;

/// Where the editor goes when a project is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Welcome,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    Save,
    Leave(Exit),
    Travel(Direction),
    Copy,
    Paste,
    Duplicate,
    Delete,
    Source,
    Play,
    ResetLayout,
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

/// A shortcut with Shift comes before the same without, which would match it too.
/// The menus show the first that a command has.
const SHORTCUTS: [(KeyboardShortcut, Command); 13] = [
    (control(Key::N), Command::New),
    (control(Key::S), Command::Save),
    (control(Key::O), Command::Leave(Exit::Welcome)),
    (control(Key::Q), Command::Leave(Exit::Quit)),
    (
        KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
        Command::Travel(Direction::Redo),
    ),
    (control(Key::Y), Command::Travel(Direction::Redo)),
    (control(Key::Z), Command::Travel(Direction::Undo)),
    (control(Key::C), Command::Copy),
    (control(Key::V), Command::Paste),
    (control(Key::D), Command::Duplicate),
    (
        KeyboardShortcut::new(Modifiers::NONE, Key::Delete),
        Command::Delete,
    ),
    (control(Key::U), Command::Source),
    (
        KeyboardShortcut::new(Modifiers::NONE, Key::F5),
        Command::Play,
    ),
];

impl Command {
    fn name(self, desk: &Desk) -> String {
        let name = match self {
            Self::New => "New…",
            Self::Save => "Save",
            Self::Leave(Exit::Welcome) => "Open another project…",
            Self::Leave(Exit::Quit) => "Quit",
            Self::Travel(direction) => {
                return format!(
                    "{direction:?} {}",
                    desk.workspace.next_step(direction).unwrap_or_default()
                )
                .trim_end()
                .to_owned();
            }
            Self::Copy => "Copy",
            Self::Paste => "Paste",
            Self::Duplicate => "Duplicate…",
            Self::Delete => "Delete…",
            Self::Source => "Show source",
            Self::Play => "Play this",
            Self::ResetLayout => "Reset layout",
        };
        name.to_owned()
    }

    fn is_possible(self, desk: &Desk, has_record: bool) -> bool {
        match self {
            Self::Save => !desk.unsaved.is_empty(),
            Self::Travel(direction) => desk.workspace.next_step(direction).is_some(),
            Self::Duplicate | Self::Delete | Self::Source => has_record,
            _ => true,
        }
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
    pub(crate) fn read(&mut self, ui: &Ui, desk: &Desk) -> Option<Command> {
        let is_typing = ui.ctx().text_edit_focused();
        for event in ui.input(|input| input.events.clone()) {
            if let Event::Ime(event) = event {
                self.is_composing =
                    matches!(event, ImeEvent::Preedit { text, .. } if !text.is_empty());
            }
        }
        self.is_composing &= is_typing;
        let is_typing_content = desk
            .content_field
            .is_some_and(|field| ui.memory(|memory| memory.has_focus(field)));
        let is_heard = |command: Command| match command {
            // The system turns these keys into events of their own, which go to whatever has the keyboard.
            Command::Copy | Command::Paste => false,
            _ if self.is_composing => false,
            Command::Save | Command::Play => true,
            // Typing into content is in the project's history. Any other field has its own.
            Command::Travel(_) => !is_typing || is_typing_content,
            // Where something has the keyboard, such as a selection in the painter, the key is meant for that.
            Command::Delete => ui.memory(|memory| memory.focused().is_none()),
            _ => !is_typing,
        };
        let heard = SHORTCUTS
            .into_iter()
            .filter(|&(_, command)| is_heard(command));
        heard
            .filter(|(shortcut, _)| ui.input_mut(|input| input.consume_shortcut(shortcut)))
            .map(|(_, command)| command)
            .next()
    }
}

/// Draws the menu bar, and returns the command that was chosen.
pub(crate) fn menu_bar(ui: &mut Ui, desk: &Desk, has_record: bool) -> Option<Command> {
    use Command::*;
    let mut chosen = None;
    let mut entries = |ui: &mut Ui, groups: &[&[Command]]| {
        for (index, group) in groups.iter().enumerate() {
            (index > 0).then(|| ui.separator());
            for &command in *group {
                let keys = SHORTCUTS
                    .iter()
                    .find(|(_, own)| *own == command)
                    .map(|(shortcut, _)| ui.ctx().format_shortcut(shortcut));
                let button =
                    Button::new(command.name(desk)).shortcut_text(keys.unwrap_or_default());
                if ui
                    .add_enabled(command.is_possible(desk, has_record), button)
                    .accessible_name(command.name(desk))
                    .clicked()
                {
                    chosen = Some(command);
                }
            }
        }
    };
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.menu_button("File", |ui| {
            entries(
                ui,
                &[&[New, Save], &[Leave(Exit::Welcome), Leave(Exit::Quit)]],
            )
        });
        ui.menu_button("Edit", |ui| {
            entries(
                ui,
                &[
                    &[Travel(Direction::Undo), Travel(Direction::Redo)],
                    &[Copy, Paste],
                    &[Duplicate, Delete],
                ],
            )
        });
        ui.menu_button("View", |ui| {
            entries(ui, &[&[Play, Source], &[ResetLayout], &[]]);
            for (theme, name) in [
                (ThemePreference::Dark, "Dark theme"),
                (ThemePreference::Light, "Light theme"),
                (ThemePreference::System, "Theme of the system"),
            ] {
                if ui
                    .radio(
                        ui.options(|options| options.theme_preference) == theme,
                        name,
                    )
                    .clicked()
                {
                    ui.set_theme(theme);
                }
            }
            ui.separator();
            egui::gui_zoom::zoom_menu_buttons(ui);
        });
    });
    chosen
}
