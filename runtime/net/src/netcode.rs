//! What a game implements to be played between two machines.

use playbench_sim::{Game, Seat};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::message::{Message, ProtocolViolation, decode, encode};

/// One side's half of a match. It opens no socket and reads no clock.
pub trait Netcode: 'static {
    /// The game that it plays.
    type Game: Game<Input: Send, Event: Send> + Send;
    /// What the two sides tell each other. Its encoding is postcard.
    type Message: Serialize + DeserializeOwned;

    /// Whether a message must arrive, and in its order. Any other may be lost.
    fn is_reliable(message: &Self::Message) -> bool;

    /// Both sides have the same `content` and `seed`.
    fn begin(content: &Content<Self>, seed: u64, seat: Seat, is_bot: bool) -> Self;

    /// Takes a message of the opponent's, who may be lying.
    fn receive(
        &mut self,
        content: &Content<Self>,
        message: Self::Message,
    ) -> Result<(), ProtocolViolation>;

    /// Lets a tick pass with the player's `inputs`. Returns what has happened on either side since the last.
    fn tick(
        &mut self,
        content: &Content<Self>,
        inputs: &[Input<Self>],
        outbox: &mut Vec<Self::Message>,
    ) -> Result<Vec<Event<Self>>, NetcodeError>;

    /// What the player is shown.
    fn state(&self, content: &Content<Self>) -> Self::Game;

    /// By seat.
    fn score(&self) -> [u64; 2];

    /// Whether the score is final, whatever is still on its way.
    fn is_decided(&self) -> bool;
}

pub(crate) type Content<N> = <<N as Netcode>::Game as Game>::Content;
pub(crate) type Input<N> = <<N as Netcode>::Game as Game>::Input;
pub(crate) type Event<N> = <<N as Netcode>::Game as Game>::Event;

/// Why a match cannot go on.
pub enum NetcodeError {
    /// The two sides have computed different states.
    Desync,
    /// The opponent talks, but does not play.
    Stalled,
}

impl Message {
    pub(crate) fn of_game<N: Netcode>(message: &N::Message) -> Self {
        Self::Game {
            is_reliable: N::is_reliable(message),
            bytes: encode(message),
        }
    }

    pub(crate) fn to_game<N: Netcode>(&self) -> Result<N::Message, ProtocolViolation> {
        match self {
            Self::Game { bytes, .. } => decode(bytes),
            _ => Err(ProtocolViolation),
        }
    }
}
