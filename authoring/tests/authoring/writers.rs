//! Saves that meet other writers.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use playbench_authoring::{EditError, Transaction, Workspace};
use playbench_core::Project;
use playbench_core::save::SaveError;

use crate::fixture::*;

const AXE: &str = r#"(id: "axe", price: 1)"#;

fn open(root: &Path) -> Workspace {
    Workspace::open(root, Vec::new()).unwrap()
}

fn on_disk(root: &Path) -> Project {
    Project::open(root, Vec::new()).unwrap()
}

fn rename(edit: &mut Transaction) -> Result<(), EditError> {
    edit.rename(&at("items/stone"), "rock")
}

fn use_stone(edit: &mut Transaction) -> Result<(), EditError> {
    edit.set_ron(&at("items/axe.needs"), r#"["stone"]"#)?;
    match edit.new_errors().first() {
        Some(error) => Err(error.to_string().into()),
        None => Ok(()),
    }
}

#[test]
fn of_two_edits_that_write_different_files_the_second_sees_the_first() {
    for is_renamed_first in [true, false] {
        let (folder, _) = workspace();
        let root = folder.path();
        fs::write(root.join("items/axe.ron"), AXE).unwrap();
        let (renamer, user) = (open(root), open(root));
        if is_renamed_first {
            renamer.edit_and_save(rename).unwrap();
            let refusal = user.edit_and_save(use_stone).unwrap_err().to_string();
            assert!(refusal.contains("`stone`"), "{refusal}");
        } else {
            user.edit_and_save(use_stone).unwrap();
            renamer.edit_and_save(rename).unwrap();
            assert_eq!(get(&on_disk(root), "items/axe.needs[0]"), "rock");
        }
        assert_eq!(on_disk(root).findings(), []);
    }
}

#[test]
fn a_file_that_appears_or_goes_during_an_edit_counts_and_one_that_is_not_read_does_not() {
    let (folder, workspace) = workspace();
    let (root, tries) = (folder.path(), Cell::new(0));
    let axe = root.join("items/axe.ron");
    let edit = |edit: &mut Transaction| {
        if tries.replace(tries.get() + 1) == 0 {
            fs::write(&axe, r#"(id: "axe", price: 1, needs: ["stone"])"#).unwrap();
        }
        fs::write(root.join("log.json"), tries.get().to_string()).unwrap();
        rename(edit)
    };
    workspace.edit_and_save(edit).unwrap();
    assert_eq!(tries.get(), 2);
    assert_eq!(get(&on_disk(root), "items/axe.needs[0]"), "rock");

    let workspace = open(root);
    fs::remove_file(axe).unwrap();
    let use_axe = |edit: &mut Transaction| {
        edit.set_ron(&at("items/rock.needs"), r#"["axe"]"#)?;
        Ok(edit.new_errors().len())
    };
    assert_eq!(workspace.edit_and_save(use_axe), Ok(1));
}

#[test]
fn a_rename_is_not_saved_in_silence_after_a_use_was_added_on_disk() {
    for how in ["unseen", "seen", "restored"] {
        let (folder, mut workspace) = workspace();
        let root = folder.path();
        workspace.edit("Rename", rename).unwrap();
        let axe = r#"(id: "axe", price: 1, needs: ["stone"])"#;
        fs::write(root.join("items/axe.ron"), axe).unwrap();
        if how == "seen" {
            workspace.refresh(&[path("items/axe.ron")]);
        } else if how == "restored" {
            let work = workspace.unsaved_work();
            workspace = open(root);
            workspace.restore(&work);
        }
        let Err(SaveError::InvalidMerge(error)) = workspace.save() else {
            panic!("{how}: it was saved");
        };
        assert!(error.starts_with("items/axe.ron:1:31: "), "{error}");
        assert_eq!(on_disk(root).findings(), []);
        // Once told, a designer may save it like any unfinished work.
        assert_eq!(workspace.save().unwrap(), [path("items/all.ron")]);
    }
}

#[test]
fn an_error_that_one_side_has_alone_or_that_is_fixed_does_not_hold_up_a_save() {
    let (folder, mut workspace) = workspace();
    workspace.edit("Rename", rename).unwrap();
    let mistake = |edit: &mut Transaction| edit.set_ron(&at("items/sword.needs"), r#"["ours"]"#);
    workspace.edit("Mistake", mistake).unwrap();
    let axe = r#"(id: "axe", price: 1, needs: ["stone", "theirs"])"#;
    fs::write(folder.path().join("items/axe.ron"), axe).unwrap();
    workspace.refresh(&[path("")]);
    let mend = |edit: &mut Transaction| edit.set_ron(&at("items/axe.needs[0]"), r#""rock""#);
    workspace.edit("Mend", mend).unwrap();
    assert_eq!(workspace.save().unwrap().len(), 2);
}
