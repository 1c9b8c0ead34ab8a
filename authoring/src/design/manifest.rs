//! The edits that go into `playbench.ron`: collections and languages.

use playbench_core::project::{Collection, MANIFEST_SCHEMA};
use playbench_core::ron::{Document, Style};
use playbench_core::schema::{Role, TypedNode, Writer, parse_json};
use playbench_core::wording::quoted;
use playbench_core::{Project, ProjectPath, codes, id};
use playbench_formulas::Target;
use serde_json::{Value as Json, json};

use super::formulas::renamed;
use super::json_text;
use super::layers::new_palette;
use super::schema_json::rename_key;
use super::shared::schema_files;
use crate::edit::patch::Patch;
use crate::edit::rewrite::rewritten;
use crate::edit::{EditError, Transaction};

/// Why a collection cannot be given this name, if it cannot. The name is also that of a folder in a glob.
pub fn collection_name_error(project: &Project, name: &str) -> Option<String> {
    let is_plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    let is_taken = project
        .collections()
        .any(|other| id::folded(&other.name) == id::folded(name));
    match id::id_error(name) {
        _ if name.is_empty() || !is_plain => Some("use letters, digits, `_` and `-`".to_owned()),
        None if is_taken => Some(format!(
            "the project already has a collection {}",
            quoted(name)
        )),
        error => error,
    }
}

/// Whether a collection is as it was made, with no records and no fields of its own, so that a sheet can give it both.
pub fn is_blank_collection(project: &Project, name: &str) -> bool {
    project.collection(name).is_ok_and(|own| {
        let is_shared =
            |other: &Collection| other.name != name && other.schema_file == own.schema_file;
        own.schema_file == Some(schema_path(name))
            && !own.has_layers()
            && project.parsed_files_of(name).is_empty()
            && !project.collections().any(is_shared)
            && own
                .schema
                .fields()
                .iter()
                .map(|field| &field.name)
                .eq(["id", "draft", "was"])
    })
}

fn schema_path(collection: &str) -> ProjectPath {
    ProjectPath::root()
        .join("schemas")
        .join(&format!("{collection}.schema.json"))
}

/// What each record of a new collection is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CollectionKind {
    /// A set of fields.
    #[default]
    Fields,
    /// One grid of named tiles, with fields.
    Grid,
    /// Layers of the tilesets' tiles, with fields and entities.
    Level,
}

/// The schema of a record that has only the fields that Playbench reads.
pub(crate) fn blank_schema() -> Json {
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "additionalProperties": false,
        "required": ["id"],
        "properties": {
            "id": {"type": "string"},
            "draft": {"description": "Marks unfinished work, which exports leave out.", "type": "boolean", "default": false},
            "was": {"description": "Former ids, so that saves can follow a rename.", "type": "array", "items": {"type": "string"}, "default": []},
        },
    })
}

impl Transaction {
    /// Adds a collection of the project's own, with a schema that has only the fields that Playbench reads.
    pub fn create_collection(&mut self, name: &str, kind: CollectionKind) -> Result<(), EditError> {
        if let Some(error) = collection_name_error(&self.after, name) {
            return Err(error.into());
        }
        let files = format!("{name}/*.ron");
        let entry = match kind {
            CollectionKind::Fields => json!({"files": files}),
            CollectionKind::Grid => {
                json!({"grid": {"files": format!("{name}/*.csv"), "field": "tiles", "palette": new_palette()}})
            }
            CollectionKind::Level => {
                json!({"files": files, "layers": [{"field": "floor"}, {"field": "walls"}]})
            }
        };
        self.add_collection(name, &blank_schema(), entry)
    }

    /// Adds a collection with this `entry` in the manifest, and a new file for its schema. It may take the place of a blank one.
    pub(crate) fn add_collection(
        &mut self,
        name: &str,
        schema: &Json,
        mut entry: Json,
    ) -> Result<(), EditError> {
        let path = schema_path(name);
        if !is_blank_collection(&self.after, name) {
            if let Some(error) = collection_name_error(&self.after, name) {
                return Err(error.into());
            }
            self.refuse_taken([&path], &[])?;
        }
        entry["schema"] = json!(path);
        self.edit_manifest(
            vec![Patch::Whole(path, json_text::fresh(schema).into())],
            |manifest| manifest["collections"][name] = entry,
        )
    }

    /// Renames a collection of the project's own, in every schema and formula too. Its files stay where they are.
    pub fn rename_collection(&mut self, old: &str, name: &str) -> Result<(), EditError> {
        let project = self.own_collection(old)?;
        if let Some(error) = collection_name_error(&project, name) {
            return Err(error.into());
        }
        let mut patches = Vec::new();
        for path in &schema_files(&project) {
            let text = project.text(path).unwrap_or_default();
            let mut schema = parse_json(&text).map_err(|finding| finding.to_string())?;
            retarget(&mut schema, old, name);
            patches.push(Patch::Whole(
                path.clone(),
                json_text::rewritten(&text, &schema).into(),
            ));
        }
        self.edit_manifest(patches, |manifest| {
            if let Some(all) = manifest["collections"].as_object_mut() {
                rename_key(all, old, name);
            }
        })?;
        let target = Target::Collection(old.to_owned());
        let mut formulas = renamed(&project, |own| (*own == target).then_some(name));
        if let Some((position, _, fields)) = formulas.computed.shift_remove_full(old) {
            formulas.computed.shift_remove(name);
            formulas.computed.shift_insert(
                position.min(formulas.computed.len()),
                name.to_owned(),
                fields,
            );
        }
        for rule in formulas
            .rules
            .iter_mut()
            .filter(|rule| rule.collection == old)
        {
            name.clone_into(&mut rule.collection);
        }
        self.set_formulas(formulas)?;
        self.refuse_other_meanings(&project)
    }

