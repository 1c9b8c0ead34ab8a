//! Games in a process of their own: approving, playing, proving, playtesting and tuning.

use std::fs;

use egui::Key;

use crate::driver::*;

const ALLOW: &str = "Allow this command";

/// The editor on a project that has only this external game.
fn on_game(game: &str) -> Driver {
    let mut driver = Driver::on("tests/fixtures/external", |folder| {
        let manifest = fs::read_to_string(folder.join("playbench.ron")).unwrap();
        let is_kept = |line: &&str| !line.contains("command") || line.contains(game);
        let lines = Vec::from_iter(manifest.lines().filter(is_kept));
        fs::write(folder.join("playbench.ron"), lines.join("\n")).unwrap();
    });
    driver.is_live = true;
    driver
}

fn has_started(driver: &Driver) -> bool {
    driver
        .files()
        .keys()
        .any(|name| name.starts_with("started-"))
}

fn wait_for<'a>(driver: &'a mut Driver, words: &str) -> &'a mut Driver {
    driver.wait_until(|driver| driver.shows(words))
}

#[test]
fn a_command_runs_only_once_it_is_allowed_and_not_after_it_changes() {
    let mut driver = on_game("boxes");
    driver
        .fill("luck", "80")
        .press(&[Key::Enter, Key::F5, Key::F6]);
    assert!(driver.shows("python3 game.py boxes") && !has_started(&driver));
    wait_for(driver.click(ALLOW), "Solved in 2 actions");

    let changed = driver
        .read("playbench.ron")
        .replace("\"boxes\"]", "\"boxes\", \"Path('x').touch()\"]");
    fs::write(driver.path("playbench.ron"), changed).unwrap();
    wait_for(&mut driver, "The command of boxes has changed");
    assert!(driver.shows("boxes \"Path('x').touch()\"") && !driver.path("x").exists());
    wait_for(driver.click(ALLOW), "Solved in 2 actions");
    assert!(driver.path("x").exists());
}

#[test]
fn a_level_is_played_rewound_and_judged_again_after_an_edit() {
    let mut driver = on_game("boxes");
    wait_for(driver.click(ALLOW), "player at 1, 1");
    wait_for(driver.click("right"), "player at 2, 1");
    wait_for(driver.click("right"), "Won");
    assert!(driver.click("One action back").shows("player at 2, 1"));
    wait_for(driver.click("left"), "player at 1, 1");
    assert!(driver.shows("2 of 2"));

    wait_for(driver.fill("rows[1]", "#@#$.#"), "Unsolvable");
    assert!(driver.shows("2 later actions cannot be taken"));
    wait_for(driver.fill("rows[1]", "#@$ .#"), "Solved in 2 actions");
    wait_for(driver.click("Load the solution"), "0 of 2");
    wait_for(driver.click("levels/fair"), "Unsolvable");
}

#[test]
fn a_missed_target_is_tuned_in_one_step_to_undo() {
    let mut driver = on_game("coin");
    let before = driver.read("levels.ron");
    driver
        .click(ALLOW)
        .fill("luck", "95")
        .press(&[Key::Enter])
        .click("Balance of coin");
    wait_for(&mut driver, "Run the playtest").click("Run the playtest");
    wait_for(&mut driver, "100 runs from seed 1");
    assert!(driver.shows("levels/easy.luck 90 → 95"));
    driver.click("Tune levels/easy").click("Find values");
    wait_for(&mut driver, "These values meet the targets").click("Use these values");
    let tuned = driver.saved("levels.ron");
    assert!(
        (57..=64).any(|luck| tuned == before.replace("90", &luck.to_string())),
        "{tuned}"
    );
    assert_eq!(
        driver.control(Key::Z).saved("levels.ron"),
        before.replace("90", "95")
    );
}
