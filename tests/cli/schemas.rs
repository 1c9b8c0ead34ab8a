//! Schemas, as `check` enforces them and `export` writes them.

use serde_json::{Value as Json, json};

use crate::sandbox::Sandbox;

fn project(schema: &Json, records: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "playbench.ron",
        r#"(format: 1, collections: {"things": (files: "things.ron", schema: "thing.schema.json")})"#,
    );
    sandbox.write("thing.schema.json", schema.to_string());
    sandbox.write("things.ron", records);
    sandbox
}

/// The exported schema and records, which an independent validator finds valid.
fn export(sandbox: &Sandbox) -> [Json; 2] {
    sandbox.run(&["export", "--all", "out"]).succeeded();
    let [schema, records] = ["out/things.schema.json", "out/things.json"]
        .map(|name| serde_json::from_str::<Json>(&sandbox.read(name)).unwrap());
    jsonschema::draft202012::meta::validate(&schema).unwrap();
    jsonschema::draft202012::validate(&schema, &records).unwrap();
    [schema, records]
}

fn armor() -> Json {
    json!({"properties": {"armor": {"type": "integer", "default": 0}}})
}

#[test]
fn an_unknown_field_stops_the_export() {
    let sandbox = project(&armor(), r#"[(id: "helm", armour: 5)]"#);
    for arguments in [&["export", "--all", "out"][..], &["get", "things/helm"]] {
        let outcome = sandbox.run(arguments);
        assert!(
            outcome.status == Some(1) && outcome.errors.contains("no field `armour`"),
            "{outcome:?}"
        );
    }
    assert!(!sandbox.path("out/things.json").exists());
    assert_eq!(sandbox.run(&["check"]).status, Some(1));
    sandbox.run(&["set", "things/helm.armor", "5"]).succeeded();
    assert!(sandbox.read("things.ron").contains("armour: 5"));
}

#[test]
fn get_gives_no_default_beside_an_unknown_field_and_set_mends_the_record() {
    let sandbox = project(
        &armor(),
        "[(\n    id: \"helm\", // iron\n    armour: 5,\n)]",
    );
    sandbox
        .run(&["get", "things/helm.armor"])
        .failed_with(1, "no field `armour`");
    assert_eq!(sandbox.get("things/helm.id"), "helm");
    sandbox
        .run(&["set", "things/helm", r#"(id: "helm", armor: 5)"#])
        .succeeded();
    assert_eq!(
        sandbox.read("things.ron"),
        "[(\n    id: \"helm\", // iron\n    armor: 5,\n)]"
    );
    sandbox.run(&["check"]).succeeded();
}

#[test]
fn other_fields_are_exported_where_the_schema_allows_them_and_forbidden_elsewhere() {
    let mut open = armor();
    open["additionalProperties"] = true.into();
    let schema = json!({
        "properties": {"closed": armor(), "effect": {"oneOf": [{"properties": {"Wear": open}}]}, "never": false},
        "patternProperties": {"^x_": {"type": "integer"}},
    });
    let sandbox = project(
        &schema,
        r#"[(id: "helm", x_a: 1, effect: Wear(armour: 5))]"#,
    );
    let [schema, records] = export(&sandbox);
    let helm = json!({"id": "helm", "effect": {"Wear": {"armor": 0, "armour": 5}}, "x_a": 1});
    assert_eq!(records, json!([helm]));
    assert_eq!(sandbox.get("things/helm"), helm);
    for (name, value) in [
        ("closed", json!({"armour": 5})),
        ("y_a", json!(1)),
        ("never", json!(1)),
    ] {
        let records = json!([{"id": "helm", name: value}]);
        assert!(
            !jsonschema::draft202012::is_valid(&schema, &records),
            "{name}"
        );
    }
}

#[test]
fn a_type_that_nothing_uses_is_exported() {
    let schema = json!({
        "properties": {"gear": {"$ref": "#/$defs/Gear"}},
        "$defs": {
            "Gear": armor(),
            "Weather": {"description": "The sky.", "enum": ["Sun", "Rain"]},
            "Percent": {"type": "integer", "minimum": 0, "maximum": 100},
            "Day": {"properties": {"sky": {"$ref": "#/$defs/Weather"}, "gear": {"$ref": "#/$defs/Gear"}}},
            "Kit": {"$ref": "#/$defs/Gear"},
        },
        "definitions": {"Tree": {"items": {"$ref": "#/definitions/Tree"}}},
    });
    let [schema, _] = export(&project(&schema, "[]"));
    let types = schema["$defs"].as_object().unwrap();
    assert_eq!(
        Vec::from_iter(types.keys()),
        [
            "ThingsRecord",
            "Gear",
            "Id",
            "Weather",
            "Percent",
            "Day",
            "Kit",
            "Tree"
        ]
    );
    assert_eq!(
        types["Weather"],
        json!({"title": "Weather", "description": "The sky.", "type": "string", "enum": ["Sun", "Rain"]})
    );
    assert_eq!(types["Percent"]["maximum"], 100);
    assert_eq!(types["Day"]["properties"]["sky"]["$ref"], "#/$defs/Weather");
    assert_eq!(types["Kit"]["$ref"], "#/$defs/Gear");
}

#[test]
fn an_f32_default_of_a_tenth_is_a_tenth_everywhere() {
    let chance = json!({"type": "number", "format": "float", "default": f64::from(0.1_f32)});
    let sandbox = project(
        &json!({"properties": {"chance": chance}}),
        r#"[(id: "helm")]"#,
    );
    assert_eq!(sandbox.get("things/helm.chance"), 0.1);
    let [schema, records] = export(&sandbox);
    assert_eq!(records[0]["chance"], 0.1);
    assert_eq!(
        schema["$defs"]["ThingsRecord"]["properties"]["chance"]["default"],
        0.1
    );
    sandbox
        .run(&["export", "things", "out/things.csv"])
        .succeeded();
    let sheet = sandbox.read("out/things.csv");
    assert!(
        sheet.contains("helm,0.1") && !sheet.contains("0.1000"),
        "{sheet}"
    );
}
