//! Turns what the pointer does over a layer into strokes.

use egui::{Event, Key, PointerButton, Response, Ui};
use playbench_core::grid::Cell;

use super::choices::Brush;
use super::level::Level;
use super::placement::GridPlacement;
use super::shapes;
use super::stroke::{Stroke, Tool};
use super::{PaintTarget, Painter};
use crate::canvas::Camera;
use crate::sprite_sheets::TileBlock;

impl Painter {
    /// Follows the pointer through every event of the frame, so that a quick stroke loses no cell.
    /// Returns the level as the stroke leaves it so far, if there is a stroke.
    pub(super) fn point<'a>(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        target: &mut PaintTarget<'a>,
        placement: GridPlacement,
    ) -> Option<Level<'a>> {
        let is_ours = canvas.is_pointer_button_down_on()
            || canvas.clicked()
            || canvas.secondary_clicked()
            || canvas.drag_stopped();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(position) if let Some(stroke) = &mut self.stroke => {
                    stroke.extend_to(placement.cell_from_screen(position));
                }
                Event::PointerButton {
                    pos,
                    button: button @ (PointerButton::Primary | PointerButton::Secondary),
                    pressed: true,
                    modifiers,
                } if is_ours && !Camera::is_panning(ui) => {
                    canvas.request_focus();
                    let tool = if modifiers.alt {
                        Tool::Pick
                    } else {
                        target.choices.tool
                    };
                    if placement.bounds().contains(pos) {
                        self.begin(
                            target,
                            tool,
                            button == PointerButton::Primary,
                            placement.cell_from_screen(pos),
                        );
                    } else {
                        self.selection = None;
                    }
                }
                Event::PointerButton { pressed: false, .. } if self.stroke.is_some() => {
                    self.end(ui, target);
                }
                Event::Key {
                    key: Key::Escape,
                    pressed: true,
                    ..
                } => (self.stroke, self.selection) = (None, None),
                _ => {}
            }
        }
        self.stroked(ui, target)
    }

    fn begin(&mut self, target: &mut PaintTarget<'_>, tool: Tool, paints: bool, cell: Cell) {
        let brush = target.choices.brush(target.layer()).filter(|_| paints);
        if !matches!(tool, Tool::Pick | Tool::Select) {
            if !target.may_paint() {
                return;
            }
            if paints && brush.is_none() {
                return target
                    .context
                    .show_error("Choose a tile or a terrain to paint with".to_owned());
            }
        }
        target.choices.strokes += 1;
        (self.stroke, self.painted) = (Some(Stroke::new(tool, brush, cell, self.selection)), None);
    }

    fn end(&mut self, ui: &Ui, target: &mut PaintTarget<'_>) {
        let (level, Some(stroke)) = (self.stroked(ui, target), self.stroke.take()) else {
            return;
        };
        if stroke.tool == Tool::Pick {
            return pick(target, &stroke);
        }
        self.selection = stroke.selection(target.level.size);
        if let Some(level) = level
            && target.commit(stroke.name(), &level)
        {
            // What follows in this frame, such as another stroke, must not undo this one.
            target.level = level;
        }
    }

    /// The level as it would be if the stroke ended now, unless that only selects.
    fn stroked<'a>(&mut self, ui: &Ui, target: &PaintTarget<'a>) -> Option<Level<'a>> {
        let stroke = self.stroke.as_mut()?;
        stroke.is_filled = ui.input(|input| input.modifiers.shift);
        if matches!(stroke.tool, Tool::Pick | Tool::Select) {
            let ((from, to), mut level) =
                (stroke.movement(target.level.size)?, target.level.clone());
            level.move_area(from, to.first, None, &|field| target.is_free(field));
            if target.plugin.is_some() {
                return Some(target.with_layer(level.layers.swap_remove(0).into_owned(), None));
            }
            return Some(level);
        }
        // The layer may change on the disk during a stroke, and then nothing that was painted before will do.
        let progress = (stroke.progress(), target.context.version);
        let known = self.painted.take().filter(|(known, _)| *known == progress);
        let (_, grid) = self.painted.insert(known.unwrap_or_else(|| {
            let (grid, palette) = (
                &target.level.layers[target.layer_index()],
                &target.layer().palette,
            );
            (
                progress,
                stroke.painted(
                    grid,
                    palette,
                    &target.sheets.tilesets,
                    target.choices.strokes,
                ),
            )
        }));
        Some(target.with_layer(grid.clone(), stroke.brush.as_ref().and_then(Brush::only)))
    }
}

/// Makes a brush of the cells that a stroke spans. A palette's brush is one tile.
fn pick(target: &mut PaintTarget<'_>, stroke: &Stroke) {
    let (layer, area) = (target.layer(), stroke.area());
    let mut brush = Brush::of(shapes::copy(
        &target.level.layers[target.layer_index()],
        area,
        &layer.palette,
    ));
    if !layer.palette.uses_tilesets() {
        brush = Brush::single(brush.stamp.get([0, 0]).unwrap_or_default());
    } else if let Some(tile) = brush
        .only()
        .and_then(|code| target.sheets.tilesets.tile(code))
    {
        target.choices.tileset.clone_from(&tile.tileset.id);
        brush.source = Some((
            tile.tileset.id.clone(),
            TileBlock::of_tile(tile.tileset, tile.id),
        ));
    }
    target.choices.choose(layer, brush);
}
