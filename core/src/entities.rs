//! Entities: the values in a level's fields that have a position.

use serde_json::Value as Json;

use crate::address::{Address, Step};
use crate::project::{Collection, Record};
use crate::schema::{EntityOptions, Field, Form, Role, Schema, ShapeId};

/// The names under which a struct may have its position, if it has no `x` and `y` itself.
const POSITION_FIELDS: [&str; 4] = ["position", "pos", "at", "cell"];

/// A field of a level that holds an entity, or a list of them.
#[derive(Clone, Copy)]
pub struct EntityField<'a> {
    /// The field.
    pub field: &'a Field,
    /// The type of one entity.
    pub item: ShapeId,
    /// Whether it holds any number.
    pub is_list: bool,
    /// What its keywords say.
    pub options: EntityOptions,
}

impl EntityField<'_> {
    /// Whether the player starts there.
    pub fn is_start(self) -> bool {
        self.options.is_start.unwrap_or(self.field.name == "start")
    }
}

/// The steps from a struct to its x and to its y, and whether those are whole numbers.
fn coordinates(schema: &Schema, shape: ShapeId) -> Option<([Vec<Step>; 2], bool)> {
    let pair = |shape: ShapeId, start: &[Step], steps: [Step; 2]| {
        let form = |step| Some(&schema[schema.part(shape, step)?].form);
        let is_whole = match [form(&steps[0])?, form(&steps[1])?] {
            [Form::Integer(_), Form::Integer(_)] => true,
            [Form::Float(_), Form::Float(_)] => false,
            _ => return None,
        };
        Some((steps.map(|step| [start, &[step]].concat()), is_whole))
    };
    let Form::Struct { fields, .. } = &schema[shape].form else {
        return None;
    };
    let named = || ["x", "y"].map(|name| Step::Name(name.to_owned()));
    let within = |field: &Field| {
        let start = [Step::Name(field.name.clone())];
        match &schema[field.shape].form {
            Form::Struct { .. } => pair(field.shape, &start, named()),
            Form::Tuple(items) if items.len() == 2 => {
                pair(field.shape, &start, [0, 1].map(Step::Index))
            }
            Form::List { length, .. } if *length == (2..=2) => {
                pair(field.shape, &start, [0, 1].map(Step::Index))
            }
            _ => None,
        }
    };
    let mut fields = fields
        .iter()
        .filter(|field| POSITION_FIELDS.contains(&field.name.as_str()));
    pair(shape, &[], named()).or_else(|| fields.find_map(within))
}

/// Whether a value of this shape, or of one of its variants, has a position.
fn has_position(schema: &Schema, shape: ShapeId) -> bool {
    let is_placed = |shape| coordinates(schema, shape).is_some();
    match &schema[shape].form {
        Form::Enum(variants) => variants.iter().filter_map(|own| own.payload).any(is_placed),
        Form::Union { branches, .. } => branches.iter().map(|own| own.shape).any(is_placed),
        _ => is_placed(shape),
    }
}

impl Collection {
    /// Whether its entities' positions are known to be places in the level. An x and a y beside a plain grid may be anything.
    pub fn has_placed_entities(&self) -> bool {
        let mut tiles = self.layers.iter().flat_map(|layer| &layer.palette.tiles);
        self.layers.len() > 1
            || self.uses_tilesets()
            || tiles.any(|tile| tile.solid)
            || (self.entity_fields().iter()).any(|own| own.options != EntityOptions::default())
    }

    /// The fields that hold entities. Only a collection that has layers has any.
    pub fn entity_fields(&self) -> Vec<EntityField<'_>> {
        let (schema, mut fields) = (&self.schema, Vec::new());
        for field in schema.fields().iter().filter(|_| self.has_layers()) {
            let (item, is_list) = match schema[schema.required(field.shape)].form {
                Form::List { item, .. } => (item, true),
                _ => (schema.required(field.shape), false),
            };
            if has_position(schema, item) {
                let options = schema[field.shape].entities;
                fields.push(EntityField {
                    field,
                    item,
                    is_list,
                    options,
                });
            }
        }
        fields
    }
}

/// One entity of a level.
#[derive(Clone)]
pub struct Entity<'a> {
    /// The field that holds it.
    pub holder: EntityField<'a>,
    /// Its address.
    pub address: Address,
    /// Its whole value.
    pub value: Json,
    /// The type of its fields: its own, or that of its variant.
    pub shape: ShapeId,
    /// Whether its position is in whole numbers.
    pub is_whole: bool,
    /// The step to its fields, if it is a variant of an enum.
    variant: Option<Step>,
    coordinates: [Vec<Step>; 2],
}

/// A length without what is left of a binary fraction.
pub fn rounded_length(length: f64) -> f64 {
    (length * 1e6).round() / 1e6 + 0.0
}

fn part<'a>(value: &'a Json, step: &Step) -> &'a Json {
    match step {
        Step::Name(name) => &value[name],
        Step::Index(index) => &value[index],
    }
}

