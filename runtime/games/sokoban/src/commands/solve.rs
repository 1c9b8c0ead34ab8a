//! The `solve` command.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use playbench::{Failure, GameCommand, ProjectFolder, inputs, output, workers};
use playbench_core::text::Encoding;
use playbench_core::{Project, ProjectPath};
use serde::Serialize;

use crate::commands::levels;
use crate::formats::{BadLevel, Entry};
use crate::rules::Level;
use crate::solver;
use crate::solver::{Budget, Mode, Solvability};

/// Solve a sokoban grid, or a collection of levels
#[derive(Args)]
pub(crate) struct Solve {
    /// A grid (.csv) or a collection of levels (.xsb, .sok, .slc, .txt)
    file: PathBuf,
    /// The file's encoding, such as euc-kr or shift_jis [default: the project's, else utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// Solve only this level, counting from 1
    #[arg(long, value_name = "N", value_parser = workers::from_one)]
    level: Option<NonZeroUsize>,
    /// Find the fewest pushes, not just any solution
    #[arg(long)]
    optimal: bool,
    /// How long each level may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    time_limit: Duration,
    /// How many cores to use. If levels are fewer, each gets several [default: all]
    #[arg(long, value_name = "N", value_parser = workers::from_one)]
    jobs: Option<NonZeroUsize>,
    #[arg(long, value_enum, default_value_t = LineFormat::Text)]
    format: LineFormat,
}

#[derive(Debug, thiserror::Error)]
#[error("it is a number of seconds, from 0 up")]
struct InvalidSeconds;

