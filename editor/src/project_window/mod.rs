//! An open project: the menu bar, the docked views and the status line, drawn once a frame.

mod requests;
mod undo;

use std::collections::VecDeque;
use std::path::Path;

use egui::{CentralPanel, Context, Frame, Panel, Ui};
use playbench_authoring::Workspace;
use playbench_core::ProjectPath;
use playbench_ui::missing_font_advice;

use crate::autosave::orphans;
use crate::cache::ChangeTracker;
use crate::commands::{self, Shortcuts};
use crate::conflicts::marked_files;
use crate::context::{CommandTarget, Dialog, EditorContext, Exit, Plugins, Request, game_names};
use crate::dialogs::{self, RecoveryDialog, UnsavedChanges};
use crate::dock::{self, Dock, Views};
use crate::dropping;
use crate::panels::status_line;
use crate::record_order::records_in_order;
use crate::renames::Renames;
use crate::tab::Tab;

/// The window of an open project. It owns the [`EditorContext`] and the views, and handles their requests.
pub(crate) struct ProjectWindow {
    context: EditorContext,
    dock: Dock,
    views: Views,
    shortcuts: Shortcuts,
    /// The dialogs that are waiting, the one that is shown first.
    dialogs: VecDeque<Box<dyn Dialog>>,
    /// Whether that one is about leaving.
    is_leaving: bool,
    renames: Renames,
    /// The version of the context whose renames the tabs have followed.
    renames_tracker: ChangeTracker<u64>,
    /// The files that had conflict markers in the last frame.
    marked_files: Vec<ProjectPath>,
    exit: Option<Exit>,
    has_checked_fonts: bool,
}

impl ProjectWindow {
    pub(crate) fn new(
        ctx: &Context,
        workspace: Workspace,
        plugins: &Plugins,
        layout: Option<dock::DockLayout>,
        autosaves: Option<&Path>,
    ) -> Self {
        let dock = Dock::new(layout, game_names(workspace.project()).next().is_some());
        let mut context = EditorContext::new(ctx, workspace, plugins.clone(), autosaves);
        for orphan in autosaves.into_iter().flat_map(orphans) {
            RecoveryDialog::offer(&mut context, orphan);
        }
        let mut window = Self {
            context,
            dock,
            views: Views::new(plugins),
            shortcuts: Shortcuts::default(),
            dialogs: VecDeque::new(),
            is_leaving: false,
            renames: Renames::default(),
            renames_tracker: ChangeTracker::default(),
            marked_files: Vec::new(),
            exit: None,
            has_checked_fonts: false,
        };
        window.open_initial_tab(window.dock.current.clone());
        window
    }

    /// Opens `wanted` if the project still has it, and else the first record, with the game beside it.
    fn open_initial_tab(&mut self, wanted: Option<Tab>) {
        let project = self.context.project();
        self.views.play.update(&project);
        let first = || {
            project.collections().find_map(|collection| {
                records_in_order(&project, collection)
                    .first()
                    .map(|record| record.address())
            })
        };
        match wanted {
            Some(Tab::Record(address)) if project.record(&address).is_some() => {
                self.show_value(&address);
            }
            Some(tab) if !matches!(tab, Tab::Record(_)) => self.open(tab),
            gone => {
                if let Some(tab) = &gone {
                    self.dock.close(tab);
                }
                if let Some(address) = first() {
                    self.show_value(&address);
                }
            }
        }
    }

    pub(crate) fn root(&self) -> &Path {
        self.context.workspace.project().root()
    }

    pub(crate) fn layout(&self) -> dock::DockLayout {
        self.dock.layout.clone()
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.context.unsaved.is_empty() {
            ""
        } else {
            "• "
        };
        format!(
            "{mark}{} – Playbench",
            self.root().file_name().unwrap_or_default().display()
        )
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.context.is_saving()
    }

    pub(crate) fn game_state(&self) -> Option<serde_json::Value> {
        self.views.play.report()
    }

    /// Leaves the project, having asked about unsaved work.
    pub(crate) fn leave(&mut self, exit: Exit) {
        self.context.finish_typing();
        self.context.write_typed();
        if self.context.is_saving() {
            self.context.save(Some(exit));
        } else if self.context.unsaved.is_empty() {
            self.exit = Some(exit);
        } else if !std::mem::replace(&mut self.is_leaving, true) {
            self.dialogs.push_front(Box::new(UnsavedChanges(exit)));
        }
    }

