//! What attacks the gate.

use playbench_core::{Art, Text};
use playbench_schemas::{Allow, Draft, Was, record_type};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{MAX_GOLD, MAX_HIT_POINTS};

fn one<T: From<u8>>() -> T {
    1.into()
}

/// It follows the path, and takes from the gate the hit points that it has left.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Monster {
    /// What waves know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its picture.
    pub art: Art,
    /// Its hit points.
    #[schemars(range(min = 1, max = MAX_HIT_POINTS))]
    pub hp: u32,
    /// How many cells it covers in a second.
    #[schemars(range(min = 0.1, max = 30))]
    pub speed: f64,
    /// The gold that killing it pays.
    #[serde(default = "one::<u32>")]
    #[schemars(range(max = MAX_GOLD))]
    pub reward: u32,
    /// How large it is drawn.
    #[serde(default = "one::<f64>")]
    #[schemars(range(min = 0.3, max = 3))]
    pub size: f64,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Monster, "monsters");
