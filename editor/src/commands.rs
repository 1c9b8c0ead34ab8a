//! The editor's commands: their names, their keys and their menus.

use egui::{
    Button, Context, Event, ImeEvent, Key, KeyboardShortcut, MenuBar, Modifiers, ThemePreference,
    Ui,
};
use playbench_core::Address;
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
    NewCollection,
    Save,
    Import,
    Export,
    Leave(Exit),
    Travel(Direction),
    Copy,
    Paste,
    Duplicate,
    Rename,
    Delete,
    GoTo,
    Commands,
    Play,
    Balance,
    Source,
    UsedBy,
    Table,
    Type,
    Translations,
    ResetLayout,
    Theme(ThemePreference),
}

/// What a command applies to.
#[derive(Clone, Default)]
pub(crate) struct Subject {
    pub(crate) collection: Option<String>,
    pub(crate) record: Option<Address>,
}

impl From<Address> for Subject {
    fn from(record: Address) -> Self {
        Self {
            collection: Some(record.collection().to_owned()),
            record: Some(record),
        }
    }
}

/// Each menu, with its commands in groups.
const MENUS: [(&str, &[&[Command]]); 3] = {
    use Command::*;
    [
        (
            "File",
            &[
                &[New, NewCollection, Save],
                &[Import, Export],
                &[Leave(Exit::Welcome), Leave(Exit::Quit)],
            ],
        ),
        (
            "Edit",
            &[
                &[Travel(Direction::Undo), Travel(Direction::Redo)],
                &[Copy, Paste],
                &[Duplicate, Rename, Delete],
            ],
        ),
        (
            "View",
            &[
                &[GoTo, Commands],
                &[Play, Balance],
                &[Source, UsedBy, Table, Type, Translations],
                &[
                    ResetLayout,
                    Theme(ThemePreference::Dark),
                    Theme(ThemePreference::Light),
                    Theme(ThemePreference::System),
                ],
            ],
        ),
    ]
};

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
const SHORTCUTS: [(KeyboardShortcut, Command); 18] = [
    (control(Key::N), Command::New),
    (control(Key::S), Command::Save),
    (control(Key::O), Command::Leave(Exit::Welcome)),
    (control(Key::Q), Command::Leave(Exit::Quit)),
    (control_shift(Key::Z), Command::Travel(Direction::Redo)),
    (control(Key::Y), Command::Travel(Direction::Redo)),
    (control(Key::Z), Command::Travel(Direction::Undo)),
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
    /// Those that can be run by name. Copying and pasting need the keyboard where it was.
    pub(crate) fn listed() -> impl Iterator<Item = Self> {
        let all = MENUS.into_iter().flat_map(|(_, groups)| groups.concat());
        all.filter(|command| !matches!(command, Self::Copy | Self::Paste | Self::Commands))
    }

    pub(crate) fn name(self, desk: &Desk) -> String {
        let name = match self {
            Self::New => "New…",
            Self::NewCollection => "New collection…",
            Self::Save => "Save",
            Self::Import => "Import…",
            Self::Export => "Export…",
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
            Self::Rename => "Rename…",
            Self::Delete => "Delete…",
            Self::GoTo => "Go to anything…",
            Self::Commands => "Commands…",
            Self::Play => "Play this",
            Self::Balance => "Show balance",
            Self::Source => "Show source",
            Self::UsedBy => "Show uses",
            Self::Table => "Show table",
            Self::Type => "Edit type",
            Self::Translations => "Show translations",
            Self::ResetLayout => "Reset layout",
            Self::Theme(ThemePreference::Dark) => "Dark theme",
            Self::Theme(ThemePreference::Light) => "Light theme",
            Self::Theme(ThemePreference::System) => "Theme of the system",
        };
        name.to_owned()
    }

    pub(crate) fn keys(self, context: &Context) -> String {
        SHORTCUTS
            .iter()
            .find(|(_, own)| *own == self)
            .map(|(shortcut, _)| context.format_shortcut(shortcut))
            .unwrap_or_default()
    }

    pub(crate) fn is_possible(self, desk: &Desk, subject: &Subject) -> bool {
        let project = desk.workspace.project();
        let collection = subject
            .collection
            .as_ref()
            .and_then(|name| project.collection(name).ok());
        match self {
            Self::Save => !desk.unsaved.is_empty(),
            Self::Travel(direction) => desk.workspace.next_step(direction).is_some(),
            Self::Duplicate | Self::Rename | Self::Delete | Self::Source | Self::UsedBy => {
                subject.record.is_some()
            }
            Self::Import | Self::Export | Self::Table => collection.is_some(),
            Self::Type => collection.is_some_and(|collection| collection.game.is_none()),
            Self::Play | Self::Balance => project.games().next().is_some(),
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
        let focused = ui.memory(|memory| memory.focused());
        let is_heard = |command: Command| match command {
            // The system turns these keys into events of their own, which go to whatever has the keyboard.
            Command::Copy | Command::Paste => false,
            _ if self.is_composing => false,
            Command::Save
            | Command::Play
            | Command::Balance
            | Command::GoTo
            | Command::Commands => true,
            // Typing into content is in the project's history. Any other field has its own.
            Command::Travel(_) => !is_typing || focused == desk.content_field,
            // Where something has the keyboard, such as a selection in the painter, the key is meant for that.
            Command::Delete => focused.is_none(),
            Command::Rename if focused.is_some() && focused == desk.cells => false,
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

/// Draws groups of commands as the entries of a menu, and returns the one that was chosen.
pub(crate) fn menu(
    ui: &mut Ui,
    desk: &Desk,
    subject: &Subject,
    groups: &[&[Command]],
) -> Option<Command> {
    let mut chosen = None;
    for (index, group) in groups.iter().enumerate() {
        (index > 0).then(|| ui.separator());
        for &command in *group {
            let is_on = command == Command::Theme(ui.options(|options| options.theme_preference));
            let button = Button::new(command.name(desk))
                .shortcut_text(command.keys(ui.ctx()))
                .selected(is_on);
            let is_clicked = ui
                .add_enabled(command.is_possible(desk, subject), button)
                .accessible_name(command.name(desk))
                .clicked();
            chosen = chosen.or(is_clicked.then_some(command));
        }
    }
    chosen
}

/// Draws the menu bar, and returns the command that was chosen.
pub(crate) fn menu_bar(ui: &mut Ui, desk: &Desk, subject: &Subject) -> Option<Command> {
    let mut chosen = None;
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        for (name, groups) in MENUS {
            ui.menu_button(name, |ui| {
                chosen = menu(ui, desk, subject, groups);
                if name == "View" {
                    ui.separator();
                    egui::gui_zoom::zoom_menu_buttons(ui);
                }
            });
        }
    });
    chosen
}
