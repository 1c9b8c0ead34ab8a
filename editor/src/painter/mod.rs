//! The painter, which any collection with a grid gets.

mod shapes;
mod stroke;
mod tiles;
mod toolbar;

use egui::{
    Event, Frame, Key, Margin, Panel, PointerButton, Rect, Response, Role, Sense, StrokeKind, Ui,
    Vec2, WidgetInfo,
};
use playbench_core::tooling::{Cell, Grid, Palette, Record};
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::severity_look;

use crate::desk::Desk;
use crate::panels::finding_note;
use crate::specialist::{GridSpecialist, Overlay};
use shapes::Area;
use stroke::{Stroke, Tool};
use tiles::{Placement, Tiles};
pub(crate) use tiles::{color_of, thumbnail};

/// A cell is at most this large when the grid is fitted into view.
const LARGEST_FITTED_CELL: f32 = 56.0;
/// Below this many points a cell gets no lines around it.
const SMALLEST_RULED_CELL: f32 = 8.0;

/// How the view differs from the grid being fitted into it.
#[derive(Clone, Copy)]
struct Camera {
    zoom: f32,
    pan: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            pan: Vec2::ZERO,
        }
    }
}

impl Camera {
    /// `fixed` is the point that stays where it is, from the middle of the view.
    fn zoom_by(&mut self, factor: f32, fixed: Vec2) {
        let zoom = (self.zoom * factor).clamp(0.25, 40.0);
        *self = Self {
            zoom,
            pan: fixed + (self.pan - fixed) * zoom / self.zoom,
        };
    }

    fn placement(self, view: Rect, grid: &Grid) -> Placement {
        let size = Vec2::from(grid.size().map(|cells| cells as f32));
        let side = ((view.size() - Vec2::splat(24.0)) / size)
            .min_elem()
            .clamp(0.5, LARGEST_FITTED_CELL)
            * self.zoom;
        let side = if side > SMALLEST_RULED_CELL {
            side.floor()
        } else {
            side
        };
        Placement {
            origin: (view.center() + self.pan - size * side / 2.0).round(),
            side,
        }
    }
}

/// The record that is being painted.
struct Subject<'a> {
    desk: &'a mut Desk,
    record: Record<'a>,
    grid: &'a Grid,
    palette: &'a Palette,
}

impl Subject<'_> {
    fn commit(&mut self, verb: &str, grid: &Grid) {
        if grid != self.grid {
            self.desk
                .edit(&format!("{verb} {}", self.record.id()), None, |edit| {
                    edit.set_grid(&self.record.address(), grid)
                });
        }
    }
}

