//! Internal to Playbench: plays its games on live content, in a window or over pipes.

#![forbid(unsafe_code)]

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
#[cfg(feature = "window")]
pub mod sokoban;
#[cfg(feature = "window")]
mod twenty48;
#[cfg(feature = "window")]
pub mod window;

use std::path::PathBuf;

use playbench_core::{GameDefinition, Project, Watching};
use playbench_games::{Game, Recording, Seats, Start};

pub use headless::HeadlessError;
pub use save::folder_name;

/// Where an online match is to be found.
#[derive(Clone)]
pub struct Rendezvous {
    /// The lobby's.
    pub address: String,
    /// It is joined if it is there, and else created.
    pub room: Option<String>,
    pub nickname: Option<String>,
}

/// How a game is to be played.
#[derive(Clone, Default)]
pub struct Setup {
    pub start: Start,
    /// The player's save. With none, nothing is read or kept.
    pub save: Option<PathBuf>,
    pub bots: Seats,
    /// The file that the play is recorded in.
    pub record: Option<PathBuf>,
    /// A recording that gives all the inputs.
    pub playback: Option<Recording>,
    /// Whether the play has a timeline to go back through, unless it is saved or recorded.
    pub is_rewindable: bool,
    /// Whether the timeline offers to keep the play in the project.
    pub is_keepable: bool,
    /// With one, a game that can be played online goes straight there.
    pub rendezvous: Option<Rendezvous>,
}

impl Setup {
    /// A person in a window has a save even if none is named. A bot or a recording does not play on theirs.
    pub fn with_usual_save(self, project: &Project, game: &str) -> Self {
        let is_person = self.bots == Seats::Opponents && self.playback.is_none();
        Self {
            save: self
                .save
                .or_else(|| save::usual_save(project, game).filter(|_| is_person)),
            ..self
        }
    }
}

pub type PlayOnline = fn(&Project, &Rendezvous) -> Result<(), HeadlessError>;

/// The ways in which one game can be played.
pub struct Playable {
    pub definition: fn() -> GameDefinition,
    /// Plays over standard input and output, until the input ends.
    pub headless: fn(&Project, Setup, Watching) -> Result<(), HeadlessError>,

    /// Has a bot play one online match with no window, if the game and this build have those.
    pub online: Option<PlayOnline>,
    #[cfg(feature = "window")]
    pub view: window::StartView,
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
