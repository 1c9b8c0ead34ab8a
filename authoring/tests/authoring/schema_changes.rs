use playbench_authoring::design::{
    CollectionKind, FieldKind as Kind, Presence, SchemaChange, plan_migration,
};
use playbench_core::Project;
use playbench_core::schema::Form;
use proptest::prelude::*;
use serde_json::json;

use crate::fixture::*;

const EFFECT: &str = "/$defs/Effect";
const GEAR: &str = r#"[
    (
        id: "sword",
        price /* coins */ : 0x10, // cheap
        art: Some("🗡️"),
        size: (width: 2, height: 1), // wide
        effects: [
            Damage(amount: 3), // first
            Twice(Twice(Gold(5))), // second
            Glow,
        ],
    ),
    (id: "stone", price: 1, rarity: Rare, weight: 2.5, needs: ["sword", "stone"]),
]"#;

fn field(name: &str) -> String {
    format!("/properties/{name}")
}

/// The project after a change to `items`, which must leave no finding, with how many values were lost.
#[track_caller]
fn redesigned(project: &Project, change: SchemaChange) -> (Project, usize) {
    let design = plan_migration(project, "items", &change, "Test").unwrap();
    assert_eq!(report(design.transaction.project()), "", "{change:?}");
    (design.transaction.project().clone(), design.lost_values)
}

/// The lines of the records that each change makes, and its count of lost values.
fn outcomes(changes: impl IntoIterator<Item = SchemaChange>) -> String {
    let outcome = |change| {
        let (after, lost) = redesigned(&with_items(GEAR), change);
        let after = text(&after, "items/all.ron");
        let new: Vec<&str> = after
            .lines()
            .filter(|line| !GEAR.lines().any(|old| old == *line))
            .map(str::trim)
            .collect();
        format!(
            "{lost} lost, {:+} lines: {}\n",
            after.lines().count() as isize - GEAR.lines().count() as isize,
            new.join(" | ")
        )
    };
    changes.into_iter().map(outcome).collect()
}

#[test]
fn renaming_a_field_changes_its_name_in_records_defaults_and_required_and_nothing_else() {
    let before = with_items(GEAR);
    let (after, _) = redesigned(
        &before,
        SchemaChange::RenameField {
            field: field("price"),
            name: "cost".into(),
        },
    );
    let (after, lost) = redesigned(
        &after,
        SchemaChange::RenameField {
            field: "/$defs/Size/properties/width".into(),
            name: "across".into(),
        },
    );
    for file in ["items/all.ron", "item.schema.json"] {
        assert_eq!(
            text(&after, file),
            text(&before, file)
                .replace("price", "cost")
                .replace("width", "across")
        );
    }
    assert_eq!(lost, 0);
}

#[test]
fn renaming_a_variant_follows_it_into_nested_values_and_defaults() {
    let before = with_items(GEAR);
    for (owner, variant) in [
        (EFFECT, "Twice"),
        (EFFECT, "Damage"),
        (EFFECT, "Glow"),
        ("/properties/rarity", "Common"),
        ("/properties/rarity", "Rare"),
    ] {
        let (after, _) = redesigned(
            &before,
            SchemaChange::RenameVariant {
                owner: owner.into(),
                variant: variant.into(),
                name: "Other".into(),
            },
        );
        for file in ["items/all.ron", "item.schema.json"] {
            assert_eq!(
                text(&after, file),
                text(&before, file).replace(variant, "Other")
            );
        }
    }
}

