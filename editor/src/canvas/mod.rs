//! What the views in which things are placed have in common: zooming and panning, and handles to drag.

mod camera;
mod handles;

pub use camera::Camera;
pub use handles::{Handle, HandleEvents, Handles, Surface};
