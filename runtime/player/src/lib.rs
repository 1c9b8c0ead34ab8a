//! Internal to Playbench: plays its games on live content, in a window or over pipes.

#![forbid(unsafe_code)]

mod data_folder;
#[cfg(feature = "window")]
pub mod defense;
#[cfg(feature = "window")]
pub mod duel;
#[cfg(feature = "window")]
pub mod fruit;
mod headless;
mod host;
mod save;
#[cfg(feature = "network")]
mod scripted;
mod setup;
#[cfg(feature = "window")]
pub mod sokoban;
#[cfg(feature = "window")]
mod twenty48;
#[cfg(feature = "window")]
pub mod window;

use playbench_core::{GameDefinition, Project, Watching};
use playbench_games::Game;

pub use data_folder::data_folder;
pub use headless::HeadlessError;
pub use setup::{Rendezvous, Setup};

type PlayOnline = fn(&Project, &Rendezvous) -> Result<(), HeadlessError>;

/// The ways in which one game can be played.
pub struct Playable {
    pub definition: fn() -> GameDefinition,
    /// Plays over standard input and output, until the input ends.
    pub headless: fn(&Project, Setup, Watching) -> Result<(), HeadlessError>,
    /// Has a bot play one online match with no window, if the game and this build have those.
    pub online: Option<PlayOnline>,
    #[cfg(feature = "window")]
    pub view: window::StartView,
    #[cfg(feature = "window")]
    cover: window::Cover,
}

/// The entry of a game, with the screens that it has where there are windows.
macro_rules! playable {
    ($game:ty, $screens:ty, online) => {
        Playable {
            #[cfg(feature = "network")]
            online: Some(scripted::play::<$game>),
            ..playable!($game, $screens)
        }
    };
    ($game:ty, $screens:ty) => {
        Playable {
            online: None,
            definition: <$game>::definition,
            headless: headless::play::<$game>,
            #[cfg(feature = "window")]
            view: window::view::<$screens>,
            #[cfg(feature = "window")]
            cover: <$screens as window::Screens>::COVER,
        }
    };
}

/// Every game.
pub const GAMES: &[Playable] = &[
    playable!(playbench_games::sokoban::Sokoban, sokoban::SokobanScreens),
    playable!(
        playbench_games::twenty48::Twenty48,
        twenty48::Twenty48Screens
    ),
    playable!(playbench_games::defense::Defense, defense::DefenseScreens),
    playable!(playbench_games::duel::Duel, duel::DuelScreens, online),
    playable!(
        playbench_games::fruit::FruitMerge,
        fruit::FruitScreens,
        online
    ),
];

/// The game of this name.
pub fn game(name: &str) -> Option<&'static Playable> {
    GAMES.iter().find(|game| (game.definition)().name == name)
}

#[cfg(all(test, feature = "window"))]
fn sample() -> Project {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content");
    Project::open(&root, playbench_schemas::games()).unwrap()
}
