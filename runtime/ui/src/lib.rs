//! The theme, fonts, art and widgets that the player and the editor share. It knows no game.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod art;
mod fonts;
mod launch;
pub mod theme;
mod twemoji;
pub mod widgets;

pub use fonts::{is_language, missing_font_advice};
pub use launch::{WindowError, launch};
pub use lucide_icons::Icon;
