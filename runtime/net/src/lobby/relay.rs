//! The lobby's port. On TCP it is iroh's relay and the sign, and on UDP it tells players their public address.

use std::io;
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

use crate::message::PROTOCOL;
use crate::transport::{Attendance, SIGN_ROUTE, Sign};

/// A relayed match takes about a twentieth of this.
const BYTES_PER_SECOND: NonZeroU32 = NonZeroU32::new(256 << 10).unwrap();
/// How many connections may be saying who they are at once, and how long that may take.
const MAX_ARRIVING: usize = 400;
const ARRIVAL_TIME: Duration = Duration::from_secs(10);
/// Any free TCP port may be taken for UDP, so several are tried.
const TRIES_FOR_ANY_PORT: usize = 16;

/// Counts the players who are connected to the relay. The lobby's own endpoint is none, and always gets in.
#[derive(Debug)]
struct Headcount {
    players: AtomicUsize,
    most_players: usize,
    lobby: EndpointId,
}

impl Headcount {
    fn attendance(&self) -> Attendance {
        Attendance {
            players: self.players.load(Ordering::Relaxed),
            most_players: self.most_players,
        }
    }
}

impl AccessControl for Headcount {
    async fn on_connect(&self, request: &ClientRequest) -> Access {
        if request.endpoint_id() == self.lobby {
            return Access::Allow;
        }
        let one_more = |players: usize| (players < self.most_players).then_some(players + 1);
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
fn certified() -> Result<(Vec<u8>, rustls::ServerConfig), Box<dyn std::error::Error>> {
    let made = rcgen::generate_simple_self_signed(["lobby".to_owned()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let settings = rustls::ServerConfig::builder_with_provider(iroh_relay::tls::default_provider())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], key.into())?;
    Ok((made.cert.der().to_vec(), settings))
}

fn service(certificate: &[u8], headcount: Headcount) -> RelayService {
    let (headcount, certificate) = (Arc::new(headcount), BASE64_STANDARD.encode(certificate));
    let (counted, mut handlers) = (headcount.clone(), Handlers::default());
    let body = |text: String| Box::new(Full::new(Bytes::from(text))) as BytesBody;
    handlers.insert(
        (Method::GET, SIGN_ROUTE),
        Box::new(move |_, response| {
            let sign = Sign {
                protocol: PROTOCOL,
                id: counted.lobby.to_string(),
                certificate: certificate.clone(),
                attendance: counted.attendance(),
            };
            Ok(response.body(body(serde_json::json!(sign).to_string()))?)
        }),
    );
    handlers.insert(
        (Method::GET, RELAY_PROBE_PATH),
        Box::new(move |_, response| Ok(response.body(body(String::new()))?)),
    );
    RelayService::new(
        handlers,
        HeaderMap::new(),
        Some(ClientRateLimit::new(BYTES_PER_SECOND)),
        KeyCache::new(2 * headcount.most_players),
        headcount,
        Arc::default(),
    )
}

impl Relay {
    /// `lobby` is the id that its sign gives.
    pub(super) async fn open(
        address: SocketAddr,
        lobby: EndpointId,
        most_players: usize,
    ) -> Result<Self, String> {
        let (certificate, settings) =
            certified().map_err(|error| format!("no certificate can be made: {error}"))?;
        let headcount = Headcount {
            players: 0.into(),
            most_players,
            lobby,
        };
        let cannot = |kind: &str, error: io::Error| {
            format!("the lobby cannot listen on {address} ({kind}): {error}")
        };
        let mut tries = if address.port() == 0 {
            TRIES_FOR_ANY_PORT
        } else {
            1
        };
        loop {
            let listener = TcpListener::bind(address)
                .await
                .map_err(|error| cannot("TCP", error))?;
            let mut discovery = QuicConfig::new(
                listener
                    .local_addr()
                    .map_err(|error| cannot("TCP", error))?,
            );
            discovery.server_config = Some(settings.clone());
            let mut config = ServerConfig::default();
            (config.quic, tries) = (Some(discovery), tries - 1);
            match Server::spawn(config).await {
                Ok(discovery) => {
                    return Ok(Self {
                        listener,
                        service: service(&certificate, headcount),
                        _discovery: discovery,
                    });
                }
                Err(error) if tries == 0 => {
                    return Err(cannot("UDP", io::Error::other(format!("{error:#}"))));
                }
                Err(_) => {}
            }
        }
    }

    pub(super) fn address(&self) -> Result<SocketAddr, String> {
        self.listener
            .local_addr()
            .map_err(|error| error.to_string())
    }

    pub(super) async fn serve(self) {
        let arriving = Arc::new(Semaphore::new(MAX_ARRIVING));
        while let Ok(place) = arriving.clone().acquire_owned().await {
            let Ok((stream, _)) = self.listener.accept().await else {
                // The system is out of files, and may have some again soon.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let (service, _) = (self.service.clone(), stream.set_nodelay(true));
            tokio::spawn(async move {
                service.handle_connection(stream, None, ARRIVAL_TIME).await;
                drop(place);
            });
        }
    }
}
