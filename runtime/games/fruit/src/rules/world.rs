//! Circles between two walls and over a floor: the game's whole use of the physics engine.

use playbench_sim::TICKS_PER_SECOND;
use rapier2d::prelude::*;
use serde::Serialize;

use super::Content;

/// Half the side of the square blocks that are the walls and the floor. Nothing passes through so much in one tick.
const BLOCK: f32 = 128.0;

/// Circles at rest may lie this far apart, since the solver does not close the last gap.
const TOUCHING_GAP: f32 = 0.01;

/// Where a fruit is and how it moves. The middle of the floor is the origin, and y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Motion {
    pub x: f32,
    pub y: f32,
    /// The cosine and the sine of the angle that it has turned by.
    pub turn: [f32; 2],
    pub velocity: [f32; 2],
    pub spin: f32,
}

pub(super) type Body = RigidBodyHandle;

/// The physics world of one box.
pub(super) struct World {
    physics: PhysicsWorld,
    blocks: Vec<ColliderHandle>,
}

impl Clone for World {
    fn clone(&self) -> Self {
        let old = &self.physics;
        // The pipelines hold only scratch space, and there are no joints or soft bodies.
        let physics = PhysicsWorld {
            gravity: old.gravity,
            integration_parameters: old.integration_parameters,
            islands: old.islands.clone(),
            broad_phase: old.broad_phase.clone(),
            narrow_phase: old.narrow_phase.clone(),
            bodies: old.bodies.clone(),
            colliders: old.colliders.clone(),
            ccd_solver: old.ccd_solver.clone(),
            ..PhysicsWorld::default()
        };
        Self {
            physics,
            blocks: self.blocks.clone(),
        }
    }
}

fn of_material(shape: ColliderBuilder, content: &Content) -> ColliderBuilder {
    let physics = content.settings.physics;
    shape
        .friction(physics.friction as f32)
        .restitution(physics.bounce as f32)
}

impl World {
    pub(super) fn new(content: &Content) -> Self {
        let mut world = Self {
            physics: PhysicsWorld::new(),
            blocks: Vec::new(),
        };
        world.physics.integration_parameters.dt = 1.0 / TICKS_PER_SECOND as f32;
        world.build_box(content);
        world
    }

    /// Puts up the walls and the floor, in place of any that there were.
    pub(super) fn build_box(&mut self, content: &Content) {
        self.physics.gravity = Vector::new(0.0, -content.settings.physics.gravity as f32);
        for block in self.blocks.drain(..) {
            self.physics.remove_collider(block);
        }
        let aside = content.half_width() + BLOCK;
        let up = BLOCK / 2.0;
        for [x, y] in [[-aside, up], [aside, up], [0.0, -BLOCK]] {
            let block = ColliderBuilder::cuboid(BLOCK, BLOCK).translation(Vector::new(x, y));
            let block = of_material(block, content);
            self.blocks.push(self.physics.insert_collider(block, None));
        }
    }

    pub(super) fn add(
        &mut self,
        content: &Content,
        serial: u32,
        [x, y]: [f32; 2],
        radius: f32,
    ) -> Body {
        let body = RigidBodyBuilder::dynamic()
            .translation(Vector::new(x, y))
            .user_data(serial.into());
        let body = self.physics.insert_body(body);
        self.shape(content, body, radius);
        body
    }

    /// Gives a body its size and its material where it lies.
    pub(super) fn shape(&mut self, content: &Content, body: Body, radius: f32) {
        for collider in self.physics.bodies[body].colliders().to_vec() {
            self.physics.remove_collider(collider);
        }
        let circle = of_material(ColliderBuilder::ball(radius), content);
        self.physics.insert_collider(circle, Some(body));
        self.physics.bodies[body].set_angular_damping(content.settings.physics.rolling_drag as f32);
        self.physics.wake_up(body, true);
    }

    pub(super) fn remove(&mut self, body: Body) {
        self.physics.remove_body(body);
    }

    /// Moves a body, and stops it.
    pub(super) fn set_down(&mut self, body: Body, [x, y]: [f32; 2]) {
        let body = &mut self.physics.bodies[body];
        body.set_translation(Vector::new(x, y), true);
        body.set_linvel(Vector::ZERO, true);
    }

    pub(super) fn step(&mut self) {
        self.physics.step();
    }

    pub(super) fn motion(&self, body: Body) -> Motion {
        let body = &self.physics.bodies[body];
        Motion {
            x: body.translation().x,
            y: body.translation().y,
            turn: [body.rotation().re, body.rotation().im],
            velocity: body.linvel().to_array(),
            spin: body.angvel(),
        }
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.physics
            .bodies
            .iter()
            .all(|(_, body)| body.is_sleeping())
    }

    /// The serial numbers of the circles that touch, in order, with the lower of each pair first.
    pub(super) fn touching(&self) -> Vec<[u32; 2]> {
        let circle = |collider: ColliderHandle| {
            let collider = self.physics.colliders.get(collider)?;
            let body = self.physics.bodies.get(collider.parent()?)?;
            let radius = collider.shape().as_ball()?.radius;
            Some((body.user_data as u32, body.translation(), radius))
        };
        let serials = |pair: &ContactPair| {
            let (one, one_at, one_radius) = circle(pair.collider1)?;
            let (other, other_at, other_radius) = circle(pair.collider2)?;
            let gap = one_at.distance(other_at) - one_radius - other_radius;
            // A hard hit may have bounced them apart again within the tick.
            let has_touched = gap <= TOUCHING_GAP || pair.total_impulse_magnitude() > 0.0;
            has_touched.then_some([one.min(other), one.max(other)])
        };
        let pairs = self.physics.narrow_phase.contact_pairs();
        let mut pairs: Vec<_> = pairs.filter_map(serials).collect();
        pairs.sort_unstable();
        pairs
    }
}
