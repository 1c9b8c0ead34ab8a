//! A real process is killed, or finds the disk full, at each system call of a save of several files.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use crate::sandbox::*;

const RENAME: [&str; 3] = ["rename", "stages/porch", "veranda"];

/// The system calls by which a save changes the disk. The `?` lets a name be unknown on this architecture.
const CALLS: [&str; 6] = [
    "openat",
    "write",
    "fchmod",
    "fsync",
    "?rename,?renameat,?renameat2",
    "?unlink,?unlinkat",
];

/// A project in which the rename deletes two files, creates two and changes two.
fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    let manifest = r#"(format: 1, collections: {
        "stages": (grid: (files: "stages/*.csv", field: "tiles", palette: [(code: 0, name: "wall")])),
        "doors": (files: "doors/*.ron", schema: "door.json"),
    })"#;
    sandbox.write("playbench.ron", manifest);
    sandbox.write(
        "door.json",
        r#"{"properties": {"id": {"type": "string"}, "to": {"x-ref": "stages"}}}"#,
    );
    sandbox.write("stages/porch.csv", "0,0\n");
    sandbox.write("stages/porch.ron", "(title: \"Porch\") // the first\n");
    for door in ["front", "back"] {
        sandbox.write(
            &format!("doors/{door}.ron"),
            format!("(id: {door:?}, to: \"porch\")\n"),
        );
    }
    sandbox
}

/// Every file, hidden ones too.
fn listing(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let entries = ["", "doors", "stages"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(sandbox.path(folder)).unwrap());
    let files = entries
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file());
    files
        .map(|file| {
            (
                file.file_name().into_string().unwrap(),
                fs::read_to_string(file.path()).unwrap(),
            )
        })
        .collect()
}

/// Runs a command with `fault` at these system calls. Returns how it ended, unless it made too few of them.
fn disturbed(sandbox: &Sandbox, arguments: &[&str], calls: &str, fault: &str) -> Option<Outcome> {
    let log = Sandbox::empty();
    let mut strace = Command::new("strace");
    strace
        .arg("-o")
        .arg(log.path("calls"))
        .arg(format!("--trace={calls}"))
        .arg(format!("--inject={calls}:{fault}"));
    // The loader would otherwise look for each library in each of Cargo's folders.
    strace
        .env_remove("LD_LIBRARY_PATH")
        .arg(env!("CARGO_BIN_EXE_playbench"));
    let outcome = Outcome::of(strace.args(arguments).current_dir(sandbox.path("")));
    let calls = log.read("calls");
    (calls.contains("(INJECTED)") || calls.contains("killed by SIGKILL")).then_some(outcome)
}

/// Has `disturb` try each call of each kind in turn. Returns how often the project was then old, and how often new.
fn at_every_call(disturb: impl Fn(&Sandbox, &str, usize) -> Option<Outcome>) -> [usize; 2] {
    let renamed = project();
    renamed.run(&RENAME).succeeded();
    let (versions, mut counts) = ([listing(&project()), listing(&renamed)], [0, 0]);
    for calls in CALLS {
        for count in 1.. {
            let sandbox = project();
            let Some(outcome) = disturb(&sandbox, calls, count) else {
                break;
            };
            assert_ne!(
                outcome.status,
                Some(101),
                "a panic at {calls} {count}: {outcome:?}"
            );
            sandbox.run(&["check", "--deny-warnings"]).succeeded();
            let files = listing(&sandbox);
            let version = versions.iter().position(|version| *version == files);
            let version = version.unwrap_or_else(|| panic!("at {calls} {count}: {files:#?}"));
            assert!(
                outcome.status != Some(0) || version == 1,
                "at {calls} {count}, a save was reported and not made"
            );
            counts[version] += 1;
        }
    }
    counts
}

#[test]
#[ignore = "needs strace"]
fn killed_at_any_call_a_save_is_wholly_made_or_not_at_all() {
    let [old, new] = at_every_call(|sandbox, calls, count| {
        disturbed(
            sandbox,
            &RENAME,
            calls,
            &format!("signal=KILL:when={count}"),
        )
    });
    assert!(old >= 15 && new >= 15, "{old} and {new}");
}

