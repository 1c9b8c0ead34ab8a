//! The project tree: each game's collections with their records, then the files.

use std::collections::HashMap;

use egui::{Align, Color32, Frame, Rect, ScrollArea, TextEdit, Ui, vec2};
use playbench_core::Project;
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;

use super::line::TreeLine;
use super::listing::{FILES, Listing, TreeRow, USER_COLLECTIONS};
use crate::cache::ChangeTracker;
use crate::commands;
use crate::context::{Command, CommandTarget, EditorContext, PluginViews, Request};
use crate::painter::thumbnail;
use crate::tab::Tab;
use crate::widgets::collection_color;

const ROW_HEIGHT: f32 = 26.0;
const MAX_OPEN_RECORDS: usize = 20;

/// The panel that lists collections, records and files.
#[derive(Default)]
pub(crate) struct ProjectTree {
    filter: String,
    /// Whether a branch is open, of those that have been opened or closed.
    folds: HashMap<String, bool>,
    /// The branch that is open only because a record in it was.
    unfolded: Option<String>,
    listing: Listing,
    /// The version of the context that the rows were made from.
    version: ChangeTracker<u64>,
    /// The tab whose row was last brought into view.
    revealed: ChangeTracker<Option<Tab>>,
}

impl ProjectTree {
    /// So that all collections are in view, they start closed if there are several games, and so does a long one among others.
    fn is_open(&self, project: &Project, branch: &str) -> bool {
        let hides_others = || {
            let mut later = project.collections().skip_while(|own| own.name != branch);
            later.next().is_some_and(|own| own.game.is_none())
                && later.next().is_some()
                && project.records(branch).nth(MAX_OPEN_RECORDS).is_some()
        };
        let starts_open = || branch != FILES && project.games().count() < 2 && !hides_others();
        !self.filter.is_empty() || self.folds.get(branch).copied().unwrap_or_else(starts_open)
    }

    fn rebuild(&mut self, context: &EditorContext, plugin_views: &PluginViews) {
        let old = std::mem::take(&mut self.listing);
        let is_open = |branch: &str| self.is_open(context.workspace.project(), branch);
        self.listing = old.rebuilt(context, plugin_views, &self.filter, &is_open);
    }

