use playbench_authoring::design::{FieldKind, Presence, SchemaChange, SharedType, plan_migration};
use playbench_core::Project;
use serde_json::json;

use crate::fixture::{at, edited, get, report, text};
use crate::rpg::*;

const LOOT: &str = "schemas/shared/Loot.schema.json";

#[track_caller]
fn migrated(project: &Project, collection: &str, change: SchemaChange) -> Project {
    let plan = plan_migration(project, collection, &change, "Test").unwrap();
    assert_eq!(report(plan.transaction.project()), "");
    plan.transaction.project().clone()
}

/// Enemies have `loot` and items have `scrap`, each a list of `Loot`.
fn sharing() -> Project {
    let project = rpg(r#"computed: {"enemies": {"odds": "sum(loot.chance)"}},"#);
    let project = edited(&project, |edit| {
        edit.share_type("enemies", "/properties/loot/items", "Loot")
    })
    .unwrap();
    assert_eq!(text(&project, "enemies.ron"), ENEMIES);
    let [loot] = <[_; 1]>::try_from(SharedType::all(&project)).unwrap();
    let project = migrated(
        &project,
        "items",
        SchemaChange::AddField {
            owner: String::new(),
            name: "scrap".into(),
            kind: FieldKind::List(FieldKind::Shared(loot).into()),
            presence: Presence::Default(json!([])),
        },
    );
    edited(&project, |edit| {
        edit.set(
            &at("items/blade.scrap"),
            &json!([{"item": "dagger", "chance": 0.5}]),
        )?;
        edit.set_computed_field("items", None, "odds", "sum(scrap, chance)")
    })
    .unwrap()
}

/// The pointer to a field of `Loot`, as the schema of items has it.
fn loot_field(project: &Project, name: &str) -> String {
    let schema = &project.collection("items").unwrap().schema;
    let mut pointers = schema
        .all_shapes()
        .filter_map(|(_, shape)| shape.pointer.clone());
    pointers
        .find(|own| own.ends_with(&format!("json/properties/{name}")))
        .unwrap()
}

#[test]
fn a_change_to_a_shared_type_migrates_every_collection_and_formula() {
    let project = sharing();
    assert_eq!(
        SharedType::all(&project)[0].users(&project),
        ["items", "enemies"]
    );
    let field = loot_field(&project, "chance");
    let after = migrated(
        &project,
        "items",
        SchemaChange::RenameField {
            field,
            name: "weight".into(),
        },
    );
    for file in ["items.ron", "enemies.ron", "playbench.ron", LOOT] {
        assert!(text(&project, file).contains("chance"), "{file}");
        assert_eq!(
            text(&after, file),
            text(&project, file).replace("chance", "weight")
        );
    }
    let owner = loot_field(&project, "item").replace("/properties/item", "");
    let after = migrated(
        &project,
        "items",
        SchemaChange::AddField {
            owner,
            name: "count".into(),
            kind: FieldKind::Whole,
            presence: Presence::Required,
        },
    );
    assert_eq!(
        [
            get(&after, "items/blade.scrap[0].count"),
            get(&after, "enemies/orc.loot[1].count")
        ],
        [0, 0]
    );
}

#[test]
fn references_in_a_shared_type_follow_a_rename() {
    let after = edited(&sharing(), |edit| {
        edit.rename(&at("items/dagger"), "knife")?;
        edit.rename_collection("items", "gear")
    })
    .unwrap();
    assert_eq!(report(&after), "");
    assert_eq!(get(&after, "enemies/orc.loot[0].item"), "knife");
    assert!(text(&after, LOOT).contains("\"gear\""));
}

#[test]
fn a_fault_is_in_the_file_that_has_it_and_nothing_outside_is_read() {
    let with = |reference: &str, types: &str| {
        let schema = json!({"properties": {"id": {"type": "string"}, "hp": {"$ref": reference}}, "additionalProperties": true});
        report(&rpg_with(
            "",
            &[
                ("schemas/enemies.schema.json", &schema.to_string()),
                ("types.json", types),
            ],
        ))
    };
    let bounded = r#"{"$defs": {"Hp": {"type": "integer", "maximum": 10}}}"#;
    for (reference, types, words) in [
        (
            "../types.json#/$defs/Hp",
            bounded,
            "error[out-of-range] enemies.ron:6",
        ),
        (
            "../types.json",
            "{\n\"type\": 5}",
            "error[invalid-schema] types.json:2",
        ),
        (
            "../types.json",
            r#"{"x-playbench-files": []}"#,
            "keeps the keyword",
        ),
        ("../types.json", "{\n\n", "types.json:3"),
        (
            "types.json",
            bounded,
            "the project has no JSON file `schemas/types.json`",
        ),
        ("../../types.json", bounded, "outside the project"),
        (
            "https://example.com/types.json",
            bounded,
            "nothing is fetched",
        ),
        (
            "../types.json",
            r#"{"$ref": "schemas/enemies.schema.json#/properties/hp"}"#,
            "error[invalid-schema]",
        ),
    ] {
        let report = with(reference, types);
        assert!(report.contains(words), "{reference}: {report}");
    }
}
