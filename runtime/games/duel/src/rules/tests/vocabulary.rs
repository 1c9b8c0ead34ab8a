//! Cards and gimmicks that no Rust knows of, and the limits on what they can set off.

use playbench_sim::{MAX_ENTITIES, Memo, Seat};

use super::*;
use crate::rules::text::Numbers;
use crate::rules::{Demo, Event, Slot, Subject};

#[test]
fn a_card_that_is_added_in_ron_alone_is_checked_offered_and_works() {
    let project = with_card(
        r#"text: {"en": "Steals {damage}.", "ko": "{damage}"}, cooldown: 4,
        effects: [Projectile(speed: 20, effects: [Damage(12), On(target: Me, effects: [Heal(12)]), Teleport])]"#,
    );
    assert_eq!(
        crate::testing::games().check(&project, &Memo::default()),
        []
    );
    let mut play = face_to_face(&project);
    assert_eq!(play.content.cards.len(), 61);
    play.apply("hp 1 50, card 1 new, hold 1 card1, step 20");
    assert_eq!(hit_points(&play), [62, 78]);
    assert!((0..100).any(|_| {
        play.apply("match, score 1 0, step 90, hp 2 0, step 73");
        value(&play, "offer")
            .as_array()
            .unwrap()
            .contains(&"new".into())
    }));
}

#[test]
fn a_gimmick_that_is_added_in_ron_alone_is_checked_drawn_and_runs_its_three_hooks() {
    let project = with_gimmick(
        "start: [Cooldown(slots: Dash, seconds: 9)], update: [(on: Jump, effects: [Heal(7)])], end: [Heal(1)]",
    );
    assert_eq!(
        crate::testing::games().check(&project, &Memo::default()),
        []
    );
    let mut play = face_to_face(&project);
    assert_eq!(play.content.gimmicks.len(), 13);
    play.apply("hp 1 10, hp 2 10, gimmick new");
    assert_eq!(value(&play, "2.cooldowns.dash"), 9.0);
    play.apply("hold 2 jump, step 1");
    assert_eq!(hit_points(&play), [10, 17]);
    play.apply("gimmick moon_walk");
    assert_eq!(hit_points(&play), [11, 18]);
    assert!((0..100).any(|_| {
        play.apply("match, score 4 0, step 90, hp 1 0, step 73");
        value(&play, "gimmick") == "new"
    }));
}

#[test]
fn a_chain_of_triggers_ends_after_eight_links() {
    let project =
        with_card("rules: [(on: HitDealt, effects: [On(target: Foe, effects: [Damage(1)])])]");
    let mut play = face_to_face(&changed(
        &project,
        &[("duel_settings/settings.fighter.grace_seconds", "0")],
    ));
    play.apply("card 1 new, hold 1 melee, step 1, hold 1, step 60");
    assert_eq!(hit_points(&play), [90, 42]);

    let mut play = face_to_face(&with_card(
        "rules: [(on: Impact, effects: [Projectile(way: Up, speed: 3, gravity: 40, effects: [])])]",
    ));
    let events = play.apply("card 1 new, aim 1 -90, hold 1 ranged, step 1, hold 1, step 600");
    assert_eq!(
        events
            .iter()
            .filter(|event| matches!(event, Event::Impact(_)))
            .count(),
        9
    );

    let mut play = face_to_face(&changed(
        &sample(),
        &[("duel_moves/claw.effects", "[Drain(1), Perform(Melee)]")],
    ));
    play.apply("hold 1 melee, step 1");
    assert_eq!(hit_points(&play), [81, 90]);
}

#[test]
fn the_effects_of_a_tick_and_the_things_of_a_round_are_limited() {
    let limits = "Repeat(times: 1000, effects: [Repeat(times: 1000, effects: [Repeat(times: 1000, effects: [Area(shape: Round(radius: 1), seconds: 600, effects: [])])])])";
    let mut play = face_to_face(&with_card(&format!(
        "rules: [(on: Every(0.05), effects: [{limits}])]"
    )));
    play.apply("card 1 new, step 3");
    assert_eq!(play.game.fight.entities.len(), 997);
    play.apply("step 40");
    assert_eq!(play.game.fight.entities.len(), MAX_ENTITIES);
}

#[test]
fn a_hit_that_does_not_land_spares_the_rest_of_its_list() {
    let quake = "[Area(shape: Round(radius: 6.0), warning: 0.25, effects: [Damage(10), Status(seconds: 2.0, modifiers: [Stun])])]";
    let mut play = face_to_face(
        &playbench_testing::try_changing(&sample(), &[("skills/earth_stomp.effects", quake)])
            .unwrap(),
    );
    play.apply("card 1 earth_stomp, hold 1 card1, step 10, hold 1 melee, step 30");
    assert_eq!(
        (hit_points(&play), value(&play, "2.stunned")),
        ([90, 50], false.into())
    );
}

