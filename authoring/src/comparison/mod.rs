//! All that differs between two versions of a project, in a designer's words, and how each difference is reverted.

mod layers;
mod revert;
mod words;

use std::collections::{HashMap, HashSet};

pub use layers::{LayerDifference, LayerVersion};
use playbench_core::project::{Change, Formulas, Record, Rule};
use playbench_core::{Address, Code, Finding, Project, ProjectPath, codes, counted};
use serde_json::Value as Json;
pub use words::value_in_words;

/// What a difference is in.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Subject {
    /// A record, or a value of one.
    Record(Change),
    /// A computed field of a collection.
    Computed { collection: String, name: String },
    /// The rules of a collection that have this code.
    Rule { collection: String, code: String },
    /// A file, where no other difference accounts for its change.
    File(ProjectPath),
}

/// One thing that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// What it is in.
    pub subject: Subject,
    /// What it belongs to: a record's address, a collection's name or a file's path.
    pub owner: String,
    /// The part of that: `price`, `loot[0].chance`. It is empty for the whole.
    pub part: String,
    /// What has become of it: `10 → 12`, `added`.
    pub words: String,
    /// What a record or a value was and is, in words. A side that has none is empty.
    pub sides: Option<[String; 2]>,
}

impl Difference {
    /// The record or the value that it is in, if it is in one.
    pub fn address(&self) -> Option<&Address> {
        match &self.subject {
            Subject::Record(change) => Some(change.address()),
            _ => None,
        }
    }

    /// A change of a record, in words.
    pub fn of_change(old: &Project, new: &Project, change: Change) -> Self {
        Self::of_versions(
            [old, new].map(|project| project.record(change.address())),
            change,
        )
    }

    fn of_versions([old, new]: [Option<Record<'_>>; 2], change: Change) -> Self {
        let address = change.address();
        let shown = |record: Option<Record<'_>>, value: &Json| {
            let located = record
                .and_then(|record| Some((record, record.locate(address.steps()).ok()?.shape?)));
            value_in_words(
                located.map(|(record, shape)| (&record.collection().schema, shape)),
                value,
            )
        };
        let whole = |record: Option<Record<'_>>| {
            let words = record.map(|own| shown(record, &own.json_without_ids()));
            words
                .filter(|words| words != words::EMPTY)
                .unwrap_or_default()
        };
        let arrow = |sides: [String; 2]| (sides.join(" → "), Some(sides));
        let (words, sides) = match &change {
            Change::Added(_) => ("added".to_owned(), Some([String::new(), whole(new)])),
            Change::Removed(_) => ("deleted".to_owned(), Some([whole(old), String::new()])),
            Change::Renamed(_, id) => (
                format!("renamed from {id}"),
                Some([id.clone(), address.id().to_owned()]),
            ),
            Change::Value(_, before, after) => match items_gone_and_come(before, after) {
                Some([gone, come]) => {
                    let items = |record, items: Vec<Json>| {
                        if items.is_empty() {
                            String::new()
                        } else {
                            shown(record, &items.into())
                        }
                    };
                    let sides = [items(old, gone), items(new, come)];
                    let phrases = ["loses", "gains"]
                        .into_iter()
                        .zip(&sides)
                        .filter(|(_, items)| !items.is_empty());
                    let phrases =
                        Vec::from_iter(phrases.map(|(verb, items)| format!("{verb} {items}")));
                    (phrases.join(", and "), None)
                }
                // Words can be the same for different values, such as 5 and "5".
                None => match [shown(old, before), shown(new, after)] {
                    [old, new] if old == new => arrow([before, after].map(Json::to_string)),
                    sides => arrow(sides),
                },
            },
            Change::Ron(_, before, after) => arrow([before.clone(), after.clone()]),
            Change::Grid(_, Some(cells)) => (format!("{} painted", counted(*cells, "tile")), None),
            Change::Grid(_, None) => {
                let size =
                    |record: Option<Record<'_>>| record.and_then(Record::size).unwrap_or_default();
                let [before, after] = [old, new]
                    .map(size)
                    .map(|[width, height]| format!("{width} × {height}"));
                (format!("resized from {before} to {after}"), None)
            }
        };
        Self {
            owner: address.record().to_string(),
            part: address.path(),
            words,
            sides,
            subject: Subject::Record(change),
        }
    }
}

/// The items that only the old list has and those that only the new one has, where that says more than both lists would.
fn items_gone_and_come(before: &Json, after: &Json) -> Option<[Vec<Json>; 2]> {
    let (before, after) = (before.as_array()?, after.as_array()?);
    let only_in = |own: &[Json], other: &[Json]| {
        let mut counts = HashMap::<&Json, usize>::new();
        for item in other {
            *counts.entry(item).or_default() += 1;
        }
        let mut only = Vec::new();
        for item in own {
            match counts.get_mut(item) {
                Some(count @ 1..) => *count -= 1,
                _ => only.push(item.clone()),
            }
        }
        only
    };
    let is_long = before.len().max(after.len()) > words::MAX_ITEMS
        || before
            .iter()
            .any(|item| item.is_object() || item.is_array());
    is_long.then(|| [only_in(before, after), only_in(after, before)])
}

fn rules_of<'a>(formulas: &'a Formulas, collection: &str, code: &str) -> Vec<&'a Rule> {
    let rules = formulas.rules.iter();
    rules
        .filter(|rule| rule.collection == collection && rule.code == code)
        .collect()
}

