//! The tabs, and where they are docked.

mod style;
mod views;

use egui_dock::{DockState, Node, NodeIndex};
use playbench_core::Address;
pub(crate) use views::Views;

use crate::tab::Tab;

/// How much of the height is left to the documents once Search or Changes is asked for.
const MAX_SHARE_ABOVE_PANEL: f32 = 0.6;

pub(crate) type DockLayout = DockState<Tab>;

fn default_layout(has_games: bool) -> DockLayout {
    let mut layout = DockLayout::new(vec![Tab::Start]);
    let tree = layout.main_surface_mut();
    let [mut middle, _] = tree.split_left(NodeIndex::root(), 0.18, vec![Tab::Project]);
    if has_games {
        [middle, _] = tree.split_right(middle, 0.6, vec![Tab::Play]);
    }
    tree.split_below(middle, 0.84, vec![Tab::Problems, Tab::Changes, Tab::Search]);
    layout
}

/// The open tabs, their layout, and which of them commands apply to.
pub(crate) struct Dock {
    pub(crate) layout: DockLayout,
    /// The document that commands apply to.
    pub(crate) current: Option<Tab>,
    /// A document that was only looked at. The next one that is opened takes its tab.
    preview_tab: Option<Tab>,
    /// The document whose tab was last scrolled into view.
    revealed: Option<Tab>,
}

impl Dock {
    pub(crate) fn new(layout: Option<DockLayout>, has_games: bool) -> Self {
        let is_usable = |layout: &DockLayout| {
            layout.find_tab(&Tab::Project).is_some()
                && layout.find_tab(&Tab::Play).is_some() == has_games
        };
        let mut dock = Self {
            layout: layout
                .filter(is_usable)
                .unwrap_or_else(|| default_layout(has_games)),
            current: None,
            preview_tab: None,
            revealed: None,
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

    /// Brings a panel that stands beside Problems to the front, with room for a list.
    pub(crate) fn open_panel(&mut self, tab: Tab) {
        if self.layout.find_tab(&tab).is_none() {
            if let Some(path) = self.layout.find_tab(&Tab::Problems) {
                self.layout.set_focused_node_and_surface(path.node_path());
            }
            self.layout.push_to_focused_leaf(tab.clone());
        }
        if let Some(path) = self
            .layout
            .find_tab(&tab)
            .filter(|path| path.node.is_right())
            && let Some(parent) = path.node.parent()
            && let Node::Vertical(split) = &mut self.layout[path.surface][parent]
        {
            split.fraction = split.fraction.min(MAX_SHARE_ABOVE_PANEL);
        }
        self.open(tab);
    }

    /// The open documents.
    pub(crate) fn documents(&self) -> Vec<Tab> {
        let tabs = self.layout.iter_all_tabs().map(|(_, tab)| tab);
        tabs.filter(|tab| tab.is_document()).cloned().collect()
    }

    fn add(&mut self, tab: Tab) {
        let is_spare = |own: &Tab| *own == Tab::Start || Some(own) == self.preview_tab.as_ref();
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
            if let Some(path) = beside {
                self.layout.set_focused_node_and_surface(path.node_path());
            }
            self.layout.push_to_focused_leaf(tab.clone());
        }
        // A table or a type is where records are reached from, so it stays when one is opened.
        self.preview_tab = Some(tab).filter(|tab| {
            tab.is_document()
                && !matches!(
                    tab,
                    Tab::Table(_)
                        | Tab::Type(_)
                        | Tab::Graph(_)
                        | Tab::Manual
                        | Tab::Translations
                        | Tab::Balance(_)
                )
        });
    }

    /// Keeps the current document's tab from being taken by the next one.
    pub(crate) fn pin_current(&mut self) {
        if self.preview_tab == self.current {
            self.preview_tab = None;
        }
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
                .chain(&mut self.preview_tab);
            for tab in tabs.filter(|tab| **tab == old) {
                *tab = new.clone();
            }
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
            if let Some(path) = self.layout.find_tab(tab) {
                self.layout.remove_tab(path);
            }
        } else {
            for (_, own) in self
                .layout
                .iter_all_tabs_mut()
                .filter(|(_, own)| *own == tab)
            {
                *own = Tab::Start;
            }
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
}
