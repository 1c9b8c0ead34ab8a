//! Strings that are the paths of files of any kind.

use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use playbench_authoring::Workspace;
use playbench_authoring::export::ExportFolder;
use playbench_core::schema::Role;
use playbench_core::{Project, ProjectPath, ProjectWatcher, Watching};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::fixture::{at, path, report};

fn write(root: &Path, name: &str, text: &str) {
    fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    fs::write(root.join(name), text).unwrap();
}

/// A game whose one record names these files.
fn game(named: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        (
            "playbench.ron",
            r#"(format: 1, ignore: ["assets"], collections: {"mobs": (files: "mobs.ron", schema: "mob.schema.json")})"#,
        ),
        (
            "mob.schema.json",
            r#"{"properties": {"files": {"items": {"x-kind": "file", "x-folder": "assets"}}}}"#,
        ),
        ("mobs.ron", &format!(r#"(id: "orc", files: {named:?})"#)),
        ("assets/models/orc.glb", "orc"),
        ("assets/models/empty.glb", ""),
        (
            "assets/models/pointer.glb",
            "version https://git-lfs.github.com/spec/v1",
        ),
        ("assets/models/.hidden.glb", "hidden"),
        ("assets/cave.scn.ron", "()"),
        ("assets/photo.png", "no PNG"),
        ("assets/C#.mid", "note"),
        ("assets/cafe\u{301}.ttf", "font"),
        ("LICENSE", "licence"),
    ] {
        write(folder.path(), name, text);
    }
    folder
}

fn open(folder: &TempDir) -> Project {
    Project::open(folder.path(), Vec::new()).unwrap()
}

const VALID: [&str; 6] = [
    "./models\\orc.glb#Mesh0/Primitive0",
    "cave.scn.ron",
    "photo.png",
    "C#.mid",
    "caf\u{e9}.ttf",
    "../LICENSE",
];

#[test]
fn any_file_can_be_named_and_read() {
    let folder = game(&VALID);
    let project = open(&folder);
    assert_eq!(report(&project), "");
    assert_eq!(
        project.asset("assets/models/orc.glb#Scene0").unwrap(),
        b"orc"
    );
    assert_eq!(project.asset("assets/C#.mid").unwrap(), b"note");
    assert_eq!(project.asset("assets/caf\u{e9}.ttf").unwrap(), b"font");
    assert!(project.asset("assets/models/.hidden.glb").is_err());
    assert!(project.keeps_content_at(&folder.path().join("assets/models/orc.glb")));
    assert!(!project.keeps_content_at(&folder.path().join("assets/models/empty.glb")));
}

#[test]
fn the_files_to_offer_are_those_in_the_folder() {
    let folder = game(&[]);
    let role = Role::File(path("assets/models"));
    let offered = open(&folder).files_for(&role);
    let texts = Vec::from_iter(offered.iter().map(|file| role.text_of(file)));
    assert_eq!(texts, ["empty.glb", "orc.glb", "pointer.glb"]);
}

#[test]
fn a_file_that_cannot_be_used_is_a_finding() {
    for (name, code, words) in [
        (
            "models/ork.glb#Scene0",
            "missing-asset",
            "did you mean `models/orc.glb#Scene0`?",
        ),
        (
            "Models/orc.glb",
            "missing-asset",
            "`models/orc.glb`? Capitals count",
        ),
        (
            "cave.scm.ron",
            "missing-asset",
            "did you mean `cave.scn.ron`?",
        ),
        ("LICENSE", "missing-asset", "this path starts in `assets`"),
        ("models", "missing-asset", "no file `assets/models`"),
        ("models/.hidden.glb", "missing-asset", "no file"),
        ("models/empty.glb", "invalid-asset", "is empty"),
        (
            "models/pointer.glb#Scene0",
            "invalid-asset",
            "Git LFS pointer",
        ),
        ("../../orc.glb", "outside-project", "leads outside"),
        ("#Scene0", "invalid-value", "is not the path of a file"),
    ] {
        let report = report(&open(&game(&[name])));
        assert_eq!(report.matches("error[").count(), 1, "{report}");
        assert!(report.contains(code) && report.contains(words), "{report}");
    }
}

#[test]
fn only_a_named_file_causes_a_reload() {
    for watching in [Watching::Events, Watching::Polling] {
        let folder = game(&["models/orc.glb#Scene0", "new/elf.glb", "cave.scn.ron"]);
        let (root, (sender, woken)) = (folder.path(), mpsc::channel());
        let watcher = ProjectWatcher::start(&open(&folder), watching, move || {
            let _ = sender.send(());
        });
        write(root, "game.log", "started");
        write(root, "assets/models/empty.glb", "filled");
        assert!(watcher.sync().is_none());
        let next_report = || {
            woken.recv_timeout(Duration::from_secs(20)).unwrap();
            report(&watcher.poll().unwrap())
        };
        write(root, "assets/.new/elf.glb", "elf");
        fs::rename(root.join("assets/.new"), root.join("assets/new")).unwrap();
        assert_eq!(next_report(), "");
        fs::remove_file(root.join("assets/models/orc.glb")).unwrap();
        assert!(next_report().contains("no file `assets/models/orc.glb`"));
        fs::write(root.join("assets/cave.scn.ron"), "").unwrap();
        assert!(next_report().contains("`assets/cave.scn.ron` is empty"));
    }
}

#[test]
fn a_workspace_follows_the_files_that_its_unsaved_edits_name() {
    let folder = game(&["models/orc.glb"]);
    let (root, everything) = (folder.path(), [ProjectPath::root()]);
    let mut workspace = Workspace::open(root, Vec::new()).unwrap();
    write(root, "assets/models/elf.glb", "elf");
    assert_eq!(workspace.refresh(&everything), []);
    let name = json!("models/elf.glb");
    workspace
        .edit("Test", |edit| edit.set(&at("mobs/orc.files[0]"), &name))
        .unwrap();
    assert_eq!(report(workspace.project()), "");

    write(root, "assets/models/orc.glb", "no longer named");
    assert_eq!(workspace.refresh(&everything), []);
    fs::remove_file(root.join("assets/models/elf.glb")).unwrap();
    assert_eq!(
        workspace.refresh(&everything),
        [path("assets/models/elf.glb")]
    );
    assert!(report(workspace.project()).contains("missing-asset"));
    write(root, "assets/models/elf.glb", "elf again");
    assert_eq!(workspace.save().unwrap(), [path("mobs.ron")]);
    assert_eq!(report(workspace.project()), "");
}

#[test]
fn an_export_copies_the_named_files() {
    let (folder, out) = (game(&VALID), tempfile::tempdir().unwrap());
    let export = |project: &Project| ExportFolder::new(out.path(), project, false)?.export(project);
    let read = |name: &str| fs::read_to_string(out.path().join(name)).unwrap();
    assert_eq!(export(&open(&folder)).unwrap().files, VALID.len() + 2);
    assert_eq!(read("assets/models/orc.glb"), "orc");
    assert_eq!(read("assets/caf\u{e9}.ttf"), "font");
    let mut normal = VALID;
    normal[0] = "models/orc.glb#Mesh0/Primitive0";
    let records: Json = read("mobs.json").parse().unwrap();
    assert_eq!(records[0]["files"], json!(normal));
    let schema = read("mobs.schema.json");
    assert!(schema.contains(r#""x-kind": "file""#) && schema.contains(r#""x-folder": "assets""#));

    let folder = game(&["../mobs.json"]);
    write(folder.path(), "mobs.json", "{}");
    let refusal = export(&open(&folder)).unwrap_err().to_string();
    assert!(
        refusal.contains("where `mobs.json` would be copied"),
        "{refusal}"
    );
}

#[test]
fn an_export_never_replaces_a_named_file() {
    let folder = game(&["../LICENSE", "LICENSE"]);
    write(folder.path(), "assets/LICENSE", "another");
    let project = open(&folder);
    let mut out = ExportFolder::new(&folder.path().join("assets"), &project, true).unwrap();
    let refusal = out.export(&project).unwrap_err().to_string();
    assert!(
        refusal.contains("project's own `assets/LICENSE`"),
        "{refusal}"
    );
}
