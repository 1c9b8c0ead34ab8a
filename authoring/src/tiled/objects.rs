//! Tiled's objects as entities, both ways.

use std::collections::{HashMap, HashSet};

use playbench_core::Address;
use playbench_core::entities::{Entity, EntityField, rounded_length};
use playbench_core::schema::{Field, Form, Role, Schema};
use playbench_core::wording::quoted;
use serde_json::{Value as Json, json};

use super::properties::{
    FieldReader, Fields, fields_of, kept_element, properties_of, take_properties,
};
use super::xml::{Checked, Element};
use crate::design::Presence;

const SHAPES: [&str; 5] = ["Rectangle", "Ellipse", "Point", "Polygon", "Polyline"];

/// The property that has an entity's id, where that cannot be its object's number.
const ID_PROPERTY: &str = "playbench-id";

/// The fields that stand for an object's own attributes, and not for its properties.
const OWN_FIELDS: [&str; 10] = [
    "id", "name", "class", "width", "height", "rotation", "visible", "tile", "shape", "points",
];

/// The schema of one of [`OWN_FIELDS`], and the value that an object has where it says nothing.
fn own_field(name: &str) -> (Json, Json) {
    let number = json!({"type": "number"});
    match name {
        "width" | "height" | "rotation" => (number, 0.0.into()),
        "visible" => (json!({"type": "boolean"}), true.into()),
        "tile" => (
            json!({"description": "The code of the tile that it is drawn as.", "type": "integer", "format": "int32"}),
            0.into(),
        ),
        "shape" => (json!({"type": "string", "enum": SHAPES}), SHAPES[0].into()),
        "points" => {
            let point = json!({"type": "array", "prefixItems": [number, number], "minItems": 2, "maxItems": 2});
            (
                json!({"description": "The corners of its shape, from its position.", "type": "array", "items": point}),
                json!([]),
            )
        }
        _ => (json!({"type": "string"}), "".into()),
    }
}

/// Whether a field of an entity is one of [`OWN_FIELDS`], by its type as well as its name.
fn is_own(schema: &Schema, holder: EntityField<'_>, field: &Field) -> bool {
    let shape = &schema[schema.required(field.shape)];
    let is_in_pixels = holder.options.is_in_pixels;
    schema[field.shape].tiled.is_none()
        && match (field.name.as_str(), &shape.form) {
            ("id" | "name" | "class", Form::String { role, .. }) => *role == Role::Plain,
            ("width" | "height" | "rotation", Form::Float(_) | Form::Integer(_))
            | ("visible", Form::Bool) => true,
            ("tile", Form::Integer(_)) | ("points", Form::List { .. }) => is_in_pixels,
            ("shape", Form::Enum(variants)) => {
                variants.iter().all(|own| SHAPES.contains(&&*own.name))
            }
            _ => false,
        }
}

/// The schema of a new list for the objects of a layer.
pub(super) fn list_schema(name: &str) -> Json {
    let properties = json!({"x": {"type": "number"}, "y": {"type": "number"}});
    let item = json!({"type": "object", "additionalProperties": false, "required": ["x", "y"], "properties": properties});
    json!({"type": "array", "items": item, "x-unit": "pixel", "x-tiled": {"name": name}})
}

/// Where a level lies in its map.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) cell_size: [u32; 2],
    /// The map's pixel that is at the level's top left.
    pub(super) origin: [f64; 2],
}

impl Frame {
    /// How many pixels one unit of an entity is.
    fn scale(self, entity: &Entity<'_>) -> [f64; 2] {
        let units = entity.units_per_cell(self.cell_size);
        [0, 1].map(|axis| f64::from(self.cell_size[axis]) / units[axis])
    }
}

/// An entity's id as an object's, if it can be that.
pub(super) fn object_id(id: &str) -> Option<u32> {
    let number = id
        .parse::<i32>()
        .ok()
        .filter(|number| *number > 0 && number.to_string() == id)?;
    Some(number.unsigned_abs())
}

