use egui::{Event, Key, PointerButton};
use serde_json::json;

use crate::driver::*;

/// A grid's text from rows of digits, split by `/`.
fn csv(rows: &str) -> String {
    rows.split('/')
        .map(|row| row.chars().map(String::from).collect::<Vec<_>>().join(",") + "\n")
        .collect()
}

#[test]
fn a_stage_is_created_painted_played_undone_and_saved() {
    let mut driver = Driver::sample();
    assert_eq!(driver.game()["stage"], "doorstep");
    driver.control(Key::N).write("cellar").press(&[Key::Enter]);
    assert_eq!(driver.game()["stage"], "cellar");

    driver
        .stroke(7, &[[1, 2], [3, 2]])
        .click("goal")
        .stroke(7, &[[4, 3]])
        .press(&[Key::Num3])
        .stroke(7, &[[2, 5]])
        .control(Key::Z);
    driver.press(&[Key::F5, Key::ArrowUp, Key::ArrowRight, Key::ArrowRight]);
    assert_eq!(
        [&driver.game()["player"], &driver.game()["solved"]],
        [&json!([3, 3]), &json!(true)]
    );
    assert!(driver.shows("Cleared!") && !driver.path("sokoban/stages/cellar.csv").exists());

    driver
        .click("Fields")
        .fill("title.ko", "지하실")
        .click("Set par")
        .fill("par", "1");
    assert_eq!(
        driver.saved("sokoban/stages/cellar.csv"),
        csv("0000000/0111110/0000110/0513220/0111110/0111110/0000000")
    );
    assert_eq!(
        driver.read("sokoban/stages/cellar.ron"),
        "#![enable(implicit_some)]\n(\n    title: {\"ko\": \"지하실\"},\n    par: 1,\n)\n"
    );

    for _ in 0..8 {
        driver.control(Key::Z);
    }
    driver.control(Key::S);
    assert!(
        !driver.path("sokoban/stages/cellar.csv").exists()
            && !driver.path("sokoban/stages/cellar.ron").exists()
    );
}

#[test]
fn the_game_plays_unsaved_walls_and_has_the_keys_only_with_focus() {
    let mut driver = Driver::sample();
    driver
        .press(&[Key::ArrowRight, Key::F5, Key::ArrowRight])
        .stroke(7, &[[2, 1]])
        .press(&[Key::ArrowDown]);
    assert_eq!(driver.game()["player"], json!([2, 2]));
    assert!(driver.shows("doorstep: 1 cell changed"));
    driver
        .click("Left")
        .press(&[Key::ArrowUp, Key::ArrowRight, Key::Delete]);
    assert_eq!(driver.game()["player"], json!([1, 1]));
    assert!(!driver.shows("Delete doorstep?"));
}

#[test]
fn each_tool_is_one_step() {
    type Use = fn(&mut Driver) -> &mut Driver;
    let uses: [(Use, &str); 12] = [
        (
            |driver| driver.press(&[Key::L]).stroke(7, &[[1, 1], [1, 3], [3, 3]]),
            "0000000/0011110/0503120/0110110/0000000",
        ),
        (
            |driver| {
                driver
                    .press(&[Key::R, Key::Num2])
                    .stroke(7, &[[2, 1], [4, 3]])
            },
            "0000000/0122210/0523220/0122210/0000000",
        ),
        (
            |driver| driver.press(&[Key::F, Key::Num4]).stroke(7, &[[0, 0]]),
            "4444444/4111114/4513124/4111114/4444444",
        ),
        (
            |driver| {
                driver
                    .press(&[Key::I])
                    .stroke(7, &[[3, 2]])
                    .stroke(7, &[[2, 1]])
            },
            "0000000/0131110/0513120/0111110/0000000",
        ),
        (
            |driver| driver.click("player").stroke(7, &[[2, 1], [4, 1]]),
            "0000000/0111510/0113120/0111110/0000000",
        ),
        (
            |driver| driver.drag(PointerButton::Secondary, &[driver.cell(7, [3, 2])]),
            "0000000/0111110/0511120/0111110/0000000",
        ),
        (
            |driver| {
                driver
                    .press(&[Key::M])
                    .stroke(7, &[[1, 2], [3, 2]])
                    .stroke(7, &[[1, 2], [2, 1]])
            },
            "0000000/0151310/0111120/0111110/0000000",
        ),
        (
            |driver| {
                driver
                    .press(&[Key::M])
                    .stroke(7, &[[5, 0], [6, 0]])
                    .press(&[Key::Delete])
            },
            "0000044/0111110/0513120/0111110/0000000",
        ),
        (
            |driver| driver.click("Flip left to right"),
            "0000000/0111110/0213150/0111110/0000000",
        ),
        (
            |driver| driver.click("Turn clockwise"),
            "00000/01510/01110/01310/01110/01210/00000",
        ),
        (
            |driver| {
                driver
                    .click("Resize")
                    .fill("Rows", "6")
                    .press(&[Key::Enter])
                    .click("bottom left")
                    .click("Apply size")
            },
            "4444444/0000000/0111110/0513120/0111110/0000000",
        ),
        (
            |driver| {
                driver
                    .send(Event::PointerMoved(driver.cell(7, [6, 1])))
                    .send(Event::Paste("1\t0\r\n1\t0\r\n".to_owned()))
            },
            "00000004/01111110/05131210/01111104/00000004",
        ),
    ];
    let mut driver = Driver::sample();
    let before = driver.read(DOORSTEP);
    for (act, expected) in uses {
        assert_eq!(
            act(driver.press(&[Key::Escape, Key::B, Key::Num0])).saved(DOORSTEP),
            csv(expected)
        );
        assert_eq!(driver.control(Key::Z).saved(DOORSTEP), before);
    }
}

#[test]
fn any_grid_gets_the_painter_and_keeps_its_dialect() {
    let mut driver = Driver::on(GARDEN, |_| ());
    driver
        .click("beds/north")
        .click("gate")
        .stroke(4, &[[3, 2]]);
    assert_eq!(
        driver.saved("beds/north.csv"),
        "North bed;;;\n0;0;0;0\n0;1;1;2\n0;1;1;3\n"
    );
}

#[test]
fn a_problem_leads_to_its_cell_and_painting_fixes_it() {
    let mut driver = Driver::on_game("sokoban", |folder| {
        std::fs::write(
            folder.join("sokoban/stages/typo.csv"),
            csv("00000/05x20/00000"),
        )
        .unwrap();
    });
    assert!(driver.shows("The game starts once this is mended"));
    driver
        .click("cell C2 holds `x`, which is no tile code")
        .click("box")
        .stroke(5, &[[2, 1]]);
    driver.wait_until(|driver| driver.shows("No problems"));
    assert_eq!(driver.game()["stage"], "typo");
}

#[test]
fn erasing_leaves_floor_a_box_goes_on_a_goal_and_the_cat_follows_its_start() {
    let mut driver = Driver::sample();
    driver.press(&[Key::Num0]).stroke(7, &[[2, 1]]);
    for cell in [[2, 1], [0, 0]] {
        let place = driver.cell(7, cell);
        driver.drag(PointerButton::Secondary, &[place]);
    }
    driver
        .press(&[Key::Num3])
        .stroke(7, &[[5, 2]])
        .press(&[Key::Num5])
        .stroke(7, &[[1, 3]]);
    assert_eq!(
        driver.saved(DOORSTEP),
        csv("4000000/0111110/0113160/0511110/0000000")
    );
    assert_eq!(driver.game()["player"], json!([1, 3]));
}
