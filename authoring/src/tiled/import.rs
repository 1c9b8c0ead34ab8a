//! Makes a level of a Tiled map. Its collection gets the layers and the fields that the map needs.

use std::collections::HashSet;
use std::path::Path;

use playbench_core::entities::{Entity, EntityField};
use playbench_core::grid::Grid;
use playbench_core::limits::MAX_NESTING;
use playbench_core::project::{Collection, Record};
use playbench_core::schema::{Placement, Schema};
use playbench_core::wording::quoted;
use playbench_core::{Address, LayerStyle, Project};
use serde_json::{Value as Json, json};

use super::import_tilesets::{GidRange, add_picture, code_of, id_like, import_tileset};
use super::map::{ObjectLayer, TiledMap, layers_in};
use super::objects::{Frame, ObjectReader, drop_copied_ids, entity_id, list_schema};
use super::properties::{FieldReader, Fields, KEPT_FIELD, field_stem, tiled_name};
use super::xml::{Checked, Element};
use super::{BASE_PROPERTY, FIELD_ATTRIBUTE, RECORD_FIELDS, is_property, is_taken, version_of};
use crate::design::{Presence, SchemaChange, blank_schema, free_name, plan_migration};
use crate::edit::{EditError, Transaction};
use crate::sheets::{ImportConflict, ImportError, ImportOptions, ImportPlan, Prefer};

/// Works out the import of a map as the level that is named for its file. With `is_new`, the collection is made too.
pub(crate) fn plan_map_import(
    project: &Project,
    collection: &str,
    is_new: bool,
    (file, bytes): (&Path, &[u8]),
    options: &ImportOptions,
) -> Result<ImportPlan, ImportError> {
    let tilesets = project
        .tilesets_collection()
        .map(|own| project.errors_in(&own.name))
        .unwrap_or_default();
    if let Some(damage) = project
        .layout_error()
        .or(project.syntax_error_in(collection))
        .or(tilesets.first())
    {
        return Err(format!("the project must be mended first: {damage}").into());
    }
    let mut map = TiledMap::read(file, bytes)?;
    let base = map
        .properties
        .extract_if(.., |own| own.get("name") == Some(BASE_PROPERTY))
        .last();
    let address = Address::new(
        collection,
        id_like(
            &file.file_stem().unwrap_or_default().to_string_lossy(),
            "level",
        ),
    );
    let name = format!("Import {}", file.file_name().unwrap_or_default().display());
    let mut import = MapImport {
        edit: Transaction::new(project, &name),
        address: address.clone(),
        ranges: Vec::new(),
        map,
    };
    import.run(file, is_new)?;
    let MapImport { edit, map, .. } = import;
    let errors = edit.new_errors();
    if !errors.is_empty() {
        return Err(ImportError::Invalid(
            errors.iter().map(ToString::to_string).collect(),
        ));
    }
    let tilesets = edit
        .project()
        .tilesets_collection()
        .map(|own| own.name.as_str());
    let changes = tilesets
        .into_iter()
        .chain([collection])
        .flat_map(|name| edit.project().changes_since(project, name));
    let mut plan = ImportPlan {
        changes: changes.collect(),
        records: 1 + edit.project().tilesets().all().len() - project.tilesets().all().len(),
        notes: map.notes,
        transaction: edit,
    };
    let is_changed = plan
        .changes
        .iter()
        .any(|change| change.address().is_within(&address));
    let is_base = |version: &str| base.as_ref().and_then(|base| base.get("value")) == Some(version);
    if project
        .record(&address)
        .is_some_and(|old| is_changed && !is_base(&version_of(old)))
    {
        match options.choices.get(&address).copied().or(options.prefer) {
            Some(Prefer::File) => {}
            Some(Prefer::Project) => {
                (plan.transaction, plan.changes) = (Transaction::new(project, name), Vec::new());
            }
            None => {
                return Err(ImportError::Conflicts(vec![ImportConflict {
                    place: format!("the level {}", quoted(address.id())),
                    in_file: "the map".to_owned(),
                    in_project: Some("another version".to_owned()),
                    address,
                }]));
            }
        }
    }
    Ok(plan)
}

