//! Versus against a box on another machine. That box runs no physics here: it mirrors what its player reports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BoxEvent, Content, Event, FruitBox, FruitMerge, Mode, Motion, Owner, Ranking, bot};

/// Lengths are sent as whole numbers of these units, so none that arrives is infinite or NaN.
const UNITS_PER_LENGTH: f32 = 500.0;
const UNITS_PER_RADIAN: f32 = 10_000.0;
/// So many fit in a datagram.
const MAX_FRUIT_PER_MESSAGE: usize = 64;
/// The share of the way to its last known place that a fruit goes in a tick.
const EASING: f32 = 0.3;

/// What happens in a box, sent to the other machine reliably and in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BoxReport {
    /// The fruit that is to be dropped next has this serial number. Its level is first, and then that of the one after.
    Create {
        serial: u32,
        levels: [u8; 2],
    },
    Drop {
        serial: u32,
        x: i16,
    },
    Merge {
        survivor: u32,
        #[serde(rename = "swallowed")]
        absorbed: u32,
    },
    Score(u64),
    Over,
}

/// Where some of a box's fruit is on one tick. A later one takes its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PositionUpdate {
    tick: u32,
    /// For how long fruit has touched the line.
    line_ticks: u32,
    /// Each with its serial number: x, y and the angle.
    fruit: Vec<(u32, [i16; 3])>,
}

fn quantize(length: f32) -> i16 {
    (length * UNITS_PER_LENGTH).round() as i16
}

/// A game of versus whose rival plays on another machine.
#[derive(Clone)]
pub struct OnlineVersus {
    game: FruitMerge,
    /// For each of the player's fruit that is drawing another in, that other.
    absorbed: BTreeMap<u32, u32>,
    /// The serial number of the rival's next fruit, from when it is created until it is dropped.
    rivals_next: Option<u32>,
    /// The newest pose of each of the rival's fruit, with its tick.
    targets: BTreeMap<u32, (u32, [i16; 3])>,
    newest_tick: u32,
}

impl OnlineVersus {
    pub fn new(content: &Content, seed: u64) -> Self {
        let game = FruitMerge::new(content, Mode::Versus, seed, Ranking::default());
        Self {
            game,
            absorbed: BTreeMap::new(),
            rivals_next: Some(1),
            targets: BTreeMap::new(),
            newest_tick: 0,
        }
    }

    pub fn game(&self) -> &FruitMerge {
        &self.game
    }

    /// The player's, and the rival's.
    pub fn scores(&self) -> [u64; 2] {
        [Owner::Player, Owner::Rival].map(|owner| {
            self.game
                .fruit_box(owner)
                .map_or(0, |fruit_box| fruit_box.score)
        })
    }

    fn rival(game: &mut FruitMerge) -> &mut FruitBox {
        game.rival.as_mut().expect("versus has two boxes")
    }

    /// Where the bot drops the player's fruit on this tick, if it does. Two bots differ by their `bot_index`, 0 or 1.
    pub fn bot_drop(&self, content: &Content, bot_index: u64) -> Option<f64> {
        bot::drop_in(&self.game.player, content, self.game.seed, bot_index)
    }

    /// Drops the player's fruit at `drop` if there is one, and lets a tick pass in both boxes.
    pub fn tick(&mut self, content: &Content, drop: Option<f64>) -> (Vec<Event>, Vec<BoxReport>) {
        let was_over = self.game.is_over();
        let player = &mut self.game.player;
        let mut box_events = Vec::from_iter(
            drop.filter(|x| x.is_finite())
                .and_then(|x| player.drop_at(content, x as f32)),
        );
        let score = player.score;
        let levels = player.coming(content).map(|fruit| fruit.level);
        box_events.extend(player.tick(content));
        let mut reports = Vec::new();
        for box_event in &box_events {
            match *box_event {
                BoxEvent::Dropped { serial, x } => reports.extend([
                    BoxReport::Drop {
                        serial,
                        x: quantize(x),
                    },
                    BoxReport::Create {
                        serial: serial + 1,
                        levels,
                    },
                ]),
                BoxEvent::Touched { survivor, absorbed } => {
                    self.absorbed.insert(survivor, absorbed);
                }
                BoxEvent::Merged { survivor, .. } => {
                    if let Some(absorbed) = self.absorbed.remove(&survivor) {
                        reports.push(BoxReport::Merge { survivor, absorbed });
                    }
                }
                BoxEvent::Landed(_) | BoxEvent::ReachedLine | BoxEvent::Out => {}
            }
        }
        if player.score != score {
            reports.push(BoxReport::Score(player.score));
        }
        if box_events.contains(&BoxEvent::Out) {
            reports.push(BoxReport::Over);
        }
        self.game.tick += 1;
        self.ease_rival(content);
        let mut events: Vec<_> = box_events
            .into_iter()
            .map(|box_event| Event::In(Owner::Player, box_event))
            .collect();
        if self.game.is_over() && !was_over {
            events.push(Event::Ended);
        }
        (events, reports)
    }

