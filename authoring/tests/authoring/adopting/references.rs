use playbench_authoring::Transaction;
use playbench_core::{Address, ProjectPath};

use super::Adopted;

const ITEMS: (&str, &str) = (
    "items.ron",
    r#"{"key": (cost: 1), "gem": (cost: 2), "axe": (cost: 3)}"#,
);

/// The notes on a project of these files, each after the name of its collection.
fn notes(files: &[(&str, &str)]) -> Vec<String> {
    let mut notes = Vec::new();
    for own in Adopted::of(files).adoption.collections {
        assert_eq!(own.has_guesses, !own.notes.is_empty());
        notes.extend(own.notes.iter().map(|note| format!("{}: {note}", own.name)));
    }
    notes
}

#[test]
fn references_need_evidence() {
    let start = r#"(gear: ["axe", "key", "gem"], two: ["axe", "key"], item: "gem", icon: "gem",
        words: ["axe", "key", "gem", "no"], boss: Enemy(King), loot: ["few", "all"],
        elements: [Fire, Ice], casts: [Fire, Ice, Heal], prize: "the_end", none_item: "")"#;
    assert_eq!(
        notes(&[
            ("foes.ron", "{Enemy(Pawn): (hp: 1), Enemy(King): (hp: 2)}"),
            ITEMS,
            (
                "loot_tables.ron",
                r#"{"few": [1], "all": [2], "the_end": [3], "some": [4]}"#
            ),
            ("spells.ron", "{Fire: 1, Ice: 2, Heal: 3, Haste: 4}"),
            ("start.ron", start),
        ]),
        [
            "start: ids of items: `gear`, `two` and `item`",
            "start: perhaps ids of items, left unchecked: `icon`",
            "start: ids of foes: `boss`",
            "start: ids of loot_tables: `loot` and `prize`",
            "start: perhaps ids of spells, left unchecked: `elements`",
            "start: ids of spells: `casts`",
        ]
    );
}

#[test]
fn a_whole_number_must_be_named_as_an_id() {
    let start = "(level: 1, required_level: 2, levels: [1, 2, 3], max_level_id: 3, user_id: 1,
        level_id: 1, level_ids: [2], first_level: LevelId(1))";
    assert_eq!(
        notes(&[
            ("levels.ron", "[(id: 1), (id: 2), (id: 3)]"),
            ("start.ron", start)
        ]),
        ["start: ids of levels: `level_id`, `level_ids` and `first_level`"]
    );
}

#[test]
fn values_named_after_their_record_are_no_references() {
    let mobs = (
        "mobs.ron",
        r#"{"rat": (sprite: "rat"), "bigrat": (sprite: "rat"), "orc": (sprite: "orc"), "elf": (sprite: "elf")}"#,
    );
    assert_eq!(notes(&[mobs]), [""; 0]);
    let sprites = (
        "sprites.ron",
        r#"{"rat": 1, "orc": 2, "elf": 3, "cursor": 4}"#,
    );
    assert_eq!(notes(&[mobs, sprites]), ["mobs: ids of sprites: `sprite`"]);
}

