//! Makes an earlier version of the content the baseline of a comparison, following renamed records.

use std::collections::{BTreeSet, HashMap};

use playbench_core::{Address, Project};

use super::{Baseline, FieldChange, Playtester, Samples};

impl Baseline {
    /// The `samples` that `before` has given so far, if any, as the baseline of `now`.
    pub fn new(
        name: &str,
        before: &Playtester,
        samples: Option<Samples>,
        now: &Playtester,
    ) -> Self {
        let collections = Vec::from_iter(
            now.project
                .collections_of(&now.game)
                .map(|collection| collection.name.as_str()),
        );
        let renames = renames(&now.project, &collections);
        let mut samples = samples.unwrap_or_else(|| before.no_samples());
        for series in &mut samples.series {
            series.subject = renames
                .get(&series.subject)
                .unwrap_or(&series.subject)
                .clone();
        }
        let changes = collections
            .iter()
            .flat_map(|collection| now.project.changes_since(&before.project, collection));
        Self {
            name: name.to_owned(),
            changes: changes.map(FieldChange::from).collect(),
            samples,
        }
    }

    /// The addresses that `subjects` have or once had.
    pub fn with_former_addresses(now: &Playtester, subjects: &[Address]) -> Vec<Address> {
        let collections = Vec::from_iter(subjects.iter().map(Address::collection));
        let wanted = BTreeSet::from_iter(subjects);
        let former = renames(&now.project, &collections)
            .into_iter()
            .filter(|(_, new)| wanted.contains(new));
        subjects
            .iter()
            .cloned()
            .chain(former.map(|(old, _)| old))
            .collect()
    }
}

/// The address that each former id has now.
fn renames(project: &Project, collections: &[&str]) -> HashMap<Address, Address> {
    let mut renames = HashMap::new();
    for record in BTreeSet::from_iter(collections)
        .into_iter()
        .flat_map(|collection| project.records(collection))
    {
        let address = record.address();
        let former = record
            .former_ids()
            .map(|id| Address::new(address.collection(), id))
            .filter(|old| project.record(old).is_none());
        renames.extend(former.map(|old| (old, address.clone())));
    }
    renames
}
