//! Work on another thread, so that the window never waits for it.

use std::sync::mpsc::{self, Receiver};

/// Work that is under way. Dropping it abandons its result.
pub(crate) struct Job<T>(Receiver<T>);

impl<T: Send + 'static> Job<T> {
    /// The window is redrawn when the work is done.
    pub(crate) fn start(
        context: &egui::Context,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        let context = context.clone();
        std::thread::spawn(move || {
            sender
                .send(work())
                .map(|()| context.request_repaint())
                .is_ok()
        });
        Self(receiver)
    }

    /// The result of the job in `slot`, if it is done. The slot is then empty.
    pub(crate) fn finish(slot: &mut Option<Self>) -> Option<T> {
        slot.as_ref()?.0.try_recv().ok().inspect(|_| *slot = None)
    }
}
