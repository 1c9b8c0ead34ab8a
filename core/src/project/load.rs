//! Loads a collection's records as their Rust type.

use std::collections::HashSet;

use super::{Project, Record};
use crate::address::Address;
use crate::codes;
use crate::finding::{Finding, RawFinding};
use crate::path::ProjectPath;
use crate::text::Span;
use crate::values::RecordType;

impl Project {
    /// The records of `T`'s collection in the order of their files, or the errors in that collection.
    ///
    /// Drafts are left out, unless they are asked for with [`Self::with_drafts`].
    pub fn load<T: RecordType>(&self) -> Result<Vec<T>, Vec<Finding>> {
        let mut errors = self.errors_in(T::COLLECTION);
        if errors.is_empty() && !self.loads_drafts {
            errors.extend(self.draft_by_default(T::COLLECTION));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let typed = |record: Record<'_>| {
            let mismatch = |error| {
                vec![record.finding(
                    codes::WRONG_TYPE,
                    &record.address(),
                    format!("the game cannot read this record: {error}"),
                )]
            };
            serde_json::from_value(record.json()).map_err(mismatch)
        };
        self.records(T::COLLECTION)
            .filter(|record| self.loads_drafts || !record.is_draft())
            .map(typed)
            .collect()
    }

    /// The same project, from which [`Self::load`] and [`Self::load_some`] give drafts too.
    #[must_use]
    pub fn with_drafts(&self) -> Self {
        Self {
            loads_drafts: true,
            ..self.clone()
        }
    }

    /// Like [`Self::load`], for a collection that a game cannot do without: no records is an error too.
    pub fn load_some<T: RecordType>(&self) -> Result<Vec<T>, Vec<Finding>> {
        let records = self.load()?;
        let Some(collection_index) = self
            .collection_index(T::COLLECTION)
            .filter(|_| records.is_empty())
        else {
            return Ok(records);
        };
        let mut finding = self.layout.empty_collection(&collection_index.collection);
        if collection_index.records().next().is_some() {
            finding.message = format!("the collection `{}` has only drafts", T::COLLECTION);
            finding.help = Some("finish one of them".to_owned());
        }
        Err(vec![finding])
    }

    /// The records of `T`'s collection that have no load error, so that play checks need not wait for the rest.
    pub fn load_valid<T: RecordType>(&self) -> Vec<T> {
        let invalid: HashSet<Address> = self
            .errors_in(T::COLLECTION)
            .iter()
            .filter_map(|finding| finding.address.as_ref().map(Address::record))
            .collect();
        let valid = self.records(T::COLLECTION).filter(|record| {
            record.syntax_error().is_none() && !invalid.contains(&record.address())
        });
        valid
            .filter_map(|record| serde_json::from_value(record.json()).ok())
            .collect()
    }

    /// The load errors that keep a collection from loading.
    pub fn errors_in(&self, collection: &str) -> Vec<Finding> {
        let manifest = ProjectPath::manifest();
        let collection_index = self.collection_index(collection);

        let is_about_it = |file: &ProjectPath| match collection_index {
            Some(collection_index) => {
                collection_index.collection.claims(file)
                    || collection_index.unread.binary_search(file).is_ok()
                    || collection_index.collection.schema_file.as_ref() == Some(file)
                    || (*file == manifest
                        && self.layout.unchecked.iter().any(|name| name == collection))
            }
            None => *file == manifest,
        };
        let mut errors: Vec<Finding> = self
            .findings
            .iter()
            .filter(|finding| finding.is_error() && is_about_it(&finding.file))
            .cloned()
            .collect();
        if collection_index.is_none() && errors.is_empty() {
            let raw = RawFinding::new(
                codes::INVALID_COLLECTION,
                Span::at(0),
                format!("the project has no collection `{collection}`"),
            );
            errors.push(
                raw.with_help("add its game to `games`, or the collection to `collections`")
                    .in_file(&manifest, ""),
            );
        }
        errors
    }
}
