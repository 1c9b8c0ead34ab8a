//! Lays cells out under a header that stays in view, draws those that show, and follows the pointer.

use std::cell::LazyCell;
use std::ops::Range;

use egui::{
    Align, CursorIcon, Event, Id, Label, Layout, Pos2, Rect, Role, ScrollArea, Sense, StrokeKind,
    Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use playbench_core::grid::Cell;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::with_icon;

use super::display::PADDING;
use super::{CellDisplay, CellGrid, CellSource, ColumnWidth, Selection};
use crate::context::EditorContext;

pub(super) const ROW_HEIGHT: f32 = 26.0;
/// A column starts as wide as its first rows need, within these bounds.
const DEFAULT_WIDTHS: [f32; 2] = [56.0, 260.0];
const MEASURED_ROWS: usize = 50;
/// Columns that share the view keep this much each. Past that, it scrolls.
const MIN_SHARED_WIDTH: f32 = 116.0;

/// Where the cells are on the screen.
struct CellLayout {
    /// The left edge of each column, and the right edge of the last.
    edges: Vec<f32>,
    rows: usize,
    /// Where the top left corner would be, if it did not stay in view.
    origin: Pos2,
    view: Rect,
}

impl CellLayout {
    fn screen_from_cell(&self, [column, row]: Cell) -> Rect {
        let left = if column == 0 {
            self.view.left()
        } else {
            self.origin.x + self.edges[column]
        };
        Rect::from_min_size(
            pos2(left, self.origin.y + (row + 1) as f32 * ROW_HEIGHT),
            vec2(self.edges[column + 1] - self.edges[column], ROW_HEIGHT),
        )
    }

    /// The nearest cell.
    fn cell_from_screen(&self, position: Pos2) -> Cell {
        let across = if self.clip(0).x_range().contains(position.x) {
            0.0
        } else {
            position.x - self.origin.x
        };
        let column = self.edges[1..self.edges.len() - 1].partition_point(|edge| *edge <= across);
        [
            column,
            (((position.y - self.origin.y) / ROW_HEIGHT - 1.0) as usize)
                .min(self.rows.saturating_sub(1)),
        ]
    }

    /// The part of the view that a column may show in.
    fn clip(&self, column: usize) -> Rect {
        let (first, rest) = self
            .view
            .split_left_right_at_x(self.view.left() + self.edges[1]);
        if column == 0 { first } else { rest }
    }

    fn shown_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.edges.len() - 1).filter(|&column| {
            self.screen_from_cell([column, 0])
                .x_range()
                .intersects(self.clip(column).x_range())
        })
    }

    fn shown_rows(&self) -> Range<usize> {
        let [first, last] = [self.view.left_top(), self.view.left_bottom()]
            .map(|corner| self.cell_from_screen(corner)[1]);
        first..(last + 1).min(self.rows)
    }

    fn body(&self) -> Rect {
        self.view.with_min_y(self.view.top() + ROW_HEIGHT)
    }
}

/// How the empty row looks.
fn spare_row(columns: usize) -> Vec<CellDisplay> {
    let mut displays = Vec::from_iter((0..columns).map(|_| CellDisplay::default()));
    displays[0].text = with_icon(Icon::Plus, "New id");
    displays[0].is_faint = true;
    displays
}

impl CellGrid {
    fn edges(&mut self, sheet: &dyn CellSource, room: f32) -> Vec<f32> {
        let [columns, rows] = sheet.size();
        let sample = LazyCell::new(|| {
            Vec::from_iter((0..rows.min(MEASURED_ROWS)).map(|row| sheet.displays(row)))
        });
        let mut edges = vec![0.0];
        for column in 0..columns {
            let name = sheet.column_name(column);
            let width = match (self.widths.get(name), sheet.width(column)) {
                (Some(width), _) => *width,
                (None, ColumnWidth::Shared) => {
                    (room / columns as f32).floor().max(MIN_SHARED_WIDTH)
                }
                (None, ColumnWidth::Measured { spare }) => {
                    let header = CellDisplay {
                        text: name.to_owned(),
                        ..Default::default()
                    };
                    let mut widths = Vec::from_iter(sample.iter().map(|row| row[column].width()));
                    widths.sort_by(|a, b| b.total_cmp(a));
                    // A few long values do not push the other columns out of view.
                    let widest = widths.get(widths.len() / 10).unwrap_or(&0.0);
                    let width = widest
                        .max(header.width() + spare)
                        .clamp(DEFAULT_WIDTHS[0], DEFAULT_WIDTHS[1])
                        .round();
                    // An empty table has nothing to measure yet.
                    if rows > 0 {
                        self.widths.insert(name.to_owned(), width);
                    }
                    width
                }
            };
            edges.push(edges[column] + width);
        }
        edges
    }

