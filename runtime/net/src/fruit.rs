//! Fruit Merge between two machines. Each plays its own box, and tells the other what happens in it.

use playbench_games::TICKS_PER_SECOND;
use playbench_games::fruit::{self, Content, Event, FruitMerge, Input, Rivalry};

use crate::Seat;
use crate::contest::{Bout, Played, Stop};
use crate::message::{Breach, Message};

const TICKS_PER_POSES: u32 = TICKS_PER_SECOND / 10;

pub(crate) struct Boxes {
    rivalry: Rivalry,
    seat: Seat,
    is_bot: bool,
    ticks: u32,
    /// What has happened in the other box since the last tick.
    heard: Vec<Event>,
}

impl Played for FruitMerge {
    type Bout = Boxes;
}

impl Bout<FruitMerge> for Boxes {
    fn begin(content: &Content, seed: u64, seat: Seat, is_bot: bool) -> Self {
        Self {
            rivalry: Rivalry::new(content, seed),
            seat,
            is_bot,
            ticks: 0,
            heard: Vec::new(),
        }
    }

    fn hear(&mut self, content: &Content, message: Message) -> Result<(), Breach> {
        match message {
            Message::Fruit(report) => self
                .heard
                .extend(self.rivalry.hear(content, report).ok_or(Breach)?),
            Message::Poses(poses) => self.rivalry.see(&poses),
            _ => return Err(Breach),
        }
        Ok(())
    }

    fn tick(
        &mut self,
        content: &Content,
        inputs: &[Input],
        outbox: &mut Vec<Message>,
    ) -> Result<Vec<Event>, Stop> {
        let own = |input: &Input| {
            if let Input::Drop(fruit::Seat::Player, x) = input {
                Some(*x)
            } else {
                None
            }
        };
        let drop = if self.is_bot {
            self.rivalry.bot_drop(content, self.seat as u64)
        } else {
            inputs.iter().find_map(own)
        };
        let (events, reports) = self.rivalry.tick(content, drop);
        outbox.extend(reports.into_iter().map(Message::Fruit));
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_POSES) {
            outbox.extend(
                self.rivalry
                    .poses(self.ticks)
                    .into_iter()
                    .map(Message::Poses),
            );
        }
        Ok([std::mem::take(&mut self.heard), events].concat())
    }

    fn state(&self, _: &Content) -> FruitMerge {
        self.rivalry.game().clone()
    }

    fn score(&self) -> [u64; 2] {
        let mut score = self.rivalry.scores();
        score.rotate_left(self.seat as usize);
        score
    }

    fn is_decided(&self) -> bool {
        self.rivalry.game().is_over()
    }
}
