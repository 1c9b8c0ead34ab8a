//! The fruit in one box: how it falls, and how it merges.

mod remote;

use playbench_sim::{MAX_ENTITIES, ticks_of};
use serde::Serialize;

use super::world::{Body, Motion, World};
use super::{BoxEvent, Content};
use crate::schema::Fruit;

/// Two x that differ by less than this are equal, since the solver's rounding is no reason to be "left".
const X_TOLERANCE: f32 = 1e-4;

/// One fruit in a box.
#[derive(Clone, Debug, Serialize)]
pub struct Piece {
    /// Counts from 1 in its box, and is kept by the survivor of a merge.
    pub serial: u32,
    /// The id of its kind. The level and the radius are that kind's, and follow a reload.
    pub fruit: String,
    pub level: u8,
    pub radius: f32,
    pub motion: Motion,
    /// The fruit that is being drawn into it.
    #[serde(rename = "swallowing")]
    pub absorbing: Option<Absorbed>,
    /// Whether it has yet to hit anything since it was dropped.
    is_falling: bool,
    /// The ticks for which it is still the fruit just dropped.
    fresh_ticks: u32,
    #[serde(skip)]
    body: Body,
}

/// A fruit that is being drawn into another of its level. It no longer pushes anything.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Absorbed {
    pub serial: u32,
    pub motion: Motion,
    pub ticks_left: u16,
}

impl Piece {
    /// Whether it counts when it touches the line.
    pub fn counts(&self) -> bool {
        !self.is_falling && self.fresh_ticks == 0
    }

    pub fn top(&self) -> f32 {
        self.motion.y + self.radius
    }

    /// Of two that merge the left one survives, or the lower when neither is left of the other.
    fn survives(&self, other: &Self) -> bool {
        if (self.motion.x - other.motion.x).abs() < X_TOLERANCE {
            self.motion.y <= other.motion.y
        } else {
            self.motion.x < other.motion.x
        }
    }

    /// Makes it a fruit of this kind where it lies.
    fn turn_into(&mut self, content: &Content, world: &mut World, fruit: &Fruit) {
        self.fruit.clone_from(&fruit.id);
        self.level = fruit.level;
        self.radius = content.radius(fruit);
        world.shape(content, self.body, self.radius);
    }

    /// Reads its motion from the world. One whose middle has been forced into a wall is put back inside.
    fn follow(&mut self, content: &Content, world: &mut World) {
        let Motion { x, y, .. } = world.motion(self.body);
        if x.abs() > content.half_width() || y < 0.0 {
            let inside = [content.between_walls(x, self.radius), y.max(self.radius)];
            world.set_down(self.body, inside);
        }
        self.motion = world.motion(self.body);
    }
}

/// The fruit in a box, with its physics world.
#[derive(Clone, Serialize)]
pub struct Pile {
    /// In the order of their serial numbers.
    pieces: Vec<Piece>,
    last_serial: u32,
    #[serde(skip)]
    world: World,
}

