//! A game under way, with whatever gives it inputs besides a person: bots, a recording, or its own past.

mod rewinding;

use playbench_core::Project;
use serde_json::Value as Json;

use crate::game::{BotSeats, Game, MAX_TICKS, Start};
use crate::recording::{RecordedSteps, Recording};
use crate::snapshot::{PlayStep, Snapshot};
use crate::timeline::Timeline;
use crate::{ReplayError, RuleError};

#[derive(Clone)]
enum Driver<G: Game> {
    Bots(G::Bot, BotSeats),
    /// What is left of a recording, and the first of its inputs that named what the content does not have.
    Playback(RecordedSteps<G::Input>, Option<ReplayError>),
}

/// A game being played. Play, replay, rewind and bot runs all go through this, so they all run the same step.
#[derive(Clone)]
pub struct Session<G: Game> {
    now: Snapshot<G>,
    driver: Driver<G>,
    recording: Option<Recording>,
    /// Whether the play has gone on past all that a recording can hold, which then has its ending.
    is_recording_full: bool,
    timeline: Option<Timeline<G>>,
}

impl<G: Game> Session<G> {
    fn at(now: Snapshot<G>, bots: BotSeats) -> Self {
        Self {
            now,
            driver: Driver::Bots(G::Bot::default(), bots),
            recording: None,
            is_recording_full: false,
            timeline: None,
        }
    }

    /// Starts a play that keeps neither a recording nor a timeline.
    pub fn start(
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: BotSeats,
    ) -> Result<Self, RuleError> {
        Ok(Self::from_state(G::start(content, start, saved)?, bots))
    }

    /// Like [`Self::start`], keeping a recording. `content` is that of `project`.
    pub fn record(
        project: &Project,
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: BotSeats,
    ) -> Result<Self, RuleError> {
        let recording = Some(Recording::begin::<G>(project, start, saved.as_ref()));
        Ok(Self {
            recording,
            ..Self::at(Snapshot::start(content, start, saved)?, bots)
        })
    }

    /// Like [`Self::start`], keeping a timeline to go back through.
    pub fn rewindable(
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: BotSeats,
    ) -> Result<Self, RuleError> {
        let session = Self::at(Snapshot::start(content, start, saved.clone())?, bots);
        Ok(Self {
            timeline: Some(Timeline::new(start.clone(), saved, &session.now, content)),
            ..session
        })
    }

    /// A session that plays a recording as time passes, and takes no other input.
    pub fn replay(content: &G::Content, recording: &Recording) -> Result<Self, ReplayError> {
        let first = Snapshot::start(content, &recording.start(), recording.saved::<G>()?)?;
        Self::at(first, BotSeats::Opponents).playing_back(recording)
    }

    /// Like [`Self::replay`], keeping a timeline to go back through.
    pub fn rewindable_replay(
        content: &G::Content,
        recording: &Recording,
    ) -> Result<Self, ReplayError> {
        Self::rewindable(
            content,
            &recording.start(),
            recording.saved::<G>()?,
            BotSeats::Opponents,
        )?
        .playing_back(recording)
    }

    fn playing_back(self, recording: &Recording) -> Result<Self, ReplayError> {
        Ok(Self {
            driver: Driver::Playback(recording.steps::<G>()?, None),
            ..self
        })
    }

    /// A session that only holds a state which is played elsewhere, by a person or by `bots`.
    pub fn from_state(state: G, bots: BotSeats) -> Self {
        Self::at(Snapshot::of(state), bots)
    }

    /// The same session with another bot than the game's default one.
    pub fn with_bot(self, bot: G::Bot) -> Self {
        Self {
            driver: Driver::Bots(bot, BotSeats::All),
            ..self
        }
    }

    /// The game's current state.
    pub fn state(&self) -> &G {
        &self.now.state
    }

    /// The ticks that have been played.
    pub fn ticks(&self) -> u64 {
        self.now.ticks
    }

    /// The outcome of each game that has come to its result, if it keeps a recording or a timeline, or plays one back.
    pub fn endings(&self) -> Vec<Json> {
        self.now.endings()
    }

