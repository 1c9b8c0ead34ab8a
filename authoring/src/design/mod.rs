//! Changes to a project's own types. Each edits a schema, and migrates every record along with it.

mod defaults;
pub(crate) mod json_text;
mod kind;
mod manifest;
mod migration;
mod schema_json;
mod value_json;
mod words;

use std::sync::Arc;

use defaults::Defaults;
pub use kind::{FieldKind, Presence};
pub use manifest::collection_name_error;
use migration::Migration;
use playbench_core::project::{Collection, IdSource};
use playbench_core::schema::{self, Form, Role, Schema, ShapeId, TypedNode};
use playbench_core::{Finding, Project, ProjectPath, codes};
use serde_json::{Value as Json, json};
pub use words::{is_game_word, is_words_collection, with_default_words};

use crate::edit::patch::Patch;
use crate::edit::values::{BLANK_RECORD, spliced};
use crate::edit::{EditError, Transaction};
use crate::sheets::{DecimalMark, read_cell};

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

/// A schema change that is ready to be applied.
#[derive(Clone, Debug)]
pub struct MigrationPlan {
    /// The edits to the schema and to the records.
    pub transaction: Transaction,
    /// How many records are rewritten.
    pub records: usize,
    /// How many values are dropped or replaced.
    pub lost_values: usize,
}

/// Works out a change to the type of a collection, as a transaction of this name.
pub fn plan_migration(
    project: &Project,
    collection: &str,
    change: &SchemaChange,
    name: &str,
) -> Result<MigrationPlan, EditError> {
    let collection = project.collection(collection)?;
    let path = collection
        .schema_file
        .as_ref()
        .ok_or_else(|| format!("`{}` has no schema file to change", collection.name))?;
    let sharing: Vec<&Collection> = project
        .collections()
        .filter(|other| other.schema_file.as_ref() == Some(path))
        .collect();
    if let Some(damage) = project.layout_error().or_else(|| {
        sharing
            .iter()
            .find_map(|other| project.syntax_error_in(&other.name))
    }) {
        return Err(format!("a file must be mended first: {damage}").into());
    }
    let (old, text) = (&collection.schema, project.text(path).unwrap_or_default());
    let mut json = schema::parse_json(&text).map_err(|finding| finding.to_string())?;
    let defaults = Defaults::set_aside(old, &mut json);
    schema_json::apply(project, change, collection, &sharing, &mut json)?;
    let new = compile_schema(project, &collection.ids, &json)?;

    let migration = Migration::new(project, old, &new, change);
    let (mut patches, mut records) = (Vec::new(), 0);
    for collection in &sharing {
        records += migrate(project, collection, &migration, &mut patches)?;
    }
    let lost_values = migration.lost_values.get();
    defaults.put_back(&migration, &mut json)?;
    compile_schema(project, &collection.ids, &json)?;
    patches.push(Patch::Whole(
        path.clone(),
        json_text::rewritten(&text, &json).into(),
    ));
    let mut transaction = Transaction::new(project, name);
    transaction.patch(patches)?;
    refuse_other_ids(project, transaction.project(), &sharing)?;
    // Bounds, and the type of a field that records have already, are there to show what does not fit.
    if !matches!(change, SchemaChange::SetKeywords { .. })
        && !migration.declares_written_field.get()
    {
        refuse_unreadable_records(&transaction)?;
    }
    Ok(MigrationPlan {
        transaction,
        records,
        lost_values,
    })
}

const CHANGES_IDS: &str = "it would change the ids of records, which only renaming them may";

fn refuse_other_ids(
    before: &Project,
    after: &Project,
    collections: &[&Collection],
) -> Result<(), EditError> {
    if let Some(error) = after.layout_error() {
        return Err(error.message_with_help().into());
    }
    for Collection { name, .. } in collections {
        let [old, new] =
            [before, after].map(|project| project.records(name).map(|record| record.id()));
        // A record may get an id that it lacked.
        let new = std::collections::HashSet::<_>::from_iter(new);
        if old.into_iter().any(|id| !new.contains(id)) {
            return Err(CHANGES_IDS.into());
        }
    }
    Ok(())
}

/// Refuses a migration after which more values than before are not of their types.
fn refuse_unreadable_records(transaction: &Transaction) -> Result<(), EditError> {
    let codes = [
        codes::SYNTAX,
        codes::TOO_DEEP,
        codes::DUPLICATE_KEY,
        codes::WRONG_TYPE,
        codes::UNKNOWN_FIELD,
        codes::MISSING_FIELD,
        codes::UNKNOWN_VARIANT,
    ];
    let is_unreadable = |finding: &&Finding| codes.iter().any(|code| code.name() == finding.code);
    let [before, after] = [&transaction.before, &transaction.after]
        .map(|project| project.findings().iter().filter(is_unreadable).count());
    match transaction.new_errors().into_iter().find(is_unreadable) {
        Some(error) if after > before => {
            Err(format!("a record would no longer load: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Reads the default of a value as a cell would have it. No text stands for zero, no or empty.
pub fn default_from_text(
    project: &Project,
    schema: &Schema,
    shape: ShapeId,
    text: &str,
) -> Result<Json, EditError> {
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
        (Form::Integer(_) | Form::Float(_), "") => Ok(schema.validate(shape, &0.into())?),
        (_, "") => Ok(project.initial_value(schema, shape)),
        (Form::Map { is_text: true, .. }, words) if !words.starts_with('{') => {
            Ok(json!({project.languages()[0]: words}))
        }
        _ => Ok(read_cell(schema, shape, text, DecimalMark::Usual('.'))
            .map_err(|error| error.to_string())?),
    }
}

/// Like [`default_from_text`], for a field that is yet to be added.
pub fn default_of_kind(project: &Project, kind: &FieldKind, text: &str) -> Result<Json, EditError> {
    let schema = compile_schema(
        project,
        &IdSource::Field,
        &json!({"properties": {"value": kind.keywords(project)?}}),
    )?;
    match schema.field("value") {
        Some(field) => default_from_text(project, &schema, field.shape, text),
        None => Ok(Json::Null),
    }
}

fn compile_schema(project: &Project, ids: &IdSource, json: &Json) -> Result<Schema, EditError> {
    let names: Vec<&str> = project
        .collections()
        .map(|collection| collection.name.as_str())
        .collect();
    let (schema, findings) = schema::compile(&Arc::new(json.to_string()), &names);
    let error = findings.iter().find(|finding| finding.is_error());
    let schema = schema.ok_or_else(|| error.map(ToString::to_string).unwrap_or_default())?;
    Ok(ids.record_schema(schema)?)
}

/// Adds the patches for a collection's records, and returns how many there are. Records with no id are migrated too.
fn migrate(
    project: &Project,
    collection: &Collection,
    migration: &Migration<'_>,
    patches: &mut Vec<Patch>,
) -> Result<usize, EditError> {
    let before = patches.len();
    for parsed in project.parsed_files_of(&collection.name) {
        let document = parsed.document.as_ref().unwrap_or(&BLANK_RECORD);
        for (key, node) in collection.record_nodes(document) {
            if let Some(key) = key {
                let place = TypedNode::new(migration.old, migration.old.key, key);
                if migration.migrated(parsed.style(), place)? != key.source() {
                    return Err(CHANGES_IDS.into());
                }
            }
            let text = migration.migrated(parsed.style(), TypedNode::root(migration.old, node))?;
            let own_file = |grid: &ProjectPath| collection.ron_beside(grid);
            match (&parsed.paths.ron, &parsed.paths.grid) {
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
