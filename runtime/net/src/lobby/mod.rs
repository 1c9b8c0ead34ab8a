//! The lobby: one port on which players find each other, and through which they play if they must.

mod relay;
pub(crate) mod rooms;
mod server;
#[cfg(test)]
mod tests;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use tokio::sync::oneshot;

use crate::{DEFAULT_PORT, LobbyError};

const MAX_PLAYERS: usize = 500;

/// A lobby that runs on threads of its own, until this is dropped.
pub struct Lobby {
    address: Arc<OnceLock<Result<SocketAddr, LobbyError>>>,
    _shutdown: oneshot::Sender<()>,
}

impl Lobby {
    /// Listens on the first of `addresses` that is free. `on_ready` is called once [`Self::address`] is known.
    pub fn start(addresses: Vec<SocketAddr>, on_ready: impl Fn() + Send + 'static) -> Self {
        Self::with_max_players(MAX_PLAYERS, addresses, on_ready)
    }

    fn with_max_players(
        max_players: usize,
        addresses: Vec<SocketAddr>,
        on_ready: impl Fn() + Send + 'static,
    ) -> Self {
        let address = Arc::new(OnceLock::new());
        let (shutdown, on_shutdown) = oneshot::channel();
        let known = address.clone();
        std::thread::spawn(move || {
            let report = |address| {
                known.get_or_init(|| address);
                on_ready();
            };
            let serve = async {
                let (address, serving) = server::open(&addresses, max_players).await?;
                report(Ok(address));
                tokio::select! { () = serving => {}, _ = on_shutdown => {} }
                Ok(())
            };
            let runtime = tokio::runtime::Runtime::new().map_err(LobbyError::other);
            if let Err(error) = runtime.and_then(|runtime| runtime.block_on(serve)) {
                report(Err(error));
            }
        });
        Self {
            address,
            _shutdown: shutdown,
        }
    }

    /// One that is open to the local network, on the default port if that is free.
    pub fn start_on_local_network(on_ready: impl Fn() + Send + 'static) -> Self {
        Self::start(
            Vec::from([DEFAULT_PORT, 0].map(|port| (Ipv4Addr::UNSPECIFIED, port).into())),
            on_ready,
        )
    }

    /// Where it listens, or why it cannot, once that is known.
    pub fn address(&self) -> Option<Result<SocketAddr, LobbyError>> {
        self.address.get().cloned()
    }

    /// The addresses by which others may reach what listens at `address`, the likeliest first. There is always one.
    pub fn shareable_addresses(address: SocketAddr) -> Vec<SocketAddr> {
        let mut interfaces = if address.ip().is_unspecified() {
            if_addrs::get_if_addrs().unwrap_or_default()
        } else {
            Vec::new()
        };
        interfaces.retain(|interface| {
            interface.ip().is_ipv4()
                && !interface.is_loopback()
                && !interface.is_link_local()
                && interface.is_oper_up()
        });
        // Home networks are 192.168.x.x, while containers and tunnels mostly take the other private ranges.
        let rank = |ip: IpAddr| match ip {
            IpAddr::V4(ip) if ip.octets()[0] == 192 => 0,
            IpAddr::V4(ip) if ip.octets()[0] != 172 => 1,
            _ => 2,
        };
        interfaces.sort_by_key(|interface| rank(interface.ip()));
        let mut addresses = Vec::from_iter(
            interfaces
                .iter()
                .map(|interface| SocketAddr::new(interface.ip(), address.port())),
        );
        if addresses.is_empty() {
            addresses.push(crate::transport::or_loopback(address));
        }
        addresses
    }
}
