//! The tabs, and where they are docked.

use std::collections::HashMap;

use egui::{Id, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use playbench_core::{Address, ProjectPath};
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::{labelled_button, with_icon};
use serde::{Deserialize, Serialize};

use crate::balance::BalanceView;
use crate::designer;
use crate::desk::Desk;
use crate::dialogs::NameCollection;
use crate::panels::{self, PlayPanel, Tree};
use crate::record::RecordView;
use crate::source::SourceView;
use crate::specialist::Specialists;
use crate::table::TableView;
use crate::translations::Translations;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Tab {
    Project,
    Problems,
    Play,
    /// Holds the middle of the window while no document is open.
    Start,
    Record(Address),
    Source(ProjectPath),
    /// The records of a collection.
    Table(String),
    /// The type of a collection.
    Type(String),
    Translations,
    /// The playtest lab of a game.
    Balance(String),
    /// A view that a game has of its own.
    Page {
        game: String,
        name: String,
    },
}

impl Tab {
    fn is_document(&self) -> bool {
        !matches!(
            self,
            Self::Project | Self::Problems | Self::Play | Self::Start
        )
    }
}

pub(crate) type Layout = DockState<Tab>;

fn usual_layout(has_games: bool) -> Layout {
    let mut layout = Layout::new(vec![Tab::Start]);
    let tree = layout.main_surface_mut();
    let [mut middle, _] = tree.split_left(NodeIndex::root(), 0.18, vec![Tab::Project]);
    if has_games {
        [middle, _] = tree.split_right(middle, 0.6, vec![Tab::Play]);
    }
    tree.split_below(middle, 0.84, vec![Tab::Problems]);
    layout
}

/// What the tabs show.
#[derive(Default)]
pub(crate) struct Views {
    pub(crate) tree: Tree,
    pub(crate) play: PlayPanel,
    pub(crate) specialists: Specialists,
    pub(crate) tables: HashMap<String, TableView>,
    translations: Translations,
    pub(crate) balances: HashMap<String, BalanceView>,
    pub(crate) records: HashMap<Address, RecordView>,
    pub(crate) sources: HashMap<ProjectPath, SourceView>,
}

pub(crate) struct Dock {
    pub(crate) layout: Layout,
    /// The document that commands apply to.
    pub(crate) current: Option<Tab>,
    /// A document that was only looked at. The next one that is opened takes its tab.
    glance: Option<Tab>,
}

impl Dock {
    pub(crate) fn new(layout: Option<Layout>, has_games: bool) -> Self {
        let is_usable = |layout: &Layout| {
            layout.find_tab(&Tab::Project).is_some()
                && layout.find_tab(&Tab::Play).is_some() == has_games
        };
        let mut dock = Self {
            layout: layout
                .filter(is_usable)
                .unwrap_or_else(|| usual_layout(has_games)),
            current: None,
            glance: None,
        };
        dock.find_current();
        dock
    }

    pub(crate) fn current_record(&self) -> Option<&Address> {
        if let Some(Tab::Record(address)) = &self.current {
            Some(address)
        } else {
            None
        }
    }

    /// Brings a tab to the front, adding it beside the current document if it is not there.
    pub(crate) fn open(&mut self, tab: Tab) {
        if self.layout.find_tab(&tab).is_none() {
            self.add(tab.clone());
        }
        if let Some(path) = self.layout.find_tab(&tab)
            && self.layout.set_active_tab(path).is_ok()
            && tab.is_document()
        {
            self.layout.set_focused_node_and_surface(path.node_path());
            self.current = Some(tab);
        }
    }

    fn add(&mut self, tab: Tab) {
        let is_spare = |own: &Tab| *own == Tab::Start || Some(own) == self.glance.as_ref();
        if tab.is_document()
            && let Some((_, spare)) = self
                .layout
                .iter_all_tabs_mut()
                .find(|(_, own)| is_spare(own))
        {
            *spare = tab.clone();
        } else {
            let beside = self
                .current
                .as_ref()
                .and_then(|current| self.layout.find_tab(current));
            beside
                .into_iter()
                .for_each(|path| self.layout.set_focused_node_and_surface(path.node_path()));
            self.layout.push_to_focused_leaf(tab.clone());
        }
        // A table or a type is where records are reached from, so it stays when one is opened.
        self.glance = Some(tab).filter(|tab| {
            tab.is_document()
                && !matches!(
                    tab,
                    Tab::Table(_) | Tab::Type(_) | Tab::Translations | Tab::Balance(_)
                )
        });
    }

    /// Keeps the current document's tab from being taken by the next one.
    pub(crate) fn keep_current(&mut self) {
        self.glance
            .take_if(|glance| Some(&*glance) == self.current.as_ref());
    }

    /// Turns each tab into its `successor`, if it has one.
    pub(crate) fn retarget(&mut self, successor: impl Fn(&Tab) -> Option<Tab>) {
        let moves: Vec<[Tab; 2]> = self
            .layout
            .iter_all_tabs()
            .filter_map(|(_, old)| Some([old.clone(), successor(old)?]))
            .collect();
        for [old, new] in moves {
            if self.layout.find_tab(&new).is_some() {
                self.close(&old);
                continue;
            }
            let tabs = self
                .layout
                .iter_all_tabs_mut()
                .map(|(_, tab)| tab)
                .chain(&mut self.current)
                .chain(&mut self.glance);
            tabs.filter(|tab| **tab == old)
                .for_each(|tab| *tab = new.clone());
        }
    }

    /// Closes a document. The last one leaves a placeholder, so that the panels stay where they are.
    pub(crate) fn close(&mut self, tab: &Tab) {
        if self
            .layout
            .iter_all_tabs()
            .filter(|(_, own)| own.is_document())
            .count()
            > 1
        {
            self.layout
                .find_tab(tab)
                .and_then(|path| self.layout.remove_tab(path));
        } else {
            self.layout
                .iter_all_tabs_mut()
                .filter(|(_, own)| *own == tab)
                .for_each(|(_, own)| *own = Tab::Start);
        }
        self.find_current();
    }

    /// The document in the focused panel, or else the one that was current, or else any that is showing.
    fn find_current(&mut self) {
        let showing: Vec<_> = self
            .layout
            .iter_leaves()
            .filter_map(|(path, leaf)| {
                Some((
                    path,
                    leaf.tabs
                        .get(leaf.active.0)
                        .filter(|tab| tab.is_document())?,
                ))
            })
            .collect();
        let rank = |(path, tab): &&(_, &Tab)| {
            (
                Some(*path) != self.layout.focused_leaf(),
                Some(*tab) != self.current.as_ref(),
            )
        };
        self.current = showing
            .iter()
            .min_by_key(rank)
            .map(|(_, tab)| (*tab).clone());
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk, views: &mut Views) {
        let mut viewer = Viewer {
            desk,
            views,
            current: self.current.clone(),
            closed: None,
        };
        let area = DockArea::new(&mut self.layout)
            .style(style(ui))
            .tab_context_menus(false);
        area.show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut viewer);
        if let Some(tab) = viewer.closed {
            // Bots must not play on for a tab that is gone.
            if let Tab::Balance(game) = &tab {
                views
                    .balances
                    .get_mut(game)
                    .into_iter()
                    .for_each(BalanceView::cancel);
            }
            self.close(&tab);
        }
        self.find_current();
    }
}

