//! Sheets and exports of collections whose records are kept as games keep them.

use playbench_authoring::export::ExportFolder;
use playbench_authoring::sheets::Table;
use playbench_core::Project;
use serde_json::{Value as Json, json};

use crate::fixture::*;
use crate::sheets::{exported, imported};

/// A project whose only collection is `c`.
pub(crate) fn with(id: &str, schema: &Json, records: &[(&str, &str)]) -> Project {
    let manifest = format!(
        r#"(format: 1, languages: ["en", "de"], collections: {{"c": (files: "c/**/*.ron", schema: "c.json", id: {id})}})"#
    );
    let schema = schema.to_string();
    let files = [("playbench.ron", &*manifest), ("c.json", &*schema)];
    let files = files
        .iter()
        .chain(records)
        .map(|(name, text)| (path(name), text.as_bytes().to_vec().into()));
    let project = Project::from_files("".as_ref(), Vec::new(), files.collect());
    assert!(project.errors_in("c").is_empty(), "{}", report(&project));
    project
}

fn rows(project: &Project) -> Json {
    project.records("c").map(|record| record.row()).collect()
}

pub(crate) fn csv(project: &Project) -> String {
    String::from_utf8(exported(project, "c", "csv")).unwrap()
}

/// The lines of a collection's sheet, without the column for merging.
pub(crate) fn lines(project: &Project, collection: &str) -> Vec<String> {
    let text = String::from_utf8(exported(project, collection, "csv")).unwrap();
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines
        .map(|line| line.rsplit_once(',').unwrap().0.to_owned())
        .collect()
}

pub(crate) fn after(project: &Project, sheet: &str) -> Result<String, String> {
    imported(project, "c", "a.csv", sheet).map(|project| text(&project, "c/a.ron"))
}

fn hit_points() -> Json {
    json!({"properties": {"hp": {"type": "integer"}}, "required": ["hp"]})
}

fn by_level() -> Json {
    json!({"properties": {"hp": {"type": "integer"}, "code": {"type": "string"}, "level": {"type": "integer"}}})
}

fn tagged() -> Json {
    let branch = |kind| json!({"x-ron": "tagged", "properties": {"type": {"const": kind, "x-ron": "quoted"}, "id": {"type": "string"}}, "required": ["type"]});
    json!({"x-union": true, "oneOf": [branch("Orc"), branch("Elf")]})
}

fn forms() -> Json {
    json!({"properties": {
        "id": {"type": "integer"},
        "hp": {"type": "integer", "x-wrappers": ["Hp"]},
        "glyph": {"type": "string", "x-ron": "char"},
        "at": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2, "x-ron": "array"},
        "cost": {"x-union": true, "x-buffered": true, "anyOf": [{"type": "number"}, {"type": "string"}]},
        "drops": {"additionalProperties": {"type": "integer"}, "x-key": {"prefixItems": [{"type": "integer"}, {"type": "integer"}]}},
        "next": {"type": "integer", "x-ref": "c"},
        "element": {"enum": ["Fire"], "x-open": true},
        "marker": {"type": "null"},
    }, "required": ["marker"]})
}

const FORMS: &str = "[(id: 1, hp: Hp(5), glyph: '@', at: (1.0, 2.5), cost: 1.0, drops: {(1, 2): 3}, next: 1, element: Fire, marker: ())]";

