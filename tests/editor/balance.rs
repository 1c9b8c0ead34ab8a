//! The Balance tab.

use egui::Key;
use egui_kittest::kittest::Queryable;
use playbench_sim::Rules;
use playbench_sokoban::rules::Sokoban;

use crate::driver::*;

const MONSTERS: &str = "defense/monsters.ron";

fn defense() -> Driver {
    let mut driver = Driver::on_game("defense", |_| ());
    driver.is_live = true;
    driver
}

fn pick(driver: &mut Driver, label: &str, name: &str) {
    driver
        .click_containing(&format!("{label}: "))
        .write(name)
        .press(&[Key::Enter]);
}

fn run<'a>(driver: &'a mut Driver, button: &str, runs: &str) -> &'a mut Driver {
    driver
        .fill("Runs", runs)
        .press(&[Key::Enter])
        .click(button)
        .wait_until(|driver| driver.shows(button))
}

#[test]
fn unsaved_content_is_compared_with_the_saved_and_an_outlier_opens() {
    let mut driver = defense();
    let saved = driver.read(MONSTERS);
    driver
        .click("monsters/grub")
        .fill("hp", "4000")
        .press(&[Key::F6]);
    pick(&mut driver, "Measure", "battles/meadow");
    run(&mut driver, "Run the playtest", "12");
    for words in [
        "monsters/grub.hp 40 → 4000",
        "battles/meadow win_rate: 100% → 0%",
        "and its target is at least 90%",
    ] {
        assert!(driver.shows(words), "{words}");
    }
    assert_eq!(driver.read(MONSTERS), saved);

    driver
        .click("Watch a run of battles/meadow win_rate")
        .click("Watch its lowest run")
        .click("Speed")
        .click("8×");
    driver.wait_until(|driver| driver.shows("The recording ends as it did"));
    assert_eq!(driver.game()["result"], "lost");
    assert!(
        driver
            .click("battles/meadow win_rate: 0% (0 to 24%)")
            .shows("Play from wave 1")
    );
    driver.control(Key::Z).click("Balance");
    assert!(driver.shows("The content has changed since these figures were measured"));
}

#[test]
fn a_playtest_shows_its_progress_and_what_it_has_outlasts_cancelling() {
    let mut driver = defense();
    driver.click("Balance");
    pick(&mut driver, "Measure", "battles/meadow");
    driver
        .fill("Runs", "100000")
        .press(&[Key::Enter])
        .click("Run the playtest");
    driver.wait_until(|driver| driver.shows("of 100000 from seed 1"));
    assert!(driver.harness.query_by_label("Progress").is_some());
    driver.click("Cancel");
    assert!(
        driver.shows("battles/meadow win_rate: 100%")
            && driver.shows("Run the playtest")
            && !driver.shows("Progress")
    );
}

#[test]
fn a_sweep_plots_a_figure_against_a_number_and_a_value_can_be_taken() {
    let mut driver = defense();
    let saved = driver.read(MONSTERS);
    driver
        .click("monsters/grub")
        .harness
        .get_by_label("Hp")
        .click_secondary();
    driver.settle().click("Sweep over a range…");
    driver
        .fill("to", "4020")
        .press(&[Key::Enter])
        .fill("Values", "3")
        .press(&[Key::Enter]);
    run(&mut driver, "Run the sweep", "4");
    for words in [
        "Plot of win_rate against grub.hp",
        "100% (51 to 100%)",
        "0% (0 to 49%)",
    ] {
        assert!(driver.shows(words), "{words}");
    }
    assert_eq!(driver.control(Key::S).read(MONSTERS), saved);
    assert_eq!(
        driver.click("Use 2020").saved(MONSTERS),
        saved.replacen("hp: 40,", "hp: 2020,", 1)
    );

    // Taking one of its values leaves a sweep true, and any other change does not.
    assert!(!driver.shows("The content has changed"));
    driver
        .click("monsters/grub")
        .click("Increase speed")
        .click("Balance");
    assert!(driver.shows("The content has changed"));

    pick(&mut driver, "Record", "battles/marsh");
    pick(&mut driver, "Number", "waves[1].groups[0].count");
    assert!(driver.shows("Measure: battles/marsh"));
}

#[test]
fn a_play_that_outlasts_the_minutes_is_a_stalemate_even_if_it_was_played_before() {
    let mut driver = defense();
    driver.click("Balance");
    pick(&mut driver, "Measure", "battles/meadow");
    assert!(!run(&mut driver, "Run the playtest", "2").shows("raise Minutes"));
    driver.fill("Minutes", "1").press(&[Key::Enter]);
    assert!(run(&mut driver, "Run the playtest", "2").shows("in battles/meadow after 1 minute."));
}

#[test]
fn an_undecided_target_is_named_as_the_command_names_it() {
    let mut driver = defense();
    driver.click("Balance");
    pick(&mut driver, "Measure", "battles/meadow");
    assert!(run(&mut driver, "Run the playtest", "4").shows(
        "battles/meadow win_rate is 100% (51 to 100%), and its target is at least 90%: undecided"
    ));
}

#[test]
fn a_game_with_no_playtest_has_only_its_recordings() {
    let games = [Rules::of::<Sokoban>()].into_iter().collect();
    let mut driver = Driver::sample().with_games(games);
    driver.press(&[Key::F6]);
    assert!(driver.shows("Every check replays"));
    assert!(!driver.shows("Figures") && !driver.shows("The bots cannot play"));
}
