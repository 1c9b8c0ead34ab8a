//! Says what differs between two versions of a project, value by value.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use super::{Project, Record};
use crate::address::{Address, Step};
use crate::grid::Grid;
use crate::wording::{counted, excerpt};

/// One difference in the content.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// A record is new.
    Added(Address),
    /// A record is gone.
    Removed(Address),
    /// The record at this address had that id.
    Renamed(Address, String),
    /// A value was one thing and is another.
    Value(Address, Json, Json),
    /// A free-form value was written one way and is written another, though its JSON is the same.
    Ron(Address, String, String),
    /// This many cells of a record's grid, or of one of its layers, have changed. With none, its size has.
    Grid(Address, Option<usize>),
}

impl Change {
    /// What has changed.
    pub fn address(&self) -> &Address {
        let (Self::Added(address)
        | Self::Removed(address)
        | Self::Renamed(address, _)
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
            Self::Renamed(address, old) => {
                write!(formatter, "{address} renamed from {}", excerpt(old))
            }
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
                address.short(),
                counted(*cells, "cell")
            ),
            Self::Grid(address, None) => write!(formatter, "{}: resized", address.id()),
        }
    }
}

impl Project {
    /// What has changed in a collection since `old`. Only files that differ are looked at.
    pub fn changes_since(&self, old: &Self, collection: &str) -> Vec<Change> {
        let (mut changes, renamed) = (Vec::new(), self.renamed_since(old, collection));
        for record in self.records_not_in(old, collection) {
            match old
                .record(&record.address())
                .or(renamed.get(record.id()).copied())
            {
                Some(before) => compare_records(before, record, &mut changes),
                None => changes.push(Change::Added(record.address())),
            }
        }
        let former_ids = HashSet::<_>::from_iter(renamed.values().map(|record| record.id()));
        let gone = self
            .gone_since(old, collection)
            .filter(|record| !former_ids.contains(record.id()));
        changes.extend(gone.map(|record| Change::Removed(record.address())));
        changes
    }

    fn gone_since<'a>(
        &'a self,
        old: &'a Self,
        collection: &'a str,
    ) -> impl Iterator<Item = Record<'a>> {
        let records = old.records_not_in(self, collection);
        records.filter(|record| self.record(&record.address()).is_none())
    }

    /// The records of `old` that now have another id, under that. A record is known by its former ids, by being the only one
    /// with its values, or else by standing in the same place and having most of them.
    pub fn renamed_since<'a>(
        &'a self,
        old: &'a Self,
        collection: &'a str,
    ) -> HashMap<&'a str, Record<'a>> {
        let (mut renamed, mut others) = (HashMap::new(), Vec::new());
        let is_new = |record: &Record<'_>| old.record(&record.address()).is_none();
        for gone in self.gone_since(old, collection) {
            match self
                .record_by_former_id(collection, gone.id())
                .filter(is_new)
            {
                Some(successor) => _ = renamed.entry(successor.id()).or_insert(gone),
                None => others.push(gone),
            }
        }
        if !others.is_empty() {
            let mut by_values = HashMap::<_, [Vec<Record<'_>>; 2]>::new();
            let come = self
                .records_not_in(old, collection)
                .filter(|record| is_new(record) && !renamed.contains_key(record.id()));
            for (side, record) in others
                .iter()
                .map(|gone| (0, *gone))
                .chain(come.map(|record| (1, record)))
            {
                by_values.entry(values_of(record)).or_default()[side].push(record);
            }
            let mut known = HashSet::new();
            for (values, [gone, come]) in by_values {
                if let (Some(_), [gone], [come]) = (values, &gone[..], &come[..]) {
                    renamed.insert(come.id(), *gone);
                    known.insert(gone.id());
                }
            }
            others.retain(|gone| !known.contains(gone.id()));
        }
        let in_order = LazyCell::new(|| Vec::from_iter(self.records(collection)));
        for gone in others {
            let position = old.position_of(collection, gone.id());
            if let Some(&record) = position.and_then(|position| in_order.get(position))
                && is_new(&record)
                && record.file() == gone.file()
                && has_mostly_same_values(gone, record)
            {
                renamed.entry(record.id()).or_insert(gone);
            }
        }
        renamed
    }

    /// The records of a collection that `other` lacks, or has in other text. Only files that differ are looked at.
    pub fn records_not_in<'a>(
        &'a self,
        other: &'a Self,
        collection: &'a str,
    ) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let shared =
            HashSet::<_>::from_iter(other.parsed_files_of(collection).iter().map(Arc::as_ptr));
        let theirs = other.collection_index(collection);
        (self.parsed_files_of(collection).iter())
            .filter(move |parsed| !shared.contains(&Arc::as_ptr(parsed)))
            .flat_map(|parsed| parsed.records())
            .filter(move |record| {
                let twin = theirs.and_then(|theirs| theirs.find(record.id()));
                twin.is_none_or(|twin| !reads_alike(*record, twin))
            })
    }
}

