//! The values that new parts of a project's records start with.

use serde_json::Value as Json;

use super::Project;
use crate::path::ProjectPath;
use crate::schema::{InitialValueBuilder, Role, Schema, ShapeId, Variant};

impl Project {
    /// The value that a new part of a record starts with.
    pub fn initial_value(&self, schema: &Schema, shape: ShapeId) -> Json {
        self.with_builder(schema, |starter| starter.value(shape, 0))
    }

    /// The value that a variant starts with.
    pub fn initial_variant(&self, schema: &Schema, variant: &Variant) -> Json {
        self.with_builder(schema, |starter| starter.variant(variant, 0))
    }

    fn with_builder(
        &self,
        schema: &Schema,
        make: impl FnOnce(&mut InitialValueBuilder<'_>) -> Json,
    ) -> Json {
        let example = |role: &Role| match role {
            Role::Reference(target) => self
                .records(target)
                .find(|record| !record.is_draft())
                .map(|record| record.id().to_owned()),
            role => self
                .files()
                .paths()
                .find(|path| role.admits(path) && self.asset_error(path).is_none())
                .map(ProjectPath::to_string),
        };
        make(&mut InitialValueBuilder {
            schema,
            example: &example,
            language: self.languages()[0],
            parts: 0,
        })
    }
}