/// Runs `read` until the collection's type has all the fields that it needs.
pub(super) fn with_needed_fields<T>(
    edit: &mut Transaction,
    collection: &str,
    read: impl Fn(&mut FieldReader<'_>) -> Checked<T>,
) -> Checked<T> {
    for _ in 0..MAX_NESTING {
        let project = edit.project().clone();
        let own = project
            .collection(collection)
            .map_err(|error| error.to_string())?;
        let mut reader = FieldReader::new(&project, own);
        let value = read(&mut reader)?;
        if reader.missing.is_empty() {
            return Ok(value);
        }
        edit.add_fields(collection, reader.missing)
            .map_err(|error| error.to_string())?;
    }
    Err(format!(
        "the type of `{collection}` cannot take the map's properties"
    ))
}

pub(super) struct MapImport {
    pub(super) edit: Transaction,
    pub(super) address: Address,
    pub(super) map: TiledMap,
    pub(super) ranges: Vec<GidRange>,
}

impl MapImport {
    pub(super) fn collection<'a>(&self, project: &'a Project) -> Checked<&'a Collection> {
        project
            .collection(self.address.collection())
            .map_err(|error| error.to_string())
    }

    fn run(&mut self, file: &Path, is_new: bool) -> Checked<()> {
        if is_new {
            self.add_collection()?;
        }
        self.match_cell_size()?;
        for tileset in &self.map.tilesets {
            let in_its_file =
                |reason| match tileset.file.file_name().filter(|_| tileset.file != file) {
                    Some(name) => format!("`{}`: {reason}", name.display()),
                    None => reason,
                };
            self.ranges.push(
                import_tileset(&mut self.edit, tileset, &mut self.map.notes)
                    .map_err(in_its_file)?,
            );
        }
        for layer in layers_in(&mut self.map.rest, "imagelayer") {
            let place = layer.clone();
            for image in layer.children.iter_mut().filter(|own| own.name == "image") {
                if let Some(source) = image.get("source").filter(|source| !source.is_empty()) {
                    image.set(
                        "source",
                        add_picture(&mut self.edit, file, source)
                            .map_err(|reason| place.error(reason))?,
                    );
                }
            }
        }
        drop_copied_ids(Vec::from_iter(
            self.map
                .object_layers
                .iter_mut()
                .flat_map(|layer| &mut layer.objects),
        ));
        let grids = self.import_layers()?;
        let (collection, mut edit) = (self.address.collection(), self.edit.clone());
        let fields = with_needed_fields(&mut edit, collection, |reader| self.read_fields(reader))?;
        self.edit = edit;
        self.store(fields, &grids)
            .map_err(|error| error.to_string())?;
        self.allow_objects_outside()
    }

    fn add_collection(&mut self) -> Checked<()> {
        let (name, first) = (self.address.collection(), self.map.layers.first());
        let stem = field_stem(first.map_or("tiles", |layer| &layer.name), "layer");
        let field = free_name(&stem, |own| {
            own == KEPT_FIELD || RECORD_FIELDS.contains(&own)
        });
        let layers = json!([{"field": field, "style": first.map_or_else(LayerStyle::default, |layer| layer.style)}]);
        let entry = json!({"files": format!("{name}/*.ron"), "layers": layers, "cell_size": self.map.cell_size});
        self.edit
            .add_collection(name, &blank_schema(), entry)
            .map_err(|error| error.to_string())
    }

    fn match_cell_size(&mut self) -> Checked<()> {
        let project = self.edit.project().clone();
        let (collection, wanted) = (self.collection(&project)?, self.map.cell_size);
        let (name, own) = (&collection.name, project.cell_size(collection));
        if !collection.has_layers() {
            return Err(format!(
                "the records of `{name}` have no layers, so a map cannot be one"
            ));
        }
        if own != wanted && project.records(name).next().is_some() {
            return Err(format!(
                "its cells are {} × {} pixels, and those of `{name}` are {} × {}: import it as a new collection",
                wanted[0], wanted[1], own[0], own[1]
            ));
        }
        // With no tileset yet, the map's first would decide the size.
        if own != wanted || collection.uses_tilesets() && project.tilesets().all().is_empty() {
            self.edit
                .set_cell_size(name, wanted)
                .map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    /// The field that each object layer goes in, or none while the type lacks one.
    fn holders<'a>(
        &self,
        collection: &'a Collection,
        reader: &mut FieldReader<'a>,
    ) -> Option<Vec<EntityField<'a>>> {
        let (schema, mut free, mut holders) =
            (&collection.schema, collection.entity_fields(), Vec::new());
        let is_replaced = reader.project.record(&self.address).is_some();
        for ObjectLayer { name, .. } in &self.map.object_layers {
            let is_named =
                |own: &EntityField<'_>, name: &str| tiled_name(schema, own.field) == name;
            let is_respelled = |own: &EntityField<'_>| {
                is_replaced
                    && own.field.name == field_stem(name, "objects")
                    && !(self.map.object_layers.iter()).any(|other| is_named(own, &other.name))
            };
            let named = free.iter().position(|own| is_named(own, name));
            match named.or_else(|| free.iter().position(is_respelled)) {
                Some(position) => holders.push(free.remove(position)),
                None => {
                    // One that is called `start` would be taken for the player's.
                    let project = reader.project;
                    let is_reserved =
                        |own: &str| own == "start" || is_taken(project, collection, own);
                    let presence = Presence::Default(json!([]));
                    reader.need_named(
                        schema.root(),
                        [name, "objects"],
                        &is_reserved,
                        list_schema(name),
                        presence,
                    );
                }
            }
        }
        reader.missing.is_empty().then_some(holders)
    }

    /// The level's fields: its entities, its properties, and what is only kept.
    fn read_fields(&self, reader: &mut FieldReader<'_>) -> Checked<Fields> {
        let (collection, mut fields) = (self.collection(reader.project)?, Fields::new());
        let Some(holders) = self.holders(collection, reader) else {
            return Ok(fields);
        };
        let (schema, layers) = (&collection.schema, || {
            self.map.object_layers.iter().zip(&holders)
        });
        let mut linked = HashSet::new();
        collect_links(&self.map.properties, &mut linked);
        for (layer, holder) in layers() {
            collect_links(&layer.objects, &mut linked);
            let ids = layer.objects.iter().filter_map(|object| {
                Some((
                    object.get("id")?.to_owned(),
                    entity_id(schema, *holder, object),
                ))
            });
            reader.entity_ids.extend(ids);
        }
        for (layer, &holder) in layers() {
            let origin = [0, 1].map(|axis| {
                self.map.origin[axis] as f64 * f64::from(self.map.cell_size[axis])
                    - layer.offset[axis]
            });
            let (frame, code_of) = (
                Frame {
                    cell_size: self.map.cell_size,
                    origin,
                },
                |gid| code_of(&self.ranges, gid, false),
            );
            let read = |object: &Element| {
                let objects = ObjectReader {
                    fields: reader,
                    holder,
                    frame,
                    code_of: &code_of,
                };
                objects.read(
                    object.clone(),
                    object.get("id").is_some_and(|id| linked.contains(id)),
                )
            };
            let mut values: Vec<Json> = layer.objects.iter().map(read).collect::<Checked<_>>()?;
            if !holder.is_list && values.len() > 1 {
                return Err(layer.objects[1].error(format_args!(
                    "`{}` holds only one entity",
                    holder.field.name
                )));
            }
            let value = if holder.is_list {
                values.into()
            } else {
                values.pop().unwrap_or_default()
            };
            fields.insert(holder.field.name.clone(), value);
        }
        fields.extend(reader.read(schema.root(), &self.map.properties, &|name| {
            !is_property(collection, name)
        })?);
        let mut rest = self.map.rest.clone();
        for (element, holder) in layers_in(&mut rest, "objectgroup")
            .into_iter()
            .zip(&holders)
        {
            element.set(FIELD_ATTRIBUTE, &holder.field.name);
        }
        let all = collection.entity_fields();
        let place = |holder: &EntityField<'_>| {
            all.iter()
                .position(|own| own.field.name == holder.field.name)
        };
        if !is_implied(&rest) || !holders.is_sorted_by_key(place) {
            reader.keep(schema.root(), &rest, &mut fields);
        }
        Ok(fields)
    }

    fn store(&mut self, mut fields: Fields, grids: &[(String, Grid)]) -> Result<(), EditError> {
        let project = self.edit.project().clone();
        let collection = project.collection(self.address.collection())?;
        let old = project.record(&self.address);
        let tiles = self.tiles_to_store(&project, collection, grids);
        if old.is_none() {
            fields.insert("id".to_owned(), self.address.id().into());
            fields.extend(
                tiles
                    .into_iter()
                    .map(|(field, grid)| (field, grid.rows().collect())),
            );
            return self.edit.create_all(&collection.name, vec![fields]);
        }
        for (field, grid) in &tiles {
            self.edit.set_grid(&self.address.field(field), grid)?;
        }
        let stored = old.map(|old| old.json_without_layers()).unwrap_or_default();
        let entities = old.map(Record::entities).unwrap_or_default();
        for holder in collection.entity_fields() {
            let name = &holder.field.name;
            if !fields.contains_key(name)
                && entities.iter().any(|own| own.holder.field.name == *name)
            {
                self.map.notes.push(format!(
                    "the map has no layer for `{name}`, whose entities are deleted"
                ));
            }
            keep_unplaced(&collection.schema, holder, &stored[name], &mut fields);
        }
        for field in collection.schema.fields() {
            let (name, address) = (field.name.as_str(), self.address.field(&field.name));
            match fields.get(name) {
                Some(value) if stored[name] != *value => self.edit.set(&address, value)?,
                None if !RECORD_FIELDS.contains(&name) && !collection.is_layer(name) => {
                    self.edit.remove(&address)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Tiled lets objects lie outside a map. A new list that has such is not checked.
    fn allow_objects_outside(&mut self) -> Checked<()> {
        let project = self.edit.project().clone();
        let Some(record) = project.record(&self.address) else {
            return Ok(());
        };
        let (name, schema) = (self.address.collection(), &record.collection().schema);
        let before = self.edit.before().clone();
        let known = before.collection(name).ok().map(|own| &own.schema);
        let mut outside = record.entities();
        outside.retain(|entity| {
            entity.is_outside(self.map.size, self.map.cell_size)
                && entity.holder.options.placement != Placement::Anywhere
        });
        outside.dedup_by_key(|entity| entity.holder.field.shape);
        for entity in outside {
            let field = entity.holder.field;
            if known.is_some_and(|known| known.field(&field.name).is_some()) {
                self.map.notes.push(format!(
                    "`{}` is outside the map, which `check` reports",
                    entity.address.path()
                ));
                continue;
            }
            let shape = schema[field.shape].pointer.clone().unwrap_or_default();
            let change = SchemaChange::SetKeywords {
                shape,
                keywords: vec![("x-placement", Some("anywhere".into()))],
            };
            let plan = plan_migration(self.edit.project(), name, &change, "")
                .map_err(|error| error.to_string())?;
            self.edit.reach(plan.transaction.after);
            self.map.notes.push(format!(
                "`{}` has an object outside the map, so where its entities stand is not checked",
                field.name
            ));
        }
        Ok(())
    }
}

/// Puts back what a field holds that has no position, and so is in no map.
fn keep_unplaced(schema: &Schema, holder: EntityField<'_>, stored: &Json, fields: &mut Fields) {
    let is_unplaced = |value: &Json| {
        !value.is_null()
            && Entity::new(schema, holder, Address::new("", ""), value.clone()).is_none()
    };
    let name = &holder.field.name;
    if !holder.is_list {
        if is_unplaced(stored) && fields.get(name).is_none_or(Json::is_null) {
            fields.insert(name.clone(), stored.clone());
        }
        return;
    }
    for (index, item) in stored.as_array().into_iter().flatten().enumerate() {
        if is_unplaced(item)
            && let Json::Array(items) = fields.entry(name).or_insert_with(|| json!([]))
        {
            items.insert(index.min(items.len()), item.clone());
        }
    }
}

/// Collects the numbers of the objects that these elements, or any in them, name.
fn collect_links<'a>(elements: &'a [Element], linked: &mut HashSet<&'a str>) {
    for element in elements {
        linked.extend(
            element
                .get("value")
                .filter(|_| element.name == "property" && element.get("type") == Some("object")),
        );
        collect_links(&element.children, linked);
    }
}

/// Whether what is left of a map says no more than an export makes up by itself.
fn is_implied(rest: &Element) -> bool {
    let is_plain = |layer: &Element| {
        layer.children.is_empty()
            && layer.get("name").is_some()
            && layer.get("name") == layer.get(FIELD_ATTRIBUTE)
            && layer
                .attributes
                .keys()
                .all(|name| ["id", "name", FIELD_ATTRIBUTE].contains(&name.as_str()))
    };
    rest.attributes.is_empty()
        && rest.children.iter().all(is_plain)
        && rest
            .children
            .is_sorted_by_key(|layer| layer.name != "layer")
}
