//! Makes a project from files, doing again only what a change to them calls for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::Project;
use super::assets::Assets;
use super::claims::claim;
use super::layout::Layout;
use super::links::{self, Explainer};
use super::shelf::Shelf;
use super::unit::Unit;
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
        let layout = known_layout.unwrap_or_else(|| Arc::new(Layout::read(&files, &games)));
        let (claims, mut findings) = claim(&layout, &files);
        let shelves = layout
            .collections
            .iter()
            .zip(claims)
            .map(|(collection, claim)| {
                Shelf::build(
                    collection,
                    claim,
                    &files,
                    previous.and_then(|project| project.shelf(&collection.name)),
                )
            })
            .collect();
        let known_assets = previous.map(|project| project.assets.clone());
        let mut project = Self {
            assets: Assets::of(&files, &known_assets.unwrap_or_default()),
            checks_assets: previous.is_none_or(|project| project.checks_assets),
            loads_drafts: previous.is_none_or(|project| project.loads_drafts),
            root,
            games,
            files,
            layout,
            shelves,
            broken_uses: Arc::default(),
            findings: Arc::default(),
        };
        project.link(previous);
        findings.extend(project.layout.findings.iter().cloned());
        let mut explainer = Explainer::new(&project);
        for (unit, broken) in project.units().zip(project.broken_uses.iter()) {
            findings.extend(
                unit.findings
                    .iter()
                    .cloned()
                    .chain(explainer.findings(unit, broken)),
            );
        }
        findings.extend(project.shelves.iter().flat_map(links::repeated_ids));
        findings.extend(project.shelves.iter().flat_map(Shelf::reused_ids));
        findings.extend(explainer.broken_defaults());
        Finding::sort(&mut findings);
        findings.dedup();
        project.findings = findings.into();
        project
    }

    /// Finds each unit's broken uses. Of the units that were there before, only those are looked at that name what has changed.
    fn link(&mut self, previous: Option<&Self>) {
        let shift = previous.and_then(|old| Shift::between(old, self));
        let known: HashMap<usize, _> = previous
            .iter()
            .flat_map(|old| {
                old.units()
                    .map(|unit| Arc::as_ptr(unit).addr())
                    .zip(old.broken_uses.iter())
            })
            .collect();
        let units: Vec<_> = self.units().collect();
        let broken: Vec<_> = units
            .par_iter()
            .map(|unit| {
                known
                    .get(&Arc::as_ptr(unit).addr())
                    .filter(|_| shift.as_ref().is_some_and(|shift| !shift.may_touch(unit)))
                    .map_or_else(|| self.broken_uses(unit), |&uses| uses.clone())
            })
            .collect();
        self.broken_uses = broken.into();
    }
}

/// How what can be named differs between two versions of a project.
struct Shift {
    /// The hints of the ids that have come, gone, or become or ceased to be drafts, in order.
    ids: Vec<u32>,
    has_other_assets: bool,
}

impl Shift {
    /// There is none if anything may have changed.
    fn between(old: &Project, new: &Project) -> Option<Self> {
        let mut ids = Vec::new();
        Arc::ptr_eq(&old.layout, &new.layout).then_some(())?;
        for (old, new) in old.shelves.iter().zip(new.shelves.iter()) {
            ids.extend(new.changed_ids(old)?);
        }
        ids.sort_unstable();
        Some(Self {
            ids,
            has_other_assets: !Arc::ptr_eq(&old.assets, &new.assets),
        })
    }

    fn may_touch(&self, unit: &Unit) -> bool {
        let is_of_asset =
            |used: &Use| !matches!(used.role(&unit.collection.schema), Role::Reference(_));
        let is_of_changed_id = |used: &Use| self.ids.binary_search(&used.hint).is_ok();
        self.has_other_assets && unit.uses.iter().any(is_of_asset)
            || !self.ids.is_empty() && unit.uses.iter().any(is_of_changed_id)
    }
}
