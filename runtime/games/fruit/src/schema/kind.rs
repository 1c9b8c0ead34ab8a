//! One link of the chain of fruit.

use playbench_core::{Art, Color, Text};
use playbench_schemas::{Allow, Draft, Was, record_type};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{MAX_LEVEL, MAX_SCORE, RADII};

/// A kind of fruit. Two that touch become one of the next level.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fruit {
    /// What commands and recordings know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its place in the chain. Levels count from 1, and each has one fruit.
    #[schemars(range(min = 1, max = MAX_LEVEL))]
    pub level: u8,
    /// Half its width, in the units of the box. It should be larger than that of the level below.
    #[schemars(range(min = *RADII.start(), max = *RADII.end()))]
    pub radius: f64,
    /// What merging two of these scores.
    #[schemars(range(max = MAX_SCORE))]
    pub score: u32,
    /// Its picture.
    pub art: Art,
    /// The colour of the disc behind the picture, which shows its true size.
    pub color: Color,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Fruit, "fruits");
