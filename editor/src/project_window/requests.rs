//! Carries out what the views, the menus and the keys ask for.

use egui::{Context, ViewportCommand};
use playbench_core::Address;
use playbench_player::window::TryRequest;

use super::ProjectWindow;
use crate::context::{
    BalanceRequest, Command, CommandTarget, Dialog, PartCommand, Request, game_names,
};
use crate::dialogs::{
    AddTileset, Delete, ExportDialog, FailedSave, Finder, ImportDialog, InterruptedSave,
    NameCollection, NewRecord, Rename, ShareDialog,
};
use crate::dock::Dock;
use crate::help::Keys;
use crate::new_ids::lone_record;
use crate::panels::SearchScope;
use crate::record::RecordTab;
use crate::tab::Tab;

impl ProjectWindow {
    pub(super) fn handle(&mut self, ctx: &Context, request: Request) {
        match request {
            Request::Show(address) => self.show_value(&address),
            Request::Reveal(address) => self.reveal(&address),
            Request::ShowSource(path, offset) => {
                self.views.sources.entry(path.clone()).or_default().reveal = offset;
                self.dock.open(Tab::Source(path));
            }
            Request::Open(tab) => self.open(tab),
            // A record that is made in a graph is edited there.
            Request::Pin(Tab::Record(address))
                if self.dock.current == Some(Tab::Graph(address.collection().to_owned())) =>
            {
                self.reveal(&address);
            }
            Request::Pin(tab) => {
                self.open(tab);
                self.dock.pin_current();
            }
            Request::Close(tab) => self.close(&tab),
            Request::Run(command, target) => self.run(ctx, command, target),
            Request::Play(request) => self.play(Some(request)),
            Request::Watch(recording) => {
                match self
                    .views
                    .play
                    .watch(self.context.workspace.project(), *recording)
                {
                    Ok(()) => self.play(None),
                    Err(error) => self
                        .context
                        .show_error(format!("It cannot be replayed: {error}")),
                }
            }
            Request::Balance(game, request) => {
                self.views
                    .balances
                    .entry(game.clone())
                    .or_default()
                    .handle(request);
                self.dock.pin_current();
                self.open(Tab::Balance(game));
            }
            Request::Renamed(old, new) => self.renames.records.push([old, new]),
            Request::RenamedCollection(old, new) => self.renames.collections.push([old, new]),
            Request::OpenDialog(dialog) => self.queue_dialog(ctx, dialog),
            Request::ReportFailedSave(error) => {
                self.queue_dialog(ctx, Box::new(FailedSave(error)));
            }
            Request::ReportInterruptedSave(report) => {
                self.queue_dialog(ctx, Box::new(InterruptedSave(report)));
            }
            Request::Leave(exit) => self.exit = Some(exit),
        }
    }

    fn queue_dialog(&mut self, ctx: &Context, dialog: Box<dyn Dialog>) {
        ctx.memory_mut(|memory| memory.stop_text_input());
        self.dialogs.push_back(dialog);
    }

    pub(super) fn show_value(&mut self, address: &Address) {
        self.views
            .records
            .entry(address.record())
            .or_default()
            .reveal(self.context.workspace.project(), address);
        self.open(Tab::Record(address.record()));
    }

    /// Brings a value into view in the table or the graph that is open, or else in its record.
    pub(super) fn reveal(&mut self, address: &Address) {
        match &self.dock.current {
            Some(Tab::Table(name)) if name == address.collection() => {
                self.views
                    .tables
                    .entry(name.clone())
                    .or_default()
                    .reveal(address.clone());
            }
            Some(Tab::Graph(name)) if name == address.collection() => {
                self.views
                    .graphs
                    .entry(name.clone())
                    .or_default()
                    .select(address.record());
            }
            _ => self.show_value(address),
        }
    }

    fn close(&mut self, tab: &Tab) {
        // Bots must not play on for a tab that is gone.
        if let Tab::Balance(game) = tab
            && let Some(view) = self.views.balances.get_mut(game)
        {
            view.cancel();
        }
        self.dock.close(tab);
    }

