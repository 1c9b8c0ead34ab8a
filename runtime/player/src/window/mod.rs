//! Playing in a window, and the pieces of a window that the editor shares.
//!
//! A game implements [`Screens`], and draws on a [`Canvas`]. A cabinet runs it, and is seen from outside as a [`View`].

mod app;
mod arcade;
pub mod art;
mod cabinet;
mod canvas;
pub(crate) mod cells;
mod curtain;
mod fonts;
mod keyboard;
pub(crate) mod language;
mod launch;
pub(crate) mod options;
mod screens;
pub(crate) mod sliding;
mod sparks;
mod speaker;
pub mod theme;
mod view;
pub mod widgets;

pub use app::play;
pub(crate) use cabinet::{Visit, view};
pub(crate) use canvas::{
    Canvas, EndCard, Entrance, Field, Look, Palette, PauseChoice, Standing, ink_on,
};
pub(crate) use curtain::Curtain;
pub use fonts::missing_font_advice;
pub(crate) use keyboard::{CONFIRM, Edit, Keyboard, direction_of_key, keys_of};
pub(crate) use language::Word;
pub use launch::{WindowError, launch};
pub use lucide_icons::Icon;
pub(crate) use screens::{Cover, Screens, Table};
pub(crate) use sparks::{Spark, Sparks};
pub use speaker::Audition;
pub(crate) use view::StartView;
pub use view::{Trial, View};
