//! An arena on one tick, and the collision queries on it.
//!
//! It is worked out from the round's clock, so a state holds no physics world and is cheap to roll back.

use rapier2d::math::Pose;
use rapier2d::parry::query::{PointQuery, Ray, RayCast};
use rapier2d::parry::shape::Cuboid;

use super::Seat;
use super::space::{Vector, direction_of, rotation_to, seconds_of};
use crate::schema::{Arena, Platform, PlatformKind};

/// A surface whose normal points up at least this much can be stood on: a slope of 50°.
pub(super) const FLOOR: f32 = 0.64;
/// The metres between two spots of a floor.
const SPOT_SPACING: f32 = 1.0;

/// A platform, a kill zone or a card's wall, where it is now.
#[derive(Clone, Copy, Debug)]
pub struct Collider {
    pub kind: PlatformKind,
    pose: Pose,
    /// Where it was a tick ago.
    before: Pose,
    shape: Cuboid,
    /// Half the size of the upright box round it.
    extent: Vector,
    /// The seat that it lets through.
    owner: Option<Seat>,
}

/// The contact between a circle and a collider.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// Points out of the collider.
    pub(super) normal: Vector,
    /// Under 0 where they overlap.
    pub(super) gap: f32,
}

fn pose_of(platform: &Platform, clock: u32) -> Pose {
    let seconds = seconds_of(clock);
    let travelled = platform.travel.map_or(Vector::ZERO, |travel| {
        Vector::new(travel.x, travel.y)
            * (1.0 - direction_of((seconds / travel.seconds).fract() * 360.0).x)
            / 2.0
    });
    let angle = (platform.angle + platform.spin * seconds) % 360.0;
    Pose::from_parts(
        Vector::new(platform.x, platform.y) + travelled,
        rotation_to(direction_of(angle)),
    )
}

pub fn is_moving(platform: &Platform) -> bool {
    platform.travel.is_some() || platform.spin != 0.0
}

impl Collider {
    /// A solid one that stands still, with its width along `direction`.
    pub(super) fn fixed(
        centre: Vector,
        direction: Vector,
        size: Vector,
        owner: Option<Seat>,
    ) -> Self {
        Self::at(
            Pose::from_parts(centre, rotation_to(direction)),
            size,
            owner,
        )
    }

    fn at(pose: Pose, size: Vector, owner: Option<Seat>) -> Self {
        let shape = Cuboid::new(size / 2.0);
        let [cosine, sine] = [pose.rotation.re.abs(), pose.rotation.im.abs()];
        let extent = Vector::new(
            cosine * size.x + sine * size.y,
            sine * size.x + cosine * size.y,
        ) / 2.0;
        Self {
            kind: PlatformKind::Solid,
            pose,
            before: pose,
            shape,
            extent,
            owner,
        }
    }

    pub fn of(platform: &Platform, clock: u32) -> Self {
        let collider = Self::at(
            pose_of(platform, clock),
            Vector::new(platform.width, platform.height),
            None,
        );
        let before = if is_moving(platform) {
            pose_of(platform, clock.saturating_sub(1))
        } else {
            collider.pose
        };
        Self {
            kind: platform.kind,
            before,
            ..collider
        }
    }

    /// Anticlockwise, from the lower left as it lies unturned.
    pub fn corners(&self) -> [Vector; 4] {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|corner| self.world_from_own(Vector::from(corner) * self.shape.half_extents))
    }

    pub fn world_from_own(&self, point: Vector) -> Vector {
        self.pose.transform_point(point)
    }

    pub fn own_from_world(&self, point: Vector) -> Vector {
        self.pose.inverse_transform_point(point)
    }

    /// How far the last tick has carried what stood at `point`.
    pub(super) fn carry(&self, point: Vector) -> Vector {
        if self.pose == self.before {
            return Vector::ZERO;
        }
        self.world_from_own(self.before.inverse_transform_point(point)) - point
    }

    pub(super) fn stops(&self, seat: Option<Seat>) -> bool {
        self.kind == PlatformKind::Solid && (seat.is_none() || self.owner != seat)
    }

    /// There is none if the gap is over `margin`.
    pub(super) fn contact(&self, centre: Vector, radius: f32, margin: f32) -> Option<Contact> {
        if ((centre - self.pose.translation).abs() - self.extent).max_element() > radius + margin {
            return None;
        }
        let own = self.own_from_world(centre);
        let nearest = self.shape.project_local_point(own, false);
        let outward = (own - nearest.point) * if nearest.is_inside { -1.0 } else { 1.0 };
        let distance = outward.length() * if nearest.is_inside { -1.0 } else { 1.0 };
        let on_edge = || (own / self.shape.half_extents).normalize_or(Vector::Y);
        let normal = self
            .pose
            .transform_vector(outward.try_normalize().unwrap_or_else(on_edge));
        Some(Contact {
            normal,
            gap: distance - radius,
        })
        .filter(|contact| contact.gap <= margin)
    }

    /// Where the middle of a circle would be, standing on it, about every metre.
    fn spots(&self, radius: f32) -> impl Iterator<Item = Vector> {
        let corners = self.corners();
        let sides =
            (0..4).map(move |side| (corners[side], corners[(side + 1) % 4] - corners[side]));
        let floors = sides.filter(|(_, along)| -along.normalize().perp().y >= FLOOR);
        floors.flat_map(move |(from, along)| {
            let count = (along.length() / SPOT_SPACING).ceil();
            (0..count as u16).map(move |spot| {
                from + along * (f32::from(spot) + 0.5) / count - along.normalize().perp() * radius
            })
        })
    }
}

