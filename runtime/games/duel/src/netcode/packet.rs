//! The messages of ggrs, in a form that can be inspected. ggrs trusts its peer, so a packet is checked first.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ggrs::Frame;
use playbench_net::ProtocolViolation;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::FrameInput;

/// An opponent who keeps to the prediction window is never nearly this many frames ahead. ggrs has room for 128.
const MAX_FRAMES_AHEAD: i64 = 64;
/// ggrs writes each frame's input after two bytes of length.
const BYTES_PER_FRAME: usize = 2 + FrameInput::BYTES;
const MAX_PINGS: usize = 32;

/// It has the fields of `ggrs::Message`, which are private, in their order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packet {
    /// A number that the sender drew at random. ggrs ignores a packet that lacks it.
    pub magic: u16,
    pub(crate) body: PacketBody,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PacketBody {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// For each player, whether they are disconnected, and their last frame.
        statuses: Vec<(bool, Frame)>,
        is_leaving: bool,
        start: Frame,
        acknowledged: Frame,
        bytes: Vec<u8>,
    },
    InputAck(Frame),
    QualityReport {
        advantage: i16,
        ping: u128,
    },
    QualityReply(u128),
    Checksum {
        checksum: u128,
        frame: Frame,
    },
    KeepAlive,
}

fn transcode<To: DeserializeOwned>(from: &impl Serialize) -> Option<To> {
    postcard::from_bytes(&postcard::to_stdvec(from).ok()?).ok()
}

impl Packet {
    /// ggrs repeats these only five times a second, so losing one would hold the start up.
    pub(crate) fn is_handshake(&self) -> bool {
        matches!(
            self.body,
            PacketBody::SyncRequest(_) | PacketBody::SyncReply(_)
        )
    }
}

/// How long run-length encoded bytes are once decoded, unless they are malformed.
fn decoded_length(mut bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    while !bytes.is_empty() {
        // A run's head is a varint, and no run here needs more than two bytes of it.
        let (head, rest) = match *bytes {
            [low @ ..0x80, ref rest @ ..] => (usize::from(low), rest),
            [low, high @ ..0x80, ref rest @ ..] => {
                (usize::from(low & 0x7f) | usize::from(high) << 7, rest)
            }
            _ => return None,
        };
        let is_repeat = head & 1 == 1;
        length += head >> if is_repeat { 2 } else { 1 };
        bytes = if is_repeat {
            rest
        } else {
            rest.get(head >> 1..)?
        };
    }
    Some(length)
}

#[derive(Default)]
struct Queues {
    arrived: Vec<ggrs::Message>,
    to_send: Vec<Packet>,
    /// The times in the last pings, which are all that an answer may give back.
    pings: VecDeque<u128>,
    /// The last packet with inputs. It has all those that are not acknowledged.
    last_inputs: Option<Packet>,
}

/// The socket that ggrs is given. Clones share it.
#[derive(Clone, Default)]
pub(super) struct Socket(Arc<Mutex<Queues>>);

impl Socket {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Passes a packet on, unless it could make ggrs panic or allocate without bound. `now` is this side's frame.
    pub(super) fn deliver(&self, packet: &Packet, now: Frame) -> Result<(), ProtocolViolation> {
        let is_near = |frame: Frame, further: usize| {
            frame >= 0 && i64::from(frame) + further as i64 <= i64::from(now) + MAX_FRAMES_AHEAD
        };
        let is_valid = match &packet.body {
            PacketBody::Input {
                statuses,
                is_leaving,
                start,
                bytes,
                ..
            } => {
                !is_leaving
                    && statuses.iter().all(|(is_disconnected, _)| !is_disconnected)
                    && decoded_length(bytes).is_some_and(|length| {
                        is_near(*start, length.div_ceil(BYTES_PER_FRAME))
                            && length <= 256 * BYTES_PER_FRAME
                    })
            }
            PacketBody::Checksum { frame, .. } => is_near(*frame, 0),
            // It may be an honest answer that is very late.
            PacketBody::QualityReply(pong) if !self.queues().pings.contains(pong) => return Ok(()),
            _ => true,
        };
        let message = transcode(packet)
            .filter(|_| is_valid)
            .ok_or(ProtocolViolation)?;
        self.queues().arrived.push(message);
        Ok(())
    }

    /// What is to be sent on this tick. A side that waits for the other repeats its inputs, in case they are what the other waits for.
    pub(super) fn take_outgoing(&self) -> Vec<Packet> {
        let mut queues = self.queues();
        let mut packets = std::mem::take(&mut queues.to_send);
        match packets
            .iter()
            .rfind(|packet| matches!(packet.body, PacketBody::Input { .. }))
        {
            Some(inputs) => queues.last_inputs = Some(inputs.clone()),
            None => packets.extend(queues.last_inputs.clone()),
        }
        packets
    }
}

impl ggrs::NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, (): &()) {
        let packet: Packet = transcode(message).expect("a packet has the fields of a message");
        let mut queues = self.queues();
        if let PacketBody::QualityReport { ping, .. } = packet.body {
            queues.pings.push_front(ping);
            queues.pings.truncate(MAX_PINGS);
        }
        queues.to_send.push(packet);
    }

    fn receive_all_messages(&mut self) -> Vec<((), ggrs::Message)> {
        self.queues()
            .arrived
            .drain(..)
            .map(|message| ((), message))
            .collect()
    }
}
