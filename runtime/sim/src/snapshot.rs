//! A play at one point, and the steps that move it on.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::{Game, RuleError, Start};

/// All that moves a play on.
#[derive(Clone)]
pub(crate) enum PlayStep<Input> {
    Input(Input),
    Tick,
}

#[derive(Clone, Default)]
struct Endings {
    /// The outcome of each game of the play, taken as it came to its result. A timeline's copies share them.
    outcomes: Vec<Arc<Json>>,
    has_ended: bool,
}

#[derive(Clone)]
pub(crate) struct Snapshot<G: Game> {
    pub(crate) state: G,
    pub(crate) ticks: u64,
    /// They are watched for only in a play that may be recorded, or is compared with a recording.
    endings: Option<Endings>,
}

impl<G: Game> Snapshot<G> {
    /// One that does not watch for endings.
    pub(crate) fn of(state: G) -> Self {
        Self {
            state,
            ticks: 0,
            endings: None,
        }
    }

    /// The first of a play that watches for endings.
    pub(crate) fn start(
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
    ) -> Result<Self, RuleError> {
        Ok(Self {
            endings: Some(Endings::default()),
            ..Self::of(G::start(content, start, saved)?)
        })
    }

    pub(crate) fn step(
        &mut self,
        content: &G::Content,
        step: &PlayStep<G::Input>,
    ) -> Result<Vec<G::Event>, RuleError> {
        let events = match step {
            PlayStep::Input(input) => self.state.apply(content, input)?,
            PlayStep::Tick => {
                self.ticks += 1;
                self.state.tick(content)
            }
        };
        if let Some(Endings {
            outcomes,
            has_ended,
        }) = &mut self.endings
        {
            let had_ended = std::mem::replace(has_ended, self.state.has_ended(content));
            if *has_ended && !had_ended {
                outcomes.push(self.state.outcome(content).into());
            }
        }
        Ok(events)
    }

    pub(crate) fn endings(&self) -> Vec<Json> {
        let outcomes = self.endings.iter().flat_map(|endings| &endings.outcomes);
        outcomes.map(|outcome| Json::clone(outcome)).collect()
    }
}
