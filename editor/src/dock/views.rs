//! What each tab is called, and the view that it shows.

use std::collections::HashMap;

use egui::{Id, Rangef, Response, Ui, WidgetText};
use egui_dock::{DockArea, TabViewer};
use playbench_core::{Address, Project, ProjectPath};
use playbench_ui::Icon;
use playbench_ui::widgets::{labelled_button, with_icon};

use super::Dock;
use super::style::style;
use crate::balance::BalanceView;
use crate::context::{EditorContext, PluginViews, Plugins};
use crate::designer;
use crate::dialogs::NameCollection;
use crate::panels::{self, PlayPanel, ProjectTree};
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
            closed: None,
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
        if let Some(tab) = viewer.closed {
            // Bots must not play on for a tab that is gone.
            if let Tab::Balance(game) = &tab
                && let Some(view) = views.balances.get_mut(game)
            {
                view.cancel();
            }
            self.close(&tab);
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
        if labelled_button(ui, Icon::Plus, "Make a collection").clicked() {
            context.open_dialog(NameCollection::default());
        }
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
    closed: Option<Tab>,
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
            Tab::Play => with_icon(Icon::Gamepad2, "Game"),
            Tab::Start => "Start".to_owned(),
            Tab::Record(address) => title_of(self.context.workspace.project(), address),
            Tab::Page { name, .. } => name.clone(),
            Tab::Source(path) => with_icon(Icon::Code, path.name()),
            Tab::Table(name) => with_icon(Icon::Table, name),
            Tab::Type(name) => with_icon(Icon::Shapes, name),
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
            Tab::Problems => panels::problems(ui, context),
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
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        tab.is_document()
    }

    fn on_close(&mut self, tab: &mut Tab) -> egui_dock::tab_viewer::OnCloseResponse {
        self.closed = Some(tab.clone());
        egui_dock::tab_viewer::OnCloseResponse::Ignore
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
