//! One run: what a game's experiments play with, and note their measurements in.

use std::collections::{HashMap, HashSet};

use playbench_core::{Address, Project};
use playbench_schemas::Identified;

use super::Metric;
use super::series::Row;
use crate::{BotSeats, Game, Recording, RuleError, Session, Start, TICKS_PER_SECOND};

/// By default, a play that has no result after this long is a stalemate.
pub const DEFAULT_MINUTES: u32 = 60;
/// The longest that a playtest can be told to wait for a result.
pub const MAX_MINUTES: u32 = 24 * 60;

/// Why the runs did not come to their end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlaytestError {
    /// The caller has asked it to stop.
    #[error("the playtest was cancelled")]
    Cancelled,
    /// A play has no end.
    #[error(
        "a stalemate in `{subject}`: after {minutes} minutes of play, the bot has neither won nor lost\nSee it with `playbench play {game} --bot --seed {}{}`. If the game is meant to last so long, raise `playtest --minutes`",
        .start.seed,
        .start.at.as_ref().map(|id| format!(" --start {id}")).unwrap_or_default()
    )]
    Stalemate {
        /// The name of the game.
        game: String,
        /// The record that was being measured.
        subject: Box<Address>,
        /// How the play began.
        start: Start,
        /// How long it was played, in game time.
        minutes: u32,
    },
    /// The rules refused to set an experiment up.
    #[error(transparent)]
    Refused(#[from] RuleError),
    /// An external game has failed. The text says where and how, with its last log lines.
    #[error("{0}")]
    External(String),
    /// An external game has replied with an error of its own, as it may to content that it cannot play.
    #[error("{0}")]
    Reported(String),
}

/// A game that bots are playing for an experiment.
pub struct BotPlay<'a, G: Game> {
    session: Session<G>,
    content: &'a G::Content,
    start: Start,
}

impl<G: Game> BotPlay<'_, G> {
    /// The game's current state.
    pub fn state(&self) -> &G {
        self.session.state()
    }

    /// Sets up a situation.
    pub fn apply(
        &mut self,
        inputs: impl IntoIterator<Item = G::Input>,
    ) -> Result<(), PlaytestError> {
        for input in inputs {
            self.session.apply(self.content, &input)?;
        }
        Ok(())
    }

    /// The same play with another bot than the game's default one.
    pub fn with_bot(self, bot: G::Bot) -> Self {
        Self {
            session: self.session.with_bot(bot),
            ..self
        }
    }

    /// Another play that goes on from here.
    pub fn fork(&self) -> Self {
        Self {
            session: self.session.clone(),
            content: self.content,
            start: self.start.clone(),
        }
    }
}

/// What all runs of a playtest share.
#[derive(Clone, Copy)]
pub(super) struct RunConfig<'a> {
    pub(super) game: &'a str,
    pub(super) metrics: &'static [Metric],
    pub(super) project: &'a Project,
    pub(super) seed: u64,
    pub(super) minutes: u32,
    pub(super) series_count: usize,
    /// The index of the series of each subject's metrics.
    pub(super) positions: &'a HashMap<(Address, &'static str), usize>,
}

/// One run of a playtest. [`super::Playtest::experiment`] starts games with it, has bots play them, and notes what it measures.
pub struct Run<'a> {
    config: RunConfig<'a>,
    /// The records that it measures.
    subjects: &'a HashSet<&'a Address>,
    number: u32,
    seed: u64,
    /// Whether the run is cancelled. An experiment that takes long outside [`Self::play_until`] should ask.
    pub should_stop: &'a dyn Fn() -> bool,
    /// For each series, the sum and the count of its measurements.
    measurements: Vec<(f64, u32)>,
    /// The series whose plays are recorded.
    watched: Option<usize>,
    /// The last play that has ended, while any are recorded.
    last_play: Option<Recording>,
    /// Each measurement of the watched series, with the play behind it.
    pub(super) recordings: Vec<(f64, Recording)>,
}

fn mix_seed(seed: u64, text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(text, seed)
}

