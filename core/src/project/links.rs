//! The errors that lie between files: repeated ids, and names of records or assets that cannot be used.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::folder::is_listed;
use super::hidden_ids::HiddenIds;
use super::index::CollectionIndex;
use super::parsed_file::ParsedFile;
use super::{Project, Record};
use crate::finding::{Finding, Help, RawFinding};
use crate::path::ProjectPath;
use crate::ron::{Node, Ron};
use crate::schema::{Role, Use, like};
use crate::text::Span;
use crate::wording::{choices, nearest, quoted};
use crate::{Address, Step, codes, id};

/// How many names are compared in all for "did you mean", so that many errors in a large project
/// do not cost their product.
const MAX_COMPARISONS: usize = 300_000;

/// A file with more uses than this is shared out among threads.
const USES_PER_TASK: usize = 4096;

impl Project {
    /// The uses in `parsed` that name nothing, an invalid asset, or a draft that they may not name.
    pub(super) fn broken_uses(&self, parsed: &ParsedFile) -> Arc<[Use]> {
        let Some(document) = &parsed.document else {
            return Arc::default();
        };
        let is_broken = |used: &Use| {
            let node = document.node(used.node);
            let name = node.key();
            match used.role(&parsed.collection.schema) {
                Role::Reference(collection) => {
                    self.collection_index(collection)
                        .is_some_and(|collection_index| {
                            // A damaged record may have lost its own `draft: true`.
                            let may_be_in_draft = || {
                                parsed
                                    .entry_at(node.span().start())
                                    .map_or(document.has_syntax_error(), |(user, record)| {
                                        user.is_draft || record.has_syntax_error()
                                    })
                            };
                            collection_index
                                .find(&name)
                                .is_none_or(|target| target.is_draft() && !may_be_in_draft())
                        })
                }
                role => self.named_file(role, &name).is_some_and(|(path, _)| {
                    !self.has_valid_asset(role, &path) || self.region_error(role, &name).is_some()
                }),
            }
        };
        let broken: Vec<Use> = parsed
            .uses
            .par_iter()
            .with_min_len(USES_PER_TASK)
            .copied()
            .filter(is_broken)
            .collect();
        broken.into()
    }

    /// The records that are referred to, and are not there.
    pub fn missing_records(&self) -> BTreeSet<Address> {
        let mut missing = BTreeSet::new();
        for (parsed, broken) in self.parsed_files().zip(self.broken_uses.iter()) {
            for used in broken.iter() {
                if let Role::Reference(collection) = used.role(&parsed.collection.schema)
                    && let Some(document) = &parsed.document
                {
                    missing.insert(Address::new(collection, document.node(used.node).key()));
                }
            }
        }
        missing.retain(|address| !address.id().is_empty() && self.record(address).is_none());
        missing
    }

    /// The first reference to a draft that a finished record gets from a default of its schema.
    /// It is no load finding, since the record is whole as long as drafts are loaded too.
    pub fn draft_by_default(&self, collection: &str) -> Option<Finding> {
        let schema = &self.collection_index(collection)?.collection.schema;
        let is_draft = |role: &Role, id: &str| match role {
            Role::Reference(target) => self
                .record(&Address::new(target, id))
                .is_some_and(Record::is_draft),
            _ => false,
        };
        let mut defaults = schema.default_targets.iter();
        if !defaults.any(|target| is_draft(&target.role, &target.name)) {
            return None;
        }
        let mut finished = self.records(collection).filter(|record| !record.is_draft());
        finished.find_map(|record| {
            let mut draft = None;
            schema.walk(schema.root(), &record.json_without_layers(), &mut |part| {
                let role = schema[part.shape].role();
                if *role != Role::Plain
                    && let id = schema.key_name(part.shape, part.value)
                    && is_draft(role, &id)
                {
                    draft = Some(quoted(&id));
                }
            });
            let address = record.address();
            let message = format!(
                "`{address}` refers by default to {}, which is a draft",
                draft?
            );
            Some(record.finding(codes::DRAFT_REFERENCE, &address, message))
        })
    }
}

/// Puts broken uses into words.
pub(super) struct BrokenUseReporter<'a> {
    project: &'a Project,
    comparisons_left: usize,
    /// The id that was meant in a collection, or else help that lists its ids.
    nearest_ids: HashMap<(&'a str, String), Result<&'a str, String>>,
    hidden_ids: HashMap<&'a str, HiddenIds<'a>>,
}

