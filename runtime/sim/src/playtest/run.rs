//! One run: what a game's experiments play with, and note their readings in.

use std::collections::HashSet;
use std::fmt;

use playbench_core::Address;
use playbench_schemas::Identified;

use super::study::Row;
use super::{Lab, Metric};
use crate::{BotSeats, Game, Recording, RuleError, Session, Start, TICKS_PER_SECOND};

/// Unless a lab is told otherwise, a play that has no result after this long is a stalemate.
pub const DEFAULT_MINUTES: u32 = 60;
/// The longest that a lab can be told to wait for a result.
pub const MAX_MINUTES: u32 = 24 * 60;

/// Why the runs did not come to their end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlaytestError {
    Cancelled,
    /// A play of `subject` has no end. `start` is how it began.
    Stalemate {
        game: &'static str,
        subject: Box<Address>,
        start: Start,
        minutes: u32,
    },
    /// The rules refused to set an experiment up.
    Refused(RuleError),
}

impl fmt::Display for PlaytestError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => formatter.write_str("the playtest was cancelled"),
            Self::Refused(reason) => reason.fmt(formatter),
            Self::Stalemate {
                game,
                subject,
                start,
                minutes,
            } => write!(
                formatter,
                "a stalemate in `{subject}`: after {minutes} minutes of play, the bot has neither won nor lost\nSee it with `playbench play {game} --bot --seed {}{}`. If the game is meant to last so long, raise `playtest --minutes`",
                start.seed,
                start
                    .at
                    .as_ref()
                    .map(|id| format!(" --start {id}"))
                    .unwrap_or_default()
            ),
        }
    }
}

impl std::error::Error for PlaytestError {}

/// A game that bots are playing for an experiment.
pub struct Play<'a, G: Game> {
    session: Session<G>,
    content: &'a G::Content,
    start: Start,
}

impl<G: Game> Play<'_, G> {
    pub fn state(&self) -> &G {
        self.session.state()
    }

    /// Sets up a situation.
    pub fn apply(
        &mut self,
        inputs: impl IntoIterator<Item = G::Input>,
    ) -> Result<(), PlaytestError> {
        inputs
            .into_iter()
            .try_for_each(|input| self.session.apply(self.content, &input).map(drop))
            .map_err(PlaytestError::Refused)
    }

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

pub struct Run<'a> {
    lab: &'a Lab,
    /// The records that it measures.
    subjects: &'a HashSet<&'a Address>,
    number: u32,
    seed: u64,
    pub should_stop: &'a dyn Fn() -> bool,
    /// For each series, the sum and the count of its readings.
    readings: Vec<(f64, u32)>,
    /// The series whose plays are recorded.
    watched: Option<usize>,
    /// The last play that has ended, while any are recorded.
    last_play: Option<Recording>,
    /// Each reading of the watched series, with the play behind it.
    pub(super) witnessed: Vec<(f64, Recording)>,
}

fn mixed(seed: u64, text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(text, seed)
}

impl<'a> Run<'a> {
    pub(super) fn new(
        lab: &'a Lab,
        subjects: &'a HashSet<&'a Address>,
        number: u32,
        watched: Option<usize>,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            lab,
            subjects,
            number,
            // Short enough to type, and unlike those of the runs of any other seed.
            seed: mixed(lab.seed, &number.to_le_bytes()) >> 32,
            should_stop,
            readings: vec![(0.0, 0); lab.series.len()],
            watched,
            last_play: None,
            witnessed: Vec::new(),
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether it is the one that measures what involves no chance.
    pub fn is_first(&self) -> bool {
        self.number == 0
    }

    /// Whether someone wants to see its plays.
    pub fn is_watched(&self) -> bool {
        self.watched.is_some()
    }

    /// Whether anything is to be measured of this record.
    pub fn wants(&self, subject: &Address) -> bool {
        self.subjects.contains(subject)
    }

    /// A record's lot in this run. It goes by its oldest id, so a rename changes no draw, and a new record few.
    pub fn lot(&self, purpose: &str, record: &impl Identified) -> u64 {
        let oldest = record.was().0.first().map_or(record.id(), String::as_str);
        mixed(mixed(self.seed, purpose.as_bytes()), oldest.as_bytes())
    }

    /// One of `records`, each as likely.
    pub fn draw<'r, T: Identified>(
        &self,
        purpose: &str,
        records: impl Iterator<Item = &'r T>,
    ) -> Option<&'r T> {
        records.min_by_key(|record| self.lot(purpose, *record))
    }

    /// Starts a game on this run's seed, with a bot in every seat.
    pub fn begin<'c, G: Game>(
        &self,
        content: &'c G::Content,
        at: Option<&str>,
    ) -> Result<Play<'c, G>, PlaytestError> {
        let start = Start {
            at: at.map(str::to_owned),
            seed: self.seed,
        };
        let session = if self.is_watched() {
            Session::record(&self.lab.project, content, &start, None, BotSeats::All)
        } else {
            Session::start(content, &start, None, BotSeats::All)
        };
        Ok(Play {
            session: session.map_err(PlaytestError::Refused)?,
            content,
            start,
        })
    }

    /// Lets the bots play until the game has ended, or `is_far_enough`. A stalemate is laid to `subject`.
    pub fn play_until<G: Game>(
        &mut self,
        play: &mut Play<'_, G>,
        subject: &Address,
        is_far_enough: impl Fn(&G) -> bool,
    ) -> Result<(), PlaytestError> {
        while !play.state().has_ended(play.content) && !is_far_enough(play.state()) {
            if play.session.ticks()
                >= u64::from(self.lab.minutes) * u64::from(60 * TICKS_PER_SECOND)
            {
                return Err(PlaytestError::Stalemate {
                    game: self.lab.game,
                    subject: Box::new(subject.clone()),
                    start: play.start.clone(),
                    minutes: self.lab.minutes,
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

    pub fn play_out<G: Game>(
        &mut self,
        play: &mut Play<'_, G>,
        subject: &Address,
    ) -> Result<(), PlaytestError> {
        self.play_until(play, subject, |_| false)
    }

    /// Notes a reading from the last play. Several of one series in one run give their mean.
    pub fn note(&mut self, metric: &Metric, subject: &Address, value: impl Into<f64>) {
        let series = self.lab.positions.get(&(subject.clone(), metric.name));
        let Some(&series) = series.filter(|_| self.wants(subject)) else {
            return;
        };
        let (value, (sum, count)) = (value.into(), &mut self.readings[series]);
        (*sum, *count) = (*sum + value, *count + 1);
        if self.watched == Some(series) {
            self.witnessed
                .extend(self.last_play.clone().map(|play| (value, play)));
        }
    }

    pub(super) fn into_row(self) -> Row {
        self.readings
            .into_iter()
            .map(|(sum, count)| (count > 0).then(|| sum / f64::from(count)))
            .collect()
    }
}
