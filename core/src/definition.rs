//! How a game that is built into Playbench declares its collections.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::Tile;
use crate::round_trip::{SchemaError, round_trip};
use crate::schema::record_schema;
use crate::values::{Color, RecordType};

/// A game that a project can name in `games`.
#[derive(Clone, Debug)]
pub struct GameDefinition {
    /// The name in `playbench.ron` and on the command line.
    pub name: &'static str,
    /// The name that players see.
    pub title: &'static str,
    /// The collections that it brings.
    pub collections: Vec<CollectionDefinition>,
    /// The defaults of the words on its screens, which a project can reword and translate.
    /// Each is the text of a RON file, as [`crate::Words::parse`] reads it.
    pub words: &'static [&'static str],
}

/// A collection whose schema comes from a Rust type.
#[derive(Clone, Debug)]
pub struct CollectionDefinition {
    /// Its name.
    pub name: &'static str,
    /// A glob of its RON files.
    pub files: &'static str,
    /// Writes its JSON Schema, which only a project that names the game needs.
    pub schema: fn() -> String,
    /// Its grid, if its records have one.
    pub grid: Option<GridDefinition>,
    /// Makes sure that its Rust type reads all that its schema allows.
    pub round_trip: fn() -> Result<(), SchemaError>,
}

impl CollectionDefinition {
    /// The collection of `T`, kept in the RON files that the glob `files` matches.
    pub fn of<T: RecordType>(files: &'static str) -> Self {
        Self {
            name: T::COLLECTION,
            files,
            schema: record_schema::<T>,
            grid: None,
            round_trip: round_trip::<T>,
        }
    }
}

/// A part of each record that is a CSV file: its one grid, or one of its layers.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GridDefinition {
    /// A glob of the CSV files. With none, each lies beside its record's RON file, as `ID.FIELD.csv`.
    pub files: Option<String>,
    /// The field that a file's rows fill.
    pub field: String,
    /// The tiles. With none, they are those of the project's tilesets.
    #[serde(default)]
    #[schemars(length(max = 1024), extend("default" = []))]
    pub palette: Vec<Tile>,
    /// The code of an empty cell. It is the first tile's unless given.
    pub empty: Option<i32>,
    /// The rows that a new record starts with.
    #[serde(default)]
    #[schemars(length(max = 256), inner(length(max = 256)))]
    pub starter: Vec<Vec<i32>>,
    /// How it is drawn.
    #[serde(default)]
    pub style: LayerStyle,
    /// Whether an empty cell is outside the level, so that blank rows and columns around it are dropped.
    #[serde(skip)]
    pub drops_margins: bool,
    /// The most rows and columns that the game can play, if that is fewer than a grid may have.
    #[serde(skip)]
    pub max_side: Option<usize>,
}

/// How a layer is drawn: in the painter, in a picture and in a Tiled map.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LayerStyle {
    /// Whether it is left out, as a layer of collision marks is.
    pub hidden: bool,
    /// From 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: f64,
    /// What its colours are multiplied by.
    pub tint: Option<Color>,
    /// The pixels by which it is moved to the right and down.
    pub offset: (i16, i16),
}

impl Default for LayerStyle {
    fn default() -> Self {
        Self {
            hidden: false,
            opacity: 1.0,
            tint: None,
            offset: (0, 0),
        }
    }
}
