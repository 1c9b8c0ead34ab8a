//! The kinds of load finding. `docs/findings.md` explains each.

use crate::finding::Code;

macro_rules! codes {
    ($($constant:ident = $severity:ident $name:literal,)*) => {
        $(pub(crate) const $constant: Code = Code::$severity($name);)*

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
    UNSUPPORTED_EXTENSION = error "unsupported-extension",

    WRONG_TYPE = error "wrong-type",
    UNKNOWN_FIELD = error "unknown-field",
    MISSING_FIELD = error "missing-field",
    UNKNOWN_VARIANT = error "unknown-variant",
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
    DOUBTFUL_ROW = warning "doubtful-row",
    SHORT_ROW = warning "short-row",

    MISSING_TRANSLATION = warning "missing-translation",
    UNKNOWN_LANGUAGE = warning "unknown-language",
    PLACEHOLDER_MISMATCH = warning "placeholder-mismatch",
    NEWER_FORMAT = error "newer-format",
    UNKNOWN_GAME = error "unknown-game",
    INVALID_COLLECTION = error "invalid-collection",
    INVALID_SCHEMA = error "invalid-schema",
    UNENFORCED_KEYWORD = warning "unenforced-keyword",
    UNCLAIMED_FILE = warning "unclaimed-file",
    EMPTY_COLLECTION = warning "empty-collection",
}