#[test]
fn adding_and_removing_fields_and_variants_migrates_every_record() {
    let add = |owner: &str, kind, presence| SchemaChange::AddField {
        owner: owner.into(),
        name: "more".into(),
        kind,
        presence,
    };
    let remove =
        |owner: &str, variant: &str, replacement: Option<&str>| SchemaChange::RemoveVariant {
            owner: owner.into(),
            variant: variant.into(),
            replacement: replacement.map(Into::into),
        };
    insta::assert_snapshot!(outcomes([
        add("", Kind::Reference("rooms".into()), Presence::Required),
        add("/$defs/Size", Kind::Choice(vec!["Flat".into()]), Presence::Required),
        add("/$defs/Effect/oneOf/2/properties/Damage", Kind::Group, Presence::Required),
        add("", Kind::Whole, Presence::Default(json!(3))),
        SchemaChange::RemoveField { field: field("price") },
        SchemaChange::RemoveField { field: "/$defs/Size/properties/height".into() },
        SchemaChange::AddVariant { owner: field("rarity"), name: "Epic".into(), payload: Some(Kind::Whole) },
        remove(EFFECT, "Damage", None),
        remove(EFFECT, "Gold", None),
        remove(EFFECT, "Glow", Some("Damage")),
        remove("/properties/rarity", "Rare", None),
        remove("/properties/rarity", "Common", None),
    ]), @r#"
    0 lost, +1 lines: more: "hall", | (id: "stone", price: 1, rarity: Rare, weight: 2.5, needs: ["sword", "stone"], more: "hall"),
    0 lost, +0 lines: size: (width: 2, height: 1, more: Flat), // wide
    0 lost, +0 lines: Damage(amount: 3, more: ()), // first
    0 lost, +0 lines: 
    2 lost, -1 lines: (id: "stone", rarity: Rare, weight: 2.5, needs: ["sword", "stone"]),
    1 lost, +0 lines: size: (width: 2), // wide
    0 lost, +0 lines: 
    1 lost, -1 lines: 
    1 lost, +0 lines: Twice(Twice(Glow)), // second
    1 lost, +0 lines: Damage(amount: 0),
    1 lost, +0 lines: (id: "stone", price: 1, rarity: Common, weight: 2.5, needs: ["sword", "stone"]),
    1 lost, +0 lines:
    "#);
}

#[test]
fn a_change_of_kind_or_presence_keeps_what_it_can_and_counts_the_rest() {
    let retype = |shape: &str, kind| SchemaChange::Retype {
        shape: shape.into(),
        kind,
    };
    let presence = |name: &str, presence| SchemaChange::SetPresence {
        field: field(name),
        presence,
    };
    insta::assert_snapshot!(outcomes([
        retype("/properties/price", Kind::Number),
        retype("/properties/price", Kind::Translated),
        retype("/properties/price", Kind::Color),
        retype("/properties/weight", Kind::Whole),
        retype("/properties/rarity", Kind::Text),
        retype("/properties/size", Kind::List(Kind::Group.into())),
        retype("/properties/art", Kind::List(Kind::Art.into())),
        retype("/properties/needs", Kind::Reference("items".into())),
        retype("/$defs/Effect/oneOf/2/properties/Damage", Kind::Whole),
        retype("/$defs/Effect/oneOf/2/properties/Damage", Kind::List(Kind::Group.into())),
        retype("/$defs/Effect/oneOf/1/properties/Gold", Kind::Group),
        presence("price", Presence::Optional),
        presence("size", Presence::Optional),
        presence("rarity", Presence::Required),
        presence("art", Presence::Required),
        presence("art", Presence::Default(json!("📦"))),
    ]), @r##"
    0 lost, +0 lines: price /* coins */ : 16.0, // cheap
    0 lost, +0 lines: price /* coins */ : {"en": "16"}, // cheap | (id: "stone", price: {"en": "1"}, rarity: Rare, weight: 2.5, needs: ["sword", "stone"]),
    2 lost, +0 lines: price /* coins */ : "#808080", // cheap | (id: "stone", price: "#808080", rarity: Rare, weight: 2.5, needs: ["sword", "stone"]),
    1 lost, +0 lines: (id: "stone", price: 1, rarity: Rare, weight: 3, needs: ["sword", "stone"]),
    0 lost, +0 lines: (id: "stone", price: 1, rarity: "Rare", weight: 2.5, needs: ["sword", "stone"]),
    0 lost, +0 lines: size: [(width: 2, height: 1)], // wide
    0 lost, +0 lines: art: Some(["🗡️"]),
    1 lost, +0 lines: (id: "stone", price: 1, rarity: Rare, weight: 2.5, needs: "sword"),
    1 lost, +0 lines: Damage(3), // first
    0 lost, +0 lines: Damage([(amount: 3)]), // first
    1 lost, +0 lines: Twice(Twice(Gold())), // second
    0 lost, +0 lines: price /* coins */ : Some(0x10), // cheap | (id: "stone", price: Some(1), rarity: Rare, weight: 2.5, needs: ["sword", "stone"]),
    0 lost, +0 lines: size: Some((width: 2, height: 1)), // wide | (id: "stone", price: 1, rarity: Rare, weight: 2.5, size: Some((width: 1, height: 1)), needs: ["sword", "stone"]),
    0 lost, +1 lines: rarity: Common,
    0 lost, +0 lines: art: "🗡️", | (id: "stone", art: "❓", price: 1, rarity: Rare, weight: 2.5, needs: ["sword", "stone"]),
    0 lost, +0 lines: art: "🗡️",
    "##);
}

#[test]
fn a_change_that_cannot_be_made_says_why() {
    let rename = |old: &str, name: &str| SchemaChange::RenameField {
        field: field(old),
        name: name.into(),
    };
    for (items, change, reason) in [
        (
            "[(id: \"a\"",
            rename("price", "cost"),
            "must be mended first: items/all.ron",
        ),
        (GEAR, rename("price", "weight"), "is taken"),
        (GEAR, rename("price", "two words"), "cannot be a name"),
        (GEAR, rename("id", "key"), "needs its `id`"),
        (GEAR, rename("gone", "here"), "no longer there"),
        (
            GEAR,
            SchemaChange::SetKeywords {
                shape: field("weight"),
                keywords: vec![("minimum", Some(json!(5)))],
            },
            "this default is not valid",
        ),
    ] {
        let refusal = plan_migration(&with_items(items), "items", &change, "")
            .unwrap_err()
            .to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn collections_and_tiles_are_made_and_unmade_in_the_manifest() {
    let empty = Project::from_files(
        "".as_ref(),
        Vec::new(),
        [(
            path("playbench.ron"),
            "// Mine\n(\n    format: 1,\n    collections: {},\n)\n".into(),
        )]
        .into_iter()
        .collect(),
    );
    let made = edited(&empty, |edit| {
        edit.create_collection("keys", CollectionKind::Fields)?;
        edit.create_collection("levels", CollectionKind::Grid)?;
        edit.add_tile("levels", "tiles")?;
        edit.set_tile("levels", "tiles", 2, "name", json!("lava"))?;
        edit.create(&at("levels/one"))?;
        edit.set(&at("levels/one.tiles"), &json!([[1, 2], [2, 1]]))?;
        edit.add_language("ko")
    })
    .unwrap();
    let kind = Kind::Reference("keys".into());
    let made = plan_migration(
        &made,
        "levels",
        &SchemaChange::AddField {
            owner: String::new(),
            name: "key".into(),
            kind,
            presence: Presence::Optional,
        },
        "",
    )
    .unwrap();
    let made = edited(made.transaction.project(), |edit| {
        edit.rename_collection("keys", "tools").and_then(|()| {
            edit.remove_tile("levels", "tiles", 1)
                .map(|cells| assert_eq!(cells, 2))
        })
    })
    .unwrap();
    insta::assert_snapshot!(["playbench.ron", "schemas/levels.schema.json", "levels/one.csv"].map(|name| text(&made, name)).concat(), @r#"
    // Mine
    (
        format: 1,
        languages: ["en", "ko"],
        collections: {
            "tools": (files: "keys/*.ron", schema: "schemas/keys.schema.json"),
            "levels": (
                schema: "schemas/levels.schema.json",
                grid: (
                    files: "levels/*.csv",
                    field: "tiles",
                    palette: [(code: 0, name: "empty"), (code: 2, name: "lava")],
                ),
            ),
        },
    )
    {
      "$schema": "https://json-schema.org/draft/2020-12/schema",
      "type": "object",
      "additionalProperties": false,
      "required": ["id"],
      "properties": {
        "id": {"type": "string"},
        "key": {"type": ["string", "null"], "x-ref": "tools"},
        "draft": {
          "description": "Marks unfinished work, which exports leave out.",
          "type": "boolean",
          "default": false
        },
        "was": {
          "description": "Former ids, so that saves can follow a rename.",
          "type": "array",
          "items": {"type": "string"},
          "default": []
        }
      }
    }
    0,2
    2,0
    "#);

    assert!(
        edited(&made, |edit| edit.delete_collection("tools"))
            .unwrap_err()
            .contains("`levels` has a field that refers to it")
    );
    assert!(
        edited(&made, |edit| edit
            .create_collection("Levels", CollectionKind::Fields))
        .unwrap_err()
        .contains("already has")
    );
    let unmade = edited(&made, |edit| {
        edit.delete_collection("levels")
            .and_then(|()| edit.delete_collection("tools"))
    })
    .unwrap();
    assert_eq!(unmade.files().paths().count(), 1);
}

/// The `choice`th change that the designer could offer on the project's items.
fn some_change(
    project: &Project,
    [choice, verb, kind]: [usize; 3],
    name: String,
) -> Option<SchemaChange> {
    let schema = &project.collection("items").unwrap().schema;
    let mut shapes = vec![schema.root()];
    for next in 0..40 {
        shapes.extend(
            match &schema[schema.required(*shapes.get(next).unwrap_or(&schema.root()))].form {
                Form::Struct { fields, .. } => fields.iter().map(|field| field.shape).collect(),
                Form::Enum(variants) => variants
                    .iter()
                    .filter_map(|variant| variant.payload)
                    .collect(),
                Form::List { item, .. } | Form::Map { value: item, .. } => vec![*item],
                _ => Vec::new(),
            },
        );
    }
    let shape = shapes[choice % shapes.len()];
    let (pointer, definition) = (
        schema[shape].pointer.clone()?,
        schema[shape].definition.clone()?,
    );
    let own = Kind::List(Kind::of(schema, shape)?.into());
    let kinds = [
        Kind::Text,
        Kind::Whole,
        Kind::Number,
        Kind::YesNo,
        Kind::Color,
        Kind::Group,
        Kind::Choice(vec!["Rare".into(), "B".into()]),
        Kind::Map(None, Kind::Whole.into()),
        own,
    ];
    let (kind, presence) = (
        kinds[kind % kinds.len()].clone(),
        if kind % 2 == 0 {
            Presence::Required
        } else {
            Presence::Optional
        },
    );
    let variant = || {
        schema
            .variants_defined_at(&definition)
            .get(choice % 3)
            .map(|variant| variant.name.clone())
    };
    Some(match verb % 8 {
        0 => SchemaChange::AddField {
            owner: definition,
            name,
            kind,
            presence,
        },
        1 => SchemaChange::RenameField {
            field: pointer,
            name,
        },
        2 => SchemaChange::RemoveField { field: pointer },
        3 => SchemaChange::SetPresence {
            field: pointer,
            presence,
        },
        4 => SchemaChange::Retype {
            shape: pointer,
            kind,
        },
        5 => SchemaChange::AddVariant {
            payload: variant().map(|_| kind),
            owner: definition,
            name,
        },
        6 => SchemaChange::RenameVariant {
            variant: variant()?,
            owner: definition,
            name,
        },
        _ => SchemaChange::RemoveVariant {
            variant: variant()?,
            owner: definition,
            replacement: None,
        },
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_run_of_changes_leaves_the_records_valid(choices in prop::collection::vec(any::<[usize; 3]>(), 24)) {
        let (mut project, mut made) = (with_items(GEAR), 0);
        for (number, choice) in choices.into_iter().enumerate() {
            let Some(change) = some_change(&project, choice, format!("n{number}")) else { continue };
            let Ok(design) = plan_migration(&project, "items", &change, "") else { continue };
            let after = design.transaction.project();
            prop_assert_eq!(report(after), "", "{:?} on {}", change, text(&project, "items/all.ron"));
            (project, made) = (after.clone(), made + 1);
        }
        prop_assert!(made > 0);
    }
}
