//! What playtests of the sample measure, and how two versions compare.

use playbench_core::{Address, Project};
use playbench_sim::playtest::*;
use playbench_testing::try_changing;
use serde_json::json;

use crate::sample;

pub(crate) fn changed(values: &[(&str, &str)]) -> Project {
    try_changing(&sample(), values).unwrap()
}

/// `only` is as `--only` takes it, or empty.
pub(crate) fn playtester(project: &Project, game: &str, only: &str) -> Playtester {
    let playtester = crate::games().playtester(project, game, 1).unwrap();
    let subjects = Vec::from_iter(
        only.split_terminator(',')
            .flat_map(|name| playtester.subjects_named(name).unwrap()),
    );
    playtester.only(&subjects)
}

pub(crate) fn study(playtester: &Playtester, runs: u32) -> Result<Study, PlaytestError> {
    let mut study = playtester.study(runs);
    playtester
        .play(
            &Slice::WHOLE.of(runs),
            &mut study.samples,
            RunOptions::with_jobs(2),
        )
        .map(|()| study)
}

pub(crate) fn report(project: &Project, game: &str, only: &str, runs: u32) -> Report {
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
pub(crate) fn figure<'a>(report: &'a Report, name: &str) -> &'a Figure {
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
    // The painter shows the same.
    assert_eq!(
        figure(&report, "stages/doorstep difficulty").interval.value,
        6.0
    );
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
