use serde_json::{Value as Json, json};

use crate::sandbox::*;

const FEW_BATTLES: &str = "defense --only battles/meadow,battles/volcano";

pub(crate) fn playtest(sandbox: &Sandbox, arguments: &str) -> Outcome {
    sandbox.run(&Vec::from_iter(
        ["playtest"].into_iter().chain(arguments.split(' ')),
    ))
}

/// The way to this sandbox from another. Its whole path may have spaces, at which `playtest` would cut it.
pub(crate) fn from_beside(sandbox: &Sandbox) -> String {
    format!("../{}", sandbox.path("").file_name().unwrap().display())
}

pub(crate) fn set(sandbox: &Sandbox, address: &str, value: &str) {
    sandbox.run(&["set", address, value]).succeeded();
}

#[test]
fn every_game_reports_figures_with_intervals_in_the_same_bytes_for_any_jobs() {
    let sandbox = Sandbox::sample();
    for (game, first) in [
        ("sokoban", "stages/doorstep"),
        ("2048", "2048_settings/"),
        ("defense", "battles/meadow"),
        ("duel", "skills/"),
        ("fruit", "fruit_settings/"),
    ] {
        let [one, three] = [1, 3].map(|jobs| {
            playtest(
                &sandbox,
                &format!("{game} --runs 2 --seed 5 --jobs {jobs} --format json"),
            )
        });
        assert_eq!((&one.output, one.status), (&three.output, three.status));
        let report = one.json();
        assert_eq!(
            json!([report["game"], report["runs"], report["seed"]]),
            json!([game, 2, 5])
        );
        assert!(
            report["results"][0]["subject"]
                .as_str()
                .unwrap()
                .starts_with(first)
        );
        for result in report["results"].as_array().unwrap() {
            assert!(
                ["low", "value", "high"]
                    .map(|key| result[key].as_f64().unwrap())
                    .is_sorted(),
                "{result}"
            );
        }
    }
}

