use insta::assert_snapshot;
use playbench_authoring::{EditError, Transaction, UndoDirection};
use proptest::prelude::*;
use serde_json::json;

use crate::fixture::*;

/// The text of the items after an edit, which must leave no finding.
fn after(before: &str, edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>) -> String {
    let project = edited(&with_items(before), edit).unwrap();
    assert_eq!(report(&project), "");
    text(&project, "items/all.ron")
}

fn set(before: &str, address: &str, ron: &str) -> String {
    after(before, |edit| edit.set_ron(&at(address), ron))
}

#[test]
fn setting_a_value_changes_only_its_text() {
    let windows = format!("\u{feff}{}", ITEMS.replace('\n', "\r\n"));
    assert_eq!(
        set(&windows, "items/sword.price", "30"),
        windows.replace("0x10", "30")
    );
    assert_eq!(set(ITEMS, "items/sword.price", "16"), ITEMS);
    assert_eq!(
        set(ITEMS, "items/sword.effects[0].amount", "-1"),
        ITEMS.replace("amount: 3", "amount: -1")
    );
    assert_eq!(
        set(ITEMS, "items/sword.effects[1]", "Twice(Glow)"),
        ITEMS.replace("Gold(5)", "Twice(Glow)")
    );
}

#[test]
fn setting_a_whole_keeps_the_comments_of_its_parts() {
    assert_eq!(
        set(ITEMS, "items/sword.effects", "[Damage(amount: 4), Gold(5)]"),
        ITEMS.replace("amount: 3", "amount: 4")
    );
    assert_eq!(
        set(
            ITEMS,
            "items/sword",
            r#"(id: "sword", price: 2, needs: ["stone"], effects: [Damage(amount: 3), Gold(5)])"#
        ),
        ITEMS.replace("0x10", "2")
    );
}

#[test]
fn an_omitted_field_is_added_in_the_style_around_it() {
    assert_eq!(
        set(ITEMS, "items/stone.weight", "2"),
        ITEMS.replace("price: 1)", "price: 1, weight: 2.0)")
    );
    assert_eq!(
        set(ITEMS, "items/sword.rarity", "Rare"),
        ITEMS.replace("// cheap\n", "// cheap\n        rarity: Rare,\n")
    );
    assert_eq!(
        set(ITEMS, "items/stone.size.width", "2"),
        ITEMS.replace("price: 1)", "price: 1, size: (width: 2, height: 1))")
    );
    assert_eq!(
        set(ITEMS, "items/stone.name.ko", "\"돌\""),
        ITEMS.replace("price: 1)", "name: {\"ko\": \"돌\"}, price: 1)")
    );
    assert_eq!(
        set("(id:\"a\",price:1)", "items/a.draft", "true"),
        "(id:\"a\",price:1,draft:true)"
    );
    assert_eq!(
        set(
            "(\r\n\tid: \"a\",\r\n\tprice: 1 // last\r\n)",
            "items/a.draft",
            "true"
        ),
        "(\r\n\tid: \"a\",\r\n\tdraft: true,\r\n\tprice: 1 // last\r\n)"
    );
}

#[test]
fn an_optional_value_is_written_as_its_file_needs() {
    assert_eq!(
        set("(id: \"a\", price: 1)", "items/a.art", "\"🐱\""),
        "(id: \"a\", art: Some(\"🐱\"), price: 1)"
    );
    assert_eq!(
        set(ITEMS, "items/stone.art", "Some(\"🐱\")"),
        ITEMS.replace("price: 1)", "art: \"🐱\", price: 1)")
    );
    assert_eq!(
        set(
            "(id: \"a\", art: Some( \"🐱\" ), price: 1)",
            "items/a.art",
            "\"🐶\""
        ),
        "(id: \"a\", art: Some( \"🐶\" ), price: 1)"
    );
    assert_eq!(
        set(
            "(id: \"a\", art: \"🐱\", price: 1)",
            "items/a.art",
            "\"🐱\""
        ),
        "(id: \"a\", art: Some(\"🐱\"), price: 1)"
    );
}

#[test]
fn comments_move_with_their_items() {
    let moved = after(ITEMS, |edit| {
        edit.move_item(&at("items/sword.effects"), 0, 1)
    });
    assert!(moved.contains("[\n            /* second */ Gold(5),\n            Damage(amount: 3), // first\n        ]"), "{moved}");
}

