//! A project at one moment: its collections, their records, and the findings on them.

mod assets;
mod build;
mod changes;
mod claims;
mod collection;
mod former_ids;
mod hidden_ids;
mod layout;
mod links;
mod manifest;
mod mentions;
mod place;
mod record;
mod shelf;
mod source;
mod starters;
mod trail;
mod unit;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use changes::Change;
pub use collection::{Collection, CollectionGrid};
use indexmap::IndexSet;
pub use manifest::FORMAT;
pub(crate) use manifest::SCHEMA as MANIFEST_SCHEMA;
pub use mentions::Mention;
pub(crate) use place::Place;
pub use record::{Located, Record};
pub(crate) use unit::Unit;

use crate::address::Address;
use crate::codes;
use crate::definition::GameDefinition;
use crate::encoding::Encoding;
use crate::files::{File, Files};
use crate::finding::{Code, Finding, Problem, Severity};
use crate::folder::{self, Folder};
use crate::media::MediaError;
use crate::path::ProjectPath;
use crate::save::{self, SaveError};
use crate::schema::Use;
use crate::span::Span;
use crate::values::RecordType;
use crate::wording::{quoted, suggestion};
use assets::Assets;
use hidden_ids::HiddenIds;
use layout::Layout;
use shelf::Shelf;

/// Why a folder cannot be opened. What is wrong inside a project is a [`Finding`] instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The folder has no `playbench.ron`.
    #[error("there is no project in `{}`: it has no playbench.ron", .0.display())]
    NoProject(PathBuf),
    /// A save was cut off, and what it left cannot be put in order.
    #[error("an earlier save was cut off, and cannot be completed: {0}")]
    Interrupted(#[from] SaveError),
}

/// The content of a project, checked. It never changes, and clones share all of it.
#[derive(Clone, Debug)]
pub struct Project {
    root: Arc<Path>,
    games: Arc<[GameDefinition]>,
    files: Files,
    layout: Arc<Layout>,
    shelves: Arc<[Shelf]>,
    assets: Arc<Assets>,
    /// Whether what the assets hold is checked, or only that they are there.
    checks_assets: bool,
    loads_drafts: bool,
    /// For each unit in turn, its uses of what is not there.
    broken_uses: Arc<[Arc<[Use]>]>,
    findings: Arc<[Finding]>,
}

/// Reads the project at `root`, having first completed any save that was cut off.
pub(crate) fn read_folder(root: &Path) -> Result<Folder, OpenError> {
    let no_project = || OpenError::NoProject(root.to_owned());
    let root = std::path::absolute(root).map_err(|_| no_project())?;
    if !ProjectPath::manifest().under(&root).exists() {
        return Err(no_project());
    }
    save::recover(&root)?;
    Ok(Folder::read(&root))
}

impl Project {
    /// Reads and checks the project in the folder `root`. `games` are those that it may name.
    ///
    /// It is for tools, which work on drafts too, so it is [`Self::with_drafts`] already.
    #[doc(hidden)]
    pub fn open(root: &Path, games: Vec<GameDefinition>) -> Result<Self, OpenError> {
        let folder = read_folder(root)?;
        Ok(Self::from_files(&folder.root, games, folder.files))
    }

    /// The load findings, in a fixed order: all that keeps content from being read as its type.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The records of `T`'s collection in the order of their files, or the errors in that collection.
    ///
    /// Drafts are left out, unless they are asked for with [`Self::with_drafts`].
    pub fn load<T: RecordType>(&self) -> Result<Vec<T>, Vec<Finding>> {
        let mut errors = self.errors_in(T::COLLECTION);
        if errors.is_empty() && !self.loads_drafts {
            errors.extend(self.draft_by_default(T::COLLECTION));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let typed = |record: Record<'_>| {
            let misfit = |error| {
                vec![record.finding(
                    codes::WRONG_TYPE,
                    &record.address(),
                    format!("the game cannot read this record: {error}"),
                )]
            };
            serde_json::from_value(record.json()).map_err(misfit)
        };
        self.records(T::COLLECTION)
            .filter(|record| self.loads_drafts || !record.is_draft())
            .map(typed)
            .collect()
    }

    /// The same project, from which [`Self::load`] and [`Self::load_some`] give drafts too.
    #[must_use]
    pub fn with_drafts(&self) -> Self {
        Self {
            loads_drafts: true,
            ..self.clone()
        }
    }

    pub(crate) fn without_drafts(self) -> Self {
        Self {
            loads_drafts: false,
            ..self
        }
    }

    /// Like [`Self::load`], for a collection that a game cannot do without: no records is an error too.
    pub fn load_some<T: RecordType>(&self) -> Result<Vec<T>, Vec<Finding>> {
        let records = self.load()?;
        let Some(shelf) = self.shelf(T::COLLECTION).filter(|_| records.is_empty()) else {
            return Ok(records);
        };
        let mut finding = self.layout.empty_collection(&shelf.collection);
        if shelf.records().next().is_some() {
            finding.message = format!("the collection `{}` has only drafts", T::COLLECTION);
            finding.help = Some("finish one of them".to_owned());
        }
        Err(vec![finding])
    }

