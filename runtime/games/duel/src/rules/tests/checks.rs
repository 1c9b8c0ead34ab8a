//! Each play finding, with its place and its words.

use playbench_sim::{Game, Memo};

use super::*;

pub(super) fn findings(project: &Project) -> String {
    assert_eq!(project.findings(), []);
    let findings = Duel::check(project, &Memo::default());
    let line = |finding: &playbench_core::Finding| {
        format!(
            "{} at {}: {}",
            finding.code,
            finding.address.as_ref().unwrap(),
            finding.message
        )
    };
    Vec::from_iter(findings.iter().map(line)).join("\n")
}

#[test]
fn a_spawn_must_be_free_and_safe() {
    assert_eq!(
        findings(&with_arena("(x: -6, y: 1, width: 4, height: 2)")),
        "spawn-in-wall at arenas/new.spawns[0]: in `new`, player 1 starts inside `platforms[0]`\n\
         spawn-over-kill-zone at arenas/new.spawns[1]: in `new`, player 2 falls out of the arena without having moved"
    );
    let project = with_arena("(x: 0, y: -2, width: 24), (kind: KillZone, x: 6, y: 0.5, width: 2)");
    assert_eq!(
        findings(&changed(&project, &[("arenas/new.spawns[0].x", "-13")])),
        "spawn-in-wall at arenas/new.spawns[0]: in `new`, player 1 starts outside the arena\n\
         spawn-over-kill-zone at arenas/new.spawns[1]: in `new`, player 2 gets into a kill zone without having moved"
    );
}

#[test]
fn a_theme_needs_a_finished_arena_and_is_played_on_others_without() {
    let addresses = Vec::from_iter(
        sample()
            .records("arenas")
            .filter(|arena| arena.json()["theme"] == "great_river")
            .map(|arena| format!("{}.draft", arena.address())),
    );
    let project = changed(
        &sample(),
        &Vec::from_iter(addresses.iter().map(|address| (address.as_str(), "true"))),
    );
    assert_eq!(
        findings(&project),
        "theme-without-arena at duel_themes/great_river: no finished arena has the theme `great_river`"
    );
    let mut play = Play::on(&project, 1);
    play.apply("score 6 0, hp 1 0, step 73");
    assert_eq!(
        (
            value(&play, "phase"),
            value(&play, "theme") == "great_river"
        ),
        ("ready".into(), false)
    );
}

#[test]
fn the_last_offer_must_be_full() {
    let picks = |count: u8| {
        format!(
            "[{}]",
            String::from_iter((1..=count).map(|score| format!("(score: {score}, kind: Active),")))
        )
    };
    let with = |count| {
        changed(
            &sample(),
            &[
                ("duel_settings/settings.points_to_win", "99"),
                ("duel_settings/settings.picks", &picks(count)),
            ],
        )
    };
    assert_eq!(findings(&with(28)), "");
    assert_eq!(
        findings(&with(29)),
        "too-few-cards at duel_settings/settings.offer: 29 offers of 4 can take 32 active cards, but the game has 31"
    );
}

#[test]
fn a_stun_must_end() {
    let stun = |seconds| format!("Status(seconds: {seconds}, modifiers: [Stun])");
    let every = |seconds| {
        format!(
            "rules: [(on: Every(2), effects: [On(target: Foe, effects: [{}])])]",
            stun(seconds)
        )
    };
    for (fields, place) in [
        ("modifiers: [Hide, Stun]".to_owned(), "modifiers[1]"),
        (every(2), "rules[0].effects"),
        (format!("effects: [{}]", stun(60)), "effects"),
        (
            format!(
                "effects: [Repeat(times: 120, every: 0.5, effects: [{}])]",
                stun(1)
            ),
            "effects",
        ),
        (
            format!(
                "effects: [Area(shape: Everywhere, seconds: 60.0, every: Some(0.5), effects: [{}])]",
                stun(1)
            ),
            "effects",
        ),
    ] {
        assert_eq!(
            findings(&with_card(&fields)),
            format!("stuns-for-good at skills/new.{place}: `new` stuns a fighter for good")
        );
    }
    assert_eq!(findings(&with_card(&every(1))), "");
    assert!(findings(&with_gimmick("modifiers: [Stun]")).starts_with("stuns-for-good"));
}

#[test]
fn a_card_must_not_flood_the_arena() {
    let volley = |every: f32, repeat: &str, seconds: u32| {
        findings(&with_card(&format!(
            "rules: [(on: Every({every}), effects: [Repeat({repeat}, effects: [Projectile(speed: 1, seconds: {seconds}, effects: [Heal(1)])])])]"
        )))
    };
    let limits = "floods-arena at skills/new.rules[0].effects: `new` can keep more than 1000 projectiles, areas and walls in the arena";
    assert_eq!(volley(0.05, "times: 1000", 60), limits);
    assert_eq!(volley(1.0, "times: 20", 60), limits);
    assert_eq!(volley(1.0, "times: 20", 50), "");
    assert_eq!(volley(60.0, "times: 1000, every: 0.5", 60), "");
    assert_eq!(
        findings(&with_card(
            "effects: [Repeat(times: 40, effects: [Repeat(times: 40, effects: [Heal(1)])])]"
        )),
        "floods-arena at skills/new.effects: `new` can have more than 1000 effects in one tick, and the rest are dropped"
    );
}

