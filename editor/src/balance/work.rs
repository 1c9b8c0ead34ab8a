//! A playtest on other threads, with its progress and its latest result.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use egui::{Context, ProgressBar, Ui};
use playbench_authoring::EditError;
use playbench_core::counted;
use playbench_lab::LabError;
use playbench_lab::tune::TuneError;
use playbench_sim::playtest::{PlaytestError, RunOptions, UnknownSubject};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;
use thiserror::Error;

use crate::job::Job;

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// Why a playtest has no figures. Its advice is for this tab, and not for the command line.
#[derive(Debug, Error)]
pub(super) enum BalanceError {
    #[error(transparent)]
    UnknownSubject(#[from] UnknownSubject),
    /// The swept number cannot be set to a value.
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("{0}")]
    Lab(LabError),
    #[error(transparent)]
    Tune(#[from] TuneError),
    #[error(
    "the bot has neither won nor lost in {subject} after {}. If the game is meant to last so long, raise Minutes.",
    counted(*.minutes as usize, "minute")
)]
    Stalemate { subject: String, minutes: u32 },
    #[error("{0}")]
    Playtest(PlaytestError),
    /// The error is in the content that is compared with.
    #[error("in {name}, {error}")]
    InBaseline {
        name: &'static str,
        error: Box<Self>,
    },
}

impl BalanceError {
    pub(super) fn in_baseline(name: &'static str, error: impl Into<Self>) -> Self {
        Self::InBaseline {
            name,
            error: Box::new(error.into()),
        }
    }
}

impl From<LabError> for BalanceError {
    fn from(error: LabError) -> Self {
        match error {
            LabError::Playtest(error) => error.into(),
            other => Self::Lab(other),
        }
    }
}

impl From<PlaytestError> for BalanceError {
    fn from(error: PlaytestError) -> Self {
        match error {
            PlaytestError::Stalemate {
                subject, minutes, ..
            } => Self::Stalemate {
                subject: subject.to_string(),
                minutes,
            },
            other => Self::Playtest(other),
        }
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

type Running<T> = (Job<Result<(), BalanceError>>, Arc<Progress<T>>);

/// Work that can be started and cancelled. Its latest result outlasts either.
pub(super) struct PlaytestJob<T> {
    running: Option<Running<T>>,
    pub(super) latest: Option<T>,
    error: Option<BalanceError>,
}

impl<T> Default for PlaytestJob<T> {
    fn default() -> Self {
        Self {
            running: None,
            latest: None,
            error: None,
        }
    }
}

impl<T: Send + 'static> PlaytestJob<T> {
    pub(super) fn start(
        &mut self,
        ctx: &Context,
        work: impl FnOnce(&Progress<T>, RunOptions<'_>) -> Result<(), BalanceError> + Send + 'static,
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
                RunOptions {
                    jobs: cores - usize::from(cores > 2),
                    on_run: &on_run,
                    should_stop,
                },
            )
        });
        self.running = Some((job, progress));
        self.error = None;
    }

    pub(super) fn cancel(&mut self) {
        self.running = None;
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Polls the job, and shows a button to start or to cancel. Returns whether the one to start was clicked.
    pub(super) fn button(&mut self, ui: &mut Ui, words: &str) -> bool {
        let Some((job, progress)) = self.running.take() else {
            return labelled_button(ui, Icon::Play, words).clicked();
        };
        let mut job = Some(job);
        self.error = Job::finish(&mut job).and_then(Result::err);
        if let Some(update) = progress
            .update
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
        {
            self.latest = Some(update);
        }
        let is_cancelled = labelled_button(ui, Icon::Square, "Cancel").clicked();
        self.running = job.filter(|_| !is_cancelled).map(|job| (job, progress));
        ui.request_repaint_after(if self.is_running() {
            REDRAW_INTERVAL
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
            if to_play == 0 {
                ui.weak(format!("{} so far…", counted(played, "run")));
            } else {
                let bar = ProgressBar::new(played as f32 / to_play as f32).show_percentage();
                ui.add(bar.corner_radius(4)).accessible_name("Progress");
            }
        }
        if let Some(error) = &self.error {
            ui.colored_label(
                colors(ui).error,
                format!("The playtest has stopped: {error}"),
            );
        }
    }
}
