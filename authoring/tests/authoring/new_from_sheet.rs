//! Collections that are made from a sheet.

use std::path::Path;

use playbench_authoring::sheets::{ImportPlan, plan_new_collection};
use playbench_core::Project;
use serde_json::{Value as Json, json};

use crate::fixture::*;
use crate::sheet_kinds::lines;
use crate::sheets::{exported, imported};

fn plan(name: &str, bytes: impl AsRef<[u8]>, ids: &[&str]) -> Result<ImportPlan, String> {
    let (contents, ids) = (
        bytes.as_ref().to_vec().into(),
        Vec::from_iter(ids.iter().map(|id| id.to_string())),
    );
    plan_new_collection(&project(&[]), "c", Path::new(name), &contents, &ids, None)
        .map_err(|error| error.to_string())
}

fn made(sheet: &str, ids: &[&str]) -> Project {
    plan("a.csv", sheet, ids)
        .unwrap()
        .transaction
        .project()
        .clone()
}

fn rows(project: &Project) -> Json {
    project.records("c").map(|record| record.row()).collect()
}

#[test]
fn a_sheet_gives_a_type_without_bounds_and_its_records() {
    let plan = plan(
        "a.csv",
        "id,Max HP,speed,flies,note,#mine\n1,10,1.5,TRUE,,x\n2,,2,false,big,y\n",
        &[],
    )
    .unwrap();
    let project = plan.transaction.project();
    assert_eq!(
        (plan.records, plan.changes.len(), report(project)),
        (2, 2, report(&self::project(&[])))
    );
    insta::assert_snapshot!(plan.notes.join("\n"), @r"
    the fields are `id` (whole number), `Max_HP` (optional whole number), `speed` (number), `flies` (yes/no), `note` (optional text)
    the id is `id`
    `Max HP` cannot be the name of a field, so that column is `Max_HP`. An import takes either
    a column whose name starts with # is left out: `#mine`
    ");
    let project = imported(project, "c", "a.csv", "id,Max HP\n1,-99999").unwrap();
    assert_eq!(
        rows(&project),
        json!([
            {"id": 1, "Max_HP": -99999, "speed": 1.5, "flies": true, "note": null},
            {"id": 2, "Max_HP": null, "speed": 2.0, "flies": false, "note": "big"},
        ])
    );
    let again = self::plan("a.xlsx", exported(&project, "c", "xlsx"), &[]).unwrap();
    assert_eq!(rows(again.transaction.project()), rows(&project));
}

#[test]
fn what_may_be_a_code_stays_text() {
    for code in [
        "007",
        "1e5",
        "+44",
        "1_000",
        "10.100.200",
        "1,234",
        "18446744073709551616",
        "9007199254740993",
        "0.12345678901234567891",
        "1.0e999",
        "yes",
    ] {
        // A fraction would show what a comma means.
        let other = if code.contains(',') { "0" } else { "0.5" };
        let project = made(&format!("id,a\nx,\"{code}\"\ny,{other}\n"), &[]);
        assert_eq!(get(&project, "c/x.a"), code);
    }
    let project = made("id,a,b\nx,18446744073709551615,1e-5\ny,-1,0\n", &[]);
    assert_eq!(
        rows(&project)[0],
        json!({"id": "x", "a": u64::MAX, "b": 0.00001})
    );
}

#[test]
fn a_sheet_may_be_saved_as_people_do() {
    let expected =
        json!([{"name": "a, b", "hp": 1000, "speed": 1.5}, {"name": "c", "hp": 2, "speed": 2.5}]);
    for sheet in [
        "Mobs, version 2;;\n\nname;hp;speed\na, b;1.000;1,5\n# weak\nname;hp;speed\nc;2;2,5\n",
        "sep=|\r\nname|hp|speed\r\na, b|1000|1.5\r\nc|2|2.5",
        "\u{feff}name, hp, speed\n\"a, b\", 1000, 1.5\nc, 2, 2.5\n,,\n",
    ] {
        assert_eq!(rows(&made(sheet, &[])), expected, "{sheet}");
    }
}

#[test]
fn any_columns_may_be_the_id() {
    let sheet = "kind,level,hp\nC++,1,5\nC++,2,5\nelf,1,5\n";
    assert_eq!(get(&made(sheet, &["Level", "kind"]), "c/2+C++.hp"), 5);
    assert_eq!(
        lines(&made("id,a\na.b,1\nA.B,2\n", &[]), "c"),
        ["id,a", "a.b,1", "A.B,2"]
    );
    let refusals = [
        (sheet, &[][..]),
        ("a,b\n1,x\n1,y", &[]),
        (sheet, &["knid"]),
        (sheet, &["hp"]),
        ("id,a b,a_b,%\n1,2,3,4", &[]),
        ("1,2\n3,4", &[]),
        ("id,a", &[]),
        ("", &[]),
    ];
    let refusals = refusals.map(|(sheet, ids)| plan("a.csv", sheet, ids).unwrap_err());
    insta::assert_snapshot!(refusals.join("\n"), @r"
    it has no column `id`, and the first, `kind`, has blank or repeated cells: name the id with `--id`, for which any of these would do: `kind,level`
    it has no column `id`, and the first, `a`, has blank or repeated cells: name the id with `--id`, for which any of these would do: `b`
    it has no column `knid` for the id: did you mean `kind`?
    cell C3: the id `5` is in cell C2 too
    cell C4: the id `5` is in cell C3 too
    cell C1: `a_b` would be the field `a_b`, as would cell B1: give one of them another name
    cell D1: `%` cannot be the name of a field: give the column a name with a letter in it
    it has no header: row 1 must name the columns
    it has no records under its header, row 1, to infer a type from
    it is empty
    ");
}

#[test]
fn a_translation_sheet_becomes_a_text_and_imports_again() {
    let project = made(
        "keys,en,pt_BR,id,comment\nmenu.start,Start,Iniciar,Mulai,A button\nQUIT,Quit,,,\n",
        &[],
    );
    assert_eq!(
        project.languages()[..],
        [&self::project(&[]).languages()[..], &["pt_BR", "id"]].concat()
    );
    let project = imported(&project, "c", "a.csv", "keys,pt_BR\nQUIT,Sair").unwrap();
    assert_eq!(
        rows(&project),
        json!([
            {"keys": "menu.start", "text": {"en": "Start", "pt_BR": "Iniciar", "id": "Mulai"}, "comment": "A button"},
            {"keys": "QUIT", "text": {"en": "Quit", "pt_BR": "Sair"}, "comment": null},
        ])
    );
    assert_eq!(
        rows(&made("id,name.en,name.fr,to,ms\na,Cat,Chat,b,5", &[])),
        json!([{"id": "a", "name": {"en": "Cat", "fr": "Chat"}, "to": "b", "ms": 5}])
    );
}

#[test]
fn a_header_is_a_language_only_in_a_translation_sheet() {
    for sheet in [
        "id,from,to,is\na,b,c,d",
        "name,hp,mp,xp,to,is,it,lv\na,1,2,3,b,c,d,e",
        "id,to,is,ms\na,b,c,5",
        "id,to\na,b",
    ] {
        let made = made(sheet, &[]);
        assert_eq!(made.languages(), project(&[]).languages(), "{sheet}");
        assert_eq!(lines(&made, "c"), Vec::from_iter(sheet.lines()));
    }
    assert_eq!(
        rows(&made("de,en,Context,keys\nJa,Yes,A button,YES", &[])),
        json!([{"text": {"de": "Ja", "en": "Yes"}, "Context": "A button", "keys": "YES"}])
    );
    for sheet in ["de,en,keys\nJa,Yes,YES", "de,key,id\nJa,YES,Ya"] {
        assert_eq!(get(&made(sheet, &[]), "c/YES.text.de"), "Ja");
    }
}

#[test]
fn two_texts_do_not_become_one_number() {
    for (cells, expected) in [
        ("1.10 1.1", json!(["1.10", "1.1"])),
        ("1.1 1.9 1.10", json!(["1.1", "1.9", "1.10"])),
        ("1,1 1,10", json!(["1,1", "1,10"])),
        ("1.10 2.50 1.10", json!([1.1, 2.5, 1.1])),
        ("1.10 2.50 3.25 1.1", json!([1.1, 2.5, 3.25, 1.1])),
    ] {
        let lines = (0..)
            .zip(cells.split(' '))
            .map(|(id, cell)| format!("{id};{cell}\n"));
        let plan = plan("a.csv", format!("id;a\n{}", String::from_iter(lines)), &[]).unwrap();
        let records = plan.transaction.project().records("c");
        assert_eq!(
            Json::from_iter(records.map(|record| record.row()["a"].take())),
            expected
        );
        let has_note = plan
            .notes
            .iter()
            .any(|note| note.starts_with("`a` is text, to keep `1"));
        assert_eq!(has_note, expected[0].is_string(), "{cells}");
    }
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn each_public_table_goes_back_out_as_it_came() {
    let folder = Path::new(&std::env::var("PLAYBENCH_CORPUS").unwrap()).join("../tables");
    for (name, ids) in [
        ("natures", &[][..]),
        ("stats", &[]),
        ("types", &[]),
        ("type_efficacy", &["damage_type_id", "target_type_id"]),
        ("type_names", &["type_id", "local_language_id"]),
    ] {
        let sheet = std::fs::read_to_string(folder.join(name).with_extension("csv")).unwrap();
        // An export quotes text that starts with a space.
        let exported = lines(&made(&sheet, ids), "c").join("\n").replace('"', "");
        assert_eq!(
            Vec::from_iter(exported.lines()),
            Vec::from_iter(sheet.lines()),
            "{name}"
        );
    }
}
