//! Internal to Playbench: plays its games on live content, in a window or over pipes.

#![forbid(unsafe_code)]

mod headless;
mod host;
mod save;
#[cfg(feature = "window")]
pub mod sokoban;
#[cfg(feature = "window")]
pub mod window;

use std::path::Path;

use playbench_core::{GameDefinition, Project, Watching};
use playbench_games::sokoban::Sokoban;
use playbench_games::{Game, Start};

pub use headless::HeadlessError;
pub use save::{folder_name, usual_save};

/// Plays over standard input and output, with a save if one is named, until the input ends.
pub type PlayHeadless = fn(&Project, Start, Option<&Path>, Watching) -> Result<(), HeadlessError>;

/// The ways in which one game can be played.
pub struct Playable {
    pub definition: fn() -> GameDefinition,
    pub headless: PlayHeadless,
    #[cfg(feature = "window")]
    pub view: window::StartView,
}

/// Every game.
pub const GAMES: &[Playable] = &[Playable {
    definition: Sokoban::definition,
    headless: headless::play::<Sokoban>,
    #[cfg(feature = "window")]
    view: window::view::<sokoban::SokobanScreens>,
}];

/// The game of this name.
pub fn game(name: &str) -> Option<&'static Playable> {
    GAMES.iter().find(|game| (game.definition)().name == name)
}
