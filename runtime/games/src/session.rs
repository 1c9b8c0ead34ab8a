//! A game under way, with whatever gives it inputs besides a person: bots, a recording, or its own past.

use std::sync::Arc;

use playbench_core::Project;
use serde_json::Value as Json;

use crate::game::{Game, Seats, Start};
use crate::recording::{Line, Lines, Recording};
use crate::timeline::{Position, Timeline};

#[derive(Clone)]
enum Driver<G: Game> {
    Bots(G::Bot, Seats),
    /// What is left of a recording, and the first of its inputs that named what the content does not have.
    Playback(Lines<G::Input>, Option<String>),
}

/// All that moves a play on.
#[derive(Clone)]
pub(crate) enum Step<Input> {
    Input(Input),
    Tick,
}

/// A play at one point.
#[derive(Clone)]
pub(crate) struct Moment<G: Game> {
    pub(crate) state: G,
    pub(crate) ticks: u64,
    /// The outcome of each game of the play, taken as it came to its result. A timeline's copies share them.
    endings: Vec<Arc<Json>>,
    is_at_ending: bool,
}

impl<G: Game> Moment<G> {
    pub(crate) fn start(
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
    ) -> Result<Self, String> {
        Ok(Self {
            state: G::start(content, start, saved)?,
            ticks: 0,
            endings: Vec::new(),
            is_at_ending: false,
        })
    }

    pub(crate) fn take(
        &mut self,
        content: &G::Content,
        step: &Step<G::Input>,
    ) -> Result<Vec<G::Event>, String> {
        let events = match step {
            Step::Input(input) => self.state.apply(content, input)?,
            Step::Tick => {
                self.ticks += 1;
                self.state.tick(content)
            }
        };
        let was_at_ending =
            std::mem::replace(&mut self.is_at_ending, self.state.has_ended(content));
        self.endings.extend(
            (self.is_at_ending && !was_at_ending).then(|| self.state.outcome(content).into()),
        );
        Ok(events)
    }
}

/// Play, replay, rewind and bot runs all go through this, so they all run the same step.
#[derive(Clone)]
pub struct Session<G: Game> {
    now: Moment<G>,
    driver: Driver<G>,
    recording: Option<Recording>,
    timeline: Option<Timeline<G>>,
}

impl<G: Game> Session<G> {
    pub fn start(
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: Seats,
    ) -> Result<Self, String> {
        Ok(Self {
            now: Moment::start(content, start, saved)?,
            driver: Driver::Bots(G::Bot::default(), bots),
            recording: None,
            timeline: None,
        })
    }

    /// Like [`Self::start`], keeping a recording. `content` is that of `project`.
    pub fn record(
        project: &Project,
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: Seats,
    ) -> Result<Self, String> {
        let recording = Some(Recording::begin::<G>(project, start, saved.as_ref()));
        Ok(Self {
            recording,
            ..Self::start(content, start, saved, bots)?
        })
    }

    /// Like [`Self::start`], keeping a timeline to go back through.
    pub fn rewindable(
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: Seats,
    ) -> Result<Self, String> {
        let session = Self::start(content, start, saved.clone(), bots)?;
        Ok(Self {
            timeline: Some(Timeline::new(start.clone(), saved, &session.now, content)),
            ..session
        })
    }

    /// A session that plays a recording as time passes, and takes no other input.
    pub fn replay(content: &G::Content, recording: &Recording) -> Result<Self, String> {
        Self::start(
            content,
            &recording.start(),
            recording.saved::<G>()?,
            Seats::Opponents,
        )?
        .playing_back(recording)
    }

    /// Like [`Self::replay`], keeping a timeline to go back through.
    pub fn rewindable_replay(content: &G::Content, recording: &Recording) -> Result<Self, String> {
        Self::rewindable(
            content,
            &recording.start(),
            recording.saved::<G>()?,
            Seats::Opponents,
        )?
        .playing_back(recording)
    }

    fn playing_back(self, recording: &Recording) -> Result<Self, String> {
        Ok(Self {
            driver: Driver::Playback(recording.lines::<G>()?, None),
            ..self
        })
    }

    /// A session that only holds a state which is played elsewhere, by a person or by `bots`.
    pub fn showing(state: G, bots: Seats) -> Self {
        let now = Moment {
            state,
            ticks: 0,
            endings: Vec::new(),
            is_at_ending: false,
        };
        Self {
            now,
            driver: Driver::Bots(G::Bot::default(), bots),
            recording: None,
            timeline: None,
        }
    }

    /// The same session with another bot than the game's usual one.
    pub fn with_bot(self, bot: G::Bot) -> Self {
        Self {
            driver: Driver::Bots(bot, Seats::All),
            ..self
        }
    }

    pub fn state(&self) -> &G {
        &self.now.state
    }

    /// The ticks that have been played.
    pub fn ticks(&self) -> u64 {
        self.now.ticks
    }

    /// The outcome of each game that has come to its result.
    pub fn endings(&self) -> Vec<Json> {
        self.now
            .endings
            .iter()
            .map(|ending| Json::clone(ending))
            .collect()
    }

