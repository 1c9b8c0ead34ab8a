use insta::assert_snapshot;
use playbench_core::Project;
use serde_json::json;

use crate::fixture::*;

fn with_schema(schema: &str, record: &str) -> Project {
    project(&[
        ("item.schema.json", schema.as_bytes()),
        ("items/all.ron", record.as_bytes()),
    ])
}

/// A project whose one record has the field `v`, of this schema.
fn with_field(schema: &str, value: &str) -> Project {
    with_schema(
        &format!(r#"{{"properties": {{"v": {schema}}}}}"#),
        &format!("(id: \"a\", v: {value})"),
    )
}

#[test]
fn each_form_of_schema_reads_its_form_of_ron() {
    let forms = [
        (
            r#"{"properties": {"a": {"type": "integer"}}}"#,
            "Named(a: 1)",
            json!({"a": 1}),
        ),
        (
            r#"{"additionalProperties": {"type": "boolean"}}"#,
            r#"{"a": true}"#,
            json!({"a": true}),
        ),
        (
            r#"{"patternProperties": {"^\\d+$": {"type": "integer"}}, "additionalProperties": false}"#,
            "{0x10: 2}",
            json!({"16": 2}),
        ),
        (
            r#"{"prefixItems": [{"type": "string"}, {"type": "number"}]}"#,
            r#"("a", 1)"#,
            json!(["a", 1.0]),
        ),
        (
            r#"{"enum": ["fire-ball", "ice"]}"#,
            "r#fire-ball",
            json!("fire-ball"),
        ),
        (
            r#"{"enum": ["two words", "one"]}"#,
            r#""two words""#,
            json!("two words"),
        ),
        (r#"{"enum": [1, 2, null]}"#, "Some(2)", json!(2)),
        (
            r#"{"anyOf": [{"type": "null"}, {"enum": ["None", "All"]}]}"#,
            "Some(None)",
            json!("None"),
        ),
        (
            r##"{"type": "array", "items": {"$ref": "#/properties/v"}}"##,
            "[[], [[]]]",
            json!([[], [[]]]),
        ),
        (
            "true",
            r#"Any(a: [1, "b", None])"#,
            json!({"Any": {"a": [1, "b", null]}}),
        ),
    ];
    for (schema, ron, expected) in forms {
        let project = with_field(schema, ron);
        assert_eq!(
            (report(&project), get(&project, "items/a.v")),
            (String::new(), expected),
            "{schema}"
        );
    }
}

#[test]
fn each_bound_is_enforced() {
    let bounds = [
        (r#"{"type": "integer", "format": "int8"}"#, "128"),
        (r#"{"type": "integer", "exclusiveMinimum": 0}"#, "0"),
        (
            r#"{"type": "number", "exclusiveMinimum": 0, "maximum": 1}"#,
            "0",
        ),
        (r#"{"type": "number", "format": "float"}"#, "1e39"),
        (r#"{"type": "number", "multipleOf": 0.1}"#, "0.35"),
        (r#"{"type": "string", "maxLength": 2}"#, r#""가나다""#),
        (r#"{"type": "string", "pattern": "^[a-z]+$"}"#, r#""A""#),
        (r#"{"x-kind": "color"}"#, r#""red""#),
        (r#"{"enum": [1, 2]}"#, "3"),
        (r#"{"type": "array", "minItems": 1}"#, "[]"),
        (r#"{"type": "array", "uniqueItems": true}"#, "[1, 0x1]"),
        (r#"{"prefixItems": [true, true]}"#, "(1, 2, 3)"),
        (
            r#"{"type": "object", "propertyNames": {"x-ref": "items"}}"#,
            r#"{"a": 1, "b": 2}"#,
        ),
    ];
    assert_snapshot!(bounds.map(|(schema, value)| report(&with_field(schema, value))).concat(), @r##"
    error[out-of-range] items/all.ron:1:14: `v` is `128`, which is too large (the allowed range is -128 to 127)
    error[out-of-range] items/all.ron:1:14: `v` is `0`, which is too small (the allowed range is 1 to 18446744073709551615)
    error[out-of-range] items/all.ron:1:14: `v` is `0`, which is too small (the allowed range is just above 0 to 1)
    error[out-of-range] items/all.ron:1:14: `v` is `1e39`, which is too large (the allowed range is -3.4028235e38 to 3.4028235e38)
    error[invalid-value] items/all.ron:1:14: `v` must be a multiple of 0.1
    error[wrong-length] items/all.ron:1:14: `v` has 3 characters, but must have at most 2
    error[invalid-value] items/all.ron:1:14: `v` does not match the pattern `^[a-z]+$`
    error[invalid-value] items/all.ron:1:14: `"red"` is not a colour (a colour looks like `"#ff8800"`)
    error[invalid-value] items/all.ron:1:14: `v` cannot be `3` (choose from `1`, `2`)
    error[wrong-length] items/all.ron:1:14: `v` has 0 items, but must have at least 1
    error[invalid-value] items/all.ron:1:18: `0x1` stands twice in this list
    error[wrong-length] items/all.ron:1:14: `v` has 3 values, but must have exactly 2
    error[unknown-reference] items/all.ron:1:23: there is no `b` in `items` (choose from `a`)
    "##);
}

#[test]
fn a_keyword_is_never_skipped_in_silence() {
    let schemas = [
        r#"{"type": "integer", "maximun": 3}"#,
        r#"{"type": "integer", "not": {"const": 2}}"#,
        r#"{"type": "integer", "format": "dice"}"#,
        r#"{"type": ["integer", "string"]}"#,
        r#"{"oneOf": [{"type": "integer"}, {"type": "string"}]}"#,
    ];
    assert_snapshot!(schemas.map(|schema| report(&with_field(schema, "1"))).concat(), @r"
    warning[unenforced-keyword] item.schema.json:1:42: the keyword `maximun` is not enforced here (did you mean `maximum`?)
    warning[unenforced-keyword] item.schema.json:1:42: the keyword `not` is not enforced here
    warning[unenforced-keyword] item.schema.json:1:42: the keyword `format` is not enforced here
    warning[unenforced-keyword] item.schema.json:1:23: a choice between several types is not enforced
    warning[unenforced-keyword] item.schema.json:1:23: the keyword `oneOf` is not enforced here
    ");
}

#[test]
fn a_broken_schema_is_one_error_at_its_place() {
    let deep = "{\"items\":".repeat(70) + "true" + &"}".repeat(70);
    let schemas = [
        r#"{"$ref": "https://example.com/item.json"}"#,
        r##"{"$ref": "#/$defs/Missing"}"##,
        r##"{"$ref": "#/properties/v"}"##,
        r#"{"type": "integr"}"#,
        r#"{"x-ref": "itms"}"#,
        r#"{"type": "integer", "minimum": 2, "maximum": 1}"#,
        r#"{"type": "integer", "default": "x"}"#,
        r#"{"type": "integer",}"#,
        &deep,
    ];
    assert_snapshot!(schemas.map(|schema| report(&with_field(schema, "1"))).concat(), @r#"
    error[invalid-schema] item.schema.json:1:23: `https://example.com/item.json` is outside the project or on the network, and nothing is fetched: copy it under `$defs`
    error[invalid-schema] item.schema.json:1:23: this schema has nothing at `#/$defs/Missing`
    error[invalid-schema] item.schema.json:1:17: this `$ref` leads back to itself, or through more than 64 others
    error[invalid-schema] item.schema.json:1:23: `integr` is not a type: did you mean `integer`?
    error[invalid-schema] item.schema.json:1:23: the project has no collection `itms`: did you mean `items`?
    error[invalid-schema] item.schema.json:1:17: no number lies within these bounds
    error[invalid-schema] item.schema.json:1:42: this default is not valid: a whole number is needed, not `"x"`
    error[invalid-schema] item.schema.json:1:41: this is not valid JSON: trailing comma
    error[too-deep] item.schema.json:1:580: brackets nest more than 64 deep, which is the limit
    "#);
}

#[test]
fn defaults_are_filled_in_depth_and_their_targets_must_exist() {
    let schema = r#"{"properties": {"stats": {"default": {}, "properties": {"hp": {"type": "integer", "default": 5}}},
        "drop": {"x-ref": "items", "default": "b"}, "art": {"x-kind": "art", "default": "no.png"}}}"#;
    let project = with_schema(schema, r#"(id: "a")"#);
    assert_eq!(get(&project, "items/a.stats.hp"), 5);
    assert_eq!(
        project
            .findings()
            .iter()
            .map(|finding| (finding.code, finding.line))
            .collect::<Vec<_>>(),
        [("unknown-reference", 2), ("missing-asset", 2)]
    );
}

#[test]
fn bounds_hold_beside_choices() {
    assert_eq!(
        with_field(r#"{"type": "integer", "enum": [1, 9], "maximum": 5}"#, "9").findings()[0].code,
        "out-of-range"
    );
}

#[test]
fn a_value_with_no_type_is_set_as_it_is_given() {
    let project = edited(&with_field("{}", "[Foo(a: 1)]"), |edit| {
        edit.set_ron(&at("items/a.v"), "[Foo(a: 1), Baz(2)]")
    })
    .unwrap();
    assert_eq!(
        text(&project, "items/all.ron"),
        r#"(id: "a", v: [Foo(a: 1), Baz(2)])"#
    );
}

#[test]
fn a_record_can_waive_a_warning_but_no_error() {
    let schema = r#"{"properties": {"n": {"type": "integer"}, "name": {"x-kind": "text"}, "allow": {"additionalProperties": {"type": "string"}}}}"#;
    let record = r#"(id: "a", name: {"en": "%s", "ko": "콩"}, n: "x", allow: {"placeholder-mismatch": "no name", "wrong-type": "no"})"#;
    let project = with_schema(schema, record);
    assert_eq!(
        project
            .findings()
            .iter()
            .map(|finding| finding.code)
            .collect::<Vec<_>>(),
        ["wrong-type"]
    );
}
