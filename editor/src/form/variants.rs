//! The widgets for values that are one of several kinds: enums and unions.

use egui::{Align, Key, Layout, Modifiers, TextEdit, Ui};
use playbench_authoring::Transaction;
use playbench_core::schema::{Branch, Form, Schema, ShapeId, is_variant_name};
use playbench_core::{Project, Step};
use playbench_ui::theme::colors;
use serde_json::Value as Json;

use super::pickers::{PICKER_WIDTH, drop_down};
use super::{FormValue, RecordForm, humanize};
use crate::widgets::FIELD_MARGIN;

pub(super) const NAME_RULE: &str = "a name is one word, such as BigDesk";

/// The name in a value that is written as a variant, whether the schema knows it or not.
fn variant_name(value: &Json) -> Option<&str> {
    match value {
        Json::Object(entries) if entries.len() == 1 => entries.keys().next().map(String::as_str),
        value => value.as_str(),
    }
}

/// The chooser of an enum's variant. Returns the value that the chosen one starts with.
pub(super) fn choose_variant(
    ui: &mut Ui,
    name: &str,
    project: &Project,
    schema: &Schema,
    shape: ShapeId,
    value: &Json,
) -> Option<Json> {
    let Form::Enum(variants) = &schema[shape].form else {
        return None;
    };
    let field = ui.scope_id().with((name, "other"));
    if let Some(typed) = ui.data_mut(|data| data.remove_temp::<String>(field)) {
        let typed = other_name(ui, field, name, typed)?;
        let known = variants.iter().find(|variant| variant.name == typed);
        return Some(known.map_or(typed.into(), |own| project.initial_variant(schema, own)));
    }
    let shown = variant_name(value).map_or_else(|| value.to_string(), humanize);
    let known = variants
        .iter()
        .map(|own| (humanize(&own.name), own.help.as_deref(), Some(own)));
    let help = "A variant that the game has and no file uses yet";
    let other = (schema[shape].spelling.is_open).then(|| ("Other…".to_owned(), Some(help), None));
    let Some(variant) = drop_down(ui, name, &shown, known.chain(other))? else {
        ui.data_mut(|data| data.insert_temp(field, String::new()));
        return None;
    };
    let keeps_payload = schema
        .variant_of(shape, value)
        .is_some_and(|(own, payload)| own.name == variant.name && payload.is_some());
    (!keeps_payload).then(|| project.initial_variant(schema, variant))
}

/// The field that takes a chooser's place while a name is typed. Returns the name once it is left.
fn other_name(ui: &mut Ui, id: egui::Id, name: &str, mut typed: String) -> Option<String> {
    let field = TextEdit::singleline(&mut typed)
        .id(id)
        .hint_text("Its name in the game")
        .desired_width(PICKER_WIDTH)
        .return_key(None)
        .margin(FIELD_MARGIN);
    let field = ui.add(field).accessible_name(format!("Other {name}"));
    let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let is_name = is_variant_name(typed.trim());
    if is_pressed(Key::Escape) {
        return None;
    }
    if is_pressed(Key::Enter) && is_name || field.lost_focus() {
        return is_name.then(|| typed.trim().to_owned());
    }
    if !is_name && !typed.is_empty() {
        egui::Tooltip::for_widget(&field).show(|ui| ui.colored_label(colors(ui).error, NAME_RULE));
    }
    if !field.has_focus() {
        field.request_focus();
    }
    ui.data_mut(|data| data.insert_temp(id, typed));
    None
}

/// What a designer calls a branch that has no name.
fn plain_noun(schema: &Schema, shape: ShapeId) -> String {
    let noun = match &schema[schema.required(shape)].form {
        Form::Any | Form::Union { .. } => "Something else",
        Form::Unit => "Nothing",
        Form::Bool => "Yes or no",
        Form::Integer(_) => "Whole number",
        Form::Float(_) => "Number",
        Form::String { .. } => "Text",
        Form::List { .. } => "List",
        Form::Map { .. } => "Entries",
        Form::Enum(_) => "Option",
        Form::Tuple(items) => return playbench_core::counted(items.len(), "value"),
        Form::Struct { fields, .. } if fields.is_empty() => "Fields",
        Form::Struct { fields, .. } => {
            let names = fields.iter().take(3).map(|field| humanize(&field.name));
            return Vec::from_iter(names).join(", ");
        }
        Form::Optional(_) => "Optional",
    };
    noun.to_owned()
}

/// The chooser of a union's branch. Returns the chosen one, if that is another.
pub(super) fn choose_branch<'a>(
    ui: &mut Ui,
    name: &str,
    schema: &'a Schema,
    shape: ShapeId,
    value: &Json,
) -> Option<&'a Branch> {
    let Form::Union { branches, .. } = &schema[shape].form else {
        return None;
    };
    let title = |branch: &Branch| {
        (branch.name.as_deref()).map_or_else(|| plain_noun(schema, branch.shape), humanize)
    };
    let current = schema.branch_of(shape, value);
    let choices = branches
        .iter()
        .map(|own| (title(own), schema[own.shape].help.as_deref(), own));
    let shown = current.map_or_else(|| "Choose…".to_owned(), title);
    drop_down(ui, &format!("Kind of {name}"), &shown, choices)
        .filter(|chosen| current.is_none_or(|own| own.shape != chosen.shape))
}

