//! A match between two machines, whichever game it is: how it ends, and that both sides agree on that.

use std::cmp::Ordering;
use std::time::Duration;

use playbench_games::Game;

use crate::Seat;
use crate::message::{Breach, Message};

/// Each game keeps talking all the time, so this long without a message is a disconnect.
pub(crate) const SILENCE: Duration = Duration::from_secs(3);

/// A stall that is this much shorter may look as long from the other side.
const STALL_MARGIN: Duration = Duration::from_millis(200);

/// A game that two machines can play.
#[expect(
    private_bounds,
    reason = "how it is played is this crate's own business"
)]
pub trait Versus: Game<Input: Send, Event: Send> + Played + Send {}

impl<G: Game<Input: Send, Event: Send> + Played + Send> Versus for G {}

pub(crate) trait Played: Game {
    type Bout: Bout<Self>;
}

/// One side's half of a match of one game.
pub(crate) trait Bout<G: Game> {
    fn begin(content: &G::Content, seed: u64, seat: Seat, is_bot: bool) -> Self;

    fn hear(&mut self, content: &G::Content, message: Message) -> Result<(), Breach>;

    /// Lets a tick pass with the player's `inputs`. Returns what has happened on either side since the last.
    fn tick(
        &mut self,
        content: &G::Content,
        inputs: &[G::Input],
        outbox: &mut Vec<Message>,
    ) -> Result<Vec<G::Event>, Stop>;

    /// What the player is shown.
    fn state(&self, content: &G::Content) -> G;

    /// By seat.
    fn score(&self) -> [u64; 2];

    /// Whether the score is final, whatever is still on its way.
    fn is_decided(&self) -> bool;
}

/// Why a bout cannot go on.
pub(crate) enum Stop {
    Desync,
    /// The opponent talks, but does not play.
    Stalled,
}

/// How the opponent was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Left,
    Silent,
    BadMessage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Score,
    /// The player who remains wins.
    Disconnect(Cause),
    /// This player has left.
    GaveUp,
    /// This player was silent for too long, or sent what the opponent could not take.
    Dropped,
    /// The two machines do not agree on what has happened, so nobody wins.
    Desync,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// By seat.
    pub score: [u64; 2],
    pub winner: Option<Seat>,
    pub reason: Reason,
}

pub(crate) struct Contest<G: Played> {
    bout: G::Bout,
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
    reason: Option<Reason>,
    outbox: Vec<Message>,
}

impl<G: Played> Contest<G> {
    pub(crate) fn begin(content: &G::Content, seed: u64, seat: Seat, is_bot: bool) -> Self {
        Self {
            bout: G::Bout::begin(content, seed, seat, is_bot),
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

    pub(crate) fn state(&self, content: &G::Content) -> G {
        self.bout.state(content)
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

    pub(crate) fn hear(&mut self, content: &G::Content, message: Message) {
        self.heard = self.now;
        match message {
            Message::Leave => self.lose_opponent(Cause::Left),
            Message::Dismissal => self.end_early(Reason::Dropped),
            Message::Desync => self.end(Reason::Desync),
            Message::Finished(score) => self.their_score = Some(score),
            message => self
                .bout
                .hear(content, message)
                .unwrap_or_else(|Breach| self.lose_opponent(Cause::BadMessage)),
        }
        self.settle();
    }

    pub(crate) fn tick(&mut self, content: &G::Content, inputs: &[G::Input]) -> Vec<G::Event> {
        if self.now > self.decided.unwrap_or(self.heard).min(self.heard) + SILENCE {
            self.lose_opponent(Cause::Silent);
        }
        if self.reason.is_some() {
            return Vec::new();
        }
        let events = self
            .bout
            .tick(content, inputs, &mut self.outbox)
            .unwrap_or_else(|stop| {
                match stop {
                    Stop::Desync => {
                        self.outbox.push(Message::Desync);
                        self.end(Reason::Desync);
                    }
                    Stop::Stalled => self.lose_opponent(Cause::Silent),
                }
                Vec::new()
            });
        if self.reason.is_none() && self.decided.is_none() && self.bout.is_decided() {
            self.decided = Some(self.now);
            self.outbox.push(Message::Finished(self.bout.score()));
        }
        self.settle();
        events
    }

    /// Each side plays on until the other has the result too, since the other may still need its last inputs.
    fn settle(&mut self) {
        if let Some(theirs) = self.their_score.filter(|_| self.decided.is_some()) {
            self.end(if theirs == self.bout.score() {
                Reason::Score
            } else {
                Reason::Desync
            });
        }
    }

    pub(crate) fn lose_opponent(&mut self, cause: Cause) {
        if cause == Cause::Silent
            && self
                .woken
                .is_some_and(|woken| self.now < woken + 2 * SILENCE)
        {
            return self.end_early(Reason::Dropped);
        }
        self.outbox.extend(
            (self.reason.is_none() && cause != Cause::Left && !self.bout.is_decided())
                .then_some(Message::Dismissal),
        );
        self.end_early(Reason::Disconnect(cause));
    }

    pub(crate) fn leave(&mut self) {
        self.outbox.push(Message::Leave);
        self.end_early(Reason::GaveUp);
    }

    /// Going away changes nothing once the match is decided.
    fn end_early(&mut self, reason: Reason) {
        self.end(if self.bout.is_decided() {
            Reason::Score
        } else {
            reason
        });
    }

    fn end(&mut self, reason: Reason) {
        self.reason.get_or_insert(reason);
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        let (reason, score) = (self.reason?, self.bout.score());
        let winner = match (reason, score[0].cmp(&score[1])) {
            (Reason::Disconnect(_), _) => Some(self.seat),
            (Reason::GaveUp | Reason::Dropped, _) => Some(self.seat.other()),
            (Reason::Desync, _) | (Reason::Score, Ordering::Equal) => None,
            (Reason::Score, Ordering::Greater) => Some(Seat::One),
            (Reason::Score, Ordering::Less) => Some(Seat::Two),
        };
        Some(Ending {
            score,
            winner,
            reason,
        })
    }
}
