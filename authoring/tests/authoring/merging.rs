use std::fs;

use playbench_authoring::{UndoDirection, Workspace};
use playbench_core::merge::MergeSide;
use playbench_core::save::SaveError;
use proptest::prelude::*;
use tempfile::TempDir;

use crate::edits::{some_edit, some_edits};
use crate::fixture::*;

const ALL: &str = "items/all.ron";
const HALL: &str = "rooms/hall.csv";

/// A workspace with `ours` unsaved in a file that has become `theirs` on disk.
fn diverged(file: &str, ours: &str, theirs: &str) -> (TempDir, Workspace) {
    let (folder, mut workspace) = workspace();
    workspace
        .edit("Ours", |edit| {
            edit.replace_text(&path(file), ours.to_owned())
        })
        .unwrap();
    fs::write(folder.path().join(file), theirs).unwrap();
    workspace.refresh(&[path(file)]);
    (folder, workspace)
}

fn places(workspace: &Workspace) -> Vec<String> {
    workspace
        .conflicts()
        .flat_map(|(_, conflicts)| conflicts)
        .map(|conflict| conflict.place.clone())
        .collect()
}

#[test]
fn changes_that_do_not_overlap_both_survive() {
    let changes = [
        ("id: \"stone\", price: 1", "id: \"stone\", price: 2"),
        ("id: \"stone\",", "id: \"stone\", weight: 3,"),
        ("0x10", "17"),
        ("// cheap", "// dear"),
        ("// Weapons", "// Arms"),
        ("amount: 3", "amount: 4"),
        ("Gold(5),", "Gold(5), Glow,"),
        ("        needs: [\"stone\"],\n", ""),
        ("// The shop.", "// The store."),
        ("\n]", "\n    (id: \"gem\", price: 9),\n]"),
    ];
    for (ours, theirs) in changes
        .iter()
        .flat_map(|ours| changes.iter().map(move |theirs| (ours, theirs)))
        .filter(|(ours, theirs)| ours != theirs)
    {
        let on_disk = ITEMS.replace(theirs.0, theirs.1);
        let (folder, mut workspace) = diverged(ALL, &ITEMS.replace(ours.0, ours.1), &on_disk);
        workspace.save().unwrap();
        let both = [
            on_disk.replace(ours.0, ours.1),
            ITEMS.replace(ours.0, ours.1).replace(theirs.0, theirs.1),
        ];
        let saved = fs::read_to_string(folder.path().join(ALL)).unwrap();
        assert!(
            both.contains(&saved) && saved != on_disk,
            "{ours:?} and {theirs:?} gave {saved}"
        );
        workspace.undo_or_redo(UndoDirection::Undo);
        assert_eq!(text(workspace.project(), ALL), on_disk);
    }
}

#[test]
fn an_edit_follows_its_item_through_a_reordering_and_a_reformatting() {
    let theirs = r#"[(id:"stone",price:1),(id:"sword",price:0x10,needs:["stone"],effects:[Gold(5),Damage(amount: 3)])]"#;
    let (_folder, workspace) = diverged(ALL, &ITEMS.replace("amount: 3", "amount: 4"), theirs);
    assert_eq!(
        text(workspace.project(), ALL),
        theirs.replace("amount: 3", "amount: 4")
    );
}

#[test]
fn the_same_field_is_asked_about_and_nothing_is_saved_until_then() {
    let theirs = ITEMS
        .replace("0x10", "50")
        .replace("price: 1)", "price: 2)");
    for (side, price) in [(MergeSide::Ours, "30"), (MergeSide::Theirs, "50")] {
        let (folder, mut workspace) = diverged(
            ALL,
            &ITEMS.replace("0x10", "30").replace("Gold(5)", "Glow"),
            &theirs,
        );
        assert_eq!(places(&workspace), ["sword.price"]);
        assert!(matches!(workspace.save(), Err(SaveError::Conflict(_))));
        assert_eq!(fs::read_to_string(folder.path().join(ALL)).unwrap(), theirs);
        workspace.resolve(&path(ALL), side);
        workspace.save().unwrap();
        assert_eq!(
            fs::read_to_string(folder.path().join(ALL)).unwrap(),
            theirs.replace("50", price).replace("Gold(5)", "Glow")
        );
    }
}

#[test]
fn deleting_what_the_other_side_changed_is_asked_about() {
    let (_folder, workspace) = diverged(
        ALL,
        &ITEMS.replace("(id: \"stone\", price: 1),", ""),
        &ITEMS.replace("price: 1)", "price: 2)"),
    );
    assert_eq!(places(&workspace), ["stone"]);
}