/// The object that an entity is. `gid_of` gives the global id for a tile's code.
pub(super) fn object_of(
    schema: &Schema,
    entity: &Entity<'_>,
    (id, object_ids): (u32, &HashMap<String, u32>),
    frame: Frame,
    gid_of: &dyn Fn(i32) -> Checked<u32>,
) -> Checked<Element> {
    let (value, fields, scale) = (
        entity.fields(),
        fields_of(schema, entity.shape),
        frame.scale(entity),
    );
    let own = |name: &str| {
        let field = fields
            .iter()
            .find(|field| field.name == name && is_own(schema, entity.holder, field));
        field.map_or(&Json::Null, |_| &value[name])
    };
    let (mut object, rest) = (
        Element::new("object").with("id", id),
        kept_element(value, "object")?,
    );
    let variant = schema
        .variant_of(entity.holder.item, &entity.value)
        .map(|(variant, _)| &*variant.name);
    object.set_unless("name", own("name").as_str().unwrap_or_default(), "");
    // Tiled 1.9 alone calls it `class`, and reads this too.
    object.set_unless(
        "type",
        variant.or(own("class").as_str()).unwrap_or_default(),
        "",
    );
    if let Some(code) = entity.tile() {
        object.set("gid", gid_of(code)?);
    }
    for (axis, name) in ["x", "y"].into_iter().enumerate() {
        object.set(
            name,
            rounded_length(entity.position()[axis] * scale[axis] + frame.origin[axis]),
        );
    }
    for (axis, name) in ["width", "height"].into_iter().enumerate() {
        let length = own(name).as_f64().unwrap_or(f64::from(entity.is_in_cell()));
        object.set_unless(name, rounded_length(length * scale[axis]), 0.0);
    }
    object.set_unless(
        "rotation",
        own("rotation").as_f64().unwrap_or_default(),
        0.0,
    );
    object.set_unless("visible", u8::from(*own("visible") != false), 1);
    object.attributes.extend(rest.attributes);
    let is_property =
        |field: &Field| !entity.is_position(&field.name) && !is_own(schema, entity.holder, field);
    let mut properties = properties_of(schema, entity.shape, value, object_ids, &is_property);
    if let Some(own) = own("id")
        .as_str()
        .filter(|own| !own.is_empty() && object_id(own) != Some(id))
    {
        properties.push(Element::property(ID_PROPERTY, own));
    }
    object.add_list("properties", properties);
    if let Some(shape) = own("shape").as_str().filter(|shape| *shape != SHAPES[0]) {
        let points = own("points").as_array().into_iter().flatten();
        let pair = |point: &Json| {
            [0, 1]
                .map(|axis| point[axis].as_f64().unwrap_or_default().to_string())
                .join(",")
        };
        let mut element = Element::new(&shape.to_lowercase());
        element.set_unless(
            "points",
            Vec::from_iter(points.map(pair)).join(" "),
            String::new(),
        );
        object.children.push(element);
    }
    object.children.extend(rest.children);
    Ok(object)
}

fn own_named<'a>(schema: &'a Schema, holder: EntityField<'_>, name: &str) -> Option<&'a Field> {
    let mut fields = fields_of(schema, holder.item).iter();
    fields.find(|field| field.name == name && is_own(schema, holder, field))
}

/// An object that is copied in Tiled takes the id of the first along, which it cannot keep.
pub(super) fn drop_copied_ids(mut objects: Vec<&mut Element>) {
    objects.sort_by_key(|object| object.get("id").and_then(object_id));
    let mut seen = HashSet::new();
    for object in objects {
        if object
            .value_of(ID_PROPERTY)
            .is_some_and(|id| !seen.insert(id.to_owned()))
        {
            object.take_property(ID_PROPERTY);
        }
    }
}

