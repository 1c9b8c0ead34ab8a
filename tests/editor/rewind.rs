//! The play panel's timeline, and saving a replay test.

use egui::{Key, PointerButton};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::driver::*;

const REPLAY_TEST: &str = "sokoban/recordings/first.json";

/// Drags the timeline to this share of its length.
fn scrub(driver: &mut Driver, share: f32) -> &mut Driver {
    let rail = driver.harness.get_by_label("Rewind").rect();
    driver.drag(
        PointerButton::Primary,
        &[rail.center(), rail.lerp_inside([share, 0.5])],
    )
}

fn having_cleared_the_doorstep() -> Driver {
    let mut driver = Driver::sample();
    driver.press(&[Key::F5, Key::ArrowRight, Key::ArrowRight, Key::ArrowRight]);
    assert_eq!(driver.game()["solved"], true);
    driver
}

#[test]
fn the_past_plays_on_to_the_same_state_or_is_taken_over() {
    let mut driver = having_cleared_the_doorstep();
    let present = driver.game();
    assert!(driver.shows("input 3/3"));
    let past = scrub(&mut driver, 0.15).game();
    assert!(driver.shows("input 1/3"));
    assert_eq!(json!([past["solved"], past["moves"]]), json!([false, 1]));
    assert_eq!(driver.click("Game").press(&[Key::ArrowUp]).game(), past);
    assert!(driver.shows("This is the past"));
    assert_eq!(driver.click("Play on").game(), present);
    assert!(driver.shows("The same inputs come to the same result"));

    let game = scrub(&mut driver, 0.15)
        .click("Take over")
        .press(&[Key::ArrowLeft])
        .game();
    assert_eq!(json!([game["solved"], game["moves"]]), json!([false, 2]));
    assert_eq!(scrub(&mut driver, 1.0).game(), game);
}

#[test]
fn the_same_inputs_play_forward_on_a_changed_stage() {
    let mut driver = having_cleared_the_doorstep();
    scrub(&mut driver, 0.0);
    std::fs::write(
        driver.path(DOORSTEP),
        "0,0,0,0,0,0,0,0\n0,5,1,1,3,1,2,0\n0,0,0,0,0,0,0,0\n",
    )
    .unwrap();
    driver
        .wait_until(|driver| driver.game()["player"] == json!([1, 1]))
        .click("Play on");
    assert_eq!(driver.game()["boxes"], json!([[5, 1]]));
    assert!(driver.shows("The same inputs now come to this: solved yes → no, pushes 2 → 1"));
    assert!(
        !scrub(&mut driver, 0.0)
            .click("stages/attic")
            .click("Game")
            .shows("The same inputs")
    );
    assert!(scrub(&mut driver, 1.0).shows("solved yes → no"));
    assert!(driver.shows("Play on") && driver.click("Game").shows("Pause"));
}

#[test]
fn a_replay_test_warns_when_it_ends_otherwise_and_the_new_ending_can_be_accepted() {
    let mut driver = having_cleared_the_doorstep();
    driver
        .click("Keep this play as a test")
        .wait_until(|driver| driver.shows("Its outcome is (solved: yes, pushes: 2)"));
    assert!(
        driver
            .fill("Name", "../out")
            .shows("A name follows the rules of an id")
    );
    let saved = driver
        .fill("Name", "first")
        .click("Keep")
        .saved(REPLAY_TEST);
    assert!(saved.contains("\"stage doorstep\"") && driver.shows("No problems"));
    assert!(
        driver
            .click("Keep this play as a test")
            .fill("Name", "FIRST")
            .shows("first.json")
    );
    driver.click("Cancel");

    std::fs::write(
        driver.path(DOORSTEP),
        "0,0,0,0,0,0,0,0\n0,5,1,1,3,1,2,0\n0,0,0,0,0,0,0,0\n",
    )
    .unwrap();
    driver.wait_until(|driver| driver.shows("no longer ends as recorded: solved yes → no"));
    driver
        .click_containing("no longer ends as recorded")
        .click("Watch first");
    assert_eq!(driver.game()["boxes"], json!([[5, 1]]));
    driver
        .click("Accept first")
        .wait_until(|driver| !driver.shows("no longer ends as recorded"));
    assert!(driver.saved(REPLAY_TEST).contains("\"solved\": false"));
    assert!(
        !driver
            .click("Delete first")
            .control(Key::S)
            .path(REPLAY_TEST)
            .exists()
    );
    assert_eq!(
        driver.control(Key::Z).control(Key::Z).saved(REPLAY_TEST),
        saved
    );
}
