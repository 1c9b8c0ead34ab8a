//! A fixture for each check.

use super::*;

fn findings(waves: &[&str], files: &[(&str, &str)]) -> String {
    let findings = crate::testing::games().check(
        &project(
            waves,
            &[&[("augments.ron", &*augments(&["Gold(1)"]))], files].concat(),
        ),
        &Default::default(),
    );
    Vec::from_iter(
        findings
            .iter()
            .map(|finding| format!("{}: {}", finding.code, finding.message)),
    )
    .join("\n")
}

#[test]
fn each_fault_gives_its_one_finding() {
    let first = battle("first", "", &["ant"]);
    let units = units("range: 3");
    let cycle = format!(
        "[{}, {}, {}]",
        battle("b", r#"after: "a""#, &["ant"]),
        battle("a", r#"after: "b""#, &["ant"]),
        battle("c", r#"after: "b""#, &["ant"])
    );
    let far = first.replace("y: -1", "y: -25");
    let found = [
        findings(&["ant"], &[]),
        findings(
            &["ant"],
            &[("settings.ron", &SETTINGS.replace("[1]", "[0, 0]"))],
        ),
        findings(
            &["ant"],
            &[("settings.ron", &SETTINGS.replace("[1]", "[1, 0, 0, 0, 1]"))],
        ),
        findings(
            &["ant"],
            &[("units.ron", &units.replace("rank: 4", "rank: 6"))],
        ),
        findings(
            &["ant"],
            &[("units.ron", &units.replace("rank: 4", "rank: 3"))],
        ),
        findings(&[""], &[]),
        findings(&[], &[("battles.ron", &far)]),
        findings(&[], &[("battles.ron", &first.replace("x: 10", "x: 0"))]),
        findings(&["ant"; 3], &[("augments.ron", &augments(&["Gold(1)"; 3]))]),
        findings(&["ant"; 3], &[("augments.ron", &augments(&["Gold(1)"; 4]))]),
        findings(
            &[],
            &[("battles.ron", &first.replace("gold: 100", "gold: 9"))],
        ),
        findings(&[], &[("battles.ron", &cycle)]),
        findings(
            &["ant"],
            &[(
                "augments.ron",
                &augments(&[
                    "Raise(Rank(3)), Raise(Rank(4)), Boost((stat: Rate, percent: 5, from_rank: 3, to_rank: 2))",
                ]),
            )],
        ),
    ];
    insta::assert_snapshot!(found.map(|found| format!("- {found}")).join("\n"), @r"
    - 
    - no-odds: the odds of a summon add up to nothing, so no unit can be summoned
    - rank-gap: a summon may be of rank 5, and no unit has that rank
    - rank-gap: no unit has rank 4, which lies below this one's 6
    - rank-gap: `u3` has rank 3 too, so `u4` is never played
    - empty-wave: wave 1 of `first` has no monsters
    - path-out-of-reach: no unit can reach the path of `first`
    - path-out-of-reach: no unit can reach the path of `first`
    - too-few-augments: the 3 waves of `first` need 4 augments to fill every offer, and there are 3
    - 
    - too-little-gold: `first` starts with 9 gold, too little for a first unit
    - unlock-cycle: `a` can never be unlocked: a comes after b comes after a
    - no-such-rank: effect 2 of `a0` applies to no unit
    no-such-rank: effect 3 of `a0` applies to no unit
    ");
}

#[test]
fn numbers_past_their_extremes_are_refused_by_the_schema() {
    let first = battle("first", "", &["ant"]);
    let units = units("range: 3");
    for (file, text) in [
        ("monsters.ron", MONSTERS.replace("speed: 1)", "speed: 0)")),
        ("monsters.ron", MONSTERS.replace("hp: 100", "hp: 0")),
        ("units.ron", units.replace("cooldown: 1", "cooldown: 0")),
        ("units.ron", units.replace("rank: 4", "rank: 31")),
        ("battles.ron", first.replace("count: 1", "count: 0")),
        ("battles.ron", first.replace("x: 10", "x: 1e300")),
        ("settings.ron", SETTINGS.replace("gate: 1000", "gate: 0")),
        (
            "settings.ron",
            SETTINGS.replace("summon_cost: 10", "summon_cost: 0"),
        ),
        ("settings.ron", SETTINGS.replace("[1]", "[-1]")),
        (
            "augments.ron",
            augments(&["Boost((stat: Rate, percent: 1, per: Gold(0)))"]),
        ),
    ] {
        assert!(
            findings(&["ant"], &[(file, &text)]).starts_with("out-of-range"),
            "{text}"
        );
    }
}

#[test]
fn thresholds_must_be_in_order_and_within_reach() {
    let stars = |stars| {
        findings(
            &["ant"],
            &[("settings.ron", &SETTINGS.replace("20, 50, 90", stars))],
        )
    };
    assert_eq!(
        stars("90, 50, 20"),
        "out-of-order: `settings.stars[0]` is 90, but must be below 50, the percent for the next star"
    );
    assert!(stars("20, 50, 50").starts_with("out-of-order: `settings.stars[1]` is 50"));
    assert_eq!(stars("0, 1, 100"), "");

    let boost = augments(&["Boost((stat: Rate, percent: 5, per: GateDamage(1000)))"]);
    assert_eq!(
        findings(&["ant"], &[("augments.ron", &boost)]),
        "never-reached: `a0.effects[0].per` is 1000, but play never gets past 999, the most that the `gate` can lose and still stand"
    );
    let small = SETTINGS.replace("gate:", "board: (width: 2, height: 2), gate:");
    let fifth = r##"[(id: "u5", name: {"en": "U"}, art: "🐤", color: "#ffffff", rank: 5, damage: 1, cooldown: 1, range: 3)]"##;
    assert_eq!(findings(&["ant"], &[("settings.ron", &small)]), "");
    assert_eq!(
        findings(
            &["ant"],
            &[("settings.ron", &small), ("units/more.ron", fifth)]
        ),
        "never-reached: `u5.rank` is 5, but play never gets past 4, the highest rank that the board has room to merge"
    );
}
