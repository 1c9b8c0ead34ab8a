//! How a fighter runs, jumps and slides. The rules, the bot's look ahead and the editor's jump arc all use this one step.

use serde::Serialize;

use super::space::{TICK, Vector, as_pair, ticks_of};
use super::stats::Stats;
use super::terrain::{FLOOR, Terrain};
use super::{Button, PressedButtons, Seat};
use crate::schema::{Fighter, MAX_SPEED, PlatformKind, Stat};

/// A wall this near can be jumped off.
const WALL_GAP: f32 = 0.05;
/// A fighter that walks stays on a floor which falls away by up to this much.
const SNAP: f32 = 0.2;
/// A one-way platform lifts a fighter that has fallen this much short.
const LIFT: f32 = 0.15;
/// For so long after down is let go, one-way platforms still let a fighter through.
const DROP_TICKS: u32 = 10;

/// How one fighter moves, with its cards and the gimmick.
#[derive(Clone, Copy, Debug)]
pub struct MovementStats {
    base: Fighter,
    speed: f32,
    gravity: f32,
    jump_speed: f32,
    air_jumps: u8,
    seat: Option<Seat>,
}

impl MovementStats {
    pub fn new(base: Fighter, stats: &Stats, seat: Option<Seat>) -> Self {
        Self {
            base,
            speed: stats.of(Stat::Speed, base.speed).min(MAX_SPEED),
            gravity: stats.of(Stat::Gravity, base.gravity),
            // From the base gravity, so that less of it makes a jump higher.
            jump_speed: (2.0 * base.gravity * stats.of(Stat::JumpHeight, base.jump_height)).sqrt(),
            air_jumps: stats.of(Stat::AirJumps, 0.0) as u8,
            seat,
        }
    }

    pub(super) fn radius(&self) -> f32 {
        self.base.radius
    }
}

/// A fighter's position, velocity and jump timers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Body {
    #[serde(serialize_with = "as_pair")]
    pub at: Vector,
    #[serde(serialize_with = "as_pair")]
    pub velocity: Vector,
    /// The index of the collider that it stands on.
    pub ground: Option<usize>,
    /// The side of the wall that it last touched, -1 or 1.
    wall: f32,
    /// The ticks left in which it can jump off that wall, or from the ground, or a pressed jump counts.
    wall_grace: u32,
    ledge_grace: u32,
    buffer: u32,
    air_jumps_used: u8,
    was_jump_held: bool,
    /// Whether letting go would still cut its jump short.
    is_rising: bool,
    /// The ticks left in which it flies straight, or cannot steer, or passes one-way platforms.
    pub rush: u32,
    lock: u32,
    dropping: u32,
    /// The top of its latest fall.
    peak: f32,
    pub fallen: f32,
}

/// What happened in one step.
#[derive(Clone, Copy, Default)]
pub struct StepResult {
    pub has_jumped: bool,
    pub has_landed: bool,
}

impl Body {
    /// It may be in a wall, until it is [`Self::settled`].
    pub fn new(at: Vector) -> Self {
        Self {
            at,
            peak: at.y,
            ..Self::default()
        }
    }

    /// Out of any wall, and standing if there is a floor just under it.
    pub fn settled(mut self, movement: &MovementStats, terrain: &Terrain) -> Self {
        self.move_to_free_place(movement, terrain);
        self.ground = None;
        self.snap(movement, terrain);
        self
    }

    /// Fits it to platforms that have changed round it.
    pub(super) fn fit_to_terrain(&mut self, movement: &MovementStats, terrain: &Terrain) {
        self.move_to_free_place(movement, terrain);
        if self.ground.take().is_some() {
            let at = self.at;
            self.snap(movement, terrain);
            self.at = at;
        }
    }

    pub(super) fn is_jumping(&self) -> bool {
        self.is_rising
    }

    pub(super) fn is_jump_held(&self) -> bool {
        self.was_jump_held
    }

    pub(super) fn is_on_wall(&self) -> bool {
        self.wall_grace > 0 && self.ground.is_none()
    }

