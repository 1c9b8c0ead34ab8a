//! The keywords of a field that holds entities.

use serde_json::Value as Json;

use super::keywords::{Checked, Keywords};

/// How the entities of a field are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EntityOptions {
    /// Whether positions and sizes are in pixels, and not in cells.
    pub is_in_pixels: bool,
    /// Whether the schema says which.
    pub has_unit: bool,
    /// Whether the player starts there, if the schema says.
    pub is_start: Option<bool>,
    /// Where they may stand.
    pub placement: Placement,
}

/// Where an entity may stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// In a cell that is not solid, and can be walked to.
    #[default]
    Floor,
    /// Also in a solid cell beside one of those, as a door or a lever does.
    Wall,
    /// Anywhere, also outside the level. It is not checked.
    Anywhere,
}

impl Placement {
    /// Each with its value of `x-placement`.
    pub const ALL: [(Self, &str); 3] = [
        (Self::Floor, "floor"),
        (Self::Wall, "wall"),
        (Self::Anywhere, "anywhere"),
    ];
}

impl EntityOptions {
    pub(super) fn read(keywords: &mut Keywords<'_>) -> Checked<Self> {
        let unit = keywords.take_as("x-unit", "\"cell\" or \"pixel\"", |unit| {
            unit.as_str()
                .filter(|unit| ["cell", "pixel"].contains(unit))
        })?;
        let start = keywords.take_as("x-start", "true or false", Json::as_bool)?;
        let expected = "\"floor\", \"wall\" or \"anywhere\"";
        let placement = keywords.take_as("x-placement", expected, |written| {
            Placement::ALL.into_iter().find(|(_, name)| written == name)
        })?;
        Ok(Self {
            has_unit: unit.is_some(),
            is_in_pixels: unit.is_some_and(|(unit, _)| unit == "pixel"),
            is_start: start.map(|(is_start, _)| is_start),
            placement: placement
                .map(|((placement, _), _)| placement)
                .unwrap_or_default(),
        })
    }
}