    /// The first input of a playback that named what the content does not have.
    pub fn playback_error(&self) -> Option<&ReplayError> {
        match &self.driver {
            Driver::Playback(_, playback_error) => playback_error.as_ref(),
            Driver::Bots(..) => None,
        }
    }

    /// Whether it has inputs to give with no person there.
    pub fn plays_itself(&self) -> bool {
        self.is_rewound()
            || match &self.driver {
                Driver::Bots(_, seats) => *seats == BotSeats::All,
                Driver::Playback(steps, _) => !steps.is_empty(),
            }
    }

    /// Whether a recording gives its inputs.
    pub fn is_playback(&self) -> bool {
        matches!(self.driver, Driver::Playback(..))
    }

    /// Gives the rules a person's input, unless a recording or the past is being played.
    pub fn apply(
        &mut self,
        content: &G::Content,
        input: &G::Input,
    ) -> Result<Vec<G::Event>, RuleError> {
        if self.is_playback() || self.is_rewound() {
            return Ok(Vec::new());
        }
        self.step(content, PlayStep::Input(input.clone()))
    }

    fn step(
        &mut self,
        content: &G::Content,
        step: PlayStep<G::Input>,
    ) -> Result<Vec<G::Event>, RuleError> {
        if matches!(step, PlayStep::Tick) && self.now.ticks == u64::from(MAX_TICKS) {
            self.recording = self.recording(content);
            self.is_recording_full = self.recording.is_some();
        }
        let events = self.now.step(content, &step)?;
        if let Some(recording) = self.running_recording() {
            recording.push(&step);
        }
        if let Some(timeline) = &mut self.timeline {
            timeline.push(step, &self.now);
        }
        Ok(events)
    }

    /// Lets bots, the recording or the past give their inputs, and then one tick pass. A playback that has ended stands still.
    pub fn tick(&mut self, content: &G::Content) -> Vec<G::Event> {
        let mut events = Vec::new();
        if self.is_rewound() {
            while let Some((is_tick, more)) = self
                .timeline
                .as_mut()
                .and_then(|timeline| timeline.redo(&mut self.now))
            {
                events.extend(more);
                if is_tick {
                    break;
                }
            }
            return events;
        }
        if let Driver::Bots(bot, seats) = &mut self.driver {
            for input in self.now.state.bot_inputs(content, bot, *seats) {
                events.extend(
                    self.step(content, PlayStep::Input(input))
                        .unwrap_or_default(),
                );
            }
        }
        while let Driver::Playback(steps, _) = &mut self.driver {
            let Some((number, step)) = steps.pop() else {
                return events;
            };
            let PlayStep::Input(input) = &step else {
                self.end_set_up();
                break;
            };
            match (self.step(content, step.clone()), &mut self.driver) {
                (Ok(more), _) => events.extend(more),
                (Err(reason), Driver::Playback(_, playback_error @ None)) => {
                    *playback_error = Some(ReplayError::Input(number, input.to_string(), reason));
                }
                (Err(_), _) => {}
            }
        }
        events.extend(self.step(content, PlayStep::Tick).unwrap_or_default());
        events
    }

    /// Fits the state to new content. Returns what a designer should be told about that.
    pub fn reload(&mut self, old: &G::Content, new: &G::Content) -> Vec<String> {
        let notes = self.now.state.reload(old, new);
        if let Some(recording) = self.running_recording() {
            recording.reloaded = true;
        }
        if let Some(timeline) = &mut self.timeline {
            timeline.reload(&mut self.now, new);
        }
        notes
    }

    /// The recording so far, if one is kept.
    pub fn recording(&self, content: &G::Content) -> Option<Recording> {
        let recording = self.recording.clone()?;
        Some(if self.is_recording_full {
            recording
        } else {
            self.with_ending(recording, content)
        })
    }

    /// Whether its recording has stopped, after a day of play.
    pub fn is_recording_full(&self) -> bool {
        self.is_recording_full
    }

    fn running_recording(&mut self) -> Option<&mut Recording> {
        self.recording.as_mut().filter(|_| !self.is_recording_full)
    }

    fn with_ending(&self, mut recording: Recording, content: &G::Content) -> Recording {
        recording.endings = self.endings();
        recording.outcome = self.state().outcome(content);
        recording
    }
}
