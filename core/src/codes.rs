//! The kinds of load finding. `docs/findings.md` explains each.

use std::fmt;

use serde::Serialize;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Fails a check.
    Error,
    /// Fails a check that denies warnings. A record's `allow` can waive it.
    Warning,
    /// Fails nothing: a play finding on a draft.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// A kind of finding, under a name that does not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    name: &'static str,
    pub(crate) severity: Severity,
}

impl Code {
    /// A kind of error. The name is lower-case words joined by hyphens.
    pub const fn error(name: &'static str) -> Self {
        Self {
            name,
            severity: Severity::Error,
        }
    }

    /// A kind of warning.
    pub const fn warning(name: &'static str) -> Self {
        Self {
            name,
            severity: Severity::Warning,
        }
    }

    /// The name, such as `unknown-reference`.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

macro_rules! codes {
    ($($constant:ident = $severity:ident $name:literal,)*) => {
        $(
            #[doc = concat!("The ", stringify!($severity), " `", $name, "`.")]
            pub const $constant: Code = Code::$severity($name);
        )*

        /// Every kind of load finding.
        pub const LOAD_CODES: &[Code] = &[$($constant),*];
    };
}

codes! {
    UNREADABLE_FILE = error "unreadable-file",
    TOO_LARGE = error "too-large",
    TOO_DEEP = error "too-deep",
    NOT_UTF8 = error "not-utf8",
    SYNTAX = error "syntax",
    MERGE_CONFLICT = error "merge-conflict",
    DUPLICATE_KEY = error "duplicate-key",
    NOT_FINITE = error "not-finite",

    WRONG_TYPE = error "wrong-type",
    UNKNOWN_FIELD = error "unknown-field",
    MISSING_FIELD = error "missing-field",
    UNKNOWN_VARIANT = error "unknown-variant",
    NEW_VARIANT = warning "new-variant",
    OUT_OF_RANGE = error "out-of-range",
    WRONG_LENGTH = error "wrong-length",
    INVALID_VALUE = error "invalid-value",

    INVALID_ID = error "invalid-id",
    DUPLICATE_ID = error "duplicate-id",
    REUSED_ID = error "reused-id",
    UNKNOWN_REFERENCE = error "unknown-reference",
    DRAFT_REFERENCE = error "draft-reference",
    MISSING_ASSET = error "missing-asset",
    INVALID_ASSET = error "invalid-asset",
    OUTSIDE_PROJECT = error "outside-project",

    MALFORMED_GRID = error "malformed-grid",
    UNKNOWN_TILE = error "unknown-tile",
    TILE_COUNT = error "tile-count",
    MISSING_GRID = error "missing-grid",
    LAYER_SIZE = error "layer-size",
    INVALID_TILESET = error "invalid-tileset",
    DOUBTFUL_ROW = warning "doubtful-row",
    SHORT_ROW = warning "short-row",

    MISSING_TRANSLATION = warning "missing-translation",
    UNKNOWN_LANGUAGE = warning "unknown-language",
    PLACEHOLDER_MISMATCH = warning "placeholder-mismatch",
    UNKNOWN_WORD = warning "unknown-word",
    NEWER_FORMAT = error "newer-format",
    UNKNOWN_GAME = error "unknown-game",
    INVALID_COLLECTION = error "invalid-collection",
    INVALID_SCHEMA = error "invalid-schema",
    UNENFORCED_KEYWORD = warning "unenforced-keyword",
    UNCLAIMED_FILE = warning "unclaimed-file",
    EMPTY_COLLECTION = warning "empty-collection",
}
