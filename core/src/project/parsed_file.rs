//! The smallest part of a project that is checked by itself: a RON file, or a level's layers with its RON.

use std::collections::{BTreeSet, HashSet};
use std::mem::take;
use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

use super::collection::Collection;
use super::former_ids::FormerId;
use super::ids::{ID_SEPARATOR, IdSource};
use super::record::Record;
use super::source;
use super::step_finder::StepFinder;
use crate::address::Address;
use crate::codes::{self, Severity};
use crate::files::{File, Files};
use crate::finding::{Finding, RawFinding};
use crate::grid::GridFile;
use crate::id;
use crate::path::ProjectPath;
use crate::ron::{Document, Node, NodeKind, Style};
use crate::schema::{Checker, Role, TypedNode, Use, unwrap_some};
use crate::text::{PositionIndex, Span};

/// The paths of a [`ParsedFile`]. It has at least one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourcePaths {
    /// The CSV file of each layer, if it is there.
    pub layers: Vec<Option<ProjectPath>>,
    /// The RON file.
    pub ron: Option<ProjectPath>,
}

impl SourcePaths {
    /// The paths, the CSV files' first.
    pub fn iter(&self) -> impl Iterator<Item = &ProjectPath> {
        self.layers.iter().flatten().chain(&self.ron)
    }
}

/// A record that has an id.
#[derive(Debug)]
pub(crate) struct RecordEntry {
    pub(crate) id: Box<str>,
    /// See [`id::hash`].
    pub(super) hash: u64,
    /// The record in the file's document. A grid may have no document.
    pub(crate) node: Option<u32>,
    /// The key that it stands under, in a map. No key is a document's first node.
    pub(super) key: Option<NonZeroU32>,
    pub(crate) is_draft: bool,
}

impl RecordEntry {
    pub(super) fn new(id: &str, node: Option<Node<'_>>, is_draft: bool) -> Self {
        Self {
            id: id.into(),
            hash: id::hash(id),
            node: node.map(Node::index),
            key: None,
            is_draft,
        }
    }
}

/// A RON file, or a level's CSV files with its RON file, parsed and checked.
#[derive(Debug)]
pub struct ParsedFile {
    pub(crate) collection: Arc<Collection>,
    /// The files that it was read from.
    pub paths: SourcePaths,
    inputs: Vec<Option<File>>,
    /// The RON file, if there is one and it is text.
    pub document: Option<Document>,
    /// The CSV file of each layer, if it is there and could be read.
    pub grid_files: Vec<Option<Arc<GridFile>>>,
    pub(crate) entries: Vec<RecordEntry>,
    pub(super) former_ids: Vec<FormerId>,
    /// The words in the records whose id is missing or is no text. One of them may be meant as an id.
    pub(super) unnamed: HashSet<String>,
    /// For the findings that are placed in the document one by one.
    pub(super) positions: OnceLock<PositionIndex>,
    style: OnceLock<Style>,
    /// The references and asset paths in the document, in order.
    pub(super) uses: Vec<Use>,
    /// The languages of its text that the manifest does not list.
    pub(super) other_languages: BTreeSet<String>,
    /// The errors that can be seen without looking at any other file.
    pub(super) findings: Vec<Finding>,
}

/// Freeing more records than this would hold up a frame, so another thread does it.
const MANY_RECORDS: usize = 5000;

impl Drop for ParsedFile {
    fn drop(&mut self) {
        if self.entries.len() > MANY_RECORDS {
            let bulk = (
                take(&mut self.inputs),
                self.document.take(),
                take(&mut self.entries),
                take(&mut self.uses),
            );
            rayon::spawn(move || drop(bulk));
        }
    }
}