    /// The records of `T`'s collection that have no load error, so that play checks need not wait for the rest.
    #[doc(hidden)]
    pub fn load_sound<T: RecordType>(&self) -> Vec<T> {
        let faulty: HashSet<Address> = self
            .errors_in(T::COLLECTION)
            .iter()
            .filter_map(|finding| finding.address.as_ref().map(Address::record))
            .collect();
        let sound = self
            .records(T::COLLECTION)
            .filter(|record| record.damage().is_none() && !faulty.contains(&record.address()));
        sound
            .filter_map(|record| serde_json::from_value(record.json()).ok())
            .collect()
    }

    pub(crate) fn errors_in(&self, collection: &str) -> Vec<Finding> {
        let manifest = ProjectPath::manifest();
        let shelf = self.shelf(collection);

        let is_about_it = |file: &ProjectPath| match shelf {
            Some(shelf) => {
                shelf.collection.claims(file)
                    || shelf.unread.binary_search(file).is_ok()
                    || shelf.collection.schema_file.as_ref() == Some(file)
                    || (*file == manifest
                        && self.layout.unchecked.iter().any(|name| name == collection))
            }
            None => *file == manifest,
        };
        let mut errors: Vec<Finding> = self
            .findings
            .iter()
            .filter(|finding| finding.is_error() && is_about_it(&finding.file))
            .cloned()
            .collect();
        if shelf.is_none() && errors.is_empty() {
            let problem = Problem::new(
                codes::INVALID_COLLECTION,
                Span::at(0),
                format!("the project has no collection `{collection}`"),
            );
            errors.push(
                problem
                    .with_help("add its game to `games`, or the collection to `collections`")
                    .in_file(&manifest, ""),
            );
        }
        errors
    }

    /// The languages of the project's text. The first is the one it is written in.
    pub fn languages(&self) -> Vec<&str> {
        let listed = self.layout.languages.iter().map(String::as_str);
        listed
            .chain(self.layout.languages.is_empty().then_some("en"))
            .collect()
    }

    /// The bytes of a picture or sound, by its path in any spelling that content may use.
    pub fn asset(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = ProjectPath::new(path).map_err(io::Error::other)?;
        let path = self.stored_path(&path);
        match self.files.get(path).ok_or(io::ErrorKind::NotFound)? {
            File::Read(contents) => Ok(contents.bytes().to_vec()),
            _ => folder::read_file(&path.under(&self.root)),
        }
    }

    /// The path as the file system spells it, which for an asset may be in another Unicode form.
    pub(crate) fn stored_path<'a>(&'a self, path: &'a ProjectPath) -> &'a ProjectPath {
        self.assets.find(path).map_or(path, |asset| &asset.path)
    }

    fn asset_error(&self, path: &ProjectPath) -> Option<&MediaError> {
        let asset = self.assets.find(path).filter(|_| self.checks_assets)?;
        asset.error(&self.root)
    }

    /// A play finding at a value: content that loads, but makes a bad game.
    ///
    /// On a draft it is only a note. There is none if the record waives it, or does not exist.
    pub fn play_finding(
        &self,
        code: Code,
        address: &Address,
        message: impl Into<String>,
    ) -> Option<Finding> {
        let record = self.record(address)?;
        let finding = record.finding(code, address, message.into());
        let severity = if record.is_draft() {
            Severity::Note
        } else {
            finding.severity
        };
        (!record
            .unit
            .waives(record.entry, finding.code, finding.severity))
        .then_some(Finding {
            severity,
            ..finding
        })
    }

    /// A finding at a byte of a file that holds no record.
    #[doc(hidden)]
    pub fn finding_in_file(
        &self,
        code: Code,
        file: &ProjectPath,
        offset: usize,
        message: String,
    ) -> Finding {
        Problem::new(code, Span::at(offset), message)
            .in_file(file, &self.text(file).unwrap_or_default())
    }

    fn shelf(&self, collection: &str) -> Option<&Shelf> {
        self.shelves
            .iter()
            .find(|shelf| shelf.collection.name == collection)
    }

    fn units(&self) -> impl Iterator<Item = &Arc<Unit>> {
        self.shelves.iter().flat_map(|shelf| &shelf.units)
    }

    pub(crate) fn units_of(&self, collection: &str) -> &[Arc<Unit>] {
        self.shelf(collection).map_or(&[], |shelf| &shelf.units)
    }

    pub(crate) fn shared_collection(&self, name: &str) -> Result<Arc<Collection>, String> {
        self.shelf(name)
            .map(|shelf| shelf.collection.clone())
            .ok_or_else(|| self.no_such_collection(name))
    }

