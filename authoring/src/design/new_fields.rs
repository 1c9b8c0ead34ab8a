//! Adds fields that records may leave out, and that therefore need no migration.

use playbench_core::ProjectPath;
use serde_json::{Value as Json, json};

use super::kind::refuse_name;
use super::shared::schema_patches;
use super::{FieldKind, Presence, schema_bundle, schema_json};
use crate::edit::{EditError, Transaction};

/// A field that a type is to get.
#[derive(Clone, Debug)]
pub(crate) struct NewField {
    /// The pointer to the struct that gets it.
    pub(crate) owner: String,
    pub(crate) name: String,
    pub(crate) schema: Json,
    /// It is not [`Presence::Required`].
    pub(crate) presence: Presence,
}

impl Transaction {
    pub(crate) fn add_fields(
        &mut self,
        collection: &str,
        fields: Vec<NewField>,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let file = project.collection(collection)?.schema_file.as_ref();
        let file = file.ok_or_else(|| {
            format!("`{collection}` needs another field, and has no schema file to change")
        })?;
        let mut bundle = schema_bundle(&project, file)?;
        for NewField {
            owner,
            name,
            schema,
            presence,
        } in fields
        {
            schema_json::add_field(&mut bundle.json, &owner, &name, schema, &presence)?;
        }
        self.patch(schema_patches(&project, bundle.into_files()))?;
        match self.after.layout_error() {
            Some(error) => Err(error.message_with_help().into()),
            None => Ok(()),
        }
    }

    /// Adds a field of entities to a collection's levels: a list, or else one entity.
    /// Each has a cell, and with `target` the id of a record of that collection.
    pub fn add_entities(
        &mut self,
        collection: &str,
        name: &str,
        is_list: bool,
        target: Option<&str>,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let own = project.collection(collection)?;
        let fields = own.schema.fields().iter().map(|field| field.name.as_str());
        refuse_name(
            name,
            fields.chain(own.layers.iter().map(|layer| layer.field.as_str())),
        )?;
        let file = own
            .schema_file
            .clone()
            .unwrap_or_else(ProjectPath::manifest);
        let mut item = Json::from(FieldKind::Position.keywords(&project, &file)?);
        if let Some(target) = target {
            let field = if project.collection(target)?.has_layers() {
                "to"
            } else {
                "kind"
            };
            item["properties"][field] = FieldKind::Reference(target.to_owned())
                .keywords(&project, &file)?
                .into();
            item["required"] = json!(["x", "y", field]);
        }
        item["properties"]["id"] = json!({"description": "The name by which other entities of the level link to it.", "type": "string", "default": ""});
        let (mut schema, presence) = if is_list {
            (
                json!({"type": "array", "items": item}),
                Presence::Default(json!([])),
            )
        } else {
            (item, Presence::Optional)
        };
        if target.is_some_and(|target| project.collection(target).is_ok_and(|own| own.has_layers()))
        {
            schema["x-placement"] = "wall".into();
        }
        if !own.has_placed_entities() {
            schema["x-unit"] = "cell".into();
        }
        let owner = own.schema[own.schema.root()]
            .definition
            .clone()
            .unwrap_or_default();
        self.add_fields(
            collection,
            vec![NewField {
                owner,
                name: name.to_owned(),
                schema,
                presence,
            }],
        )?;
        self.refuse_rebinding(&project)
    }
}