impl Pile {
    pub(super) fn new(content: &Content) -> Self {
        Self {
            pieces: Vec::new(),
            last_serial: 0,
            world: World::new(content),
        }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Adds a fruit, unless the box holds as many as a game may. Returns its serial number.
    pub(super) fn add(
        &mut self,
        content: &Content,
        fruit: &Fruit,
        at: [f32; 2],
        is_dropped: bool,
    ) -> Option<u32> {
        let serial = self
            .last_serial
            .checked_add(1)
            .filter(|_| self.pieces.len() < MAX_ENTITIES)?;
        let radius = content.radius(fruit);
        let body = self.world.add(content, serial, at, radius);
        self.last_serial = serial;
        self.pieces.push(Piece {
            serial,
            fruit: fruit.id.clone(),
            level: fruit.level,
            radius,
            motion: self.world.motion(body),
            absorbing: None,
            is_falling: is_dropped,
            fresh_ticks: u32::from(is_dropped) * ticks_of(content.settings.drop_seconds),
            body,
        });
        Some(serial)
    }

    /// The height at which the middle of a fruit that falls straight down at `x` is stopped, and what stops it if the floor does not.
    pub fn landing(&self, x: f32, radius: f32) -> (f32, Option<&Piece>) {
        let mut landing = (radius, None);
        for piece in &self.pieces {
            let reach = radius + piece.radius;
            let aside = x - piece.motion.x;
            if aside.abs() < reach {
                let height = piece.motion.y + (reach * reach - aside * aside).sqrt();
                if height > landing.0 {
                    landing = (height, Some(piece));
                }
            }
        }
        landing
    }

    pub(super) fn is_at_rest(&self) -> bool {
        let is_done = |piece: &Piece| piece.counts() && piece.absorbing.is_none();
        self.pieces.iter().all(is_done) && self.world.is_at_rest()
    }

    pub(super) fn tick(&mut self, content: &Content, box_events: &mut Vec<BoxEvent>) {
        self.world.step();
        for piece in &mut self.pieces {
            let rise_before = piece.motion.velocity[1];
            piece.follow(content, &mut self.world);
            piece.fresh_ticks = piece.fresh_ticks.saturating_sub(1);
            // Whatever hits something stops gaining speed, even if it only jams between others.
            if piece.is_falling && piece.motion.velocity[1] >= rise_before {
                piece.is_falling = false;
                box_events.push(BoxEvent::Landed(piece.serial));
            }
            if let Some(absorbed) = &mut piece.absorbing {
                let share = 1.0 / f32::from(absorbed.ticks_left.max(1));
                absorbed.motion.x += (piece.motion.x - absorbed.motion.x) * share;
                absorbed.motion.y += (piece.motion.y - absorbed.motion.y) * share;
                absorbed.ticks_left = absorbed.ticks_left.saturating_sub(1);
            }
        }
        self.start_merges(content, box_events);
        self.finish_merges(content, box_events, |absorbed| absorbed.ticks_left == 0);
    }

    /// The oldest pair goes first, and takes its two out of every other pair.
    fn start_merges(&mut self, content: &Content, box_events: &mut Vec<BoxEvent>) {
        for serials in self.world.touching() {
            let position = |serial| {
                self.pieces
                    .binary_search_by_key(&serial, |piece| piece.serial)
            };
            let [Ok(first), Ok(second)] = serials.map(position) else {
                continue;
            };
            let one = &self.pieces[first];
            let other = &self.pieces[second];
            if one.level != other.level || one.absorbing.is_some() || other.absorbing.is_some() {
                continue;
            }
            let (kept, lost) = if one.survives(other) {
                (first, second)
            } else {
                (second, first)
            };
            let Piece {
                serial,
                motion,
                body,
                ..
            } = self.pieces[lost];
            self.pieces[kept].absorbing = Some(Absorbed {
                serial,
                motion,
                ticks_left: content.settings.merge_ticks,
            });
            box_events.push(BoxEvent::Touched {
                survivor: self.pieces[kept].serial,
                absorbed: serial,
            });
            self.pieces.remove(lost);
            self.world.remove(body);
        }
    }

    /// Lets each survivor grow whose merge `is_due`.
    pub(super) fn finish_merges(
        &mut self,
        content: &Content,
        box_events: &mut Vec<BoxEvent>,
        is_due: impl Fn(&Absorbed) -> bool,
    ) {
        for piece in &mut self.pieces {
            if piece
                .absorbing
                .take_if(|absorbed| is_due(absorbed))
                .is_none()
            {
                continue;
            }
            let score = content.fruit(&piece.fruit).map_or(0, |fruit| fruit.score);
            if let Some(grown) = content.above(piece.level) {
                piece.turn_into(content, &mut self.world, grown);
            }
            box_events.push(BoxEvent::Merged {
                survivor: piece.serial,
                level: piece.level,
                score,
            });
        }
    }

    /// Gives the box and each fruit their new size and material. Returns how many fruits went because their kind is gone.
    pub(super) fn reload(&mut self, content: &Content) -> usize {
        let before = self.pieces.len();
        self.world.build_box(content);
        self.pieces.retain_mut(|piece| {
            let Ok(fruit) = content.fruit(&piece.fruit) else {
                self.world.remove(piece.body);
                return false;
            };
            piece.turn_into(content, &mut self.world, fruit);
            piece.follow(content, &mut self.world);
            true
        });
        before - self.pieces.len()
    }
}
