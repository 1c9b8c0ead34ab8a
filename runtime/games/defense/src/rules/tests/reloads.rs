//! New content under a battle that is going on.

use serde_json::json;

use super::*;

#[test]
fn living_monsters_keep_their_share_and_later_waves_follow_the_change() {
    let mut waves = ["ant", "ant", "ant", "ant", "boar 2 10 0", "bat 1 0 5"];
    let mut play = play(&waves, &[]);
    play.apply(&format!("wave 5, gold 37, {ONE_UNIT}, step 300"));
    let board = play.get("board");
    let along = play.game.fight.enemies[0].along;
    assert_eq!(hit_points(&play), [350]);

    waves[5] = "bat 1 0 1";
    assert!(
        play.reload(&project(
            &waves,
            &[("monsters.ron", &MONSTERS.replace("400", "80"))]
        ))
        .is_empty()
    );
    assert_eq!(
        (
            hit_points(&play),
            play.get("board"),
            play.game.fight.gold,
            play.game.fight.enemies[0].along
        ),
        (vec![70], board, 37, along)
    );
    while play.get("wave") == 5 {
        play.apply("step 1");
    }
    assert_eq!((play.game.fight.gold, play.game.fight.gate), (39, 1000));
    play.apply("step 61");
    assert_eq!(play.get("monsters")[0]["id"], "bat");
}

#[test]
fn difficulty_multiplies_hit_points_and_living_monsters_keep_their_share() {
    let [easy, hard] = ["difficulty: 0.5,", "difficulty: 2.0,"]
        .map(|field| battle("first", field, &["boar 2 10 0"]));
    let mut play = play(&["ant"], &[("battles.ron", &easy)]);
    play.apply("step 1");
    assert_eq!(hit_points(&play), [200]);
    play.game.fight.enemies[0].hp = 100;
    play.reload(&project(&["ant"], &[("battles.ron", &hard)]));
    assert_eq!(hit_points(&play), [400]);
}

#[test]
fn what_has_come_does_not_come_again_when_groups_move() {
    let mut play = play(&["ant 3 1 0, boar 2 1 0"], &[]);
    play.apply("step 70");
    play.reload(&project(&["bat, boar 3 1 0, ant 3 1 0"], &[]));
    play.apply("step 100");
    assert_eq!(hit_points(&play), [100, 400, 100, 400, 50, 400, 100]);
}

#[test]
fn units_take_their_new_numbers() {
    let mut play = play(&["boar"], &[]);
    play.apply(&format!("{ONE_UNIT}, step 1"));
    play.reload(&project(
        &["boar"],
        &[(
            "units.ron",
            &units("range: 20").replace("damage: 10,", "damage: 75,"),
        )],
    ));
    play.apply("step 60");
    assert_eq!(hit_points(&play), [315]);
}

#[test]
fn a_monster_whose_kind_is_gone_is_removed_and_a_renamed_one_stays() {
    let mut play = play(&["ant, boar"], &[]);
    play.apply("step 1");
    let monsters =
        r#"(id: "hog", was: ["boar"], name: {"en": "Hog"}, art: "🐗", hp: 400, speed: 0.5)"#;
    assert_eq!(
        play.reload(&project(&["hog"], &[("monsters.ron", monsters)])),
        ["Removed 1 monster whose kind is gone"]
    );
    play.apply("step 10");
    assert_eq!(
        (hit_points(&play), &play.get("monsters")[0]["id"]),
        (vec![400], &json!("hog"))
    );
}

#[test]
fn a_battle_outlasts_the_loss_of_its_wave_its_offers_and_its_ranks() {
    let mut play = play(
        &["bat", "boar", "ant"],
        &[("augments.ron", &augments(&["Gold(1)"; 4]))],
    );
    play.apply("board 4,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0, step 100");
    assert_eq!(play.game.fight.offer.len(), 3);
    let unit = r##"(id: "u1", name: {"en": "U"}, art: "🐤", color: "#ffffff", rank: 1, damage: 10, cooldown: 1, range: 20)"##;
    play.reload(&project(&["bat", "boar"], &[("units.ron", unit)]));
    play.apply("step 1");
    assert_eq!((play.get("wave"), hit_points(&play)), (json!(2), vec![400]));
    assert_eq!(
        play.reload(&project(&["bat"], &[])),
        ["Wave 2 is gone, so the battle ends with the monsters that have come"]
    );
    play.apply("step 1300");
    assert_eq!(play.get("result"), "won");
}

#[test]
fn what_must_wait_or_start_again_says_so() {
    let mut play = play(&["ant"], &[]);
    let wider = SETTINGS.replace("gate:", "board: (width: 5, height: 3), gate:");
    assert_eq!(
        play.reload(&project(&["ant"], &[("settings.ron", &wider)])),
        ["The new size of the board waits for the next battle"]
    );
    assert_eq!(
        play.reload(&project(
            &[],
            &[
                ("settings.ron", &wider),
                ("battles.ron", &battle("other", "", &["ant"]))
            ]
        )),
        ["The battle first is gone, so other starts"]
    );
    assert_eq!(play.get("board"), json!(vec![[0; 5]; 3]));
}

#[test]
fn the_gate_keeps_its_share() {
    let mut play = play(&["ant, boar"], &[]);
    play.apply("step 700");
    for (gate, left) in [("gate: 4000", 3600), ("gate: 10", 9), ("gate: 1000", 900)] {
        play.reload(&project(
            &["ant, boar"],
            &[("settings.ron", &SETTINGS.replace("gate: 1000", gate))],
        ));
        assert_eq!((play.game.fight.gate, play.get("score")), (left, json!(90)));
    }
}

#[test]
fn the_running_wave_is_followed_when_others_come_go_or_move() {
    const RUNNING: &str = "boar 2 1 0";
    for (waves, number) in [
        (&[RUNNING, "bat"][..], 1),
        (&["bat", "ant", RUNNING, "bat"], 3),
        (&["ant", "bat", RUNNING], 3),
        (&["ant", RUNNING, RUNNING, "bat"], 2),
    ] {
        let mut play = play(&["ant", RUNNING, "bat"], &[]);
        play.apply("wave 2, step 1");
        assert!(play.reload(&project(waves, &[])).is_empty());
        play.apply("step 100");
        assert_eq!(
            (play.get("wave"), hit_points(&play)),
            (json!(number), vec![400; 2]),
            "{waves:?}"
        );
    }
}

#[test]
fn undoing_the_removal_of_a_running_group_does_not_send_its_monsters_again() {
    const WHOLE: &str = "ant 3 1 0, boar 2 1 0, ant 2 1 1";
    for edits in [
        &["boar 2 1 0, ant 2 1 1"][..],
        &["ant 3 1 0, ant 2 1 1"],
        &["boar 2 1 0"],
        &[
            "boar 2 1 0, ant 2 1 1",
            "boar 2 1 0",
            "boar 2 1 0, ant 2 1 1",
        ],
        &["ant 3 1 0, boar 2 1 0", "boar 2 1 0"],
        &[""],
    ] {
        let mut edited = play(&[WHOLE], &[]);
        let mut untouched = play(&[WHOLE], &[]);
        edited.apply("step 70");
        for wave in edits.iter().chain([&WHOLE]) {
            edited.reload(&project(&[wave], &[]));
        }
        edited.apply("step 100");
        untouched.apply("step 170");
        assert_eq!(hit_points(&edited).len(), 7);
        assert!(edited.game == untouched.game, "{edits:?}");
    }
}
