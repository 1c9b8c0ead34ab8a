//! What a window holds while its player is online.

use playbench_core::Project;
use playbench_games::{Game, Session};
use playbench_net::{Ending, Lobby, Match, Online, Wish};

use super::foyer::Foyer;
use crate::window::Entrance;

pub(super) const RESULT: Entrance = Entrance { delay: 45 };

/// What to do in a lobby, once it is reached.
pub(super) enum Errand {
    Browse,
    Ask(Wish),
}

/// A match as the game's screens see it.
pub(crate) struct Remote<'a, G: Game> {
    pub(in crate::window) online: &'a Online<G>,
    pub(crate) facts: &'a Match,
    /// Whether the player is being asked if they want to give up.
    pub(in crate::window) is_asking: &'a mut bool,
}

/// A match that has begun.
pub(super) struct Underway<G: Game> {
    /// It only holds the latest state. The player's own session and save are left as they were.
    pub(super) session: Session<G>,
    pub(super) facts: Match,
    /// With the ticks since.
    pub(super) ending: Option<(Ending, u32)>,
    pub(super) is_asking: bool,
}

/// All that there is from when a player goes online until they come back.
pub(in crate::window::cabinet) struct Away<G: Game> {
    pub(super) foyer: Foyer,
    /// The lobby that runs on this machine, if one does.
    pub(super) lobby: Option<Lobby>,
    /// Whether it is that lobby which the player goes to, and not the one at the address.
    pub(super) is_at_home: bool,
    /// With one, it connects as soon as there is an address.
    pub(super) errand: Option<Errand>,
    pub(super) online: Option<Online<G>>,
    /// Content that has arrived while the old is staked on a match.
    pub(super) waiting_project: Option<Project>,
    pub(super) underway: Option<Underway<G>>,
}

impl<G: Game> Away<G> {
    /// The match's session and what goes with it, while there is one.
    pub(in crate::window::cabinet) fn seat(&mut self) -> Option<(&mut Session<G>, Remote<'_, G>)> {
        let (
            Underway {
                session,
                facts,
                is_asking,
                ..
            },
            online,
        ) = self.underway.as_mut().zip(self.online.as_ref())?;
        Some((
            session,
            Remote {
                online,
                facts,
                is_asking,
            },
        ))
    }

    pub(in crate::window::cabinet) fn is_in_match(&self) -> bool {
        self.underway.is_some()
    }

    pub(in crate::window::cabinet) fn is_moving(&self) -> bool {
        self.underway.as_ref().is_some_and(|underway| {
            underway
                .ending
                .is_none_or(|(_, ticks)| ticks < RESULT.ticks())
        })
    }

    /// Whether something lies over the match, and has the keys.
    pub(in crate::window::cabinet) fn is_covered(&self) -> bool {
        self.underway
            .as_ref()
            .is_some_and(|underway| underway.is_asking || underway.ending.is_some())
    }

    pub(in crate::window::cabinet) fn tick(&mut self) {
        if let Some((_, ticks)) = self
            .underway
            .as_mut()
            .and_then(|underway| underway.ending.as_mut())
        {
            *ticks += 1;
        }
    }

    /// Keeps new content back while a match is played on the old. Returns whether it has.
    pub(in crate::window::cabinet) fn holds_back(&mut self, project: &Project) -> bool {
        self.waiting_project = self.is_staked().then(|| project.clone());
        self.waiting_project.is_some()
    }

    pub(super) fn is_staked(&self) -> bool {
        self.online.as_ref().is_some_and(Online::is_staked)
    }
}

impl<G: Game> Drop for Away<G> {
    /// A window that closes takes the program with it, so the goodbye is waited for. A hosted lobby lasts until then, to relay it.
    fn drop(&mut self) {
        if let Some(online) = self.online.take() {
            online.close();
        }
    }
}
