use egui::{Event, Key, OutputCommand, PointerButton};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::driver::*;

const QUESTS: &str = "sokoban/quests.ron";

fn drag_onto(driver: &mut Driver, from: &str, to: &str) {
    let [from, to] = [from, to].map(|name| driver.harness.get_by_label(name).rect().center());
    driver.drag(PointerButton::Primary, &[from, from.lerp(to, 0.5), to]);
}

#[test]
fn the_verdict_follows_each_stroke() {
    let mut driver = Driver::sample();
    driver
        .wait_until(|driver| driver.shows("Solvable. Fewest pushes: 2"))
        .stroke(7, &[[4, 2]]);
    driver
        .wait_until(|driver| driver.shows("Unsolvable") && driver.shows("the stage is unsolvable"))
        .control(Key::Z)
        .click("goal")
        .stroke(7, &[[3, 1]]);
    driver
        .wait_until(|driver| driver.shows("Fewest pushes: 1"))
        .click("Step through the solution");
    assert!(driver.shows("move 2 of 4"));
}

#[test]
fn a_solution_is_stored_from_the_solver_or_as_it_was_played() {
    let mut driver = Driver::sample();
    let file = "sokoban/stages/doorstep.ron";
    let before = driver.read(file);
    driver.press(&[
        Key::F5,
        Key::ArrowUp,
        Key::ArrowRight,
        Key::ArrowDown,
        Key::ArrowRight,
        Key::ArrowRight,
    ]);
    assert_eq!(
        driver.click("Store my solution").saved(file),
        before.replace("rRR", "urdRR")
    );
    driver.stroke(7, &[[1, 1]]).wait_until(|driver| {
        driver.shows("no longer clears the stage") && driver.shows("Store solution and par")
    });
    assert!(!driver.shows("Store my solution"));
    assert_eq!(driver.click("Store solution and par").saved(file), before);
}

#[test]
fn the_clipboard_speaks_xsb() {
    let mut driver = Driver::sample();
    driver.harness.event(Event::Copy);
    driver.harness.step();
    assert_eq!(
        driver.harness.output().platform_output.commands,
        [OutputCommand::CopyText(
            "#######\n#     #\n#@ $ .#\n#     #\n#######\n".to_owned()
        )]
    );
    driver
        .send(Event::PointerMoved(driver.cell(7, [1, 1])))
        .send(Event::Paste("$-*\n".to_owned()));
    assert_eq!(driver.saved(DOORSTEP).lines().nth(1), Some("0,3,1,6,1,1,0"));
    driver
        .press(&[Key::Escape])
        .send(Event::Paste("; 1\r\n4#\r\n#.$@#\r\n5#\r\n".to_owned()));
    assert_eq!(driver.saved(DOORSTEP), "0,0,0,0,4\n0,2,3,5,0\n0,0,0,0,0\n");
}

#[test]
fn a_stage_is_dragged_into_order_by_changing_one_file() {
    let mut driver = Driver::sample();
    driver
        .click("Stage list")
        .wait_until(|driver| driver.shows("24 of 24 stages solved"));
    drag_onto(&mut driver, "3. two_parcels", "1. doorstep");
    assert!(driver.shows("1. two_parcels") && driver.shows("Save 1 file"));
    assert!(
        driver
            .saved("sokoban/stages/two_parcels.ron")
            .contains("order: 5,")
    );
}

fn choose_last_version(driver: &mut Driver, button: &str) {
    driver.wait_until(|driver| driver.shows("Version. Difficulty"));
    let cards = driver
        .harness
        .query_all_by_label_contains("Version. Difficulty");
    cards.last().unwrap().click();
    driver.harness.step();
    driver.harness.step();
    driver.click(button).wait_until(|driver| {
        !driver.shows("Click or drag to lock") && driver.shows("Fewest pushes")
    });
}

#[test]
fn a_suggestion_keeps_the_locked_cells_and_is_undone_in_one_step() {
    let mut driver = Driver::sample();
    let (grid, record) = (
        driver.read(DOORSTEP),
        driver.read("sokoban/stages/doorstep.ron"),
    );
    driver
        .wait_until(|driver| driver.shows("Difficulty 6"))
        .click("Suggest");
    let picture = driver.harness.get_by_label("Cells to lock").rect();
    let row = [0.2, 0.35, 0.5].map(|part| picture.lerp_inside([part, 0.5]));
    choose_last_version(
        driver.drag(PointerButton::Primary, &row),
        "Replace the stage",
    );
    driver.wait_until(|driver| driver.shows("No problems"));
    assert!(!driver.shows("Store solution") && driver.saved(DOORSTEP) != grid);
    assert!(
        driver
            .saved(DOORSTEP)
            .lines()
            .nth(2)
            .unwrap()
            .starts_with("0,5,1,3,")
    );
    assert_eq!(driver.control(Key::Z).saved(DOORSTEP), grid);
    assert_eq!(driver.read("sokoban/stages/doorstep.ron"), record);
}