    pub(super) fn open(&mut self, tab: Tab) {
        self.dock.open(tab);
        self.show_in_game();
    }

    /// Has the game show the current record, or else starts the game that the current tab is about.
    pub(super) fn show_in_game(&mut self) {
        let project = self.context.workspace.project();
        let play = &mut self.views.play;
        let game = match &self.dock.current {
            Some(Tab::Record(address)) => {
                let request = TryRequest {
                    address: address.clone(),
                    is_fresh: false,
                    commands: Vec::new(),
                };
                return play.try_out(project, &request);
            }
            Some(Tab::Page { game, .. } | Tab::Balance(game)) => Some(game.as_str()),
            Some(Tab::Table(name) | Tab::Graph(name)) => {
                project.collection(name).ok().and_then(|own| own.game)
            }
            _ => None,
        };
        if let Some(game) = project.games().find(|own| Some(own.name) == game) {
            play.switch_to(project, game.name, false);
        }
    }

    /// Carries a command out on the part that is chosen in the current record. Returns whether there is one.
    pub(super) fn run_on_part(&mut self, command: Command) -> bool {
        let command = match command {
            Command::Duplicate => PartCommand::Duplicate,
            Command::Delete => PartCommand::Remove,
            _ => return false,
        };
        let project = self.context.project();
        let Some(record) = self
            .dock
            .current_record()
            .and_then(|address| project.record(address))
        else {
            return false;
        };
        let Some(view) = self.views.records.get_mut(&record.address()) else {
            return false;
        };
        if view.run_on_part(command) {
            return true;
        }
        let is_in_view = view.shows_plugin_tab();
        let plugin = self.views.plugin_views.of(record.collection().game);
        is_in_view && plugin.is_some_and(|own| own.run_on_part(command, &mut self.context, record))
    }

    /// Brings the game to the front with the keyboard, set up as `request` says.
    fn play(&mut self, request: Option<TryRequest>) {
        if let Some(request) = &request {
            self.views
                .play
                .try_out(self.context.workspace.project(), request);
        }
        self.dock.open(Tab::Play);
        self.views.play.focus();
    }