#[test]
fn merged_shards_equal_one_run_and_need_no_project() {
    let (sandbox, before, elsewhere) = (Sandbox::sample(), Sandbox::sample(), Sandbox::empty());
    set(&sandbox, "monsters/grub.hp", "45");
    let arguments = format!("{FEW_BATTLES} --runs 7 --against {}", from_beside(&before));
    for shard in 1..=3 {
        let printed = playtest(&sandbox, &format!("{arguments} --shard {shard}/3"))
            .succeeded()
            .output;
        // The second is as Windows PowerShell writes it.
        let wide = || {
            [0xfeff]
                .into_iter()
                .chain(printed.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect()
        };
        elsewhere.write(
            &format!("{shard}.json"),
            if shard == 2 {
                wide()
            } else {
                printed.clone().into_bytes()
            },
        );
    }
    for format in ["text", "json", "markdown", "html"] {
        let merged = playtest(
            &elsewhere,
            &format!("--merge 3.json 1.json 2.json --format {format}"),
        );
        let whole = playtest(&sandbox, &format!("{arguments} --format {format}"));
        assert!(merged.output.contains("volcano"), "{merged:?}");
        assert_eq!((merged.output, merged.status), (whole.output, whole.status));
    }
    let named = playtest(&elsewhere, "defense --runs 7 --merge 1.json 2.json 3.json");
    assert!(named.output.contains("7 runs from seed 1"), "{named:?}");
    playtest(&elsewhere, "duel --merge 1.json 2.json 3.json")
        .failed_with(1, "the game is defense, not duel");
}

#[test]
fn shards_that_do_not_make_one_playtest_are_refused() {
    let sandbox = Sandbox::sample();
    let shard = |file: &str, arguments: &str| {
        sandbox.write(
            file,
            playtest(
                &sandbox,
                &format!("sokoban --only stages/porch {arguments}"),
            )
            .succeeded()
            .output,
        );
    };
    shard("1", "--runs 2 --shard 1/3");
    shard("3", "--runs 2 --shard 3/3");
    shard("seed", "--runs 2 --shard 2/3 --seed 2");
    shard("whole", "--runs 2 --format json");
    set(&sandbox, "stages/porch.reward", "77");
    shard("edited", "--runs 2 --shard 2/3");
    sandbox.write("cut", &sandbox.read("1")[..200]);
    let mut short: Json = serde_json::from_str(&sandbox.read("1")).unwrap();
    short["shard"]["study"]["samples"]["rows"]["0"] = json!([1]);
    sandbox.write("short", short.to_string());
    for (files, words) in [
        ("1 3", "shard 2/3 is missing"),
        ("3", "2 shards are missing, so nothing is merged: 1/3, 2/3"),
        ("1 1 3", "both shard 1/3"),
        ("1 seed 3", "--seed is 1 in one, and 2 in the other"),
        ("1 edited 3", "the hash of the content"),
        ("whole", "`whole` cannot be merged: it is no shard"),
        ("cut", "it is damaged"),
        ("short", "it is damaged"),
        ("1 absent 3", "absent"),
    ] {
        playtest(&sandbox, &format!("--merge {files}")).failed_with(1, words);
    }
    for usage in [
        "--shard 0/2",
        "--shard 3/2",
        "--shard 1/0",
        "--shard 1/2 --format html",
        "--runs 0",
        "--runs 100001",
        "--jobs 0",
    ] {
        playtest(&sandbox, &format!("duel {usage}"))
            .failed_with(2, usage.split(' ').nth_back(1).unwrap());
    }
    playtest(&sandbox, "duel --only skills/hind_kik")
        .failed_with(1, "did you mean `skills/hind_kick`?");
}

#[test]
fn a_git_revision_is_compared_with_and_left_as_it_is() {
    let sandbox = Sandbox::empty();
    let against = |revision: &str| {
        playtest(
            &sandbox,
            &format!("{FEW_BATTLES} --runs 12 --format json --against {revision}"),
        )
    };
    copy_folder(&source("content"), &sandbox.path("content"));
    against("HEAD").failed_with(
        1,
        "`HEAD` is neither a folder with a playbench.ron nor a Git revision",
    );
    for command in [
        "init -q",
        "commit -q --allow-empty -m Nothing",
        "add .",
        "commit -q -m Sample",
    ] {
        sandbox.git(command);
    }
    against("no-such-branch").failed_with(1, "the project's repository has no such commit");
    against("HEAD~1").failed_with(1, "has no project at this place");
    sandbox.git("branch content");
    let same = against("HEAD").succeeded().json();
    assert_eq!(
        json!([same["against"], same["changes"], same["moved"]]),
        json!(["HEAD", [], []])
    );

    set(&sandbox, "monsters/grub.hp", "4000");
    let (status, worse) = (sandbox.git("status --porcelain"), against("HEAD"));
    assert_eq!(sandbox.git("status --porcelain"), status);
    assert_eq!(
        worse.json()["changes"],
        json!([{"address": "monsters/grub.hp", "before": 40, "after": 4000, "text": "monsters/grub.hp 40 → 4000"}])
    );
    assert_eq!(
        worse.json()["moved"][0],
        json!({"subject": "battles/meadow", "metric": "win_rate", "before": 1.0, "after": 0.0})
    );
    assert_eq!(worse.status, Some(1));
    // As in a hook, and with a branch that has the name of the project's folder.
    let mut hook = sandbox.command(&[
        "playtest",
        "defense",
        "--only",
        "meadow",
        "--runs",
        "1",
        "--against",
        "content",
    ]);
    assert!(
        Outcome::of(hook.env("GIT_DIR", sandbox.path(".git")))
            .output
            .contains("grub.hp 40 → 4000")
    );
    assert!(
        worse
            .errors
            .contains("battles/meadow win_rate is 0% (0 to 24%), and its target is at least 90%"),
        "{worse:?}"
    );
}

#[test]
fn the_text_of_content_stays_text_in_a_report() {
    const HOSTILE: &str = "<img src=x>|`@all&";
    let (sandbox, before) = (Sandbox::sample(), Sandbox::sample());
    set(&sandbox, "stages/porch.title.en", &format!("{HOSTILE:?}"));
    sandbox
        .run(&["rename", "stages/porch", "a&b'`c"])
        .succeeded();
    set(&sandbox, "stages/attic.title.en", &format!("{HOSTILE:?}"));
    let printed = |format: &str| {
        playtest(
            &sandbox,
            &format!(
                "sokoban --runs 2 --against {} --format {format}",
                from_beside(&before)
            ),
        )
        .succeeded()
        .output
    };
    let page = printed("html");
    assert!(
        page.contains("&lt;img src=x&gt;|`@all&amp;")
            && page.contains("<th>a&amp;b&#39;`c</th>")
            && page.contains("<svg")
    );
    assert!(
        ["<img", "<script", "<link", "href", "url(", "//"]
            .iter()
            .all(|part| !page.contains(part))
    );
    let markdown = printed("markdown");
    assert!(
        markdown.contains(&format!("→ \"{HOSTILE}\" ``\n"))
            && markdown.contains("| `` a&b'`c `` |"),
        "{markdown}"
    );
}

#[test]
fn a_stalemate_ends_with_a_message() {
    let sandbox = Sandbox::sample();
    set(
        &sandbox,
        "battles/meadow.waves",
        &format!(
            "[{}]",
            "(groups: [(monster: \"grub\", count: 1, interval: 0, delay: 300)]),".repeat(20)
        ),
    );
    let [one, two] = [1, 2].map(|jobs| playtest(&sandbox, &format!("{FEW_BATTLES} --jobs {jobs}")));
    one.failed_with(
        1,
        "a stalemate in `battles/meadow`: after 60 minutes of play",
    );
    assert!(one.errors == two.errors && one.errors.contains("--start meadow"));

    playtest(&sandbox, "defense --only meadow --runs 1 --minutes 200").succeeded();

    for harmless in ["claw", "yarn_ball"] {
        set(
            &sandbox,
            &format!("duel_moves/{harmless}.effects[0].effects"),
            "[Push(speed: 0.1)]",
        );
    }
    let duel = playtest(&sandbox, "duel --only arenas/open_glade --runs 4");
    assert_eq!(duel.status, Some(1));
    assert!(
        duel.output
            .contains("A stalemate in arenas/open_glade: 100% of the rounds run out of time"),
        "{duel:?}"
    );
}

#[test]
fn content_that_does_not_load_is_not_played() {
    let (sandbox, broken) = (Sandbox::sample(), Sandbox::sample());
    broken.write(
        "defense/monsters.ron",
        sandbox
            .read("defense/monsters.ron")
            .replace("hp: 40,", "hp: -1,"),
    );
    playtest(&broken, "defense").failed_with(1, "defense/monsters.ron:7:");
    playtest(
        &sandbox,
        &format!("defense --against {}", from_beside(&broken)),
    )
    .failed_with(1, "`, the game's content does not load");
    set(&sandbox, "battles/meadow.targets[0].at_least", "90");
    playtest(&sandbox, "defense").failed_with(1, "`WinRate` is never 90");
    playtest(&Sandbox::of("tests/fixtures/garden"), "duel")
        .failed_with(1, "`duel` is not among the `games`");
}
