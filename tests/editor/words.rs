//! The games' own words in the Translations table.

use std::fs;

use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::driver::*;

#[test]
fn a_third_language_typed_for_a_project_without_words_shows_in_the_game() {
    let mut driver = Driver::on_game("2048", |root| {
        let manifest = r#"(format: 1, languages: ["fr", "en", "ko"], games: ["2048"])"#;
        fs::write(root.join("playbench.ron"), manifest).unwrap();
    });
    let before = driver.files();
    driver.click("2048_settings/settings").press(&[Key::F5]);
    assert!(driver.shows("Score 0"));

    driver
        .click("Translations")
        .fill("Filter the text", "common-score");
    assert!(
        driver.shows("common-score.text.en: Score") && driver.shows("common-score.text.ko: 점수")
    );
    driver
        .click("common-score.text.fr: ")
        .write("Points")
        .press(&[Key::Enter]);
    assert!(driver.shows("Points 0") && !driver.shows("Score 0"));
    assert!(driver.saved("words.ron").contains(r#""fr": "Points""#));

    driver.control(Key::Z).control(Key::S);
    assert!(driver.shows("Score 0"));
    assert_eq!(driver.files(), before);
}

#[test]
fn an_arrow_key_in_the_frame_after_enter_leaves_the_keyboard_with_the_table() {
    let mut driver = Driver::on_game("2048", |_| ());
    driver
        .click("Translations")
        .fill("Filter the text", "2048-new");
    driver
        .click("2048-new-best.text.en: Your best yet!")
        .write("Record");
    for key in [Key::Enter, Key::ArrowDown] {
        driver.harness.event(egui::Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        });
    }
    driver.settle().write("Anew").press(&[Key::Enter]);
    assert!(
        driver.shows("2048-new-best.text.en: Record")
            && driver.shows("2048-new-game.text.en: Anew")
    );
}

#[test]
fn three_languages_share_the_width_beside_the_play_panel_of_a_small_window() {
    let mut driver = Driver::on_game("2048", |_| ());
    driver.harness.set_size(egui::vec2(1280.0, 800.0));
    driver
        .settle()
        .click("2048_settings/settings")
        .press(&[Key::F5]);
    driver
        .click("Translations")
        .fill("New language", "fr")
        .press(&[Key::Enter]);
    let [table, first, third] =
        ["Cells", "Column en", "Column fr"].map(|name| driver.harness.get_by_label(name).rect());
    assert!(third.right() <= table.right(), "{third:?} in {table:?}");
    assert!((third.width() - first.width()).abs() < 1.0);
    assert!(third.width() > table.width() / 5.0);
}
