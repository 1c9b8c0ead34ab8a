//! An edit inside a value that has no type changes that value alone.

use playbench_authoring::{EditError, Transaction};
use serde_json::{Value as Json, json};

use crate::fixture::*;

const WAND: &str = r#"(
    id: "wand",
    effect: Burst((
        // tuned by hand
        power: 3,
        kind: Fire,
    )),
    spark: Spark(power: 3, reach: 2),
    look: (size: Some((4, 5)), glow: Some(0.5), mark: '!'),
    parts: [Gem(cut: Round)],
    resist: {Fire: 0.5},
)"#;

/// The line that an edit leaves in place of another.
fn changed_line(address: &str, value: &Json) -> String {
    let project = project(&[
        ("item.schema.json", b"{}"),
        ("items/all.ron", WAND.as_bytes()),
    ]);
    let address = at(&format!("items/wand.{address}"));
    let project = edited(&project, |edit| edit.set(&address, value)).unwrap();
    assert!(playbench_core::schema::same_value(
        &get(&project, &address.to_string()),
        value
    ));
    let text = text(&project, "items/all.ron");
    let changed = Vec::from_iter(
        text.lines()
            .zip(WAND.lines())
            .filter(|(new, old)| new != old),
    );
    assert_eq!(
        (changed.len(), text.lines().count()),
        (1, WAND.lines().count()),
        "{text}"
    );
    changed[0].0.trim().to_owned()
}

#[test]
fn only_the_value_changes() {
    for (address, value, line) in [
        ("effect.Burst.power", json!(9), "power: 9,"),
        ("effect.Burst.kind", json!("Ice"), "kind: Ice,"),
        (
            "effect",
            json!({"Burst": {"power": 9, "kind": "Fire"}}),
            "power: 9,",
        ),
        (
            "spark.Spark.power",
            json!(9),
            "spark: Spark(power: 9, reach: 2),",
        ),
        (
            "look.size[1]",
            json!(9),
            "look: (size: Some((4, 9)), glow: Some(0.5), mark: '!'),",
        ),
        (
            "look.glow",
            json!(2),
            "look: (size: Some((4, 5)), glow: Some(2.0), mark: '!'),",
        ),
        (
            "look.mark",
            json!("?"),
            "look: (size: Some((4, 5)), glow: Some(0.5), mark: '?'),",
        ),
        ("resist.Ice", json!(1), "resist: {Fire: 0.5, Ice: 1.0},"),
        (
            "parts",
            json!([{"Gem": {"cut": "Round"}}, {"Gem": {"cut": "Oval"}}]),
            "parts: [Gem(cut: Round), Gem(cut: Oval)],",
        ),
    ] {
        assert_eq!(changed_line(address, &value), line);
    }
}

/// The field `v` of this schema after an edit, in a file with these extensions.
fn field_after(
    (extensions, schema, old): (&str, &Json, &str),
    edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
) -> String {
    let start = match extensions {
        "" => "(id: \"a\", v: ".to_owned(),
        _ => format!("#![enable({extensions})] (id: \"a\", v: "),
    };
    let project = project(&[
        (
            "item.schema.json",
            json!({"properties": {"v": schema}}).to_string().as_bytes(),
        ),
        ("items/all.ron", format!("{start}{old})").as_bytes()),
    ]);
    match edited(&project, edit) {
        Ok(project) if report(&project).contains("error[") => report(&project),
        Ok(project) => {
            let text = text(&project, "items/all.ron");
            text[start.len()..text.len() - 1].to_owned()
        }
        Err(reason) => reason,
    }
}

fn optional(schema: &Json) -> Json {
    json!({"anyOf": [schema, {"type": "null"}]})
}

