//! A whole project as another engine reads it: JSON, JSON Schemas and the assets that they name.

mod asset_paths;
mod folder;
mod game_pack;
mod grid;
mod hashes;
mod scalars;
mod standard;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::PathBuf;

use asset_paths::normalize_asset_paths;
pub use folder::{ExportFolder, ExportSummary};
pub use game_pack::{GamePack, zip_of};
use playbench_core::project::Collection;
use playbench_core::schema::Role;
use playbench_core::{Finding, Project, ProjectPath, codes, counted, id};
use playbench_formulas::{ComputedError, Evaluation};
use serde_json::{Map, Value as Json};

/// How many files a refusal lists.
const MAX_LISTED_FILES: usize = 20;

/// Why a project was not exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The content has this many load errors.
    #[error("nothing is exported: the content has {}", counted(*.0, "error"))]
    Content(usize),
    /// Records might be left out, since these files are in a collection's folder but not its own.
    #[error(
        "nothing is exported: no collection claims {}, in a collection's folder. Move it, make a \
         glob match it, or list it under `ignore` in playbench.ron",
        listed(.0)
    )]
    Unclaimed(Vec<ProjectPath>),
    /// A schema's default would name a record that is left out.
    #[error("nothing is exported: {0}")]
    DraftByDefault(Box<Finding>),
    /// A computed field has no value for a record.
    #[error("nothing is exported: {0}")]
    Computed(#[from] ComputedError),
    /// A draft cannot be taken out of its file.
    #[error("nothing is exported: {0}")]
    Draft(#[from] crate::EditError),
    /// Windows allows no file at the path of this asset.
    #[error("nothing is exported: Windows allows no file `{0}`, so give it another name")]
    UnportablePath(ProjectPath),
    /// These assets would be one file on Windows and macOS.
    #[error(
        "nothing is exported: `{0}` and `{1}` differ only in case or Unicode form, so some systems \
         cannot hold both. Give one of them another name"
    )]
    SamePath(ProjectPath, ProjectPath),
    /// This asset would lie where a collection's records or schema are written.
    #[error(
        "nothing is exported: a collection is exported where `{0}` would be copied, so move that file"
    )]
    PathOfCollection(ProjectPath),
    /// Two keys of one map are spellings of this path.
    #[error("nothing is exported: a map has the key `{0}` twice, in different spellings")]
    RepeatedKey(String),
    /// The folder is the project's own.
    #[error("nothing is exported: `{}` is the project's own folder, so choose another", .0.display())]
    OwnFolder(PathBuf),
    /// The folder has an export for an engine, which other files must not be mixed with.
    #[error("nothing is exported: `{}` holds an export of all content, so choose another folder", .0.display())]
    HoldsAllContent(PathBuf),
    /// A file that the project uses is in the way.
    #[error(
        "nothing is exported: it would overwrite the project's own `{0}`, so choose another folder or move that file"
    )]
    OwnFile(ProjectPath),
    /// These files of the folder were written by no export, or have been changed since.
    #[error(
        "nothing is exported: it would replace {} in `{}`, which no export wrote or which has been \
         changed since. Choose another folder, or replace it with `--force`",
        listed(.1), .0.display()
    )]
    WouldOverwrite(PathBuf, Vec<ProjectPath>),
    /// An asset cannot be read.
    #[error("nothing is exported: `{0}` cannot be read: {1}")]
    Unreadable(ProjectPath, io::Error),
    /// The system refused a change in the folder.
    #[error("`{}` cannot be written: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
}

fn listed(paths: &[ProjectPath]) -> String {
    let shown = paths.iter().take(MAX_LISTED_FILES);
    let mut names: Vec<String> = shown.map(|path| format!("`{path}`")).collect();
    if paths.len() > MAX_LISTED_FILES {
        names.push(format!("and {} more", paths.len() - MAX_LISTED_FILES));
    }
    names.join(", ")
}

/// Refuses an export of `collection`, or of all, while its folder has a file that is not claimed.
pub fn refuse_unclaimed_files(
    project: &Project,
    collection: Option<&str>,
) -> Result<(), ExportError> {
    let is_in_folder = |file: &ProjectPath| {
        project
            .collections()
            .filter(|own| collection.is_none_or(|name| own.name == name))
            .any(|own| own.has_folder_at(file))
    };
    let files: Vec<ProjectPath> = project
        .findings()
        .iter()
        .filter(|finding| {
            finding.code == codes::UNCLAIMED_FILE.name() && is_in_folder(&finding.file)
        })
        .map(|finding| finding.file.clone())
        .collect();
    if files.is_empty() {
        Ok(())
    } else {
        Err(ExportError::Unclaimed(files))
    }
}

