//! Changes to a project's own types. Each edits a schema, and migrates every record along with it.

mod defaults;
mod json_text;
mod kind;
mod manifest;
mod migration;
mod outline;

use std::sync::Arc;

pub use kind::{FieldKind, Presence};
use serde_json::{Value as Json, json};

use super::patch::Patch;
use super::values::{BLANK_RECORD, spliced};
use super::{EditError, Transaction};
use crate::exchange::DecimalMark;
use crate::path::ProjectPath;
use crate::project::{Collection, Place, Project};
use crate::ron::Style;
use crate::schema::{self, Form, Role, Schema, ShapeId};
use defaults::Defaults;
use migration::Migration;

/// A change to a type. It names the part that it is about by the JSON pointer that the part's shape has.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Redesign {
    /// Adds a field to the struct whose home is `owner`.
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
    /// Adds a variant to the enum whose home is `owner`.
    AddVariant {
        owner: String,
        name: String,
        payload: Option<FieldKind>,
    },
    /// Gives a variant of the enum whose home is `owner` another name.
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

/// A redesign that is ready to be applied.
#[derive(Clone, Debug)]
pub struct Design {
    /// The edits to the schema and to the records.
    pub transaction: Transaction,
    /// How many records are rewritten.
    pub records: usize,
    /// How many values are dropped or replaced.
    pub lost_values: usize,
}

#[doc(hidden)]
impl Project {
    /// Works out a change to the type of a collection, as a transaction of this name.
    pub fn redesign(
        &self,
        collection: &str,
        change: &Redesign,
        name: &str,
    ) -> Result<Design, EditError> {
        let collection = self.collection(collection)?;
        let path = collection
            .schema_file
            .as_ref()
            .ok_or_else(|| format!("`{}` has no schema file to change", collection.name))?;
        let sharing: Vec<&Collection> = self
            .collections()
            .filter(|other| other.schema_file.as_ref() == Some(path))
            .collect();
        if let Some(damage) = self
            .layout_error()
            .or_else(|| sharing.iter().find_map(|other| self.damage_in(&other.name)))
        {
            return Err(format!("a file must be mended first: {damage}").into());
        }
        let (old, text) = (&collection.schema, self.text(path).unwrap_or_default());
        let mut json = schema::parse_json(&text).map_err(|problem| problem.to_string())?;
        let defaults = Defaults::set_aside(old, &mut json);
        outline::apply(change, collection, &mut json)?;
        let new = self.compiled(&json)?;

        let migration = Migration::new(self, old, &new, change);
        let (mut patches, mut records) = (Vec::new(), 0);
        for collection in sharing {
            records += self.migrate(collection, &migration, &mut patches)?;
        }
        let lost_values = migration.lost_values.get();
        defaults.put_back(&migration, &mut json)?;
        self.compiled(&json)?;
        patches.push(Patch::Whole(
            path.clone(),
            json_text::rewritten(&text, &json).into(),
        ));
        let mut transaction = Transaction::new(self, name);
        transaction.patch(patches)?;
        Ok(Design {
            transaction,
            records,
            lost_values,
        })
    }

    /// Reads the default of a value as a cell would have it. No text stands for zero, no or empty.
    pub fn default_from_text(
        &self,
        schema: &Schema,
        shape: ShapeId,
        text: &str,
    ) -> Result<Json, String> {
        let shape = schema.required(shape);
        match (&schema[shape].form, text.trim()) {
            (Form::List { .. }, "") => Ok(json!([])),
            (Form::Map { .. }, "") => Ok(json!({})),
            (Form::Bool, "") => Ok(false.into()),
            (
                Form::String {
                    role: Role::Plain, ..
                },
                "",
            ) => Ok("".into()),
            (Form::Integer(_) | Form::Float(_), "") => schema.validate(shape, &0.into()),
            (_, "") => Ok(self.starter(schema, shape)),
            (Form::Map { is_text: true, .. }, words) if !words.starts_with('{') => {
                Ok(json!({self.languages()[0]: words}))
            }
            _ => schema.read_cell(shape, text, DecimalMark::Usual('.')),
        }
    }

    /// Like [`Self::default_from_text`], for a field that is yet to be added.
    pub fn default_of_kind(&self, kind: &FieldKind, text: &str) -> Result<Json, String> {
        let schema = self.compiled(&json!({"properties": {"value": kind.keywords()?}}))?;
        schema.field("value").map_or(Ok(Json::Null), |field| {
            self.default_from_text(&schema, field.shape, text)
        })
    }

    fn compiled(&self, json: &Json) -> Result<Schema, String> {
        let names: Vec<&str> = self
            .collections()
            .map(|collection| collection.name.as_str())
            .collect();
        let (schema, problems) = schema::compile(&Arc::new(json.to_string()), &names);
        let error = problems.iter().find(|problem| problem.is_error());
        schema
            .ok_or_else(|| error.map(ToString::to_string).unwrap_or_default())?
            .of_records()
    }

    /// Adds the patches for a collection's records, and returns how many there are. Records with no id are migrated too.
    fn migrate(
        &self,
        collection: &Collection,
        migration: &Migration<'_>,
        patches: &mut Vec<Patch>,
    ) -> Result<usize, String> {
        let before = patches.len();
        for unit in self.units_of(&collection.name) {
            let document = unit.document.as_ref().unwrap_or(&BLANK_RECORD);
            let (style, root) = (Style::of(document), document.root());
            let is_list = root.kind() == crate::ron::Kind::List;
            for node in root
                .children()
                .filter(|_| is_list)
                .chain((!is_list).then_some(root))
            {
                let text = migration.migrated(&style, Place::root(migration.old, node))?;
                let own_file = |grid: &ProjectPath| collection.ron_beside(grid);
                match (&unit.paths.ron, &unit.paths.grid) {
                    _ if text == node.source() => {}
                    (Some(path), _) => patches.push(Patch::Splice(path.clone(), node.span(), text)),
                    (None, grid) => patches.extend(
                        grid.as_ref()
                            .map(own_file)
                            .transpose()?
                            .map(|path| Patch::Whole(path, spliced(node, &text))),
                    ),
                }
            }
        }
        Ok(patches.len() - before)
    }
}