impl<'a> BrokenUseReporter<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        Self {
            project,
            comparisons_left: MAX_COMPARISONS,
            nearest_ids: HashMap::new(),
            hidden_ids: HashMap::new(),
        }
    }

    pub(super) fn findings(&mut self, parsed: &'a ParsedFile, broken: &[Use]) -> Vec<Finding> {
        let Some(document) = parsed.document.as_ref().filter(|_| !broken.is_empty()) else {
            return Vec::new();
        };
        let raw_findings = broken
            .iter()
            .filter(|used| !document.is_guess(document.node(used.node).span()))
            .filter_map(|used| {
                let node = document.node(used.node);
                let (name, span) = (node.key(), node.span());
                match used.role(&parsed.collection.schema) {
                    Role::Reference(collection) => {
                        let collection_index = self.project.collection_index(collection)?;
                        match collection_index.find(&name) {
                            Some(_) => Some(draft_reference(&name, span)),
                            None => {
                                self.unknown_reference(collection_index, &name, span, Some(node))
                            }
                        }
                    }
                    role => self.asset(role, &name, span),
                }
            });
        parsed.findings_in_document(RawFinding::limited(raw_findings))
    }

    /// The defaults in the project's own schemas that name a record or a file that cannot be used.
    pub(super) fn broken_defaults(&mut self) -> Vec<Finding> {
        let project = self.project;
        let mut findings = Vec::new();
        let own = project
            .collections()
            .filter(|collection| collection.schema_file.is_some());
        for target in own.flat_map(|collection| &collection.schema.default_targets) {
            let (name, span) = (&target.name, target.span);
            let raw = match &target.role {
                Role::Reference(collection) => (project.collection_index(collection))
                    .filter(|collection_index| collection_index.find(name).is_none())
                    .and_then(|collection_index| {
                        self.unknown_reference(collection_index, name, span, None)
                    }),
                role => self.asset(role, name, span),
            };
            if let Some(mut raw) = raw {
                raw.message.insert_str(0, "this default cannot be used: ");
                findings.push(raw.in_file(
                    &target.file,
                    &project.text(&target.file).unwrap_or_default(),
                ));
            }
        }
        findings
    }

    fn unknown_reference(
        &mut self,
        collection_index: &'a CollectionIndex,
        name: &str,
        span: Span,
        node: Option<Node<'_>>,
    ) -> Option<RawFinding> {
        let collection = collection_index.collection.name.as_str();
        let hidden = self.hidden_ids.entry(collection);
        if hidden
            .or_insert_with(|| HiddenIds::in_collection(collection_index))
            .contains(name)
        {
            return None;
        }
        if name.is_empty() {
            let help = match collection_index.records().next() {
                Some(_) => "choose one",
                None => "it has no records yet, so make one first",
            };
            let message = format!("this needs a record of `{collection}`");
            return Some(RawFinding::new(codes::UNKNOWN_REFERENCE, span, message).with_help(help));
        }
        let replacing = |text, id: &str| Help {
            text,
            replacement: like(node, id).ok().map(|written| written.inline()),
        };
        let help = match collection_index.record_by_former_id(name) {
            Some(record) => Some(replacing(renamed_to(record), record.id())),
            None => self
                .nearest_id(collection_index, name)
                .map(|nearest| match nearest {
                    Ok(id) => replacing(format!("did you mean `{id}`?"), id),
                    Err(choices) => choices.into(),
                }),
        };
        let message = format!("there is no {} in `{collection}`", quoted(name));
        Some(RawFinding::new(codes::UNKNOWN_REFERENCE, span, message).with_any_help(help))
    }

    fn nearest_id(
        &mut self,
        collection_index: &'a CollectionIndex,
        name: &str,
    ) -> Option<Result<&'a str, String>> {
        let key = (collection_index.collection.name.as_str(), name.to_owned());
        if !self.nearest_ids.contains_key(&key) && self.comparisons_left > 0 {
            self.spend(
                collection_index
                    .parsed_files
                    .iter()
                    .map(|parsed| parsed.entries.len().max(1))
                    .sum(),
            );
            let ids = Vec::from_iter(collection_index.records().map(Record::id));
            let help = nearest(name, ids.iter().copied()).ok_or_else(|| choices(&ids));
            self.nearest_ids.insert(key.clone(), help);
        }
        self.nearest_ids.get(&key).cloned()
    }

    /// What is wrong with the asset that `name` names, if anything is.
    fn asset(&mut self, role: &Role, name: &str, span: Span) -> Option<RawFinding> {
        let project = self.project;
        let (path, label) = project.named_file(role, name)?;
        if let Some(asset) = project.find_asset(&path) {
            let Some(error) = project.asset_error(role, &asset) else {
                let message = project.region_error(role, name)?;
                return Some(RawFinding::new(codes::INVALID_ASSET, span, message));
            };
            let message = format!("the file `{path}` {error}");
            let help = error.help().map(str::to_owned);
            return Some(RawFinding::new(codes::INVALID_ASSET, span, message).with_any_help(help));
        }
        let written = &name[..name.len() - label.len()];
        let (help, place) = match role {
            Role::File(folder) if *folder != ProjectPath::root() => (
                format!("this path starts in `{folder}`"),
                quoted(path.as_str()),
            ),
            _ => (
                "a path starts at the folder that holds playbench.ron".to_owned(),
                quoted(written),
            ),
        };
        let help = match self.nearest_file(role, &path, written) {
            Some(near) => {
                let meant = format!("{near}{label}");
                let mut help = Help::meant(&meant, Ron::string(&meant).inline());
                if id::folded(&near) == id::folded(written) {
                    help.text += " Capitals count";
                }
                help
            }
            None => help.into(),
        };
        let message = format!("the project has no file {place}");
        Some(RawFinding::new(codes::MISSING_ASSET, span, message).with_help(help))
    }

    /// What to write in place of `written`, which names the missing file at `path`.
    fn nearest_file(&mut self, role: &Role, path: &ProjectPath, written: &str) -> Option<String> {
        if self.comparisons_left == 0 {
            return None;
        }
        let (files, other_files) = (&self.project.files, &self.project.other_files);
        let mut comparisons = files.paths().count();
        let other = matches!(role, Role::File(_))
            .then(|| other_files.nearest(path, &mut comparisons))
            .flatten();
        self.spend(comparisons);
        // A listed file that is only on the disk has been deleted by an unsaved edit.
        let other = other.filter(|other| !is_listed(other));
        let listed = files.paths().filter(|path| role.admits(path));
        let texts = Vec::from_iter(listed.chain(&other).map(|path| role.text_of(path)));
        nearest(written, texts.iter().map(String::as_str)).map(str::to_owned)
    }

    fn spend(&mut self, comparisons: usize) {
        self.comparisons_left = self.comparisons_left.saturating_sub(comparisons);
    }
}

