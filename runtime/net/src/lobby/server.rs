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
use super::rooms::{Rooms, SILENCE};
use crate::link::{Limits, Link};
use crate::message::{Message, PlayerId};
use crate::transport;

const TICK: Duration = Duration::from_millis(50);
const START_TIME: Duration = Duration::from_secs(15);
const QUEUE: usize = 32;

/// What a connection tells the rooms. Its number tells it from an earlier one of the same player.
enum News {
    Came(mpsc::Sender<Message>),
    Said(Message),
    Went,
}

type ConnectionEvent = (PlayerId, usize, News);

/// Returns where it listens, once players can come, and the work of serving them.
pub(super) async fn open(
    addresses: &[SocketAddr],
    most_players: usize,
) -> Result<(SocketAddr, impl Future<Output = ()> + use<>), String> {
    let (key, mut relay) = (
        SecretKey::generate(),
        Err("there is no address to listen on".to_owned()),
    );
    for address in addresses {
        if relay.is_err() {
            relay = Relay::open(*address, key.public(), most_players).await;
        }
    }
    let (relay, mut tasks) = (relay?, JoinSet::new());
    let address = relay.address()?;
    tasks.spawn(relay.serve());
    // It is reached through its own relay alone, so it needs no further port.
    let builder = transport::builder(transport::on_this_machine(address), None)?
        .secret_key(key)
        .clear_ip_transports();
    let endpoint = builder.bind().await.map_err(|error| error.to_string())?;
    timeout(START_TIME, endpoint.online())
        .await
        .map_err(|_| format!("the lobby cannot reach its own relay at {address}"))?;
    let (tell, tidings) = mpsc::channel(most_players);
    tasks.spawn(keep_rooms(
        Rooms::new(xxhash_rust::xxh3::xxh3_64(
            &SecretKey::generate().to_bytes(),
        )),
        tidings,
    ));
    tasks.spawn(accept(endpoint, tell, most_players));
    Ok((address, async move { drop(tasks.join_next().await) }))
}

async fn accept(endpoint: Endpoint, tell: mpsc::Sender<ConnectionEvent>, most_players: usize) {
    let places = Arc::new(Semaphore::new(most_players));
    for number in 0.. {
        let Some(incoming) = endpoint.accept().await else {
            return;
        };
        let (Ok(place), tell) = (places.clone().try_acquire_owned(), tell.clone()) else {
            incoming.refuse();
            continue;
        };
        tokio::spawn(async move {
            attend(incoming, number, &tell).await;
            drop(place);
        });
    }
}

/// Serves one player, until either side has had enough.
async fn attend(
    incoming: Incoming,
    number: usize,
    tell: &mpsc::Sender<ConnectionEvent>,
) -> Option<()> {
    let greet = async {
        let connection = incoming.await.ok()?;
        Some((
            *connection.remote_id().as_bytes(),
            Link::open(connection, Limits::OF_VISITOR).await.ok()?,
        ))
    };
    let ((id, mut link), (answer, mut answers)) =
        (timeout(SILENCE, greet).await.ok()??, mpsc::channel(QUEUE));
    tell.send((id, number, News::Came(answer))).await.ok()?;
    loop {
        tokio::select! {
            said = link.next() => match said {
                Ok(message) => tell.send((id, number, News::Said(message))).await.ok()?,
                Err(_) => break,
            },
            answer = answers.recv() => match answer {
                Some(message) => link.send(&message),
                None => break,
            },
        }
    }
    tell.send((id, number, News::Went)).await.ok()
}

async fn keep_rooms(mut rooms: Rooms, mut tidings: mpsc::Receiver<ConnectionEvent>) {
    let (mut ticks, opened) = (interval(TICK), Instant::now());
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut lines = HashMap::<PlayerId, (usize, mpsc::Sender<Message>)>::new();
    loop {
        tokio::select! {
            _ = ticks.tick() => {
                rooms.tick(opened.elapsed());
                lines.retain(|id, _| rooms.has(id));
            }
            Some((id, number, news)) = tidings.recv() => match news {
                News::Came(line) => {
                    rooms.admit(id, opened.elapsed());
                    lines.insert(id, (number, line));
                }
                _ if lines.get(&id).is_none_or(|(current, _)| *current != number) => {}
                News::Said(message) => rooms.receive(id, message, opened.elapsed()),
                News::Went => rooms.dismiss(&id),
            },
        }
        for (id, message) in rooms.take_outbox() {
            if lines
                .get(&id)
                .is_some_and(|(_, line)| line.try_send(message).is_err())
            {
                rooms.dismiss(&id);
            }
        }
    }
}
