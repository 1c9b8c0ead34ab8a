//! What a collection is: its name, its files and the type of its records.

use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

use super::{IdSource, Layer};
use crate::path::{OutsideProject, ProjectPath};
use crate::schema::{Role, Schema};
use crate::text::Span;
use crate::words::Words;

/// A set of records of one type.
#[derive(Debug)]
pub struct Collection {
    /// Its name.
    pub name: String,
    /// The game that brings it, unless it is the project's own.
    pub game: Option<&'static str>,
    /// The type of its records.
    pub schema: Schema,
    /// Where they get their ids.
    pub ids: IdSource,
    /// The file that the type is read from, if the project has one for it.
    pub schema_file: Option<ProjectPath>,
    /// The languages that its text should be in. The manifest may list none.
    pub(super) languages: Vec<String>,
    /// The games' default words, if its records stand in for those.
    pub(super) default_words: Option<Arc<Words>>,
    /// The layers of its records, from the bottom up. A collection with a `grid` has one.
    pub layers: Vec<Layer>,
    /// The pixels of a cell, if the manifest gives them.
    pub(super) cell_size: Option<[u32; 2]>,
    /// Whether its records are the project's tilesets.
    pub has_tilesets: bool,
    pub(crate) files: FilePattern,
    /// Where the manifest declares it.
    pub(super) span: Span,
}

impl Collection {
    /// Whether its records have tiles.
    pub fn has_layers(&self) -> bool {
        !self.layers.is_empty()
    }

    /// The position of the layer that fills this field.
    pub fn layer_index(&self, field: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.field == field)
    }

    /// Whether a layer fills this field.
    pub fn is_layer(&self, field: &str) -> bool {
        self.layer_index(field).is_some()
    }

    /// Whether a layer has the tiles of the project's tilesets.
    pub fn uses_tilesets(&self) -> bool {
        (self.layers.iter()).any(|layer| layer.palette.uses_tilesets())
    }

    /// The position of the layer that the file at `path` is of. A named one comes before a glob that fits any name.
    pub(super) fn layer_of(&self, path: &ProjectPath) -> Option<usize> {
        let fitting = (0..self.layers.len()).filter(|&own| self.layers[own].files.matches(path));
        fitting.min_by_key(|&own| !self.layers[own].is_named())
    }

    /// The layer that the file at `path` is of.
    pub fn layer_at(&self, path: &ProjectPath) -> Option<&Layer> {
        Some(&self.layers[self.layer_of(path)?])
    }

    /// The name of one of its files, without the extension and any layer's name.
    pub fn stem_of<'a>(&self, path: &'a ProjectPath) -> &'a str {
        match self.layer_at(path) {
            Some(layer) if layer.is_named() => path.stem().rsplit_once('.').unwrap_or_default().0,
            _ => path.stem(),
        }
    }

    /// Whether the file at `path` is one of the collection's.
    pub fn claims(&self, path: &ProjectPath) -> bool {
        *path != ProjectPath::manifest()
            && (self.files.matches(path) || self.layer_of(path).is_some())
    }

    /// Whether `path` lies in a folder that the collection keeps files in, or holds such a folder.
    pub fn has_folder_at(&self, path: &ProjectPath) -> bool {
        let path = path.composed();
        let grid_folders = self.layers.iter().flat_map(|layer| &layer.files.folders);
        let mut folders = self.files.folders.iter().chain(grid_folders);
        folders.any(|folder| path.is_within(folder) || folder.is_within(&path))
    }

    /// The RON file for a grid that has none yet: beside it, where the glob allows.
    pub fn ron_beside(&self, grid: &ProjectPath) -> Result<ProjectPath, NoMatchingFile> {
        let stem = self.stem_of(grid);
        let beside = Some(grid.folder().join(&format!("{stem}.ron")))
            .filter(|path| self.files.matches(path));
        beside
            .or_else(|| self.files.path_for(stem))
            .ok_or_else(|| NoMatchingFile {
                grid: grid.clone(),
                glob: self.files.as_str().to_owned(),
            })
    }

    /// Whether its records can refer to each other.
    pub fn refers_to_itself(&self) -> bool {
        self.schema.has_role(&Role::Reference(self.name.clone()))
    }

    /// Its RON files.
    pub fn ron_files(&self) -> &FilePattern {
        &self.files
    }

    /// The files of which each holds a record, or a list of them.
    pub fn main_files(&self) -> &FilePattern {
        self.layers
            .first()
            .map_or(&self.files, |layer| &layer.files)
    }
}

/// A glob of files that have one extension.
#[derive(Debug)]
pub struct FilePattern {
    glob: GlobMatcher,
    extension: &'static str,
    /// The folders that it starts in.
    folders: Vec<ProjectPath>,
    /// The files and folders that it does not match after all.
    except: Vec<GlobMatcher>,
}

impl FilePattern {
    pub(super) fn new(written: &str, extension: &'static str) -> Result<Self, GlobError> {
        let glob = ProjectPath::new(written)?;
        let glob = normalized(&glob, extension);
        Ok(Self {
            glob: compile_glob(&glob)?,
            extension,
            folders: folders_of(&glob),
            except: Vec::new(),
        })
    }

