//! Finds collections and records by name.

use std::sync::Arc;

use super::hidden_ids::HiddenIds;
use super::index::CollectionIndex;
use super::{Collection, Project, Record, links};
use crate::address::{Address, Step};
use crate::finding::Finding;
use crate::path::ProjectPath;
use crate::wording::{counted, quoted, suggestion};

/// Why a name or an address does not lead to exactly one thing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each variant's message says what its fields are"
)]
pub enum LookupError {
    /// The project has no such collection.
    #[error("there is no collection {}: {help}", quoted(name))]
    UnknownCollection { name: String, help: String },
    /// The collection has no such record.
    #[error("there is no {} in `{collection}`: {help}", quoted(id))]
    UnknownRecord {
        collection: String,
        id: String,
        help: String,
    },
    /// Two records have the id.
    #[error(
        "two records have the id {}, in `{first}` and in `{later}`: change one of them first",
        quoted(id)
    )]
    DuplicateId {
        id: String,
        first: ProjectPath,
        later: ProjectPath,
    },
    /// The file that may hold it has this error.
    #[error("{0}")]
    BrokenFile(Box<Finding>),
    /// The list is shorter than the index.
    #[error("`{list}` has {}, counted from 0", counted(*length, "item"))]
    IndexOutOfRange { list: Box<Address>, length: usize },
    /// The struct has no such field.
    #[error("`{owner}` has no field {}: {help}", quoted(name))]
    UnknownField {
        owner: Box<Address>,
        name: String,
        help: String,
    },
    /// The field is left out, and the schema does not have its default.
    #[error(
        "`{0}` is left out, and only the game knows its default: set all of it, or give the schema that \
         default. In Rust, derive `Serialize` for its type"
    )]
    UnknownDefault(Box<Address>),
    /// The value has no such part.
    #[error("`{owner}` has no part {}", quoted(&step.to_string()))]
    UnknownPart { owner: Box<Address>, step: Step },
}

impl Project {
    /// The collections: each game's in turn, then the project's own.
    pub fn collections(&self) -> impl Iterator<Item = &Collection> {
        self.layout.collections.iter().map(Arc::as_ref)
    }

    /// The collection of this name, or why there is none.
    pub fn collection(&self, name: &str) -> Result<&Collection, LookupError> {
        self.collection_index(name)
            .map(|collection_index| &*collection_index.collection)
            .ok_or_else(|| self.no_such_collection(name))
    }

    /// Like [`Self::collection`], as a handle that can outlive the project.
    pub fn shared_collection(&self, name: &str) -> Result<Arc<Collection>, LookupError> {
        self.collection_index(name)
            .map(|collection_index| collection_index.collection.clone())
            .ok_or_else(|| self.no_such_collection(name))
    }

    /// The collection that the file at `path` belongs to.
    pub fn collection_of(&self, path: &ProjectPath) -> Option<&Collection> {
        self.collections().find(|own| own.claims(path))
    }

    fn no_such_collection(&self, name: &str) -> LookupError {
        match self.layout_error() {
            Some(cause) if !self.has_valid_manifest() => {
                LookupError::BrokenFile(cause.clone().into())
            }
            _ => LookupError::UnknownCollection {
                name: name.to_owned(),
                help: suggestion(name, self.collections().map(|other| other.name.as_str())),
            },
        }
    }

    /// The records of a collection, in the order of their files.
    pub fn records(&self, collection: &str) -> impl Iterator<Item = Record<'_>> + use<'_> {
        self.collection_index(collection)
            .into_iter()
            .flat_map(CollectionIndex::records)
    }

    /// The record that `address` lies in: the first, if its id stands twice.
    pub fn record(&self, address: &Address) -> Option<Record<'_>> {
        self.collection_index(address.collection())?
            .find(address.id())
    }

    /// The position among [`Self::records`] of the record that has this id.
    pub fn position_of(&self, collection: &str, id: &str) -> Option<usize> {
        self.collection_index(collection)?.index_of(id)
    }

    /// The record that has taken `id`, in whatever case or Unicode form.
    pub fn record_ignoring_case(&self, collection: &str, id: &str) -> Option<Record<'_>> {
        self.collection_index(collection)?.find_ignoring_case(id)
    }

    /// The one record that `address` lies in, or why there is not exactly one.
    pub fn find(&self, address: &Address) -> Result<Record<'_>, LookupError> {
        let (collection, id) = (&self.collection(address.collection())?.name, address.id());
        let twins = self
            .collection_index(collection)
            .and_then(|collection_index| {
                collection_index
                    .find_repeat(id)
                    .zip(collection_index.find_ignoring_case(id))
            });
        if let Some((later, first)) = twins.filter(|(_, first)| first.id() == id) {
            return Err(LookupError::DuplicateId {
                id: id.to_owned(),
                first: first.file().clone(),
                later: later.file().clone(),
            });
        }
        self.record(address).ok_or_else(|| {
            let hiding = self.parsed_files_of(collection).iter().find_map(|parsed| {
                parsed
                    .syntax_error()
                    .filter(|_| HiddenIds::in_files([&**parsed]).contains(id))
            });
            if let Some(cause) = hiding {
                return LookupError::BrokenFile(cause.clone().into());
            }
            let help = match self.record_by_former_id(collection, id) {
                Some(record) => links::renamed_to(record),
                None => suggestion(id, self.records(collection).map(Record::id)),
            };
            LookupError::UnknownRecord {
                collection: collection.clone(),
                id: id.to_owned(),
                help,
            }
        })
    }
}