/// The field as it is for one object. If it holds an enum, its item is the variant that the object's class names.
fn holder_for<'a>(
    schema: &'a Schema,
    holder: EntityField<'a>,
    object: &Element,
) -> (EntityField<'a>, Option<&'a str>) {
    let class = object.get("class").or(object.get("type"));
    if let Form::Enum(variants) = &schema[holder.item].form
        && let Some(variant) = variants.iter().find(|own| Some(&*own.name) == class)
        && let Some(item) = variant.payload
    {
        return (EntityField { item, ..holder }, Some(&variant.name));
    }
    (holder, None)
}

/// Whether links know the entities of a list by their names.
fn is_linked_by_name(schema: &Schema, holder: EntityField<'_>) -> bool {
    own_named(schema, holder, "id").is_none()
        && own_named(schema, holder, "name").is_some()
        && schema[holder.field.shape].tiled.is_none()
}

/// The id by which links name the entity that an object becomes.
pub(super) fn entity_id<'a>(
    schema: &'a Schema,
    holder: EntityField<'a>,
    object: &Element,
) -> String {
    let attribute = if is_linked_by_name(schema, holder_for(schema, holder, object).0) {
        "name"
    } else {
        "id"
    };
    object
        .value_of(ID_PROPERTY)
        .or(object.get(attribute))
        .unwrap_or_default()
        .to_owned()
}

/// What is needed to read an object.
pub(super) struct ObjectReader<'a, 'b> {
    pub(super) fields: &'b mut FieldReader<'a>,
    pub(super) holder: EntityField<'a>,
    pub(super) frame: Frame,
    pub(super) code_of: &'b dyn Fn(u32) -> Checked<i32>,
}

impl ObjectReader<'_, '_> {
    /// The value of the entity that an object is. With `is_linked`, it gets an id in any case.
    pub(super) fn read(mut self, mut object: Element, is_linked: bool) -> Checked<Json> {
        let (holder, variant) = holder_for(self.fields.schema, self.holder, &object);
        let Some(variant) = variant else {
            return self.read_struct(object, is_linked);
        };
        self.holder = holder;
        object.drop_usual(&[("class", variant), ("type", variant)]);
        Ok(json!({variant: self.read_struct(object, is_linked)?}))
    }

    fn read_struct(&mut self, mut object: Element, is_linked: bool) -> Checked<Json> {
        let (schema, holder) = (self.fields.schema, self.holder);
        let initial = self.fields.project.initial_value(schema, holder.item);
        let entity = Entity::new(schema, holder, Address::new("", ""), initial);
        let Some(mut entity) = entity.filter(|entity| entity.shape == holder.item) else {
            return Err(object.error(format_args!(
                "its class must name a variant of `{}` that has a position",
                holder.field.name
            )));
        };
        let (whole, scale) = (object.clone(), self.frame.scale(&entity));
        let in_units = |pixels: f64, axis: usize| {
            let length = pixels / scale[axis];
            let is_exact = !entity.is_whole || (length - length.round()).abs() < 1e-6;
            let inexact = || {
                whole.error(format_args!(
                    "`{}` takes whole numbers: in Tiled, snap it to the grid",
                    holder.field.name
                ))
            };
            is_exact.then_some(length).ok_or_else(inexact)
        };
        let (mut position, mut own) = ([0.0; 2], Fields::new());
        for (axis, [place, side]) in [["x", "width"], ["y", "height"]].into_iter().enumerate() {
            position[axis] = in_units(
                object.take_number(place, Some(0.0))? - self.frame.origin[axis],
                axis,
            )?;
            let length = in_units(object.take_number(side, Some(0.0))?, axis)?;
            let has_field = own_named(schema, holder, side).is_some();
            if has_field
                || length > f64::from(entity.is_in_cell())
                || !entity.is_whole && length != 0.0
            {
                own.insert(side.to_owned(), entity.number(length));
            }
        }
        entity.set_position(position);
        self.take_own(&mut object, &mut own)?;
        let mut properties = take_properties(&mut object);
        properties.retain(|own| own.get("name") != Some(ID_PROPERTY));
        // In a list that was not made from a map, an object's number means nothing unless something needs it.
        let needs_id = is_linked && !is_linked_by_name(schema, holder)
            || schema[holder.field.shape].tiled.is_some()
            || own_named(schema, holder, "id").is_some_and(|field| field.is_required);
        let number = object.take("id").filter(|_| needs_id);
        if let Some(id) = whole.value_of(ID_PROPERTY).or(number.as_deref()) {
            own.shift_insert(0, "id".to_owned(), id.into());
        }
        let fields = fields_of(schema, holder.item);
        let is_reserved = |name: &str| {
            entity.is_position(name)
                || OWN_FIELDS.contains(&name)
                    && fields
                        .iter()
                        .all(|field| field.name != name || is_own(schema, holder, field))
        };
        let mut value = entity.value.as_object().cloned().unwrap_or_default();
        value.retain(|name, _| entity.is_position(name));
        self.put_own(&whole, own, &mut value)?;
        value.extend(self.fields.read(holder.item, &properties, &is_reserved)?);
        self.fields.keep(holder.item, &object, &mut value);
        Ok(value.into())
    }