#[test]
fn scores_and_times_that_play_never_comes_to_are_found() {
    let settings = |field: &str, value| {
        findings(&changed(
            &sample(),
            &[(&format!("duel_settings/settings.{field}"), value)],
        ))
    };
    let found = [
        settings("picks[4].score", "11"),
        settings("picks[4].score", "8"),
        settings("gimmick_every", "21"),
        settings("gimmick_every", "20"),
        findings(&changed(
            &sample(),
            &[("duel_themes/great_river.from_points", "21")],
        )),
        findings(&with_card("rules: [(on: Every(61), effects: [Heal(1)])]")),
        findings(&with_card(
            "effects: [Repeat(times: 1, delay: 60.1, effects: [Heal(1)])]",
        )),
        findings(&with_card(
            "effects: [Status(seconds: 2, rules: [(on: Every(3), effects: [Heal(1)])])]",
        )),
    ];
    insta::assert_snapshot!(found.map(|found| format!("- {found}")).join("\n"), @r"
    - never-reached at duel_settings/settings.picks[4].score: `settings.picks[4].score` is 11, but play never gets past 10, the last score before `points_to_win`
    - never-reached at duel_settings/settings.picks[4].score: `settings.picks[4].score` is 8, and so is `settings.picks[3].score`, so one of them never counts
    - never-reached at duel_settings/settings.gimmick_every: `settings.gimmick_every` is 21, but play never gets past 20, the sum of the scores in the last round that `points_to_win` allows
    - 
    - never-reached at duel_themes/great_river.from_points: `great_river.from_points` is 21, but play never gets past 20, the sum of the scores in the last round that `points_to_win` allows
    - never-reached at skills/new.rules[0].on: `new.rules[0].on` is 61, but play never gets past 60, the `round_seconds` of the settings
    - never-reached at skills/new.effects[0].Repeat.delay: `new.effects[0].delay` is 60.1, but play never gets past 60, the `round_seconds` of the settings
    - never-reached at skills/new.effects[0].Status.rules[0].on: `new.effects[0].rules[0].on` is 3, but play never gets past 2, the `seconds` of its status
    ");
}

#[test]
fn a_card_must_do_something() {
    for fields in [
        "",
        "effects: [Projectile(speed: 9, effects: [])]",
        "modifiers: [Change(stat: Speed)]",
        "rules: [(on: Jump, effects: [If(when: Chance(0), then: [Heal(1)])])]",
        "effects: [Status(seconds: 1), Cooldown(seconds: 0)]",
    ] {
        assert_eq!(
            findings(&with_card(fields)),
            "does-nothing at skills/new: `new` does nothing: no part of it can change a fighter",
            "{fields}"
        );
    }
}

#[test]
fn text_quotes_numbers_that_there_are_and_spells_none_out() {
    assert_eq!(
        findings(&with_card(
            r#"text: {"en": "Heals {heal#2}.", "ko": "5"}, effects: [Heal(5)]"#
        )),
        "unknown-placeholder at skills/new.text.en: `{heal#2}` names no number of `new`\n\
         number-in-text at skills/new.text.ko: the text of `new` spells a number out, so it will not follow a change"
    );
}

#[test]
fn a_gimmick_warns_before_it_strikes() {
    assert_eq!(
        findings(&with_gimmick(
            "update: [(on: Every(2), effects: [OneOf([Heal(1), Projectile(speed: 9, effects: [Damage(1)])])])]"
        )),
        "no-warning at gimmicks/new.update[0].effects[0].OneOf[1].Projectile.effects[0]: `new` strikes with no warning"
    );
}

#[test]
fn the_players_have_keys_of_their_own() {
    assert_eq!(
        findings(&changed(
            &sample(),
            &[("duel_settings/settings.players[1].keys.dash", "[L, Space]")]
        )),
        "shared-key at duel_settings/settings.players[1].keys.dash: both players have the key `Space`"
    );
}

#[test]
fn a_long_fall_a_performed_attack_and_a_lasting_end_are_found() {
    let high = changed(
        &with_arena("(x: -6, y: 0.5, width: 4)"),
        &[
            ("arenas/new.height", "100"),
            ("arenas/new.spawns[1].y", "95"),
        ],
    );
    assert!(findings(&high).starts_with("spawn-over-kill-zone at arenas/new.spawns[1]"));
    assert!(
        findings(&with_gimmick(
            "update: [(on: Every(1), effects: [Perform(Melee)])]"
        ))
        .starts_with("no-warning")
    );
    assert_eq!(
        findings(&with_gimmick(
            "end: [Area(shape: Everywhere, warning: 1, effects: [Damage(1)])]"
        )),
        "does-nothing at gimmicks/new.end: what `new` sets up as it ends goes with it at once"
    );
}