impl ParsedFile {
    /// The layers that are as they were in `old`, which has the same paths, are not parsed again.
    pub(super) fn check(
        collection: &Arc<Collection>,
        paths: SourcePaths,
        files: &Files,
        old: Option<&Self>,
    ) -> Self {
        let inputs = paths.iter().map(|path| files.get(path).cloned()).collect();
        let mut findings = Vec::new();
        let (mut document, mut grid_files) = (None, vec![None; paths.layers.len()]);
        if let Some(path) = &paths.ron {
            match source::text(path, files.get(path)) {
                Ok(text) => document = Some(Document::parse(text)),
                Err(finding) => findings.push(*finding),
            }
        }
        let old = old.filter(|old| Arc::ptr_eq(&old.collection, collection));
        let layers = (0..).zip(&paths.layers);
        let layers = layers.filter_map(|(layer, path)| Some((layer, path.as_ref()?)));
        for (input, (layer, path)) in layers.enumerate() {
            let known = old.filter(|old| old.inputs[input].as_ref() == files.get(path));
            let parse = |contents| GridFile::parse(contents, collection.layers[layer].format);
            match (source::contents(path, files.get(path)), known) {
                (Ok(_), Some(old)) => grid_files[layer].clone_from(&old.grid_files[layer]),
                (Ok(contents), None) => grid_files[layer] = Some(Arc::new(parse(contents))),
                (Err(finding), _) => findings.push(*finding),
            }
        }
        let mut parsed = Self {
            collection: collection.clone(),
            paths,
            inputs,
            document,
            grid_files,
            entries: Vec::new(),
            former_ids: Vec::new(),
            unnamed: HashSet::new(),
            positions: OnceLock::new(),
            style: OnceLock::new(),
            uses: Vec::new(),
            other_languages: BTreeSet::new(),
            findings,
        };
        let raw_findings = if collection.has_layers() {
            parsed.check_level()
        } else {
            parsed.check_records()
        };
        parsed
            .findings
            .extend(parsed.findings_in_document(raw_findings));
        parsed.findings.extend(parsed.findings_in_layers());
        parsed.former_ids = parsed.read_former_ids();
        parsed
    }

    fn read_former_ids(&self) -> Vec<FormerId> {
        let mut former_ids = Vec::new();
        for (position, record) in (0..).zip(self.records()) {
            former_ids.extend(record.former_ids().map(|id| FormerId {
                entry: position,
                id: id.into(),
            }));
        }
        former_ids
    }

