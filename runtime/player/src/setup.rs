//! How a game is to be played, as the command line or the editor says.

use std::path::PathBuf;

use playbench_core::Project;
#[cfg(feature = "network")]
use playbench_net::MatchRequest;
use playbench_sim::{BotSeats, Recording, Start};

use crate::save;

/// Connects to a lobby, for a match of `G`.
#[cfg(feature = "network")]
pub(crate) type Connect<G> = fn(playbench_net::ClientConfig) -> playbench_net::Online<G>;
/// This build has no network, so nothing connects.
#[cfg(not(feature = "network"))]
pub(crate) type Connect<G> = fn(std::convert::Infallible) -> G;

/// Where an online match is to be found.
#[derive(Clone)]
pub struct OnlineSetup {
    /// The lobby's address.
    pub address: String,
    /// It is joined if it is there, and else created.
    pub room: Option<String>,
    /// The player's name in the lobby.
    pub nickname: Option<String>,
}

#[cfg(feature = "network")]
impl OnlineSetup {
    /// The room that it names, or else a quick match.
    pub(crate) fn request(&self) -> Result<MatchRequest, playbench_net::NameError> {
        self.room.as_ref().map_or(Ok(MatchRequest::Quick), |room| {
            room.parse().map(MatchRequest::JoinOrCreate)
        })
    }
}

/// How a game is to be played.
#[derive(Clone, Default)]
pub struct Setup {
    /// The seed, and the level to start at.
    pub start: Start,
    /// The player's save. With none, nothing is read or kept.
    pub save: Option<PathBuf>,
    /// The seats that bots play.
    pub bots: BotSeats,
    /// The file that the play is recorded in.
    pub record: Option<PathBuf>,
    /// A recording that gives all the inputs.
    pub playback: Option<Recording>,
    /// Whether the play has a timeline to go back through, unless it is saved or recorded.
    pub is_rewindable: bool,
    /// Whether the timeline offers to keep the play in the project.
    pub can_save_replay_test: bool,
    /// Whether the playtest bar has a way back to the menu of games.
    pub is_from_menu: bool,
    /// Whether a tester plays it, who has no playtest bar. The play is then recorded in memory.
    pub is_for_tester: bool,
    /// The language of a player who has not chosen one.
    pub language: Option<String>,
    /// With one, a game that can be played online goes straight there.
    pub online: Option<OnlineSetup>,
}

impl Setup {
    /// A person in a window has a save even if none is named. A bot or a recording does not play on theirs.
    pub fn with_default_save(self, project: &Project, game: &str) -> Self {
        let is_person = self.bots == BotSeats::Opponents && self.playback.is_none();
        Self {
            save: self
                .save
                .or_else(|| is_person.then(|| save::default_save(project, game))?),
            ..self
        }
    }
}
