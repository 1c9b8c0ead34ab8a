//! The values that new parts of a project's records start with.

use serde_json::Value as Json;

use super::Project;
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

    /// The path of a valid file for `role`. Any file might be given, so one that content names is preferred.
    fn example_file(&self, role: &Role) -> Option<String> {
        if let Role::File(_) = role {
            let uses = self.parsed_files().flat_map(|parsed| parsed.named());
            for (_, node) in uses.filter(|(own, _)| *own == role) {
                if let Some((path, _)) = self.named_file(role, &node.key())
                    && self.has_valid_asset(role, &path)
                {
                    return Some(node.key().to_string());
                }
            }
        }
        let mut paths = role
            .names_files()
            .then(|| self.files_for(role))?
            .into_iter();
        let path = paths.find(|path| self.has_valid_asset(role, path))?;
        Some(role.text_of(&path))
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
            role => self.example_file(role),
        };
        make(&mut InitialValueBuilder {
            schema,
            example: &example,
            language: self.languages()[0],
            parts: 0,
        })
    }
}
