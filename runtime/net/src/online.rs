//! The client as a window or a script holds it. Only [`Online::close`] blocks.

use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use playbench_sim::Game;
use tokio::sync::{mpsc, watch};

use crate::client_state::{ClientContext, SharedState, locked};
use crate::{
    ClientConfig, LobbyError, MatchContent, MatchRequest, Netcode, OnlineError, OnlineStatus,
    client,
};

/// A player's connection to a lobby, and the one match that it leads to.
///
/// It runs on threads of its own, and leaves when it is dropped.
pub struct Online<G: Game> {
    shared: Arc<Mutex<SharedState<G>>>,
    requests: mpsc::UnboundedSender<Option<(MatchRequest, MatchContent<G>)>>,
    is_leaving: watch::Sender<bool>,
    thread: JoinHandle<()>,
}

impl<G: Game<Input: Send, Event: Send> + Send> Online<G> {
    /// Connects to the lobby, for a match that `N` plays.
    pub fn connect<N: Netcode<Game = G>>(config: ClientConfig) -> Self {
        let shared = Arc::new(Mutex::new(SharedState {
            status: OnlineStatus::Connecting,
            inputs: Vec::new(),
            pending_requests: 0,
            state: None,
            events: Vec::new(),
        }));
        let (requests, request_receiver) = mpsc::unbounded_channel();
        let (is_leaving, has_left) = watch::channel(false);
        let context = ClientContext {
            config,
            shared: shared.clone(),
            is_leaving: has_left,
        };
        // The match is played on this thread, and the network is served by the runtime's own.
        let thread = std::thread::spawn(move || {
            match tokio::runtime::Builder::new_multi_thread()
                .worker_threads(1)
                .enable_all()
                .build()
            {
                Ok(runtime) => {
                    runtime.block_on(client::run::<N>(&context, request_receiver));
                    runtime.shutdown_background();
                }
                Err(error) => context.set_status(OnlineStatus::Failed(OnlineError::Unreachable(
                    context.config.address.clone(),
                    LobbyError::other(error),
                ))),
            }
        });
        Self {
            shared,
            requests,
            is_leaving,
            thread,
        }
    }
}

impl<G: Game> Online<G> {
    /// How far the player has come.
    pub fn status(&self) -> OnlineStatus {
        locked(&self.shared).status.clone()
    }

    /// Asks for a room, as soon as the lobby is reached.
    pub fn request(&self, request: MatchRequest, content: MatchContent<G>) {
        self.send_request(Some((request, content)));
    }

    /// Leaves the room, unless its match has started.
    pub fn withdraw(&self) {
        self.send_request(None);
    }

    fn send_request(&self, request: Option<(MatchRequest, MatchContent<G>)>) {
        locked(&self.shared).pending_requests += 1;
        // It fails only once the client's thread has ended.
        let _ = self.requests.send(request);
    }

    /// Whether a match is being played on the content of the last request, or may yet start on it.
    pub fn is_content_locked(&self) -> bool {
        let shared = locked(&self.shared);
        shared.pending_requests > 0
            || !matches!(
                shared.status,
                OnlineStatus::Connecting | OnlineStatus::Browsing { .. }
            )
    }

    /// Gives the match a person's input. It ignores all but those of their own seat.
    pub fn apply(&self, input: G::Input) {
        let mut shared = locked(&self.shared);
        if matches!(shared.status, OnlineStatus::Playing(_)) {
            shared.inputs.push(input);
        }
    }

    /// The match as it stands, if that is new, and what has happened since the last call.
    pub fn take_update(&self) -> Option<(G, Vec<G::Event>)> {
        let mut shared = locked(&self.shared);
        Some((shared.state.take()?, std::mem::take(&mut shared.events)))
    }

    /// Leaves the lobby, or gives up the match.
    pub fn leave(&self) {
        self.is_leaving.send_replace(true);
    }

    /// Leaves, and waits the moment that it takes to tell the others.
    pub fn close(self) {
        self.leave();
        let _ = self.thread.join();
    }
}
