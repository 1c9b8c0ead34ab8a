//! Starts other processes, and reads what they have cost.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub(crate) const MEGABYTE: f64 = 1_000_000.0;

/// This benchmark again.
pub(crate) fn this() -> Command {
    Command::new(std::env::current_exe().expect("the benchmark has a path"))
}

pub(crate) fn playbench(project: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_playbench"));
    command.arg("-C").arg(project);
    command
}

/// What a process took from its start to its end.
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    /// On Linux it is at least what this process had when it started that one.
    pub(crate) peak_megabytes: f64,
    pub(crate) output: String,
    pub(crate) is_success: bool,
}

impl Cost {
    pub(crate) fn of(command: &mut Command) -> Self {
        let (start, mut output) = (Instant::now(), String::new());
        let mut child = command.stdout(Stdio::piped()).spawn().expect("it starts");
        let mut pipe = child.stdout.take().expect("it is piped");
        pipe.read_to_string(&mut output).expect("it prints text");
        let end = child.wait4().expect("it ends");
        let usage = end.rusage;
        Self {
            seconds: start.elapsed().as_secs_f64(),
            cpu_seconds: (usage.utime + usage.stime).as_secs_f64(),
            peak_megabytes: usage.maxrss as f64 / MEGABYTE,
            output,
            is_success: end.status.success(),
        }
    }
}

/// The memory that this process has in use, where the system says.
pub(crate) fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim().trim_end_matches(" kB").parse::<f64>().ok()? * 1024.0 / MEGABYTE)
}
