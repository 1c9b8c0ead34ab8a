//! Works out a project's collections from its manifest, its games and its schema files.

use std::sync::Arc;

use globset::GlobMatcher;
use indexmap::IndexSet;

use super::collection::{Collection, CollectionGrid, FilePattern, GlobError, compile_glob, covers};
use super::manifest::{CollectionEntry, Manifest, Word};
use super::{ExternalGame, Formulas, IdSource, source};
use crate::definition::{GameDefinition, GridDefinition};
use crate::files::{File, Files};
use crate::finding::{Finding, RawFinding};
use crate::grid::{Grid, Palette};
use crate::path::ProjectPath;
use crate::ron::{Document, Node};
use crate::schema::{
    self, RecordSchemaError, Schema, SchemaBundle, SchemaFinding, json_schema, unwrap_some,
};
use crate::text::{Encoding, Span};
use crate::wording::{quoted, suggestion};
use crate::words::Words;
use crate::{codes, id};

/// The size of a new grid where the collection gives no `starter`.
const NEW_GRID_SIDE: usize = 8;

/// Why a collection cannot be set up as it is declared.
#[derive(Debug, thiserror::Error)]
enum CollectionError {
    #[error(transparent)]
    Glob(#[from] GlobError),
    #[error(transparent)]
    RecordSchema(#[from] RecordSchemaError),
    #[error("the game's schema is at fault: {0}")]
    GameSchema(String),
    #[error("two tiles have the code {0}")]
    DuplicateTile(i32),
    #[error("the palette has no tile with the code {0}")]
    UnknownTile(i32),
    #[error("a grid cannot fill the field `id`")]
    GridFillsId,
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

struct LayoutReader<'a> {
    layout: &'a mut ProjectLayout,
    files: &'a Files,
    /// The errors of the manifest.
    findings: Vec<RawFinding>,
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
                        let grid = definition
                            .grid
                            .as_ref()
                            .map(|grid| collection_grid(grid, encoding))
                            .transpose()?;
                        Ok(Collection {
                            name: definition.name.to_owned(),
                            game: Some(game.name),
                            schema,
                            ids: IdSource::Field,
                            schema_file: None,
                            default_words: None,
                            languages: self.layout.languages.clone(),
                            grid,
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
        let mut grid = entry
            .grid
            .as_ref()
            .map(|grid| collection_grid(grid, self.layout.encoding))
            .transpose()
            .map_err(|error| invalid("grid", error.to_string()))?;
        let files = match (&entry.files, &grid) {
            (Some(files), _) => files.clone(),
            (None, Some(grid)) => format!("{}.ron", grid.files.as_str().trim_end_matches(".csv")),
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
        let except = self.globs(&entry.except, node.get("except"));
        files.exclude(&except);
        if let Some(grid) = &mut grid {
            grid.files.exclude(&except);
        }
        let ids = match (&entry.id, &grid) {
            (None | Some(IdSource::Field), _) | (Some(IdSource::FileName), Some(_)) => {
                IdSource::Field
            }
            (Some(ids), None) if !entry.game_words => ids.clone(),
            _ => {
                let message =
                    "a collection that has a `grid` or `game_words` cannot choose its ids";
                return Err(invalid("id", message.to_owned()));
            }
        };
        let mut schema_file = None;
        let schema = match (&entry.schema, &grid) {
            _ if entry.game_words => {
                if entry.schema.is_some() || grid.is_some() || name != self.layout.words_collection
                {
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
            (None, Some(_)) => Schema::of_any_record(&ids.fields()),
            (None, None) => {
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
            grid,
            files,
            span,
        })
    }

    fn compile_with_referred(
        &mut self,
        path: &ProjectPath,
        text: &Arc<String>,
        names: &[&str],
    ) -> (Option<Schema>, Vec<SchemaFinding>) {
        let mut bundle = match SchemaBundle::new(path, text) {
            Ok(bundle) => bundle,
            Err(finding) => return (None, vec![finding]),
        };
        let read = |other: &ProjectPath| {
            source::text(other, self.files.get(other))
                .ok()
                .filter(|_| other.has_extension("json"))
        };
        let added = bundle.add_referred(read);
        let inputs = bundle
            .other_files()
            .map(|other| (other.clone(), self.files.get(other).cloned()));
        self.layout.inputs.extend(inputs);
        match added {
            Ok(()) => bundle.compile(names),
            Err(finding) => (None, vec![finding]),
        }
    }

    /// Reads a schema file and reports its errors. `in_manifest` places an error at the file's mention.
    fn schema_file(
        &mut self,
        path: &ProjectPath,
        ids: &IdSource,
        names: &[&str],
        in_manifest: impl Fn(String) -> RawFinding,
    ) -> Option<Schema> {
        let file = self.files.get(path);
        self.layout.inputs.push((path.clone(), file.cloned()));
        if file.is_none() {
            let others = self
                .files
                .paths()
                .filter(|other| other.has_extension("json"))
                .map(ProjectPath::as_str);
            self.findings.push(
                in_manifest(format!("the project has no JSON file `{path}`"))
                    .with_help(suggestion(path.as_str(), others)),
            );
            return None;
        }
        let text = match source::text(path, file) {
            Ok(text) => text,
            Err(finding) => {
                self.layout.findings.push(*finding);
                return None;
            }
        };
        let (schema, findings) = self.compile_with_referred(path, &text, names);
        let mut raw_findings = Vec::new();
        for (file, finding) in findings {
            if file == *path {
                raw_findings.push(finding);
            } else {
                let text = source::text(&file, self.files.get(&file)).unwrap_or_default();
                self.layout.findings.push(finding.in_file(&file, &text));
            }
        }
        if *ids == IdSource::Field
            && schema
                .as_ref()
                .is_some_and(Schema::has_rules_for_whole_record)
        {
            let message = "this schema's rules for a record as a whole are not enforced";
            let raw = RawFinding::new(
                codes::UNENFORCED_KEYWORD,
                Span::new(0, text.ceil_char_boundary(1)),
                message,
            );
            raw_findings.push(raw.with_help("describe each field under `properties`"));
        }
        let schema = match schema.map(|schema| ids.record_schema(schema)).transpose() {
            Ok(schema) => schema,
            Err(error) => {
                raw_findings.push(RawFinding::new(
                    codes::INVALID_SCHEMA,
                    Span::at(0),
                    error.to_string(),
                ));
                None
            }
        };
        self.layout
            .findings
            .extend(RawFinding::all_in_file(raw_findings, path, &text));
        schema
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

fn collection_grid(
    definition: &GridDefinition,
    encoding: Encoding,
) -> Result<CollectionGrid, CollectionError> {
    let tiles = definition.palette.clone();
    let palette = Palette {
        empty: definition
            .empty
            .or(tiles.first().map(|tile| tile.code))
            .unwrap_or(0),
        tiles,
        drops_margins: definition.drops_margins,
    };
    if let Some(tile) = palette.tiles.iter().find(|tile| {
        palette
            .tiles
            .iter()
            .filter(|other| other.code == tile.code)
            .count()
            > 1
    }) {
        return Err(CollectionError::DuplicateTile(tile.code));
    }
    let mut named = palette
        .tiles
        .iter()
        .filter_map(|tile| tile.over)
        .chain([palette.empty])
        .chain(definition.starter.iter().flatten().copied());
    if let Some(code) = named.find(|&code| palette.tile(code).is_none()) {
        return Err(CollectionError::UnknownTile(code));
    }
    if definition.field == "id" {
        return Err(CollectionError::GridFillsId);
    }
    let mut starter = Grid::from_rows(&definition.starter, palette.empty);
    if starter.width() == 0 {
        starter = Grid::from_fn(
            NEW_GRID_SIDE.max(palette.unique_kinds().len()),
            NEW_GRID_SIDE,
            |_| palette.empty,
        );
        for (x, single) in palette.unique_kinds().into_iter().enumerate() {
            let mut tiles = palette.tiles.iter();
            if let Some(tile) = tiles.find(|tile| tile.exactly_one.as_deref() == Some(single)) {
                starter.set([x, 0], tile.code);
            }
        }
    }
    Ok(CollectionGrid {
        field: definition.field.clone(),
        format: palette.format(encoding),
        palette,
        files: FilePattern::new(&definition.files, "csv")?,
        initial: starter,
    })
}
