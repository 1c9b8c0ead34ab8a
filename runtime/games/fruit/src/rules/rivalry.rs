//! Versus against a box on another machine. That box runs no physics here: it is a picture of what its player reports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Basket, Content, Event, FruitMerge, Happening, Mode, Motion, Ranking, Seat, bot};

/// Lengths travel as whole numbers of these parts, so none that arrives is infinite or no number.
const PARTS_PER_LENGTH: f32 = 500.0;
const PARTS_PER_RADIAN: f32 = 10_000.0;
/// So many fit in a datagram.
const POSES_PER_MESSAGE: usize = 64;
/// The share of the way to its last known place that a fruit goes in a tick.
const EASING: f32 = 0.3;

/// What happens in a box, as the other machine must hear of it: all of it, and in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Report {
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
        swallowed: u32,
    },
    Score(u64),
    Over,
}

/// Where some of a box's fruit is on one tick. A later one takes its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Poses {
    tick: u32,
    /// For how long fruit has touched the line.
    line_ticks: u32,
    /// Each with its serial number: x, y and the angle.
    fruit: Vec<(u32, [i16; 3])>,
}

fn parts_of(length: f32) -> i16 {
    (length * PARTS_PER_LENGTH).round() as i16
}

#[derive(Clone)]
pub struct Rivalry {
    game: FruitMerge,
    /// For each of the player's fruit that is drawing another in, that other.
    swallowed: BTreeMap<u32, u32>,
    /// The serial number of the rival's next fruit, from when it is created until it is dropped.
    rivals_next: Option<u32>,
    /// The newest pose of each of the rival's fruit, with its tick.
    aims: BTreeMap<u32, (u32, [i16; 3])>,
    newest_tick: u32,
}

impl Rivalry {
    pub fn new(content: &Content, seed: u64) -> Self {
        let game = FruitMerge::new(content, Mode::Versus, seed, Ranking::default());
        Self {
            game,
            swallowed: BTreeMap::new(),
            rivals_next: Some(1),
            aims: BTreeMap::new(),
            newest_tick: 0,
        }
    }

    pub fn game(&self) -> &FruitMerge {
        &self.game
    }

    /// The player's, and the rival's.
    pub fn scores(&self) -> [u64; 2] {
        [Seat::Player, Seat::Rival]
            .map(|seat| self.game.basket(seat).map_or(0, |basket| basket.score))
    }

    fn rival(game: &mut FruitMerge) -> &mut Basket {
        game.rival.as_mut().expect("versus has two boxes")
    }

    /// Where the bot drops the player's fruit on this tick, if it does. Two bots differ by their `hand`, 0 or 1.
    pub fn bot_drop(&self, content: &Content, hand: u64) -> Option<f64> {
        bot::drop_in(&self.game.player, content, self.game.seed, hand)
    }

    /// Drops the player's fruit at `drop` if there is one, and lets a tick pass in both boxes.
    pub fn tick(&mut self, content: &Content, drop: Option<f64>) -> (Vec<Event>, Vec<Report>) {
        let (was_over, player) = (self.game.is_over(), &mut self.game.player);
        let mut happenings = Vec::from_iter(
            drop.filter(|x| x.is_finite())
                .and_then(|x| player.drop_at(content, x as f32)),
        );
        let (score, levels) = (
            player.score,
            player.coming(content).map(|fruit| fruit.level),
        );
        happenings.extend(player.tick(content));
        let mut reports = Vec::new();
        for happening in &happenings {
            match *happening {
                Happening::Dropped { serial, x } => reports.extend([
                    Report::Drop {
                        serial,
                        x: parts_of(x),
                    },
                    Report::Create {
                        serial: serial + 1,
                        levels,
                    },
                ]),
                Happening::Touched {
                    survivor,
                    swallowed,
                } => _ = self.swallowed.insert(survivor, swallowed),
                Happening::Merged { survivor, .. } => {
                    reports.extend(self.swallowed.remove(&survivor).map(|swallowed| {
                        Report::Merge {
                            survivor,
                            swallowed,
                        }
                    }));
                }
                Happening::Landed(_) | Happening::ReachedLine | Happening::Out => {}
            }
        }
        reports.extend((player.score != score).then_some(Report::Score(player.score)));
        reports.extend(happenings.contains(&Happening::Out).then_some(Report::Over));
        self.game.tick += 1;
        self.ease_rival(content);
        let events = happenings
            .into_iter()
            .map(|happening| Event::In(Seat::Player, happening));
        (
            events
                .chain((self.game.is_over() && !was_over).then_some(Event::Ended))
                .collect(),
            reports,
        )
    }

