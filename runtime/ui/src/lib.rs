//! The theme, fonts, art and widgets that the player and the editor share. It knows no game.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod art;
mod fonts;
#[cfg(not(target_family = "wasm"))]
mod launch;
pub mod theme;
mod twemoji;
pub mod widgets;

pub use fonts::{is_language, missing_font_advice};
#[cfg(not(target_family = "wasm"))]
pub use launch::{WindowError, launch};
pub use lucide_icons::Icon;
