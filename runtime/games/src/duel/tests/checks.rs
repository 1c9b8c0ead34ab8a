//! Each play finding, with its place and its words.

use super::*;
use crate::{Game, Memo};

fn findings(project: &Project) -> String {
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
    play.give("score 6 0, hp 1 0, step 73");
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
fn a_trigger_that_feeds_itself_is_found_however_it_does_so() {
    let hit = "On(target: Foe, effects: [Damage(1)])";
    for (fields, place) in [
        (format!("rules: [(on: HitDealt, effects: [{hit}])]"), "rules[0]"),
        ("rules: [(on: Jump, effects: [Heal(1)]), (on: HitTaken, effects: [Damage(1)])]".to_owned(), "rules[1]"),
        ("rules: [(on: Impact, effects: [If(when: Chance(50), then: [Projectile(speed: 5, effects: [Drain(1)])])])]".to_owned(), "rules[0]"),
        ("rules: [(on: HitDealt, effects: [Perform(Ranged)])]".to_owned(), "rules[0]"),
        (format!("rules: [(on: HitDealt, effects: [Damage(1)]), (on: HitTaken, effects: [{hit}])]"), "rules[0]"),
        (format!("effects: [Status(seconds: 5, rules: [(on: HitDealt, effects: [Repeat(times: 1, delay: 1, effects: [{hit}])])])]"), "effects[0].Status.rules[0]"),
    ] {
        let found = findings(&with_card(&fields));
        assert!(found.starts_with(&format!("feeds-itself at skills/new.{place}.effects: ")) && found.lines().count() == 1, "{fields}: {found}");
    }
    let thorns = format!(
        "[(on: HitTaken, effects: [Area(shape: Everywhere, warning: 1, effects: [{hit}])])]"
    );
    assert_eq!(findings(&with_card(&format!("rules: {thorns}"))), "");
    assert!(
        findings(&with_gimmick(&format!("update: {thorns}")))
            .starts_with("feeds-itself at gimmicks/new.update[0]")
    );
    assert_eq!(
        findings(&changed(
            &sample(),
            &[
                ("duel_moves/claw.effects", "[Perform(Dash)]"),
                ("duel_moves/scamper.effects", "[Perform(Melee)]")
            ]
        )),
        "feeds-itself at duel_moves/claw: `claw` performs itself"
    );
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