impl<'a> Entity<'a> {
    /// The entity that `value` is, if it has a position.
    pub fn new(
        schema: &Schema,
        holder: EntityField<'a>,
        address: Address,
        value: Json,
    ) -> Option<Self> {
        let shape = schema.resolve(holder.item, &value);
        let (shape, variant) = match schema.variant_of(shape, &value) {
            Some((variant, _)) => (variant.payload?, Some(Step::Name(variant.name.clone()))),
            None => (shape, None),
        };
        let (coordinates, is_whole) = coordinates(schema, shape)?;
        let entity = Self {
            holder,
            address,
            value,
            shape,
            is_whole,
            variant,
            coordinates,
        };
        (0..2)
            .all(|axis| entity.coordinate(axis).is_number())
            .then_some(entity)
    }

    /// Its fields.
    pub fn fields(&self) -> &Json {
        self.variant.iter().fold(&self.value, part)
    }

    /// The address of one of its fields.
    pub fn field_address(&self, name: &str) -> Address {
        self.address.then(self.variant.clone()).field(name)
    }

    /// Gives one of its fields another value. Nothing is stored.
    pub fn set_field(&mut self, name: &str, value: Json) {
        self.put(&[Step::Name(name.to_owned())], value);
    }

    fn put(&mut self, steps: &[Step], value: Json) {
        let mut place = &mut self.value;
        for step in self.variant.iter().chain(steps) {
            place = match step {
                Step::Name(name) => &mut place[name],
                Step::Index(index) => &mut place[index],
            };
        }
        *place = value;
    }

    fn coordinate(&self, axis: usize) -> &Json {
        self.coordinates[axis].iter().fold(self.fields(), part)
    }

    /// Whether a field of this name holds its position, or a part of that.
    pub fn is_position(&self, name: &str) -> bool {
        (self.coordinates.iter()).any(|steps| matches!(&steps[0], Step::Name(own) if own == name))
    }

    /// Its x and y, in its own unit.
    pub fn position(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.coordinate(axis).as_f64().unwrap_or_default())
    }

    /// A length in its own unit, as its type holds it.
    pub fn number(&self, length: f64) -> Json {
        if self.is_whole {
            (length.round() as i64).into()
        } else {
            rounded_length(length).into()
        }
    }

    /// Moves it. Nothing is stored.
    pub fn set_position(&mut self, position: [f64; 2]) {
        let old = self.position();
        for axis in (0..2).filter(|&axis| old[axis] != position[axis]) {
            self.put(&self.coordinates[axis].clone(), self.number(position[axis]));
        }
    }

    /// How many of its own units a cell is, across and down.
    pub fn units_per_cell(&self, cell_size: [u32; 2]) -> [f64; 2] {
        if self.holder.options.is_in_pixels {
            cell_size.map(f64::from)
        } else {
            [1.0; 2]
        }
    }

    /// Whether its position names a cell, and not a point.
    pub fn is_in_cell(&self) -> bool {
        self.is_whole && !self.holder.options.is_in_pixels
    }

    /// The code of the tile that it is drawn as, if it has one. It then stands on its position, as in Tiled.
    pub fn tile(&self) -> Option<i32> {
        let code = self.fields()["tile"]
            .as_i64()
            .filter(|_| self.holder.options.is_in_pixels)?;
        code.try_into().ok().filter(|code| *code > 0)
    }

    /// The corners of its shape, in pixels from its position, if it has any.
    pub fn points(&self) -> Option<Vec<[f64; 2]>> {
        let points = self.fields()["points"]
            .as_array()
            .filter(|_| self.holder.options.is_in_pixels)?;
        let point = |point: &Json| {
            point[0]
                .is_f64()
                .then_some([point[0].as_f64()?, point[1].as_f64()?])
        };
        points
            .iter()
            .map(point)
            .collect::<Option<Vec<_>>>()
            .filter(|points| !points.is_empty())
    }

    /// The top left and the bottom right of what it covers, in cells. A point covers nothing.
    pub fn bounds(&self, cell_size: [u32; 2]) -> [[f64; 2]; 2] {
        let least = f64::from(self.is_in_cell());
        let size =
            ["width", "height"].map(|name| self.fields()[name].as_f64().unwrap_or(0.0).max(least));
        let [x, y] = self.position();
        let start = [
            x,
            if self.tile().is_some() {
                y - size[1]
            } else {
                y
            },
        ];
        let units = self.units_per_cell(cell_size);
        [[0.0; 2], size].map(|offset| [0, 1].map(|axis| (start[axis] + offset[axis]) / units[axis]))
    }

    /// By how many degrees it is turned clockwise about its position.
    pub fn rotation(&self) -> f64 {
        let degrees = self.fields()["rotation"].as_f64();
        degrees
            .filter(|_| self.holder.options.is_in_pixels)
            .unwrap_or(0.0)
    }

    /// Like [`Self::bounds`], around its shape as it is turned.
    pub fn turned_bounds(&self, cell_size: [u32; 2]) -> [[f64; 2]; 2] {
        let (bounds, points) = (self.bounds(cell_size), self.points());
        if self.rotation() == 0.0 && points.is_none() {
            return bounds;
        }
        let (position, units) = (self.position(), self.units_per_cell(cell_size));
        let corner = |ends: [usize; 2]| {
            [0, 1].map(|axis| bounds[ends[axis]][axis] * units[axis] - position[axis])
        };
        let points =
            points.unwrap_or_else(|| [[0, 0], [0, 1], [1, 0], [1, 1]].map(corner).to_vec());
        let (sin, cos) = self.rotation().to_radians().sin_cos();
        let (mut start, mut end) = ([f64::MAX; 2], [f64::MIN; 2]);
        for [x, y] in points {
            for (axis, along) in [x * cos - y * sin, x * sin + y * cos]
                .into_iter()
                .enumerate()
            {
                let cells = rounded_length((position[axis] + along) / units[axis]);
                (start[axis], end[axis]) = (start[axis].min(cells), end[axis].max(cells));
            }
        }
        [start, end]
    }

    /// Whether it lies outside a level of this `size`. One that is placed by points may reach over the edge.
    pub fn is_outside(&self, size: [usize; 2], cell_size: [u32; 2]) -> bool {
        let [start, end] = self.turned_bounds(cell_size);
        let [first, last] = if self.is_in_cell() {
            [start, end]
        } else {
            [end, start]
        };
        (0..2).any(|axis| first[axis] < 0.0 || last[axis] > size[axis] as f64)
    }

    /// The name of the field by which links name it: `id`, or else `name`.
    pub fn id_field(&self) -> Option<&'static str> {
        let mut names = ["id", "name"].into_iter();
        names.find(|name| {
            self.fields()
                .get(name)
                .is_some_and(|id| id.is_string() || id.is_null())
        })
    }

    /// The id by which links name it, with the address of that.
    pub fn id(&self) -> Option<(Address, &str)> {
        let field = self.id_field()?;
        let id = self.fields()[field].as_str().filter(|id| !id.is_empty())?;
        Some((self.field_address(field), id))
    }

    /// The address of each of its links, with the id that it names.
    pub fn links(&self, schema: &Schema) -> Vec<(Address, String)> {
        links_in(schema, self.holder.item, &self.address, &self.value)
    }

    /// Gives each of its links the id that `renamed` has for the old one, if it has any. Nothing is stored.
    pub fn relink(&mut self, schema: &Schema, renamed: impl Fn(&str) -> Option<String>) {
        for (link, id) in self.links(schema) {
            if let Some(id) = renamed(&id) {
                let start = self.address.steps().len() + self.variant.iter().count();
                self.put(&link.steps()[start..], id.into());
            }
        }
    }

    /// The records that its fields refer to.
    pub fn references(&self, schema: &Schema) -> Vec<Address> {
        let mut references = Vec::new();
        schema.walk(self.shape, self.fields(), &mut |part| {
            if let Role::Reference(collection) = schema[part.shape].role()
                && !part.value.is_null()
            {
                references.push(Address::new(
                    collection,
                    schema.key_name(part.shape, part.value),
                ));
            }
        });
        references
    }
}

