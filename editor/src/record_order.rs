//! The order in which every view lists records.

use playbench_core::Project;
use playbench_core::project::{Collection, Record};

/// A collection's records as they are listed: by their `order` if they have one, else as in their files.
pub(crate) fn records_in_order<'a>(
    project: &'a Project,
    collection: &Collection,
) -> Vec<Record<'a>> {
    let mut records: Vec<_> = project.records(&collection.name).collect();
    // Where each has a file of its own, `line_9` comes before `line_10`.
    if collection.game.is_none() && project.parsed_files_of(&collection.name).len() == records.len()
    {
        records
            .sort_by(|a, b| alphanumeric_sort::compare_str(a.file().as_str(), b.file().as_str()));
    }
    if collection.schema.field("order").is_some() {
        let order = |record: &Record<'_>| record.field("order")?.as_i64();
        records.sort_by_cached_key(|record| order(record).unwrap_or(i64::MAX));
    }
    records
}
