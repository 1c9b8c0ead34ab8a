//! Playing in a window, and the pieces of a window that the editor shares.

mod app;
pub mod art;
mod bar;
mod cabinet;
mod canvas;
mod curtain;
mod fonts;
mod keyboard;
mod launch;
mod menus;
mod notices;
mod online;
pub(crate) mod options;
mod rewind;
mod screens;
pub(crate) mod sliding;
mod sparks;
mod speaker;
pub mod theme;
mod typing;
pub mod widgets;

pub use app::play;
pub(crate) use cabinet::view;
pub use cabinet::{StartView, Trial, View};
pub(crate) use canvas::{Canvas, Look, Palette, keys_of};
pub(crate) use curtain::Curtain;
pub(crate) use fonts::is_language;
pub use fonts::missing_font_advice;
pub(crate) use keyboard::Keyboard;
pub use launch::{WindowError, launch};
pub use lucide_icons::Icon;
pub(crate) use menus::CONFIRM;
pub(crate) use online::Visit;
pub(crate) use screens::{Screens, Table};
pub(crate) use sparks::{Spark, Sparks};
pub use speaker::Audition;
