//! Makes records that are one change away from good ones, and writes them into a project.

use playbench_core::project::Collection;
use playbench_core::schema::{Form, Schema, ShapeId};
use proptest::sample::Index;
use serde_json::{Value as Json, json};

use crate::sandbox::Sandbox;

/// Values at the edges of the rules, and of every other kind.
fn replacements(old: &Json) -> Vec<Json> {
    let alike = match old {
        Json::Number(_) => json!([
            -129,
            -128,
            -41,
            -40,
            -1,
            0,
            0.5,
            1,
            2,
            3,
            5,
            7,
            8,
            20.5,
            100,
            101,
            127,
            128,
            255,
            256,
            365,
            366,
            65535,
            65536,
            1_000_000,
            1_000_001,
            4_294_967_295_u64,
            4_294_967_296_u64,
            1e39
        ]),
        Json::String(_) => json!([
            "",
            "a",
            "abcd",
            "rRx",
            "two words",
            " a",
            "a\u{3000}",
            "a.b",
            "a/b",
            "a\t",
            "NUL",
            "com1",
            "com10",
            "x".repeat(201),
            "#abc",
            "#abcd",
            "#A0B1C2D3",
            "#ggg",
            "🌿",
            "❤️",
            "🌿x",
            "콩",
            "12",
            "a.png",
            "a.gif",
            "/a.svg",
            "../a.ogg",
            "C:a.wav",
            "Wall",
            "Autumn",
            "Nothing",
            "Coins"
        ]),
        _ => json!([false, [1, 1], {"Coins": 1}, {"Nothing": 1}, "#abc", "bean"]),
    };
    let unlike = json!([null, true, 1, "a", [], {}]);
    [alike, unlike]
        .into_iter()
        .flat_map(|list| serde_json::from_value::<Vec<Json>>(list).unwrap())
        .collect()
}

/// The JSON pointers of all that is in `value`.
fn pointers(value: &Json, here: &str) -> Vec<String> {
    let parts: Vec<(String, &Json)> = match value {
        Json::Array(items) => (0..)
            .map(|index: usize| index.to_string())
            .zip(items)
            .collect(),
        Json::Object(entries) => entries
            .iter()
            .map(|(key, part)| (key.clone(), part))
            .collect(),
        _ => Vec::new(),
    };
    let inner = parts
        .iter()
        .flat_map(|(key, part)| pointers(part, &format!("{here}/{key}")));
    inner.chain([here.to_owned()]).collect()
}

/// One of `records` under a new id, with one value replaced, removed or added.
pub(super) fn mutant(
    records: &[Json],
    number: usize,
    [record, place, change, detail]: [Index; 4],
) -> Option<Json> {
    let mut record = record.get(records).clone();
    record["id"] = format!("mutant{number}").into();
    let pointer = place.get(&pointers(&record, "")).clone();
    match (change.index(4), record.pointer_mut(&pointer)?) {
        (0, Json::Array(items)) if !items.is_empty() => {
            drop(items.remove(detail.index(items.len())));
        }
        (1, Json::Array(items)) if !items.is_empty() => items.push(detail.get(items).clone()),
        (0 | 1, Json::Object(entries)) if !entries.is_empty() => {
            let key = entries.keys().nth(detail.index(entries.len()))?.clone();
            entries.shift_remove(&key);
        }
        (2, Json::Object(entries)) => {
            let value = entries.values().next().cloned().unwrap_or(json!(1));
            entries.insert(
                (*detail.get(&["unheard_of", "Right", "12"])).to_owned(),
                value,
            );
        }
        (_, value) => *value = detail.get(&replacements(value)).clone(),
    }
    record.is_object().then_some(record)
}

pub(super) fn has_its_id(mutant: &Json) -> bool {
    mutant["id"]
        .as_str()
        .is_some_and(|id| id.starts_with("mutant"))
}

/// A grid's id is the name of its file, and its CSV can only hold rows of numbers.
pub(super) fn can_be_written(collection: &Collection, record: &Json) -> bool {
    collection.layers.first().is_none_or(|grid| {
        let rows = serde_json::from_value::<Vec<Vec<f64>>>(record[&grid.field].clone());
        has_its_id(record) && rows.is_ok_and(|rows| rows.iter().all(|row| !row.is_empty()))
    })
}

