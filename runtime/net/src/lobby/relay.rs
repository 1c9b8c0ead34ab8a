//! The lobby's port. On TCP it is iroh's relay and the status page, and on UDP it tells players their public address.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use http::{HeaderMap, Method};
use http_body_util::Full;
use iroh::EndpointId;
use iroh_relay::KeyCache;
use iroh_relay::http::RELAY_PROBE_PATH;
use iroh_relay::server::http_server::BytesBody;
use iroh_relay::server::{
    Access, AccessControl, ClientRateLimit, ClientRequest, ConnectionId, Handlers, QuicConfig,
    RelayService, Server, ServerConfig,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::LobbyError;
use crate::message::PROTOCOL;
use crate::transport::{LobbyStatus, Occupancy, STATUS_ROUTE};

/// A relayed match takes about a twentieth of this.
const MAX_BYTES_PER_SECOND: NonZeroU32 = NonZeroU32::new(256 << 10).unwrap();
/// How many connections may be in their handshake at once, and how long that may take.
const MAX_HANDSHAKES: usize = 400;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Any free TCP port may be taken for UDP, so several are tried.
const MAX_PORT_TRIES: usize = 16;

/// Counts the players who are connected to the relay. The lobby's own endpoint is none, and always gets in.
#[derive(Debug)]
struct PlayerCounter {
    players: AtomicUsize,
    max_players: usize,
    lobby: EndpointId,
}

impl PlayerCounter {
    fn occupancy(&self) -> Occupancy {
        Occupancy {
            players: self.players.load(Ordering::Relaxed),
            max_players: self.max_players,
        }
    }
}

impl AccessControl for PlayerCounter {
    async fn on_connect(&self, request: &ClientRequest) -> Access {
        if request.endpoint_id() == self.lobby {
            return Access::Allow;
        }
        let one_more = |players: usize| (players < self.max_players).then_some(players + 1);
        match self
            .players
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more)
        {
            Ok(_) => Access::Allow,
            Err(_) => Access::Deny {
                reason: Some("the lobby is full".to_owned()),
            },
        }
    }

    fn on_disconnect(&self, id: EndpointId, _: ConnectionId) {
        self.players
            .fetch_sub(usize::from(id != self.lobby), Ordering::Relaxed);
    }
}

pub(super) struct Relay {
    listener: TcpListener,
    service: RelayService,
    _discovery: Server,
}

/// A new certificate, and the settings that show it.
fn self_signed_certificate() -> Result<(Vec<u8>, rustls::ServerConfig), Box<dyn std::error::Error>>
{
    let made = rcgen::generate_simple_self_signed(["lobby".to_owned()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let settings = rustls::ServerConfig::builder_with_provider(iroh_relay::tls::default_provider())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], key.into())?;
    Ok((made.cert.der().to_vec(), settings))
}

fn service(certificate: &[u8], counter: PlayerCounter) -> RelayService {
    let counter = Arc::new(counter);
    let certificate = BASE64_STANDARD.encode(certificate);
    let counted = counter.clone();
    let mut handlers = Handlers::default();
    let body = |text: String| Box::new(Full::new(Bytes::from(text))) as BytesBody;
    handlers.insert(
        (Method::GET, STATUS_ROUTE),
        Box::new(move |_, response| {
            let status = LobbyStatus {
                protocol: PROTOCOL,
                id: counted.lobby.to_string(),
                certificate: certificate.clone(),
                occupancy: counted.occupancy(),
            };
            Ok(response.body(body(serde_json::json!(status).to_string()))?)
        }),
    );
    handlers.insert(
        (Method::GET, RELAY_PROBE_PATH),
        Box::new(move |_, response| Ok(response.body(body(String::new()))?)),
    );
    RelayService::new(
        handlers,
        HeaderMap::new(),
        Some(ClientRateLimit::new(MAX_BYTES_PER_SECOND)),
        KeyCache::new(2 * counter.max_players),
        counter,
        Arc::default(),
    )
}

impl Relay {
    /// `lobby` is the id that its status page gives.
    pub(super) async fn open(
        address: SocketAddr,
        lobby: EndpointId,
        max_players: usize,
    ) -> Result<Self, LobbyError> {
        let (certificate, settings) = self_signed_certificate()
            .map_err(|error| LobbyError::Certificate(error.to_string()))?;
        let counter = PlayerCounter {
            players: 0.into(),
            max_players,
            lobby,
        };
        let tcp_error =
            |error: std::io::Error| LobbyError::Listen(address, "TCP", error.to_string());
        let mut tries = if address.port() == 0 {
            MAX_PORT_TRIES
        } else {
            1
        };
        loop {
            let listener = TcpListener::bind(address).await.map_err(tcp_error)?;
            let mut discovery = QuicConfig::new(listener.local_addr().map_err(tcp_error)?);
            discovery.server_config = Some(settings.clone());
            let mut config = ServerConfig::default();
            config.quic = Some(discovery);
            tries -= 1;
            match Server::spawn(config).await {
                Ok(discovery) => {
                    return Ok(Self {
                        listener,
                        service: service(&certificate, counter),
                        _discovery: discovery,
                    });
                }
                Err(error) if tries == 0 => {
                    return Err(LobbyError::Listen(address, "UDP", format!("{error:#}")));
                }
                Err(_) => {}
            }
        }
    }

    pub(super) fn address(&self) -> Result<SocketAddr, LobbyError> {
        self.listener.local_addr().map_err(LobbyError::other)
    }

    pub(super) async fn serve(self) {
        let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
        while let Ok(permit) = handshakes.clone().acquire_owned().await {
            let Ok((stream, _)) = self.listener.accept().await else {
                // The system is out of files, and may have some again soon.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let service = self.service.clone();
            tokio::spawn(async move {
                service
                    .handle_connection(stream, None, HANDSHAKE_TIMEOUT)
                    .await;
                drop(permit);
            });
        }
    }
}