    pub(super) fn exclude(&mut self, globs: &[GlobMatcher]) {
        self.except.extend_from_slice(globs);
    }

    /// The glob.
    pub fn as_str(&self) -> &str {
        self.glob.glob().glob()
    }

    /// The extension may be in any case.
    pub(crate) fn matches(&self, path: &ProjectPath) -> bool {
        path.has_extension(self.extension)
            && self.glob.is_match(normalized(path, self.extension))
            && !covers(&self.except, path)
    }

    /// What stands before and after the part of a path that the glob leaves open.
    fn affixes(&self) -> (&str, String) {
        let glob = self.as_str();
        let wildcard = glob.find(['*', '?', '[', '{']).unwrap_or(glob.len());
        let folder = &glob[..glob[..wildcard].rfind('/').map_or(0, |slash| slash + 1)];
        let ending = glob.rsplit_once('*').map(|(before, after)| {
            let is_literal = after.starts_with(['.', '/']) && !after.contains(['?', '[', '{', '}']);
            Some(after).filter(|_| is_literal && !before.ends_with('*'))
        });
        (
            folder,
            ending
                .flatten()
                .map_or_else(|| format!(".{}", self.extension), str::to_owned),
        )
    }

    /// The id of the record that is named by its file, which matches: `orcs/chief` for `mobs/orcs/chief.ron`.
    pub(super) fn id_of(&self, path: &ProjectPath) -> String {
        let ((folder, ending), path) = (self.affixes(), normalized(path, self.extension));
        let name = path.strip_prefix(folder).unwrap_or(&path);
        name.strip_suffix(&ending).unwrap_or(name).to_owned()
    }

    /// The file that names a record `id`, if one can match.
    pub fn path_of_id(&self, id: &str) -> Option<ProjectPath> {
        let (folder, ending) = self.affixes();
        let path = ProjectPath::new(&format!("{folder}{id}{ending}")).ok()?;
        (self.matches(&path) && self.id_of(&path) == crate::id::composed(id)).then_some(path)
    }

    /// A path that matches, named `stem` if the glob leaves its name open.
    pub fn path_for(&self, stem: &str) -> Option<ProjectPath> {
        let mut glob = self.as_str().replace("**/", "");
        while let Some((before, rest)) = glob.split_once('{')
            && let Some((choices, after)) = rest.split_once('}')
        {
            glob = format!(
                "{before}{}{after}",
                choices.split(',').next().unwrap_or_default()
            );
        }
        let path = ProjectPath::new(&glob.replace("**", "*").replace('*', stem)).ok()?;
        let with_extension = ProjectPath::new(&format!("{path}.{}", self.extension)).ok()?;
        [path, with_extension]
            .into_iter()
            .find(|path| self.matches(path))
    }
}

pub(super) fn compile_glob(glob: &str) -> Result<GlobMatcher, GlobError> {
    let glob = GlobBuilder::new(glob).literal_separator(true).build()?;
    // A set says when a glob is too large to compile, where a lone matcher would panic.
    globset::GlobSet::new([&glob])?;
    Ok(glob.compile_matcher())
}

/// Whether one of the globs matches `path`, or a folder that it is in.
pub(super) fn covers(globs: &[GlobMatcher], path: &ProjectPath) -> bool {
    let path = path.composed();
    let path = path.as_str();
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders
        .chain([path])
        .any(|path| globs.iter().any(|glob| glob.is_match(path)))
}

/// The folder that comes before a glob's first wildcard, for each choice in its first braces.
/// A single file beside the manifest does not make the whole project a collection's folder.
fn folders_of(glob: &str) -> Vec<ProjectPath> {
    let braces = glob.split_once('{').and_then(|(before, rest)| {
        let (choices, after) = rest.split_once('}')?;
        (!choices.contains('{')).then_some((before, choices, after))
    });
    let (before, choices, after) = braces.unwrap_or((glob, "", ""));
    let folder_of = |choice| {
        let glob = format!("{before}{choice}{after}");
        let wildcard = glob.find(['*', '?', '[', '{']);
        match glob[..wildcard.unwrap_or(glob.len())].rsplit_once('/') {
            Some((folder, _)) => ProjectPath::new(folder).ok(),
            None => wildcard.map(|_| ProjectPath::root()),
        }
    };
    choices.split(',').filter_map(folder_of).collect()
}

/// The form in which globs and paths are compared: composed accents, and a lower-case extension.
fn normalized(path: &ProjectPath, extension: &str) -> String {
    let path = path.composed();
    match path.as_str().rsplit_once('.') {
        Some((before, _)) if path.has_extension(extension) => format!("{before}.{extension}"),
        _ => path.to_string(),
    }
}

/// A grid needs a RON file, and its collection's glob allows none.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no RON file for `{grid}` can match `{glob}`")]
pub struct NoMatchingFile {
    grid: ProjectPath,
    glob: String,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum GlobError {
    #[error(transparent)]
    Outside(#[from] OutsideProject),
    #[error("this is not a valid glob: {}", .0.kind())]
    Invalid(#[from] globset::Error),
}
