//! Playing in a window, and the pieces of a window that the editor shares.

mod app;
pub mod art;
mod cabinet;
mod canvas;
mod curtain;
mod fonts;
mod launch;
pub(crate) mod options;
mod screens;
mod speaker;
pub mod theme;
pub mod widgets;

pub use app::play;
pub(crate) use cabinet::view;
pub use cabinet::{StartView, Trial, View};
pub(crate) use canvas::{Canvas, Look, Palette};
pub(crate) use curtain::Curtain;
pub use fonts::missing_font_advice;
pub use launch::{WindowError, launch};
pub use lucide_icons::Icon;
pub(crate) use screens::{Screens, Table};
pub use speaker::Audition;
