//! The basic moves, and a match from its first round to its last.

use std::collections::BTreeSet;

use playbench_sim::{Game, Seat};
use serde_json::json;

use super::*;
use crate::rules::{Event, Phase, Reason};

/// The ticks from a point to the next phase, and from there to the fight at the latest.
const TO_NEXT: &str = "step 72";
const TO_FIGHT: &str = "step 210";

#[test]
fn the_basic_moves_have_the_numbers_of_their_records() {
    let mut play = face_to_face(&sample());
    play.apply("hold 1 melee, step 1");
    assert_eq!(
        (hit_points(&play), value(&play, "1.cooldowns.melee")),
        ([90, 50], json!(3.0))
    );
    play.apply("step 179, place 2 1.5 2");
    assert_eq!(hit_points(&play), [90, 50]);
    play.apply("step 1");
    assert_eq!(hit_points(&play), [90, 10]);
    play.apply("hold 1, step 30, hold 2 ranged, step 20, hold 2 right dash, step 1");
    assert_eq!(
        (hit_points(&play), value(&play, "2.cooldowns.dash")),
        ([70, 10], json!(2.5))
    );
}

#[test]
fn no_hit_lands_in_the_grace_after_another() {
    for (ticks, hp) in [(17, 50), (18, 40)] {
        let mut play = face_to_face(&with_card(
            "effects: [On(target: Foe, effects: [Damage(10)])]",
        ));
        play.apply(&format!(
            "card 1 new, hold 1 melee, step {ticks}, hold 1 card1, step 1"
        ));
        assert_eq!(hit_points(&play), [90, hp]);
    }
}

#[test]
fn the_direction_keys_aim_until_an_aim_is_given_and_after_it_is_taken_back() {
    let mut play = face_to_face(&sample());
    for (commands, degrees) in [
        ("hold 1 up", 90),
        ("hold 1 up left", 135),
        ("step 1, hold 1", 180),
        ("aim 1 -30", -30),
        ("step 1, aim 1", 0),
    ] {
        play.apply(commands);
        assert_near(number(&play, "1.aim"), degrees.into());
    }
}

#[test]
fn a_round_ends_by_a_knock_out_a_fall_or_the_clock() {
    for (commands, winner, reason) in [
        ("hp 2 40, hold 1 melee, step 1", Seat::One, Reason::KnockOut),
        (
            "arena thorn_ditch, place 1 0 2, step 30",
            Seat::Two,
            Reason::Fall,
        ),
        (
            "arena cloud_court, hold 2 down, step 60",
            Seat::One,
            Reason::Fall,
        ),
        ("hp 1 89, step 3600", Seat::Two, Reason::Time),
    ] {
        let mut play = face_to_face(&sample());
        assert!(
            play.apply(commands).contains(&Event::Point(winner, reason)),
            "{commands}"
        );
        assert_eq!((play.game.score[winner], play.game.points()), (1, 1));
    }
}

#[test]
fn a_tie_is_drawn_by_lot() {
    let mut play = Play::on(&sample(), 1);
    for commands in [
        "hp 1 1, hp 2 1, hold 1 melee, hold 2 melee, step 1, hold 1, hold 2",
        "step 3600",
    ] {
        let winners = Vec::from_iter((0..12).map(|_| {
            play.apply(&format!(
                "score 0 0, arena {FLAT}, place 1 0 2, place 2 1.5 2, {commands}"
            ));
            let Phase::Point(winner, Reason::Lot) = play.game.phase else {
                panic!("{:?}", play.game.phase)
            };
            winner
        }));
        assert!(winners.contains(&Seat::One) && winners.contains(&Seat::Two));
    }
}

#[test]
fn a_new_round_resets_hit_points_cooldowns_statuses_and_things() {
    let mut play = face_to_face(&sample());
    play.apply(&format!("card 1 wool_wall, card 1 mud_armor, hp 1 5, hold 1 card1 card2 ranged, step 1, hold 1, hp 2 0, step 1, {TO_NEXT}"));
    assert_eq!(
        (
            hit_points(&play),
            value(&play, "things"),
            value(&play, "1.statuses")
        ),
        ([90, 90], json!([]), json!([]))
    );
    assert!(
        value(&play, "1.cooldowns")
            .as_object()
            .unwrap()
            .values()
            .all(|seconds| seconds == 0.0)
    );
    assert_eq!(value(&play, "1.cards"), json!(["wool_wall", "mud_armor"]));
    assert_ne!(value(&play, "arena"), FLAT);
}

