//! Makes a project from files, doing again only what a change to them calls for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::Project;
use super::layout::Layout;
use super::links::{self, Explainer};
use super::shelf::Shelf;
use crate::codes;
use crate::definition::GameDefinition;
use crate::files::Files;
use crate::finding::{Finding, Problem};
use crate::folder::is_document;
use crate::path::ProjectPath;
use crate::span::Span;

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
            .zip(&claims)
            .map(|(collection, paths)| {
                Shelf::build(
                    collection,
                    paths,
                    &files,
                    previous.and_then(|project| project.shelf(&collection.name)),
                )
            })
            .collect();
        let mut project = Self {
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
        findings.extend(links::broken_defaults(&project));
        Finding::sort(&mut findings);
        findings.dedup();
        project.findings = findings.into();
        project
    }

    /// Finds each unit's broken uses. While the ids and the paths are the same, only new units are looked at.
    fn link(&mut self, previous: Option<&Self>) {
        let alike = previous.filter(|old| {
            old.shelves.len() == self.shelves.len()
                && old
                    .shelves
                    .iter()
                    .zip(self.shelves.iter())
                    .all(|(old, new)| old.resolves_like(new))
                && old.files.paths().eq(self.files.paths())
        });
        let known: HashMap<usize, _> = alike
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
                    .map_or_else(|| self.broken_uses(unit), |&uses| uses.clone())
            })
            .collect();
        self.broken_uses = broken.into();
    }
}

/// The files of each collection, and findings for what is claimed by none or by two.
fn claim<'a>(layout: &Layout, files: &'a Files) -> (Vec<Vec<&'a ProjectPath>>, Vec<Finding>) {
    let manifest = ProjectPath::manifest();
    let mut claims = vec![Vec::new(); layout.collections.len()];
    let mut findings = Vec::new();
    for path in files
        .paths()
        .filter(|path| is_document(path) && **path != manifest)
    {
        let mut owners = layout
            .collections
            .iter()
            .enumerate()
            .filter(|(_, collection)| collection.claims(path));
        let Some((index, owner)) = owners.next() else {
            let problem = Problem::new(
                codes::UNCLAIMED_FILE,
                Span::at(0),
                "no collection claims this file, so nothing in it is checked or played",
            );
            let help = "move it to a collection's folder, or add a collection to playbench.ron";
            findings.extend(
                layout
                    .is_complete()
                    .then(|| problem.with_help(help).in_file(path, "")),
            );
            continue;
        };
        claims[index].push(path);
        if let Some((_, other)) = owners.next() {
            let message = format!("both `{}` and `{}` claim this file", owner.name, other.name);
            findings.push(
                Problem::new(codes::INVALID_COLLECTION, Span::at(0), message)
                    .with_help("narrow one of their globs")
                    .in_file(path, ""),
            );
        }
    }
    let unmatched = layout
        .collections
        .iter()
        .filter(|collection| !files.paths().any(|path| collection.claims(path)));
    findings.extend(unmatched.map(|collection| layout.empty_collection(collection)));
    (claims, findings)
}
