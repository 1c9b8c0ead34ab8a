//! Fruit Merge between two machines. Each plays its own box, and tells the other what happens in it.

#[cfg(test)]
mod tests;

use playbench_net::{Netcode, NetcodeError, ProtocolViolation};
use playbench_sim::{Seat, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use crate::rules as fruit;
use crate::rules::{BoxReport, Content, Event, FruitMerge, Input, OnlineVersus, PositionUpdate};

const TICKS_PER_POSES: u32 = TICKS_PER_SECOND / 10;

/// What one side tells the other of its box.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// Something that has happened in it. It is sent reliably.
    Report(BoxReport),
    /// Where its pieces are. It may be lost.
    Poses(PositionUpdate),
}

/// Netcode in which each side is the authority on its own box.
pub struct StateSync {
    versus: OnlineVersus,
    seat: Seat,
    is_bot: bool,
    ticks: u32,
    /// What has happened in the other box since the last tick.
    remote_events: Vec<Event>,
}

impl Netcode for StateSync {
    type Game = FruitMerge;
    type Message = Message;

    fn is_reliable(message: &Message) -> bool {
        matches!(message, Message::Report(_))
    }

    fn begin(content: &Content, seed: u64, seat: Seat, is_bot: bool) -> Self {
        Self {
            versus: OnlineVersus::new(content, seed),
            seat,
            is_bot,
            ticks: 0,
            remote_events: Vec::new(),
        }
    }

    fn receive(&mut self, content: &Content, message: Message) -> Result<(), ProtocolViolation> {
        match message {
            Message::Report(report) => self.remote_events.extend(
                self.versus
                    .receive(content, report)
                    .ok_or(ProtocolViolation)?,
            ),
            Message::Poses(update) => self.versus.receive_positions(&update),
        }
        Ok(())
    }

    fn tick(
        &mut self,
        content: &Content,
        inputs: &[Input],
        outbox: &mut Vec<Message>,
    ) -> Result<Vec<Event>, NetcodeError> {
        let own = |input: &Input| {
            if let Input::Drop(fruit::Owner::Player, x) = input {
                Some(*x)
            } else {
                None
            }
        };
        let drop = if self.is_bot {
            self.versus.bot_drop(content, self.seat as u64)
        } else {
            inputs.iter().find_map(own)
        };
        let (events, reports) = self.versus.tick(content, drop);
        outbox.extend(reports.into_iter().map(Message::Report));
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_POSES) {
            outbox.extend(
                self.versus
                    .position_updates(self.ticks)
                    .into_iter()
                    .map(Message::Poses),
            );
        }
        Ok([std::mem::take(&mut self.remote_events), events].concat())
    }

    fn state(&self, _: &Content) -> FruitMerge {
        self.versus.game().clone()
    }

    fn score(&self) -> [u64; 2] {
        let mut score = self.versus.scores();
        score.rotate_left(self.seat as usize);
        score
    }

    fn is_decided(&self) -> bool {
        self.versus.game().is_over()
    }
}
