//! What units aim at, and what their shots do.

use super::*;

/// The game after one shot from the top left cell, when a boar is 1 cell along, an ant 2, and a bat 4.
fn after_a_shot(fields: &str) -> Play {
    let mut play = play(&["boar, ant, bat"], &[("units.ron", &units(fields))]);
    play.apply(&format!("step 120, {ONE_UNIT}, step 1"));
    play
}

#[test]
fn each_way_of_choosing_takes_its_own_targets() {
    for (fields, left) in [
        ("range: 20, targeting: Nearest", [390, 100, 50]),
        ("range: 20, targeting: Furthest", [400, 100, 40]),
        ("range: 3, targeting: Furthest", [400, 90, 50]),
        ("range: 20, targeting: Strongest", [390, 100, 50]),
        ("range: 20, targeting: Weakest", [400, 100, 40]),
        ("range: 20, targeting: All", [390, 90, 40]),
        ("range: 3, targeting: All", [390, 90, 50]),
        ("range: 20, targeting: Line(width: 0.2)", [400, 100, 40]),
        ("range: 20, targeting: Line(width: 1.2)", [400, 90, 40]),
        ("range: 1, targeting: All", [400, 100, 50]),
    ] {
        assert_eq!(hit_points(&after_a_shot(fields)), left, "{fields}");
    }
}

#[test]
fn strength_is_not_taken_for_a_place_on_the_path() {
    for (targeting, left) in [("Strongest", [390, 50]), ("Weakest", [400, 40])] {
        let mut play = play(
            &["boar, bat 1 0 3.9"],
            &[(
                "units.ron",
                &units(&format!("range: 20, targeting: {targeting}")),
            )],
        );
        play.apply(&format!("step 240, {ONE_UNIT}, step 1"));
        assert_eq!(hit_points(&play), left, "{targeting}");
    }
}

#[test]
fn a_splash_hurts_the_others_in_its_radius() {
    assert_eq!(
        hit_points(&after_a_shot(
            "range: 20, effects: [Splash(radius: 2.5, percent: 50)]"
        )),
        [400, 95, 40]
    );
}

#[test]
fn a_slow_costs_its_share_of_the_way_and_ends() {
    let way = |effects: &str| {
        let mut play = after_a_shot(&format!("range: 20, effects: [{effects}]"));
        play.apply("step 59");
        let bat = &play.game.fight.enemies[2];
        ((bat.along * 100.0).round() as u32, bat.slow)
    };
    assert_eq!(way(""), (600, None));
    assert_eq!(way("Slow(percent: 50, seconds: 0.5)"), (550, None));
    assert_eq!(
        way("Slow(percent: 50, seconds: 0.5), Slow(percent: 10, seconds: 0.5)"),
        (550, None)
    );
    assert_eq!(way("KnockBack(1.5)"), (450, None));
}

#[test]
fn a_knock_back_stops_at_the_start_of_the_path() {
    assert_eq!(
        after_a_shot("range: 20, effects: [KnockBack(20)]")
            .game
            .fight
            .enemies[2]
            .at,
        [0.0, -1.0]
    );
}

#[test]
fn a_critical_shot_deals_its_multiple() {
    assert_eq!(
        hit_points(&after_a_shot(
            "range: 20, critical_chance: 1, critical_damage: 3.5"
        )),
        [400, 100, 15]
    );
}

#[test]
fn sliding_and_merging_give_no_free_shot() {
    let mut play = play(&["boar"], &[]);
    assert_eq!(
        shots(
            &play.apply(
                "board 1,1,0,0/0,0,0,0/0,0,0,0/0,0,0,0, step 1, down, step 1, left, step 58"
            )
        ),
        2
    );
    assert_eq!(shots(&play.apply("step 1")), 1);
    assert_eq!(hit_points(&play), [360]);
}

#[test]
fn the_splashes_of_a_tick_are_bounded() {
    let mut play = play(
        &["boar 100 0 0"],
        &[(
            "units.ron",
            &units("range: 20, targeting: All, effects: [Splash(radius: 20, percent: 1)]"),
        )],
    );
    let events = play.apply("step 100, board 1,1,1,1/0,0,0,0/0,0,0,0/0,0,0,0, step 1");
    assert_eq!(
        events
            .iter()
            .filter(|event| matches!(event, Event::Splashed { .. }))
            .count(),
        64
    );
}
