//! An open project: the menu bar, the docked views and the status line, drawn once a frame.

mod requests;

use std::collections::VecDeque;
use std::path::Path;

use egui::{CentralPanel, Context, Frame, Panel, Ui};
use playbench_core::tooling::Workspace;
use playbench_player::window::missing_font_advice;

use crate::commands::{self, Exit, Shortcuts, Subject};
use crate::desk::{Desk, Request};
use crate::dialogs::{self, Dialog, Unsaved};
use crate::dock::{self, Dock, Tab, Views};
use crate::dropping;
use crate::panels::{records_in_order, status_line};
use crate::renames::Renames;

pub(crate) struct Bench {
    desk: Desk,
    dock: Dock,
    views: Views,
    shortcuts: Shortcuts,
    /// The questions that are waiting, the one that is shown first.
    dialogs: VecDeque<Box<dyn Dialog>>,
    /// Whether that one is about leaving.
    is_leaving: bool,
    renames: Renames,
    /// The version of the desk whose renames the tabs have followed.
    renames_followed: Option<u64>,
    exit: Option<Exit>,
    has_checked_fonts: bool,
}

impl Bench {
    pub(crate) fn new(
        context: &Context,
        workspace: Workspace,
        layout: Option<dock::Layout>,
        journals: Option<&Path>,
    ) -> Self {
        let dock = Dock::new(layout, workspace.project().games().next().is_some());
        let desk = Desk::new(context, workspace, journals);
        let mut bench = Self {
            desk,
            dock,
            views: Views::default(),
            shortcuts: Shortcuts::default(),
            dialogs: VecDeque::new(),
            is_leaving: false,
            renames: Renames::default(),
            renames_followed: None,
            exit: None,
            has_checked_fonts: false,
        };
        bench.open_something(bench.dock.current.clone());
        bench
    }

    /// Opens `wanted` if the project still has it, and else the first record, with the game beside it.
    fn open_something(&mut self, wanted: Option<Tab>) {
        let project = self.desk.project();
        self.views.play.follow(&project);
        let first = || {
            project.collections().find_map(|collection| {
                records_in_order(&project, collection)
                    .first()
                    .map(|record| record.address())
            })
        };
        match wanted {
            Some(Tab::Record(address)) if project.record(&address).is_some() => {
                self.show_value(&address)
            }
            Some(tab) if !matches!(tab, Tab::Record(_)) => self.open(tab),
            gone => {
                gone.iter().for_each(|tab| self.dock.close(tab));
                first().iter().for_each(|address| self.show_value(address));
            }
        }
    }

    pub(crate) fn root(&self) -> &Path {
        self.desk.workspace.project().root()
    }

    pub(crate) fn layout(&self) -> dock::Layout {
        self.dock.layout.clone()
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.desk.unsaved.is_empty() {
            ""
        } else {
            "• "
        };
        format!(
            "{mark}{} – Playbench",
            self.root().file_name().unwrap_or_default().display()
        )
    }

    pub(crate) fn game_state(&self) -> Option<serde_json::Value> {
        self.views.play.report()
    }

    /// Leaves the project, having asked about unsaved work.
    pub(crate) fn leave(&mut self, exit: Exit) {
        self.desk.finish_typing();
        self.desk.write_typed();
        if self.desk.unsaved.is_empty() {
            self.exit = Some(exit);
        } else if !std::mem::replace(&mut self.is_leaving, true) {
            self.dialogs.push_front(Box::new(Unsaved(exit)));
        }
    }

    /// The record that is open, or else the row of a table that the cursor is in.
    fn subject(&self) -> Subject {
        match &self.dock.current {
            Some(Tab::Record(address)) => address.clone().into(),
            Some(tab @ (Tab::Table(name) | Tab::Type(name))) => Subject {
                collection: Some(name.clone()),
                record: self
                    .views
                    .tables
                    .get(name)
                    .filter(|_| matches!(tab, Tab::Table(_)))
                    .and_then(|table| table.current(name)),
            },
            _ => Subject::default(),
        }
    }

    /// Returns where to go, once the project is left.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> Option<Exit> {
        self.desk.catch_up(ui.ctx());
        if !std::mem::replace(&mut self.has_checked_fonts, true) {
            missing_font_advice(ui.ctx(), self.desk.workspace.project())
                .into_iter()
                .for_each(|advice| self.desk.complain(advice));
        }
        let (version, before, subject) = (self.desk.version, self.desk.project(), self.subject());
        self.views.play.follow(&before);
        self.follow_renames();
        self.desk.game_state = self.views.play.ending();
        let is_asking =
            !self.dialogs.is_empty() || self.desk.workspace.conflicts().next().is_some();
        let by_key = if is_asking {
            None
        } else {
            self.shortcuts.read(ui, &self.desk)
        };
        let by_menu = Panel::top("menu")
            .show(ui, |ui| commands::menu_bar(ui, &self.desk, &subject))
            .inner;
        let by_status = Panel::bottom("status")
            .show(ui, |ui| status_line(ui, &self.desk))
            .inner;
        let current = self.dock.current.clone();
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.dock.show(ui, &mut self.desk, &mut self.views));
        if !before.is_same(self.desk.workspace.project()) {
            self.dock.keep_current();
        }
        if self.dock.current != current {
            self.show_in_game();
        }
        dropping::take_dropped(ui.ctx(), &mut self.desk, &subject);
        self.ask(ui.ctx());
        if let Some(command) = by_key.or(by_menu).or(by_status)
            && !self.run_on_part(command)
        {
            self.desk.requests.push(Request::Run(command, subject));
        }
        // Views that were drawn before a change have yet to show it.
        if !self.desk.requests.is_empty() || self.desk.version != version {
            ui.request_repaint();
        }
        while !self.desk.requests.is_empty() {
            self.desk.write_typed();
            std::mem::take(&mut self.desk.requests)
                .into_iter()
                .for_each(|request| self.grant(ui.ctx(), request));
        }
        self.desk
            .typing_wait()
            .into_iter()
            .for_each(|wait| ui.request_repaint_after(wait));
        self.exit.take().inspect(|_| self.desk.clear())
    }

    /// Shows the first question that is waiting. One about a conflict comes before any other.
    fn ask(&mut self, context: &Context) {
        if self.desk.workspace.conflicts().next().is_some() && !self.is_leaving {
            return dialogs::conflict(context, &mut self.desk);
        }
        if self
            .dialogs
            .pop_front_if(|dialog| dialogs::show(context, &mut self.desk, dialog.as_mut()))
            .is_some()
        {
            self.is_leaving = false;
            context.memory_mut(|memory| memory.stop_text_input());
            context.request_repaint();
        }
    }

    fn follow_renames(&mut self) {
        if self.renames_followed.replace(self.desk.version) != Some(self.desk.version) {
            self.dock
                .retarget(|tab| self.renames.successor(self.desk.workspace.project(), tab));
        }
    }
}
