//! Vectors, angles and times, the same on every platform.

use playbench_sim::TICKS_PER_SECOND;
use rapier2d::math::Rotation;
pub use rapier2d::math::Vector;
use serde::{Serialize, Serializer};

/// The seconds of one tick.
pub const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;

pub fn ticks_of(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}

pub fn seconds_of(ticks: u32) -> f32 {
    ticks as f32 / TICKS_PER_SECOND as f32
}

/// The direction that is so many degrees anticlockwise from the right.
pub fn direction_of(degrees: f32) -> Vector {
    if degrees == 0.0 {
        return Vector::X;
    }
    let (sine, cosine) = libm::sincosf(degrees.to_radians());
    Vector::new(cosine, sine)
}

pub fn degrees_of(direction: Vector) -> f32 {
    libm::atan2f(direction.y + 0.0, direction.x).to_degrees()
}

/// The rotation that takes the right to `direction`.
pub(super) fn rotation_to(direction: Vector) -> Rotation {
    Rotation::from_cos_sin_unchecked(direction.x, direction.y)
}

pub(super) fn as_pair<S: Serializer>(vector: &Vector, serializer: S) -> Result<S::Ok, S::Error> {
    vector.to_array().serialize(serializer)
}
