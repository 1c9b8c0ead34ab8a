//! Several writers at once, and projects that move.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use playbench_core::Project;

use crate::sandbox::*;

/// Runs the commands all at once, and returns whether each succeeded.
fn at_once(sandbox: &Sandbox, commands: &[Vec<&str>]) -> Vec<bool> {
    let start = |arguments: &Vec<&str>| {
        let mut command = sandbox.command(arguments);
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let children = Vec::from_iter(commands.iter().map(start));
    children
        .into_iter()
        .map(|mut child| child.wait().unwrap().success())
        .collect()
}

fn items(count: usize) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "playbench.ron",
        r#"(format: 1, collections: {"items": (files: "items/*.ron", schema: "item.json")})"#,
    );
    sandbox.write(
        "item.json",
        r#"{"properties": {"id": {"type": "string"}, "price": {"type": "integer"},
        "needs": {"type": "array", "items": {"x-ref": "items"}, "default": []}}}"#,
    );
    let records = String::from_iter((0..count).map(|n| format!("(id: \"i{n}\", price: -1),\n")));
    sandbox.write("items/all.ron", format!("[\n{records}]"));
    sandbox.write("items/other.ron", r#"(id: "other", price: 1)"#);
    sandbox
}

#[test]
fn a_rename_and_a_new_use_at_once_leave_a_project_that_loads() {
    for _ in 0..10 {
        let sandbox = items(300);
        let commands = [
            vec!["rename", "items/i0", "wool"],
            vec!["set", "items/other.needs", r#"["i0"]"#],
        ];
        let succeeded = at_once(&sandbox, &commands);
        assert!(succeeded[0]);
        let expected = if succeeded[1] { vec!["wool"] } else { vec![] };
        assert_eq!(
            sandbox.get("items/other.needs"),
            serde_json::json!(expected)
        );
    }
}

#[test]
fn each_of_many_writers_of_one_file_gets_its_turn() {
    let sandbox = items(40);
    let edits = Vec::from_iter((0..40).map(|n| (format!("items/i{n}.price"), n.to_string())));
    let commands = Vec::from_iter(
        edits
            .iter()
            .map(|(address, price)| vec!["set", address, price]),
    );
    assert_eq!(at_once(&sandbox, &commands), [true; 40]);
    let records = String::from_iter((0..40).map(|n| format!("(id: \"i{n}\", price: {n}),\n")));
    assert_eq!(sandbox.read("items/all.ron"), format!("[\n{records}]"));
}

/// The save of the project in the folder `name`, as `play` finds it.
fn save_of(sandbox: &Sandbox, name: &str) -> PathBuf {
    let project = Project::open(&sandbox.path(name), Vec::new()).unwrap();
    let folder = playbench_player::data_folder(&sandbox.path("saves"), &project);
    folder.unwrap().join("game.json")
}

fn progress(sandbox: &Sandbox, name: &str) -> Option<String> {
    fs::read_to_string(save_of(sandbox, name)).ok()
}

/// A project in `a` that has a save.
fn played() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("a/playbench.ron", "(format: 1)");
    fs::write(save_of(&sandbox, "a"), "won").unwrap();
    sandbox
}

/// Copies a project with its times, as a move to another disk does.
fn copy_with_times(from: &Path, to: &Path) {
    copy_folder(from, to);
    let time = from.join("playbench.ron").metadata().unwrap().modified();
    let file = fs::File::options()
        .write(true)
        .open(to.join("playbench.ron"));
    file.unwrap().set_modified(time.unwrap()).unwrap();
}

#[test]
fn saves_follow_a_project_that_is_moved_and_a_copy_starts_with_none() {
    let sandbox = played();
    let won = Some("won".to_owned());
    copy_with_times(&sandbox.path("a"), &sandbox.path("copy"));
    assert_eq!(progress(&sandbox, "copy"), None);

    fs::rename(sandbox.path("a"), sandbox.path("b")).unwrap();
    sandbox.write("b/playbench.ron", "(format: 1) // edited");
    assert_eq!(progress(&sandbox, "copy"), None);
    assert_eq!(progress(&sandbox, "b"), won);

    copy_with_times(&sandbox.path("b"), &sandbox.path("far/c"));
    fs::remove_dir_all(sandbox.path("b")).unwrap();
    sandbox.write("unrelated/playbench.ron", "(format: 1) // edited");
    assert_eq!(progress(&sandbox, "unrelated"), None);
    assert_eq!(progress(&sandbox, "far/c"), won);
    assert_eq!(sandbox.path("far/c").read_dir().unwrap().count(), 1);
}

#[test]
fn projects_that_change_places_keep_their_own_saves() {
    let sandbox = played();
    sandbox.write("b/playbench.ron", "(format: 1)");
    fs::write(save_of(&sandbox, "b"), "lost").unwrap();
    for (from, to) in [("a", "c"), ("b", "a"), ("c", "b")] {
        fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
    }
    assert_eq!(
        ["a", "b"].map(|name| progress(&sandbox, name).unwrap()),
        ["lost", "won"]
    );
}

#[test]
fn a_new_clone_at_the_same_path_keeps_the_saves_and_the_old_one_does_not_take_them_away() {
    let sandbox = played();
    fs::rename(sandbox.path("a"), sandbox.path("old")).unwrap();
    copy_folder(&sandbox.path("old"), &sandbox.path("a"));
    assert_eq!(
        ["a", "old", "a"].map(|name| progress(&sandbox, name).unwrap()),
        ["won"; 3]
    );
    assert_ne!(save_of(&sandbox, "a"), save_of(&sandbox, "old"));
}

#[test]
fn the_saves_of_version_0_1_are_found_and_then_follow_too() {
    let sandbox = played();
    fs::remove_file(save_of(&sandbox, "a").with_file_name("owner")).unwrap();
    assert_eq!(progress(&sandbox, "a").unwrap(), "won");
    fs::rename(sandbox.path("a"), sandbox.path("b")).unwrap();
    assert_eq!(progress(&sandbox, "b").unwrap(), "won");
}