#[test]
fn every_kind_of_collection_goes_out_and_comes_back() {
    let mut by_number = hit_points();
    by_number["x-record-key"] = json!({"type": "integer"});
    let mut by_variant = hit_points();
    by_variant["x-record-key"] = json!({"oneOf": [{"const": "Hero"}, {"properties": {"Enemy": {"enum": ["Pawn"]}}, "required": ["Enemy"]}]});
    let mut by_option = hit_points();
    by_option["x-record-key"] = json!({"type": ["integer", "null"]});
    let own_id = json!({"properties": {"id": {"type": "integer"}}});
    let list = json!({"items": {"type": "integer"}});
    for (id, schema, file, sheet) in [
        (
            "MapKey",
            hit_points(),
            r##"{"a.b": (hp: 1), "A.B": (hp: 2), " c": (hp: 3), "#d": (hp: 4)}"##,
            r##"id,hp/a.b,1/A.B,2/" c",3/#d,4"##,
        ),
        (
            "MapKey",
            by_number,
            "{7: (hp: 1), -2: (hp: 2)}",
            "id,hp/7,1/'-2,2",
        ),
        (
            "MapKey",
            by_variant,
            "{Hero: (hp: 1), Enemy(Pawn): (hp: 2)}",
            "id,hp/Hero,1/Enemy(Pawn),2",
        ),
        (
            "MapKey",
            by_option,
            "{Some(1): (hp: 1), None: (hp: 2)}",
            "id,hp/1,1/None,2",
        ),
        ("FileName", own_id, "(id: 5)", "_id,id/a,5"),
        ("FileName", list, "[1, 2]", r#"id,value/a,"[1, 2]""#),
        (
            r#"Fields(["level", "code"])"#,
            by_level(),
            r#"[(hp: 1, code: "007", level: 2)]"#,
            "code,level,hp/007,2,1",
        ),
        (
            "Field",
            tagged(),
            r#"[(type: "Orc", id: "grok")]"#,
            r#"id,value/grok,"(type: ""Orc"", id: ""grok"")""#,
        ),
        (
            "Field",
            forms(),
            FORMS,
            r#"id,hp,glyph,at,cost,drops,next,element,marker/1,5,'@,"(1.0, 2.5)",1.0,"{(1, 2): 3}",1,Fire,"#,
        ),
    ] {
        let (project, empty) = (
            with(id, &schema, &[("c/a.ron", file)]),
            with(id, &schema, &[]),
        );
        assert_eq!(lines(&project, "c").join("/"), sheet);
        for format in ["csv", "xlsx", "json"] {
            let (name, bytes) = (format!("a.{format}"), exported(&project, "c", format));
            assert_eq!(
                text(&imported(&project, "c", &name, &bytes).unwrap(), "c/a.ron"),
                file
            );
            let mut refilled = rows(&imported(&empty, "c", &name, &bytes).unwrap());
            if format == "xlsx" && file == FORMS {
                // A workbook has one kind of number, and the union's branch gives it a fraction again.
                assert_eq!(refilled[0]["cost"].as_f64(), Some(1.0));
                refilled[0]["cost"] = 1.0.into();
            }
            assert_eq!(refilled, rows(&project), "{file} as {format}");
        }
    }
}

#[test]
fn a_record_that_is_no_struct_is_one_column_at_the_records_address() {
    let project = with(
        "FileName",
        &json!({"items": {"type": "integer"}}),
        &[("c/a.ron", "[1, /* two */ 2]")],
    );
    let table = Table::of(&project, "c").unwrap();
    assert!(table.columns[0].is_id() && !table.columns[0].overlaps(&[]));
    assert_eq!(table.columns[1].address(&at("c/a")), at("c/a"));
    assert!(table.columns[1].overlaps(at("c/a[1]").steps()));
    let project = imported(
        &project,
        "c",
        "a.csv",
        "id,value\na,\"1, 3\"\norcs/chief,4\n",
    )
    .unwrap();
    assert_eq!(text(&project, "c/a.ron"), "[1, /* two */ 3]");
    assert_eq!(text(&project, "c/orcs/chief.ron"), "[\n    4,\n]\n");

    let project = with(
        "Field",
        &tagged(),
        &[("c/a.ron", r#"[(type: "Orc", id: "grok")]"#)],
    );
    let error = after(&project, "id;value\ngrok;(type: \"Orc\", id: \"other\")").unwrap_err();
    assert!(error.ends_with("an import renames no record"), "{error}");
}

#[test]
fn cells_of_each_form_are_written_as_their_type_is() {
    let project = with("Field", &forms(), &[("c/a.ron", FORMS)]);
    let sheet =
        "id;hp;glyph;at;cost;drops;element\n1,0;6;k;3, 2.5;\"\"\"free\"\"\";{(1, 2): 4};Ice";
    assert_eq!(
        after(&project, sheet).unwrap(),
        r#"[(id: 1, hp: Hp(6), glyph: 'k', at: (3.0, 2.5), cost: "free", drops: {(1, 2): 4}, next: 1, element: Ice, marker: ())]"#
    );
    assert_eq!(
        after(&project, "id,hp\nx,1").unwrap_err(),
        "cell A2: `x` is not a number"
    );
    assert!(
        after(&project, "id,next\n1,9")
            .unwrap_err()
            .starts_with("cell B2 (1.next)")
    );
}

#[test]
fn ids_of_several_columns_are_merged_and_guarded() {
    let file = r#"[(hp: 1, code: "007", level: 2), (hp: 1, code: "a", level: 2)]"#;
    let project = with(
        r#"Fields(["level", "code"])"#,
        &by_level(),
        &[("c/a.ron", file)],
    );
    let moved_on = edited(&project, |edit| edit.set(&at("c/2+a.hp"), &9.into())).unwrap();
    let sheet = csv(&project);
    assert_eq!(
        after(&moved_on, &sheet.replace("007,2,1", "007,2.0,5")).unwrap(),
        r#"[(hp: 5, code: "007", level: 2), (hp: 9, code: "a", level: 2)]"#
    );
    for (sheet, error) in [
        (
            &*sheet.replace("a,2,1", "a,2,5"),
            "cell C3 (2+a.hp): it was changed to `5` here",
        ),
        (
            "code,level\n7,2",
            "cell B2: a spreadsheet seems to have turned `007` into the number `7`",
        ),
        ("code,level\n,2", "cell A2: the row has no id"),
        (
            "code,hp\na,2",
            "its header, row 1, lacks the id: it must name the columns, `level` and `code`",
        ),
    ] {
        let found = after(&moved_on, sheet).unwrap_err();
        assert!(found.starts_with(error), "{found}");
    }
}

#[test]
fn a_default_that_only_the_game_knows_is_neither_guessed_nor_taken_for_empty() {
    let number = json!({"type": "integer", "default": 0});
    let schema = json!({"properties": {
        "sound": {"type": ["string", "null"], "x-unknown-default": true},
        "stats": {"properties": {"attack": number, "defense": number}, "x-unknown-default": true},
    }});
    let project = with(
        "MapKey",
        &schema,
        &[("c/a.ron", r#"{"a": (), "b": (sound: Some("x"))}"#)],
    );
    let header = "id,sound,stats.attack,stats.defense";
    assert_eq!(
        after(&project, &format!("{header}\na,,,\nb,,1,2\nnew,,,")).unwrap(),
        r#"{"a": (), "b": (sound: None, stats: (attack: 1, defense: 2)), "new": ()}"#
    );
    for sheet in [&format!("{header}\na,,12,"), "id,stats.attack\na,12"] {
        let error = after(&project, sheet).unwrap_err();
        assert!(error.contains("only the game knows its default"), "{error}");
    }
}

#[test]
fn one_number_of_a_free_form_value_changes_alone() {
    let file = "(id: \"wand\", effect: Burst((\n    // tuned\n    power: 3,\n    kind: Fire,\n)), look: (size: Some((4, 5)), glow: Some(0.5)))";
    let project = with(
        "Field",
        &json!({"properties": {"effect": {}, "look": {}}}),
        &[("c/a.ron", file)],
    );
    let sheet = csv(&project)
        .replace(": 3,", ": 9,")
        .replace("4, 5)", "4, 6)");
    assert_eq!(
        after(&project, &sheet).unwrap(),
        file.replace('3', "9").replace("4, 5", "4, 6")
    );
}

#[test]
fn a_translation_sheet_fills_the_only_text() {
    let text = json!({"additionalProperties": {"type": "string"}, "x-kind": "text"});
    let project = with(
        "Field",
        &json!({"properties": {"text": text, "on": {"type": "boolean"}}}),
        &[("c/a.ron", "[]")],
    );
    for header in ["keys,en,de", "id,EN,de"] {
        let project = imported(
            &project,
            "c",
            "a.csv",
            format!("{header}\nGREET,Hello,Hallo"),
        )
        .unwrap();
        assert_eq!(
            get(&project, "c/GREET.text"),
            json!({"en": "Hello", "de": "Hallo"})
        );
    }
    let error = after(&project, "keys,en,pt_BR\nGREET,Hello,Olá").unwrap_err();
    assert!(
        error.starts_with("cell C1: `pt_BR` is not one of the project's languages"),
        "{error}"
    );
}

/// The rows of a whole export, and the definitions of its schema.
fn exported_for_engines(project: &Project) -> (Json, Json) {
    let folder = tempfile::tempdir().unwrap();
    ExportFolder::new(folder.path(), project, false)
        .unwrap()
        .export(project)
        .unwrap();
    let read = |name| -> Json {
        serde_json::from_slice(&std::fs::read(folder.path().join(name)).unwrap()).unwrap()
    };
    (read("c.json"), read("c.schema.json")["$defs"].take())
}

#[test]
fn a_whole_export_has_rows_and_a_schema_for_them() {
    let schema = json!({"items": {"type": "string", "x-ref": "c"}});
    let (rows, types) = exported_for_engines(&with(
        "MapKey",
        &schema,
        &[("c/a.ron", r#"{"a.b": ["a.b"]}"#)],
    ));
    assert_eq!(rows, json!([{"id": "a.b", "value": ["a.b"]}]));
    assert_eq!(
        types["CRecord"]["properties"],
        json!({"id": {"type": "string"}, "value": {"type": "array", "items": {"type": "string", "x-ref": "c"}}})
    );
    assert_eq!(types["CRecord"]["required"], json!(["id", "value"]));

    let (_, types) = exported_for_engines(&with("Field", &forms(), &[("c/a.ron", FORMS)]));
    let fields = &types["CRecord"]["properties"];
    assert_eq!(
        (&fields["id"]["type"], types.get("Id")),
        (&json!("integer"), None)
    );
    assert_eq!(fields["next"]["x-ref"], "c");
    assert_eq!(fields["glyph"]["maxLength"], 1);
    assert_eq!(fields["drops"].get("propertyNames"), None);
    assert_eq!(
        types["CRecordElement"]["anyOf"][1],
        json!({"type": "string"})
    );
}
