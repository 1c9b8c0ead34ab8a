//! Completes a schema once every shape is defined: its defaults, and the records and files that they name.

use serde_json::Value as Json;

use super::bundle::SchemaBundle;
use super::keywords::pointer_to;
use super::role::{Role, is_emoji};
use super::shape::{DefaultTarget, Form, Schema, Shape, ShapeId};
use super::spelling::Notation;
use crate::address::Step;

impl Schema {
    /// The records and files that the default at `pointer` names. An empty string stands for "nothing yet".
    pub(super) fn targets_of(
        &self,
        shape: ShapeId,
        default: &Json,
        bundle: &SchemaBundle,
        pointer: &str,
    ) -> Vec<DefaultTarget> {
        let mut targets = Vec::new();
        self.walk(shape, default, &mut |part| {
            let (role, name) = (
                self[part.shape].role(),
                self.key_name(part.shape, part.value),
            );
            if !part.value.is_null()
                && (matches!(role, Role::Reference(_))
                    || role.names_files() && !(*role == Role::Art && is_emoji(&name)))
                && !name.is_empty()
            {
                let pointer =
                    part.steps
                        .iter()
                        .fold(pointer.to_owned(), |pointer, step| match step {
                            Step::Name(name) => pointer_to(&pointer, name),
                            Step::Index(index) => format!("{pointer}/{index}"),
                        });
                let (file, [key, value]) = bundle.locate(&pointer);
                targets.push(DefaultTarget {
                    role: role.clone(),
                    name,
                    file,
                    span: if part.is_key { key } else { value },
                });
            }
        });
        targets
    }

    /// Fills in the fields that a default leaves out. A type may hold itself, so this goes only so deep.
    pub(super) fn fill_defaults(&mut self) {
        const LEVELS: usize = 3;
        let written: Vec<_> = self
            .shapes
            .iter()
            .map(|shape| {
                shape
                    .default
                    .clone()
                    .filter(|default| default.is_object() || default.is_array())
            })
            .collect();
        for _ in 0..LEVELS {
            let filled = |(index, default): (usize, &Option<Json>)| {
                Some((
                    index,
                    self.parse(
                        ShapeId(index),
                        &self.print(ShapeId(index), default.as_ref()?),
                    )
                    .ok()?,
                ))
            };
            for (index, default) in written
                .iter()
                .enumerate()
                .filter_map(filled)
                .collect::<Vec<_>>()
            {
                self.shapes[index].default = Some(default);
            }
            self.resolve_fields();
        }
    }

    /// Completes what could not be known until every shape was defined.
    pub(super) fn resolve_fields(&mut self) {
        for index in 0..self.shapes.len() {
            let mut form = std::mem::take(&mut self.shapes[index].form);
            match &mut form {
                Form::Struct { fields, .. } => {
                    for field in fields {
                        (field.help, field.default) = (
                            self[field.shape].help.clone(),
                            self[field.shape].default.clone(),
                        );
                    }
                }
                Form::Enum(variants) => {
                    for variant in variants {
                        variant.is_inline &= variant.payload.is_some_and(|payload| {
                            let Shape { form, spelling, .. } = &self[payload];
                            matches!(form, Form::Struct { .. } | Form::Tuple(_))
                                && spelling.notation == Notation::Usual
                                && spelling.newtypes.is_empty()
                        });
                    }
                }
                _ => {}
            }
            self.shapes[index].form = form;
        }
    }
}
