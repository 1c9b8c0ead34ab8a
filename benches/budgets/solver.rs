//! The solver on public level sets, beside the `soukoban` crate. Every time, limits included, is CPU time of the solving thread.

#[path = "../../runtime/games/sokoban/tests/corpus/files.rs"]
mod files;

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use playbench_sokoban::formats::{Entry, board_to_xsb};
use playbench_sokoban::rules::Level;
use playbench_sokoban::solver::{Budget, Mode, Solvability, solve};
use soukoban::solver::{Algorithm, Solver, Strategy};

use crate::process::{self, Cost, MEGABYTE};
use crate::report::Report;

struct Set {
    file: &'static str,
    key: Option<&'static str>,
    mode: Mode,
    /// For each level.
    seconds: u64,
}

/// One solver on one level.
struct Run {
    /// None unless the level was solved in the mode that is asked for.
    pushes: Option<u32>,
    cpu: Duration,
}

/// One solver on a whole set. Its seconds include those spent on levels that it did not solve.
#[derive(Default)]
struct Total {
    solved: usize,
    seconds: f64,
    slowest: f64,
}

impl Total {
    fn add(&mut self, run: &Run) {
        self.seconds += run.cpu.as_secs_f64();
        if run.pushes.is_some() {
            self.solved += 1;
            self.slowest = self.slowest.max(run.cpu.as_secs_f64());
        }
    }
}

impl Set {
    /// `is_met` is given our total and then `soukoban`'s.
    fn measure(
        &self,
        report: &mut Report,
        what: &str,
        budget: &str,
        is_met: fn(&Total, &Total) -> bool,
    ) {
        let folder = std::env::var_os("PLAYBENCH_CORPUS");
        if !folder.is_some_and(|folder| Path::new(&folder).join(self.file).exists()) {
            return report.skip(
                what,
                &format!("PLAYBENCH_CORPUS names no folder with {}", self.file),
            );
        }
        let key = self.key.map(files::fewest_pushes).unwrap_or_default();
        let (mut ours, mut theirs) = (Total::default(), Total::default());
        for (index, entry) in files::levels(self.file).iter().enumerate() {
            ours.add(&run_ours(self, entry, key.get(index).copied().flatten()));
            theirs.add(&run_soukoban(self, entry));
        }
        let figure = format!(
            "{} in {:.2} s, the slowest {:.2} s; `soukoban` {} in {:.1} s, which is {:.0} × as long",
            ours.solved,
            ours.seconds,
            ours.slowest,
            theirs.solved,
            theirs.seconds,
            theirs.seconds / ours.seconds
        );
        report.row(what, is_met(&ours, &theirs), figure, budget);
    }
}

const MICROBAN: Set = Set {
    file: "microban1.xsb",
    key: Some("microban1.pushes.csv"),
    mode: Mode::Quick,
    seconds: 10,
};

pub(crate) fn microban_quick(report: &mut Report) {
    MICROBAN.measure(
        report,
        "Microban",
        "155, in 1/25 of `soukoban`'s CPU",
        |ours, theirs| ours.solved == 155 && 25.0 * ours.seconds <= theirs.seconds,
    );
}

pub(crate) fn microban_fewest(report: &mut Report) {
    let set = Set {
        mode: Mode::FewestPushes,
        ..MICROBAN
    };
    set.measure(report, "Microban, fewest pushes", "150", |ours, _| {
        ours.solved >= 150
    });
}

pub(crate) fn boxoban(report: &mut Report) {
    let set = Set {
        file: "boxoban-hard-200.txt",
        key: Some("boxoban-hard-200.pushes.csv"),
        mode: Mode::FewestPushes,
        seconds: 10,
    };
    set.measure(
        report,
        "Boxoban hard, fewest pushes",
        "200, in 1/10 of `soukoban`'s CPU",
        |ours, theirs| ours.solved == 200 && 10.0 * ours.seconds <= theirs.seconds,
    );
}

pub(crate) fn sasquatch(report: &mut Report) {
    let set = Set {
        file: "sasquatch1.xsb",
        key: None,
        mode: Mode::Quick,
        seconds: 5,
    };
    set.measure(report, "Sasquatch, 5 s each", "26", |ours, _| {
        ours.solved >= 26
    });
}

