//! Grids of tiles, kept in CSV files as spreadsheets save them.

mod cells;
mod check;
mod error;
mod file;
mod palette;
mod rewrite;

mod text;
mod tiles;

pub use error::GridError;
pub use file::GridFile;
pub(crate) use file::GridFormat;
pub use palette::{Palette, Tile};
pub use text::{GridText, read_cells};
pub use tiles::{Cell, Grid, shifted};
