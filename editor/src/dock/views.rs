//! What each tab is called, and the view that it shows.

use std::collections::HashMap;

use egui::{Id, Rangef, Response, Ui, WidgetText};
use egui_dock::{DockArea, TabViewer};
use playbench_core::{Address, Project, ProjectPath};
use playbench_ui::Icon;
use playbench_ui::theme::hue_in;
use playbench_ui::widgets::{labelled_button, with_icon};

use super::Dock;
use super::style::style;
use crate::balance::BalanceView;
use crate::collection_graph::CollectionGraph;
use crate::context::{Command, CommandTarget, EditorContext, PluginViews, Plugins, Request};
use crate::designer;
use crate::dialogs::{ImportDialog, NameCollection};
use crate::help::Manual;
use crate::panels::{ChangesPanel, PlayPanel, ProblemsPanel, ProjectTree, SearchPanel};
use crate::record::RecordView;
use crate::source::SourceView;
use crate::tab::Tab;
use crate::table::TableView;
use crate::translations::Translations;
use crate::widgets::placeholder;

/// The state of every view that a tab can show.
pub(crate) struct Views {
    pub(crate) tree: ProjectTree,
    pub(crate) play: PlayPanel,
    pub(crate) plugin_views: PluginViews,
    pub(crate) tables: HashMap<String, TableView>,
    pub(crate) graphs: HashMap<String, CollectionGraph>,
    pub(crate) search: SearchPanel,
    changes: ChangesPanel,
    problems: ProblemsPanel,
    manual: Manual,
    translations: Translations,
    pub(crate) balances: HashMap<String, BalanceView>,
    pub(crate) records: HashMap<Address, RecordView>,
    pub(crate) sources: HashMap<ProjectPath, SourceView>,
}

impl Views {
    pub(crate) fn new(plugins: &Plugins) -> Self {
        Self {
            tree: ProjectTree::default(),
            play: PlayPanel::new(plugins.clone()),
            plugin_views: PluginViews::new(plugins),
            tables: HashMap::new(),
            graphs: HashMap::new(),
            search: SearchPanel::default(),
            changes: ChangesPanel::default(),
            problems: ProblemsPanel::default(),
            manual: Manual::default(),
            translations: Translations::default(),
            balances: HashMap::new(),
            records: HashMap::new(),
            sources: HashMap::new(),
        }
    }
}

impl Dock {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, views: &mut Views) {
        let mut viewer = Viewer {
            context,
            views,
            current: self.current.clone(),
            current_button: None,
        };
        let area = DockArea::new(&mut self.layout)
            .style(style(ui))
            .tab_context_menus(false);
        area.show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut viewer);
        if let Some(button) = viewer
            .current_button
            .filter(|_| self.revealed != self.current)
        {
            self.reveal(button);
            ui.request_repaint();
        }
        self.find_current();
    }

    /// Scrolls the bar of tabs until the current one's button is in view.
    fn reveal(&mut self, button: Rangef) {
        self.revealed = self.current.clone();
        for (_, leaf) in self.layout.iter_leaves_mut() {
            if self.current.iter().any(|tab| leaf.tabs.contains(tab)) {
                let bar = leaf.rect.x_range();
                leaf.scroll += (bar.min - button.min).max((bar.max - button.max).min(0.0));
            }
        }
    }
}

fn start(ui: &mut Ui, context: &mut EditorContext) {
    ImportDialog::take_paste(ui, context, None);
    if context.workspace.project().collections().next().is_some() {
        return placeholder(
            ui,
            "Pick something in the project, or press Ctrl+N for something new.",
        );
    }
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.3);
        ui.heading("What is your game made of?");
        ui.weak("A collection holds records of one type: items, recipes, levels.");
        ui.add_space(8.0);
        ui.spacing_mut().button_padding = [18.0, 10.0].into();
        if labelled_button(ui, Icon::Plus, "Make a collection").clicked() {
            context.open_dialog(NameCollection::default());
        }
        if labelled_button(ui, Icon::Download, "Import a sheet").clicked() {
            context.open_dialog(ImportDialog::new(None, None));
        }
        ui.weak("Or copy rows with their header in a spreadsheet, and press Ctrl+V here.");
    });
}

/// A record's id, or its address if other collections have that id too, as the games' settings do.
fn title_of(project: &Project, address: &Address) -> String {
    let with_same_id = project
        .collections()
        .filter_map(|own| project.record(&Address::new(&own.name, address.id())));
    if with_same_id.count() > 1 {
        address.to_string()
    } else {
        address.id().to_owned()
    }
}

