//! A player's visit to a lobby and the match that comes of it, as a window or a script holds them. Nothing here waits.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use playbench_core::Project;
use playbench_sim::Game;
use tokio::sync::{mpsc, watch};

use crate::greeting::Greeting;
use crate::{MatchRequest, Name, Netcode, OnlineError, OnlineStatus, visit};

/// Nobody may be looking, and then older events are of no use.
const MAX_EVENTS: usize = 512;

pub struct ClientConfig {
    /// The lobby's, as the user gave it: a host, with or without a port.
    pub address: String,
    pub nickname: Name,
    /// Whether a bot plays for them.
    pub is_bot: bool,
    /// Called on another thread, whenever there is something new to show.
    pub on_news: Box<dyn Fn() + Send + Sync>,
}

/// The content that a match is to be played on.
pub struct MatchContent<G: Game> {
    pub(crate) content: G::Content,
    pub(crate) greeting: Greeting,
}

impl<G: Game> MatchContent<G> {
    /// `content` is that of `project`.
    pub fn new(project: &Project, content: &G::Content) -> Self {
        Self {
            content: content.clone(),
            greeting: Greeting::of::<G>(project),
        }
    }
}

/// What the visit's thread and its owner both see.
pub(crate) struct Board<G: Game> {
    pub(crate) status: OnlineStatus,
    pub(crate) inputs: Vec<G::Input>,
    /// How many wishes the lobby has yet to answer.
    unanswered: usize,
    state: Option<G>,
    events: Vec<G::Event>,
}

/// The thread's end of an [`Online`].
pub(crate) struct Desk<G: Game> {
    pub(crate) visitor: ClientConfig,
    board: Arc<Mutex<Board<G>>>,
    is_leaving: watch::Receiver<bool>,
}

/// With none, the player leaves their room.
pub(crate) type Wishes<G> = mpsc::UnboundedReceiver<Option<(MatchRequest, MatchContent<G>)>>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<G: Game> Desk<G> {
    pub(crate) fn board(&self) -> MutexGuard<'_, Board<G>> {
        locked(&self.board)
    }

    pub(crate) fn report(&self, status: OnlineStatus) {
        let old = std::mem::replace(&mut self.board().status, status.clone());
        (old != status).then(&self.visitor.on_news);
    }

    /// The visit has made a wish on the player's behalf.
    pub(crate) fn note_wish(&self) {
        self.board().unanswered += 1;
    }

    pub(crate) fn note_answers(&self, count: usize) {
        let mut board = self.board();
        board.unanswered = board.unanswered.saturating_sub(count);
        drop(board);
        (self.visitor.on_news)();
    }

    pub(crate) fn show(&self, state: G, events: Vec<G::Event>) {
        let mut board = self.board();
        board.state = Some(state);
        board.events.extend(events);
        let stale = board.events.len().saturating_sub(MAX_EVENTS);
        board.events.drain(..stale);
        drop(board);
        (self.visitor.on_news)();
    }

    /// Waits until the player leaves, or the [`Online`] is dropped.
    pub(crate) async fn leaving(&self) {
        let _ = self
            .is_leaving
            .clone()
            .wait_for(|is_leaving| *is_leaving)
            .await;
    }
}

/// It runs on threads of its own, and leaves when it is dropped. Each has at most one match.
pub struct Online<G: Game> {
    board: Arc<Mutex<Board<G>>>,
    wishes: mpsc::UnboundedSender<Option<(MatchRequest, MatchContent<G>)>>,
    is_leaving: watch::Sender<bool>,
    thread: JoinHandle<()>,
}

impl<G: Game<Input: Send, Event: Send> + Send> Online<G> {
    /// Connects to the lobby, for a match that `N` plays.
    pub fn connect<N: Netcode<Game = G>>(visitor: ClientConfig) -> Self {
        let board = Arc::new(Mutex::new(Board {
            status: OnlineStatus::Connecting,
            inputs: Vec::new(),
            unanswered: 0,
            state: None,
            events: Vec::new(),
        }));
        let ((wishes, wished), (is_leaving, has_left)) =
            (mpsc::unbounded_channel(), watch::channel(false));
        let desk = Desk {
            visitor,
            board: board.clone(),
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
                    runtime.block_on(visit::run::<N>(&desk, wished));
                    runtime.shutdown_background();
                }
                Err(error) => desk.report(OnlineStatus::Failed(OnlineError::Unreachable(
                    desk.visitor.address.clone(),
                    error.to_string(),
                ))),
            }
        });
        Self {
            board,
            wishes,
            is_leaving,
            thread,
        }
    }
}

impl<G: Game> Online<G> {
    pub fn status(&self) -> OnlineStatus {
        locked(&self.board).status.clone()
    }

    /// Asks for a room, as soon as the lobby is reached.
    pub fn request(&self, request: MatchRequest, stake: MatchContent<G>) {
        self.ask(Some((request, stake)));
    }

    /// Leaves the room, unless its match has started.
    pub fn withdraw(&self) {
        self.ask(None);
    }

    fn ask(&self, request: Option<(MatchRequest, MatchContent<G>)>) {
        locked(&self.board).unanswered += 1;
        // It fails only once the visit is over.
        let _ = self.wishes.send(request);
    }

    /// Whether a match is being played on the last stake, or may yet start on it.
    pub fn is_content_locked(&self) -> bool {
        let board = locked(&self.board);
        board.unanswered > 0
            || !matches!(
                board.status,
                OnlineStatus::Connecting | OnlineStatus::Browsing { .. }
            )
    }

    /// Gives the match a person's input. It ignores all but those of their own seat.
    pub fn apply(&self, input: G::Input) {
        let mut board = locked(&self.board);
        if matches!(board.status, OnlineStatus::Playing(_)) {
            board.inputs.push(input);
        }
    }

    /// The match as it stands, if that is new, and what has happened since the last call.
    pub fn take_news(&self) -> Option<(G, Vec<G::Event>)> {
        let mut board = locked(&self.board);
        Some((board.state.take()?, std::mem::take(&mut board.events)))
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
