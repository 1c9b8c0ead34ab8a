//! The painter, which any collection with a grid or with layers gets.

mod canvas;
mod choices;
mod clipboard;
mod entities;
mod entity_panel;
mod entity_shapes;
mod layer_view;
mod level;
mod placement;
mod pointer;
mod shapes;
mod side_panel;
mod stroke;
mod tiles;
mod toolbar;

use std::borrow::Cow;

use choices::{Brush, Choices};
use egui::{Frame, Margin, Panel, Response, Role, Sense, Ui, WidgetInfo};
use layer_view::LayerView;
use level::Level;
use placement::GridPlacement;
use playbench_core::Address;
use playbench_core::grid::{Cell, Grid, Palette};
use playbench_core::project::{Layer, Record};
use playbench_core::tileset::Transform;
use shapes::Area;
use stroke::{Stroke, Tool};
pub use tiles::{paint_grid, thumbnail};

use crate::canvas::{Camera, Handles};
use crate::context::{EditorContext, GridPlugin, Overlay, PartCommand};
use crate::sprite_sheets::SheetTextures;
use crate::widgets::finding_note;

const SIDE_PANEL_WIDTH: f32 = 280.0;

/// The record that is being painted.
struct PaintTarget<'a> {
    context: &'a mut EditorContext,
    level: Level<'a>,
    choices: &'a mut Choices,
    sheets: SheetTextures,
    plugin: Option<&'a mut dyn GridPlugin>,
    /// The palette as its game shows it.
    restyled: Option<Palette>,
}

impl<'a> PaintTarget<'a> {
    fn layer_index(&self) -> usize {
        self.choices.layer_index(self.level.record.collection())
    }

    /// The layer that is painted in.
    fn layer(&self) -> &'a Layer {
        &self.level.record.collection().layers[self.layer_index()]
    }

    /// A layer's palette as it is shown.
    fn palette(&self, layer: usize) -> &Palette {
        self.restyled.as_ref().unwrap_or(self.level.palette(layer))
    }

    fn is_free(&self, field: &str) -> bool {
        self.choices.is_free(self.level.record.collection(), field)
    }

    /// Whether a layer or a list of entities may be changed. If not, the status line says why.
    fn may_change(&mut self, field: &str) -> bool {
        if !self.is_free(field) {
            let state = if self.choices.locked.contains(field) {
                "locked"
            } else {
                "hidden"
            };
            self.context
                .show_error(format!("The layer {field} is {state}"));
        }
        self.is_free(field)
    }

    fn may_paint(&mut self) -> bool {
        self.may_change(&self.layer().field)
    }

    /// The level with what its game makes of `grid`, in which cells have been painted with `brush` or else erased.
    fn with_layer(&self, mut grid: Grid, brush: Option<i32>) -> Level<'a> {
        let (mut level, index) = (self.level.clone(), self.layer_index());
        if let Some(plugin) = &self.plugin {
            plugin.adjust_stroke(&level.layers[index], &mut grid, brush);
        }
        level.layers[index] = Cow::Owned(grid);
        level
    }

    fn turn_brush(&mut self, transform: Transform) {
        let layer = self.layer();
        if let Some(brush) = self
            .choices
            .brush(layer)
            .filter(|_| layer.palette.uses_tilesets())
        {
            let stamp = shapes::turned(&brush.stamp, transform, &layer.palette);
            self.choices.choose(layer, Brush { stamp, ..brush });
        }
    }

    /// Returns whether the edit was made.
    fn commit(&mut self, verb: &str, level: &Level<'_>) -> bool {
        let name = format!("{verb} {}", level.record.id());
        self.context
            .edit(&name, None, |edit| level.store(&self.level, false, edit))
    }
}

/// How far a stroke has come, and the version of the project that it is over.
type Progress = ((usize, bool), u64);

