//! A schema together with the other schema files of the project that it refers to, as one JSON value.
//!
//! Each other file stands in it under one key of the root, so a JSON pointer can name a part of any of them.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::compile::{entry_at, parse_json};
use super::keywords::pointer_to;
use super::references::References;
use crate::codes;
use crate::finding::RawFinding;
use crate::path::ProjectPath;
use crate::ron::Document;
use crate::text::Span;

/// The key under which the files stand, by their paths. That of the schema's own file is null.
pub(super) const FILES_KEY: &str = "x-playbench-files";

/// A finding, with the file that it is in.
pub type SchemaFinding = (ProjectPath, RawFinding);

/// A schema, and the files that it refers to.
pub struct SchemaBundle {
    /// All of it.
    pub json: Json,
    /// The files, the schema's own first. JSON is nearly RON, so our parser can tell where things stand in it.
    documents: IndexMap<ProjectPath, Document>,
    /// The files that it refers to and that could not be read.
    missing: Vec<ProjectPath>,
}

/// The other file that a pointer leads into, if it leads into one, and the pointer within its file.
pub fn split_pointer(pointer: &str) -> (Option<ProjectPath>, &str) {
    let Some(rest) = pointer
        .strip_prefix('/')
        .and_then(|rest| rest.strip_prefix(FILES_KEY)?.strip_prefix('/'))
    else {
        return (None, pointer);
    };
    let (file, inner) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    (
        ProjectPath::new(&file.replace("~1", "/").replace("~0", "~")).ok(),
        inner,
    )
}

/// The pointer, in the bundle of the schema `own`, to what is at `inner` in `file`.
pub fn join_pointer(own: &ProjectPath, file: &ProjectPath, inner: &str) -> String {
    if own == file {
        return inner.to_owned();
    }
    pointer_to(&pointer_to("", FILES_KEY), file.as_str()) + inner
}

fn parse(text: &Arc<String>) -> Result<(Json, Document), RawFinding> {
    let document = Document::parse(text.clone());
    if let Some(too_deep) =
        (document.findings.iter()).find(|finding| finding.code == codes::TOO_DEEP)
    {
        return Err(too_deep.clone());
    }
    let json = parse_json(text)?;
    if json.get(FILES_KEY).is_some() {
        let (key, _) = entry_at(&document, &pointer_to("", FILES_KEY));
        let message = format!("Playbench keeps the keyword `{FILES_KEY}` for itself");
        return Err(RawFinding::new(codes::INVALID_SCHEMA, key.span(), message));
    }
    Ok((json, document))
}

impl SchemaBundle {
    /// The schema in the file at `path`, with no other.
    pub fn new(path: &ProjectPath, text: &Arc<String>) -> Result<Self, SchemaFinding> {
        let (json, document) = parse(text).map_err(|finding| (path.clone(), finding))?;
        Ok(Self {
            json,
            documents: IndexMap::from([(path.clone(), document)]),
            missing: Vec::new(),
        })
    }

    /// Adds each file that a `$ref` names and that `read` has, and those that it names in turn.
    pub fn add_referred(
        &mut self,
        read: impl Fn(&ProjectPath) -> Option<Arc<String>>,
    ) -> Result<(), SchemaFinding> {
        loop {
            let own = self.own_file().clone();
            let mut wanted = References::of(&self.json).referred_files(&own);
            if !wanted.is_empty() {
                self.json[FILES_KEY][own.as_str()] = Json::Null;
            }
            wanted
                .retain(|path| !self.documents.contains_key(path) && !self.missing.contains(path));
            if wanted.is_empty() {
                return Ok(());
            }
            for path in wanted {
                let Some(text) = read(&path) else {
                    self.missing.push(path);
                    continue;
                };
                let (json, document) = parse(&text).map_err(|finding| {
                    self.missing.push(path.clone());
                    (path.clone(), finding)
                })?;
                self.json[FILES_KEY][path.as_str()] = json;
                self.documents.insert(path, document);
            }
        }
    }

    /// The schema's own file.
    pub fn own_file(&self) -> &ProjectPath {
        self.documents
            .keys()
            .next()
            .expect("a bundle starts with its own file")
    }

    /// The other files that it depends on, whether they are there or not.
    pub fn other_files(&self) -> impl Iterator<Item = &ProjectPath> {
        self.documents.keys().skip(1).chain(&self.missing)
    }

    /// What each of its files now holds.
    pub fn into_files(mut self) -> IndexMap<ProjectPath, Json> {
        let others = self
            .json
            .as_object_mut()
            .and_then(|root| root.shift_remove(FILES_KEY));
        let mut others = match others {
            Some(Json::Object(others)) => others,
            _ => Map::new(),
        };
        let mut own = Some(self.json);
        let take = |path: ProjectPath| {
            let json = own.take().or_else(|| others.shift_remove(path.as_str()));
            (path, json.unwrap_or_default())
        };
        self.documents.into_keys().map(take).collect()
    }

    /// The file that `pointer` leads into, and where it has the key and the value there, or the nearest that it has.
    pub(super) fn locate(&self, pointer: &str) -> (ProjectPath, [Span; 2]) {
        let (file, inner) = split_pointer(pointer);
        let position = file
            .and_then(|file| self.documents.get_index_of(&file))
            .unwrap_or(0);
        let (key, value) = entry_at(&self.documents[position], inner);
        let key_span = if key.is_container() {
            key.head()
        } else {
            key.span()
        };
        (
            self.documents.keys()[position].clone(),
            [key_span, value.span()],
        )
    }
}
