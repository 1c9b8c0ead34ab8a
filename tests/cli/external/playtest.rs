//! An external game gets all that a playtest has.

use serde_json::{Value as Json, json};

use super::*;

fn figure<'a>(report: &'a Json, subject: &str, metric: &str) -> &'a Json {
    let mut figures = report["results"].as_array().unwrap().iter();
    figures
        .find(|own| own["subject"] == subject && own["metric"] == metric)
        .unwrap()
}

#[test]
fn intervals_cover_the_true_values_as_often_as_they_claim() {
    let sandbox = project();
    let luck = |level: usize| 5 + level % 91;
    let levels = (0..600).map(|level| format!("\"l{level}\": (luck: {}),", luck(level)));
    sandbox.write("levels.ron", format!("{{{}}}", String::from_iter(levels)));
    let report = run(&sandbox, "playtest coin --runs 40 --format json").json();
    for (metric, factor) in [("win_rate", 0.01), ("gain", -1.0)] {
        let covers = |level: &usize| {
            let figure = figure(&report, &format!("levels/l{level}"), metric);
            let [low, high] = ["low", "high"].map(|end| figure[end].as_f64().unwrap());
            (low..=high).contains(&(luck(*level) as f64 * factor))
        };
        // 570 are expected, with a standard deviation of 5.3.
        let covered = (0..600).filter(covers).count();
        assert!((554..=586).contains(&covered), "{metric}: {covered}");
    }
}

#[test]
fn reports_are_the_same_bytes_for_any_jobs_for_shards_and_over_tcp() {
    for game in ["coin", "dice"] {
        let sandbox = project();
        let playtest =
            |flags: &str| run(&sandbox, &format!("playtest {game} --runs 30 {flags}")).output;
        for shard in 1..=3 {
            sandbox.write(
                &format!("{shard}.json"),
                playtest(&format!("--shard {shard}/3")),
            );
        }
        for format in ["text", "json", "markdown", "html"] {
            let report = playtest(&format!("--format {format} --jobs 1"));
            assert!(report.contains("easy"), "{report}");
            assert_eq!(playtest(&format!("--format {format} --jobs 4")), report);
            let merge =
                format!("-C nowhere playtest --merge 2.json 1.json 3.json --format {format}");
            assert_eq!(run(&sandbox, &merge).output, report);
        }
        let report = playtest("--jobs 2");
        replace(
            &sandbox,
            "playbench.ron",
            "(command",
            "(transport: Tcp, command",
        );
        assert_eq!(playtest("--jobs 2"), report);
    }
}

#[test]
fn a_process_is_started_for_each_worker_and_by_no_command_that_only_reads() {
    let sandbox = project();
    for line in [
        "check",
        "list",
        "get levels/easy",
        "set levels/easy.luck 80",
        "export --all out",
    ] {
        run(&sandbox, line).succeeded();
    }
    assert_eq!(started(&sandbox).len(), 0);
    run(&sandbox, "playtest coin --runs 50 --jobs 3");
    assert!((1..=3).contains(&started(&sandbox).len()));
}

#[test]
fn a_record_s_target_comes_before_the_manifest_s_and_a_draft_has_none() {
    let sandbox = project();
    let verdicts = || {
        let report = run(&sandbox, "playtest coin --format json").json();
        assert_eq!(report["results"].as_array().unwrap().len(), 4);
        let targets = report["targets"].as_array().unwrap().iter();
        Json::from_iter(targets.map(|own| json!([own["address"], own["verdict"]])))
    };
    assert_eq!(verdicts(), json!([[null, "missed"], [null, "met"]]));
    let own = r#"luck: 90, targets: ["a foe", (metric: "win_rate", at_least: 0.8), (metric: "steps", game: "dice")]"#;
    replace(&sandbox, "levels.ron", "luck: 90", own);
    replace(&sandbox, "levels.ron", "luck: 60", "luck: 1, draft: true");
    assert_eq!(verdicts(), json!([["levels/easy.targets[1]", "met"]]));
}

#[test]
fn a_target_that_could_never_count_stops_the_playtest() {
    for (file, old, new, words) in [
        (
            "playbench.ron",
            "\"win_rate\"",
            "\"wins\"",
            "playbench.ron:7:69: `wins` is not measured (here it can be `win_rate`, `gain`)",
        ),
        ("playbench.ron", "0.65", "65", "`win_rate` is never 65"),
        (
            "levels.ron",
            "luck: 90",
            r#"luck: 90, targets: [(metric: "gian", at_most: 1)]"#,
            "`gian` is not measured of `levels`",
        ),
        (
            "levels.ron",
            "luck: 90",
            r#"luck: 90, targets: [(metric: "gain", atmost: 1)]"#,
            "unknown field `atmost`",
        ),
    ] {
        let sandbox = project();
        replace(&sandbox, file, old, new);
        run(&sandbox, "playtest coin").failed_with(1, words);
    }
    let sandbox = project();
    replace(&sandbox, "playbench.ron", "0.65", "0.45");
    let check = run(&sandbox, "check");
    assert!(
        check.status == Some(1) && check.output.contains("nothing is at least 0.55"),
        "{check:?}"
    );
    run(&sandbox, "playtest con").failed_with(2, "did you mean `coin`?");
}

#[test]
fn against_runs_today_s_command_on_the_old_content_and_its_assets() {
    let sandbox = project();
    let today = sandbox.read("playbench.ron");
    replace(&sandbox, "playbench.ron", "python3", "gone");
    replace(
        &sandbox,
        "level.schema.json",
        "\"draft\"",
        r#""map": {"type": "string", "x-kind": "file", "default": "map.bin"}, "draft""#,
    );
    sandbox.write("map.bin", "a map");
    for arguments in ["init", "add .", "commit -m Old"] {
        sandbox.git(arguments);
    }
    sandbox.write("playbench.ron", today);
    run(&sandbox, "set levels/easy.luck 60").succeeded();
    let report = run(&sandbox, "playtest coin --against HEAD --format json")
        .succeeded()
        .json();
    assert_eq!(report["changes"][0]["text"], "levels/easy.luck 90 → 60");
    let moved = report["moved"].as_array().unwrap();
    assert!(
        moved.len() == 2 && moved.iter().all(|own| own["subject"] == "levels/easy"),
        "{moved:?}"
    );
}

#[test]
fn on_a_game_of_chance_the_searching_bot_clearly_beats_the_random_one() {
    let report = run(
        &project(),
        "playtest dice --runs 60 --only fair --format json",
    )
    .succeeded()
    .json();
    let value = |metric, end: &str| {
        figure(&report, "levels/fair", metric)[end]
            .as_f64()
            .unwrap()
    };
    assert!(
        value("win_rate", "low") > 0.7 && value("random_win_rate", "high") < 0.2,
        "{report}"
    );
    assert_eq!(value("steps", "value"), value("doors", "value"));
}

#[test]
fn a_game_s_names_stay_text_in_every_report() {
    let sandbox = project();
    replace(&sandbox, "game.py", "\"gain\"", r#""<b>\x1b|\n::error""#);
    for format in ["text", "markdown", "html"] {
        let report = run(
            &sandbox,
            &format!("playtest coin --runs 5 --format {format}"),
        )
        .output;
        assert!(report.contains("::error of levels"), "{report}");
        assert!(
            !report.contains('\x1b') && !report.contains("\n::"),
            "{report}"
        );
        assert!(format == "text" || !report.contains("<b>"), "{report}");
    }
}
