//! Grids of tiles, kept in CSV files as spreadsheets save them.

mod cells;
mod check;
mod palette;
mod rewrite;
mod sheet;
mod text;
mod tiles;

pub use palette::{Palette, Tile};
pub(crate) use sheet::{GridFormat, Sheet};
pub(crate) use text::GridText;
pub use text::table;
pub use tiles::{Cell, Grid};
