//! The records of a file that is being imported, before they are compared with the project's.

use playbench_core::project::Record;
use playbench_core::{Project, Step};
use serde_json::{Map, Value as Json};

use super::columns::Column;
use super::merge::ImportConflict;

/// Says where a file has the value at these steps of a record, or else the record. With none, it says where the id is.
type Locator<'a> = Box<dyn Fn(Option<&[Step]>) -> String + 'a>;

/// A record as a file gives it.
pub(super) struct IncomingRecord<'a> {
    pub(super) id: String,
    /// The values of its id's columns.
    pub(super) id_values: Map<String, Json>,
    /// The other parts of its row that the file speaks of. One with no value is taken away.
    pub(super) fields: Vec<(String, Option<Json>)>,
    /// The RON of each changed cell that has a free-form part.
    pub(super) typed: Vec<(&'a Column, String)>,
    pub(super) place: Locator<'a>,
}

/// What has been read from a file.
#[derive(Default)]
pub(super) struct ParsedRecords<'a> {
    pub(super) records: Vec<IncomingRecord<'a>>,
    pub(super) errors: Vec<String>,
    pub(super) conflicts: Vec<ImportConflict>,
    pub(super) notes: Vec<String>,
}

impl ParsedRecords<'_> {
    pub(super) fn refused(error: String) -> Self {
        Self {
            errors: vec![error],
            ..Self::default()
        }
    }
}

/// The record whose `was` has `id`, in just that spelling.
pub(super) fn renamed_from<'a>(
    project: &'a Project,
    collection: &str,
    id: &str,
) -> Option<Record<'a>> {
    project
        .record_by_former_id(collection, id)
        .filter(|record| record.former_ids().any(|former| former == id))
}
