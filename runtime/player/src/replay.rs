//! Plays a recording to its end with no window.

use playbench_core::Project;
use playbench_games::{Game, Recording, Session, content_hash};
use serde_json::Value as Json;

use crate::host::report;

/// How a recording ends on today's content.
pub struct Ending {
    pub endings: Vec<Json>,
    pub outcome: Json,
    /// The last state, as headless play prints it.
    pub state: Json,
    /// The hash of today's content.
    pub content: String,
    /// The first input that could not be given, and why.
    pub refusal: Option<String>,
}

pub(crate) fn replay<G: Game>(project: &Project, recording: &Recording) -> Result<Ending, String> {
    let content = G::load(project).map_err(|errors| {
        errors.iter().fold(
            "the game's content does not load:".to_owned(),
            |all, error| format!("{all}\n{error}"),
        )
    })?;
    let mut session = Session::<G>::replay(&content, recording)?;
    while session.plays_itself() {
        session.tick(&content);
    }
    let state = session.state();
    Ok(Ending {
        endings: session.endings().to_vec(),
        outcome: state.outcome(&content),
        state: report(state, &content),
        content: content_hash::<G>(project),
        refusal: session.refusal,
    })
}
