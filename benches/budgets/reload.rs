//! How long after a save the running game uses it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use playbench_core::Address;
use tempfile::TempDir;

use crate::process;
use crate::report::{Report, median, milliseconds, quantile};

const SAVES: usize = 100;

/// A whole number of each game.
const NUMBERS: [(&str, &str); 5] = [
    ("sokoban", "furniture/desk.price"),
    ("2048", "2048_settings/settings.fours.early_until"),
    ("defense", "monsters/grub.hp"),
    ("duel", "duel_settings/settings.fighter.hp"),
    ("fruit", "fruits/cherry.score"),
];

pub(crate) fn copy_of_sample() -> TempDir {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let mut new = Command::new(env!("CARGO_BIN_EXE_playbench"));
    let status = new
        .arg("new")
        .arg(folder.path())
        .stdout(Stdio::null())
        .status();
    assert!(status.expect("it starts").success());
    folder
}

/// The milliseconds from the start of each save to the game's `reloaded`. Saves are in place and by renaming in turn.
fn latencies(game: &str, address: &Address) -> Vec<f64> {
    let folder = copy_of_sample();
    let project = crate::open(folder.path());
    let record = project.find(address).expect("the sample has the record");
    let number = record
        .locate(address.steps())
        .ok()
        .and_then(|at| at.value?.as_u64())
        .expect("it is a whole number");
    let mut edit = playbench_authoring::Transaction::new(&project, "Change");
    edit.set(address, &(number + 1).into())
        .expect("it can be set");
    let texts =
        [edit.project(), &project].map(|version| version.text(record.file()).expect("it is text"));
    let (file, beside) = (
        folder.path().join(record.file().as_str()),
        folder.path().join(".new"),
    );

    let mut command = process::playbench(folder.path());
    command
        .args(["play", game, "--headless"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().expect("it starts");
    let mut lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
    let mut expect = |event: &str| {
        let line = lines.next().and_then(Result::ok).unwrap_or_default();
        assert!(
            line.starts_with(&format!(r#"{{"event":"{event}""#)),
            "{line}"
        );
    };
    expect("ready");
    let save = |count: usize| {
        std::thread::sleep(Duration::from_millis(30));
        milliseconds(|| {
            let text = texts[count % 2].as_bytes();
            let saved = match count % 4 {
                0 | 1 => fs::write(&file, text),
                _ => fs::write(&beside, text).and_then(|()| fs::rename(&beside, &file)),
            };
            saved.expect("the file can be written");
            expect("reloaded");
        })
    };
    let times = (0..SAVES).map(save).collect();
    child.wait().expect("it ends with its input");
    times
}

pub(crate) fn latency(report: &mut Report) {
    for (game, address) in NUMBERS {
        let times = latencies(game, &address.parse().expect("it is an address"));
        let (usual, slow) = (median(times.clone()), quantile(0.95, times));
        report.row(
            format_args!("From a save to {game} using it"),
            usual <= 50.0 && slow <= 150.0,
            format_args!("{usual:.1} ms, and {slow:.1} ms at the 95th percentile"),
            "50 ms and 150 ms",
        );
    }
}
