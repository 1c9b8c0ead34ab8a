//! A platform's knobs, and what dragging each does to it.

use super::handles::Snap;
use crate::rules::Collider;
use crate::rules::space::{Vector, degrees_of, direction_of};
use crate::schema::{MAX_LENGTH, MIN_THICKNESS, Platform, Travel};

#[derive(Clone, Copy)]
pub(super) enum PlatformHandle {
    /// The side that faces this way when the platform is not turned.
    Side(Vector),
    Turn,
    /// The far end of its travel.
    Travel,
}

impl PlatformHandle {
    /// Each with its name and its place. The one that turns it is `arm` above it.
    pub(super) fn knobs(platform: &Platform, arm: f32) -> Vec<(Self, &'static str, Vector)> {
        let collider = Collider::of(platform, 0);
        let half = Vector::new(platform.width, platform.height) / 2.0;
        let sides = [
            (Vector::NEG_X, "Left edge"),
            (Vector::X, "Right edge"),
            (Vector::NEG_Y, "Lower edge"),
            (Vector::Y, "Upper edge"),
        ];
        // Those of a thin one stand off, to leave some of it to hold.
        let reach = half.max(Vector::splat(arm / 2.0));
        let mut knobs = Vec::from(sides.map(|(direction, name)| {
            (
                Self::Side(direction),
                name,
                collider.world_from_own(direction * reach),
            )
        }));
        knobs.push((
            Self::Turn,
            "Turn",
            collider.world_from_own(Vector::Y * (reach.y + arm)),
        ));
        knobs.extend(platform.travel.map(|travel| {
            (
                Self::Travel,
                "End of its travel",
                Vector::new(platform.x + travel.x, platform.y + travel.y),
            )
        }));
        knobs
    }

    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Side(_) => "Resize",
            Self::Turn => "Turn",
            Self::Travel => "Reroute",
        }
    }

    /// `platform` is as it was when the drag began.
    pub(super) fn dragged(
        self,
        platform: Platform,
        [from, to]: [Vector; 2],
        snap: Snap,
    ) -> Platform {
        let centre = Vector::new(platform.x, platform.y);
        let size = Vector::new(platform.width, platform.height);
        let placed = |centre: Vector, size: Vector| {
            let centre = centre.clamp(Vector::splat(-MAX_LENGTH), Vector::splat(MAX_LENGTH));
            Platform {
                x: centre.x,
                y: centre.y,
                width: size.x,
                height: size.y,
                ..platform
            }
        };
        match self {
            Self::Side(direction) => {
                let outward = direction_of(platform.angle).rotate(direction);
                let length = size.dot(direction.abs());
                let growth = snap
                    .length(length + (to - from).dot(outward))
                    .max(MIN_THICKNESS)
                    - length;
                placed(
                    centre + outward * growth / 2.0,
                    size + direction.abs() * growth,
                )
            }
            Self::Turn => Platform {
                angle: snap.degrees(degrees_of(-(to - centre).perp())),
                ..platform
            },
            Self::Travel => {
                let far = snap.place(to - centre);
                Platform {
                    travel: platform.travel.map(|travel| Travel {
                        x: far.x,
                        y: far.y,
                        ..travel
                    }),
                    ..platform
                }
            }
        }
    }
}

/// The numbers in which `new` differs, each with the path of its field.
pub(super) fn differences(
    old: &Platform,
    new: &Platform,
) -> impl Iterator<Item = (&'static [&'static str], f32)> {
    const PATHS: [&[&str]; 7] = [
        &["x"],
        &["y"],
        &["width"],
        &["height"],
        &["angle"],
        &["travel", "x"],
        &["travel", "y"],
    ];
    let [old, new] = [old, new].map(|platform| {
        let [x, y] = platform
            .travel
            .map_or([0.0; 2], |travel| [travel.x, travel.y]);
        [
            platform.x,
            platform.y,
            platform.width,
            platform.height,
            platform.angle,
            x,
            y,
        ]
    });
    (0..PATHS.len())
        .filter(move |index| (old[*index] - new[*index]).abs() > 0.0006)
        .map(move |index| (PATHS[index], new[index]))
}