#[test]
fn the_name_or_the_closest_fit_decides_between_collections() {
    let start = (
        "start.ron",
        r#"(drop: ["key", "gem", "axe"], drop_item: "key", icon: "key")"#,
    );
    let icons = (
        "icons.ron",
        r#"{"key": 1, "gem": 2, "axe": 3, "cursor": 4}"#,
    );
    assert_eq!(
        notes(&[icons, ITEMS, start]),
        [
            "start: ids of items: `drop` and `drop_item`",
            "start: ids of icons: `icon`"
        ]
    );
    let sounds = ("sounds.ron", r#"{"key": 1, "gem": 2, "axe": 3, "step": 4}"#);
    assert_eq!(
        notes(&[icons, sounds, start]),
        [
            "start: perhaps ids of icons or sounds, left unchecked: `drop` and `drop_item`",
            "start: ids of icons: `icon`"
        ]
    );
}

#[test]
fn keys_refer_to_the_same_keys_or_the_same_enum() {
    assert_eq!(
        notes(&[
            ("a.ron", r#"{"ant": 10, "bee": 20, "cat": 30, "dog": 40}"#),
            ("b.ron", r#"{"ant": 1, "bee": 2, "cat": 3, "dog": 4}"#),
            ("c.ron", r#"{"ant": 1, "bee": 2, "cat": 3}"#),
            ("d.ron", "{Fire: [1], Ice: [2], Acid: [3], Wind: [4]}"),
            ("e.ron", "{Fire: true, Ice: true, Acid: false}"),
            ("settings.ron", "(volume: 1)"),
        ]),
        [
            "b: its keys are ids of a",
            "c: its keys are ids of a",
            "e: its keys are ids of d"
        ]
    );
}

#[test]
fn a_field_that_repeats_the_id_follows_it() {
    for (file, old, new, expected) in [
        (
            "mobs/rat.ron",
            r#"(id: "rat", name: "rat")"#,
            "bat",
            r#"(id: "bat", name: "rat")"#,
        ),
        (
            "mobs/rat.ron",
            r#"(name: "rat", hp: 1)"#,
            "bat",
            r#"(name: "bat", hp: 1)"#,
        ),
        (
            "mobs/Rat.ron",
            r#"(name: "Rat", hp: 1)"#,
            "Bat",
            r#"(name: "Rat", hp: 1)"#,
        ),
        ("mobs/1.ron", "(id: 1, hp: 1)", "2", "(id: 2, hp: 1)"),
        (
            "mobs.ron",
            r#"{"rat": (key: "rat")}"#,
            "bat",
            r#"(key: "bat")"#,
        ),
        ("mobs.ron", "{1: (id: 1, hp: 1)}", "2", "(id: 2, hp: 1)"),
        ("mobs.ron", "{Rat: (sort: Rat)}", "Bat", "(sort: Bat)"),
    ] {
        let project = Adopted::of(&[(file, old)]).project;
        let address = project.records("mobs").next().unwrap().address();
        for edit in [Transaction::rename, Transaction::duplicate] {
            let mut transaction = Transaction::new(&project, "");
            edit(&mut transaction, &address, new).unwrap();
            let record = transaction.project().find(&Address::new("mobs", new));
            assert_eq!(record.unwrap().node().unwrap().source(), expected);
        }
    }
}

#[test]
fn an_empty_string_among_ids_stands_for_none() {
    let start = r#"(items: ["gem", ""], item: [Some("gem"), Some(""), None])"#;
    let adopted = Adopted::of(&[ITEMS, ("start.ron", start)]);
    assert_eq!(adopted.set("start/start.items[1]", r#""cap""#), None);
    let set = |id| adopted.set("start/start.items[0]", id).unwrap();
    assert!(set(r#""axe""#).starts_with(r#"(items: ["axe", ""]"#));
    assert!(set(r#""""#).starts_with(r#"(items: ["", ""]"#));
    let mut edit = Transaction::new(&adopted.project, "");
    edit.rename(&Address::new("items", "gem"), "ruby").unwrap();
    let record = edit.project().records("start").next().unwrap();
    assert_eq!(
        record.node().unwrap().source(),
        start.replace("gem", "ruby")
    );
}

#[test]
fn a_rename_reaches_the_uses_of_ids_that_hold_it() {
    let files = [
        ("items.ron", "{Gem: 1, Axe: 2}"),
        ("start.ron", "(text: Item(Gem), lives: 1)"),
        ("texts.ron", "{Item(Gem): [1], Item(Axe): [2], Hit: [3]}"),
    ];
    let mut edit = Transaction::new(&Adopted::of(&files).project, "");
    edit.rename(&Address::new("items", "Gem"), "Ruby").unwrap();
    for (path, text) in files {
        let new = edit
            .project()
            .text(&ProjectPath::root().join(path))
            .unwrap();
        assert_eq!(new.to_string(), text.replace("Gem", "Ruby"));
    }
}
