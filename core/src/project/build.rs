//! Makes a project from files, doing again only what a change to them calls for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::Project;
use super::assets::Assets;
use super::claims::claim;
use super::index::CollectionIndex;
use super::layout::ProjectLayout;
use super::links::{self, BrokenUseReporter};
use super::other_files::OtherFiles;
use super::parsed_file::ParsedFile;
use crate::definition::GameDefinition;
use crate::files::Files;
use crate::finding::Finding;
use crate::schema::{Role, Use};

impl Project {
    pub(super) fn build(
        root: Arc<Path>,
        games: Arc<[GameDefinition]>,
        files: Files,
        previous: Option<&Self>,
    ) -> Self {
        let known_layout = previous
            .map(|project| project.layout.clone())
            .filter(|layout| layout.is_current(&files));
        let layout = known_layout.unwrap_or_else(|| Arc::new(ProjectLayout::read(&files, &games)));
        let (claims, mut findings) = claim(&layout, &files);
        let indexes = layout
            .collections
            .iter()
            .zip(claims)
            .map(|(collection, claim)| {
                CollectionIndex::build(
                    collection,
                    claim,
                    &files,
                    previous.and_then(|project| project.collection_index(&collection.name)),
                )
            })
            .collect();
        let known_assets = previous.map(|project| project.assets.clone());
        let has_any_file = layout.collections.iter().any(|collection| {
            let mut shapes = collection.schema.all_shapes();
            shapes.any(|(_, shape)| matches!(shape.role(), Role::File(_)))
        });
        let mut project = Self {
            assets: Assets::of(&files, has_any_file, &known_assets.unwrap_or_default()),
            other_files: previous.map_or_else(
                || OtherFiles::new(&root),
                |project| project.other_files.clone(),
            ),
            checks_assets: previous.is_none_or(|project| project.checks_assets),
            loads_drafts: previous.is_none_or(|project| project.loads_drafts),
            root,
            games,
            files,
            layout,
            indexes,
            broken_uses: Arc::default(),
            findings: Arc::default(),
            tilesets: previous
                .map(|project| project.tilesets.clone())
                .unwrap_or_default(),
            own_words: Arc::default(),
        };
        project.link(previous);
        if previous.is_none_or(|previous| !project.has_same_tilesets(previous)) {
            project.tilesets = Arc::new(project.read_tilesets());
        }
        findings.extend(project.tile_findings());
        findings.extend(project.layout.findings.iter().cloned());
        let mut reporter = BrokenUseReporter::new(&project);
        for (parsed, broken) in project.parsed_files().zip(project.broken_uses.iter()) {
            findings.extend(
                parsed
                    .findings
                    .iter()
                    .cloned()
                    .chain(reporter.findings(parsed, broken)),
            );
        }
        findings.extend(project.indexes.iter().flat_map(links::repeated_ids));
        findings.extend(project.indexes.iter().flat_map(CollectionIndex::reused_ids));
        findings.extend(reporter.broken_defaults());
        Finding::sort(&mut findings);
        findings.dedup();
        project.findings = findings.into();
        project
    }

    /// Finds each file's broken uses. Of the files that were there before, only those are looked at that name what has changed.
    fn link(&mut self, previous: Option<&Self>) {
        let changes = previous.and_then(|old| NameChanges::between(old, self));
        let known: HashMap<usize, _> = previous
            .iter()
            .flat_map(|old| {
                old.parsed_files()
                    .map(|parsed| Arc::as_ptr(parsed).addr())
                    .zip(old.broken_uses.iter())
            })
            .collect();
        let parsed_files: Vec<_> = self.parsed_files().collect();
        let broken: Vec<_> = parsed_files
            .par_iter()
            .map(|parsed| {
                known
                    .get(&Arc::as_ptr(parsed).addr())
                    .filter(|_| {
                        changes
                            .as_ref()
                            .is_some_and(|changes| !changes.may_touch(parsed))
                    })
                    .map_or_else(|| self.broken_uses(parsed), |&uses| uses.clone())
            })
            .collect();
        self.broken_uses = broken.into();
    }
}

/// How what can be named differs between two versions of a project.
struct NameChanges {
    /// The hints of the ids that have come, gone, or become or ceased to be drafts, in order.
    ids: Vec<u32>,
    has_other_assets: bool,
}

impl NameChanges {
    /// There is none if anything may have changed.
    fn between(old: &Project, new: &Project) -> Option<Self> {
        if !Arc::ptr_eq(&old.layout, &new.layout) {
            return None;
        }
        let mut ids = Vec::new();
        for (old, new) in old.indexes.iter().zip(new.indexes.iter()) {
            ids.extend(new.changed_ids(old)?);
        }
        ids.sort_unstable();
        Some(Self {
            ids,
            has_other_assets: !Arc::ptr_eq(&old.assets, &new.assets),
        })
    }

    fn may_touch(&self, parsed: &ParsedFile) -> bool {
        let is_of_asset =
            |used: &Use| !matches!(used.role(&parsed.collection.schema), Role::Reference(_));
        let is_of_changed_id = |used: &Use| self.ids.binary_search(&used.hint).is_ok();
        self.has_other_assets && parsed.uses.iter().any(is_of_asset)
            || !self.ids.is_empty() && parsed.uses.iter().any(is_of_changed_id)
    }
}
