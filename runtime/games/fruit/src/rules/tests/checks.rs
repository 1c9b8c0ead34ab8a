//! A fixture for each play finding.

use super::*;

/// The one finding that these changes bring, as its code, its address and its message.
fn finding(changes: &[(&str, &str)]) -> String {
    let findings = crate::testing::games().check(&project(changes), &Memo::default());
    let [finding] = &findings[..] else {
        panic!("{findings:?}");
    };
    format!(
        "{} at {}: {}",
        finding.code,
        finding.address.as_ref().unwrap(),
        finding.message
    )
}

#[test]
fn the_sample_is_clean() {
    assert_eq!(
        crate::testing::games().check(&project(&[]), &Memo::default()),
        []
    );
}

#[test]
fn a_gap_in_the_levels() {
    assert_eq!(
        finding(&[("fruits/kiwi", "")]),
        "level-gap at fruits/apple.level: `apple` has level 6, but there is no fruit for level 5"
    );
    assert_eq!(
        finding(&[("fruits/cherry", ""), ("fruits/strawberry", "")]),
        "level-gap at fruits/grapes.level: `grapes` has level 3, but there is no fruit for levels 1 to 2"
    );
}

#[test]
fn two_fruits_of_one_level() {
    assert_eq!(
        finding(&[("fruits/watermelon.level", "10")]),
        "repeated-level at fruits/watermelon.level: `watermelon` never appears: `melon` has level 10 already"
    );
}

#[test]
fn a_fruit_wider_than_the_box() {
    assert_eq!(
        finding(&[("fruits/watermelon.radius", "3.4")]),
        "fruit-too-wide at fruits/watermelon.radius: `watermelon` is 6.8 wide, and the box only 6.66"
    );
}

#[test]
fn sizes_that_do_not_grow() {
    assert_eq!(
        finding(&[("fruits/grapes.radius", "0.6")]),
        "fruit-not-larger at fruits/grapes.radius: `grapes` has radius 0.6, which is no more than the 0.6 of `strawberry` below it"
    );
}

#[test]
fn a_cap_above_the_top_level() {
    assert_eq!(
        finding(&[("drop_cap", "12")]),
        "cap-above-top at fruit_settings/settings.drop_cap: the cap is level 12, but the top level is 11"
    );
}

#[test]
fn a_line_that_always_warns_and_a_fruit_that_is_taller_than_it() {
    assert_eq!(
        finding(&[("warning_distance", "8.0")]),
        "out-of-order at fruit_settings/settings.warning_distance: `settings.warning_distance` is 8, but must be below 7.65, the `line_height`"
    );
    assert_eq!(
        finding(&[("box_width", "10.0"), ("fruits/watermelon.radius", "4.0")]),
        "never-reached at fruits/watermelon.radius: `watermelon.radius` is 4, but play never gets past 3.825, the radius of a fruit as tall as `line_height`"
    );
}