/// The colliders of an arena on one tick.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// The arena's platforms in their order, and then any walls.
    pub colliders: Vec<Collider>,
    pub half_width: f32,
    pub height: f32,
}

impl Terrain {
    pub fn of(arena: &Arena, clock: u32) -> Self {
        Self {
            colliders: arena
                .platforms
                .iter()
                .map(|platform| Collider::of(platform, clock))
                .collect(),
            half_width: arena.width / 2.0,
            height: arena.height,
        }
    }

    pub(super) fn solids(&self, seat: Option<Seat>) -> impl Iterator<Item = &Collider> {
        self.colliders
            .iter()
            .filter(move |collider| collider.stops(seat))
    }

    /// Whether a circle overlaps what stops `seat`.
    pub fn is_blocked(&self, centre: Vector, radius: f32, seat: Option<Seat>) -> bool {
        self.solids(seat)
            .any(|collider| collider.contact(centre, radius, 0.0).is_some())
    }

    /// Whether a fighter here is out. Grazing a kill zone is forgiven.
    pub fn is_deadly(&self, centre: Vector, radius: f32) -> bool {
        centre.y < -radius
            || self.colliders.iter().any(|collider| {
                collider.kind == PlatformKind::KillZone
                    && collider.contact(centre, radius / 2.0, 0.0).is_some()
            })
    }

    /// The nearest place for a circle between the sides and under the top.
    pub(super) fn confine(&self, centre: Vector, radius: f32) -> Vector {
        Vector::new(
            centre
                .x
                .clamp(radius - self.half_width, self.half_width - radius),
            centre.y.min(self.height - radius),
        )
    }

    fn is_free(&self, centre: Vector, radius: f32, seat: Option<Seat>) -> bool {
        self.confine(centre, radius) == centre
            && !self.is_blocked(centre, 0.9 * radius, seat)
            && !self.is_deadly(centre, radius)
    }

    /// The nearest place that is neither in a wall nor deadly, above for choice. An arena may have none.
    pub(super) fn free_near(&self, centre: Vector, radius: f32, seat: Option<Seat>) -> Vector {
        const WAYS: [[f32; 2]; 8] = [
            [0.0, 1.0],
            [-1.0, 1.0],
            [1.0, 1.0],
            [-1.0, 0.0],
            [1.0, 0.0],
            [-1.0, -1.0],
            [1.0, -1.0],
            [0.0, -1.0],
        ];
        let centre = self.confine(centre.with_y(centre.y.max(radius)), radius);
        let distances =
            std::iter::successors(Some(0.0), |distance| Some(distance * 1.1 + radius / 2.0));
        let places = distances
            .take_while(|distance| *distance < self.height + 2.0 * self.half_width)
            .flat_map(|distance| {
                WAYS.map(|way| {
                    self.confine(centre + Vector::from(way).normalize() * distance, radius)
                })
            });
        let spots = std::iter::once_with(|| self.spots(radius))
            .flatten()
            .map(|(_, spot)| spot);
        places
            .chain(spots)
            .find(|place| self.is_free(*place, radius, seat))
            .unwrap_or(centre)
    }

    /// Every place to stand on, each with the index of its collider.
    pub(super) fn spots(&self, radius: f32) -> Vec<(usize, Vector)> {
        let floors = self.colliders.iter().enumerate().filter(|(_, collider)| {
            collider.kind != PlatformKind::KillZone && collider.owner.is_none()
        });
        floors
            .flat_map(|(index, collider)| collider.spots(radius).map(move |spot| (index, spot)))
            .filter(|(_, spot)| self.is_free(*spot, radius, None))
            .collect()
    }

    /// How far a line goes, up to `length`, until it meets what stops `seat`.
    pub(super) fn clear_length(
        &self,
        from: Vector,
        direction: Vector,
        length: f32,
        seat: Option<Seat>,
    ) -> f32 {
        let ray = Ray::new(from, direction);
        self.solids(seat).fold(length, |length, collider| {
            collider
                .shape
                .cast_ray(&collider.pose, &ray, length, true)
                .unwrap_or(length)
        })
    }
}
