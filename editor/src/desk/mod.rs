//! What every view works on: the project, its findings, and a way to ask for things.

mod scribe;

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use egui::{Context, Id};
use playbench_core::tooling::{EditError, Transaction, UnsavedWork, Watcher, Workspace};
use playbench_core::{Address, Finding, Project, ProjectPath, SaveError, Watching, counted};
use playbench_games::{Memo, Recording};
use playbench_player::window::{Audition, Trial};
use scribe::Scribe;
pub(crate) use scribe::Unwritten;

use crate::balance::Errand;
use crate::commands::{Command, Exit, Subject};
use crate::dialogs::{CutOffSave, Dialog, NotSaved, Recovery};
use crate::dock::Tab;
use crate::job::Job;
use crate::journal::{self, Claim, Journal};

/// What a view asks of the window around it.
pub(crate) enum Request {
    /// Open the record, and bring this value in it into view.
    Show(Address),
    /// Open the file's text, at this offset if there is one.
    ShowSource(ProjectPath, Option<usize>),
    Open(Tab),
    /// Open a tab that the next one is not to take the place of.
    Keep(Tab),
    Close(Tab),
    /// Carry out a command on something other than what is open.
    Run(Command, Subject),
    /// Set a situation up in the game, and give that the keyboard.
    Play(Trial),
    /// Show a recording in the game.
    Watch(Box<Recording>),
    /// Open this page of a game's Balance tab.
    Balance(String, Errand),
    /// A record has gone from the first address to the second.
    Renamed(Address, Address),
    RenamedCollection(String, String),
    Ask(Box<dyn Dialog>),
    /// Leave the project, with no more questions.
    Leave(Exit),
}

/// Values to set, and with none to take away.
pub(crate) type Edits = Vec<(Address, Option<serde_json::Value>)>;

/// What the status line says.
#[derive(Default)]
pub(crate) struct Status {
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

pub(crate) struct Desk {
    pub(crate) workspace: Workspace,
    /// The load findings of this very version, with the latest play findings.
    pub(crate) findings: Vec<Finding>,
    /// The files with unsaved edits.
    pub(crate) unsaved: Vec<ProjectPath>,
    /// Counts the changes to any of the above, so that views know when to work things out again.
    pub(crate) version: u64,
    pub(crate) status: Status,
    pub(crate) requests: Vec<Request>,
    /// The text field that is writing into content, if one has the keyboard.
    pub(crate) content_field: Option<Id>,
    /// The state of the game in the play panel once it has ended, as headless play prints it.
    pub(crate) game_state: Option<serde_json::Value>,
    /// The cells of the table that was last drawn.
    pub(crate) cells: Option<Id>,
    pub(crate) audition: Audition,
    /// Whether the view that is being drawn is the one that commands apply to.
    pub(crate) is_in_front: bool,
    scribe: Scribe,
    journal: Option<Journal>,
    /// The positions of each record's findings.
    findings_by_record: HashMap<Address, Vec<usize>>,
    play_findings: Vec<Finding>,
    memo: Memo,
    checking: Option<Job<Vec<Finding>>>,
    /// The version that the latest check was started on.
    checked: Option<Project>,
    changes_on_disk: Receiver<Vec<ProjectPath>>,
    _watcher: Watcher,
}

impl Desk {
    /// `journals` is where the unsaved work on this project is kept.
    pub(crate) fn new(context: &Context, workspace: Workspace, journals: Option<&Path>) -> Self {
        let (sender, changes_on_disk) = mpsc::channel();
        let journal = journals.map(|folder| Journal::start(context, folder));
        let context = context.clone();
        let watcher = Watcher::start(workspace.project(), Watching::Events, move |_, changed| {
            sender
                .send(changed.to_vec())
                .into_iter()
                .for_each(|()| context.request_repaint());
        });
        let mut desk = Self {
            workspace,
            findings: Vec::new(),
            unsaved: Vec::new(),
            version: 0,
            status: Status::default(),
            requests: Vec::new(),
            content_field: None,
            game_state: None,
            cells: None,
            audition: Audition::default(),
            is_in_front: false,
            scribe: Scribe::default(),
            journal,
            findings_by_record: HashMap::new(),
            play_findings: Vec::new(),
            memo: Memo::default(),
            checking: None,
            checked: None,
            changes_on_disk,
            _watcher: watcher,
        };
        desk.take_stock();
        desk.report_recovery();
        journals
            .into_iter()
            .flat_map(journal::orphans)
            .for_each(|orphan| Recovery::offer(&mut desk, orphan));
        desk
    }

    pub(crate) fn project(&self) -> Project {
        self.workspace.project().clone()
    }

    /// Takes in what other threads have found. One check runs at a time, on the newest version.
    pub(crate) fn catch_up(&mut self, context: &Context) {
        let hints: Vec<ProjectPath> = self.changes_on_disk.try_iter().flatten().collect();
        self.keep_writing();
        if let Some(failure) = self
            .journal
            .as_ref()
            .and_then(|journal| journal.failures.try_recv().ok())
        {
            self.complain(failure);
        }
        if !hints.is_empty() {
            match &self.with_workspace(|workspace| workspace.refresh(&hints))[..] {
                [] => {}
                [only] => self.say(format!("{only} changed on disk")),
                changed => self.say(format!(
                    "{} changed on disk",
                    counted(changed.len(), "file")
                )),
            }
        }
        if let Some(findings) = Job::finish(&mut self.checking) {
            self.play_findings = findings;
            self.take_stock();
        }
        let project = self.project();
        if self.checking.is_none()
            && self
                .checked
                .as_ref()
                .is_none_or(|checked| !checked.is_same(&project))
        {
            self.checked = Some(project.clone());
            let memo = self.memo.clone();
            self.checking = Some(Job::start(context, move || {
                playbench_games::play_findings(&project, &memo)
            }));
        }
    }

