//! `lobby`.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::mpsc;

use playbench_net::{DEFAULT_PORT, Lobby};

use crate::failure::Failure;

/// A host with a port, a host alone, or a port alone.
fn addresses_of(listen: &str) -> io::Result<Vec<SocketAddr>> {
    let mut addresses = Vec::from_iter(match listen.parse::<u16>() {
        Ok(port) => vec![(Ipv4Addr::LOCALHOST, port).into()].into_iter(),
        Err(_) => listen.to_socket_addrs().or_else(|error| {
            (listen.trim_matches(['[', ']']), DEFAULT_PORT)
                .to_socket_addrs()
                .map_err(|_| error)
        })?,
    });
    // Players try a name's IPv4 address first.
    addresses.sort_by_key(SocketAddr::is_ipv6);
    addresses.truncate(1);
    Ok(addresses)
}

/// It serves until it is stopped.
pub(crate) fn run(listen: Option<&str>) -> Result<(), Failure> {
    let listen = listen.map_or_else(|| DEFAULT_PORT.to_string(), str::to_owned);
    let addresses = addresses_of(&listen).map_err(|error| {
        Failure::Usage(format!("`{listen}` is no HOST:PORT to listen on: {error}"))
    })?;
    let (sender, wakeups) = mpsc::channel();
    let lobby = Lobby::start(addresses, move || _ = sender.send(()));
    let _ = wakeups.recv();
    let address = lobby
        .address()
        .ok_or_else(|| Failure::refused("the lobby has stopped"))?
        .map_err(Failure::refused)?;
    // Whoever has started it may stop reading, and it serves on.
    let _ = writeln!(io::stdout(), "listening on {address}");
    if address.ip().is_loopback() {
        let _ = writeln!(
            io::stderr(),
            "Only this machine can reach it. To let others in, add --listen 0.0.0.0:{DEFAULT_PORT}"
        );
    }
    // The sender goes only with the lobby's thread.
    let _ = wakeups.recv();
    Err(Failure::refused("the lobby has stopped"))
}
