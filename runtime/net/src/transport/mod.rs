//! Sets iroh up so that it contacts the one lobby that the user has named, and the opponent, and nothing else.
//!
//! Its defaults would ask public relays, public DNS servers and the router.

mod pinned;

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use iroh::dns::DnsResolver;
use iroh::endpoint::{Builder, QuicTransportConfig, presets};
use iroh::{Endpoint, EndpointAddr, EndpointId, NetReportConfig, RelayConfig, RelayMode, RelayUrl};
use iroh_relay::RelayQuicConfig;
use iroh_relay::tls::CaTlsConfig;
use pinned::PinnedCertificate;
use rustls::client::danger::ServerCertVerifier;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};

use crate::LobbyError;

/// The port of a lobby whose address names none, on both TCP and UDP.
pub const DEFAULT_PORT: u16 = 7440;
pub(crate) const ALPN: &[u8] = b"playbench";
pub(crate) const STATUS_ROUTE: &str = "/lobby";
const MAX_STATUS_BYTES: u64 = 8 << 10;
/// How much a sender may have waiting to be read. It bounds the memory that a connection takes.
const WINDOW_BYTES: u32 = 128 << 10;

/// The status page: what a lobby answers on [`STATUS_ROUTE`], as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct LobbyStatus {
    pub(crate) protocol: u16,
    /// The public key of its endpoint.
    pub(crate) id: String,
    /// That of its address discovery, as DER in Base64.
    pub(crate) certificate: String,
    #[serde(flatten)]
    pub(crate) occupancy: Occupancy,
}

/// How many players a lobby has, and how many it takes. A lobby of another protocol need not say.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Occupancy {
    pub(crate) players: usize,
    #[serde(rename = "most_players")]
    pub(crate) max_players: usize,
}

impl Occupancy {
    pub(crate) fn is_full(self) -> bool {
        self.players >= self.max_players
    }
}

/// A lobby that has answered.
pub(crate) struct LobbyEndpoint {
    address: SocketAddr,
    pub(crate) protocol: u16,
    pub(crate) id: EndpointId,
    pub(crate) occupancy: Occupancy,
    certificate: Vec<u8>,
}

fn relay_url(address: SocketAddr) -> Result<RelayUrl, LobbyError> {
    format!("http://{address}")
        .parse()
        .map_err(|_| LobbyError::InvalidAddress(address))
}

/// A host with or without a port.
async fn resolve(address: &str) -> Result<Vec<SocketAddr>, LobbyError> {
    let found = match address.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(bare) => Ok(vec![SocketAddr::new(bare, DEFAULT_PORT)]),
        Err(_) if address.contains(':') => lookup_host(address).await.map(Vec::from_iter),
        Err(_) => lookup_host((address, DEFAULT_PORT))
            .await
            .map(Vec::from_iter),
    };
    let mut found = found.map_err(|error| LobbyError::UnknownHost(error.to_string()))?;
    // A lobby that listens on every interface prints this address, which stands for this machine.
    for address in &mut found {
        *address = or_loopback(*address);
    }
    found.sort_by_key(SocketAddr::is_ipv6);
    Ok(found)
}

/// Loopback in place of an address that means any interface.
pub(crate) fn or_loopback(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}

impl LobbyEndpoint {
    /// Reads the status page of the lobby at `address`, or says why it cannot.
    pub(crate) async fn discover(address: &str) -> Result<Self, LobbyError> {
        let addresses = resolve(address).await?;
        let mut stream = TcpStream::connect(&addresses[..]).await.map_err(|error| {
            match (error.kind(), addresses.first()) {
                (ErrorKind::ConnectionRefused, Some(first)) => {
                    LobbyError::ConnectionRefused(first.port())
                }
                _ => LobbyError::other(error),
            }
        })?;
        let address = stream.peer_addr().map_err(LobbyError::other)?;
        let mut answer = Vec::new();
        let request = async {
            stream
                .write_all(
                    format!("GET {STATUS_ROUTE} HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes(),
                )
                .await?;
            (&mut stream)
                .take(MAX_STATUS_BYTES)
                .read_to_end(&mut answer)
                .await
        };
        request.await.map_err(LobbyError::other)?;
        let read = || {
            let status: LobbyStatus =
                serde_json::from_str(str::from_utf8(&answer).ok()?.split_once("\r\n\r\n")?.1)
                    .ok()?;
            Some(Self {
                address,
                protocol: status.protocol,
                occupancy: status.occupancy,
                id: status.id.parse().ok()?,
                certificate: BASE64_STANDARD.decode(status.certificate).ok()?,
            })
        };
        read().ok_or(LobbyError::NotALobby)
    }

    /// How to reach the lobby itself, or a player who is in it.
    pub(crate) fn address_of(&self, id: EndpointId) -> Result<EndpointAddr, LobbyError> {
        Ok(EndpointAddr::new(id).with_relay_url(relay_url(self.address)?))
    }

    /// A player's endpoint, once it is connected to the lobby's relay.
    pub(crate) async fn endpoint(&self) -> Result<Endpoint, LobbyError> {
        let certificate = self.certificate.clone();
        let pinned = move |provider| {
            Ok(Arc::new(PinnedCertificate {
                certificate: certificate.clone(),
                provider,
            }) as Arc<dyn ServerCertVerifier>)
        };
        let builder = builder(
            self.address,
            Some(RelayQuicConfig::new(self.address.port())),
        )?
        .ca_tls_config(CaTlsConfig::custom_server_cert_verifier(Arc::new(pinned)));
        let builder = match self.address.ip() {
            own if own.is_loopback() => {
                let loopback: IpAddr = if own.is_ipv4() {
                    Ipv4Addr::LOCALHOST.into()
                } else {
                    own
                };
                builder
                    .clear_ip_transports()
                    .bind_addr(SocketAddr::new(loopback, 0))
                    .map_err(LobbyError::other)?
            }
            _ => builder,
        };
        let endpoint = builder.bind().await.map_err(LobbyError::other)?;
        endpoint.online().await;
        Ok(endpoint)
    }
}

/// An endpoint that knows only the relay at `relay`. The address is resolved already, so it needs no DNS at all.
pub(crate) fn builder(
    relay: SocketAddr,
    discovery: Option<RelayQuicConfig>,
) -> Result<Builder, LobbyError> {
    let mut probes = NetReportConfig::default();
    probes.captive_portal_check = false;
    let limits = QuicTransportConfig::builder()
        .max_concurrent_bidi_streams(1_u8.into())
        .max_concurrent_uni_streams(0_u8.into())
        .stream_receive_window(WINDOW_BYTES.into())
        .receive_window(WINDOW_BYTES.into())
        .datagram_receive_buffer_size(Some(WINDOW_BYTES as usize))
        .datagram_send_buffer_size(WINDOW_BYTES as usize)
        .initial_rtt(Duration::from_millis(100));
    Ok(Endpoint::builder(presets::Minimal)
        .relay_mode(RelayMode::Custom(
            RelayConfig::new(relay_url(relay)?, discovery).into(),
        ))
        .dns_resolver(DnsResolver::builder().disable_fallback().build())
        .net_report_config(probes)
        .transport_config(limits.build())
        .alpns(vec![ALPN.to_vec()]))
}