    /// Does something to the workspace that may change the project. What has been typed comes first.
    pub(crate) fn with_workspace<T>(&mut self, act: impl FnOnce(&mut Workspace) -> T) -> T {
        self.write_typed();
        self.change_workspace(act)
    }

    fn change_workspace<T>(&mut self, act: impl FnOnce(&mut Workspace) -> T) -> T {
        let (before, result) = (self.project(), act(&mut self.workspace));
        let unsaved = self.workspace.unsaved();
        if !before.is_same(self.workspace.project()) || unsaved != self.unsaved {
            self.take_stock();
        }
        self.journal
            .iter()
            .for_each(|journal| journal.note(self.workspace.unsaved_work(), None));
        result
    }

    fn take_stock(&mut self) {
        self.findings =
            playbench_games::with_load_findings(self.workspace.project(), &self.play_findings);
        self.findings_by_record.clear();
        for (position, finding) in self.findings.iter().enumerate() {
            finding.address.iter().for_each(|address| {
                self.findings_by_record
                    .entry(address.record())
                    .or_default()
                    .push(position)
            });
        }
        self.unsaved = self.workspace.unsaved();
        self.version += 1;
    }

    /// Makes an edit as one step of the history, or with `gesture` as part of one. Says why if it cannot.
    pub(crate) fn edit(
        &mut self,
        name: &str,
        gesture: Option<Id>,
        build: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) -> bool {
        self.write_typed();
        let mut transaction = Transaction::new(self.workspace.project(), name);
        match build(&mut transaction) {
            Ok(()) => self.apply(transaction, gesture),
            Err(error) => {
                self.complain(format!("{name}: {error}"));
                false
            }
        }
    }

    /// Like [`Self::edit`], for a transaction that is built already.
    pub(crate) fn apply(&mut self, transaction: Transaction, gesture: Option<Id>) -> bool {
        self.write_typed();
        self.apply_at_once(transaction, gesture)
    }

    fn apply_at_once(&mut self, transaction: Transaction, gesture: Option<Id>) -> bool {
        self.status = Status::default();
        let result = self.change_workspace(|workspace| {
            workspace.apply(transaction, gesture.map(|id| id.value()))
        });
        result
            .map_err(|error| self.complain(error.to_string()))
            .is_ok()
    }

    /// Returns whether all is now on disk.
    pub(crate) fn save(&mut self) -> bool {
        match self.with_workspace(Workspace::save) {
            Ok(saved) if saved.is_empty() => self.say("Nothing to save".to_owned()),
            Ok(saved) => self.say(format!("Saved {}", counted(saved.len(), "file"))),
            // A conflict has a question of its own.
            Err(error @ SaveError::Conflict(_)) => self.complain(format!("Not saved: {error}")),
            Err(error) => self.ask(NotSaved(error.to_string())),
        }
        self.report_recovery();
        self.unsaved.is_empty()
    }

    fn report_recovery(&mut self) {
        if let Some(report) = self.workspace.take_recovery() {
            self.ask(CutOffSave(report));
        }
    }

    /// Brings back the work of another editor. Its journal is removed once this editor's own has the work.
    pub(crate) fn restore(&mut self, work: &UnsavedWork, claim: Option<Claim>) {
        self.with_workspace(|workspace| workspace.restore(work));
        if let Some(journal) = &self.journal {
            journal.note(self.workspace.unsaved_work(), claim);
        }
        self.say("Restored. Save to keep it".to_owned());
    }

    /// Gives up any unsaved work for good, as the project is left.
    pub(crate) fn clear(&mut self) {
        self.journal
            .take()
            .into_iter()
            .for_each(|journal| journal.note(UnsavedWork::default(), None));
    }

    pub(crate) fn ask(&mut self, dialog: impl Dialog + 'static) {
        self.requests.push(Request::Ask(Box::new(dialog)));
    }

    /// Notes that a text field writes into content. Its run of typing is one step, which ends when it is left.
    pub(crate) fn typing_in(&mut self, field: &egui::Response) {
        if field.has_focus() {
            self.content_field = Some(field.id);
        } else if field.lost_focus() {
            self.workspace.end_gesture();
        }
    }

    pub(crate) fn say(&mut self, text: String) {
        self.status = Status {
            text,
            is_error: false,
        };
    }

    pub(crate) fn complain(&mut self, text: String) {
        self.status = Status {
            text,
            is_error: true,
        };
    }

    /// The findings in the value at `address`, its parts included.
    pub(crate) fn findings_in<'a>(
        &'a self,
        address: &'a Address,
    ) -> impl Iterator<Item = &'a Finding> {
        let positions = self
            .findings_by_record
            .get(&address.record())
            .into_iter()
            .flatten();
        positions
            .map(|&position| &self.findings[position])
            .filter(|finding| {
                finding
                    .address
                    .as_ref()
                    .is_some_and(|faulty| faulty.is_within(address))
            })
    }
}