    /// Deletes a collection of the project's own, with its records, its formulas, and its schema unless another has that too.
    pub fn delete_collection(&mut self, name: &str) -> Result<(), EditError> {
        let project = self.own_collection(name)?;
        let (collection, role) = (project.collection(name)?, Role::Reference(name.to_owned()));
        let others = || project.collections().filter(|other| other.name != name);
        if let Some(user) = others().find(|other| other.schema.has_role(&role)) {
            return Err(format!(
                "`{}` has a field that refers to it: change or remove that first",
                user.name
            )
            .into());
        }
        if let Some(user) = others().find(|other| collection.has_tilesets && other.uses_tilesets())
        {
            return Err(format!("the layers of `{}` are made of its tiles", user.name).into());
        }
        let mut formulas = project.formulas().clone();
        formulas.computed.shift_remove(name);
        formulas.rules.retain(|rule| rule.collection != name);
        self.set_formulas(formulas)?;
        self.edit_manifest(Vec::new(), |manifest| {
            if let Some(all) = manifest["collections"].as_object_mut() {
                all.shift_remove(name);
            }
        })?;
        let schema = collection.schema_file.iter().filter(|path| {
            others().all(|other| {
                other.schema_file.as_ref() != Some(path) && !other.schema.other_files.contains(path)
            })
        });
        let records = project
            .parsed_files_of(name)
            .iter()
            .flat_map(|parsed| parsed.paths.iter());
        self.put(records.chain(schema).map(|path| (path.clone(), None)))
    }

    /// Adds a language that all text should be in.
    pub fn add_language(&mut self, language: &str) -> Result<(), EditError> {
        let mut languages: Vec<String> = self
            .after
            .languages()
            .into_iter()
            .map(str::to_owned)
            .collect();
        if language.is_empty()
            || !language
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
        {
            return Err("a language is a code such as `fr` or `pt-BR`".into());
        }
        if languages
            .iter()
            .any(|known| known.eq_ignore_ascii_case(language))
        {
            return Err(format!("the project has {} already", quoted(language)).into());
        }
        languages.push(language.to_owned());
        self.edit_manifest(Vec::new(), |manifest| {
            manifest["languages"] = languages.into();
        })
    }

    /// The project, if it has a collection of its own by this name.
    pub(super) fn own_collection(&self, name: &str) -> Result<Project, EditError> {
        match self.after.collection(name)?.game {
            Some(game) => {
                Err(format!("`{name}` comes with the game {game}, so it cannot be changed").into())
            }
            None => Ok(self.after.clone()),
        }
    }

    /// Changes the manifest as JSON, together with `patches`. It refuses to leave the project's layout broken.
    pub(crate) fn edit_manifest(
        &mut self,
        mut patches: Vec<Patch>,
        edit: impl FnOnce(&mut Json),
    ) -> Result<(), EditError> {
        if let Some(error) = self.after.layout_error() {
            return Err(format!("a file must be mended first: {error}").into());
        }
        let (schema, path) = (&*MANIFEST_SCHEMA, ProjectPath::manifest());
        let mut document = Document::parse(self.after.text(&path).unwrap_or_default());
        document.extensions.implicit_some = true;
        let (root, mut manifest) = (document.root(), schema.read(schema.root(), document.root()));
        edit(&mut manifest);
        let text = rewritten(
            Writer {
                schema,
                style: &Style::of(&document),
            },
            TypedNode::root(schema, root),
            &manifest,
        )?;
        patches.push(Patch::Splice(path, root.span(), text));
        let mut edited = Self::new(&self.after, "");
        edited.patch(patches)?;
        let conflict = || {
            edited
                .new_errors()
                .into_iter()
                .find(|finding| finding.code == codes::INVALID_COLLECTION.name())
        };
        if let Some(error) = edited.after.layout_error().or_else(conflict) {
            return Err(error.message_with_help().into());
        }
        self.reach(edited.after);
        Ok(())
    }
}

/// Makes every `x-ref` to `old` one to `new`.
fn retarget(schema: &mut Json, old: &str, new: &str) {
    match schema {
        Json::Array(items) => {
            for item in items {
                retarget(item, old, new);
            }
        }
        Json::Object(keywords) => {
            if let Some(target) = keywords.get_mut("x-ref")
                && *target == old
            {
                *target = new.into();
            }
            for part in keywords.values_mut() {
                retarget(part, old, new);
            }
        }
        _ => {}
    }
}
