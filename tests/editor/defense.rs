//! The wave timeline and the path editor, and Merge Defense in the play panel.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use playbench_authoring::Workspace;
use serde_json::json;

use crate::driver::*;

const ORCHARD: &str = "defense/battles/orchard.ron";

/// The second battle, as six waves of which the fifth is one slow monster.
fn on_the_orchard() -> Driver {
    let mut driver = Driver::on_game("defense", |root| {
        let text = std::fs::read_to_string(root.join(ORCHARD)).unwrap();
        let wave = |groups: &str| format!("        (groups: [{groups}]),\n");
        let waves = wave(r#"(monster: "grub", count: 1, interval: 1.0)"#).repeat(4)
            + &wave(r#"(monster: "snail", count: 1, interval: 1.0)"#)
            + &wave(r#"(monster: "bat", count: 3, interval: 1.0, delay: 4.0)"#);
        let head = text.split_once("    waves:").unwrap().0;
        std::fs::write(
            root.join(ORCHARD),
            format!("{head}    waves: [\n{waves}    ],\n)\n"),
        )
        .unwrap();
    });
    driver.click("battles/orchard");
    driver
}

#[test]
fn a_group_is_dragged_and_stretched_in_one_step_each() {
    let mut driver = on_the_orchard();
    let before = driver.read(ORCHARD);
    driver
        .click("Wave 6: 510 hit points")
        .pull("Group of bat", vec2(-900.0, 0.0));
    let moved = driver.saved(ORCHARD);
    assert_eq!(moved, before.replace("delay: 4.0", "delay: 0.0"));
    driver.pull("End of bat", vec2(-900.0, 0.0));
    assert_eq!(
        driver.saved(ORCHARD),
        moved.replace("count: 3, interval: 1.0", "count: 3, interval: 0.0")
    );
    assert_eq!(driver.control(Key::Z).saved(ORCHARD), moved);
    assert_eq!(driver.control(Key::Z).saved(ORCHARD), before);
}

#[test]
fn a_battle_goes_on_in_wave_five_while_a_monster_and_wave_six_are_changed() {
    let mut driver = on_the_orchard();
    driver
        .click("Wave 5: 400 hit points")
        .click("0 units")
        .click("Cell 3, 3")
        .press(&[Key::Escape]);
    driver.is_live = true;
    let before = driver.click("Play from wave 5").game();
    assert_eq!(
        json!([
            before["wave"],
            before["board"][3],
            before["monsters"][0]["hp"]
        ]),
        json!([5, [0, 0, 0, 1], 400])
    );

    driver
        .click("Wave 6: 510 hit points")
        .pull("Group of bat", vec2(-900.0, 0.0));
    let after = driver
        .click("monsters/snail")
        .fill("hp", "7")
        .press(&[Key::Enter])
        .game();
    assert_eq!(
        json!([
            after["wave"],
            after["board"],
            after["gold"],
            after["monsters"][0]["hp"]
        ]),
        json!([5, before["board"], before["gold"], 7])
    );

    driver.wait_until(|driver| driver.game()["offer"] != json!([]));
    driver.harness.run_steps(20);
    driver
        .click_containing("1. ")
        .wait_until(|driver| driver.shows("Wave 6 in 1"))
        .wait_until(|driver| !driver.shows("Wave 6 in"));
    assert_eq!(driver.game()["monsters"][0]["id"], "bat");
}

#[test]
fn a_point_of_the_path_is_dragged_and_only_its_line_changes() {
    let mut driver = on_the_orchard();
    let before = driver.read(ORCHARD);
    let after = driver
        .click("Path")
        .pull("Point 4", vec2(-25.0, 0.0))
        .saved(ORCHARD);
    let changed = Vec::from_iter(
        before
            .lines()
            .zip(after.lines())
            .filter(|(old, new)| old != new),
    );
    assert!(
        matches!(changed[..], [(old, new)] if old.contains("(x: -1.3, y: 1.5)") && new.ends_with("y: 1.5),")),
        "{changed:?}"
    );
    assert_eq!(driver.control(Key::Z).saved(ORCHARD), before);
}

#[test]
fn a_monster_an_augment_and_a_battle_with_its_waves_are_made_in_the_editor_alone() {
    let mut driver = Driver::on_game("defense", |_| ());
    for (collection, id) in [
        ("monsters", "slug"),
        ("augments", "tithe"),
        ("battles", "pond"),
    ] {
        driver
            .fill("Filter the project", collection)
            .click(&format!("New in {collection}"))
            .write(id)
            .press(&[Key::Enter]);
    }
    driver
        .click("Remove group 1")
        .click("Add group")
        .write("slug")
        .press(&[Key::Enter])
        .click("Add wave");
    driver
        .click("Fields")
        .fill("gold", "30")
        .press(&[Key::Enter])
        .control(Key::S);
    let workspace = Workspace::open(&driver.path(""), crate::games().definitions()).unwrap();
    let findings = crate::games().check(workspace.project(), &Default::default());
    assert!(
        findings
            .iter()
            .all(|finding| finding.message.ends_with("has no text in `ko`")),
        "{findings:?}"
    );

    driver.click("Used by 0").click("Waves").is_live = true;
    let game = driver.click("Play from wave 2").game();
    assert_eq!(
        json!([game["battle"], game["gold"], game["monsters"][0]["id"]]),
        json!(["pond", 30, "slug"])
    );
    driver.fill("Filter the project", "tithe");
    assert_eq!(
        driver.click("augments/tithe").press(&[Key::F5]).game()["augments"],
        json!(["tithe"])
    );
}

#[test]
fn a_point_is_removed_by_a_right_click_and_added_by_a_double_click() {
    let mut driver = on_the_orchard();
    let before = driver.read(ORCHARD);
    let place = driver
        .click("Path")
        .harness
        .get_by_label("Point 4")
        .rect()
        .center();
    driver.drag(PointerButton::Secondary, &[place]);
    assert_eq!(
        driver.saved(ORCHARD),
        before.replace("        (x: -1.3, y: 1.5),\n", "")
    );
    let [one, other] =
        ["Point 3", "Point 4"].map(|name| driver.harness.get_by_label(name).rect().center());
    let pos = one.lerp(other, 0.5);
    driver.send(Event::PointerMoved(pos)).harness.run_steps(20);
    for pressed in [true, false, true, false] {
        driver.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    assert_eq!(
        driver.settle().saved(ORCHARD),
        before.replace("(x: -1.3, y: 1.5)", "(x: -0.9, y: 1.5)")
    );
}

#[test]
fn a_wave_is_moved_and_removed() {
    let mut driver = on_the_orchard();
    let text = driver
        .click("Wave 6: 510 hit points")
        .click("Move wave earlier")
        .saved(ORCHARD);
    assert!(text.find("\"bat\"") < text.find("\"snail\""));
    let text = driver.click("Remove wave").saved(ORCHARD);
    assert!(!text.contains("\"bat\"") && text.contains("\"snail\""));
}

#[test]
fn a_new_battle_can_be_played_and_its_waves_are_laid_out_on_short_lines() {
    let mut driver = on_the_orchard();
    driver.control(Key::N).write("ford").press(&[Key::Enter]);
    for _ in 0..8 {
        driver.click_containing("Add wave");
    }
    let text = driver.saved("defense/battles/ford.ron");
    assert!(
        text.matches("monster").count() == 9 && text.lines().all(|line| line.len() <= 120),
        "{text}"
    );
    let findings = driver.checked();
    assert!(
        !findings.iter().any(|finding| finding.is_error()),
        "{findings:?}"
    );
}