fn draft_reference(id: &str, span: Span) -> RawFinding {
    let message = format!(
        "{} is a draft, and finished content cannot refer to one",
        quoted(id)
    );
    RawFinding::new(codes::DRAFT_REFERENCE, span, message)
        .with_help("finish it, or make this record a draft too")
}

/// Help for a use of one of the record's former ids.
pub(super) fn renamed_to(record: Record<'_>) -> String {
    format!("it has been renamed to `{}`", record.id())
}

pub(super) fn repeated_ids(collection_index: &CollectionIndex) -> Vec<Finding> {
    let repeats: Vec<_> = collection_index.repeats().collect();
    let mut firsts: Vec<_> = repeats.iter().map(|(_, first)| *first).collect();
    firsts.sort_by_key(|first| first.id_place());
    let mut lines = HashMap::new();
    for in_one_file in firsts.chunk_by(|a, b| std::ptr::eq(a.parsed, b.parsed)) {
        let mut positions = crate::text::Positions::new(in_one_file[0].main_text());
        lines.extend(
            in_one_file
                .iter()
                .map(|first| (first.id_place(), positions.of(first.id_place().1.start()).0)),
        );
    }
    let in_one_file = |repeats: &[(Record<'_>, Record<'_>)]| {
        let raw_findings = repeats.iter().map(|(later, first)| {
            let spelled = if later.id() == first.id() {
                String::new()
            } else {
                format!(
                    " as {}, which differs only in case or Unicode form",
                    quoted(first.id())
                )
            };
            let raw = RawFinding::new(
                codes::DUPLICATE_ID,
                later.id_place().1,
                format!(
                    "the id {} is already taken in `{}`",
                    quoted(later.id()),
                    collection_index.collection.name
                ),
            );
            let help = format!(
                "it also stands at {}:{}{spelled}",
                first.file(),
                lines[&first.id_place()]
            );
            let field = collection_index
                .collection
                .ids
                .fields()
                .first()
                .map(|name| Step::Name((*name).to_owned()));
            raw.with_help(help).about(later.address().then(field))
        });
        RawFinding::all_in_file(
            RawFinding::limited(raw_findings),
            repeats[0].0.file(),
            repeats[0].0.main_text(),
        )
    };
    repeats
        .chunk_by(|(a, _), (b, _)| std::ptr::eq(a.parsed, b.parsed))
        .flat_map(in_one_file)
        .collect()
}
