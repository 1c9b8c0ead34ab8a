//! Content that changes in the middle of a round.

use playbench_sim::Game;
use serde_json::json;

use super::*;

fn edited(build: impl FnOnce(&mut Transaction)) -> Project {
    let mut edit = Transaction::new(&sample(), "test");
    build(&mut edit);
    edit.project().clone()
}

fn without(address: &str) -> Project {
    changed(&sample(), &[(address, "")])
}

#[test]
fn a_held_card_takes_its_new_damage_and_all_else_stays() {
    let mut play = face_to_face(&sample());
    play.apply("score 3 1, card 1 wide_slash, hold 2 melee, step 3, hold 2");
    let before = play.game.hash();
    assert_eq!(
        play.reload(&changed(
            &sample(),
            &[("skills/wide_slash.effects[0].effects[0]", "Damage(7)")]
        )),
        [""; 0]
    );
    assert_eq!(play.game.hash(), before);
    play.apply("hold 1 card1, step 1");
    assert_eq!((hit_points(&play), play.game.score), ([50, 83], [3, 1]));
}

#[test]
fn what_is_in_flight_takes_its_new_effects_or_goes_with_its_part() {
    let in_flight = |effects| {
        let mut play = face_to_face(&sample());
        play.apply("place 2 6 2, hold 1 ranged, step 2");
        play.reload(&changed(
            &sample(),
            &[("duel_moves/yarn_ball.effects", effects)],
        ));
        play.apply("step 60");
        hit_points(&play)[1]
    };
    assert_eq!(
        in_flight("[Projectile(speed: 1, effects: [Damage(3)])]"),
        87
    );
    assert_eq!(
        in_flight("[Area(shape: Everywhere, effects: [Damage(3)])]"),
        90
    );
}

#[test]
fn a_card_that_is_gone_leaves_its_slot_empty() {
    let mut play = face_to_face(&sample());
    play.apply("card 1 mud_armor, card 1 wide_slash, hold 1 card1, step 1");
    assert_eq!(
        play.reload(&without("skills/mud_armor")),
        ["The card mud_armor is gone, so player 1 no longer holds it"]
    );
    assert_eq!(
        [
            value(&play, "1.slots.card1"),
            value(&play, "1.slots.card2"),
            value(&play, "1.statuses")
        ],
        [Json::Null, json!("wide_slash"), json!([])]
    );
}

#[test]
fn a_card_that_changes_its_kind_moves_in_or_out_of_a_slot() {
    let mut play = face_to_face(&sample());
    play.apply("card 1 wide_slash, card 1 long_claws");
    play.reload(&changed(
        &sample(),
        &[
            ("skills/wide_slash.effects", "[]"),
            ("skills/long_claws.effects", "[Heal(1)]"),
        ],
    ));
    assert_eq!(
        [value(&play, "1.slots.card1"), value(&play, "1.cards")],
        [json!("long_claws"), json!(["long_claws", "wide_slash"])]
    );
}

#[test]
fn renames_are_followed() {
    let mut play = face_to_face(&sample());
    play.apply("card 1 mud_armor, gimmick angry_flock, hold 1 card1, step 1");
    let renames = [
        ("skills/mud_armor", "a"),
        ("gimmicks/angry_flock", "b"),
        ("arenas/open_glade", "c"),
    ];
    let renamed = edited(|edit| {
        for (old, new) in renames {
            edit.rename(&old.parse().unwrap(), new).unwrap();
        }
    });
    assert_eq!(play.reload(&renamed), [""; 0]);
    assert_eq!(
        [
            "1.cards.0",
            "1.statuses.0.source",
            "gimmick",
            "things.0.source",
            "arena"
        ]
        .map(|path| value(&play, path)),
        ["a", "a", "b", "b", "c"]
    );
}

#[test]
fn the_gimmick_takes_its_new_definition_or_ends() {
    let mut play = face_to_face(&sample());
    play.apply("gimmick full_gallop");
    play.reload(&changed(
        &sample(),
        &[("gimmicks/full_gallop.modifiers[0].percent", "100")],
    ));
    assert_eq!(value(&play, "1.stats.speed.factor"), 2.0);
    assert_eq!(
        play.reload(&changed(
            &sample(),
            &[("gimmicks/full_gallop.start", "[Heal(1)]")]
        )),
        ["The gimmick's start is run again in the next round"]
    );
    assert_eq!(
        play.reload(&without("gimmicks/full_gallop")),
        ["The gimmick full_gallop is gone, so it ends"]
    );
    assert_eq!(
        [value(&play, "gimmick"), value(&play, "1.stats")],
        [Json::Null, json!({})]
    );
}

#[test]
fn platforms_are_rebuilt_round_the_fighters() {
    let mut play = face_to_face(&sample());
    play.apply("place 2 6 2, hp 1 33, step 5");
    play.reload(&changed(
        &sample(),
        &[(
            "arenas/open_glade.platforms[1]",
            "(x: 0, y: 2, width: 8, height: 2)",
        )],
    ));
    assert!(number(&play, "1.y") > 3.4 && number(&play, "1.x") == 0.0);
    let events = play.apply("step 1");
    assert_eq!(
        (value(&play, "2.x"), value(&play, "2.y"), hit_points(&play)),
        (json!(6.0), json!(2.0), [33, 90])
    );
    assert!(!events.contains(&crate::rules::Event::Landed(playbench_sim::Seat::Two)));
}

#[test]
fn hit_points_stay_as_far_as_they_fit() {
    let mut play = face_to_face(&sample());
    play.apply("hp 1 30");
    for (hp, expected) in [("200", [30, 90]), ("50", [30, 50])] {
        play.reload(&changed(
            &sample(),
            &[("duel_settings/settings.fighter.hp", hp)],
        ));
        play.apply("step 1");
        assert_eq!(hit_points(&play), expected);
    }
}

#[test]
fn an_arena_or_an_offered_card_that_is_gone_does_not_stop_the_match() {
    let mut play = Play::on(&sample(), 1);
    play.apply("score 1 0, arena fox_den");
    assert!(play.reload(&without("arenas/fox_den"))[0].starts_with("The arena fox_den is gone"));
    play.apply("step 90, hp 2 0, step 73");
    let first = value(&play, "offer.0");
    play.reload(&without(&format!("skills/{}", first.as_str().unwrap())));
    assert_eq!(
        (value(&play, "offer.len"), play.game.score),
        (json!(3), [2, 0])
    );
}

#[test]
fn a_running_repeat_goes_on_at_its_new_pace() {
    for (every, warnings) in [("1", 6 * 3), ("6", 3)] {
        let mut play = face_to_face(&changed(
            &sample(),
            &[("duel_settings/settings.fighter.hp", "9999")],
        ));
        play.apply("gimmick angry_flock, step 1830");
        play.reload(&changed(
            &sample(),
            &[
                ("duel_settings/settings.fighter.hp", "9999"),
                ("gimmicks/angry_flock.start[0].effects[1].every", every),
            ],
        ));
        assert_eq!(
            play.apply("step 360")
                .iter()
                .filter(|event| **event == crate::rules::Event::Warned)
                .count(),
            warnings
        );
    }
}
