//! What every view works on: the project, its findings, and a way to ask for things.

mod approval;
mod changes;
mod pending_edits;
mod plugin;
mod request;
mod saving;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

pub(crate) use approval::game_names;
pub(crate) use changes::Changes;
use egui::{Context, Id};
use pending_edits::PendingEdits;
pub(crate) use pending_edits::PendingValues;
use playbench_authoring::sheets::CellValue;
use playbench_authoring::{EditError, Transaction, UnsavedWork, Workspace};
use playbench_core::watch::Watcher;
use playbench_core::{Address, Finding, Project, ProjectPath, Watching, counted};
use playbench_formulas::Evaluation;
use playbench_lab::turns::Proof;
use playbench_player::window::{SoundPreview, TryRequest};
use playbench_sim::{Memo, with_load_findings};
pub(crate) use plugin::PluginViews;
pub use plugin::{
    Amendment, EditorPlugin, GridPlugin, Overlay, PartCommand, PluginPage, Plugins, ReadLevels,
    WriteSample, WriteSite,
};
pub use request::Dialog;
pub(crate) use request::{
    BalanceRequest, Command, CommandTarget, DEFAULT_DIALOG_WIDTH, Exit, Request,
};
use saving::Saving;

use crate::autosave::{AutosaveFile, Autosaver};
use crate::cache::{BackgroundCache, ChangeTracker, ProjectVersion};
use crate::job::Job;
use crate::tab::Tab;

/// Values to set. `None` removes one.
pub(crate) type Edits = Vec<(Address, Option<CellValue>)>;

/// What the status line says.
#[derive(Default)]
pub(crate) struct StatusMessage {
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

/// What every view works on: the open project with its unsaved edits, and its findings.
///
/// A view reads [`Self::project`] and changes it with [`Self::edit`]. What it asks of the window,
/// such as [`Self::open_record`], is done at the end of the frame.
pub struct EditorContext {
    pub(crate) plugins: Plugins,
    pub(crate) workspace: Workspace,
    /// The load findings of this very version, with the latest play findings.
    pub(crate) findings: Vec<Finding>,
    /// The files with unsaved edits.
    pub(crate) unsaved: Vec<ProjectPath>,
    /// Counts the changes to any of the above, so that views know when to compute things again.
    pub(crate) version: u64,
    pub(crate) status: StatusMessage,
    pub(crate) requests: Vec<Request>,
    /// The text field that is writing into content, if one has the keyboard.
    pub(crate) content_field: Option<Id>,
    /// The state of the game in the play panel once it has ended, as headless play prints it.
    pub(crate) game_state: Option<serde_json::Value>,
    /// The level of an external game that the play panel has, and its verdict once that is known.
    pub(crate) verdict: Option<(Address, Option<Arc<Proof>>)>,
    /// The cells of the table that was last drawn.
    pub(crate) cells: Option<Id>,
    /// Whether several rows of those are selected.
    pub(crate) selects_rows: bool,
    /// What that table is to be pasted into once more, now that a question about it is answered.
    pub(crate) repeated_paste: Option<String>,
    /// A new record or row. The first field of it that is drawn and typed in takes the keyboard.
    pub(crate) wants_keyboard: Option<Address>,
    pub(crate) sound_preview: SoundPreview,
    /// Whether the view that is being drawn is the one that commands apply to.
    pub(crate) is_in_front: bool,
    /// The command that the user has allowed for each external game.
    approved: HashMap<String, Vec<String>>,
    /// Background work redraws the window through this.
    egui: Context,
    pending: PendingEdits,
    autosaver: Option<Autosaver>,
    /// The positions of each record's findings.
    findings_by_record: HashMap<Address, Vec<usize>>,
    play_findings: Vec<Finding>,
    pub(crate) memo: Memo,
    evaluation: BackgroundCache<ProjectVersion, Arc<Evaluation>>,
    /// The key is the project, and how many saves and changes on disk there have been.
    changes: BackgroundCache<(ProjectVersion, u64), Arc<Changes>>,
    disk_version: u64,
    amendments: Vec<Amendment>,
    saving: Saving,
    checking: Option<Job<Vec<Finding>>>,
    /// The version that the latest check was started on.
    checked: ChangeTracker,
    changes_on_disk: Receiver<Vec<ProjectPath>>,
    _watcher: Watcher,
}

impl EditorContext {
    /// `autosaves` is where the unsaved work on this project is stored.
    pub(crate) fn new(
        ctx: &Context,
        workspace: Workspace,
        plugins: Plugins,
        autosaves: Option<&Path>,
    ) -> Self {
        let (sender, changes_on_disk) = mpsc::channel();
        let autosaver = autosaves.map(|folder| Autosaver::start(ctx, folder));
        let egui = ctx.clone();
        let watcher = Watcher::start(workspace.project(), Watching::Events, move |_, changed| {
            if sender.send(changed.to_vec()).is_ok() {
                egui.request_repaint();
            }
        });
        let mut context = Self {
            amendments: plugins
                .editors
                .iter()
                .filter_map(|make| make().amendment())
                .collect(),
            plugins,
            selects_rows: false,
            repeated_paste: None,
            wants_keyboard: None,
            evaluation: BackgroundCache::default(),
            changes: BackgroundCache::default(),
            disk_version: 0,
            saving: Saving::default(),
            egui: ctx.clone(),
            workspace,
            findings: Vec::new(),
            unsaved: Vec::new(),
            version: 0,
            status: StatusMessage::default(),
            requests: Vec::new(),
            content_field: None,
            game_state: None,
            verdict: None,
            approved: HashMap::new(),
            cells: None,
            sound_preview: SoundPreview::default(),
            is_in_front: false,
            pending: PendingEdits::default(),
            autosaver,
            findings_by_record: HashMap::new(),
            play_findings: Vec::new(),
            memo: Memo::default(),
            checking: None,
            checked: ChangeTracker::default(),
            changes_on_disk,
            _watcher: watcher,
        };
        context.refresh_findings();
        context.report_recovery();

        context
    }

