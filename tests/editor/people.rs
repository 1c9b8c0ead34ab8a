//! Share, and testers' plays: dropped on the window, watched, and measured beside the bots.

use std::sync::{Arc, mpsc};

use playbench_core::Project;
use playbench_sim::{BotSeats, Game, Session, Start};
use playbench_sokoban::rules::Sokoban;
use serde_json::{Value as Json, json};

use crate::driver::*;

const CLEAR: [&str; 3] = ["right"; 3];

fn visit(driver: &Driver, minute: u8, moves: &[&str]) -> Json {
    let project = Project::open(&driver.path(""), vec![Sokoban::definition()]).unwrap();
    let content = Sokoban::load(&project).unwrap();
    let start = Start::default();
    let mut session =
        Session::<Sokoban>::record(&project, &content, &start, None, BotSeats::Opponents).unwrap();
    for line in moves {
        let input = Sokoban::parse_line(line).or(Sokoban::parse("move", line));
        session.apply(&content, &input.unwrap()).unwrap();
    }
    json!({"began": format!("2027-01-31T09:{minute:02}:00.000Z"), "seconds": 65, "recording": session.recording(&content)})
}

fn drop_text(driver: &mut Driver, text: &str) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("plays.json");
    std::fs::write(&file, text).unwrap();
    driver.drop_file(&file);
}

fn drop_plays(driver: &mut Driver, note: &str, visits: &[&Json]) {
    drop_text(
        driver,
        &json!({"note": note, "plays": visits, "version": 1}).to_string(),
    );
}

fn sokoban() -> Driver {
    let mut driver = Driver::on_game("sokoban", |_| ());
    driver.is_live = true;
    driver
}

#[test]
fn share_passes_on_the_chosen_games_and_shows_a_refusal_and_then_the_site() {
    let (sender, calls) = mpsc::channel();
    let mut driver = Driver::on("content", |_| ()).with_plugins(|plugins| {
        plugins.write_site = Arc::new(move |_, games, folder| {
            sender.send(games.to_vec())?;
            if folder.ends_with("taken") {
                return Err("it is taken".into());
            }
            Ok(folder.with_added_extension("zip"))
        });
    });
    driver
        .click("File")
        .click_containing("Share on the web")
        .click("Zodiac Duel");
    driver.fill("Folder", "taken").click("Write the site");
    driver.wait_until(|driver| driver.shows("it is taken"));
    driver.fill("Folder", "free").click("Write the site");
    driver.wait_until(|driver| driver.shows("free.zip"));
    assert_eq!(
        Vec::from_iter(calls.try_iter()),
        [["sokoban", "2048", "defense", "fruit"]; 2]
    );
}

#[test]
fn dropped_plays_are_watched_and_counted_once_beside_the_bots() {
    let mut driver = sokoban();
    let first = visit(&driver, 1, &["right", "right"]);
    drop_plays(&mut driver, "Too hard", &[&first]);
    driver.wait_until(|driver| driver.shows("From 1 of 1 play"));
    assert!(driver.shows("Too hard") && driver.shows("0%"));

    // The same visit has gone on, and another has followed.
    let first = visit(&driver, 1, &["right", "right", "undo", "right", "right"]);
    let second = visit(&driver, 2, &CLEAR);
    let mut other = visit(&driver, 3, &CLEAR);
    other["recording"]["game"] = "2048".into();
    drop_plays(&mut driver, "Got it", &[&first, &second, &other]);
    driver.wait_until(|driver| driver.shows("From 2 of 2 plays"));
    for words in [
        "Too hard",
        "Got it",
        "2 plays of this game, and 1 of others",
        "09:02 UTC, 1:05 long",
        "100% (34 to 100%)",
        "2.5 (",
        "run the playtest",
    ] {
        assert!(driver.shows(words), "{words}");
    }
    driver.wait_until(|driver| driver.shows("The recording ends as it did"));
    assert!(driver.saved("tester-plays/plays_2.json").contains("Got it"));

    driver
        .fill("Runs", "4")
        .press(&[egui::Key::Enter])
        .click("Run the playtest");
    driver.wait_until(|driver| driver.shows("100% (51 to 100%)"));
}

#[test]
fn a_result_that_the_inputs_do_not_give_is_not_counted() {
    let mut driver = sokoban();
    let mut forged = visit(&driver, 1, &CLEAR);
    forged["recording"]["inputs"].as_array_mut().unwrap().pop();
    let mut endless = visit(&driver, 2, &CLEAR);
    endless["recording"]["inputs"] = json!(["step 4000000000"]);
    drop_plays(&mut driver, "", &[&endless, &forged]);
    driver.wait_until(|driver| driver.shows("From 0 of 2 plays"));
    assert!(driver.shows("solved yes → no") && driver.shows("longer than a day"));
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_its_cause() {
    let mut driver = sokoban();
    let before = driver.files();
    let visit = visit(&driver, 1, &CLEAR);
    let many = json!({"version": 1, "note": "", "plays": vec![&visit; 1001]}).to_string();
    for (text, words) in [
        (r#"{"version": 1, "note": "", "plays": [{"#, "damaged"),
        (r#"{"version": 1, "note": "abc"#, "damaged"),
        (r#"{"version": 2, "by": "", "plays": 0}"#, "newer Playbench"),
        (
            r#"{"version": 1, "note": "", "plays": []}"#,
            "no play of this project's games",
        ),
        (&many, "more than 1000 plays"),
    ] {
        drop_text(&mut driver, text);
        assert!(driver.shows(words), "{words}");
    }
    assert!(driver.control(egui::Key::S).files() == before);
}
