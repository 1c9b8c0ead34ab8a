//! Playtests of the sample.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use playbench_core::{Address, Project};
use playbench_sim::Memo;
use playbench_sim::playtest::*;
use playbench_testing::try_changing;
use serde_json::{Value as Json, json};

use crate::sample;

fn changed(values: &[(&str, &str)]) -> Project {
    try_changing(&sample(), values).unwrap()
}

/// `only` is as `--only` takes it, or empty.
fn playtester(project: &Project, game: &str, only: &str) -> Playtester {
    let playtester = crate::games().playtester(project, game, 1).unwrap();
    let subjects = Vec::from_iter(
        only.split_terminator(',')
            .flat_map(|name| playtester.subjects_named(name).unwrap()),
    );
    playtester.only(&subjects)
}

fn study(playtester: &Playtester, runs: u32) -> Result<Study, PlaytestError> {
    let mut study = playtester.study(runs);
    playtester
        .play(
            &Slice::WHOLE.of(runs),
            &mut study.samples,
            RunOptions::with_jobs(2),
        )
        .map(|()| study)
}

fn report(project: &Project, game: &str, only: &str, runs: u32) -> Report {
    Report::of(&study(&playtester(project, game, only), runs).unwrap())
}

/// The report on `project` against the sample.
fn compared(project: &Project, game: &str, only: &str, runs: u32) -> Report {
    let now = playtester(project, game, only);
    let before = playtester(&sample(), game, "")
        .only(&Baseline::with_former_addresses(&now, &now.subjects()));
    let baseline = Baseline::new(
        "the sample",
        &before,
        Some(study(&before, runs).unwrap().samples),
        &now,
    );
    let mut study = study(&now, runs).unwrap();
    study.baseline = Some(baseline);
    Report::of(&study)
}

#[track_caller]
fn figure<'a>(report: &'a Report, name: &str) -> &'a Figure {
    report
        .results
        .iter()
        .find(|figure| figure.name() == name)
        .unwrap()
}

#[test]
fn a_card_with_ten_times_the_damage_ranks_first() {
    let address = "skills/wide_slash.effects[0].effects[0].Damage";
    let damage = sample()
        .find(&address.parse().unwrap())
        .unwrap()
        .locate(address.parse::<Address>().unwrap().steps())
        .unwrap()
        .value
        .unwrap();
    let report = report(
        &changed(&[(address, &(10 * damage.as_u64().unwrap()).to_string())]),
        "duel",
        "skills",
        20,
    );
    assert_eq!(
        (report.results.len(), report.results[0].label()),
        (60, "wide_slash")
    );
    assert!(report.results[0].is_uneven());
    let mean = report
        .results
        .iter()
        .map(|figure| figure.interval.value)
        .sum::<f64>()
        / 60.0;
    assert!((mean - 0.5).abs() < 1e-3, "every win is some card's loss");
}

#[test]
fn a_battle_with_five_times_the_monsters_falls_beyond_noise() {
    let battle = sample()
        .find(&"battles/meadow".parse().unwrap())
        .unwrap()
        .json();
    let mut counts = Vec::new();
    for (wave, groups) in battle["waves"].as_array().unwrap().iter().enumerate() {
        for (index, group) in groups["groups"].as_array().unwrap().iter().enumerate() {
            // They come in the same time. One after another, they would only bring more gold.
            let address = format!("battles/meadow.waves[{wave}].groups[{index}]");
            counts.push((
                format!("{address}.count"),
                (5 * group["count"].as_u64().unwrap()).to_string(),
            ));
            counts.push((
                format!("{address}.interval"),
                format!("{:.3}", group["interval"].as_f64().unwrap() / 5.0),
            ));
        }
    }
    let project = changed(&Vec::from_iter(
        counts
            .iter()
            .map(|(address, count)| (address.as_str(), count.as_str())),
    ));
    let report = compared(&project, "defense", "battles/meadow,battles/dunes", 20);
    let won = figure(&report, "battles/meadow win_rate");
    assert!(
        won.moved && won.interval.value < won.before.unwrap().low,
        "{won:?}"
    );
    assert!(
        report
            .moved
            .iter()
            .all(|moved| moved.subject.id() == "meadow")
    );
    assert!(
        report.changes[0]
            .text
            .starts_with("battles/meadow.waves[0].groups[0].count")
    );
}

#[test]
fn an_arena_with_a_spawn_beside_a_kill_zone_shows_its_bias() {
    let project = changed(&[("arenas/thorn_ditch.spawns[0].x", "-3.0")]);
    let report = report(
        &project,
        "duel",
        "arenas/thorn_ditch,arenas/open_glade",
        100,
    );
    let biased = figure(&report, "arenas/thorn_ditch first_seat_win_rate");
    assert!(biased.interval.high < 0.4, "{biased:?}");
    assert!(figure(&report, "arenas/thorn_ditch fall_bias").interval.low > 0.3);
    assert!(!figure(&report, "arenas/open_glade first_seat_win_rate").is_uneven());
}

#[test]
fn the_same_content_or_other_text_moves_nothing() {
    for (game, only, text) in [
        ("sokoban", "", "stages/porch.title.en"),
        (
            "defense",
            "battles/volcano,augments/purse",
            "monsters/grub.name.en",
        ),
        (
            "duel",
            "skills/hind_kick,gimmicks/egg_rain",
            "skills/hind_kick.name.ko",
        ),
        ("fruit", "", "fruits/cherry.name.en"),
    ] {
        for (project, changes) in [(sample(), 0), (changed(&[(text, "\"Other words\"")]), 1)] {
            let report = compared(&project, game, only, 4);
            assert_eq!(
                (report.changes.len(), report.moved.len()),
                (changes, 0),
                "{game}"
            );
            assert!(
                !report.results.is_empty()
                    && report
                        .results
                        .iter()
                        .all(|figure| figure.before == Some(figure.interval)),
                "{game}"
            );
        }
    }
}