#[test]
fn a_file_that_does_not_parse_is_merged_by_line() {
    let (_folder, workspace) = diverged(
        ALL,
        &ITEMS.replace("0x10", "30"),
        &ITEMS.replace("price: 1)", "price: "),
    );
    assert_eq!(
        (text(workspace.project(), ALL), places(&workspace)),
        (
            ITEMS.replace("0x10", "30").replace("price: 1)", "price: "),
            Vec::new()
        )
    );
    assert_eq!(
        places(
            &diverged(
                ALL,
                &ITEMS.replace("0x10", "30"),
                &ITEMS.replace("0x10", "(")
            )
            .1
        ),
        ["line 7"]
    );
}

#[test]
fn grids_are_merged_by_cell() {
    let (_folder, workspace) = diverged(
        HALL,
        "1,0,0\n0,5,1\n0,0,0\n",
        "Hall\r\n0;0;1\r\n0;5;1\r\n0;0;\r\n",
    );
    assert_eq!(
        text(workspace.project(), HALL),
        "Hall\r\n1;0;1\r\n0;5;1\r\n0;0;\r\n"
    );
    assert_eq!(
        places(&diverged(HALL, "0,0,0\n0,5,0\n0,0,0\n", "0,0,0\n0,5,4\n0,0,0\n").1),
        ["cell C2"]
    );
    assert_eq!(
        places(&diverged(HALL, "0,0,0\n0,5,0\n0,0,0\n", "0,0\n0,4\n").1),
        ["the whole file"]
    );
}

#[test]
fn undo_never_reverts_an_outside_change() {
    let (folder, mut workspace) = workspace();
    workspace
        .edit("Price", |edit| edit.set_ron(&at("items/sword.price"), "20"))
        .unwrap();
    workspace
        .edit("Weight", |edit| {
            edit.set_ron(&at("items/stone.weight"), "2")
        })
        .unwrap();
    workspace.save().unwrap();
    let file = folder.path().join(ALL);
    fs::write(
        &file,
        fs::read_to_string(&file).unwrap().replace("20", "50"),
    )
    .unwrap();
    workspace.refresh(&[path(ALL)]);
    while workspace.undo_or_redo(UndoDirection::Undo) {}
    assert_eq!(text(workspace.project(), ALL), ITEMS.replace("0x10", "50"));
}

#[test]
fn a_file_deleted_under_unsaved_edits_keeps_them() {
    for comes_back in [false, true] {
        let (folder, mut workspace) = workspace();
        workspace
            .edit("Price", |edit| edit.set_ron(&at("items/sword.price"), "20"))
            .unwrap();
        fs::remove_dir_all(folder.path().join("items")).unwrap();
        workspace.refresh(&[path("items")]);
        let on_disk = if comes_back {
            ITEMS.replace("Gold(5)", "Glow")
        } else {
            ITEMS.to_owned()
        };
        if comes_back {
            write_project(folder.path());
            fs::write(folder.path().join(ALL), &on_disk).unwrap();
        }
        workspace.save().unwrap();
        assert_eq!(
            fs::read_to_string(folder.path().join(ALL)).unwrap(),
            on_disk.replace("0x10", "20")
        );
    }
}

#[test]
fn what_the_disk_changed_and_changed_back_during_a_conflict_is_not_saved() {
    let (folder, mut workspace) = diverged(
        ALL,
        &ITEMS.replace("0x10", "33"),
        &ITEMS
            .replace("0x10", "44")
            .replace("price: 1)", "price: 777)"),
    );
    fs::write(folder.path().join(ALL), ITEMS).unwrap();
    workspace.save().unwrap();
    assert_eq!(
        fs::read_to_string(folder.path().join(ALL)).unwrap(),
        ITEMS.replace("0x10", "33")
    );
}

#[test]
fn an_edit_never_lands_on_another_item_of_a_list() {
    let file = |items: &str| format!("(id: \"a\", price: 1, drops: [{items}])");
    let (coin, sword) = (
        "(item: 1, count: 1, chance: 50),",
        "(item: 2, count: 1, chance: 5),",
    );
    let merged = |ours: String, theirs: String| {
        let (folder, mut workspace) = diverged(ALL, ITEMS, &file(&[coin, sword].concat()));
        workspace
            .edit("Ours", |edit| edit.replace_text(&path(ALL), file(&ours)))
            .unwrap();
        fs::write(folder.path().join(ALL), file(&theirs)).unwrap();
        workspace.refresh(&[path(ALL)]);
        (text(workspace.project(), ALL), places(&workspace))
    };
    let (more_coins, likelier_sword) = (
        coin.replace("count: 1", "count: 99"),
        sword.replace('5', "6"),
    );
    assert_eq!(
        merged(format!("{more_coins}{sword}"), likelier_sword.clone()),
        (
            file(&format!("{more_coins}{likelier_sword}")),
            vec!["drops[0]".to_owned()]
        )
    );
    assert_eq!(
        merged(
            [coin, &sword.replace("count: 1", "count: 2")].concat(),
            likelier_sword
        ),
        (file("(item: 2, count: 2, chance: 6),"), Vec::new())
    );
}

