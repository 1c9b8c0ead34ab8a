//! A game whose files were not written for Playbench.

use std::fs;

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use crate::driver::*;

const CRYPT: &str = "tests/editor/crypt";
const MOBS: &str = "mobs.ron";
const OBJECTS: &str = "objects.ron";

/// The editor on the first mob, and the text of its file.
fn crypt() -> (Driver, String) {
    let driver = Driver::on(CRYPT, |_| ());
    let before = driver.read(MOBS);
    (driver, before)
}

#[test]
fn another_branch_of_a_union_keeps_the_fields_that_both_have() {
    let (mut driver, before) = crypt();
    driver.click("Kind of ai").click("Ranged");
    driver.click("Kind of amount").click("2 values");
    assert_eq!(
        driver.fill("amount[1]", "4").saved(MOBS),
        before
            .replace(
                r#""Melee", speed: 2.5, reach: 1.5"#,
                r#""Ranged", speed: 2.5, range: 0.0"#
            )
            .replace("amount: 3", "amount: (0, 4)")
    );
}

#[test]
fn plain_values_keep_the_way_that_they_are_written() {
    let (mut driver, before) = crypt();
    driver.fill("id", "9").fill("glyph", "é");
    driver.fill("count.end", "5").fill("scale[2]", "3");
    driver.click("leader").write("pawn").press(&[Key::Enter]);
    driver
        .fill("extra.mood", "Angry")
        .fill("extra.shot.Arc", "4");
    assert_eq!(
        driver.saved(MOBS),
        before
            .replace("id: 7", "id: 9")
            .replace("'p'", "'é'")
            .replace("1..3", "1..5")
            .replace("(1.0, 1.0, 1.0)", "(1.0, 1.0, 3.0)")
            .replacen("leader: Boss", "leader: Enemy(Pawn)", 1)
            .replace("Calm", "Angry")
            .replace("Arc(2.0)", "Arc(4.0)")
    );
}

#[test]
fn a_changed_key_keeps_its_place_and_its_comment_and_replaces_no_other() {
    let (mut driver, before) = crypt();
    driver.click("Change the key of resist.Fire");
    driver.click("New key of resist");
    driver
        .harness
        .get_by_role_and_label(Role::Button, "Ice")
        .click();
    driver.settle();
    assert!(driver.shows("there is an entry for `Ice` already"));
    driver.click("New key of resist").click("Poison");
    driver.click("Change key").click("Add to resist");
    assert_eq!(
        driver.click("Add entry").saved(MOBS),
        before
            .replace("Fire: 0.5", "Poison: 0.5")
            .replace("Ice: 1.0,\n", "Ice: 1.0,\n            Fire: 0.0,\n")
    );
}

#[test]
fn each_level_of_an_option_is_set_and_cleared() {
    let (mut driver, before) = crypt();
    assert!(driver.shows("The game's default"));
    for (button, text) in [
        ("Set limit", "limit: Some(None),"),
        ("Set limit", "limit: Some(Some(0)),"),
        ("Empty limit", "limit: Some(None),"),
        ("Clear limit", "limit: None,"),
        ("is_marked", "is_marked: Some(()),"),
        ("is_marked", "is_marked: None,"),
    ] {
        assert!(driver.click(button).saved(MOBS).contains(text), "{text}");
    }
    assert_eq!(
        driver.click("Set hp").saved(MOBS),
        before.replace("extra:", "hp: 0,\n        extra:")
    );
}

#[test]
fn a_record_that_is_a_list_takes_a_variant_that_its_type_lacks() {
    let (mut driver, _) = crypt();
    driver.go_to(r#"objects/["core.wall"]"#);
    driver.click("[0]").click("Other…").write("Armor");
    driver.press(&[Key::Enter]).fill("[1].Strength", "4");
    assert!(driver.saved(OBJECTS).contains("[Armor, Strength(4)]"));
    driver.click("Give [0] a value").click("Whole number");
    assert!(driver.saved(OBJECTS).contains("[Armor(0), Strength(4)]"));
}

#[test]
fn the_id_of_a_record_under_a_variant_is_suggested_and_chosen() {
    let (mut driver, _) = crypt();
    driver.click("New in mobs").click("Create");
    assert!(driver.saved(MOBS).contains("Enemy(Drone): ("));
    driver.click("Rename record").click("Choose the id.Enemy");
    driver.click("Other…").write("Ghost").press(&[Key::Enter]);
    let text = driver.click("Rename").saved(MOBS);
    assert!(text.contains("Enemy(Ghost): (") && !text.contains("Drone"));
    driver.click("Duplicate record").click("Create");
    assert!(driver.saved(MOBS).contains("Enemy(Ghost2): ("));
}

#[test]
fn lone_settings_open_on_their_form_and_offer_no_second_record() {
    let (mut driver, _) = crypt();
    driver.click("settings").fill("volume", "6");
    assert_eq!(driver.saved("settings.ron"), "(volume: 6)\n");
    for offer in ["New in settings", "Duplicate record", "Rename record"] {
        assert!(!driver.shows(offer), "{offer}");
    }
}

#[test]
fn a_table_has_the_ids_and_values_of_records_that_are_no_structs() {
    let (mut driver, _) = crypt();
    driver.click("objects");
    assert!(driver.shows(r#"["core.wall"]: core.wall"#) && driver.shows("Strength(3)"));
}

#[test]
fn the_welcome_screen_makes_a_project_of_a_folder_of_ron_files() {
    let mut driver = Driver::start(None, tempfile::tempdir().unwrap());
    let items = r#"{"potion": (price: 10), "bomb": (price: 40)}"#;
    fs::create_dir(driver.path("game")).unwrap();
    fs::write(driver.path("game/items.ron"), items).unwrap();
    fs::write(driver.path("game/broken.ron"), "(price: ").unwrap();
    let folder = driver.path("game").display().to_string();
    driver.fill("Project folder", &folder).click("Open");
    driver.wait_until(|driver| driver.shows("2 records in 1 collection"));
    assert!(driver.shows("`broken.ron` is left out"));
    assert!(!driver.path("game/playbench.ron").exists());
    driver.click("Make it a project");
    driver.wait_until(|driver| driver.shows("items/potion"));
    assert_eq!(
        driver.fill("price", "15").saved("game/items.ron"),
        items.replace("10", "15")
    );
}

#[test]
fn a_dropped_sheet_becomes_a_new_collection() {
    let (mut driver, _) = crypt();
    let folder = tempfile::tempdir().unwrap();
    let sheet = folder.path().join("Spells.csv");
    fs::write(&sheet, "cost,name\n3,spark\n3,frost\n").unwrap();
    driver.drop_file(&sheet).click("A new collection");
    driver.fill("Id columns", "name");
    driver.wait_until(|driver| driver.shows("from 2 records"));
    driver.click("Import");
    assert!(driver.shows("spells/frost") && driver.saved("spells.ron").contains("cost: 3"));
}
