//! What the names in a formula stand for, so that a rename can rewrite them.

use std::ops::Range;

use playbench_core::Address;

use crate::syntax::is_name;

/// Something that a formula can name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Target {
    /// The field whose schema is at this pointer, in the schema of a collection.
    Field { collection: String, pointer: String },
    /// A computed field of a collection.
    Computed { collection: String, name: String },
    /// A variant of the enum that is defined at the pointer `owner`, in the schema of a collection.
    Variant {
        collection: String,
        owner: String,
        name: String,
    },
    /// A record.
    Record(Address),
    /// A collection.
    Collection(String),
}

/// A name in a formula.
#[derive(Clone, Debug)]
pub struct Mention {
    /// What it stands for.
    pub target: Target,
    /// Its bytes, with its quotes if it has any.
    pub(crate) range: Range<usize>,
    /// The loop in whose item a name that stands alone was found, from 1. The record itself is 0.
    pub(crate) scope: Option<usize>,
}

impl Mention {
    /// What takes its place in `formula` once its target has this name.
    pub(crate) fn respelled(&self, formula: &str, name: &str) -> String {
        let quoted = serde_json::Value::from(name).to_string();
        match &self.target {
            _ if formula[self.range.clone()].starts_with(['"', '\'']) => quoted,
            _ if formula[..self.range.start].trim_end().ends_with('.') => name.to_owned(),
            Target::Record(_) if name.parse::<i64>().is_err() => quoted,
            Target::Collection(_) if !is_name(name) => format!("records({quoted})"),
            _ => name.to_owned(),
        }
    }
}
