//! The controls that build a key: a value that is not in the project until it is confirmed.

use egui::{Button, Checkbox, DragValue, TextEdit, Ui};
use playbench_core::Project;
use playbench_core::schema::{Form, Role, Schema, ShapeId};
use playbench_ui::Icon;
use serde_json::Value as Json;

use super::variants::{choose_branch, choose_variant};
use super::{humanize, pick_record};
use crate::widgets::FIELD_MARGIN;

/// Shows the controls of a key side by side, and changes it as they are used.
#[derive(Clone, Copy)]
pub(crate) struct KeyControls<'a> {
    pub(crate) project: &'a Project,
    pub(crate) schema: &'a Schema,
}

impl KeyControls<'_> {
    pub(crate) fn show(self, ui: &mut Ui, name: &str, shape: ShapeId, key: &mut Json) {
        let Self { project, schema } = self;
        match (&schema[shape].form, schema[shape].role(), key) {
            (Form::Enum(_), _, key) => {
                if let Some(chosen) = choose_variant(ui, name, project, schema, shape, key) {
                    *key = chosen;
                }
                if let Some((variant, _)) = schema.variant_of(shape, key)
                    && let Some(payload) = variant.payload
                {
                    let name = format!("{name}.{}", variant.name);
                    self.show(ui, &name, payload, &mut key[&variant.name]);
                }
            }
            (_, Role::Reference(collection), key) => {
                let button = Button::new(schema.key_name(shape, key))
                    .right_text(Icon::ChevronDown.unicode().to_string());
                let button = ui.add(button).accessible_name(name);
                if let Some(id) = pick_record(project, &button, collection)
                    && let Ok(picked) = schema.key_value(shape, &id)
                {
                    *key = picked;
                }
            }
            (Form::Union { .. }, _, key) => {
                if let Some(branch) = choose_branch(ui, name, schema, shape, key) {
                    *key = project.initial_value(schema, branch.shape);
                }
                if let Some(branch) = schema.branch_of(shape, key) {
                    self.show(ui, &format!("{name} value"), branch.shape, key);
                }
            }
            (Form::Optional(inner), _, key) => {
                let mut is_set = !key.is_null();
                let switch = ui.add(Checkbox::without_text(&mut is_set));
                if switch.accessible_name(format!("Set {name}")).changed() {
                    *key = is_set.then(|| project.initial_value(schema, *inner)).into();
                }
                if is_set {
                    self.show(ui, name, *inner, key);
                }
            }
            (Form::Struct { fields, .. }, _, Json::Object(values)) => {
                for field in fields {
                    if let Some(value) = values.get_mut(&field.name) {
                        ui.weak(humanize(&field.name));
                        self.show(ui, &format!("{name}.{}", field.name), field.shape, value);
                    }
                }
            }
            (Form::Tuple(_) | Form::List { .. }, _, Json::Array(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if let Some(part) = schema.part(shape, &playbench_core::Step::Index(index)) {
                        self.show(ui, &format!("{name}[{index}]"), part, item);
                    }
                }
            }
            (Form::Integer(bounds), _, key) if let Some(mut number) = key.as_i64() => {
                let range = bounds.low as f64..=bounds.high as f64;
                let field = ui.add(DragValue::new(&mut number).range(range));
                if field.accessible_name(name).changed() {
                    *key = number.into();
                }
            }
            (_, _, key) if let Some(mut number) = key.as_f64() => {
                let field = ui.add(DragValue::new(&mut number));
                if field.accessible_name(name).changed() {
                    *key = number.into();
                }
            }
            (_, _, Json::Bool(is_on)) => {
                ui.add(Checkbox::without_text(is_on)).accessible_name(name);
            }
            (_, _, Json::String(text)) => {
                let field = TextEdit::singleline(text)
                    .hint_text("key")
                    .desired_width(140.0)
                    .margin(FIELD_MARGIN);
                let field = ui.add(field).accessible_name(name);
                if ui.memory(|memory| {
                    memory.focused().is_none() && memory.top_modal_layer().is_none()
                }) && !field.lost_focus()
                {
                    field.request_focus();
                }
            }
            _ => {}
        }
    }
}
