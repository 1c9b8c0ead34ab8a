//! Messages over one connection: reliable ones in frames on a stream, and the others as datagrams.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use iroh::endpoint::{Connection, RecvStream, SendStream, Side};
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::timeout;

use crate::NetworkPath;
use crate::message::{Message, PROTOCOL, ProtocolViolation};

/// How many messages may wait to be sent, or to be read.
const MAX_QUEUED: usize = 256;
/// How long the last messages have to arrive before a connection is closed.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// What the other side may send.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) max_message_bytes: usize,
    /// On average. It may send three seconds' worth at once.
    pub(crate) max_messages_per_second: u32,
}

impl Limits {
    pub(crate) const FROM_CLIENT: Self = Self {
        max_message_bytes: 512,
        max_messages_per_second: 20,
    };
    pub(crate) const FROM_LOBBY: Self = Self {
        max_message_bytes: 64 << 10,
        max_messages_per_second: 100,
    };
    pub(crate) const FROM_PEER: Self = Self {
        max_message_bytes: 64 << 10,
        max_messages_per_second: 1000,
    };
}

/// Why a link gives no more messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkError {
    Closed,
    ProtocolViolation,
    /// The other side speaks this version.
    Protocol(u16),
}

impl From<ProtocolViolation> for LinkError {
    fn from(ProtocolViolation: ProtocolViolation) -> Self {
        Self::ProtocolViolation
    }
}

/// Holds what arrives to the limits.
struct RateLimiter {
    limits: Limits,
    /// A token bucket: how many messages may come now, and when that was counted.
    bucket: Mutex<(f64, Instant)>,
}

impl RateLimiter {
    fn parse(&self, bytes: &[u8]) -> Result<Message, LinkError> {
        let rate = f64::from(self.limits.max_messages_per_second);
        let now = Instant::now();
        let (tokens, since) = &mut *self.bucket.lock().unwrap_or_else(PoisonError::into_inner);
        *tokens = (*tokens + rate * (now - *since).as_secs_f64()).min(3.0 * rate) - 1.0;
        *since = now;
        if *tokens < 0.0 || bytes.len() > self.limits.max_message_bytes {
            return Err(LinkError::ProtocolViolation);
        }
        Ok(Message::from_bytes(bytes)?)
    }

    async fn read_frame(&self, stream: &mut RecvStream) -> Result<Message, LinkError> {
        let length = stream.read_u32().await.map_err(|_| LinkError::Closed)? as usize;
        if length > self.limits.max_message_bytes {
            return Err(LinkError::ProtocolViolation);
        }
        let mut bytes = vec![0; length];
        stream
            .read_exact(&mut bytes)
            .await
            .map_err(|_| LinkError::Closed)?;
        self.parse(&bytes)
    }
}

/// A message as it goes on the stream.
pub(crate) fn framed(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

/// The connection's one stream, once both sides have said that they speak this protocol.
pub(crate) async fn open_stream(
    connection: &Connection,
) -> Result<(SendStream, RecvStream), LinkError> {
    let streams = if connection.side() == Side::Client {
        connection.open_bi().await
    } else {
        connection.accept_bi().await
    };
    let (mut writer, mut reader) = streams.map_err(|_| LinkError::Closed)?;
    writer
        .write_all(&PROTOCOL.to_be_bytes())
        .await
        .map_err(|_| LinkError::Closed)?;
    match reader.read_u16().await.map_err(|_| LinkError::Closed)? {
        PROTOCOL => Ok((writer, reader)),
        other => {
            // The other side should get to know why, too.
            let _ = writer.finish();
            let _ = timeout(CLOSE_TIMEOUT, writer.stopped()).await;
            Err(LinkError::Protocol(other))
        }
    }
}

/// A connection that carries messages. Dropping it closes it at once.
pub(crate) struct Link {
    connection: Connection,
    outgoing: Option<mpsc::Sender<Vec<u8>>>,
    incoming: mpsc::Receiver<Result<Message, LinkError>>,
    writer: JoinHandle<()>,
    _readers: JoinSet<()>,
}

impl Link {
    pub(crate) async fn open(connection: Connection, limits: Limits) -> Result<Self, LinkError> {
        let (mut sending, mut receiving) = open_stream(&connection).await?;
        let (outgoing, mut to_send) = mpsc::channel::<Vec<u8>>(MAX_QUEUED);
        let (arrived, incoming) = mpsc::channel(MAX_QUEUED);
        let writer = tokio::spawn(async move {
            while let Some(frame) = to_send.recv().await {
                if sending.write_all(&frame).await.is_err() {
                    return;
                }
            }
            let _ = sending.finish();
            let _ = sending.stopped().await;
        });
        let limiter = Arc::new(RateLimiter {
            limits,
            bucket: Mutex::new((f64::INFINITY, Instant::now())),
        });
        let mut readers = JoinSet::new();
        let datagrams = (connection.clone(), limiter.clone(), arrived.clone());
        readers.spawn(async move {
            loop {
                let message = limiter.read_frame(&mut receiving).await;
                let is_last = message.is_err();
                if arrived.send(message).await.is_err() || is_last {
                    return;
                }
            }
        });
        // Only the stream tells of the end, so that all that was sent on it is read first.
        readers.spawn(async move {
            let (connection, limiter, arrived) = datagrams;
            while let Ok(bytes) = connection.read_datagram().await
                && arrived.send(limiter.parse(&bytes)).await.is_ok()
            {}
        });
        Ok(Self {
            connection,
            outgoing: Some(outgoing),
            incoming,
            writer,
            _readers: readers,
        })
    }

    /// It never waits. A side that does not read what it is sent is dropped.
    pub(crate) fn send(&self, message: &Message) {
        let bytes = message.to_bytes();
        if !message.is_reliable() {
            // One that cannot be sent is as good as lost on the way.
            let _ = self.connection.send_datagram(bytes.into());
        } else if let Some(outgoing) = &self.outgoing
            && let Err(mpsc::error::TrySendError::Full(_)) = outgoing.try_send(framed(&bytes))
        {
            self.connection.close(0_u8.into(), b"");
        }
    }

    pub(crate) async fn next(&mut self) -> Result<Message, LinkError> {
        self.incoming.recv().await.unwrap_or(Err(LinkError::Closed))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.connection.close_reason().is_none()
    }

    pub(crate) fn path(&self) -> NetworkPath {
        let is_direct = self
            .connection
            .paths()
            .iter()
            .any(|path| path.is_selected() && path.is_ip());
        if is_direct {
            NetworkPath::Direct
        } else {
            NetworkPath::Relayed
        }
    }

    /// Closes it once what has been sent has arrived.
    pub(crate) async fn close(mut self) {
        self.outgoing = None;
        let _ = timeout(CLOSE_TIMEOUT, &mut self.writer).await;
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.writer.abort();
        self.connection.close(0_u8.into(), b"");
    }
}