fn style(ui: &Ui) -> egui_dock::Style {
    let (mut style, colors) = (egui_dock::Style::from_egui(ui.style()), colors(ui));
    (
        style.tab_bar.bg_fill,
        style.tab_bar.hline_color,
        style.tab_bar.height,
    ) = (colors.deep, colors.line, 28.0);
    (
        style.tab_bar.corner_radius,
        style.main_surface_border_rounding,
    ) = (0.into(), 0.into());
    (
        style.separator.color_idle,
        style.separator.color_hovered,
        style.separator.color_dragged,
    ) = (colors.line, colors.accent, colors.accent);
    (
        style.tab.tab_body.stroke,
        style.tab.tab_body.inner_margin,
        style.tab.tab_body.corner_radius,
    ) = (egui::Stroke::NONE, 0.into(), 0.into());
    style.separator.extra = 60.0;
    for tab in [
        &mut style.tab.active,
        &mut style.tab.focused,
        &mut style.tab.hovered,
    ] {
        (tab.bg_fill, tab.outline_color, tab.text_color) = (colors.panel, colors.line, colors.text);
    }
    let inactive = &mut style.tab.inactive;
    (
        inactive.bg_fill,
        inactive.outline_color,
        inactive.text_color,
    ) = (colors.deep, colors.deep, colors.faint);
    style
}

fn start(ui: &mut Ui, desk: &mut Desk) {
    if desk.workspace.project().collections().next().is_some() {
        return drop(ui.centered_and_justified(|ui| {
            ui.weak("Pick something in the project, or press Ctrl+N for something new.")
        }));
    }
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.3);
        ui.heading("What is your game made of?");
        ui.weak("A collection holds records of one type: items, recipes, levels.");
        ui.add_space(8.0);
        labelled_button(ui, Icon::Plus, "Make a collection")
            .clicked()
            .then(|| desk.ask(NameCollection::default()));
    });
}

struct Viewer<'a> {
    desk: &'a mut Desk,
    views: &'a mut Views,
    current: Option<Tab>,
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
            Tab::Problems if self.desk.findings.is_empty() => {
                with_icon(Icon::ListChecks, "Problems")
            }
            Tab::Problems => with_icon(
                Icon::ListChecks,
                &format!("Problems ({})", self.desk.findings.len()),
            ),
            Tab::Play => with_icon(Icon::Gamepad2, "Game"),
            Tab::Start => "Start".to_owned(),
            Tab::Record(address) => address.id().to_owned(),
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
            desk,
            views,
            current,
            ..
        } = self;
        desk.is_in_front = current.as_ref() == Some(tab);
        match tab {
            Tab::Project => views
                .tree
                .show(ui, desk, &views.specialists, current.as_ref()),
            Tab::Problems => panels::problems(ui, desk),
            Tab::Play => views.play.show(ui, desk),
            Tab::Start => start(ui, desk),
            Tab::Table(name) => views
                .tables
                .entry(name.clone())
                .or_default()
                .show(ui, desk, name),
            Tab::Type(name) => designer::show(ui, desk, name),
            Tab::Balance(game) => views
                .balances
                .entry(game.clone())
                .or_default()
                .show(ui, desk, game),
            Tab::Translations => views.translations.show(ui, desk),
            Tab::Record(address) => views.records.entry(address.clone()).or_default().show(
                ui,
                desk,
                &mut views.specialists,
                address,
            ),
            Tab::Page { game, name } => views
                .specialists
                .of(Some(game))
                .into_iter()
                .for_each(|specialist| specialist.show_page(name, ui, desk)),
            Tab::Source(path) => views
                .sources
                .entry(path.clone())
                .or_default()
                .show(ui, desk, path),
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
