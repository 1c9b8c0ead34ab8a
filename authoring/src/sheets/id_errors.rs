//! Checks the ids of a file's records against each other and against the project's.

use std::collections::{HashMap, HashSet};

use playbench_core::project::{Collection, ID_SEPARATOR, VALUE_COLUMN};
use playbench_core::wording::quoted;
use playbench_core::{Address, Project};

use super::autoconversion;
use super::parsed::{IncomingRecord, renamed_from};
use crate::edit::new_id_error;

/// The ids that stand twice, that cannot be ids, or that are a known record's in disguise.
pub(super) fn id_errors(
    project: &Project,
    own: &Collection,
    records: &[IncomingRecord<'_>],
) -> Vec<String> {
    let (collection, parts) = (&own.name, own.id_columns().len());
    let given: HashSet<&str> = records.iter().map(|record| record.id.as_str()).collect();
    let missing_parts = |part| {
        let ids = project.records(collection).map(|record| record.id());
        let missing = ids.filter(|id| !given.contains(id));
        autoconversion::MissingIds::among(
            missing.filter_map(|id| id.splitn(parts, ID_SEPARATOR).nth(part)),
        )
    };
    let missing = Vec::from_iter((0..parts).map(missing_parts));
    let mut seen = HashMap::new();
    let mut error = |position: usize, id: &str| {
        let address = Address::new(collection, id);
        if let Some(first) = seen.insert(own.ids.comparable(id).into_owned(), position) {
            let first: &IncomingRecord<'_> = &records[first];
            return Some(format!(
                "the id {} is in {} too",
                quoted(id),
                (first.place)(None)
            ));
        }
        if let Some(error) = inner_id_error(own, &records[position]) {
            return Some(error);
        }
        if project.record(&address).is_some() {
            return project.find(&address).err().map(|error| error.to_string());
        }
        let as_former = || {
            renamed_from(project, collection, id).map(|now| {
                format!(
                    "{} has been renamed to `{}`: change it here too",
                    quoted(id),
                    now.id()
                )
            })
        };
        (id.splitn(parts, ID_SEPARATOR).zip(&missing))
            .find_map(|(part, missing)| missing.corruption(part))
            .or_else(as_former)
            .or_else(|| new_id_error(project, collection, id))
    };
    (records.iter().enumerate())
        .filter_map(|(position, record)| {
            Some(format!(
                "{}: {}",
                (record.place)(None),
                error(position, &record.id).as_ref()?
            ))
        })
        .collect()
}

/// A record that stands whole in one column may have its id in there too, and the two must agree.
fn inner_id_error(collection: &Collection, record: &IncomingRecord<'_>) -> Option<String> {
    let whole = record
        .fields
        .iter()
        .find(|(name, _)| name == VALUE_COLUMN && !collection.has_struct_records());
    let (whole, values) = (whole?.1.as_ref()?, collection.id_values(&record.id).ok()?);
    let (name, _) = values.iter().find(|(name, value)| whole[name] != **value)?;
    Some(format!(
        "the `{name}` in its `{VALUE_COLUMN}` does not agree with the id {}: an import renames no record",
        quoted(&record.id)
    ))
}
