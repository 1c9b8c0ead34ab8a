//! Types that have a schema file of their own, so that several collections can use them.

use indexmap::IndexMap;
use playbench_core::project::Collection;
use playbench_core::schema::{
    Schema, SchemaBundle, SchemaFinding, ShapeId, parse_json, split_pointer,
};
use playbench_core::wording::quoted;
use playbench_core::{Project, ProjectPath};
use serde_json::{Value as Json, json};

use super::json_text;
use super::kind::refuse_name;
use super::value_json::{WRAPPERS, allow_null, forbid_null, take_form};
use crate::edit::patch::Patch;
use crate::edit::{EditError, Transaction};

/// Where a type goes when it is shared.
const FOLDER: &str = "schemas/shared";
const ENDING: &str = ".schema.json";

/// A type that a schema can use by a `$ref` to another file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedType {
    /// What it is called.
    pub name: String,
    file: ProjectPath,
    /// The pointer to it in that file.
    pointer: String,
}

impl SharedType {
    /// The one that a value has, if it gets its type from another file.
    pub fn of(schema: &Schema, shape: ShapeId) -> Option<Self> {
        let shape = &schema[shape];
        let (file, pointer) = split_pointer(shape.definition.as_ref()?);
        let file = file.filter(|file| {
            split_pointer(shape.pointer.as_deref().unwrap_or_default())
                .0
                .as_ref()
                != Some(file)
        })?;
        Some(Self {
            name: shape.name.clone()?,
            file,
            pointer: pointer.to_owned(),
        })
    }

    /// Those that a collection uses, and those in the folder of shared types.
    pub fn all(project: &Project) -> Vec<Self> {
        let mut all = Vec::new();
        for Collection { schema, .. } in project
            .collections()
            .filter(|own| !own.schema.other_files.is_empty())
        {
            all.extend(
                schema
                    .all_shapes()
                    .filter_map(|(shape, _)| Self::of(schema, shape)),
            );
        }
        for file in project
            .files()
            .paths()
            .filter(|path| path.folder().as_str() == FOLDER)
        {
            all.extend(file.name().strip_suffix(ENDING).map(|name| Self {
                name: name.to_owned(),
                file: file.clone(),
                pointer: String::new(),
            }));
        }
        all.sort();
        all.dedup();
        all
    }

    /// The names of the collections that use it.
    pub fn users<'a>(&self, project: &'a Project) -> Vec<&'a str> {
        let uses_it = |own: &&Collection| {
            let mut shapes = own.schema.all_shapes();
            shapes.any(|(shape, _)| Self::of(&own.schema, shape).as_ref() == Some(self))
        };
        project
            .collections()
            .filter(uses_it)
            .map(|own| own.name.as_str())
            .collect()
    }

    /// The `$ref` to it from the schema file `from`.
    pub(super) fn reference(&self, from: &ProjectPath) -> String {
        reference(from, &self.file, &self.pointer)
    }
}

fn reference(from: &ProjectPath, file: &ProjectPath, fragment: &str) -> String {
    let path = file
        .relative_to(&from.folder())
        .replace('%', "%25")
        .replace('#', "%23")
        .replace(' ', "%20");
    match fragment {
        "" => path,
        _ => format!("{path}#{fragment}"),
    }
}

fn refusal((file, finding): SchemaFinding) -> EditError {
    format!("{file}: {finding}").into()
}

/// The schema in the file at `path`, with the files that it refers to.
pub fn schema_bundle(project: &Project, path: &ProjectPath) -> Result<SchemaBundle, EditError> {
    let mut bundle =
        SchemaBundle::new(path, &project.text(path).unwrap_or_default()).map_err(refusal)?;
    add_referred(project, &mut bundle)?;
    Ok(bundle)
}

pub(super) fn add_referred(project: &Project, bundle: &mut SchemaBundle) -> Result<(), EditError> {
    bundle
        .add_referred(|other| project.text(other))
        .map_err(refusal)
}