    fn ease_rival(&mut self, content: &Content) {
        let rival = Self::rival(&mut self.game);
        rival.pass_time();
        for (serial, motion) in rival
            .pile
            .motions_mut(content.line_height() - content.settings.warning_distance as f32)
        {
            let Some((_, [x, y, angle])) = self.aims.get(&serial) else {
                continue;
            };
            let angle = f32::from(*angle) / PARTS_PER_RADIAN;
            let aims = [
                f32::from(*x) / PARTS_PER_LENGTH,
                f32::from(*y) / PARTS_PER_LENGTH,
                libm::cosf(angle),
                libm::sinf(angle),
            ];
            let Motion {
                x,
                y,
                turn: [cosine, sine],
                ..
            } = motion;
            [x, y, cosine, sine]
                .into_iter()
                .zip(aims)
                .for_each(|(value, aim)| *value += (aim - *value) * EASING);
        }
    }

    /// The player's fruit as it lies. There is always one message, even of an empty box.
    pub fn poses(&self, tick: u32) -> Vec<Poses> {
        let pieces = self.game.player.pile.pieces().iter();
        let motions = pieces.flat_map(|piece| {
            [
                Some((piece.serial, piece.motion)),
                piece.swallowing.map(|other| (other.serial, other.motion)),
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
                    parts_of(x),
                    parts_of(y),
                    (libm::atan2f(sine, cosine) * PARTS_PER_RADIAN) as i16,
                ],
            )
        };
        let all = Vec::from_iter(motions.flatten().map(pose));
        let parts = all
            .chunks(POSES_PER_MESSAGE)
            .chain(all.is_empty().then_some(&[][..]));
        parts
            .map(|fruit| Poses {
                tick,
                line_ticks: self.game.player.line_ticks,
                fruit: fruit.to_vec(),
            })
            .collect()
    }

    /// Takes in where the rival's fruit is. What is stale is ignored, as is fruit that has merged or is yet to be heard of.
    pub fn see(&mut self, poses: &Poses) {
        let rival = Self::rival(&mut self.game);
        if poses.tick > self.newest_tick {
            (self.newest_tick, rival.line_ticks) = (poses.tick, poses.line_ticks);
        }
        for &(serial, pose) in &poses.fruit {
            self.aims
                .get_mut(&serial)
                .filter(|(tick, _)| poses.tick > *tick)
                .into_iter()
                .for_each(|aim| *aim = (poses.tick, pose));
        }
    }

    /// Applies a report of the rival's at once. There is nothing if it cannot be true.
    pub fn receive(&mut self, content: &Content, report: Report) -> Option<Vec<Event>> {
        let rival = Some(Self::rival(&mut self.game)).filter(|rival| !rival.is_out)?;
        let happening = match report {
            Report::Create { serial, levels } => {
                let [next, after] =
                    levels.map(|level| content.chain.iter().find(|fruit| fruit.level == level));
                rival.set_coming([next?, after?]);
                self.rivals_next.replace(serial).is_none().then_some(())?;
                None
            }
            Report::Drop { serial, x } => {
                self.rivals_next.take().filter(|next| *next == serial)?;
                let motion = rival.show_drop(content, serial, f32::from(x) / PARTS_PER_LENGTH)?;
                self.aims
                    .insert(serial, (0, [parts_of(motion.x), parts_of(motion.y), 0]));
                Some(Happening::Dropped {
                    serial,
                    x: motion.x,
                })
            }
            Report::Merge {
                survivor,
                swallowed,
            } => {
                self.aims.remove(&swallowed);
                Some(rival.pile.show_merge(content, survivor, swallowed)?)
            }
            Report::Score(score) => {
                rival.score = Some(score).filter(|score| *score >= rival.score)?;
                None
            }
            Report::Over => {
                rival.is_out = true;
                Some(Happening::Out)
            }
        };
        let event = happening.map(|happening| Event::In(Seat::Rival, happening));
        Some(
            event
                .into_iter()
                .chain(self.game.is_over().then_some(Event::Ended))
                .collect(),
        )
    }
}
