//! Types as Rust games write them, with only `JsonSchema` added.

#![expect(dead_code, reason = "they are only read into")]

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub(super) struct Hp(pub(super) u32);
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub(super) struct Gold(pub(super) u32);
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
pub(super) struct ItemId(pub(super) String);
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
pub(super) enum Element {
    Fire,
    Ice,
    Poison,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Drop {
    pub(super) item: ItemId,
    pub(super) count: Range<u32>,
    pub(super) chance: f32,
}
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "type")]
pub(super) enum Ai {
    Melee { reach: f32 },
    Ranged { range: f32, cooldown: Duration },
    Idle,
}

/// assets/enemies/<name>.ron: one struct, named by the file
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Enemy {
    pub(super) name: String,
    pub(super) glyph: char,
    pub(super) hp: Hp,
    pub(super) scale: [f32; 3],
    pub(super) model: PathBuf,
    #[serde(default)]
    pub(super) resist: HashMap<Element, f32>,
    pub(super) respawn: Duration,
    pub(super) ai: Ai,
    #[serde(default)]
    pub(super) drops: Option<Vec<Drop>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Amount {
    Fixed(u32),
    Between(u32, u32),
}
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) enum Effect {
    Heal(Hp),
    Damage { element: Element, amount: Amount },
    Nothing,
}
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Item {
    pub(super) name: String,
    pub(super) price: Gold,
    pub(super) effects: Vec<Effect>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Placement {
    pub(super) x: f32,
    pub(super) y: f32,
}
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Spawn {
    pub(super) enemy: String,
    #[serde(flatten)]
    pub(super) at: Placement,
}
/// assets/levels/<name>.ron
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Level {
    pub(super) title: String,
    pub(super) spawns: Vec<Spawn>,
}

/// assets/config.ron: a single struct
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Config {
    pub(super) start_gold: Gold,
    pub(super) start_hp: Hp,
    pub(super) gravity: [f32; 3],
    pub(super) first_level: String,
}
