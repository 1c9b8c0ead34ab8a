//! Carries messages between the players' connections and the rooms.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use iroh::endpoint::Incoming;
use iroh::{Endpoint, SecretKey};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::relay::Relay;
use super::rooms::{CLIENT_TIMEOUT, Rooms};
use crate::link::{Limits, Link};
use crate::message::{Message, PlayerId};
use crate::{LobbyError, transport};

const TICK: Duration = Duration::from_millis(50);
const START_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_QUEUED: usize = 32;

/// What a connection tells the rooms.
enum ConnectionEvent {
    Connected(mpsc::Sender<Message>),
    Received(Message),
    Disconnected,
}

/// The connection's number tells it from an earlier one of the same player.
type PlayerEvent = (PlayerId, usize, ConnectionEvent);

/// Returns where it listens, once players can come, and the work of serving them.
pub(super) async fn open(
    addresses: &[SocketAddr],
    max_players: usize,
) -> Result<(SocketAddr, impl Future<Output = ()> + use<>), LobbyError> {
    let key = SecretKey::generate();
    let mut relay = Err(LobbyError::NoListenAddress);
    for address in addresses {
        if relay.is_err() {
            relay = Relay::open(*address, key.public(), max_players).await;
        }
    }
    let relay = relay?;
    let mut tasks = JoinSet::new();
    let address = relay.address()?;
    tasks.spawn(relay.serve());
    // It is reached through its own relay alone, so it needs no further port.
    let builder = transport::builder(transport::or_loopback(address), None)?
        .secret_key(key)
        .clear_ip_transports();
    let endpoint = builder.bind().await.map_err(LobbyError::other)?;
    timeout(START_TIMEOUT, endpoint.online())
        .await
        .map_err(|_| LobbyError::RelayTimeout(address))?;
    let (event_sender, events) = mpsc::channel(max_players);
    tasks.spawn(run_rooms(
        Rooms::new(xxhash_rust::xxh3::xxh3_64(
            &SecretKey::generate().to_bytes(),
        )),
        events,
    ));
    tasks.spawn(accept(endpoint, event_sender, max_players));
    Ok((address, async move {
        tasks.join_next().await;
    }))
}

async fn accept(endpoint: Endpoint, event_sender: mpsc::Sender<PlayerEvent>, max_players: usize) {
    let permits = Arc::new(Semaphore::new(max_players));
    for number in 0.. {
        let Some(incoming) = endpoint.accept().await else {
            return;
        };
        let Ok(permit) = permits.clone().try_acquire_owned() else {
            incoming.refuse();
            continue;
        };
        let event_sender = event_sender.clone();
        tokio::spawn(async move {
            serve_player(incoming, number, &event_sender).await;
            drop(permit);
        });
    }
}

/// Serves one player, until either side disconnects.
async fn serve_player(
    incoming: Incoming,
    number: usize,
    event_sender: &mpsc::Sender<PlayerEvent>,
) -> Option<()> {
    let open_link = async {
        let connection = incoming.await.ok()?;
        Some((
            *connection.remote_id().as_bytes(),
            Link::open(connection, Limits::FROM_CLIENT).await.ok()?,
        ))
    };
    let (id, mut link) = timeout(CLIENT_TIMEOUT, open_link).await.ok()??;
    let (answer, mut answers) = mpsc::channel(MAX_QUEUED);
    event_sender
        .send((id, number, ConnectionEvent::Connected(answer)))
        .await
        .ok()?;
    loop {
        tokio::select! {
            received = link.next() => match received {
                Ok(message) => event_sender.send((id, number, ConnectionEvent::Received(message))).await.ok()?,
                Err(_) => break,
            },
            answer = answers.recv() => match answer {
                Some(message) => link.send(&message),
                None => break,
            },
        }
    }
    event_sender
        .send((id, number, ConnectionEvent::Disconnected))
        .await
        .ok()
}

async fn run_rooms(mut rooms: Rooms, mut events: mpsc::Receiver<PlayerEvent>) {
    let mut ticks = interval(TICK);
    let opened = Instant::now();
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut connections = HashMap::<PlayerId, (usize, mpsc::Sender<Message>)>::new();
    loop {
        tokio::select! {
            _ = ticks.tick() => {
                rooms.tick(opened.elapsed());
                connections.retain(|id, _| rooms.has(id));
            }
            Some((id, number, event)) = events.recv() => match event {
                ConnectionEvent::Connected(sender) => {
                    rooms.add_player(id, opened.elapsed());
                    connections.insert(id, (number, sender));
                }
                _ if connections.get(&id).is_none_or(|(current, _)| *current != number) => {}
                ConnectionEvent::Received(message) => rooms.receive(id, message, opened.elapsed()),
                ConnectionEvent::Disconnected => rooms.remove_player(&id),
            },
        }
        for (id, message) in rooms.take_outbox() {
            if let Some((_, sender)) = connections.get(&id)
                && sender.try_send(message).is_err()
            {
                rooms.remove_player(&id);
            }
        }
    }
}
