//! Runs the binary on a new project.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        assert!(project.run("new .").0);
        project
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_caravan"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path());
        command
    }

    /// Whether it succeeds, and all that it prints.
    fn run(&self, arguments: &str) -> (bool, String) {
        let output = self.command(arguments).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    fn edit(&self, old: &str, new: &str) {
        let path = self.0.path().join("caravan/towns.ron");
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }

    fn play(&self, flags: &str) -> Play {
        let mut command = self.command(&format!("play caravan --headless{flags}"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Play {
            child,
            output,
            news: Vec::new(),
        }
    }
}

struct Play {
    child: Child,
    output: BufReader<ChildStdout>,
    /// The events that answer no command.
    news: Vec<Json>,
}

impl Play {
    /// Returns the answer to the last of the commands.
    fn give(&mut self, commands: &str) -> Json {
        let mut answer = Json::Null;
        for command in commands.split(", ") {
            writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
            for line in (&mut self.output).lines() {
                answer = serde_json::from_str(&line.unwrap()).unwrap();
                if answer["event"] == "state" || answer["event"] == "error" {
                    break;
                }
                self.news.push(answer.take());
            }
        }
        answer
    }
}

impl Drop for Play {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

const WINNING: &str = "buy salt, go ford, sell salt, buy tea, go peak, sell tea, buy copper, go ford, sell copper, buy tea, go peak, sell tea";

#[test]
fn the_project_has_no_findings() {
    let (passes, report) = Project::new().run("check --deny-warnings --format json");
    assert!(passes, "{report}");
    assert_eq!(serde_json::from_str::<Json>(&report).unwrap()["records"], 8);
}

#[test]
fn good_trades_win_and_idle_travel_loses() {
    let project = Project::new();
    let outcome = |commands| {
        project.play(" --record play.json").give(commands);
        let (is_same, replayed) = project.run("replay play.json --headless");
        assert!(is_same, "{replayed}");
        serde_json::from_str::<Json>(&replayed).unwrap()["outcome"].take()
    };
    assert_eq!(
        outcome(WINNING),
        json!({"won": true, "coins": 229, "day": 7})
    );
    assert_eq!(
        outcome("go peak, go wells, go peak"),
        json!({"won": false, "coins": 20, "day": 9})
    );
    assert_eq!(
        project.play("").give("buy copper")["message"],
        "nobody here trades in `copper`"
    );
}

#[test]
fn play_goes_on_through_a_change_a_fault_and_its_mending() {
    let project = Project::new();
    let mut play = project.play("");
    assert_eq!(play.give("buy salt 5")["state"]["coins"], 10);
    project.edit(r#""salt": 2"#, r#""salt": 7"#);
    assert_eq!(play.give("sync")["state"]["cargo"]["salt"], 5);
    project.edit(r#""salt": 7"#, r#""slat": 9"#);
    assert_eq!(play.give("sync, sell salt 1")["state"]["coins"], 17);
    let finding = &play.news.last().unwrap()["findings"][0];
    assert_eq!(
        (&finding["line"], &finding["message"]),
        (&json!(6), &json!("there is no `slat` in `goods`"))
    );
    project.edit("slat", "salt");
    assert_eq!(play.give("sync, sell salt 1")["state"]["coins"], 26);
}

#[test]
fn check_replays_the_recordings_that_the_project_keeps() {
    let project = Project::new();
    fs::create_dir(project.0.path().join("caravan/recordings")).unwrap();
    project.play(" --record win.json").give(WINNING);
    fs::rename(
        project.0.path().join("win.json"),
        project.0.path().join("caravan/recordings/win.json"),
    )
    .unwrap();
    assert!(project.run("check --deny-warnings").0);
    project.edit(r#""tea": 15"#, r#""tea": 14"#);
    let (passes, report) = project.run("check --deny-warnings");
    assert!(!passes && report.contains("changed-outcome"), "{report}");
}

#[test]
fn a_playtest_holds_the_journey_to_its_target() {
    let project = Project::new();
    let (passes, report) = project.run("playtest caravan");
    assert!(passes && report.contains("Playtest of Caravan"), "{report}");
    assert!(project.run("set journeys/first.capacity 1").0);
    let (passes, report) = project.run("playtest caravan");
    assert!(!passes && report.contains("1 missed target"), "{report}");
}
