//! An exported sheet that comes back to a project that has moved on.

use playbench_authoring::sheets::{ImportOptions, Prefer, plan_import};
use playbench_core::Project;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::fixture::*;
use crate::sheets::{exported, imported, imported_with};

const SCHEMA: &str = r#"{"properties": {
    "price": {"type": "integer"}, "weight": {"type": "number", "default": 1.0},
    "was": {"type": "array", "items": {"type": "string"}, "default": []}
}}"#;

fn shop(items: &str) -> Project {
    project(&[
        ("item.schema.json", SCHEMA.as_bytes()),
        ("items/all.ron", format!("[{items}]").as_bytes()),
    ])
}

/// The export of a shop of `a` for 10 and `b` for 20.
fn sheet() -> String {
    String::from_utf8(exported(
        &shop(r#"(id: "a", price: 10), (id: "b", price: 20)"#),
        "items",
        "csv",
    ))
    .unwrap()
}

fn prices(project: &Project) -> Json {
    let records = project.records("items");
    Json::Object(
        records
            .map(|record| (record.id().to_owned(), record.json()["price"].clone()))
            .collect(),
    )
}

fn merged(items: &str, sheet: &str) -> Result<Json, String> {
    imported(&shop(items), "items", "a.csv", sheet).map(|after| prices(&after))
}

#[test]
fn only_what_was_edited_in_the_sheet_is_applied() {
    let edited = sheet().replace("a,10,", "a,11,");
    for (items, wanted) in [
        (
            r#"(id: "a", price: 10), (id: "b", price: 25)"#,
            json!({"a": 11, "b": 25}),
        ),
        (r#"(id: "a", price: 10)"#, json!({"a": 11})),
        (
            r#"(id: "a", price: 11), (id: "c", price: 5)"#,
            json!({"a": 11, "c": 5}),
        ),
        (r#"(id: "z", price: 10, was: ["a"])"#, json!({"z": 11})),
    ] {
        assert_eq!(merged(items, &edited), Ok(wanted), "{items}");
    }
    let before = shop(r#"(id: "a", price: 10, weight: 2.5)"#);
    let import = plan_import(
        &before,
        "items",
        "a.csv".as_ref(),
        &edited.replace(",1.0,", ",1,").into(),
        &ImportOptions::default(),
    )
    .unwrap();
    assert_eq!(get(import.transaction.project(), "items/a.weight"), 2.5);
    assert_eq!(
        import.notes,
        [
            "the project has changed 1 value since the export, which the import leaves so: `a.weight`",
            "the project has deleted 1 record since the export, which the import leaves so: `b`",
            "a row whose cell under `#base` is empty is imported as a new record"
        ]
    );
}

#[test]
fn where_both_have_changed_a_value_both_are_named_and_either_can_be_chosen() {
    let edited = sheet().replace("a,10,", "a,11,").replace("b,20,", "b,21,") + "c,31\n";
    let before = shop(r#"(id: "a", price: 12), (id: "c", price: 32)"#);
    insta::assert_snapshot!(imported(&before, "items", "a.csv", &edited).unwrap_err(), @r"
    cell B2 (a.price): it was changed to `11` here, and to `12` in the project
    cell B3 (b.price): it was changed to `21` here, and the record was deleted in the project
    cell B4 (c.price): it was changed to `31` here, and to `32` in the project
    ");
    for (prefer, wanted) in [
        (Prefer::File, json!({"a": 11, "c": 32, "b": 21})),
        (Prefer::Project, json!({"a": 12, "c": 32})),
    ] {
        let options = ImportOptions {
            prefer: Some(prefer),
            choices: [(at("items/c.price"), Prefer::Project)].into(),
            encoding: None,
        };
        assert_eq!(
            prices(&imported_with(&before, "items", "a.csv", &edited, &options).unwrap()),
            wanted
        );
    }
}

#[test]
fn a_row_whose_id_was_changed_or_that_has_no_base_reverts_nothing() {
    let renamed = r#"(id: "z", price: 0, was: ["a"]), (id: "b", price: 20)"#;
    assert_eq!(
        merged(renamed, &sheet().replace("\na,", "\nz,")),
        Ok(json!({"z": 0, "b": 20}))
    );
    let refusal = merged(
        r#"(id: "k", price: 1)"#,
        &(sheet() + "k,1,7\n# a, b, c, d, e\n```"),
    )
    .unwrap_err();
    assert_eq!(
        refusal,
        "cell C4 (k.weight): it was changed to `7` here, and to `1.0` in the project"
    );
    let refusal = merged(r#"(id: "b", price: 20)"#, &sheet().replace("\na,", "\n7,")).unwrap_err();
    assert!(
        refusal.starts_with("cell A2: the row was exported with another id"),
        "{refusal}"
    );
}

#[test]
fn rows_and_columns_may_be_rearranged() {
    let sheet = sheet();
    let rows: Vec<Vec<&str>> = sheet
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    let (base_of_a, base_of_b) = (rows[1][4], rows[2][4]);
    // It was sorted without its last column, and `a` was copied to make `c`.
    let rearranged =
        format!("#base;price;id\n{base_of_a};20;b\n{base_of_b};11;a\n{base_of_a};10;c\n");
    let items = r#"(id: "a", price: 10), (id: "b", price: 25)"#;
    assert_eq!(
        merged(items, &rearranged),
        Ok(json!({"a": 11, "b": 25, "c": 10}))
    );
    let refusal = merged(items, &sheet.replace(base_of_b, &base_of_b[..9])).unwrap_err();
    assert!(
        refusal.starts_with("cell E3: the column `#base`"),
        "{refusal}"
    );
}

#[test]
fn a_column_whose_field_is_gone_is_an_error_only_if_it_was_edited() {
    let schema = SCHEMA.replace("weight", "mass");
    let before = project(&[
        ("item.schema.json", schema.as_bytes()),
        ("items/all.ron", br#"[(id: "a", price: 10)]"#),
    ]);
    let after = imported(
        &before,
        "items",
        "a.csv",
        sheet().replace("a,10,1.0", "a,11,1"),
    );
    assert_eq!(prices(&after.unwrap()), json!({"a": 11}));
    let refusal = imported(
        &before,
        "items",
        "a.csv",
        sheet().replace("a,10,1.0", "a,10,2"),
    )
    .unwrap_err();
    assert!(
        refusal.starts_with("cell C1: `items` has no column `weight`"),
        "{refusal}"
    );
}

#[test]
fn a_grid_that_was_painted_since_stays() {
    let sheet = exported(&project(&[]), "rooms", "csv");
    let painted = project(&[("rooms/hall.csv", b"5,1")]);
    assert_eq!(
        imported(&painted, "rooms", "a.csv", sheet).unwrap().files(),
        painted.files()
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_cell_is_merged_three_ways(cells in prop::collection::vec(prop::array::uniform3(0..3_u8), 1..4)) {
        let items = |side: usize| cells.iter().enumerate().map(|(n, cell)| format!(r#"(id: "r{n}", price: {}),"#, cell[side])).collect::<String>();
        let mut sheet = String::from_utf8(exported(&shop(&items(0)), "items", "csv")).unwrap();
        for (n, [base, file, _]) in cells.iter().enumerate() {
            sheet = sheet.replace(&format!("r{n},{base},"), &format!("r{n},{file},"));
        }
        let wanted: Option<serde_json::Map<_, _>> = cells.iter().enumerate().map(|(n, &[base, file, project]): (usize, &[u8; 3])| {
            let value: u8 = if file == base { project } else if project == base || project == file { file } else { return None };
            Some((format!("r{n}"), json!(value)))
        }).collect();
        prop_assert_eq!(merged(&items(2), &sheet).ok(), wanted.map(Json::Object));
    }
}