    /// Opens the branch of a record that was reached some other way. It closes again when another is
    /// opened so, or a few jumps would bury the rest of the project.
    fn unfold(&mut self, branch: &str) {
        if let Some(last) = self.unfolded.replace(branch.to_owned()) {
            self.folds.remove(&last);
        }
        self.folds.insert(branch.to_owned(), true);
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        plugin_views: &PluginViews,
        current: Option<&Tab>,
    ) {
        Frame::new().inner_margin(6).show(ui, |ui| {
            let filter = TextEdit::singleline(&mut self.filter)
                .hint_text("Filter")
                .prefix(Icon::Search.unicode().to_string())
                .desired_width(f32::INFINITY);
            let filter_has_changed = ui
                .add(filter)
                .accessible_name("Filter the project")
                .changed();
            if self.version.has_changed(context.version) || filter_has_changed {
                self.rebuild(context, plugin_views);
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            let has_moved = self.revealed.has_changed(current.cloned());
            if let Some(Tab::Record(address)) = current.filter(|_| has_moved)
                && self.filter.is_empty()
                && !self.is_open(context.workspace.project(), address.collection())
            {
                self.unfold(address.collection());
                self.rebuild(context, plugin_views);
            }
            let scroll_to = current
                .filter(|_| has_moved)
                .and_then(|tab| self.listing.line_of(tab));
            if self.listing.lines() == 0 {
                ui.add_space(6.0);
                ui.weak("Nothing matches");
            }
            let mut toggled = None;
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                self.listing.lines(),
                |ui, shown| {
                    if let Some(index) = scroll_to {
                        let top =
                            ui.cursor().top() + (index as f32 - shown.start as f32) * ROW_HEIGHT;
                        let row =
                            Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT);
                        // One that was clicked must stay under the pointer. One that was out of view is shown among its neighbours.
                        let is_far = !ui.clip_rect().intersects(row);
                        ui.scroll_to_rect(row, is_far.then_some(Align::Center));
                    }
                    for line in shown {
                        toggled = toggled.take().or(self.row(ui, context, line, current));
                    }
                },
            );
            if let Some(branch) = toggled {
                let is_open = self.is_open(context.workspace.project(), &branch);
                if self.unfolded.as_ref() == Some(&branch) {
                    self.unfolded = None;
                }
                self.folds.insert(branch, !is_open);
                self.rebuild(context, plugin_views);
                ui.request_repaint();
            }
        });
    }

    /// Draws a line. Returns the name of its branch if that is to be opened or closed.
    fn row(
        &self,
        ui: &mut Ui,
        context: &mut EditorContext,
        number: usize,
        current: Option<&Tab>,
    ) -> Option<String> {
        let (row, within, count) = self.listing.line(number);
        let is_current = current.is_some_and(|tab| row.leads_to(within, tab));
        let project = context.project();
        let colors = colors(ui);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let mut line = TreeLine {
            ui,
            rect,
            count,
            is_current,
        };
        match row {
            TreeRow::Heading(title) => {
                if *title == USER_COLLECTIONS && line.trailing_button(Icon::Plus, "New collection")
                {
                    context.requests.push(Request::Run(
                        Command::NewCollection,
                        CommandTarget::default(),
                    ));
                }
                line.words(4.0, &title.to_uppercase(), 11.0, colors.faint);
            }
            TreeRow::Branch(name, size) => {
                let (collection, shown) = if name == FILES {
                    (None, "files")
                } else {
                    (project.collection(name).ok(), name.as_str())
                };
                if collection.is_some() {
                    line.tint(collection_color(line.ui, &project, name));
                }
                let response = line.button(shown);
                let is_folded = line.leading_button(
                    if self.is_open(&project, name) {
                        Icon::ChevronDown
                    } else {
                        Icon::ChevronRight
                    },
                    &format!("Fold {shown}"),
                );
                if let Some(collection) = collection {
                    let target = CommandTarget {
                        collection: Some(name.clone()),
                        record: None,
                    };
                    // A table of one row, such as a game's settings, is better read as a form.
                    let only = project.records(name).next().filter(|_| {
                        response.clicked()
                            && collection.game.is_some()
                            && project.records(name).nth(1).is_none()
                    });
                    if let Some(record) = only {
                        context.requests.push(Request::Show(record.address()));
                    }
                    let mut command =
                        (response.clicked() && only.is_none()).then_some(Command::Table);
                    command = command.or(line
                        .trailing_button(Icon::Plus, &format!("New in {name}"))
                        .then_some(Command::New));
                    if collection.game.is_none()
                        && line.trailing_button(Icon::Shapes, &format!("Type of {name}"))
                    {
                        command = Some(Command::Type);
                    }
                    let groups: [&[Command]; 2] = [
                        &[Command::New, Command::Table, Command::Graph, Command::Type],
                        &[Command::Import, Command::Export],
                    ];
                    response
                        .context_menu(|ui| command = commands::menu(ui, context, &target, &groups));
                    if let Some(command) = command {
                        context.requests.push(Request::Run(command, target));
                    }
                }
                line.trailing_text(&size.to_string(), colors.faint);
                line.name(24.0, shown, colors.text);
                return (is_folded || collection.is_none() && response.clicked())
                    .then(|| name.clone());
            }
            TreeRow::Page(tab, icon, name) => {
                if line.button(name).clicked() {
                    context.requests.push(Request::Open(tab.clone()));
                }
                line.icon(4.0, *icon);
                line.name(24.0, name, colors.text);
            }
            TreeRow::Records(addresses) => {
                let address = &addresses[within];
                let record = project.record(address)?;
                let response = line.button(&address.to_string());
                let picture =
                    Rect::from_center_size(rect.left_center() + vec2(33.0, 0.0), vec2(18.0, 18.0));
                match record.art() {
                    _ if record.collection().has_layers() => {
                        thumbnail(line.ui, &project, record, picture);
                    }
                    Some(art) => Picture::of(line.ui.ctx(), &project, &art, picture.width()).paint(
                        line.ui,
                        picture,
                        Color32::WHITE,
                    ),
                    None => line.words(
                        26.0,
                        &Icon::Box.unicode().to_string(),
                        14.0,
                        collection_color(line.ui, &project, address.collection()),
                    ),
                }
                if context.is_unsaved(address) {
                    line.trailing_text("•", colors.accent);
                }
                if record.is_draft() {
                    line.trailing_text("draft", colors.faint);
                }
                line.name(
                    48.0,
                    address.id(),
                    if context.is_unsaved(address) {
                        colors.accent
                    } else {
                        colors.text
                    },
                );
                if response.clicked() {
                    context.requests.push(Request::Show(address.clone()));
                }
                response.context_menu(|ui| {
                    let groups: [&[Command]; 2] = [
                        &[Command::Play, Command::Source, Command::UsedBy],
                        &[Command::Duplicate, Command::Rename, Command::Delete],
                    ];
                    let target = address.clone().into();
                    if let Some(command) = commands::menu(ui, context, &target, &groups) {
                        context.requests.push(Request::Run(command, target));
                    }
                });
            }
            TreeRow::File(path) => {
                let is_clicked = line
                    .button(path.as_str())
                    .on_hover_text(path.as_str())
                    .clicked();
                if is_clicked {
                    context
                        .requests
                        .push(Request::ShowSource(path.clone(), None));
                }
                line.icon(26.0, Icon::FileText);
                line.name(
                    48.0,
                    path.name(),
                    if context.unsaved.contains(path) {
                        colors.accent
                    } else {
                        colors.text
                    },
                );
            }
        }
        None
    }
}