/// All that an export holds.
#[derive(Default)]
struct Bundle {
    /// Each collection's schema and records, under the names of their files.
    documents: Vec<(ProjectPath, String)>,
    /// Each collection's records, under its name.
    collections: Map<String, Json>,
    /// The ids of those records, in the same order.
    ids: Map<String, Json>,
    /// The path of each asset in the export, with its path in the project.
    assets: BTreeMap<ProjectPath, ProjectPath>,
    /// The paths in the project of all assets that are named, also by drafts and palettes alone.
    used_assets: BTreeSet<ProjectPath>,
}

impl Bundle {
    fn of(project: &Project, has_drafts: bool) -> Result<Self, ExportError> {
        let findings = project.findings().iter();
        let errors = findings.filter(|finding| finding.is_error()).count();
        if errors > 0 {
            return Err(ExportError::Content(errors));
        }
        refuse_unclaimed_files(project, None)?;
        let (mut bundle, mut included) = (Self::default(), BTreeSet::new());
        let evaluation = Evaluation::of_computed_fields(project);
        for collection in project.collections() {
            bundle.add(&evaluation, collection, has_drafts, &mut included)?;
        }

        let mut by_folded_path = HashMap::new();
        for path in &included {
            let stored = project.stored_path(path);
            if !stored.is_portable() {
                return Err(ExportError::UnportablePath(stored));
            }
            if let Some(other) =
                by_folded_path.insert(id::folded(stored.as_str()).into_owned(), stored.clone())
                && other != stored
            {
                return Err(ExportError::SamePath(other, stored));
            }
            let top = id::folded(stored.as_str().split('/').next().unwrap_or_default());
            if bundle
                .documents
                .iter()
                .any(|(own, _)| id::folded(own.as_str()) == top)
            {
                return Err(ExportError::PathOfCollection(stored));
            }
            bundle.assets.insert(stored.composed(), stored.clone());
            bundle.used_assets.insert(stored);
        }
        Ok(bundle)
    }

    /// Adds a collection's documents, and notes in `included` the assets that they name.
    fn add(
        &mut self,
        evaluation: &Evaluation,
        collection: &Collection,
        has_drafts: bool,
        included: &mut BTreeSet<ProjectPath>,
    ) -> Result<(), ExportError> {
        let project = evaluation.project();
        if let Some(finding) = project.draft_by_default(&collection.name)
            && !has_drafts
        {
            return Err(ExportError::DraftByDefault(finding.into()));
        }
        let schema = &collection.schema;
        let has_assets = schema
            .all_shapes()
            .any(|(_, shape)| shape.role().names_files());
        let asset_path = |role: &Role, text: &str| Some(project.named_file(role, text)?.0);
        let (mut records, mut ids, mut excluded) = (Vec::new(), Vec::new(), Vec::new());
        for record in project.records(&collection.name) {
            let (mut json, mut named) = (record.json_without_layers(), Vec::new());
            let normalized = if has_assets {
                normalize_asset_paths(Some(project), schema, schema.root(), &mut json, &mut named)
            } else {
                Ok(())
            };
            if record.is_draft() && !has_drafts {
                excluded.extend(named);
            } else {
                normalized?;
                included.extend(named);
                for (index, layer) in collection.layers.iter().enumerate() {
                    let tiles = record
                        .final_tiles(index, project.tilesets())
                        .unwrap_or_default();
                    json[&layer.field] = tiles.rows().collect();
                }
                let mut row = collection.row_of(record.id(), json);
                evaluation.complete_row(record, &mut row)?;
                records.push(row);
                ids.push(record.id());
            }
        }
        let defaults = schema.default_targets.iter();
        included.extend(defaults.filter_map(|target| asset_path(&target.role, &target.name)));
        let tiles = collection
            .layers
            .iter()
            .flat_map(|layer| &layer.palette.tiles);
        excluded
            .extend(tiles.filter_map(|tile| asset_path(&Role::Art, tile.art.as_ref()?.as_str())));
        self.used_assets
            .extend(excluded.iter().map(|path| project.stored_path(path)));

        let records = Json::from(records);
        for (extension, json) in [
            (
                "schema.json",
                &standard::schema_of(project, collection, evaluation.program()),
            ),
            ("json", &records),
        ] {
            let path = ProjectPath::root().join(&format!("{}.{extension}", collection.name));
            self.documents.push((path, format!("{json:#}\n")));
        }
        self.ids.insert(collection.name.clone(), ids.into());
        self.collections.insert(collection.name.clone(), records);
        Ok(())
    }
}
