//! An independent validator, given the exported schemas, judges records as `check` does.

use std::collections::HashMap;

use playbench_core::Project;
use playbench_core::codes::LOAD_CODES;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value as Json, json};

use super::mutants::{can_be_written, has_its_id, mutant, write_grids, write_list};
use super::{GARDEN, export, read_json};
use crate::sandbox::Sandbox;

/// The faults that lie between records and files, of which a schema can say nothing.
const LINK_CODES: [&str; 6] = [
    "unknown-reference",
    "draft-reference",
    "duplicate-id",
    "reused-id",
    "missing-asset",
    "invalid-asset",
];

#[test]
fn they_agree_on_the_sample() {
    agree(Sandbox::sample, 250);
}

#[test]
fn they_agree_on_schemas_written_by_hand() {
    agree(|| Sandbox::of(GARDEN), 1000);
}

#[test]
fn they_agree_on_the_keywords_that_those_projects_lack() {
    agree(oddities, 2500);
}

fn oddities() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "playbench.ron",
        r#"(format: 1, collections: {
            "별난 것": (files: "odd.ron", schema: "odd.json"),
            "maps": (grid: (files: "maps/*.csv", field: "cells", palette: [
                (code: 0, name: "floor"), (code: 1, name: "in", exactly_one: "way in"),
                (code: 2, name: "door", exactly_one: "way in"), (code: 7, name: "out", exactly_one: "way out"),
            ])),
        })"#,
    );
    let schema = json!({
        "properties": {
            "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
            "even": {"type": "integer", "format": "int8", "multipleOf": 2},
            "tags": {"items": {"pattern": "^[a-z]*$", "maxLength": 3}, "uniqueItems": true, "maxItems": 3},
            "ranks": {"patternProperties": {"^\\d+$": {"enum": [1, 7, null]}}, "additionalProperties": false, "minProperties": 1},
            "sides": {"type": "object", "propertyNames": {"enum": ["Left", "Right"]}},
            "size": {"enum": ["two words", ""]},
            "pair": {"prefixItems": [{"type": "boolean"}, {"x-kind": "color"}]},
            "tree": {"$ref": "#/$defs/나무"},
            "inner": {"anyOf": [{"$ref": "#"}, {"type": "null"}]},
            "more": {"properties": {"a": {"type": "null"}}, "additionalProperties": {"x-kind": "art"}},
            "noise": {"x-kind": "sound"},
        },
        "$defs": {"나무": {"items": {"$ref": "#/$defs/나무"}, "maxItems": 2}},
    });
    sandbox.write("odd.json", schema.to_string());
    sandbox.write(
        "odd.ron",
        r##"(id: "odd", share: 0.5, even: 4, tags: ["a", "bc"], ranks: {3: Some(7)}, sides: {Left: 1},
            size: "two words", pair: (true, "#123"), tree: [[], [[]]], inner: Some((even: 2)),
            more: (a: (), b: "1️⃣"), noise: "hum.WAV")"##,
    );
    sandbox.write("hum.WAV", super::WAV);
    sandbox.write("maps/first.csv", "1,0,0\n0,0,7\n");
    sandbox.write("maps/first.ron", "(note: \"any field will do\")");
    sandbox
}

#[test]
fn an_empty_default_is_valid_though_it_names_nothing() {
    let sandbox = Sandbox::of(GARDEN);
    super::add_plant_field(&sandbox, "sound", json!({"x-kind": "sound", "default": ""}));
    export(&sandbox);
    let (validator, mut plants) = validated(&sandbox, "plants");
    assert_eq!(plants[0]["sound"], "");
    plants[0]["sound"] = "x".into();
    assert!(!validator.is_valid(&plants.into()));
}

/// The validator for a collection, and the exported records, which it finds valid.
fn validated(sandbox: &Sandbox, collection: &str) -> (jsonschema::Validator, Vec<Json>) {
    let schema = read_json(sandbox, &format!("out/{collection}.schema.json"));
    jsonschema::draft202012::meta::validate(&schema).unwrap();
    let validator = jsonschema::draft202012::new(&schema).unwrap();
    let records = read_json(sandbox, &format!("out/{collection}.json"));
    validator.validate(&records).unwrap();
    (validator, serde_json::from_value(records).unwrap())
}

/// Adds `count` changed records to each collection in turn, and has both judge them.
fn agree(make: impl Fn() -> Sandbox, count: usize) {
    let original = make();
    export(&original);
    let project = Project::open(&original.path(""), crate::games().definitions()).unwrap();
    let mut runner = TestRunner::deterministic();
    for collection in project.collections() {
        let (validator, records) = validated(&original, &collection.name);
        let first = project.records(&collection.name).next().unwrap();
        let (file, is_grid) = (first.file().as_str(), collection.has_layers());
        // Each grid is two files, and a game may go on to solve it.
        let count = if is_grid { count / 4 } else { count };
        let choices = || any::<[Index; 4]>().new_tree(&mut runner).unwrap().current();
        // A faulty id, or a missing one, could excuse a faulty reference beside it.
        let (named, renamed): (Vec<Json>, _) = std::iter::repeat_with(choices)
            .enumerate()
            .filter_map(|(number, choices)| mutant(&records, number, choices))
            .filter(|mutant| can_be_written(collection, mutant))
            .take(count)
            .partition(has_its_id);
        let mut verdicts = [0, 0];
        for mutants in [named, renamed].iter().filter(|batch| !batch.is_empty()) {
            let sandbox = make();
            let places = if is_grid {
                write_grids(&sandbox, collection, file, mutants)
            } else {
                write_list(&sandbox, &collection.schema, file, &records, mutants)
            };
            let errors = load_errors(&sandbox, is_grid);
            for (mutant, place) in mutants.iter().zip(places) {
                let codes = errors.get(&place).map_or(&[][..], Vec::as_slice);
                let is_link = |code: &String| LINK_CODES.contains(&code.as_str());
                if codes.is_empty() || !codes.iter().all(is_link) {
                    let list = json!([mutant]);
                    let fault = validator
                        .validate(&list)
                        .err()
                        .map(|fault| fault.to_string());
                    assert_eq!(
                        fault.is_none(),
                        codes.is_empty(),
                        "{mutant}\n{codes:?}\n{fault:?}"
                    );
                    verdicts[usize::from(codes.is_empty())] += 1;
                }
            }
        }
        let is_balanced = verdicts.iter().all(|&times| times > count / 10);
        assert!(is_balanced, "{}: {verdicts:?}", collection.name);
    }
}

/// The codes of `check`'s load errors, by the stem of the file or else by file and line.
fn load_errors(sandbox: &Sandbox, is_by_file: bool) -> HashMap<String, Vec<String>> {
    let report = sandbox.run(&["check", "--format", "json"]).json();
    let mut errors: HashMap<_, Vec<_>> = HashMap::new();
    for finding in report["findings"].as_array().unwrap() {
        let [file, code] = ["file", "code"].map(|key| finding[key].as_str().unwrap());
        if finding["severity"] == "error" && LOAD_CODES.iter().any(|load| load.name() == code) {
            let place = match file.rsplit_once('.') {
                Some((stem, _)) if is_by_file => stem.to_owned(),
                _ => format!("{file}:{}", finding["line"]),
            };
            errors.entry(place).or_default().push(code.to_owned());
        }
    }
    errors
}