#[test]
fn a_whole_match_has_its_offers_gimmicks_and_themes_at_their_scores() {
    let mut play = Play::on(&sample(), 3);
    let mut offers = Vec::new();
    let mut draws = Vec::new();
    let mut themes = Vec::new();
    let mut gimmick = Json::Null;
    for points in 1..=21 {
        assert_eq!(value(&play, "phase"), "fight");
        themes.push(value(&play, "theme"));
        play.apply(&format!("hp {} 0, step 1, {TO_NEXT}", 1 + points % 2));
        if let Phase::Pick(seat, offer) = play.game.phase.clone() {
            let kinds = BTreeSet::from_iter(
                offer
                    .iter()
                    .map(|id| play.content.card(id).unwrap().effects.is_empty()),
            );
            assert_eq!((BTreeSet::from_iter(&offer).len(), kinds.len()), (4, 1));
            assert!(!offer.iter().any(|id| play.game.fight.hands[seat].has(id)));
            offers.push((
                seat.number(),
                play.game.score[seat.other()],
                if kinds.contains(&true) {
                    "passive"
                } else {
                    "active"
                },
            ));
            play.apply("pick 0, pick 5, pick 2");
            assert!(play.game.fight.hands[seat].has(&offer[1]));
        }
        if std::mem::replace(&mut gimmick, value(&play, "gimmick")) != gimmick {
            draws.push(points);
        }
        play.apply(TO_FIGHT);
    }
    let picks = [
        (2, "active"),
        (4, "passive"),
        (6, "active"),
        (8, "passive"),
        (10, "passive"),
    ];
    assert_eq!(
        offers,
        Vec::from_iter(
            picks
                .into_iter()
                .flat_map(|(score, kind)| [(2, score, kind), (1, score, kind)])
        )
    );
    assert_eq!(draws, [5, 10, 15, 20]);
    assert_eq!(
        themes,
        [
            vec!["bamboo_grove"; 5],
            vec!["great_river"; 9],
            vec!["jade_palace"; 7]
        ]
        .concat()
    );
    assert_eq!(
        play.game.outcome(&play.content),
        json!({"score": [11, 10], "winner": 1})
    );
    assert_eq!(value(&play, "2.cards.len"), 5);
}

#[test]
fn a_card_that_is_held_is_never_offered() {
    let mut play = Play::on(&sample(), 1);
    let passives = Vec::from_iter(
        play.content
            .pool(crate::schema::CardKind::Passive)
            .map(|card| card.id.clone()),
    );
    for id in &passives[2..] {
        play.apply(&format!("card 2 {id}"));
    }
    play.apply(&format!("score 3 0, hp 2 0, step 1, {TO_NEXT}"));
    assert_eq!(
        BTreeSet::from_iter(
            value(&play, "offer")
                .as_array()
                .unwrap()
                .iter()
                .map(|id| id.as_str().unwrap().to_owned())
        ),
        BTreeSet::from_iter(passives[..2].to_vec())
    );
}

#[test]
fn after_fifteen_seconds_the_pick_is_random() {
    let mut play = Play::on(&sample(), 1);
    play.apply(&format!("score 1 0, hp 2 0, step 1, {TO_NEXT}, step 899"));
    let offer = value(&play, "offer");
    assert_eq!(
        (value(&play, "picker"), value(&play, "offer.len")),
        (json!(2), json!(4))
    );
    play.apply("step 1");
    assert!(
        offer
            .as_array()
            .unwrap()
            .contains(&value(&play, "2.cards.0"))
    );
}

#[test]
fn practice_scores_nothing_and_keeps_its_arena_and_cards() {
    let mut play = face_to_face(&sample());
    play.apply(&format!(
        "practice, card 1 wool_wall, hp 2 0, step 1, {TO_NEXT}"
    ));
    assert_eq!(
        [
            value(&play, "score"),
            value(&play, "arena"),
            value(&play, "phase"),
            value(&play, "1.cards")
        ],
        [
            json!([0, 0]),
            json!(FLAT),
            json!("fight"),
            json!(["wool_wall"])
        ]
    );
}

#[test]
fn a_command_that_names_nothing_or_is_malformed_is_refused() {
    let mut play = face_to_face(&sample());
    for (command, argument) in [
        ("hold", "3 left"),
        ("hold", "1 sideways"),
        ("aim", "1 NaN"),
        ("card", "1"),
        ("place", "1 0"),
        ("pick", "-1"),
        ("bot", ""),
    ] {
        assert_eq!(Duel::parse(command, argument), None);
    }
    for (command, argument, words) in [
        ("card", "1 wool_wal", "wool_wall"),
        ("gimmick", "x", "`gimmicks`"),
        ("arena", "x", "`arenas`"),
        ("score", "11 0", "up to 10"),
    ] {
        assert!(
            play.game
                .apply(&play.content, &Duel::parse(command, argument).unwrap())
                .unwrap_err()
                .to_string()
                .contains(words)
        );
    }
    play.apply("place 1 3e38 -3e38, place 2 -3e38 3e38, aim 1 3e38, hold 1 ranged, step 2");
    assert!(
        play.game
            .fight
            .fighters
            .iter()
            .all(|fighter| fighter.body.at.length() < 20.0)
    );
}
