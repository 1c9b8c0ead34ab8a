//! The sizes past which input is refused.

/// The largest file that is read, in bytes. Offsets in a file therefore fit a `u32`.
pub const MAX_FILE_BYTES: u64 = 256 * 1024 * 1024;

/// How deep brackets may nest in RON, JSON or a schema.
pub const MAX_NESTING: usize = 64;

/// The most rows, and the most columns, of a grid.
pub const MAX_GRID_SIDE: usize = 1024;

/// The most layers of a level.
pub const MAX_LAYERS: usize = 64;

/// The most pixels of a tileset's sheet.
pub const MAX_SHEET_PIXELS: u64 = 8192 * 8192;

/// The most pixels on a side of a tile, or of a cell.
pub const MAX_TILE_SIDE: u32 = 4096;

/// How many syntax errors are reported in one file before the rest of it is left unread.
pub(crate) const MAX_SYNTAX_ERRORS_PER_FILE: usize = 1000;

/// How many findings of one check are kept for a file. Each takes about a kilobyte.
pub(crate) const MAX_FINDINGS_PER_FILE: usize = 250_000;