    /// The project with its unsaved edits. It is a snapshot, which later edits do not change.
    pub fn project(&self) -> Project {
        self.workspace.project().clone()
    }

    /// All findings, as the Problems panel lists them.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The state of the game in the play panel once it has ended, as headless play prints it.
    pub fn finished_game(&self) -> Option<&serde_json::Value> {
        self.game_state.as_ref()
    }

    /// Opens a record, and brings the value at `address` into view. The next record may take its tab.
    pub fn open_record(&mut self, address: Address) {
        self.requests.push(Request::Show(address));
    }

    /// Opens a record in a tab that the next record does not take.
    pub fn pin_record(&mut self, address: Address) {
        self.requests.push(Request::Pin(Tab::Record(address)));
    }

    /// Asks the user for the id of a new record in `collection`.
    pub fn prompt_new_record(&mut self, collection: &str) {
        let target = CommandTarget {
            collection: Some(collection.to_owned()),
            record: None,
        };
        self.requests.push(Request::Run(Command::New, target));
    }

    /// Starts the play panel as `request` says, and gives that the keyboard.
    pub fn play(&mut self, request: TryRequest) {
        self.requests.push(Request::Play(request));
    }

    /// Ends the current gesture, so that the next edit is another undo step.
    pub fn end_gesture(&mut self) {
        self.workspace.end_gesture();
    }

    /// Collects the results of background work. One check runs at a time, on the newest version.
    pub(crate) fn poll(&mut self) {
        self.poll_save();
        // What a save is writing must not be taken for another program's change.
        let mut hints = Vec::new();
        if !self.is_saving() {
            hints.extend(self.changes_on_disk.try_iter().flatten());
        }
        self.poll_pending();
        if let Some(error) = self
            .autosaver
            .as_ref()
            .and_then(|autosaver| autosaver.errors.try_recv().ok())
        {
            self.show_error(error);
        }
        if !hints.is_empty() {
            match &self.with_workspace(|workspace| workspace.refresh(&hints))[..] {
                [] => {}
                [only] => self.show_status(format!("{only} changed on disk")),
                changed => self.show_status(format!(
                    "{} changed on disk",
                    counted(changed.len(), "file")
                )),
            }
        }
        if let Some(findings) = Job::finish(&mut self.checking) {
            self.play_findings = findings;
            self.refresh_findings();
        }
        let project = self.project();
        let memo = self.memo.clone();
        self.evaluation.update(
            &self.egui,
            &project,
            (&project).into(),
            move |project, _| memo.evaluation(project),
        );
        self.update_changes(&project);
        if self.checking.is_none() && self.checked.has_changed(&project) {
            let (plugins, memo) = (self.plugins.clone(), self.memo.clone());
            self.checking = Some(Job::start(&self.egui, move || {
                plugins.games.play_findings(&project, &memo)
            }));
        }
    }

    fn update_changes(&mut self, project: &Project) {
        let saved = self.workspace.saved_files().clone();
        let known = self.changes.latest().map(|changes| changes.old.clone());
        self.changes.update(
            &self.egui,
            project,
            (project.into(), self.disk_version),
            move |project, _| {
                let known =
                    known.filter(|known| *known.files() == saved && *project.files() != saved);
                Changes::between(known.unwrap_or_else(|| project.with_files(saved)), project).into()
            },
        );
    }

    /// The latest values of the formulas. In a large project they may be those from before the last edit.
    pub(crate) fn evaluation(&self) -> Option<Arc<Evaluation>> {
        self.evaluation.latest().cloned()
    }

    /// What is not saved, and whether that is known for this very version.
    pub(crate) fn unsaved_changes(&self) -> Option<(Arc<Changes>, bool)> {
        Some((
            self.changes.latest()?.clone(),
            self.changes.current().is_some(),
        ))
    }

    /// Whether the record or the value at `address` has an edit that is not saved.
    pub(crate) fn is_unsaved(&self, address: &Address) -> bool {
        self.changes
            .latest()
            .is_some_and(|changes| changes.touch(address))
    }

