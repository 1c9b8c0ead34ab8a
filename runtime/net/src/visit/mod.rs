//! A player's way through the lobby, up to the start of their match.

mod standing;

use std::time::Duration;

use iroh::Endpoint;
use playbench_sim::Game;
pub(crate) use standing::Standing;
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};

use crate::link::{Limits, Link};
use crate::lobby::rooms::SILENCE;
use crate::message::{Message, PROTOCOL, Start};
use crate::online::{Desk, Wishes};
use crate::transport::{ALPN, LobbyEndpoint};
use crate::{MatchContent, MatchRequest, Netcode, OnlineError, OnlineStatus, meeting};

const KNOCK_TIME: Duration = Duration::from_secs(5);
/// Where UDP is blocked, finding that out takes three seconds of this.
const ENTRY_TIME: Duration = Duration::from_secs(15);
const CLOSING_TIME: Duration = Duration::from_secs(1);
const BEAT: Duration = Duration::from_secs(1);
/// A quick match gives up when so many opponents cannot be reached, since the fault may lie on this side.
const MAX_OPPONENTS: usize = 3;

pub(crate) async fn run<N: Netcode>(desk: &Desk<N::Game>, wishes: Wishes<N::Game>) {
    let mut endpoint = None;
    let met = tokio::select! {
        met = find_opponent(desk, wishes, &mut endpoint) => Some(met),
        () = desk.leaving() => None,
    };
    match met {
        Some(Ok((link, start, stake))) => {
            meeting::play::<N>(desk, link, start, &stake.content).await;
        }
        Some(Err(trouble)) => desk.report(OnlineStatus::Failed(trouble)),
        None => {}
    }
    if let Some(endpoint) = endpoint {
        let _ = timeout(CLOSING_TIME, endpoint.close()).await;
    }
}

/// The endpoint is left in `kept`, to be closed however this ends.
async fn find_opponent<G: Game>(
    desk: &Desk<G>,
    mut wishes: Wishes<G>,
    kept: &mut Option<Endpoint>,
) -> Result<(Link, Start, MatchContent<G>), OnlineError> {
    let address = desk.visitor.address.trim();
    let unreachable =
        |reason: &str| OnlineError::Unreachable(address.to_owned(), reason.to_owned());
    let door = timeout(KNOCK_TIME, LobbyEndpoint::knock(address))
        .await
        .map_err(|_| unreachable("nothing answers there"))?
        .map_err(|reason| unreachable(&reason))?;
    if door.protocol != PROTOCOL {
        return Err(meeting::other_protocol(true, door.protocol));
    }
    if door.attendance.is_full() {
        return Err(unreachable(&format!(
            "it is full, with {} players",
            door.attendance.most_players
        )));
    }
    let (mut ticket, mut tries_left) = (None, MAX_OPPONENTS);
    loop {
        let entered = timeout(ENTRY_TIME, enter(&door, kept))
            .await
            .map_err(|_| unreachable("it answers, but lets nobody in, and may be full"))?;
        let (endpoint, mut lobby) = entered.map_err(|reason| unreachable(&reason))?;
        let (start, request, stake) = wait_for_start(desk, &mut wishes, ticket.take(), &mut lobby)
            .await
            .ok_or(OnlineError::LobbyLost)?;
        let holding = tokio::spawn(hold_the_room(lobby));
        tries_left -= 1;
        match meeting::connect(&endpoint, &door, &start, &stake.greeting).await {
            // The opponent has gone during the countdown. The lobby holds to a start, so the player enters it anew.
            Err(OnlineError::NoOpponent(_))
                if request == Some(MatchRequest::Quick) && tries_left > 0 =>
            {
                holding.abort();
                desk.note_wish();
                ticket = Some(stake);
            }
            met => return Ok((met?, start, stake)),
        }
    }
}

/// Connects to the lobby, from the endpoint in `kept` or else from a new one.
pub(crate) async fn enter(
    door: &LobbyEndpoint,
    kept: &mut Option<Endpoint>,
) -> Result<(Endpoint, Link), String> {
    let endpoint = match kept {
        Some(endpoint) => endpoint.clone(),
        None => kept.insert(door.endpoint().await?).clone(),
    };
    let connection = endpoint
        .connect(door.way_to(door.id)?, ALPN)
        .await
        .map_err(|error| error.to_string())?;
    let link = Link::open(connection, Limits::OF_LOBBY)
        .await
        .map_err(|_| "it has closed the connection")?;
    Ok((endpoint, link))
}

/// Returns the start, with the player's last wish and their stake. With a `ticket` they wish for a quick match at once.
async fn wait_for_start<G: Game>(
    desk: &Desk<G>,
    wishes: &mut Wishes<G>,
    ticket: Option<MatchContent<G>>,
    lobby: &mut Link,
) -> Option<(Start, Option<MatchRequest>, MatchContent<G>)> {
    lobby.send(&Message::Enter {
        game: G::definition().name.parse().ok()?,
        nickname: desk.visitor.nickname.clone(),
    });
    let (mut last_wish, mut stake) = (ticket.as_ref().map(|_| MatchRequest::Quick), ticket);
    let mut unanswered = usize::from(last_wish.is_some());
    if last_wish.is_some() {
        lobby.send(&Message::MatchRequest(last_wish.clone()));
    }
    let (mut standing, mut beats, mut heard) =
        (Standing::default(), interval(BEAT), Instant::now());
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            message = lobby.next() => {
                let is_answer = matches!(message, Ok(Message::Answer(_)));
                let start = standing.receive(message.ok()?).ok()?;
                heard = Instant::now();
                desk.report(standing.status.clone());
                if is_answer {
                    desk.note_answers(1);
                    unanswered = unanswered.saturating_sub(1);
                }
                if let Some(start) = start {
                    // A wish that has crossed the start gets no answer.
                    desk.note_answers(unanswered);
                    return Some((start, last_wish, stake?));
                }
                // The match starts only once both have been heard from in the full room.
                if matches!(standing.status, OnlineStatus::Waiting { opponent: Some(_), .. }) {
                    lobby.send(&Message::Beat);
                }
            }
            Some(wished) = wishes.recv() => {
                let (request, new_stake) = wished.unzip();
                stake = new_stake.or(stake);
                (last_wish, unanswered) = (request.clone(), unanswered + 1);
                lobby.send(&Message::MatchRequest(request));
            }
            _ = beats.tick() => {
                (heard.elapsed() < SILENCE).then_some(())?;
                lobby.send(&Message::Beat);
            }
        }
    }
}

/// Keeps the room full during the match. If the lobby goes, the match need not.
async fn hold_the_room(mut lobby: Link) {
    let mut beats = interval(BEAT);
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            message = lobby.next() => if message.is_err() { return },
            _ = beats.tick() => lobby.send(&Message::Beat),
        }
    }
}
