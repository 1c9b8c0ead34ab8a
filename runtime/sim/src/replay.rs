//! Plays a recording to its end, on today's content.

use playbench_core::Project;
use serde_json::Value as Json;

use crate::{Game, GameError, Recording, ReplayError, Session, content_hash};

/// How a recording ends on today's content.
#[derive(Clone)]
pub struct Replayed {
    /// The recording with that ending, and the hash of that content.
    pub updated: Recording,
    /// The first way in which it no longer ends as recorded.
    pub difference: Option<String>,
    /// The last state, as headless play prints it.
    pub state: Json,
}

type Playback = Box<dyn Fn(&Recording, &str) -> Result<Replayed, ReplayError> + Sync>;

/// One game's content, loaded once for any number of recordings.
pub(crate) struct Replayer {
    pub(crate) content_hash: String,
    play: Playback,
}

impl Replayer {
    pub(crate) fn of<G: Game>(project: &Project) -> Result<Self, GameError> {
        let content = G::load(project).map_err(GameError::Content)?;
        Ok(Self {
            content_hash: content_hash::<G>(project),
            play: Box::new(move |recording, hash| play_out::<G>(&content, hash, recording)),
        })
    }

    pub(crate) fn replay(&self, recording: &Recording) -> Result<Replayed, ReplayError> {
        (self.play)(recording, &self.content_hash)
    }
}

fn play_out<G: Game>(
    content: &G::Content,
    content_hash: &str,
    recording: &Recording,
) -> Result<Replayed, ReplayError> {
    let mut session = Session::<G>::replay(content, recording)?;
    while session.plays_itself() && session.playback_error().is_none() {
        session.tick(content);
    }
    if let Some(playback_error) = session.playback_error() {
        return Err(playback_error.clone());
    }
    let mut updated = recording.clone();
    updated.endings = session.endings();
    updated.outcome = session.state().outcome(content);
    updated.content = content_hash.to_owned();
    updated.reloaded = false;
    Ok(Replayed {
        difference: recording.difference(&updated.endings, &updated.outcome),
        state: session.state().full_report(content),
        updated,
    })
}