/// What has become of something that has this text in each version that has it.
fn change_in_words(before: Option<&str>, after: Option<&str>) -> String {
    match (before, after) {
        (None, after) => format!("added: {}", after.unwrap_or_default()),
        (Some(_), None) => "deleted".to_owned(),
        (Some(before), Some(after)) if before == after => {
            "has another message or severity".to_owned()
        }
        (Some(before), Some(after)) => format!("{before} → {after}"),
    }
}

fn formula_differences(old: &Formulas, new: &Formulas) -> Vec<Difference> {
    let mut differences = Vec::<Difference>::new();
    let mut add = |subject, owner: &str, part, words| {
        if differences.iter().all(|known| known.subject != subject) {
            let owner = owner.to_owned();
            differences.push(Difference {
                subject,
                owner,
                part,
                words,
                sides: None,
            });
        }
    };
    for (collection, fields) in new.computed.iter().chain(&old.computed) {
        for name in fields.keys() {
            let [before, after] =
                [old, new].map(|own| Some(own.computed.get(collection)?.get(name)?.as_str()));
            if before != after {
                let subject = Subject::Computed {
                    collection: collection.clone(),
                    name: name.clone(),
                };
                add(
                    subject,
                    collection,
                    format!("computed field {name}"),
                    change_in_words(before, after),
                );
            }
        }
    }
    for Rule {
        collection, code, ..
    } in new.rules.iter().chain(&old.rules)
    {
        let [before, after] = [old, new].map(|own| rules_of(own, collection, code));
        if before != after {
            let [before, after] =
                [before, after].map(|rules| rules.first().map(|rule| rule.check.as_str()));
            let subject = Subject::Rule {
                collection: collection.clone(),
                code: code.clone(),
            };
            add(
                subject,
                collection,
                format!("rule {code}"),
                change_in_words(before, after),
            );
        }
    }
    differences
}

/// What has become of a file whose records and formulas are as they were.
fn file_in_words(old: &Project, new: &Project, path: &ProjectPath) -> String {
    let of_type = |project: &Project| {
        let own = project
            .collections()
            .find(|own| own.schema_file.as_ref() == Some(path));
        own.map(|own| own.name.clone())
    };
    match (
        old.files().contains(path),
        new.files().contains(path),
        of_type(new).or(of_type(old)),
    ) {
        (false, _, Some(collection)) => format!("the type of {collection} is new"),
        (false, ..) => "added".to_owned(),
        (_, false, _) => "deleted".to_owned(),
        (.., Some(collection)) => format!("the type of {collection} has changed"),
        _ if *path == ProjectPath::manifest() => {
            "the project's collections or settings have changed".to_owned()
        }
        _ if [old, new].iter().any(|own| {
            own.findings()
                .iter()
                .any(|finding| finding.is_error() && finding.file == *path)
        }) =>
        {
            "changed".to_owned()
        }
        _ if new.collection_of(path).is_some() => {
            "its comments, order or layout have changed".to_owned()
        }
        _ => "changed".to_owned(),
    }
}

/// The files of the records that cannot be read whole in one of the versions, each with the error that says why.
pub fn unreadable_files<'a>(
    old: &'a Project,
    new: &'a Project,
) -> HashMap<&'a ProjectPath, &'a Finding> {
    let codes = [
        codes::MERGE_CONFLICT,
        codes::MALFORMED_GRID,
        codes::MISSING_GRID,
        codes::LAYER_SIZE,
    ]
    .map(Code::name);
    let mut errors = HashMap::new();
    for project in [old, new] {
        let of_layers = project
            .findings()
            .iter()
            .filter(|finding| codes.contains(&finding.code));
        let of_layers =
            HashMap::<_, _>::from_iter(of_layers.map(|finding| (&finding.file, finding)));
        for parsed in project
            .collections()
            .flat_map(|own| project.parsed_files_of(&own.name))
        {
            if let Some(error) = parsed.syntax_error().or(parsed
                .paths
                .iter()
                .find_map(|path| of_layers.get(path).copied()))
            {
                errors.extend(parsed.paths.iter().map(|path| (path, error)));
            }
        }
    }
    errors
}

/// Every difference between two versions of a project: those of formulas, then of records, then of other files.
pub fn differences(old: &Project, new: &Project) -> Vec<Difference> {
    let mut differences = formula_differences(old.formulas(), new.formulas());
    let (mut explained, errors) = (HashSet::new(), unreadable_files(old, new));
    let manifest = ProjectPath::manifest();
    if !differences.is_empty() && !revert::has_other_settings(old, new) {
        explained.insert(&manifest);
    }
    let gone = old
        .collections()
        .filter(|own| new.collection(&own.name).is_err());
    for collection in new.collections().chain(gone) {
        let renamed = new.renamed_since(old, &collection.name);
        for change in new.changes_since(old, &collection.name) {
            let address = change.address();
            let versions = [
                old.record(address).or(renamed.get(address.id()).copied()),
                new.record(address),
            ];
            let files = Vec::from_iter(versions.into_iter().flatten().flat_map(Record::files));
            if !files.iter().any(|path| errors.contains_key(path)) {
                explained.extend(files);
                differences.push(Difference::of_versions(versions, change));
            }
        }
    }
    for path in old.files().differences(new.files()) {
        if !explained.contains(&path) {
            differences.push(Difference {
                owner: path.to_string(),
                part: String::new(),
                words: match errors.get(&path) {
                    Some(error) => format!(
                        "cannot be compared: {}:{}: {}",
                        error.file.name(),
                        error.line,
                        error.message
                    ),
                    None => file_in_words(old, new, &path),
                },
                sides: None,
                subject: Subject::File(path),
            });
        }
    }
    differences
}
