//! Cells of values that the schema does not say all about.

use std::path::Path;

use playbench_authoring::sheets::{
    CellChange, CellValue, DecimalMark, ImportOptions, Row, Table, plan_import,
};
use playbench_core::Project;
use serde_json::json;

use crate::fixture::*;
use crate::sheet_kinds::{after, csv, lines, with};
use crate::sheets::{exported, imported};

const PLAIN: &str = r#"{"a": (extra: None, tags: [], kind: Ranged, maybe: None)}"#;

/// Each column, the text of a cell in it, and how that is written.
const CELLS: [(&str, &str, &str); 19] = [
    ("tags", "[Fire, Ice(2)]", "[Fire, Ice(2)]"),
    ("tags", "[(x: 1, y: 2)]", "[(x: 1, y: 2)]"),
    ("extra", "Some(5)", "Some(5)"),
    ("extra", "Some(true)", "Some(true)"),
    ("extra", "Fire", "Fire"),
    ("extra", r#""Fire""#, r#""Fire""#),
    ("extra", r#"b"ab""#, r#"b"ab""#),
    ("extra", "1.0", "1.0"),
    ("extra", "-2", "-2"),
    ("extra", "()", "()"),
    ("extra", "{1: 'a'}", "{1: 'a'}"),
    (
        "kind",
        "Magic(cost: 3, school: Fire)",
        "Magic(cost: 3, school: Fire)",
    ),
    ("kind", "Pair(1, 2)", "Pair(1, 2)"),
    ("kind", "Thrown", "Thrown"),
    ("maybe", "Fire", "Some(Fire)"),
    ("maybe", "(1, 2)", "Some((1, 2))"),
    ("maybe", "()", "Some(())"),
    ("maybe", "Some(None)", "Some(None)"),
    ("maybe", "Some(Some(5))", "Some(Some(5))"),
];

fn weapons(file: &str) -> Project {
    let schema = json!({"properties": {
        "extra": {},
        "tags": {"type": "array", "items": {}},
        "kind": {"enum": ["Ranged"], "x-open": true},
        "maybe": {"anyOf": [{}, {"type": "null"}]},
    }, "required": ["extra", "tags", "kind"]});
    with("MapKey", &schema, &[("c/a.ron", file)])
}

fn source(project: &Project, address: &str) -> String {
    let address = at(address);
    let record = project.record(&address).unwrap();
    record.source(address.steps()).unwrap().to_owned()
}

#[test]
fn a_cell_is_written_as_typed_and_goes_out_and_comes_back() {
    for (column, cell, written) in CELLS {
        let quoted = cell.replace('"', "\"\"");
        let sheet = format!("id,{column}\na,\"{quoted}\"");
        let project = imported(&weapons(PLAIN), "c", "a.csv", sheet).unwrap();
        assert_eq!(source(&project, &format!("c/a.{column}")), written);
        assert!(lines(&project, "c")[1].contains(&quoted), "{cell}");

        let copied = csv(&project).replace("\na,", "\nb,");
        let copied = imported(&project, "c", "a.csv", copied).unwrap();
        assert_eq!(source(&copied, &format!("c/b.{column}")), written);
        for format in ["csv", "xlsx", "json"] {
            let (name, bytes) = (format!("a.{format}"), exported(&project, "c", format));
            let same = imported(&project, "c", &name, &bytes).unwrap();
            assert_eq!(text(&same, "c/a.ron"), text(&project, "c/a.ron"));
            if format != "json" {
                let refilled = imported(&weapons("{}"), "c", &name, &bytes).unwrap();
                assert_eq!(source(&refilled, &format!("c/a.{column}")), written);
            }
        }
    }
}

#[test]
fn a_table_writes_a_cell_as_typed_and_can_take_it_back() {
    let project = weapons(PLAIN);
    let (table, record) = (
        Table::of(&project, "c").unwrap(),
        project.record(&at("c/a")).unwrap(),
    );
    let loose = [
        ("tags", "Fire,Ice( 2 )", "[Fire, Ice(2)]"),
        ("extra", "TRUE", "true"),
        ("extra", "two words", r#""two words""#),
        ("maybe", "Some(Fire)", "Some(Fire)"),
    ];
    for (name, cell, written) in CELLS.into_iter().chain(loose) {
        let column = table.columns.iter().find(|own| own.name == name).unwrap();
        let (old, address) = (Row::from(record).cell(column), column.address(&at("c/a")));
        let Ok(CellChange::Changed(new)) = table.read(column, &old, cell, DecimalMark::Usual('.'))
        else {
            panic!("`{cell}` changes nothing");
        };
        let typed = edited(&project, |edit| {
            edit.set_cells(vec![(address.clone(), new)])
        })
        .unwrap();
        assert_eq!(source(&typed, &address.to_string()), written);
        let old = CellValue::written(record, address.steps());
        let undone = edited(&typed, |edit| edit.set_cells(vec![(address, old)])).unwrap();
        assert_eq!(text(&undone, "c/a.ron"), PLAIN, "{cell}");
    }
}

#[test]
fn a_change_of_form_alone_is_listed_and_merged() {
    let project = weapons(&PLAIN.replace("extra: None", "extra: Some(5)"));
    let sheet = csv(&project).replace("Some(5)", "5");
    let (contents, options) = (sheet.clone().into(), ImportOptions::default());
    let plan = plan_import(&project, "c", Path::new("a.csv"), &contents, &options).unwrap();
    assert_eq!(source(plan.transaction.project(), "c/a.extra"), "5");
    assert_eq!(
        Vec::from_iter(plan.changes.iter().map(ToString::to_string)),
        ["a.extra Some(5) → 5"]
    );
    let moved_on = weapons(&PLAIN.replace("extra: None", "extra: Some(Some(5))"));
    assert_eq!(
        after(&moved_on, &sheet).unwrap_err(),
        "cell B2 (a.extra): it was changed to `5` here, and to `Some(Some(5))` in the project"
    );
    assert!(after(&project, "id,extra\na,Magic(cost: 3").is_err());
}

#[test]
fn arithmetic_keeps_the_form_of_a_number() {
    for (old, new) in [
        ("5", "6"),
        ("Some(5)", "Some(6)"),
        ("Some(1.5)", "Some(6.0)"),
    ] {
        let project = weapons(&PLAIN.replace("extra: None", &format!("extra: {old}")));
        let value =
            CellValue::written(project.record(&at("c/a")).unwrap(), at("c/a.extra").steps());
        assert_eq!(value.unwrap().with_number("6".to_owned()), new);
    }
}

const RICH: &str = r#"{"a": (extra: None, tags: [Fire, Ice(2)], kind: Magic(cost: 3, school: Fire), maybe: Some((x: 1.5)))}"#;

#[test]
fn a_sheet_that_has_them_as_json_changes_only_what_is_edited() {
    let project = weapons(RICH);
    let sheet = r##"id,extra,tags,kind,maybe,#base
a,,"[""Fire"", {""Ice"": 2}]","Magic({""cost"": 3, ""school"": ""Fire""})","{""x"": 1.5}",v1:H06WHrYyECgwdzBtlEslKPezRHs9iBtrcw78aeKK"##;
    let (contents, options) = (sheet.to_owned().into(), ImportOptions::default());
    let plan = plan_import(&project, "c", Path::new("a.csv"), &contents, &options).unwrap();
    assert_eq!((plan.changes, plan.notes), (Vec::new(), Vec::new()));
    assert_eq!(
        after(&project, &sheet.replace("#base", "#other")).unwrap(),
        RICH
    );
    assert_eq!(
        after(&project, &sheet.replace(": 3,", ": 4,")).unwrap(),
        RICH.replace('3', "4")
    );
}

#[test]
fn json_changes_only_what_differs() {
    let project = weapons(RICH);
    let json = String::from_utf8(exported(&project, "c", "json")).unwrap();
    let change = |text: &str| {
        text.replace('3', "4")
            .replace('2', "7")
            .replace("1.5", "2.5")
    };
    let project = imported(&project, "c", "a.json", change(&json)).unwrap();
    assert_eq!(text(&project, "c/a.ron"), change(RICH));
}
