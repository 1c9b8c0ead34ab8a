//! Reads a file that is to be imported, and works out what it would change.

use std::path::Path;

use playbench_authoring::sheets::{
    ImportConflict, ImportError, ImportOptions, ImportPlan, plan_import, plan_new_collection,
};
use playbench_authoring::tiled::is_map;
use playbench_core::Project;
use playbench_core::files::{Contents, read_file};

use crate::context::ReadLevels;

/// How much of a file is shown in the chosen encoding.
const PREVIEW_LINES: usize = 3;
/// How much of a line or a cell is shown.
const MAX_SHOWN_CHARACTERS: usize = 200;

/// The collection that a file's records go in.
#[derive(Clone, PartialEq)]
pub(super) enum Destination {
    Existing(String),
    /// With no `id_columns`, the id is found in the file.
    New {
        name: String,
        id_columns: Vec<String>,
    },
}

/// What came of reading the file.
pub(super) struct ImportPreview {
    /// Its first lines that the encoding matters to. There are none if it cannot matter.
    pub(super) preview: Vec<String>,
    /// Those that are decided too.
    pub(super) conflicts: Vec<ImportConflict>,
    pub(super) import: Result<ImportPlan, ImportError>,
    /// The collection that it goes in, if it is a file of levels.
    pub(super) levels_of: Option<&'static str>,
}

impl ImportPreview {
    pub(super) fn of(
        project: &Project,
        destination: &Destination,
        (file, pasted): (&Path, Option<String>),
        options: &ImportOptions,
        read_levels: &ReadLevels,
    ) -> Self {
        let contents = match pasted.map_or_else(
            || read_file(file),
            |text| Ok(format!("\u{feff}{text}").into_bytes()),
        ) {
            Ok(bytes) => Contents::from(bytes),
            Err(error) => {
                let import = Err(format!("{} cannot be read: {error}", file.display()).into());
                return Self {
                    preview: Vec::new(),
                    conflicts: Vec::new(),
                    import,
                    levels_of: None,
                };
            }
        };
        let undecided = ImportOptions {
            encoding: options.encoding,
            ..ImportOptions::default()
        };
        let plan = |options: &ImportOptions| match destination {
            Destination::Existing(name) => plan_import(project, name, file, &contents, options),
            Destination::New { name, id_columns } => {
                plan_new_collection(project, name, file, &contents, id_columns, options.encoding)
            }
        };
        // A sheet may be a grid too, but not where it is meant for another collection.
        let is_meant = |collection: &str| {
            !is_sheet(file) || *destination == Destination::Existing(collection.to_owned())
        };
        let levels = read_levels(project, file, &contents, options)
            .filter(|(collection, _)| is_meant(collection) && !is_map(file));
        let (levels_of, levels) = levels.unzip();
        let mut import = levels.unwrap_or_else(|| plan(&undecided));
        let mut conflicts = Vec::new();
        if let Err(ImportError::Conflicts(all)) = &import {
            conflicts.clone_from(all);
            import = plan(options);
        }
        let encoding = options.encoding.unwrap_or(project.encoding());
        let is_malformed = matches!(import, Err(ImportError::Malformed(_)));
        let is_marked = [
            &b"\xef\xbb\xbf"[..],
            b"\xff\xfe",
            b"\xfe\xff",
            b"PK\x03\x04",
        ]
        .iter()
        .any(|mark| contents.bytes().starts_with(mark));
        let mut preview = Vec::new();
        if !is_marked && !is_map(file) {
            let text = encoding.decode_lossily(contents.bytes());
            let shows_all = text.is_ascii() && (is_malformed || options.encoding.is_some());
            let lines = text
                .split(['\r', '\n'])
                .filter(|line| !line.is_ascii() || shows_all && !line.is_empty());
            preview.extend(lines.take(PREVIEW_LINES).map(shortened));
        }
        Self {
            preview,
            conflicts,
            import,
            levels_of,
        }
    }
}

pub(crate) fn is_sheet(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["csv", "tsv", "xlsx", "json"]
        .iter()
        .any(|sheet| extension.eq_ignore_ascii_case(sheet))
}

pub(super) fn shortened(text: &str) -> String {
    text.chars().take(MAX_SHOWN_CHARACTERS).collect()
}
