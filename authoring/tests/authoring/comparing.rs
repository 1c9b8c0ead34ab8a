use playbench_authoring::comparison::differences;
use playbench_authoring::{EditError, Transaction};
use playbench_core::Project;
use serde_json::json;

use crate::fixture::*;

fn listed(old: &Project, new: &Project) -> Vec<String> {
    let all = differences(old, new).into_iter();
    all.map(|own| format!("{} {}: {}", own.owner, own.part, own.words))
        .collect()
}

type Edit = fn(&mut Transaction) -> Result<(), EditError>;

const EDITS: [(Edit, &str); 8] = [
    (
        |edit| edit.set(&at("items/sword.price"), &json!(20)),
        "items/sword price: 16 → 20",
    ),
    (
        |edit| edit.set(&at("items/stone.rarity"), &json!("Rare")),
        "items/stone rarity: Common → Rare",
    ),
    (
        |edit| edit.remove(&at("items/sword.effects[0]")),
        "items/sword effects: loses Damage (amount 3)",
    ),
    (|edit| edit.create(&at("items/axe")), "items/axe : added"),
    (
        |edit| edit.delete(&at("rooms/hall")),
        "rooms/hall : deleted",
    ),
    (
        |edit| edit.rename(&at("notes/old"), "new"),
        "notes/new : renamed from old",
    ),
    (
        |edit| edit.set(&at("rooms/hall.tiles[1][2]"), &json!(0)),
        "rooms/hall : 1 tile painted",
    ),
    (
        |edit| edit.set_computed_field("items", None, "twice", "price * 2"),
        "items computed field twice: added: price * 2",
    ),
];

#[test]
fn each_kind_of_change_is_said_in_words_and_reverted_to_the_byte() {
    let old = edited(&project(&[]), |edit| {
        edit.create_collection("notes", Default::default())?;
        edit.create(&at("notes/old"))
    })
    .unwrap();
    for (edit, words) in EDITS {
        let new = edited(&old, edit).unwrap();
        assert_eq!(listed(&old, &new), [words]);
        let reverted = edited(&new, |edit| edit.revert(&old, &differences(&old, &new)[0])).unwrap();
        for path in old.files().differences(reverted.files()) {
            assert_eq!(reverted.text(&path), old.text(&path), "{words}");
        }
    }
}

#[test]
fn reverting_one_change_keeps_the_others() {
    let old = project(&[]);
    let new = edited(&old, |edit| {
        for (change, _) in &EDITS[..5] {
            change(edit)?;
        }
        Ok(())
    })
    .unwrap();
    for (position, difference) in differences(&old, &new).iter().enumerate() {
        let mut others = listed(&old, &new);
        others.remove(position);
        assert_eq!(
            listed(
                &old,
                &edited(&new, |edit| edit.revert(&old, difference)).unwrap()
            ),
            others
        );
    }
    assert_eq!(
        edited(&new, |edit| edit.revert_all(&old)).unwrap().files(),
        old.files()
    );
}

#[test]
fn a_deleted_record_comes_back_with_the_comments_in_it() {
    let old = project(&[]);
    let new = edited(&old, |edit| edit.delete(&at("items/sword"))).unwrap();
    let reverted = edited(&new, |edit| edit.revert(&old, &differences(&old, &new)[0])).unwrap();
    assert_eq!(get(&reverted, "items/sword"), get(&old, "items/sword"));
    assert!(text(&reverted, "items/all.ron").contains("price: 0x10, // cheap"));
}

#[test]
fn reverting_the_manifests_settings_keeps_its_formulas() {
    let old = project(&[]);
    let new = edited(&old, |edit| {
        edit.add_language("de")?;
        EDITS[7].0(edit)
    })
    .unwrap();
    let reverted = edited(&new, |edit| edit.revert(&old, &differences(&old, &new)[1])).unwrap();
    assert_eq!(listed(&old, &reverted), [EDITS[7].1]);
}

#[test]
fn a_record_with_no_former_ids_is_known_by_its_place_and_its_values() {
    let old = project(&[]);
    let new = edited(&old, |edit| edit.rename(&at("items/stone"), "rock")).unwrap();
    assert_eq!(
        listed(&old, &new),
        [
            "items/sword needs[0]: stone → rock",
            "items/rock : renamed from stone"
        ]
    );
    let revert = |position: usize| {
        edited(&new, |edit| {
            edit.revert(&old, &differences(&old, &new)[position])
        })
    };
    assert!(
        revert(0)
            .unwrap_err()
            .starts_with("other changes depend on it")
    );
    assert_eq!(revert(1).unwrap().files(), old.files());

    let other = with_items(
        &ITEMS
            .replace("stone", "gem")
            .replace("price: 1)", "price: 2)"),
    );
    assert_eq!(
        listed(&old, &other)[1..],
        ["items/gem : added", "items/stone : deleted"]
    );
}

#[test]
fn an_item_of_a_default_is_reverted_in_its_place_and_a_former_id_counts_before_a_guess() {
    let schema = r#"{"properties": {
        "id": {"type": "string"},
        "hp": {"type": "integer"},
        "costs": {"type": "array", "items": {"type": "integer"}, "default": [1, 2, 3]},
        "was": {"type": "array", "items": {"type": "string"}, "default": []}
    }}"#;
    let with = |items: &str| {
        project(&[
            ("item.schema.json", schema.as_bytes()),
            ("items/all.ron", items.as_bytes()),
        ])
    };
    let old =
        with(r#"[(id: "rat", hp: 1, costs: [5]), (id: "bat", hp: 1, costs: [5]), (id: "cat")]"#);
    let new =
        with(r#"[(id: "owl", hp: 1, costs: [5], was: ["bat"]), (id: "cat", costs: [2, 2, 3])]"#);
    assert_eq!(
        listed(&old, &new),
        [
            "items/owl : renamed from bat",
            "items/cat costs[0]: 1 → 2",
            "items/rat : deleted"
        ]
    );
    let reverted = edited(&new, |edit| edit.revert(&old, &differences(&old, &new)[1])).unwrap();
    assert_eq!(get(&reverted, "items/cat.costs"), json!([1, 2, 3]));
}
