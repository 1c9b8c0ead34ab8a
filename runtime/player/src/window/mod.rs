//! Playing in a window.
//!
//! A game implements [`Screens`], and draws on a [`Canvas`]. A running game is seen from outside as a [`GameView`].

mod audio;
mod canvas;
pub mod cells;
mod command_screens;
mod game_window;
mod keyboard;
pub mod language;
pub mod options;
mod particles;
mod screens;
pub mod sliding;
mod touch_pad;
mod transition;
mod view;

pub use audio::{SoundError, SoundPreview};
pub use canvas::{
    ButtonStyle, Canvas, CanvasPalette, EndCard, FadeIn, MatchResult, PauseChoice, TextField,
    TopBar, text_color_on,
};
pub(crate) use command_screens::CommandScreens;
pub use egui;
pub(crate) use game_window::view;
pub use keyboard::{CONFIRM, Keyboard, TextInput, direction_of_key, keys_of};
pub use particles::{Particle, Particles};
pub use playbench_ui::Icon;
pub use screens::{OnlinePlayers, PlayContext, Screens, TitleCard};
pub use touch_pad::TouchButton;
pub(crate) use touch_pad::allow_long_presses;
pub use transition::ScreenTransition;
pub use view::{GameView, TryRequest};