fn seconds(text: &str) -> Result<Duration, InvalidSeconds> {
    text.parse()
        .ok()
        .filter(|seconds| *seconds >= 0.0)
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        .ok_or(InvalidSeconds)
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum LineFormat {
    /// For people
    Text,
    /// An object a line, for scripts
    Json,
}

impl GameCommand for Solve {
    const NAME: &'static str = "solve";

    fn run(self, project: &ProjectFolder<'_>) -> Result<ExitCode, Failure> {
        run(&self, project.root())
    }
}

/// What is printed for one level.
#[derive(Default, Serialize)]
struct LevelResult {
    level: usize,
    verdict: &'static str,
    solution: Option<String>,
    moves: Option<u32>,
    pushes: Option<u32>,
    optimal: bool,
    seconds: f64,
    title: Option<String>,
    /// Why it is invalid.
    reason: Option<String>,
}

impl LevelResult {
    fn text(&self) -> String {
        let title = self
            .title
            .as_ref()
            .map_or_else(String::new, |title| format!(" ({title})"));
        let detail = match (&self.solution, self.moves.zip(self.pushes), &self.reason) {
            (Some(lurd), Some((moves, pushes)), _) => format!(
                ", pushes {pushes}{}, moves {moves}: {lurd}",
                if self.optimal { " (the fewest)" } else { "" }
            ),
            (.., Some(reason)) => format!(": {reason}"),
            _ => String::new(),
        };
        format!(
            "Level {}{title}: {} in {:.3} s{detail}",
            self.level, self.verdict, self.seconds
        )
    }
}

/// The encoding that the project at `root` declares. Nothing but its manifest is read.
fn declared_encoding(root: &Path) -> Option<Encoding> {
    let path = ProjectPath::manifest();
    let manifest = inputs::contents_of(&path.under(root)).ok()?;
    let files = [(path, manifest)].into_iter().collect();
    Some(Project::from_files(root, Vec::new(), files).encoding())
}

fn run(arguments: &Solve, root: Option<&Path>) -> Result<ExitCode, Failure> {
    let encoding = arguments.encoding.or_else(|| declared_encoding(root?));
    let all = levels::read(&arguments.file, encoding.unwrap_or_default())?;
    let chosen: Vec<_> = (1..)
        .zip(&all)
        .filter(|(number, _)| arguments.level.is_none_or(|wanted| wanted.get() == *number))
        .collect();
    if chosen.is_empty() {
        return Err(Failure::Refused(format!(
            "`{}` has only {}",
            arguments.file.display(),
            playbench_core::counted(all.len(), "level")
        )));
    }
    let bar = workers::progress_bar(chosen.len());
    let cores = workers::count(arguments.jobs);
    let jobs = cores.min(chosen.len());
    let threads = cores.min(workers::count(None)) / jobs;
    let (queue, is_cancelled) = (Mutex::new(chosen.iter()), AtomicBool::new(false));
    let solved = std::thread::scope(|scope| {
        let (sender, lines) = mpsc::channel();
        let (queue, is_cancelled) = (&queue, &is_cancelled);
        for sender in std::iter::repeat_n(sender, jobs) {
            scope.spawn(move || {
                let work = std::iter::from_fn(|| queue.lock().ok()?.next());
                for (number, level) in work {
                    if sender
                        .send(solve(*number, level, arguments, threads, is_cancelled))
                        .is_err()
                    {
                        break;
                    }
                }
            });
        }
        let solved = print_in_order(lines, chosen[0].0, arguments.format, &bar);
        if solved.is_err() {
            is_cancelled.store(true, Ordering::Relaxed);
        }
        solved
    });
    bar.finish_and_clear();
    // A reader that stops early has not seen them all solved.
    let solved = match solved {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        solved => solved?,
    };
    Ok(ExitCode::from(u8::from(solved < chosen.len())))
}

/// Prints each line as soon as those before it are done. Returns how many levels were solved.
fn print_in_order(
    lines: mpsc::Receiver<LevelResult>,
    first: usize,
    format: LineFormat,
    bar: &ProgressBar,
) -> io::Result<usize> {
    let (mut waiting, mut next, mut solved) = (BTreeMap::new(), first, 0);
    for line in lines {
        bar.inc(1);
        waiting.insert(line.level, line);
        while let Some(line) = waiting.remove(&next) {
            let text = if format == LineFormat::Json {
                serde_json::to_string(&line)?
            } else {
                line.text()
            };
            bar.suspend(|| output::line(text))?;
            next += 1;
            solved += usize::from(line.solution.is_some());
        }
    }
    if format == LineFormat::Text {
        bar.suspend(|| output::line(format_args!("Solved {solved} of {}", next - first)))?;
    }
    Ok(solved)
}

fn solve(
    number: usize,
    level: &Result<Entry, BadLevel>,
    arguments: &Solve,
    threads: usize,
    is_cancelled: &AtomicBool,
) -> LevelResult {
    let invalid = |reason| LevelResult {
        level: number,
        verdict: "invalid",
        reason: Some(reason),
        ..LevelResult::default()
    };
    let entry = match level {
        Ok(entry) if Level(&entry.grid).boxes().is_empty() => {
            return invalid(format!("line {}: the level has no box", entry.line));
        }
        Ok(entry) => entry,
        Err(bad) => return invalid(format!("line {}: {}", bad.line, bad.reason)),
    };
    let start = Instant::now();
    let mode = if arguments.optimal {
        Mode::FewestPushes
    } else {
        Mode::Quick
    };
    let should_stop =
        || start.elapsed() >= arguments.time_limit || is_cancelled.load(Ordering::Relaxed);
    let verdict = solver::solve_in_parallel(
        Level(&entry.grid),
        mode,
        Budget::default(),
        threads,
        &should_stop,
    );
    let line = LevelResult {
        level: number,
        title: entry.title.clone(),
        seconds: start.elapsed().as_micros() as f64 / 1e6,
        ..LevelResult::default()
    };
    match verdict {
        Solvability::Solved(found) => LevelResult {
            verdict: "solved",
            solution: Some(found.lurd),
            moves: Some(found.moves),
            pushes: Some(found.pushes),
            optimal: found.is_optimal,
            ..line
        },
        Solvability::Unsolvable => LevelResult {
            verdict: "unsolvable",
            ..line
        },
        Solvability::Undecided => LevelResult {
            verdict: "undecided",
            ..line
        },
    }
}
