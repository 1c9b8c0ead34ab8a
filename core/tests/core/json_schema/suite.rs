//! Runs the official JSON Schema Test Suite, which is no part of the repository, through the checker.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use playbench_core::schema::{Form, Schema, ShapeId};
use playbench_core::{Finding, Project, Step};
use serde_json::{Value as Json, json};

use super::with_field;

const OPTIONAL: [&str; 6] = [
    "anchor",
    "bignum",
    "ecmascript-regex",
    "float-overflow",
    "id",
    "non-bmp-regex",
];

/// The start of each verdict that fails the test.
const WRONG: &str = "WRONG";

#[test]
#[ignore = "needs JSON_SCHEMA_TEST_SUITE"]
fn each_case_is_enforced_rightly_or_warned_of_or_refused_on_purpose() {
    let suite = std::env::var_os("JSON_SCHEMA_TEST_SUITE").expect("it names a clone of the suite");
    let folder = PathBuf::from(suite).join("tests/draft2020-12");
    let required = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let optional = OPTIONAL.map(|name| folder.join(format!("optional/{name}.json")));
    let mut counts = BTreeMap::new();
    for file in required.filter(|path| path.is_file()).chain(optional) {
        let groups: Vec<Json> = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        for group in groups {
            let mut schema = group["schema"].clone();
            if !schema.to_string().contains("\"$id\"") {
                move_under_field(&mut schema);
            }
            for case in group["tests"].as_array().unwrap() {
                let data = &case["data"];
                // Most of the suite's schemas have no `type`, and so many keywords only get a warning.
                let variants = [
                    ("as given", schema.clone()),
                    ("typed", with_type_of(data, &schema)),
                ];
                for (variant, schema) in variants {
                    let verdict = verdict(&schema, data, case["valid"] == true);
                    if verdict.starts_with(WRONG) {
                        println!("{verdict}: {data} under {schema}");
                    }
                    *counts.entry(format!("{variant}: {verdict}")).or_insert(0) += 1;
                }
            }
        }
    }
    println!("{counts:#?}");
    assert!(counts["as given: enforced rightly"] > 0);
    assert!(counts.keys().all(|verdict| !verdict.contains(WRONG)));
}

/// Makes the schema's pointers lead where they did, once it is that of the field `v`.
fn move_under_field(schema: &mut Json) {
    match schema {
        Json::Array(schemas) => {
            for value in schemas {
                move_under_field(value);
            }
        }
        Json::Object(keywords) => {
            for (keyword, value) in keywords {
                match (keyword.as_str(), value.as_str()) {
                    ("$ref" | "$dynamicRef", Some(to)) if to == "#" || to.starts_with("#/") => {
                        *value = to.replacen('#', "#/properties/v", 1).into();
                    }
                    ("enum" | "const", _) => {}
                    _ => move_under_field(value),
                }
            }
        }
        _ => {}
    }
}

/// The schema with the type of `data`, which keeps it as valid as it was unless the schema holds itself.
fn with_type_of(data: &Json, schema: &Json) -> Json {
    let mut typed = schema.clone();
    if let Json::Object(keywords) = &mut typed
        && !schema.to_string().to_lowercase().contains("ref\"")
    {
        keywords.entry("type").or_insert(json!(match data {
            Json::Null => "null",
            Json::Bool(_) => "boolean",
            Json::Number(_) => "number",
            Json::String(_) => "string",
            Json::Array(_) => "array",
            Json::Object(_) => "object",
        }));
    }
    typed
}

fn verdict(schema: &Json, data: &Json, is_valid: bool) -> String {
    let empty = with_field(&schema.to_string(), "");
    if let Some(error) = errors(&empty).first() {
        let causes = ["another file", "default is not valid", "RON cannot write"];
        return match causes.iter().find(|cause| error.message.contains(*cause)) {
            Some(cause) => format!("schema refused on purpose: {cause}"),
            None => format!("{WRONG}, schema refused"),
        };
    }
    let shapes = &empty.collection("items").unwrap().schema;
    let value = ron(shapes, shapes.field("v").map(|field| field.shape), data);
    let project = with_field(&schema.to_string(), &value);
    let (errors, is_warned) = (errors(&project), !empty.findings().is_empty());
    if errors.is_empty() == is_valid {
        return if is_warned {
            "right, with a warning"
        } else {
            "enforced rightly"
        }
        .to_owned();
    }
    if !is_valid {
        return match is_warned {
            true => "not enforced, with a warning".to_owned(),
            false => format!("{WRONG}, passed in silence"),
        };
    }
    let whole = json!({"properties": {"v": schema}});
    let purposes = errors.iter().map(|error| purpose(&project, &whole, error));
    match purposes.collect::<Option<Vec<_>>>() {
        Some(purposes) => format!("value refused on purpose: {}", purposes[0]),
        None => format!("{WRONG}, valid value refused"),
    }
}

