//! A real lobby on 127.0.0.1, and a client that does not keep to the protocol.

use std::time::{Duration, Instant};

use iroh::endpoint::{Connection, RecvStream, SendStream};
use iroh::{Endpoint, EndpointId};
use playbench_sim::testing::Sum;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;

use super::{Idle, match_content, name};
use crate::link::{framed, open_stream};
use crate::message::Message;
use crate::transport::{ALPN, LobbyEndpoint};
use crate::{
    ClientConfig, DisconnectCause, EndReason, Lobby, MatchRequest, Online, OnlineError,
    OnlineStatus,
};

const TIMEOUT: Duration = Duration::from_secs(60);

#[track_caller]
fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < TIMEOUT, "it did not happen");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn lobby() -> (Lobby, String) {
    let lobby = Lobby::start(vec!["127.0.0.1:0".parse().unwrap()], || ());
    let address = wait_for(|| lobby.address()).unwrap().to_string();
    (lobby, address)
}

/// A player who has been given their room.
fn client(address: &str, request: MatchRequest) -> Online<Sum> {
    let client = ClientConfig {
        address: address.to_owned(),
        nickname: name("Honest"),
        is_bot: false,
        on_update: Box::new(|| ()),
    };
    let online = Online::connect::<Idle>(client);
    online.request(request, match_content());
    wait_for(|| {
        (!matches!(
            online.status(),
            OnlineStatus::Connecting | OnlineStatus::Browsing { .. }
        ))
        .then_some(())
    });
    online
}

/// One end of a connection, on which any bytes can be sent.
struct RawConnection {
    connection: Connection,
    writer: SendStream,
    reader: RecvStream,
}

impl RawConnection {
    async fn to(endpoint: &Endpoint, lobby_endpoint: &LobbyEndpoint, id: EndpointId) -> Self {
        let connection = endpoint
            .connect(lobby_endpoint.address_of(id).unwrap(), ALPN)
            .await
            .unwrap();
        let (writer, reader) = open_stream(&connection).await.unwrap();
        Self {
            connection,
            writer,
            reader,
        }
    }

    async fn send(&mut self, message: Message) {
        self.writer
            .write_all(&framed(&message.to_bytes()))
            .await
            .unwrap();
    }

    async fn receive(&mut self) -> Message {
        let mut bytes = vec![0; self.reader.read_u32().await.unwrap() as usize];
        self.reader.read_exact(&mut bytes).await.unwrap();
        Message::from_bytes(&bytes).unwrap()
    }

    /// Sends a stream's bytes or else a datagram, and goes on saying `filler`, so that it is not silence that drops it.
    async fn gets_dropped_for(
        mut self,
        (is_datagram, bytes): &(bool, Vec<u8>),
        filler: Option<Message>,
    ) -> bool {
        if *is_datagram {
            self.connection.send_datagram(bytes.clone().into()).unwrap();
        } else {
            let _ = self.writer.write_all(bytes).await;
        }
        for _ in 0..40 {
            if timeout(Duration::from_millis(500), self.connection.closed())
                .await
                .is_ok()
            {
                return true;
            }
            if let Some(filler) = &filler {
                let _ = self.connection.send_datagram(filler.to_bytes().into());
            }
        }
        false
    }
}

/// Noise, a message with something after it, a frame that is too long, and noise as a datagram.
fn violations() -> Vec<(bool, Vec<u8>)> {
    vec![
        (false, framed(&[0xff; 40])),
        (
            false,
            framed(&[Message::Leave.to_bytes(), vec![0]].concat()),
        ),
        (false, u32::MAX.to_be_bytes().into()),
        (true, vec![0xff; 900]),
    ]
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Runtime::new()
        .unwrap()
        .block_on(async { timeout(3 * TIMEOUT, work).await.unwrap() })
}

