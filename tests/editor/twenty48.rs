//! 2048 in the play panel.

use egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use crate::driver::*;

#[test]
fn a_key_or_a_drag_along_an_axis_makes_one_move() {
    let mut driver = Driver::on_game("2048", |_| ());
    let sum = |driver: &Driver| -> u64 {
        let rows: Vec<Vec<u64>> = serde_json::from_value(driver.game()["board"].take()).unwrap();
        rows.iter().flatten().sum()
    };
    let start = sum(driver.click("2048_settings/settings").press(&[Key::F5]));
    let after_keys = sum(driver.press(&[Key::ArrowLeft, Key::ArrowUp]));
    assert!(after_keys > start);

    let from = driver.harness.get_by_label("New game").rect().center() + vec2(-250.0, 200.0);
    for (by, moves) in [
        (vec2(4.0, 0.0), 0),
        (vec2(60.0, 60.0), 0),
        (vec2(200.0, 60.0), 1),
    ] {
        let before = sum(&driver);
        driver.drag(
            PointerButton::Primary,
            &[from, from + by / 3.0, from + by / 2.0, from + by],
        );
        assert!(
            (2 * moves..=4 * moves).contains(&(sum(&driver) - before)),
            "{by:?}"
        );
    }
}
