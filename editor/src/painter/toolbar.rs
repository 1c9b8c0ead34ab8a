//! The painter's tools and palette, and the keys that choose them.

use egui::{
    Align2, DragValue, FontId, Key, Modifiers, Popup, PopupCloseBehavior, Role, Sense, StrokeKind,
    Ui, WidgetInfo, vec2,
};
use playbench_core::grid::Palette;
use playbench_core::limits::MAX_GRID_SIDE;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, icon_toggle};

use super::camera::Camera;
use super::shapes::{self, GridTransform};
use super::stroke::Tool;
use super::tiles::TileSet;
use super::{PaintTarget, Painter};

const SWATCH: f32 = 34.0;

/// Each tile's code with its digit: the code itself if all fit on the keys, and else its position.
fn digits(palette: &Palette) -> impl Iterator<Item = (i32, Option<i32>)> {
    let are_codes_digits = palette
        .tiles
        .iter()
        .all(|tile| (0..10).contains(&tile.code));
    (0..).zip(&palette.tiles).map(move |(position, tile)| {
        (
            tile.code,
            Some(if are_codes_digits {
                tile.code
            } else {
                position
            })
            .filter(|&digit| digit < 10),
        )
    })
}

impl Painter {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, target: &mut PaintTarget<'_>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tool, icon, key, _) in Tool::ALL {
            if icon_toggle(
                ui,
                icon,
                &format!("{tool:?} ({})", key.name()),
                self.tool == tool,
            )
            .clicked()
            {
                self.tool = tool;
            }
        }
        ui.separator();
        // These icons are named for their axes.
        let turns = [
            (
                GridTransform::FlipAcross,
                Icon::FlipVertical2,
                "Flip left to right",
            ),
            (
                GridTransform::FlipDown,
                Icon::FlipHorizontal2,
                "Flip top to bottom",
            ),
            (GridTransform::Clockwise, Icon::RotateCw, "Turn clockwise"),
        ];
        for (turn, icon, name) in turns {
            if icon_button(ui, icon, name).clicked() {
                self.turn(target, turn);
            }
        }
        let resize = icon_button(ui, Icon::Scaling, "Resize");
        if resize.clicked() {
            self.new_size = target.grid.size();
        }
        Popup::from_toggle_button_response(&resize)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| self.resize_menu(ui, target));
        ui.separator();
        for (icon, name, factor) in [
            (Icon::ZoomOut, "Zoom out", 0.8),
            (Icon::ZoomIn, "Zoom in", 1.25),
        ] {
            if icon_button(ui, icon, name).clicked() {
                self.camera.zoom_by(factor, egui::Vec2::ZERO);
            }
        }
        if icon_button(ui, Icon::Scan, "Fit to view").clicked() {
            self.camera = Camera::default();
        }
    }

    /// Turns the selection, or else the whole grid.
    fn turn(&mut self, target: &mut PaintTarget<'_>, turn: GridTransform) {
        let mut grid = target.grid.clone();
        let palette = target.palette;
        match self.selection {
            Some(area) => {
                let block = shapes::turned(&shapes::copy(&grid, area, palette), turn);
                shapes::erase(&mut grid, area, palette);
                shapes::paste(&mut grid, &block, area.first, palette);
                self.selection = Some(shapes::Area::at(area.first, block.size()));
            }
            None => grid = shapes::turned(&grid, turn),
        }
        target.commit(
            if turn == GridTransform::Clockwise {
                "Turn"
            } else {
                "Flip"
            },
            &grid,
        );
    }

    fn resize_menu(&mut self, ui: &mut Ui, target: &mut PaintTarget<'_>) {
        egui::Grid::new("size").show(ui, |ui| {
            for (side, name) in self.new_size.iter_mut().zip(["Columns", "Rows"]) {
                let label = ui.label(name);
                ui.add(DragValue::new(side).range(1..=MAX_GRID_SIDE).speed(0.1))
                    .labelled_by(label.id);
                ui.end_row();
            }
        });
        ui.weak("What is there stays at");
        for (y, down) in ["top", "middle", "bottom"].into_iter().enumerate() {
            ui.horizontal(|ui| {
                for (x, across) in ["left", "centre", "right"].into_iter().enumerate() {
                    if icon_toggle(
                        ui,
                        Icon::Dot,
                        &format!("{down} {across}"),
                        self.anchor == [x, y],
                    )
                    .clicked()
                    {
                        self.anchor = [x, y];
                    }
                }
            });
        }
        if ui.button("Apply size").clicked() {
            target.commit(
                "Resize",
                &shapes::resized(target.grid, self.new_size, self.anchor, target.palette),
            );
            self.selection = None;
            ui.close();
        }
    }

    pub(super) fn palette(&mut self, ui: &mut Ui, target: &PaintTarget<'_>) {
        let tiles = TileSet::new(ui, &target.context.project(), target.palette, SWATCH);
        let colors = colors(ui);
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tile, (code, digit)) in target.palette.tiles.iter().zip(digits(target.palette)) {
            let (rect, response) =
                ui.allocate_exact_size(vec2(SWATCH + 6.0, SWATCH + 6.0), Sense::CLICK);
            let is_chosen = self.code(target.palette) == code;
            response
                .widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &tile.name));
            if is_chosen || response.hovered() {
                ui.painter().rect_filled(
                    rect,
                    5,
                    if is_chosen {
                        colors.accent
                    } else {
                        colors.hovered
                    },
                );
            }
            let swatch = rect.shrink(3.0);
            ui.painter().rect(
                swatch,
                0,
                colors.deep,
                (1.0, colors.line),
                StrokeKind::Outside,
            );
            tiles.paint(ui, code, swatch, false);
            if let Some(digit) = digit {
                let key = Align2::RIGHT_BOTTOM.anchor_size(swatch.right_bottom(), vec2(11.0, 13.0));
                ui.painter().rect_filled(key, 0, colors.panel);
                ui.painter().text(
                    key.center(),
                    Align2::CENTER_CENTER,
                    digit,
                    FontId::proportional(11.0),
                    colors.text,
                );
            }
            if response.on_hover_text(&tile.name).clicked() {
                self.choose(code);
            }
        }
        ui.add_space(6.0);
        if let Some(tile) = target.palette.tile(self.code(target.palette)) {
            ui.label(&tile.name);
        }
    }

    /// Takes the keys that choose a tool or a tile.
    pub(super) fn read_tool_keys(&mut self, ui: &Ui, palette: &Palette) {
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        for (tool, ..) in Tool::ALL
            .into_iter()
            .filter(|(_, _, key, _)| is_pressed(*key))
        {
            self.tool = tool;
        }
        for (code, _) in digits(palette).filter(|(_, digit)| {
            digit
                .and_then(|digit| Key::from_name(&digit.to_string()))
                .is_some_and(is_pressed)
        }) {
            self.choose(code);
        }
    }
}
