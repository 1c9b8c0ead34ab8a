//! What a client is configured with, and the state that its thread shares with its owner.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playbench_core::Project;
use playbench_sim::Game;
use tokio::sync::{mpsc, watch};

use crate::handshake::Handshake;
use crate::{MatchRequest, Name, OnlineStatus};

/// Nobody may be looking, and then older events are of no use.
const MAX_EVENTS: usize = 512;

/// Which lobby a [`crate::Online`] connects to, and as whom.
pub struct ClientConfig {
    /// The lobby's, as the user gave it: a host, with or without a port.
    pub address: String,
    /// What other players see them as.
    pub nickname: Name,
    /// Whether a bot plays for them.
    pub is_bot: bool,
    /// Called on another thread, whenever there is something new to show.
    pub on_update: Box<dyn Fn() + Send + Sync>,
}

/// The content that a match is to be played on.
pub struct MatchContent<G: Game> {
    pub(crate) content: G::Content,
    pub(crate) handshake: Handshake,
}

impl<G: Game> MatchContent<G> {
    /// `content` is that of `project`.
    pub fn new(project: &Project, content: &G::Content) -> Self {
        Self {
            content: content.clone(),
            handshake: Handshake::of::<G>(project),
        }
    }
}

/// What the client's thread and its [`crate::Online`] both see.
pub(crate) struct SharedState<G: Game> {
    pub(crate) status: OnlineStatus,
    pub(crate) inputs: Vec<G::Input>,
    /// How many requests the lobby has yet to answer.
    pub(crate) pending_requests: usize,
    pub(crate) state: Option<G>,
    pub(crate) events: Vec<G::Event>,
}

/// The thread's end of an [`crate::Online`].
pub(crate) struct ClientContext<G: Game> {
    pub(crate) config: ClientConfig,
    pub(crate) shared: Arc<Mutex<SharedState<G>>>,
    pub(crate) is_leaving: watch::Receiver<bool>,
}

/// With none, the player leaves their room.
pub(crate) type RequestReceiver<G> =
    mpsc::UnboundedReceiver<Option<(MatchRequest, MatchContent<G>)>>;

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<G: Game> ClientContext<G> {
    pub(crate) fn shared(&self) -> MutexGuard<'_, SharedState<G>> {
        locked(&self.shared)
    }

    pub(crate) fn set_status(&self, status: OnlineStatus) {
        let old = std::mem::replace(&mut self.shared().status, status.clone());
        if old != status {
            (self.config.on_update)();
        }
    }

    /// The client has made a request on the player's behalf.
    pub(crate) fn add_pending_request(&self) {
        self.shared().pending_requests += 1;
    }

    pub(crate) fn finish_requests(&self, count: usize) {
        let mut shared = self.shared();
        shared.pending_requests = shared.pending_requests.saturating_sub(count);
        drop(shared);
        (self.config.on_update)();
    }

    pub(crate) fn publish(&self, state: G, events: Vec<G::Event>) {
        let mut shared = self.shared();
        shared.state = Some(state);
        shared.events.extend(events);
        let stale = shared.events.len().saturating_sub(MAX_EVENTS);
        shared.events.drain(..stale);
        drop(shared);
        (self.config.on_update)();
    }

    /// Waits until the player leaves, or the [`crate::Online`] is dropped.
    pub(crate) async fn wait_for_leave(&self) {
        let _ = self
            .is_leaving
            .clone()
            .wait_for(|is_leaving| *is_leaving)
            .await;
    }
}
