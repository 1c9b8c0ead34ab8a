//! Lets in the one connection on the loopback address that knows the token.

use std::io::{self, BufRead, BufReader, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Command;

/// So many connections may be waiting to send their token. One more closes the oldest.
const MAX_WAITING: usize = 64;
/// A first line that is longer than this is no token.
const MAX_TOKEN_LINE_BYTES: usize = 64;

pub(super) struct Listener {
    listener: TcpListener,
    token: String,
    /// Each with what it has sent of its first line.
    waiting: Vec<(BufReader<TcpStream>, Vec<u8>)>,
}

impl Listener {
    /// Listens on a free port, and tells `command` the address and the token.
    pub(super) fn open(command: &mut Command) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        command.env("PLAYBENCH_ADDRESS", listener.local_addr()?.to_string());
        command.env("PLAYBENCH_TOKEN", &token);
        Ok(Self {
            listener,
            token,
            waiting: Vec::new(),
        })
    }

    /// The game's connection, once it has sent the token. It never blocks.
    pub(super) fn poll(&mut self) -> io::Result<Option<BufReader<TcpStream>>> {
        if let Ok((stream, _)) = self.listener.accept() {
            stream.set_nonblocking(true)?;
            if self.waiting.len() == MAX_WAITING {
                self.waiting.remove(0);
            }
            self.waiting.push((BufReader::new(stream), Vec::new()));
        }
        for (mut stream, mut line) in std::mem::take(&mut self.waiting) {
            let room = (MAX_TOKEN_LINE_BYTES - line.len()) as u64;
            match stream.by_ref().take(room).read_until(b'\n', &mut line) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.waiting.push((stream, line));
                }
                Ok(_) if self.is_token(&line) => {
                    stream.get_ref().set_nonblocking(false)?;
                    stream.get_ref().set_nodelay(true)?;
                    return Ok(Some(stream));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn is_token(&self, line: &[u8]) -> bool {
        String::from_utf8_lossy(line)
            .trim_start_matches('\u{feff}')
            .trim()
            == self.token
    }
}
