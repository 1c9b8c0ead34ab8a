//! `export --all`, and the project of the example game.

mod agreement;
mod mutants;

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, copy_folder, source};

pub(crate) const GARDEN: &str = "tests/fixtures/garden";
pub(crate) const PLANTS: &str = "plants/vegetables.ron";
const PLANT_SCHEMA: &str = "schemas/plant.schema.json";

pub(crate) const WAV: &[u8] = include_bytes!("../../core/tests/core/media/tone.wav");

/// The bytes and the time of every file under `folder`.
pub(crate) fn snapshot(folder: &Path) -> BTreeMap<String, (Vec<u8>, SystemTime)> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            let inner = snapshot(&path).into_iter();
            files.extend(inner.map(|(rest, file)| (format!("{name}/{rest}"), file)));
        } else {
            let time = entry.metadata().unwrap().modified().unwrap();
            files.insert(name, (fs::read(path).unwrap(), time));
        }
    }
    files
}

/// The names of the files in `out` that are not hidden.
pub(crate) fn exported(sandbox: &Sandbox) -> String {
    let names = snapshot(&sandbox.path("out")).into_keys();
    let names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
    names.join(" ")
}

#[track_caller]
pub(crate) fn export(sandbox: &Sandbox) -> String {
    sandbox.run(&["export", "--all", "out"]).succeeded().output
}

