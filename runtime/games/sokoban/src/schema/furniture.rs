//! What the shop sells.

use playbench_core::{Art, Color, Ref, Text};
use playbench_schemas::{Allow, Draft, Was, record_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MAX_COINS;

/// An item for the cat's room. It is bought once.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Furniture {
    /// What other content and players' saves know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its picture.
    pub art: Art,
    /// What it costs, in coins.
    #[schemars(range(max = MAX_COINS))]
    pub price: u32,
    /// How many cells of the room it covers.
    #[serde(default)]
    pub footprint: Footprint,
    /// Where in the room it goes.
    #[serde(default)]
    pub place: Place,
    /// For wallpaper and flooring, the colour behind the picture.
    pub color: Option<Color>,
    /// The items that must be owned before it can be bought.
    #[serde(default)]
    #[schemars(extend("uniqueItems" = true))]
    pub requires: Vec<Ref<Furniture>>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Furniture, "furniture");

/// A size in cells of the room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Footprint {
    /// Cells from left to right.
    #[schemars(range(min = 1, max = 32))]
    pub width: u8,
    /// Cells from top to bottom.
    #[schemars(range(min = 1, max = 32))]
    pub height: u8,
}

impl Default for Footprint {
    fn default() -> Self {
        Self {
            width: 1,
            height: 1,
        }
    }
}

/// Where in the room an item goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Place {
    /// It stands on the floor.
    #[default]
    Floor,
    /// It hangs on the wall.
    Wall,
    /// It stands on another item.
    OnTop,
    /// It covers the whole wall.
    Wallpaper,
    /// It covers the whole floor.
    Flooring,
}
