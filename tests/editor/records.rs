use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::driver::*;

const QUESTS: &str = "sokoban/quests.ron";
const SQUARE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8"/></svg>"#;

#[test]
fn renaming_an_item_changes_its_uses_and_not_a_longer_id_or_the_same_word() {
    let mut driver = Driver::on_game("sokoban", |root| {
        let more = r#"[(id: "desk_lamp", name: {"en": "desk", "ko": "desk"}, art: "💡", price: 1, requires: ["desk"]), (id: "bulb", name: {"en": "Bulb", "ko": "전구"}, art: "💡", price: 1, requires: ["desk_lamp"])]"#;
        std::fs::create_dir(root.join("sokoban/furniture"))
            .and_then(|()| std::fs::write(root.join("sokoban/furniture/more.ron"), more))
            .unwrap();
    });
    let before = driver.files();
    driver
        .click("furniture/desk")
        .press(&[Key::F2])
        .write("chair");
    assert!(driver.shows("already has `chair`") && driver.shows("furniture/desk_lamp.requires[0]"));
    driver
        .control(Key::A)
        .write("bureau")
        .press(&[Key::Enter])
        .control(Key::S);
    let more = &before["sokoban/furniture/more.ron"];
    assert_eq!(
        driver.read("sokoban/furniture/more.ron"),
        String::from_utf8_lossy(more).replace(r#"["desk"]"#, r#"["bureau"]"#)
    );
    assert!(!driver.read(FURNITURE).contains(r#"requires: ["desk"]"#) && driver.shows("Used by 5"));
    assert_eq!(driver.control(Key::Z).control(Key::S).files(), before);
}

#[test]
fn renaming_a_stage_moves_its_files_and_its_tab_and_one_undo_reverts_all() {
    let mut driver = Driver::sample();
    let before = driver.files();
    driver
        .click("stages/kitchen")
        .press(&[Key::F2])
        .write("galley")
        .press(&[Key::Enter])
        .control(Key::S);
    let after = driver.files();
    assert_eq!(
        after["sokoban/stages/galley.csv"],
        before["sokoban/stages/kitchen.csv"]
    );
    assert!(
        driver
            .read("sokoban/stages/galley.ron")
            .contains(r#"was: ["kitchen"]"#)
            && driver.read(QUESTS).contains(r#"ClearsOf("galley")"#)
    );
    assert!(after.keys().all(|name| !name.contains("kitchen")) && driver.shows("Tiles"));
    assert_eq!(driver.game()["stage"], "galley");

    assert_eq!(driver.control(Key::Z).control(Key::S).files(), before);
    assert!(driver.shows("Tiles"));
}

#[test]
fn the_uses_of_a_record_are_listed_and_shown_before_it_is_deleted() {
    let mut driver = Driver::sample();
    driver
        .go_to("furniture/goldfish")
        .click("Used by 1")
        .click("quests/fish_supper.rewards[0].Item");
    assert!(driver.shows("Go to goldfish"));
    let quests = driver.read(QUESTS);
    driver.click("Go to goldfish").press(&[Key::Delete]);
    assert!(
        driver.shows("That leaves 1 use") && driver.shows("quests/fish_supper.rewards[0].Item")
    );
    assert_eq!(driver.click("Delete").saved(QUESTS), quests);
    assert!(driver.shows("there is no `goldfish` in `furniture`"));
}

#[test]
fn a_record_is_renamed_straight_from_typing_in_its_form() {
    let mut driver = Driver::sample();
    driver
        .click("furniture/desk")
        .fill("price", "30")
        .press(&[Key::F2])
        .write("bureau")
        .press(&[Key::Enter]);
    assert_eq!(driver.game()["shop"]["bureau"], 30);
}

#[test]
fn the_tab_that_is_opened_comes_into_view_however_many_there_are() {
    let mut driver = Driver::on("content", |_| ());
    let tables = [
        "furniture",
        "quests",
        "achievements",
        "battles",
        "units",
        "monsters",
        "augments",
        "skills",
        "gimmicks",
        "arenas",
        "fruits",
    ];
    for name in tables.into_iter().chain(["furniture"]) {
        driver.go_to(&format!("{name} table"));
        let place = |name: &str| {
            let mut tabs = driver.harness.query_all_by_role(Role::Tab);
            let is_named = |label: String| label.ends_with(name);
            tabs.find(|tab| tab.accesskit_node().label().is_some_and(is_named))
                .unwrap()
                .rect()
        };
        let panel = place("Problems").left() - 1.0..=place("Game").left() + 1.0;
        let tab = place(name);
        assert!(
            panel.contains(&tab.left()) && panel.contains(&tab.right()),
            "{name} is at {tab}"
        );
    }
}

#[test]
fn the_search_starts_afresh_on_its_keys_and_knows_a_game_by_its_short_name() {
    let mut driver = Driver::sample();
    driver.control(Key::P).write("no such thing");
    assert!(driver.shows("Nothing matches"));
    driver.go_to("sokoban balance");
    assert!(driver.shows("Run the playtest"));
}

#[test]
fn anything_is_gone_to_and_any_command_run_by_a_few_letters() {
    let mut driver = Driver::sample();
    driver.go_to("kitc");
    assert_eq!(driver.game()["stage"], "kitchen");
    driver.go_to("피아노");
    driver
        .harness
        .key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    driver.settle().write("dupl").press(&[Key::Enter]);
    assert!(driver.shows("Duplicate piano"));
    driver.press(&[Key::Escape]).go_to("quests tab");
    assert!(driver.shows("first_day: first_day"));
}

#[test]
fn a_dropped_picture_is_copied_in_and_offered_to_the_open_record() {
    let mut driver = Driver::sample();
    let elsewhere = tempfile::tempdir().unwrap();
    let file = elsewhere.path().join("desk.svg");
    std::fs::write(&file, "not a picture").unwrap();
    assert!(
        driver
            .click("furniture/chair")
            .drop_file(&file)
            .shows("`desk.svg` is damaged")
    );
    std::fs::write(&file, SQUARE).unwrap();
    let before = driver.files();
    assert!(
        driver
            .drop_file(&file)
            .click("Use it")
            .saved(FURNITURE)
            .contains(r#"art: "sokoban/art/desk_2.svg""#)
    );
    assert_eq!(driver.read("sokoban/art/desk_2.svg"), SQUARE);
    assert_eq!(
        driver
            .control(Key::Z)
            .control(Key::Z)
            .control(Key::S)
            .files(),
        before
    );
}