/// The painter of one record: its camera, its selection and what it has drawn.
#[derive(Default)]
pub(crate) struct Painter {
    camera: Camera,
    selection: Option<Area>,
    stroke: Option<Stroke>,
    /// What the stroke has painted, as of this much progress.
    painted: Option<(Progress, Grid)>,
    hovered: Option<Cell>,
    /// The entities that are selected.
    handles: Handles,
    /// What is to be done to those.
    command: Option<PartCommand>,
    /// The cell or the entity to bring into view.
    reveal: Option<Address>,
    /// That of each layer.
    views: Vec<LayerView>,
    /// What the resize menu holds.
    new_size: [usize; 2],
    anchor: [usize; 2],
}

impl Painter {
    /// Whether the painter shows the value at `address`: a layer, a cell or an entity. If so, it is selected.
    pub(crate) fn reveal(&mut self, record: Record<'_>, address: &Address) -> bool {
        let is_entity = record
            .entities()
            .iter()
            .any(|entity| address.is_within(&entity.address));
        let is_shown = is_entity || record.cell_at(address.steps()).is_some();
        self.reveal = is_shown.then(|| address.clone());
        is_shown
    }

    /// Has a command carried out on the selected entities. Returns whether there are any.
    pub(crate) fn run_on_part(&mut self, command: PartCommand) -> bool {
        self.command = Some(command).filter(|_| !self.handles.selected.is_empty());
        self.command.is_some()
    }

    fn select_revealed(&mut self, target: &mut PaintTarget<'_>, address: &Address) {
        let record = target.level.record;
        self.camera = Camera::default();
        if let Some((layer, cell)) = record.cell_at(address.steps()) {
            (target.choices.layer, target.choices.entities) =
                (record.collection().layers[layer].field.clone(), None);
            self.selection = (address.steps().len() > 1).then_some(Area::between(cell, cell));
        } else if let Some(entity) = target
            .level
            .entities
            .iter()
            .find(|own| address.is_within(&own.address))
        {
            target.choices.entities = Some(entity.holder.field.name.clone());
            self.handles.selected = vec![entity.address.clone()];
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        mut plugin: Option<&mut dyn GridPlugin>,
        record: Record<'_>,
    ) {
        let (project, collection, entities) =
            (context.project(), record.collection(), record.entities());
        let Some(level) = Level::of(record, &entities, project.cell_size(collection)) else {
            let findings = (context.findings.iter())
                .filter(|finding| record.files().any(|file| *file == finding.file));
            Frame::new().inner_margin(14).show(ui, |ui| {
                for finding in findings {
                    finding_note(ui, finding);
                }
            });
            return;
        };
        let restyled = plugin.as_mut().map(|plugin| {
            let mut palette = level.palette(0).clone();
            plugin.restyle(&project, &mut palette);
            palette
        });
        let mut choices = Choices::take(ui, collection);
        let target = PaintTarget {
            context,
            level,
            choices: &mut choices,
            sheets: SheetTextures::of(ui.ctx(), &project),
            plugin: plugin.map(|plugin| plugin as &mut dyn GridPlugin),
            restyled,
        };
        self.show_target(ui, target);
        choices.store(ui, collection);
    }

    fn show_target(&mut self, ui: &mut Ui, mut target: PaintTarget<'_>) {
        let (record, collection) = (target.level.record, target.level.record.collection());
        if let Some(address) = self.reveal.take() {
            self.select_revealed(&mut target, &address);
        }
        if target.choices.entity_field(collection).is_none() {
            target.choices.entities = None;
            self.handles.selected.clear();
        }
        self.selection = self
            .selection
            .filter(|area| target.level.whole().contains(area.last));
        if collection.layers.len() > 1
            || collection.uses_tilesets()
            || !collection.entity_fields().is_empty()
        {
            let panel = Panel::right("layers")
                .default_size(SIDE_PANEL_WIDTH)
                .size_range(200.0..=720.0);
            panel
                .resizable(true)
                .show(ui, |ui| self.side_panel(ui, &mut target));
        }
        Frame::new()
            .inner_margin(Margin::symmetric(8, 0))
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| self.toolbar(ui, &mut target));
                if !target.layer().palette.uses_tilesets() {
                    ui.horizontal_wrapped(|ui| toolbar::palette(ui, &mut target));
                }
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
        let (view, canvas) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        ui.shrink_clip_rect(view);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Painter"));
        self.camera.handle_pointer(ui, &canvas);
        let placement = GridPlacement::new(ui, &mut self.camera, view, &target.level);
        ui.interact(placement.bounds(), canvas.id.with("grid"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, "Tiles"));
        let pointer = ui
            .pointer_hover_pos()
            .filter(|at| canvas.contains_pointer() && placement.bounds().contains(*at));
        self.hovered = pointer.map(|at| placement.cell_from_screen(at));
        let holder = target.choices.entity_field(collection);
        let preview = if holder.is_none() {
            self.point(ui, &canvas, &mut target, placement)
        } else {
            None
        };
        let level = preview.as_ref().unwrap_or(&target.level);
        self.paint_layers(ui, &target, level, &overlay, placement);
        entity_shapes::paint_entities(ui, &target, level, placement, &self.handles.selected);
        self.paint_marks(ui, &target, placement);
        match holder {
            Some(holder) => self.edit_entities(ui, &canvas, &mut target, holder, placement),
            None if has_keys(ui, target.context, &canvas) => {
                self.read_editing_keys(ui, &mut target);
            }
            None => {}
        }
        if has_keys(ui, target.context, &canvas) {
            toolbar::read_tool_keys(ui, &mut target);
        }
    }

