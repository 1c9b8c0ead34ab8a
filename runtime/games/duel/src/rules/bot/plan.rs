//! The short runs and jumps that the bot chooses among, and where each would lead.

use crate::rules::{Body, Button, MovementStats, PressedButtons, Terrain};

/// A plan is followed for at least this many ticks, and then until it is on the ground.
const MIN_TICKS: u32 = 14;
/// One that is still in the air after so many leads nowhere.
pub(super) const MAX_TICKS: u32 = 150;

/// A short sequence of held buttons: a run, a jump or a drop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct MovePlan {
    /// The way that it steers at first, and from the tick `turn` on: -1, 0 or 1.
    sides: [f32; 2],
    turn: u32,
    jumps: bool,
    /// Whether it jumps again off each wall, and in the air if it can.
    climbs: bool,
    drops: bool,
}

impl MovePlan {
    pub(super) fn run(side: f32) -> Self {
        Self {
            sides: [side; 2],
            ..Self::default()
        }
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        let still = Self::default();
        let to = move |side: f32| {
            let steered = |first: f32, turn, second: f32| Self {
                sides: [first * side, second * side],
                turn,
                ..still
            };
            let jump = |plan| Self {
                jumps: true,
                ..plan
            };
            [
                Self::run(side),
                steered(1.0, 6, 0.0),
                steered(1.0, 14, -1.0),
                jump(Self::run(side)),
                jump(steered(1.0, 12, 0.0)),
                jump(steered(1.0, 26, 0.0)),
                jump(steered(0.0, 14, 1.0)),
                jump(steered(1.0, 10, -1.0)),
                Self {
                    climbs: true,
                    ..jump(Self::run(side))
                },
            ]
        };
        [
            still,
            Self {
                jumps: true,
                ..still
            },
            Self {
                drops: true,
                ..still
            },
        ]
        .into_iter()
        .chain(to(-1.0))
        .chain(to(1.0))
    }
}

/// A plan that is being carried out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlanRunner {
    plan: MovePlan,
    age: u32,
}

/// Where a plan leads.
pub(super) struct Prediction {
    pub(super) body: Body,
    pub(super) ticks: u32,
    pub(super) is_deadly: bool,
}

impl PlanRunner {
    pub(super) fn new(plan: MovePlan) -> Self {
        Self { plan, age: 0 }
    }

    /// What to hold on the next tick.
    pub(super) fn held(&mut self, body: &Body, movement: &MovementStats) -> PressedButtons {
        let MovePlan {
            sides,
            turn,
            jumps,
            climbs,
            drops,
        } = self.plan;
        let is_airborne = body.ground.is_none();
        let wants_jump = jumps && self.age <= 1 && !body.is_jumping()
            || climbs
                && is_airborne
                && body.velocity.y < 2.0
                && (body.is_on_wall() || body.has_air_jump(movement));
        // The key has to come up before it can be pressed again.
        let jump = if wants_jump {
            !body.is_jump_held()
        } else {
            body.is_jumping()
        };
        self.age += 1;
        PressedButtons::towards(sides[usize::from(self.age > turn)])
            .with(Button::Jump, jump)
            .with(Button::Down, drops && self.age <= 2)
    }

    /// Follows it to its end. `terrain` gives the arena so many ticks on, and `on_tick` is called after each tick.
    pub(super) fn simulate<'a>(
        mut self,
        mut body: Body,
        movement: &MovementStats,
        terrain: impl Fn(u32) -> &'a Terrain,
        mut on_tick: impl FnMut(u32, &Body),
    ) -> Prediction {
        for ticks in 1..=MAX_TICKS {
            body.step(self.held(&body, movement), movement, terrain(ticks));
            on_tick(ticks, &body);
            let is_deadly = terrain(ticks).is_deadly(body.at, movement.radius());
            if is_deadly
                || ticks >= MIN_TICKS
                    && body.ground.is_some()
                    && body.rush == 0
                    && self.comes_to_rest(body, movement, terrain(ticks))
            {
                return Prediction {
                    body,
                    ticks,
                    is_deadly,
                };
            }
        }
        Prediction {
            body,
            ticks: MAX_TICKS,
            is_deadly: false,
        }
    }

    /// Whether a fighter that let go of all keys here would stop on the ground.
    fn comes_to_rest(self, mut body: Body, movement: &MovementStats, terrain: &Terrain) -> bool {
        const BRAKING_TICKS: u32 = 6;
        for _ in 0..BRAKING_TICKS {
            if body.velocity.x == 0.0 {
                break;
            }
            body.step(PressedButtons::default(), movement, terrain);
            if body.ground.is_none() || terrain.is_deadly(body.at, movement.radius()) {
                return false;
            }
        }
        true
    }
}
