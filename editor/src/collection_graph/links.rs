//! The places in a record that can refer to another of its collection, and how a link is put in one or cut.

use playbench_authoring::{EditError, Transaction};
use playbench_core::project::{Collection, Record};
use playbench_core::schema::{Form, Role, ShapeId};
use playbench_core::{Address, Project, Step};
use serde_json::Value as Json;

/// A type may hold itself, so links are looked for only this deep.
const MAX_DEPTH: usize = 5;

/// The names of fields whose records come before the one that has them.
const EARLIER: [&str; 10] = [
    "require",
    "need",
    "after",
    "parent",
    "prereq",
    "depend",
    "from",
    "previous",
    "base",
    "unlocked_by",
];

/// One step of the way to a place that can hold a link.
#[derive(Clone, Debug, PartialEq)]
enum TypeStep {
    Field(String),
    Variant(String),
    Item,
    /// The key of a map whose values have this shape.
    Key(ShapeId),
}

/// A place in a collection's type that refers to the collection.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LinkField {
    /// Each step, with the shape that it leads to.
    steps: Vec<(TypeStep, ShapeId)>,
}

impl LinkField {
    pub(super) fn all(collection: &Collection) -> Vec<Self> {
        let (schema, role) = (&collection.schema, Role::Reference(collection.name.clone()));
        let (mut found, mut paths) = (Vec::new(), vec![Vec::new()]);
        while let Some(steps) = paths.pop() {
            let shape =
                &schema[schema.required(steps.last().map_or(schema.root(), |(_, shape)| *shape))];
            let parts =
                match &shape.form {
                    _ if *shape.role() == role => {
                        found.push(Self { steps });
                        continue;
                    }
                    _ if steps.len() == MAX_DEPTH => continue,
                    Form::Struct { fields, .. } => Vec::from_iter(
                        fields
                            .iter()
                            .map(|field| (TypeStep::Field(field.name.clone()), field.shape)),
                    ),
                    Form::Enum(variants) => Vec::from_iter(variants.iter().filter_map(|own| {
                        Some((TypeStep::Variant(own.name.clone()), own.payload?))
                    })),
                    Form::List { item, .. } => vec![(TypeStep::Item, *item)],
                    Form::Map { key, value, .. } => vec![(TypeStep::Key(*value), *key)],
                    _ => continue,
                };
            paths.extend(
                parts
                    .into_iter()
                    .rev()
                    .map(|part| [steps.clone(), vec![part]].concat()),
            );
        }
        found
    }

    /// The names of its fields, as in `choices.next`.
    pub(super) fn name(&self) -> String {
        let names = self.steps.iter().filter_map(|(step, _)| match step {
            TypeStep::Field(name) | TypeStep::Variant(name) => Some(name.as_str()),
            _ => None,
        });
        Vec::from_iter(names).join(".")
    }

    /// Whether its name says that the record which it refers to comes first, as `requires` does.
    pub(super) fn leads_back(&self) -> bool {
        let name = self.name().to_lowercase();
        EARLIER.iter().any(|word| name.contains(word))
    }

    /// Whether a link can go in it without taking the place of another, in a record that has `value`.
    pub(super) fn is_free(&self, mut value: &Json) -> bool {
        for (step, _) in &self.steps {
            match step {
                TypeStep::Variant(name) if !value.is_null() && value.get(name).is_none() => {
                    return false;
                }
                TypeStep::Field(name) | TypeStep::Variant(name) => value = &value[name],
                TypeStep::Item | TypeStep::Key(_) => return true,
            }
        }
        value.is_null() || *value == ""
    }

    /// Makes `record` refer to `id`. In a list, an item that has no link yet takes it, or else a new one.
    pub(super) fn link(
        &self,
        edit: &mut Transaction,
        record: &Address,
        id: &str,
    ) -> Result<(), EditError> {
        let mut address = record.clone();
        for (position, (step, shape)) in self.steps.iter().enumerate() {
            let project = edit.project().clone();
            let record = project.find(record)?;
            let schema = &record.collection().schema;
            let now = record.locate(address.steps())?.value.unwrap_or_default();
            address = match step {
                TypeStep::Field(name) => address.field(name),
                TypeStep::Variant(name) => {
                    if now.get(name).is_none() {
                        if now.is_object() {
                            return Err(format!(
                                "`{}` holds something else: change it in the form",
                                address.path()
                            )
                            .into());
                        }
                        edit.set(
                            &address,
                            &Json::from_iter([(name, project.initial_value(schema, *shape))]),
                        )?;
                    }
                    address.field(name)
                }
                TypeStep::Key(value) if now.get(id).is_none() => {
                    return edit.set(&address.field(id), &project.initial_value(schema, *value));
                }
                TypeStep::Key(_) => return Ok(()),
                TypeStep::Item => {
                    let items = now.as_array().map_or(&[][..], Vec::as_slice);
                    let is_free = |item: &Json| match &self.steps[position + 1..] {
                        [(TypeStep::Field(name), _)] => item[name].is_null() || item[name] == "",
                        _ => false,
                    };
                    let index = items.iter().position(is_free).unwrap_or(items.len());
                    if index == items.len() {
                        edit.insert(&address, index, &project.initial_value(schema, *shape))?;
                    }
                    address.item(index)
                }
            };
        }
        let project = edit.project().clone();
        let schema = &project.collection(record.collection())?.schema;
        let shape = self.steps.last().map_or(schema.root(), |(_, shape)| *shape);
        edit.set(&address, &schema.key_value(schema.required(shape), id)?)
    }
}