    /// Its records, in order.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.entries.iter().map(|entry| Record {
            parsed: self,
            entry,
        })
    }

    /// Whether it was read from the same files for the same collection.
    pub(super) fn is_current(&self, collection: &Arc<Collection>, files: &Files) -> bool {
        Arc::ptr_eq(&self.collection, collection)
            && self
                .paths
                .iter()
                .zip(&self.inputs)
                .all(|(path, file)| files.get(path) == file.as_ref())
    }

    /// The finding that says why its RON file cannot be read as it stands, if it has one that cannot.
    pub fn syntax_error(&self) -> Option<&Finding> {
        let path = self.paths.ron.as_ref().filter(|_| {
            self.document
                .as_ref()
                .is_none_or(Document::has_syntax_error)
        })?;
        let first = self.document.as_ref().and_then(|document| {
            document
                .findings
                .iter()
                .find(|raw| raw.code != codes::DUPLICATE_KEY)
        });
        self.findings.iter().find(|finding| {
            finding.file == *path && first.is_none_or(|raw| raw.span == finding.span)
        })
    }

    /// The style of its RON file, with the habits that its records show.
    pub fn style(&self) -> &Style {
        self.style.get_or_init(|| {
            let records = self.entries.iter().filter_map(|entry| self.node(entry));
            let style = self
                .document
                .as_ref()
                .map_or_else(Style::new_file, Style::of);
            style.with_habits_of(records.map(|node| TypedNode::root(&self.collection.schema, node)))
        })
    }

    pub(super) fn checker<'a>(collection: &'a Collection, document: &'a Document) -> Checker<'a> {
        let mut checker = Checker::new(&collection.schema, document);
        // A word that lacks a language has the game's default, so its text has a check of its own.
        if collection.default_words.is_none() {
            checker.languages = Some(&collection.languages);
        }
        checker
    }

    fn check_records(&mut self) -> Vec<RawFinding> {
        let collection = &*self.collection;
        let file_id = self
            .paths
            .ron
            .as_ref()
            .filter(|_| collection.ids == IdSource::FileName);
        let file_id = file_id.map(|path| collection.files.id_of(path));
        let Some(document) = &self.document else {
            self.entries
                .extend(file_id.map(|id| RecordEntry::new(&id, None, false)));
            return Vec::new();
        };
        let mut checker = Self::checker(collection, document);
        let mut raw_findings = document.findings.clone();
        if collection.ids == IdSource::MapKey
            && collection.container(document).is_none()
            && !document.has_syntax_error()
        {
            let message = "this file must be a map from ids to records, `{id: …}`, since its collection has `id: MapKey`";
            raw_findings.push(RawFinding::new(
                codes::WRONG_TYPE,
                document.root().head(),
                message,
            ));
        }
        let (has_drafts, id_fields) = (
            collection.schema.field("draft").is_some(),
            collection.ids.fields(),
        );
        for (key, node) in collection.record_nodes(document) {
            checker.is_in_draft = has_drafts && self.is_draft(node);
            if let Some(key) = key {
                checker.value(collection.schema.key, key, "this key");
            }
            checker.value(collection.schema.root(), node, "a record");
            if let Some(defaults) = &collection.default_words {
                checker.word(node, defaults, &collection.languages);
            }
            let part = |field: &&str| Some(collection.id_node(node, field)?.key_name());
            let id = match (key, &file_id, &id_fields[..]) {
                (Some(key), ..) if key.kind() == NodeKind::Error => None,
                (Some(key), ..) => {
                    Some(TypedNode::new(&collection.schema, collection.schema.key, key).key_name())
                }
                (_, Some(id), _) => Some(id.into()),
                (.., [only]) => part(only),
                (.., fields) => {
                    let parts: Option<Vec<_>> = fields.iter().map(part).collect();
                    parts.map(|parts| parts.join(ID_SEPARATOR).into())
                }
            };
            let Some(id) = id else {
                collect_possible_ids(node, true, &mut self.unnamed);
                continue;
            };
            if collection.ids == IdSource::Field
                && let Some(error) = id::id_error(&id)
                && let Some(written) = collection.id_node(node, "id")
            {
                RawFinding::new(codes::INVALID_ID, written.node.span(), error)
                    .add_to(&mut raw_findings);
            }
            self.entries.push(RecordEntry {
                key: key.and_then(|key| NonZeroU32::new(key.index())),
                ..RecordEntry::new(&id, Some(node), checker.is_in_draft)
            });
        }
        (self.uses, self.other_languages) = (checker.uses, checker.other_languages);
        raw_findings.extend(checker.findings);
        raw_findings
    }

    pub(super) fn is_draft(&self, record: Node<'_>) -> bool {
        self.collection.schema.field("draft").is_some()
            && record
                .get("draft")
                .is_some_and(|draft| unwrap_some(draft).as_bool() == Some(true))
    }

    /// Places findings of the document: each gets its line, and the address of the value that it is in.
    pub(super) fn findings_in_document(&self, mut raw_findings: Vec<RawFinding>) -> Vec<Finding> {
        let (Some(path), Some(document)) = (&self.paths.ron, &self.document) else {
            return Vec::new();
        };
        raw_findings.sort_by_key(|raw| raw.span.start());
        let mut finder = StepFinder::default();
        let addressed = raw_findings.into_iter().filter_map(|raw| {
            match self.address_at(raw.span.start(), &mut finder) {
                Some((entry, address)) => (!self.waives(entry, raw.code.name(), raw.severity()))
                    .then(|| raw.about(address)),
                None => Some(raw),
            }
        });
        RawFinding::all_in_file(addressed.collect(), path, document.text())
    }

    pub(crate) fn address(&self, entry: &RecordEntry) -> Address {
        Address::new(&self.collection.name, &*entry.id)
    }

    pub(crate) fn node(&self, entry: &RecordEntry) -> Option<Node<'_>> {
        Some(self.document.as_ref()?.node(entry.node?))
    }

    pub(super) fn key(&self, entry: &RecordEntry) -> Option<Node<'_>> {
        Some(self.document.as_ref()?.node(entry.key?.get()))
    }

    /// The record whose text, or whose key, holds `offset`.
    pub(super) fn entry_at(&self, offset: usize) -> Option<(&RecordEntry, Node<'_>)> {
        let after = self.entries.partition_point(|entry| {
            let first = self.key(entry).or(self.node(entry));
            first.is_some_and(|node| node.span().start() <= offset)
        });
        let entry = self.entries.get(after.checked_sub(1)?)?;
        let node = self.node(entry)?;
        (node.span().holds(offset) || offset < node.span().start()).then_some((entry, node))
    }

    /// Each use with its role and its node.
    pub(super) fn named(&self) -> impl Iterator<Item = (&Role, Node<'_>)> {
        self.document.iter().flat_map(|document| {
            self.uses
                .iter()
                .map(|used| (used.role(&self.collection.schema), document.node(used.node)))
        })
    }

    /// The uses that are wanted by their role and their node, each with its address if its record has an id.
    pub(super) fn uses_where(
        &self,
        is_wanted: impl Fn(&Role, Node<'_>) -> bool,
    ) -> Vec<(Span, Option<Address>, &Role)> {
        let mut finder = StepFinder::default();
        let wanted = self.named().filter(|(role, node)| is_wanted(role, *node));
        wanted
            .map(|(role, node)| {
                let holder = self.address_at(node.span().start(), &mut finder);
                (node.span(), holder.map(|(_, address)| address), role)
            })
            .collect()
    }

    pub(super) fn names_asset(&self, path: &ProjectPath) -> bool {
        let composed = path.composed();
        self.named().any(|(role, node)| {
            role.names_files()
                && role
                    .path_of(&node.key(), |whole| whole.composed() == composed)
                    .is_ok_and(|named| named.is_some_and(|(own, _)| own.composed() == composed))
        })
    }

    /// The record that holds `offset`, and the address of the innermost value there.
    fn address_at<'a>(
        &'a self,
        offset: usize,
        finder: &mut StepFinder<'a>,
    ) -> Option<(&'a RecordEntry, Address)> {
        let (entry, record) = self.entry_at(offset)?;
        let steps = finder.steps(TypedNode::root(&self.collection.schema, record), offset);
        Some((entry, self.address(entry).then(steps)))
    }

    /// Whether the record's `allow` waives findings of this kind.
    pub(super) fn waives(&self, entry: &RecordEntry, code: &str, severity: Severity) -> bool {
        let allowed = || self.node(entry)?.get("allow").map(unwrap_some)?.get(code);
        severity == Severity::Warning
            && self.collection.schema.field("allow").is_some()
            && allowed().is_some()
    }
}

/// Collects what may be meant as an id in something that stands where a record should: its own
/// values and keys, and the ids of records that are nested in it.
fn collect_possible_ids(node: Node<'_>, is_outermost: bool, ids: &mut HashSet<String>) {
    if is_outermost {
        let words = node.children().filter(|child| !child.is_container());
        ids.extend(words.map(|word| word.key().into_owned()));
    } else if let Some(id) = node.get("id").and_then(Node::as_str) {
        ids.insert(id.into_owned());
    }
    for child in node.children().filter(|child| child.is_container()) {
        collect_possible_ids(child, false, ids);
    }
}
