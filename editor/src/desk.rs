//! What every view works on: the project, its findings, and a way to ask for things.

use std::sync::mpsc::{self, Receiver};

use egui::{Context, Id};
use playbench_core::tooling::{EditError, Transaction, Watcher, Workspace};
use playbench_core::{Address, Finding, Project, ProjectPath, Watching, counted};
use playbench_games::Memo;

use crate::commands::Command;
use crate::dock::Tab;
use crate::job::Job;

/// What a view asks of the window around it.
pub(crate) enum Request {
    /// Open the record, and bring this value in it into view.
    Show(Address),
    /// Open the file's text, at this offset if there is one.
    ShowSource(ProjectPath, Option<usize>),
    /// Open a view that a game has of its own.
    Open(Tab),
    /// Ask for a new record of this collection.
    New(String),
    /// Carry out a command on this record.
    Run(Command, Address),
}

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
    /// The state of the game in the play panel, as headless play prints it.
    pub(crate) game_state: Option<serde_json::Value>,
    play_findings: Vec<Finding>,
    memo: Memo,
    checking: Option<Job<Vec<Finding>>>,
    /// The version that the latest check was started on.
    checked: Option<Project>,
    changes_on_disk: Receiver<Vec<ProjectPath>>,
    _watcher: Watcher,
}

impl Desk {
    pub(crate) fn new(context: &Context, workspace: Workspace) -> Self {
        let (sender, changes_on_disk) = mpsc::channel();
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
            play_findings: Vec::new(),
            memo: Memo::default(),
            checking: None,
            checked: None,
            changes_on_disk,
            _watcher: watcher,
        };
        desk.take_stock();
        desk
    }

    pub(crate) fn project(&self) -> Project {
        self.workspace.project().clone()
    }

    /// Takes in what other threads have found. One check runs at a time, on the newest version.
    pub(crate) fn catch_up(&mut self, context: &Context) {
        let hints: Vec<ProjectPath> = self.changes_on_disk.try_iter().flatten().collect();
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

    /// Does something to the workspace that may change the project.
    pub(crate) fn with_workspace<T>(&mut self, act: impl FnOnce(&mut Workspace) -> T) -> T {
        let result = act(&mut self.workspace);
        self.take_stock();
        result
    }

    fn take_stock(&mut self) {
        self.findings =
            playbench_games::with_load_findings(self.workspace.project(), &self.play_findings);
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
        let mut transaction = Transaction::new(self.workspace.project(), name);
        let result = build(&mut transaction).and_then(|()| {
            self.with_workspace(|workspace| {
                workspace.apply(transaction, gesture.map(|id| id.value()))
            })
        });
        self.status = Status::default();
        result
            .map_err(|error| self.complain(format!("{name}: {error}")))
            .is_ok()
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
        self.findings.iter().filter(|finding| {
            finding
                .address
                .as_ref()
                .is_some_and(|faulty| faulty.is_within(address))
        })
    }
}