    fn status(&self, ui: &mut Ui, target: &PaintTarget<'_>, overlay: &Overlay) {
        let ([width, height], index) = (target.level.size, target.layer_index());
        ui.weak(format!("{width} × {height}"));
        ui.separator();
        let hint = match Tool::ALL
            .iter()
            .find(|(tool, ..)| *tool == target.choices.tool)
        {
            Some((.., hint)) if target.choices.entities.is_none() => hint,
            _ => "Click to place, drag to move, right-click to delete. The arrow keys nudge.",
        };
        let words = match self.hovered {
            None => hint.to_owned(),
            Some([x, y]) if target.choices.entities.is_some() => format!("{x}, {y}. {hint}"),
            Some(cell) => {
                let code = target.level.layers[index]
                    .get(cell)
                    .unwrap_or(Grid::UNREADABLE);
                let meaning = if overlay.shaded.contains(&cell) {
                    format!(". {}", overlay.meaning)
                } else {
                    String::new()
                };
                // Entities count from 0, and the findings of a grid name a spreadsheet's cells.
                let place = if target.level.record.collection().entity_fields().is_empty() {
                    target.level.record.cell_name(index, cell)
                } else {
                    format!("{}, {}", cell[0], cell[1])
                };
                format!("{place}: {}{meaning}", tile_name(target, code))
            }
        };
        ui.add(egui::Label::new(egui::RichText::new(words).weak()).truncate());
    }
}

/// The painter in front has the keys while nothing else has, such as after a menu.
fn has_keys(ui: &Ui, context: &EditorContext, canvas: &Response) -> bool {
    canvas.has_focus()
        || context.is_in_front
            && ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
}

fn tile_name(target: &PaintTarget<'_>, code: i32) -> String {
    let (palette, tilesets) = (&target.layer().palette, &target.sheets.tilesets);
    let of_tileset = || match (
        tilesets.terrains().find(|own| own.code == code),
        tilesets.tile(code),
    ) {
        (Some(terrain), _) => Some(terrain.name.clone()),
        (_, Some(tile)) => Some(format!("tile {} of {}", tile.id, tile.tileset.id)),
        _ => (code == 0).then(|| "empty".to_owned()),
    };
    let name = if palette.uses_tilesets() {
        of_tileset()
    } else {
        palette.tile(code).map(|tile| tile.name.clone())
    };
    name.unwrap_or_else(|| "no tile code".to_owned())
}
