//! The editor's commands: their names, and when each is possible.

mod menus;
mod shortcuts;
mod toolbar;

use egui::ThemePreference;
pub(crate) use menus::{menu, menu_bar};
use playbench_core::project::Collection;
pub(crate) use shortcuts::Shortcuts;

use crate::context::{Command, CommandTarget, EditorContext, Exit, game_names};
use crate::new_ids::lone_record;

impl Command {
    pub(crate) fn name(self, context: &EditorContext) -> String {
        let name = match self {
            Self::New => "New…",
            Self::NewCollection => "New collection…",
            Self::Save => "Save",
            Self::Import => "Import…",
            Self::Export => "Export…",
            Self::Share => "Share on the web…",
            Self::SetUpGit => "Set up merging in Git",
            Self::Leave(Exit::Welcome) => "Open another project…",
            Self::Leave(Exit::Quit) => "Quit",
            Self::UndoOrRedo(direction) => {
                return format!(
                    "{direction:?} {}",
                    context.workspace.next_step(direction).unwrap_or_default()
                )
                .trim_end()
                .to_owned();
            }
            Self::Copy => "Copy",
            Self::Paste => "Paste",
            Self::Find => "Find and replace here",
            Self::FindInProject => "Find and replace in the project",
            Self::Graph => "Show graph",
            Self::Changes => "Show changes",
            Self::CloseTab => "Close tab",
            Self::CloseOtherTabs => "Close other tabs",
            Self::Manual => "Manual",
            Self::Keys => "Keys",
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
            Self::Type => "Edit fields and rules",
            Self::Translations => "Show translations",
            Self::ResetLayout => "Reset layout",
            Self::Theme(ThemePreference::Dark) => "Dark theme",
            Self::Theme(ThemePreference::Light) => "Light theme",
            Self::Theme(ThemePreference::System) => "Theme of the system",
        };
        name.to_owned()
    }

    pub(crate) fn is_possible(self, context: &EditorContext, target: &CommandTarget) -> bool {
        let project = context.workspace.project();
        let collection = target
            .collection
            .as_ref()
            .and_then(|name| project.collection(name).ok());
        match self {
            Self::Save => !context.unsaved.is_empty(),
            Self::UndoOrRedo(direction) => context.workspace.next_step(direction).is_some(),
            Self::Duplicate | Self::Rename => (target.record.as_ref())
                .is_some_and(|record| lone_record(project, record.collection()).is_none()),
            Self::Delete | Self::Source | Self::UsedBy => target.record.is_some(),
            Self::Export | Self::Table | Self::Type => collection.is_some(),
            Self::Graph => collection.is_some_and(Collection::refers_to_itself),
            Self::Share => project.games().next().is_some(),
            Self::Play | Self::Balance => game_names(project).next().is_some(),
            _ => true,
        }
    }
}
