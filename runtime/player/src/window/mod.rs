//! Playing in a window, and the pieces of a window that the editor shares.

mod app;
pub mod art;
mod cabinet;
mod canvas;
mod fonts;
mod launch;
pub mod theme;
pub mod widgets;

pub use app::play;
pub(crate) use cabinet::{Screens, Table, view};
pub use cabinet::{StartView, Trial, View};
pub(crate) use canvas::{Canvas, Look, Palette};
pub use fonts::missing_font_advice;
pub use launch::{WindowError, launch};
pub use lucide_icons::Icon;