/// Every schema file that a collection reads, or may come to.
pub(super) fn schema_files(project: &Project) -> Vec<ProjectPath> {
    let read = project
        .layout_files()
        .filter(|path| **path != ProjectPath::manifest());
    let mut files = Vec::from_iter(
        read.cloned().chain(
            SharedType::all(project)
                .into_iter()
                .map(|shared| shared.file),
        ),
    );
    files.sort();
    files.dedup();
    files
}

/// The patches that give schema files this JSON.
pub(super) fn schema_patches(
    project: &Project,
    files: IndexMap<ProjectPath, Json>,
) -> impl Iterator<Item = Patch> {
    files.into_iter().map(|(path, json)| {
        let text = json_text::rewritten(&project.text(&path).unwrap_or_default(), &json);
        Patch::Whole(path, text.into())
    })
}

/// Makes each `$ref` in a schema that moves from one file to another lead where it did.
fn move_references(schema: &mut Json, from: &ProjectPath, to: &ProjectPath) {
    match schema {
        Json::Array(items) => {
            for item in items {
                move_references(item, from, to);
            }
        }
        Json::Object(keywords) => {
            for (keyword, value) in keywords {
                let Some(old) = value
                    .as_str()
                    .filter(|old| keyword == "$ref" && !old.contains(':'))
                else {
                    move_references(value, from, to);
                    continue;
                };
                let (path, fragment) = old.split_once('#').unwrap_or((old, ""));
                let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
                let file = from
                    .folder()
                    .resolve(&path)
                    .ok()
                    .filter(|_| !path.is_empty());
                *value = reference(to, file.as_ref().unwrap_or(from), fragment).into();
            }
        }
        _ => {}
    }
}

impl Transaction {
    /// Moves the type that is defined at `definition`, in a collection's schema, to a file of its own. No record changes.
    pub fn share_type(
        &mut self,
        collection: &str,
        definition: &str,
        name: &str,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let own = project.collection(collection)?;
        let shared = SharedType::all(&project);
        refuse_name(name, shared.iter().map(|other| other.name.as_str()))?;
        let new_file = ProjectPath::root()
            .join(FOLDER)
            .join(&format!("{name}{ENDING}"));
        if !new_file.is_portable() {
            return Err(format!("{} cannot be the name of a file on Windows", quoted(name)).into());
        }
        self.refuse_taken([&new_file], &[])?;
        let (other_file, pointer) = split_pointer(definition);
        let file = other_file
            .or(own.schema_file.clone())
            .ok_or("it has no schema file to change")?;
        let mut json = parse_json(&project.text(&file).unwrap_or_default())
            .map_err(|finding| finding.to_string())?;
        let Some(Json::Object(holder)) = json.pointer_mut(pointer).filter(|_| !pointer.is_empty())
        else {
            return Err("only the type of a field can be shared".into());
        };

        // Whether the field may be `None`, and the newtypes around it, are the field's own.
        let (with_null, wrappers) = (holder.clone(), holder.get(WRAPPERS).cloned());
        forbid_null(holder);
        let is_optional = *holder != with_null;
        let mut form = take_form(holder);
        form.shift_remove(WRAPPERS);
        holder.insert("$ref".to_owned(), reference(&file, &new_file, "").into());
        if is_optional {
            allow_null(holder);
        }
        holder.extend(wrappers.map(|wrappers| (WRAPPERS.to_owned(), wrappers)));
        form.shift_insert(
            0,
            "$schema".to_owned(),
            json!("https://json-schema.org/draft/2020-12/schema"),
        );
        let mut form = Json::from(form);
        move_references(&mut form, &file, &new_file);

        let mut edited = Self::new(&project, "");
        let new = Patch::Whole(new_file, json_text::fresh(&form).into());
        edited.patch(schema_patches(&project, [(file, json)].into()).chain([new]))?;
        if let Some(error) = edited.new_errors().first() {
            return Err(format!(
                "it cannot be moved to a file of its own: {}",
                error.message_with_help()
            )
            .into());
        }
        self.reach(edited.after);
        Ok(())
    }
}
