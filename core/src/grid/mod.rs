//! Grids of tiles, kept in CSV files as spreadsheets save them.

mod cells;
mod encoding;
mod palette;
mod rewrite;
mod sheet;
mod tiles;

pub use cells::table;
pub(crate) use cells::{cells, declared_delimiter, name as cell_name};
pub(crate) use encoding::Encoding;
pub use encoding::decode;
pub use palette::{Palette, Tile};
pub(crate) use sheet::Sheet;
pub use tiles::{Cell, Grid};
