//! Bots at work on other threads, with what they have found so far.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use egui::{Context, ProgressBar, Ui};
use playbench_core::counted;
use playbench_games::playtest::{Halt, Watch};
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::labelled_button;

use crate::job::Job;

const REDRAW_PAUSE: Duration = Duration::from_millis(200);

/// Why the bots have stopped, with advice for this tab in place of that for the command line.
pub(super) fn halt_in_words(halt: Halt) -> String {
    match halt {
        Halt::Stalemate {
            subject, minutes, ..
        } => format!(
            "the bot has neither won nor lost in {subject} after {}. If the game is meant to last so long, raise Minutes.",
            counted(minutes as usize, "minute")
        ),
        other => other.to_string(),
    }
}

/// What the work and the window share.
pub(super) struct Progress<T> {
    played: AtomicUsize,
    to_play: AtomicUsize,
    update: Mutex<Option<T>>,
}

impl<T> Progress<T> {
    pub(super) fn expect_runs(&self, runs: usize) {
        self.to_play.store(runs, Ordering::Relaxed);
    }

    /// Hands the window a result, which a later one replaces.
    pub(super) fn publish(&self, update: T) {
        *self.update.lock().unwrap_or_else(PoisonError::into_inner) = Some(update);
    }
}

type Running<T> = (Job<Result<(), String>>, Arc<Progress<T>>);

/// Work that can be started and cancelled. What it has posted outlasts either.
pub(super) struct PlaytestJob<T> {
    running: Option<Running<T>>,
    pub(super) latest: Option<T>,
    failure: Option<String>,
}

impl<T> Default for PlaytestJob<T> {
    fn default() -> Self {
        Self {
            running: None,
            latest: None,
            failure: None,
        }
    }
}

impl<T: Send + 'static> PlaytestJob<T> {
    pub(super) fn start(
        &mut self,
        ctx: &Context,
        work: impl FnOnce(&Progress<T>, Watch<'_>) -> Result<(), String> + Send + 'static,
    ) {
        let progress = Arc::new(Progress {
            played: 0.into(),
            to_play: 0.into(),
            update: Mutex::new(None),
        });
        let shared = progress.clone();
        let job = Job::start_stoppable(ctx, move |should_stop| {
            // One core is left to the window, unless it has only one other.
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let on_run = || _ = shared.played.fetch_add(1, Ordering::Relaxed);
            work(
                &shared,
                Watch {
                    jobs: cores - usize::from(cores > 2),
                    on_run: &on_run,
                    should_stop,
                },
            )
        });
        (self.running, self.failure) = (Some((job, progress)), None);
    }

    pub(super) fn cancel(&mut self) {
        self.running = None;
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Takes in the news, and shows a button to start or to cancel. Returns whether the one to start was clicked.
    pub(super) fn button(&mut self, ui: &mut Ui, words: &str) -> bool {
        let Some((job, progress)) = self.running.take() else {
            return labelled_button(ui, Icon::Play, words).clicked();
        };
        let mut job = Some(job);
        self.failure = Job::finish(&mut job).and_then(Result::err);
        self.latest = progress
            .update
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .or(self.latest.take());
        let is_cancelled = labelled_button(ui, Icon::Square, "Cancel").clicked();
        self.running = job.filter(|_| !is_cancelled).map(|job| (job, progress));
        ui.request_repaint_after(if self.is_running() {
            REDRAW_PAUSE
        } else {
            Duration::ZERO
        });
        false
    }

    /// Shows how far the work has come, or why it has failed.
    pub(super) fn status(&self, ui: &mut Ui) {
        if let Some((_, progress)) = &self.running {
            let [played, to_play] =
                [&progress.played, &progress.to_play].map(|count| count.load(Ordering::Relaxed));
            let bar = ProgressBar::new(played as f32 / to_play.max(1) as f32).show_percentage();
            ui.add(bar.corner_radius(4)).accessible_name("Progress");
        }
        self.failure.iter().for_each(|failure| {
            drop(ui.colored_label(
                colors(ui).error,
                format!("The playtest has stopped: {failure}"),
            ))
        });
    }
}
