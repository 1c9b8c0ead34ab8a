//! The requests and the replies of the game protocol.

use std::collections::HashSet;
use std::path::Path;

use playbench_core::wording::quoted;
use playbench_core::{Address, Project};
use playbench_sim::playtest::{DeclaredMetric, MetricKind};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json, json};

use super::error::{Fault, shown};
use crate::turns::{Action, Outcome, Turn, hash_json};

const VERSION: u32 = 1;
const MAX_METRICS: usize = 256;
const MAX_NAME_CHARACTERS: usize = 40;
/// A line with one of these is meant as a reply, even if it is no JSON.
const REPLY_KEYS: [&str; 4] = ["\"metrics\"", "\"turns\"", "\"samples\"", "\"actions\""];

/// What Playbench's bots measure of a turn-based game.
pub(super) const WIN_RATE: &str = "win_rate";
pub(super) const RANDOM_WIN_RATE: &str = "random_win_rate";
pub(super) const STEPS: &str = "steps";

pub(super) fn hello(content: &Path) -> String {
    let content = content.to_string_lossy();
    format!(
        "{}\n",
        json!({"type": "hello", "protocol": VERSION, "content": content})
    )
}

/// A `run` or a `start`.
pub(super) fn begin(kind: &str, subject: &Address, seed: u32) -> String {
    // An address puts some ids in quotes, and a game wants them as its records have them.
    let subject = format!("{}/{}", subject.collection(), subject.id());
    format!(
        "{}\n",
        json!({"type": kind, "subject": subject, "seed": seed})
    )
}

pub(super) fn add_act(requests: &mut String, state: &RawValue, action: &Action) {
    let action = action.json().get();
    requests.extend([
        r#"{"type":"act","state":"#,
        state.get(),
        r#","action":"#,
        action,
        "}\n",
    ]);
}

/// Any reply. Each request takes the fields that it needs.
#[derive(Deserialize)]
pub(super) struct Reply {
    error: Option<Json>,
    metrics: Option<Vec<DeclaredMetric>>,
    turns: Option<String>,
    samples: Option<Map<String, Json>>,
    #[serde(default, deserialize_with = "even_null")]
    state: Option<Box<RawValue>>,
    actions: Option<Vec<Action>>,
    result: Option<Outcome>,
    score: Option<f64>,
    view: Option<Vec<String>>,
}

fn even_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Box::deserialize(value).map(Some)
}

/// Why a reply does not answer its request.
pub(super) type Reason = String;

pub(super) fn invalid(reason: &str, line: &str) -> Fault {
    Fault::Invalid {
        reason: shown(reason),
        line: shown(line),
    }
}

/// What a game says of itself in its reply to `hello`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Declaration {
    /// With those of Playbench's bots first, if it is turn-based.
    pub(super) metrics: Vec<DeclaredMetric>,
    /// The collection that it plays turn by turn.
    pub(super) turns: Option<String>,
}

impl Reply {
    /// There is none in a line of the game's log, which may be JSON with other keys.
    pub(super) fn parse(line: &str) -> Result<Option<Self>, Fault> {
        match serde_json::from_str::<Self>(line) {
            Ok(Self {
                error: Some(error), ..
            }) if error != false && error != "" => {
                let text = error
                    .as_str()
                    .map_or_else(|| error.to_string(), str::to_owned);
                Err(Fault::Reported(shown(&text)))
            }
            Ok(Self {
                metrics: None,
                turns: None,
                samples: None,
                state: None,
                actions: None,
                ..
            }) if line.trim() != "{}" => Ok(None),
            Ok(reply) => Ok(Some(reply)),
            Err(error) if error.is_data() || REPLY_KEYS.iter().any(|key| line.contains(key)) => {
                Err(invalid(
                    &error.to_string().replace("at line 1 ", "at "),
                    line,
                ))
            }
            Err(_) => Ok(None),
        }
    }

    /// Whether a playtest would make the same of both.
    pub(super) fn agrees_with(&self, other: &Self, metrics: &[DeclaredMetric]) -> bool {
        let sample = |reply: &Self, name: &str| reply.samples.as_ref()?.get(name).cloned();
        let hashes = |reply: &Self| {
            let actions = reply.actions.iter().flatten().map(Action::json);
            Vec::from_iter(
                reply
                    .state
                    .as_deref()
                    .into_iter()
                    .chain(actions)
                    .map(hash_json),
            )
        };
        (self.result, self.score) == (other.result, other.score)
            && metrics
                .iter()
                .all(|own| sample(self, &own.name) == sample(other, &own.name))
            && hashes(self) == hashes(other)
    }

    pub(super) fn into_declaration(self, project: &Project) -> Result<Declaration, Reason> {
        let (own, mut metrics) = (self.metrics.unwrap_or_default(), Vec::new());
        if own.len() > MAX_METRICS {
            return Err(format!(
                "it has more than {MAX_METRICS} metrics, which is the limit"
            ));
        }
        let mut seen = HashSet::new();
        if let Some(twice) = own
            .iter()
            .find(|own| !seen.insert((&own.name, &own.collection)))
        {
            return Err(format!("it declares {} twice", quoted(&twice.name)));
        }
        let of_bots = [
            (WIN_RATE, MetricKind::Rate),
            (RANDOM_WIN_RATE, MetricKind::Rate),
            (STEPS, MetricKind::Mean),
        ];
        if let Some(collection) = &self.turns {
            metrics.extend(of_bots.map(|(name, kind)| DeclaredMetric {
                name: name.to_owned(),
                collection: collection.clone(),
                kind,
            }));
        }
        let is_of_bots = |metric: &DeclaredMetric| {
            Some(&metric.collection) == self.turns.as_ref()
                && of_bots.iter().any(|(name, _)| *name == metric.name)
        };
        metrics.extend(own.into_iter().filter(|metric| !is_of_bots(metric)));
        if metrics.is_empty() {
            return Err("a reply to `hello` has `metrics` or `turns`".to_owned());
        }
        for metric in &metrics {
            project
                .collection(&metric.collection)
                .map_err(|error| error.to_string())?;
            if !(1..=MAX_NAME_CHARACTERS).contains(&metric.name.chars().count()) {
                return Err(format!(
                    "a metric's name has 1 to {MAX_NAME_CHARACTERS} characters"
                ));
            }
        }
        Ok(Declaration {
            metrics,
            turns: self.turns,
        })
    }

    pub(super) fn into_samples(self) -> Result<Map<String, Json>, Reason> {
        self.samples
            .ok_or_else(|| "a reply to `run` has `samples`".to_owned())
    }

    pub(super) fn into_turn(self) -> Result<Turn, Reason> {
        let actions = self.actions.or(self.result.map(|_| Vec::new()));
        let (Some(state), Some(actions)) = (self.state, actions) else {
            return Err("a reply to `start` or `act` has `state` and `actions`".to_owned());
        };
        Ok(Turn {
            state,
            // Nothing follows the end.
            actions: if self.result.is_some() {
                Vec::new()
            } else {
                actions
            },
            result: self.result,
            score: self.score,
            samples: self.samples.unwrap_or_default(),
            view: self.view.unwrap_or_default(),
        })
    }
}
