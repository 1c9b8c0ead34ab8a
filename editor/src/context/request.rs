//! What views ask of the window around them: to open something, to run a command or to show a dialog.

use egui::{ThemePreference, Ui};
use playbench_authoring::UndoDirection;
use playbench_core::save::SaveError;
use playbench_core::{Address, ProjectPath};
use playbench_player::window::TryRequest;
use playbench_sim::Recording;

use super::EditorContext;
use crate::tab::Tab;

pub(crate) const DEFAULT_DIALOG_WIDTH: f32 = 420.0;

/// What a view asks of the window around it.
pub(crate) enum Request {
    /// Open the record, and bring this value in it into view.
    Show(Address),
    /// Bring this value into view in the tab that is open, if that has it, and else as [`Self::Show`] does.
    Reveal(Address),
    /// Open the file's text, at this offset if there is one.
    ShowSource(ProjectPath, Option<usize>),
    Open(Tab),
    /// Open a tab that the next one is not to take the place of.
    Pin(Tab),
    Close(Tab),
    /// Carry out a command on something other than what is open.
    Run(Command, CommandTarget),
    /// Start the game as the request says, and give that the keyboard.
    Play(TryRequest),
    /// Show a recording in the game.
    Watch(Box<Recording>),
    /// Open this page of a game's Balance tab.
    Balance(String, BalanceRequest),
    /// A record has gone from the first address to the second.
    Renamed(Address, Address),
    RenamedCollection(String, String),
    OpenDialog(Box<dyn Dialog>),
    /// Say why a save has failed.
    ReportFailedSave(SaveError),
    /// Say what was done about a save that was interrupted.
    ReportInterruptedSave(String),
    /// Leave the project, with no more questions.
    Leave(Exit),
}

/// What the Balance tab is opened for.
pub(crate) enum BalanceRequest {
    Recordings,
    People,
    /// To measure this record, or else its collection, if the game measures either.
    Figures(Address),
    /// To sweep this number.
    Sweep(Address),
    /// To tune for the targets of this subject.
    Tune(Address),
}

/// What a menu, a shortcut or the command palette can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    NewCollection,
    Save,
    Import,
    Export,
    Share,
    SetUpGit,
    Leave(Exit),
    UndoOrRedo(UndoDirection),
    Copy,
    Paste,
    Find,
    FindInProject,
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
    Graph,
    Changes,
    Translations,
    CloseTab,
    CloseOtherTabs,
    Manual,
    Keys,
    ResetLayout,
    Theme(ThemePreference),
}

/// Where the editor goes when a project is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Welcome,
    Quit,
}

/// What a command applies to.
#[derive(Clone, Default)]
pub(crate) struct CommandTarget {
    pub(crate) collection: Option<String>,
    pub(crate) record: Option<Address>,
}

impl From<Address> for CommandTarget {
    fn from(record: Address) -> Self {
        Self {
            collection: Some(record.collection().to_owned()),
            record: Some(record),
        }
    }
}

/// A modal dialog. The window shows one at a time.
pub trait Dialog {
    /// Returns something once it is answered, having done what the answer calls for.
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()>;

    /// Whether a click beside it closes it.
    fn closes_on_click_outside(&self) -> bool {
        false
    }

    /// In points. A narrow window gives it less.
    fn width(&self) -> f32 {
        DEFAULT_DIALOG_WIDTH
    }
}