#[test]
fn a_change_that_only_stirs_the_dice_moves_nothing() {
    let report = compared(
        &changed(&[("duel_settings/settings.fighter.speed", "8.01")]),
        "duel",
        "arenas",
        8,
    );
    assert!(
        report
            .results
            .iter()
            .filter(|figure| figure.before != Some(figure.interval))
            .count()
            > 20
    );
    assert_eq!(report.moved, []);
}

#[test]
fn a_renamed_card_keeps_its_draws_and_its_past() {
    let mut edit = playbench_authoring::Transaction::new(&sample(), "Rename");
    edit.rename(&"skills/hind_kick".parse().unwrap(), "back_kick")
        .unwrap();
    let report = compared(edit.project(), "duel", "skills/back_kick", 10);
    assert_eq!(report.results[0].before, Some(report.results[0].interval));
    let slower = try_changing(edit.project(), &[("skills/back_kick.cooldown", "9.5")]).unwrap();
    assert!(
        compared(&slower, "duel", "back_kick", 1)
            .changes
            .iter()
            .any(|change| change.text.ends_with("back_kick.cooldown 5.0 → 9.5"))
    );
}

#[test]
fn a_draft_is_measured_but_is_no_opponent_and_has_no_target() {
    let mut edit = playbench_authoring::Transaction::new(&sample(), "Copy");
    edit.duplicate(&"skills/wide_slash".parse().unwrap(), "trial")
        .unwrap();
    let project = try_changing(edit.project(), &[("skills/trial.draft", "true")]).unwrap();
    let report = compared(&project, "duel", "skills/trial,skills/hind_kick", 6);
    let [draft, other] =
        ["skills/trial win_rate", "skills/hind_kick win_rate"].map(|name| figure(&report, name));
    assert_eq!(
        (draft.samples, &draft.target, other.before),
        (6, &None, Some(other.interval))
    );
}

#[test]
fn an_augment_s_gain_is_what_it_adds_to_the_same_battle() {
    let gain = |effects| {
        report(
            &changed(&[("augments/purse.effects", effects)]),
            "defense",
            "augments/purse",
            30,
        )
        .results[0]
            .interval
    };
    assert!(gain("[Boost((stat: Damage, percent: -90))]").high < -0.2);
    assert!(gain("[Gold(5000)]").value > 0.0);
}

#[test]
fn the_novice_finds_late_stages_harder_and_an_unsolvable_one_is_a_move() {
    let report = report(&sample(), "sokoban", "", 20);
    let efforts = Vec::from_iter(
        report
            .results
            .iter()
            .filter(|figure| figure.metric.name == "effort"),
    );
    assert!(efforts[0].interval.high < 5.0 && efforts[efforts.len() - 1].interval.low > 200.0);
    for effort in efforts {
        assert!(
            effort.interval.value
                >= figure(&report, &format!("{} pushes", effort.subject))
                    .interval
                    .value
        );
    }
    let report = compared(
        &changed(&[("stages/doorstep.grid[2][4]", "0")]),
        "sokoban",
        "stages/doorstep",
        20,
    );
    assert_eq!(
        figure(&report, "stages/doorstep win_rate").interval.value,
        0.0
    );
    assert!(figure(&report, "stages/doorstep effort").interval.value > 1000.0);
    assert!(figure(&report, "stages/doorstep solved").moved && report.failure().is_some());
}

#[test]
fn the_replay_of_an_outlier_is_the_play_that_was_measured() {
    let project = sample();
    let ends = |game, only, runs| {
        let playtester = playtester(&project, game, only);
        let study = study(&playtester, runs).unwrap();
        let plays = [false, true].map(|is_highest| {
            playtester
                .replay_of(&Report::of(&study).results[0], is_highest)
                .unwrap()
        });
        assert!(plays.iter().all(|play| {
            crate::games()
                .replay(&project, play)
                .unwrap()
                .difference
                .is_none()
        }));
        (
            Vec::from_iter(study.samples.of(0).map(|(_, sample)| sample as u64)),
            plays.map(|play| play.outcome),
        )
    };
    let (scores, [worst, best]) = ends("fruit", "", 3);
    assert_eq!(
        [&worst["score"], &best["score"]],
        [&json!(scores.iter().min()), &json!(scores.iter().max())]
    );
    let (_, [worst, best]) = ends("defense", "battles/volcano", 8);
    assert_eq!([&worst["result"], &best["result"]], ["lost", "won"]);
    assert!(
        ends("duel", "skills/hind_kick", 3)
            .1
            .iter()
            .all(|outcome| outcome["winner"].is_number())
    );
    assert_eq!(ends("sokoban", "stages/porch", 1).1[0]["solved"], true);
}

#[test]
fn cancelling_ends_the_runs() {
    let (playtester, watch) = (
        playtester(&sample(), "duel", ""),
        RunOptions {
            should_stop: &|| true,
            ..RunOptions::with_jobs(2)
        },
    );
    assert_eq!(
        playtester.play(
            &Slice::WHOLE.of(MAX_RUNS),
            &mut playtester.study(MAX_RUNS).samples,
            watch
        ),
        Err(PlaytestError::Cancelled)
    );
}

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
    let verdicts = Vec::from_iter(
        report
            .targets
            .iter()
            .map(|judged| (judged.target.address.id(), judged.verdict.word())),
    );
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
