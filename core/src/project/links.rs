//! The faults that lie between files: repeated ids, and names of records or assets that are not there.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Project;
use super::shelf::Shelf;
use super::unit::Unit;
use crate::finding::{Finding, Problem};
use crate::path::ProjectPath;
use crate::ron::Node;
use crate::schema::{Role, Use};
use crate::wording::{nearest, quoted, suggestion};
use crate::{codes, id};

/// How many names are compared in all for "did you mean", so that many faults in a large project
/// do not cost their product.
const COMPARISONS: usize = 300_000;

/// A file with more uses than this is shared out among threads.
const USES_PER_TASK: usize = 4096;

impl Project {
    /// The uses in `unit` that name nothing, or a draft that they may not name.
    pub(super) fn broken_uses(&self, unit: &Unit) -> Arc<[Use]> {
        let Some(document) = &unit.document else {
            return Arc::default();
        };
        let is_broken = |used: &Use| {
            let node = document.node(used.node);
            let name = node.as_str().unwrap_or_default();
            match used.role(&unit.collection.schema) {
                Role::Reference(collection) => self.shelf(collection).is_some_and(|shelf| {
                    shelf.find(&name).is_none_or(|target| {
                        target.is_draft()
                            && !unit
                                .entry_at(node.span().start())
                                .is_some_and(|(user, _)| user.is_draft)
                    })
                }),
                _ => ProjectPath::new(&name).is_ok_and(|path| !self.files.contains(&path)),
            }
        };
        let broken: Vec<Use> = unit
            .uses
            .par_iter()
            .with_min_len(USES_PER_TASK)
            .copied()
            .filter(is_broken)
            .collect();
        broken.into()
    }
}

/// The defaults in the project's own schemas that name a record or a file that is not there.
pub(super) fn broken_defaults(project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    for collection in project.collections() {
        let Some(path) = &collection.schema_file else {
            continue;
        };
        let targets = collection.schema.default_targets.iter();
        let problems = targets.filter_map(|target| match &target.role {
            Role::Reference(collection) => project
                .shelf(collection)?
                .find(&target.name)
                .is_none()
                .then(|| {
                    Problem::new(
                        codes::UNKNOWN_REFERENCE,
                        target.span,
                        format!(
                            "this default names {}, which is not in `{collection}`",
                            quoted(&target.name)
                        ),
                    )
                }),
            _ => (!project
                .files
                .contains(&ProjectPath::new(&target.name).ok()?))
            .then(|| {
                Problem::new(
                    codes::MISSING_ASSET,
                    target.span,
                    format!(
                        "this default names the file {}, which is not in the project",
                        quoted(&target.name)
                    ),
                )
            }),
        });
        findings.extend(Problem::all_in_file(
            problems.collect(),
            path,
            &project.text(path).unwrap_or_default(),
        ));
    }
    findings
}

/// Puts broken uses into words.
pub(super) struct Explainer<'a> {
    project: &'a Project,
    comparisons_left: usize,
    helps: HashMap<(&'a str, String), Option<String>>,
}

