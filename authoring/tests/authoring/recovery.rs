use std::fs;

use playbench_authoring::{UndoDirection, UnsavedWork, Workspace};
use playbench_core::merge::MergeSide;
use serde_json::json;

use crate::fixture::*;

/// The work of an editor that has set a price and renamed a room, as it is read back after a crash.
fn crashed() -> (tempfile::TempDir, UnsavedWork) {
    let (folder, mut workspace) = workspace();
    workspace
        .edit("Set", |edit| edit.set(&at("items/stone.price"), &json!(7)))
        .unwrap();
    workspace
        .edit("Rename", |edit| edit.rename(&at("rooms/hall"), "lobby"))
        .unwrap();
    (
        folder,
        UnsavedWork::from_bytes(&workspace.unsaved_work().to_bytes().unwrap()).unwrap(),
    )
}

#[test]
fn restored_work_joins_what_changed_on_disk_since_and_is_one_step() {
    let (folder, work) = crashed();
    let on_disk = ITEMS.replace("0x10", "99");
    fs::write(folder.path().join("items/all.ron"), &on_disk).unwrap();
    let mut workspace = Workspace::open(folder.path(), Vec::new()).unwrap();
    assert_eq!(workspace.would_restore(&work).len(), 3);
    workspace.restore(&work);
    assert!(
        workspace.undo_or_redo(UndoDirection::Undo)
            && workspace.unsaved().is_empty()
            && workspace.undo_or_redo(UndoDirection::Redo)
    );
    workspace.save().unwrap();
    assert_eq!(
        fs::read_to_string(folder.path().join("items/all.ron")).unwrap(),
        on_disk.replace("price: 1)", "price: 7)")
    );
    assert!(
        folder.path().join("rooms/lobby.csv").exists()
            && !folder.path().join("rooms/hall.csv").exists()
    );
    assert_eq!(workspace.would_restore(&work), []);
}

#[test]
fn restored_work_that_conflicts_with_a_change_on_disk_asks_also_after_a_second_crash() {
    let (folder, mut work) = crashed();
    fs::write(
        folder.path().join("items/all.ron"),
        ITEMS.replace("price: 1)", "price: 8)"),
    )
    .unwrap();
    for _ in 0..2 {
        let mut workspace = Workspace::open(folder.path(), Vec::new()).unwrap();
        workspace.restore(&work);
        assert_eq!(
            workspace
                .conflicts()
                .map(|(_, conflicts)| &*conflicts[0].place)
                .collect::<Vec<_>>(),
            ["stone.price"]
        );
        assert!(workspace.save().is_err());
        work = workspace.unsaved_work();
        workspace.resolve(&path("items/all.ron"), MergeSide::Theirs);
        assert_eq!(get(workspace.project(), "items/stone.price"), 8);
    }
}

#[test]
fn a_rename_whose_second_file_of_three_cannot_be_written_changes_nothing_and_is_kept() {
    let (folder, mut workspace) = workspace();
    let names = ["items/all.ron", "items/axe.ron", "items/bow.ron"];
    for id in ["axe", "bow"] {
        fs::write(
            folder.path().join(format!("items/{id}.ron")),
            format!(r#"(id: "{id}", price: 1, needs: ["stone"])"#),
        )
        .unwrap();
    }
    let read = || names.map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    let (before, second) = (read(), folder.path().join(names[1]));
    workspace.refresh(&[path("items")]);
    workspace
        .edit("Rename", |edit| edit.rename(&at("items/stone"), "rock"))
        .unwrap();

    let writable = second.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&second, read_only).unwrap();
    assert!(workspace.save().unwrap_err().to_string().contains(names[1]));
    assert_eq!(read(), before);
    fs::set_permissions(&second, writable).unwrap();
    assert_eq!(workspace.save().unwrap(), names.map(path));
    assert_eq!(
        read(),
        before.map(|text| text.replace("\"stone\"", "\"rock\""))
    );
}

#[test]
fn an_added_picture_replaces_no_file_and_undo_takes_it_away_also_after_a_save() {
    let (folder, mut workspace) = workspace();
    let mut add = |bytes: &[u8]| {
        let mut added = None;
        workspace
            .edit("Add", |edit| {
                added = Some(edit.add_asset("my:cat.PNG", bytes.to_vec(), None)?);
                Ok(())
            })
            .unwrap();
        workspace.save().unwrap();
        workspace.refresh(&[path("")]);
        added.unwrap().to_string()
    };
    assert_eq!(
        [add(b"\x89one"), add(b"\x89one"), add(b"\x89two")],
        ["art/my_cat.PNG", "art/my_cat.PNG", "art/my_cat_2.PNG"]
    );
    assert!(workspace.undo_or_redo(UndoDirection::Undo) && workspace.save().is_ok());
    assert_eq!(
        fs::read(folder.path().join("art/my_cat.PNG")).unwrap(),
        b"\x89one"
    );
    assert!(!folder.path().join("art/my_cat_2.PNG").exists());
    let refusal = edited(workspace.project(), |edit| {
        edit.add_asset("cat.jpg", Vec::new(), None).map(drop)
    })
    .unwrap_err();
    assert!(refusal.contains("svg, png, wav"));
}

#[test]
fn an_unsaved_rename_takes_in_a_change_on_disk_to_the_same_record() {
    let (folder, mut workspace) = workspace();
    workspace
        .edit("Rename", |edit| edit.rename(&at("items/stone"), "rock"))
        .unwrap();
    let on_disk = ITEMS.replace("price: 1)", "price: 8)");
    fs::write(folder.path().join("items/all.ron"), &on_disk).unwrap();
    workspace.save().unwrap();
    assert_eq!(
        text(workspace.project(), "items/all.ron"),
        on_disk.replace("stone", "rock")
    );
}
