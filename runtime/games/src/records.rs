//! Loads a game's records, and finds them by the ids that they have or had.

use playbench_core::{Address, Finding, Project, RecordType, suggestion};
use playbench_schemas::Identified;

use crate::Game;

/// The game's content, or words that list why it does not load.
pub(crate) fn loaded<G: Game>(project: &Project) -> Result<G::Content, String> {
    const MOST_LISTED: usize = 20;
    G::load(project).map_err(|errors| {
        let lines = errors.iter().take(MOST_LISTED).map(Finding::to_string);
        let rest = errors
            .len()
            .checked_sub(MOST_LISTED)
            .filter(|rest| *rest > 0)
            .map(|rest| format!("and {rest} more"));
        format!(
            "the game's content does not load:\n{}",
            Vec::from_iter(lines.chain(rest)).join("\n")
        )
    })
}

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

/// The addresses of those `ids` that no record of `collection` has or had.
pub(crate) fn missing<'a, T: Identified>(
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
pub(crate) struct Loader(Vec<Finding>);

impl Loader {
    pub(crate) fn take<T>(&mut self, load: Result<Vec<T>, Vec<Finding>>) -> Vec<T> {
        load.map_err(|errors| self.0.extend(errors))
            .unwrap_or_default()
    }

    /// Loads the last collection, the game's settings, of which only the first record counts.
    pub(crate) fn finish_with_settings<T: RecordType>(
        mut self,
        project: &Project,
    ) -> Result<T, Vec<Finding>> {
        let settings = self.take(project.load_some());
        Ok(self.finish(settings)?.swap_remove(0))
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