#[test]
fn at_the_lobby_garbage_an_oversized_message_and_a_flood_drop_only_their_sender() {
    let (_lobby, address) = lobby();
    let waiting = client(&address, MatchRequest::Create(name("den")));
    block_on(async {
        let lobby_endpoint = LobbyEndpoint::discover(&address).await.unwrap();
        let endpoint = lobby_endpoint.endpoint().await.unwrap();
        for violation in violations()
            .into_iter()
            .chain([(false, framed(&Message::Heartbeat.to_bytes()).repeat(200))])
        {
            let mut raw = RawConnection::to(&endpoint, &lobby_endpoint, lobby_endpoint.id).await;
            raw.send(Message::Enter {
                game: name("sum"),
                nickname: name("Rude"),
            })
            .await;
            assert!(matches!(raw.receive().await, Message::Rooms(rooms) if rooms.len() == 1));
            assert!(
                raw.gets_dropped_for(&violation, Some(Message::Heartbeat))
                    .await,
                "{violation:?}"
            );
        }
        let mut noise = tokio::net::TcpStream::connect(&address).await.unwrap();
        let _ = noise.write_all(&[0xff; 100_000]).await;
        tokio::net::UdpSocket::bind("127.0.0.1:0")
            .await
            .unwrap()
            .send_to(&[0xff; 1300], &address)
            .await
            .unwrap();
    });
    let joined = client(&address, MatchRequest::Join(name("den")));
    wait_for(|| {
        [&waiting, &joined]
            .iter()
            .all(|online| matches!(online.status(), OnlineStatus::Playing(_)))
            .then_some(())
    });
    joined.leave();
    let reason = wait_for(|| {
        if let OnlineStatus::Finished(_, ending) = waiting.status() {
            Some(ending.reason)
        } else {
            None
        }
    });
    assert_eq!(reason, EndReason::Disconnect(DisconnectCause::Left));
}

#[test]
fn at_a_peer_garbage_and_an_oversized_message_end_the_match_in_its_favour() {
    let (_lobby, address) = lobby();
    for (violation, room) in violations().iter().zip(["a", "b", "c", "d"]) {
        let honest = client(&address, MatchRequest::Create(name(room)));
        block_on(async {
            let lobby_endpoint = LobbyEndpoint::discover(&address).await.unwrap();
            let endpoint = lobby_endpoint.endpoint().await.unwrap();
            let mut lobby = RawConnection::to(&endpoint, &lobby_endpoint, lobby_endpoint.id).await;
            lobby
                .send(Message::Enter {
                    game: name("sum"),
                    nickname: name("Rude"),
                })
                .await;
            lobby
                .send(Message::MatchRequest(Some(MatchRequest::Join(name(room)))))
                .await;
            let start = loop {
                if let Message::Start(start) = lobby.receive().await {
                    break start;
                }
            };
            let handshake = Message::Handshake(match_content().handshake);
            let mut peer = RawConnection::to(
                &endpoint,
                &lobby_endpoint,
                EndpointId::from_bytes(&start.peer).unwrap(),
            )
            .await;
            peer.send(handshake).await;
            while !matches!(peer.receive().await, Message::Game { .. }) {}
            assert!(peer.gets_dropped_for(violation, None).await);
        });
        let OnlineStatus::Finished(info, ending) = honest.status() else {
            panic!("{:?}", honest.status())
        };
        assert_eq!(
            (ending.reason, ending.winner),
            (
                EndReason::Disconnect(DisconnectCause::BadMessage),
                Some(info.seat)
            )
        );
    }
}

#[test]
fn one_who_waits_is_told_when_the_lobby_stops() {
    let (lobby, address) = lobby();
    let waiting = client(&address, MatchRequest::Quick);
    assert!(waiting.is_content_locked());
    waiting.withdraw();
    wait_for(|| (!waiting.is_content_locked()).then_some(()));
    drop(lobby);
    wait_for(|| (waiting.status() == OnlineStatus::Failed(OnlineError::LobbyLost)).then_some(()));
}
