//! Changes to a project's own types. Each edits a schema, and migrates every record along with it.

mod change;
mod defaults;
mod formulas;
pub(crate) mod json_text;
mod kind;
mod layers;
mod manifest;
mod migration;
mod new_fields;
mod schema_json;
mod shared;
mod tilesets;
mod value_json;
mod words;

use std::sync::Arc;

pub use change::SchemaChange;
use defaults::Defaults;
use indexmap::IndexMap;
pub(crate) use kind::refuse_name;
pub use kind::{FieldKind, Presence};
pub(crate) use manifest::blank_schema;
pub use manifest::{CollectionKind, collection_name_error, is_blank_collection};
use migration::Migration;
pub(crate) use new_fields::NewField;
use playbench_core::project::{Collection, IdSource};
use playbench_core::schema::{
    Form, Role, Schema, SchemaBundle, ShapeId, TypedNode, join_pointer, split_pointer,
};
use playbench_core::{Finding, Project, ProjectPath, codes};
use serde_json::{Value as Json, json};
pub use shared::{SharedType, schema_bundle};
use shared::{add_referred, schema_patches};
pub use tilesets::TileCut;
pub(crate) use tilesets::free_name;
pub use words::{is_game_word, is_words_collection, with_default_words};

use crate::edit::patch::Patch;
use crate::edit::values::{BLANK_RECORD, spliced};
use crate::edit::{EditError, Transaction};
use crate::sheets::{DecimalMark, read_cell};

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
/// It migrates every collection whose schema has the part that changes, and rewrites the formulas that name it.
pub fn plan_migration(
    project: &Project,
    collection: &str,
    change: &SchemaChange,
    name: &str,
) -> Result<MigrationPlan, EditError> {
    let collection = project.collection(collection)?;
    let own_file = (collection.schema_file.as_ref())
        .ok_or_else(|| format!("`{}` has no schema file to change", collection.name))?;
    let pointer = change.clone().pointer_mut().clone();
    let (file, inner) = split_pointer(&pointer);
    let file = file.as_ref().unwrap_or(own_file);
    let mut users = IndexMap::from([(own_file, (change.clone(), Vec::new()))]);
    for other in project.collections() {
        let Some(path) = &other.schema_file else {
            continue;
        };
        let change = change.in_schema(&other.schema, join_pointer(path, file, inner));
        if let Some(change) = change.or_else(|| Some(users.get(path)?.0.clone())) {
            users
                .entry(path)
                .or_insert((change, Vec::new()))
                .1
                .push(other);
        }
    }
    let all = Vec::from_iter(users.values().flat_map(|(_, sharing)| sharing).copied());
    let broken_file = || {
        all.iter()
            .find_map(|other| project.syntax_error_in(&other.name))
    };
    if let Some(damage) = project.layout_error().or_else(broken_file) {
        return Err(format!("a file must be mended first: {damage}").into());
    }

    let mut edits = MigrationEdits::default();
    for (path, (change, sharing)) in &users {
        edits.add(project, path, sharing, change, file)?;
    }
    let mut transaction = Transaction::new(project, name);
    transaction.patch(
        edits
            .patches
            .into_iter()
            .chain(schema_patches(project, edits.schemas)),
    )?;
    refuse_other_ids(project, transaction.project(), &all)?;
    // Bounds, and the type of a field that records have already, are there to show what does not fit.
    if !matches!(change, SchemaChange::SetKeywords { .. }) && !edits.declares_written_field {
        refuse_unreadable_records(&transaction)?;
    }
    if change.may_break_formulas() {
        transaction.refuse_rebinding(project)?;
    } else {
        transaction.rename_in_formulas(project, |target| {
            let mut changes = users
                .values()
                .flat_map(|(change, sharing)| sharing.iter().map(move |own| (change, &own.name)));
            changes.find_map(|(change, collection)| change.new_name(collection, target))
        })?;
    }
    Ok(MigrationPlan {
        transaction,
        records: edits.records,
        lost_values: edits.lost_values,
    })
}

/// What a change comes to in the collections that have been gone through so far.
#[derive(Default)]
struct MigrationEdits {
    patches: Vec<Patch>,
    /// What each schema file is to hold.
    schemas: IndexMap<ProjectPath, Json>,
    records: usize,
    lost_values: usize,
    declares_written_field: bool,
}

impl MigrationEdits {
    /// Makes a change, whose part is in `file`, for the collections `sharing` the schema at `path`.
    fn add(
        &mut self,
        project: &Project,
        path: &ProjectPath,
        sharing: &[&Collection],
        change: &SchemaChange,
        file: &ProjectPath,
    ) -> Result<(), EditError> {
        let (old, ids) = (&sharing[0].schema, &sharing[0].ids);
        let mut bundle = schema_bundle(project, path)?;
        let defaults = Defaults::set_aside(old, &mut bundle.json);
        schema_json::apply(project, change, sharing, file, &mut bundle.json)?;
        let new = compile_schema(project, ids, &mut bundle)?;
        let migration = Migration::new(project, old, &new, change);
        for collection in sharing {
            self.records += migrate(project, collection, &migration, &mut self.patches)?;
        }
        self.lost_values += migration.lost_values.get();
        self.declares_written_field |= migration.declares_written_field.get();
        let changed_defaults = defaults.put_back(&migration, &mut bundle.json)?;
        compile_schema(project, ids, &mut bundle)?;
        for (path, json) in bundle.into_files() {
            self.schemas.entry(path).or_insert(json);
        }
        // An earlier schema may have had the file, and not reached this default in it.
        for (pointer, default) in changed_defaults {
            let (file, inner) = split_pointer(&pointer);
            if let Some(own) = self.schemas[file.as_ref().unwrap_or(path)].pointer_mut(inner) {
                *own = default;
            }
        }
        Ok(())
    }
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
    let file = ProjectPath::manifest();
    let json = json!({"properties": {"value": kind.keywords(project, &file)?}});
    let bundle = SchemaBundle::new(&file, &Arc::new(json.to_string()));
    let schema = compile_schema(
        project,
        &IdSource::Field,
        &mut bundle.map_err(|(_, finding)| finding.to_string())?,
    )?;
    match schema.field("value") {
        Some(field) => default_from_text(project, &schema, field.shape, text),
        None => Ok(Json::Null),
    }
}

fn compile_schema(
    project: &Project,
    ids: &IdSource,
    bundle: &mut SchemaBundle,
) -> Result<Schema, EditError> {
    add_referred(project, bundle)?;
    let names: Vec<&str> = project
        .collections()
        .map(|collection| collection.name.as_str())
        .collect();
    let (schema, findings) = bundle.compile(&names);
    let error = (findings.iter().map(|(_, finding)| finding)).find(|finding| finding.is_error());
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
            match (&parsed.paths.ron, parsed.paths.iter().next()) {
                _ if text == node.source() => {}
                (Some(path), _) => patches.push(Patch::Splice(path.clone(), node.span(), text)),
                (None, grid) => patches.extend(
                    grid.map(own_file)
                        .transpose()?
                        .map(|path| Patch::Whole(path, spliced(node, &text))),
                ),
            }
        }
    }
    Ok(patches.len() - before)
}
