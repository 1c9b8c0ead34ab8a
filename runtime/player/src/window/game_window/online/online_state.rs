//! What a window holds while its player is online.

use playbench_core::Project;
use playbench_net::{Lobby, MatchEnding, MatchInfo, MatchRequest, Online};
use playbench_sim::{Game, Session};

use super::lobby_screen::LobbyScreen;
use crate::window::screens::Remote;
use crate::window::{FadeIn, OnlinePlayers};

pub(super) const RESULT: FadeIn = FadeIn { delay: 45 };

/// What to do in a lobby, once it is reached.
pub(super) enum LobbyAction {
    Browse,
    Ask(MatchRequest),
}

/// A match that has begun.
pub(super) struct RunningMatch<G: Game> {
    /// It only holds the latest state. The player's own session and save are left as they were.
    pub(super) session: Session<G>,
    pub(super) info: MatchInfo,
    pub(super) players: OnlinePlayers,
    /// With the ticks since.
    pub(super) ending: Option<(MatchEnding, u32)>,
    pub(super) is_confirming_give_up: bool,
}

/// The state that lasts for as long as a player is online.
pub(in crate::window::game_window) struct OnlineState<G: Game> {
    pub(super) lobby_screen: LobbyScreen,
    /// The lobby that runs on this machine, if one does.
    pub(super) lobby: Option<Lobby>,
    /// Whether it is that lobby which the player goes to, and not the one at the address.
    pub(super) uses_own_lobby: bool,
    /// With one, it connects as soon as there is an address.
    pub(super) lobby_action: Option<LobbyAction>,
    pub(super) online: Option<Online<G>>,
    /// Content that has arrived while a match uses the old.
    pub(super) waiting_project: Option<Project>,
    pub(super) running_match: Option<RunningMatch<G>>,
}

impl<G: Game> OnlineState<G> {
    /// The match's session and what goes with it, while there is one.
    pub(in crate::window::game_window) fn seat(
        &mut self,
    ) -> Option<(&mut Session<G>, Remote<'_, G>)> {
        let (
            RunningMatch {
                session,
                players,
                is_confirming_give_up,
                ..
            },
            online,
        ) = self.running_match.as_mut().zip(self.online.as_ref())?;
        Some((
            session,
            Remote {
                send: Box::new(|input| online.apply(input)),
                players,
                is_confirming_give_up,
            },
        ))
    }

    pub(in crate::window::game_window) fn is_in_match(&self) -> bool {
        self.running_match.is_some()
    }

    pub(in crate::window::game_window) fn is_moving(&self) -> bool {
        self.running_match.as_ref().is_some_and(|running_match| {
            running_match
                .ending
                .is_none_or(|(_, ticks)| ticks < RESULT.ticks())
        })
    }

    /// Whether something lies over the match, and has the keys.
    pub(in crate::window::game_window) fn is_covered(&self) -> bool {
        self.running_match.as_ref().is_some_and(|running_match| {
            running_match.is_confirming_give_up || running_match.ending.is_some()
        })
    }

    pub(in crate::window::game_window) fn tick(&mut self) {
        if let Some((_, ticks)) = self
            .running_match
            .as_mut()
            .and_then(|running_match| running_match.ending.as_mut())
        {
            *ticks += 1;
        }
    }

    /// Defers new content while a match is played on the old. Returns whether it has.
    pub(in crate::window::game_window) fn defer_project(&mut self, project: &Project) -> bool {
        self.waiting_project = self.is_content_locked().then(|| project.clone());
        self.waiting_project.is_some()
    }

    pub(super) fn is_content_locked(&self) -> bool {
        self.online.as_ref().is_some_and(Online::is_content_locked)
    }
}

impl<G: Game> Drop for OnlineState<G> {
    /// A window that closes takes the program with it, so it waits until the disconnect is sent. A hosted lobby lasts until then, to relay it.
    fn drop(&mut self) {
        if let Some(online) = self.online.take() {
            online.close();
        }
    }
}