struct Viewer<'a> {
    context: &'a mut EditorContext,
    views: &'a mut Views,
    current: Option<Tab>,
    current_button: Option<Rangef>,
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique(&*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        match tab {
            Tab::Project => with_icon(Icon::FolderTree, "Project"),
            Tab::Problems if self.context.findings.is_empty() => {
                with_icon(Icon::ListChecks, "Problems")
            }
            Tab::Problems => with_icon(
                Icon::ListChecks,
                &format!("Problems ({})", self.context.findings.len()),
            ),
            Tab::Search => with_icon(Icon::Search, "Search"),
            Tab::Changes => match self
                .context
                .unsaved_changes()
                .map_or(0, |(changes, _)| changes.differences.len())
            {
                0 => with_icon(Icon::GitCompare, "Changes"),
                count => with_icon(Icon::GitCompare, &format!("Changes ({count})")),
            },
            Tab::Manual => with_icon(Icon::BookOpen, "Manual"),
            Tab::Graph(name) => with_icon(Icon::Workflow, &format!("{name}: graph")),
            Tab::Record(address) if self.context.is_unsaved(address) => {
                format!("{} •", title_of(self.context.workspace.project(), address))
            }
            Tab::Play => with_icon(Icon::Gamepad2, "Game"),
            Tab::Start => "Start".to_owned(),
            Tab::Record(address) => title_of(self.context.workspace.project(), address),
            Tab::Page { name, .. } => name.clone(),
            Tab::Source(path) => with_icon(Icon::Code, path.name()),
            Tab::Table(name) => with_icon(Icon::Table, name),
            Tab::Type(name) => with_icon(Icon::Shapes, &format!("{name}: fields")),
            Tab::Balance(game) => with_icon(Icon::Scale, &format!("Balance: {game}")),
            Tab::Translations => with_icon(Icon::Languages, "Translations"),
        }
        .into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let Self {
            context,
            views,
            current,
            ..
        } = self;
        context.is_in_front = current.as_ref() == Some(tab);
        match tab {
            Tab::Project => views
                .tree
                .show(ui, context, &views.plugin_views, current.as_ref()),
            Tab::Problems => views.problems.show(ui, context, current.as_ref()),
            Tab::Search => views.search.show(ui, context),
            Tab::Changes => views.changes.show(ui, context),
            Tab::Manual => views.manual.show(ui, context),
            Tab::Graph(name) => views
                .graphs
                .entry(name.clone())
                .or_default()
                .show(ui, context, name),
            Tab::Play => views.play.show(ui, context),
            Tab::Start => start(ui, context),
            Tab::Table(name) => views
                .tables
                .entry(name.clone())
                .or_default()
                .show(ui, context, name),
            Tab::Type(name) => designer::show(ui, context, name),
            Tab::Balance(game) => views
                .balances
                .entry(game.clone())
                .or_default()
                .show(ui, context, game),
            Tab::Translations => views.translations.show(ui, context),
            Tab::Record(address) => views.records.entry(address.clone()).or_default().show(
                ui,
                context,
                &mut views.plugin_views,
                address,
            ),
            Tab::Page { game, name } => {
                if let Some(plugin) = views.plugin_views.of(Some(game)) {
                    plugin.show_page(name, ui, context);
                }
            }
            Tab::Source(path) => views
                .sources
                .entry(path.clone())
                .or_default()
                .show(ui, context, path),
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &Response) {
        if self.current.as_ref() == Some(tab) {
            self.current_button = Some(response.rect.x_range());
        }
        let project = self.context.workspace.project();
        let collection = match &*tab {
            Tab::Record(address) => Some(address.collection()),
            other => other.collection(),
        };
        if let Some(position) = project
            .collections()
            .position(|own| Some(own.name.as_str()) == collection)
        {
            let color = hue_in(response.ctx.theme(), position);
            let stripe = response
                .rect
                .with_max_y(response.rect.top() + 3.0)
                .shrink2([2.0, 0.0].into());
            response
                .ctx
                .layer_painter(response.layer_id)
                .with_clip_rect(response.interact_rect)
                .rect_filled(stripe, 1, color);
        }
        // These panels get room for a list.
        let command = match tab {
            Tab::Search => Some(Command::FindInProject),
            Tab::Changes => Some(Command::Changes),
            _ => None,
        };
        if let Some(command) = command.filter(|_| response.clicked()) {
            self.context
                .requests
                .push(Request::Run(command, CommandTarget::default()));
        }
        if tab.is_document() {
            response.context_menu(|ui| {
                if ui.button("Close").clicked() {
                    self.context.requests.push(Request::Close(tab.clone()));
                }
                if ui.button("Close the others").clicked() {
                    let close = Request::Run(Command::CloseOtherTabs, CommandTarget::default());
                    self.context
                        .requests
                        .extend([Request::Open(tab.clone()), close]);
                }
            });
        }
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        tab.is_document()
    }

    fn on_close(&mut self, tab: &mut Tab) -> egui_dock::tab_viewer::OnCloseResponse {
        self.context.requests.push(Request::Close(tab.clone()));
        egui_dock::tab_viewer::OnCloseResponse::Ignore
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