    fn no_such_collection(&self, name: &str) -> String {
        match self.layout_error() {
            Some(cause) if !self.has_sound_manifest() => cause.to_string(),
            _ => format!(
                "there is no collection {}: {}",
                quoted(name),
                suggestion(name, self.collections().map(|other| other.name.as_str()))
            ),
        }
    }

    /// The first error in the manifest or in a schema.
    pub(crate) fn layout_error(&self) -> Option<&Finding> {
        self.layout
            .findings
            .iter()
            .find(|finding| finding.is_error())
    }

    /// The record that has taken `id`, in whatever case or Unicode form.
    pub(crate) fn record_alike(&self, collection: &str, id: &str) -> Option<Record<'_>> {
        self.shelf(collection)?.find_alike(id)
    }
}

/// What Playbench's own tools need. It is no part of the library's promise.
#[doc(hidden)]
impl Project {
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
        Arc::ptr_eq(&self.shelves, &other.shelves)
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
    pub(crate) fn ignores(&self, path: &ProjectPath) -> bool {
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
    pub fn has_sound_manifest(&self) -> bool {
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
                .units()
                .map(|unit| unit.paths.iter().count())
                .sum::<usize>()
    }

    /// How many records were checked.
    pub fn record_count(&self) -> usize {
        self.units().map(|unit| unit.entries.len()).sum()
    }

    /// The collections: each game's in turn, then the project's own.
    pub fn collections(&self) -> impl Iterator<Item = &Collection> {
        self.layout.collections.iter().map(Arc::as_ref)
    }

    /// The collection of this name, or why there is none.
    pub fn collection(&self, name: &str) -> Result<&Collection, String> {
        self.shelf(name)
            .map(|shelf| &*shelf.collection)
            .ok_or_else(|| self.no_such_collection(name))
    }

    /// The records of a collection, in the order of their files.
    pub fn records(&self, collection: &str) -> impl Iterator<Item = Record<'_>> + use<'_> {
        self.shelf(collection).into_iter().flat_map(Shelf::records)
    }

    /// The record that `address` lies in: the first, if its id stands twice.
    pub fn record(&self, address: &Address) -> Option<Record<'_>> {
        self.shelf(address.collection())?.find(address.id())
    }

    /// The one record that `address` lies in, or why there is not exactly one.
    pub fn find(&self, address: &Address) -> Result<Record<'_>, String> {
        let (collection, id) = (&self.collection(address.collection())?.name, address.id());
        let twins = self
            .shelf(collection)
            .and_then(|shelf| shelf.find_repeat(id).zip(shelf.find_alike(id)));
        if let Some((later, first)) = twins.filter(|(_, first)| first.id() == id) {
            return Err(format!(
                "two records have the id {}, in `{}` and in `{}`: change one of them first",
                quoted(id),
                first.file(),
                later.file()
            ));
        }
        self.record(address).ok_or_else(|| {
            let hiding = self.units_of(collection).iter().find_map(|unit| {
                unit.damage()
                    .filter(|_| HiddenIds::in_units([&**unit]).contains(id))
            });
            let unknown = || {
                let help = match self.formerly(collection, id) {
                    Some(record) => links::renamed_to(record),
                    None => suggestion(id, self.records(collection).map(Record::id)),
                };
                format!("there is no {} in `{collection}`: {help}", quoted(id))
            };
            hiding.map_or_else(unknown, Finding::to_string)
        })
    }

    /// The project's languages, then any others that the text of a collection is in.
    pub fn languages_in(&self, collection: &str) -> Vec<&str> {
        let others = self
            .units_of(collection)
            .iter()
            .flat_map(|unit| &unit.other_languages);
        let all: IndexSet<&str> = self
            .languages()
            .into_iter()
            .chain(others.map(String::as_str))
            .collect();
        Vec::from_iter(all)
    }

    /// Whether a collection has the same ids in the same order as in `other`. It may say no when it has.
    pub fn has_same_records(&self, other: &Self, collection: &str) -> bool {
        self.shelf(collection)
            .zip(other.shelf(collection))
            .is_some_and(|(own, other)| own.resolves_like(other))
    }

    /// Whether content of one of these collections is kept in the file at `path`, or names it.
    pub fn reads(&self, collections: &[&str], path: &ProjectPath) -> bool {
        let mut shelves = collections.iter().filter_map(|name| self.shelf(name));
        *path == ProjectPath::manifest()
            || shelves.any(|shelf| {
                shelf.collection.claims(path)
                    || shelf.units.iter().any(|unit| unit.names_asset(path))
            })
    }

    /// A value that changes whenever the file at `path` does.
    pub fn version_of(&self, path: &ProjectPath) -> Option<u64> {
        self.files
            .get(self.stored_path(path))
            .map(|file| match file {
                File::Read(contents) => contents.hash(),
                other => xxhash_rust::xxh3::xxh3_64(format!("{other:?}").as_bytes()),
            })
    }
}
