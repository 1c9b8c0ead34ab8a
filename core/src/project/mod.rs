//! A project at one moment: its collections, their records, and the findings on them.

mod assets;
mod build;
mod changes;
mod claims;
mod collection;
mod deserialize;
mod external_games;
mod findings;
mod folder;
mod former_ids;
mod formulas;
mod hidden_ids;
mod ids;
mod index;
mod initial_values;
mod layer;
mod layers_check;
mod layout;
mod links;
mod load;
mod lookup;
mod manifest;
mod other_files;
mod output;
mod parsed_file;
mod record;
mod rows;
mod schema_files;
mod source;
mod step_finder;
mod tilesets;
mod usages;
mod words;

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use assets::Assets;
pub use changes::Change;
pub use collection::{Collection, FilePattern, NoMatchingFile};
pub use external_games::{ExternalGame, ManifestTarget, Transport};
pub use folder::{Folder, OpenError, place_in_project, read_folder};
pub use formulas::{Formulas, Rule, RuleSeverity};
pub use ids::{ID_SEPARATOR, IdSource};
use index::CollectionIndex;
use indexmap::IndexSet;
pub use layer::Layer;
use layout::ProjectLayout;
pub use lookup::LookupError;
pub use manifest::{FORMAT_VERSION, MANIFEST_SCHEMA};
use other_files::OtherFiles;
pub use output::OutputError;
pub use parsed_file::{ParsedFile, SourcePaths};
pub use record::{LocatedValue, Record};
pub use rows::VALUE_COLUMN;
pub use source::read_document;
pub use usages::Usage;

use crate::codes;
use crate::definition::GameDefinition;
use crate::files::{File, Files};
use crate::finding::Finding;
use crate::path::ProjectPath;
use crate::round_trip::WRITTEN_FROM_RUST;
use crate::schema::Use;
use crate::text::Encoding;
use crate::tileset::Tilesets;
use crate::words::Words;

/// The content of a project, checked. It never changes, and clones share all of it.
#[derive(Clone, Debug)]
pub struct Project {
    root: Arc<Path>,
    games: Arc<[GameDefinition]>,
    files: Files,
    layout: Arc<ProjectLayout>,
    indexes: Arc<[CollectionIndex]>,
    assets: Arc<Assets>,
    other_files: OtherFiles,
    /// Whether what the assets hold is checked, or only that they are there.
    checks_assets: bool,
    loads_drafts: bool,
    /// For each parsed file in turn, its uses of what is not there.
    broken_uses: Arc<[Arc<[Use]>]>,
    findings: Arc<[Finding]>,
    tilesets: Arc<Tilesets>,
    /// The records of the words collection, once one is asked for.
    own_words: Arc<OnceLock<Words>>,
}

