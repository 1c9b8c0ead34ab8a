//! What commands that work on several threads share.

use std::num::NonZeroUsize;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Parses a count on the command line.
pub fn from_one(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "it is a whole number, from 1 up")
}

/// As many as `--jobs` says, or else one for each core.
pub fn count(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, usize::from)
}

/// A bar on standard error, if that is a terminal. It goes when it is dropped.
pub fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// Like [`progress_bar`], for runs whose number is not known ahead.
pub(crate) fn run_counter() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {pos} runs {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    progress_bar(0).with_style(style)
}
