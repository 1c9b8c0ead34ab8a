//! The editor's commands: their names, and when each is possible.

mod menus;
mod shortcuts;

use egui::ThemePreference;
pub(crate) use menus::{menu, menu_bar};
use playbench_core::Address;
use playbench_core::tooling::Direction;
pub(crate) use shortcuts::Shortcuts;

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

impl Command {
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