#[test]
#[ignore = "needs strace"]
fn killed_at_any_call_the_recovery_is_finished_by_the_next_command() {
    let [old, new] = at_every_call(|sandbox, calls, count| {
        // The first rename is the journal's.
        disturbed(sandbox, &RENAME, CALLS[4], "signal=KILL:when=3").unwrap();
        disturbed(
            sandbox,
            &["check"],
            calls,
            &format!("signal=KILL:when={count}"),
        )
    });
    assert!(old == 0 && new >= 15, "{old} and {new}");
}

#[test]
#[ignore = "needs strace"]
fn with_the_disk_full_from_any_call_on_a_save_is_wholly_made_or_not_at_all() {
    let [old, new] = at_every_call(|sandbox, calls, count| {
        disturbed(
            sandbox,
            &RENAME,
            calls,
            &format!("error=ENOSPC:when={count}+"),
        )
    });
    assert!(old >= 15 && new >= 1, "{old} and {new}");
}

/// Runs commands on a mock of a disk that ignores case.
struct FoldingDisk(Sandbox);

impl FoldingDisk {
    fn new() -> Self {
        let folder = Sandbox::empty();
        let mut compiler = Command::new("cc");
        compiler
            .args([
                "-shared",
                "-fPIC",
                "-w",
                "-fno-delete-null-pointer-checks",
                "-o",
            ])
            .arg(folder.path("disk.so"));
        compiler
            .arg(source("tests/cli/case_folding_disk.c"))
            .arg("-ldl");
        Outcome::of(&mut compiler).succeeded();
        Self(folder)
    }

    /// The command is killed at its `kill_at`th rename or deletion, unless that is 0.
    fn run(&self, sandbox: &Sandbox, arguments: &[&str], kill_at: usize) -> Outcome {
        let mut command = sandbox.command(arguments);
        command.env("LD_PRELOAD", self.0.path("disk.so"));
        Outcome::of(command.env("KILL_AT", kill_at.to_string()))
    }
}

#[test]
fn a_rename_of_case_alone_works_where_case_is_ignored_and_no_crash_loses_anything() {
    let (disk, rename) = (FoldingDisk::new(), ["rename", "stages/porch", "Porch"]);
    let renamed = project();
    renamed.run(&rename).succeeded();
    let (versions, mut counts) = ([listing(&project()), listing(&renamed)], [0, 0]);
    assert!(versions[1].contains_key("Porch.csv") && !versions[1].contains_key("porch.csv"));
    disk.run(&project(), &["solve", "./PLAYBENCH.RON"], 0)
        .failed_with(1, "holds no level");
    for kill_at in 1.. {
        let sandbox = project();
        let outcome = disk.run(&sandbox, &rename, kill_at);
        // The recovery is cut off too.
        disk.run(&sandbox, &["check"], 2);
        disk.run(&sandbox, &["check", "--deny-warnings"], 0)
            .succeeded();
        let files = listing(&sandbox);
        let version = versions.iter().position(|version| *version == files);
        counts[version.unwrap_or_else(|| panic!("at {kill_at}: {files:#?}"))] += 1;
        if outcome.status.is_some() {
            assert_eq!((outcome.status, version), (Some(0), Some(1)), "{outcome:?}");
            break;
        }
    }
    assert!(counts[0] >= 6 && counts[1] >= 6, "{counts:?}");
}

#[test]
fn after_a_kill_and_a_reset_the_rename_is_not_made_again_and_recovery_says_so() {
    let (disk, mut recoveries) = (FoldingDisk::new(), 0);
    for kill_at in 1.. {
        let sandbox = project();
        sandbox.commit();
        if disk.run(&sandbox, &RENAME, kill_at).status.is_some() {
            break;
        }
        if !sandbox.path(".playbench-journal").exists() {
            continue;
        }
        sandbox.git("reset --hard");
        let errors = sandbox.run(&["check"]).succeeded().errors;
        assert!(
            errors.starts_with("note: a save of `doors/back.ron`, ")
                && errors.contains("is now undone"),
            "{errors}"
        );
        assert_eq!(sandbox.git("status --porcelain"), "", "at {kill_at}");
        recoveries += 1;
    }
    assert!(recoveries >= 7, "{recoveries}");
}