impl<'a> Run<'a> {
    pub(super) fn new(
        config: RunConfig<'a>,
        subjects: &'a HashSet<&'a Address>,
        number: u32,
        watched: Option<usize>,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            config,
            subjects,
            number,
            // Short enough to type, and unlike those of the runs of any other seed.
            seed: mix_seed(config.seed, &number.to_le_bytes()) >> 32,
            should_stop,
            measurements: vec![(0.0, 0); config.series_count],
            watched,
            last_play: None,
            recordings: Vec::new(),
        }
    }

    /// The seed that its games start with. An experiment takes all its randomness from it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether it is the one that measures what involves no chance.
    pub fn is_first(&self) -> bool {
        self.number == 0
    }

    /// Whether its plays are recorded, to be shown.
    pub fn is_recorded(&self) -> bool {
        self.watched.is_some()
    }

    /// Whether anything is to be measured of this record.
    pub fn wants(&self, subject: &Address) -> bool {
        self.subjects.contains(subject)
    }

    /// The game's metrics.
    pub fn metrics(&self) -> &'static [Metric] {
        self.config.metrics
    }

    /// A random number for a record in this run, to sort or choose by. Each `purpose` gives other numbers.
    ///
    /// It goes by the record's oldest id, so a rename changes no draw, and a new record few.
    pub fn random_key(&self, purpose: &str, record: &impl Identified) -> u64 {
        let oldest = record.was().0.first().map_or(record.id(), String::as_str);
        mix_seed(mix_seed(self.seed, purpose.as_bytes()), oldest.as_bytes())
    }

    /// One of `records`, each as likely.
    pub fn draw<'r, T: Identified>(
        &self,
        purpose: &str,
        records: impl Iterator<Item = &'r T>,
    ) -> Option<&'r T> {
        records.min_by_key(|record| self.random_key(purpose, *record))
    }

    /// Starts a game on this run's seed, with a bot in every seat.
    pub fn begin<'c, G: Game>(
        &self,
        content: &'c G::Content,
        at: Option<&str>,
    ) -> Result<BotPlay<'c, G>, PlaytestError> {
        let start = Start {
            at: at.map(str::to_owned),
            seed: self.seed,
        };
        let session = if self.is_recorded() {
            Session::record(self.config.project, content, &start, None, BotSeats::All)
        } else {
            Session::start(content, &start, None, BotSeats::All)
        };
        Ok(BotPlay {
            session: session?,
            content,
            start,
        })
    }

    /// Lets the bots play until the game has ended, or `is_far_enough`. A stalemate is reported on `subject`.
    pub fn play_until<G: Game>(
        &mut self,
        play: &mut BotPlay<'_, G>,
        subject: &Address,
        is_far_enough: impl Fn(&G) -> bool,
    ) -> Result<(), PlaytestError> {
        while !play.state().has_ended(play.content) && !is_far_enough(play.state()) {
            if play.session.ticks()
                >= u64::from(self.config.minutes) * u64::from(60 * TICKS_PER_SECOND)
            {
                return Err(PlaytestError::Stalemate {
                    game: self.config.game.to_owned(),
                    subject: Box::new(subject.clone()),
                    start: play.start.clone(),
                    minutes: self.config.minutes,
                });
            }
            if (self.should_stop)() {
                return Err(PlaytestError::Cancelled);
            }
            play.session.tick(play.content);
        }
        self.last_play = play.session.recording(play.content);
        Ok(())
    }

    /// Lets the bots play until the game has ended. A stalemate is reported on `subject`.
    pub fn play_out<G: Game>(
        &mut self,
        play: &mut BotPlay<'_, G>,
        subject: &Address,
    ) -> Result<(), PlaytestError> {
        self.play_until(play, subject, |_| false)
    }

    /// Notes a measurement from the last play. Several of one series in one run give their mean.
    pub fn note(&mut self, metric: &Metric, subject: &Address, value: impl Into<f64>) {
        let series = self.config.positions.get(&(subject.clone(), metric.name));
        let Some(&series) = series.filter(|_| self.wants(subject)) else {
            return;
        };
        let value = value.into();
        let (sum, count) = &mut self.measurements[series];
        *sum += value;
        *count += 1;
        if self.watched == Some(series)
            && let Some(play) = &self.last_play
        {
            self.recordings.push((value, play.clone()));
        }
    }

    pub(super) fn into_row(self) -> Row {
        self.measurements
            .into_iter()
            .map(|(sum, count)| (count > 0).then(|| sum / f64::from(count)))
            .collect()
    }
}
