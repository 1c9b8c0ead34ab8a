//! The manual's page on the duel's parts is what their schema says.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value as Json;

use crate::schema::Skill;

const INTRODUCTION: &str = "# The parts of cards and gimmicks

Everything that a card, a move or a gimmick of [Zodiac Duel](duel.md) can be made of.
[Making a card](duel-cards.md) says how they fit together. Lengths are in metres and times in seconds.
This page is written from the schema: to change it, change the types in `runtime/games/duel/src/schema/`.
";
/// These come first, and the types that they use after them.
const MAIN_TYPES: [&str; 7] = [
    "Effect",
    "Rule",
    "Trigger",
    "Condition",
    "Target",
    "Modifier",
    "Stat",
];

/// These are no parts, and the page on playtesting has them.
const PLAYTEST_TYPES: [&str; 2] = ["BalanceTarget", "DuelMetric"];

fn text(schema: &Json) -> String {
    schema["description"]
        .as_str()
        .unwrap_or_default()
        .replace('\n', " ")
}

fn type_of(schema: &Json) -> String {
    let number = |key: &str| schema[key].as_f64().map(|number| number as f32);
    let kind = schema["type"].as_str().or(schema["type"][0].as_str());
    match (
        schema["$ref"]
            .as_str()
            .and_then(|path| path.rsplit('/').next()),
        kind,
    ) {
        (Some(name), _) => format!("[{name}](#{})", name.to_lowercase()),
        (_, Some("array")) => format!("list of {}", type_of(&schema["items"])),
        (_, Some("boolean")) => "true or false".to_owned(),
        (_, Some("string")) => schema["x-kind"]
            .as_str()
            .unwrap()
            .replace("color", "colour"),
        (_, Some(kind)) => format!(
            "{}{} to {}",
            if kind == "integer" { "whole, " } else { "" },
            number("minimum").unwrap(),
            number("maximum").unwrap()
        ),
        (_, None) => type_of(&schema["anyOf"][0]),
    }
}

fn field_rows(page: &mut String, owner: &Json) {
    for (name, field) in owner["properties"].as_object().unwrap() {
        let is_required = owner["required"]
            .as_array()
            .is_some_and(|required| required.contains(&name.as_str().into()));
        let default = match &field["default"] {
            _ if is_required => String::new(),
            Json::Null => "; optional".to_owned(),
            default => format!("; `{}` if left out", default.to_string().trim_matches('"')),
        };
        writeln!(
            page,
            "| &emsp;`{name}` | {}{default} | {} |",
            type_of(field),
            text(field)
        )
        .unwrap();
    }
}

fn section(page: &mut String, name: &str, schema: &Json) {
    writeln!(
        page,
        "\n## {name}\n\n{}\n\n| | Takes | |\n|---|---|---|",
        text(schema)
    )
    .unwrap();
    let Some(variants) = schema["oneOf"].as_array() else {
        return field_rows(page, schema);
    };
    for variant in variants {
        let tagged = variant["properties"]
            .as_object()
            .and_then(|tagged| tagged.iter().next());
        let (name, payload) = tagged.map_or_else(
            || (variant["const"].as_str().unwrap(), &Json::Null),
            |(name, payload)| (name.as_str(), payload),
        );
        let has_fields = payload["properties"].is_object();
        let takes = if has_fields || payload.is_null() {
            String::new()
        } else {
            type_of(payload)
        };
        writeln!(page, "| **`{name}`** | {takes} | {} |", text(variant)).unwrap();
        if has_fields {
            field_rows(page, payload);
        }
    }
}

#[test]
fn the_page_on_the_parts_is_not_stale() {
    let schema: Json = serde_json::from_str(&playbench_core::json_schema::<Skill>()).unwrap();
    let types = schema["$defs"].as_object().unwrap();
    let mut page = INTRODUCTION.to_owned();
    let others = types
        .keys()
        .map(String::as_str)
        .filter(|name| !MAIN_TYPES.contains(name) && !PLAYTEST_TYPES.contains(name));
    for name in MAIN_TYPES.into_iter().chain(others) {
        section(&mut page, name, &types[name]);
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/duel-parts.md");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/duel-parts.md is stale: run `UPDATE_SCHEMAS=1 cargo test --workspace stale`"
    );
}
