//! The keys that copy, paste and erase blocks of tiles.

use std::borrow::Cow;
use std::error::Error;

use egui::{Event, Key, Ui};
use playbench_core::Tile;
use playbench_core::grid::{Grid, Palette};

use super::shapes::{self, Area};
use super::stroke::Tool;
use super::{PaintTarget, Painter};
use crate::context::GridPlugin;

impl Painter {
    /// Copy, cut, paste, delete and select all, in the layer that is painted in. Tiles are copied as their
    /// game writes them, or else as a spreadsheet does. Both can be pasted.
    pub(super) fn read_editing_keys(&mut self, ui: &Ui, target: &mut PaintTarget<'_>) {
        let (index, palette) = (target.layer_index(), &target.layer().palette);
        for event in ui.input(|input| input.events.clone()) {
            let (grid, plugin) = (&target.level.layers[index], target.plugin.as_deref());
            if matches!(event, Event::Copy | Event::Cut) {
                let block = shapes::copy(
                    grid,
                    self.selection.unwrap_or(target.level.whole()),
                    palette,
                );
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
                    let mut grid = grid.clone().into_owned();
                    shapes::erase(&mut grid, area, palette);
                    if target.may_paint() {
                        target.commit("Erase in", &target.with_layer(grid, None));
                    }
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
                    target.choices.use_tool(Tool::Select);
                    self.selection = Some(target.level.whole());
                }
                (Event::Paste(text), _) => match read_block(&text, palette, plugin) {
                    Ok(block) if target.may_paint() => self.paste(target, block),
                    Ok(_) => {}
                    Err(error) => target
                        .context
                        .show_error(format!("The clipboard holds no tiles: {error}")),
                },
                _ => {}
            }
        }
    }

    fn paste(&mut self, target: &mut PaintTarget<'_>, block: Grid) {
        let (mut level, index, palette) = (
            target.level.clone(),
            target.layer_index(),
            &target.layer().palette,
        );
        // A block with an `exactly_one` tile is a whole grid, and replaces this one.
        let is_single = |tile: &Tile| tile.exactly_one.is_some() && block.has(tile.code);
        let is_whole = self.selection.is_none()
            && level.layers.len() == 1
            && palette.tiles.iter().any(is_single);
        let at = self
            .hovered
            .or(self.selection.map(|area| area.first))
            .filter(|_| !is_whole);
        let area = Area::at(at.unwrap_or_default(), block.size());
        if is_whole {
            level.layers[index] = Cow::Owned(block.clone());
        } else {
            level.grow_to(area);
        }
        shapes::paste(level.layers[index].to_mut(), &block, area.first, palette);
        target.choices.use_tool(Tool::Select);
        self.selection = Some(area);
        target.commit("Paste into", &level);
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
