//! Internal to Playbench: plays its games on live content, in a window or over pipes.

#![forbid(unsafe_code)]

mod headless;
mod host;
#[cfg(feature = "window")]
mod sokoban;
#[cfg(feature = "window")]
pub mod window;

use playbench_core::{GameDefinition, Project, Watching};
use playbench_games::sokoban::Sokoban;
use playbench_games::{Game, Start};

pub use headless::HeadlessError;

/// The ways in which one game can be played.
pub struct Playable {
    pub definition: fn() -> GameDefinition,
    /// Plays over standard input and output until the input ends.
    pub headless: fn(&Project, Start, Watching) -> Result<(), HeadlessError>,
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