fn errors(project: &Project) -> Vec<&Finding> {
    Vec::from_iter(
        project
            .findings()
            .iter()
            .filter(|finding| finding.is_error()),
    )
}

/// The rule of the manual by which a schema is stricter than the standard, if `error` follows from one.
fn purpose(project: &Project, whole: &Json, error: &Finding) -> Option<&'static str> {
    let shapes = &project.collection("items").unwrap().schema;
    let mut steps = error.address.as_ref()?.steps();
    if error.message.starts_with("this key") {
        steps = &steps[..steps.len() - 1];
    }
    let shape = steps
        .iter()
        .try_fold(shapes.root(), |shape, step| shapes.part(shape, step))?;
    let shape = &shapes[shapes.required(shape)];
    let schema = whole.pointer(shape.pointer.as_ref()?)?;
    let definition = whole.pointer(shape.definition.as_ref()?)?;
    let has = |keyword| schema.get(keyword).or(definition.get(keyword)).is_some();
    let forbids_or_allows = has("additionalProperties") || has("unevaluatedProperties");
    Some(match (error.code, &shape.form) {
        ("unknown-field", _) if !forbids_or_allows => "unknown field",
        (_, Form::Map { .. }) if error.message.starts_with("this key") && !forbids_or_allows => {
            "unknown field"
        }
        ("wrong-type", Form::Integer(_)) if error.help.as_ref()?.contains("no point") => {
            "a float is no integer"
        }
        ("wrong-length", Form::Tuple(_)) => "a tuple has all of its items",
        ("wrong-type" | "unknown-variant", Form::Enum(_)) if has("oneOf") || has("anyOf") => {
            "a variant has one name"
        }
        ("wrong-type", _) if !has("type") && !has("enum") && !has("const") => {
            "the keywords imply a type"
        }
        _ => return None,
    })
}

/// A value in the form of RON that its shape asks for, whether it is valid or not.
fn ron(schema: &Schema, shape: Option<ShapeId>, value: &Json) -> String {
    let part = |step, value| {
        ron(
            schema,
            shape.and_then(|shape| schema.part(shape, &step)),
            value,
        )
    };
    let joined = |parts: Vec<String>| parts.join(", ");
    let is_word = |text: &str| !text.is_empty() && text.chars().all(char::is_alphanumeric);
    match (shape.map_or(&Form::Any, |shape| &schema[shape].form), value) {
        (Form::Unit, Json::Null) => "()".to_owned(),
        (_, Json::Null) => "None".to_owned(),
        (Form::Optional(inner), _) => format!("Some({})", ron(schema, Some(*inner), value)),
        (Form::Enum(_), Json::String(name)) if is_word(name) => format!("r#{name}"),
        (Form::Enum(_), Json::Object(entries)) if entries.len() == 1 => {
            let (name, payload) = entries.iter().next().unwrap();
            format!("r#{name}({})", part(Step::Name(name.clone()), payload))
        }
        (_, Json::String(text)) => format!("{text:?}"),
        (form, Json::Array(items)) => {
            let items = (0..)
                .zip(items)
                .map(|(index, item)| part(Step::Index(index), item));
            match form {
                Form::Tuple(_) => format!("({})", joined(items.collect())),
                _ => format!("[{}]", joined(items.collect())),
            }
        }
        (form, Json::Object(entries)) => {
            let key = |name: &String| match form {
                Form::Struct { .. } => format!("r#{name}"),
                Form::Map { key, .. } => match schema[*key].form {
                    Form::Integer(_) if name.parse::<i64>().is_ok() => name.clone(),
                    _ => ron(schema, Some(*key), &name.as_str().into()),
                },
                _ => format!("{name:?}"),
            };
            let entries = (entries.iter()).map(|(name, entry)| {
                format!("{}: {}", key(name), part(Step::Name(name.clone()), entry))
            });
            match form {
                Form::Struct { .. } => format!("({})", joined(entries.collect())),
                _ => format!("{{{}}}", joined(entries.collect())),
            }
        }
        _ => value.to_string(),
    }
}
