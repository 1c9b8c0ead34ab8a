//! Work on another thread, so that the window never waits for it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

/// Work that is under way. Dropping it abandons its result, and asks it to stop.
pub(crate) struct Job<T> {
    result: Receiver<T>,
    /// The work can tell whether this is still here.
    _is_wanted: Arc<()>,
}

impl<T: Send + 'static> Job<T> {
    /// The window is redrawn when the work is done.
    pub(crate) fn start(
        context: &egui::Context,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Self {
        Self::start_stoppable(context, |_| work())
    }

    /// Like [`Self::start`], for work that asks now and then whether it should stop.
    pub(crate) fn start_stoppable(
        context: &egui::Context,
        work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T + Send + 'static,
    ) -> Self {
        let ((sender, result), is_wanted) = (mpsc::channel(), Arc::new(()));
        let (context, owner) = (context.clone(), Arc::downgrade(&is_wanted));
        std::thread::spawn(move || {
            sender
                .send(work(&|| owner.strong_count() == 0))
                .map(|()| context.request_repaint())
                .is_ok()
        });
        Self {
            result,
            _is_wanted: is_wanted,
        }
    }

    /// The result of the job in `slot`, if it is done. The slot is then empty.
    pub(crate) fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv();
        // Work that has panicked is over too.
        slot.take_if(|_| !matches!(result, Err(mpsc::TryRecvError::Empty)));
        result.ok()
    }
}
