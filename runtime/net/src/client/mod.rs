//! The lobby's client: connects, requests a room, and waits for the match to start.

mod lobby_view;

use std::time::Duration;

use iroh::Endpoint;
pub(crate) use lobby_view::LobbyView;
use playbench_sim::Game;
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};

use crate::client_state::{ClientContext, RequestReceiver};
use crate::link::{Limits, Link};
use crate::lobby::rooms::CLIENT_TIMEOUT;
use crate::message::{MatchStart, Message, PROTOCOL};
use crate::transport::{ALPN, LobbyEndpoint};
use crate::{LobbyError, MatchContent, MatchRequest, Netcode, OnlineError, OnlineStatus, peer};

const STATUS_TIMEOUT: Duration = Duration::from_secs(5);
/// Where UDP is blocked, finding that out takes three seconds of this.
const ENTRY_TIMEOUT: Duration = Duration::from_secs(15);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// A quick match gives up when so many opponents cannot be reached, since the cause may lie on this side.
const MAX_OPPONENTS: usize = 3;

pub(crate) async fn run<N: Netcode>(
    context: &ClientContext<N::Game>,
    requests: RequestReceiver<N::Game>,
) {
    let mut endpoint = None;
    let connected = tokio::select! {
        connected = find_opponent(context, requests, &mut endpoint) => Some(connected),
        () = context.wait_for_leave() => None,
    };
    match connected {
        Some(Ok((link, start, content))) => {
            peer::play::<N>(context, link, start, &content.content).await;
        }
        Some(Err(error)) => context.set_status(OnlineStatus::Failed(error)),
        None => {}
    }
    if let Some(endpoint) = endpoint {
        let _ = timeout(CLOSE_TIMEOUT, endpoint.close()).await;
    }
}

/// The endpoint is left in `own_endpoint`, to be closed however this ends.
async fn find_opponent<G: Game>(
    context: &ClientContext<G>,
    mut requests: RequestReceiver<G>,
    own_endpoint: &mut Option<Endpoint>,
) -> Result<(Link, MatchStart, MatchContent<G>), OnlineError> {
    let address = context.config.address.trim();
    let unreachable = |error| OnlineError::Unreachable(address.to_owned(), error);
    let lobby_endpoint = timeout(STATUS_TIMEOUT, LobbyEndpoint::discover(address))
        .await
        .map_err(|_| unreachable(LobbyError::NoAnswer))?
        .map_err(unreachable)?;
    if lobby_endpoint.protocol != PROTOCOL {
        return Err(peer::other_protocol(true, lobby_endpoint.protocol));
    }
    if lobby_endpoint.occupancy.is_full() {
        return Err(unreachable(LobbyError::Full(
            lobby_endpoint.occupancy.max_players,
        )));
    }
    let mut requeue = None;
    let mut tries_left = MAX_OPPONENTS;
    loop {
        let entered = timeout(ENTRY_TIMEOUT, enter(&lobby_endpoint, own_endpoint))
            .await
            .map_err(|_| unreachable(LobbyError::EntryTimeout))?;
        let (endpoint, mut lobby) = entered.map_err(unreachable)?;
        let (start, request, content) =
            wait_for_start(context, &mut requests, requeue.take(), &mut lobby)
                .await
                .ok_or(OnlineError::LobbyLost)?;
        let keep_alive = tokio::spawn(keep_room_alive(lobby));
        tries_left -= 1;
        match peer::connect(&endpoint, &lobby_endpoint, &start, &content.handshake).await {
            // The opponent has gone during the countdown. The lobby never takes a start back, so the player reconnects to it.
            Err(OnlineError::NoOpponent(_))
                if request == Some(MatchRequest::Quick) && tries_left > 0 =>
            {
                keep_alive.abort();
                context.add_pending_request();
                requeue = Some(content);
            }
            connected => return Ok((connected?, start, content)),
        }
    }
}

/// Connects to the lobby, from the endpoint in `own_endpoint` or else from a new one.
pub(crate) async fn enter(
    lobby_endpoint: &LobbyEndpoint,
    own_endpoint: &mut Option<Endpoint>,
) -> Result<(Endpoint, Link), LobbyError> {
    let endpoint = match own_endpoint {
        Some(endpoint) => endpoint.clone(),
        None => own_endpoint
            .insert(lobby_endpoint.endpoint().await?)
            .clone(),
    };
    let connection = endpoint
        .connect(lobby_endpoint.address_of(lobby_endpoint.id)?, ALPN)
        .await
        .map_err(LobbyError::other)?;
    let link = Link::open(connection, Limits::FROM_LOBBY)
        .await
        .map_err(|_| LobbyError::Closed)?;
    Ok((endpoint, link))
}

/// Returns the start, with the player's last request and its content. With `requeue` it requests a quick match on that content at once.
async fn wait_for_start<G: Game>(
    context: &ClientContext<G>,
    requests: &mut RequestReceiver<G>,
    requeue: Option<MatchContent<G>>,
    lobby: &mut Link,
) -> Option<(MatchStart, Option<MatchRequest>, MatchContent<G>)> {
    lobby.send(&Message::Enter {
        game: G::definition().name.parse().ok()?,
        nickname: context.config.nickname.clone(),
    });
    let mut last_request = requeue.as_ref().map(|_| MatchRequest::Quick);
    let mut content = requeue;
    let mut pending_requests = usize::from(last_request.is_some());
    if last_request.is_some() {
        lobby.send(&Message::MatchRequest(last_request.clone()));
    }
    let mut view = LobbyView::default();
    let mut heartbeats = interval(HEARTBEAT_INTERVAL);
    let mut last_heard = Instant::now();
    heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            message = lobby.next() => {
                let is_reply = matches!(message, Ok(Message::Reply(_)));
                let start = view.receive(message.ok()?).ok()?;
                last_heard = Instant::now();
                context.set_status(view.status.clone());
                if is_reply {
                    context.finish_requests(1);
                    pending_requests = pending_requests.saturating_sub(1);
                }
                if let Some(start) = start {
                    // The lobby does not reply to a request that arrives after the match has started.
                    context.finish_requests(pending_requests);
                    return Some((start, last_request, content?));
                }
                // The match starts only once both have been heard from in the full room.
                if matches!(view.status, OnlineStatus::Waiting { opponent: Some(_), .. }) {
                    lobby.send(&Message::Heartbeat);
                }
            }
            Some(received) = requests.recv() => {
                let (request, new_content) = received.unzip();
                content = new_content.or(content);
                last_request = request.clone();
                pending_requests += 1;
                lobby.send(&Message::MatchRequest(request));
            }
            _ = heartbeats.tick() => {
                if last_heard.elapsed() >= CLIENT_TIMEOUT {
                    return None;
                }
                lobby.send(&Message::Heartbeat);
            }
        }
    }
}

/// Keeps the room full during the match. If the lobby goes, the match need not.
async fn keep_room_alive(mut lobby: Link) {
    let mut heartbeats = interval(HEARTBEAT_INTERVAL);
    heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            message = lobby.next() => if message.is_err() { return },
            _ = heartbeats.tick() => lobby.send(&Message::Heartbeat),
        }
    }
}
