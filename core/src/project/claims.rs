//! Assigns each file of a project to its collection.

use super::layout::ProjectLayout;
use super::source;
use crate::codes;
use crate::files::{File, Files, is_document};
use crate::finding::{Finding, RawFinding};
use crate::path::ProjectPath;
use crate::text::Span;

/// The files of one collection.
#[derive(Clone, Default)]
pub(super) struct ClaimedFiles<'a> {
    pub(super) paths: Vec<&'a ProjectPath>,
    /// See [`super::index::CollectionIndex::unread`].
    pub(super) unread: Vec<ProjectPath>,
}

/// The claim of each collection, and findings for what is claimed by none or by two.
pub(super) fn claim<'a>(
    layout: &ProjectLayout,
    files: &'a Files,
) -> (Vec<ClaimedFiles<'a>>, Vec<Finding>) {
    let manifest = ProjectPath::manifest();
    let mut claims = vec![ClaimedFiles::default(); layout.collections.len()];
    let mut findings = Vec::new();
    for (path, file) in files.iter().filter(|(path, _)| **path != manifest) {
        let collections = layout.collections.iter().zip(&mut claims);
        if matches!(file, File::UnreadableFolder(_)) && !layout.ignores(path) {
            for (_, claim) in collections.filter(|(own, _)| own.has_folder_at(path)) {
                claim.unread.push(path.clone());
                findings.extend(source::contents(path, Some(file)).err().map(|error| *error));
            }
            continue;
        }
        if !is_document(path) {
            continue;
        }
        let mut owners = collections.filter(|(collection, _)| collection.claims(path));
        let Some((owner, claim)) = owners.next() else {
            if layout.is_complete() && !layout.ignores(path) {
                findings.push(unclaimed(layout, path));
            }
            continue;
        };
        claim.paths.push(path);
        for (other, claim) in owners {
            claim.unread.push(path.clone());
            let message = format!("both `{}` and `{}` claim this file", owner.name, other.name);
            findings.push(
                RawFinding::new(codes::INVALID_COLLECTION, Span::at(0), message)
                    .with_help("narrow one of their globs")
                    .in_file(path, ""),
            );
        }
    }
    for (collection, claim) in layout.collections.iter().zip(&claims) {
        if claim.paths.is_empty() && claim.unread.is_empty() {
            findings.push(layout.empty_collection(collection));
        }
    }
    (claims, findings)
}

fn unclaimed(layout: &ProjectLayout, path: &ProjectPath) -> Finding {
    let stops_export = layout.collections.iter().any(|own| own.has_folder_at(path));
    let help = if stops_export {
        "it is in a collection's folder, so it stops an export until a glob matches it or \
         playbench.ron lists it under `ignore`"
    } else {
        "move it to a collection's folder, or add a collection to playbench.ron"
    };
    RawFinding::new(
        codes::UNCLAIMED_FILE,
        Span::at(0),
        "no collection claims this file, so nothing in it is checked or played",
    )
    .with_help(help)
    .in_file(path, "")
}
