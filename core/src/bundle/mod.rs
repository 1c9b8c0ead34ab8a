//! A whole project as another engine reads it: JSON, JSON Schemas and the assets that they name.

mod destination;
mod scalars;
mod standard;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use serde_json::Value as Json;

pub use destination::{Destination, Exported};

use crate::finding::Finding;
use crate::path::ProjectPath;
use crate::project::{Collection, Project};
use crate::schema::{Form, Role, Schema, ShapeId};
use crate::wording::{counted, quoted};

/// How many errors a refusal lists.
const LISTED_ERRORS: usize = 20;

/// Why a project was not exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The content has load errors.
    #[error("{}", refusal(.0))]
    Content(Vec<Finding>),
    /// A schema's default would name a record that is left out.
    #[error("nothing is exported: `{user}` refers by default to {}, which is a draft", quoted(.draft))]
    DraftByDefault {
        /// The finished record.
        user: String,
        /// The id of the draft.
        draft: String,
    },
    /// The folder is the project's own.
    #[error("nothing is exported: `{}` is the project's own folder, so choose another", .0.display())]
    OwnFolder(PathBuf),
    /// A file of the project is in the way.
    #[error(
        "nothing is exported: it would overwrite the project's own `{0}`, so choose another folder or move that file"
    )]
    OwnFile(ProjectPath),
    /// An asset cannot be read.
    #[error("nothing is exported: `{0}` cannot be read: {1}")]
    Unreadable(ProjectPath, io::Error),
    /// The system refused a change in the folder.
    #[error("`{}` cannot be written: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
}

fn refusal(errors: &[Finding]) -> String {
    let listed = errors.iter().take(LISTED_ERRORS);
    let lines: String = listed.map(|error| format!("\n{error}")).collect();
    let rest = if errors.len() > LISTED_ERRORS {
        "\n`playbench check` lists the rest"
    } else {
        ""
    };
    format!(
        "nothing is exported: the content has {}{lines}{rest}",
        counted(errors.len(), "error")
    )
}

/// All that an export holds.
struct Bundle {
    /// Each collection's schema and records, under the names of their files.
    documents: Vec<(ProjectPath, String)>,
    assets: BTreeSet<ProjectPath>,
    /// The assets that only drafts and palettes name.
    unexported_assets: BTreeSet<ProjectPath>,
}

impl Bundle {
    fn of(project: &Project) -> Result<Self, ExportError> {
        let errors = project
            .findings()
            .iter()
            .filter(|finding| finding.is_error());
        let errors: Vec<Finding> = errors.cloned().collect();
        if !errors.is_empty() {
            return Err(ExportError::Content(errors));
        }
        let mut bundle = Self {
            documents: Vec::new(),
            assets: BTreeSet::new(),
            unexported_assets: BTreeSet::new(),
        };
        for collection in project.collections() {
            bundle.add(project, collection)?;
        }
        Ok(bundle)
    }

    fn add(&mut self, project: &Project, collection: &Collection) -> Result<(), ExportError> {
        let schema = &collection.schema;
        let mut records = Vec::new();
        for record in project.records(&collection.name) {
            let (json, mut named) = (record.json(), Vec::new());
            strings_in(schema, schema.root(), &json, &mut named);
            let assets = named.iter().filter_map(|(role, name)| asset(role, name));
            if record.is_draft() {
                self.unexported_assets.extend(assets);
                continue;
            }
            self.assets.extend(assets);
            // Where a draft's id is written out, the content has an error already.
            let is_draft = |(role, id): &&(&Role, &str)| match role {
                Role::Reference(target) => project
                    .record(&crate::Address::new(target, *id))
                    .is_some_and(|target| target.is_draft()),
                _ => false,
            };
            if let Some((_, draft)) = named.iter().find(is_draft) {
                return Err(ExportError::DraftByDefault {
                    user: record.address().to_string(),
                    draft: (*draft).to_owned(),
                });
            }
            records.push(json);
        }
        let defaults = schema.default_targets.iter();
        self.assets
            .extend(defaults.filter_map(|target| asset(&target.role, &target.name)));
        let tiles = collection.grid.iter().flat_map(|grid| &grid.palette.tiles);
        self.unexported_assets
            .extend(tiles.filter_map(|tile| asset(&Role::Art, tile.art.as_ref()?.as_str())));
        for (extension, json) in [
            ("schema.json", standard::schema_of(collection)),
            ("json", records.into()),
        ] {
            let path = ProjectPath::root().join(&format!("{}.{extension}", collection.name));
            self.documents.push((path, format!("{json:#}\n")));
        }
        Ok(())
    }
}

/// The file that a string names, if it names one.
fn asset(role: &Role, name: &str) -> Option<ProjectPath> {
    ProjectPath::new(name).ok().filter(|path| role.admits(path))
}

/// Collects the strings in `value` that stand for something, keys too, each with its role.
fn strings_in<'a>(
    schema: &'a Schema,
    shape: ShapeId,
    value: &'a Json,
    found: &mut Vec<(&'a Role, &'a str)>,
) {
    match (&schema[schema.required(shape)].form, value) {
        (Form::String { role, .. }, Json::String(text)) if *role != Role::Plain => {
            found.push((role, text));
        }
        (Form::List { item, .. }, Json::Array(items)) => items
            .iter()
            .for_each(|value| strings_in(schema, *item, value, found)),
        (Form::Tuple(shapes), Json::Array(items)) => shapes
            .iter()
            .zip(items)
            .for_each(|(shape, value)| strings_in(schema, *shape, value, found)),
        (Form::Map { key, value, .. }, Json::Object(entries)) => {
            for (name, entry) in entries {
                if let Form::String { role, .. } = &schema[*key].form {
                    found.push((role, name));
                }
                strings_in(schema, *value, entry, found);
            }
        }
        (Form::Struct { fields, others, .. }, Json::Object(entries)) => {
            for (name, entry) in entries {
                let field = fields.iter().find(|field| field.name == *name);
                if let Some(shape) = field.map(|field| field.shape).or(*others) {
                    strings_in(schema, shape, entry, found);
                }
            }
        }
        (Form::Enum(_), _) => {
            if let Some((variant, Some(payload))) = schema.variant_of(schema.required(shape), value)
                && let Some(shape) = variant.payload
            {
                strings_in(schema, shape, payload, found);
            }
        }
        _ => {}
    }
}
