//! The project tree: each game's collections with their records, then the files.

use std::collections::HashMap;

use egui::{Color32, FontId, Frame, Rect, ScrollArea, TextEdit, Ui, vec2};
use playbench_core::tooling::{Collection, Record, Step};
use playbench_core::{Address, Project, ProjectPath, Severity};
use playbench_player::window::Icon;
use playbench_player::window::art::Picture;
use playbench_player::window::theme::colors;

use super::line::{Count, Line};
use crate::commands::{self, Command, Subject};
use crate::desk::{Desk, Request};
use crate::dock::Tab;
use crate::painter::thumbnail;
use crate::specialist::{Page, Specialists};

const ROW_HEIGHT: f32 = 24.0;
/// The branch of files. No collection can have this name, since a name has no `/`.
const FILES: &str = "/";

const OWN: &str = "Your collections";

enum Row {
    Heading(&'static str),
    /// A collection, or the files, with how many rows it holds.
    Branch(String, usize),
    /// A view that is not of one record, with its icon and its name.
    Page(Tab, Icon, String),
    Record(Address),
    File(ProjectPath),
}

#[derive(Default)]
pub(crate) struct Tree {
    filter: String,
    /// Whether a branch is open, of those that have been opened or closed.
    folds: HashMap<String, bool>,
    rows: Vec<(Row, Count)>,
    /// The version of the desk that the rows were made from.
    version: Option<u64>,
    /// The tab whose row was last brought into view.
    followed: Option<Tab>,
}

/// A collection's records as they are listed: by their `order` if they have one, else as in their files.
pub(crate) fn records_in_order<'a>(
    project: &'a Project,
    collection: &Collection,
) -> Vec<Record<'a>> {
    let mut records: Vec<_> = project.records(&collection.name).collect();
    if collection.schema.field("order").is_some() {
        let order = |record: &Record<'_>| {
            record
                .locate(&[Step::Name("order".to_owned())])
                .ok()?
                .value?
                .as_i64()
        };
        records.sort_by_cached_key(|record| order(record).unwrap_or(i64::MAX));
    }
    records
}

impl Tree {
    /// With several games, collections start closed, so that all of them are in view.
    fn is_open(&self, project: &Project, branch: &str) -> bool {
        !self.filter.is_empty()
            || self
                .folds
                .get(branch)
                .copied()
                .unwrap_or_else(|| branch != FILES && project.games().count() < 2)
    }

