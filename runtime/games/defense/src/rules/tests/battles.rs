//! Summons, waves, results, and the bots on the sample.

use playbench_sim::{BotSeats, Game, MAX_ENTITIES, Session, Start};
use playbench_testing::assert_replays_tick_for_tick;
use serde_json::json;

use super::*;
use crate::rules::{Bot, Content, Ending, Skill};
use crate::schema::Battle;
use crate::testing::sample;

#[test]
fn summons_follow_the_odds_and_use_every_cell() {
    let content = Defense::load(&sample()).unwrap();
    let mut ranks = [0.0; 4];
    let mut cells = [0_u32; 16];
    for seed in 0..8000 {
        let mut game = Defense::start(&content, &Start { at: None, seed }, None).unwrap();
        game.apply(&content, &crate::rules::Input::Summon).unwrap();
        let ([x, y], rank) = game.fight.board.tiles().next().unwrap();
        ranks[usize::from(rank) - 1] += 100.0 / 8000.0;
        cells[y * 4 + x] += 1;
    }
    for (seen, (odds, slack)) in
        ranks
            .into_iter()
            .zip([(70.0_f64, 1.6), (20.0, 1.4), (8.0, 1.0), (2.0, 0.5)])
    {
        assert!((odds - seen).abs() < slack, "{ranks:?}");
    }
    assert!(
        cells.iter().all(|count| count.abs_diff(500) < 80),
        "{cells:?}"
    );
}

#[test]
fn a_summon_needs_gold_and_room_and_a_slide_is_free() {
    let mut play = play(&["ant"], &[]);
    assert_eq!(
        play.apply("gold 9, summon, gold 10, board 4,4,4,4/4,4,4,4/4,4,4,4/4,4,4,4, summon"),
        [Event::NotSummoned, Event::NotSummoned]
    );
    play.apply("board 0,1,1,2/0,0,0,0/0,0,0,0/0,0,0,0, left");
    assert_eq!(
        (
            play.game.fight.gold,
            Vec::from_iter(play.game.fight.board.tiles())
        ),
        (10, vec![([0, 0], 3)])
    );
    play.apply("summon");
    assert_eq!(
        (play.game.fight.gold, play.game.fight.board.tiles().count()),
        (0, 2)
    );
}

#[test]
fn groups_come_side_by_side_at_their_times() {
    let mut play = play(&["ant 3 0.5 1, boar 1 0 1.25"], &[]);
    let counts = [
        "step 60", "step 1", "step 15", "step 15", "step 29", "step 1",
    ]
    .map(|step| (play.apply(step), hit_points(&play).len()).1);
    assert_eq!(counts, [0, 1, 2, 3, 3, 4]);
}

#[test]
fn the_gate_takes_the_hit_points_that_are_left_and_falls_at_none() {
    let mut play = play(&["boar, boar 2 0 1"], &[]);
    play.apply(&format!(
        "{ONE_UNIT}, step 1, board 0,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0, step 1210"
    ));
    assert_eq!(
        (play.get("gate"), play.get("result")),
        (json!(610), json!(null))
    );
    play.apply("step 100");
    assert_eq!(
        (play.get("gate"), play.get("result"), play.get("best")),
        (json!(0), json!("lost"), json!({}))
    );
}

#[test]
fn a_win_unlocks_the_next_battle_and_a_worse_score_is_not_kept() {
    let battles = format!(
        "[{}, {}]",
        battle("second", r#"after: "first""#, &["ant"]),
        battle("first", "", &["ant"])
    );
    let mut play = play(&[], &[("battles.ron", &battles)]);
    assert_eq!(play.get("unlocked"), json!(["first"]));
    play.apply("step 700");
    assert_eq!(
        (play.get("unlocked"), play.get("best")),
        (json!(["first", "second"]), json!({"first": 90}))
    );
    play.apply("restart, board 4,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0, step 700, restart, step 700");
    assert_eq!(
        (play.get("score"), play.get("best")),
        (json!(90), json!({"first": 100}))
    );
    assert_eq!(
        [19, 20, 49, 50, 89, 90].map(|score| play.content.stars(score)),
        [0, 1, 1, 2, 2, 3]
    );
}

#[test]
fn numbers_at_their_extremes_neither_panic_nor_hang() {
    let monsters = r#"[(id: "ant", name: {"en": "A"}, art: "🐜", hp: 100000000, speed: 0.1, reward: 1000000), (id: "bat", name: {"en": "B"}, art: "🦇", hp: 1, speed: 30, reward: 1000000)]"#;
    let units = units("range: 100, targeting: All, critical_chance: 1, critical_damage: 100, effects: [Splash(radius: 20, percent: 100), KnockBack(20), Slow(percent: 90, seconds: 60)]").replace("damage: 40,", "damage: 100000000,");
    let greed = augments(&[
        "Bounty(10000), Boost((stat: Damage, percent: 1000, per: Gold(1))), Boost((stat: Rate, percent: 1000, per: Gold(1)))",
    ]);
    let mut play = play(
        &[&["ant 1000 0 0"; 31].join(", "), "bat 1000 0 0"],
        &[
            ("monsters.ron", monsters),
            ("units.ron", &units),
            ("augments.ron", &greed),
        ],
    );
    play.apply("step 400");
    assert_eq!(play.game.fight.enemies.len(), MAX_ENTITIES);
    play.apply("augment a0, board 4,4,4,4/0,0,0,0/0,0,0,0/0,0,0,0, step 1800");
    assert_eq!(
        (play.get("result"), play.game.fight.gold),
        (json!("won"), u32::MAX)
    );
}

#[test]
fn a_recording_replays_tick_for_tick() {
    assert_replays_tick_for_tick::<Defense>(4000);
}

/// Of so many seeds, how many the bot wins. With no bot, nothing is done but to take the first offer.
fn wins(content: &Content, battle: &Battle, skill: Option<Skill>, seeds: u64) -> usize {
    let ending = |seed| {
        let session = Session::<Defense>::start(
            content,
            &Start {
                at: Some(battle.id.clone()),
                seed,
            },
            None,
            BotSeats::Opponents,
        )
        .unwrap();
        let mut session = skill
            .into_iter()
            .fold(session, |session, skill| session.with_bot(Bot::new(skill)));
        while session.state().fight.ending.is_none() {
            session.tick(content);
            skill
                .is_none()
                .then(|| session.apply(content, &crate::rules::Input::Pick(1)));
        }
        session.state().fight.ending
    };
    (1..=seeds)
        .filter(|seed| ending(*seed) == Some(Ending::Won))
        .count()
}

#[test]
fn the_sample_rises_from_nearly_always_won_to_one_time_in_three() {
    let content = Defense::load(&sample()).unwrap();
    let first = &content.battles[0];
    let last = content.battles.last().unwrap();
    let competent = [first, last].map(|battle| wins(&content, battle, Some(Skill::Competent), 45));
    assert!(
        competent[0] >= 43 && (9..=21).contains(&competent[1]),
        "{competent:?}"
    );
    assert!(wins(&content, last, Some(Skill::Random), 45) < competent[1]);
    assert!(
        content
            .battles
            .iter()
            .all(|battle| wins(&content, battle, None, 5) == 0)
    );
}
