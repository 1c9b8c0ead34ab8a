//! A slice of a playtest as a file, and joining the slices again.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::declared::intern;
use super::{MAX_RUNS, PlaytestRules, Report, Samples, Study};

const VERSION: u64 = 1;

/// Every `count`th run, from run `number`. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slice {
    number: u32,
    count: u32,
}

/// Text that is no [`Slice`].
#[derive(Debug, thiserror::Error)]
#[error("it is I/N, with I from 1 to N: `2/4` is the second of four")]
pub struct InvalidSlice;

/// What is wrong with the file of a shard.
#[derive(Debug, thiserror::Error)]
pub enum ShardError {
    /// It has no text.
    #[error("it is empty, so the playtest that was to write it has failed")]
    Empty,
    /// It is not the JSON of a shard.
    #[error("it is damaged, or is no shard: {0}")]
    Damaged(#[from] serde_json::Error),
    /// It is other JSON.
    #[error("it is no shard: `playtest --shard I/N` prints one")]
    NoShard,
    /// It has this version of the format.
    #[error(
        "it has version {0}, from a newer Playbench than this one, which reads version {VERSION}"
    )]
    NewerVersion(u64),
    /// This program has no playtest of its game.
    #[error("it is of a game that this Playbench does not have")]
    UnknownGame,
    /// Its samples do not fit its runs and series.
    #[error("it is damaged: its samples are not those of its runs")]
    WrongSamples,
}

/// Why shards do not make one playtest.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    /// These two files differ in this.
    #[error("`{0}` and `{1}` are not shards of one playtest: {2}")]
    Different(String, String, String),
    /// These two files have the same slice.
    #[error("`{0}` and `{1}` are both shard {2}")]
    Duplicate(String, String, Slice),
    /// There is none.
    #[error("there is no shard to merge")]
    Empty,
    /// This one is missing.
    #[error("shard {0} is missing, so nothing is merged")]
    OneMissing(Slice),
    /// Several are missing.
    #[error("{count} shards are missing, so nothing is merged: {}", listed(*.count, .first))]
    Missing {
        /// How many.
        count: usize,
        /// The first of them.
        first: Vec<Slice>,
    },
}

fn listed(count: usize, first: &[Slice]) -> String {
    let more = if count > first.len() { " and more" } else { "" };
    Vec::from_iter(first.iter().map(Slice::to_string)).join(", ") + more
}

impl Slice {
    /// Every run.
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// Its runs, numbered from 0.
    pub fn of(self, runs: u32) -> Vec<u32> {
        (self.number - 1..runs)
            .step_by(self.count as usize)
            .collect()
    }

    fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.number)
    }
}

impl FromStr for Slice {
    type Err = InvalidSlice;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |(number, count): (&str, &str)| {
            Some(Self {
                number: number.parse().ok()?,
                count: count.parse().ok()?,
            })
        };
        text.split_once('/')
            .and_then(read)
            .filter(Self::is_valid)
            .ok_or(InvalidSlice)
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

/// The samples of one [`Slice`] of a playtest, as one machine writes them for [`Self::merge`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    version: u64,
    /// The version of Playbench, since another may have other bots.
    program: String,
    slice: Slice,
    study: Study,
}

impl Shard {
    /// `study` holds the runs of `slice`.
    pub fn new(slice: Slice, study: Study) -> Self {
        Self {
            version: VERSION,
            program: env!("CARGO_PKG_VERSION").to_owned(),
            slice,
            study,
        }
    }

    /// The report on its own runs, with all that merging needs under `shard`.
    pub fn to_json(&self) -> Json {
        let mut json = json!(Report::of(&self.study));
        json["shard"] = json!(self);
        json
    }

