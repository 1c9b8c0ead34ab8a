//! Three-way merging of a file: of unsaved edits with a change on disk, or of two branches.

mod grid;
mod identity;
mod lines;
mod markers;
mod structure;
mod text;

pub use markers::MarkedConflict;
use structure::RonMerger;
use text::MergedText;

use crate::files::Contents;
use crate::path::ProjectPath;
use crate::project::Collection;
use crate::ron::Document;
use crate::text::{BYTE_ORDER_MARK, Encoding, line_break, with_line_break};

const WHOLE_FILE: &str = "the whole file";

/// Whose change is kept where two changes conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MergeSide {
    /// The unsaved edit, or the branch that is merged into.
    Ours,
    /// The change on disk, or the branch that is merged in.
    Theirs,
}

impl MergeSide {
    /// Ours, then theirs.
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    /// The one of the two that is this side's.
    pub fn of<T>(self, ours: T, theirs: T) -> T {
        if self == Self::Ours { ours } else { theirs }
    }
}

/// A place that both sides changed, each in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MergeConflict {
    /// Where, for a designer: `desk.price`, `cell C4`, `line 3`.
    pub place: String,
    /// Our text there. It is empty if we deleted it.
    pub ours: String,
    /// Theirs.
    pub theirs: String,
}

/// The three versions of something that is merged.
#[derive(Clone, Copy, PartialEq)]
pub struct Versions<T> {
    /// What both sides started from.
    pub base: T,
    /// See [`MergeSide::Ours`].
    pub ours: T,
    /// See [`MergeSide::Theirs`].
    pub theirs: T,
}

impl<T> Versions<T> {
    fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Versions<U> {
        Versions {
            base: convert(self.base),
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }

    fn as_ref(&self) -> Versions<&T> {
        Versions {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    fn all(&self, holds: impl Fn(&T) -> bool) -> bool {
        holds(&self.base) && holds(&self.ours) && holds(&self.theirs)
    }

    /// The result, if at most one side has changed or both have changed alike.
    fn agreed(self) -> Option<T>
    where
        T: PartialEq,
    {
        if self.ours == self.base || self.ours == self.theirs {
            Some(self.theirs)
        } else {
            (self.theirs == self.base).then_some(self.ours)
        }
    }
}

impl<T> Versions<Option<T>> {
    fn transpose(self) -> Option<Versions<T>> {
        Some(Versions {
            base: self.base?,
            ours: self.ours?,
            theirs: self.theirs?,
        })
    }
}

/// A file that is merged but for its conflicts.
struct MergedFile {
    text: MergedText,
    encoding: Encoding,
}

impl MergedFile {
    /// There is none if a version is no text.
    fn of(
        path: &ProjectPath,
        collection: Option<&Collection>,
        versions: Versions<&Contents>,
    ) -> Option<Self> {
        if path.has_extension("csv")
            && let Some(merged) = grid::merge(versions)
        {
            return Some(merged);
        }
        if !versions.all(|contents| !contents.bytes().contains(&0)) {
            return None;
        }
        let Some(texts) = versions.map(Contents::text).transpose() else {
            // It has a character for every byte, so lines in any encoding pass through it unchanged.
            let encoding = Encoding::WINDOWS_1252;
            let texts =
                versions.map(|contents| encoding.0.decode_without_bom_handling(contents.bytes()).0);
            let text = lines::merge(texts.as_ref().map(|text| &**text), None);
            return Some(Self { text, encoding });
        };
        // A program that saved one side with its own line breaks or byte-order mark has changed no line.
        let ending = texts.map(|text| line_break(text)).agreed()?;
        let has_mark = texts
            .map(|text| text.starts_with(BYTE_ORDER_MARK))
            .agreed()?;
        let texts = texts.map(|text| {
            with_line_break(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text), ending)
        });
        let documents = texts.as_ref().map(|text| Document::parse(text.to_string()));
        let mut text = MergedText::from(if has_mark { BYTE_ORDER_MARK } else { "" });
        text.append(
            if path.has_extension("ron") && documents.all(|document| !document.has_syntax_error()) {
                RonMerger { collection }.documents(documents.as_ref())
            } else {
                lines::merge(texts.as_ref().map(|text| &**text), None)
            },
        );
        Some(Self {
            text,
            encoding: Encoding::default(),
        })
    }

    fn encode(&self, text: &str) -> Option<Contents> {
        Some(self.encoding.encode(text)?.into())
    }

    fn conflicts(&self) -> Vec<MergeConflict> {
        self.text.conflicts().cloned().collect()
    }
}

fn conflict_of_whole(versions: Versions<Option<&Contents>>) -> Vec<MergeConflict> {
    let shown = versions
        .map(|contents| Encoding::default().decode_lossily(contents.map_or(&[], Contents::bytes)));
    vec![MergeConflict {
        place: WHOLE_FILE.to_owned(),
        ours: shown.ours,
        theirs: shown.theirs,
    }]
}

/// Merges two changed versions of a file, of which any may be absent. Where they conflict, `side` wins.
///
/// The file's `collection` says which fields are a record's id, and what a field is that is left out.
/// Without one, a list's items are told apart by a field `id`.
pub fn merge(
    path: &ProjectPath,
    collection: Option<&Collection>,
    versions: Versions<Option<&Contents>>,
    side: MergeSide,
) -> (Option<Contents>, Vec<MergeConflict>) {
    if let Some(agreed) = versions.agreed() {
        return (agreed.cloned(), Vec::new());
    }
    if let Some(versions) = versions.transpose()
        && let Some(merged) = MergedFile::of(path, collection, versions)
        && let Some(contents) = merged.encode(&merged.text.resolved(side))
    {
        return (Some(contents), merged.conflicts());
    }
    (
        side.of(versions.ours, versions.theirs).cloned(),
        conflict_of_whole(versions),
    )
}

/// Like [`merge`], with both sides of each conflict between Git's markers. A file that is no text cannot have those, and gives nothing.
pub fn merge_with_markers(
    path: &ProjectPath,
    collection: Option<&Collection>,
    versions: Versions<&Contents>,
) -> Option<(Contents, Vec<MergeConflict>)> {
    if let Some(agreed) = versions.agreed() {
        return Some((agreed.clone(), Vec::new()));
    }
    let merged = MergedFile::of(path, collection, versions)?;
    Some((
        merged.encode(&markers::write(&merged.text))?,
        merged.conflicts(),
    ))
}