/// Lays out a chooser and the value that it holds, which stands beside it if that is small and has room.
pub(super) fn with_payload<T>(
    ui: &mut Ui,
    payload: Option<&Json>,
    add: impl FnOnce(&mut Ui) -> T,
) -> T {
    // A variant in a variant is a second chooser.
    let inner = std::iter::successors(payload, |value| {
        let name = variant_name(value).filter(|name| name.starts_with(char::is_uppercase))?;
        value.get(name)
    });
    let (controls, last) = inner.fold((1.0, None), |(count, _), value| (count + 1.0, Some(value)));
    let is_beside = last.is_some_and(|value| !value.is_object() && !value.is_array())
        && ui.available_width() > controls * PICKER_WIDTH + 40.0;
    let layout = if is_beside {
        Layout::left_to_right(Align::Min)
    } else {
        Layout::top_down(Align::Min)
    };
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 0.0), layout, add)
        .inner
}

impl RecordForm<'_> {
    /// A variant with its payload. Returns whether a payload was shown.
    pub(super) fn variant(&mut self, ui: &mut Ui, slot: FormValue<'_>) -> bool {
        let (schema, name) = (self.schema, variant_name(slot.value).unwrap_or_default());
        let known = schema.variant_of(slot.shape, slot.value);
        let is_other = known.is_none() && schema[slot.shape].spelling.is_open;
        let shape = known
            .and_then(|(variant, _)| variant.payload)
            .or(is_other.then_some(ShapeId::ANY));
        let payload = shape.zip(slot.value.get(name));
        let is_bare_other = is_other && payload.is_none() && is_variant_name(name);
        let beside = payload
            .map(|(_, value)| value)
            .or(is_bare_other.then_some(slot.value));
        with_payload(ui, beside, |ui| {
            let chosen = choose_variant(
                ui,
                &slot.name(),
                self.project,
                schema,
                slot.shape,
                slot.value,
            );
            if let Some(chosen) = chosen {
                self.set(slot, &self.with_lists_kept(slot, chosen), None);
            }
            if is_bare_other {
                self.choose_kind(ui, slot, Some(name));
            }
            if let Some((shape, value)) = payload {
                let address = &slot.address.field(name);
                ui.push_id(name, |ui| {
                    self.value(
                        ui,
                        FormValue {
                            address,
                            shape,
                            value,
                        },
                    );
                });
            }
        });
        payload.is_some()
    }

    /// A list holds too much work to be thrown away, if the `new` variant can take it.
    fn with_lists_kept(&self, slot: FormValue<'_>, mut new: Json) -> Json {
        let name = variant_name(&new).unwrap_or_default().to_owned();
        let old = self.schema.variant_of(slot.shape, slot.value);
        let fields = old.and_then(|(_, payload)| payload?.as_object());
        for (field, list) in fields.into_iter().flatten() {
            let mut with_list = new.clone();
            let (Json::Array(_), Some(Json::Object(own))) = (list, with_list.get_mut(&name)) else {
                continue;
            };
            own.insert(field.clone(), list.clone());
            let mut transaction = Transaction::new(self.project, "");
            if transaction.set(slot.address, &with_list).is_ok()
                && transaction.new_errors().is_empty()
            {
                new = with_list;
            }
        }
        new
    }

    /// A chooser of the branch, and then that branch's controls. Returns whether parts were shown.
    pub(super) fn union(&mut self, ui: &mut Ui, slot: FormValue<'_>, tag: Option<&str>) -> bool {
        let schema = self.schema;
        let branch = schema.branch_of(slot.shape, slot.value);
        with_payload(ui, Some(slot.value), |ui| {
            if let Some(chosen) = choose_branch(ui, &slot.name(), schema, slot.shape, slot.value) {
                self.change_branch(slot, tag, chosen);
            }
            let Some(&Branch { shape, .. }) = branch else {
                self.as_ron(ui, slot);
                return false;
            };
            let slot = FormValue { shape, ..slot };
            let controls = |ui: &mut Ui| {
                if tag.is_some() {
                    self.structure(ui, slot, tag);
                }
                tag.is_some() || self.widget(ui, slot)
            };
            ui.push_id(shape, controls).inner
        })
    }

    /// Makes the value one of `branch`, with each of its fields that the branch has too.
    fn change_branch(&mut self, slot: FormValue<'_>, tag: Option<&str>, branch: &Branch) {
        let schema = self.schema;
        let is_of_branch = |value: &Json| {
            (schema.branch_of(slot.shape, value)).is_some_and(|own| own.shape == branch.shape)
        };
        let mut new = self.initial_value(branch.shape);
        if let (Some(tag), Json::Object(fields)) = (tag, &mut new) {
            fields.insert(tag.to_owned(), branch.name.clone().into());
        }
        for (name, value) in slot.value.as_object().into_iter().flatten() {
            let mut kept = new.clone();
            if let Some(shape) = schema.part(branch.shape, &Step::Name(name.clone()))
                && matches!(schema[branch.shape].form, Form::Struct { .. })
                && schema.validate(shape, value).is_ok()
                && let Json::Object(fields) = &mut kept
            {
                fields.insert(name.clone(), value.clone());
            }
            if is_of_branch(&kept) {
                new = kept;
            }
        }
        if is_of_branch(&new) {
            self.set(slot, &new, None);
        } else {
            self.context.show_error(format!(
                "{} is not changed: the game would read such a value as an earlier kind in the list",
                slot.address.short()
            ));
        }
    }
}
