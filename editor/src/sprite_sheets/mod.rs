//! Tilesets on the screen: their textures, and the widget in which tiles are chosen.

mod picker;
mod textures;

pub(crate) use picker::{SheetPicker, TileBlock};
pub(crate) use textures::{SheetTextures, TileMeshes};
