//! A match between two machines, whichever game it is: how it ends, and that both sides agree on that.

use std::cmp::Ordering;
use std::time::Duration;

use playbench_sim::Seat;

use crate::message::Message;
use crate::netcode::{Content, Event, Input, Netcode, NetcodeError};

/// Each game sends all the time, so this long without a message is a disconnect.
pub(crate) const PEER_TIMEOUT: Duration = Duration::from_secs(3);

/// A stall that is this much shorter may look as long from the other side.
const STALL_MARGIN: Duration = Duration::from_millis(200);

/// How the opponent was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisconnectCause {
    /// They have said that they leave.
    Left,
    /// They have timed out or stalled, or their connection has closed.
    Silent,
    /// They have broken the protocol.
    BadMessage,
}

/// Why a match has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndReason {
    /// It was played to its end.
    Score,
    /// The player who remains wins.
    Disconnect(DisconnectCause),
    /// This player has left.
    GaveUp,
    /// This player was silent for too long, or sent what the opponent could not take.
    Dropped,
    /// The two machines do not agree on what has happened, so nobody wins.
    Desync,
}

/// The result of a match, as one side sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchEnding {
    /// By seat.
    pub score: [u64; 2],
    /// There is none after a draw or a desync.
    pub winner: Option<Seat>,
    /// Why it has ended.
    pub reason: EndReason,
}

pub(crate) struct Match<N: Netcode> {
    netcode: N,
    seat: Seat,
    /// Times count from the start of the match.
    now: Duration,
    /// When the opponent was last heard.
    last_heard: Duration,
    /// When this side resumed after a stall so long that the opponent may have dropped it.
    resumed_at: Option<Duration>,
    /// When this side came to the final score, and what the other has said that it is.
    decided_at: Option<Duration>,
    their_score: Option<[u64; 2]>,
    reason: Option<EndReason>,
    outbox: Vec<Message>,
}

impl<N: Netcode> Match<N> {
    pub(crate) fn begin(content: &Content<N>, seed: u64, seat: Seat, is_bot: bool) -> Self {
        Self {
            netcode: N::begin(content, seed, seat, is_bot),
            seat,
            now: Duration::ZERO,
            last_heard: Duration::ZERO,
            resumed_at: None,
            decided_at: None,
            their_score: None,
            reason: None,
            outbox: Vec::new(),
        }
    }

    pub(crate) fn state(&self, content: &Content<N>) -> N::Game {
        self.netcode.state(content)
    }

    pub(crate) fn take_outbox(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.outbox)
    }

    /// Call it before anything else that happens at this time.
    pub(crate) fn set_time(&mut self, now: Duration) {
        if now > std::mem::replace(&mut self.now, now) + PEER_TIMEOUT - STALL_MARGIN {
            self.last_heard = now;
            self.resumed_at = Some(now);
        }
    }

    pub(crate) fn receive(&mut self, content: &Content<N>, message: Message) {
        self.last_heard = self.now;
        match message {
            Message::Leave => self.drop_opponent(DisconnectCause::Left),
            Message::Dropped => self.end_early(EndReason::Dropped),
            Message::Desync => self.end(EndReason::Desync),
            Message::Finished(score) => self.their_score = Some(score),
            message => {
                let taken = message
                    .to_game::<N>()
                    .and_then(|message| self.netcode.receive(content, message));
                if taken.is_err() {
                    self.drop_opponent(DisconnectCause::BadMessage);
                }
            }
        }
        self.end_if_both_finished();
    }

    pub(crate) fn tick(&mut self, content: &Content<N>, inputs: &[Input<N>]) -> Vec<Event<N>> {
        if self.now
            > self
                .decided_at
                .unwrap_or(self.last_heard)
                .min(self.last_heard)
                + PEER_TIMEOUT
        {
            self.drop_opponent(DisconnectCause::Silent);
        }
        if self.reason.is_some() {
            return Vec::new();
        }
        let mut sent = Vec::new();
        let ticked = self.netcode.tick(content, inputs, &mut sent);
        self.outbox.extend(sent.iter().map(Message::of_game::<N>));
        let events = match ticked {
            Ok(events) => events,
            Err(NetcodeError::Desync) => {
                self.outbox.push(Message::Desync);
                self.end(EndReason::Desync);
                Vec::new()
            }
            Err(NetcodeError::Stalled) => {
                self.drop_opponent(DisconnectCause::Silent);
                Vec::new()
            }
        };
        if self.reason.is_none() && self.decided_at.is_none() && self.netcode.is_decided() {
            self.decided_at = Some(self.now);
            self.outbox.push(Message::Finished(self.netcode.score()));
        }
        self.end_if_both_finished();
        events
    }

    /// Each side plays on until the other has the result too, since the other may still need its last inputs.
    fn end_if_both_finished(&mut self) {
        if let Some(theirs) = self.their_score.filter(|_| self.decided_at.is_some()) {
            self.end(if theirs == self.netcode.score() {
                EndReason::Score
            } else {
                EndReason::Desync
            });
        }
    }

    pub(crate) fn drop_opponent(&mut self, cause: DisconnectCause) {
        if cause == DisconnectCause::Silent
            && self
                .resumed_at
                .is_some_and(|resumed_at| self.now < resumed_at + 2 * PEER_TIMEOUT)
        {
            return self.end_early(EndReason::Dropped);
        }
        if self.reason.is_none() && cause != DisconnectCause::Left && !self.netcode.is_decided() {
            self.outbox.push(Message::Dropped);
        }
        self.end_early(EndReason::Disconnect(cause));
    }

    pub(crate) fn leave(&mut self) {
        self.outbox.push(Message::Leave);
        self.end_early(EndReason::GaveUp);
    }

    /// Going away changes nothing once the match is decided.
    fn end_early(&mut self, reason: EndReason) {
        self.end(if self.netcode.is_decided() {
            EndReason::Score
        } else {
            reason
        });
    }

    fn end(&mut self, reason: EndReason) {
        self.reason.get_or_insert(reason);
    }

    pub(crate) fn ending(&self) -> Option<MatchEnding> {
        let reason = self.reason?;
        let score = self.netcode.score();
        let winner = match (reason, score[0].cmp(&score[1])) {
            (EndReason::Disconnect(_), _) => Some(self.seat),
            (EndReason::GaveUp | EndReason::Dropped, _) => Some(self.seat.other()),
            (EndReason::Desync, _) | (EndReason::Score, Ordering::Equal) => None,
            (EndReason::Score, Ordering::Greater) => Some(Seat::One),
            (EndReason::Score, Ordering::Less) => Some(Seat::Two),
        };
        Some(MatchEnding {
            score,
            winner,
            reason,
        })
    }
}