/// What a record is known by under any id. One that writes nothing but its id is known by nothing.
fn values_of(record: Record<'_>) -> Option<(String, Vec<Vec<&[i32]>>)> {
    let layers = Vec::from_iter(
        record
            .layers()
            .flatten()
            .map(|grid| Vec::from_iter(grid.rows())),
    );
    let written = record
        .typed_node()
        .map_or(0, |whole| whole.required().parts().count());
    (!layers.is_empty() || written > record.collection().ids.fields().len())
        .then(|| (record.json_without_ids().to_string(), layers))
}

/// Whether two records agree in more than half of the fields that either writes besides its id.
fn has_mostly_same_values(a: Record<'_>, b: Record<'_>) -> bool {
    let collection = b.collection();
    let ids = collection.ids.fields();
    let mut fields = Vec::from_iter(collection.schema.fields());
    fields.retain(|field| {
        !ids.contains(&field.name.as_str())
            && [a, b].iter().any(|own| own.written_field(field).is_some())
    });
    let same = fields
        .iter()
        .filter(|field| a.field(&field.name) == b.field(&field.name));
    ids.len() <= 1 && 2 * same.count() > fields.len()
}

/// Whether two records are sure to have one value, without reading it.
fn reads_alike(a: Record<'_>, b: Record<'_>) -> bool {
    let [a_text, b_text] = [a, b].map(|record| {
        let node = record.node();
        node.map(|node| (node.source(), node.document().extensions))
    });
    std::ptr::eq(a.collection(), b.collection())
        && a_text == b_text
        && a.layers().eq(b.layers())
        && a.syntax_error().is_some() == b.syntax_error().is_some()
}

fn compare_records(old: Record<'_>, new: Record<'_>, changes: &mut Vec<Change>) {
    let (layers, is_renamed) = (&new.collection().layers, old.id() != new.id());
    if is_renamed {
        changes.push(Change::Renamed(new.address(), old.id().to_owned()));
    }
    if old
        .size()
        .zip(new.size())
        .is_some_and(|(old, new)| old != new)
    {
        changes.push(Change::Grid(new.address(), None));
    }
    for (index, layer) in layers
        .iter()
        .enumerate()
        .filter(|_| old.size() == new.size())
    {
        let before = old.collection().layer_index(&layer.field);
        let versions = [before.and_then(|own| old.layer(own)), new.layer(index)];
        let Some(size) = new.size().filter(|_| versions[0] != versions[1]) else {
            continue;
        };
        let [before, after] = versions.map(|grid| {
            grid.unwrap_or(&Grid::default())
                .resized(size, [0, 0], layer.palette.empty)
        });
        let mut cells = 0;
        for (old, new) in before
            .rows()
            .zip(after.rows())
            .filter(|(old, new)| old != new)
        {
            cells += old.iter().zip(new).filter(|(old, new)| old != new).count();
        }
        let field = (layers.len() > 1).then(|| Step::Name(layer.field.clone()));
        if cells > 0 {
            changes.push(Change::Grid(new.address().then(field), Some(cells)));
        }
    }
    let [old_json, new_json] = [old, new].map(|record| {
        if is_renamed {
            record.json_without_ids()
        } else {
            record.json_without_layers()
        }
    });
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
