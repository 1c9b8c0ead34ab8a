//! The changes that can be made to a type.

use playbench_core::schema::Schema;
use playbench_formulas::Target;
use serde_json::Value as Json;

use super::{FieldKind, Presence};

/// A change to a type. It names the part that it is about by the JSON pointer that the part's shape has.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum SchemaChange {
    /// Adds a field to the struct that is defined at `owner`.
    AddField {
        owner: String,
        name: String,
        kind: FieldKind,
        presence: Presence,
    },
    /// Gives a field another name.
    RenameField { field: String, name: String },
    /// Takes a field away, with its values.
    RemoveField { field: String },
    /// Moves a field up or down among its neighbours. Records stay as they are.
    MoveField { field: String, is_up: bool },
    /// Says whether a field may be left out. Records keep their values, but for those that had the old default.
    SetPresence { field: String, presence: Presence },
    /// Gives a value another kind, and converts what can be converted.
    Retype { shape: String, kind: FieldKind },
    /// Sets or takes away keywords that need no migration, such as `description` or `maximum`.
    SetKeywords {
        shape: String,
        keywords: Vec<(&'static str, Option<Json>)>,
    },
    /// Adds a variant to the enum that is defined at `owner`.
    AddVariant {
        owner: String,
        name: String,
        payload: Option<FieldKind>,
    },
    /// Gives a variant of the enum that is defined at `owner` another name.
    RenameVariant {
        owner: String,
        variant: String,
        name: String,
    },
    /// Takes a variant away. Its values become `replacement`; with none, they are dropped wherever they can be.
    RemoveVariant {
        owner: String,
        variant: String,
        replacement: Option<String>,
    },
}

impl SchemaChange {
    /// The pointer to the part that it is about.
    pub(super) fn pointer_mut(&mut self) -> &mut String {
        match self {
            Self::AddField { owner, .. }
            | Self::AddVariant { owner, .. }
            | Self::RenameVariant { owner, .. }
            | Self::RemoveVariant { owner, .. } => owner,
            Self::RenameField { field, .. }
            | Self::RemoveField { field }
            | Self::MoveField { field, .. }
            | Self::SetPresence { field, .. } => field,
            Self::Retype { shape, .. } | Self::SetKeywords { shape, .. } => shape,
        }
    }

    /// The same change, if a record of `schema` can have the part at `pointer`.
    pub(super) fn in_schema(&self, schema: &Schema, pointer: String) -> Option<Self> {
        let is_used = match self {
            Self::AddField { .. }
            | Self::AddVariant { .. }
            | Self::RenameVariant { .. }
            | Self::RemoveVariant { .. } => schema.shape_defined_at(&pointer).is_some(),
            _ => schema.shape_at(&pointer).is_some(),
        };
        let mut change = self.clone();
        *change.pointer_mut() = pointer;
        is_used.then_some(change)
    }

    /// The name that it gives to what a formula names, if it is made in the schema of `collection`.
    pub(super) fn new_name(&self, collection: &str, target: &Target) -> Option<&str> {
        match (self, target) {
            (
                Self::RenameField { field, name },
                Target::Field {
                    collection: own,
                    pointer,
                },
            ) => (own == collection && pointer == field).then_some(name),
            (
                Self::RenameVariant {
                    owner,
                    variant,
                    name,
                },
                Target::Variant {
                    collection: own,
                    owner: own_owner,
                    name: old,
                },
            ) => (own == collection && own_owner == owner && old == variant).then_some(name),
            _ => None,
        }
    }

    /// Whether a formula may lose what it reads, or find it of another type.
    pub(super) fn may_break_formulas(&self) -> bool {
        matches!(
            self,
            Self::RemoveField { .. } | Self::RemoveVariant { .. } | Self::Retype { .. }
        )
    }
}