#[test]
fn a_grid_that_is_not_deleted_after_all_keeps_its_ron_file() {
    let (folder, mut workspace) = workspace();
    workspace
        .edit("Light", |edit| edit.set_ron(&at("rooms/hall.light"), "2"))
        .unwrap();
    workspace.save().unwrap();
    workspace
        .edit("Delete", |edit| edit.delete(&at("rooms/hall")))
        .unwrap();
    fs::write(folder.path().join(HALL), "0,5,1").unwrap();
    workspace.refresh(&[path(HALL)]);
    workspace.resolve(&path(HALL), MergeSide::Theirs);
    assert_eq!(
        (
            workspace.unsaved(),
            get(workspace.project(), "rooms/hall.light")
        ),
        (Vec::new(), 2.into())
    );
}

#[test]
fn painted_cells_follow_a_resizing() {
    let (_folder, workspace) = diverged(
        HALL,
        "0,0,0\n0,5,0\n0,0,0\n",
        "Hall\n4,0,0,0\n4,0,5,1\n4,0,0,0\n",
    );
    assert_eq!(
        (text(workspace.project(), HALL).as_str(), places(&workspace)),
        ("Hall\n4,0,0,0\n4,0,5,0\n4,0,0,0\n", Vec::new())
    );
}

#[test]
fn a_failed_save_keeps_the_edit() {
    let (folder, mut workspace) = workspace();
    workspace
        .edit("Light", |edit| edit.set_ron(&at("rooms/hall.light"), "2"))
        .unwrap();
    fs::create_dir(folder.path().join("rooms/hall.ron")).unwrap();
    assert!(
        workspace
            .save()
            .unwrap_err()
            .to_string()
            .contains("rooms/hall.ron")
    );
    fs::remove_dir(folder.path().join("rooms/hall.ron")).unwrap();
    assert_eq!(workspace.save().unwrap(), [path("rooms/hall.ron")]);
}

#[test]
fn nothing_is_written_once_the_format_is_newer() {
    let (folder, mut workspace) = workspace();
    workspace
        .edit("Price", |edit| edit.set_ron(&at("items/sword.price"), "20"))
        .unwrap();
    fs::write(folder.path().join("playbench.ron"), "(format: 2)").unwrap();
    assert!(matches!(workspace.save(), Err(SaveError::NewerFormat(_))));
    assert_eq!(fs::read_to_string(folder.path().join(ALL)).unwrap(), ITEMS);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_two_runs_of_edits_merge_to_valid_files_and_undo_to_the_disk(ours in some_edits(6), theirs in some_edits(6), side in prop::sample::select(&[MergeSide::Ours, MergeSide::Theirs][..])) {
        let (folder, mut workspace) = workspace();
        let mut other = Workspace::open(folder.path(), Vec::new()).unwrap();
        for choice in ours { let _ = workspace.edit("Ours", |edit| some_edit(edit, choice)); }
        for choice in theirs { let _ = other.edit("Theirs", |edit| some_edit(edit, choice)); }
        other.save().unwrap();
        workspace.refresh(&[path("")]);
        for conflicted in workspace.conflicts().map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            workspace.resolve(&conflicted, side);
        }
        let project = workspace.project();
        prop_assert!(project.findings().iter().all(|finding| finding.code == "unknown-reference"), "{}{}", report(project), text(project, ALL));
        while workspace.undo_or_redo(UndoDirection::Undo) {}
        prop_assert_eq!(workspace.project().files(), other.project().files());
    }
}

#[test]
fn an_edit_is_not_merged_onto_a_record_with_another_id() {
    for (ids, field) in [("Field", "id"), (r#"Fields(["n"])"#, "n")] {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text.replace('@', field)).unwrap();
        };
        write(
            "playbench.ron",
            &format!(
                r#"(format: 1, collections: {{"r": (files: "r.ron", schema: "r.json", id: {ids})}})"#
            ),
        );
        write(
            "r.json",
            r#"{"properties": {"@": {"type": "integer"}, "hp": {}, "mp": {}}}"#,
        );
        write("r.ron", "[(@: 1), (@: 2, hp: 5, mp: 2)]");
        let mut workspace = Workspace::open(folder.path(), Vec::new()).unwrap();
        workspace
            .edit("Hp", |edit| edit.set_ron(&at("r/2.hp"), "9"))
            .unwrap();
        write("r.ron", "[(@: 1), (@: 3, hp: 5, mp: 7)]");
        workspace.refresh(&[path("r.ron")]);
        assert_eq!(places(&workspace), ["2"]);
        assert_eq!(get(workspace.project(), "r/2.hp"), 9);
        assert_eq!(get(workspace.project(), "r/3.hp"), 5);
    }
}
