//! Loops of triggers and of cooldowns, within a record and across several.

use super::checks::findings;
use super::*;

const HIT: &str = "On(target: Foe, effects: [Damage(1)])";
const SHOT: &str = "Projectile(speed: 10, effects: [Drain(1)])";

/// The project with more cards, which are called `c0`, `c1` and so on.
fn with_cards(project: &Project, cards: &[String]) -> Project {
    let mut edit = Transaction::new(project, "test");
    for (number, fields) in cards.iter().enumerate() {
        let address = format!("skills/c{number}").parse().unwrap();
        edit.create(&address).unwrap();
        let card = format!(
            r#"(id: "c{number}", name: {{"en": "C", "ko": "C"}}, animal: "rat", art: "🃏", reveal: "hop", {fields})"#
        );
        edit.set_ron(&address, &card).unwrap();
    }
    edit.project().clone()
}

fn found(cards: &[String]) -> String {
    findings(&with_cards(&sample(), cards))
}

fn rule(trigger: &str, effects: &str) -> String {
    format!("rules: [(on: {trigger}, effects: [{effects}])]")
}

fn chance(percent: u32, effects: &str) -> String {
    format!("If(when: Chance({percent}), then: [{effects}])")
}

fn echo(percent: u32) -> String {
    rule("HitDealt", &chance(percent, "Perform(Ranged)"))
}

#[test]
fn a_trigger_that_feeds_itself_is_found_however_it_does_so() {
    let on_hit = |effects: &str| rule("HitDealt", effects);
    let half = |effects: String| on_hit(&chance(50, &effects));
    for (fields, place) in [
        (on_hit(HIT), "rules[0]"),
        (
            "rules: [(on: Jump, effects: [Heal(1)]), (on: HitTaken, effects: [Damage(1)])]"
                .to_owned(),
            "rules[1]",
        ),
        (rule("Impact", SHOT), "rules[0]"),
        (echo(100), "rules[0]"),
        (on_hit("Perform(Last)"), "rules[0]"),
        (
            on_hit(&format!("If(when: Grounded, then: [{HIT}])")),
            "rules[0]",
        ),
        (
            half(format!("Repeat(times: 2, every: 1, effects: [{HIT}])")),
            "rules[0]",
        ),
        (
            half("Area(shape: Everywhere, seconds: 2, every: 1, effects: [Damage(1)])".to_owned()),
            "rules[0]",
        ),
        (
            half(format!(
                "Status(seconds: 2, rules: [(on: Every(1), effects: [{HIT}])])"
            )),
            "rules[0]",
        ),
        (
            on_hit(&format!(
                "Status(seconds: 9, until: [HitDealt], {})",
                on_hit(HIT)
            )),
            "rules[0]",
        ),
        (
            format!(
                "rules: [(on: HitDealt, effects: [Damage(1)]), (on: HitTaken, effects: [{HIT}])]"
            ),
            "rules[0]",
        ),
        (
            format!("effects: [Status(seconds: 5, {})]", on_hit(HIT)),
            "effects[0].Status.rules[0]",
        ),
    ] {
        let found = findings(&with_card(&fields));
        assert!(
            found.starts_with(&format!("feeds-itself at skills/new.{place}.effects: "))
                && found.lines().count() == 1,
            "{fields}: {found}"
        );
    }
}

#[test]
fn a_chain_that_dies_out_is_allowed() {
    let on_hit = |effects: &str| rule("HitDealt", effects);
    let most = chance(60, HIT);
    for fields in [
        echo(10),
        echo(99),
        rule("Impact", &chance(50, SHOT)),
        on_hit(&format!("OneOf([{HIT}, Heal(1)])")),
        on_hit(&format!("If(when: EveryNth(3), then: [{HIT}, {HIT}])")),
        on_hit(&format!(
            "If(when: Grounded, then: [{most}], otherwise: [{most}])"
        )),
        format!(
            "effects: [Status(seconds: 5, until: [HitDealt], {})]",
            on_hit(HIT)
        ),
    ] {
        assert_eq!(findings(&with_card(&fields)), "", "{fields}");
    }
}

