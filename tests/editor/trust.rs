use std::fs;

use egui::Key;
use playbench_authoring::Workspace;

use crate::driver::*;

#[test]
fn a_change_on_disk_appears_beside_an_unsaved_edit_and_outlives_undo() {
    let mut driver = Driver::sample();
    let on_disk = driver.read(FURNITURE).replace("\"Desk\"", "\"Bureau\"");
    driver.click("furniture/desk").fill("price", "33");
    fs::write(driver.path(FURNITURE), &on_disk).unwrap();
    driver.wait_until(|driver| driver.shows("Buy Bureau for 33"));
    assert_eq!(
        driver.saved(FURNITURE),
        on_disk.replacen("price: 20", "price: 33", 1)
    );
    assert_eq!(
        driver.control(Key::Z).control(Key::Z).saved(FURNITURE),
        on_disk
    );
}

#[test]
fn a_focused_field_does_not_write_stale_text_over_a_change_on_disk() {
    let mut driver = Driver::sample();
    driver.click("furniture/desk").click("price");
    fs::write(
        driver.path(FURNITURE),
        driver.read(FURNITURE).replacen("price: 20", "price: 50", 1),
    )
    .unwrap();
    driver
        .wait_until(|driver| driver.game()["shop"]["desk"] == 50)
        .press(&[Key::End])
        .write("1")
        .press(&[Key::Tab]);
    assert_eq!(driver.game()["shop"]["desk"], 501);
}

#[test]
fn the_same_field_changed_on_disk_is_asked_about() {
    for (answer, price) in [("Keep mine", "price: 33"), ("Take the disk's", "price: 50")] {
        let mut driver = Driver::sample();
        let before = driver.read(FURNITURE);
        driver.click("furniture/desk").fill("price", "33");
        fs::write(
            driver.path(FURNITURE),
            before.replacen("price: 20", "price: 50", 1),
        )
        .unwrap();
        driver.wait_until(|driver| {
            driver.shows("furniture.ron changed on disk") && driver.shows(answer)
        });
        assert_eq!(
            driver.click(answer).saved(FURNITURE),
            before.replacen("price: 20", price, 1)
        );
    }
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edit() {
    let mut driver = Driver::sample();
    let writable = driver.path(FURNITURE).metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(driver.path(FURNITURE), read_only).unwrap();
    driver
        .click("furniture/desk")
        .fill("price", "33")
        .click("File")
        .click("Quit")
        .click("Save");
    assert!(driver.shows("is read-only") && !driver.read(FURNITURE).contains("price: 33"));
    fs::set_permissions(driver.path(FURNITURE), writable).unwrap();
    assert!(driver.click("OK").saved(FURNITURE).contains("price: 33"));
}

#[test]
fn leaving_with_unsaved_work_asks_first_and_the_open_record_is_remembered() {
    let mut driver = Driver::sample();
    driver
        .click("stages/kitchen")
        .stroke(8, &[[0, 0]])
        .control(Key::O)
        .click("Cancel");
    assert!(driver.shows("Save 1 file"));
    driver.control(Key::O).click("Save");
    assert!(
        driver.shows("New from sample")
            && driver.read("sokoban/stages/kitchen.csv").starts_with('0')
    );
    assert_eq!(driver.restart().game()["stage"], "kitchen");
}

#[test]
fn the_welcome_screen_makes_a_project_from_the_sample() {
    let mut driver = Driver::start(None, tempfile::tempdir().unwrap());
    let folder = driver.path("game").display().to_string();
    driver.fill("Project folder", &folder).click("Open");
    driver.wait_until(|driver| driver.shows("it has no playbench.ron"));
    driver.click("New from sample");
    driver.wait_until(|driver| driver.shows("stages/doorstep"));
    assert_eq!(driver.game()["stage"], "doorstep");
}

#[test]
fn unsaved_work_is_offered_back_after_a_crash_until_it_is_saved() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver
        .click("furniture/desk")
        .fill("price", "33")
        .wait_until(|driver| driver.autosaves() == 1);
    // An editor that is still running keeps its work to itself.
    assert!(!driver.beside().shows("Restore"));

    let mut driver = driver.restart();
    assert!(driver.click("Ask next time").shows("All saved"));
    fs::write(
        driver.path(FURNITURE),
        before.replace("\"Desk\"", "\"Bureau\""),
    )
    .unwrap();
    let mut driver = driver.restart();
    driver.click("Restore");
    let mut driver = driver.restart();
    assert_eq!(
        driver.click("Restore").saved(FURNITURE),
        before
            .replace("\"Desk\"", "\"Bureau\"")
            .replacen("price: 20", "price: 33", 1)
    );
    let driver = driver.restart();
    assert!(!driver.shows("Restore") && driver.autosaves() == 0);
}

#[test]
fn work_that_was_discarded_is_not_offered_back() {
    let mut driver = Driver::sample();
    driver
        .click("furniture/desk")
        .fill("price", "33")
        .wait_until(|driver| driver.autosaves() == 1);
    assert_eq!(
        driver
            .click("File")
            .click("Quit")
            .click("Discard changes")
            .autosaves(),
        0
    );
}

#[test]
fn unsaved_work_follows_a_project_that_is_moved() {
    let mut driver = Driver::sample();
    driver
        .click("furniture/desk")
        .fill("price", "33")
        .wait_until(|driver| driver.autosaves() == 1);
    let from = driver.path("");
    let moved = tempfile::tempdir().unwrap();
    fs::remove_dir(moved.path()).unwrap();
    fs::rename(from, moved.path()).unwrap();
    drop(driver);
    let workspace = Workspace::open(moved.path(), crate::games().definitions()).unwrap();
    let mut driver = Driver::start(Some(workspace), moved);
    assert!(
        driver
            .click("Restore")
            .saved(FURNITURE)
            .contains("price: 33")
    );
}

#[test]
fn the_editor_says_what_it_did_about_a_save_that_was_cut_off() {
    let driver = Driver::on("content", |root| {
        let journal =
            r#"{"version": 1, "writes": [{"path": "a.json", "old": null, "new": "e30="}]}"#;
        fs::write(root.join(".playbench-journal"), journal).unwrap();
    });
    assert!(driver.shows("a save of `a.json` was cut off, and is now completed"));
}
