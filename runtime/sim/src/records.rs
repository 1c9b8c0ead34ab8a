//! Loads a game's records, and finds them by the ids that they have or had.

use playbench_core::{Address, Finding, Project, RecordType, suggestion};
use playbench_schemas::Identified;

use crate::RuleError;

/// The ids that lead to `record`: its own, and the former ones that no other record has taken since.
pub fn ids_of<'a, T: Identified>(records: &'a [T], record: &'a T) -> impl Iterator<Item = &'a str> {
    record.ids().filter(|&id| {
        id == record.id() || T::find(records, id).is_some_and(|found| found.id() == record.id())
    })
}

/// The record that has or had this id.
pub fn find<'a, T: Identified + RecordType>(
    records: &'a [T],
    id: &str,
) -> Result<&'a T, RuleError> {
    T::find(records, id).ok_or_else(|| RuleError::UnknownRecord {
        collection: T::COLLECTION,
        id: id.to_owned(),
        suggestion: suggestion(id, records.iter().map(T::id)),
    })
}

/// The addresses of those `ids` that no record of `collection` has or had.
pub fn missing<'a, T: Identified>(
    collection: &str,
    records: &[T],
    ids: impl Iterator<Item = &'a String>,
) -> Vec<String> {
    ids.filter(|id| T::find(records, id).is_none())
        .map(|id| Address::new(collection, id).to_string())
        .collect()
}

/// Loads several collections, and gathers the errors of all.
#[derive(Default)]
pub struct Loader(Vec<Finding>);

impl Loader {
    /// The records of one collection, or none if it has errors.
    pub fn take<T>(&mut self, load: Result<Vec<T>, Vec<Finding>>) -> Vec<T> {
        match load {
            Ok(records) => records,
            Err(errors) => {
                self.0.extend(errors);
                Vec::new()
            }
        }
    }

    /// Loads the last collection, the game's settings, of which only the first record counts.
    pub fn finish_with_settings<T: RecordType>(
        mut self,
        project: &Project,
    ) -> Result<T, Vec<Finding>> {
        let settings = self.take(project.load_some());
        Ok(self.finish(settings)?.swap_remove(0))
    }

    /// The content, unless any collection had errors.
    pub fn finish<T>(mut self, content: T) -> Result<T, Vec<Finding>> {
        Finding::sort(&mut self.0);
        self.0.dedup();
        if self.0.is_empty() {
            Ok(content)
        } else {
            Err(self.0)
        }
    }
}