#[test]
fn two_cards_that_set_each_other_off_are_found_among_many_that_die_out() {
    let pair = [rule("HitDealt", SHOT), rule("Impact", HIT)];
    let expected =
        "feeds-itself at skills/c1.rules[0].effects: `c0` and `c1` set each other off without end";
    assert_eq!(found(&pair), expected);
    let crowd = Vec::from_iter(pair.into_iter().chain((1..=30).map(echo)));
    assert_eq!(found(&crowd), expected);
    assert_eq!(
        found(&[rule("HitDealt", SHOT), rule("Impact", &chance(90, HIT))]),
        ""
    );
}

#[test]
fn chances_add_up_only_over_the_cards_that_one_hand_can_hold() {
    assert_eq!(found(&vec![echo(30); 8]), "");
    assert_eq!(
        found(&vec![echo(35); 3]),
        "feeds-itself at skills/c2.rules[0].effects: `yarn_ball`, `c0`, `c1` and `c2` set each other off without end"
    );
}

#[test]
fn a_loop_may_run_through_both_hands_a_gimmick_or_the_moves() {
    assert_eq!(
        found(&[rule("HitTaken", HIT)]),
        "feeds-itself at skills/c0.rules[0].effects: `c0` sets itself off without end, in the hands of both fighters"
    );
    assert_eq!(
        found(&[rule("HitTaken", SHOT), rule("Impact", HIT)]),
        "feeds-itself at skills/c1.rules[0].effects: `c0` and `c1` set each other off without end, in the hands of both fighters"
    );
    let gimmick = with_gimmick(&format!(
        "update: [(on: HitDealt, effects: [{SHOT}])], allow: {{\"no-warning\": \"a test\"}}"
    ));
    assert_eq!(
        findings(&with_cards(&gimmick, &[rule("Impact", HIT)])),
        "feeds-itself at gimmicks/new.update[0].effects: `c0` and `new` set each other off without end"
    );
    let moves = |dash: &str| {
        let values = [
            ("duel_moves/claw.effects", "[Perform(Dash)]"),
            ("duel_moves/scamper.effects", dash),
        ];
        findings(&changed(&sample(), &values))
    };
    assert_eq!(
        moves("[Perform(Melee)]"),
        "feeds-itself at duel_moves/scamper.effects: `claw` and `scamper` set each other off without end"
    );
    assert_eq!(moves(&format!("[{}]", chance(50, "Perform(Melee)"))), "");
}

#[test]
fn a_loop_that_needs_a_draft_is_a_note_on_the_draft() {
    let cards = [
        rule("HitDealt", SHOT) + ", draft: true",
        rule("Impact", HIT),
    ];
    let findings = crate::testing::games().check(
        &with_cards(&sample(), &cards),
        &playbench_sim::Memo::default(),
    );
    let [finding] = &findings[..] else {
        panic!("{findings:?}");
    };
    assert_eq!(
        (finding.severity, finding.address.as_ref().unwrap().id()),
        (playbench_core::Severity::Note, "c0")
    );
}

#[test]
fn slots_that_clear_each_other_s_cooldowns_are_found() {
    let shortens = |seconds: u32| {
        format!("cooldown: 4, effects: [Cooldown(slots: Cards, seconds: -{seconds})]")
    };
    let without_tricks = changed(&sample(), &[("skills/fresh_tricks", "")]);
    let pair = |seconds| {
        findings(&with_cards(
            &without_tricks,
            &[shortens(4), shortens(seconds)],
        ))
    };
    assert_eq!(
        pair(4),
        "feeds-itself at skills/c1.effects: `c0` and `c1` clear each other's cooldowns without end"
    );
    assert_eq!(pair(3), "");
    let clear = "Cooldown(seconds: -600)";
    assert_eq!(
        found(&[rule("Use(All)", clear)]),
        "feeds-itself at skills/c0.rules[0].effects: `c0` makes slots clear each other's cooldowns without end"
    );
    assert_eq!(
        found(&[rule("Use(Dash)", "Cooldown(slots: Cards, seconds: -600)")]),
        "feeds-itself at skills/c0.rules[0].effects: `fresh_tricks` and `c0` clear each other's cooldowns without end"
    );
    assert_eq!(found(&[rule("Use(All)", &chance(10, clear))]), "");
}
