//! Indexes the ids in a collection's `was` fields. Each must lead a player's save to one record.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::sync::Arc;

use super::index::{CollectionIndex, RecordPosition, record_at};
use super::parsed_file::ParsedFile;
use super::record::Record;
use crate::finding::Finding;
use crate::limits::MAX_FINDINGS_PER_FILE;
use crate::wording::quoted;
use crate::{codes, id};

/// An item of a record's `was`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct FormerId {
    /// The position of the record in its file.
    pub(super) entry: u32,
    pub(super) id: Box<str>,
}

#[derive(Debug, Default)]
pub(super) struct FormerIds {
    /// The first record that has each folded id in its `was`.
    owners: HashMap<String, RecordPosition>,
    /// The later records that have one there too, each with that id.
    repeats: Vec<(RecordPosition, String)>,
}

impl FormerIds {
    pub(super) fn of(parsed_files: &[Arc<ParsedFile>]) -> Self {
        let mut index = Self::default();
        for (file_position, parsed) in (0..).zip(parsed_files) {
            for former in &parsed.former_ids {
                let position = (file_position, former.entry);
                match index.owners.entry(id::folded(&former.id).into_owned()) {
                    Slot::Vacant(slot) => {
                        slot.insert(position);
                    }
                    Slot::Occupied(first) => {
                        // Two records with one id have a finding already.
                        let [own, first] = [position, *first.get()]
                            .map(|position| id::folded(record_at(parsed_files, position).id()));
                        if own != first {
                            index.repeats.push((position, former.id.to_string()));
                        }
                    }
                }
            }
        }
        index
    }

    /// The first record whose `was` has `id`, in some case or Unicode form.
    pub(super) fn owner<'a>(
        &self,
        parsed_files: &'a [Arc<ParsedFile>],
        id: &str,
    ) -> Option<Record<'a>> {
        Some(record_at(parsed_files, *self.owners.get(&*id::folded(id))?))
    }

    /// The findings on records that have another's former id, as their id or in their `was`.
    pub(super) fn findings(&self, collection_index: &CollectionIndex) -> Vec<Finding> {
        let mut reuses = Vec::new();
        for (former, &owner) in &self.owners {
            let owner = record_at(&collection_index.parsed_files, owner);
            if let Some(taker) = collection_index.find_ignoring_case(former)
                && id::folded(owner.id()) != *former
            {
                reuses.push((taker, "id", taker.id(), owner));
            }
        }
        for (later, former) in &self.repeats {
            let owner = self.owner(&collection_index.parsed_files, former);
            let later = record_at(&collection_index.parsed_files, *later);
            reuses.extend(owner.map(|owner| (later, "was", former.as_str(), owner)));
        }
        reuses
            .sort_by_key(|(record, field, former, _)| (record.source_location(), *field, *former));
        let in_one_file = |reuses: &[(Record<'_>, &str, &str, Record<'_>)]| {
            let findings = reuses.iter().map(|&(record, field, former, owner)| {
                let (former, other) = (quoted(former), quoted(owner.id()));
                let (message, help) = if field == "id" {
                    (
                        format!("{former} was the id of {other}, and players' saves that have it mean that record"),
                        format!("choose another id, or take it out of `{}`", owner.address().field("was")),
                    )
                } else {
                    (
                        format!("both {other} and {} have the former id {former}", quoted(record.id())),
                        "players' saves can follow it to only one record: take it out of the other's `was`".to_owned(),
                    )
                };
                let address = record.address().field(field);
                record
                    .finding(codes::REUSED_ID, &address, message)
                    .with_help(help)
            });
            Vec::from_iter(findings.take(MAX_FINDINGS_PER_FILE))
        };
        reuses
            .chunk_by(|(a, ..), (b, ..)| std::ptr::eq(a.parsed, b.parsed))
            .flat_map(in_one_file)
            .collect()
    }
}
