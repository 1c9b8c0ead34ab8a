//! Reads `playbench.ron`.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::codes;
use crate::definition::{GridDefinition, json_schema};
use crate::finding::Problem;
use crate::ron::{Document, Number};
use crate::schema::{self, Checker, Schema};

/// The version of the project format that this program reads and writes.
pub const FORMAT: u32 = 1;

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
    /// Globs of the files and folders that no collection claims, and that are no content.
    #[serde(default)]
    pub(super) ignore: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CollectionEntry {
    pub(super) files: Option<String>,
    pub(super) schema: Option<String>,
    pub(super) grid: Option<GridDefinition>,
}

pub(crate) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let (schema, problems) = schema::compile(&Arc::new(json_schema::<Manifest>()), &[]);
    schema.unwrap_or_else(|| panic!("the manifest's own schema is invalid: {problems:?}"))
});

impl Manifest {
    /// The manifest, or all that is wrong with it.
    pub(super) fn read(document: &Document) -> Result<Self, Vec<Problem>> {
        let root = document.root();
        if let Some(node) = root.get("format")
            && let Some(Number::Integer(format)) = node.as_number()
            && format > FORMAT.into()
        {
            let message = format!(
                "this project has format {format}, which is newer than this program's format {FORMAT}"
            );
            return Err(vec![
                Problem::new(codes::NEWER_FORMAT, node.span(), message)
                    .with_help("open it with a newer Playbench"),
            ]);
        }
        let mut checker = Checker::new(&SCHEMA, document);
        checker.value(SCHEMA.root(), root, "the project");
        let problems = [document.problems.clone(), checker.problems].concat();
        if !problems.is_empty() {
            return Err(problems);
        }
        serde_json::from_value(SCHEMA.read(SCHEMA.root(), root)).map_err(|error| {
            vec![Problem::new(
                codes::WRONG_TYPE,
                root.head(),
                error.to_string(),
            )]
        })
    }
}