pub(crate) fn read_json(sandbox: &Sandbox, name: &str) -> Json {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

#[track_caller]
pub(crate) fn replace(sandbox: &Sandbox, name: &str, old: &str, new: &str) {
    let text = sandbox.read(name);
    assert!(text.contains(old), "{text}");
    sandbox.write(name, text.replacen(old, new, 1));
}

pub(crate) fn add_plant_field(sandbox: &Sandbox, name: &str, field: Json) {
    let mut schema = read_json(sandbox, PLANT_SCHEMA);
    schema["properties"][name] = field;
    sandbox.write(PLANT_SCHEMA, schema.to_string());
}

#[test]
fn records_are_as_get_prints_them_and_come_with_their_assets() {
    let sandbox = Sandbox::of(GARDEN);
    sandbox.write("art/unused.svg", "<svg/>");
    sandbox.write("sounds/rustle.wav", WAV);
    let sound = json!({"x-kind": "sound", "default": "sounds/rustle.wav"});
    add_plant_field(&sandbox, "sound", sound);
    assert_eq!(
        export(&sandbox),
        "exported 6 files to out: 6 written, 0 removed\n"
    );
    assert_eq!(
        exported(&sandbox),
        "art/bean.svg beds.json beds.schema.json plants.json plants.schema.json sounds/rustle.wav"
    );
    assert_eq!(
        read_json(&sandbox, "out/plants.json"),
        json!([sandbox.get("plants/bean"), sandbox.get("plants/corn")])
    );
    assert_eq!(
        read_json(&sandbox, "out/beds.json"),
        json!([sandbox.get("beds/north")])
    );
    assert_eq!(
        sandbox.read("out/art/bean.svg"),
        sandbox.read("art/bean.svg")
    );
}

#[test]
fn every_export_has_the_same_bytes_and_a_second_touches_nothing() {
    let (first, second) = (Sandbox::sample(), Sandbox::sample());
    assert_eq!(export(&first), export(&second));
    let before = snapshot(&first.path("out"));
    let bytes = |files: BTreeMap<_, _>| files.into_iter().map(|(name, (bytes, _))| (name, bytes));
    assert!(bytes(before.clone()).eq(bytes(snapshot(&second.path("out")))));
    assert!(export(&first).ends_with("0 written, 0 removed\n"));
    assert!(snapshot(&first.path("out")) == before);
}

#[test]
fn drafts_and_their_assets_are_left_out() {
    let sandbox = Sandbox::of(GARDEN);
    add_plant_field(
        &sandbox,
        "draft",
        json!({"type": "boolean", "default": false}),
    );
    sandbox.write("art/pea.svg", "<svg/>");
    sandbox.write(
        "plants/pea.ron",
        r#"(id: "pea", name: {"en": "Pea"}, days: 5, art: "art/pea.svg", draft: true)"#,
    );
    export(&sandbox);
    assert!(!(exported(&sandbox) + &sandbox.read("out/plants.json")).contains("pea"));
    add_plant_field(
        &sandbox,
        "follows",
        json!({"x-ref": "plants", "default": "pea"}),
    );
    let outcome = sandbox.run(&["export", "--all", "out"]);
    outcome.failed_with(
        1,
        "`plants/bean` refers by default to `pea`, which is a draft",
    );
}

#[test]
fn faulty_content_and_bad_usage_write_nothing() {
    let sandbox = Sandbox::of(GARDEN);
    let outcome = sandbox.run(&["export", "--all", "playbench.ron"]);
    outcome.failed_with(1, "`playbench.ron` cannot be written: it is a file");
    replace(&sandbox, PLANTS, "days: 60", "days: 0");
    let outcome = sandbox.run(&["export", "--all", "out"]);
    outcome.failed_with(1, "plants/vegetables.ron:7:15: `days` is `0`");
    for arguments in [
        "",
        "plants",
        "plants --all out",
        "plants out --watch",
        "--watch",
        "plants out --poll",
    ] {
        let line = format!("export {arguments}");
        let outcome = sandbox.run(&line.split_whitespace().collect::<Vec<_>>());
        outcome.failed_with(2, "--all <DIR>");
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn the_projects_own_files_are_never_overwritten() {
    let sandbox = Sandbox::of(GARDEN);
    let renamed = "schemas/plants.schema.json";
    fs::rename(sandbox.path(PLANT_SCHEMA), sandbox.path(renamed)).unwrap();
    replace(&sandbox, "playbench.ron", PLANT_SCHEMA, renamed);
    sandbox.write("old/art/bean.svg", "<svg id='older'/>");
    replace(&sandbox, PLANTS, "🌽", "old/art/bean.svg");
    let mut cases = vec![
        (".", "is the project's own folder"),
        ("new/..", "is the project's own folder"),
        ("schemas", "the project's own `schemas/plants.schema.json`"),
        (
            "new/../schemas",
            "the project's own `schemas/plants.schema.json`",
        ),
        ("old", "the project's own `old/art/bean.svg`"),
    ];
    #[cfg(unix)]
    {
        fs::create_dir(sandbox.path(".linked")).unwrap();
        std::os::unix::fs::symlink(sandbox.path(PLANTS), sandbox.path(".linked/plants.json"))
            .unwrap();
        cases.push((".linked", "the project's own `plants/vegetables.ron`"));
    }
    let before = snapshot(&sandbox.path(""));
    for (folder, words) in cases {
        sandbox
            .run(&["export", "--all", folder, "--force"])
            .failed_with(1, words);
    }
    assert!(snapshot(&sandbox.path("")) == before);
}

#[test]
fn only_what_an_export_wrote_and_nobody_changed_is_deleted() {
    let sandbox = Sandbox::of(GARDEN);
    sandbox.write("out/notes.json", "{}");
    export(&sandbox);
    sandbox.write("out/beds.json", "[\"mine now\"]");
    let manifest = sandbox.read("playbench.ron");
    sandbox.write(
        "playbench.ron",
        format!("{}}})", manifest.split("\"beds\"").next().unwrap()),
    );
    replace(&sandbox, PLANTS, "art/bean.svg", "🌿");
    assert!(export(&sandbox).ends_with("1 written, 2 removed\n"));
    assert_eq!(
        exported(&sandbox),
        "beds.json notes.json plants.json plants.schema.json"
    );
    assert!(!sandbox.path("out/art").exists());
}

#[test]
fn an_asset_stays_if_it_was_there_first_or_the_project_now_uses_it() {
    for was_there_first in [true, false] {
        let sandbox = Sandbox::of(GARDEN);
        if was_there_first {
            copy_folder(&source(GARDEN).join("art"), &sandbox.path("out/art"));
        }
        export(&sandbox);
        let art = if was_there_first {
            "🌿"
        } else {
            "out/art/bean.svg"
        };
        replace(&sandbox, PLANTS, "art/bean.svg", art);
        assert!(export(&sandbox).ends_with(" 0 removed\n"));
        assert!(sandbox.path("out/art/bean.svg").exists());
    }
}

/// A running `export --all out --watch`.
pub(crate) struct Watch {
    child: Child,
    /// What it prints, on either stream.
    lines: Receiver<String>,
}

impl Watch {
    pub(crate) fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), mpsc::channel());
        let mut command = sandbox.command(&["export", "--all", "out", "--watch"]);
        command.args(flags).stdin(Stdio::null());
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        std::thread::spawn(move || {
            for line in BufReader::new(reader).lines() {
                if sender.send(line.unwrap()).is_err() {
                    break;
                }
            }
        });
        Self {
            child: command.spawn().unwrap(),
            lines,
        }
    }

    #[track_caller]
    pub(crate) fn says_next(&self, words: &str) {
        let line = self.lines.recv_timeout(Duration::from_secs(30)).unwrap();
        assert!(line.contains(words), "{line}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// The folder is inside the project, so an export that answered its own writes would say a line too many.
#[test]
fn watching_rewrites_what_changed_and_outlasts_a_fault() {
    for flags in [&[][..], &["--poll"]] {
        let sandbox = Sandbox::of(GARDEN);
        replace(&sandbox, PLANTS, "days: 60", "days: 0");
        let watch = Watch::start(&sandbox, flags);
        watch.says_next("`days` is `0`");
        watch.says_next("the content has 1 error");
        replace(&sandbox, PLANTS, "days: 0", "days: 60");
        watch.says_next("5 written");
        let before = snapshot(&sandbox.path("out"));
        replace(&sandbox, PLANTS, "days: 60", "days: 61");
        watch.says_next("1 written");
        sandbox.write("art/bean.svg", "<svg/>");
        watch.says_next("1 written");
        let good = snapshot(&sandbox.path("out"));
        let changed: Vec<_> = good
            .keys()
            .filter(|name| good[*name] != before[*name])
            .collect();
        assert_eq!(
            changed,
            [
                ".playbench-content.json",
                ".playbench-export.json",
                "art/bean.svg",
                "plants.json"
            ]
        );
        assert_eq!(read_json(&sandbox, "out/plants.json")[0]["days"], 61);
        replace(&sandbox, PLANTS, "days: 61", "days: 999");
        watch.says_next("`days` is `999`");
        watch.says_next("the content has 1 error");
        assert!(snapshot(&sandbox.path("out")) == good);
    }
}