    pub(super) fn has_air_jump(&self, movement: &MovementStats) -> bool {
        self.air_jumps_used < movement.air_jumps
    }

    /// Gives it at least the speed of `velocity` that way, or else makes it fly at just that for `ticks`.
    pub(super) fn push(&mut self, velocity: Vector, ticks: u32) {
        let Some(way) = velocity.try_normalize() else {
            return;
        };
        if ticks > 0 {
            self.velocity = velocity;
            self.rush = ticks;
        } else {
            self.velocity += way * (velocity.length() - self.velocity.dot(way)).max(0.0);
        }
        self.is_rising = false;
    }

    pub fn step(
        &mut self,
        held: PressedButtons,
        movement: &MovementStats,
        terrain: &Terrain,
    ) -> StepResult {
        if let Some(collider) = self.ground.and_then(|ground| terrain.colliders.get(ground)) {
            self.at += collider.carry(self.at);
        }
        let is_pressed = held.has(Button::Jump) && !self.was_jump_held;
        self.was_jump_held = held.has(Button::Jump);
        for timer in [
            &mut self.wall_grace,
            &mut self.ledge_grace,
            &mut self.buffer,
            &mut self.lock,
            &mut self.dropping,
        ] {
            *timer = timer.saturating_sub(1);
        }
        if self.ground.is_some() {
            self.ledge_grace = ticks_of(movement.base.ledge_seconds) + 1;
            self.air_jumps_used = 0;
        }
        if is_pressed {
            self.buffer = ticks_of(movement.base.buffer_seconds) + 1;
        }
        if held.has(Button::Down) {
            self.dropping = DROP_TICKS;
        }
        let has_jumped = self.rush == 0 && self.steer(held, movement);
        let was_grounded = self.ground.take().is_some();
        self.travel(movement, terrain);
        if was_grounded && self.ground.is_none() && self.velocity.y <= 0.0 {
            self.snap(movement, terrain);
        }
        if self.rush == 1 {
            self.velocity = self.velocity.clamp_length_max(movement.speed);
        }
        self.rush = self.rush.saturating_sub(1);
        if was_grounded && self.ground.is_some() {
            self.peak = self.at.y;
        } else {
            self.peak = self.peak.max(self.at.y);
            self.fallen = self.peak - self.at.y;
        }
        StepResult {
            has_jumped,
            has_landed: !was_grounded && self.ground.is_some(),
        }
    }

    /// Returns whether it has jumped.
    fn steer(&mut self, held: PressedButtons, movement: &MovementStats) -> bool {
        let base = &movement.base;
        let side = held.stick().x;
        if self.lock == 0 {
            let seconds = if self.ground.is_some() {
                base.ground_seconds
            } else {
                base.air_seconds
            };
            let max_change = movement.speed.max(base.speed) * TICK / seconds;
            self.velocity.x +=
                (side * movement.speed - self.velocity.x).clamp(-max_change, max_change);
        }
        let has_jumped = self.buffer > 0 && self.jump(movement);
        self.is_rising &= self.velocity.y > 0.0;
        if self.is_rising && !self.was_jump_held {
            self.velocity.y *= base.jump_cut;
            self.is_rising = false;
        }
        let is_sliding =
            self.wall_grace >= ticks_of(base.ledge_seconds).max(1) && side == self.wall;
        let max_fall_speed = if is_sliding {
            base.slide_speed
        } else {
            base.fall_speed.max(-self.velocity.y)
        };
        self.velocity.y = (self.velocity.y - movement.gravity * TICK).max(-max_fall_speed);
        has_jumped
    }