pub(crate) fn xsokoban(report: &mut Report) {
    let set = Set {
        file: "xsokoban.xsb",
        key: None,
        mode: Mode::Quick,
        seconds: 5,
    };
    set.measure(report, "XSokoban, 5 s each", "85", |ours, _| {
        ours.solved >= 85
    });
}

pub(crate) fn generate(report: &mut Report) {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let arguments = "generate stages --count 30 --boxes 3 --size 9x9 --pushes 20..40 --out";
    let cost = Cost::of(
        process::playbench(folder.path())
            .args(arguments.split(' '))
            .arg(folder.path().join("stages.xsb")),
    );
    report.row(
        "`generate`, 30 stages",
        cost.is_success && cost.seconds <= 30.0,
        format_args!(
            "{:.1} s, and {:.1} s of CPU",
            cost.seconds, cost.cpu_seconds
        ),
        "30 s",
    );
}

/// A hall with far more positions than fit the memory, and more time than it takes to fill that. The room below it cannot
/// be solved, which no rule of the solver sees, so there is no solution to fall back on.
pub(crate) fn memory(report: &mut Report) {
    const SECONDS: f64 = 900.0;
    const GIGABYTE: f64 = (1 << 30) as f64 / MEGABYTE;
    let level = "\
####################
#@        #  . . . #
# $ $ $ $ #  . . . #
#                  #
# $ $ $ $ #  . . . #
#         #        #
# $ $ $ $ #  . . . #
#         #        #
# ##################
#   $ .##
# # ##$ #
# .  .$ #
#  #    #
#########
";
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let file = folder.path().join("hall.xsb");
    std::fs::write(&file, level).expect("the file can be written");
    let flags = [
        "--optimal",
        "--format",
        "json",
        "--time-limit",
        &SECONDS.to_string(),
    ];
    let cost = Cost::of(
        process::playbench(folder.path())
            .arg("solve")
            .arg(file)
            .args(flags),
    );
    let answer: serde_json::Value =
        serde_json::from_str(&cost.output).expect("it prints one object");
    report.row(
        "The solver's memory",
        answer["verdict"] == "undecided"
            && cost.seconds < SECONDS
            && cost.peak_megabytes <= GIGABYTE,
        format_args!(
            "{} after {:.0} s, with {:.2} GB",
            answer["verdict"],
            cost.seconds,
            cost.peak_megabytes / GIGABYTE
        ),
        "1 GB, then undecided",
    );
}

fn run_ours(set: &Set, entry: &Entry, key: Option<u32>) -> Run {
    let (start, wall_start) = (ThreadTime::now(), Instant::now());
    let limit = Duration::from_secs(set.seconds);
    // The wall clock is much cheaper to read, and is never behind.
    let should_stop = || wall_start.elapsed() >= limit && start.elapsed() >= limit;
    let outcome = solve(
        Level(&entry.grid),
        set.mode,
        Budget::default(),
        &should_stop,
    );
    let cpu = start.elapsed();
    let pushes = match outcome.verdict {
        Solvability::Solved(solution) => {
            let is_wrong = solution.is_optimal && key.is_some_and(|key| key != solution.pushes);
            assert!(!is_wrong, "wrong count at line {}", entry.line);
            (solution.is_optimal || set.mode == Mode::Quick).then_some(solution.pushes)
        }
        Solvability::Unsolvable => panic!("wrong verdict at line {}", entry.line),
        Solvability::Undecided => None,
    };
    Run { pushes, cpu }
}

fn run_soukoban(set: &Set, entry: &Entry) -> Run {
    let strategy = match set.mode {
        Mode::Quick => Strategy::Quick,
        Mode::FewestPushes => Strategy::PushOptimal,
    };
    let map = board_to_xsb(&entry.grid)
        .parse()
        .expect("soukoban should read the board");
    let (start, process_start) = (ThreadTime::now(), ProcessTime::now());
    let solver = &Solver::new(map, strategy);
    let limit = Duration::from_secs(set.seconds);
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