impl Project {
    /// The load findings, in a fixed order: all that keeps content from being read as its type.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub(crate) fn without_drafts(self) -> Self {
        Self {
            loads_drafts: false,
            ..self
        }
    }

    /// The languages of the project's text. The first is the one it is written in.
    pub fn languages(&self) -> Vec<&str> {
        let listed = self.layout.languages.iter().map(String::as_str);
        listed
            .chain(self.layout.languages.is_empty().then_some("en"))
            .collect()
    }

    fn collection_index(&self, collection: &str) -> Option<&CollectionIndex> {
        self.indexes
            .iter()
            .find(|collection_index| collection_index.collection.name == collection)
    }

    fn parsed_files(&self) -> impl Iterator<Item = &Arc<ParsedFile>> {
        self.indexes
            .iter()
            .flat_map(|collection_index| &collection_index.parsed_files)
    }

    /// The parsed files of a collection, in order.
    pub fn parsed_files_of(&self, collection: &str) -> &[Arc<ParsedFile>] {
        self.collection_index(collection)
            .map_or(&[], |collection_index| &collection_index.parsed_files)
    }

    /// The first error in the manifest or in a schema.
    pub fn layout_error(&self) -> Option<&Finding> {
        self.layout
            .findings
            .iter()
            .find(|finding| finding.is_error())
    }

    /// Checks files that need not be on any disk.
    pub fn from_files(root: &Path, games: Vec<GameDefinition>, files: Files) -> Self {
        Self::build(root.into(), games.into(), files, None)
    }

    /// The same project with other files. Only those that differ are parsed.
    pub fn with_files(&self, files: Files) -> Self {
        if files == self.files {
            self.clone()
        } else {
            Self::build(self.root.clone(), self.games.clone(), files, Some(self))
        }
    }

    /// The same project, in which an asset need only be there. It is for a version that is
    /// measured but never shown, whose large files need not be fetched.
    pub fn with_unchecked_assets(&self) -> Self {
        let previous = Self {
            assets: Arc::default(),
            checks_assets: false,
            ..self.clone()
        };
        Self::build(
            self.root.clone(),
            self.games.clone(),
            self.files.clone(),
            Some(&previous),
        )
    }

    /// Whether `other` is this very version of the project.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.indexes, &other.indexes)
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The encoding that the manifest declares for sheets, level files and grids.
    pub fn encoding(&self) -> Encoding {
        self.layout.encoding
    }

    /// Whether the manifest lists the file under `ignore`.
    pub fn ignores(&self, path: &ProjectPath) -> bool {
        self.layout.ignores(path)
    }

    /// Its files.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The text of a RON, CSV or JSON file, which findings' spans count in.
    pub fn text(&self, path: &ProjectPath) -> Option<Arc<String>> {
        let contents = self.files.contents(path)?;
        if path.has_extension("csv") {
            Some(crate::grid::GridText::of(contents, self.encoding()).text)
        } else {
            contents.text().cloned()
        }
    }

    /// Whether the file at `path` is a RON, CSV or JSON file that could be read.
    pub fn is_text(&self, path: &ProjectPath) -> bool {
        self.files.contents(path).is_some() && crate::schema::Role::of_asset(path).is_none()
    }

    /// The games that the manifest names.
    pub fn games(&self) -> impl Iterator<Item = &GameDefinition> {
        self.layout
            .games
            .iter()
            .filter_map(|name| self.games.iter().find(|game| game.name == *name))
    }

    /// Whether the manifest was read without an error.
    pub fn has_valid_manifest(&self) -> bool {
        self.layout.is_complete()
    }

    /// The finding that says so, if the project's format is newer than this program's.
    pub fn newer_format(&self) -> Option<&Finding> {
        self.layout
            .findings
            .iter()
            .find(|finding| finding.code == codes::NEWER_FORMAT.name())
    }

    /// The manifest and the schema files.
    pub fn layout_files(&self) -> impl Iterator<Item = &ProjectPath> {
        self.layout
            .inputs
            .iter()
            .filter(|(_, file)| file.is_some())
            .map(|(path, _)| path)
    }

    /// How many files were checked.
    pub fn file_count(&self) -> usize {
        let layout_files: HashSet<_> = self.layout_files().collect();
        layout_files.len()
            + self
                .parsed_files()
                .map(|parsed| parsed.paths.iter().count())
                .sum::<usize>()
    }

    /// How many records were checked.
    pub fn record_count(&self) -> usize {
        self.parsed_files().map(|parsed| parsed.entries.len()).sum()
    }

    /// The project's languages, then any others that the text of a collection is in.
    pub fn languages_in(&self, collection: &str) -> Vec<&str> {
        let others = self
            .parsed_files_of(collection)
            .iter()
            .flat_map(|parsed| &parsed.other_languages);
        let all: IndexSet<&str> = self
            .languages()
            .into_iter()
            .chain(others.map(String::as_str))
            .collect();
        Vec::from_iter(all)
    }

    /// Whether a collection has the same ids in the same order as in `other`. It may say no when it has.
    pub fn has_same_records(&self, other: &Self, collection: &str) -> bool {
        self.collection_index(collection)
            .zip(other.collection_index(collection))
            .is_some_and(|(own, other)| own.resolves_like(other))
    }

    /// Whether content of one of these collections is kept in the file at `path`, or names it.
    pub fn reads(&self, collections: &[&str], path: &ProjectPath) -> bool {
        let mut indexes = collections
            .iter()
            .filter_map(|name| self.collection_index(name));
        *path == ProjectPath::manifest()
            || indexes.any(|collection_index| {
                collection_index.collection.claims(path)
                    || collection_index
                        .parsed_files
                        .iter()
                        .any(|parsed| parsed.names_asset(path))
            })
    }

    /// A value that changes whenever the file at `path` does.
    pub fn version_of(&self, path: &ProjectPath) -> Option<u64> {
        self.file_at(path).map(|file| match file {
            File::Read(contents) => contents.hash(),
            other => xxhash_rust::xxh3::xxh3_64(format!("{other:?}").as_bytes()),
        })
    }

    /// Whether a game writes the schema of this collection.
    pub fn is_written_from_rust(&self, collection: &Collection) -> bool {
        let text = collection
            .schema_file
            .as_ref()
            .and_then(|file| self.text(file));
        text.is_some_and(|text| text.contains(WRITTEN_FROM_RUST))
    }
}