#[test]
fn ron_that_has_no_type_is_written_as_it_is_given() {
    let any = json!({});
    let (maybe, list) = (optional(&any), optional(&json!({"type": "array"})));
    let newtype = json!({"x-wrappers": ["Look"]});
    let open = optional(&json!({"enum": ["Fire"], "x-open": true}));
    let twice = json!({"type": ["integer", "null"], "x-wrappers": ["Some", "Some"]});
    let group = optional(
        &json!({"properties": {"a": any, "b": twice, "c": optional(&json!({"type": "integer"}))}}),
    );
    let keys = json!({"type": "object", "propertyNames": {"enum": ["A"], "x-open": true}, "additionalProperties": {}});
    let variant = json!({"oneOf": [{"properties": {"Put": any}, "x-newtype-variant": true}]});
    let (implicit, shared) = ("implicit_some", "unwrap_variant_newtypes");
    let mut faults = Vec::new();
    for (extensions, schema, old, steps, given, new) in [
        ("", &any, "Some(0.5)", "", "0.7", "Some(0.7)"),
        (
            "",
            &any,
            "(g: Some(/* low */ 0.5))",
            ".g",
            "0.7",
            "(g: Some(/* low */ 0.7))",
        ),
        ("", &any, "Some(Some(1))", "", "Fire", "Some(Some(Fire))"),
        ("", &any, "Some(0.5)", "", "Some(0.7)", "Some(0.7)"),
        ("", &any, "Some(0.5)", "", "None", "None"),
        ("", &any, "(a: 1)", "", "{\"a b\": 1}", "{\"a b\": 1}"),
        ("", &any, "Foo(a: 1)", ".Foo", "(b: Ice)", "Foo(b: Ice)"),
        ("", &any, "Foo(a: 1)", ".Foo", "Ice", "Foo(Ice)"),
        ("", &any, "(a: 1)", ".b", "b\"x\"", "(a: 1, b: b\"x\")"),
        ("", &any, "None", "", "true", "Some(true)"),
        ("", &any, "None", "", "Fire", "Fire"),
        (implicit, &any, "None", "", "5", "5"),
        ("", &maybe, "None", "", "5", "Some(5)"),
        ("", &maybe, "None", "", "Fire", "Some(Fire)"),
        ("", &maybe, "None", "", "Some(Fire)", "Some(Fire)"),
        (
            "",
            &maybe,
            "Some(\"\")",
            "",
            "(name: 'x')",
            "Some((name: 'x'))",
        ),
        ("", &maybe, "Some(1)", "", "None", "None"),
        (implicit, &maybe, "None", "", "5", "5"),
        (implicit, &maybe, "None", "", "Some(Fire)", "Some(Fire)"),
        (shared, &maybe, "None", "", "(x: 1)", "Some(x: 1)"),
        (
            "",
            &list,
            "Some([])",
            "",
            "[Fire, (x: 1)]",
            "Some([Fire, (x: 1)])",
        ),
        (
            "",
            &list,
            "Some([None, 5])",
            "",
            "[5, None]",
            "Some([5, None])",
        ),
        ("", &newtype, "Look(1)", "", "Fire", "Look(Fire)"),
        (
            "",
            &newtype,
            "Look(Some(1))",
            "",
            "Look(2)",
            "Look(Some(2))",
        ),
        ("", &open, "None", "", "Ice(x: Cold)", "Some(Ice(x: Cold))"),
        (
            "",
            &group,
            "None",
            "",
            "(a: 'x', b: Some(None), c: 1)",
            "Some((a: 'x', b: Some(None), c: Some(1)))",
        ),
        (
            "",
            &group,
            "Some((a: Some(1)))",
            "",
            "(a: 2)",
            "Some((a: Some(2)))",
        ),
        ("", &keys, "{}", "", "{B(C): D}", "{B(C): D}"),
        ("", &variant, "Put(a: 1)", "", "Put((a: B))", "Put((a: B))"),
    ] {
        let address = at(&format!("items/a.v{steps}"));
        let found = field_after((extensions, schema, old), |edit| {
            edit.set_ron(&address, given)
        });
        if found != new {
            faults.push(format!("{given} over {old} gave {found}, not {new}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn json_in_place_of_none_is_an_option() {
    let (any, open) = (json!({}), json!({"enum": ["Fire"], "x-open": true}));
    for (field, value, new) in [
        (("", &any, "None"), json!(5), "Some(5)"),
        (("implicit_some", &any, "None"), json!(5), "5"),
        (("", &optional(&any), "None"), json!(""), "Some(\"\")"),
        (("", &open, "None"), json!("Ice"), "Ice"),
    ] {
        assert_eq!(
            field_after(field, |edit| edit.set(&at("items/a.v"), &value)),
            new
        );
    }
}

#[test]
fn a_record_that_is_set_with_another_id_keeps_its_ron() {
    let project = project(&[
        ("item.schema.json", b"{}"),
        ("items/all.ron", br#"[(id: "a", v: 1)]"#),
    ]);
    let project = edited(&project, |edit| {
        edit.set_ron(&at("items/a"), r#"(id: "b", v: Fire)"#)
    });
    assert_eq!(
        text(&project.unwrap(), "items/all.ron"),
        r#"[(id: "b", v: Fire)]"#
    );
}

#[test]
fn an_unknown_field_between_braces_is_removed() {
    let braces = json!({"properties": {"a": {"type": "integer"}}, "x-ron": "braces"});
    let set = |edit: &mut Transaction| edit.set_ron(&at("items/a.v"), r#"{"a": 2}"#);
    assert_eq!(
        field_after(("", &braces, r#"{"a": 1, "b": 1}"#), set),
        r#"{"a": 2}"#
    );
}

#[test]
fn a_new_variant_is_a_new_warning() {
    let open = json!({"items": {"enum": ["Fire"], "x-open": true}});
    let found = field_after(("", &open, "[Ice, Fire]"), |edit| {
        edit.set_ron(&at("items/a.v[1]"), "Fier")?;
        let messages = Vec::from_iter(edit.new_warnings().iter().map(|own| &own.message));
        assert!(matches!(messages[..], [only] if only.contains("`Fier` is new")));
        Ok(())
    });
    assert_eq!(found, "[Ice, Fier]");
}
