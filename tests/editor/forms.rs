use std::fs;

use egui::{Key, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::driver::*;

const PLANTS: &str = "plants/vegetables.ron";

#[test]
fn a_price_shows_in_the_game_at_once_and_is_one_step_and_one_line() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver.click("furniture/desk").fill("price", "135");
    assert!(driver.shows("Buy Desk for 135") && driver.read(FURNITURE) == before);
    assert_eq!(
        driver.saved(FURNITURE),
        before.replacen("price: 20", "price: 135", 1)
    );
    driver.click("Edit").click("Undo Set desk.price");
    assert_eq!(
        (driver.saved(FURNITURE), &driver.game()["shop"]["desk"]),
        (before, &20.into())
    );
}

#[test]
fn a_number_out_of_bounds_is_not_written() {
    let mut driver = Driver::on(GARDEN, |_| ());
    driver.fill("days", "3666");
    assert!(driver.shows("the allowed range is 1 to 365"));
    assert!(driver.saved(PLANTS).contains("days: 60, // a fast kind"));
}

#[test]
fn every_kind_of_value_has_a_widget() {
    let mut driver = Driver::on(GARDEN, |_| ());
    driver
        .fill("name.en", "Runner \"bean\"")
        .click("Decrease frost")
        .click("Clear tint")
        .click("season")
        .click("Autumn")
        .click("Increase spacing[1]");
    driver
        .click("Pick art")
        .write("hot pepper")
        .press(&[Key::Enter])
        .click("Remove companions.corn")
        .click("Add to companions")
        .write("be")
        .press(&[Key::Enter]);
    driver
        .click("harvest[1].Maybe.Seeds.plant")
        .write("co")
        .press(&[Key::Enter])
        .click("Add to harvest")
        .click("harvest[2]")
        .click("Coins");
    let grip = |index| {
        driver
            .harness
            .get_by_label(&format!("Move harvest[{index}]"))
            .rect()
            .center()
    };
    let path = [grip(1), grip(1) - egui::vec2(0.0, 10.0), grip(0)];
    insta::assert_snapshot!(driver.drag(PointerButton::Primary, &path).saved(PLANTS), @r#"
    #![enable(implicit_some)]
    [
        (
            id: "bean",
            name: {"en": "Runner \"bean\"", "ko": "콩"},
            art: "🌶️",
            days: 60, // a fast kind
            frost: -0.1,
            tint: None,
            season: Autumn,
            spacing: (1, 2),
            companions: {"bean": 0.0},
            harvest: [
                Maybe(Seeds(plant: "corn", count: 2)), // to sow again
                Coins(3),
                Coins(0),
            ],
        ),
        (id: "corn", name: {"en": "Corn", "ko": "옥수수"}, art: "🌽", days: 90, frost: 4.0, season: Summer),
    ]
    "#);
}

#[test]
fn showing_wrong_values_changes_nothing() {
    let wrong = r#"(id: "odd", name: 5, art: "x", days: 9999, frost: "cold", tint: "red", season: Winter, spacing: (1,), companions: [], harvest: [Coins, 7])"#;
    let mut driver = Driver::on(GARDEN, |folder| {
        fs::write(folder.join("plants/odd.ron"), wrong).unwrap();
    });
    driver.click("plants/odd");
    assert!(
        driver.shows("there is no variant `Winter`")
            && driver.shows("`days` is `9999`, which is too large")
    );
    driver.click("days").press(&[Key::Tab; 30]);
    assert!(driver.shows("All saved"));
    assert_eq!(
        driver
            .click("Replace frost with a valid value")
            .saved("plants/odd.ron"),
        wrong.replace("\"cold\"", "0.0")
    );
}

#[test]
fn records_are_created_duplicated_and_deleted() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver.click("New in furniture").write("DESK");
    assert!(driver.shows("`furniture` already has `desk`"));
    driver
        .press(&[Key::Enter])
        .write("_lamp")
        .press(&[Key::Enter])
        .control(Key::D)
        .click("Create");
    assert_eq!(
        driver
            .saved(FURNITURE)
            .matches("name: {\"en\": \"DESK_lamp\"},\n        art: \"❓\",\n        price: 0,\n")
            .count(),
        2
    );
    driver
        .press(&[Key::Delete])
        .click("Delete")
        .click("furniture/DESK_lamp")
        .click("Delete record")
        .click("Delete");
    assert_eq!(driver.saved(FURNITURE), before);
    driver.click("furniture/desk").press(&[Key::Delete]);
    assert!(driver.shows("That leaves 4 uses") && driver.shows("furniture/radio.requires[0]"));
}

#[test]
fn shortcuts_keep_quiet_while_text_is_typed() {
    let mut driver = Driver::sample();
    driver
        .click("furniture/desk")
        .click("name.ko")
        .control(Key::D)
        .control(Key::N)
        .press(&[Key::End, Key::Delete]);
    assert!(!driver.shows("Create") && !driver.shows("Delete desk?"));
    driver
        .fill("price", "5")
        .fill("Filter the project", "x")
        .control(Key::Z);
    assert_eq!(driver.game()["shop"]["desk"], 5);
}

#[test]
fn a_file_that_does_not_parse_is_fixed_in_the_source() {
    let mut good = String::new();
    let mut driver = Driver::on_game("sokoban", |folder| {
        good = format!(
            "\u{feff}{}",
            fs::read_to_string(folder.join(FURNITURE))
                .unwrap()
                .replace('\n', "\r\n")
        );
        fs::write(
            folder.join(FURNITURE),
            good.replacen("price: 20,", "price: 20", 1),
        )
        .unwrap();
    });
    driver
        .click("a comma is missing here")
        .write(",")
        .wait_until(|driver| driver.shows("No problems"));
    assert_eq!(driver.saved(FURNITURE), good);
}
