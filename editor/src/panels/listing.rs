//! What the project tree lists, and in which order.

use std::collections::HashMap;
use std::sync::Arc;

use playbench_core::tooling::{Collection, Record};
use playbench_core::{Address, Project, ProjectPath, Severity};
use playbench_player::window::Icon;

use crate::desk::Desk;
use crate::dock::Tab;
use crate::specialist::Specialists;

/// The branch of files. No collection can have this name, since a name has no `/`.
pub(super) const FILES: &str = "/";

pub(super) const OWN: &str = "Your collections";

pub(super) enum Row {
    Heading(&'static str),
    /// A collection, or the files, with how many rows it holds.
    Branch(String, usize),
    /// A view that is not of one record, with its icon and its name.
    Page(Tab, Icon, String),
    /// A line for each.
    Records(Arc<[Address]>),
    File(ProjectPath),
}

impl Row {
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
            (Self::Branch(own, _), Tab::Table(name)) => own == name,
            _ => false,
        }
    }
}

/// How many findings lie in something, and the worst of them.
pub(super) type Count = Option<(usize, Severity)>;

fn add(count: Count, severity: Severity) -> Count {
    Some(count.map_or((1, severity), |(count, worst)| {
        (count + 1, worst.min(severity))
    }))
}

/// A collection's records as they are listed: by their `order` if they have one, else as in their files.
pub(crate) fn records_in_order<'a>(
    project: &'a Project,
    collection: &Collection,
) -> Vec<Record<'a>> {
    let mut records: Vec<_> = project.records(&collection.name).collect();
    if collection.schema.field("order").is_some() {
        let order = |record: &Record<'_>| record.field("order")?.as_i64();
        records.sort_by_cached_key(|record| order(record).unwrap_or(i64::MAX));
    }
    records
}

#[derive(Default)]
pub(super) struct Listing {
    rows: Vec<(Row, Count)>,
    /// How many lines there are up to the end of each row.
    ends: Vec<usize>,
    by_record: HashMap<Address, Count>,
    /// The records that pass the filter, by collection. Listing them again on every edit would take a large project too long.
    listed: HashMap<String, Arc<[Address]>>,
    /// The project and the filter that they were listed for.
    listed_for: Option<(Project, String)>,
}

impl Listing {
    pub(super) fn lines(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The row that a line belongs to, which of its lines that is, and the findings there.
    pub(super) fn line(&self, number: usize) -> (&Row, usize, Count) {
        let index = self.ends.partition_point(|end| *end <= number);
        let (row, count) = &self.rows[index];
        let within = number + row.lines() - self.ends[index];
        let count = match row {
            Row::Records(addresses) => self.by_record.get(&addresses[within]).copied().flatten(),
            _ => *count,
        };
        (row, within, count)
    }

    pub(super) fn line_of(&self, tab: &Tab) -> Option<usize> {
        let rows = self.rows.iter().map(|(row, _)| row);
        rows.flat_map(|row| (0..row.lines()).map(move |line| row.leads_to(line, tab)))
            .position(|leads| leads)
    }

    fn still_listed(
        &self,
        project: &Project,
        collection: &Collection,
        filter: &str,
    ) -> Option<Arc<[Address]>> {
        let (old, old_filter) = self.listed_for.as_ref()?;
        let is_as_it_was = old_filter == filter
            && collection.schema.field("order").is_none()
            && old.has_same_records(project, &collection.name);
        self.listed
            .get(&collection.name)
            .filter(|_| is_as_it_was)
            .cloned()
    }

    /// The listing of the desk as it is now. With a `filter`, it has the rows whose names contain that, and what they stand under.
    pub(super) fn renewed(
        &self,
        desk: &Desk,
        specialists: &Specialists,
        filter: &str,
        is_open: &dyn Fn(&str) -> bool,
    ) -> Self {
        let (project, filter) = (desk.workspace.project(), filter.trim().to_lowercase());
        let is_wanted = |name: &str| filter.is_empty() || name.to_lowercase().contains(&filter);
        let (mut by_record, mut by_file) = (HashMap::new(), HashMap::new());
        for finding in &desk.findings {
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
            let own = desk.findings.iter().filter(|finding| holds(&finding.file));
            own.map(|finding| finding.severity).fold(None, add)
        };
        let page = |tab, icon, name: &str| {
            is_wanted(name).then(|| (Row::Page(tab, icon, name.to_owned()), None))
        };

        let (mut rows, mut listed) = (Vec::new(), HashMap::new());
        let mut heading = None;
        for collection in project.collections() {
            let game = project
                .games()
                .find(|game| Some(game.name) == collection.game);
            let title = game.map_or(OWN, |game| game.title);
            if heading.replace(title) != Some(title) {
                rows.push((Row::Heading(title), None));
                rows.extend(
                    specialists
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
                rows.extend(game.and_then(|game| {
                    page(Tab::Balance(game.name.to_owned()), Icon::Scale, "Balance")
                }));
            }
            let (name, is_named) = (&collection.name, is_wanted(&collection.name));
            let addresses = self
                .still_listed(project, collection, &filter)
                .unwrap_or_else(|| {
                    let records = records_in_order(project, collection).into_iter();
                    records
                        .filter(|record| is_named || is_wanted(record.id()))
                        .map(Record::address)
                        .collect()
                });
            listed.insert(name.clone(), addresses.clone());
            let size = addresses.len();
            if is_named || size > 0 {
                rows.push((
                    Row::Branch(name.clone(), size),
                    count_where(&|path| collection.claims(path)),
                ));
            }
            if is_open(name) && size > 0 {
                rows.push((Row::Records(addresses), None));
            }
        }
        rows.extend((heading != Some(OWN)).then_some((Row::Heading(OWN), None)));
        rows.push((Row::Heading("Text"), None));
        rows.extend(page(Tab::Translations, Icon::Languages, "Translations"));
        let files = Vec::from_iter(
            project
                .files()
                .paths()
                .filter(|path| project.is_text(path) && is_wanted(path.as_str())),
        );
        if !files.is_empty() {
            rows.push((
                Row::Branch(FILES.to_owned(), files.len()),
                count_where(&|_| true),
            ));
        }
        for path in files.into_iter().filter(|_| is_open(FILES)) {
            rows.push((
                Row::File(path.clone()),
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
            listed_for: Some((project.clone(), filter)),
        }
    }
}

fn drop_bare_headings(rows: &mut Vec<(Row, Count)>) {
    let is_heading = |(row, _): &(Row, Count)| matches!(row, Row::Heading(_));
    // Of headings in a row, the last is the one with something under it.
    rows.reverse();
    rows.dedup_by(|earlier, later| is_heading(earlier) && is_heading(later));
    rows.reverse();
    rows.pop_if(|last| is_heading(last));
}