    fn run(&mut self, ctx: &Context, command: Command, target: CommandTarget) {
        let project = self.context.project();
        let context = &mut self.context;
        match (command, target.collection.clone(), target.record.clone()) {
            (Command::New, collection, _) => {
                let all = project.collections().map(|own| own.name.clone());
                let mut names = collection.into_iter().chain(all);
                match names.find(|name| lone_record(&project, name).is_none()) {
                    Some(name) if project.collection(&name).is_ok_and(|own| own.has_tilesets) => {
                        context.open_dialog(AddTileset::new(&project));
                    }
                    Some(collection) => context.open_dialog(NewRecord::of(&project, collection)),
                    None => context.open_dialog(NameCollection::default()),
                }
            }
            (Command::NewCollection, ..) => context.open_dialog(NameCollection::default()),
            (Command::Save, ..) => context.save(None),
            (Command::Import, collection, _) => {
                context.open_dialog(ImportDialog::new(collection, None));
            }
            (Command::Export, Some(collection), record) => {
                let own = project.collection(&collection).ok();
                let level = record.filter(|_| own.is_some_and(|own| own.has_layers()));
                let is_tiled = own.is_some_and(|own| own.uses_tilesets());
                context.open_dialog(ExportDialog::new(collection, level, is_tiled));
            }
            (Command::Share, ..) => context.open_dialog(ShareDialog::new(&project)),
            (Command::SetUpGit, ..) => match playbench_authoring::git::set_up_merging(project.root()) {
                Ok(_) => context.show_status("Git now merges by record, field and cell in this clone. Commit .gitattributes if it has changed".to_owned()),
                Err(error) => context.show_error(format!("Merging cannot be set up: {error}")),
            },
            (Command::Leave(exit), ..) => self.leave(exit),
            (Command::UndoOrRedo(direction), ..) => self.undo_or_redo(direction),
            (Command::Find | Command::FindInProject, collection, _) => {
                let scope = match &self.dock.current {
                    _ if command == Command::FindInProject => None,
                    Some(Tab::Record(address)) => Some(SearchScope::Record(address.clone())),
                    Some(Tab::Source(path)) => Some(SearchScope::File(path.clone())),
                    _ => collection.map(SearchScope::Collection),
                };
                self.views.search.open(scope);
                self.dock.open_panel(Tab::Search);
            }
            (Command::Changes, ..) => self.dock.open_panel(Tab::Changes),
            (Command::CloseTab | Command::CloseOtherTabs, ..) => {
                let current = self.dock.current.clone();
                for tab in self.dock.documents() {
                    if (Some(&tab) == current.as_ref()) == (command == Command::CloseTab) {
                        self.close(&tab);
                    }
                }
            }
            (Command::Manual, ..) => self.dock.open(Tab::Manual),
            (Command::Keys, ..) => context.open_dialog(Keys),
            (Command::Copy, ..) => ctx.send_viewport_cmd(ViewportCommand::RequestCopy),
            (Command::Paste, ..) => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            (Command::Duplicate | Command::Rename, _, Some(address))
                if !command.is_possible(context, &target) =>
            {
                context.show_error(format!(
                    "{} is one file with a fixed name",
                    address.collection()
                ));
            }
            (Command::Duplicate, _, Some(address)) => {
                context.open_dialog(NewRecord::copy_of(&project, address));
            }
            (Command::Rename, _, Some(address)) => {
                context.open_dialog(Rename::of(&project, address));
            }
            (Command::Delete, _, Some(address)) => {
                context.open_dialog(Delete::of(&project, address));
            }
            (Command::GoTo | Command::Commands, ..) => context.open_dialog(Finder::new(
                ctx,
                context,
                &self.views.plugin_views,
                target,
                command == Command::Commands,
            )),
            (Command::Play, _, record) if command.is_possible(context, &target) => {
                self.play(record.map(|address| TryRequest {
                    address,
                    is_fresh: true,
                    commands: Vec::new(),
                }));
            }
            (Command::Source, _, Some(address)) => {
                let place = project
                    .record(&address)
                    .map(|record| record.source_location());
                self.dock.pin_current();
                if let Some((path, offset)) = place {
                    context
                        .requests
                        .push(Request::ShowSource(path.clone(), Some(offset)));
                }
            }
            (Command::UsedBy, _, Some(address)) => {
                self.show_value(&address);
                self.views.records.entry(address).or_default().tab = Some(RecordTab::Uses);
            }
            (Command::Table | Command::Graph, Some(collection), record)
                if command.is_possible(context, &target) =>
            {
                self.open(if command == Command::Table {
                    Tab::Table(collection)
                } else {
                    Tab::Graph(collection)
                });
                if let Some(record) = record {
                    self.reveal(&record);
                }
            }
            (Command::Type, Some(collection), _) => self.dock.open(Tab::Type(collection)),
            (Command::Balance, collection, record) => {
                let own = collection.and_then(|name| project.collection(&name).ok()?.game);
                let game = own
                    .or(self.views.play.game())
                    .or_else(|| game_names(&project).next())
                    .map(str::to_owned);
                self.dock.pin_current();
                if let Some(game) = game {
                    if let Some(record) = record {
                        self.views
                            .balances
                            .entry(game.clone())
                            .or_default()
                            .handle(BalanceRequest::Figures(record));
                    }
                    self.open(Tab::Balance(game));
                }
            }
            (Command::Translations, ..) => self.dock.open(Tab::Translations),
            (Command::ResetLayout, ..) => {
                let current = std::mem::replace(
                    &mut self.dock,
                    Dock::new(None, game_names(&project).next().is_some()),
                )
                .current;
                self.open_initial_tab(current);
            }
            (Command::Theme(theme), ..) => ctx.set_theme(theme),
            // The command has nothing to apply to.
            _ => {}
        }
    }
}
