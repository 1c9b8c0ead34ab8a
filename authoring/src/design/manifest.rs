//! The edits that go into `playbench.ron`: collections, their tiles, and languages.

use playbench_core::grid::Grid;
use playbench_core::project::{Collection, MANIFEST_SCHEMA};
use playbench_core::ron::{Document, Style};
use playbench_core::schema::{Role, TypedNode, Writer, parse_json};
use playbench_core::wording::quoted;
use playbench_core::{Project, ProjectPath, codes, id};
use playbench_formulas::Target;
use serde_json::{Value as Json, json};

use super::formulas::renamed;
use super::json_text;
use super::schema_json::rename_key;
use super::shared::schema_files;
use crate::edit::patch::Patch;
use crate::edit::rewrite::rewritten;
use crate::edit::values::plan_set_grid;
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
            && own.grid.is_none()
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

impl Transaction {
    /// Adds a collection of the project's own, with a schema that has only the fields that Playbench reads.
    pub fn create_collection(&mut self, name: &str, has_grid: bool) -> Result<(), EditError> {
        if let Some(error) = collection_name_error(&self.after, name) {
            return Err(error.into());
        }
        let schema = json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "type": "object",
            "additionalProperties": false,
            "required": ["id"],
            "properties": {
                "id": {"type": "string"},
                "draft": {"description": "Marks unfinished work, which exports leave out.", "type": "boolean", "default": false},
                "was": {"description": "Former ids, so that saves can follow a rename.", "type": "array", "items": {"type": "string"}, "default": []},
            },
        });
        let palette =
            json!([{"code": 0, "name": "empty"}, {"code": 1, "name": "wall", "color": "#8a8f9c"}]);
        let entry = if has_grid {
            json!({"grid": {"files": format!("{name}/*.csv"), "field": "tiles", "palette": palette}})
        } else {
            json!({"files": format!("{name}/*.ron")})
        };
        self.add_collection(name, &schema, entry)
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

    /// Adds a tile to a collection's palette, with the next code.
    pub fn add_tile(&mut self, collection: &str) -> Result<(), EditError> {
        self.edit_grid(collection, |grid| {
            if let Some(tiles) = grid["palette"].as_array_mut() {
                let code = tiles
                    .iter()
                    .filter_map(|tile| tile["code"].as_i64())
                    .max()
                    .map_or(0, |last| last + 1);
                tiles.push(json!({"code": code, "name": format!("tile {code}")}));
            }
        })
    }

    /// Sets a field of the tile that has this code.
    pub fn set_tile(
        &mut self,
        collection: &str,
        code: i32,
        field: &str,
        value: Json,
    ) -> Result<(), EditError> {
        self.edit_grid(collection, |grid| {
            let tile = grid["palette"]
                .as_array_mut()
                .into_iter()
                .flatten()
                .find(|tile| tile["code"] == code);
            if let Some(tile) = tile {
                tile[field] = value;
            }
        })
    }

    /// Takes a tile out of a palette, and out of every grid, where it leaves what it stood on. Returns how many cells had it.
    pub fn remove_tile(&mut self, collection: &str, code: i32) -> Result<usize, EditError> {
        let project = self.own_collection(collection)?;
        let palette = &project
            .collection(collection)?
            .grid
            .as_ref()
            .ok_or_else(|| format!("`{collection}` has no grid"))?
            .palette;
        if code == palette.empty {
            return Err("that is the tile of an empty cell, which a grid cannot do without".into());
        }
        let left = Some(palette.under(code))
            .filter(|under| *under != code)
            .unwrap_or(palette.empty);
        let (mut patches, mut cells) = (Vec::new(), 0);
        for (record, grid) in project
            .records(collection)
            .filter_map(|record| Some((record, record.grid()?)))
        {
            let count = grid.cells().filter(|(_, own)| *own == code).count();
            if count > 0 {
                let without = Grid::from_fn(grid.width(), grid.height(), |cell| {
                    grid.get(cell).filter(|own| *own != code).unwrap_or(left)
                });
                patches.extend(plan_set_grid(&project, &record.address(), &without)?);
                cells += count;
            }
        }
        self.patch(patches)?;
        self.edit_grid(collection, |grid| {
            let rows = grid["starter"].as_array_mut().into_iter().flatten();
            for own in rows
                .flat_map(|row| row.as_array_mut().into_iter().flatten())
                .filter(|own| **own == code)
            {
                *own = left.into();
            }
            if let Some(tiles) = grid["palette"].as_array_mut() {
                tiles.retain(|tile| tile["code"] != code);
                for tile in tiles.iter_mut().filter(|tile| tile["over"] == code) {
                    tile["over"] = left.into();
                }
            }
        })?;
        Ok(cells)
    }

    fn edit_grid(
        &mut self,
        collection: &str,
        edit: impl FnOnce(&mut Json),
    ) -> Result<(), EditError> {
        if self
            .own_collection(collection)?
            .collection(collection)?
            .grid
            .is_none()
        {
            return Err(format!("`{collection}` has no grid").into());
        }
        self.edit_manifest(Vec::new(), |manifest| {
            edit(&mut manifest["collections"][collection]["grid"]);
        })
    }

    /// The project, if it has a collection of its own by this name.
    fn own_collection(&self, name: &str) -> Result<Project, EditError> {
        match self.after.collection(name)?.game {
            Some(game) => {
                Err(format!("`{name}` comes with the game {game}, so it cannot be changed").into())
            }
            None => Ok(self.after.clone()),
        }
    }

    /// Changes the manifest as JSON, together with `patches`. It refuses to leave the project's layout broken.
    pub(super) fn edit_manifest(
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
