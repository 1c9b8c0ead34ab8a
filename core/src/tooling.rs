//! What Playbench's own editor and commands are built on.
//!
//! Like every item that is hidden from the documentation, it may change in any release.

pub use crate::address::Step;
pub use crate::codes::LOAD_CODES;
pub use crate::contents::Contents;
pub use crate::edit::{Design, EditError, FieldKind, Presence, PreviewLine, Redesign, Transaction};
pub use crate::encoding::{Encoding, MalformedText};
pub use crate::exchange::{
    Column, Conflict, DecimalMark, FileExportError, Import, ImportError, ImportOptions, Prefer,
    Reading, Table, block_from_text, is_table, text_from_block, typed_number,
};
pub use crate::files::Files;
pub use crate::folder::{read_file, real_path};
pub use crate::grid::{Cell, Grid, Palette, table};
pub use crate::id::id_fault;
pub use crate::limits::{FILE_BYTES, GRID_SIDE, NESTING};
pub use crate::merge::{Clash, Side};
pub use crate::project::{Change, Collection, CollectionGrid, FORMAT, Located, Mention, Record};
pub use crate::ron::{Token, tokens};
pub use crate::save::write_atomically;
pub use crate::schema::{
    Bounds, Field, Form, Length, Role, Schema, Shape, ShapeId, Variant, is_emoji, parse_color,
};
pub use crate::span::Span;
pub use crate::watch::Watcher;
pub use crate::workspace::{Direction, UnsavedWork, Workspace};