/// A reference that a record has to another of its collection.
pub(super) struct Link {
    pub(super) address: Address,
    pub(super) target: String,
    /// The text that stands beside it in an item of a list, such as the words of a choice.
    pub(super) label: String,
}

/// The longest text in a group of fields, in the project's own language.
pub(super) fn main_text(
    project: &Project,
    record: Record<'_>,
    shape: ShapeId,
    value: &Json,
) -> String {
    let (collection, language) = (record.collection(), project.languages()[0]);
    let schema = &collection.schema;
    let Form::Struct { fields, .. } = &schema[schema.resolve(shape, value)].form else {
        return String::new();
    };
    let own = fields.iter().filter(|field| {
        shape != schema.root() || !collection.ids.fields().contains(&field.name.as_str())
    });
    let texts = own.filter_map(|field| match &schema[schema.required(field.shape)].form {
        Form::String {
            role: Role::Plain, ..
        } => value[&field.name].as_str(),
        Form::Map { is_text: true, .. } => value[&field.name][language].as_str(),
        _ => None,
    });
    // What is said is longer than who says it.
    let longest = texts
        .rev()
        .max_by_key(|text| text.len())
        .unwrap_or_default();
    String::from_iter(longest.lines().next().unwrap_or_default().chars().take(200))
}

pub(super) fn links_of(project: &Project, record: Record<'_>, value: &Json) -> Vec<Link> {
    let (schema, role) = (
        &record.collection().schema,
        Role::Reference(record.collection().name.clone()),
    );
    let (mut links, mut item) = (Vec::new(), (Vec::new(), String::new()));
    schema.walk(schema.root(), value, &mut |part| {
        if let (Some(Step::Index(_)), Form::Struct { .. }) = (part.steps.last(), part.form) {
            item = (
                part.steps.to_vec(),
                main_text(project, record, part.shape, part.value),
            );
        }
        if *schema[part.shape].role() == role && !part.value.is_null() {
            links.push(Link {
                address: record.address().then(part.steps.iter().cloned()),
                target: if part.is_key {
                    part.value.as_str().unwrap_or_default().to_owned()
                } else {
                    schema.key_name(part.shape, part.value)
                },
                label: if part.steps.starts_with(&item.0) {
                    item.1.clone()
                } else {
                    String::new()
                },
            });
        }
    });
    links
}

fn holds_several(value: &Json) -> bool {
    match value {
        Json::Object(parts) => parts.len() > 1 || parts.values().any(holds_several),
        Json::Array(items) => items.len() > 1,
        _ => false,
    }
}

/// Takes away the link at `address`: the innermost value around it that its record can do without.
/// Returns whether that holds other fields too.
pub(super) fn cut(edit: &mut Transaction, address: &Address) -> Result<bool, EditError> {
    let project = edit.project().clone();
    let record = project.find(address)?;
    let (schema, steps) = (&record.collection().schema, address.steps());
    for length in (1..=steps.len()).rev() {
        let (part, whole) = (
            record.locate(&steps[..length])?,
            record.locate(&steps[..length - 1])?,
        );
        let holder = whole.shape.map(|shape| {
            &schema[schema.resolve(shape, whole.value.as_ref().unwrap_or(&Json::Null))].form
        });
        let has_fields = part.value.as_ref().is_some_and(holds_several);
        if let Some(Form::List { .. } | Form::Map { .. }) = holder {
            return edit.remove(&part.address).map(|()| has_fields);
        }
        if part
            .shape
            .is_some_and(|shape| schema.required(shape) != shape)
        {
            return edit.set(&part.address, &Json::Null).map(|()| has_fields);
        }
    }
    Err(format!(
        "`{}` is required: drag a link to another record, or make the field optional",
        address.path()
    )
    .into())
}