    /// `playtest_of` gives the title and the playtest of a game.
    pub(crate) fn from_text(
        text: &str,
        playtest_of: impl FnOnce(&str) -> Option<(&'static str, PlaytestRules)>,
    ) -> Result<Self, ShardError> {
        if text.trim().is_empty() {
            return Err(ShardError::Empty);
        }
        let mut json: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let shard = json.get_mut("shard").ok_or(ShardError::NoShard)?.take();
        if let Some(version) = shard["version"]
            .as_u64()
            .filter(|version| *version > VERSION)
        {
            return Err(ShardError::NewerVersion(version));
        }
        let mut shard: Self = serde_json::from_value(shard)?;
        let (title, metrics) = if shard.study.declared.is_empty() {
            let (title, rules) = playtest_of(&shard.study.game).ok_or(ShardError::UnknownGame)?;
            (title.to_owned(), rules.metrics)
        } else {
            (shard.study.game.clone(), intern(&shard.study.declared))
        };
        shard.study.title = title;
        shard.study.metrics = metrics;
        let Self { slice, study, .. } = &shard;
        let is_complete = |samples: &Samples| {
            let bounds: Option<Vec<_>> = samples
                .series
                .iter()
                .map(|series| Some(series.metric_among(metrics)?.sample_range()))
                .collect();
            let fits = |(sample, range): (&Option<f64>, &RangeInclusive<f64>)| {
                sample.is_none_or(|sample| range.contains(&sample))
            };
            samples.rows.keys().eq(&slice.of(study.runs))
                && bounds.is_some_and(|bounds| {
                    samples
                        .rows
                        .values()
                        .all(|row| row.len() == bounds.len() && row.iter().zip(&bounds).all(fits))
                })
        };
        let is_valid = slice.is_valid()
            && (1..=MAX_RUNS).contains(&study.runs)
            && is_complete(&study.samples)
            && study
                .baseline
                .iter()
                .all(|baseline| is_complete(&baseline.samples));
        if is_valid {
            Ok(shard)
        } else {
            Err(ShardError::WrongSamples)
        }
    }

    /// What keeps it from being a slice of the same playtest as `other`.
    fn difference(&self, other: &Self) -> Option<String> {
        let settings = |Self {
                            study,
                            slice,
                            program,
                            ..
                        }: &Self| {
            let against = study
                .baseline
                .as_ref()
                .map(|baseline| format!("{} ({})", baseline.name, baseline.samples.content));
            [
                ("the version of Playbench", program.clone()),
                ("the game", study.game.clone()),
                ("the number of shards", slice.count.to_string()),
                ("--runs", study.runs.to_string()),
                ("--seed", study.seed.to_string()),
                ("the hash of the content", study.samples.content.clone()),
                ("--against", against.unwrap_or_else(|| "nothing".to_owned())),
            ]
        };
        let series = |Self { study, .. }: &Self| {
            (
                study.declared.clone(),
                study.samples.series.clone(),
                study
                    .baseline
                    .as_ref()
                    .map(|baseline| baseline.samples.series.clone()),
            )
        };
        let mut pairs = settings(self).into_iter().zip(settings(other));
        let differing = pairs
            .find(|(own, other)| own != other)
            .map(|((what, own), (_, other))| {
                format!("{what} is {own} in one, and {other} in the other")
            });
        differing.or_else(|| {
            (series(self) != series(other)).then(|| "they measure different records".to_owned())
        })
    }

    /// Joins all the slices of one playtest, each given with the name of its file.
    pub fn merge(mut shards: Vec<(String, Self)>) -> Result<Study, MergeError> {
        const MAX_NAMED: usize = 8;
        shards.sort_by_key(|(_, shard)| shard.slice.number);
        for ((first_name, first), (name, shard)) in shards.iter().zip(shards.iter().skip(1)) {
            if let Some(difference) = first.difference(shard) {
                return Err(MergeError::Different(
                    first_name.clone(),
                    name.clone(),
                    difference,
                ));
            }
            if first.slice == shard.slice {
                return Err(MergeError::Duplicate(
                    first_name.clone(),
                    name.clone(),
                    shard.slice,
                ));
            }
        }
        let count = shards.first().ok_or(MergeError::Empty)?.1.slice.count;
        let is_missing = |number: &u32| {
            shards
                .binary_search_by_key(number, |(_, shard)| shard.slice.number)
                .is_err()
        };
        let first = Vec::from_iter(
            (1..=count)
                .filter(is_missing)
                .take(MAX_NAMED)
                .map(|number| Slice { number, count }),
        );
        match (&first[..], count as usize - shards.len()) {
            ([], _) => {}
            ([only], _) => return Err(MergeError::OneMissing(*only)),
            (_, count) => return Err(MergeError::Missing { count, first }),
        }
        let mut studies = shards.into_iter().map(|(_, shard)| shard.study);
        let mut whole = studies.next().expect("there is a first shard");
        for study in studies {
            whole.samples.rows.extend(study.samples.rows);
            if let Some((whole, part)) = whole.baseline.as_mut().zip(study.baseline) {
                whole.samples.rows.extend(part.samples.rows);
            }
        }
        Ok(whole)
    }
}