    /// The record that is open, or else the one that is selected in a table or a graph.
    fn target(&mut self) -> CommandTarget {
        let views = &mut self.views;
        let (collection, record) = match &self.dock.current {
            Some(Tab::Record(address)) => return address.clone().into(),
            Some(Tab::Table(name)) => (
                Some(name.as_str()),
                views.tables.get(name).and_then(|table| table.current(name)),
            ),
            Some(Tab::Graph(name)) => (
                Some(name.as_str()),
                views
                    .graphs
                    .get(name)
                    .and_then(|graph| graph.selected.clone()),
            ),
            Some(Tab::Type(name)) => (Some(name.as_str()), None),
            Some(Tab::Page { game, name }) => (
                views
                    .plugin_views
                    .of(Some(game))
                    .and_then(|own| own.page_collection(name)),
                None,
            ),
            _ => (None, None),
        };
        CommandTarget {
            collection: collection.map(str::to_owned),
            record: record
                .filter(|record| self.context.workspace.project().record(record).is_some()),
        }
    }

    /// Returns where to go, once the project is left.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> Option<Exit> {
        self.context.poll();
        if !std::mem::replace(&mut self.has_checked_fonts, true)
            && let Some(advice) = missing_font_advice(ui.ctx(), self.context.workspace.project())
        {
            self.context.show_error(advice);
        }
        let version = self.context.version;
        let before = self.context.project();
        let target = self.target();
        self.views.play.update(&before);
        self.views.play.poll_external(ui.ctx(), &mut self.context);
        self.retarget_renamed_tabs();
        self.open_new_conflicts();
        self.context.game_state = self.views.play.ending();
        let is_asking =
            !self.dialogs.is_empty() || self.context.workspace.conflicts().next().is_some();
        let by_key = if is_asking {
            None
        } else {
            self.shortcuts.read(ui, &self.context)
        };
        let by_menu = Panel::top("menu")
            .show(ui, |ui| commands::menu_bar(ui, &self.context, &target))
            .inner;
        let by_status = Panel::bottom("status")
            .show(ui, |ui| status_line(ui, &self.context))
            .inner;
        let current = self.dock.current.clone();
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            self.dock.show(ui, &mut self.context, &mut self.views);
        });
        if !before.is_same(self.context.workspace.project()) {
            self.dock.pin_current();
        }
        if self.dock.current != current {
            self.show_in_game();
        }
        dropping::take_dropped(ui.ctx(), &mut self.context, &target);
        self.show_dialog(ui.ctx());
        if let Some(command) = by_key.or(by_menu).or(by_status)
            && !self.run_on_part(command)
        {
            self.context.requests.push(Request::Run(command, target));
        }
        // Views that were drawn before a change have yet to show it.
        if by_key.or(by_menu).is_some()
            || !self.context.requests.is_empty()
            || self.context.version != version
        {
            ui.request_repaint();
        }
        while !self.context.requests.is_empty() {
            self.context.write_typed();
            for request in std::mem::take(&mut self.context.requests) {
                self.handle(ui.ctx(), request);
            }
        }
        if let Some(wait) = self.context.typing_wait() {
            ui.request_repaint_after(wait);
        }
        if self.exit.is_some() {
            self.context.discard_autosave();
        }
        self.exit.take()
    }

    /// Shows the first dialog that is waiting. One about a conflict comes before any other.
    fn show_dialog(&mut self, ctx: &Context) {
        if self.context.workspace.conflicts().next().is_some() && !self.is_leaving {
            return dialogs::conflict(ctx, &mut self.context);
        }
        if self
            .dialogs
            .pop_front_if(|dialog| dialogs::show(ctx, &mut self.context, dialog.as_mut()))
            .is_some()
        {
            self.is_leaving = false;
            ctx.memory_mut(|memory| memory.stop_text_input());
            ctx.request_repaint();
        }
    }

    fn retarget_renamed_tabs(&mut self) {
        if self.renames_tracker.has_changed(self.context.version) {
            self.dock.retarget(|tab| {
                self.renames
                    .successor(self.context.workspace.project(), tab)
            });
        }
    }

    /// Opens the first file in which a merge has left conflicts since the last call.
    fn open_new_conflicts(&mut self) {
        let marked = marked_files(self.context.workspace.project());
        let is_news = |path: &&ProjectPath| {
            !self.marked_files.contains(path) && !self.context.unsaved.contains(path)
        };
        if let Some(path) = marked.iter().find(is_news) {
            self.context
                .requests
                .push(Request::Pin(Tab::Source(path.clone())));
        }
        self.marked_files = marked;
    }
}
