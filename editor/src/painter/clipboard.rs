//! The keys that copy, paste and erase blocks of tiles.

use std::error::Error;

use egui::{Event, Key, Ui};
use playbench_core::grid::{Grid, Palette};

use super::shapes::{self, Area};
use super::stroke::Tool;
use super::{PaintTarget, Painter};
use crate::context::GridPlugin;

impl Painter {
    /// Copy, cut, paste, delete and select all. Tiles are copied as their game writes them, or else as
    /// a spreadsheet does. Both can be pasted.
    pub(super) fn read_editing_keys(&mut self, ui: &Ui, target: &mut PaintTarget<'_>) {
        let whole = Area::at([0, 0], target.grid.size());
        let palette = target.palette;
        for event in ui.input(|input| input.events.clone()) {
            let (mut grid, plugin) = (target.grid.clone(), target.plugin.as_deref());
            if matches!(event, Event::Copy | Event::Cut) {
                let block = shapes::copy(&grid, self.selection.unwrap_or(whole), palette);
                ui.copy_text(plugin.map_or_else(
                    || shapes::to_text(&block),
                    |plugin| plugin.block_to_text(&block),
                ));
            }
            match (event, self.selection) {
                (
                    Event::Cut
                    | Event::Key {
                        key: Key::Delete | Key::Backspace,
                        pressed: true,
                        ..
                    },
                    Some(area),
                ) => {
                    shapes::erase(&mut grid, area, palette);
                    target.commit("Erase in", &target.adjusted(grid, None));
                }
                (
                    Event::Key {
                        key: Key::A,
                        pressed: true,
                        modifiers,
                        ..
                    },
                    _,
                ) if modifiers.command => {
                    self.tool = Tool::Select;
                    self.selection = Some(whole);
                }
                (Event::Paste(text), selection) => match read_block(&text, palette, plugin) {
                    Ok(block) => {
                        let at = self
                            .hovered
                            .or(selection.map(|area| area.first))
                            .unwrap_or_default();
                        // A block with an `exactly_one` tile is a whole grid, and replaces this one.
                        let is_whole = selection.is_none()
                            && block.cells().any(|(_, code)| {
                                palette
                                    .tile(code)
                                    .is_some_and(|tile| tile.exactly_one.is_some())
                            });
                        let at = if is_whole { [0, 0] } else { at };
                        if is_whole {
                            grid = block.clone();
                        }
                        shapes::paste(&mut grid, &block, at, palette);
                        self.tool = Tool::Select;
                        self.selection = Some(Area::at(at, block.size()));
                        target.commit("Paste into", &grid);
                    }
                    Err(error) => target
                        .context
                        .show_error(format!("The clipboard holds no tiles: {error}")),
                },
                _ => {}
            }
        }
    }
}

/// Text with a `#` in it, or with no digit, is not from a spreadsheet, so the game's plugin reads it.
fn read_block(
    text: &str,
    palette: &Palette,
    plugin: Option<&dyn GridPlugin>,
) -> Result<Grid, Box<dyn Error>> {
    let is_game_format = text.contains('#') || !text.contains(|c: char| c.is_ascii_digit());
    match plugin {
        Some(plugin) if is_game_format => plugin.block_from_text(text),
        _ => Ok(palette.read(text)?),
    }
}
