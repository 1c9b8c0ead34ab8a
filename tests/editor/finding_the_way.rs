//! The project tree and Go to anything, on a project with several games.

use crate::driver::*;

fn all_games() -> Driver {
    let mut driver = Driver::on("content", |_| ());
    driver.is_live = true;
    driver
}

#[test]
fn a_page_or_a_table_has_its_own_game_beside_it() {
    let mut driver = all_games();
    for (words, game) in [
        ("Fruit chain", "fruit"),
        ("monsters table", "defense"),
        ("Stage list", "sokoban"),
    ] {
        let alone = Driver::on_game(game, |_| ()).game();
        let keys =
            |state: serde_json::Value| Vec::from_iter(state.as_object().unwrap().keys().cloned());
        assert_eq!(keys(driver.go_to(words).game()), keys(alone), "{words}");
    }
}

#[test]
fn an_address_goes_to_its_record_and_the_tree_keeps_only_the_last_branch_that_was_jumped_to() {
    let mut driver = all_games();
    assert!(
        driver
            .go_to("2048_settings/settings")
            .shows("Increase board.width")
    );
    assert!(!driver.shows("stages/doorstep"));
    driver.click("Fold quests");
    driver.go_to("furniture/desk");
    assert!(driver.shows("furniture/chair") && driver.shows("quests/warm_up"));
}

#[test]
fn the_filter_lists_what_matches_and_a_lone_record_opens_as_a_form() {
    let mut driver = all_games();
    driver.fill("Filter the project", "grub");
    assert!(driver.shows("monsters/grub") && !driver.shows("Fold furniture"));
    assert!(
        driver
            .fill("Filter the project", "zzz")
            .shows("Nothing matches")
    );
    driver
        .fill("Filter the project", "2048_s")
        .click("2048_settings");
    assert!(driver.shows("Increase board.width"));
}
