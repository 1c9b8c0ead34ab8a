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
use playbench_core::tooling::{Cell, Grid, Palette, Record};

use crate::desk::Desk;
use crate::panels::finding_note;
use crate::specialist::{GridSpecialist, Overlay};
use shapes::Area;
use stroke::{Stroke, Tool};
use tiles::Placement;
pub(crate) use tiles::{color_of, thumbnail};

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
        (self.selection, self.camera) = (Some(Area::between(cell, cell)), Camera::default());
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
        let overlay = overlay.unwrap_or_default();
        Panel::bottom("painter status")
            .show_separator_line(false)
            .show(ui, |ui| {
                ui.horizontal(|ui| self.status(ui, &subject, &overlay))
            });
        let (view, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        ui.shrink_clip_rect(view);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Painter"));
        self.camera.follow(ui, &response);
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
        self.paint(ui, &subject, &overlay, placement, bounds);
    }

    fn status(&self, ui: &mut Ui, subject: &Subject<'_>, overlay: &Overlay) {
        let [width, height] = subject.grid.size();
        ui.weak(format!("{width} × {height}"));
        ui.separator();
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
            let words = format!(
                "{}: {}",
                subject.record.cell_name(cell)?,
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
}
