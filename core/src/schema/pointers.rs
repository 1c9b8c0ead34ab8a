//! Finds the parts of a schema by their JSON pointers.

use super::shape::{Field, Form, Schema, ShapeId, Variant};

impl Schema {
    /// The shape whose schema is at `pointer`.
    pub fn shape_at(&self, pointer: &str) -> Option<ShapeId> {
        // An optional shape comes before the one inside it, which has the same pointer.
        self.all_shapes()
            .find(|(_, shape)| shape.pointer.as_deref() == Some(pointer))
            .map(|(id, _)| id)
    }

    /// A shape whose form has its keywords at `definition`.
    pub fn shape_defined_at(&self, definition: &str) -> Option<ShapeId> {
        self.all_shapes()
            .find(|(_, shape)| shape.definition.as_deref() == Some(definition))
            .map(|(id, _)| self.required(id))
    }

    /// The field whose schema is at `pointer`, among its neighbours.
    pub fn field_at(&self, pointer: &str) -> Option<(&Field, &[Field])> {
        self.all_shapes().find_map(|(_, shape)| match &shape.form {
            Form::Struct { fields, .. } => Some((
                fields
                    .iter()
                    .find(|field| self[field.shape].pointer.as_deref() == Some(pointer))?,
                &fields[..],
            )),
            _ => None,
        })
    }

    /// The variants of the enum whose keywords are at `definition`.
    pub fn variants_defined_at(&self, definition: &str) -> &[Variant] {
        match self
            .shape_defined_at(definition)
            .map(|shape| &self[shape].form)
        {
            Some(Form::Enum(variants)) => variants,
            _ => &[],
        }
    }
}
