//! Measures the solver against its budgets, beside the `soukoban` crate.
//!
//! `cargo bench -p playbench-games --bench solver -- [ROW…] [--alone] [--levels]`
//!
//! `--alone` leaves `soukoban` out, and `--levels` prints a line for each level. Every time, limits
//! included, is the CPU time of the solving thread.

#[path = "../tests/corpus/files.rs"]
mod files;

use std::sync::mpsc;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use playbench_games::sokoban::Level;
use playbench_games::sokoban::formats::{Entry, board_to_xsb};
use playbench_games::sokoban::solver::{Budget, Mode, Verdict, solve};
use soukoban::solver::{Algorithm, Solver, Strategy};

struct Row {
    name: &'static str,
    file: &'static str,
    key: Option<&'static str>,
    mode: Mode,
    seconds: u64,
    budget: &'static str,
}

const ROWS: [Row; 4] = [
    Row {
        name: "microban-quick",
        file: "microban1.xsb",
        key: Some("microban1.pushes.csv"),
        mode: Mode::Quick,
        seconds: 10,
        budget: "all solved, in 1/25 of soukoban's CPU",
    },
    Row {
        name: "microban-fewest",
        file: "microban1.xsb",
        key: Some("microban1.pushes.csv"),
        mode: Mode::FewestPushes,
        seconds: 10,
        budget: "150 proved",
    },
    Row {
        name: "boxoban-fewest",
        file: "boxoban-hard-200.txt",
        key: Some("boxoban-hard-200.pushes.csv"),
        mode: Mode::FewestPushes,
        seconds: 10,
        budget: "1/10 of soukoban's CPU",
    },
    Row {
        name: "sasquatch-quick",
        file: "sasquatch1.xsb",
        key: None,
        mode: Mode::Quick,
        seconds: 5,
        budget: "26 solved",
    },
];

/// One solver on one level.
struct Run {
    /// None unless the level was solved as the row asks.
    pushes: Option<u32>,
    cpu: Duration,
}

fn main() {
    let (flags, names): (Vec<String>, Vec<String>) =
        (std::env::args().skip(1)).partition(|argument| argument.starts_with("--"));
    let has_flag = |flag| flags.iter().any(|given| given == flag);
    let is_chosen =
        |row: &&Row| names.is_empty() || names.iter().any(|name| row.name.contains(name));
    let rows: Vec<&Row> = ROWS.iter().filter(is_chosen).collect();
    assert!(
        !rows.is_empty(),
        "the rows are {:?}",
        ROWS.map(|row| row.name)
    );
    for row in rows {
        println!(
            "{} ({} s a level; budget: {})",
            row.name, row.seconds, row.budget
        );
        let key = row.key.map(files::fewest_pushes).unwrap_or_default();
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (index, entry) in files::levels(row.file).iter().enumerate() {
            let run = run_ours(row, entry, key.get(index).copied().flatten());
            if has_flag("--levels") {
                let pushes = run
                    .pushes
                    .map_or("-".to_owned(), |pushes| pushes.to_string());
                println!(
                    "  {:3} {:8.3} s {pushes:>5}",
                    index + 1,
                    run.cpu.as_secs_f64()
                );
            }
            ours.push(run);
            if !has_flag("--alone") {
                theirs.push(run_soukoban(row, entry));
            }
        }
        let our_seconds = report("playbench", &ours);
        if !theirs.is_empty() {
            println!(
                "  CPU ratio: 1/{:.1}",
                report("soukoban", &theirs) / our_seconds
            );
        }
    }
}

/// Prints a solver's line, and gives its total seconds.
fn report(solver: &str, runs: &[Run]) -> f64 {
    let solved = || runs.iter().filter(|run| run.pushes.is_some());
    let total: f64 = runs.iter().map(|run| run.cpu.as_secs_f64()).sum();
    let slowest = solved().map(|run| run.cpu).max().unwrap_or_default();
    println!(
        "  {solver:9} {:3} of {} in {total:.3} s; slowest solved {:.3} s",
        solved().count(),
        runs.len(),
        slowest.as_secs_f64()
    );
    total
}

fn run_ours(row: &Row, entry: &Entry, key: Option<u32>) -> Run {
    let (start, wall_start) = (ThreadTime::now(), Instant::now());
    let limit = Duration::from_secs(row.seconds);
    // The wall clock is much cheaper to read, and is never behind.
    let should_stop = || wall_start.elapsed() >= limit && start.elapsed() >= limit;
    let outcome = solve(
        Level(&entry.grid),
        row.mode,
        Budget::default(),
        &should_stop,
    );
    let cpu = start.elapsed();
    let pushes = match outcome.verdict {
        Verdict::Solved(solution) => {
            let is_wrong = solution.is_optimal && key.is_some_and(|key| key != solution.pushes);
            assert!(!is_wrong, "wrong count at line {}", entry.line);
            (solution.is_optimal || row.mode == Mode::Quick).then_some(solution.pushes)
        }
        Verdict::Unsolvable => panic!("wrong verdict at line {}", entry.line),
        Verdict::Undecided => None,
    };
    Run { pushes, cpu }
}

fn run_soukoban(row: &Row, entry: &Entry) -> Run {
    let strategy = match row.mode {
        Mode::Quick => Strategy::Quick,
        Mode::FewestPushes => Strategy::PushOptimal,
    };
    let map = board_to_xsb(&entry.grid)
        .parse()
        .expect("soukoban should read the board");
    let (start, process_start) = (ThreadTime::now(), ProcessTime::now());
    let solver = &Solver::new(map, strategy);
    let limit = Duration::from_secs(row.seconds);
    let (running, until_done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // It can only be stopped from another thread, which sleeps and so adds next to no CPU.
        scope.spawn(move || {
            let nap = Duration::from_millis(20);
            while until_done.recv_timeout(nap) == Err(mpsc::RecvTimeoutError::Timeout) {
                if process_start.elapsed() >= limit {
                    solver.request_stop();
                }
            }
        });
        let actions = solver.search(Algorithm::AStar).ok();
        let cpu = start.elapsed().min(limit);
        drop(running);
        let pushes = actions.map(|actions| actions.shifts() as u32);
        Run { pushes, cpu }
    })
}
