//! Loads a collection's records as their Rust type.

use std::collections::HashSet;

use serde::de::DeserializeOwned;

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
    /// Each is what the `ron` crate makes of its text. Drafts are left out, unless they are asked for with [`Self::with_drafts`].
    pub fn load<T: RecordType>(&self) -> Result<Vec<T>, Vec<Finding>> {
        self.load_each(T::COLLECTION, |record| record.deserialize(&self.tilesets))
    }

    /// Like [`Self::load`], with each record's key: that in its map, or else its id, such as its file's name.
    pub fn load_map<K: DeserializeOwned, T: RecordType>(
        &self,
    ) -> Result<Vec<(K, T)>, Vec<Finding>> {
        self.load_each(T::COLLECTION, |record| {
            Ok((
                record.deserialize_key()?,
                record.deserialize(&self.tilesets)?,
            ))
        })
    }

    fn load_each<'a, T>(
        &'a self,
        collection: &str,
        load: impl Fn(Record<'a>) -> Result<T, Box<Finding>>,
    ) -> Result<Vec<T>, Vec<Finding>> {
        let mut errors = self.errors_in(collection);
        if errors.is_empty() && !self.loads_drafts {
            errors.extend(self.draft_by_default(collection));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        self.records(collection)
            .filter(|record| self.loads_drafts || !record.is_draft())
            .map(|record| load(record).map_err(|finding| vec![*finding]))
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
            .filter_map(|record| record.deserialize(&self.tilesets).ok())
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
        if let Some(tilesets) = self.tilesets_collection()
            && collection_index.is_some_and(|own| own.collection.uses_tilesets())
        {
            errors.extend(self.errors_in(&tilesets.name));
        }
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
