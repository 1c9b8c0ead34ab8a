//! Loads a game's records, and finds them by the ids that they have or had.

use playbench_core::{Finding, RecordType, suggestion};
use playbench_schemas::Identified;

/// The ids that lead to `record`: its own, and the former ones that no other record has taken since.
pub(crate) fn ids_of<'a, T: Identified>(
    records: &'a [T],
    record: &'a T,
) -> impl Iterator<Item = &'a str> {
    record.ids().filter(|&id| {
        id == record.id() || T::find(records, id).is_some_and(|found| found.id() == record.id())
    })
}

/// The record that has or had this id, or else words that say there is none.
pub(crate) fn find<'a, T: Identified + RecordType>(
    records: &'a [T],
    id: &str,
) -> Result<&'a T, String> {
    T::find(records, id).ok_or_else(|| {
        format!(
            "there is no `{id}` in `{}`: {}",
            T::COLLECTION,
            suggestion(id, records.iter().map(T::id))
        )
    })
}

/// Loads several collections, and gathers the errors of all.
#[derive(Default)]
pub(crate) struct Loader(Vec<Finding>);

impl Loader {
    pub(crate) fn take<T>(&mut self, load: Result<Vec<T>, Vec<Finding>>) -> Vec<T> {
        load.map_err(|errors| self.0.extend(errors))
            .unwrap_or_default()
    }

    pub(crate) fn finish<T>(mut self, content: T) -> Result<T, Vec<Finding>> {
        Finding::sort(&mut self.0);
        self.0.dedup();
        if self.0.is_empty() {
            Ok(content)
        } else {
            Err(self.0)
        }
    }
}