#[test]
fn an_unsolvable_stage_is_mended_and_its_room_is_filled() {
    let mut driver = Driver::sample();
    driver
        .stroke(7, &[[4, 2], [4, 3]])
        .wait_until(|driver| driver.shows("Unsolvable"));
    choose_last_version(driver.click("Mend"), "Replace the stage");
    choose_last_version(driver.click("Place boxes"), "Replace the stage");
    driver.wait_until(|driver| driver.shows("No problems"));
    assert!(!driver.shows("Store solution") && driver.saved(DOORSTEP).matches('3').count() == 1);
}

#[test]
fn a_version_of_a_draft_is_a_draft_until_it_is_finished() {
    let (mut driver, file) = (Driver::sample(), "sokoban/stages/stage_001.ron");
    driver.click("Fields").click("draft").click("Paint");
    choose_last_version(driver.click("Place boxes"), "Add as a new stage");
    assert!(driver.saved(file).contains("draft: true"));
    assert!(!driver.click("Finish draft").saved(file).contains("draft"));
}

#[test]
fn the_stage_list_sorts_by_difficulty_and_fills_a_gap() {
    let mut driver = Driver::sample();
    driver
        .click("Stage list")
        .wait_until(|driver| driver.shows("24 of 24 stages solved"))
        .click("Sort by difficulty");
    assert!(driver.shows("4. pantry") && driver.shows("5. hallway"));
    driver
        .click("Fill the largest gap")
        .wait_until(|driver| driver.shows("25 of 25 stages solved") && driver.shows("No problems"));
    assert!(
        driver.shows("9. stairs") && driver.shows("10. stage_001") && driver.shows("11. garage")
    );
    assert!(
        driver
            .saved("sokoban/stages/stage_001.ron")
            .contains("order: 95,")
    );
}

#[test]
fn the_room_page_follows_the_prices() {
    let mut driver = Driver::sample();
    assert!(
        driver
            .click("Room and coins")
            .shows("The shop costs 418 coins")
    );
    assert!(
        driver
            .click("furniture/desk")
            .fill("price", "900")
            .click("Room and coins")
            .shows("A player has them never with every quest")
    );
}

#[test]
fn an_edge_of_the_quest_graph_is_drawn_and_cut() {
    let mut driver = Driver::sample();
    let before = driver.read(QUESTS);
    driver.click("Quest graph");
    drag_onto(&mut driver, "Edge from morning_round", "Node first_day");
    driver
        .wait_until(|driver| driver.shows("`first_day` needs `morning_round` needs `first_day`"))
        .click("Cut first_day from morning_round");
    let expected = before
        .replacen("[QuestComplete(\"first_day\")]", "[]", 1)
        .replacen(
            "        groups:",
            "        accept_when: [QuestComplete(\"morning_round\")],\n        groups:",
            1,
        );
    assert_eq!(
        driver
            .wait_until(|driver| driver.shows("No problems"))
            .saved(QUESTS),
        expected
    );
}

#[test]
fn a_player_walks_through_every_screen() {
    let mut driver = Driver::sample();
    driver
        .press(&[Key::F5, Key::Escape])
        .click("Quests")
        .click("Accept: First Day")
        .click("Back")
        .click("Resume");
    driver.press(&[Key::ArrowRight; 3]);
    assert_eq!(
        [
            &driver.game()["quests"]["first_day"],
            &driver.game()["coins"]
        ],
        [&json!("Complete"), &json!(15)]
    );
    assert!(driver.shows("10 coins earned"));
    driver
        .click("Shop")
        .click("Buy Chair for 10")
        .click("Back")
        .click("Menu")
        .click("Room")
        .click("Chair")
        .click("The cat's room");
    assert_eq!(driver.game()["placed"], json!({"chair": [4, 3]}));
    driver
        .click("Back")
        .click("Options")
        .click("Language +")
        .click("뒤로")
        .click("스테이지")
        .click("2. 모퉁이를 돌아");
    assert!(driver.shows("기준 5") && driver.game()["stage"] == "round_the_corner");
}
