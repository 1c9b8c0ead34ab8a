//! Work on another thread, so that the window never waits for it. Only this module starts a thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::{self, JoinHandle};

/// Work on another thread. Dropping it abandons its result, and asks it to stop.
pub struct Job<T> {
    result: Receiver<T>,
    thread: JoinHandle<()>,
    /// The work can tell whether this is still here.
    _is_wanted: Arc<()>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`. The window is redrawn when it is done.
    pub fn start(ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::start_stoppable(ctx, |_| work())
    }

    /// Like [`Self::start`], for work that asks now and then whether it should stop.
    pub fn start_stoppable(
        ctx: &egui::Context,
        work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T + Send + 'static,
    ) -> Self {
        let (sender, result) = mpsc::channel();
        let is_wanted = Arc::new(());
        let ctx = ctx.clone();
        let owner = Arc::downgrade(&is_wanted);
        let thread = thread::spawn(move || {
            if sender.send(work(&|| owner.strong_count() == 0)).is_ok() {
                ctx.request_repaint();
            }
        });
        Self {
            result,
            thread,
            _is_wanted: is_wanted,
        }
    }

    /// The result of the job in `slot`, if it is done. The slot is then empty.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv();
        // Work that has panicked is over too.
        if !matches!(result, Err(TryRecvError::Empty)) {
            *slot = None;
        }
        result.ok()
    }

    /// Whether [`Self::wait`] would return at once.
    pub(crate) fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Blocks until the work is done. The error is its panic.
    pub(crate) fn wait(self) -> thread::Result<T> {
        self.thread.join()?;
        Ok(self
            .result
            .recv()
            .expect("work that did not panic has sent its result"))
    }
}
