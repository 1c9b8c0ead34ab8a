//! Running, jumping, walls and the kinds of platform.

use super::*;

const FLOOR: &str = "(x: 0, y: 0.5, width: 24, height: 1)";

#[track_caller]
fn on(platforms: &str) -> Play {
    let mut play = Play::on(&with_arena(platforms), 1);
    play.apply("arena new");
    play
}

/// The highest that player 1 gets in so many ticks.
fn peak(play: &mut Play, ticks: u32) -> f64 {
    (0..ticks)
        .map(|_| (play.apply("step 1"), number(play, "1.y")).1)
        .fold(0.0, f64::max)
}

#[test]
fn a_fighter_is_at_full_speed_within_four_ticks_and_stops_as_soon() {
    let mut play = on(FLOOR);
    play.apply("hold 1 right, step 1");
    assert!(number(&play, "1.x") > -6.0);
    play.apply("step 3");
    assert_eq!(value(&play, "1.vx"), 8.0);
    play.apply("hold 1, step 4");
    assert_eq!(value(&play, "1.vx"), 0.0);
    play.apply("hold 1 left, step 200");
    assert_eq!(value(&play, "1.x"), -11.5);
}

#[test]
fn a_held_jump_reaches_its_height_once_and_a_tap_less() {
    let mut play = on(FLOOR);
    play.apply("hold 1 jump");
    assert_near(peak(&mut play, 60), 4.5);
    assert_near(peak(&mut play, 30), 1.5);
    play.apply("hold 1, step 1, hold 1 jump, step 2, hold 1");
    assert!((2.0..3.0).contains(&peak(&mut play, 60)));
}

#[test]
fn a_jump_counts_just_after_a_ledge_and_just_before_a_landing() {
    let jumps_after = |ticks: u32| {
        let mut play = on(&format!("{FLOOR}, (x: -8, y: 4.75, width: 4)"));
        play.apply("place 1 -7 5.5, hold 1 right");
        while value(&play, "1.grounded") == true {
            play.apply("step 1");
        }
        play.apply(&format!("step {ticks}, hold 1 right jump, step 1"));
        number(&play, "1.vy") > 0.0
    };
    assert_eq!([0, 4, 8].map(jumps_after), [true, true, false]);

    // The fall takes 23 ticks.
    let jumps_from = |tick: u32| {
        let mut play = on(FLOOR);
        play.apply(&format!(
            "place 1 0 4.5, step {tick}, hold 1 jump, step {}",
            30 - tick
        ));
        number(&play, "1.vy") > 0.0
    };
    assert_eq!([10, 18, 22].map(jumps_from), [false, true, true]);
}

#[test]
fn a_fighter_slides_down_a_wall_that_it_holds_and_jumps_off_it() {
    let mut play = on(&format!("{FLOOR}, (x: 0, y: 6, width: 2, height: 12)"));
    play.apply("place 1 -1.6 10, hold 1 right, step 40");
    assert_eq!(value(&play, "1.vy"), -3.0);
    play.apply("hold 1, step 10");
    assert!(number(&play, "1.vy") < -6.0);
    play.apply("hold 1 right, step 2, hold 1 right jump, step 6");
    assert!(number(&play, "1.vy") > 5.0 && number(&play, "1.x") < -2.0);
}

#[test]
fn a_one_way_platform_is_passed_from_below_and_by_holding_down() {
    let mut play = on(&format!(
        "{FLOOR}, (kind: OneWay, x: -6, y: 3.25, width: 4)"
    ));
    play.apply("hold 1 jump, step 90");
    assert_near(number(&play, "1.y"), 4.0);
    play.apply("hold 1 down, step 1, hold 1, step 60");
    assert_near(number(&play, "1.y"), 1.5);
}

#[test]
fn platforms_that_move_and_turn_carry_a_fighter() {
    let mut play = on(
        "(x: -6, y: 0.75, width: 3, travel: (x: 4, y: 3, seconds: 4)), (x: 4, y: 0.75, width: 8, spin: 10)",
    );
    play.apply("step 120");
    assert_near(number(&play, "1.x"), -2.0);
    assert_near(number(&play, "1.y"), 4.5);
    assert!(number(&play, "2.y") > 2.0 && value(&play, "2.grounded") == true);
    play.apply("step 120");
    assert_near(number(&play, "1.y"), 1.5);
}

#[test]
fn a_fighter_stands_on_a_gentle_slope_and_slides_off_a_steep_one() {
    for (angle, stays) in [(30, true), (65, false)] {
        let mut play = on(&format!("{FLOOR}, (x: 0, y: 5, width: 6, angle: {angle})"));
        play.apply("place 1 0 7, step 120");
        assert_eq!(value(&play, "1.x") == 0.0, stays, "{angle}");
    }
}

#[test]
fn a_crushed_fighter_is_put_beside_what_crushes_it() {
    let mut play = on(&format!(
        "{FLOOR}, (x: -6, y: 6, width: 6, height: 4, travel: (y: -4, seconds: 2))"
    ));
    for _ in 0..240 {
        play.apply("step 1");
        let fight = &play.game.fight;
        assert!(
            !fight
                .terrain(&play.content)
                .is_blocked(fight.fighters[0].body.at, 0.3, None)
        );
    }
    assert_eq!(play.game.score, [0, 0]);
}

#[test]
fn nothing_is_fast_enough_to_pass_a_thin_wall() {
    let project = with_card(
        "effects: [Push(speed: 100, seconds: 1), Projectile(speed: 100, radius: 0.1, effects: [Damage(5)])]",
    );
    let mut play = Play::on(
        &changed(
            &project,
            &[(
                "arenas/open_glade.platforms",
                &format!("[{FLOOR}, (x: 0, y: 7, width: 0.25, height: 14)]"),
            )],
        ),
        1,
    );
    play.apply(&format!(
        "arena {FLAT}, step 30, card 1 new, hold 1 card1, step 70"
    ));
    assert_near(number(&play, "1.x"), -0.625);
    assert_eq!(hit_points(&play), [90, 90]);
}
