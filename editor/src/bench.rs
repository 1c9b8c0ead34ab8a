//! An open project: the menu bar, the docked views and the status line, and the commands that join them.

use std::path::Path;

use egui::{
    Align, CentralPanel, Context, Frame, Label, Layout, Panel, RichText, Ui, ViewportCommand,
};
use playbench_core::tooling::Workspace;
use playbench_core::{Address, counted};
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::labelled_button;
use playbench_player::window::{Icon, Trial, missing_font_advice};

use crate::commands::{self, Command, Exit, Shortcuts};
use crate::desk::{Desk, Request};
use crate::dialogs::{self, Answer, Dialog};
use crate::dock::{self, Dock, Tab, Views};
use crate::panels::records_in_order;

pub(crate) struct Bench {
    desk: Desk,
    dock: Dock,
    views: Views,
    shortcuts: Shortcuts,
    dialog: Option<Dialog>,
    exit: Option<Exit>,
    has_checked_fonts: bool,
}

impl Bench {
    pub(crate) fn new(
        context: &Context,
        workspace: Workspace,
        layout: Option<dock::Layout>,
    ) -> Self {
        let dock = Dock::new(layout, workspace.project().games().next().is_some());
        let desk = Desk::new(context, workspace);
        let mut bench = Self {
            desk,
            dock,
            views: Views::default(),
            shortcuts: Shortcuts::default(),
            dialog: None,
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
            Some(tab @ (Tab::Source(_) | Tab::Page { .. })) => self.dock.open(tab),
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
        if self.desk.unsaved.is_empty() {
            self.exit = Some(exit)
        } else {
            self.dialog = Some(Dialog::Unsaved(exit))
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
        let (version, before) = (self.desk.version, self.desk.project());
        self.views.play.follow(&before);
        self.desk.game_state = self.views.play.report();
        let is_asking = self.dialog.is_some() || self.desk.workspace.conflicts().next().is_some();
        let by_key = if is_asking {
            None
        } else {
            self.shortcuts.read(ui, &self.desk)
        };
        let by_menu = Panel::top("menu")
            .show(ui, |ui| {
                commands::menu_bar(ui, &self.desk, self.dock.current_record().is_some())
            })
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
            self.try_out(false);
        }
        self.ask(ui.ctx());
        let command = by_key.or(by_menu).or(by_status);
        let has_acted = command.is_some() || !self.desk.requests.is_empty();
        command
            .into_iter()
            .for_each(|command| self.run(ui.ctx(), command, self.dock.current_record().cloned()));
        std::mem::take(&mut self.desk.requests)
            .into_iter()
            .for_each(|request| self.grant(ui.ctx(), request));
        // Views that were drawn before the change have yet to show it.
        if has_acted || self.desk.version != version {
            ui.request_repaint();
        }
        self.exit.take()
    }

    fn ask(&mut self, context: &Context) {
        let Some(dialog) = &mut self.dialog else {
            return dialogs::conflict(context, &mut self.desk);
        };
        let Some(answer) = dialog.show(context, &mut self.desk) else {
            return;
        };
        self.dialog = None;
        match answer {
            Answer::Nothing => {}
            Answer::Created(address) => {
                self.show_value(&address);
                self.dock.keep_current();
            }
            Answer::Deleted(address) => self.dock.close(&Tab::Record(address)),
            Answer::SaveAndLeave(exit) => {
                self.save();
                self.exit = self.desk.unsaved.is_empty().then_some(exit);
            }
            Answer::Leave(exit) => self.exit = Some(exit),
        }
    }

    fn grant(&mut self, context: &Context, request: Request) {
        match request {
            Request::Show(address) => self.show_value(&address),
            Request::ShowSource(path, offset) => {
                self.views.sources.entry(path.clone()).or_default().reveal = offset;
                self.dock.open(Tab::Source(path));
            }
            Request::Open(tab) => self.dock.open(tab),
            Request::New(collection) => self.dialog = Some(Dialog::new_record(collection)),
            Request::Run(command, address) => self.run(context, command, Some(address)),
        }
    }

    fn show_value(&mut self, address: &Address) {
        self.views
            .records
            .entry(address.record())
            .or_default()
            .reveal(self.desk.workspace.project(), address);
        self.dock.open(Tab::Record(address.record()));
        self.try_out(false);
    }

    /// Has the game show the current record.
    fn try_out(&mut self, is_fresh: bool) {
        if let Some(address) = self.dock.current_record() {
            self.views.play.try_out(
                self.desk.workspace.project(),
                &Trial {
                    address: address.clone(),
                    is_fresh,
                },
            );
        }
    }

    fn run(&mut self, context: &Context, command: Command, record: Option<Address>) {
        let project = self.desk.project();
        match (command, record) {
            (Command::New, record) => match record.map(|address| address.collection().to_owned()).or_else(|| Some(project.collections().next()?.name.clone())) {
                Some(collection) => self.dialog = Some(Dialog::new_record(collection)),
                None => self.desk.complain("The project has no collections yet: add a game or a collection to playbench.ron".to_owned()),
            },
            (Command::Save, _) => self.save(),
            (Command::Leave(exit), _) => self.leave(exit),
            (Command::Travel(direction), _) => {
                let name = self.desk.workspace.next_step(direction).map(|name| format!("{direction:?}: {name}"));
                self.desk.with_workspace(|workspace| workspace.travel(direction));
                self.desk.say(name.unwrap_or_default());
            }
            (Command::Copy, _) => context.send_viewport_cmd(ViewportCommand::RequestCopy),
            (Command::Paste, _) => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            (Command::Duplicate, Some(address)) => self.dialog = Some(Dialog::duplicate(&project, address)),
            (Command::Delete, Some(address)) => self.dialog = Some(Dialog::Delete { uses: project.uses_of(&address), address }),
            (Command::Source, Some(address)) => {
                let place = project.record(&address).map(|record| record.source_place());
                self.dock.keep_current();
                place.into_iter().for_each(|(path, offset)| self.grant(context, Request::ShowSource(path.clone(), Some(offset))));
            }
            (Command::Play, record) => {
                record.into_iter().for_each(|address| self.views.play.try_out(&project, &Trial { address, is_fresh: true }));
                self.dock.open(Tab::Play);
                self.views.play.focus();
            }
            (Command::ResetLayout, _) => {
                let current = std::mem::replace(&mut self.dock, Dock::new(None, project.games().next().is_some())).current;
                self.open_something(current);
            }
            (Command::Duplicate | Command::Delete | Command::Source, None) => {}
        }
    }

    fn save(&mut self) {
        match self.desk.with_workspace(Workspace::save) {
            Ok(saved) if saved.is_empty() => self.desk.say("Nothing to save".to_owned()),
            Ok(saved) => self
                .desk
                .say(format!("Saved {}", counted(saved.len(), "file"))),
            // A conflict has a question of its own.
            Err(error @ playbench_core::SaveError::Conflict(_)) => {
                self.desk.complain(format!("Not saved: {error}"))
            }
            Err(error) => self.dialog = Some(Dialog::NotSaved(error.to_string())),
        }
    }
}

fn status_line(ui: &mut Ui, desk: &Desk) -> Option<Command> {
    let line = |ui: &mut Ui| {
        let wants_save = !desk.unsaved.is_empty() && {
            let files: Vec<String> = desk
                .unsaved
                .iter()
                .take(20)
                .map(ToString::to_string)
                .collect();
            labelled_button(
                ui,
                Icon::Save,
                &format!("Save {}", counted(desk.unsaved.len(), "file")),
            )
            .on_hover_text(files.join("\n"))
            .clicked()
        };
        desk.unsaved.is_empty().then(|| ui.weak("All saved"));
        let color = if desk.status.is_error {
            colors(ui).error
        } else {
            colors(ui).faint
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(&desk.status.text).color(color)).truncate())
        });
        wants_save.then_some(Command::Save)
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), line)
            .inner
    })
    .inner
}
