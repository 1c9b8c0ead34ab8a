//! The painter, which any collection with a grid gets.

mod camera;
mod canvas;
mod clipboard;
mod shapes;
mod stroke;
mod tiles;
mod toolbar;

use camera::Camera;
use egui::{
    Event, Frame, Key, Margin, Panel, PointerButton, Rect, Response, Role, Sense, Ui, WidgetInfo,
};
use playbench_core::grid::{Cell, Grid, Palette};
use playbench_core::project::Record;
use shapes::Area;
use stroke::{Stroke, Tool};
use tiles::GridPlacement;
pub(crate) use tiles::color_of;
pub use tiles::thumbnail;

use crate::context::{EditorContext, GridPlugin, Overlay};
use crate::widgets::finding_note;

/// The record that is being painted.
struct PaintTarget<'a> {
    context: &'a mut EditorContext,
    record: Record<'a>,
    grid: &'a Grid,
    palette: &'a Palette,
    plugin: Option<&'a mut dyn GridPlugin>,
}

impl PaintTarget<'_> {
    /// What the game makes of `grid`, in which cells have been painted with `brush` or else erased.
    fn adjusted(&self, mut grid: Grid, brush: Option<i32>) -> Grid {
        if let Some(plugin) = &self.plugin {
            plugin.adjust_stroke(self.grid, &mut grid, brush);
        }
        grid
    }

    fn stroked(&self, stroke: &Stroke, is_filled: bool) -> Grid {
        let brush = stroke.code.filter(|_| stroke.tool != Tool::Select);
        self.adjusted(stroke.applied(self.grid, self.palette, is_filled), brush)
    }

    fn commit(&mut self, verb: &str, grid: &Grid) {
        if grid != self.grid {
            self.context
                .edit(&format!("{verb} {}", self.record.id()), None, |edit| {
                    edit.set_grid(&self.record.address(), grid)
                });
        }
    }
}

/// The tile painter of one record: its tool, its camera and its selection.
#[derive(Default)]
pub(crate) struct Painter {
    tool: Tool,
    chosen: Option<i32>,
    camera: Camera,
    selection: Option<Area>,
    stroke: Option<Stroke>,
    hovered: Option<Cell>,
    /// What the resize menu holds.
    new_size: [usize; 2],
    anchor: [usize; 2],
}

impl Painter {
    pub(crate) fn reveal(&mut self, cell: Cell) {
        self.selection = Some(Area::between(cell, cell));
        self.camera = Camera::default();
    }

    /// The tile that is painted with.
    fn code(&self, palette: &Palette) -> i32 {
        self.chosen
            .filter(|&code| palette.tile(code).is_some())
            .or(palette.tiles.first().map(|tile| tile.code))
            .unwrap_or(palette.empty)
    }