/// Puts the mutants in `file`, a line each, and returns their places.
pub(super) fn write_list(
    sandbox: &Sandbox,
    schema: &Schema,
    file: &str,
    records: &[Json],
    mutants: &[Json],
) -> Vec<String> {
    let lines: Vec<String> = (mutants.iter().chain(records))
        .map(|record| ron(schema, Some(schema.root()), record))
        .collect();
    sandbox.write(file, format!("[{}]", lines.join(",\n")));
    (1..=mutants.len())
        .map(|line| format!("{file}:{line}"))
        .collect()
}

/// Puts the mutants beside `file`, and returns their places.
pub(super) fn write_grids(
    sandbox: &Sandbox,
    collection: &Collection,
    file: &str,
    mutants: &[Json],
) -> Vec<String> {
    let (schema, folder) = (&collection.schema, file.rsplit_once('/').unwrap().0);
    let write = |mutant: &Json| {
        let stem = format!("{folder}/{}", mutant["id"].as_str().unwrap());
        let mut fields = mutant.as_object().unwrap().clone();
        let rows = fields
            .remove(&collection.layers.first().unwrap().field)
            .unwrap();
        let csv = rows.to_string().replace("],", "\n").replace(['[', ']'], "");
        sandbox.write(&format!("{stem}.csv"), csv);
        sandbox.write(
            &format!("{stem}.ron"),
            ron(schema, Some(schema.root()), &fields.into()),
        );
        stem
    };
    mutants.iter().map(write).collect()
}

/// A value as a designer would type it. Playbench's own writer would refuse a faulty one, and so
/// do the checker's work for it.
fn ron(schema: &Schema, shape: Option<ShapeId>, value: &Json) -> String {
    let is_word = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let join = |parts: &mut dyn Iterator<Item = String>| parts.collect::<Vec<_>>().join(", ");
    let form = shape.map_or(&Form::Any, |shape| &schema[shape].form);
    match (form, value) {
        (Form::Unit, Json::Null) => "()".to_owned(),
        (_, Json::Null) => "None".to_owned(),
        (Form::Optional(inner), _) => format!("Some({})", ron(schema, Some(*inner), value)),
        (Form::Enum(_), Json::String(name)) if is_word(name) => name.clone(),
        (Form::Enum(variants), Json::Object(entries)) if entries.len() == 1 => {
            let (name, payload) = entries.iter().next().unwrap();
            let variant = variants.iter().find(|variant| variant.name == *name);
            let text = ron(schema, variant.and_then(|variant| variant.payload), payload);
            let has_fields =
                schema.print(shape.unwrap(), &json!({name: {}})) == format!("{name}()");
            if has_fields && payload.is_object() {
                format!("r#{name}{text}")
            } else {
                format!("r#{name}({text})")
            }
        }
        (Form::Struct { fields, others, .. }, Json::Object(entries)) => {
            let mut written = entries.iter().map(|(name, value)| {
                let field = fields.iter().find(|field| field.name == *name);
                format!(
                    "r#{name}: {}",
                    ron(schema, field.map(|field| field.shape).or(*others), value)
                )
            });
            format!("({})", join(&mut written))
        }
        (_, Json::Object(entries)) => {
            let (key, value) = match form {
                Form::Map { key, value, .. } => (Some(*key), Some(*value)),
                _ => (None, None),
            };
            let mut written = entries.iter().map(|(name, entry)| {
                let name = match (key.map(|key| &schema[key].form), name.parse::<i64>()) {
                    (Some(Form::Integer(_)), Ok(number)) => json!(number),
                    _ => json!(name),
                };
                format!("{}: {}", ron(schema, key, &name), ron(schema, value, entry))
            });
            format!("{{{}}}", join(&mut written))
        }
        (Form::Tuple(shapes), Json::Array(items)) => {
            let mut written = (0..)
                .zip(items)
                .map(|(index, item)| ron(schema, shapes.get(index).copied(), item));
            format!("({})", join(&mut written))
        }
        (_, Json::Array(items)) => {
            let shape = if let Form::List { item, .. } = form {
                Some(*item)
            } else {
                None
            };
            format!(
                "[{}]",
                join(&mut items.iter().map(|item| ron(schema, shape, item)))
            )
        }
        _ => value.to_string(),
    }
}
