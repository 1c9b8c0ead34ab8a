//! What passes and fails a playtest: targets, further runs for undecided ones, and broken records.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use playbench_sim::Memo;
use playbench_sim::playtest::*;
use serde_json::{Value as Json, json};

use crate::playtest::{changed, figure, playtester, report, study};
use crate::sample;

#[test]
fn a_record_s_own_target_takes_the_place_of_the_general_one() {
    let project = changed(&[
        (
            "defense_settings/settings.targets",
            "[(metric: WinRate, at_most: 0.5), (metric: KillingWave, at_least: 3)]",
        ),
        (
            "battles/meadow.targets",
            "[(metric: WinRate, at_least: 0.6)]",
        ),
        (
            "battles/marsh.targets",
            "[(metric: WinRate, at_least: 0.95)]",
        ),
    ]);
    let report = report(
        &project,
        "defense",
        "battles/meadow,battles/orchard,battles/marsh",
        10,
    );
    let verdicts = Vec::from_iter(report.targets.iter().map(|judged| {
        (
            judged.target.address.as_ref().unwrap().id(),
            judged.verdict.word(),
        )
    }));
    assert_eq!(
        verdicts[..4],
        [
            ("meadow", "met"),
            ("settings", "missed"),
            ("marsh", "undecided"),
            ("settings", "undecided")
        ]
    );
    assert!(report.failure().unwrap().starts_with("1 missed target"));
}

#[test]
fn an_undecided_target_fails_if_its_estimate_is_outside_or_there_is_none() {
    let project = changed(&[(
        "battles/meadow.targets",
        "[(metric: WinRate, at_least: 0.85)]",
    )]);
    let mut study = playtester(&project, "defense", "battles/meadow").study(100);
    let mut with_wins = |wins: u32| {
        let row = |run| (run, vec![Some(f64::from(u8::from(run < wins))), None, None]);
        study.samples.rows = (0..100).map(row).collect();
        let report = Report::of(&study);
        assert_eq!(report.targets[0].verdict, Verdict::Undecided);
        (report.notices[0].text.clone(), report.failure())
    };
    assert_eq!(
        with_wins(81),
        (
            "battles/meadow win_rate is 81% (72 to 87%), and its target is at least 85%: undecided, with the estimate outside".to_owned(),
            Some("1 failing undecided target".to_owned())
        )
    );
    assert_eq!(
        with_wins(85),
        (
            "battles/meadow win_rate is 85% (77 to 91%), and its target is at least 85%: undecided"
                .to_owned(),
            None
        )
    );
    let report = report(&sample(), "fruit", "", 2);
    assert_eq!(
        (&*report.notices[0].text, report.targets[0].fails),
        (
            "fruit_settings/settings median_score has too few samples for a figure, and its target is 1500 to 4000: undecided, with no estimate",
            true
        )
    );
}

#[test]
fn only_undecided_subjects_get_more_runs_and_no_more_than_the_cap() {
    let project = changed(&[
        (
            "stages/doorstep.targets",
            "[(metric: WinRate, at_least: 0.95)]",
        ),
        ("stages/porch.targets", "[(metric: WinRate, at_least: 1.0)]"),
    ]);
    let playtester = playtester(
        &project,
        "sokoban",
        "stages/doorstep,stages/porch,stages/kitchen",
    );
    let mut study = study(&playtester, 25).unwrap();
    while let Some(Extension { numbers, subjects }) = study.extend() {
        playtester
            .play_only(
                &subjects,
                &numbers,
                &mut study.samples,
                RunOptions::with_jobs(2),
            )
            .unwrap();
    }
    let report = Report::of(&study);
    let samples = ["doorstep", "porch", "kitchen"]
        .map(|id| figure(&report, &format!("stages/{id} win_rate")).samples);
    assert_eq!(samples, [100, MAX_EXTENDED_RUNS as usize, 25]);
    assert_eq!(
        json!(report.extended),
        json!([{"subject": "stages/doorstep", "runs": 100}, {"subject": "stages/porch", "runs": 1600}])
    );
    assert_eq!((report.notices.len(), report.failure()), (1, None));
}