impl<'a> Explainer<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        Self {
            project,
            comparisons_left: COMPARISONS,
            helps: HashMap::new(),
        }
    }

    pub(super) fn findings(&mut self, unit: &'a Unit, broken: &[Use]) -> Vec<Finding> {
        let Some(document) = unit.document.as_ref().filter(|_| !broken.is_empty()) else {
            return Vec::new();
        };
        let problems = broken
            .iter()
            .filter(|used| !document.is_guess(document.node(used.node).span()))
            .filter_map(|used| {
                let node = document.node(used.node);
                match used.role(&unit.collection.schema) {
                    Role::Reference(collection) => {
                        self.reference(self.project.shelf(collection)?, node)
                    }
                    role => Some(self.asset(role, node)),
                }
            });
        unit.findings_in_document(Problem::limited(problems))
    }

    fn reference(&mut self, shelf: &'a Shelf, node: Node<'_>) -> Option<Problem> {
        let (name, collection) = (node.as_str()?, &shelf.collection.name);
        if shelf.find(&name).is_some() {
            let problem = Problem::new(
                codes::DRAFT_REFERENCE,
                node.span(),
                format!(
                    "{} is a draft, and finished content cannot refer to one",
                    quoted(&name)
                ),
            );
            return Some(problem.with_help("finish it, or make this record a draft too"));
        }
        let is_affordable = self.spend(shelf.units.len());
        // The record may stand in text that could not be read, which has its own finding.
        if is_affordable && !name.is_empty() && shelf.units.iter().any(|unit| unit.may_hide(&name))
        {
            return None;
        }
        let key = (collection.as_str(), name.to_string());
        if !self.helps.contains_key(&key) {
            let count = shelf
                .units
                .iter()
                .take(self.comparisons_left)
                .map(|unit| unit.entries.len())
                .sum();
            let help = self
                .spend(count)
                .then(|| suggestion(&name, shelf.records().map(|record| record.id())));
            self.helps.insert(key.clone(), help);
        }
        let problem = Problem::new(
            codes::UNKNOWN_REFERENCE,
            node.span(),
            format!("there is no {} in `{collection}`", quoted(&name)),
        );
        Some(problem.with_any_help(self.helps[&key].clone()))
    }

    fn asset(&mut self, role: &Role, node: Node<'_>) -> Problem {
        let name = node.as_str().unwrap_or_default();
        let files = &self.project.files;
        let is_affordable = self.comparisons_left > 0 && self.spend(files.paths().count());
        let near = is_affordable
            .then(|| {
                nearest(
                    &name,
                    files
                        .paths()
                        .filter(|path| role.admits(path))
                        .map(ProjectPath::as_str),
                )
            })
            .flatten();
        let help = match near {
            Some(near) if id::folded(near) == id::folded(&name) => {
                format!("did you mean `{near}`? Capitals count")
            }
            Some(near) => format!("did you mean `{near}`?"),
            None => "a path starts at the folder that holds playbench.ron".to_owned(),
        };
        Problem::new(
            codes::MISSING_ASSET,
            node.span(),
            format!("the project has no file {}", quoted(&name)),
        )
        .with_help(help)
    }

    fn spend(&mut self, comparisons: usize) -> bool {
        let is_affordable = self.comparisons_left > 0;
        self.comparisons_left = self.comparisons_left.saturating_sub(comparisons);
        is_affordable
    }
}

pub(super) fn repeated_ids(shelf: &Shelf) -> Vec<Finding> {
    let repeats: Vec<_> = shelf.repeats().collect();
    let mut firsts: Vec<_> = repeats.iter().map(|(_, first)| *first).collect();
    firsts.sort_by_key(|first| first.id_place());
    let mut lines = HashMap::new();
    for in_one_file in firsts.chunk_by(|a, b| std::ptr::eq(a.unit, b.unit)) {
        let mut positions = crate::span::Positions::new(in_one_file[0].main_text());
        lines.extend(
            in_one_file
                .iter()
                .map(|first| (first.id_place(), positions.of(first.id_place().1.start()).0)),
        );
    }
    let in_one_file = |repeats: &[(super::Record<'_>, super::Record<'_>)]| {
        let problems = repeats.iter().map(|(later, first)| {
            let spelled = if later.id() == first.id() {
                String::new()
            } else {
                format!(
                    " as {}, which differs only in case or Unicode form",
                    quoted(first.id())
                )
            };
            let problem = Problem::new(
                codes::DUPLICATE_ID,
                later.id_place().1,
                format!(
                    "the id {} is already taken in `{}`",
                    quoted(later.id()),
                    shelf.collection.name
                ),
            );
            let help = format!(
                "it also stands at {}:{}{spelled}",
                first.file(),
                lines[&first.id_place()]
            );
            problem.with_help(help).about(later.address().field("id"))
        });
        Problem::all_in_file(
            Problem::limited(problems),
            repeats[0].0.file(),
            repeats[0].0.main_text(),
        )
    };
    repeats
        .chunk_by(|(a, _), (b, _)| std::ptr::eq(a.unit, b.unit))
        .flat_map(in_one_file)
        .collect()
}