    /// Does something to the workspace that may change the project. What has been typed comes first.
    pub(crate) fn with_workspace<T>(&mut self, act: impl FnOnce(&mut Workspace) -> T) -> T {
        self.write_typed();
        self.change_workspace(act)
    }

    fn change_workspace<T>(&mut self, act: impl FnOnce(&mut Workspace) -> T) -> T {
        let before = self.project();
        let saved = self.workspace.saved_files().clone();
        let result = act(&mut self.workspace);
        self.disk_version += u64::from(saved != *self.workspace.saved_files());
        let unsaved = self.workspace.unsaved();
        if !before.is_same(self.workspace.project()) || unsaved != self.unsaved {
            self.refresh_findings();
        }
        if let Some(autosaver) = &self.autosaver {
            autosaver.store(self.workspace.unsaved_work(), None);
        }
        result
    }

    fn refresh_findings(&mut self) {
        self.findings = with_load_findings(self.workspace.project(), &self.play_findings);
        self.findings_by_record.clear();
        for (position, finding) in self.findings.iter().enumerate() {
            if let Some(address) = &finding.address {
                self.findings_by_record
                    .entry(address.record())
                    .or_default()
                    .push(position);
            }
        }
        self.unsaved = self.workspace.unsaved();
        self.version += 1;
    }

    /// Makes an edit as one undo step called `name`. Edits in a row with the same `gesture`, such as
    /// those of a drag, share a step until [`Self::end_gesture`].
    ///
    /// Returns whether it was made. If not, the status line says why.
    pub fn edit(
        &mut self,
        name: &str,
        gesture: Option<Id>,
        build: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) -> bool {
        self.write_typed();
        let mut transaction = Transaction::new(self.workspace.project(), name);
        match build(&mut transaction).and_then(|()| self.amend(&mut transaction)) {
            Ok(()) => self.apply(transaction, gesture),
            Err(error) => {
                self.show_error(format!("{name}: {error}"));
                false
            }
        }
    }

    fn amend(&self, transaction: &mut Transaction) -> Result<(), EditError> {
        for amend in &self.amendments {
            amend(transaction)?;
        }
        Ok(())
    }

    /// Like [`Self::apply`], with what the games add to an edit.
    pub(crate) fn apply_amended(&mut self, mut transaction: Transaction) -> bool {
        if let Err(error) = self.amend(&mut transaction) {
            self.show_error(error.to_string());
            return false;
        }
        self.apply(transaction, None)
    }

    /// Like [`Self::edit`], for a transaction that is built already, and is applied as it is.
    pub(crate) fn apply(&mut self, transaction: Transaction, gesture: Option<Id>) -> bool {
        self.write_typed();
        self.apply_at_once(transaction, gesture)
    }

    fn apply_at_once(&mut self, transaction: Transaction, gesture: Option<Id>) -> bool {
        self.status = StatusMessage::default();
        let result = self.change_workspace(|workspace| {
            workspace.apply(transaction, gesture.map(|id| id.value()))
        });
        if let Err(error) = &result {
            self.show_error(error.to_string());
        }
        result.is_ok()
    }

    fn report_recovery(&mut self) {
        if let Some(report) = self.workspace.take_recovery() {
            self.requests.push(Request::ReportInterruptedSave(report));
        }
    }

    /// Brings back the work of another editor. Its autosave is removed once this editor's own has the work.
    pub(crate) fn restore(&mut self, work: &UnsavedWork, autosave: Option<AutosaveFile>) {
        self.with_workspace(|workspace| workspace.restore(work));
        if let Some(autosaver) = &self.autosaver {
            autosaver.store(self.workspace.unsaved_work(), autosave);
        }
        self.show_status("Restored. Save to keep it".to_owned());
    }

    /// Gives up any unsaved work for good, as the project is left.
    pub(crate) fn discard_autosave(&mut self) {
        if let Some(autosaver) = self.autosaver.take() {
            autosaver.store(UnsavedWork::default(), None);
        }
    }

    /// Shows a dialog until it is answered or closed.
    pub fn open_dialog(&mut self, dialog: impl Dialog + 'static) {
        self.requests.push(Request::OpenDialog(Box::new(dialog)));
    }

    /// Notes that a text field writes into content. Its run of typing is one step, which ends when it is left.
    pub(crate) fn typing_in(&mut self, field: &egui::Response) {
        if field.has_focus() {
            self.content_field = Some(field.id);
        } else if field.lost_focus() {
            self.workspace.end_gesture();
        }
    }

    /// Puts a message in the status line.
    pub fn show_status(&mut self, text: String) {
        self.status = StatusMessage {
            text,
            is_error: false,
        };
    }

    /// Puts an error in the status line.
    pub fn show_error(&mut self, text: String) {
        self.status = StatusMessage {
            text,
            is_error: true,
        };
    }

    /// The findings in the value at `address`, its parts included.
    pub fn findings_in<'a>(&'a self, address: &'a Address) -> impl Iterator<Item = &'a Finding> {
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
                    .is_some_and(|inner| inner.is_within(address))
            })
    }
}