impl<'a> Record<'a> {
    /// Its entities, field by field.
    pub fn entities(self) -> Vec<Entity<'a>> {
        let (schema, mut entities) = (&self.collection().schema, Vec::new());
        for holder in self.collection().entity_fields() {
            let address = self.address().field(&holder.field.name);
            match self.field(&holder.field.name) {
                Some(Json::Array(items)) if holder.is_list => {
                    let entity =
                        |(index, item)| Entity::new(schema, holder, address.item(index), item);
                    entities.extend(items.into_iter().enumerate().filter_map(entity));
                }
                Some(value) if !holder.is_list => {
                    entities.extend(Entity::new(schema, holder, address, value));
                }
                _ => {}
            }
        }
        entities
    }

    /// The address of each link to an entity in it, with the id that it names.
    pub fn links(self) -> Vec<(Address, String)> {
        let schema = &self.collection().schema;
        links_in(
            schema,
            schema.root(),
            &self.address(),
            &self.json_without_layers(),
        )
    }
}

fn links_in(
    schema: &Schema,
    shape: ShapeId,
    address: &Address,
    value: &Json,
) -> Vec<(Address, String)> {
    let mut links = Vec::new();
    schema.walk(shape, value, &mut |part| {
        if *schema[part.shape].role() == Role::Link
            && let Some(id) = part
                .value
                .as_str()
                .filter(|id| !id.is_empty() && !part.is_key)
        {
            links.push((address.then(part.steps.iter().cloned()), id.to_owned()));
        }
    });
    links
}

/// An id that is like `stem` and is not `taken`: `gate_1`, or else `gate_2`.
pub fn free_entity_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = stem
        .trim_end_matches(|own: char| own.is_ascii_digit())
        .trim_end_matches('_');
    let mut ids = (1..).map(|number| {
        if stem.is_empty() {
            number.to_string()
        } else {
            format!("{stem}_{number}")
        }
    });
    ids.find(|id| !is_taken(id)).unwrap_or_default()
}
