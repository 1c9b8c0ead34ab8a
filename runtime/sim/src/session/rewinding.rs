//! What only a session with a timeline does: going back, and going on from there.

use playbench_core::Project;

use super::{Driver, Session};
use crate::timeline::{Position, Timeline};
use crate::{BotSeats, Game, Recording, Start};

impl<G: Game> Session<G> {
    /// Where it is in its timeline, if it keeps one.
    pub fn position(&self) -> Option<Position> {
        Some(self.timeline.as_ref()?.position(&self.now))
    }

    /// Whether it stands in its past, whose inputs it gives again as time passes.
    pub fn is_rewound(&self) -> bool {
        self.timeline.as_ref().is_some_and(Timeline::is_rewound)
    }

    /// Moves towards a step of the timeline. A long way takes several calls, since each plays at most `max_steps`.
    /// Returns whether it has arrived.
    pub fn seek(&mut self, step: usize, max_steps: usize) -> bool {
        let Some(timeline) = &mut self.timeline else {
            return true;
        };
        self.now = timeline.seek(step, max_steps);
        timeline.position(&self.now).at == timeline.destination(step)
    }

    /// Unless it has a past, all inputs so far have set the play up, and it goes back no further than here.
    pub fn end_set_up(&mut self) {
        if let Some(timeline) = &mut self.timeline {
            timeline.end_set_up();
        }
    }

    /// Counts a turn-based game's inputs since the set-up as its past, though no tick may ever pass.
    pub fn begin_play(&mut self) {
        if let Some(timeline) = &mut self.timeline {
            timeline.begin_play();
        }
    }

    /// Hands the play to a person from here. What the past or the recording still held is forgotten.
    pub fn take_over(&mut self) {
        if let Some(timeline) = &mut self.timeline {
            timeline.truncate(&mut self.now);
            self.driver = Driver::Bots(G::Bot::default(), BotSeats::Opponents);
        }
    }

    /// Begins a new timeline with the progress so far and the next seed, so that a recording of it holds nothing earlier.
    pub fn restart_timeline(&mut self, content: &G::Content) {
        if let Some(timeline) = &self.timeline {
            let start = Start {
                at: None,
                seed: timeline.start.seed.wrapping_add(1),
            };
            if let Ok(fresh) = Self::rewindable(
                content,
                &start,
                Some(self.state().saved(content)),
                BotSeats::Opponents,
            ) {
                *self = fresh;
            }
        }
    }

    /// The timeline from its start to here, unless that start is forgotten. `content` is that of `project`.
    pub fn recording_so_far(&self, project: &Project, content: &G::Content) -> Option<Recording> {
        let timeline = self.timeline.as_ref()?;
        let mut recording =
            Recording::begin::<G>(project, &timeline.start, timeline.saved.as_ref());
        for step in timeline.steps_so_far()? {
            recording.push(step);
        }
        Some(self.with_ending(recording, content))
    }
}