#[derive(Default)]
pub(crate) struct Painter {
    tool: Tool,
    chosen: Option<u32>,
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
        (self.selection, self.camera) = (Some(Area::between(cell, cell)), Camera::default());
    }

    /// The tile that is painted with.
    fn code(&self, palette: &Palette) -> u32 {
        self.chosen
            .filter(|&code| palette.tile(code).is_some())
            .or(palette.tiles.first().map(|tile| tile.code))
            .unwrap_or(palette.empty)
    }

    fn choose(&mut self, code: u32) {
        self.chosen = Some(code);
        if matches!(self.tool, Tool::Pick | Tool::Select) {
            self.tool = Tool::Brush;
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        mut specialist: Option<&mut dyn GridSpecialist>,
        record: Record<'_>,
    ) {
        let Some((grid, definition)) = record
            .grid()
            .filter(|grid| grid.width() > 0)
            .zip(record.collection().grid.as_ref())
        else {
            let findings = desk
                .findings
                .iter()
                .filter(|finding| record.files().any(|file| *file == finding.file));
            return drop(Frame::new().inner_margin(14).show(ui, |ui| {
                findings.for_each(|finding| finding_note(ui, finding))
            }));
        };
        let mut subject = Subject {
            desk,
            record,
            grid,
            palette: &definition.palette,
        };
        self.selection.take_if(|area| grid.get(area.last).is_none());
        Frame::new()
            .inner_margin(Margin::symmetric(8, 0))
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| self.toolbar(ui, &mut subject));
                ui.horizontal_wrapped(|ui| self.palette(ui, &subject));
            });
        let overlay = specialist.as_mut().map(|specialist| {
            Panel::bottom("game bar")
                .show(ui, |ui| specialist.painter_bar(ui, subject.desk, record))
                .inner
        });
        Panel::bottom("painter status")
            .show_separator_line(false)
            .show(ui, |ui| ui.horizontal(|ui| self.status(ui, &subject)));
        let (view, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        ui.shrink_clip_rect(view);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Painter"));
        self.move_camera(ui, &response);
        let placement = self.camera.placement(view, grid);
        let bounds = placement.screen_from_area(Area::at([0, 0], grid.size()));
        ui.interact(bounds, response.id.with("grid"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, "Tiles"));
        self.point(ui, &response, &mut subject, placement, bounds);
        // The painter has the keys while nothing else has, such as after a menu.
        if response.has_focus()
            || (ui
                .memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none()))
        {
            self.choosing_keys(ui, subject.palette);
            self.editing_keys(ui, &mut subject, specialist.as_deref());
        }
        self.paint(
            ui,
            &subject,
            &overlay.unwrap_or_default(),
            placement,
            bounds,
        );
    }

    fn status(&self, ui: &mut Ui, subject: &Subject<'_>) {
        let [width, height] = subject.grid.size();
        ui.weak(format!("{width} × {height}"));
        let tile = |cell| {
            subject
                .palette
                .tile(subject.grid.get(cell)?)
                .map(|tile| tile.name.as_str())
        };
        let hint = Tool::ALL
            .iter()
            .find(|(tool, ..)| *tool == self.tool)
            .map(|(.., hint)| (*hint).to_owned());
        let under_pointer = self.hovered.and_then(|cell| {
            Some(format!(
                "{}  {}",
                subject.record.cell_name(cell)?,
                tile(cell).unwrap_or("no tile code")
            ))
        });
        ui.add(
            egui::Label::new(
                egui::RichText::new(under_pointer.or(hint).unwrap_or_default()).weak(),
            )
            .truncate(),
        );
    }

    /// The wheel zooms. The middle button, or Space with the left one, pans.
    fn move_camera(&mut self, ui: &Ui, response: &Response) {
        if let Some(pointer) = response.hover_pos() {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            self.camera
                .zoom_by(factor, pointer - response.rect.center());
        }
        if response.dragged_by(PointerButton::Middle)
            || (response.dragged() && ui.input(|input| input.key_down(Key::Space)))
        {
            self.camera.pan += response.drag_delta();
        }
    }

    /// Follows the pointer through every event of the frame, so that a quick stroke loses no cell.
    fn point(
        &mut self,
        ui: &Ui,
        response: &Response,
        subject: &mut Subject<'_>,
        placement: Placement,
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
        let cell_at = |position| placement.cell_from_screen(position, subject.grid);
        self.hovered = response
            .hover_pos()
            .filter(|&position| bounds.contains(position))
            .map(cell_at);
        for event in events {
            match event {
                Event::PointerMoved(position) => self.stroke.iter_mut().for_each(|stroke| {
                    stroke.extend_to(placement.cell_from_screen(position, subject.grid))
                }),
                Event::PointerButton {
                    pos,
                    button: button @ (PointerButton::Primary | PointerButton::Secondary),
                    pressed: true,
                    modifiers,
                } if is_ours && !is_panning => {
                    response.request_focus();
                    let (cell, code) = (
                        placement.cell_from_screen(pos, subject.grid),
                        (button == PointerButton::Primary).then(|| self.code(subject.palette)),
                    );
                    match subject.grid.get(cell).filter(|_| bounds.contains(pos)) {
                        Some(picked) if self.tool == Tool::Pick || modifiers.alt => {
                            self.choose(picked)
                        }
                        Some(_) => {
                            self.stroke = Some(Stroke::new(self.tool, code, cell, self.selection))
                        }
                        None => self.selection = None,
                    }
                }
                Event::PointerButton { pressed: false, .. }
                    if let Some(stroke) = self.stroke.take() =>
                {
                    self.selection = stroke.selection(subject.grid);
                    subject.commit(
                        stroke.name(),
                        &stroke.applied(subject.grid, subject.palette, is_filled),
                    );
                }
                Event::Key {
                    key: Key::Escape,
                    pressed: true,
                    ..
                } => (self.stroke, self.selection) = (None, None),
                _ => {}
            }
        }
    }

    /// Copy, cut, paste, delete and select all. Tiles are copied as their game writes them, or else as
    /// a spreadsheet does. Both can be pasted.
    fn editing_keys(
        &mut self,
        ui: &Ui,
        subject: &mut Subject<'_>,
        specialist: Option<&dyn GridSpecialist>,
    ) {
        let (whole, palette) = (Area::at([0, 0], subject.grid.size()), subject.palette);
        for event in ui.input(|input| input.events.clone()) {
            let mut grid = subject.grid.clone();
            if matches!(event, Event::Copy | Event::Cut) {
                let block = shapes::copy(&grid, self.selection.unwrap_or(whole), palette);
                ui.copy_text(specialist.map_or_else(
                    || shapes::to_text(&block),
                    |specialist| specialist.text_of(&block),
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
                    subject.commit("Erase in", &grid);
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
                (Event::Paste(text), selection) => match read_block(&text, palette, specialist) {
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
                        subject.commit("Paste into", &grid);
                    }
                    Err(reason) => subject
                        .desk
                        .complain(format!("The clipboard holds no tiles: {reason}")),
                },
                _ => {}
            }
        }
    }

    fn paint(
        &self,
        ui: &Ui,
        subject: &Subject<'_>,
        overlay: &Overlay,
        placement: Placement,
        bounds: Rect,
    ) {
        let (painter, colors, view) = (ui.painter(), colors(ui), ui.clip_rect());
        let preview = self.stroke.as_ref().map(|stroke| {
            stroke.applied(
                subject.grid,
                subject.palette,
                ui.input(|input| input.modifiers.shift),
            )
        });
        let grid = preview
            .as_ref()
            .or(overlay.shown.as_ref())
            .unwrap_or(subject.grid);
        painter.rect_filled(view, 0, colors.deep);
        let tiles = Tiles::new(ui, &subject.desk.project(), subject.palette, placement.side);
        let visible = Area::between(
            placement.cell_from_screen(view.min, grid),
            placement.cell_from_screen(view.max, grid),
        );
        visible.cells().for_each(|cell| {
            tiles.paint(
                ui,
                grid.get(cell).unwrap_or_default(),
                placement.screen_from_cell(cell),
            )
        });
        for &cell in overlay
            .shaded
            .iter()
            .filter(|&&cell| visible.holds(cell) && grid.get(cell) == subject.grid.get(cell))
        {
            painter.rect_filled(
                placement.screen_from_cell(cell),
                0,
                egui::Color32::from_black_alpha(55),
            );
        }
        if placement.side >= SMALLEST_RULED_CELL {
            let rule = (1.0, egui::Color32::from_gray(60).gamma_multiply(0.45));
            (visible.first[0]..=visible.last[0]).for_each(|x| {
                _ = painter.vline(
                    placement.screen_from_cell([x, 0]).left(),
                    bounds.y_range(),
                    rule,
                )
            });
            (visible.first[1]..=visible.last[1]).for_each(|y| {
                _ = painter.hline(
                    bounds.x_range(),
                    placement.screen_from_cell([0, y]).top(),
                    rule,
                )
            });
        }
        let outline = |area: Area, width: f32, color| {
            painter.rect_stroke(
                placement.screen_from_area(area),
                2,
                (width, color),
                StrokeKind::Middle,
            )
        };
        painter.rect_stroke(bounds, 0, (1.0, colors.line), StrokeKind::Outside);
        let address = subject.record.address();
        for finding in subject.desk.findings_in(&address) {
            let cell = finding
                .address
                .as_ref()
                .filter(|address| address.steps().len() > 1)
                .and_then(|address| subject.record.cell_at(address.steps()));
            cell.map(|cell| {
                outline(
                    Area::between(cell, cell),
                    3.0,
                    severity_look(ui, finding.severity).1,
                )
            });
        }
        self.hovered
            .map(|cell| outline(Area::between(cell, cell), 2.0, colors.accent));
        if let Some(area) = self
            .stroke
            .as_ref()
            .map_or(self.selection, |stroke| stroke.selection(grid))
        {
            painter.rect_filled(
                placement.screen_from_area(area),
                0,
                colors.accent.gamma_multiply(0.25),
            );
            outline(area, 2.0, colors.accent);
        }
    }
}

/// Text with a `#` in it, or with no digit, is no spreadsheet's.
fn read_block(
    text: &str,
    palette: &Palette,
    specialist: Option<&dyn GridSpecialist>,
) -> Result<Grid, String> {
    let is_the_games = text.contains('#') || !text.contains(|c: char| c.is_ascii_digit());
    specialist.filter(|_| is_the_games).map_or_else(
        || palette.read(text),
        |specialist| specialist.block_of(text),
    )
}
