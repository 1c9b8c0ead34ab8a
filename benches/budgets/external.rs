//! What the game protocol costs, and how long tuning takes. This program is also the game.

use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs};

use cpu_time::ProcessTime;
use playbench_authoring::Transaction;
use playbench_core::{Address, Project};
use playbench_lab::Lab;
use playbench_lab::tune::{Number, Tuner, Tuning};
use playbench_lab::turns::{TurnBased, prove};
use playbench_sim::playtest::RunOptions;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::report::{Report, median};

pub(crate) const SERVE: &str = "--serve-game";
/// The game is a walk on a square of this side, which cannot be won.
const SIDE: i64 = 300;
const STEPS: [(&str, [i64; 2]); 4] = [
    ("left", [-1, 0]),
    ("right", [1, 0]),
    ("up", [0, -1]),
    ("down", [0, 1]),
];
const TUNINGS: u64 = 40;

/// The true win rate of the game's own bot.
fn win_rate(power: f64) -> f64 {
    1.0 / (1.0 + (3.0 * (power - 2.3)).exp())
}

pub(crate) fn serve() {
    let (mut power, mut output) = (0.0, io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let request: Json = serde_json::from_str(&line.expect("it is text")).expect("it is JSON");
        let reply = if let Some(folder) = request["content"].as_str() {
            let text = fs::read_to_string(format!("{folder}/foes.json")).expect("it is exported");
            let foes: Json = serde_json::from_str(&text).expect("it is JSON");
            power = foes[0]["power"].as_f64().expect("it is a number");
            json!({"turns": "maps", "metrics": [{"name": "wins", "collection": "foes", "kind": "rate"}]})
        } else if request["type"] == "run" {
            let seed = request["seed"].as_u64().expect("it has a seed") ^ power.to_bits();
            json!({"samples": {"wins": fastrand::Rng::with_seed(seed).f64() < win_rate(power)}})
        } else {
            let step = STEPS.iter().find(|(name, _)| request["action"] == *name);
            let [x, y] = [("x", 0), ("y", 1)].map(|(axis, index)| {
                let from = request["state"][axis].as_i64().unwrap_or(0);
                (from + step.map_or(0, |(_, step)| step[index])).rem_euclid(SIDE)
            });
            let state = json!({"x": x, "y": y, "hp": 10, "items": ["key", "torch"]});
            json!({"state": state, "actions": STEPS.map(|(name, _)| name), "result": null})
        };
        output
            .write_all(format!("{reply}\n").as_bytes())
            .expect("Playbench reads it");
    }
}

