use std::fs;

use serde_json::{Value as Json, json};

use super::{Adopted, folder_of};
use crate::fixture::PNG;

/// The schema of a field that has these values in the records of one file, and the file's `$defs`.
fn inferred(extension: &str, field: &str, values: &[&str]) -> (Json, Json) {
    let mut text = match extension {
        "" => String::new(),
        _ => format!("#![enable({extension})]"),
    } + "{";
    for (index, value) in values.iter().enumerate() {
        text += &format!("{index}: ({field}: {value}),");
    }
    let schema = Adopted::of(&[("a.ron", &(text + "}"))]).schema("a");
    (schema["properties"][field].clone(), schema["$defs"].clone())
}

#[test]
fn each_form_has_its_schema() {
    let (integer, number) = (json!({"type": "integer"}), json!({"type": "number"}));
    let pair = |a: &Json, b: &Json| json!({"type": "array", "prefixItems": [a, b]});
    let wrapped = |name| json!({"type": "integer", "x-wrappers": [name]});
    let optional = |inner: &Json| json!({"anyOf": [inner, {"type": "null"}]});
    let cases: [(&str, &[&str], Json); 20] = [
        ("", &["1", "0xfe"], integer.clone()),
        ("", &["1e3", "2f32"], number.clone()),
        ("", &["1", "18446744073709551616"], json!({})),
        ("", &["Some(18446744073709551616)"], optional(&json!({}))),
        ("", &["1", "2.0"], number.clone()),
        ("", &["(0, 2.5)"], pair(&number, &number)),
        (
            "",
            &["(1, 0.5)", "(2, 1.0)", "(3, 0.1)"],
            pair(&integer, &number),
        ),
        ("", &["\"a\"", "\"a\""], json!({"type": "string"})),
        (
            "",
            &["\"#ff8800\""],
            json!({"type": "string", "x-kind": "color"}),
        ),
        ("", &["None", "Some(1)"], optional(&integer)),
        ("implicit_some", &["None", "1"], optional(&integer)),
        ("", &["None"], optional(&json!({}))),
        ("", &["(1)"], wrapped("")),
        ("", &["Hp(1)"], wrapped("Hp")),
        ("", &["Life(1)", "(2)"], wrapped("Life")),
        (
            "unwrap_newtypes",
            &["(1)"],
            json!({"type": "array", "prefixItems": [integer]}),
        ),
        (
            "",
            &["{}"],
            json!({"type": "object", "additionalProperties": {}, "x-key": {}}),
        ),
        (
            "",
            &["{1: 2}"],
            json!({"type": "object", "additionalProperties": integer, "x-key": integer}),
        ),
        (
            "",
            &["1", "(1, 2)"],
            json!({"x-union": true, "x-buffered": true, "anyOf": [integer, pair(&integer, &integer)]}),
        ),
        ("", &["1", "Full"], json!({})),
    ];
    for (extension, values, expected) in cases {
        assert_eq!(
            inferred(extension, "max_hp", values).0,
            expected,
            "{values:?}"
        );
    }
}

#[test]
fn none_beside_other_names_is_a_variant() {
    let (_, types) = inferred("", "facing", &["None", "Left"]);
    let facing = json!({"type": "string", "enum": ["None", "Left"], "x-open": true});
    assert_eq!(types, json!({"Facing": facing}));
}

