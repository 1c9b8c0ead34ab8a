//! The three fields that Playbench itself reads, which every type of the games has.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Unfinished work. It can be edited and tried, but players never come to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Draft(pub bool);

/// The ids that this record had before, so that players' progress follows a rename.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Was(pub Vec<String>);

/// Warnings that are waived for this record: each one's code, and the reason.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Allow(pub BTreeMap<String, String>);

/// A record that can be found by its id, and by the ids that it had before.
pub trait Identified: Sized {
    /// Its id today.
    fn id(&self) -> &str;

    /// Its former ids, the oldest first.
    fn was(&self) -> &Was;

    /// Its id, then its former ones.
    fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.id()).chain(self.was().0.iter().map(String::as_str))
    }

    /// The record that has this id, or else the one that had it.
    fn find<'a>(records: &'a [Self], id: &str) -> Option<&'a Self> {
        let has_it = records.iter().find(|record| record.id() == id);
        has_it.or_else(|| {
            records
                .iter()
                .find(|record| record.ids().any(|former| former == id))
        })
    }
}

/// Makes a type with the fields `id` and `was` the record type of a collection.
#[macro_export]
macro_rules! record_type {
    ($type:ty, $collection:literal) => {
        impl $crate::RecordType for $type {
            const COLLECTION: &'static str = $collection;
        }

        impl $crate::Identified for $type {
            fn id(&self) -> &str {
                &self.id
            }

            fn was(&self) -> &$crate::Was {
                &self.was
            }
        }
    };
}
