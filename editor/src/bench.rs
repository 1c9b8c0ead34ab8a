//! An open project: the menu bar, the docked views and the status line, and the commands that join them.

use std::collections::VecDeque;
use std::path::Path;

use egui::{
    Align, CentralPanel, Context, Frame, Label, Layout, Panel, RichText, Ui, ViewportCommand,
};
use playbench_core::tooling::Workspace;
use playbench_core::{Address, counted};
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::labelled_button;
use playbench_player::window::{Icon, Trial, missing_font_advice};

use crate::commands::{self, Command, Exit, Shortcuts, Subject};
use crate::desk::{Desk, Request};
use crate::dialogs::{
    self, Delete, Dialog, ExportDialog, Finder, ImportDialog, NameCollection, NewRecord, Rename,
    Unsaved,
};
use crate::dock::{self, Dock, Tab, Views};
use crate::dropping;
use crate::panels::records_in_order;
use crate::record::Side;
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
            Some(tab) if !matches!(tab, Tab::Record(_)) => self.dock.open(tab),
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
        // Only what a game draws under its painter looks at its state.
        let is_painting = self
            .dock
            .current_record()
            .and_then(|address| before.record(address)?.grid())
            .is_some();
        self.desk.game_state = is_painting.then(|| self.views.play.report()).flatten();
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
            self.try_out(false);
        }
        dropping::take_dropped(ui.ctx(), &mut self.desk, &subject);
        self.ask(ui.ctx());
        self.desk.requests.extend(
            by_key
                .or(by_menu)
                .or(by_status)
                .map(|command| Request::Run(command, subject)),
        );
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

    fn grant(&mut self, context: &Context, request: Request) {
        match request {
            Request::Show(address) => self.show_value(&address),
            Request::ShowSource(path, offset) => {
                self.views.sources.entry(path.clone()).or_default().reveal = offset;
                self.dock.open(Tab::Source(path));
            }
            Request::Open(tab) => self.dock.open(tab),
            Request::Keep(tab) => {
                self.dock.open(tab);
                self.dock.keep_current();
                self.try_out(false);
            }
            Request::Close(tab) => self.dock.close(&tab),
            Request::Run(command, subject) => self.run(context, command, subject),
            Request::Play(trial) => self.play(Some(trial)),
            Request::Watch(recording) => {
                match self
                    .views
                    .play
                    .watch(self.desk.workspace.project(), *recording)
                {
                    Ok(()) => self.play(None),
                    Err(reason) => self
                        .desk
                        .complain(format!("It cannot be replayed: {reason}")),
                }
            }
            Request::Balance(game, errand) => {
                self.views
                    .balances
                    .entry(game.clone())
                    .or_default()
                    .go_on(errand);
                self.dock.keep_current();
                self.dock.open(Tab::Balance(game));
            }
            Request::Renamed(old, new) => self.renames.records.push([old, new]),
            Request::RenamedCollection(old, new) => self.renames.collections.push([old, new]),
            Request::Ask(dialog) => {
                context.memory_mut(|memory| memory.stop_text_input());
                self.dialogs.push_back(dialog);
            }
            Request::Leave(exit) => self.exit = Some(exit),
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
                    commands: Vec::new(),
                },
            );
        }
    }

    /// Brings the game to the front with the keyboard, at `trial` if there is one.
    fn play(&mut self, trial: Option<Trial>) {
        trial.iter().for_each(|trial| {
            self.views
                .play
                .try_out(self.desk.workspace.project(), trial)
        });
        self.dock.open(Tab::Play);
        self.views.play.focus();
    }

    fn run(&mut self, context: &Context, command: Command, subject: Subject) {
        let (project, desk) = (self.desk.project(), &mut self.desk);
        match (command, subject.collection.clone(), subject.record.clone()) {
            (Command::New, collection, _) => {
                match collection.or_else(|| Some(project.collections().next()?.name.clone())) {
                    Some(collection) => desk.ask(NewRecord::of(collection)),
                    None => desk.ask(NameCollection::default()),
                }
            }
            (Command::NewCollection, ..) => desk.ask(NameCollection::default()),
            (Command::Save, ..) => drop(desk.save()),
            (Command::Import, Some(collection), _) => desk.ask(ImportDialog::new(collection, None)),
            (Command::Export, Some(collection), _) => desk.ask(ExportDialog::new(collection)),
            (Command::Leave(exit), ..) => self.leave(exit),
            (Command::Travel(direction), ..) => {
                let name = desk
                    .workspace
                    .next_step(direction)
                    .map(|name| format!("{direction:?}: {name}"));
                desk.with_workspace(|workspace| workspace.travel(direction));
                desk.say(name.unwrap_or_default());
            }
            (Command::Copy, ..) => context.send_viewport_cmd(ViewportCommand::RequestCopy),
            (Command::Paste, ..) => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            (Command::Duplicate, _, Some(address)) => {
                desk.ask(NewRecord::copy_of(&project, address))
            }
            (Command::Rename, _, Some(address)) => desk.ask(Rename::of(&project, address)),
            (Command::Delete, _, Some(address)) => desk.ask(Delete::of(&project, address)),
            (Command::GoTo | Command::Commands, ..) => desk.ask(Finder::new(
                context,
                desk,
                &self.views.specialists,
                subject,
                command == Command::Commands,
            )),
            (Command::Play, _, record) if command.is_possible(desk, &subject) => {
                self.play(record.map(|address| Trial {
                    address,
                    is_fresh: true,
                    commands: Vec::new(),
                }));
            }
            (Command::Source, _, Some(address)) => {
                let place = project.record(&address).map(|record| record.source_place());
                self.dock.keep_current();
                desk.requests.extend(
                    place.map(|(path, offset)| Request::ShowSource(path.clone(), Some(offset))),
                );
            }
            (Command::UsedBy, _, Some(address)) => {
                self.show_value(&address);
                self.views.records.entry(address).or_default().side = Some(Side::Uses);
            }
            (Command::Table, Some(collection), _) => self.dock.open(Tab::Table(collection)),
            (Command::Type, Some(collection), _) => self.dock.open(Tab::Type(collection)),
            (Command::Balance, collection, _) => {
                let own = collection.and_then(|name| project.collection(&name).ok()?.game);
                let game = own.or(self.views.play.game());
                self.dock.keep_current();
                game.into_iter()
                    .for_each(|game| self.dock.open(Tab::Balance(game.to_owned())));
            }
            (Command::Translations, ..) => self.dock.open(Tab::Translations),
            (Command::ResetLayout, ..) => {
                let current = std::mem::replace(
                    &mut self.dock,
                    Dock::new(None, project.games().next().is_some()),
                )
                .current;
                self.open_something(current);
            }
            (Command::Theme(theme), ..) => context.set_theme(theme),
            // The command has nothing to apply to.
            _ => {}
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