    fn choose(&mut self, code: i32) {
        self.chosen = Some(code);
        if matches!(self.tool, Tool::Pick | Tool::Select) {
            self.tool = Tool::Brush;
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        mut plugin: Option<&mut dyn GridPlugin>,
        record: Record<'_>,
    ) {
        let Some((grid, definition)) = record
            .grid()
            .filter(|grid| grid.width() > 0)
            .zip(record.collection().grid.as_ref())
        else {
            let findings = context
                .findings
                .iter()
                .filter(|finding| record.files().any(|file| *file == finding.file));
            Frame::new().inner_margin(14).show(ui, |ui| {
                for finding in findings {
                    finding_note(ui, finding);
                }
            });
            return;
        };
        let mut palette = definition.palette.clone();
        if let Some(plugin) = &mut plugin {
            plugin.restyle(context.workspace.project(), &mut palette);
        }
        let mut target = PaintTarget {
            context,
            record,
            grid,
            palette: &palette,
            plugin: plugin.map(|plugin| plugin as &mut dyn GridPlugin),
        };
        if self
            .selection
            .is_some_and(|area| grid.get(area.last).is_none())
        {
            self.selection = None;
        }
        Frame::new()
            .inner_margin(Margin::symmetric(8, 0))
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| self.toolbar(ui, &mut target));
                ui.horizontal_wrapped(|ui| self.palette(ui, &target));
            });
        let overlay = target.plugin.as_mut().map(|plugin| {
            Panel::bottom("game bar")
                .show(ui, |ui| plugin.painter_bar(ui, target.context, record))
                .inner
        });
        let overlay = overlay.unwrap_or_default();
        Panel::bottom("painter status")
            .show_separator_line(false)
            .show(ui, |ui| {
                ui.horizontal(|ui| self.status(ui, &target, &overlay))
            });
        let (view, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        ui.shrink_clip_rect(view);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Painter"));
        self.camera.handle_pointer(ui, &response);
        let placement = self.camera.placement(view, grid);
        let bounds = placement.screen_from_area(Area::at([0, 0], grid.size()));
        ui.interact(bounds, response.id.with("grid"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, "Tiles"));
        self.point(ui, &response, &mut target, placement, bounds);
        // The painter has the keys while nothing else has, such as after a menu.
        if response.has_focus()
            || (ui
                .memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none()))
        {
            self.read_tool_keys(ui, target.palette);
            self.read_editing_keys(ui, &mut target);
        }
        self.paint(ui, &target, &overlay, placement, bounds);
    }

    fn status(&self, ui: &mut Ui, target: &PaintTarget<'_>, overlay: &Overlay) {
        let [width, height] = target.grid.size();
        ui.weak(format!("{width} × {height}"));
        ui.separator();
        let tile = |cell| {
            target
                .palette
                .tile(target.grid.get(cell)?)
                .map(|tile| tile.name.as_str())
        };
        let hint = Tool::ALL
            .iter()
            .find(|(tool, ..)| *tool == self.tool)
            .map(|(.., hint)| (*hint).to_owned());
        let under_pointer = self.hovered.and_then(|cell| {
            let words = format!(
                "{}: {}",
                target.record.cell_name(cell)?,
                tile(cell).unwrap_or("no tile code")
            );
            Some(if overlay.shaded.contains(&cell) {
                format!("{words}. {}", overlay.meaning)
            } else {
                words
            })
        });
        ui.add(
            egui::Label::new(
                egui::RichText::new(under_pointer.or(hint).unwrap_or_default()).weak(),
            )
            .truncate(),
        );
    }

    /// Follows the pointer through every event of the frame, so that a quick stroke loses no cell.
    fn point(
        &mut self,
        ui: &Ui,
        response: &Response,
        target: &mut PaintTarget<'_>,
        placement: GridPlacement,
        bounds: Rect,
    ) {
        let (events, is_panning, is_filled) = ui.input(|input| {
            (
                input.events.clone(),
                input.key_down(Key::Space),
                input.modifiers.shift,
            )
        });
        let is_ours = response.is_pointer_button_down_on()
            || response.clicked()
            || response.secondary_clicked()
            || response.drag_stopped();
        let cell_at = |position| placement.cell_from_screen(position, target.grid);
        self.hovered = response
            .hover_pos()
            .filter(|&position| bounds.contains(position))
            .map(cell_at);
        for event in events {
            match event {
                Event::PointerMoved(position) => {
                    if let Some(stroke) = &mut self.stroke {
                        stroke.extend_to(placement.cell_from_screen(position, target.grid));
                    }
                }
                Event::PointerButton {
                    pos,
                    button: button @ (PointerButton::Primary | PointerButton::Secondary),
                    pressed: true,
                    modifiers,
                } if is_ours && !is_panning => {
                    response.request_focus();
                    let cell = placement.cell_from_screen(pos, target.grid);
                    let code =
                        (button == PointerButton::Primary).then(|| self.code(target.palette));
                    match target.grid.get(cell).filter(|_| bounds.contains(pos)) {
                        Some(picked) if self.tool == Tool::Pick || modifiers.alt => {
                            self.choose(picked);
                        }
                        Some(_) => {
                            self.stroke = Some(Stroke::new(self.tool, code, cell, self.selection));
                        }
                        None => self.selection = None,
                    }
                }
                Event::PointerButton { pressed: false, .. }
                    if let Some(stroke) = self.stroke.take() =>
                {
                    self.selection = stroke.selection(target.grid);
                    target.commit(stroke.name(), &target.stroked(&stroke, is_filled));
                }
                Event::Key {
                    key: Key::Escape,
                    pressed: true,
                    ..
                } => {
                    self.stroke = None;
                    self.selection = None;
                }
                _ => {}
            }
        }
    }
}