    fn rebuild(&mut self, desk: &Desk, specialists: &Specialists) {
        let (project, filter) = (desk.workspace.project(), self.filter.trim().to_lowercase());
        let is_wanted = |name: &str| filter.is_empty() || name.to_lowercase().contains(&filter);
        let add = |count: Count, severity: Severity| {
            Some(count.map_or((1, severity), |(count, worst)| {
                (count + 1, worst.min(severity))
            }))
        };
        let (mut by_record, mut by_file) = (HashMap::new(), HashMap::new());
        for finding in &desk.findings {
            let counts = finding
                .address
                .as_ref()
                .map(|address| by_record.entry(address.record()).or_default())
                .into_iter();
            counts
                .chain([by_file.entry(&finding.file).or_default()])
                .for_each(|count| *count = add(*count, finding.severity));
        }
        let count_where = |holds: &dyn Fn(&ProjectPath) -> bool| {
            desk.findings
                .iter()
                .filter(|finding| holds(&finding.file))
                .map(|finding| finding.severity)
                .fold(None, add)
        };
        let mut rows = Vec::new();
        let branch = |rows: &mut Vec<_>, name: &str, count, leaves: Vec<(Row, Count)>| {
            rows.push((Row::Branch(name.to_owned(), leaves.len()), count));
            rows.extend(leaves.into_iter().filter(|_| self.is_open(project, name)));
        };
        let mut heading = None;
        for collection in project.collections() {
            let title = project
                .games()
                .find(|game| Some(game.name) == collection.game)
                .map_or(OWN, |game| game.title);
            if heading.replace(title) != Some(title) {
                let tab = |page: &Page| Tab::Page {
                    game: collection.game.unwrap_or_default().to_owned(),
                    name: page.name.to_owned(),
                };
                let pages = specialists
                    .pages_of(collection.game)
                    .iter()
                    .filter(|page| is_wanted(page.name))
                    .map(|page| Row::Page(tab(page), page.icon, page.name.to_owned()));
                rows.extend(
                    [Row::Heading(title)]
                        .into_iter()
                        .chain(pages)
                        .chain(
                            collection
                                .game
                                .filter(|_| is_wanted("Balance"))
                                .map(|game| {
                                    Row::Page(
                                        Tab::Balance(game.to_owned()),
                                        Icon::Scale,
                                        "Balance".to_owned(),
                                    )
                                }),
                        )
                        .map(|row| (row, None)),
                );
            }
            let records = records_in_order(project, collection)
                .into_iter()
                .filter(|record| is_wanted(record.id()))
                .map(Record::address);
            let leaves = records
                .map(|address| {
                    (
                        by_record.get(&address).copied().flatten(),
                        Row::Record(address),
                    )
                })
                .map(|(count, row)| (row, count))
                .collect();
            branch(
                &mut rows,
                &collection.name,
                count_where(&|path| collection.claims(path)),
                leaves,
            );
        }
        let files = project
            .files()
            .paths()
            .filter(|path| project.is_text(path) && is_wanted(path.as_str()));
        rows.extend((heading != Some(OWN)).then_some((Row::Heading(OWN), None)));
        rows.push((Row::Heading("Text"), None));
        rows.push((
            Row::Page(
                Tab::Translations,
                Icon::Languages,
                "Translations".to_owned(),
            ),
            None,
        ));
        branch(
            &mut rows,
            FILES,
            count_where(&|_| true),
            files
                .map(|path| {
                    (
                        Row::File(path.clone()),
                        by_file.get(path).copied().flatten(),
                    )
                })
                .collect(),
        );
        (self.rows, self.version) = (rows, Some(desk.version));
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        specialists: &Specialists,
        current: Option<&Tab>,
    ) {
        Frame::new().inner_margin(6).show(ui, |ui| {
            let filter = TextEdit::singleline(&mut self.filter)
                .hint_text("Filter")
                .prefix(Icon::Search.unicode().to_string())
                .desired_width(f32::INFINITY);
            if ui
                .add(filter)
                .accessible_name("Filter the project")
                .changed()
                || self.version != Some(desk.version)
            {
                self.rebuild(desk, specialists);
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            let is_current = |row: &Row| match (row, current) {
                (Row::Record(own), Some(Tab::Record(address))) => own == address,
                (Row::File(own), Some(Tab::Source(path))) => own == path,
                (Row::Page(own, ..), Some(tab)) => own == tab,
                (Row::Branch(own, _), Some(Tab::Table(name))) => own == name,
                _ => false,
            };
            let has_moved =
                std::mem::replace(&mut self.followed, current.cloned()).as_ref() != current;
            if let Some(Tab::Record(address)) = current.filter(|_| has_moved)
                && self.folds.insert(address.collection().to_owned(), true) != Some(true)
            {
                self.rebuild(desk, specialists);
            }
            let follow = has_moved
                .then(|| self.rows.iter().position(|(row, _)| is_current(row)))
                .flatten();
            let mut toggled = None;
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                self.rows.len(),
                |ui, shown| {
                    if let Some(index) = follow {
                        let top =
                            ui.cursor().top() + (index as f32 - shown.start as f32) * ROW_HEIGHT;
                        ui.scroll_to_rect(
                            Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT),
                            None,
                        );
                    }
                    for (row, count) in &self.rows[shown] {
                        toggled =
                            toggled
                                .take()
                                .or(self.row(ui, desk, row, *count, is_current(row)));
                    }
                },
            );
            if let Some(branch) = toggled {
                let is_open = self.is_open(desk.workspace.project(), &branch);
                self.folds.insert(branch, !is_open);
                self.rebuild(desk, specialists);
                ui.request_repaint();
            }
        });
    }

    /// Draws a row. Returns the name of its branch if that is to be opened or closed.
    fn row(
        &self,
        ui: &mut Ui,
        desk: &mut Desk,
        row: &Row,
        count: Count,
        is_current: bool,
    ) -> Option<String> {
        let (project, colors) = (desk.project(), colors(ui));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let mut line = Line {
            ui,
            rect,
            count,
            is_current,
        };
        match row {
            Row::Heading(title) => {
                if *title == OWN && line.trailing_button(Icon::Plus, "New collection") {
                    desk.requests
                        .push(Request::Run(Command::NewCollection, Subject::default()));
                }
                line.words(
                    4.0,
                    &title.to_uppercase(),
                    FontId::proportional(11.0),
                    colors.faint,
                );
            }
            Row::Branch(name, size) => {
                let (collection, shown) = if name == FILES {
                    (None, "files")
                } else {
                    (project.collection(name).ok(), name.as_str())
                };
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
                    let subject = Subject {
                        collection: Some(name.clone()),
                        record: None,
                    };
                    let mut command = response.clicked().then_some(Command::Table);
                    command = command.or(line
                        .trailing_button(Icon::Plus, &format!("New in {name}"))
                        .then_some(Command::New));
                    if collection.game.is_none()
                        && line.trailing_button(Icon::Shapes, &format!("Type of {name}"))
                    {
                        command = Some(Command::Type);
                    }
                    let groups: [&[Command]; 2] = [
                        &[Command::New, Command::Table, Command::Type],
                        &[Command::Import, Command::Export],
                    ];
                    response
                        .context_menu(|ui| command = commands::menu(ui, desk, &subject, &groups));
                    desk.requests
                        .extend(command.map(|command| Request::Run(command, subject)));
                }
                line.trailing_words(&size.to_string(), colors.faint);
                line.name(24.0, shown, colors.text);
                return (is_folded || collection.is_none() && response.clicked())
                    .then(|| name.clone());
            }
            Row::Page(tab, icon, name) => {
                desk.requests.extend(
                    line.button(name)
                        .clicked()
                        .then(|| Request::Open(tab.clone())),
                );
                line.icon(4.0, *icon);
                line.name(24.0, name, colors.text);
            }
            Row::Record(address) => {
                let (record, response) =
                    (project.record(address)?, line.button(&address.to_string()));
                let picture =
                    Rect::from_center_size(rect.left_center() + vec2(33.0, 0.0), vec2(18.0, 18.0));
                match record.art() {
                    _ if record.grid().is_some() => thumbnail(line.ui, record, picture),
                    Some(art) => Picture::of(line.ui.ctx(), &project, &art, picture.width()).paint(
                        line.ui,
                        picture,
                        Color32::WHITE,
                    ),
                    None => line.icon(26.0, Icon::Box),
                }
                record
                    .is_draft()
                    .then(|| line.trailing_words("draft", colors.faint));
                line.name(48.0, address.id(), colors.text);
                desk.requests
                    .extend(response.clicked().then(|| Request::Show(address.clone())));
                response.context_menu(|ui| {
                    let groups: [&[Command]; 2] = [
                        &[Command::Play, Command::Source, Command::UsedBy],
                        &[Command::Duplicate, Command::Rename, Command::Delete],
                    ];
                    let subject = address.clone().into();
                    desk.requests.extend(
                        commands::menu(ui, desk, &subject, &groups)
                            .map(|command| Request::Run(command, subject)),
                    );
                });
            }
            Row::File(path) => {
                let is_clicked = line
                    .button(path.as_str())
                    .on_hover_text(path.as_str())
                    .clicked();
                desk.requests
                    .extend(is_clicked.then(|| Request::ShowSource(path.clone(), None)));
                line.icon(26.0, Icon::FileText);
                line.name(
                    48.0,
                    path.name(),
                    if desk.unsaved.contains(path) {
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