    fn ease_rival(&mut self, content: &Content) {
        let rival = Self::rival(&mut self.game);
        rival.pass_time();
        for (serial, motion) in rival
            .pile
            .motions_mut(content.line_height() - content.settings.warning_distance as f32)
        {
            let Some((_, [x, y, angle])) = self.targets.get(&serial) else {
                continue;
            };
            let angle = f32::from(*angle) / UNITS_PER_RADIAN;
            let targets = [
                f32::from(*x) / UNITS_PER_LENGTH,
                f32::from(*y) / UNITS_PER_LENGTH,
                libm::cosf(angle),
                libm::sinf(angle),
            ];
            let Motion {
                x,
                y,
                turn: [cosine, sine],
                ..
            } = motion;
            for (value, target) in [x, y, cosine, sine].into_iter().zip(targets) {
                *value += (target - *value) * EASING;
            }
        }
    }

    /// The player's fruit as it lies. There is always one message, even of an empty box.
    pub fn position_updates(&self, tick: u32) -> Vec<PositionUpdate> {
        let pieces = self.game.player.pile.pieces().iter();
        let motions = pieces.flat_map(|piece| {
            [
                Some((piece.serial, piece.motion)),
                piece.absorbing.map(|other| (other.serial, other.motion)),
            ]
        });
        let pose = |(
            serial,
            Motion {
                x,
                y,
                turn: [cosine, sine],
                ..
            },
        )| {
            (
                serial,
                [
                    quantize(x),
                    quantize(y),
                    (libm::atan2f(sine, cosine) * UNITS_PER_RADIAN) as i16,
                ],
            )
        };
        let all = Vec::from_iter(motions.flatten().map(pose));
        let parts = all
            .chunks(MAX_FRUIT_PER_MESSAGE)
            .chain(all.is_empty().then_some(&[][..]));
        parts
            .map(|fruit| PositionUpdate {
                tick,
                line_ticks: self.game.player.line_ticks,
                fruit: fruit.to_vec(),
            })
            .collect()
    }

    /// Takes in where the rival's fruit is. What is stale is ignored, as is fruit that has merged or is not yet reported.
    pub fn receive_positions(&mut self, update: &PositionUpdate) {
        let rival = Self::rival(&mut self.game);
        if update.tick > self.newest_tick {
            self.newest_tick = update.tick;
            rival.line_ticks = update.line_ticks;
        }
        for &(serial, pose) in &update.fruit {
            if let Some(target) = self.targets.get_mut(&serial)
                && update.tick > target.0
            {
                *target = (update.tick, pose);
            }
        }
    }

    /// Applies a report of the rival's at once. There is nothing if it cannot be true.
    pub fn receive(&mut self, content: &Content, report: BoxReport) -> Option<Vec<Event>> {
        let rival = Self::rival(&mut self.game);
        if rival.is_out {
            return None;
        }
        let box_event = match report {
            BoxReport::Create { serial, levels } => {
                let [next, after] =
                    levels.map(|level| content.chain.iter().find(|fruit| fruit.level == level));
                rival.set_coming([next?, after?]);
                if self.rivals_next.replace(serial).is_some() {
                    return None;
                }
                None
            }
            BoxReport::Drop { serial, x } => {
                if self.rivals_next.take() != Some(serial) {
                    return None;
                }
                let motion = rival.drop_remote(content, serial, f32::from(x) / UNITS_PER_LENGTH)?;
                self.targets
                    .insert(serial, (0, [quantize(motion.x), quantize(motion.y), 0]));
                Some(BoxEvent::Dropped {
                    serial,
                    x: motion.x,
                })
            }
            BoxReport::Merge { survivor, absorbed } => {
                self.targets.remove(&absorbed);
                Some(rival.pile.merge_remote(content, survivor, absorbed)?)
            }
            BoxReport::Score(score) => {
                if score < rival.score {
                    return None;
                }
                rival.score = score;
                None
            }
            BoxReport::Over => {
                rival.is_out = true;
                Some(BoxEvent::Out)
            }
        };
        let mut events =
            Vec::from_iter(box_event.map(|box_event| Event::In(Owner::Rival, box_event)));
        if self.game.is_over() {
            events.push(Event::Ended);
        }
        Some(events)
    }
}
