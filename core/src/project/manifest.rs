//! Reads `playbench.ron`.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ExternalGame, IdSource, Rule};
use crate::codes;
use crate::definition::GridDefinition;
use crate::finding::RawFinding;
use crate::limits::{MAX_LAYERS, MAX_TILE_SIDE};
use crate::ron::{Document, Number};
use crate::schema::{self, Checker, Schema, json_schema};

/// The version of the project format that this program reads and writes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    #[schemars(range(min = 1))]
    #[expect(
        dead_code,
        reason = "it is read from the text, before anything else is trusted"
    )]
    format: u32,
    #[serde(default)]
    pub(super) languages: Vec<String>,
    /// The encoding of sheets, level files and grids that have no byte-order mark.
    pub(super) encoding: Option<String>,
    #[serde(default)]
    pub(super) games: Vec<String>,
    #[serde(default)]
    pub(super) collections: IndexMap<String, CollectionEntry>,
    /// The formula of each computed field, by its collection and then by its name.
    #[serde(default)]
    pub(super) computed: IndexMap<String, IndexMap<String, String>>,
    #[serde(default)]
    pub(super) rules: Vec<Rule>,
    #[serde(default)]
    pub(super) external_games: IndexMap<String, ExternalGame>,
    /// Globs of the files and folders that no collection claims, and that are no content.
    #[serde(default)]
    pub(super) ignore: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CollectionEntry {
    pub(super) files: Option<String>,
    /// Globs of the files and folders that are not its own, though its globs match them.
    #[serde(default)]
    pub(super) except: Vec<String>,
    pub(super) schema: Option<String>,
    pub(super) id: Option<IdSource>,
    pub(super) grid: Option<GridDefinition>,
    /// The layers of each record, from the bottom up.
    #[serde(default)]
    #[schemars(length(max = MAX_LAYERS), extend("default" = []))]
    pub(super) layers: Vec<GridDefinition>,
    /// The pixels of a cell of its layers, across and down. By default they are those of the first tileset's tiles.
    pub(super) cell_size: Option<(CellSide, CellSide)>,
    /// Whether its records are the project's tilesets.
    #[serde(default)]
    pub(super) tilesets: bool,
    /// Whether its records are the project's text for the words of its games' screens.
    #[serde(default)]
    pub(super) game_words: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct CellSide(#[schemars(range(min = 1, max = MAX_TILE_SIDE))] pub(super) u32);

/// The type of `playbench.ron`.
pub static MANIFEST_SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let (schema, raw_findings) = schema::compile(&Arc::new(json_schema::<Manifest>()), &[]);
    schema.unwrap_or_else(|| panic!("the manifest's own schema is invalid: {raw_findings:?}"))
});

impl Manifest {
    /// The manifest, or all that is wrong with it.
    pub(super) fn read(document: &Document) -> Result<Self, Vec<RawFinding>> {
        let root = document.root();
        if let Some(node) = root.get("format")
            && let Some(Number::Integer(format)) = node.as_number()
            && format > FORMAT_VERSION.into()
        {
            let message = format!(
                "this project has format {format}, which is newer than this program's format {FORMAT_VERSION}"
            );
            return Err(vec![
                RawFinding::new(codes::NEWER_FORMAT, node.span(), message)
                    .with_help("open it with a newer Playbench"),
            ]);
        }
        let mut checker = Checker::new(&MANIFEST_SCHEMA, document);
        checker.value(MANIFEST_SCHEMA.root(), root, "the project");
        let raw_findings = [document.findings.clone(), checker.findings].concat();
        if !raw_findings.is_empty() {
            return Err(raw_findings);
        }
        serde_json::from_value(MANIFEST_SCHEMA.read(MANIFEST_SCHEMA.root(), root)).map_err(
            |error| {
                vec![RawFinding::new(
                    codes::WRONG_TYPE,
                    root.head(),
                    error.to_string(),
                )]
            },
        )
    }
}

/// One of the words of a game's own screens, in place of the game's default.
#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct Word {
    /// The key that the game knows it by.
    id: String,
    /// A language that is left out keeps the game's default.
    text: crate::values::Text,
}