fn project() -> (TempDir, Project, Lab) {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let program = env::current_exe().expect("it has a path");
    let manifest = format!(
        r#"(format: 1, collections: {{
            "maps": (files: "maps.ron", schema: "schema.json"), "foes": (files: "foes.ron", schema: "schema.json"),
        }}, external_games: {{
            "game": (command: [{program:?}, {SERVE:?}], targets: [(metric: "wins", at_least: 0.55, at_most: 0.65)]),
        }})"#
    );
    for (file, text) in [
        ("playbench.ron", &*manifest),
        (
            "schema.json",
            r#"{"properties": {"id": {"type": "string"}, "power": {"type": "number"}}}"#,
        ),
        ("maps.ron", r#"[(id: "square")]"#),
        ("foes.ron", r#"[(id: "orc", power: 1.0)]"#),
    ] {
        fs::write(folder.path().join(file), text).expect("the file is written");
    }
    let project = crate::open(folder.path());
    let lab = Lab::new(&crate::games(), &project, "game").expect("it is in the manifest");
    (folder, project, lab)
}

/// The CPU time of all of this process's threads, which leaves the game's out.
pub(crate) fn protocol(report: &mut Report) {
    let (_folder, project, lab) = project();
    let content = lab
        .turn_based(&project, &|| false)
        .expect("the game starts");
    let mut play = content.play(&content.levels()[0], 1, &|| false);
    let mut row = |what, acts: i64, work: &mut dyn FnMut()| {
        let time = |_| {
            let clock = ProcessTime::now();
            work();
            clock.elapsed().as_secs_f64() * 1e6 / acts as f64
        };
        let microseconds = median((0..5).map(time));
        report.row(
            what,
            microseconds <= 20.0,
            format_args!("{microseconds:.1} µs"),
            "20 µs",
        );
    };
    row("An `act` in a search", 4 * SIDE * SIDE, &mut || {
        let proof = prove(&mut play, usize::MAX).expect("the game answers");
        assert_eq!(proof.states as i64, SIDE * SIDE);
    });
    row("An `act` that waits for its reply", 20_000, &mut || {
        let mut turn = play.start().expect("the game answers");
        for _ in 0..20_000 {
            turn = play
                .after(&turn, &turn.actions[1])
                .expect("the game answers");
        }
    });
}

/// The result, and how many runs it took.
fn tuned(
    lab: &Lab,
    project: &Project,
    number: &str,
    range: [f64; 2],
    seed: u64,
) -> (Tuning, usize) {
    let address: Address = number.parse().expect("it is an address");
    let number = Number::at(project, &address).and_then(|own| own.within(range));
    let tuner = Tuner {
        lab: lab.clone(),
        project: project.clone(),
        numbers: vec![number.expect("it is a number")],
        only: vec![address.record().to_string()],
        runs: None,
        seed,
    };
    let runs = AtomicUsize::new(0);
    let options = RunOptions {
        on_run: &|| _ = runs.fetch_add(1, Ordering::Relaxed),
        ..RunOptions::with_jobs(2)
    };
    (tuner.run(options).expect("it is played"), runs.into_inner())
}

fn root_mean_square(errors: impl Iterator<Item = f64>) -> f64 {
    let squares = Vec::from_iter(errors.map(|error| error * error));
    100.0 * (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

/// How far from 60% the best of evenly spaced values truly is, when they share so many runs.
fn grid_error(values: usize, runs: usize) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let search = |_| {
        let offset = random.f64();
        let measured = (0..values).map(|index| {
            let rate = win_rate(0.5 + 3.5 * (index as f64 + offset) / values as f64);
            let wins = (0..runs / values).filter(|_| random.f64() < rate).count();
            (
                (wins as f64 / (runs / values) as f64 - 0.6).abs(),
                rate - 0.6,
            )
        });
        measured
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are values")
            .1
    };
    root_mean_square((0..400).map(search))
}

pub(crate) fn tune(report: &mut Report) {
    let mut edit = Transaction::new(&crate::sample(), "Target");
    let targets = Address::new("battles", "marsh").field("targets");
    edit.set_ron(
        &targets,
        "[(metric: WinRate, at_least: 0.55, at_most: 0.65)]",
    )
    .expect("it is a target");
    let lab = Lab::new(&crate::games(), edit.project(), "defense").expect("the sample has it");
    let results = [1, 11, 21].map(|seed| {
        let clock = Instant::now();
        let (tuning, runs) = tuned(
            &lab,
            edit.project(),
            "battles/marsh.difficulty",
            [0.5, 4.0],
            seed,
        );
        (clock.elapsed().as_secs_f64(), runs as f64, tuning.is_met())
    });
    let [seconds, runs] = [results.map(|own| own.0), results.map(|own| own.1)].map(median);
    report.row(
        "`tune` of one battle",
        seconds <= 30.0 && results.iter().all(|own| own.2),
        format_args!("{seconds:.1} s, {runs} runs"),
        "30 s",
    );

    let (_folder, project, lab) = project();
    let results = Vec::from_iter(
        (0..TUNINGS).map(|seed| tuned(&lab, &project, "foes/orc.power", [0.5, 4.0], 10 * seed)),
    );
    let error = root_mean_square(
        results
            .iter()
            .map(|(own, _)| win_rate(own.values[0].1) - 0.6),
    );
    let runs = results.iter().map(|(_, runs)| runs).sum::<usize>() / results.len();
    let grid = [8, 16, 24, 32, 48, 64, 128].map(|values| grid_error(values, 2 * runs));
    let grid = grid.into_iter().fold(f64::INFINITY, f64::min);
    report.row(
        "`tune` beside a grid search with twice its runs",
        error <= grid,
        format_args!("{error:.1} points from the middle of the target in {runs} runs"),
        format_args!("the best grid's {grid:.1} points"),
    );
}
