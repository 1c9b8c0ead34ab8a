//! The short runs and jumps that the bot chooses among, and where each would lead.

use crate::rules::{Agility, Body, Button, Held, Terrain};

/// A manoeuvre is followed for at least this many ticks, and then until it is on the ground.
const SHORTEST: u32 = 14;
/// One that is still in the air after so many leads nowhere.
pub(super) const LONGEST: u32 = 150;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Manoeuvre {
    /// The way that it steers at first, and from the tick `turn` on: -1, 0 or 1.
    sides: [f32; 2],
    turn: u32,
    jumps: bool,
    /// Whether it jumps again off each wall, and in the air if it can.
    climbs: bool,
    drops: bool,
}

impl Manoeuvre {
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
            let jump = |manoeuvre| Self {
                jumps: true,
                ..manoeuvre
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

/// A manoeuvre under way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pilot {
    manoeuvre: Manoeuvre,
    age: u32,
}

/// Where a manoeuvre leads.
pub(super) struct Outcome {
    pub(super) body: Body,
    pub(super) ticks: u32,
    pub(super) is_deadly: bool,
}

impl Pilot {
    pub(super) fn new(manoeuvre: Manoeuvre) -> Self {
        Self { manoeuvre, age: 0 }
    }

    /// What to hold on the next tick.
    pub(super) fn held(&mut self, body: &Body, agility: &Agility) -> Held {
        let Manoeuvre {
            sides,
            turn,
            jumps,
            climbs,
            drops,
        } = self.manoeuvre;
        let is_airborne = body.ground.is_none();
        let wants_jump = jumps && self.age <= 1 && !body.is_jumping()
            || climbs
                && is_airborne
                && body.velocity.y < 2.0
                && (body.is_on_wall() || body.has_air_jump(agility));
        // The key has to come up before it can be pressed again.
        let jump = if wants_jump {
            !body.is_jump_held()
        } else {
            body.is_jumping()
        };
        self.age += 1;
        Held::towards(sides[usize::from(self.age > turn)])
            .with(Button::Jump, jump)
            .with(Button::Down, drops && self.age <= 2)
    }

    /// Follows it to its end. `terrain` gives the arena so many ticks on, and `watch` sees each of those ticks.
    pub(super) fn rehearse<'a>(
        mut self,
        mut body: Body,
        agility: &Agility,
        terrain: impl Fn(u32) -> &'a Terrain,
        mut watch: impl FnMut(u32, &Body),
    ) -> Outcome {
        for ticks in 1..=LONGEST {
            body.step(self.held(&body, agility), agility, terrain(ticks));
            watch(ticks, &body);
            let is_deadly = terrain(ticks).is_deadly(body.at, agility.radius());
            if is_deadly
                || ticks >= SHORTEST
                    && body.ground.is_some()
                    && body.rush == 0
                    && self.comes_to_rest(body, agility, terrain(ticks))
            {
                return Outcome {
                    body,
                    ticks,
                    is_deadly,
                };
            }
        }
        Outcome {
            body,
            ticks: LONGEST,
            is_deadly: false,
        }
    }

    /// Whether a fighter that let go of all keys here would stop on the ground.
    fn comes_to_rest(self, mut body: Body, agility: &Agility, terrain: &Terrain) -> bool {
        const BRAKING_TICKS: u32 = 6;
        (0..BRAKING_TICKS).all(|_| {
            body.velocity.x == 0.0 || {
                body.step(Held::default(), agility, terrain);
                body.ground.is_some() && !terrain.is_deadly(body.at, agility.radius())
            }
        })
    }
}
