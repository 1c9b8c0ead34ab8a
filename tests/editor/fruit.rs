//! The chain in the box, and Fruit Merge in the play panel.

use egui::{Event, Key, vec2};
use egui_kittest::kittest::Queryable;
use playbench_authoring::Workspace;
use serde_json::json;

use crate::driver::*;

const FRUITS: &str = "fruit/fruits.ron";
const SETTINGS: &str = "fruit/settings.ron";

/// The sample with no other game, and with one change to its settings.
fn driver_with(old: &str, new: &str) -> Driver {
    Driver::on_game("fruit", |root| {
        let settings = std::fs::read_to_string(root.join(SETTINGS)).unwrap();
        std::fs::write(root.join(SETTINGS), settings.replace(old, new)).unwrap();
    })
}

fn on_the_chain() -> Driver {
    let mut driver = driver_with("", "");
    driver.click("Fruit chain");
    driver
}

#[test]
fn each_drag_of_a_size_is_one_step_and_changes_only_that_number() {
    let mut driver = on_the_chain();
    let before = driver.saved(FRUITS);
    // What can be clicked of a fruit is 1.4 times its radius across, and the cherry's radius is 0.5.
    let scale = driver
        .harness
        .get_by_label("Level 1: cherry")
        .rect()
        .width()
        / 0.7;
    driver.pull(
        "Radius of cherry",
        vec2(-1.0, 1.0).normalized() * 0.2 * scale,
    );
    let smaller = driver.saved(FRUITS);
    assert_eq!(smaller, before.replace("radius: 0.5,", "radius: 0.3,"));
    driver.pull("Radius of cherry", vec2(-200.0, 200.0));
    assert_eq!(
        driver.saved(FRUITS),
        before.replace("radius: 0.5,", "radius: 0.2,")
    );
    assert_eq!(driver.control(Key::Z).saved(FRUITS), smaller);
    assert_eq!(driver.control(Key::Z).saved(FRUITS), before);
}

#[test]
fn a_drag_reaches_the_running_game_and_the_findings() {
    let mut driver = on_the_chain();
    driver.click("Play this box");
    let radius = |driver: &Driver| {
        let game = driver.game();
        let apple = game["fruits"]
            .as_array()
            .unwrap()
            .iter()
            .find(|fruit| fruit["id"] == "apple");
        apple.unwrap()["radius"].as_f64().unwrap()
    };
    assert_eq!(radius(&driver), 1.0);
    driver.pull("Radius of apple", vec2(-20.0, 20.0));
    driver.wait_until(|driver| driver.shows("no more than the 0.9 of `kiwi`"));
    assert!(radius(&driver) < 0.9);
}

#[test]
fn the_box_and_its_line_are_dragged_too() {
    let mut driver = on_the_chain();
    let before = driver.read(SETTINGS);
    driver.pull("Width of the box", vec2(900.0, 0.0));
    driver.pull("Height of the line", vec2(0.0, 900.0));
    assert_eq!(
        driver.saved(SETTINGS),
        before.replace("6.66", "20.0").replace("7.65", "1.0")
    );
}

#[test]
fn a_new_fruit_is_made_and_played_in_the_editor_alone() {
    let mut driver = on_the_chain();
    driver
        .click("Add a fruit")
        .fill("name.en", "Coconut")
        .fill("name.ko", "코코넛");
    let saved = driver.saved(FRUITS);
    for words in [
        r#"id: "fruit_12""#,
        "Coconut",
        "코코넛",
        "level: 12",
        "radius: 1.6",
        "score: 902",
    ] {
        assert!(saved.contains(words), "{words} in {saved}");
    }
    let workspace = Workspace::open(&driver.path(""), crate::games().definitions()).unwrap();
    assert_eq!(
        crate::games().check(workspace.project(), &Default::default()),
        []
    );
    driver.press(&[Key::F5, Key::Space]);
    assert_eq!(driver.game()["fruits"][0]["level"], 12);
}

#[test]
fn a_game_is_played_by_mouse_and_keys_to_a_name_in_the_ranking() {
    let mut driver = driver_with("drop_seconds: 1.0", "drop_seconds: 0.5");
    driver
        .click("fruits/cherry")
        .press(&[Key::F5, Key::Space])
        .click("Drop");
    assert_eq!(driver.game()["score"], 1);
    driver.press(&[Key::ArrowLeft; 12]).press(&[Key::ArrowDown]);
    assert!(driver.game()["fruits"][1]["x"].as_f64().unwrap() < -1.0);

    let tick = driver.press(&[Key::Escape]).game()["tick"].clone();
    driver.harness.run_steps(5);
    assert!(driver.shows("Paused") && driver.game()["tick"] == tick);
    driver
        .click("End the game")
        .click("Z")
        .send(Event::Text("oe!".to_owned()))
        .press(&[Key::Backspace, Key::Enter]);
    assert_eq!(
        driver.game()["ranking"],
        json!([{"name": "Zoe", "score": 1}])
    );
    assert!(driver.click("Title").click("Ranking").shows("1. Zoe 1"));
}

#[test]
fn versus_is_reached_through_the_lobby_and_played_to_a_result() {
    let mut driver = driver_with("line_height: 7.65", "line_height: 1.0");
    driver
        .click("fruits/kiwi")
        .press(&[Key::F5, Key::Escape])
        .click("End the game");
    assert!(driver.shows("Game over") && !driver.shows("Type your name"));
    driver.click("Title").click("Versus");
    // The bot keeps the window drawing, so there is nothing to wait for but its end.
    driver.harness.get_by_label("Play the bot").click();
    driver.wait_until(|driver| driver.game()["rival"]["out"] == true);
    assert!(driver.shows("Out") && driver.game()["over"] == false);
    assert!(
        driver
            .press(&[Key::Escape])
            .click("Leave and lose")
            .shows("You lose")
    );
}
