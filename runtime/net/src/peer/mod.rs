//! Connects to the opponent that the lobby has named.

mod play;

use std::time::{Duration, Instant};

use iroh::{Endpoint, EndpointId};
pub(crate) use play::play;
use tokio::time::{sleep, timeout};

use crate::handshake::Handshake;
use crate::link::{Limits, Link, LinkError};
use crate::message::{MatchStart, Message, PROTOCOL};
use crate::online_match::PEER_TIMEOUT;
use crate::transport::{ALPN, LobbyEndpoint};
use crate::{NetworkPath, OnlineError};

/// Both are connected to the relay already, so this is as long as silence may last, and the wait for a direct path.
const CONNECT_TIMEOUT: Duration = PEER_TIMEOUT.saturating_add(HOLE_PUNCH_TIMEOUT);
/// How long a match waits for a direct path. Without one it starts relayed, and may still get one later.
const HOLE_PUNCH_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) fn other_protocol(is_of_lobby: bool, theirs: u16) -> OnlineError {
    let [theirs, ours] = [theirs, PROTOCOL].map(|protocol| format!("protocol {protocol}"));
    OnlineError::OtherVersion {
        is_of_lobby,
        theirs,
        ours,
    }
}

/// The second seat connects to the first, which accepts nobody else.
async fn open_link(
    endpoint: &Endpoint,
    lobby_endpoint: &LobbyEndpoint,
    start: &MatchStart,
) -> Result<Link, LinkError> {
    let peer = EndpointId::from_bytes(&start.peer).map_err(|_| LinkError::ProtocolViolation)?;
    if !start.has_first_seat {
        let connection = endpoint
            .connect(
                lobby_endpoint
                    .address_of(peer)
                    .map_err(|_| LinkError::Closed)?,
                ALPN,
            )
            .await;
        return Link::open(
            connection.map_err(|_| LinkError::Closed)?,
            Limits::FROM_PEER,
        )
        .await;
    }
    loop {
        match endpoint.accept().await.ok_or(LinkError::Closed)?.await {
            Ok(connection) if connection.remote_id() == peer => {
                return Link::open(connection, Limits::FROM_PEER).await;
            }
            _ => {}
        }
    }
}

/// A link to an opponent who has the same program and the same content.
pub(crate) async fn connect(
    endpoint: &Endpoint,
    lobby_endpoint: &LobbyEndpoint,
    start: &MatchStart,
    ours: &Handshake,
) -> Result<Link, OnlineError> {
    let shake_hands = async {
        let mut link = open_link(endpoint, lobby_endpoint, start).await?;
        let began = Instant::now();
        while link.path() == NetworkPath::Relayed && began.elapsed() < HOLE_PUNCH_TIMEOUT {
            sleep(Duration::from_millis(10)).await;
        }
        link.send(&Message::Handshake(ours.clone()));
        loop {
            match link.next().await? {
                Message::Handshake(theirs) => return Ok((link, theirs)),
                // The opponent has started, and a datagram has overtaken their handshake.
                early if !early.is_reliable() => {}
                _ => return Err(LinkError::ProtocolViolation),
            }
        }
    };
    match timeout(CONNECT_TIMEOUT, shake_hands).await {
        Ok(Ok((link, theirs))) => match ours.compare(&theirs) {
            Ok(()) => Ok(link),
            Err(error) => {
                link.close().await;
                Err(error)
            }
        },
        Ok(Err(LinkError::Protocol(theirs))) => Err(other_protocol(false, theirs)),
        Ok(Err(_)) | Err(_) => Err(OnlineError::NoOpponent(start.opponent.clone())),
    }
}