    /// Takes the attributes and the shape that have fields of their own, but for the size and the id.
    fn take_own(&self, object: &mut Element, own: &mut Fields) -> Checked<()> {
        let class = object.take("class").or(object.take("type"));
        for (name, text) in [("name", object.take("name")), ("class", class)] {
            own.insert(name.to_owned(), text.unwrap_or_default().into());
        }
        own.insert(
            "rotation".to_owned(),
            object.take_number("rotation", Some(0.0))?.into(),
        );
        own.insert(
            "visible".to_owned(),
            (object.take_number("visible", Some(1))? != 0).into(),
        );
        let tile = (self.code_of)(object.take_number("gid", Some(0))?)
            .map_err(|reason| object.error(reason))?;
        own.insert("tile".to_owned(), tile.into());
        for shape in SHAPES {
            let Some(element) = object.take_child(&shape.to_lowercase()) else {
                continue;
            };
            let point = |pair: &str| {
                let numbers = pair
                    .split(',')
                    .map(|number| number.parse().ok().filter(|own: &f64| own.is_finite()));
                let point = numbers
                    .collect::<Option<Vec<_>>>()
                    .filter(|point| point.len() == 2);
                point.ok_or_else(|| element.error(format_args!("{} is no point", quoted(pair))))
            };
            let points = element
                .get("points")
                .unwrap_or_default()
                .split_whitespace()
                .map(point);
            own.insert(
                "points".to_owned(),
                points.collect::<Checked<Vec<_>>>()?.into(),
            );
            own.insert("shape".to_owned(), shape.into());
        }
        Ok(())
    }

    /// Puts those values in the entity. One that is not the usual needs its field.
    fn put_own(&mut self, object: &Element, own: Fields, entity: &mut Fields) -> Checked<()> {
        let (schema, holder) = (self.fields.schema, self.holder);
        for (name, value) in own {
            let (new, usual) = own_field(&name);
            match fields_of(schema, holder.item)
                .iter()
                .find(|field| field.name == name)
            {
                Some(field) if is_own(schema, holder, field) => {
                    let is_whole =
                        matches!(schema[schema.required(field.shape)].form, Form::Integer(_));
                    let whole = value
                        .as_f64()
                        .filter(|number| is_whole && number.fract() == 0.0);
                    if value != usual || schema.default_of(field) != Some(Json::Null) {
                        entity.insert(name, whole.map_or(value, |number| (number as i64).into()));
                    }
                }
                _ if value == usual => {}
                None => self
                    .fields
                    .need(holder.item, &name, new, Presence::Default(usual)),
                Some(_) => {
                    return Err(object.error(format_args!(
                        "`{}` has no place for its `{name}`",
                        holder.field.name
                    )));
                }
            }
        }
        Ok(())
    }
}
