//! The Search, Changes and Problems panels, and the frame around the views.

use std::process::Command;

use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use playbench_core::save::Lock;

use crate::driver::*;
use crate::tables::changed_lines;

#[test]
fn a_value_is_found_in_the_view_or_the_project_and_replaced_where_it_is_ticked() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver.go_to("furniture/desk").control(Key::F).write("desk");
    assert!(driver.shows("furniture/desk.name.en: ") && !driver.shows("furniture/lamp.requires"));
    driver
        .harness
        .key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    driver
        .settle()
        .write("wall")
        .click("Whole value")
        .fill("Replace with", "Wal");
    assert!(driver.shows("did you mean `Wall`?"));
    driver.fill("Replace with", "Floor");
    assert!(driver.shows("furniture/clock.place: Wall → Floor") && driver.shows("All saved"));
    driver
        .click("Replace in furniture/clock.place")
        .click("Replace 5 values");
    assert_eq!(
        changed_lines(&before, &driver.saved(FURNITURE)),
        ["place: Floor,"; 5]
    );
    assert_eq!(driver.stored("furniture/clock.place"), "Wall");
    assert_eq!(driver.control(Key::Z).saved(FURNITURE), before);
}

#[test]
fn changes_since_the_save_and_since_the_commit_are_listed_and_reverted_one_by_one() {
    let mut driver = Driver::on_game("sokoban", |root| {
        for arguments in [
            "init -q",
            "add .",
            "-c user.name=A -c user.email=a@example.com -c commit.gpgsign=false commit -qm First",
        ] {
            assert!(
                Command::new("git")
                    .current_dir(root)
                    .args(arguments.split(' '))
                    .status()
                    .unwrap()
                    .success()
            );
        }
    });
    let before = driver.read(FURNITURE);
    driver
        .go_to("furniture/desk")
        .fill("price", "21")
        .control(Key::S)
        .fill("name.en", "Bureau")
        .click("Changes button");
    assert!(driver.shows("desk •") && driver.shows("→ Bureau") && !driver.shows("20 → 21"));
    driver
        .click("Since the last commit")
        .wait_for("furniture/desk price: 20 → 21")
        .click("Revert furniture/desk price");
    assert!(driver.shows("→ Bureau") && !driver.shows("20 → 21"));
    assert_eq!(
        driver
            .click("Revert furniture/desk name.en")
            .saved(FURNITURE),
        before
    );
    assert!(driver.shows("Nothing has changed") && !driver.shows("desk •"));
}

#[test]
fn edits_go_on_while_a_save_waits_for_another_program() {
    let mut driver = Driver::sample();
    driver.go_to("furniture/desk").fill("price", "21");
    let lock = Lock::acquire(&driver.path("")).unwrap();
    driver
        .harness
        .key_press_modifiers(Modifiers::COMMAND, Key::S);
    driver.harness.run_steps(3);
    driver.harness.event(egui::Event::Text("5".to_owned()));
    driver.harness.run_steps(3);
    assert!(driver.shows("Saving…"));
    drop(lock);
    assert!(driver.settle().read(FURNITURE).contains("price: 21,") && !driver.shows("All saved"));
    assert_eq!(driver.stored("furniture/desk.price"), 215);
}

#[test]
fn tabs_close_by_key_and_help_has_the_manual_and_the_keys() {
    let mut driver = Driver::sample();
    driver.click("furniture").press(&[Key::F1]);
    assert!(driver.shows("Everything here works in the editor"));
    assert!(driver.control(Key::W).shows("desk.price: 20") && !driver.shows("Everything here"));
    assert!(!driver.control(Key::W).shows("desk.price: 20"));
    assert!(
        driver
            .click("Help")
            .click_containing("Keys")
            .shows("Fill down")
    );
}

#[test]
fn a_file_of_levels_is_imported_from_the_file_menu() {
    let (mut driver, elsewhere) = (Driver::sample(), tempfile::tempdir().unwrap());
    let file = elsewhere.path().join("hall.xsb");
    std::fs::write(&file, "#####\n#@$.#\n#####\nTitle: Hall\n").unwrap();
    driver
        .click("File")
        .click_containing("Import")
        .write(&file.display().to_string())
        .wait_for("Import into stages")
        .click("Import");
    assert_eq!(
        driver.stored("stages/hall_001.grid[1]"),
        serde_json::json!([0, 5, 3, 2, 0])
    );
}

#[test]
fn a_finding_moves_no_field_and_is_first_among_the_problems_and_tab_goes_to_the_next_field() {
    let mut driver = Driver::on_game("sokoban", |root| {
        let text = std::fs::read_to_string(root.join(FURNITURE)).unwrap();
        std::fs::write(root.join(FURNITURE), text.replace("\"ko\"", "\"kr\"")).unwrap();
    });
    let place = |driver: &Driver| driver.harness.get_by_label("price").rect();
    let before = place(driver.go_to("furniture/television"));
    driver
        .click("name.en")
        .control(Key::A)
        .press(&[Key::Delete]);
    assert_eq!(place(&driver), before);
    driver.click("footprint.width").press(&[Key::Tab]);
    assert!(
        driver
            .harness
            .get_by_label("footprint.height")
            .accesskit_node()
            .is_focused()
    );
    driver.write("16").wait_for("the floor is");
    let top = |words| {
        driver
            .harness
            .get_all_by_label_contains(words)
            .map(|row| row.rect().top())
            .fold(0.0, f32::max)
    };
    assert!(top("the floor is") < top("`kr`"));
}

#[test]
fn commands_follow_what_is_open_and_undo_shows_what_it_changes() {
    let mut driver = Driver::sample();
    driver
        .go_to("furniture/television")
        .control(Key::T)
        .press(&[Key::Enter]);
    assert!(driver.shows("requires[0]"));
    driver
        .fill("price", "1")
        .go_to("Quest graph")
        .control(Key::N);
    driver.write("errand").press(&[Key::Enter]);
    assert_eq!(driver.stored("quests/errand.id"), "errand");
    driver
        .control(Key::Z)
        .go_to("stages/doorstep")
        .control(Key::Z);
    assert!(driver.shows("requires[0]"));
}
