//! Messages over one connection: reliable ones in frames on a stream, and the others as datagrams.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use iroh::endpoint::{Connection, RecvStream, SendStream, Side};
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::timeout;

use crate::Path;
use crate::message::{Message, PROTOCOL, ProtocolViolation};

/// How many messages may wait to be sent, or to be read.
const QUEUE: usize = 256;
/// How long the last messages have to arrive before a connection is closed.
const PARTING: Duration = Duration::from_secs(1);

/// What the other side may send.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) message_bytes: usize,
    /// On average. It may send three seconds' worth at once.
    pub(crate) messages_per_second: u32,
}

impl Limits {
    pub(crate) const OF_VISITOR: Self = Self {
        message_bytes: 512,
        messages_per_second: 20,
    };
    pub(crate) const OF_LOBBY: Self = Self {
        message_bytes: 64 << 10,
        messages_per_second: 100,
    };
    pub(crate) const OF_PEER: Self = Self {
        message_bytes: 64 << 10,
        messages_per_second: 1000,
    };
}

/// Why no more will come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Break {
    Closed,
    ProtocolViolation,
    /// The other side speaks this version.
    Protocol(u16),
}

impl From<ProtocolViolation> for Break {
    fn from(ProtocolViolation: ProtocolViolation) -> Self {
        Self::ProtocolViolation
    }
}

/// Holds what arrives to the limits.
struct Gate {
    limits: Limits,
    /// How many messages may come now, and when that was.
    allowance: Mutex<(f64, Instant)>,
}

impl Gate {
    fn admit(&self, bytes: &[u8]) -> Result<Message, Break> {
        let (rate, now) = (f64::from(self.limits.messages_per_second), Instant::now());
        let (left, since) = &mut *self
            .allowance
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        (*left, *since) = (
            (*left + rate * (now - *since).as_secs_f64()).min(3.0 * rate) - 1.0,
            now,
        );
        if *left < 0.0 || bytes.len() > self.limits.message_bytes {
            return Err(Break::ProtocolViolation);
        }
        Ok(Message::from_bytes(bytes)?)
    }

    async fn read_frame(&self, stream: &mut RecvStream) -> Result<Message, Break> {
        let length = stream.read_u32().await.map_err(|_| Break::Closed)? as usize;
        if length > self.limits.message_bytes {
            return Err(Break::ProtocolViolation);
        }
        let mut bytes = vec![0; length];
        stream
            .read_exact(&mut bytes)
            .await
            .map_err(|_| Break::Closed)?;
        self.admit(&bytes)
    }
}

/// A message as it goes on the stream.
pub(crate) fn framed(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

/// The connection's one stream, once both sides have said that they speak this protocol.
pub(crate) async fn open_stream(
    connection: &Connection,
) -> Result<(SendStream, RecvStream), Break> {
    let streams = if connection.side() == Side::Client {
        connection.open_bi().await
    } else {
        connection.accept_bi().await
    };
    let (mut writer, mut reader) = streams.map_err(|_| Break::Closed)?;
    writer
        .write_all(&PROTOCOL.to_be_bytes())
        .await
        .map_err(|_| Break::Closed)?;
    match reader.read_u16().await.map_err(|_| Break::Closed)? {
        PROTOCOL => Ok((writer, reader)),
        other => {
            // The other side should get to know why, too.
            let _ = writer.finish();
            let _ = timeout(PARTING, writer.stopped()).await;
            Err(Break::Protocol(other))
        }
    }
}

/// Dropping it closes the connection at once.
pub(crate) struct Link {
    connection: Connection,
    outgoing: Option<mpsc::Sender<Vec<u8>>>,
    incoming: mpsc::Receiver<Result<Message, Break>>,
    writer: JoinHandle<()>,
    _readers: JoinSet<()>,
}

impl Link {
    pub(crate) async fn open(connection: Connection, limits: Limits) -> Result<Self, Break> {
        let (mut sending, mut receiving) = open_stream(&connection).await?;
        let ((outgoing, mut to_send), (arrived, incoming)) =
            (mpsc::channel::<Vec<u8>>(QUEUE), mpsc::channel(QUEUE));
        let writer = tokio::spawn(async move {
            while let Some(frame) = to_send.recv().await {
                if sending.write_all(&frame).await.is_err() {
                    return;
                }
            }
            let _ = sending.finish();
            let _ = sending.stopped().await;
        });
        let gate = Arc::new(Gate {
            limits,
            allowance: Mutex::new((f64::INFINITY, Instant::now())),
        });
        let (mut readers, datagrams) = (
            JoinSet::new(),
            (connection.clone(), gate.clone(), arrived.clone()),
        );
        readers.spawn(async move {
            loop {
                let message = gate.read_frame(&mut receiving).await;
                let is_last = message.is_err();
                if arrived.send(message).await.is_err() || is_last {
                    return;
                }
            }
        });
        // Only the stream tells of the end, so that all that was sent on it is read first.
        readers.spawn(async move {
            let (connection, gate, arrived) = datagrams;
            while let Ok(bytes) = connection.read_datagram().await
                && arrived.send(gate.admit(&bytes)).await.is_ok()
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
        } else if let Some(Err(mpsc::error::TrySendError::Full(_))) = self
            .outgoing
            .as_ref()
            .map(|outgoing| outgoing.try_send(framed(&bytes)))
        {
            self.connection.close(0_u8.into(), b"");
        }
    }

    pub(crate) async fn next(&mut self) -> Result<Message, Break> {
        self.incoming.recv().await.unwrap_or(Err(Break::Closed))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.connection.close_reason().is_none()
    }

    pub(crate) fn path(&self) -> Path {
        let is_direct = self
            .connection
            .paths()
            .iter()
            .any(|path| path.is_selected() && path.is_ip());
        if is_direct {
            Path::Direct
        } else {
            Path::Relayed
        }
    }

    /// Closes it once what has been sent has arrived.
    pub(crate) async fn part(mut self) {
        self.outgoing = None;
        let _ = timeout(PARTING, &mut self.writer).await;
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.writer.abort();
        self.connection.close(0_u8.into(), b"");
    }
}