#[test]
fn an_edit_is_written_as_its_neighbours_are() {
    for (head, old, new) in [
        ("", "Hit(a: 1)", "Hit(a: 2)"),
        ("", "Hit((a: 1))", "Hit((a: 2))"),
        ("", "To(1, 2)", "To(3, 4)"),
        ("", "To((1, 2))", "To((3, 4))"),
        ("", "Some((1))", "Some((2))"),
        ("", "'a'", "'b'"),
        ("", "1..3", "2..9"),
        ("", "1..=3", "2..=9"),
        ("", r#"{"a": 1, "b": "x"}"#, r#"{"a": 2, "b": "y"}"#),
        (
            "#![enable(unwrap_variant_newtypes)]",
            "Some(a: 1)",
            "Some(a: 2)",
        ),
        (
            "#![enable(unwrap_variant_newtypes)]",
            "Hit((a: 1))",
            "Hit((a: 2))",
        ),
        (
            "#![enable(explicit_struct_names)]",
            "Some(Size(a: 1))",
            "Some(Size(a: 2))",
        ),
    ] {
        let text = |last| format!("{head}Root(x: [{old}, {last}], y: 0)");
        let adopted = Adopted::of(&[("a.ron", &text(old))]);
        assert!(!adopted.schema("a").to_string().contains("{}"), "{old}");
        assert_eq!(adopted.set("a/a.x[1]", new), Some(text(new)));
    }
}

#[test]
fn files_with_different_extensions_share_a_type() {
    let adopted = Adopted::of(&[
        ("mobs/a.ron", "Mob(life: Hp(1), pet: Some(2), size: (1, 2))"),
        (
            "mobs/b.ron",
            "#![enable(unwrap_newtypes, implicit_some)] Mob(life: 3, pet: 4)",
        ),
    ]);
    let schema = adopted.schema("mobs");
    assert_eq!(schema["x-struct"], "Mob");
    assert_eq!(schema["required"], json!(["life", "pet"]));
    assert_eq!(schema["properties"]["life"]["x-wrappers"], json!(["Hp"]));
    assert_eq!(adopted.set("mobs/b.size[0]", "5"), None);
    assert!(adopted.set("mobs/b.size", "(5, 6)").is_some());
}

#[test]
fn a_tag_decides_the_other_fields() {
    let values = [
        r#"(type: "Melee", reach: 1)"#,
        r#"(type: "Ranged", range: 2)"#,
    ];
    let (schema, _) = inferred("", "ai", &values);
    assert_eq!(schema["oneOf"][1]["required"], json!(["type", "range"]));
    let values = [r#"(type: "fire", power: 1)"#, r#"(type: "ice", power: 2)"#];
    let (schema, _) = inferred("", "spell", &values);
    assert_eq!(schema["properties"]["type"], json!({"type": "string"}));
}

#[test]
fn places_of_one_enum_offer_all_its_variants() {
    let adopted = Adopted::of(&[
        ("a.ron", "(weak: [Fire, Ice], size: Fire(1), mode: Fast)"),
        ("b.ron", "(deals: [Fire, Ice, Acid], other: 1)"),
    ]);
    let types = &adopted.schema("a")["$defs"];
    assert_eq!(types["Weak"]["enum"], json!(["Fire", "Ice", "Acid"]));
    assert_eq!(types.as_object().unwrap().len(), 3);
    assert!(adopted.set("a/a.mode", "Slow").is_some());
}

#[test]
fn recursive_data_has_a_small_schema() {
    let (mut sum, mut tree) = ("Lit(1)".to_owned(), "(size: 1, parts: [])".to_owned());
    for _ in 0..12 {
        sum = format!("Add(Neg({sum}), Lit(2))");
        tree = format!("(size: 1, parts: [{tree}])");
    }
    // Nothing shows that `Neg`, which stands only in one place, is of the same enum as the others.
    for (value, count) in [(sum, 2), (tree, 1)] {
        let (_, types) = inferred("", "x", &[&value]);
        assert_eq!(types.as_object().unwrap().len(), count, "{types}");
    }
    let deep = format!("{}1{}", "[".repeat(60), "]".repeat(60));
    assert!(
        inferred("", "x", &[&deep])
            .1
            .to_string()
            .contains("integer")
    );
}

#[test]
fn a_value_set_where_there_was_only_none_is_in_some() {
    let adopted = Adopted::of(&[("a.ron", "(max: None, hp: 1)")]);
    for value in ["(800, 600)", "Some((800, 600))"] {
        let text = adopted.set("a/a.max", value).unwrap();
        assert!(text.starts_with("(max: Some("), "{text}");
    }
}

#[test]
fn a_whole_number_beside_a_float_sibling_is_a_float() {
    for (value, expected) in [
        ("(x: 0, y: 1.5, count: 1)", "number number integer"),
        (
            "(min_hp: 1, max_hp: 2.5, max_size: 2)",
            "number number integer",
        ),
        ("(r: 1, g: 0, a: 0.5)", "number number number"),
        ("(r: 255, g: 0, a: 0.5)", "integer integer number"),
        ("(width: 1, height: 2, x: 0.5)", "integer integer number"),
    ] {
        let (schema, _) = inferred("", "own", &[value]);
        let fields = schema["properties"].as_object().unwrap().values();
        let types = Vec::from_iter(fields.map(|field| field["type"].as_str().unwrap()));
        assert_eq!(types.join(" "), expected, "{value}");
    }
}

#[test]
fn paths_of_files_that_exist_are_checked() {
    let folder = folder_of(&[
        (
            "data/a.ron",
            r#"(model: "m/orc.glb#Scene0", icon: "dot.png", fake: "fake.png", gone: "m/elf.glb")"#,
        ),
        ("art/m/orc.glb", "glTF"),
        ("fake.png", "no picture"),
    ]);
    fs::write(folder.path().join("dot.png"), PNG).unwrap();
    assert_eq!(
        Adopted::in_folder(folder).schema("a")["properties"],
        json!({
            "model": {"type": "string", "x-kind": "file", "x-folder": "art"},
            "icon": {"type": "string", "x-kind": "art"},
            "fake": {"type": "string", "x-kind": "file"},
            "gone": {"type": "string"},
        })
    );
}

#[test]
fn only_the_place_that_does_not_fit_is_loosened() {
    let adopted = Adopted::of(&[("a.ron", "(mask: [0x10, 1.5], hp: 1)")]);
    assert_eq!(
        adopted.schema("a")["properties"],
        json!({"mask": {"type": "array", "items": {}}, "hp": {"type": "integer"}})
    );
}
