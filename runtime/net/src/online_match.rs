//! A match between two machines, whichever game it is: how it ends, and that both sides agree on that.

use std::cmp::Ordering;
use std::time::Duration;

use playbench_sim::Seat;

use crate::message::Message;
use crate::netcode::{Content, Event, Input, Netcode, NetcodeError};

/// Each game keeps talking all the time, so this long without a message is a disconnect.
pub(crate) const SILENCE: Duration = Duration::from_secs(3);

/// A stall that is this much shorter may look as long from the other side.
const STALL_MARGIN: Duration = Duration::from_millis(200);

/// How the opponent was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisconnectCause {
    Left,
    Silent,
    BadMessage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndReason {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchEnding {
    /// By seat.
    pub score: [u64; 2],
    pub winner: Option<Seat>,
    pub reason: EndReason,
}

pub(crate) struct Match<N: Netcode> {
    netcode: N,
    seat: Seat,
    /// Times count from the start of the match.
    now: Duration,
    /// When the opponent was last heard.
    heard: Duration,
    /// When this side came back from standing still for so long that the opponent may have given it up.
    woken: Option<Duration>,
    /// When this side came to the final score, and what the other has said that it is.
    decided: Option<Duration>,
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
            heard: Duration::ZERO,
            woken: None,
            decided: None,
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
        if now > std::mem::replace(&mut self.now, now) + SILENCE - STALL_MARGIN {
            (self.heard, self.woken) = (now, Some(now));
        }
    }

    pub(crate) fn receive(&mut self, content: &Content<N>, message: Message) {
        self.heard = self.now;
        match message {
            Message::Leave => self.lose_opponent(DisconnectCause::Left),
            Message::Dismissal => self.end_early(EndReason::Dropped),
            Message::Desync => self.end(EndReason::Desync),
            Message::Finished(score) => self.their_score = Some(score),
            message => {
                let taken = message
                    .to_game::<N>()
                    .and_then(|message| self.netcode.receive(content, message));
                if taken.is_err() {
                    self.lose_opponent(DisconnectCause::BadMessage);
                }
            }
        }
        self.settle();
    }

    pub(crate) fn tick(&mut self, content: &Content<N>, inputs: &[Input<N>]) -> Vec<Event<N>> {
        if self.now > self.decided.unwrap_or(self.heard).min(self.heard) + SILENCE {
            self.lose_opponent(DisconnectCause::Silent);
        }
        if self.reason.is_some() {
            return Vec::new();
        }
        let mut sent = Vec::new();
        let ticked = self.netcode.tick(content, inputs, &mut sent);
        self.outbox.extend(sent.iter().map(Message::of_game::<N>));
        let events = ticked.unwrap_or_else(|stop| {
            match stop {
                NetcodeError::Desync => {
                    self.outbox.push(Message::Desync);
                    self.end(EndReason::Desync);
                }
                NetcodeError::Stalled => self.lose_opponent(DisconnectCause::Silent),
            }
            Vec::new()
        });
        if self.reason.is_none() && self.decided.is_none() && self.netcode.is_decided() {
            self.decided = Some(self.now);
            self.outbox.push(Message::Finished(self.netcode.score()));
        }
        self.settle();
        events
    }

    /// Each side plays on until the other has the result too, since the other may still need its last inputs.
    fn settle(&mut self) {
        if let Some(theirs) = self.their_score.filter(|_| self.decided.is_some()) {
            self.end(if theirs == self.netcode.score() {
                EndReason::Score
            } else {
                EndReason::Desync
            });
        }
    }

    pub(crate) fn lose_opponent(&mut self, cause: DisconnectCause) {
        if cause == DisconnectCause::Silent
            && self
                .woken
                .is_some_and(|woken| self.now < woken + 2 * SILENCE)
        {
            return self.end_early(EndReason::Dropped);
        }
        self.outbox.extend(
            (self.reason.is_none() && cause != DisconnectCause::Left && !self.netcode.is_decided())
                .then_some(Message::Dismissal),
        );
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
        let (reason, score) = (self.reason?, self.netcode.score());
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
