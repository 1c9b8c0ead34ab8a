//! Works out a project's collections from its manifest, its games and its schema files.

use std::sync::Arc;

use globset::GlobMatcher;
use indexmap::IndexSet;

use super::collection::{Collection, FilePattern, GlobError, compile_glob, covers};
use super::layer::{Layer, LayerError};
use super::manifest::{CollectionEntry, Manifest, Word};
use super::{ExternalGame, Formulas, IdSource, source};
use crate::definition::GameDefinition;
use crate::files::{File, Files};
use crate::finding::{Finding, RawFinding};
use crate::path::ProjectPath;
use crate::ron::{Document, Node};
use crate::schema::{self, RecordSchemaError, Schema, json_schema, unwrap_some};
use crate::text::{Encoding, Span};
use crate::tileset::Tileset;
use crate::wording::{quoted, suggestion};
use crate::words::Words;
use crate::{codes, id};

/// Why a collection cannot be set up as it is declared.
#[derive(Debug, thiserror::Error)]
enum CollectionError {
    #[error(transparent)]
    Glob(#[from] GlobError),
    #[error(transparent)]
    RecordSchema(#[from] RecordSchemaError),
    #[error("the game's schema is at fault: {0}")]
    GameSchema(String),
    #[error(transparent)]
    Layer(#[from] LayerError),
}

#[derive(Debug, Default)]
pub(super) struct ProjectLayout {
    pub(super) languages: Vec<String>,
    pub(super) encoding: Encoding,
    pub(super) games: Vec<&'static str>,
    pub(super) external_games: Vec<ExternalGame>,
    pub(super) collections: Vec<Arc<Collection>>,
    pub(super) formulas: Formulas,
    pub(super) default_words: Arc<Words>,
    /// See [`super::Project::words_collection`].
    pub(super) words_collection: String,
    /// The errors of the manifest and of the schemas.
    pub(super) findings: Vec<Finding>,
    /// The manifest and the schema files, as they were read.
    pub(super) inputs: Vec<(ProjectPath, Option<File>)>,
    /// The collections whose records cannot be checked, for an error in their schema.
    pub(super) unchecked: Vec<String>,
    ignored: Vec<GlobMatcher>,
    manifest_text: Arc<String>,
}

impl ProjectLayout {
    pub(super) fn read(files: &Files, games: &[GameDefinition]) -> Self {
        let path = ProjectPath::manifest();
        let mut layout = Self {
            inputs: vec![(path.clone(), files.get(&path).cloned())],
            ..Self::default()
        };
        let mut document = match source::text(&path, files.get(&path)) {
            Ok(text) => Document::parse(text),
            Err(finding) => {
                return Self {
                    findings: vec![*finding],
                    ..layout
                };
            }
        };
        document.extensions.implicit_some = true;
        layout.manifest_text = document.text().clone();
        let raw_findings = match Manifest::read(&document) {
            Ok(manifest) => {
                let mut reader = LayoutReader {
                    layout: &mut layout,
                    files,
                    findings: Vec::new(),
                };
                reader.manifest(manifest, document.root(), games);
                reader.findings
            }
            Err(findings) => findings,
        };
        layout.findings.extend(RawFinding::all_in_file(
            raw_findings,
            &path,
            document.text(),
        ));
        Finding::sort(&mut layout.findings);
        layout.findings.dedup();
        layout
    }

    /// Whether none of the files that it was read from has changed.
    pub(super) fn is_current(&self, files: &Files) -> bool {
        self.inputs
            .iter()
            .all(|(path, file)| files.get(path) == file.as_ref())
    }

    pub(super) fn empty_collection(&self, collection: &Collection) -> Finding {
        let raw = RawFinding::new(
            codes::EMPTY_COLLECTION,
            collection.span,
            format!("the collection `{}` is empty", collection.name),
        );
        raw.with_help(format!(
            "its files are `{}`",
            collection.main_files().as_str()
        ))
        .in_file(&ProjectPath::manifest(), &self.manifest_text)
    }

    /// Whether the manifest's `ignore` matches `path`, or a folder that it is in.
    pub(super) fn ignores(&self, path: &ProjectPath) -> bool {
        covers(&self.ignored, path)
    }

    /// Whether every collection that the manifest means to declare is known.
    pub(super) fn is_complete(&self) -> bool {
        let manifest = ProjectPath::manifest();
        !self
            .findings
            .iter()
            .any(|finding| finding.file == manifest && finding.is_error())
    }
}

pub(super) struct LayoutReader<'a> {
    pub(super) layout: &'a mut ProjectLayout,
    pub(super) files: &'a Files,
    /// The errors of the manifest.
    pub(super) findings: Vec<RawFinding>,
}

impl LayoutReader<'_> {
    fn manifest(&mut self, manifest: Manifest, root: Node<'_>, known: &[GameDefinition]) {
        self.layout.languages = manifest.languages;
        self.layout.formulas = Formulas {
            computed: manifest.computed,
            rules: manifest.rules,
        };
        if let Some((label, node)) = manifest.encoding.zip(root.get("encoding")) {
            match label.parse::<Encoding>() {
                Ok(encoding) => self.layout.encoding = encoding,
                Err(unknown) => self.findings.push(RawFinding::new(
                    codes::INVALID_VALUE,
                    node.span(),
                    unknown.to_string(),
                )),
            }
        }
        let encoding = self.layout.encoding;
        self.layout.ignored = self.globs(&manifest.ignore, root.get("ignore"));
        let mut games: Vec<(&GameDefinition, Span)> = Vec::new();
        let mut has_unknown_game = false;
        for (name, node) in manifest
            .games
            .iter()
            .zip(root.get("games").into_iter().flat_map(Node::children))
        {
            match known.iter().find(|game| game.name == name) {
                Some(_) if games.iter().any(|(game, _)| game.name == name) => {}
                Some(game) => games.push((game, node.span())),
                None => {
                    has_unknown_game = true;
                    let raw = RawFinding::new(
                        codes::UNKNOWN_GAME,
                        node.span(),
                        format!("there is no game {}", quoted(name)),
                    );
                    self.findings
                        .push(raw.with_help(suggestion(name, known.iter().map(|game| game.name))));
                }
            }
        }
        self.layout.games = games.iter().map(|(game, _)| game.name).collect();
        let entries = root
            .get("external_games")
            .into_iter()
            .flat_map(Node::entries);
        for ((name, game), entry) in manifest.external_games.into_iter().zip(entries) {
            match game.declared(name, entry, &self.layout.games) {
                Ok(game) => self.layout.external_games.push(game),
                Err(raw) => self.findings.push(raw),
            }
        }
        let word_files: IndexSet<&str> = games
            .iter()
            .flat_map(|(game, _)| game.words)
            .copied()
            .collect();
        self.layout.default_words = Arc::new(Words::parse(word_files));
        // An unknown game may be a misspelling of any, so a schema may then refer to the collections of all.
        let brought = known
            .iter()
            .filter(|game| has_unknown_game || self.layout.games.contains(&game.name))
            .flat_map(|game| &game.collections)
            .map(|collection| collection.name);
        let names: Vec<&str> = brought
            .chain(manifest.collections.keys().map(String::as_str))
            .collect();
        self.layout.words_collection = match manifest
            .collections
            .iter()
            .find(|(_, entry)| entry.game_words)
        {
            Some((name, _)) => name.clone(),
            None => free_words_name(&names),
        };

        for &(game, span) in &games {
            for definition in &game.collections {
                let collection =
                    built_in_schema((definition.schema)(), &names).and_then(|schema| {
                        let layers =
                            Layer::all(definition.grid.as_slice(), definition.files, encoding)?;
                        Ok(Collection {
                            name: definition.name.to_owned(),
                            game: Some(game.name),
                            schema,
                            ids: IdSource::Field,
                            schema_file: None,
                            default_words: None,
                            languages: self.layout.languages.clone(),
                            layers,
                            cell_size: None,
                            has_tilesets: false,
                            files: FilePattern::new(definition.files, "ron")?,
                            span,
                        })
                    });
                self.add(collection.map_err(|error| {
                    RawFinding::new(codes::INVALID_COLLECTION, span, error.to_string())
                }));
            }
        }
        for ((name, entry), (key, node)) in manifest
            .collections
            .iter()
            .zip(root.get("collections").into_iter().flat_map(Node::entries))
        {
            let collection = self.own_collection(name, entry, key.span(), node, &names);
            self.add(collection);
        }
    }

    /// The valid ones of the globs that are written in `list`. The others are reported.
    fn globs(&mut self, globs: &[String], list: Option<Node<'_>>) -> Vec<GlobMatcher> {
        let (nodes, mut valid) = (list.into_iter().flat_map(Node::children), Vec::new());
        for (glob, node) in globs.iter().zip(nodes) {
            let glob = ProjectPath::new(glob).map_err(GlobError::from);
            match glob.and_then(|glob| compile_glob(glob.composed().as_str())) {
                Ok(glob) => valid.push(glob),
                Err(error) => {
                    self.findings.push(RawFinding::new(
                        codes::INVALID_VALUE,
                        node.span(),
                        error.to_string(),
                    ));
                }
            }
        }
        valid
    }

    fn add(&mut self, collection: Result<Collection, RawFinding>) {
        match collection {
            Ok(collection) => self.layout.collections.push(Arc::new(collection)),
            Err(raw) => self.findings.push(raw),
        }
    }

    fn own_collection(
        &mut self,
        name: &str,
        entry: &CollectionEntry,
        span: Span,
        node: Node<'_>,
        names: &[&str],
    ) -> Result<Collection, RawFinding> {
        let span_of = |field: &str| {
            node.get(field)
                .map_or(span, |value| unwrap_some(value).head())
        };
        let invalid = |field: &str, message: String| {
            RawFinding::new(codes::INVALID_COLLECTION, span_of(field), message)
        };
        if let Some(error) = id::id_error(name) {
            return Err(invalid(
                "",
                format!("a collection's name follows the rules of an id, and {error}"),
            ));
        }
        if self
            .layout
            .collections
            .iter()
            .any(|other| id::folded(&other.name) == id::folded(name))
        {
            return Err(invalid(
                "",
                format!("the project already has a collection {}", quoted(name)),
            )
            .with_help("give this one another name"));
        }
        let (key, definitions) = match (&entry.grid, &entry.layers[..]) {
            (None, layers) => ("layers", layers),
            (grid, []) => ("grid", grid.as_slice()),
            _ => {
                return Err(invalid(
                    "grid",
                    "a collection has a `grid` or `layers`, not both".to_owned(),
                )
                .with_help("move the grid into the list of layers"));
            }
        };
        let grid_files = definitions.iter().find_map(|own| own.files.as_ref());
        let files = match (&entry.files, grid_files) {
            (Some(files), _) => files.clone(),
            (None, Some(glob)) => {
                let glob = FilePattern::new(glob, "csv")
                    .map_err(|error| invalid(key, error.to_string()))?;
                format!("{}.ron", glob.as_str().trim_end_matches(".csv"))
            }
            (None, None) => {
                return Err(invalid(
                    "",
                    "the collection does not say which files are its own".to_owned(),
                )
                .with_help("add `files: \"folder/*.ron\"`"));
            }
        };
        let mut files =
            FilePattern::new(&files, "ron").map_err(|error| invalid("files", error.to_string()))?;
        let mut layers = Layer::all(definitions, files.as_str(), self.layout.encoding)
            .map_err(|error| invalid(key, error.to_string()))?;
        let except = self.globs(&entry.except, node.get("except"));
        files.exclude(&except);
        for layer in &mut layers {
            layer.files.exclude(&except);
        }
        let has_layers = !layers.is_empty();
        let ids = match (&entry.id, has_layers) {
            (None | Some(IdSource::Field), _) | (Some(IdSource::FileName), true) => IdSource::Field,
            (Some(ids), false) if !entry.game_words && !entry.tilesets => ids.clone(),
            _ => {
                let message = "a collection that has a `grid`, `layers`, `tilesets` or `game_words` cannot choose its ids";
                return Err(invalid("id", message.to_owned()));
            }
        };
        let is_second = (self.layout.collections.iter()).any(|other| other.has_tilesets);
        if entry.tilesets && (is_second || has_layers || entry.game_words) {
            let message = "one collection can have the tilesets, and it has no layers";
            return Err(invalid("tilesets", message.to_owned()));
        }
        let mut schema_file = None;
        let schema = match (&entry.schema, has_layers) {
            _ if entry.game_words => {
                if entry.schema.is_some() || has_layers || name != self.layout.words_collection {
                    let message = "one collection can have the games' words, and it has no `schema` and no `grid`";
                    return Err(invalid("game_words", message.to_owned()));
                }
                built_in_schema(json_schema::<Word>(), names)
                    .map_err(|error| invalid("game_words", error.to_string()))?
            }
            (Some(path), _) => {
                let path = ProjectPath::new(path).map_err(|outside| {
                    RawFinding::new(
                        codes::OUTSIDE_PROJECT,
                        span_of("schema"),
                        outside.to_string(),
                    )
                })?;
                schema_file = Some(path.clone());
                self.schema_file(&path, &ids, names, |message| invalid("schema", message))
                    .unwrap_or_else(|| {
                        self.layout.unchecked.push(name.to_owned());
                        Schema::of_any_record(&ids.fields())
                    })
            }
            (None, _) if entry.tilesets => built_in_schema(json_schema::<Tileset>(), names)
                .map_err(|error| invalid("tilesets", error.to_string()))?,
            (None, true) => Schema::of_any_record(&ids.fields()),
            (None, false) => {
                return Err(invalid("", "the collection has no schema".to_owned())
                    .with_help("add `schema: \"schemas/name.schema.json\"`"));
            }
        };
        Ok(Collection {
            name: name.to_owned(),
            game: None,
            schema,
            ids,
            schema_file,
            default_words: entry.game_words.then(|| self.layout.default_words.clone()),
            languages: self.layout.languages.clone(),
            layers,
            cell_size: entry.cell_size.map(|(across, down)| [across.0, down.0]),
            has_tilesets: entry.tilesets,
            files,
            span,
        })
    }
}

/// `words`, with a number if one of the collections has that name.
fn free_words_name(collections: &[&str]) -> String {
    let mut name = "words".to_owned();
    let mut number = 1;
    while collections.iter().any(|other| id::folded(other) == name) {
        number += 1;
        name = format!("words-{number}");
    }
    name
}

fn built_in_schema(text: String, names: &[&str]) -> Result<Schema, CollectionError> {
    match schema::compile(&Arc::new(text), names) {
        (Some(schema), raw_findings) if raw_findings.is_empty() => {
            Ok(IdSource::Field.record_schema(schema)?)
        }
        (_, raw_findings) => Err(CollectionError::GameSchema(
            raw_findings
                .iter()
                .map(RawFinding::to_string)
                .collect::<Vec<_>>()
                .join("; "),
        )),
    }
}
