//! Says what differs between two versions of a project, value by value.

use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use super::{Project, Record};
use crate::address::Address;
use crate::wording::{counted, excerpt};

/// One difference in the content.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// A record is new.
    Added(Address),
    /// A record is gone.
    Removed(Address),
    /// A value was one thing and is another.
    Value(Address, Json, Json),
    /// A free-form value was written one way and is written another, though its JSON is the same.
    Ron(Address, String, String),
    /// This many cells of a grid have changed, or else its size has.
    Grid(Address, Option<usize>),
}

impl Change {
    /// What has changed.
    pub fn address(&self) -> &Address {
        let (Self::Added(address)
        | Self::Removed(address)
        | Self::Value(address, ..)
        | Self::Ron(address, ..)
        | Self::Grid(address, _)) = self;
        address
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(address) => write!(formatter, "{address} added"),
            Self::Removed(address) => write!(formatter, "{address} removed"),
            Self::Value(address, Json::Array(old), Json::Array(new))
                if old
                    .iter()
                    .chain(new)
                    .any(|item| item.is_object() || item.is_array()) =>
            {
                write!(
                    formatter,
                    "{}: {} → {}",
                    address.short(),
                    old.len(),
                    counted(new.len(), "item")
                )
            }
            Self::Value(address, old, new) => write!(
                formatter,
                "{} {} → {}",
                address.short(),
                excerpt(&old.to_string()),
                excerpt(&new.to_string())
            ),
            Self::Ron(address, old, new) => write!(
                formatter,
                "{} {} → {}",
                address.short(),
                excerpt(old),
                excerpt(new)
            ),
            Self::Grid(address, Some(cells)) => write!(
                formatter,
                "{}: {} changed",
                address.id(),
                counted(*cells, "cell")
            ),
            Self::Grid(address, None) => write!(formatter, "{}: resized", address.id()),
        }
    }
}

impl Project {
    /// What has changed in a collection since `old`. Only files that differ are looked at.
    pub fn changes_since(&self, old: &Self, collection: &str) -> Vec<Change> {
        let (mut changes, mut removed, mut renamed) =
            (Vec::new(), Vec::new(), std::collections::HashMap::new());
        for gone in old
            .records_not_in(self, collection)
            .filter(|record| self.record(&record.address()).is_none())
        {
            let successor = self
                .record_by_former_id(collection, gone.id())
                .map(Record::address);
            match successor.filter(|successor| {
                old.record(successor).is_none() && !renamed.contains_key(successor)
            }) {
                Some(successor) => {
                    renamed.insert(successor, gone);
                }
                None => removed.push(Change::Removed(gone.address())),
            }
        }
        for record in self.records_not_in(old, collection) {
            match old
                .record(&record.address())
                .or(renamed.get(&record.address()).copied())
            {
                Some(before) => compare_records(before, record, &mut changes),
                None => changes.push(Change::Added(record.address())),
            }
        }
        [changes, removed].concat()
    }

    /// The records of the files that `other` does not share.
    fn records_not_in<'a>(
        &'a self,
        other: &Self,
        collection: &str,
    ) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let shared: std::collections::HashSet<_> = other
            .collection_index(collection)
            .into_iter()
            .flat_map(|collection_index| &collection_index.parsed_files)
            .map(Arc::as_ptr)
            .collect();
        let parsed_files = self
            .collection_index(collection)
            .into_iter()
            .flat_map(|collection_index| &collection_index.parsed_files)
            .filter(move |parsed| !shared.contains(&Arc::as_ptr(parsed)));
        parsed_files.flat_map(|parsed| {
            parsed
                .entries
                .iter()
                .map(move |entry| Record { parsed, entry })
        })
    }
}

fn compare_records(old: Record<'_>, new: Record<'_>, changes: &mut Vec<Change>) {
    let (mut old_json, mut new_json) = (old.json(), new.json());
    if let (Some(grid), Some(before), Some(after)) =
        (&new.collection().grid, old.grid(), new.grid())
    {
        (old_json[&grid.field], new_json[&grid.field]) = (Json::Null, Json::Null);
        if before != after {
            let cells = (before.size() == after.size()).then(|| {
                before
                    .cells()
                    .zip(after.cells())
                    .filter(|(old, new)| old != new)
                    .count()
            });
            changes.push(Change::Grid(new.address(), cells));
        }
    }
    compare(new.address(), &old_json, &new_json, changes);
}

fn compare(address: Address, old: &Json, new: &Json, changes: &mut Vec<Change>) {
    match (old, new) {
        _ if old == new => {}
        (Json::Object(before), Json::Object(after))
            if before.keys().any(|key| after.contains_key(key)) =>
        {
            for key in after
                .keys()
                .chain(before.keys().filter(|key| !after.contains_key(*key)))
            {
                compare(address.field(key), &old[key], &new[key], changes);
            }
        }
        (Json::Array(before), Json::Array(after)) if before.len() == after.len() => {
            for (index, (old, new)) in before.iter().zip(after).enumerate() {
                compare(address.item(index), old, new, changes);
            }
        }
        _ => changes.push(Change::Value(address, old.clone(), new.clone())),
    }
}