#[test]
fn records_are_created_duplicated_and_deleted() {
    let text = after(ITEMS, |edit| {
        edit.create(&at("items/gem"))?;
        edit.duplicate(&at("items/sword"), "axe")?;
        edit.delete(&at("items/sword"))?;
        edit.insert(&at("items/gem.needs"), 0, &json!("axe"))?;
        edit.remove(&at("items/axe.needs[0]"))
    });
    assert_snapshot!(text, @r#"
    #![enable(implicit_some)]
    // The shop.
    [
        // Weapons
        (
            id: "axe", // 검
            price: 0x10, // cheap
            needs: [],
            effects: [
                Damage(amount: 3), // first
                /* second */ Gold(5),
            ],
        ),

        // Junk
        (id: "stone", price: 1),
        (id: "gem", price: 0, needs: ["axe"]),
    ]
    "#);
}

#[test]
fn a_record_with_its_own_files_gets_files_of_its_own() {
    let project = edited(&with_items("// mine\n(id: \"a\", price: 1)"), |edit| {
        edit.duplicate(&at("items/a"), "b")?;
        edit.create(&at("items/c"))?;
        edit.delete(&at("items/a"))?;
        edit.set(&at("rooms/hall.light"), &json!(3))?;
        edit.duplicate(&at("rooms/hall"), "cellar")?;
        edit.create(&at("rooms/attic"))?;
        edit.delete(&at("rooms/hall"))
    })
    .unwrap();
    let shown = project
        .files()
        .paths()
        .filter(|path| path.as_str().contains('/'))
        .map(|path| format!("== {path}\n{}\n", text(&project, path.as_str())));
    assert_snapshot!(shown.collect::<String>() + &report(&project), @r#"
    == items/b.ron
    // mine
    (id: "b", price: 1)
    == items/c.ron
    (
        id: "c",
        price: 0,
    )

    == rooms/attic.csv
    5,4,4,4,4,4,4,4
    4,4,4,4,4,4,4,4
    4,4,4,4,4,4,4,4
    4,4,4,4,4,4,4,4
    4,4,4,4,4,4,4,4
    4,4,4,4,4,4,4,4
    4,4,4,4,4,4,4,4
    4,4,4,4,4,4,4,4

    == rooms/cellar.csv
    0,0,0
    0,5,1
    0,0,0

    == rooms/cellar.ron
    #![enable(implicit_some)]
    (
        light: 3,
    )
    "#);
}

#[test]
fn a_refused_edit_says_why() {
    let refusal = |items: &str, edit: fn(&mut Transaction) -> Result<(), EditError>| {
        edited(&with_items(items), edit).unwrap_err() + "\n"
    };
    let refusals = [
        refusal(ITEMS, |edit| edit.set_ron(&at("itms/sword.price"), "1")),
        refusal(ITEMS, |edit| edit.set_ron(&at("items/swrd.price"), "1")),
        refusal(ITEMS, |edit| edit.set_ron(&at("items/sword.prise"), "1")),
        refusal(ITEMS, |edit| edit.set_ron(&at("items/sword.price"), "1000")),
        refusal(ITEMS, |edit| {
            edit.set_ron(&at("items/sword.price"), "1, weight: 2")
        }),
        refusal(ITEMS, |edit| {
            edit.set_ron(&at("items/sword.needs[1]"), "\"a\"")
        }),
        refusal(ITEMS, |edit| edit.set_ron(&at("rooms/hall.tiles"), "[]")),
        refusal(ITEMS, |edit| edit.create(&at("items/SWORD"))),
        refusal(ITEMS, |edit| edit.create(&at("rooms/aux"))),
        refusal("[(id: \"a\" price: 1)]", |edit| {
            edit.set_ron(&at("items/a.price"), "2")
        }),
        refusal("[(id: \"a\" price: 1)]", |edit| edit.create(&at("items/b"))),
        refusal("[(id: \"a\", price: 1), (id: \"a\", price: 2)]", |edit| {
            edit.set_ron(&at("items/a.price"), "2")
        }),
    ];
    assert_snapshot!(refusals.concat(), @r"
    there is no collection `itms`: did you mean `items`?
    there is no `swrd` in `items`: did you mean `sword`?
    `items/sword` has no field `prise`: did you mean `price`?
    the value is `1000`, which is too large (the allowed range is 0 to 999)
    more follows the value (a number looks like `12` or `-0.5`, and text goes between double quotes)
    `items/sword.needs` has 1 item, counted from 0
    rooms/hall.csv: a grid is between 1 × 1 and 1024 × 1024
    `items` already has `sword`
    `aux` cannot be an id, since Windows allows no file of that name
    the file must be mended first: items/all.ron:1:10: a comma is missing here
    the file must be mended first: items/all.ron:1:10: a comma is missing here
    two records have the id `a`, in `items/all.ron` and in `items/all.ron`: change one of them first
    ");
}

#[test]
fn only_errors_that_an_edit_brings_are_new() {
    let mut edit = Transaction::new(
        &with_items(&ITEMS.replace("price: 1)", "price: -1)")),
        "Test",
    );
    edit.set_ron(&at("items/sword.rarity"), "Rare").unwrap();
    assert_eq!(edit.new_errors().len(), 0);
    edit.set_ron(&at("items/sword.needs[0]"), "\"rock\"")
        .unwrap();
    assert_eq!(
        edit.new_errors()
            .iter()
            .map(|finding| finding.code)
            .collect::<Vec<_>>(),
        ["unknown-reference"]
    );
}

#[test]
fn a_gesture_is_one_step() {
    let (_folder, mut workspace) = workspace();
    for (price, gesture) in [(1, 7), (2, 7), (3, 8), (4, 8)] {
        let mut edit = Transaction::new(workspace.project(), format!("Set {price}"));
        edit.set(&at("items/sword.price"), &json!(price)).unwrap();
        workspace.apply(edit, Some(gesture)).unwrap();
    }
    assert_eq!(workspace.next_step(UndoDirection::Undo), Some("Set 4"));
    workspace.undo_or_redo(UndoDirection::Undo);
    assert_eq!(get(workspace.project(), "items/sword.price"), 2);
    workspace.undo_or_redo(UndoDirection::Undo);
    assert_eq!(
        (
            workspace.next_step(UndoDirection::Undo),
            workspace.unsaved()
        ),
        (None, Vec::new())
    );
}

/// One of the edits that the editor makes, chosen by numbers. It may well be refused.
pub(crate) fn some_edit(
    edit: &mut Transaction,
    (kind, record, number): (u8, usize, usize),
) -> Result<(), EditError> {
    let ids: Vec<_> = edit
        .project()
        .records("items")
        .map(|record| record.address())
        .collect();
    let item = ids
        .get(record % ids.len().max(1))
        .cloned()
        .unwrap_or(at("items/none"));
    let effects = item.field("effects");
    match kind {
        0 => edit.set(&item.field("price"), &json!(number)),
        1 => edit.set(
            &item.field("name").field(["en", "ko"][number % 2]),
            &json!(format!("\"가\" // {number}\n")),
        ),
        2 => edit.set(&item.field("size").field("height"), &json!(number)),
        3 => edit.set(&item.field("art"), &[json!(null), json!("🐱")][number % 2]),
        4 => edit.insert(
            &effects,
            number % 3,
            &json!({"Twice": {"Damage": {"amount": number}}}),
        ),
        5 => edit.remove(&effects.item(number % 3)),
        6 => edit.move_item(&effects, number % 2, number % 3),
        7 => edit.remove(&item.field(["name", "effects", "size", "needs"][number % 4])),
        8 => edit.create(&at(&format!("items/new{number}"))),
        9 => edit.duplicate(&item, &format!("copy{number}")),
        10 => edit.delete(&item),
        11 => edit.set(
            &at("rooms/hall.tiles[0]").item(number % 3),
            &json!(number % 2),
        ),
        12 => edit.set(&at("rooms/hall.light"), &json!(number)),
        _ => edit.duplicate(&at("rooms/hall"), &format!("room{number}")),
    }
}

pub(crate) fn some_edits(most: usize) -> impl Strategy<Value = Vec<(u8, usize, usize)>> {
    prop::collection::vec((0..14_u8, 0..4_usize, 0..12_usize), 1..most)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_run_of_edits_keeps_the_files_valid_and_undoes_to_the_same_bytes(edits in some_edits(16)) {
        let (_folder, mut workspace) = workspace();
        let mut versions = vec![workspace.project().files().clone()];
        for choice in edits {
            let _ = workspace.edit("Edit", |edit| some_edit(edit, choice));
            let project = workspace.project();
            prop_assert!(project.findings().iter().all(|finding| finding.code == "unknown-reference"), "{}{}", report(project), text(project, "items/all.ron"));
            prop_assert!(["// The shop.", "// Weapons", "// Junk"].iter().all(|comment| text(project, "items/all.ron").contains(comment)));
            versions.push(project.files().clone());
        }
        versions.dedup();
        for version in versions.iter().rev().skip(1) {
            prop_assert!(workspace.undo_or_redo(UndoDirection::Undo));
            prop_assert_eq!(workspace.project().files(), version);
        }
        prop_assert!(!workspace.undo_or_redo(UndoDirection::Undo) && workspace.unsaved().is_empty());
        while workspace.undo_or_redo(UndoDirection::Redo) {}
        prop_assert_eq!(Some(workspace.project().files()), versions.last());
    }
}