#[test]
fn free_spots_are_well_apart_and_on_floors() {
    let mut play = Play::on(&sample(), 1);
    for arena in play.content.arenas.clone() {
        play.apply(&format!("gimmick angry_flock, arena {}", arena.id));
        let fight = &play.game.fight;
        let terrain = play.game.fight.terrain(&play.content);
        let mut spots = Vec::from_iter(fight.entities.iter().map(|entity| entity.at));
        spots.dedup();
        assert!(spots.iter().all(|spot| !terrain.is_blocked(*spot, 0.4, None) && !terrain.is_deadly(*spot, 0.5)));
        assert!(
            [[0, 1], [0, 2], [1, 2]]
                .iter()
                .all(|[one, other]| spots[*one].distance(spots[*other]) > 4.0),
            "{}: {spots:?}",
            arena.id
        );
    }
}

#[test]
fn placeholders_name_numbers_by_their_part_and_their_turn() {
    let play = Play::on(
        &with_card(
            "cooldown: 0.3, effects: [Damage(5), Repeat(times: 2, effects: [Damage(7), Cooldown(seconds: -1.5)])], rules: [(on: Every(4), effects: [])]",
        ),
        1,
    );
    let numbers = Numbers::of(play.content.card("new").unwrap());
    assert_eq!(
        numbers.fill(
            "{cooldown} {damage} {+damage#2} {repeat.times} {+cooldown.seconds} {every} {heal} {"
        ),
        "0.3 5 +7 2 -1.5 4 {heal} {"
    );
}

#[test]
fn a_rehearsal_uses_each_active_card_on_the_dummy_again_and_again() {
    let content = Play::on(&sample(), 1).content;
    let mut hurtful = 0;
    for card in content.cards.iter().filter(|card| !card.effects.is_empty()) {
        let mut demo = Demo::of(&content, Subject::Card(card.id.clone())).unwrap();
        let events = Vec::from_iter((0..700).flat_map(|_| demo.tick(&content)));
        assert_eq!(
            events
                .iter()
                .filter(|event| **event == Event::Used(Seat::One, Slot::Card1))
                .count(),
            3,
            "{}",
            card.id
        );
        if crate::rules::Parts::from(card)
            .has(&|effect| matches!(effect, crate::schema::Effect::Damage(_)))
        {
            assert!(
                events
                    .iter()
                    .any(|event| matches!(event, Event::Hit(Seat::Two, _))),
                "{}",
                card.id
            );
            hurtful += 1;
        }
    }
    assert!(hurtful > 10);
}

#[test]
fn a_card_that_clears_cooldowns_and_one_that_repeats_it_do_not_feed_each_other() {
    let mut play = face_to_face(&sample());
    let events = play.apply(
        "card 1 fresh_tricks, card 1 monkey_see, aim 1 90, hold 1 ranged card1 card2, step 120",
    );
    assert_eq!(
        events
            .iter()
            .filter(|event| matches!(event, Event::Used(_, Slot::Card1 | Slot::Card2)))
            .count(),
        2
    );
}

#[test]
fn the_last_action_is_repeated_as_it_is_replaced() {
    let mut play = face_to_face(&sample());
    play.apply("gimmick claws_only, card 1 monkey_see, hold 1 ranged, step 30, place 2 1.5 2, hold 1 card1, step 1");
    assert_eq!(hit_points(&play), [90, 10]);
}

#[test]
fn neither_seat_is_ahead_in_a_trade_or_under_a_projectile() {
    for wait in [0, 1] {
        let mut play = face_to_face(&with_card("rules: [(on: HitDealt, effects: [Heal(40)])]"));
        play.apply(&format!("card 1 new, card 2 new, hp 1 30, hp 2 30, step {wait}, hold 1 melee, hold 2 melee, step 1"));
        assert_eq!(hit_points(&play), [0, 0]);
    }
    let mut play = face_to_face(&sample());
    play.apply("gimmick angry_flock, place 2 0 2, step 600");
    assert!(matches!(hit_points(&play), [one, two] if one == two && one < 90));
}

#[test]
fn a_status_is_ended_by_a_landing_on_the_tick_that_gives_it() {
    let mut play = face_to_face(&sample());
    play.apply("card 1 meteor_dive, place 1 0 2.35, hold 1 card1, step 1");
    assert_eq!(
        (value(&play, "1.grounded"), value(&play, "1.statuses.len")),
        (true.into(), 1.into())
    );
    play.apply("step 20");
    assert_eq!(value(&play, "1.statuses.len"), 0);
}

#[test]
fn a_change_to_the_most_hit_points_is_undone_exactly() {
    let mut play = face_to_face(&with_gimmick("modifiers: [Change(stat: MaxHp, add: -50)]"));
    play.apply("hp 1 10, hp 2 70, gimmick new, step 5");
    assert_eq!(hit_points(&play), [1, 20]);
    play.apply("gimmick");
    assert_eq!(hit_points(&play), [10, 70]);
}
