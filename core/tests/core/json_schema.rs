//! Keywords mean what JSON Schema 2020-12 says.

mod hints;
mod suite;

use playbench_core::{Project, RecordType, write_schema};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::fixture::*;

/// A project whose one record has the field `v`, of this schema. An empty value is left out.
fn with_field(schema: &str, value: &str) -> Project {
    let schema = format!(r#"{{"properties": {{"v": {schema}}}}}"#);
    let record = match value {
        "" => r#"(id: "a")"#.to_owned(),
        _ => format!(r#"(id: "a", v: {value})"#),
    };
    project(&[
        ("item.schema.json", schema.as_bytes()),
        ("items/all.ron", record.as_bytes()),
    ])
}

fn codes(schema: &Json, value: &str) -> Vec<&'static str> {
    let project = with_field(&schema.to_string(), value);
    Vec::from_iter(project.findings().iter().map(|finding| finding.code))
}

/// The schema gets no warning, each valid value no finding, and each invalid one a single error.
#[track_caller]
fn assert_enforced(schema: &Json, valid: &[&str], invalid: &[&str]) {
    for value in valid.iter().chain(&[""]) {
        assert_eq!(
            report(&with_field(&schema.to_string(), value)),
            "",
            "{value} under {schema}"
        );
    }
    for value in invalid {
        let report = report(&with_field(&schema.to_string(), value));
        assert!(
            report.starts_with("error") && report.lines().count() == 1,
            "{value} under {schema}: {report}"
        );
    }
}

#[test]
fn multiple_of_is_decimal() {
    let step = |kind, step: f64| json!({"type": kind, "multipleOf": step});
    assert_enforced(
        &step("number", 0.01),
        &["140000.11", "0.07", "-19.99", "0", "1e300", "12"],
        &["140000.111", "0.010000000001", "1e-20"],
    );
    assert_enforced(&step("number", 1e-12), &["3e-12"], &["1.5e-12"]);
    assert_enforced(&step("number", 1e10), &["2e10"], &["1"]);
    assert_enforced(
        &step("integer", 2.0),
        &["9007199254740994"],
        &["9007199254740993"],
    );
    assert_enforced(&step("integer", 1.5), &["3", "-6"], &["4"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn multiple_of_agrees_with_whole_numbers(value in 0..100_000_000_000_u64, step in 1..8_u64, places in 0..12) {
        let schema = format!(r#"{{"type": "number", "multipleOf": {step}e-{places}}}"#);
        let project = with_field(&schema, &format!("{value}e-{places}"));
        prop_assert_eq!(project.findings().is_empty(), value % step == 0);
    }
}

#[test]
fn a_new_value_is_a_multiple() {
    for (schema, expected) in [
        (
            json!({"type": "number", "multipleOf": 0.1, "minimum": 0.25}),
            json!(0.3),
        ),
        (
            json!({"type": "number", "multipleOf": 0.01, "minimum": 0.07, "maximum": 0.07}),
            json!(0.07),
        ),
        (
            json!({"type": "integer", "multipleOf": 1.5, "maximum": -1}),
            json!(-3),
        ),
    ] {
        let schema = json!({"properties": {"v": schema}, "required": ["v"]}).to_string();
        let project = project(&[
            ("item.schema.json", schema.as_bytes()),
            ("items/all.ron", b"[]"),
        ]);
        let project = edited(&project, |edit| edit.create(&at("items/a"))).unwrap();
        assert_eq!(
            (report(&project), get(&project, "items/a.v")),
            (String::new(), expected)
        );
    }
}

#[test]
fn false_and_an_empty_enum_allow_nothing() {
    for nothing in [
        json!(false),
        json!({"enum": []}),
        json!({"type": "string", "enum": []}),
    ] {
        assert_enforced(&nothing, &[], &["1", "\"a\"", "None", "[]"]);
        assert_enforced(
            &json!({"type": "array", "items": nothing}),
            &["[]"],
            &["[1]"],
        );
        assert_enforced(
            &json!({"anyOf": [nothing, {"type": "null"}]}),
            &["None"],
            &["Some(1)"],
        );
        assert_enforced(
            &json!({"type": "object", "propertyNames": nothing}),
            &["{}"],
            &[r#"{"a": 1}"#],
        );
    }
    assert_enforced(&json!(true), &["1", "Any(a: [])"], &[]);
}

#[test]
fn patterns_are_those_of_ecma_262() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        (
            r"^\s$",
            &["\u{a0}", "\u{3000}", "\u{feff}", "\u{b}"],
            &["\u{85}", "\u{200b}"],
        ),
        (r"^\S+$", &["콩", "\u{85}"], &["a\u{3000}b", "\u{a0}"]),
        (r"^[^\S\n]$", &["\u{2003}"], &["\n", "a"]),
        (
            "^.$",
            &["🐱", "\u{85}"],
            &["\r", "\n", "\u{2028}", "\u{2029}"],
        ),
        (r"^\d\w$", &["1_"], &["١a", "1é", "1a\n"]),
        (
            r"^\cJ\0\x41\u00e9\u{1F431}\uD83D\uDC31\/$",
            &["\n\0Aé🐱🐱/"],
            &["J"],
        ),
        (r"^[^][\b]$", &["\n\u{8}"], &["ab"]),
        ("a[]|^b$", &["b"], &["a", "a]"]),
        ("^[[a&&b~~-]+$", &["[&~-a"], &["c"]),
        (r"^[\w-.]+$", &["a-b.c"], &["a,b"]),
        (r"^\<(?<tag>[a-c]{2,3}?)\>\B", &["<ab>"], &["ab", "<a>"]),
    ];
    for (pattern, valid, invalid) in cases {
        let [valid, invalid] = [valid, invalid]
            .map(|texts| Vec::from_iter(texts.iter().map(|text| format!("{text:?}"))));
        let [valid, invalid] =
            [&valid, &invalid].map(|texts| Vec::from_iter(texts.iter().map(String::as_str)));
        assert_enforced(
            &json!({"type": "string", "pattern": pattern}),
            &valid,
            &invalid,
        );
    }
}

#[test]
fn a_pattern_that_cannot_be_enforced_gets_its_warning() {
    for pattern in [
        "(?=a)",
        "(?<!a)b",
        r"(a)\1",
        r"\p{L}",
        "(?i)a",
        r"\Aa\z",
        "[[:alpha:]]",
        "a{,3}",
        "[a",
        "(a",
        "\\",
        r"\uD800",
        "[b-a]",
        "(a{1000}){1000}",
    ] {
        let schema = json!({"type": "string", "pattern": pattern});
        assert_eq!(codes(&schema, "\"?\""), ["unenforced-keyword"], "{pattern}");
    }
}

#[test]
fn a_ref_finds_anchors_and_ids() {
    let small = json!({"$anchor": "small", "type": "integer", "maximum": 9});
    let in_value = json!({"const": {"$anchor": "small"}});
    for schema in [
        json!({"$ref": "#small", "$defs": {"Small": small, "Other": in_value}}),
        json!({"$id": "https://example.com/a/b.json", "$ref": "../c/d.json#small", "$defs": {
            "D": {"$id": "/c/d.json", "$defs": {"Small": small}},
            "Text": {"$anchor": "small", "type": "string"},
        }}),
        json!({"$id": "urn:game:v", "$ref": "#/$defs/Small", "$defs": {"Small": small}}),
        json!({"$id": "v.json", "$ref": "#/properties/v/$defs/Small", "$defs": {"Small": small}}),
    ] {
        assert_enforced(&schema, &["9"], &["10", "\"a\""]);
    }
    assert_eq!(codes(&json!({"$ref": "#nowhere"}), ""), ["invalid-schema"]);
}

#[test]
fn an_f32_may_be_as_large_as_it_can_be() {
    assert_enforced(
        &json!({"type": "number", "format": "float", "default": f32::MAX}),
        &[
            &format!("{:?}", f32::MAX),
            &format!("{}", f32::MIN),
            "3.40282347e38",
        ],
        &["3.4028236e38"],
    );
}

#[test]
fn one_and_one_point_zero_are_the_same_item() {
    let schema = json!({"type": "array", "uniqueItems": true});
    assert_enforced(
        &schema,
        &["[1, 1.5, true, 1e300, 2e300]"],
        &["[1, 1.0]", "[[0.0], [0]]"],
    );
}

#[test]
fn what_is_not_enforced_gets_a_warning_and_refuses_no_valid_value() {
    let a = json!({"a": {"type": "integer"}});
    for (schema, value) in [
        (
            json!({"prefixItems": [true], "items": {"type": "integer"}}),
            "(\"a\", 1, 2)",
        ),
        (json!({"prefixItems": [true, true], "minItems": 1}), "(1,)"),
        (
            json!({"properties": a, "anyOf": [{"properties": {"b": true}}, {"required": ["a"]}]}),
            "(b: 1)",
        ),
        (
            json!({"properties": a, "patternProperties": {"^b": true, "^c": true}, "additionalProperties": false}),
            "(b: 1)",
        ),
        (
            json!({"patternProperties": {"^b": true}, "additionalProperties": {"type": "null"}}),
            r#"{"b": 1}"#,
        ),
        (
            json!({"patternProperties": {"^b": true}, "propertyNames": {"type": "string"}}),
            "{}",
        ),
        (
            json!({"allOf": [{"properties": a}], "additionalProperties": false}),
            "()",
        ),
        (
            json!({"allOf": [{"properties": a}], "properties": {"a": {"type": "number"}}}),
            "()",
        ),
        (
            json!({"allOf": [{"properties": a, "unevaluatedProperties": false}], "anyOf": [{"properties": {"b": true}}]}),
            "()",
        ),
        (json!({"type": ["integer", "null"], "enum": [1]}), "Some(1)"),
        (json!({"type": "integer", "enum": ["A"]}), ""),
        (json!({"enum": ["A", "B"], "const": "A"}), "A"),
        (
            json!({"oneOf": [{"properties": a, "required": ["b"]}, {"const": "C"}]}),
            "C",
        ),
    ] {
        let mut codes = codes(&schema, value);
        codes.dedup();
        assert_eq!(codes, ["unenforced-keyword"], "{schema}");
    }
}

#[test]
fn an_unknown_field_is_an_error_at_any_depth() {
    let group = json!({"properties": {"armor": {"type": "integer", "default": 0}}});
    for (schema, value) in [
        (group.clone(), "(armour: 5)"),
        (json!({"items": group}), "[(armour: 5)]"),
        (
            json!({"additionalProperties": group}),
            r#"{"a": (armour: 5)}"#,
        ),
        (
            json!({"anyOf": [group, {"type": "null"}]}),
            "Some((armour: 5))",
        ),
        (
            json!({"oneOf": [{"properties": {"Wear": group}}]}),
            "Wear(armour: 5)",
        ),
    ] {
        assert_enforced(&schema, &[&value.replace("armour", "armor")], &[value]);
    }
    let derived = json!({"allOf": [{"allOf": [group], "properties": {"b": true}, "unevaluatedProperties": false}]});
    assert_enforced(&derived, &["(armor: 1, b: 1)"], &["(c: 1)"]);
    let conditional =
        json!({"properties": {"a": true}, "if": true, "then": {"properties": {"b": true}}});
    assert_eq!(
        codes(&conditional, "(b: 1, c: 1)").last(),
        Some(&"unknown-field")
    );
}

#[test]
fn other_fields_are_kept_where_the_schema_allows_them() {
    for (keyword, others) in [
        ("additionalProperties", json!(true)),
        ("additionalProperties", json!({"type": "integer"})),
        ("unevaluatedProperties", json!(true)),
        ("patternProperties", json!({"^x_": {"type": "integer"}})),
    ] {
        let schema = json!({"oneOf": [{"properties": {"Wear": {"properties": {"a": true}, keyword: others}}}]});
        let project = with_field(&schema.to_string(), "Wear(a: 1, x_b: 2)");
        assert_eq!(report(&project), "");
        assert_eq!(
            get(&project, "items/a.v"),
            json!({"Wear": {"a": 1, "x_b": 2}})
        );
    }
    let by_pattern =
        json!({"properties": {"a": true}, "patternProperties": {"^x_": {"type": "integer"}}});
    assert_enforced(&by_pattern, &[], &["(b: 1)", "(x_b: true)"]);
}

#[test]
fn a_record_with_an_unknown_field_can_be_edited_and_fixed() {
    let project = with_field(
        r#"{"properties": {"armor": {"type": "integer"}}}"#,
        "(armour: 5)",
    );
    let project = edited(&project, |edit| {
        edit.set(&at("items/a.v"), &json!({"armor": 6}))
    })
    .unwrap();
    assert!(text(&project, "items/all.ron").contains("armour: 5"));
    let project = edited(&project, |edit| edit.remove(&at("items/a.v.armour"))).unwrap();
    assert_eq!(
        (report(&project), get(&project, "items/a.v")),
        (String::new(), json!({"armor": 6}))
    );
}

#[test]
fn an_error_in_a_type_that_nothing_uses_keeps_no_record_from_loading() {
    let with_unused = |unused| json!({"type": "integer", "$defs": {"Old": unused}});
    for faulty in [
        json!({"x-ref": "gone"}),
        json!({"$ref": "old.json"}),
        json!({"type": "integer", "default": "x"}),
    ] {
        assert_eq!(codes(&with_unused(faulty), "1"), ["unenforced-keyword"]);
    }
    assert_enforced(
        &with_unused(json!({"x-ref": "items", "default": "gone"})),
        &["1"],
        &[],
    );
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(default)]
struct Floats {
    id: String,
    #[schemars(range(min = 0.1_f32, max = 0.7_f32))]
    chance: f32,
    maybe: Option<f32>,
    curve: Vec<(f32, f64)>,
    motion: Motion,
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
enum Motion {
    Still,
    Drift { speed: f32 },
}

impl Default for Floats {
    fn default() -> Self {
        Self {
            id: String::new(),
            chance: 0.1,
            maybe: Some(0.2),
            curve: vec![(0.3, f64::from(0.3_f32))],
            motion: Motion::Drift { speed: 1.1 },
        }
    }
}

impl RecordType for Floats {
    const COLLECTION: &str = "items";
}

#[test]
fn an_f32_default_or_bound_is_as_it_was_written() {
    let folder = tempfile::tempdir().unwrap();
    write_schema::<Floats>(folder.path().join("schema.json")).unwrap();
    let written = std::fs::read_to_string(folder.path().join("schema.json")).unwrap();
    let chance = &serde_json::from_str::<Json>(&written).unwrap()["properties"]["chance"];
    assert_eq!(
        [&chance["default"], &chance["minimum"], &chance["maximum"]],
        [0.1, 0.1, 0.7]
    );
    // A schema that an earlier version wrote has the long spellings.
    let stored = schemars::schema_for!(Floats).as_value().to_string();
    assert!(stored.contains("0.10000000149011612"));
    for schema in [written, stored] {
        let records = br#"[(id: "a"), (id: "b", chance: 0.1), (id: "c", chance: 0.7)]"#;
        let project = project(&[
            ("item.schema.json", schema.as_bytes()),
            ("items/all.ron", records),
        ]);
        assert_eq!(report(&project), "");
        assert_eq!(
            get(&project, "items/a"),
            json!({"id": "a", "chance": 0.1, "maybe": 0.2, "curve": [[0.3, 0.30000001192092896]], "motion": {"Drift": {"speed": 1.1}}})
        );
        assert_eq!(project.load::<Floats>().unwrap()[0].chance, 0.1);
    }
}