    fn jump(&mut self, movement: &MovementStats) -> bool {
        if self.ledge_grace == 0 {
            if self.wall_grace > 0 {
                self.velocity.x = -self.wall * movement.base.wall_jump_speed;
                self.lock = ticks_of(movement.base.wall_jump_seconds);
            } else if self.has_air_jump(movement) {
                self.air_jumps_used += 1;
            } else {
                return false;
            }
        }
        // Half a tick's gravity more, so that the top of the jump is at its height.
        self.velocity.y = movement.jump_speed + movement.gravity * TICK / 2.0;
        self.is_rising = true;
        self.buffer = 0;
        self.ledge_grace = 0;
        self.wall_grace = 0;
        true
    }

    /// Moves in steps too short to pass through anything.
    fn travel(&mut self, movement: &MovementStats, terrain: &Terrain) {
        self.velocity = self.velocity.clamp_length_max(MAX_SPEED);
        let steps = (self.velocity.length() * TICK / (movement.radius() / 2.0))
            .ceil()
            .max(1.0);
        let mut is_pressed = false;
        for _ in 0..steps as u32 {
            let step = self.velocity * TICK / steps;
            self.at += step;
            // Getting out of one collider may lead into the next.
            is_pressed = (0..3).all(|_| self.resolve_overlaps(step.length(), movement, terrain));
        }
        if is_pressed {
            self.move_to_free_place(movement, terrain);
        }
    }

    /// Moves out of all that it overlaps. Returns whether it had to move far.
    fn resolve_overlaps(&mut self, step: f32, movement: &MovementStats, terrain: &Terrain) -> bool {
        let mut deepest = 0.0_f32;
        for (index, collider) in terrain.colliders.iter().enumerate() {
            let Some(contact) = collider.contact(self.at, movement.radius(), WALL_GAP) else {
                continue;
            };
            let is_floor = contact.normal.y >= FLOOR;
            let is_caught = collider.kind == PlatformKind::OneWay
                && is_floor
                && self.dropping == 0
                && self.velocity.y <= 0.0
                && contact.gap >= -step - LIFT;
            if !is_caught && !collider.stops(movement.seat) {
                continue;
            }
            if contact.normal.y.abs() < 0.3 {
                self.wall = -contact.normal.x.signum();
                self.wall_grace = ticks_of(movement.base.ledge_seconds) + 2;
            }
            if contact.gap > 0.0 {
                continue;
            }
            deepest = deepest.max(-contact.gap);
            if is_floor {
                // Straight up, so that it does not creep down a slope.
                self.at.y -= contact.gap / contact.normal.y;
                if self.velocity.y <= 0.0 {
                    self.velocity.y = 0.0;
                    self.ground = Some(index);
                }
            } else {
                self.at -= contact.normal * contact.gap;
                self.velocity -= contact.normal * self.velocity.dot(contact.normal).min(0.0);
            }
        }
        let inside = terrain.confine(self.at, movement.radius());
        self.velocity = Vector::select(inside.cmpeq(self.at), self.velocity, Vector::ZERO);
        deepest = deepest.max(inside.distance(self.at));
        self.at = inside;
        deepest > 0.02
    }

    /// A fighter that is crushed, or that a platform appears on, is put beside it.
    fn move_to_free_place(&mut self, movement: &MovementStats, terrain: &Terrain) {
        self.at = terrain.confine(self.at, movement.radius());
        if terrain.is_blocked(self.at, 0.7 * movement.radius(), movement.seat) {
            self.at = terrain.free_near(self.at, movement.radius(), movement.seat);
            self.peak = self.at.y;
        }
    }

    fn snap(&mut self, movement: &MovementStats, terrain: &Terrain) {
        let floors = terrain
            .colliders
            .iter()
            .enumerate()
            .filter_map(|(index, collider)| {
                let contact = collider.contact(self.at, movement.radius(), SNAP)?;
                let carries = collider.stops(movement.seat)
                    || collider.kind == PlatformKind::OneWay && self.dropping == 0;
                (carries && contact.normal.y >= FLOOR && contact.gap > -LIFT)
                    .then(|| (index, contact.gap / contact.normal.y))
            });
        if let Some((index, drop)) = floors.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.at.y -= drop;
            self.velocity.y = 0.0;
            self.ground = Some(index);
        }
    }
}
