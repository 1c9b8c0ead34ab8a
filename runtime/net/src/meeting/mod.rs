//! Connects to the opponent that the lobby has named.

mod play;

use std::time::{Duration, Instant};

use iroh::{Endpoint, EndpointId};
pub(crate) use play::play;
use tokio::time::{sleep, timeout};

use crate::greeting::Greeting;
use crate::link::{Break, Limits, Link};
use crate::message::{Message, PROTOCOL, Start};
use crate::online_match::SILENCE;
use crate::transport::{ALPN, LobbyEndpoint};
use crate::{OnlineError, Path};

/// Both are connected to the relay already, so this is as long as silence may last, and the wait for a direct path.
const CONNECTING_TIME: Duration = SILENCE.saturating_add(PUNCHING_TIME);
/// How long a match waits for a direct path. Without one it starts relayed, and may still get one later.
const PUNCHING_TIME: Duration = Duration::from_secs(1);

pub(crate) fn other_protocol(is_of_lobby: bool, theirs: u16) -> OnlineError {
    let [theirs, ours] = [theirs, PROTOCOL].map(|protocol| format!("protocol {protocol}"));
    OnlineError::OtherVersion {
        is_of_lobby,
        theirs,
        ours,
    }
}

/// The second seat calls the first, which answers nobody else.
async fn link_up(endpoint: &Endpoint, door: &LobbyEndpoint, start: &Start) -> Result<Link, Break> {
    let peer = EndpointId::from_bytes(&start.peer).map_err(|_| Break::ProtocolViolation)?;
    if !start.has_first_seat {
        let connection = endpoint
            .connect(door.way_to(peer).map_err(|_| Break::Closed)?, ALPN)
            .await;
        return Link::open(connection.map_err(|_| Break::Closed)?, Limits::OF_PEER).await;
    }
    loop {
        match endpoint.accept().await.ok_or(Break::Closed)?.await {
            Ok(connection) if connection.remote_id() == peer => {
                return Link::open(connection, Limits::OF_PEER).await;
            }
            _ => {}
        }
    }
}

/// A link to an opponent who has the same program and the same content.
pub(crate) async fn connect(
    endpoint: &Endpoint,
    door: &LobbyEndpoint,
    start: &Start,
    ours: &Greeting,
) -> Result<Link, OnlineError> {
    let greet = async {
        let mut link = link_up(endpoint, door, start).await?;
        let began = Instant::now();
        while link.path() == Path::Relayed && began.elapsed() < PUNCHING_TIME {
            sleep(Duration::from_millis(10)).await;
        }
        link.send(&Message::Greeting(ours.clone()));
        loop {
            match link.next().await? {
                Message::Greeting(theirs) => return Ok((link, theirs)),
                // The opponent has started, and a datagram has overtaken their greeting.
                early if !early.is_reliable() => {}
                _ => return Err(Break::ProtocolViolation),
            }
        }
    };
    match timeout(CONNECTING_TIME, greet).await {
        Ok(Ok((link, theirs))) => match ours.compare(&theirs) {
            Ok(()) => Ok(link),
            Err(trouble) => {
                link.part().await;
                Err(trouble)
            }
        },
        Ok(Err(Break::Protocol(theirs))) => Err(other_protocol(false, theirs)),
        Ok(Err(_)) | Err(_) => Err(OnlineError::NoOpponent(start.opponent.clone())),
    }
}