    /// The first input of a playback that named what the content does not have.
    pub fn refusal(&self) -> Option<&str> {
        match &self.driver {
            Driver::Playback(_, refusal) => refusal.as_deref(),
            Driver::Bots(..) => None,
        }
    }

    /// Whether it has inputs to give with no person there.
    pub fn plays_itself(&self) -> bool {
        self.is_rewound()
            || match &self.driver {
                Driver::Bots(_, seats) => *seats == Seats::All,
                Driver::Playback(lines, _) => !lines.is_empty(),
            }
    }

    pub fn is_playback(&self) -> bool {
        matches!(self.driver, Driver::Playback(..))
    }

    /// Gives the rules a person's input, unless a recording or the past is being played.
    pub fn give(
        &mut self,
        content: &G::Content,
        input: &G::Input,
    ) -> Result<Vec<G::Event>, String> {
        if self.is_playback() || self.is_rewound() {
            return Ok(Vec::new());
        }
        self.take(content, Step::Input(input.clone()))
    }

    fn take(
        &mut self,
        content: &G::Content,
        step: Step<G::Input>,
    ) -> Result<Vec<G::Event>, String> {
        let events = self.now.take(content, &step)?;
        if let Some(recording) = &mut self.recording {
            recording.note(&step);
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
                events.extend(self.take(content, Step::Input(input)).unwrap_or_default());
            }
        }
        while let Driver::Playback(lines, _) = &mut self.driver {
            match lines.pop_front() {
                None => return events,
                Some((_, Line::Ticks(0))) => {}
                Some((number, Line::Ticks(left))) => {
                    lines.push_front((number, Line::Ticks(left - 1)));
                    self.end_set_up();
                    break;
                }
                Some((number, Line::Input(input))) => match (
                    self.take(content, Step::Input(input.clone())),
                    &mut self.driver,
                ) {
                    (Ok(more), _) => events.extend(more),
                    (Err(reason), Driver::Playback(_, refusal @ None)) => {
                        *refusal = Some(format!("input {number}, `{input}`: {reason}"))
                    }
                    (Err(_), _) => {}
                },
            }
        }
        events.extend(self.take(content, Step::Tick).unwrap_or_default());
        events
    }

    /// Fits the state to new content. Returns what a designer should be told about that.
    pub fn reload(&mut self, old: &G::Content, new: &G::Content) -> Vec<String> {
        let notes = self.now.state.reload(old, new);
        if let Some(recording) = &mut self.recording {
            recording.reloaded = true;
        }
        if let Some(timeline) = &mut self.timeline {
            timeline.reload(&mut self.now, new);
        }
        notes
    }

    /// The recording so far, if one is kept.
    pub fn recording(&self, content: &G::Content) -> Option<Recording> {
        Some(self.with_ending(self.recording.clone()?, content))
    }

    fn with_ending(&self, mut recording: Recording, content: &G::Content) -> Recording {
        (recording.endings, recording.outcome) = (self.endings(), self.state().outcome(content));
        recording
    }
}

/// What only a session with a timeline does.
impl<G: Game> Session<G> {
    pub fn position(&self) -> Option<Position> {
        Some(self.timeline.as_ref()?.position(&self.now))
    }

    /// Whether it stands in its past, whose inputs it gives again as time passes.
    pub fn is_rewound(&self) -> bool {
        self.timeline.as_ref().is_some_and(Timeline::is_rewound)
    }

    /// Moves towards a step of the timeline. A long way takes several calls, since each plays at most `most_steps`.
    pub fn seek(&mut self, step: usize, most_steps: usize) {
        if let Some(timeline) = &mut self.timeline {
            self.now = timeline.seek(step, most_steps);
        }
    }

    /// Unless time has passed, all inputs so far have set the play up, and it goes back no further than here.
    pub fn end_set_up(&mut self) {
        if let Some(timeline) = self
            .timeline
            .as_mut()
            .filter(|timeline| self.now.ticks == 0 && !timeline.is_rewound())
        {
            timeline.end_set_up();
        }
    }

    /// Hands the play to a person from here. What the past or the recording still held is forgotten.
    pub fn take_over(&mut self) {
        if let Some(timeline) = &mut self.timeline {
            timeline.cut(&mut self.now);
            self.driver = Driver::Bots(G::Bot::default(), Seats::Opponents);
        }
    }

    /// Begins a new timeline with the progress so far and the next seed, so that a recording of it holds nothing earlier.
    pub fn begin_anew(&mut self, content: &G::Content) {
        if let Some(timeline) = &self.timeline {
            let start = Start {
                at: None,
                seed: timeline.start.seed.wrapping_add(1),
            };
            if let Ok(fresh) = Self::rewindable(
                content,
                &start,
                Some(self.state().saved(content)),
                Seats::Opponents,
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
        timeline
            .steps_so_far()?
            .for_each(|step| recording.note(step));
        Some(self.with_ending(recording, content))
    }
}
