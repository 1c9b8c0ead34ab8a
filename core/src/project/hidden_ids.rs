//! The ids that a collection may have in text that could not be read as records.
//!
//! That text has a finding of its own, so a reference to such an id gets none.

use std::collections::HashSet;

use super::IdSource;
use super::index::CollectionIndex;
use super::parsed_file::ParsedFile;
use crate::id::MAX_ID_BYTES;
use crate::ron::{Document, NodeKind};
use crate::text::Span;

/// A damaged file with more candidates than this may hide any id.
const MAX_CANDIDATES: usize = 1_000_000;

pub(super) enum HiddenIds<'a> {
    /// A file is unreadable or cut off.
    Any,
    Only(HashSet<&'a str>),
}

impl<'a> HiddenIds<'a> {
    pub(super) fn in_collection(collection_index: &'a CollectionIndex) -> Self {
        if collection_index.unread.is_empty() {
            Self::in_files(collection_index.parsed_files.iter().map(AsRef::as_ref))
        } else {
            Self::Any
        }
    }

    pub(super) fn in_files(parsed_files: impl IntoIterator<Item = &'a ParsedFile>) -> Self {
        let mut ids = HashSet::new();
        // The name of a file is never hidden.
        for parsed in parsed_files.into_iter().filter(|parsed| {
            !parsed.collection.has_layers() && parsed.collection.ids != IdSource::FileName
        }) {
            let Some(document) = parsed.document.as_ref().filter(|own| !is_cut_off(own)) else {
                return Self::Any;
            };
            ids.extend(parsed.unnamed.iter().map(String::as_str));
            if !document.has_syntax_error() {
                continue;
            }
            if parsed.collection.ids != IdSource::Field {
                return Self::Any;
            }
            for candidate in id_candidates(document.text()) {
                ids.insert(candidate);
                if ids.len() > MAX_CANDIDATES {
                    return Self::Any;
                }
            }
        }
        Self::Only(ids)
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        match self {
            Self::Any => !id.is_empty(),
            Self::Only(ids) => !id.is_empty() && ids.contains(id),
        }
    }
}

/// Whether a part of the text seems to be missing, so that what is there cannot tell which ids it had.
fn is_cut_off(document: &Document) -> bool {
    if !document.has_syntax_error() {
        return false;
    }
    let root = document.root();
    let end = root.span().end();
    let is_closed = match root.kind() {
        // Text that is never closed may end in what only looks like the list's bracket.
        NodeKind::List => root.source().ends_with(']') && !document.is_guess(Span::at(end - 1)),
        _ => root.is_struct() && root.source().ends_with(')'),
    };
    // The last bracket may be that of the last item. A crash can leave zeros where text was.
    !is_closed
        || root.children().any(|child| child.span().end() == end)
        || document.text().contains('\0')
}

/// What follows each `id:`, up to each of the characters at which a damaged id may end.
fn id_candidates(text: &str) -> impl Iterator<Item = &str> {
    let ends: [fn(char) -> bool; 3] = [
        |c| matches!(c, '"' | '\r' | '\n'),
        |c| matches!(c, '"' | '\r' | '\n' | '\'' | '”' | '’' | ',' | ')'),
        |c| !c.is_alphanumeric() && c != '_',
    ];
    let values = text.match_indices("id").filter_map(|(at, name)| {
        let after = &text[at + name.len()..];
        let value = after.trim_start_matches(|c: char| c.is_whitespace() || "\"'“‘:=".contains(c));
        (value.len() < after.len()).then(|| &value[..value.floor_char_boundary(MAX_ID_BYTES)])
    });
    values
        .flat_map(move |value| ends.map(|end| value.split(end).next().unwrap_or(value).trim_end()))
}