#[test]
fn a_card_s_further_runs_give_its_opponent_no_sample() {
    let playtester = playtester(&sample(), "duel", "skills");
    let (subject, mut study) = ("skills/hind_kick".parse().unwrap(), playtester.study(2));
    playtester
        .play_only(
            &[subject],
            &[0, 1],
            &mut study.samples,
            RunOptions::with_jobs(2),
        )
        .unwrap();
    assert_eq!(
        Report::of(&study).results,
        report(&sample(), "duel", "skills/hind_kick", 2).results
    );
}

#[test]
fn a_battle_that_is_never_won_fails_with_no_target() {
    let broken = |change: (&str, &str), runs| {
        let project = changed(&[
            ("monsters/grub.hp", "40000"),
            ("battles/meadow.targets", "[]"),
            change,
        ]);
        let report = report(&project, "defense", "battles/meadow", runs);
        assert_eq!(report.failure().is_some(), !report.broken.is_empty());
        report.broken
    };
    let finished = ("battles/meadow.draft", "false");
    assert_eq!(
        broken(finished, 4),
        ["battles/meadow is never won, in 4 runs"]
    );
    assert!(broken(finished, 3).is_empty());
    let meant = ("battles/meadow.targets", "[(metric: WinRate, at_most: 0)]");
    assert!(broken(meant, 4).is_empty());

    let project = changed(&[
        ("battles/volcano.draft", "true"),
        ("battles/volcano.gold", "0"),
    ]);
    let draft = report(&project, "defense", "battles/volcano", 4);
    assert_eq!(
        (draft.results[0].interval.value, draft.failure()),
        (0.0, None)
    );
}

#[test]
fn a_card_that_never_wins_fails() {
    let project = changed(&[
        ("duel_settings/settings.targets", "[]"),
        (
            "skills/mud_bath.rules",
            "[(on: RoundStart, effects: [Drain(9999)])]",
        ),
    ]);
    assert_eq!(
        report(&project, "duel", "skills/mud_bath", 20).broken,
        ["skills/mud_bath never wins a round, in 20 runs"]
    );
}

#[test]
fn a_target_that_could_never_fail_or_never_be_met_is_a_finding() {
    let targets = "[(metric: WinRate, at_least: 90), (metric: GateGain, at_least: 0), (metric: GateLeft, at_least: 0.6, at_most: 0.4), \
        (metric: KillingWave), (metric: WinRate, at_most: 1), (metric: KillingWave, at_most: -1)]";
    let findings = crate::games().check(
        &changed(&[("battles/meadow.targets", targets)]),
        &Memo::default(),
    );
    assert_eq!(
        Vec::from_iter(findings.iter().map(|finding| finding.message.as_str())),
        [
            "`WinRate` is never 90",
            "`GateGain` is not measured of `battles`",
            "nothing is at least 0.6 and at most 0.4",
            "this target has no range",
            "there is a target for `WinRate` already, and only the first counts",
            "`KillingWave` is never -1",
        ]
    );
}

#[test]
fn targets_can_name_exactly_the_metrics_that_are_measured_on_every_subject() {
    let project = sample();
    for game in crate::games().definitions() {
        let study = playtester(&project, game.name, "").study(1);
        let series = json!(study.samples)["series"].take();
        let measured = BTreeSet::from_iter(
            series
                .as_array()
                .unwrap()
                .iter()
                .map(|series| series["metric"].as_str().unwrap().to_owned()),
        );
        let subjects = playtester(&project, game.name, "").subjects();
        for collection in game.collections {
            if !collection.name.ends_with("settings")
                && subjects
                    .iter()
                    .all(|subject| subject.collection() != collection.name)
            {
                continue;
            }
            let schema: Json = serde_json::from_str(&(collection.schema)()).unwrap();
            let (_, metric) = schema["$defs"]
                .as_object()
                .unwrap()
                .iter()
                .find(|(name, _)| name.ends_with("Metric"))
                .unwrap();
            let named = BTreeSet::from_iter(
                metric["oneOf"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|variant| variant["const"].as_str().unwrap().to_snake_case()),
            );
            assert_eq!(named, measured);
        }
    }
}
