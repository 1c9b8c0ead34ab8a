//! What differs from another version of the project, indexed so that views can mark it.

use std::collections::HashMap;

use playbench_authoring::comparison::{Difference, differences};
use playbench_core::{Address, Project};

/// The differences between an earlier version of the project and one that is being edited.
pub(crate) struct Changes {
    pub(crate) old: Project,
    pub(crate) differences: Vec<Difference>,
    /// The changed values of each record.
    by_record: HashMap<Address, Vec<Address>>,
}

impl Changes {
    pub(crate) fn between(old: Project, new: &Project) -> Self {
        let differences = differences(&old, new);
        let mut by_record = HashMap::<_, Vec<_>>::new();
        for address in differences.iter().filter_map(Difference::address) {
            by_record
                .entry(address.record())
                .or_default()
                .push(address.clone());
        }
        Self {
            old,
            differences,
            by_record,
        }
    }

    /// Whether the value at `address` has changed, or a part of it has.
    pub(crate) fn touch(&self, address: &Address) -> bool {
        let mut changed = self.by_record.get(&address.record()).into_iter().flatten();
        changed
            .any(|own| own.is_within(address) || !own.steps().is_empty() && address.is_within(own))
    }
}
