use serde_json::json;

use crate::fixture::*;

const SHOP: &str = r#"#![enable(implicit_some)]
[
    (id: "sword", price: 1, needs: ["stone", "stone_2"], name: {"en": "stone"}), // needs "stone"
    (id: "stone", price: 1, needs: [r"stone"]),
    (id: "stone_2", price: 1),
    (price: 1, needs: ["stone"]),
]
"#;

const CHEST_SCHEMA: &str = r#"{"properties": {
  "holds": {"propertyNames": {"x-ref": "items"}, "additionalProperties": {"type": "integer"}, "type": "object", "default": {"stone": 1}},
  "label": {"type": "object", "properties": {"word": {"type": "string"}, "item": {"x-ref": "items"}}, "default": {"word": "stone", "item": "stone"}},
  "room": {"type": ["string", "null"], "x-ref": "rooms"},
  "was": {"type": "array", "items": {"type": "string"}, "default": []}
}}"#;

fn with_chests(more: &[(&str, &[u8])]) -> playbench_core::Project {
    let manifest = MANIFEST.replace(
        "collections: {",
        r#"collections: {"chests": (files: "chests/*.ron", schema: "chest.json"),"#,
    );
    let usual: [(&str, &[u8]); 4] = [
        ("playbench.ron", manifest.as_bytes()),
        ("chest.json", CHEST_SCHEMA.as_bytes()),
        ("items/all.ron", SHOP.as_bytes()),
        (
            "chests/oak.ron",
            br#"(id: "oak", holds: {"stone": 2 /* two */}, room: Some("hall"))"#,
        ),
    ];
    project(&[&usual, more].concat())
}

#[test]
fn every_use_follows_and_nothing_else_changes() {
    let before = with_chests(&[]);
    let uses: Vec<String> = before
        .uses_of(&at("items/stone"))
        .iter()
        .map(|used| {
            format!(
                "{}:{}:{} {}",
                used.file,
                used.line,
                used.column,
                used.holder()
            )
        })
        .collect();
    insta::assert_snapshot!(uses.join("\n"), @r"
    chest.json:2:125 a default in chest.json
    chest.json:3:140 a default in chest.json
    chests/oak.ron:1:21 chests/oak.holds.stone
    items/all.ron:3:37 items/sword.needs[0]
    items/all.ron:4:37 items/stone.needs[0]
    items/all.ron:6:24 a record with no id in all.ron
    ");

    let after = edited(&before, |edit| edit.rename(&at("items/stone"), "돌")).unwrap();
    insta::assert_snapshot!(text(&after, "items/all.ron") + &text(&after, "chests/oak.ron"), @r#"
    #![enable(implicit_some)]
    [
        (id: "sword", price: 1, needs: ["돌", "stone_2"], name: {"en": "stone"}), // needs "stone"
        (id: "돌", price: 1, needs: ["돌"]),
        (id: "stone_2", price: 1),
        (price: 1, needs: ["돌"]),
    ]
    (id: "oak", holds: {"돌": 2 /* two */}, room: Some("hall"))
    "#);
    assert_eq!(
        text(&after, "chest.json"),
        CHEST_SCHEMA
            .replace(r#"{"stone": 1}"#, r#"{"돌": 1}"#)
            .replace(r#""item": "stone""#, r#""item": "돌""#)
    );
    assert_eq!(after.findings().len(), before.findings().len());
}

#[test]
fn files_that_are_named_for_the_record_follow_it() {
    let before = with_chests(&[("rooms/hall.ron", b"(id: \"hall\") // dark\n")]);
    let after = edited(&before, |edit| {
        edit.rename(&at("rooms/hall"), "lobby")
            .and_then(|()| edit.rename(&at("chests/oak"), "Oak"))
    })
    .unwrap();
    let changed: Vec<String> = before
        .files()
        .differences(after.files())
        .iter()
        .map(|path| format!("{path} {}", after.files().contains(path)))
        .collect();
    assert_eq!(
        changed,
        [
            "chests/Oak.ron true",
            "chests/oak.ron false",
            "rooms/hall.csv false",
            "rooms/hall.ron false",
            "rooms/lobby.csv true",
            "rooms/lobby.ron true"
        ]
    );
    assert_eq!(
        (
            text(&after, "rooms/lobby.csv"),
            text(&after, "rooms/lobby.ron")
        ),
        (ROOM.to_owned(), "(id: \"lobby\") // dark\n".to_owned())
    );
    assert_eq!(get(&after, "chests/Oak.room"), "lobby");
}

#[test]
fn former_ids_are_kept_and_no_other_record_may_take_one() {
    let project = with_chests(&[("chests/pine.ron", br#"(id: "pine")"#)]);
    let project = edited(&project, |edit| {
        edit.rename(&at("chests/oak"), "elm")
            .and_then(|()| edit.rename(&at("chests/elm"), "ash"))
    })
    .unwrap();
    assert_eq!(get(&project, "chests/ash.was"), json!(["oak", "elm"]));
    let new = edited(&project, |edit| edit.create(&at("chests/Elm")));
    assert!(new.unwrap_err().contains("`ash.was`"));
    let back = edited(&project, |edit| edit.rename(&at("chests/ash"), "oak")).unwrap();
    assert_eq!(get(&back, "chests/oak.was"), json!(["elm", "ash"]));
    assert!(
        edited(&project, |edit| edit.rename(&at("chests/pine"), "oak"))
            .unwrap_err()
            .contains("`ash.was`")
    );
}

#[test]
fn a_rename_that_could_lose_a_use_or_break_the_project_is_refused() {
    for (file, id, reason) in [
        (
            ("chests/bad.ron", &b"(id: \"bad\", holds: {"[..]),
            "rock",
            "a file that may use it must be mended first: chests/bad.ron",
        ),
        (("chests/bad.ron", b"(id: \"\xff\")"), "rock", "not UTF-8"),
        (("chest.json", b"{"), "rock", "chest.json"),
        (
            (
                "chests/bad.ron",
                br#"(id: "bad", holds: {"stone": 1, "rock": 1, "x": 1})"#,
            ),
            "sword",
            "already has `sword`",
        ),
        (("notes.json", b""), "STONE_2", "already has `stone_2`"),
        (("notes.json", b""), "a.b", "cannot contain"),
        (("notes.json", b""), "stone", "already"),
    ] {
        let refusal = edited(&with_chests(&[file]), |edit| {
            edit.rename(&at("items/stone"), id)
        })
        .unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
    let conflicting = with_chests(&[(
        "chests/bad.ron",
        br#"(id: "bad", holds: {"stone": 1, "rock": 1})"#,
    )]);
    assert!(
        edited(&conflicting, |edit| edit.rename(&at("items/stone"), "rock"))
            .unwrap_err()
            .contains("chests/bad.ron")
    );
    // No room can refer to an item, so a broken one is no obstacle.
    assert!(
        edited(&with_chests(&[("rooms/hall.ron", b"(")]), |edit| edit
            .rename(&at("items/stone"), "rock"))
        .is_ok()
    );
}
