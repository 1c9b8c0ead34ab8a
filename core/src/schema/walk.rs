//! Goes through a JSON value and its shape together.

use serde_json::Value as Json;

use super::shape::{Form, Schema, ShapeId};
use crate::address::Step;

/// A part of a value.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The way to it. A key has the way to its entry.
    pub steps: &'a [Step],
    /// Its type, past any `Some` and any union.
    pub shape: ShapeId,
    /// The form of that.
    pub form: &'a Form,
    /// Its value.
    pub value: &'a Json,
    /// Whether it is the key of a map's entry.
    pub is_key: bool,
}

impl Schema {
    /// Calls `visit` for `value` and for each of its parts that the shape describes.
    pub fn walk(&self, shape: ShapeId, value: &Json, visit: &mut dyn FnMut(Part<'_>)) {
        self.walk_from(&mut Vec::new(), shape, value, visit);
    }

    fn walk_from(
        &self,
        steps: &mut Vec<Step>,
        shape: ShapeId,
        value: &Json,
        visit: &mut dyn FnMut(Part<'_>),
    ) {
        let shape = self.resolve(shape, value);
        let form = &self[shape].form;
        visit(Part {
            steps,
            shape,
            form,
            value,
            is_key: false,
        });
        let parts: Vec<(Step, &Json)> = match (form, value) {
            (Form::Any, _) => return,
            (_, Json::Array(items)) => (0..).map(Step::Index).zip(items).collect(),
            (_, Json::Object(entries)) => entries
                .iter()
                .map(|(name, part)| (Step::Name(name.clone()), part))
                .collect(),
            _ => return,
        };
        for (step, part) in parts {
            let Some(shape) = self.part(shape, &step) else {
                continue;
            };
            steps.push(step);
            if let (Form::Map { key, .. }, Some(Step::Name(name))) = (form, steps.last()) {
                visit(Part {
                    steps,
                    shape: *key,
                    form: &self[*key].form,
                    value: &name.as_str().into(),
                    is_key: true,
                });
            }
            self.walk_from(steps, shape, part, visit);
            steps.pop();
        }
    }
}
