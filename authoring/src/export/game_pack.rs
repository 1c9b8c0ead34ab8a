//! What some of a project's games are played on, as a project of its own that can be made public.
//!
//! It has no drafts, no comments, none of the project's own collections and no file that the games do not name.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use playbench_core::files::{Contents, Files};
use playbench_core::grid::GridFile;
use playbench_core::project::{Collection, FORMAT_VERSION};
use playbench_core::ron::{Token, tokens};
use playbench_core::{GameDefinition, Project, ProjectPath, Words};
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{ExportError, normalize_asset_paths, refuse_unclaimed_files};
use crate::Transaction;

const WORDS_FILE: &str = "words.ron";

/// The files of a project that some of its games need.
#[derive(Default)]
pub struct GamePack {
    files: BTreeMap<ProjectPath, Vec<u8>>,
}

impl GamePack {
    /// That of the games of these names.
    pub fn of(project: &Project, games: &[&str]) -> Result<Self, ExportError> {
        let is_of_games = |own: &&Collection| own.game.is_some_and(|game| games.contains(&game));
        let collections = Vec::from_iter(project.collections().filter(is_of_games));
        let words = project.collection(project.words_collection()).ok();
        let mut errors = 0;
        for collection in collections.iter().chain(&words) {
            errors += project.errors_in(&collection.name).len();
            refuse_unclaimed_files(project, Some(&collection.name))?;
        }
        if errors > 0 {
            return Err(ExportError::Content(errors));
        }

        let mut finished = Transaction::new(project, "");
        for collection in &collections {
            for draft in project
                .records(&collection.name)
                .filter(|own| own.is_draft())
            {
                finished.delete(&draft.address())?;
            }
        }
        let mut pack = Self::default();
        for collection in collections {
            pack.add_collection(finished.project(), collection)?;
        }
        pack.add_manifest(project, games);
        Ok(pack)
    }

    fn add_collection(
        &mut self,
        project: &Project,
        collection: &Collection,
    ) -> Result<(), ExportError> {
        let schema = &collection.schema;
        let mut assets = Vec::new();
        for target in &schema.default_targets {
            assets.extend(
                project
                    .named_file(&target.role, &target.name)
                    .map(|(path, _)| path),
            );
        }
        for record in project.records(&collection.name) {
            for path in record.files().filter(|path| path.has_extension("ron")) {
                if !self.files.contains_key(path) {
                    let text = without_comments(&project.text(path).unwrap_or_default());
                    self.files.insert(path.clone(), text.into());
                }
            }
            for (index, grid) in record.layers().enumerate() {
                if let Some((path, grid)) = record.layer_path(index).zip(grid) {
                    self.files
                        .insert(path, GridFile::fresh(grid).bytes().to_vec());
                }
            }
            let mut json = record.json_without_layers();
            normalize_asset_paths(Some(project), schema, schema.root(), &mut json, &mut assets)?;
        }
        for path in BTreeSet::from_iter(assets) {
            match project.asset(path.as_str()) {
                Ok(bytes) => self.files.insert(project.stored_path(&path), bytes),
                Err(error) => return Err(ExportError::Unreadable(path, error)),
            };
        }
        Ok(())
    }

    /// With it goes the project's text for the words of the games' screens.
    fn add_manifest(&mut self, project: &Project, games: &[&str]) {
        let chosen = project.games().filter(|game| games.contains(&game.name));
        let defaults = Words::parse(chosen.flat_map(|game| game.words).copied());
        let mut words = Vec::new();
        for record in project
            .records(project.words_collection())
            .filter(|own| defaults.contains(own.id()))
        {
            words.extend(record.node().map(|node| without_comments(node.source())));
        }
        let manifest = format!(
            "(format: {FORMAT_VERSION}, languages: {}, games: {}, \
             collections: {{\"words\": (files: \"{WORDS_FILE}\", game_words: true)}})",
            json!(project.languages()),
            json!(games),
        );
        self.files.insert(ProjectPath::manifest(), manifest.into());
        self.files.insert(
            ProjectPath::root().join(WORDS_FILE),
            format!("[{}]", words.join(",")).into(),
        );
    }

    /// It as one file.
    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        zip_of(&self.files, "")
    }

    /// The project in a file from [`Self::to_zip`].
    pub fn open(zip: &[u8], games: Vec<GameDefinition>) -> io::Result<Project> {
        let mut archive = ZipArchive::new(Cursor::new(zip))?;
        let mut files = Vec::new();
        for index in 0..archive.len() {
            let mut file = archive.by_index(index)?;
            let path = ProjectPath::new(&file.name()?).map_err(io::Error::other)?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            files.push((path, Contents::from(bytes)));
        }
        Ok(Project::from_files(
            Path::new(""),
            games,
            Files::from_iter(files),
        ))
    }
}

/// A zip archive of `files`. The same files give the same bytes.
pub fn zip_of(files: &BTreeMap<ProjectPath, Vec<u8>>, comment: &str) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.set_comment(comment)?;
    for (path, bytes) in files {
        archive.start_file(path.as_str(), SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn without_comments(ron: &str) -> String {
    let mut text = String::new();
    for (token, span) in tokens(ron) {
        text.push_str(if token == Token::Comment {
            " "
        } else {
            &ron[span]
        });
    }
    text
}