    pub(super) fn draw(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        sheet: &mut dyn CellSource,
        id: Id,
    ) {
        let room = ui.available_width() - ui.spacing().scroll.allocated_width();
        let edges = self.edges(sheet, room);
        let [columns, rows] = sheet.extent();
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, colors(ui).deep);
        ScrollArea::both()
            .auto_shrink(false)
            .animated(false)
            .show_viewport(ui, |ui, viewport| {
                // The spare row keeps the last one clear of the scroll bar.
                let origin = ui.max_rect().min;
                let size = vec2(edges[columns], (rows + 2) as f32 * ROW_HEIGHT);
                ui.allocate_space(size);
                let layout = CellLayout {
                    edges,
                    rows,
                    origin,
                    view: viewport.translate(origin.to_vec2()),
                };
                self.handle_pointer(ui, context, sheet, &layout, id);
                self.draw_rows(ui, context, sheet, &layout, id);
                for column in layout.shown_columns() {
                    self.draw_header(ui, sheet, &layout, column, id);
                }
                if let Some(head) = self
                    .selection
                    .map(|selection| selection.head)
                    .filter(|_| std::mem::take(&mut self.has_moved))
                {
                    let cell = layout.screen_from_cell(head);
                    let clear = if head[0] == 0 {
                        cell.shrink2(vec2(cell.width() / 2.0, 0.0))
                    } else {
                        cell.with_min_x(cell.left() - layout.edges[1])
                    };
                    ui.scroll_to_rect(clear.with_min_y(cell.top() - ROW_HEIGHT), None);
                }
                if let Some(cell) = self.typing.as_ref().map(|typing| typing.cell) {
                    self.show_text_field(ui, context, sheet, id, layout.screen_from_cell(cell));
                }
            });
    }

    fn handle_pointer(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        sheet: &dyn CellSource,
        layout: &CellLayout,
        id: Id,
    ) {
        let response = ui.interact(layout.body(), id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Grid, true, "Cells"));
        context.cells = Some(id);
        let Some(pointer) = response.interact_pointer_pos().filter(|_| layout.rows > 0) else {
            return;
        };
        let cell = layout.cell_from_screen(pointer);
        let (is_pressed, modifiers) = ui.input(|input| {
            let press = input.events.iter().find_map(|event| match event {
                Event::PointerButton {
                    pressed: true,
                    modifiers,
                    ..
                } => Some(*modifiers),
                _ => None,
            });
            (press.is_some(), press.unwrap_or(input.modifiers))
        });
        let is_extending = modifiers.shift || modifiers.command;
        match &mut self.selection {
            Some(selection) if modifiers.shift || !is_pressed && response.dragged() => {
                // The empty row is selected only by itself.
                selection.head = [
                    cell[0],
                    cell[1].min(sheet.size()[1].saturating_sub(1).max(selection.anchor[1])),
                ];
                self.has_moved = true;
            }
            Some(_) if is_pressed && modifiers.command => self.toggle(cell),
            _ if is_pressed => {
                self.earlier.clear();
                self.selection = Some(Selection::of(cell));
            }
            _ => {}
        }
        if is_pressed {
            response.request_focus();
        }
        let tick = layout.screen_from_cell(cell).left() + 3.5 * PADDING;
        let is_on_switch = || {
            !is_extending
                && pointer.x < tick
                && cell[1] < sheet.size()[1]
                && sheet.displays(cell[1])[cell[0]].switch.is_some()
        };
        if layout.screen_from_cell(cell).contains(pointer)
            && (response.double_clicked() && !is_extending || response.clicked() && is_on_switch())
        {
            self.open(context, sheet, cell);
        }
    }

    /// Adds a cell to the selection, or takes it out if it was added by itself.
    fn toggle(&mut self, cell: Cell) {
        let alone = Selection::of(cell);
        let was_selected = self.ranges().any(|range| range == alone);
        self.earlier.extend(self.selection);
        self.earlier.retain(|range| *range != alone);
        self.selection = self.earlier.pop_if(|_| was_selected).or(Some(alone));
    }

    fn draw_rows(
        &self,
        ui: &mut Ui,
        context: &EditorContext,
        sheet: &dyn CellSource,
        layout: &CellLayout,
        id: Id,
    ) {
        let colors = colors(ui);
        let clip = ui.clip_rect();
        let columns = Vec::from_iter(layout.shown_columns());
        for row in layout.shown_rows() {
            let is_spare = row == sheet.size()[1];
            let displays = if is_spare {
                spare_row(sheet.size()[0])
            } else {
                sheet.displays(row)
            };
            for &column in &columns {
                let cell = [column, row];
                let display = &displays[column];
                let rect = layout.screen_from_cell(cell);
                let address = (!is_spare).then(|| sheet.address(cell));
                ui.set_clip_rect(clip.intersect(layout.clip(column)).intersect(layout.body()));
                let fill = if self.is_selected(cell) {
                    colors.selected.gamma_multiply(0.7)
                } else if column == 0 {
                    colors.panel
                } else {
                    colors.deep
                };
                ui.painter().rect_filled(rect, 0, fill);
                ui.painter().line(
                    vec![
                        rect.left_bottom() - vec2(0.0, 0.5),
                        rect.right_bottom() - vec2(0.5, 0.5),
                        rect.right_top() - vec2(0.5, 0.0),
                    ],
                    (1.0, colors.line),
                );
                let findings = address
                    .iter()
                    .flat_map(|address| context.findings_in(address));
                let finding = findings.min_by_key(|finding| finding.severity);
                if address
                    .as_ref()
                    .is_some_and(|address| context.is_unsaved(address))
                {
                    ui.painter()
                        .rect_filled(rect.with_max_x(rect.left() + 3.0), 0, colors.accent);
                }
                display.paint(ui, context.workspace.project(), rect, finding);
                if self
                    .selection
                    .is_some_and(|selection| selection.anchor == cell)
                {
                    ui.painter().rect_stroke(
                        rect,
                        0,
                        (
                            2.0,
                            if ui.memory(|memory| memory.has_focus(id)) {
                                colors.accent
                            } else {
                                colors.faint
                            },
                        ),
                        StrokeKind::Inside,
                    );
                }
                let response = ui.interact(rect, id.with(cell), Sense::hover());
                let shown = display
                    .preview
                    .as_ref()
                    .map_or(display.shown(), |(new, _)| new);
                response.widget_info(|| {
                    let name = address.as_ref().map_or_else(
                        || format!("New row, {}", sheet.column_name(column)),
                        |address| format!("{}: {shown}", address.short()),
                    );
                    WidgetInfo::labeled(Role::Cell, true, name)
                });
                let hint = finding
                    .map(|finding| finding.message_with_help())
                    .or_else(|| {
                        (display.width() > rect.width())
                            .then(|| display.shown().chars().take(1000).collect())
                    });
                if let Some(hint) = hint {
                    response.clone().on_hover_text(hint);
                }
            }
        }
        ui.set_clip_rect(clip);
    }

    fn draw_header(
        &mut self,
        ui: &mut Ui,
        sheet: &mut dyn CellSource,
        layout: &CellLayout,
        column: usize,
        id: Id,
    ) {
        let rect = Rect::from_x_y_ranges(
            layout.screen_from_cell([column, 0]).x_range(),
            layout.view.top()..=layout.body().top(),
        );
        let name = sheet.column_name(column).to_owned();
        let inside = UiBuilder::new()
            .id_salt(&name)
            .max_rect(
                rect.with_min_x(rect.left() + PADDING)
                    .shrink2(vec2(1.0, 0.0)),
            )
            .layout(Layout::right_to_left(Align::Center));
        let mut header = ui.new_child(inside);
        header.set_clip_rect(ui.clip_rect().intersect(layout.clip(column)));
        header.painter().rect_filled(rect, 0, colors(ui).raised);
        header.painter().vline(
            rect.right() - 0.5,
            rect.y_range(),
            (1.0, colors(ui).hovered),
        );
        let whole = header.interact(rect, id.with(("header", &name)), Sense::CLICK);
        whole.widget_info(|| {
            WidgetInfo::labeled(Role::ColumnHeader, true, format!("Column {name}"))
        });
        if whole.clicked() && sheet.size()[1] > 0 {
            if ui.input(|input| input.modifiers.command) {
                self.earlier.extend(self.selection);
            } else {
                self.earlier.clear();
            }
            let from = self
                .selection
                .filter(|_| ui.input(|input| input.modifiers.shift))
                .map_or(column, |selection| selection.anchor[0]);
            self.selection = Some(Selection {
                anchor: [from, 0],
                head: [column, sheet.size()[1] - 1],
            });
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        header.spacing_mut().item_spacing.x = 0.0;
        sheet.header_buttons(&mut header, column);
        header.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(&name).truncate())
        });

        let edge = header
            .interact(
                rect.with_min_x(rect.right() - 4.0),
                id.with(("edge", &name)),
                Sense::DRAG,
            )
            .on_hover_cursor(CursorIcon::ResizeColumn);
        edge.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, format!("Width of {name}")));
        if edge.dragged() {
            let widest = layout.view.width().max(DEFAULT_WIDTHS[1]) * 0.7;
            let width = (rect.width() + edge.drag_delta().x).clamp(DEFAULT_WIDTHS[0], widest);
            self.widths.insert(name, width);
        }
    }
}
