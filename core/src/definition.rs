//! How a game that is built into Playbench declares its collections.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::grid::Tile;
use crate::round_trip::{SchemaError, round_trip};
use crate::schema::record_schema;
use crate::values::RecordType;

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

/// The part of each record that is a CSV file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GridDefinition {
    /// A glob of the CSV files.
    pub files: String,
    /// The field that a file's rows fill.
    pub field: String,
    /// The tiles.
    #[schemars(length(min = 1, max = 1024))]
    pub palette: Vec<Tile>,
    /// The code of an empty cell. It is the first tile's unless given.
    pub empty: Option<i32>,
    /// The rows that a new record starts with.
    #[serde(default)]
    #[schemars(length(max = 256), inner(length(max = 256)))]
    pub starter: Vec<Vec<i32>>,
    /// Whether an empty cell is outside the level, so that blank rows and columns around it are dropped.
    #[serde(skip)]
    pub drops_margins: bool,
}
