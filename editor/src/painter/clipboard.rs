//! The keys that copy, paste and erase blocks of tiles.

use egui::{Event, Key, Ui};
use playbench_core::grid::{Grid, Palette};

use super::shapes::{self, Area};
use super::stroke::Tool;
use super::{PaintTarget, Painter};
use crate::context::GridPlugin;

impl Painter {
    /// Copy, cut, paste, delete and select all. Tiles are copied as their game writes them, or else as
    /// a spreadsheet does. Both can be pasted.
    pub(super) fn editing_keys(
        &mut self,
        ui: &Ui,
        target: &mut PaintTarget<'_>,
        plugin: Option<&dyn GridPlugin>,
    ) {
        let (whole, palette) = (Area::at([0, 0], target.grid.size()), target.palette);
        for event in ui.input(|input| input.events.clone()) {
            let mut grid = target.grid.clone();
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
                    target.commit("Erase in", &grid);
                }
                (
                    Event::Key {
                        key: Key::A,
                        pressed: true,
                        modifiers,
                        ..
                    },
                    _,
                ) if modifiers.command => (self.tool, self.selection) = (Tool::Select, Some(whole)),
                (Event::Paste(text), selection) => match read_block(&text, palette, plugin) {
                    Ok(block) => {
                        let at = self
                            .hovered
                            .or(selection.map(|area| area.first))
                            .unwrap_or_default();
                        // A block with a player of its own is a whole grid, and takes this one's place.
                        let is_whole = selection.is_none()
                            && block.cells().any(|(_, code)| {
                                palette
                                    .tile(code)
                                    .is_some_and(|tile| tile.exactly_one.is_some())
                            });
                        let at = if is_whole { [0, 0] } else { at };
                        grid = if is_whole { block.clone() } else { grid };
                        shapes::paste(&mut grid, &block, at, palette);
                        (self.tool, self.selection) =
                            (Tool::Select, Some(Area::at(at, block.size())));
                        target.commit("Paste into", &grid);
                    }
                    Err(reason) => target
                        .context
                        .show_error(format!("The clipboard holds no tiles: {reason}")),
                },
                _ => {}
            }
        }
    }
}

/// Text with a `#` in it, or with no digit, is no spreadsheet's.
fn read_block(
    text: &str,
    palette: &Palette,
    plugin: Option<&dyn GridPlugin>,
) -> Result<Grid, String> {
    let is_the_games = text.contains('#') || !text.contains(|c: char| c.is_ascii_digit());
    plugin.filter(|_| is_the_games).map_or_else(
        || palette.read(text).map_err(|error| error.to_string()),
        |plugin| plugin.block_from_text(text),
    )
}
