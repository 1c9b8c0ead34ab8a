//! What the project tree lists, and in which order.

use std::collections::HashMap;
use std::sync::Arc;

use playbench_core::project::Record;
use playbench_core::{Address, ProjectPath, Severity};
use playbench_ui::Icon;

use crate::cache::{Cache, CollectionVersion};
use crate::context::{EditorContext, PluginViews};
use crate::new_ids::lone_record;
use crate::record_order::records_in_order;
use crate::tab::Tab;

/// The branch of files. No collection can have this name, since a name has no `/`.
pub(super) const FILES: &str = "/";

pub(super) const USER_COLLECTIONS: &str = "Your collections";

pub(super) enum TreeRow {
    Heading(&'static str),
    /// A collection, or the files, with how many rows it holds.
    Branch(String, usize),
    /// A view that stands in no branch, with its icon and its name.
    Page(Tab, Icon, String),
    /// A line for each.
    Records(Arc<[Address]>),
    File(ProjectPath),
}

impl TreeRow {
    fn lines(&self) -> usize {
        match self {
            Self::Records(addresses) => addresses.len(),
            _ => 1,
        }
    }

    pub(super) fn leads_to(&self, line: usize, tab: &Tab) -> bool {
        match (self, tab) {
            (Self::Records(own), Tab::Record(address)) => own[line] == *address,
            (Self::File(own), Tab::Source(path)) => own == path,
            (Self::Page(own, ..), tab) => own == tab,
            (Self::Branch(own, _), Tab::Table(name) | Tab::Type(name)) => own == name,
            _ => false,
        }
    }
}

/// How many findings lie in something, and the worst of them.
pub(super) type FindingCount = Option<(usize, Severity)>;

fn add(count: FindingCount, severity: Severity) -> FindingCount {
    Some(count.map_or((1, severity), |(count, worst)| {
        (count + 1, worst.min(severity))
    }))
}

/// The records of a collection that pass a filter.
type ListedRecords = Cache<Arc<[Address]>, (CollectionVersion, String)>;

/// The rows of the project tree.
#[derive(Default)]
pub(super) struct Listing {
    rows: Vec<(TreeRow, FindingCount)>,
    /// How many lines there are up to the end of each row.
    ends: Vec<usize>,
    by_record: HashMap<Address, FindingCount>,
    /// The records that pass the filter, by collection. Listing them again on every edit would take a large project too long.
    listed: HashMap<String, ListedRecords>,
}

impl Listing {
    pub(super) fn lines(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The row that a line belongs to, which of its lines that is, and the findings there.
    pub(super) fn line(&self, number: usize) -> (&TreeRow, usize, FindingCount) {
        let index = self.ends.partition_point(|end| *end <= number);
        let (row, count) = &self.rows[index];
        let within = number + row.lines() - self.ends[index];
        let count = match row {
            TreeRow::Records(addresses) => {
                self.by_record.get(&addresses[within]).copied().flatten()
            }
            _ => *count,
        };
        (row, within, count)
    }

    pub(super) fn line_of(&self, tab: &Tab) -> Option<usize> {
        let rows = self.rows.iter().map(|(row, _)| row);
        rows.flat_map(|row| (0..row.lines()).map(move |line| row.leads_to(line, tab)))
            .position(|leads| leads)
    }

    /// The listing of the context as it is now. With a `filter`, it has the rows whose names contain that, and what they stand under.
    pub(super) fn rebuilt(
        mut self,
        context: &EditorContext,
        plugin_views: &PluginViews,
        filter: &str,
        is_open: &dyn Fn(&str) -> bool,
    ) -> Self {
        let project = context.workspace.project();
        let filter = filter.trim().to_lowercase();
        let is_wanted = |name: &str| filter.is_empty() || name.to_lowercase().contains(&filter);
        let (mut by_record, mut by_file) = (HashMap::new(), HashMap::new());
        for finding in &context.findings {
            let of_record = finding
                .address
                .as_ref()
                .map(|address| by_record.entry(address.record()).or_default());
            for count in of_record
                .into_iter()
                .chain([by_file.entry(&finding.file).or_default()])
            {
                *count = add(*count, finding.severity);
            }
        }
        let count_where = |holds: &dyn Fn(&ProjectPath) -> bool| {
            let own = context
                .findings
                .iter()
                .filter(|finding| holds(&finding.file));
            own.map(|finding| finding.severity).fold(None, add)
        };
        let page = |tab, icon, name: &str| {
            is_wanted(name).then(|| (TreeRow::Page(tab, icon, name.to_owned()), None))
        };

        let mut rows = Vec::new();
        let mut listed = HashMap::new();
        let mut heading = None;
        if !project.external_games().is_empty() {
            rows.push((TreeRow::Heading("Your games"), None));
        }
        for game in project.external_games() {
            let name = format!("Balance of {}", game.name);
            rows.extend(page(Tab::Balance(game.name.clone()), Icon::Scale, &name));
        }
        for collection in project.collections() {
            let game = project
                .games()
                .find(|game| Some(game.name) == collection.game);
            let title = game.map_or(USER_COLLECTIONS, |game| game.title);
            if heading.replace(title) != Some(title) {
                rows.push((TreeRow::Heading(title), None));
                rows.extend(
                    plugin_views
                        .pages_of(collection.game)
                        .iter()
                        .filter_map(|own| {
                            let tab = Tab::Page {
                                game: game?.name.to_owned(),
                                name: own.name.to_owned(),
                            };
                            page(tab, own.icon, own.name)
                        }),
                );
                if let Some(game) = game {
                    rows.extend(page(
                        Tab::Balance(game.name.to_owned()),
                        Icon::Scale,
                        "Balance",
                    ));
                }
            }
            let name = &collection.name;
            let is_named = is_wanted(&collection.name);
            let count = count_where(&|path| collection.claims(path));
            if let Some(record) = lone_record(project, name) {
                let row = page(Tab::Record(record.address()), Icon::SlidersHorizontal, name);
                rows.extend(row.map(|(row, _)| (row, count)));
                continue;
            }
            // Any edit may change an `order`, so a collection that has one is always listed again.
            let is_ordered = collection.schema.field("order").is_some();
            let mut cache = self
                .listed
                .remove(name)
                .filter(|_| !is_ordered)
                .unwrap_or_default();
            let key = (CollectionVersion::of(project, name), filter.clone());
            let addresses = cache
                .get(key, || {
                    let records = records_in_order(project, collection).into_iter();
                    records
                        .filter(|record| is_named || is_wanted(record.id()))
                        .map(Record::address)
                        .collect()
                })
                .clone();
            listed.insert(name.clone(), cache);
            let size = addresses.len();
            if is_named || size > 0 {
                rows.push((TreeRow::Branch(name.clone(), size), count));
            }
            if is_open(name) && collection.game.is_none() && collection.refers_to_itself() {
                rows.extend(page(
                    Tab::Graph(name.clone()),
                    Icon::Workflow,
                    &format!("Graph of {name}"),
                ));
            }
            if is_open(name) && size > 0 {
                rows.push((TreeRow::Records(addresses), None));
            }
        }
        if heading != Some(USER_COLLECTIONS) {
            rows.push((TreeRow::Heading(USER_COLLECTIONS), None));
        }
        rows.push((TreeRow::Heading("Text"), None));
        rows.extend(page(Tab::Translations, Icon::Languages, "Translations"));
        let files = Vec::from_iter(
            project
                .files()
                .paths()
                .filter(|path| project.is_text(path) && is_wanted(path.as_str())),
        );
        if !files.is_empty() {
            rows.push((
                TreeRow::Branch(FILES.to_owned(), files.len()),
                count_where(&|_| true),
            ));
        }
        for path in files.into_iter().filter(|_| is_open(FILES)) {
            rows.push((
                TreeRow::File(path.clone()),
                by_file.get(path).copied().flatten(),
            ));
        }
        if !filter.is_empty() {
            drop_bare_headings(&mut rows);
        }
        let ends = rows.iter().scan(0, |end, (row, _)| {
            *end += row.lines();
            Some(*end)
        });
        Self {
            ends: ends.collect(),
            rows,
            by_record,
            listed,
        }
    }
}

fn drop_bare_headings(rows: &mut Vec<(TreeRow, FindingCount)>) {
    let is_heading = |(row, _): &(TreeRow, FindingCount)| matches!(row, TreeRow::Heading(_));
    // Of headings in a row, the last is the one with something under it.
    rows.reverse();
    rows.dedup_by(|earlier, later| is_heading(earlier) && is_heading(later));
    rows.reverse();
    rows.pop_if(|last| is_heading(last));
}
